//! Name tags, state signs and skill captions by the runners, and picking a runner with the mouse.
//! A view says where on the screen each runner is.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Response, Stroke, vec2};
use furlong_engine::Activation;
use furlong_engine::skill::Rarity;

use super::graphics::covered_by_graphics;
use super::{Presence, ease};
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::widgets::{font, paint, palette, words};

const ROW: f32 = 18.0;
const GAP: f32 = 3.0;
const PADDING: f32 = 6.0;
const WIDEST_TEXT: f32 = 170.0;
/// A tag starts to climb over another while still this far from it, so that it never jumps.
const RAMP: f32 = 14.0;
/// A tag that would be further from its runner than this is left out.
pub const FURTHEST: f32 = 2.6 * (ROW + GAP);
/// No tag covers any of a runner who is smaller than this. Of a larger one, it keeps off the face.
pub const SMALL_FIGURE: f32 = 120.0;
const NAMED_PLACES: u8 = 3;
const CAPTION_S: f32 = 2.2;
const MOST_ALIKE: usize = 3;
const MOST_CAPTIONS: usize = 4;

/// A runner in the picture, with the box on the screen round her.
pub struct Outlined {
    pub runner: usize,
    pub pose: Pose,
    pub presence: Presence,
    pub outline: Rect,
}

/// Where a view shows the runners' numbers. On the figures, they need no tag of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    InTags,
    OnFigures,
}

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
    /// Round its runner.
    pub outline: Rect,
    presence: Presence,
    /// Her name and her sign, as far as they are shown.
    row: Vec<Words>,
    /// Her skill, and how solid it is.
    caption: Option<(Words, f32)>,
}

impl Tag {
    fn row_width(&self) -> f32 {
        ROW + self.row.iter().map(|words| words.width + PADDING).sum::<f32>()
            + if self.row.is_empty() { 0.0 } else { PADDING }
    }

    fn size(&self) -> egui::Vec2 {
        match &self.caption {
            Some((words, _)) => vec2(self.row_width().max(words.width + 3.0 * PADDING), 2.0 * ROW + GAP),
            None => vec2(self.row_width(), ROW),
        }
    }
}

/// The tags of one picture, which `painter` is clipped to.
pub struct Tags<'a> {
    pub painter: &'a Painter,
    pub stage: &'a Stage,
    pub time_s: f32,
    pub figures: &'a [Outlined],
    pub numbers: Numbers,
}

