//! Runners and horses from above. A stride is a function of distance, so it needs no history.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use furlong_engine::{Rules, States, Timeline};

use super::framing::Frame;
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::theme::palette::{self, rgb};
use crate::viewer::theme::{Colours, SilksPattern, font};

const SKIN: Color32 = rgb(0xFFDDBF);
const OUTLINE: Color32 = rgb(0x1A1F33);
/// With fewer points than this across a lane, runners are numbered dots.
const LEAST_LANE_POINTS: f32 = 5.0;
/// How long the ring of a skill spreads.
const FLASH_S: f32 = 0.7;

/// Draws in a runner's own metres: x ahead of her nose, y to her side.
struct Pen<'a> {
    painter: &'a Painter,
    origin: Pos2,
    ahead: Vec2,
    scale: f32,
    is_ghost: bool,
}

impl Pen<'_> {
    fn at(&self, x: f32, y: f32) -> Pos2 {
        self.origin + (self.ahead * x + self.ahead.rot90() * y) * self.scale
    }

    fn ink(&self, colour: Color32) -> Color32 {
        if self.is_ghost { palette::GHOST.gamma_multiply(0.3) } else { colour }
    }

    fn shape(&self, corners: impl IntoIterator<Item = (f32, f32)>, fill: Color32, outlined: bool) {
        let mut corners: Vec<Pos2> = corners.into_iter().map(|(x, y)| self.at(x, y)).collect();
        // egui feathers a polygon properly only if it runs clockwise.
        if (corners[1] - corners[0]).rot90().dot(corners[2] - corners[1]) > 0.0 {
            corners.reverse();
        }
        let edge = if self.is_ghost { palette::GHOST } else { OUTLINE };
        let stroke =
            if outlined { Stroke::new((self.scale * 0.03).clamp(0.7, 2.5), edge) } else { Stroke::NONE };
        self.painter.add(Shape::convex_polygon(corners, self.ink(fill), stroke));
    }

    fn oval(&self, centre: (f32, f32), radii: (f32, f32), fill: Color32, outlined: bool) {
        let sides = (radii.0.max(radii.1) * self.scale * 0.7).clamp(8.0, 24.0) as usize;
        let around = (0..sides).map(|side| Vec2::angled(TAU * side as f32 / sides as f32));
        self.shape(
            around.map(|unit| (centre.0 + unit.x * radii.0, centre.1 + unit.y * radii.1)),
            fill,
            outlined,
        );
    }

    fn limb(&self, from: (f32, f32), to: (f32, f32), width: f32, colour: Color32) {
        self.painter.line_segment(
            [self.at(from.0, from.1), self.at(to.0, to.1)],
            Stroke::new(width * self.scale, self.ink(colour)),
        );
    }

    /// A tail or a fall of hair, from its root back to a tip.
    fn plume(&self, root_x: f32, length: f32, width: f32, sway: f32, colour: Color32) {
        let side = |share: f32, across: f32| (root_x - length * share, sway * share + width * across);
        self.shape(
            [
                side(0.0, 0.0),
                side(0.2, 0.8),
                side(0.5, 1.0),
                side(1.0, 0.0),
                side(0.5, -1.0),
                side(0.2, -0.8),
            ],
            colour,
            true,
        );
    }

    /// Returns where her number goes.
    fn girl(&self, colours: &Colours, stride: f32, effort: f32) -> Pos2 {
        let swing = stride.sin() * effort;
        for side in [-1.0, 1.0] {
            let foot = (-0.75 + 0.5 * swing * side - 0.2 * effort, 0.11 * side);
            self.limb((-0.65, 0.1 * side), foot, 0.12, SKIN);
            self.oval(foot, (0.12, 0.07), colours.trim, true);
            let hand = (-0.36 - 0.3 * swing * side, 0.31 * side);
            self.limb((-0.42, 0.22 * side), hand, 0.11, colours.kit);
            self.oval(hand, (0.065, 0.06), SKIN, true);
        }
        self.plume(-0.9, 0.35 + 0.4 * effort, 0.085, 0.12 * stride.cos() * effort, colours.hair);
        self.oval((-0.66, 0.0), (0.37, 0.29), colours.kit, true);
        self.oval((-0.21, 0.0), (0.21, 0.2), colours.hair, true);
        for side in [-1.0, 1.0] {
            self.shape([(-0.12, 0.06 * side), (-0.16, 0.19 * side), (0.1, 0.2 * side)], colours.hair, true);
        }
        self.oval((-0.17, -0.04), (0.05, 0.09), colours.hair.lerp_to_gamma(Color32::WHITE, 0.3), false);
        self.at(-0.7, 0.0)
    }

    fn horse(&self, colours: &Colours, stride: f32, effort: f32) -> Pos2 {
        for (hip_x, side, lag) in [(-1.05, -1.0, 0.0), (-1.05, 1.0, 0.7), (-2.2, -1.0, 2.8), (-2.2, 1.0, 3.5)]
        {
            let hoof = (hip_x + 0.75 * (stride + lag).sin() * effort, 0.27 * side);
            self.limb((hip_x, 0.2 * side), hoof, 0.13, colours.coat.lerp_to_gamma(OUTLINE, 0.3));
            self.oval(hoof, (0.08, 0.065), colours.mane, false);
        }
        let nod = 0.06 * stride.cos() * effort;
        self.plume(-2.45, 0.5 + 0.35 * effort, 0.11, 0.12 * stride.sin() * effort, colours.mane);
        self.oval((-0.8, 0.0), (0.55, 0.16), colours.coat, true);
        self.oval((-1.7, 0.0), (0.88, 0.34), colours.coat, true);
        self.oval((nod - 0.3, 0.0), (0.3, 0.12), colours.coat, true);
        for side in [-1.0, 1.0] {
            self.shape(
                [(nod - 0.45, 0.05 * side), (nod - 0.48, 0.13 * side), (nod - 0.66, 0.16 * side)],
                colours.mane,
                false,
            );
            self.limb(
                (-1.25, 0.19 * side),
                (nod - 0.85, 0.08 * side),
                0.1,
                if colours.pattern == SilksPattern::Sleeves { colours.trim } else { colours.kit },
            );
        }
        self.limb((nod - 0.5, 0.0), (-1.1, 0.0), 0.08, colours.mane);
        self.shape([(-1.3, -0.37), (-1.3, 0.37), (-1.85, 0.37), (-1.85, -0.37)], colours.bracket, true);
        self.oval((-1.47, 0.0), (0.36, 0.23), colours.kit, true);
        match colours.pattern {
            SilksPattern::Sleeves => {}
            SilksPattern::Hoop => self.limb((-1.52, -0.21), (-1.52, 0.21), 0.14, colours.trim),
            SilksPattern::Stripe => self.limb((-1.2, 0.0), (-1.8, 0.0), 0.12, colours.trim),
            SilksPattern::Halves => self.limb((-1.22, 0.1), (-1.72, 0.1), 0.18, colours.trim),
        }
        self.oval((-1.12, 0.0), (0.15, 0.13), colours.bracket, true);
        self.at(-2.25, 0.0)
    }
}

