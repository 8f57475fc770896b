//! The sky, painted back to front on directions from the eye.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use bevy::math::{Vec2, Vec3, vec2};
use furlong_engine::{Conditions, TimeOfDay};
use furlong_track::scenery::Skyline;

use super::model::Model;
use super::render::Mesh;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::{Colour, WHITE, hex};
use crate::viewer::staging::daylight::Light;

/// The direction at a bearing and an elevation, in radians.
fn direction(at: Vec2) -> Vec3 {
    Vec3::new(at.x.cos() * at.y.cos(), at.y.sin(), at.x.sin() * at.y.cos())
}

pub fn paint(conditions: Conditions, skyline: Skyline) -> Arc<Mesh> {
    let light = Light::of(conditions);
    let mut model = Model::default();
    let bands = Vec::from_iter([(-PI / 2.0, light.haze)].into_iter().chain(light.sky_bands()));
    for band in bands.windows(2) {
        for step in 0..24 {
            let corner = |side: u8, (height, colour)| {
                (direction(vec2(f32::from(step + side) * TAU / 24.0, height)), colour)
            };
            model.wash([corner(0, band[0]), corner(1, band[0]), corner(1, band[1]), corner(0, band[1])]);
        }
    }
    let mut scatter = Scatter::new(7);
    if light.overcast == 0.0 {
        let bearing = light.to_sun.z.atan2(light.to_sun.x);
        match conditions.time {
            TimeOfDay::Night => {
                for _ in 0..700 {
                    let at = vec2(scatter.between(0.0, TAU), 0.05 + scatter.unit().powi(2) * 1.1);
                    blob(
                        &mut model,
                        at,
                        Vec2::splat(scatter.between(0.0005, 0.0012)),
                        4,
                        light.sky.mix(WHITE, scatter.between(0.4, 1.0)),
                    );
                }
                blob(&mut model, vec2(bearing, 0.2), Vec2::splat(0.02), 24, hex(0xfff6d8));
            }
            TimeOfDay::Evening => {
                blob(&mut model, vec2(bearing, 0.085), Vec2::splat(0.03), 28, hex(0xfff2c8))
            }
            TimeOfDay::Morning | TimeOfDay::Day => {}
        }
    }
    let clouds = 34 + (light.overcast * 30.0) as usize;
    for index in 0..clouds {
        let height = 0.045 + 0.4 * (index as f32 / clouds as f32).powf(2.4);
        let size = (0.016 + height * 0.11) * scatter.between(0.7, 1.35) * (1.0 + 0.5 * light.overcast);
        cloud(
            &mut model,
            &light,
            vec2(index as f32 * 2.4 + scatter.unit() * 0.3, height),
            size,
            &mut scatter,
        );
    }
    let far_blue = light.haze.mix(light.zenith, 0.3 * (light.haze_m / 1500.0).clamp(0.3, 1.0));
    let height = match skyline {
        Skyline::Mountains => 0.085,
        Skyline::Hills | Skyline::Forest => 0.05,
        Skyline::City | Skyline::Plain | Skyline::Coast => return model.finish(),
    };
    mountains(&mut model, height, 3.0, [light.haze.mix(far_blue, 0.65), light.haze]);
    mountains(&mut model, height * 0.62, 11.0, [far_blue, light.haze]);
    model.finish()
}

fn blob(model: &mut Model, centre: Vec2, radii: Vec2, corners: usize, colour: Colour) {
    model.wash(Model::oval(centre, radii, corners).map(|at| (direction(at), colour)));
}

/// Heaped puffs on a flat base, each with a shaded underside.
fn cloud(model: &mut Model, light: &Light, base: Vec2, size: f32, scatter: &mut Scatter) {
    let puffs: Vec<_> = (-3..=3)
        .map(|place: i8| {
            let radius = size * (1.0 - 0.21 * f32::from(place.abs())) * scatter.between(0.7, 1.15);
            (base + vec2(f32::from(place) * size * 0.72, radius * scatter.between(0.2, 0.6)), radius)
        })
        .collect();
    let hazy = 0.5 - base.y * 4.0;
    for (colour, lift, shrink) in [(light.cloud[1], 0.0, 1.0), (light.cloud[0], 0.16, 0.88)] {
        for &(centre, radius) in &puffs {
            let outline = Model::oval(
                centre + Vec2::Y * radius * lift,
                vec2(1.2, 0.9) * radius * shrink,
                if size < 0.03 { 12 } else { 18 },
            );
            let floor = base.y + size * lift * 1.1;
            model.wash(
                outline.map(|at| (direction(at.with_y(at.y.max(floor))), colour.mix(light.haze, hazy))),
            );
        }
    }
}

fn mountains(model: &mut Model, height: f32, shift: f32, [peak, foot]: [Colour; 2]) {
    const STEPS: u16 = 180;
    let ridge = |step: u16| {
        let bearing = f32::from(step) * TAU / f32::from(STEPS);
        let fold = |peaks: f32| 1.0 - (bearing * peaks + shift * peaks).sin().abs();
        vec2(bearing, height * (0.3 + 0.45 * fold(2.5) + 0.3 * fold(6.5) + 0.1 * fold(17.0)))
    };
    for step in 0..STEPS {
        let (from, to) = (ridge(step), ridge(step + 1));
        let corners = [(from.with_y(0.0), foot), (to.with_y(0.0), foot), (to, peak), (from, peak)];
        model.wash(corners.map(|(at, colour)| (direction(at), colour)));
    }
}
