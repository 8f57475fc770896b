//! What a trial found. Each view returns the variant and the race of any bar that was clicked.

use egui::{Color32, Ui};
use furlong_analysis::compare::{ENOUGH_STAMINA, Finding, Findings, LEADERS};
use furlong_analysis::odds::{Rate, RunnerOdds};
use furlong_engine::Rules;
use furlong_formats::{Setup, SkillBook};
use strum::VariantArray;

use super::paired::Sample;
use crate::study::inquiry::Pick;
use crate::viewer::export::Poster;
use crate::viewer::widgets::bars::{self, Bar};
use crate::viewer::widgets::editor::skill_sign;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Column::{Left, Right};
use crate::viewer::widgets::table::{Cell, Highlight, Row, Table};
use crate::viewer::widgets::words::{self, FIRST_THREE, WINS, percent};
use crate::viewer::widgets::{self, page};

/// The name of a rate, and how to read it.
type Measure = (&'static str, fn(&RunnerOdds) -> Rate);

fn by_sign(gain: f64) -> Color32 {
    if gain < 0.0 { BAD } else { GOOD }
}

fn headline(ui: &mut Ui, finding: &Finding) {
    let (gain, wins) = (finding.lengths(), finding.win_rate_gain());
    let tone = |low: f64, high: f64| if low * high > 0.0 { by_sign(low) } else { TEXT };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 20.0;
        widgets::figure(ui, "Lengths gained", words::lengths(gain), tone(gain.low, gain.high));
        widgets::figure(ui, "Win rate, in points", words::points(wins), tone(wins.low, wins.high));
        if ui.available_width() > 110.0 {
            widgets::figure(ui, "Faster in", percent(finding.faster.share()), TEXT);
        }
    });
    let row = Row::card(ui, 40.0);
    for (&sample, rect) in Sample::VARIANTS.iter().zip(page::split(row.rest, [1.0; 4], 4.0)) {
        Cell::new(ui.painter(), rect)
            .centred()
            .name_over(&words::signed(sample.gain(finding), 2), &sample.to_string());
    }
    if finding.stopped_early {
        widgets::hint(
            ui,
            format!("It stopped after {} races, clearly outside the best {LEADERS}.", finding.races()),
        );
    }
}

/// One variant beside the runner as she stands, under these two names.
pub fn pair(
    ui: &mut Ui,
    findings: &Findings,
    finding: &Finding,
    rules: Rules,
    names: [&str; 2],
) -> Option<Pick> {
    headline(ui, finding);
    ui.add_space(6.0);
    widgets::section(ui, "Lengths gained, race by race");
    let height = (ui.available_height() - 170.0).clamp(90.0, 420.0);
    let mut picked = bars::histogram(ui, height, &finding.gain, "lengths", finding.tied, by_sign)
        .map(|race| (Some(finding.index), race));
    ui.add_space(4.0);
    let table = Table([Left("", 1.05), Left(names[0], 1.6), Left(names[1], 1.6)]);
    table.heads(ui);
    let [spurt, spent] = [words::full_spurt(rules), words::out_of_hp(rules)];
    let rates: [Measure; 4] = [
        (WINS, RunnerOdds::wins),
        (FIRST_THREE, |odds| odds.top_three),
        (spurt, |odds| odds.full_spurt),
        (spent, |odds| odds.out_of_hp),
    ];
    ui.spacing_mut().item_spacing.y = 3.0;
    for (name, rate) in rates {
        let [title, was, now] = table.cells(&Row::card(ui, 28.0));
        title.name(name, TEXT_DIM);
        let as_is =
            bars::rate(ui, was.rect, &format!("{name}, as she stands"), rate(&findings.base), 1.0, GHOST);
        let changed = bars::rate(ui, now.rect, &format!("{name}, changed"), rate(&finding.odds), 1.0, ACCENT);
        picked =
            picked.or(as_is.map(|race| (None, race))).or(changed.map(|race| (Some(finding.index), race)));
    }
    picked
}

/// Two builds as one picture to share.
pub fn poster(setup: &Setup, row: usize, findings: &Findings) -> Poster {
    let findings = findings.clone();
    let rules = setup.card.rules;
    let title = format!("{}: build B against build A", setup.card.runners[row].name);
    let subtitle = format!("{}  ·  {} races each", setup.track.course.name, words::grouped(findings.races));
    Poster::new(title, subtitle, move |ui| _ = pair(ui, &findings, &findings.variants[0], rules, ["A", "B"]))
}

