//! The rules' hidden geometry, as shapes on the track, for both views.

use std::ops::Range;

use bevy::math::Vec3;
use egui::{Color32, Painter, Pos2, Rect, Stroke};
use furlong_engine::units::{COURSE_WIDTH, Widths};
use furlong_engine::{Channels, States, Zones};

use super::{lane_m, lap_m};
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::widgets::{course, font, palette, words};

/// A patch bends with the track in pieces no longer than this.
const PIECE_M: f32 = 5.0;
/// Hatching is this far apart, or further on a patch that would need more than [`MOST_HATCHES`].
const HATCH_M: f32 = 0.3;
const MOST_HATCHES: f32 = 20.0;
const KERB_M: [f32; 2] = [-0.7, -0.2];

/// The overlays as shapes on the ground. Each view draws them in its own way.
pub struct TrackMarks<'a> {
    stage: &'a Stage,
    time_s: f32,
    /// Whether what is being added rests on numbers that the engine could not reproduce.
    is_unsure: bool,
    /// Translucent. The corners are two across the track, then the two beyond them.
    pub patches: Vec<([Vec3; 4], Color32)>,
    /// Their widths are in points.
    pub lines: Vec<([Vec3; 2], Stroke)>,
    /// An earlier one displaces a later.
    labels: Vec<(Vec3, String, Color32)>,
}

/// The chosen overlays. Those of the course cover `reach_m` of it.
pub fn track_marks<'a>(stage: &'a Stage, view: &View, time_s: f32, reach_m: Range<f32>) -> TrackMarks<'a> {
    let mut marks = TrackMarks {
        stage,
        time_s,
        is_unsure: false,
        patches: Vec::new(),
        lines: Vec::new(),
        labels: Vec::new(),
    };
    let timeline = stage.timeline();
    let overlays = view.overlays;
    let subject = stage.pose(view.subject(stage, time_s), time_s);
    // A course that laps itself is marked for the lap around the subject alone.
    let half_lap_m = lap_m(stage.track()) / 2.0;
    let middle_m = subject.distance_m.min(reach_m.end - half_lap_m).max(reach_m.start + half_lap_m);
    let reach_m = if reach_m.end - reach_m.start > 2.0 * half_lap_m {
        middle_m - half_lap_m..middle_m + half_lap_m
    } else {
        reach_m
    };
    if overlays.phases {
        marks.phases(&reach_m);
    }
    if overlays.slopes {
        marks.slopes(&reach_m, subject.distance_m);
    }
    if subject.past_line_s.is_some() {
        return marks;
    }
    if overlays.keep_band && timeline.channels.contains(Channels::POSITION_KEEP) {
        marks.keep_band(view.followed);
    }
    for runner in (0..stage.runner_count()).filter(|&runner| view.followed.is_none_or(|own| own == runner)) {
        marks.around(runner, view);
    }
    marks
}

