//! Names, skills and signs beside the runners. A tag that finds no free place is left out.

use egui::{Align2, Color32, Painter, Rect, Stroke, pos2, vec2};

use super::sprites::Sprites;
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::staging::graphics::covered_by_graphics;
use crate::viewer::widgets::{font, icon, paint, palette, words};

const HEIGHT: f32 = 18.0;
const SKILL_SHOWN_S: f32 = 2.0;
/// How many are named with nothing else to say.
const NAMED_PLACES: u8 = 3;
const MAX_TAGS: usize = 7;
const ROWS: usize = 3;

pub(super) fn paint(
    painter: &Painter,
    sprites: &Sprites,
    stage: &Stage,
    view: &View,
    poses: &[Pose],
    time_s: f32,
) {
    let (timeline, picture) = (stage.timeline(), painter.clip_rect());
    let parts = |runner: usize| {
        let frame = &poses[runner].frame;
        let is_named =
            view.followed == Some(runner) || frame.place <= if sprites.are_dots() { 1 } else { NAMED_PLACES };
        let fired = timeline.activations.iter().rfind(|activation| {
            let age_s = time_s - stage.time_of(activation.tick);
            usize::from(activation.runner) == runner
                && activation.tick > 0
                && (0.0..SKILL_SHOWN_S).contains(&age_s)
        });
        let skill = fired.and_then(|activation| timeline.skill_labels.get(&activation.skill));
        // Only trouble earns a tag of its own, since nearly everyone spurts and many duel.
        let sign = words::signs(frame, timeline.rules)
            .find(|sign| is_named || [palette::BAD, palette::WARNING].contains(&sign.1));
        let news = (skill
            .map(|skill| (format!("{} {}", icon::BOLT, skill.name), palette::of_rarity(skill.rarity))))
        .or(sign.map(|(word, colour)| (word.to_owned(), colour)))
        .filter(|_| !sprites.are_dots());
        is_named.then(|| (timeline.starters[runner].name.clone(), palette::TEXT)).into_iter().chain(news)
    };
    let figures: Vec<Rect> = poses.iter().map(|pose| sprites.bounds(pose)).collect();
    let mut runners: Vec<usize> =
        (0..poses.len()).filter(|&runner| picture.contains(figures[runner].center())).collect();
    runners.sort_by_key(|&runner| (view.followed != Some(runner), poses[runner].frame.place));

    let mut taken: Vec<Rect> = figures
        .iter()
        .map(|figure| figure.expand2(vec2(12.0, 2.0)))
        .chain(covered_by_graphics(painter, stage, time_s))
        .collect();
    let mut tags = Vec::new();
    for runner in runners {
        let texts: Vec<_> = parts(runner)
            .map(|(text, colour)| painter.layout_no_wrap(text, font::bold(11.0), colour))
            .collect();
        let (figure, size) =
            (figures[runner], vec2(texts.iter().map(|text| text.size().x + 7.0).sum::<f32>() + 25.0, HEIGHT));
        let mut places = (0..ROWS).flat_map(|row| {
            let reach = figure.height() / 2.0 + 18.0 + row as f32 * (HEIGHT + 3.0);
            [-reach, reach].map(|rise| Rect::from_center_size(figure.center() + vec2(0.0, rise), size))
        });
        let is_free = |rect: &Rect| {
            picture.contains_rect(*rect) && taken.iter().all(|other| !other.expand(1.0).intersects(*rect))
        };
        if let Some(rect) = places.find(is_free).filter(|_| !texts.is_empty() && tags.len() < MAX_TAGS) {
            painter.line_segment(
                [rect.center(), figure.clamp(rect.center())],
                Stroke::new(1.0, Color32::from_white_alpha(150)),
            );
            taken.push(rect);
            tags.push((rect, runner, texts));
        }
    }
    for (rect, runner, texts) in tags {
        painter.rect_filled(
            rect,
            4.0,
            if view.followed == Some(runner) { palette::SELECTED } else { palette::BACKDROP },
        );
        paint::chip(
            painter,
            rect.with_max_x(rect.left() + 19.0),
            timeline.starters[runner].gate,
            poses.len(),
        );
        let mut left = rect.left() + 25.0;
        for text in texts {
            let place = Align2::LEFT_CENTER.anchor_size(pos2(left, rect.center().y), text.size());
            painter.galley(place.min, text, palette::TEXT);
            left = place.right() + 7.0;
        }
    }
}
