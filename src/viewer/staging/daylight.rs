//! The light and colours of a day at the races.

use std::f32::consts::FRAC_PI_2;

use bevy::math::{Vec3, vec3};
use furlong_engine::{Conditions, Ground, Season, TimeOfDay, Weather};
use furlong_track::scenery::Paint;

use super::colour::{Colour, WHITE, hex};

/// What the hour and the weather decide.
#[derive(Clone, Copy)]
pub struct Light {
    pub to_sun: Vec3,
    /// What colours are multiplied by on their lit and shaded sides.
    pub lit: Vec3,
    pub shade: Vec3,
    /// Runners are lit more kindly than the scenery, and have a bright edge.
    pub figure: Vec3,
    pub rim: Vec3,
    pub shadow_strength: f32,
    pub zenith: Colour,
    pub sky: Colour,
    pub haze: Colour,
    pub haze_m: f32,
    /// Its top, then its underside.
    pub cloud: [Colour; 2],
    /// From 0 to 1.
    pub overcast: f32,
    pub lamps_on: bool,
}

impl Light {
    pub fn of(conditions: Conditions) -> Self {
        // The sun stays on the infield side, so the stand is lit and never shades the finish.
        let day = Self {
            to_sun: vec3(0.42, 0.78, -0.46).normalize(),
            lit: vec3(1.0, 1.0, 0.98),
            shade: vec3(0.66, 0.73, 0.86),
            figure: Vec3::ONE,
            rim: vec3(0.16, 0.15, 0.12),
            shadow_strength: 1.0,
            zenith: hex(0x1f6fe0),
            sky: hex(0x62b4f7),
            haze: hex(0xc9e9fb),
            haze_m: 1900.0,
            cloud: [WHITE, hex(0xcfe2f8)],
            overcast: 0.0,
            lamps_on: false,
        };
        let clear = match conditions.time {
            TimeOfDay::Day => day,
            TimeOfDay::Morning => Self {
                to_sun: vec3(0.7, 0.5, -0.5).normalize(),
                lit: vec3(1.03, 1.0, 0.92),
                zenith: hex(0x4f8fe0),
                sky: hex(0x9fd0f2),
                haze: hex(0xfcf0dc),
                haze_m: 1300.0,
                cloud: [hex(0xfffaf0), hex(0xe8dcec)],
                ..day
            },
            TimeOfDay::Evening => Self {
                to_sun: vec3(-0.72, 0.36, -0.58).normalize(),
                lit: vec3(1.06, 0.9, 0.76),
                shade: vec3(0.6, 0.52, 0.7),
                figure: vec3(1.03, 0.93, 0.85),
                rim: vec3(0.36, 0.2, 0.04),
                zenith: hex(0x4a4aa0),
                sky: hex(0xe88a94),
                haze: hex(0xffc88a),
                haze_m: 1500.0,
                cloud: [hex(0xffd9a8), hex(0xc9789a)],
                lamps_on: true,
                ..day
            },
            TimeOfDay::Night => Self {
                to_sun: vec3(0.3, 0.86, -0.4).normalize(),
                lit: vec3(0.97, 1.0, 1.04),
                shade: vec3(0.5, 0.56, 0.76),
                figure: vec3(0.95, 0.96, 1.0),
                rim: vec3(0.14, 0.22, 0.34),
                zenith: hex(0x070b26),
                sky: hex(0x141f52),
                haze: hex(0x1f2c5e),
                haze_m: 100.0,
                cloud: [hex(0x35437e), hex(0x222d62)],
                lamps_on: true,
                ..day
            },
        };
        match conditions.weather {
            Weather::Sunny => clear,
            Weather::Cloudy => clear.clouded(0.6, hex(0xd6dde9), 1300.0),
            Weather::Rainy => Self { lamps_on: true, ..clear.clouded(0.85, hex(0x8fa0c0), 520.0) },
            Weather::Snowy => clear.clouded(0.8, hex(0xe4ebf8), 450.0),
        }
    }

    /// A colour in this light, through this much air.
    pub fn seen_from(&self, colour: Colour, away_m: f32) -> Colour {
        colour.tinted(self.lit).mix(self.haze, away_m / (away_m + self.haze_m))
    }

    /// The sky's colours from the horizon up, each at its elevation in radians.
    pub fn sky_bands(&self) -> [(f32, Colour); 4] {
        [(0.0, self.haze), (0.11, self.sky), (0.5, self.zenith), (FRAC_PI_2, self.zenith)]
    }