/// What every sprite of one picture shares.
struct Sheet<'a> {
    painter: &'a Painter,
    frame: &'a Frame,
    timeline: &'a Timeline,
    /// Points for each of a sprite's metres. They are larger than life, to be told apart.
    scale: f32,
    /// From nose to tail, in a sprite's metres.
    length: f32,
    as_dots: bool,
}

pub(super) fn paint_field(
    painter: &Painter,
    frame: &Frame,
    stage: &Stage,
    view: &View,
    poses: &[Pose],
    time_s: f32,
) {
    let timeline = stage.timeline();
    let lane_points = timeline.rules.lane_width().to_num::<f32>() * frame.scale;
    let (least_scale, length) = if timeline.rules == Rules::Uma { (30.0, 1.3) } else { (19.0, 2.8) };
    let scale = frame.scale.max((frame.scale * 1.7).min(least_scale));
    let sheet = Sheet { painter, frame, timeline, scale, length, as_dots: lane_points < LEAST_LANE_POINTS };

    for (runner, pose) in poses
        .iter()
        .enumerate()
        .filter(|(runner, _)| view.followed.is_none_or(|followed| followed == *runner))
    {
        let ghost = stage.ghost_pose(runner, time_s);
        if let Some(ghost) =
            ghost.filter(|ghost| ghost.placement.position.distance(pose.placement.position) > 0.1)
        {
            sheet.runner(runner, &ghost, true);
        }
    }
    let mut order: Vec<usize> = (0..poses.len())
        .filter(|&runner| frame.sees(frame.screen(poses[runner].placement.position), 8.0))
        .collect();
    order.sort_by_key(|&runner| (view.followed == Some(runner), u8::MAX - poses[runner].frame.place));
    for &runner in &order {
        sheet.under(&poses[runner], view.followed == Some(runner));
    }
    for activation in timeline.activations.iter().filter(|activation| activation.tick > 0) {
        let age = (time_s - stage.time_of(activation.tick)) / FLASH_S;
        if let Some(skill) =
            timeline.skill_labels.get(&activation.skill).filter(|_| (0.0..1.0).contains(&age))
        {
            let ring = Stroke::new(4.0 * (1.0 - age), palette::of_rarity(skill.rarity));
            painter.circle_stroke(
                sheet.middle(&poses[usize::from(activation.runner)]),
                10.0 + scale * age.sqrt(),
                ring,
            );
        }
    }
    for runner in order {
        sheet.runner(runner, &poses[runner], false);
    }
}

