use std::path::PathBuf;

use anyhow::{Context as _, Result};
use furlong_analysis::sectionals::lap_ends_m;
use furlong_analysis::what_if::{Difference, Placing};
use furlong_analysis::words::ordinal;
use furlong_engine::{Digest, Timeline};
use furlong_formats::{Change, OutputKind, SkillBook, replay};
use serde::Serialize;

use super::input::{self, InputOptions};
use super::result::RaceResult;
use super::{Context, output};
use crate::study::WhatIf;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or a share code
    replay: PathBuf,
    /// The gate of the runner to change
    #[arg(long, value_name = "G")]
    gate: u8,
    /// A change, such as style=late, stamina=900, mood=great, distance=S, skill=+200331 or ride=all_out
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    set: Vec<Change>,
    /// Save the changed race as a replay
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    result: RaceResult,
    original_result_hash: Option<Digest>,
    what_if: Difference,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    context.check_outputs(&[&args.replay], &[(args.save.as_deref(), OutputKind::Replay)])?;
    let (options, opened) = (InputOptions::default(), input::open(&args.replay)?);
    let race = match &opened {
        furlong_formats::Opened::Card(card) if card.seed.is_some() => {
            options.run(&args.replay, opened, None, context)?
        }
        _ => options.recorded(&args.replay, opened, context)?,
    };
    let what_if = WhatIf::of(&race)?;
    let starters = &what_if.original.starters;
    let runner = starters.iter().position(|starter| starter.gate == args.gate).with_context(|| {
        let gates = starters.iter().map(|starter| starter.gate.to_string()).collect::<Vec<_>>().join(", ");
        format!("no runner is in gate {}: choose one of {gates}", args.gate)
    })?;
    // The replay has every skill that ran, so game data is read only to add one.
    let adds_a_skill = args
        .set
        .iter()
        .any(|change| change.key.to_lowercase().starts_with("skill") && !change.value.starts_with('-'));
    let book = if adds_a_skill { context.book()?.clone() } else { SkillBook::builtin() };
    let changed = what_if.setup.with_changes(starters[runner].entry, &args.set, &book)?;
    let (race, difference) = what_if.run(runner, changed)?;
    if let Some(path) = &args.save {
        replay::save(&race, path)?;
    }
    let original_result_hash = what_if.original.outcome.as_ref().and_then(|outcome| outcome.hash);
    let report = Report { result: RaceResult::of(&race)?, original_result_hash, what_if: difference };
    context
        .report(&report, || format!("{}\n\n{}", report.result.text(), text(&report.what_if, &race.timeline)))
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
