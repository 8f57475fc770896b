//! What flies about a runner. Each particle is worked out from the time at which it was born.

use bevy::math::Vec3;
use furlong_engine::{Ground, Surface, Weather};

use super::Preset;
use super::field::InView;
use super::translucent::{OVER_GROUND, Translucent};
use super::venue::Surroundings;
use crate::viewer::stage::{Stage, View};
use crate::viewer::staging::BodySize;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::{Colour, WHITE, hex};
use crate::viewer::staging::ease;
use crate::viewer::staging::tags::{recent_skills, skill_colour};
use crate::viewer::widgets::palette;

const FLASH_S: f32 = 1.1;

/// Particles born at a steady rate: each one's share of its life, and its own scatter.
fn stream(key: u32, count: f32, life_s: f32, time_s: f32) -> impl Iterator<Item = (f32, Scatter)> {
    let born = time_s / life_s * count;
    (0..count as u32).filter_map(move |older| {
        let number = (born as u32).checked_sub(older)?;
        Some(((born - number as f32) / count, Scatter::new(key).with(number)))
    })
}

pub fn add(
    translucent: &mut Translucent,
    stage: &Stage,
    view: &View,
    runners: &[InView],
    day: &Surroundings,
    preset: Preset,
    time_s: f32,
) {
    let body = BodySize::of(stage.timeline().rules);
    for runner in runners.iter().rev() {
        let mut effects = Effects { translucent, runner, body, time_s };
        if view.followed == Some(runner.runner) && view.ring {
            effects.marker();
        }
        if runner.height_px > 22.0 {
            effects.contact_shadow();
            effects.kick_up(stage.track().surface_at(runner.pose.distance_m), day, preset.particles);
            effects.speed_lines();
            effects.sweat();
            effects.confetti(preset.particles);
        }
        for (age_s, activation) in recent_skills(stage, time_s, FLASH_S) {
            if usize::from(activation.runner) == runner.runner {
                effects.flash(age_s / FLASH_S, skill_colour(stage, activation.skill).into());
            } else if activation.targets >> runner.runner & 1 == 1 {
                effects.struck(age_s / FLASH_S);
            }
        }
    }
}

struct Effects<'a, 'lens> {
    translucent: &'a mut Translucent<'lens>,
    runner: &'a InView,
    body: BodySize,
    time_s: f32,
}

impl Effects<'_, '_> {
    /// A point beside, above and ahead of the ground under her.
    fn at(&self, offset: Vec3) -> Vec3 {
        self.runner.foot + self.runner.motion.world_from_model.transform_vector3(offset)
    }

    fn stream(&self, kind: u32, count: f32, life_s: f32) -> impl Iterator<Item = (f32, Scatter)> + use<> {
        stream(self.runner.runner as u32 * 8 + kind, count, life_s, self.time_s)
    }

    fn marker(&mut self) {
        let centre = self.runner.foot + OVER_GROUND;
        let radius_m = self.body.length_m * 0.55;
        let colour = Colour::from(palette::ACCENT);
        self.translucent.hoop([(centre, radius_m, colour), (centre, radius_m + 0.07, colour)]);
    }

    /// Her cast shadow may fall well away from her feet; this keeps her on the ground.
    fn contact_shadow(&mut self) {
        let centre = self.runner.foot + OVER_GROUND;
        let shade = hex(0x10202c);
        self.translucent.hoop([
            (centre, 0.0, shade.alpha(0.42)),
            (centre, self.body.length_m * 0.3 + 0.2, shade.alpha(0.0)),
        ]);
    }

    fn kick_up(&mut self, surface: Surface, day: &Surroundings, share: f32) {
        let pace = ease(4.0, 16.0, self.runner.pose.speed_mps);
        let wet = day.conditions.ground >= Ground::Soft || day.conditions.weather == Weather::Rainy;
        let heel_m = -self.body.length_m * 0.3;
        let size = self.body.scale();
        let lit = |colour: Colour| colour.tinted(day.light.lit);
        let clods = match surface {
            Surface::Turf => [day.land.turf.times(0.7), day.land.turf.times(1.2), hex(0x7a5a38)],
            Surface::Dirt => [day.land.dirt.times(0.7), day.land.dirt.times(0.82), day.land.dirt.times(1.1)],
        };
        for (age, mut scatter) in self.stream(0, (16.0 * share).ceil(), 0.5) {
            let arc = 4.0 * age * (1.0 - age) * scatter.between(0.15, 0.75);
            let flight =
                Vec3::new(scatter.between(-0.5, 0.5) * age, arc, -scatter.between(1.6, 3.6) * age) * pace;
            let radius_m = scatter.between(0.012, 0.032) * pace * size * if wet { 1.3 } else { 1.0 };
            self.translucent.dot(
                self.at(flight + Vec3::Z * heel_m),
                radius_m,
                3 + 2 * u8::from(scatter.chance(0.5)),
                age * 9.0 + scatter.unit(),
                lit(scatter.pick(&clods)),
            );
        }
        let (cloud, opacity) = match (surface, wet) {
            (Surface::Dirt, false) => (day.land.dirt.mix(WHITE, 0.45), 0.6),
            (_, true) => (hex(0xdfe8f0), 0.25),
            (Surface::Turf, false) => return,
        };
        for (age, mut scatter) in self.stream(1, (9.0 * share).ceil(), 0.6) {
            let radius_m = (0.12 + 0.42 * age) * scatter.between(0.7, 1.2) * size;
            let centre = self.at(Vec3::new(
                scatter.between(-0.4, 0.4) * age,
                radius_m * 0.75,
                heel_m - 4.0 * age * pace,
            ));
            self.translucent.glow(
                centre,
                radius_m * 1.3,
                lit(cloud).alpha(opacity * pace * (1.0 - age * age) * ease(0.0, 0.1, age)),
            );
        }
    }

