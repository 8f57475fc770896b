//! The field on the map. A stride is a function of distance, so it needs no history.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use furlong_engine::{Rules, States, Timeline};
use furlong_formats::look::Appearance;

use super::figures::{Edge, Gait, Pen};
use super::framing::Frame;
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::staging::tags::{Outlined, recent_skills, skill_colour};
use crate::viewer::staging::{Presence, figures, stature};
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
    looks: &'a [Appearance],
    /// Points for each of a figure's metres. From afar they are larger than life, to be told apart.
    scale: f32,
    /// A figure's length and height in metres, or nothing for a dot.
    size_m: Vec2,
}

impl<'a> Sprites<'a> {
    pub fn new(frame: &'a Frame, timeline: &'a Timeline, looks: &'a [Appearance]) -> Self {
        let (clear_scale, size_m) =
            if timeline.rules == Rules::Uma { (28.0, vec2(1.1, 1.75)) } else { (21.0, vec2(2.7, 2.3)) };
        let scale = (frame.scale * 1.2).max((frame.scale * 2.0).min(clear_scale));
        Self {
            frame,
            timeline,
            looks,
            scale,
            size_m: if frame.scale < LEAST_SCALE { Vec2::ZERO } else { size_m },
        }
    }

    fn are_dots(&self) -> bool {
        self.size_m == Vec2::ZERO
    }

    fn axes(&self, pose: &Pose) -> [Vec2; 2] {
        let along = self.frame.direction(pose.placement.forward);
        let way = along.x.signum();
        let tilt = Vec2::angled(along.y.clamp(-MOST_TILT_RAD, MOST_TILT_RAD));
        [vec2(tilt.x * way, tilt.y), vec2(tilt.y * way, -tilt.x)].map(|axis| axis * self.scale)
    }

    fn pen<'p>(&self, painter: &'p Painter, figure: &Outlined) -> Pen<'p> {
        let size = stature(&self.looks[figure.runner], self.timeline.rules);
        let origin = self.frame.screen(figure.pose.placement.position);
        let axes = self.axes(&figure.pose);
        Pen::new(painter, origin, axes.map(|axis| axis * size), figure.presence)
    }

    /// Around a runner on the screen.
    fn bounds(&self, pose: &Pose) -> Rect {
        let nose = self.frame.screen(pose.placement.position);
        let [ahead, up] = self.axes(pose);
        let middle = nose + (up * self.size_m.y - ahead * self.size_m.x) / 2.0;
        Rect::from_center_size(middle, (self.size_m * self.scale).max(Vec2::splat(2.0 * DOT_RADIUS)))
    }

    /// The ghosts in the picture, then the runners. Those lower in it stand in front, and come later.
    pub fn in_picture(&self, stage: &Stage, view: &View, poses: &[Pose], time_s: f32) -> Vec<Outlined> {
        let mut figures: Vec<Outlined> = figures(stage, view, poses, time_s)
            .into_iter()
            .map(|(runner, pose, presence)| Outlined { runner, pose, presence, outline: self.bounds(&pose) })
            .filter(|figure| figure.outline.expand(self.scale).intersects(self.frame.rect))
            .collect();
        figures.sort_by(|a, b| {
            b.presence.cmp(&a.presence).then(a.outline.bottom().total_cmp(&b.outline.bottom()))
        });
        figures
    }

    pub fn paint(&self, painter: &Painter, stage: &Stage, view: &View, figures: &[Outlined], time_s: f32) {
        for figure in figures.iter().filter(|figure| figure.presence == Presence::Real) {
            self.under(&self.pen(painter, figure), figure, view);
            let flashes = recent_skills(stage, time_s, FLASH_S);
            for (age_s, fired) in flashes.filter(|(_, fired)| usize::from(fired.runner) == figure.runner) {
                let age = age_s / FLASH_S;
                let colour = skill_colour(stage, fired.skill);
                painter.circle(
                    figure.outline.center(),
                    figure.outline.height() * (0.4 + 0.6 * age.sqrt()),
                    colour.gamma_multiply(0.4 * (1.0 - age)),
                    Stroke::new(4.0 * (1.0 - age), colour),
                );
            }
        }
        for figure in figures.iter().filter(|_| !self.are_dots()) {
            self.figure(&self.pen(painter, figure), figure.runner, &figure.pose);
        }
        // Numbers go over every figure, so that a runner in the thick of the pack can still be found.
        let mut numbered: Vec<&Outlined> = figures.iter().collect();
        numbered.sort_by_key(|figure| {
            let is_followed = view.followed == Some(figure.runner);
            (figure.presence == Presence::Real, is_followed, u8::MAX - figure.pose.frame.place)
        });
        for figure in numbered {
            self.number(&self.pen(painter, figure), figure.runner);
        }
    }

    /// Her shadow, the streaks of a spurt, and the ring of the followed runner.
    fn under(&self, pen: &Pen, Outlined { runner, pose, .. }: &Outlined, view: &View) {
        let painter = pen.painter;
        let is_followed = view.ring && view.followed == Some(*runner);
        let middle = vec2(-self.size_m.x / 2.0, 0.0);
        let ring = Stroke::new(2.0, palette::ACCENT);
        if self.are_dots() {
            painter
                .extend(is_followed.then(|| egui::Shape::circle_stroke(pen.origin, DOT_RADIUS + 3.0, ring)));
            return;
        }
        pen.oval(middle, vec2(self.size_m.x * 0.45, 0.13), Color32::from_black_alpha(56), Edge::Plain);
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
        pen.paint();
    }

    fn figure(&self, pen: &Pen, runner: usize, pose: &Pose) {
        let colours = Colours::of(self.timeline, runner);
        let entry = self.timeline.starters[runner].entry;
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
            Rules::Uma => pen.girl(&self.looks[runner], gait),
            Rules::Classic => pen.horse(&self.looks[runner], colours.bracket, gait),
        }
        pen.paint();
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
        let ink = if pen.presence == Presence::Ghost { Color32::WHITE } else { colours.on_bracket };
        pen.badge(centre, radius, colours.bracket);
        pen.paint();
        pen.painter.text(
            centre,
            Align2::CENTER_CENTER,
            self.timeline.starters[runner].gate,
            font::bold((radius * 1.35).round()),
            ink,
        );
    }
}
