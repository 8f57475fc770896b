//! The runners: their models, and how they move.

mod girl;
mod horse;
mod motion;
mod rig;

use std::sync::{Arc, OnceLock};

use bevy::math::{Affine3A, Vec3};
use furlong_engine::{Rules, Timeline};
use furlong_formats::look::Appearance;
pub use motion::Motion;
pub use rig::Rig;

use super::model::{Detail, Model};
use super::render::Mesh;
use crate::viewer::staging::colour::Colour;
use crate::viewer::staging::stature;
use crate::viewer::widgets::bracket_colours;

pub struct Figure {
    pub rules: Rules,
    look: Appearance,
    gate: u8,
    field_size: usize,
    /// For each level of detail, made when first needed.
    meshes: [OnceLock<Arc<Mesh>>; 4],
}

/// A number, and the colours that it is worn in.
struct Bib {
    number: String,
    fill: Colour,
    ink: Colour,
}

impl Figure {
    pub fn new(rules: Rules, look: Appearance, gate: u8, field_size: usize) -> Self {
        Self { rules, look, gate, field_size, meshes: Default::default() }
    }

    /// Everyone, in gate order.
    pub fn field(timeline: &Timeline, looks: &[Appearance]) -> Vec<Self> {
        let starters = timeline.starters.iter().zip(looks);
        starters.map(|(starter, &look)| Self::new(timeline.rules, look, starter.gate, looks.len())).collect()
    }

    pub fn mesh(&self, detail: Detail) -> &Arc<Mesh> {
        self.meshes[detail as usize].get_or_init(|| {
            let mut model = Model::new(detail);
            model.outline = if detail == Detail::Coarse { 0.0 } else { 1.0 };
            let (fill, ink) = bracket_colours(self.gate, self.field_size);
            let bib = Bib { number: self.gate.to_string(), fill: fill.into(), ink: ink.into() };
            match self.rules {
                Rules::Uma => girl::model(&mut model, &self.look, &bib),
                Rules::Classic => horse::model(&mut model, &self.look, &bib),
            }
            model.finish()
        })
    }

    /// How high a girl's head is in this pose.
    pub fn head_m(&self, rig: &Rig) -> f32 {
        rig.point(girl::HEAD, girl::SKULL).y
    }

    /// Her bones, with the ground at y = 0 and her nose at z = 0.
    pub fn rig(&self, motion: &Motion) -> Rig {
        let (mut rig, nose) = match self.rules {
            Rules::Uma => girl::pose(motion),
            Rules::Classic => horse::pose(motion),
        };
        rig.shift(Vec3::NEG_Z * nose.z);
        let size = Affine3A::from_scale(Vec3::splat(stature(&self.look, self.rules)));
        Rig(rig.0.map(|bone| size * bone))
    }
}
