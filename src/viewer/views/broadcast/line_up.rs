//! The line-up: who runs, for which team, in what style and at what odds.

use bevy::prelude::*;
use furlong_analysis::odds::{Batch, Odds};
use furlong_engine::Prepared;

use super::moments;
use crate::viewer::stage::{BatchJob, Jobs, Part, PlayHead, Shown, Stage, ViewMode};
use crate::viewer::staging::cameras::presented;
use crate::viewer::staging::graphics::{BOARD_SIZE, Canvas, MARGIN};
use crate::viewer::widgets::{font, palette, portrait, words};

/// Enough for odds to two figures, and done before the venue has been shown.
const RACES: u64 = 500;
const TOP: f32 = MARGIN + 50.0;

/// The field's chances, for one generation of the stage. They come from other seeds than the race's own.
#[derive(Resource, Default)]
pub struct Chances(Option<(u64, BatchJob<Odds>)>);

pub fn work_out(mut chances: ResMut<Chances>, stage: Res<Stage>, head: Res<PlayHead>, jobs: Res<Jobs>) {
    chances.0.take_if(|(generation, _)| *generation != stage.generation());
    if chances.0.is_none()
        && matches!(head.part().0, Part::Venue | Part::LineUp)
        && let Some(race) = stage.setup().and_then(|setup| Prepared::new(&setup.locked).ok())
    {
        let batch = Batch { seed: "line-up".parse().expect("any phrase is a seed"), races: RACES };
        chances.0 = Some((stage.generation(), jobs.batch(move |report| Odds::stream(&race, batch, report))));
    }
    chances.0.iter_mut().for_each(|(_, job)| job.refresh());
}

impl Chances {
    /// Her fair decimal odds, or the place that the game's crowd gave her.
    fn of(&self, stage: &Stage, runner: usize) -> Option<String> {
        let Some((_, job)) = &self.0 else {
            return stage.entry_of(runner).popularity.map(|rank| format!("fav {rank}"));
        };
        let odds = job.totals.as_ref().filter(|_| !job.is_running)?;
        Some(match RACES as f32 / odds.runners[stage.timeline().starters[runner].entry].wins().hits as f32 {
            odds @ ..10.0 => format!("{odds:.1}"),
            odds @ ..99.5 => format!("{odds:.0}"),
            _ => "99+".to_owned(),
        })
    }
}

pub fn show(canvas: &Canvas, shown: &Shown, chances: &Chances, through: f32) {
    let timeline = shown.stage.timeline();
    let whole = canvas.size.x - 2.0 * MARGIN;
    let width = if canvas.is_upright() { whole } else { BOARD_SIZE.x.min(whole) };
    let current = presented(&shown.stage, through).round() as usize;
    if shown.view.mode == ViewMode::TwoD && (canvas.is_upright() || canvas.size.x > 2.0 * width) {
        moments::introduction(canvas, shown, current);
    }
    // An upright picture has her above the list, so the list is short and scrolls.
    let head_top = if canvas.size.x < canvas.size.y { canvas.size.y * 0.76 } else { TOP };
    let room = canvas.size.y - MARGIN - head_top - 18.0;
    let height = (room / timeline.starters.len() as f32).clamp(20.0, 34.0).floor();
    let fitting = ((room / height) as usize).clamp(1, timeline.starters.len());
    let first = current.saturating_sub(fitting / 2).min(timeline.starters.len() - fitting);
    let left = MARGIN + 2.0;
    let right = MARGIN + width;
    let small = canvas.font(font::text, 10.0);
    canvas.plate(left, head_top, width, 16.0, palette::TEXT);
    canvas.write(
        left + 10.0,
        head_top + 8.0,
        "THE FIELD",
        canvas.font(font::display, 11.0),
        palette::ON_ACCENT,
        width,
    );
    canvas.write_to(
        right - 8.0,
        head_top + 8.0,
        "ODDS",
        canvas.font(font::display, 11.0),
        palette::ON_ACCENT,
    );
    for (runner, starter) in timeline.starters.iter().enumerate().skip(first).take(fitting) {
        let top = head_top + 18.0 + (runner - first) as f32 * height;
        let middle = top + (height - 2.0) / 2.0;
        let side = height - 4.0;
        let (fill, ink, dim) = if runner == current {
            (palette::ACCENT, palette::ON_ACCENT, palette::ON_ACCENT)
        } else {
            (palette::GLASS, palette::TEXT, palette::TEXT_DIM)
        };
        canvas.plate(left, top, width, height - 2.0, fill);
        canvas.chip(canvas.rect(left + 7.0, middle - 8.0, 19.0, 16.0), shown, runner);
        portrait(
            canvas.painter,
            canvas.rect(left + 31.0, top + 1.0, side, side),
            &shown.looks[runner],
            timeline.rules,
        );
        let style = words::style(starter.style, timeline.rules);
        let detail = starter.team.map_or(style.to_owned(), |team| format!("Team {team} · {style}"));
        let name_room = width - side - 92.0 - canvas.width_of(&detail, &small);
        canvas.write(
            left + side + 38.0,
            middle,
            &starter.name,
            canvas.font(font::bold, 13.0),
            ink,
            name_room,
        );
        canvas.write_to(right - 46.0, middle, detail, small.clone(), dim);
        let odds = chances.of(&shown.stage, runner).unwrap_or_default();
        canvas.write_to(right - 8.0, middle, odds, canvas.font(font::display, 13.0), ink);
    }
}
