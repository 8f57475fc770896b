//! Names, skills and signs beside the runners. A tag that finds no free place is left out.

use egui::{Color32, Painter, Rect, Stroke, pos2, vec2};

use super::framing::Frame;
use crate::viewer::stage::{Pose, Stage, View};
use crate::viewer::theme::{font, icon, paint, palette, words};

const HEIGHT: f32 = 18.0;
const SKILL_SHOWN_S: f32 = 2.0;
/// How many are named with nothing else to say.
const NAMED_PLACES: u8 = 3;
const MAX_TAGS: usize = 8;
const ROWS: usize = 3;

pub(super) fn paint(
    painter: &Painter,
    frame: &Frame,
    stage: &Stage,
    view: &View,
    poses: &[Pose],
    time_s: f32,
) {
    let timeline = stage.timeline();
    let is_close = frame.scale > 4.0;
    let news = |runner: usize| {
        let fired = timeline.activations.iter().rfind(|activation| {
            let age_s = time_s - stage.time_of(activation.tick);
            usize::from(activation.runner) == runner
                && activation.tick > 0
                && (0.0..SKILL_SHOWN_S).contains(&age_s)
        });
        let skill = fired.and_then(|activation| timeline.skill_labels.get(&activation.skill));
        // Nearly everyone spurts, and the streaks behind her say so.
        let sign = words::signs(&poses[runner].frame, timeline.rules).find(|sign| sign.1 != palette::ACCENT);
        (skill.map(|skill| (format!("{} {}", icon::BOLT, skill.name), palette::of_rarity(skill.rarity))))
            .or(sign.map(|(word, colour)| (word.to_owned(), colour)))
            .filter(|_| is_close)
    };
    let mut wanted: Vec<_> = (0..poses.len()).map(|runner| (runner, news(runner))).collect();
    let is_named = |runner: usize| {
        view.followed == Some(runner) || poses[runner].frame.place <= if is_close { NAMED_PLACES } else { 1 }
    };
    wanted.retain(|(runner, news)| news.is_some() || is_named(*runner));
    wanted.sort_by_key(|&(runner, _)| (view.followed != Some(runner), poses[runner].frame.place));

    let widest_m = poses.iter().map(|pose| pose.lane_m).fold(0.0, f32::max);
    let mut placed: Vec<(Rect, usize, Option<(String, Color32)>)> = Vec::new();
    for (runner, news) in wanted {
        let pose = &poses[runner];
        let text =
            [is_named(runner).then_some(&timeline.starters[runner].name), news.as_ref().map(|news| &news.0)];
        let widths = text
            .into_iter()
            .flatten()
            .map(|text| painter.layout_no_wrap(text.clone(), font::bold(11.0), palette::TEXT).size().x + 7.0);
        let size = vec2(widths.sum::<f32>() + 25.0, HEIGHT);
        // Tags stand clear of the field: over the rail first, and then beyond its widest runner.
        let outward = frame.direction(pose.placement.outward);
        let edges = [(-1.2, -outward), (widest_m + 1.2, outward)].map(|(lane_m, away)| {
            (frame.screen(stage.track().place(pose.distance_m, lane_m).position), away)
        });
        let mut places = (0..ROWS).flat_map(|row| {
            edges.map(|(edge, away)| {
                Rect::from_center_size(
                    edge + away * (size / 2.0 + vec2(10.0, 8.0))
                        + vec2(0.0, away.y.signum() * row as f32 * (HEIGHT + 3.0)),
                    size,
                )
            })
        });
        let is_free = |rect: &Rect| {
            frame.rect.contains_rect(*rect)
                && placed.iter().all(|other| !other.0.expand(1.0).intersects(*rect))
        };
        if let Some(rect) = places.find(is_free).filter(|_| placed.len() < MAX_TAGS) {
            painter.line_segment(
                [rect.center(), frame.screen(pose.placement.position)],
                Stroke::new(1.0, Color32::from_white_alpha(110)),
            );
            placed.push((rect, runner, news));
        }
    }
    for (rect, runner, news) in placed {
        let starter = &timeline.starters[runner];
        painter.rect_filled(
            rect,
            4.0,
            if view.followed == Some(runner) { palette::SELECTED } else { palette::BACKDROP },
        );
        paint::chip(painter, rect.with_max_x(rect.left() + 19.0), starter.gate, poses.len());
        let mut left = rect.left() + 25.0;
        for (text, colour) in
            is_named(runner).then(|| (starter.name.clone(), palette::TEXT)).into_iter().chain(news)
        {
            left = painter
                .text(pos2(left, rect.center().y), egui::Align2::LEFT_CENTER, text, font::bold(11.0), colour)
                .right()
                + 7.0;
        }
    }
}