/// The variants as a table. `chosen` is the index of the one whose row was last clicked.
pub fn ranking(
    ui: &mut Ui,
    ranked: &[&Finding],
    chosen: &mut Option<usize>,
    book: &SkillBook,
) -> Option<Pick> {
    const TABLE: Table<8> = Table([
        Right("", 0.4),
        Left("Change", 3.0),
        Left("Lengths gained", 3.6),
        Right("Cost", 0.8),
        Right("Per 100 pt", 1.15),
        Right("Fires", 0.9),
        Right("Win pt", 0.9),
        Right("Races", 0.8),
    ]);
    let reach = |[least, most]: [f64; 2], it: &&Finding| {
        [least.min(it.lengths().value), most.max(it.lengths().value * 1.15)]
    };
    let scale = ranked.iter().fold([0.0, 0.01], reach);
    TABLE.heads(ui);
    let shown = chosen.unwrap_or(ranked.first()?.index);
    let mut picked = None;
    ui.spacing_mut().item_spacing.y = 3.0;
    page::rows(ui, "ranking", 28.0, ranked.len(), |ui, rows| {
        for (finding, rank) in ranked[rows.clone()].iter().zip(rows.start + 1..) {
            let line = Row::button(ui, 28.0, &finding.label, Highlight::when(finding.index == shown));
            let [number, name, gain, cost, value, fires, wins, races] = TABLE.cells(&line);
            let listing = finding.skill.and_then(|id| book.get(id));
            let colour = listing.map_or(GOOD, |listing| of_rarity(listing.rarity));
            if let Some(listing) = listing {
                skill_sign(ui.painter(), name.part(0.0, 18.0).rect.center(), listing, Default::default());
            }
            name.after(24.0).name(&finding.label, colour);
            let figures = [
                (number, Some(rank.to_string())),
                (cost, finding.cost.map(|cost| cost.to_string())),
                (value, finding.gain_per_100_points().map(|gain| format!("{gain:+.2}"))),
                (fires, finding.fired().map(|fired| percent(fired.share()))),
                (wins, Some(format!("{:+.1}", 100.0 * finding.wins_gained.mean()))),
                (races, Some(words::grouped(finding.races()))),
            ];
            figures.into_iter().for_each(|(cell, text)| _ = cell.figure(text.unwrap_or_default(), TEXT_DIM));
            let race = bars::gain(ui, gain.rect, finding, scale, tint(colour, 0.8));
            picked = picked.or(race.map(|race| (Some(finding.index), race)));
            if line.clicked() {
                *chosen = Some(finding.index);
            }
        }
    });
    picked
}

/// The rungs of a stamina ladder. `stamina` is her own. A horse is ridden to its reserves and
/// seldom empties them, so what stamina does for it shows in its results.
pub fn ladder(ui: &mut Ui, findings: &Findings, stamina: u16, rules: Rules) -> Option<Pick> {
    let [spurt, spent] = [words::full_spurt(rules), words::out_of_hp(rules)];
    let is_horse = rules == Rules::Classic;
    let needed = findings.stamina_needed(ENOUGH_STAMINA);
    let is_enough = |points: u16| needed.is_some_and(|needed| points >= needed);
    let points = |points: Option<u16>| points.map_or("Out of reach".to_owned(), |points| points.to_string());
    let needs = [
        (format!("Needed for {:.0}%", 100.0 * ENOUGH_STAMINA), points(needed), ACCENT),
        ("Needed for 50%".to_owned(), points(findings.stamina_needed(0.5)), TEXT),
    ];
    let own =
        ("Stamina now".to_owned(), stamina.to_string(), if is_enough(stamina) { GOOD } else { WARNING });
    let base = &findings.base;
    let rates = [(spurt, base.full_spurt), (spent, base.out_of_hp), (WINS, base.wins())]
        .map(|(name, rate)| (format!("{name} now"), percent(rate.share()), TEXT));
    widgets::figures(ui, 36.0, needs.into_iter().filter(|_| !is_horse).chain([own]).chain(rates));
    widgets::hint(
        ui,
        "Each bar is the whole field run again at that stamina, so contests, debuffs and recovery all count. Those far from the answer stop after a few dozen races.",
    );
    let room = (ui.available_height() - 56.0).max(120.0);
    let first: Measure =
        if is_horse { (FIRST_THREE, |odds| odds.top_three) } else { (spurt, |odds| odds.full_spurt) };
    let charts: [(Measure, f32, [Color32; 2]); 2] =
        [(first, 0.6, [WARNING, GOOD]), ((WINS, RunnerOdds::wins), 0.4, [INFO; 2])];
    let mut picked = None;
    for ((title, rate), share_of_room, colours) in charts {
        widgets::section(ui, &format!("{title}, by stamina"));
        let column = |rung: &Finding| {
            let rate = rate(&rung.odds);
            let points = rung.stamina.unwrap_or_default();
            Bar {
                tick: points.to_string(),
                name: format!("{title} with {points} stamina"),
                share: rate.share(),
                colour: colours[usize::from(is_enough(points))],
                example: rate.example,
            }
        };
        let rungs: Vec<Bar> = findings.variants.iter().map(column).collect();
        let clicked = bars::upright(ui, room * share_of_room, &rungs);
        picked = picked.or(clicked.map(|(rung, race)| (Some(rung), race)));
    }
    picked
}
