//! Rain, snow, and petals or leaves on the wind.

use bevy::math::{Vec3, vec3};
use egui::Color32;
use furlong_engine::{Conditions, Season, Weather};

use crate::viewer::widgets::palette::rgb;

/// What falls through the air.
pub struct Precipitation {
    /// How many there are in a cube of air 18 m across.
    pub count: f32,
    pub velocity_mps: Vec3,
    /// The radius in metres and the colour of each, unless they are raindrops.
    pub flake: Option<(f32, Color32)>,
}

impl Precipitation {
    pub fn of(conditions: Conditions) -> Option<Self> {
        let (count, velocity_mps, flake) = match (conditions.weather, conditions.season) {
            (Weather::Rainy, _) => (2600.0, vec3(1.5, -11.0, 0.8), None),
            (Weather::Snowy, _) => (3400.0, vec3(0.5, -1.3, 0.3), Some((0.022, rgb(0xfbfbff)))),
            (_, Season::Blossom) => (800.0, vec3(1.2, -0.7, 0.5), Some((0.026, rgb(0xffc9dc)))),
            (_, Season::Autumn) => (160.0, vec3(1.4, -0.9, 0.5), Some((0.036, rgb(0xf09a3a)))),
            _ => return None,
        };
        Some(Self { count, velocity_mps, flake })
    }
}
