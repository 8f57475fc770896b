//! Name tags, state signs and skill captions over the runners, and picking a runner with the mouse.

use bevy::prelude::*;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke};

use super::effects::{recent_skills, skill_colour};
use crate::viewer::stage::{CameraKind, PlayHead, Pose, Stage, View, Viewport};
use crate::viewer::staging::BodySize;
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::ease;
use crate::viewer::widgets::{font, paint, palette, words};

const ROW: f32 = 18.0;
const GAP: f32 = 3.0;
const PADDING: f32 = 6.0;
const WIDEST_TEXT: f32 = 170.0;
/// A tag starts to climb over another while still this far from it, so that it never jumps.
const RAMP: f32 = 14.0;
/// A tag that would be pushed further from its runner than this is left out.
const MOST_LIFT: f32 = 3.2 * (ROW + GAP);
const NAMED_PLACES: u8 = 3;
const CAPTION_S: f32 = 2.2;
const MOST_ALIKE: usize = 3;
const MOST_CAPTIONS: usize = 4;

struct Words {
    text: String,
    font: FontId,
    colour: Color32,
    width: f32,
}

pub struct Tag {
    pub runner: usize,
    /// All that it covers.
    pub rect: Rect,
    /// The top of her head.
    anchor: Pos2,
    is_ghost: bool,
    /// Her name and her sign, as far as they are shown.
    row: Vec<Words>,
    /// Her latest skill, and how solid it is.
    caption: Option<(Words, f32)>,
}

impl Tag {
    fn row_width(&self) -> f32 {
        ROW + self.row.iter().map(|words| words.width + PADDING).sum::<f32>()
            + if self.row.is_empty() { 0.0 } else { PADDING }
    }
}

/// The box on screen round a runner.
fn outline(lens: &Lens, build: BodySize, pose: &Pose) -> Option<Rect> {
    let foot = build.foot(pose);
    let (bottom, top) = (lens.project(foot)?, lens.project(build.crown(pose))?);
    let half_width = lens.share_of_height(foot, build.length_m * 0.35) * lens.rect.height();
    // Seen from above, her head is over her feet.
    Some(Rect::from_x_y_ranges(
        top.x - half_width..=top.x + half_width,
        top.y.min(bottom.y - half_width)..=bottom.y,
    ))
}

