//! The race from above, drawn with egui's painter, and the minimap.

mod figures;
mod framing;
mod ground;
mod minimap;

mod scenery;
mod sprites;
mod tags;
mod weather;

use bevy::prelude::*;

pub use ground::Ground;
pub use minimap::minimap;

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{PlayHead, Pose, Stage, Step, View, ViewMode, Viewport};
use crate::viewer::staging::overlays::{self, TrackMarks};
use framing::Frame;
use sprites::Sprites;

/// A click this near a runner, in points, follows her.
const CLICK_REACH: f32 = 26.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ground>()
        .add_systems(Update, ground::survey.after(Step::Load).before(Step::Ui))
        .add_ui(Slot::Picture, show);
}

fn show(
    InMut(ui): InMut<egui::Ui>,
    stage: Res<Stage>,
    head: Res<PlayHead>,
    mut view: ResMut<View>,
    viewport: Res<Viewport>,
    ground: Res<Ground>,
) {
    let Some(response) = viewport.response().filter(|_| view.mode == ViewMode::TwoD) else { return };
    let (time_s, painter) = (head.time(), ui.painter());
    let poses: Vec<Pose> = stage.poses(time_s).collect();
    let frame_for = |view: &View| Frame::new(response.rect, view, &stage, &poses, &ground);
    if let Some(framing) = frame_for(&view).steered(ui, response, view.map) {
        view.map = framing;
    }
    let frame = frame_for(&view);
    let sprites = Sprites::new(&frame, stage.timeline());
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let reach = |runner: &usize| sprites.bounds(&poses[*runner]).center().distance(pointer);
        let nearest = (0..poses.len())
            .filter(|runner| reach(runner) < CLICK_REACH)
            .min_by(|a, b| reach(a).total_cmp(&reach(b)));
        view.followed = nearest.or(view.followed);
    }

    ground.paint(painter, &frame, &stage);
    scenery::paint_marks(painter, &frame, &stage, &ground, time_s);
    let whole_course = 0.0..stage.timeline().course.distance_m as f32;
    let marks = overlays::track_marks(&stage, &view, time_s, whole_course);
    paint_overlays(painter, &frame, &marks);
    marks.paint_labels(painter, |point| Some(frame.screen(point)));
    sprites.paint(painter, &stage, &view, &poses, time_s);
    weather::paint(painter, frame.rect, stage.timeline().conditions, time_s);
    if view.graphics {
        tags::paint(painter, &sprites, &stage, &view, &poses, time_s);
    }
}

fn paint_overlays(painter: &egui::Painter, frame: &Frame, marks: &TrackMarks) {
    let mut mesh = egui::Mesh::default();
    for (corners, colour) in &marks.patches {
        frame.add_quad(&mut mesh, corners.map(|corner| frame.screen(corner)), *colour);
    }
    painter.add(mesh);
    for (ends, stroke) in &marks.lines {
        painter.line_segment(ends.map(|end| frame.screen(end)), *stroke);
    }
}
