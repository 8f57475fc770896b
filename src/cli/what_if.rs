use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use anyhow::Result;
use furlong_analysis::odds::MAX_RACES;
use furlong_analysis::sectionals::lap_ends_m;
use furlong_analysis::vocabulary::percent;
use furlong_analysis::what_if::{Chances, Difference, Placing};
use furlong_analysis::words::ordinal;
use furlong_engine::{Digest, Timeline};
use furlong_formats::{Change, OutputKind, SkillBook, replay};
use serde::Serialize;

use super::input::{self, InputOptions};
use super::result::RaceResult;
use super::{Context, output};
use crate::study::{Suggestion, Suggestions, WhatIf, chances_in_words, runner_in_gate};

#[derive(clap::Args)]
pub struct Args {
    /// A replay, a capture from the game, or a share code
    replay: PathBuf,
    /// The gate of the runner to change
    #[arg(long, value_name = "G")]
    gate: u8,
    /// A change, such as style=late, stamina=900, mood=great, distance=S, skill=+200331 or ride=all_out
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    set: Vec<Change>,
    /// Search for the smallest changes with which she would probably have won
    #[arg(long, conflicts_with = "set")]
    suggest: bool,
    /// How many times to run a real race again, with the change and without it
    #[arg(long, value_name = "N", default_value_t = WhatIf::RACES, value_parser = clap::value_parser!(u64).range(1..=MAX_RACES))]
    races: u64,
    /// Save the changed race as a replay
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    result: RaceResult,
    original_result_hash: Option<Digest>,
    what_if: Difference,
    /// Only a change to a real race has these.
    #[serde(skip_serializing_if = "Option::is_none")]
    chances: Option<ChancesReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestions: Option<Vec<SuggestionReport>>,
}

#[derive(Serialize)]
struct ChancesReport {
    races: u64,
    win_rate: f64,
    win_rate_without: f64,
    mean_place: f64,
    mean_place_without: f64,
    /// In lengths.
    gain: f64,
}

#[derive(Serialize)]
struct SuggestionReport {
    change: String,
    /// What to give `--set`.
    set: Vec<String>,
    win_rate: f64,
    mean_place: f64,
}

impl ChancesReport {
    fn of(chances: &Chances) -> Self {
        Self {
            races: chances.races,
            win_rate: chances.changed.wins().share(),
            win_rate_without: chances.unchanged.wins().share(),
            mean_place: chances.changed.place.mean(),
            mean_place_without: chances.unchanged.place.mean(),
            gain: chances.gain.mean(),
        }
    }
}

