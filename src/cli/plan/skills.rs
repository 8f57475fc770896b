use std::path::PathBuf;

use anyhow::Result;
use furlong_analysis::plan::shop::{Basket, Gain, Measure, Offer, Purchase};
use furlong_analysis::rows::WinRate;
use furlong_analysis::vocabulary::{lengths, points};
use furlong_formats::{Discounts, MAX_HINT_LEVEL, SkillRef};
use serde::Serialize;

use super::SearchOptions;
use crate::cli::batch::percent;
use crate::cli::input::InputOptions;
use crate::cli::rivals::{self, RivalOptions};
use crate::cli::{Context, output};
use crate::study::{Purse, SkillPlan};

#[derive(clap::Args)]
pub struct Args {
    /// A race card, a share link or a file holding one, a replay, or a capture
    card: PathBuf,
    /// Her name, or her row on the card from 1 [default: the first]
    #[arg(long, value_name = "NAME|ROW")]
    runner: Option<String>,
    /// The skill points that she has
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    points: u32,
    /// A skill on offer, by id or name [default: every skill that she could learn]
    #[arg(long = "skill", value_name = "SKILL", num_args = 1..)]
    skills: Vec<SkillRef>,
    /// A hint, such as 200331:3, which lowers that skill's price and puts it on offer
    #[arg(long = "hint", value_name = "SKILL:LEVEL", num_args = 1.., value_parser = hint)]
    hints: Vec<(SkillRef, u8)>,
    /// She has the Fast Learner condition
    #[arg(long)]
    fast_learner: bool,
    /// Choose by `wins` or by `lengths` [default: wins, unless they are too rare to tell]
    #[arg(long, value_name = "MEASURE")]
    by: Option<Measure>,
    #[command(flatten)]
    rivals: RivalOptions,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    options: InputOptions,
}

fn hint(text: &str) -> Result<(SkillRef, u8), String> {
    let parsed =
        text.rsplit_once(':').and_then(|(skill, level)| skill.parse().ok().zip(level.trim().parse().ok()));
    parsed.filter(|&(_, level)| level <= MAX_HINT_LEVEL).ok_or_else(|| {
        format!("write SKILL:LEVEL, such as 200331:3, with a level from 0 to {MAX_HINT_LEVEL}")
    })
}

#[derive(Serialize)]
struct Report<'a> {
    runner: &'a str,
    /// Behind the basket's figures.
    races: u64,
    /// In the whole search.
    races_run: u64,
    seed: String,
    notes: &'a [String],
    offers: usize,
    chosen_by: Measure,
    skills: Vec<SkillRow<'a>>,
    #[serde(flatten)]
    gain: GainRow,
    #[serde(flatten)]
    wins: WinRate,
    win_rate_before: f64,
    by_gain_per_point: Option<SwapRow<'a>>,
    swaps: Vec<SwapRow<'a>>,
    by_points_spent: Vec<GainRow>,
}

#[derive(Serialize)]
struct SkillRow<'a> {
    id: u32,
    name: &'a str,
    cost: u32,
    replaces: &'a [u32],
}

#[derive(Serialize)]
struct GainRow {
    cost: u32,
    gain: f64,
    gain_low: f64,
    gain_high: f64,
    win_rate_gain: f64,
    win_rate_gain_low: f64,
    win_rate_gain_high: f64,
}

