//! The shots before the race: the venue, the line-up and loading.

use bevy::math::{FloatExt, Vec3};

use super::framing::{Graphics, frame, safe};
use super::{Shot, above};
use crate::viewer::stage::{Part, Stage};
use crate::viewer::staging::grounds::VENUE_SHOT_M;
use crate::viewer::staging::{BodySize, ease, waiting_m};

/// The runner whom the line-up has reached, as an index that glides from each to the next.
pub fn presented(stage: &Stage, through: f32) -> f32 {
    let at = (through * stage.runner_count() as f32 - 0.5).clamp(0.0, stage.runner_count() as f32 - 1.0);
    at.floor() + ease(0.1, 0.9, at.fract())
}

pub(super) fn shot(stage: &Stage, programme_s: f32, rect: egui::Rect) -> Shot {
    let track = stage.track();
    let rules = stage.timeline().rules;
    let body = BodySize::of(rules);
    let row_m = -waiting_m(rules);
    let over = above(track);
    let stall_m = |runner: usize| stage.pose(runner.min(stage.runner_count() - 1), 0.0).lane_m;
    let corners = |distances_m: [f32; 2], lanes_m: [f32; 2], heights_m: [f32; 2]| -> Vec<Vec3> {
        let feet = distances_m.into_iter().flat_map(|distance_m| lanes_m.map(|lane_m| (distance_m, lane_m)));
        feet.flat_map(|(distance_m, lane_m)| heights_m.map(|height_m| over(distance_m, lane_m, height_m)))
            .collect()
    };
    match stage.programme().part(programme_s) {
        (Part::Venue, through) => {
            // From beyond the post, back down the straight: the stand on one hand, the infield on the other.
            let post = track.place(track.distance_m(), 0.0);
            let from_post = |on_m: f32, out_m: f32, up_m: f32| {
                post.position + post.forward.with_y(0.0) * on_m + post.outward * out_m + Vec3::Y * up_m
            };
            let eye = from_post(VENUE_SHOT_M - 30.0 * through, 0.0, 34.0 - 5.0 * through);
            // A narrow picture has no room for both, so it pans from one to the other.
            let out_m =
                if rect.aspect_ratio() < 1.0 { -70.0 + 100.0 * through } else { -95.0 + 30.0 * through };
            let target = from_post(-160.0, out_m, 0.0);
            Shot { eye, target, up: Vec3::Y, spread: 0.58 / rect.aspect_ratio().clamp(0.9, 1.8) }
        }
        (Part::LineUp, through) => {
            let at = presented(stage, through);
            let lane_m = stall_m(at as usize).lerp(stall_m(at as usize + 1), at.fract());
            let her = corners(
                [row_m; 2],
                [lane_m - body.width_m, lane_m + body.width_m],
                [0.3, 1.06].map(|share| share * body.height_m),
            );
            let eye = over(-body.length_m - 0.9, lane_m + 0.3, body.height_m * 0.75);
            frame(eye, &her, safe(Graphics::Board, rect), rect)
        }
        (_, through) => {
            let outer_m = stall_m(usize::MAX) + body.width_m;
            let back_m = row_m * (1.0 - 0.6 * through) - body.length_m;
            let gate = corners([back_m, 0.3], [-0.6, outer_m], [0.0, body.height_m + 1.1]);
            let eye = over(row_m - 5.0 - 0.5 * outer_m + 2.0 * through, outer_m + 2.5, body.height_m * 1.7);
            frame(eye, &gate, safe(Graphics::Racing, rect), rect)
        }
    }
}
