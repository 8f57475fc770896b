//! Lays the overlays, which the 2D view shares, on the ground under the runners.

use super::glaze::{Glaze, OVER_GROUND};
use crate::viewer::cameras::Lens;
use crate::viewer::map::overlays::{Chalk, chalk};
use crate::viewer::stage::{Stage, View};

/// The overlays within sight.
pub fn in_reach<'a>(stage: &'a Stage, view: &View, time_s: f32, lens: &Lens) -> Chalk<'a> {
    let subject_m = stage.pose(view.subject(stage, time_s), time_s).distance_m;
    let reach_m = 150.0 + 2.0 * lens.eye.distance(lens.target);
    chalk(stage, view, time_s, subject_m - reach_m..subject_m + reach_m)
}

pub fn add(glaze: &mut Glaze, chalk: &Chalk, pixels_a_point: f32) {
    for &([a, b, d, c], colour) in &chalk.patches {
        glaze.patch([a, b, c, d].map(|corner| corner + OVER_GROUND), colour.into());
    }
    for &(ends, stroke) in &chalk.lines {
        let ends = ends.map(|end| {
            (end + OVER_GROUND, glaze.pixel_m(end) * stroke.width * pixels_a_point, stroke.color.into())
        });
        glaze.streak(ends);
    }
}