impl Tags<'_> {
    /// Draws them. A click on a runner or her tag follows her, or lets her go.
    pub fn show(&self, response: &Response, view: &mut View) {
        let tags_with = |hovered| {
            if view.tags && self.time_s >= 0.0 { self.lay_out(view, hovered) } else { Vec::new() }
        };
        let mut shown = tags_with(None);
        let pointer =
            response.hover_pos().or(response.interact_pointer_pos()).filter(|_| !response.dragged());
        let hovered = pointer.and_then(|pointer| self.runner_at(pointer, &shown));
        if hovered.is_some() {
            response.ctx.set_cursor_icon(egui::CursorIcon::PointingHand);
            shown = tags_with(hovered);
        }
        if response.clicked() && hovered.is_some() {
            view.followed = hovered.filter(|_| view.followed != hovered);
        }
        for Tag { rect, outline, .. } in &shown {
            let her = Pos2::new(outline.center().x, outline.y_range().clamp(rect.center().y));
            self.painter
                .line_segment([rect.clamp(her), her], Stroke::new(1.2, Color32::from_white_alpha(190)));
        }
        shown.iter().for_each(|tag| draw(self.painter, tag, self.stage, view));
    }

    /// Most important first. No two overlap, and all are inside the picture.
    pub fn lay_out(&self, view: &View, hovered: Option<usize>) -> Vec<Tag> {
        let picture = self.painter.clip_rect();
        let plates = covered_by_graphics(self.painter, self.stage, self.time_s);
        let picked = [view.followed, hovered];
        let mut figures: Vec<_> =
            self.figures.iter().filter(|figure| picture.contains(figure.outline.center())).collect();
        figures.sort_by_key(|figure| {
            (!picked.contains(&Some(figure.runner)), figure.presence, figure.pose.frame.place)
        });
        let subject = view.subject(self.stage, self.time_s);
        let mut placed: Vec<Tag> = Vec::new();
        for figure in
            figures.into_iter().filter(|figure| figure.presence == Presence::Real || figure.runner == subject)
        {
            let mut tag = self.tag(figure, &picked);
            if placed.iter().filter(|tag| tag.caption.is_some()).count() == MOST_CAPTIONS {
                tag.caption = None;
            }
            // At the break, the gate carries the numbers.
            let is_bare = tag.row.is_empty() && tag.caption.is_none();
            if is_bare && (self.numbers == Numbers::OnFigures || figure.pose.distance_m < 14.0) {
                continue;
            }
            let room = |way| {
                // Below her, anyone whom it covered would be nearer to the camera.
                let to_clear = |other: &Outlined| {
                    if way == BELOW {
                        Some(other.outline)
                    } else {
                        to_keep_clear(other.outline, figure.outline)
                    }
                };
                let bodies = self.figures.iter().filter_map(to_clear);
                let taken: Vec<Rect> = placed.iter().map(|tag| tag.rect).chain(bodies).collect();
                find_room(&tag, way, &taken, &plates, picture)
            };
            let may_go_below = !is_bare && figure.outline.height() < SMALL_FIGURE;
            if let Some(rect) = room(ABOVE).or_else(|| may_go_below.then(|| room(BELOW))?) {
                placed.push(Tag { rect, ..tag });
            }
        }
        placed
    }

    fn tag(&self, figure: &Outlined, picked: &[Option<usize>]) -> Tag {
        let stage = self.stage;
        let timeline = self.stage.timeline();
        let Outlined { runner, ref pose, presence, outline } = *figure;
        let measured = |text: &str, font: FontId, colour| {
            let width = self.painter.layout_no_wrap(text.to_owned(), font.clone(), colour).size().x;
            Words { text: text.to_owned(), font, colour, width: width.ceil().min(WIDEST_TEXT) }
        };
        let mut tag = Tag { runner, rect: outline, outline, presence, row: Vec::new(), caption: None };
        if presence == Presence::Ghost {
            tag.row.push(measured("Original", font::bold(12.0), palette::GHOST));
            return tag;
        }
        let prominent =
            picked.contains(&Some(runner)) || (pose.frame.place <= NAMED_PLACES && pose.distance_m > 30.0);
        tag.row.extend(
            prominent.then(|| measured(&timeline.starters[runner].name, font::bold(12.0), palette::TEXT)),
        );
        let team = timeline.starters[runner].team.filter(|_| prominent);
        tag.row
            .extend(team.map(|team| measured(&format!("T{team}"), font::bold(10.0), palette::of_team(team))));
        // A state that half the field is in is no news, so only the prominent carry it.
        let word_of = |frame| words::signs(frame, timeline.rules).next().map(|sign| sign.0);
        let alike =
            stage.frames_at(self.time_s).iter().filter(|frame| word_of(frame) == word_of(&pose.frame));
        let sign = words::signs(&pose.frame, timeline.rules)
            .next()
            .filter(|_| prominent || alike.count() <= MOST_ALIKE);
        let doubt = if stage.is_unsure(runner, self.time_s) { "?" } else { "" };
        tag.row.extend(
            sign.map(|(sign, colour)| measured(&(sign.to_uppercase() + doubt), font::bold(9.0), colour)),
        );
        tag.caption = captioned_skill(stage, runner, self.time_s).map(|(age_s, fired)| {
            let words = measured(
                &skill_name(stage, fired.skill),
                font::display(13.0),
                skill_colour(stage, fired.skill),
            );
            (words, ease(CAPTION_S, CAPTION_S - 0.3, age_s))
        });
        tag
    }

    /// The runner whose tag is under a point, or else the nearest of those who are.
    fn runner_at(&self, pointer: Pos2, tags: &[Tag]) -> Option<usize> {
        let is_under = |figure: &&Outlined| {
            figure.presence == Presence::Real && figure.outline.expand(6.0).contains(pointer)
        };
        // The larger is nearer to the camera. On the map all are alike, and the nearer to the pointer wins.
        let claim =
            |figure: &&Outlined| figure.outline.width() - 0.01 * figure.outline.center().distance(pointer);
        let nearest = self.figures.iter().filter(is_under).max_by(|a, b| claim(a).total_cmp(&claim(b)));
        tags.iter()
            .find(|tag| tag.rect.contains(pointer))
            .map(|tag| tag.runner)
            .or(nearest.map(|figure| figure.runner))
    }
}

