//! Puts the runners and their ghosts in the picture.

use bevy::math::Vec3;
use furlong_formats::look::Appearance;

use super::Preset;
use super::figure::{Figure, Motion};
use super::model::Detail;
use super::render::{Layer, Picture};
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::{BodySize, Presence, figures};

/// The least height on screen, in pixels, at which each level of detail is used.
const DETAILS: [(f32, Detail); 3] = [(520.0, Detail::Finest), (170.0, Detail::Fine), (36.0, Detail::Medium)];

/// A runner in this frame's picture.
pub struct InView {
    pub runner: usize,
    pub pose: Pose,
    pub motion: Motion,
    /// The point of the ground under the middle of her.
    pub foot: Vec3,
    pub height_px: f32,
}

/// The runners' models. A ghost is drawn with her runner's.
pub struct Field {
    pub looks: Vec<Appearance>,
    figures: Vec<Figure>,
}

impl Field {
    pub fn new(stage: &Stage, looks: &[Appearance]) -> Self {
        Self { looks: looks.to_vec(), figures: Figure::field(stage.timeline(), looks) }
    }

    pub fn draw(
        &self,
        picture: &mut Picture,
        stage: &Stage,
        view: &View,
        poses: Vec<Pose>,
        time_s: f32,
        lens: &Lens,
        preset: Preset,
    ) -> Vec<InView> {
        let body = BodySize::of(stage.timeline().rules);
        let in_view = |timeline, runner: usize, pose: Pose| {
            let foot = body.foot(&pose);
            let middle = foot + Vec3::Y * body.height_m * 0.7;
            // A camera inside a runner would show only her outline.
            let seen =
                lens.sees(middle, body.height_m * 2.0) && middle.distance(lens.eye) > body.height_m * 0.45;
            seen.then(|| InView {
                runner,
                pose,
                motion: Motion::of(timeline, stage.track(), runner, &pose, time_s),
                foot,
                height_px: lens.share_of_height(foot, body.height_m) * preset.fineness_px,
            })
        };
        let mut runners = Vec::new();
        for (runner, pose, presence) in figures(stage, view, &poses, time_s) {
            match stage.ghost().filter(|_| presence == Presence::Ghost) {
                None => runners.extend(in_view(stage.timeline(), runner, pose)),
                Some(original) => {
                    if let Some(ghost) = in_view(original, runner, pose) {
                        draw(picture, &self.figures[runner], &ghost, [Layer::GhostDepth, Layer::Ghost]);
                    }
                }
            }
        }
        // Nearest first, so that hidden pixels are not shaded.
        runners.sort_by(|a, b| b.height_px.total_cmp(&a.height_px));
        for runner in &runners {
            draw(picture, &self.figures[runner.runner], runner, [Layer::Figure, Layer::FigureShadow]);
        }
        runners
    }
}

fn draw(picture: &mut Picture, figure: &Figure, runner: &InView, layers: [Layer; 2]) {
    let instance = picture.posed(runner.motion.world_from_model, &figure.rig(&runner.motion).0);
    for layer in layers {
        let height_px = if layer == Layer::FigureShadow { runner.height_px / 6.0 } else { runner.height_px };
        let detail = DETAILS
            .iter()
            .find(|(least_px, _)| height_px >= *least_px)
            .map_or(Detail::Coarse, |level| level.1);
        picture.draw(layer, figure.mesh(detail), &[instance]);
    }
}