impl Sheet<'_> {
    fn pen(&self, pose: &Pose, is_ghost: bool) -> Pen<'_> {
        let heading =
            pose.placement.forward * pose.speed_mps.max(8.0) + pose.placement.outward * pose.drift_mps;
        let origin = self.frame.screen(pose.placement.position);
        Pen {
            painter: self.painter,
            origin,
            ahead: self.frame.direction(heading),
            scale: self.scale,
            is_ghost,
        }
    }

    fn middle(&self, pose: &Pose) -> Pos2 {
        self.pen(pose, false).at(if self.as_dots { 0.0 } else { -self.length * 0.46 }, 0.0)
    }

    /// Her shadow, the streaks of a spurt, and the ring of the followed runner.
    fn under(&self, pose: &Pose, is_followed: bool) {
        let pen = self.pen(pose, false);
        if is_followed {
            let radius = if self.as_dots { 11.0 } else { self.length * 0.62 * self.scale };
            self.painter.circle(
                self.middle(pose),
                radius,
                palette::ACCENT.gamma_multiply(0.18),
                Stroke::new(2.0, palette::ACCENT),
            );
        }
        if self.as_dots {
            return;
        }
        let shadow = Pen { origin: pen.origin + Vec2::splat(0.16 * self.scale), ..pen };
        shadow.oval(
            (-self.length * 0.46, 0.0),
            (self.length * 0.5, 0.3),
            Color32::from_black_alpha(48),
            false,
        );
        if pose.frame.states.contains(States::SPURT) && pose.past_line_s.is_none() {
            for (side, lag) in [(-0.24, 0.0), (0.24, 0.5)] {
                let from = -self.length - 0.5 * (pose.distance_m / 3.0 + lag).fract();
                pen.limb((from, side), (from - 0.7, side), 0.05, Color32::from_white_alpha(130));
            }
        }
    }

    fn runner(&self, runner: usize, pose: &Pose, is_ghost: bool) {
        let (pen, colours) = (self.pen(pose, is_ghost), Colours::of(self.timeline, runner));
        // Each starts on another foot, so that the field does not run in step.
        let stride = TAU * pose.distance_m / 7.0 + runner as f32 * 2.4;
        let effort = (pose.speed_mps / 16.0).min(1.15);
        let number_at = match self.timeline.rules {
            _ if self.as_dots => pen.origin,
            Rules::Uma => pen.girl(&colours, stride, effort),
            Rules::Classic => pen.horse(&colours, stride, effort),
        };
        let radius = if self.as_dots { 7.5 } else { (self.scale * 0.2).clamp(6.5, 16.0) };
        self.painter.circle(
            number_at,
            radius,
            pen.ink(colours.bracket),
            Stroke::new(1.0, if is_ghost { palette::GHOST } else { OUTLINE }),
        );
        let (gate, ink) =
            (self.timeline.starters[runner].gate, if is_ghost { Color32::WHITE } else { colours.on_bracket });
        self.painter.text(
            number_at + vec2(0.0, 0.3),
            Align2::CENTER_CENTER,
            gate,
            font::bold((radius * 1.35).round()),
            ink,
        );
    }
}