    fn speed_lines(&mut self) {
        let strength = self.runner.motion.spurt * (1.0 - self.runner.motion.fatigue);
        for (age, mut scatter) in self.stream(2, if strength > 0.05 { 5.0 } else { 0.0 }, 0.35) {
            let start = Vec3::new(
                scatter.between(-0.6, 0.6) * self.body.width_m,
                scatter.between(0.2, 0.85) * self.body.height_m,
                -2.2 * age,
            );
            let (head, tail) = (self.at(start), self.at(start - Vec3::Z * scatter.between(0.8, 1.6)));
            self.translucent.streak([
                (head, 0.018, WHITE.alpha(0.6 * strength * 4.0 * age * (1.0 - age))),
                (tail, 0.0, WHITE.alpha(0.0)),
            ]);
        }
    }

    fn sweat(&mut self) {
        for (age, mut scatter) in
            self.stream(3, if self.runner.motion.fatigue > 0.6 { 4.0 } else { 0.0 }, 0.6)
        {
            let flight = Vec3::new(
                scatter.pick(&[-1.0, 1.0]) * (0.14 + 0.25 * age),
                0.55 * age - 0.6 * age * age,
                -0.6 * age,
            );
            let drop = self.at(flight + Vec3::new(0.0, self.body.height_m * 0.82, self.body.length_m * 0.3));
            self.translucent.dot(drop, 0.026, 6, 0.0, hex(0xb8e6ff).alpha(1.0 - age * age));
        }
    }

    fn confetti(&mut self, share: f32) {
        let triumph = self.runner.motion.triumph;
        let size = self.body.height_m;
        for (age, mut scatter) in
            self.stream(4, if triumph > 0.0 { (130.0 * share).ceil() } else { 0.0 }, 3.0)
        {
            let spin = self.time_s * scatter.between(3.0, 7.0);
            let fall = Vec3::new(0.05 * spin.sin(), 2.2 * (1.0 - age), 0.6 - 1.2 * age)
                + scatter.offset().with_y(0.0) * 1.5;
            let colour = hex(scatter.pick(&[0xffd23f, 0xff6f91, 0xffffff, 0x5cc8ff, 0xffd23f]));
            self.translucent.dot(
                self.at(fall * size),
                0.02 * size * triumph * (0.5 + 0.5 * spin.cos().abs()),
                4,
                spin,
                colour.alpha(ease(0.0, 0.1, age)),
            );
        }
    }

    /// A burst of light from the ground, and sparks that trail away.
    fn flash(&mut self, age: f32, colour: Colour) {
        let foot = self.runner.foot + OVER_GROUND;
        let height_m = self.body.height_m;
        let fade = (1.0 - age).powi(2);
        let radius_m = self.body.length_m * 0.4 + 0.6 * (1.0 - fade);
        let bright = colour.mix(WHITE, 0.35);
        self.translucent.hoop([
            (foot, radius_m - 0.12 * fade, bright.alpha(1.0 - age)),
            (foot, radius_m, colour.alpha(1.0 - age)),
        ]);
        // Behind her, so that it lights her outline and leaves her face clear.
        let middle = foot + Vec3::Y * height_m * 0.55;
        let behind = middle + (middle - self.translucent.lens.eye).normalize() * 0.6;
        self.translucent
            .shining(|translucent| translucent.glow(behind, height_m * 0.7, colour.alpha(0.8 * fade)));
        let mut scatter = Scatter::new(self.runner.runner as u32).with(1);
        for _ in 0..12 {
            let ray = self.translucent.lens.right * scatter.between(-1.0, 1.0)
                + self.translucent.lens.up * scatter.between(-0.4, 1.0);
            let ray = ray.normalize_or_zero() * height_m * scatter.between(0.6, 0.95) * (1.0 - fade * fade);
            self.translucent.streak([
                (behind + ray * (0.3 + 0.7 * age), 0.09 * fade, bright.alpha(0.9)),
                (behind + ray, 0.0, WHITE),
            ]);
        }
        let mut scatter = Scatter::new(self.runner.runner as u32);
        for _ in 0..12 {
            let offset = scatter.offset() * Vec3::new(0.5, 0.4, 0.5) * height_m * (0.5 + age * 0.5);
            let spark =
                self.at(offset + Vec3::new(0.0, height_m * (0.5 + 0.3 * age), -1.8 * age * scatter.unit()));
            let twinkle = (age * scatter.between(1.0, 1.6) * std::f32::consts::PI).sin().max(0.0);
            self.translucent.sparkle(
                spark,
                scatter.between(0.06, 0.14) * twinkle,
                scatter.pick(&[WHITE, bright, colour]),
            );
        }
    }

    /// Rings that close down on her, when another's skill reaches her.
    fn struck(&mut self, age: f32) {
        let colour = Colour::from(palette::SPECIAL).alpha(0.7 * ease(1.0, 0.6, age));
        for lag in [0.0, 0.18] {
            let centre = self.runner.foot + Vec3::Y * self.body.height_m * (0.8 + lag - 0.75 * age);
            let radius_m = self.body.length_m * 0.42;
            self.translucent
                .hoop([(centre, radius_m, colour), (centre + Vec3::Y * 0.04, radius_m + 0.03, colour)]);
        }
    }
}
