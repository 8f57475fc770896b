//! A runner in a list: her portrait, style and stats at a glance.

use egui::{Rect, Response, Ui, pos2, vec2};
use furlong_engine::{RATINGS, Rules};
use furlong_formats::Entry;
use furlong_formats::look::Appearance;

use super::controls::STAT_COLOURS;

use super::table::{Cell, Highlight, Row};
use super::{portrait, words};

/// The stat that fills a runner's small bar.
const TALLEST_STAT: f32 = 1400.0;

/// A runner in a list.
pub fn runner_row(
    ui: &mut Ui,
    entry: &Entry,
    look: &Appearance,
    field_size: usize,
    weight_lb: Option<u32>,
    chosen: Highlight,
) -> Response {
    let response = Row::button(ui, 46.0, &entry.name, chosen).response;
    let painter = ui.painter();
    let rect = response.rect.shrink(5.0);
    portrait(painter, Rect::from_min_size(rect.min, vec2(36.0, 36.0)), look, entry.rules());

    let (shares, detail): (Vec<f32>, _) = match entry.tactic {
        Some(tactic) => {
            let stats =
                [entry.speed, entry.stamina, entry.burst].map(|stat| stat.or(entry.rating).unwrap_or(0));
            let weight = weight_lb.map(|pounds| format!(" · {}", words::weight(pounds))).unwrap_or_default();
            let rating = entry.rating.map(|rating| format!(" · rated {rating}")).unwrap_or_default();
            (
                stats.map(|stat| f32::from(stat) / f32::from(*RATINGS.end())).into(),
                words::label(tactic) + &rating + &weight,
            )
        }
        None => {
            let style = words::style(entry.style.unwrap_or_default(), Rules::Uma);
            let skills = entry.skills.len();
            let stats = entry.stats.unwrap_or_default().into_array();
            let plural = if skills == 1 { "" } else { "s" };
            (
                stats.map(|stat| f32::from(stat) / TALLEST_STAT).into(),
                format!("{style} · {skills} skill{plural}"),
            )
        }
    };
    let mut left = rect.right() - 4.0 - 7.0 * shares.len() as f32;
    for (index, (share, colour)) in shares.into_iter().zip(STAT_COLOURS).enumerate() {
        let foot = pos2(left + 7.0 * index as f32, rect.bottom() - 4.0);
        painter.rect_filled(
            Rect::from_two_pos(foot, foot + vec2(5.0, -2.0 - 26.0 * share.min(1.0))),
            1.5,
            colour,
        );
    }
    if let Some(gate) = entry.gate {
        left -= 28.0;
        Cell::new(painter, rect.with_min_x(left)).chip(gate, field_size);
    }
    Cell::new(painter, rect.with_max_x(left - 5.0))
        .after(45.0)
        .before_team(entry.team)
        .name_over(&entry.name, &detail);
    response
}