/// Another basket, beside the best.
#[derive(Serialize)]
struct SwapRow<'a> {
    drop: Vec<SkillRow<'a>>,
    add: Vec<SkillRow<'a>>,
    #[serde(flatten)]
    gain: GainRow,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let (setup, own_seed) = args.options.setup(&args.card, context)?;
    let book = &context.book()?.with_locked(setup.skills());
    let id = |skill: &SkillRef| book.definition(skill, setup.card.era).map(|definition| definition.id);
    let mut hints = setup.card.source.hints.clone();
    for (skill, level) in &args.hints {
        hints.insert(id(skill)?, *level);
    }
    let purse = Purse {
        points: args.points,
        offered: args.skills.iter().map(id).collect::<Result<_, _>>()?,
        discounts: Discounts { hints, fast_learner: args.fast_learner },
        measure: args.by,
    };
    let row = rivals::row_of(&setup.card.runners, args.runner.as_deref())?;
    let plan = SkillPlan::new(setup, row, &purse, &args.rivals.opposition(|| Ok(book))?, book)?;
    rivals::tell(&plan.meeting.notes);
    let effort = args.search.effort(own_seed);
    let (found, races_run) = args.search.run(|report| plan.shop.search(effort, report))?;
    let offers = plan.shop.offers();
    let swap = |other: &Gain| SwapRow {
        drop: skill_rows(offers, &found.gain.basket - &other.basket),
        add: skill_rows(offers, &other.basket - &found.gain.basket),
        gain: other.into(),
    };
    let report = Report {
        runner: &found.odds.runners[plan.meeting.row].name,
        races: effort.fresh.races,
        races_run,
        seed: effort.fresh.seed.to_string(),
        notes: &plan.meeting.notes,
        offers: offers.len(),
        chosen_by: found.measure,
        skills: skill_rows(offers, found.order.iter().copied()),
        gain: (&found.gain).into(),
        wins: found.odds.side.wins.into(),
        win_rate_before: found.wins_before.share(),
        by_gain_per_point: found.by_gain_per_point.as_ref().map(swap),
        swaps: found.swaps.iter().map(swap).collect(),
        by_points_spent: found.curve.iter().map(GainRow::from).collect(),
    };
    context.report(&report, || {
        let runner = report.runner;
        let course = &plan.meeting.setup.locked.course.name;
        let races = report.races;
        let seed = &report.seed;
        format!(
            "{runner} at {course}: {races} fresh races from seed {seed}\n\n{}",
            text(&found, &plan, args.points)
        )
    })
}

fn skill_rows(offers: &[Offer], chosen: impl IntoIterator<Item = usize>) -> Vec<SkillRow<'_>> {
    let rows = chosen.into_iter().map(|index| {
        let Offer { skill, price, replaces, .. } = &offers[index];
        SkillRow { id: skill.id, name: &skill.name, cost: *price, replaces }
    });
    rows.collect()
}

impl From<&Gain> for GainRow {
    fn from(&Gain { cost, lengths, wins, .. }: &Gain) -> Self {
        Self {
            cost,
            gain: lengths.value,
            gain_low: lengths.low,
            gain_high: lengths.high,
            win_rate_gain: wins.value,
            win_rate_gain_low: wins.low,
            win_rate_gain_high: wins.high,
        }
    }
}

fn text(found: &Purchase, plan: &SkillPlan, purse: u32) -> String {
    let offers = plan.shop.offers();
    let best = &found.gain.basket;
    if best.is_empty() {
        return format!("Nothing that {purse} points buy gains her anything here.");
    }
    let mut so_far = Basket::new();
    let basket = found.order.iter().map(|&index| {
        so_far.insert(index);
        let offer = &offers[index];
        let gain = found.curve.iter().find(|gain| gain.basket == so_far);
        let figures =
            gain.map(|it| [it.cost.to_string(), lengths(it.lengths), points(it.wins)]).unwrap_or_default();
        [[offer.skill.name.clone(), offer.skill.id.to_string(), offer.price.to_string()], figures].concat()
    });
    let basket =
        output::table(&["Buy", ">Id", ">Cost", ">Spent", ">Lengths so far", ">Win points so far"], basket);
    let names =
        |some: Basket| some.iter().map(|&it| offers[it].skill.name.as_str()).collect::<Vec<_>>().join(", ");
    let swaps = found.swaps.iter().map(|other| {
        let drop = names(best - &other.basket);
        let add = names(&other.basket - best);
        [drop, add, other.cost.to_string(), lengths(other.lengths), points(other.wins)]
    });
    let swaps = output::table(&["Next best: drop", "Add", ">Spent", ">Lengths", ">Win points"], swaps);
    let greedy = match &found.by_gain_per_point {
        Some(other) if other.basket != *best => format!(
            "It is {} lengths and {} win points over buying by gain per point.",
            lengths(other.lengths * -1.0),
            points(other.wins * -1.0)
        ),
        _ => "Buying by gain per point gives the same basket.".to_owned(),
    };
    format!(
        "{basket}\n\nChosen by {}, from {} offers. It costs {} of {purse} points, and takes the win rate from {} to {}.\n{greedy}\n\n{swaps}",
        found.measure,
        offers.len(),
        found.gain.cost,
        percent(found.wins_before.share()),
        percent(found.odds.side.wins.share()),
    )
}
