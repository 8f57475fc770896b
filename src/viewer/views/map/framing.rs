//! Which part of the venue the 2D picture shows, and which way up.

use std::f32::consts::{PI, TAU};

use bevy::math::{Vec3, Vec3Swizzles};
use egui::emath::Rot2;
use egui::{Color32, Mesh, Pos2, Rect, Response, Ui, Vec2, vec2};
use furlong_engine::units::COURSE_WIDTH;

use super::Ground;
use crate::viewer::stage::{MapFraming, Pose, Stage, View};
use crate::viewer::staging::graphics::{BOARD_SIZE, LIST_WIDTH, MARGIN, is_upright, unit_of};
use crate::viewer::staging::{ease, runs_right};

const CLOSEST_SPAN_M: f32 = 12.0;
/// Zooming out through these spans turns the picture from along the rail to the stand at the foot.
const TURNING_SPANS_M: std::ops::RangeInclusive<f32> = 220.0..=520.0;

/// World metres to points on the screen.
pub struct Frame {
    pub rect: Rect,
    /// Points for each metre.
    pub scale: f32,
    centre_m: Vec2,
    turn: Rot2,
    widest_span_m: f32,
    /// While the picture keeps up with the pack from close by.
    pub close_up: Option<CloseUp>,
}

/// The inner rail at the middle of the picture.
pub struct CloseUp {
    pub rail_y: f32,
    pub distance_m: f32,
    pub forward: Vec3,
    /// From 1 down to 0, as the picture draws back.
    pub share: f32,
}

/// A point or direction of the world, seen from above.
pub fn plan(world: Vec3) -> Vec2 {
    world.xz().to_array().into()
}

/// The ground that the field covers.
struct Spread {
    last_m: f32,
    lead_m: f32,
    widest_m: f32,
}

impl Spread {
    fn of(poses: &[Pose]) -> Self {
        let [last_m, lead_m] = [f32::min, f32::max]
            .map(|pick| poses.iter().map(|pose| pose.distance_m).reduce(pick).unwrap_or(0.0));
        let widest_m =
            poses.iter().map(|pose| pose.lane_m).fold(COURSE_WIDTH.to_num::<f32>() * 0.15, f32::max);
        Self { last_m, lead_m, widest_m }
    }
}

/// The distance and lane at the middle of a picture that spans `span_m`. The closest that it comes by itself is `least_m`.
fn focus(rect: Rect, view: &View, poses: &[Pose], span_m: f32, least_m: f32) -> (f32, f32) {
    let Spread { last_m, lead_m, widest_m } = Spread::of(poses);
    let pack_m = lead_m.midpoint(last_m);
    // Running to the left, the leaders stay out from under the running order, and then the wider result.
    let since_s = poses.iter().filter_map(|pose| pose.past_line_s).fold(0.0, f32::max);
    let covered = (MARGIN + egui::lerp(LIST_WIDTH..=BOARD_SIZE.x, ease(0.0, 2.5, since_s))) * unit_of(rect);
    let is_clear = runs_right(&poses[0]) || is_upright(rect.size());
    let ahead_m = span_m * if is_clear { 0.36 } else { (0.48 - covered / rect.width()).clamp(0.0, 0.36) };
    let (distance_m, lane_m) = match view.followed.map(|runner| &poses[runner]) {
        // The picture leans towards the rest of the field, and less so the closer it is.
        Some(pose) => {
            let share = (span_m / least_m).min(1.0);
            let lean_m = (pack_m - pose.distance_m).clamp(-ahead_m.min(span_m * 0.2), span_m * 0.2);
            (pose.distance_m + lean_m * share, egui::lerp(pose.lane_m..=widest_m / 2.0, share))
        }
        None => (pack_m.max(lead_m - ahead_m), widest_m / 2.0),
    };
    // The figures stand up from their feet, so the middle of them is a little nearer the rail.
    // A field on the rail sits lower still, under more of the view and over less bare grass.
    let near_m = span_m.min(least_m);
    (distance_m, lane_m - near_m * 0.04 - (near_m * 0.07 - widest_m / 2.0).max(0.0))
}

