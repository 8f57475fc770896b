//! `furlong explain FOLDER`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use anyhow::{Result, ensure};
use furlong_analysis::causes::{Cost, Explanation, SkillRecord, usual_rival};
use furlong_analysis::vocabulary::signed;
use furlong_engine::{Stats, Timeline};
use serde::Serialize;

use crate::cli::{Context, output};
use crate::study::{OwnRunner, Season, usual_subjects};

/// How many causes and skills the text gives for each runner. JSON has them all.
const ROWS: usize = 5;

#[derive(Serialize)]
struct Report {
    races: u32,
    runners: Vec<RunnerReport>,
    passed_over: Vec<String>,
}

#[derive(Serialize)]
struct RunnerReport {
    name: String,
    stats: Option<Stats>,
    starts: u32,
    wins: u32,
    mean_place: f64,
    costs: Vec<Cost>,
    seldom_fired: Vec<SkillRecord>,
}

/// As text, each race gets its lines as soon as it is rebuilt.
pub fn run(folder: &Path, context: &Context) -> Result<()> {
    let season = Season::stream(folder, context.book()?, |season, found, race| {
        let file = found.file.strip_prefix(folder).unwrap_or(&found.file).display();
        let heading = format!("{}. {file}, race {}: {}", season.races, found.race, race.timeline.course.name);
        if context.json {
            output::note(heading);
            return Continue(());
        }
        output::print(format!("{heading}\n{}", results(&race.timeline))).map_or(Break(()), Continue)
    })?;
    season.passed_over.iter().for_each(|problem| output::note(format!("Not counted: {problem}")));
    ensure!(season.races > 0, "{} holds no capture with a runner of yours", folder.display());
    let report = Report {
        races: season.races,
        runners: season.runners.iter().map(RunnerReport::of).collect(),
        passed_over: season.passed_over.clone(),
    };
    context.report(&report, || season.runners.iter().map(summary).collect())
}

fn results(race: &Timeline) -> String {
    let result = |runner: usize| {
        let [result, ..] = Explanation::of(race, runner, usual_rival(race, runner)?)?.sentences(race, &[]);
        Some(format!("   {result}\n"))
    };
    usual_subjects(race).into_iter().filter_map(result).collect()
}

impl RunnerReport {
    fn of(OwnRunner { name, stats, summary, .. }: &OwnRunner) -> Self {
        Self {
            name: name.clone(),
            stats: *stats,
            starts: summary.starts,
            wins: summary.wins,
            mean_place: summary.mean_place(),
            costs: summary.costs(),
            seldom_fired: summary.seldom_fired(),
        }
    }
}

fn summary(runner: &OwnRunner) -> String {
    let RunnerReport { name, starts, wins, mean_place, costs, seldom_fired, .. } = RunnerReport::of(runner);
    let stats = runner.stats_label();
    let mut text = format!("\n{name} ({stats}): won {wins} of {starts}, mean place {mean_place:.1}\n");
    if !costs.is_empty() {
        let costly = costs.into_iter().take(ROWS).filter(|cost| cost.lengths > 0.0);
        let rows = costly.map(|cost| [cost.label, signed(cost.lengths, 2)]);
        text += &format!("\n{}\n", output::table(&["What costs her most", ">Lengths a defeat"], rows));
    }
    if !seldom_fired.is_empty() {
        let row = |skill: SkillRecord| [skill.name, format!("{:.0} %", 100.0 * skill.fire_rate), skill.why];
        let rows = seldom_fired.into_iter().take(ROWS).map(row);
        text += &format!("\n{}\n", output::table(&["Seldom fires", ">Fired", "Most often because"], rows));
    }
    text
}
