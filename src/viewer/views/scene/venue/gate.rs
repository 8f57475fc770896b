//! The starting stalls.

use std::sync::Arc;

use bevy::math::{Affine3A, Vec3, vec2, vec3};
use furlong_engine::Rules;
use furlong_track::Track;

use super::trackside::standing;
use crate::viewer::staging::BodySize;
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::colour::{Colour, GOLD, WHITE, hex};
use crate::viewer::staging::ease;
use crate::viewer::views::scene::model::{Detail, Model};
use crate::viewer::views::scene::render::{Instance, Layer, Mesh, Picture};
use crate::viewer::widgets::bracket_colours;

const GREEN: Colour = hex(0x1f9d6b);
/// From the runners' noses to the doors.
const DOORS_M: f32 = 0.12;

pub struct Gate {
    frame: Arc<Mesh>,
    door: Arc<Mesh>,
    world_from_gate: Affine3A,
    /// The middle of each stall, along the gate's X.
    stalls_m: Vec<f32>,
    stall_width_m: f32,
    /// Towards the outside, along the gate's X.
    outward: f32,
    /// Whether the field comes this way again.
    in_the_way: bool,
}

impl Gate {
    /// With a stall at each of these lanes.
    pub fn new(track: &Track, rules: Rules, lanes_m: &[f32]) -> Self {
        let start = track.place(0.0, 0.0);
        let world_from_gate = standing(start.position, start.forward);
        let outward = start.outward.dot(world_from_gate.transform_vector3(Vec3::X)).signum();
        let stalls_m: Vec<f32> = lanes_m.iter().map(|lane_m| lane_m * outward).collect();
        let body = BodySize::of(rules);
        let stall_width_m = rules.lane_width().to_num::<f32>();
        let later = (100..track.course.distance_m + 150).step_by(10);
        Self {
            frame: frame(&stalls_m, stall_width_m, body),
            door: door(stall_width_m / 2.0, body),
            in_the_way: later.into_iter().any(|distance_m| {
                track.place(distance_m as f32, 0.0).position.distance(start.position) < 25.0
            }),
            world_from_gate,
            stalls_m,
            stall_width_m,
            outward,
        }
    }

    pub fn draw(&self, picture: &mut Picture, lens: &Lens, time_s: f32) {
        let towed = if self.in_the_way { ease(9.0, 17.0, time_s) } else { 0.0 };
        let world_from_gate =
            self.world_from_gate * Affine3A::from_translation(Vec3::X * self.outward * towed * 40.0);
        if towed == 1.0 || !lens.sees(world_from_gate.translation.into(), 35.0) {
            return;
        }
        // The doors fly open, and rattle against their stops.
        let swing = 1.5 * ease(0.0, 0.16, time_s)
            + 0.25 * (time_s * 22.0).sin() * ease(0.1, 0.2, time_s) * ease(0.9, 0.2, time_s);
        let doors = self.stalls_m.iter().flat_map(|&middle_m| {
            [(-1.0, -swing), (1.0, std::f32::consts::PI + swing)].map(|(side, angle)| {
                let hinge = vec3(middle_m + side * self.stall_width_m / 2.0, 0.0, DOORS_M);
                Instance::at(
                    world_from_gate * Affine3A::from_translation(hinge) * Affine3A::from_rotation_y(angle),
                )
            })
        });
        let doors: Vec<_> = doors.collect();
        for layer in [Layer::Prop, Layer::PropShadow] {
            picture.draw(layer, &self.frame, &[Instance::at(world_from_gate)]);
            picture.draw(layer, &self.door, &doors);
        }
    }
}

fn frame(stalls_m: &[f32], width_m: f32, body: BodySize) -> Arc<Mesh> {
    let mut model = Model::new(Detail::Fine);
    let (top_m, back_m, waist_m) = (body.height_m + 0.4, -body.length_m - 0.3, body.height_m * 0.5);
    let (low_m, high_m) =
        stalls_m.iter().fold((f32::MAX, f32::MIN), |(low, high), &x| (low.min(x), high.max(x)));
    let (left_m, right_m) = (low_m - width_m / 2.0 - 0.35, high_m + width_m / 2.0 + 0.35);
    for (stall, &middle_m) in stalls_m.iter().enumerate() {
        for x in [middle_m - width_m / 2.0, middle_m + width_m / 2.0] {
            model.rod([x, 0.0, DOORS_M], [x, top_m, DOORS_M], 0.024, WHITE);
            model.rod([x, 0.0, back_m], [x, top_m, back_m], 0.024, WHITE);
            model.block([x - 0.02, waist_m * 0.55, back_m], [x + 0.02, waist_m, DOORS_M], GREEN);
        }
        let (fill, ink) = bracket_colours(stall as u8 + 1, stalls_m.len());
        let plate = vec3(middle_m, top_m + 0.27, DOORS_M + 0.07);
        model.panel(plate, vec2(0.48, 0.42), Colour::from(fill).glowing());
        model.write(
            &(stall + 1).to_string(),
            plate + Vec3::Z * 0.015,
            vec2(0.36, 0.3),
            Colour::from(ink).glowing(),
        );
    }
    for z in [DOORS_M, back_m] {
        model.block([left_m, top_m, z - 0.05], [right_m, top_m + 0.54, z + 0.05], GREEN);
        model.block([left_m, top_m + 0.54, z - 0.08], [right_m, top_m + 0.62, z + 0.08], WHITE);
    }
    let sign = vec3((left_m + right_m) / 2.0, top_m + 0.95, DOORS_M);
    let half = vec3(((right_m - left_m) / 2.0).min(1.9), 0.33, 0.04);
    model.block(sign - half, sign + half, hex(0x1f3272));
    model.write("FURLONG", sign + Vec3::Z * 0.06, half.truncate() * vec2(1.7, 1.25), GOLD.glowing());
    model.within(
        Affine3A::from_translation(sign) * Affine3A::from_rotation_y(std::f32::consts::PI),
        |model| {
            model.write("FURLONG", Vec3::Z * 0.06, half.truncate() * vec2(1.7, 1.25), GOLD.glowing());
        },
    );
    for x in [left_m, right_m] {
        model.block([x - 0.12, top_m, back_m], [x + 0.12, top_m + 0.6, DOORS_M], GREEN);
        model.block([x - 0.1, 0.3, back_m], [x + 0.1, 0.55, DOORS_M], GREEN);
        for z in [DOORS_M, back_m] {
            model.block([x - 0.09, 0.3, z - 0.09], [x + 0.09, top_m, z + 0.09], WHITE);
            model.ball([x, 0.32, z], [0.15, 0.33, 0.33], 24, hex(0x33323c));
        }
    }
    model.finish()
}

/// One leaf, hinged at the origin and reaching along +X.
fn door(width_m: f32, body: BodySize) -> Arc<Mesh> {
    let mut model = Model::new(Detail::Medium);
    let low_m = body.height_m * 0.22;
    let high_m = body.height_m * 0.53;
    let edge_m = width_m - 0.015;
    model.block([0.02, low_m, -0.012], [edge_m, low_m + 0.22, 0.012], GREEN);
    model.rod([0.0, high_m, 0.0], [edge_m, high_m, 0.0], 0.02, WHITE);
    for bar in 1..=3 {
        let x = edge_m * bar as f32 / 3.0;
        model.rod([x, low_m, 0.0], [x, high_m, 0.0], 0.012, WHITE);
    }
    model.finish()
}
