//! The plan view, and the handles that reshape it.

mod canvas;
mod drawing;
mod sketch;

use bevy::prelude::*;
use egui::{Align2, Color32, CursorIcon, Id, Pos2, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType};
use furlong_analysis::words::capitalised;

use furlong_track::{Edit, Grip, Ribbon, Wish};

use self::canvas::Canvas;
use self::drawing::{Drawing, outward};
pub(super) use self::drawing::{section_colour, severity_colour};
use super::files::Files;
use super::{Panes, Session, pane};
use crate::viewer::stage::{PlayHead, Stage};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, font, icon, page};

/// A dragged gate stops at multiples of this.
const GATE_STEP_M: i32 = 10;
/// Grips closer than this many points to the one before are left out, until the user zooms in.
const GRIP_ROOM: f32 = 13.0;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Handle {
    Ground { way: usize, grip: Grip },
    Gate,
    Post,
}

#[derive(Default)]
pub(super) struct PlanView {
    canvas: Option<Canvas>,
    /// Whether the user has panned or zoomed, so that the view must stay as they left it.
    is_steered: bool,
    generation: u64,
    /// The handle in hand, where the pointer took it, and the view at that moment.
    held: Option<(Handle, Pos2, Canvas)>,
    /// From the pointer to the gate that it holds.
    gate_offset: egui::Vec2,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    panes: Res<Panes>,
    mut session: ResMut<Session>,
    mut files: ResMut<Files>,
    head: Res<PlayHead>,
    stage: Res<Stage>,
    mut view: Local<PlanView>,
) {
    let rect = panes.plan;
    let ui = &mut pane(ui, panes.plan);
    let response = ui.interact(rect, Id::new("plan"), Sense::click_and_drag());
    let painter = ui.painter().clone();
    if session.sketch.is_some() {
        return sketch::show(ui, &response, &mut session, &mut files);
    }
    view.drag(ui, &mut session);

    let track = session.track().clone();
    let ribbons = track.ribbons();
    let mut canvas = view.frame(ui, rect, &ribbons, session.generation);
    view.is_steered |= canvas.steer(ui, &response);
    view.canvas = Some(canvas);
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        choose_at(&mut session, &ribbons, &canvas, at);
    }

    let way = session.way().0;
    let is_large = !panes.picture_is_large;
    if is_large {
        canvas.paint_grid(&painter);
    }
    let mut drawing = Drawing::new(&painter, canvas, &track);
    drawing.ground(&ribbons, way);
    session.bend.inspect(|&bend| drawing.bend(way, bend));
    let handles = if is_large { handles(&session, &canvas, &drawing) } else { Vec::new() };
    handles.iter().for_each(|&(handle, _, at)| drawing.keep_clear(handle.rect(at)));
    if is_large {
        // The legend and the scale bar.
        drawing.keep_clear(Rect::from_min_size(rect.min, egui::vec2(280.0, 31.0)));
        let taken: Vec<Rect> = handles.iter().map(|&(handle, _, at)| handle.rect(at)).collect();
        drawing.keep_clear(canvas.paint_scale(&painter, &taken));
        drawing.findings(&session.built.findings);
    }
    drawing.race();
    if head.time() > 0.0 {
        let at =
            canvas.screen(track.place(stage.fly_distance_m(head.time()), track.width_m() / 2.0).position);
        painter.circle(at, 5.0, ACCENT, Stroke::new(1.5, ON_ACCENT));
    }
    if !is_large {
        return;
    }
    drawing.race_labels();
    drawing.dimensions(way);
    for (handle, anchor, at) in handles {
        view.offer(ui, &mut session, handle, anchor, at);
    }
    legend(ui, rect, &session, &mut view);
}

/// The phases, the way to fit the plan again, and why the last change was refused.
fn legend(ui: &mut Ui, rect: Rect, session: &Session, view: &mut PlanView) {
    let [mut left, mut right] = page::line(ui, 22.0);
    if widgets::icon_button(&mut right, icon::FIT, "Fit the plan").clicked() {
        view.canvas = None;
        view.is_steered = false;
    }
    for phase in widgets::course::phases(&session.track().course) {
        widgets::pill(&mut left, &phase.name, phase.colour);
    }
    if let Some(refusal) = &session.refusal {
        advise(ui, rect, capitalised(refusal), WARNING);
    }
}

