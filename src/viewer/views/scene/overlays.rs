//! Lays the overlays, which the 2D view shares, on the ground under the runners.

use super::translucent::{OVER_GROUND, Translucent};
use crate::viewer::stage::{Stage, View};
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::overlays::{TrackMarks, track_marks};

/// The overlays within sight.
pub fn in_reach<'a>(stage: &'a Stage, view: &View, time_s: f32, lens: &Lens) -> TrackMarks<'a> {
    let subject_m = stage.pose(view.subject(stage, time_s), time_s).distance_m;
    let reach_m = 150.0 + 2.0 * lens.eye.distance(lens.target);
    track_marks(stage, view, time_s, subject_m - reach_m..subject_m + reach_m)
}

pub fn add(translucent: &mut Translucent, marks: &TrackMarks, pixels_a_point: f32) {
    for &([a, b, d, c], colour) in &marks.patches {
        translucent.patch([a, b, c, d].map(|corner| corner + OVER_GROUND), colour.into());
    }
    for &(ends, stroke) in &marks.lines {
        let ends = ends.map(|end| {
            (end + OVER_GROUND, translucent.pixel_m(end) * stroke.width * pixels_a_point, stroke.color.into())
        });
        translucent.streak(ends);
    }
}
