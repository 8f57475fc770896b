mod folder;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use furlong_analysis::agreement::{Shares, runner_agreement, skills_in_words};
use furlong_analysis::causes::{
    Explanation, Loss, Nature, Unfired, Whose, can_explain, unfired, usual_rival,
};
use furlong_analysis::vocabulary::{percent, signed};
use furlong_engine::{Agreement, Seed, Timeline};
use furlong_formats::{Opened, OutputKind, replay};
use serde::Serialize;

use super::input::{self, InputOptions};
use super::{Context, output};
use crate::study::{WhatIf, frames_csv, runner_in_gate, usual_subjects};

/// The table of causes leaves out those worth fewer lengths than this. JSON has them all.
const WORTH_A_ROW: f64 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    /// A capture from the game, a folder of them, a replay or a race card
    file: PathBuf,
    /// The gate of the runner to explain [default: your own runners]
    #[arg(long, value_name = "G")]
    gate: Option<u8>,
    /// The gate of the runner to measure her against [default: the winner]
    #[arg(long, value_name = "G")]
    rival: Option<u8>,
    /// Save every runner's numbers on every tick, as CSV
    #[arg(long, value_name = "OUT")]
    frames: Option<PathBuf>,
    /// Save the race as a replay, which needs no game data
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
    /// Run the field on this seed, and explain that race
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    options: InputOptions,
}

#[derive(Serialize)]
struct Report {
    course: String,
    course_name: String,
    seed: Option<String>,
    /// Only a real race has one.
    agreement: Option<AgreementReport>,
    /// In gate order.
    runners: Vec<RunnerReport>,
}