/// A line at the foot of the plan, clear of the scale bar.
fn advise(ui: &Ui, plan: Rect, text: String, colour: Color32) {
    let foot = Cell::at(ui.painter(), plan.left_bottom() + egui::vec2(12.0, -14.0), plan.width() - 140.0);
    foot.write(text, font::bold(12.0), colour);
}

/// Each handle, the point of the rail that it stands for, and where it is drawn.
fn handles(session: &Session, canvas: &Canvas, drawing: &Drawing) -> Vec<(Handle, Pos2, Pos2)> {
    let (track, (way, ground)) = (session.track(), session.way());
    let mut handles: Vec<(Handle, Pos2, Pos2)> = Vec::new();
    for (grip, to_go) in Grip::all(ground) {
        let at = canvas.screen(track.plan().place(way, to_go as f32).position);
        if handles.last().is_none_or(|last| last.2.distance(at) > GRIP_ROOM) {
            handles.push((Handle::Ground { way, grip }, at, at));
        }
    }
    let rail = |distance_m: f32| canvas.screen(track.place(distance_m, 0.0).position);
    let flag = |distance_m: f32| {
        let side = outward(&track.place(distance_m, 0.0));
        let room = canvas.rect.shrink2(Handle::Gate.rect(Pos2::ZERO).size() / 2.0);
        let at = drawing.beside_race(distance_m, 18.0 + 16.0 * side.x.abs());
        if canvas.rect.contains(rail(distance_m)) { at.min(room.max).max(room.min) } else { at }
    };
    let post = flag(track.distance_m());
    let mut gate = flag(0.0);
    if Handle::Gate.rect(gate).intersects(Handle::Post.rect(post)) {
        gate.y = post.y + 22.0;
    }
    handles.extend([(Handle::Gate, rail(0.0), gate), (Handle::Post, rail(track.distance_m()), post)]);
    handles
}

/// Chooses the way under a click.
fn choose_at(session: &mut Session, ribbons: &[Ribbon], canvas: &Canvas, at: Pos2) {
    let points = ribbons.iter().flat_map(|ribbon| ribbon.points.iter().map(move |point| (ribbon, point)));
    let gaps = points.map(|(ribbon, point)| {
        let middle = canvas.screen(point.position + point.outward * ribbon.width_m / 2.0);
        (ribbon.way, middle.distance(at) - ribbon.width_m * canvas.scale / 2.0)
    });
    session.bend = None;
    if let Some((way, _)) = gaps.filter(|gap| gap.1 < 10.0).min_by(|a, b| a.1.total_cmp(&b.1)) {
        session.choose_way(way);
    }
}

impl Handle {
    fn name(self) -> String {
        match self {
            Self::Gate => "Start".into(),
            Self::Post => "Finish".into(),
            Self::Ground { grip: Grip::Beginning, .. } => "Far end".into(),
            Self::Ground { grip: Grip::Straight(bend), .. } => format!("Straight before bend {}", bend + 1),
            Self::Ground { grip: Grip::BendStart(bend), .. } => format!("Entry of bend {}", bend + 1),
            Self::Ground { grip: Grip::BendMiddle(bend), .. } => format!("Middle of bend {}", bend + 1),
            Self::Ground { grip: Grip::BendEnd(bend), .. } => format!("Exit of bend {}", bend + 1),
        }
    }

    fn rect(self, at: Pos2) -> Rect {
        let size =
            if matches!(self, Self::Ground { .. }) { egui::vec2(14.0, 14.0) } else { egui::vec2(46.0, 19.0) };
        Rect::from_center_size(at, size)
    }
}

impl PlanView {
    /// Holds still during a drag. Otherwise it fits the ground again once that has outgrown it or shrunk.
    fn frame(&mut self, ui: &Ui, rect: Rect, ribbons: &[Ribbon], generation: u64) -> Canvas {
        let bounds = widgets::ground_bounds(ribbons);
        let fitted = Canvas::fitting(rect, bounds);
        if self.generation != generation || self.canvas.is_some_and(|canvas| canvas.rect != rect) {
            *self = Self { generation, ..Self::default() };
        }
        let will_do = |canvas: &Canvas| {
            let shown = Rect::from_two_pos(canvas.at(bounds.min), canvas.at(bounds.max));
            let is_held = self.held.is_some() || ui.input(|input| input.pointer.any_down());
            self.is_steered
                || is_held
                || rect.shrink(38.0).contains_rect(shown)
                    && shown.top() > rect.top() + 56.0
                    && canvas.scale > fitted.scale * 0.75
        };
        self.canvas.filter(will_do).unwrap_or(fitted)
    }