/// The part of another runner that the tag of `own` may not cover.
fn to_keep_clear(other: Rect, own: Rect) -> Option<Rect> {
    if other.height() < SMALL_FIGURE {
        return Some(other);
    }
    let face = other.with_max_y(other.top() + other.height() * 0.3).shrink(other.width() * 0.15);
    (other.height() > own.height() * 1.25).then_some(face)
}

/// Which way up the screen a tag lies from its runner.
const ABOVE: f32 = -1.0;
const BELOW: f32 = 1.0;

/// Moves a tag away from its runner until it is clear of what is taken, and out from under the plates.
fn find_room(tag: &Tag, way: f32, taken: &[Rect], plates: &[Rect], picture: Rect) -> Option<Rect> {
    let size = tag.size();
    let her = tag.outline;
    let wanted =
        Rect::from_center_size(her.center() + vec2(0.0, way * ((her.height() + size.y) / 2.0 + 5.0)), size);
    let mut rect = Rect::from_min_size(wanted.min.min(picture.max - size).max(picture.min), size);
    for plate in plates.iter().filter(|plate| plate.top() <= picture.top()) {
        if plate.intersects(rect) {
            let (down, right) = (plate.bottom() + 1.0 - rect.top(), plate.right() + 1.0 - rect.left());
            rect =
                rect.translate(if down < ROW { vec2(0.0, down) } else { vec2(right.min(size.x * 0.7), 0.0) });
        }
    }
    let mut nearest_first: Vec<Rect> = taken.iter().map(|other| other.expand(GAP)).collect();
    let far_edge = |other: &Rect| way * other.center().y + other.height() / 2.0;
    nearest_first.sort_by(|a, b| far_edge(a).total_cmp(&far_edge(b)));
    for other in nearest_first {
        let apart = (other.left() - rect.right()).max(rect.left() - other.right());
        if rect.top() < other.bottom() && rect.bottom() > other.top() {
            let clearing = far_edge(&other) + size.y / 2.0 - way * rect.center().y;
            rect = rect.translate(vec2(0.0, way * clearing * ease(RAMP, 0.0, apart)));
        }
    }
    let is_clear = !taken.iter().chain(plates).any(|other| other.intersects(rect));
    let is_near = (0.0..FURTHEST).contains(&(rect.center().y - wanted.center().y).abs())
        && rect.expand(FURTHEST).intersects(her);
    (is_clear && is_near && picture.expand(0.01).contains_rect(rect)).then_some(rect)
}

/// The skills that fired in the last while, oldest first, with their ages. Those of the gate are left out.
pub fn recent_skills(
    stage: &Stage,
    time_s: f32,
    while_s: f32,
) -> impl DoubleEndedIterator<Item = (f32, &Activation)> {
    let activations = &stage.timeline().activations;
    let [first, end] = [(time_s - while_s).max(0.0), time_s.max(0.0)]
        .map(|time_s| activations.partition_point(|fired| stage.time_of(fired.tick) <= time_s));
    activations[first..end].iter().map(move |fired| (time_s - stage.time_of(fired.tick), fired))
}

pub fn skill_colour(stage: &Stage, skill: u32) -> egui::Color32 {
    palette::of_rarity(
        stage.timeline().skill_labels.get(&skill).map(|label| label.rarity).unwrap_or_default(),
    )
}

pub fn skill_name(stage: &Stage, skill: u32) -> String {
    stage.timeline().skill_labels.get(&skill).map_or(format!("Skill {skill}"), |label| label.name.clone())
}

/// Whether it is a runner's unique skill, at any strength.
pub fn is_unique(stage: &Stage, skill: u32) -> bool {
    let rarity = stage.timeline().skill_labels.get(&skill).map(|label| label.rarity);
    matches!(rarity, Some(Rarity::LowUnique | Rarity::UpgradedUnique | Rarity::Unique))
}

/// The skill that her caption names, with its age: the latest, but no lesser one displaces a unique.
pub fn captioned_skill(stage: &Stage, runner: usize, time_s: f32) -> Option<(f32, &Activation)> {
    let hers =
        recent_skills(stage, time_s, CAPTION_S).filter(|(_, fired)| usize::from(fired.runner) == runner);
    hers.max_by_key(|(_, fired)| is_unique(stage, fired.skill))
}

fn draw(painter: &Painter, tag: &Tag, stage: &Stage, view: &View) {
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
        let edge = if view.followed == Some(tag.runner) && tag.presence == Presence::Real {
            Stroke::new(1.5, palette::ACCENT)
        } else {
            Stroke::NONE
        };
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
