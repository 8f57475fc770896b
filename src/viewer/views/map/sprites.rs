//! The field on the map. A stride is a function of distance, so it needs no history.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use furlong_engine::{Rules, States, Timeline};

use super::figures::{Gait, OUTLINE, Pen};
use super::framing::Frame;
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::widgets::{Colours, font, palette};

/// With fewer points than this for each metre, runners are numbered dots.
const LEAST_SCALE: f32 = 6.0;
const DOT_RADIUS: f32 = 7.5;
/// How long the ring of a skill spreads.
const FLASH_S: f32 = 0.7;
const STRIDE_M: f32 = 8.0;
/// A figure tips this far to follow the track, and no further.
const MOST_TILT_RAD: f32 = 0.3;

pub struct Sprites<'a> {
    frame: &'a Frame,
    timeline: &'a Timeline,
    /// Points for each of a figure's metres. From afar they are larger than life, to be told apart.
    scale: f32,
    /// A figure's length and height in metres, or nothing for a dot.
    size_m: Vec2,
}

impl<'a> Sprites<'a> {
    pub fn new(frame: &'a Frame, timeline: &'a Timeline) -> Self {
        let (clear_scale, size_m) =
            if timeline.rules == Rules::Uma { (28.0, vec2(1.1, 1.75)) } else { (21.0, vec2(2.7, 2.3)) };
        let scale = frame.scale.max((frame.scale * 2.0).min(clear_scale));
        Self { frame, timeline, scale, size_m: if frame.scale < LEAST_SCALE { Vec2::ZERO } else { size_m } }
    }

    pub fn are_dots(&self) -> bool {
        self.size_m == Vec2::ZERO
    }

    fn axes(&self, pose: &Pose) -> [Vec2; 2] {
        let along = self.frame.direction(pose.placement.forward);
        let (way, tilt) = (along.x.signum(), Vec2::angled(along.y.clamp(-MOST_TILT_RAD, MOST_TILT_RAD)));
        [vec2(tilt.x * way, tilt.y), vec2(tilt.y * way, -tilt.x)].map(|axis| axis * self.scale)
    }

