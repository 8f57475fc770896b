//! The best basket: what it gains, how that grows with the points spent, and the next best swaps.

use egui::{Pos2, Rangef, RichText, Stroke, Ui, pos2};
use furlong_analysis::plan::shop::{Basket, Gain, Purchase};

use super::offers::Buyer;
use crate::study::SkillPlan;
use crate::viewer::widgets::chart::Chart;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::words::{self, percent};
use crate::viewer::widgets::{self, chart, font};

pub fn show(ui: &mut Ui, plan: &SkillPlan, found: &Purchase, (points, buyer): (u32, Buyer)) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 24.0;
        let side = if plan.meeting.setup.card.runners.len() > 1 { "The team wins" } else { "She wins" };
        let wins =
            format!("{} → {}", percent(found.wins_before.share()), percent(found.odds.side.wins.share()));
        widgets::figure(ui, side, wins, ACCENT)
            .on_hover_text(format!("{} points", words::points(found.gain.wins)));
        widgets::figure(ui, "Lengths gained", words::lengths(found.gain.lengths), TEXT);
        widgets::figure(ui, "Points spent", format!("{} of {points}", found.gain.cost), TEXT);
    });
    if found.order.is_empty() {
        widgets::hint(ui, "Nothing that she can afford gains her anything here.");
        return;
    }
    ui.columns_const(|[list, chart]| {
        list.spacing_mut().item_spacing.y = 2.0;
        widgets::section(list, "Buy, best value first");
        for offer in found.order.iter().map(|&index| &plan.shop.offers()[index]) {
            let Some(listing) = buyer.book.get(offer.skill.id) else { continue };
            buyer.priced_row(list, listing, Some(offer.price));
        }
        widgets::section(chart, "Gain against points spent");
        let height = ((28.0 * found.order.len() as f32).clamp(190.0, 320.0) - 6.0) / 2.0;
        curve(chart, height, found, ("Lengths", INFO), |gain| gain.lengths.value);
        curve(chart, height, found, ("Win rate, in points", ACCENT), |gain| 100.0 * gain.wins.value);
    });
    if let Some(greedy) = found.by_gain_per_point.as_ref().filter(|it| it.basket != found.gain.basket) {
        let lengths = words::lengths(greedy.lengths * -1.0);
        let wins = words::points(greedy.wins * -1.0);
        widgets::hint(
            ui,
            format!("Over buying by gain per point: {wins} points of win rate, and {lengths} lengths."),
        );
    }
    if !found.swaps.is_empty() {
        widgets::section(ui, "Next best swaps");
    }
    ui.spacing_mut().item_spacing.y = 3.0;
    found.swaps.iter().for_each(|other| swap(ui, plan, &found.gain.basket, other));
}

fn curve(
    ui: &mut Ui,
    height: f32,
    found: &Purchase,
    (title, colour): (&str, egui::Color32),
    value: fn(&Gain) -> f64,
) {
    let steps = if found.curve.is_empty() { std::slice::from_ref(&found.gain) } else { &found.curve };
    let values = steps.iter().map(|gain| pos2(gain.cost as f32, value(gain) as f32));
    let values: Vec<Pos2> = [Pos2::ZERO].into_iter().chain(values).collect();
    let up = chart::widened(Rangef::new(0.0, 0.1), values.iter().map(|at| at.y));
    let chart = Chart::allocate(ui, height, Rangef::new(0.0, 1.03 * found.gain.cost.max(1) as f32), up);
    chart.grid(ui);
    chart.figures_across(ui, "");
    chart.shade(ui, &values, tint(colour, 0.15), tint(BAD, 0.15));
    chart.line(ui, &values, Stroke::new(2.0, colour));
    values.iter().for_each(|&value| _ = ui.painter().circle_filled(chart.at(value), 2.5, colour));
    chart.title(ui, title);
}

fn swap(ui: &mut Ui, plan: &SkillPlan, best: &Basket, other: &Gain) {
    let names = |some: Basket| {
        let names: Vec<&str> =
            some.iter().map(|&offer| plan.shop.offers()[offer].skill.name.as_str()).collect();
        if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
    };
    widgets::patch(CARD).inner_margin(egui::vec2(8.0, 4.0)).show(ui, |ui| {
        ui.set_min_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::note(
            ui,
            format!("{} for {}", names(&other.basket - best), names(best - &other.basket)),
            TEXT,
        );
        let figures = format!(
            "{} win points · {} lengths · {} spent",
            words::points(other.wins),
            words::lengths(other.lengths),
            other.cost
        );
        ui.label(RichText::new(figures).font(font::text(11.0)).color(TEXT_DIM));
    });
}
