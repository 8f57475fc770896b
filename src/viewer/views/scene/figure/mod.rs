//! The runners: their models, and how they move.

mod girl;
mod horse;
mod motion;
mod rig;

use std::sync::{Arc, OnceLock};

use bevy::math::Vec3;
use furlong_engine::{Rules, Timeline};
pub use motion::Motion;
pub use rig::Rig;

use super::model::{Detail, Model};
use super::render::Mesh;

use crate::viewer::staging::Scatter;
use crate::viewer::widgets::Colours;

pub struct Figure {
    rules: Rules,
    name: String,
    number: String,
    colours: Colours,
    /// For each level of detail, made when first needed.
    meshes: [OnceLock<Arc<Mesh>>; 4],
}

impl Figure {
    /// Everyone, in gate order.
    pub fn field(timeline: &Timeline) -> Vec<Self> {
        let figure = |(runner, starter): (usize, &furlong_engine::Starter)| Self {
            rules: timeline.rules,
            name: starter.name.clone(),
            number: starter.gate.to_string(),
            colours: Colours::of(timeline, runner),
            meshes: Default::default(),
        };
        timeline.starters.iter().enumerate().map(figure).collect()
    }

    pub fn mesh(&self, detail: Detail) -> &Arc<Mesh> {
        self.meshes[detail as usize].get_or_init(|| {
            let mut model = Model::new(detail);
            model.outline = if detail == Detail::Coarse { 0.0 } else { 1.0 };
            // Her name picks her hair style and the cut of her outfit, so she looks the same in every race.
            let scatter = Scatter::named(&self.name);
            match self.rules {
                Rules::Uma => girl::model(&mut model, &self.colours, &self.number, scatter),
                Rules::Classic => horse::model(&mut model, &self.colours, &self.number, scatter),
            }
            model.finish()
        })
    }

    /// Her bones, with the ground at y = 0 and her nose at z = 0.
    pub fn rig(&self, motion: &Motion) -> Rig {
        let (mut rig, nose) = match self.rules {
            Rules::Uma => girl::pose(motion),
            Rules::Classic => horse::pose(motion),
        };
        rig.shift(Vec3::NEG_Z * nose.z);
        rig
    }
}