impl Frame {
    pub fn new(rect: Rect, view: &View, stage: &Stage, poses: &[Pose], ground: &Ground) -> Self {
        // The broadcast graphics take the top edge, and more of the bottom.
        let bounds = ground.bounds_m.translate(vec2(0.0, ground.bounds_m.height() * 0.09));
        let widest_span_m = (bounds.width() * 1.12).max(bounds.height() * 1.5 * rect.aspect_ratio());
        let lane_m: f32 = stage.timeline().rules.lane_width().to_num();
        let Spread { last_m, lead_m, widest_m } = Spread::of(poses);
        // A horse needs more room than a girl, and a wide field more than one on the rail.
        let least_m = ((13.0 + 26.0 * lane_m) * (rect.aspect_ratio() / 1.6).clamp(0.55, 1.0))
            .max((widest_m + 2.5) * 1.8 * rect.aspect_ratio());
        let pack_span_m = if view.followed.is_some() {
            least_m
        } else {
            ((lead_m - last_m) * 1.3).clamp(least_m, least_m * 1.4)
        };
        let span_m = view.map.span_m.unwrap_or(pack_span_m).min(widest_span_m);

        let (focus_m, lane_m) = focus(rect, view, poses, span_m, least_m);
        let focus = stage.track().place(focus_m, lane_m);
        // The seam between turning either way lies in a bend, not along the back straight.
        let along_rail = (PI / 2.0 - plan(focus.outward).angle() + PI - 0.5).rem_euclid(TAU) - PI + 0.5;
        let far = egui::remap_clamp(
            span_m,
            *TURNING_SPANS_M.start()..=TURNING_SPANS_M.end().min(widest_span_m),
            0.0..=1.0,
        );
        let whole = (span_m / widest_span_m).powi(2);
        let (centre_m, turn_rad) = match view.map.centre_m {
            Some(centre_m) => (centre_m.to_array().into(), view.map.turn_rad),
            None => (
                egui::lerp(plan(focus.position)..=bounds.center().to_vec2(), whole),
                along_rail * (1.0 - far),
            ),
        };
        let scale = rect.width() / span_m;
        let turn = Rot2::from_angle(turn_rad);
        let frame = Self { rect, scale, centre_m, turn, widest_span_m, close_up: None };
        let share = ease(130.0, 85.0, span_m);
        let rail_y = frame.screen(stage.track().place(focus_m, 0.0).position).y;
        let close_up = CloseUp { rail_y, distance_m: focus_m, forward: focus.forward, share };
        Self { close_up: (share > 0.0 && view.map.centre_m.is_none()).then_some(close_up), ..frame }
    }

    pub fn screen(&self, world: Vec3) -> Pos2 {
        self.place(plan(world))
    }

    pub fn place(&self, point_m: Vec2) -> Pos2 {
        self.rect.center() + self.turn * (point_m - self.centre_m) * self.scale
    }

    /// Around all the ground that is in the picture.
    pub fn ground_m(&self) -> Rect {
        let unturned = Rect::from_center_size(Pos2::ZERO, self.rect.size() / self.scale);
        unturned.rotate_bb(self.turn.inverse()).translate(self.centre_m)
    }

    /// The unit direction on screen of one in the world.
    pub fn direction(&self, world: Vec3) -> Vec2 {
        self.turn * plan(world).normalized()
    }

    /// Whether anything within `reach_m` of a point can be in the picture.
    pub fn sees(&self, point: Pos2, reach_m: f32) -> bool {
        self.rect.expand(reach_m * self.scale).contains(point)
    }

    /// Adds two corners and the two opposite them to a mesh, if they can be seen. Returns whether so.
    pub fn add_quad(&self, mesh: &mut Mesh, corners: [Pos2; 4], colour: Color32) -> bool {
        let is_seen = Rect::from_points(&corners).intersects(self.rect);
        if is_seen {
            let first = mesh.vertices.len() as u32;
            corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
            mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        }
        is_seen
    }

    /// The framing after this frame's dragging, wheel or double click, if there was any.
    pub fn steered(&self, ui: &Ui, response: &Response, old: MapFraming) -> Option<MapFraming> {
        if response.double_clicked() {
            return Some(MapFraming::default());
        }
        let wheel = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
        let zoom = if response.hovered() { wheel } else { 1.0 };
        let drag = response.drag_delta();
        if zoom == 1.0 && drag == Vec2::ZERO {
            return None;
        }
        let span_m = (self.rect.width() / self.scale / zoom)
            .clamp(CLOSEST_SPAN_M, self.widest_span_m.max(CLOSEST_SPAN_M));
        // Once the map has been dragged, zooming keeps the ground under the pointer still.
        let pointer = response.hover_pos().map_or(vec2(0.0, 0.0), |pointer| pointer - self.rect.center());
        let shift_m = pointer * (1.0 / self.scale - span_m / self.rect.width()) - drag / self.scale;
        let centre_m = self.centre_m + self.turn.inverse() * shift_m;
        let is_free = old.centre_m.is_some() || drag != Vec2::ZERO;
        Some(MapFraming {
            centre_m: is_free.then(|| bevy::math::vec2(centre_m.x, centre_m.y)),
            span_m: Some(span_m),
            turn_rad: self.turn.angle(),
        })
    }
}