    /// Draws a handle, and takes hold of it when it is pressed.
    fn offer(&mut self, ui: &Ui, session: &mut Session, handle: Handle, anchor: Pos2, at: Pos2) {
        let response = ui.interact(handle.rect(at).expand(2.0), Id::new(handle), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, handle.name()));
        let pressed_at = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started());
        if let Some((origin, canvas)) = pressed_at.zip(self.canvas) {
            self.held = Some((handle, origin, canvas));
            self.gate_offset = anchor - origin;
            if let Handle::Ground {
                grip: Grip::BendStart(bend) | Grip::BendMiddle(bend) | Grip::BendEnd(bend),
                ..
            } = handle
            {
                session.bend = Some(bend);
            }
        }
        let is_lit = self.held.map_or(response.hovered(), |held| held.0 == handle);
        let painter = ui.painter();
        let fill = if is_lit { ACCENT } else { TEXT };
        let outline = Stroke::new(1.5, BACKDROP);
        match handle {
            Handle::Ground { grip: Grip::BendStart(_) | Grip::BendEnd(_), .. } => {
                let square = Rect::from_center_size(at, egui::Vec2::splat(7.0));
                painter.rect(square, 1.5, fill, outline, egui::StrokeKind::Outside);
            }
            Handle::Ground { .. } => drop(painter.circle(at, if is_lit { 6.5 } else { 5.5 }, fill, outline)),
            Handle::Gate | Handle::Post => {
                painter.line_segment([anchor, at], Stroke::new(2.0, fill));
                painter.rect_filled(handle.rect(at), 5.0, fill);
                painter.text(at, Align2::CENTER_CENTER, handle.name(), font::bold(11.0), ON_ACCENT);
            }
        }
        response.on_hover_cursor(CursorIcon::Grab);
    }

    /// Makes the edit that brings the handle in hand to the pointer.
    fn drag(&mut self, ui: &Ui, session: &mut Session) {
        let Some((handle, origin, then)) = self.held else { return };
        let pointer = ui.input(|input| input.pointer.clone());
        ui.set_cursor_icon(CursorIcon::Grabbing);
        self.held = self.held.filter(|_| pointer.any_down());
        let Some(pointer) = pointer.interact_pos().filter(|_| pointer.delta() != egui::Vec2::ZERO) else {
            return;
        };
        let by = (pointer - origin) / then.scale;
        let track = session.track().clone();
        match handle {
            Handle::Ground { way, grip } => {
                session
                    .adjust(handle, Edit::Reshape { way, wish: Wish::Move { grip, by: vec2(by.x, by.y) } });
            }
            Handle::Gate => {
                let gap = |metres: &i32| {
                    let at = then.screen(track.place(track.distance_m() - *metres as f32, 0.0).position);
                    at.distance_sq(pointer + self.gate_offset) as i64
                };
                let now = track.course.distance_m as i32 / GATE_STEP_M;
                let near = (now - 40..=now + 40).map(|steps| (steps * GATE_STEP_M).clamp(400, 6000));
                let metres = near.min_by_key(gap).unwrap_or(now * GATE_STEP_M);
                session.adjust(handle, Edit::SetDistance { race: session.race().0, metres });
            }
            Handle::Post => {
                let way = track.locate(track.distance_m()).0;
                let forward = track.place(track.distance_m(), 0.0).forward.x.signum();
                session.adjust(handle, Edit::MovePost { metres: (by.x * forward).round() as i32 });
                // The post is the world's origin, so the view moves with it and the ground stays still.
                let moved = session.venue().ways[way].home_straight()
                    - session.base(handle).ways[way].home_straight();
                self.canvas = Some(Canvas {
                    centre_m: then.centre_m - egui::vec2(moved as f32 * forward, 0.0),
                    ..then
                });
            }
        }
    }
}