/// This frame's tags, most important first. No two overlap, and all are inside the picture.
pub fn tags(
    painter: &Painter,
    stage: &Stage,
    view: &View,
    time_s: f32,
    lens: &Lens,
    hovered: Option<usize>,
) -> Vec<Tag> {
    let (timeline, build) = (stage.timeline(), BodySize::of(stage.timeline().rules));
    let measured = |text: &str, font: FontId, colour| {
        let width =
            painter.layout_no_wrap(text.to_owned(), font.clone(), colour).size().x.ceil().min(WIDEST_TEXT);
        Words { text: text.to_owned(), font, colour, width }
    };
    let own_eyes = (view.camera == CameraKind::FirstPerson).then(|| view.subject(stage, time_s));
    let runners = stage.poses(time_s).enumerate().filter(|(runner, _)| Some(*runner) != own_eyes);
    let ghost = super::field::ghost(stage, view, time_s).map(|ghost| (ghost, true));
    let is_picked = |runner| [view.followed, hovered].contains(&Some(runner));
    let mut subjects: Vec<_> = runners.map(|runner| (runner, false)).chain(ghost).collect();
    subjects.sort_by_key(|((runner, pose), is_ghost)| (!is_picked(*runner), *is_ghost, pose.frame.place));

    let plates = crate::viewer::staging::graphics::covered_by_graphics(painter, stage, time_s);
    let mut placed: Vec<Tag> = Vec::new();
    let subjects: Vec<_> = (subjects.into_iter())
        .filter_map(|((runner, pose), is_ghost)| Some((runner, pose, is_ghost, outline(lens, build, &pose)?)))
        .filter(|(.., outline)| lens.rect.contains(outline.center()))
        .collect();
    let sign_of = |frame| words::signs(frame, timeline.rules).next();
    for &(runner, ref pose, is_ghost, outline) in &subjects {
        let mut tag = Tag {
            runner,
            rect: outline,
            anchor: outline.center_top(),
            is_ghost,
            row: Vec::new(),
            caption: None,
        };
        let prominent = is_picked(runner) || (pose.frame.place <= NAMED_PLACES && pose.distance_m > 30.0);
        if is_ghost {
            tag.row.push(measured("Original", font::bold(12.0), palette::GHOST));
        } else {
            tag.row.extend(
                prominent.then(|| measured(&timeline.starters[runner].name, font::bold(12.0), palette::TEXT)),
            );
            // A state that half the field is in is no news, so only the prominent carry it.
            let is_news = |sign| {
                stage.frames_at(time_s).iter().filter(|frame| sign_of(frame) == Some(sign)).count()
                    <= MOST_ALIKE
            };
            let sign = sign_of(&pose.frame).filter(|&sign| prominent || is_news(sign));
            tag.row
                .extend(sign.map(|(sign, colour)| measured(&sign.to_uppercase(), font::bold(9.0), colour)));
            let has_room = placed.iter().filter(|tag| tag.caption.is_some()).count() < MOST_CAPTIONS;
            let latest = recent_skills(stage, time_s, CAPTION_S)
                .rfind(|(_, fired)| usize::from(fired.runner) == runner);
            tag.caption = latest.filter(|_| has_room).map(|(age_s, fired)| {
                let name = timeline
                    .skill_labels
                    .get(&fired.skill)
                    .map_or(format!("Skill {}", fired.skill), |label| label.name.clone());
                (
                    measured(&name, font::display(13.0), skill_colour(stage, fired.skill)),
                    ease(CAPTION_S, CAPTION_S - 0.3, age_s),
                )
            });
        }
        // At the break, the gate carries the numbers.
        if tag.row.is_empty() && tag.caption.is_none() && pose.distance_m < 14.0 {
            continue;
        }
        let caption = tag
            .caption
            .as_ref()
            .map_or(egui::Vec2::ZERO, |(words, _)| egui::vec2(words.width + 3.0 * PADDING, ROW + GAP));
        let size = egui::vec2(tag.row_width().max(caption.x), ROW + caption.y);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(tag.anchor - egui::vec2(0.0, 5.0), size);
        let nearer = subjects
            .iter()
            .map(|subject| subject.3)
            .filter(|other| other.height() > (outline.height() * 1.25).max(100.0));
        let faces = nearer
            .map(|other| other.with_max_y(other.top() + other.height() * 0.3).shrink(other.width() * 0.15));
        if let Some(rect) =
            find_room(wanted, placed.iter().map(|tag| tag.rect).chain(faces), &plates, lens.rect)
        {
            placed.push(Tag { rect, ..tag });
        }
    }
    placed
}

/// Lifts a tag clear of what is taken, and slides it out from under the broadcast's plates.
fn find_room(
    wanted: Rect,
    taken: impl Iterator<Item = Rect>,
    plates: &[Rect],
    picture: Rect,
) -> Option<Rect> {
    let mut rect =
        Rect::from_min_size(wanted.min.min(picture.max - wanted.size()).max(picture.min), wanted.size());
    for plate in plates.iter().filter(|plate| plate.top() <= picture.top()) {
        if plate.intersects(rect) {
            let (down, right) = (plate.bottom() + 1.0 - rect.top(), plate.right() + 1.0 - rect.left());
            let aside = egui::vec2(right.min(wanted.width() * 1.2), 0.0);
            rect = rect.translate(if down < ROW { egui::vec2(0.0, down) } else { aside });
        }
    }
    let mut lowest_first: Vec<Rect> = taken.collect();
    lowest_first.sort_by(|a, b| b.top().total_cmp(&a.top()));
    for other in lowest_first.iter().map(|other| other.expand(GAP)) {
        let apart = (other.left() - rect.right()).max(rect.left() - other.right());
        if rect.top() < other.bottom() && rect.bottom() > other.top() {
            rect = rect.translate(egui::vec2(0.0, (other.top() - rect.bottom()) * ease(RAMP, 0.0, apart)));
        }
    }
    let is_clear = !lowest_first.iter().chain(plates).any(|other| other.intersects(rect));
    (is_clear && wanted.top() - rect.top() < MOST_LIFT && picture.expand(0.01).contains_rect(rect))
        .then_some(rect)
}

