//! The race from above, drawn with egui's painter, and the minimap.

mod backdrop;
mod figures;
mod framing;
mod ground;
mod marks;
mod minimap;
mod scenery;
mod sprites;
mod weather;

use bevy::prelude::*;

pub use ground::Ground;
pub use minimap::minimap;

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{PlayHead, Stage, Step, View, ViewMode, Viewport};
use crate::viewer::staging::DrawnField;
use crate::viewer::staging::grounds::{self, Grounds};
use crate::viewer::staging::overlays::{self, TrackMarks};
use crate::viewer::staging::tags::{Numbers, Tags};
use framing::Frame;
use sprites::Sprites;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ground>()
        .add_systems(Update, ground::survey.after(grounds::Refresh).before(Step::Ui))
        .add_ui(Slot::Picture, show);
}

fn show(
    InMut(ui): InMut<egui::Ui>,
    stage: Res<Stage>,
    head: Res<PlayHead>,
    mut view: ResMut<View>,
    viewport: Res<Viewport>,
    (ground, grounds): (Res<Ground>, Res<Grounds>),
    field: Res<DrawnField>,
) {
    let Some(response) = viewport.response().filter(|_| view.mode == ViewMode::TwoD) else { return };
    let time_s = head.signed_time();
    let painter = ui.painter();
    let poses = field.poses(&stage, time_s);
    let frame_for = |view: &View| Frame::new(response.rect, view, &stage, &poses, &ground);
    if let Some(framing) = frame_for(&view).steered(ui, response, view.map) {
        view.map = framing;
    }
    let frame = frame_for(&view);
    let sprites = Sprites::new(&frame, stage.timeline(), &field.looks);
    let figures = &sprites.in_picture(&stage, &view, &poses, time_s);

    ground.paint(&painter.with_clip_rect(frame.rect.with_min_y(backdrop::bottom(&frame))), &frame, &grounds);
    backdrop::paint(painter, &frame, &grounds, &ground.art, &stage, time_s);
    marks::paint(painter, &frame, &stage, &ground, time_s);
    let whole_course = 0.0..stage.timeline().course.distance_m as f32;
    let marks = overlays::track_marks(&stage, &view, time_s, whole_course);
    paint_overlays(painter, &frame, &marks);
    sprites.paint(painter, &stage, &view, figures, time_s);
    weather::paint(painter, frame.rect, stage.timeline().conditions, time_s);
    marks.paint_labels(painter, |point| Some(frame.screen(point)));
    Tags { painter, stage: &stage, time_s, figures, numbers: Numbers::OnFigures }.show(response, &mut view);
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