    /// `grey` is the colour of the cloud by day.
    fn clouded(self, overcast: f32, grey: Colour, haze_m: f32) -> Self {
        let grey = grey.times(self.haze.rgb().max_element().powf(1.3));
        let dull = |colour: Colour, tone: f32, share: f32| colour.mix(grey.times(tone), overcast * share);
        let diffuse = (grey.rgb() * 0.3 + 0.72).min(Vec3::ONE);
        Self {
            lit: self.lit.lerp(diffuse, overcast),
            shade: self.shade.lerp(diffuse * vec3(0.74, 0.78, 0.88), overcast * grey.rgb().z),
            figure: self.figure.lerp(vec3(0.97, 0.97, 1.0), overcast),
            rim: self.rim * 0.7,
            shadow_strength: 1.0 - 0.55 * overcast,
            zenith: dull(self.zenith, 0.6, 1.0),
            sky: dull(self.sky, 0.82, 1.0),
            // Some of the hour's colour gets in under the cloud.
            haze: dull(self.haze, 1.15, 0.7),
            haze_m: self.haze_m.min(haze_m),
            cloud: [dull(self.cloud[0], 1.0, 1.0), dull(self.cloud[1], 0.74, 1.0)],
            overcast,
            ..self
        }
    }
}

/// What the season, the going and any snow decide.
#[derive(Clone, Copy)]
pub struct Land {
    pub turf: Colour,
    pub dirt: Colour,
    /// The grass off the track.
    pub meadow: Colour,
    pub hedge: Colour,
    pub leaves: [Colour; 3],
    pub hills: Colour,
    pub rock: Colour,
    pub water: Colour,
    pub sand: Colour,
    pub in_flower: bool,
}

impl Land {
    pub fn of(conditions: Conditions) -> Self {
        let (turf, meadow, leaves, hills) = match conditions.season {
            Season::Spring => (0x64b44a, 0x7cba54, [0x5db84e, 0x8fd05a, 0x3f9f58], 0x55a868),
            Season::Blossom => (0x68b64e, 0x82be5a, [0xffc2d8, 0xffdbe8, 0x7cc65a], 0x6cb070),
            Season::Summer => (0x4caa48, 0x62b04a, [0x35a04c, 0x5cb846, 0x268a52], 0x3a9660),
            Season::Autumn => (0x78b24c, 0x9cb456, [0xf08a30, 0xf7c440, 0xd84c38], 0xa08c50),
            Season::Winter => (0x84ac68, 0xb4b484, [0x8f9c78, 0xb09a80, 0x5f8a70], 0x84907c),
        };
        let wet = match conditions.ground {
            Ground::Firm => 0.0,
            Ground::Good => 0.25,
            Ground::Soft => 0.6,
            Ground::Heavy => 1.0,
        };
        let snow = |colour: Colour, depth: f32| match conditions.weather {
            Weather::Snowy => colour.mix(hex(0xf2f7ff), depth),
            _ => colour,
        };
        Self {
            turf: snow(hex(turf).mix(hex(0x46823f), wet * 0.5), 0.5),
            dirt: snow(hex(0xcfab80).mix(hex(0x86603f), wet * 0.8), 0.25),
            meadow: snow(hex(meadow), 0.93),
            hedge: snow(hex(0x35944e).mix(hex(meadow), 0.2), 0.55),
            leaves: leaves.map(|leaf| snow(hex(leaf), 0.72)),
            hills: snow(hex(hills), 0.8),
            rock: snow(hex(hills), 0.8).mix(hex(0x4a6a9a), 0.55),
            water: Light::of(conditions).sky.mix(hex(0x3aa8f0), 0.8),
            sand: snow(hex(meadow).mix(hex(0xf0e2b8), 0.7), 0.8),
            in_flower: conditions.season != Season::Winter && conditions.weather != Weather::Snowy,
        }
    }
}

/// The colour of a venue's seats, roof edge and winning post.
pub fn paint_colour(paint: Paint) -> Colour {
    hex(match paint {
        Paint::Red => 0xe5383b,
        Paint::Blue => 0x2f6fe0,
        Paint::Green => 0x1f9d6b,
        Paint::Gold => 0xd9a12b,
        Paint::Teal => 0x16a5b0,
        Paint::Purple => 0x7c4dc4,
        Paint::Orange => 0xf07d28,
    })
}