pub(super) fn show(
    InMut(ui): InMut<egui::Ui>,
    mut view: ResMut<View>,
    stage: Res<Stage>,
    head: Res<PlayHead>,
    lens: Res<Lens>,
    viewport: Res<Viewport>,
) {
    let Some(response) =
        viewport.response().filter(|_| viewport.pixels_3d().is_some() && !stage.is_preview())
    else {
        return;
    };
    let (painter, time_s) = (ui.painter(), head.time());
    super::overlays::in_reach(&stage, &view, time_s, &lens)
        .paint_labels(painter, |point| lens.project(point));
    let tags_with = |hovered| {
        if view.graphics { tags(painter, &stage, &view, time_s, &lens, hovered) } else { Vec::new() }
    };
    let mut shown = tags_with(None);
    let pointer = response.hover_pos().or(response.interact_pointer_pos()).filter(|_| !response.dragged());
    let hovered = pointer.and_then(|pointer| runner_at(pointer, &shown, &stage, time_s, &lens));
    if hovered.is_some() {
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        shown = tags_with(hovered);
    }
    if response.clicked() && hovered.is_some() {
        view.followed = hovered.filter(|_| view.followed != hovered);
    }
    for tag in &shown {
        let foot = Pos2::new(tag.anchor.x.clamp(tag.rect.left(), tag.rect.right()), tag.rect.bottom());
        painter.line_segment([foot, tag.anchor], Stroke::new(1.2, Color32::from_white_alpha(190)));
    }
    for tag in &shown {
        draw(painter, tag, &stage, view.followed == Some(tag.runner));
    }
}

/// The runner whose tag is under a point, or else the nearest of those who are.
fn runner_at(pointer: Pos2, tags: &[Tag], stage: &Stage, time_s: f32, lens: &Lens) -> Option<usize> {
    let build = BodySize::of(stage.timeline().rules);
    let outlines = stage
        .poses(time_s)
        .enumerate()
        .filter_map(|(runner, pose)| Some((runner, outline(lens, build, &pose)?)));
    let under = outlines.filter(|(_, outline)| outline.expand(5.0).contains(pointer));
    let nearest = under.max_by(|a, b| a.1.width().total_cmp(&b.1.width())).map(|(runner, _)| runner);
    tags.iter().find(|tag| tag.rect.contains(pointer)).map(|tag| tag.runner).or(nearest)
}

fn draw(painter: &Painter, tag: &Tag, stage: &Stage, is_followed: bool) {
    let write = |painter: &Painter, left: Pos2, words: &Words, colour| {
        paint::fitted(
            painter,
            left,
            Align2::LEFT_CENTER,
            &words.text,
            words.font.clone(),
            colour,
            words.width + 1.0,
        );
    };
    let row = Align2::CENTER_BOTTOM.anchor_size(tag.rect.center_bottom(), egui::vec2(tag.row_width(), ROW));
    if !tag.row.is_empty() {
        let edge =
            if is_followed && !tag.is_ghost { Stroke::new(1.5, palette::ACCENT) } else { Stroke::NONE };
        painter.rect(row, 4.0, palette::GLASS, edge, egui::StrokeKind::Outside);
    }
    let chip = Rect::from_min_size(row.min, egui::Vec2::splat(ROW));
    paint::chip(painter, chip, stage.timeline().starters[tag.runner].gate, stage.runner_count());
    let mut left = chip.right_center() + egui::vec2(PADDING, 0.0);
    for words in &tag.row {
        write(painter, left, words, words.colour);
        left.x += words.width + PADDING;
    }
    if let Some((words, opacity)) = &tag.caption {
        let mut painter = painter.clone();
        painter.multiply_opacity(*opacity);
        let plate = Align2::CENTER_TOP
            .anchor_size(tag.rect.center_top(), egui::vec2(words.width + 2.0 * PADDING + 2.0, ROW));
        paint::slant(&painter, plate, words.colour);
        write(
            &painter,
            plate.left_center() + egui::vec2(PADDING + 1.0, 0.0),
            words,
            palette::ink_on(words.colour),
        );
    }
}