#[derive(Serialize)]
struct AgreementReport {
    #[serde(flatten)]
    shares: Shares,
    skills_fired: u32,
    skills_missed: usize,
    skills_extra: usize,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct RunnerReport {
    gate: u8,
    name: String,
    player: bool,
    /// Her share for speed.
    agreement: Option<f64>,
    place: u8,
    time: f64,
    /// The gate of the runner that she is measured against.
    rival: u8,
    seconds: f64,
    lengths: f64,
    sentences: Vec<String>,
    /// What she lost most to, with its lengths.
    #[serde(skip)]
    chief: Option<Loss>,
    causes: Vec<CauseReport>,
    unfired: Vec<Unfired>,
}

#[derive(Serialize)]
struct CauseReport {
    cause: &'static str,
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    skill: Option<u32>,
    nature: Option<Nature>,
    whose: Whose,
    unsure: bool,
    seconds: f64,
    lengths: f64,
    time: Option<f64>,
    distance: Option<f64>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    if args.file.is_dir() {
        let is_plain = args.gate.or(args.rival).is_none() && args.frames.is_none() && args.save.is_none();
        ensure!(
            is_plain && args.seed.is_none() && args.options == InputOptions::default(),
            "a folder is summed up as a whole: give one of its files to use these options"
        );
        return folder::run(&args.file, context);
    }
    let outputs = [(args.frames.as_deref(), OutputKind::Table), (args.save.as_deref(), OutputKind::Replay)];
    context.check_outputs(&[&args.file], &outputs)?;
    let race = match input::open(&args.file)? {
        opened @ (Opened::Replay(_) | Opened::Captures(_)) if args.seed.is_none() => {
            args.options.rebuilt(&args.file, opened, context)?
        }
        opened => args.options.run(&args.file, opened, args.seed, context)?,
    };
    let timeline = &race.timeline;
    ensure!(can_explain(timeline), "this race does not record the target speeds that explain it");
    let [chosen, rival] = [args.gate, args.rival].map(|gate| gate.map(|gate| runner_in_gate(timeline, gate)));
    let (chosen, rival) = (chosen.transpose()?, rival.transpose()?);
    if let Some(path) = &args.frames {
        frames_csv(timeline).save(path)?;
    }
    if let Some(path) = &args.save {
        replay::save(&race, path)?;
    }
    let subjects = chosen.map_or_else(|| usual_subjects(timeline), |runner| vec![runner]);
    let listed = (0..timeline.starters.len()).filter(|&runner| chosen.is_none_or(|chosen| chosen == runner));
    // A race that cannot be run again leaves its wit checks without a price.
    let what_if = WhatIf::of(&race).ok();
    let mut runners = Vec::new();
    for runner in listed {
        let mut unfired = unfired(timeline, runner);
        if let Some(what_if) = what_if.as_ref().filter(|_| subjects.contains(&runner)) {
            what_if.price_wit_checks(runner, &mut unfired)?;
        }
        runners.extend(RunnerReport::of(timeline, runner, rival, unfired));
    }
    let report = Report {
        course: timeline.course.id.clone(),
        course_name: timeline.course.name.clone(),
        seed: race.seed().map(|seed| seed.to_string()),
        agreement: timeline.agreement.as_ref().map(|agreement| AgreementReport {
            shares: Shares::of(agreement.matches()),
            skills_fired: agreement.skills_fired,
            skills_missed: agreement.skills_missed.len(),
            skills_extra: agreement.skills_extra.len(),
            notes: agreement.notes.clone(),
        }),
        runners,
    };
    context.report(&report, || report.text(timeline, &subjects))
}

impl CauseReport {
    fn of(loss: &Loss) -> Self {
        Self {
            cause: loss.cause.key(),
            label: loss.label.clone(),
            skill: loss.cause.skill(),
            nature: loss.cause.nature(),
            whose: loss.whose,
            unsure: loss.is_unsure,
            seconds: loss.seconds,
            lengths: loss.lengths,
            time: loss.moment.map(|moment| moment.time),
            distance: loss.moment.map(|moment| moment.distance_m),
        }
    }
}

impl RunnerReport {
    fn of(race: &Timeline, runner: usize, rival: Option<usize>, unfired: Vec<Unfired>) -> Option<Self> {
        let outcome = race.outcome.as_ref()?;
        let starter = &race.starters[runner];
        let rival = rival.unwrap_or(outcome.finishing_order()[0]);
        // She has no gap to herself, so her sentences tell of her race with the nearest other.
        let other = if rival == runner { usual_rival(race, runner) } else { Some(rival) };
        let told = other.and_then(|other| Explanation::of(race, runner, other));
        let gap = told.as_ref().filter(|_| rival != runner);
        Some(Self {
            gate: starter.gate,
            name: starter.name.clone(),
            player: starter.player,
            agreement: runner_agreement(race, runner),
            place: outcome.runners[runner].place,
            time: outcome.runners[runner].time.to_num(),
            rival: race.starters[rival].gate,
            seconds: gap.map_or(0.0, |gap| gap.seconds),
            lengths: gap.map_or(0.0, |gap| gap.lengths),
            sentences: told.iter().flat_map(|told| told.sentences(race, &unfired)).collect(),
            chief: gap.and_then(|gap| gap.leading().into_iter().next()),
            causes: gap.iter().flat_map(|gap| &gap.causes).map(CauseReport::of).collect(),
            unfired,
        })
    }

    fn text(&self) -> String {
        let agreement =
            self.agreement.map(|share| format!(" (her speed agrees {})", percent(share))).unwrap_or_default();
        let mut parts =
            vec![format!("Gate {}, {}{agreement}\n\n{}", self.gate, self.name, self.sentences.join("\n"))];
        if !self.causes.is_empty() {
            parts.push(self.cause_table());
        }
        if !self.unfired.is_empty() {
            let row = |skill: &Unfired| {
                let worth = skill.worth.map(|worth| format!("{worth:.2}")).unwrap_or_default();
                [skill.name.clone(), skill.why.clone(), worth]
            };
            parts.push(output::table(&["Never fired", "Why", ">Lengths"], self.unfired.iter().map(row)));
        }
        parts.join("\n\n")
    }

