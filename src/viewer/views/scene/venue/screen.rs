//! The big screen opposite the stand, which shows the running order.

use std::sync::{Arc, OnceLock};

use bevy::math::{Affine3A, Vec3, vec2, vec3};

use super::pieces::STEEL;
use crate::viewer::stage::Stage;
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::colour::{Colour, GOLD, WHITE, hex};
use crate::viewer::views::scene::model::{Detail, Model};
use crate::viewer::views::scene::render::{Instance, Layer, Mesh, Picture};
use crate::viewer::widgets::bracket_colours;

const PLACES: usize = 4;
const ROW_M: f32 = 2.2;
const FIRST_ROW_M: f32 = 11.4;
/// Its writing is left out when it is smaller than this share of the picture's height.
const LEAST_SHARE: f32 = 0.03;

pub fn casing(model: &mut Model, paint: Colour) {
    model.block([-17.0, 3.0, -1.0], [17.0, 16.0, 0.0], hex(0x39425e));
    for x in [-11.0, 11.0] {
        model.block([x - 1.0, -1.0, -1.0], [x + 1.0, 3.0, -0.2], STEEL);
    }
    model.panel(vec3(0.0, 8.1, 0.06), vec2(32.6, 9.2), hex(0x14204e).glowing());
    model.panel(vec3(0.0, 14.2, 0.06), vec2(32.6, 2.6), paint.glowing());
}

pub struct Screen {
    foot: Vec3,
    /// The venue's name, and the places.
    heading: Arc<Mesh>,
    /// Each runner's gate and name, made when she is first placed.
    rows: Vec<OnceLock<Arc<Mesh>>>,
}

/// The lettering has plain capitals and digits alone.
fn in_our_letters(name: &str) -> Option<String> {
    name.is_ascii().then(|| name.chars().filter(|letter| *letter != '\'').take(20).collect())
}

impl Screen {
    pub fn new(foot: Vec3, stage: &Stage) -> Self {
        let mut model = Model::new(Detail::Medium);
        let name = in_our_letters(&stage.track().venue().name).unwrap_or("RACECOURSE".into());
        model.write(&name, vec3(0.0, 14.2, 0.14), vec2(28.0, 2.1), WHITE.glowing());
        let runners = if stage.is_preview() { 0 } else { stage.runner_count() };
        for place in 0..PLACES.min(runners) {
            let middle = vec3(-14.6, FIRST_ROW_M - place as f32 * ROW_M, 0.14);
            model.write(&(place + 1).to_string(), middle, vec2(2.0, 1.7), GOLD.glowing());
        }
        Self { foot, heading: model.finish(), rows: vec![OnceLock::new(); runners] }
    }

    pub fn draw(&self, picture: &mut Picture, lens: &Lens, stage: &Stage, time_s: f32) {
        if !lens.sees(self.foot + Vec3::Y * 9.0, 19.0) || lens.share_of_height(self.foot, 13.0) < LEAST_SHARE
        {
            return;
        }
        let at = |height_m: f32| [Instance::at(Affine3A::from_translation(self.foot + Vec3::Y * height_m))];
        picture.draw(Layer::Prop, &self.heading, &at(0.0));
        for (runner, (row, frame)) in self.rows.iter().zip(stage.frames_at(time_s)).enumerate() {
            if (1..=PLACES).contains(&usize::from(frame.place)) {
                let row = row.get_or_init(|| row_of(stage, runner));
                picture.draw(Layer::Prop, row, &at(FIRST_ROW_M - f32::from(frame.place - 1) * ROW_M));
            }
        }
    }
}

fn row_of(stage: &Stage, runner: usize) -> Arc<Mesh> {
    let starter = &stage.timeline().starters[runner];
    let mut model = Model::new(Detail::Medium);
    let (fill, ink) = bracket_colours(starter.gate, stage.runner_count());
    model.panel(vec3(-11.4, 0.0, 0.14), vec2(2.8, 1.9), Colour::from(fill).glowing());
    model.write(
        &starter.gate.to_string(),
        vec3(-11.4, 0.0, 0.22),
        vec2(2.4, 1.6),
        Colour::from(ink).glowing(),
    );
    let name = in_our_letters(&starter.name).unwrap_or_default();
    let width_m = name.len() as f32 * 1.1;
    model.write(&name, vec3(width_m / 2.0 - 9.0, 0.0, 0.14), vec2(width_m, 1.6), WHITE.glowing());
    model.finish()
}
