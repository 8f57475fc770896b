//! The design in 3D, and the fly-through.

use bevy::prelude::*;
use egui::{Align, Frame, Layout, Painter, Slider, Stroke, Ui, UiBuilder};
use furlong_track::Track;

use super::{Panes, Session};
use crate::viewer::stage::{PlayHead, Stage, View, Viewport};
use crate::viewer::staging::cameras::Lens;
use crate::viewer::widgets::palette::{GLASS, TEXT};
use crate::viewer::widgets::{self, icon, page};

/// A pointer that has been still for this long has paused in its drag.
const PAUSE_S: f32 = 0.12;
/// A frame that rebuilds the scenery may take this long without being felt.
const UNFELT_S: f32 = 0.04;

/// What the last rebuild of the scenery cost.
#[derive(Default)]
pub(super) struct RebuildCost {
    has_just_rebuilt: bool,
    rebuild_s: f32,
}

/// Whether the user is in the middle of moving something. If so, a frame is asked for at the next pause.
pub(super) fn is_in_motion(ui: &Ui) -> bool {
    let is_in_motion =
        ui.input(|input| input.pointer.any_down() && input.pointer.time_since_last_movement() < PAUSE_S);
    if is_in_motion {
        ui.request_repaint_after_secs(PAUSE_S);
    }
    is_in_motion
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut panes: ResMut<Panes>,
    session: Res<Session>,
    mut stage: ResMut<Stage>,
    mut head: ResMut<PlayHead>,
    mut viewport: ResMut<Viewport>,
    view: Res<View>,
    time: Res<Time<Real>>,
    mut cost: Local<RebuildCost>,
) {
    if std::mem::take(&mut cost.has_just_rebuilt) {
        cost.rebuild_s = time.delta_secs();
    }
    // The scenery follows every frame of a drag where that is cheap, and else each pause in it.
    let is_stale = !stage.is_preview() || !std::sync::Arc::ptr_eq(stage.track(), session.track());
    if is_stale && (!stage.is_preview() || cost.rebuild_s < UNFELT_S || !is_in_motion(ui)) {
        stage.preview(Some(session.track().clone()));
        cost.has_just_rebuilt = true;
        ui.request_repaint();
    }
    let rect = panes.picture;
    viewport.show(&mut page::within(ui, rect));
    if head.time() == 0.0 {
        trace_race(&ui.painter_at(rect), &Lens::of(&stage, &view, 0.0, rect), stage.track());
    }

    let bar = rect.with_min_y(rect.bottom() - 40.0).shrink(5.0);
    let mut bar = ui.new_child(UiBuilder::new().max_rect(bar).layout(Layout::left_to_right(Align::Center)));
    Frame::new().fill(GLASS).corner_radius(7).inner_margin(2).show(&mut bar, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let swap = if panes.picture_is_large { "Make the plan large" } else { "Make the 3D view large" };
        panes.picture_is_large ^= widgets::icon_button(ui, icon::PANELS, swap).clicked();
        let (icon, name) = if head.playing { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Fly through") };
        if ui.button(format!("{icon} {name}")).clicked() {
            head.toggle(&stage);
            panes.picture_is_large |= head.playing;
        }
        if head.time() > 0.0 {
            if widgets::icon_button(ui, icon::CLOSE, "End the fly-through").clicked() {
                *head = PlayHead::new(&stage);
                panes.picture_is_large = false;
            }
            let mut time_s = head.time();
            ui.spacing_mut().slider_width = (ui.available_width() - 104.0).max(20.0);
            if ui.add(Slider::new(&mut time_s, 0.01..=stage.duration()).show_value(false)).changed() {
                head.seek(time_s);
            }
            let to_go_m = stage.track().distance_m() - stage.fly_distance_m(time_s);
            widgets::number(ui, 90.0, format!("{to_go_m:.0} m to go"));
            ui.add_space(6.0);
        }
    });
}

/// From high above, turf hardly shows against the grass, so the race is traced in its phases' colours.
fn trace_race(painter: &Painter, lens: &Lens, track: &Track) {
    const STEPS: usize = 48;
    for phase in widgets::course::phases(&track.course) {
        let along = (0..=STEPS).map(|step| phase.from_m.lerp(phase.to_m, step as f32 / STEPS as f32));
        let points =
            along.map(|distance_m| lens.project(track.place(distance_m, track.width_m() / 2.0).position));
        if let Some(points) = points.collect::<Option<Vec<_>>>() {
            painter.line(points.clone(), Stroke::new(4.0, TEXT));
            painter.line(points, Stroke::new(2.2, phase.colour));
        }
    }
}