    fn cause_table(&self) -> String {
        let row = |label: &str, lengths: f64, seconds: f64, rest: [String; 3]| {
            [label.to_owned(), signed(lengths, 2), signed(seconds, 3)].into_iter().chain(rest)
        };
        let (named, remainder) = self.causes.split_at(self.causes.len() - 1);
        let (large, small): (Vec<_>, Vec<_>) =
            named.iter().partition(|cause| cause.lengths.abs() >= WORTH_A_ROW);
        let of_cause = |cause: &CauseReport| {
            let whose = match cause.whose {
                Whose::Hers => format!("gate {}", self.gate),
                Whose::Rivals => format!("gate {}", self.rival),
                Whose::Both => cause.nature.map(|_| "both".to_owned()).unwrap_or_default(),
            };
            let nature = cause.nature.map(|nature| nature.to_string().to_lowercase()).unwrap_or_default();
            let place = cause.distance.map(|metres| format!("{metres:.0} m")).unwrap_or_default();
            let label = cause.label.clone() + if cause.unsure { " (unsure)" } else { "" };
            row(&label, cause.lengths, cause.seconds, [nature, whose, place])
        };
        let total = |part: fn(&CauseReport) -> f64| small.iter().map(|cause| part(cause)).sum();
        let (lengths, seconds) = (total(|cause| cause.lengths), total(|cause| cause.seconds));
        let smaller = row(&format!("Smaller causes ({})", small.len()), lengths, seconds, Default::default());
        let rows = (large.into_iter().map(of_cause))
            .chain(Some(smaller).filter(|_| !small.is_empty()))
            .chain(remainder.iter().map(of_cause))
            .chain([row("The gap", self.lengths, self.seconds, Default::default())]);
        output::table(&["Cause", ">Lengths lost", ">Seconds", "Kind", "Acts on", ">Most from"], rows)
    }
}

fn agreement_text(agreement: &Agreement) -> String {
    let Shares { speed, distance, hp, lane } = Shares::of(agreement.matches());
    let [speed, distance, hp, lane] = [speed, distance, hp, lane].map(percent);
    let shares =
        format!("Agreement with the game: speed {speed}, distance {distance}, HP {hp}, lane {lane}.");
    [&[shares, skills_in_words(agreement)], &agreement.notes[..]].concat().join("\n")
}

impl Report {
    fn text(&self, race: &Timeline, subjects: &[usize]) -> String {
        let seed = self.seed.as_ref().map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let mut parts = vec![format!("{}{seed}", self.course_name)];
        parts.extend(race.agreement.as_ref().map(agreement_text));
        if self.runners.len() > 1 {
            parts.push(self.field_table());
        }
        let report_of =
            |&runner: &usize| self.runners.iter().find(|own| own.gate == race.starters[runner].gate);
        parts.extend(subjects.iter().filter_map(report_of).map(RunnerReport::text));
        if self.runners.len() > 1 {
            parts.push("--gate G explains any other runner.".to_owned());
        }
        parts.join("\n\n")
    }

    fn field_table(&self) -> String {
        let mut by_place: Vec<&RunnerReport> = self.runners.iter().collect();
        by_place.sort_by_key(|runner| runner.place);
        let row = |runner: &RunnerReport| {
            let chief = runner.chief.as_ref();
            [
                runner.place.to_string(),
                runner.gate.to_string(),
                runner.name.clone() + if runner.player { " (yours)" } else { "" },
                if runner.causes.is_empty() { String::new() } else { format!("{:.2}", runner.lengths) },
                chief.map(|cause| format!("{} ({:.1})", cause.label, cause.lengths)).unwrap_or_default(),
                runner.agreement.map(percent).unwrap_or_default(),
            ]
        };
        output::table(
            &[
                ">Place",
                ">Gate",
                "Runner",
                ">Lengths behind",
                "Lost most to",
                if self.agreement.is_some() { ">Agreement" } else { "" },
            ],
            by_place.into_iter().map(row),
        )
    }
}