impl SuggestionReport {
    fn all(found: &Suggestions) -> Vec<Self> {
        let report = |Suggestion { label, changes, prospects }: &Suggestion| Self {
            change: label.clone(),
            set: changes.iter().map(Change::to_string).collect(),
            win_rate: prospects.wins().share(),
            mean_place: prospects.place.mean(),
        };
        found.winning.iter().chain(&found.nearest).map(report).collect()
    }
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    context.check_outputs(&[&args.replay], &[(args.save.as_deref(), OutputKind::Replay)])?;
    let options = &args.options;
    let opened = input::open(&args.replay)?;
    let race = match &opened {
        furlong_formats::Opened::Card(card) if card.seed.is_some() => {
            options.run(&args.replay, opened, None, context)?
        }
        _ => options.rebuilt(&args.replay, opened, context)?,
    };
    let what_if = WhatIf::of(&race)?;
    race.timeline.agreement.iter().flat_map(|agreement| &agreement.notes).for_each(output::note);
    let runner = runner_in_gate(&what_if.original, args.gate)?;
    // The replay has every skill that ran, so game data is read only to add one.
    let adds_a_skill = args
        .set
        .iter()
        .any(|change| change.key.to_lowercase().starts_with("skill") && !change.value.starts_with('-'));
    let book = if adds_a_skill { context.book()?.clone() } else { SkillBook::builtin() };
    let changed = what_if.setup.with_changes(what_if.original.starters[runner].entry, &args.set, &book)?;
    let is_changed = changed.locked != what_if.setup.locked;
    let chances = (what_if.is_real() && is_changed)
        .then(|| what_if.chances(runner, &changed.locked, args.races, |_| Continue(())))
        .transpose()?;
    let found = (args.suggest)
        .then(|| what_if.winning_changes(runner, context.book()?, &mut |_| Continue(())))
        .transpose()?;
    let (race, difference) = what_if.run(runner, changed)?;
    if let Some(path) = &args.save {
        replay::save(&race, path)?;
    }
    let report = Report {
        result: RaceResult::of(&race)?,
        original_result_hash: what_if.original.outcome.as_ref().and_then(|outcome| outcome.hash),
        what_if: difference,
        chances: chances.as_ref().map(ChancesReport::of),
        suggestions: found.as_ref().map(SuggestionReport::all),
    };
    context.report(&report, || {
        let answer =
            found.map_or_else(|| text(&report.what_if, &race.timeline), |found| suggestions_text(&found));
        let many = chances.map(|chances| {
            format!("{}. The race above is a typical one of them.", chances_in_words(&chances))
        });
        [Some(report.result.text()), many, Some(answer)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n\n")
    })
}

fn suggestions_text(found: &Suggestions) -> String {
    let wins = found.unchanged.wins();
    let verdict = match (found.winning.is_empty(), wins.trials) {
        (true, _) => "No small change is enough. This comes nearest.".to_owned(),
        (false, 1) => "With everyone's luck as it was, each of these wins.".to_owned(),
        (false, races) => {
            format!(
                "Each of these wins most of {races} re-runs. As she is, she wins {}.",
                percent(wins.share())
            )
        }
    };
    let row = |it: SuggestionReport| {
        [it.change, percent(it.win_rate), format!("{:.1}", it.mean_place), it.set.join(" ")]
    };
    let rows = SuggestionReport::all(found).into_iter().map(row);
    format!("{verdict}\n\n{}", output::table(&["Change", ">Wins", ">Mean place", "--set"], rows))
}

fn text(difference: &Difference, race: &Timeline) -> String {
    let Difference { name, original, changed, .. } = difference;
    let Some(parting) = difference.parting else {
        return format!("The change makes no difference: {name} is {} both ways.", ordinal(original.place));
    };
    let verdicts = [("As run ", original), ("What if", changed)].map(|(title, running)| {
        format!(
            "{title}  {name} is {} in {:.3} s: {}",
            ordinal(running.place),
            running.time,
            running.verdict(race.rules)
        )
    });
    let placing = |placing: &Placing| {
        [format!("{:>2} {}", placing.gate, placing.name), placing.margin.clone().unwrap_or_default()]
    };
    let first_five = (1..)
        .zip(original.first_five.iter().zip(&changed.first_five))
        .map(|(place, (was, now))| [place.to_string()].into_iter().chain(placing(was)).chain(placing(now)));
    let laps = original.sectionals.laps.iter().zip(&changed.sectionals.laps);
    let laps = lap_ends_m(race.course.distance_m).into_iter().zip(laps).map(|(end_m, (&was, &now))| {
        (format!("to {end_m} m"), was, now, format!("{:+.2}", difference.gain_at(end_m.into())))
    });
    let closing = original.sectionals.last_600.zip(changed.sectionals.last_600);
    let laps = laps.chain(closing.map(|(was, now)| ("last 600 m".to_owned(), was, now, String::new())));
    format!(
        "{}\nShe gains {:+.2} lengths. The races part at {:.2} s, after {:.0} m.\n\n{}\n\n{}",
        verdicts.join("\n"),
        difference.lengths_gained(),
        parting.time,
        parting.distance_m,
        output::table(&[">Place", "As run", "Margin", "What if", "Margin"], first_five),
        output::table(
            &[">Her lap", ">As run", ">What if", ">Lengths gained so far"],
            laps.map(|(lap, was, now, gain)| [lap, format!("{was:.2}"), format!("{now:.2}"), gain]),
        ),
    )
}