impl TrackMarks<'_> {
    /// Writes the labels where `project` puts them, leaving out any that would cover another.
    pub fn paint_labels(&self, painter: &Painter, project: impl Fn(Vec3) -> Option<Pos2>) {
        let mut taken: Vec<Rect> = Vec::new();
        for (point, text, colour) in &self.labels {
            let Some(centre) = project(*point).filter(|&centre| painter.clip_rect().contains(centre)) else {
                continue;
            };
            let galley = painter.layout_no_wrap(text.clone(), font::bold(10.0), *colour);
            let plate = Rect::from_center_size(centre, galley.size() + egui::vec2(8.0, 2.0));
            if taken.iter().all(|other| !other.intersects(plate)) {
                painter.rect_filled(plate, 3.0, palette::GLASS);
                painter.galley(centre - galley.size() / 2.0, galley, *colour);
                taken.push(plate);
            }
        }
    }

    /// What one runner sees, what may block her, and where she is making for.
    fn around(&mut self, runner: usize, view: &View) {
        let pose = self.stage.pose(runner, self.time_s);
        let has_lane_plan = self.stage.timeline().channels.contains(Channels::LANE_PLAN);
        let lines_before = self.lines.len();
        self.is_unsure = self.stage.is_unsure(runner, self.time_s);
        if view.overlays.vision && has_lane_plan && runner == view.subject(self.stage, self.time_s) {
            self.vision(&pose);
        }
        if view.overlays.blocking {
            self.front_block(&pose);
            if view.followed.is_some() && has_lane_plan {
                self.side_blocks(&pose);
            }
        }
        if view.overlays.target_lane && has_lane_plan {
            self.target_lane(&pose);
        }
        if self.is_unsure && self.lines.len() > lines_before {
            let gate = self.stage.timeline().starters[runner].gate;
            self.label(pose.distance_m + 1.2, pose.lane_m + 0.9, &format!("No. {gate}"), palette::WARNING);
        }
    }

    fn at(&self, distance_m: f32, lane_m: f32) -> Vec3 {
        self.stage.track().place(distance_m, lane_m).position
    }

    /// The ground between two distances, from one pair of lanes to another.
    fn patch(
        &mut self,
        along_m: Range<f32>,
        near_m: [f32; 2],
        far_m: [f32; 2],
        colour: Color32,
        opacity: f32,
    ) {
        let length_m = along_m.end - along_m.start;
        let cut = |share: f32| {
            let distance_m = egui::lerp(along_m.start..=along_m.end, share);
            [0, 1].map(|side| self.at(distance_m, egui::lerp(near_m[side]..=far_m[side], share)))
        };
        let cuts_of = |pieces: f32| Vec::from_iter((0..=pieces as usize).map(|end| cut(end as f32 / pieces)));
        let cuts = cuts_of((length_m / PIECE_M).ceil().max(1.0));
        if self.is_unsure {
            let steps = cuts_of((length_m / HATCH_M).ceil().clamp(1.0, MOST_HATCHES));
            let hatch = Stroke::new(1.5, palette::WARNING);
            self.lines.extend(steps.array_windows().map(|[from, to]| ([from[0], to[1]], hatch)));
        }
        let edge = Stroke::new(1.2, colour);
        self.lines.extend([(cuts[0], edge), (cuts[cuts.len() - 1], edge)]);
        for &[from, to] in cuts.array_windows() {
            self.patches.push(([from[0], from[1], to[0], to[1]], colour.gamma_multiply(opacity)));
            self.lines.extend([([from[0], to[0]], edge), ([from[1], to[1]], edge)]);
        }
    }

    /// It is dashed if it is unsure.
    fn line(&mut self, from_m: (f32, f32), to_m: (f32, f32), stroke: Stroke) {
        let [from, to] = [from_m, to_m].map(|(distance_m, lane_m)| self.at(distance_m, lane_m));
        let dashes = if self.is_unsure { (from.distance(to) / HATCH_M).ceil() } else { 1.0 };
        let along = |dash: usize, share: f32| from.lerp(to, (dash as f32 + share) / (dashes - 0.5));
        self.lines.extend((0..dashes as usize).map(|dash| ([along(dash, 0.0), along(dash, 0.5)], stroke)));
    }

    fn label(&mut self, distance_m: f32, lane_m: f32, text: &str, colour: Color32) {
        let point = self.at(distance_m, lane_m);
        match self.is_unsure {
            true => self.labels.insert(0, (point, format!("{text}: unsure"), palette::WARNING)),
            false => self.labels.push((point, text.to_owned(), colour)),
        }
    }

    /// Each phase in its colour, and a numbered line where each section begins.
    fn phases(&mut self, reach_m: &Range<f32>) {
        let course = &self.stage.timeline().course;
        let lanes_m = [0.0, self.stage.track_width_m()];
        for phase in course::phases(course) {
            let along_m = phase.from_m.max(reach_m.start)..phase.to_m.min(reach_m.end);
            if !along_m.is_empty() {
                self.patch(along_m.clone(), lanes_m, lanes_m, phase.colour, 0.22);
                // The tint alone is faint on grass.
                self.patch(along_m, KERB_M, KERB_M, phase.colour, 0.95);
            }
        }
        for section in 0..24 {
            let start_m: f32 = course.section_start(section).to_num();
            if reach_m.contains(&start_m) {
                let phase = course::phases(course).find(|phase| phase.from_m == start_m);
                self.line(
                    (start_m, 0.0),
                    (start_m, self.stage.track_width_m()),
                    Stroke::new(if phase.is_some() { 3.0 } else { 1.0 }, Color32::WHITE),
                );
                let text = phase.map_or(format!("Section {}", section + 1), |phase| {
                    format!("{}: section {}", phase.name, section + 1)
                });
                self.label(start_m, self.stage.track_width_m() * 0.45, &text, palette::TEXT);
            }
        }
    }

    fn slopes(&mut self, reach_m: &Range<f32>, subject_m: f32) {
        let lanes_m = [0.0, self.stage.track_width_m()];
        for slope in course::slopes(&self.stage.timeline().course) {
            let along_m = slope.from_m.max(reach_m.start)..slope.to_m.min(reach_m.end);
            if !along_m.is_empty() {
                self.patch(along_m.clone(), lanes_m, lanes_m, slope.colour, 0.3);
                self.label(
                    subject_m.clamp(along_m.start, along_m.end),
                    self.stage.track_width_m() * 0.35,
                    &slope.name,
                    slope.colour,
                );
            }
        }
    }

    /// The followed runner's band behind the pacemaker, or else each style's.
    fn keep_band(&mut self, followed: Option<usize>) {
        let timeline = self.stage.timeline();
        let field = self.stage.frames_at(self.time_s);
        let Some(pacemaker) = field.iter().position(|frame| frame.states.contains(States::PACEMAKER)) else {
            return;
        };
        let pace = self.stage.pose(pacemaker, self.time_s);
        let mut bands: Vec<_> = (field.iter().enumerate())
            .filter(|(runner, _)| followed.is_none_or(|followed| followed == *runner))
            .filter_map(|(runner, frame)| {
                Some((
                    timeline.starters[runner].style,
                    self.stage.is_unsure(runner, self.time_s),
                    frame.keep_band?,
                ))
            })
            .collect();
        // A style's band is that of a runner who is sure, if it has one.
        bands.sort();
        bands.dedup_by_key(|band| band.0);
        let lanes_m = [-0.4, 6.0];
        let is_pace_unsure = self.stage.is_unsure(pacemaker, self.time_s);
        self.is_unsure = is_pace_unsure;
        if !bands.is_empty() {
            self.line(
                (pace.distance_m, lanes_m[0]),
                (pace.distance_m, lanes_m[1]),
                Stroke::new(2.0, palette::SPECIAL),
            );
            self.label(pace.distance_m, 6.0, "Pacemaker", palette::SPECIAL);
        }
        for (index, (style, is_unsure, band)) in bands.iter().enumerate() {
            self.is_unsure = *is_unsure || is_pace_unsure;
            let [near_m, far_m] = band.map(|behind| pace.distance_m - behind.to_num::<f32>());
            self.patch(far_m..near_m, lanes_m, lanes_m, palette::SPECIAL, 0.25);
            self.label(
                near_m.midpoint(far_m),
                5.0 - index as f32,
                words::style(*style, timeline.rules),
                palette::SPECIAL,
            );
        }
    }

    fn vision(&mut self, pose: &Pose) {
        let Zones { sight_width, sight_widening, .. } = self.stage.timeline().rules.zones();
        let [near_m, far_m] = [sight_width, sight_width + sight_widening].map(|width| pose.beside(width));
        self.patch(
            pose.distance_m..pose.distance_m + pose.frame.vision.to_num::<f32>(),
            near_m,
            far_m,
            palette::rgb(0xFFF2A8),
            0.2,
        );
    }

    /// Where another runner would block her in front, and at her sides. A box is red while one does.
    fn front_block(&mut self, pose: &Pose) {
        let zones = self.stage.timeline().rules.zones();
        let front_m: f32 = zones.front_length.to_num();
        let (colour, opacity) = box_paint(pose.frame.front_blocker);
        let [near_m, far_m] =
            [zones.front_width, zones.front_width - zones.front_narrowing].map(|width| pose.beside(width));
        self.patch(pose.distance_m..pose.distance_m + front_m, near_m, far_m, colour, opacity);
    }

    fn side_blocks(&mut self, pose: &Pose) {
        let zones = self.stage.timeline().rules.zones();
        let side_m: f32 = zones.side_length.to_num();
        let sides = [pose.frame.inner_blocker, pose.frame.outer_blocker]
            .into_iter()
            .zip(pose.beside(zones.side_width));
        for (blocker, edge_m) in sides {
            let (colour, opacity) = box_paint(blocker);
            let lanes_m = [pose.lane_m, edge_m];
            self.patch(
                pose.distance_m - side_m..pose.distance_m + side_m,
                lanes_m,
                lanes_m,
                colour,
                opacity * 0.6,
            );
        }
    }

    /// An arrow from her nose into the lane that she wants.
    fn target_lane(&mut self, pose: &Pose) {
        let target_m = lane_m(pose.frame.target_lane);
        let stroke = Stroke::new(2.0, palette::rgb(0x7DF3FF));
        let size_m = self.stage.timeline().rules.lane_width().to_num::<f32>() * 0.3;
        let (bend, tip) = ((pose.distance_m + 2.0, target_m), (pose.distance_m + 3.5, target_m));
        self.line((pose.distance_m, pose.lane_m), bend, stroke);
        self.line(bend, tip, stroke);
        for side_m in [-size_m, size_m] {
            self.line((tip.0 - 2.0 * size_m, target_m + side_m), tip, stroke);
        }
    }
}

impl Pose {
    /// The lanes this far to each side of her.
    fn beside(&self, width: Widths) -> [f32; 2] {
        let reach_m: f32 = (width * COURSE_WIDTH).to_num();
        [self.lane_m - reach_m, self.lane_m + reach_m]
    }
}

/// The colour and opacity of a blocking box.
fn box_paint(blocker: Option<u8>) -> (Color32, f32) {
    if blocker.is_some() { (palette::BAD, 0.5) } else { (Color32::WHITE, 0.12) }
}
