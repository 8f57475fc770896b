//! Where the runners are on the 3D picture, for their name tags.

use bevy::prelude::*;
use egui::Rect;

use crate::viewer::stage::{PlayHead, Pose, Stage, View, Viewport};
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::tags::{Numbers, Outlined, Tags};
use crate::viewer::staging::{BodySize, DrawnField, figures};

/// The box on screen round a runner.
fn outline(lens: &Lens, body: BodySize, pose: &Pose) -> Option<Rect> {
    let foot = body.foot(pose);
    let (bottom, top) = (lens.project(foot)?, lens.project(body.crown(pose))?);
    let half_width = lens.share_of_height(foot, body.length_m * 0.35) * lens.rect.height();
    // Seen from above, her head is over her feet.
    let heights = top.y.min(bottom.y - half_width)..=bottom.y;
    Some(Rect::from_x_y_ranges(top.x - half_width..=top.x + half_width, heights))
}

/// The runners and ghosts who are in the picture.
pub fn outlines(stage: &Stage, field: &DrawnField, view: &View, time_s: f32, lens: &Lens) -> Vec<Outlined> {
    let outlined = |(runner, pose, presence)| {
        let outline = outline(lens, field.body(stage, runner), &pose)?;
        outline.intersects(lens.rect).then_some(Outlined { runner, pose, presence, outline })
    };
    figures(stage, view, &field.poses(stage, time_s), time_s).into_iter().filter_map(outlined).collect()
}

pub(super) fn show(
    InMut(ui): InMut<egui::Ui>,
    mut view: ResMut<View>,
    stage: Res<Stage>,
    field: Res<DrawnField>,
    head: Res<PlayHead>,
    lens: Res<Lens>,
    viewport: Res<Viewport>,
) {
    let Some(response) =
        viewport.response().filter(|_| viewport.pixels_3d().is_some() && !stage.is_preview())
    else {
        return;
    };
    let painter = ui.painter();
    let time_s = head.signed_time();
    super::overlays::in_reach(&stage, &view, time_s, &lens)
        .paint_labels(painter, |point| lens.project(point));
    let figures = &outlines(&stage, &field, &view, time_s, &lens);
    Tags { painter, stage: &stage, time_s, figures, numbers: Numbers::InTags }.show(response, &mut view);
}