    fn pen<'p>(&self, painter: &'p Painter, pose: &Pose, is_ghost: bool) -> Pen<'p> {
        Pen { painter, origin: self.frame.screen(pose.placement.position), axes: self.axes(pose), is_ghost }
    }

    /// Around a runner on the screen.
    pub fn bounds(&self, pose: &Pose) -> Rect {
        let (nose, [ahead, up]) = (self.frame.screen(pose.placement.position), self.axes(pose));
        let middle = nose + (up * self.size_m.y - ahead * self.size_m.x) / 2.0;
        Rect::from_center_size(middle, (self.size_m * self.scale).max(Vec2::splat(2.0 * DOT_RADIUS)))
    }

    pub fn paint(&self, painter: &Painter, stage: &Stage, view: &View, poses: &[Pose], time_s: f32) {
        let is_seen = |pose: &Pose| self.bounds(pose).expand(self.scale).intersects(self.frame.rect);
        let ghosts = (0..poses.len())
            .filter(|&runner| view.followed.is_none_or(|followed| followed == runner))
            .filter_map(|runner| {
                let has_parted =
                    |ghost: &Pose| ghost.placement.position.distance(poses[runner].placement.position) > 0.1;
                Some((runner, stage.ghost_pose(runner, time_s).filter(has_parted)?, true))
            });
        let mut field: Vec<_> =
            ghosts.chain(poses.iter().enumerate().map(|(runner, pose)| (runner, *pose, false))).collect();
        field.retain(|(_, pose, _)| is_seen(pose));
        // Those lower in the picture stand in front.
        let foot = |pose: &Pose| self.frame.screen(pose.placement.position).y;
        field.sort_by(|a, b| foot(&a.1).total_cmp(&foot(&b.1)));
        for (runner, pose, _) in field.iter().filter(|(.., is_ghost)| !is_ghost) {
            self.under(painter, pose, view.followed == Some(*runner));
        }
        for activation in self.timeline.activations.iter().filter(|activation| activation.tick > 0) {
            let age = (time_s - stage.time_of(activation.tick)) / FLASH_S;
            if let Some(skill) =
                self.timeline.skill_labels.get(&activation.skill).filter(|_| (0.0..1.0).contains(&age))
            {
                let (bounds, colour) =
                    (self.bounds(&poses[usize::from(activation.runner)]), palette::of_rarity(skill.rarity));
                let radius = bounds.height() * (0.4 + 0.6 * age.sqrt());
                painter.circle(
                    bounds.center(),
                    radius,
                    colour.gamma_multiply(0.4 * (1.0 - age)),
                    Stroke::new(4.0 * (1.0 - age), colour),
                );
            }
        }
        for (runner, pose, is_ghost) in field.iter().filter(|_| !self.are_dots()) {
            self.figure(&self.pen(painter, pose, *is_ghost), *runner, pose);
        }
        // Numbers go over every figure, so that a runner in the thick of the pack can still be found.
        field.sort_by_key(|(runner, pose, is_ghost)| {
            (!is_ghost, view.followed == Some(*runner), u8::MAX - pose.frame.place)
        });
        for (runner, pose, is_ghost) in &field {
            self.number(&self.pen(painter, pose, *is_ghost), *runner);
        }
    }

    /// Her shadow, the streaks of a spurt, and the ring of the followed runner.
    fn under(&self, painter: &Painter, pose: &Pose, is_followed: bool) {
        let pen = self.pen(painter, pose, false);
        let (middle, ring) = (vec2(-self.size_m.x / 2.0, 0.0), Stroke::new(2.0, palette::ACCENT));
        if self.are_dots() {
            painter
                .extend(is_followed.then(|| egui::Shape::circle_stroke(pen.origin, DOT_RADIUS + 3.0, ring)));
            return;
        }
        pen.oval(middle, vec2(self.size_m.x * 0.45, 0.13), Color32::from_black_alpha(56), false);
        if is_followed {
            painter.add(egui::Shape::ellipse_stroke(
                pen.at(middle),
                vec2(self.size_m.x * 0.5 + 0.2, 0.26) * self.scale,
                ring,
            ));
        }
        if pose.frame.states.contains(States::SPURT) && pose.past_line_s.is_none() {
            for (height, lag) in [(0.35, 0.0), (0.62, 0.5)] {
                let from = vec2(
                    -self.size_m.x - 0.3 - 0.5 * (pose.distance_m / 3.0 + lag).fract(),
                    height * self.size_m.y,
                );
                pen.line(&[from, from - vec2(0.7, 0.0)], 0.045, Color32::from_white_alpha(140));
            }
        }
    }

    fn figure(&self, pen: &Pen, runner: usize, pose: &Pose) {
        let (colours, entry) = (Colours::of(self.timeline, runner), self.timeline.starters[runner].entry);
        let effort = ((pose.speed_mps - 3.0) / 11.0).clamp(0.0, 1.0).sqrt();
        let lean = match pose.frame.states {
            states if states.intersects(States::OUT_OF_HP | States::FINISHED) => 0.04,
            states if states.contains(States::SPURT) => 0.34,
            _ => 0.16,
        };
        // Each starts on another foot, so that the field does not run in step.
        let gait = Gait {
            stride: TAU * pose.distance_m / STRIDE_M + entry as f32 * 2.4,
            effort,
            lean: lean * effort,
        };
        match self.timeline.rules {
            Rules::Uma => pen.girl(&colours, gait, [0.85, 0.45, 0.65][entry % 3]),
            Rules::Classic => pen.horse(&colours, gait),
        }
    }

    /// On a horse's saddle cloth, and at a girl's heels.
    fn number(&self, pen: &Pen, runner: usize) {
        let colours = Colours::of(self.timeline, runner);
        let radius = if self.are_dots() { DOT_RADIUS } else { (self.scale * 0.2).clamp(6.5, 16.0) };
        let centre: Pos2 = match self.timeline.rules {
            _ if self.are_dots() => pen.origin,
            Rules::Uma => pen.at(vec2(-1.1 - radius / self.scale, 0.05)),
            Rules::Classic => pen.at(vec2(-1.66, 1.24)),
        };
        let (fill, ink, edge) = match pen.is_ghost {
            true => (palette::GHOST.gamma_multiply(0.35), Color32::WHITE, palette::GHOST),
            false => (colours.bracket, colours.on_bracket, OUTLINE),
        };
        pen.painter.circle(centre, radius, fill, Stroke::new(0.7, edge));
        pen.painter.text(
            centre,
            Align2::CENTER_CENTER,
            self.timeline.starters[runner].gate,
            font::bold((radius * 1.35).round()),
            ink,
        );
    }
}
