use std::path::PathBuf;

use anyhow::Result;
use furlong_analysis::odds::Odds;
use furlong_analysis::rows::{RunnerRow, SkillRow, StyleRow, TeamRow, TimeRow};
use furlong_analysis::vocabulary::{self, FIRST_THREE, WINS};
use furlong_engine::Rules;
use furlong_formats::OutputKind;
use serde::Serialize;

use super::batch::{BatchOptions, interval, percent};
use super::input::InputOptions;
use super::rivals::{self, RivalOptions};
use super::{Context, output};
use crate::study::{Meeting, Races, save_csv};

const HISTOGRAM_BARS: usize = 14;
const HISTOGRAM_WIDTH: u64 = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A race card, a share link or a file holding one, a replay, or a capture
    card: PathBuf,
    #[command(flatten)]
    batch: BatchOptions,
    #[command(flatten)]
    rivals: RivalOptions,
    /// Which table to print and to save. JSON has all three
    #[arg(long, value_enum, default_value_t = Table::Runners)]
    table: Table,
    /// Save the table as CSV
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// Win and place rates, times, spurts and HP
    Runners,
    /// How often each skill fires
    Skills,
    /// Each runner's finish times, with a seed for each bar
    Times,
}

#[derive(Serialize)]
struct Report {
    races: u64,
    seed: String,
    course: String,
    runners: Vec<RunnerRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    teams: Vec<TeamRow>,
    /// Against the first runner's side, where rivals are drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    opposing_styles: Vec<StyleRow>,
    skills: Vec<SkillRow>,
    times: Vec<TimeRow>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    context.check_outputs(
        &args.rivals.inputs([args.card.as_path()]),
        &[(args.csv.as_deref(), OutputKind::Table)],
    )?;
    let (setup, own_seed) = args.options.setup(&args.card, context)?;
    let opposition = args.rivals.opposition(|| context.book())?;
    // A replay's own field needs no game data.
    let meeting = match opposition == Default::default() {
        true => Meeting::fixed(setup.clone(), 0)?,
        false => Meeting::new(setup.clone(), 0, &opposition, context.book()?)?,
    };
    rivals::tell(&meeting.notes);
    let race = &meeting.fixture;
    let batch = args.batch.batch(Races::USUAL, own_seed);
    let odds =
        args.batch.run(|progress| Odds::stream(race, batch, |odds| progress(odds.races, batch.races)))?;
    let report = Report {
        races: odds.races,
        seed: batch.seed.to_string(),
        course: setup.locked.course.id.clone(),
        runners: odds.runner_rows(),
        teams: odds.team_rows(),
        opposing_styles: if race.size() > odds.runners.len() { odds.side.style_rows() } else { Vec::new() },
        skills: odds.skill_rows(),
        times: odds.time_rows(),
    };
    match (&args.csv, args.table) {
        (None, _) => {}
        (Some(path), Table::Runners) => save_csv(&report.runners, path)?,
        (Some(path), Table::Skills) => save_csv(&report.skills, path)?,
        (Some(path), Table::Times) => save_csv(&report.times, path)?,
    }
    context.report(&report, || {
        let table = match args.table {
            Table::Runners => {
                let tables = [
                    teams(&odds, &meeting),
                    runners(&odds, setup.locked.rules()),
                    opposing_styles(&report.opposing_styles),
                ];
                tables.into_iter().filter(|table| !table.is_empty()).collect::<Vec<_>>().join("\n\n")
            }
            Table::Skills => skills(&report.skills),
            Table::Times => times(&odds),
        };
        format!("{}: {} races from seed {}\n\n{table}", setup.locked.course.name, odds.races, batch.seed)
    })
}

fn teams(odds: &Odds, meeting: &Meeting) -> String {
    let rows = odds.teams.iter().map(|(&team, wins)| {
        let members = meeting.setup.card.runners.iter().filter(|entry| entry.team == Some(team));
        let names = members.map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
        let names = if names.is_empty() { "Drawn for each race".to_owned() } else { names };
        [team.to_string(), percent(wins.share()), interval(wins.estimate()), names]
    });
    if odds.teams.is_empty() {
        return String::new();
    }
    output::table(&[">Team", &format!(">{WINS}"), ">95 % interval", "Runners"], rows)
}

/// Who beats her side, and how it fares against more or fewer of each style.
pub fn opposing_styles(rows: &[StyleRow]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let rows = rows.iter().map(|row| {
        let against = row.win_rate_against.iter().zip(row.races_against);
        let against = against
            .map(|(rate, races)| rate.map(|it| format!("{} of {races}", percent(it))).unwrap_or_default());
        [vocabulary::style(row.style, Rules::Uma).to_owned(), percent(row.beaten_rate)]
            .into_iter()
            .chain(against)
    });
    output::table(&["Opponents", ">They win", ">Her wins against none", ">One", ">Two", ">More"], rows)
}

fn runners(odds: &Odds, rules: Rules) -> String {
    let hp_left = format!("{} left", vocabulary::hp(rules));
    let (spurt, spent) = (vocabulary::full_spurt(rules), vocabulary::out_of_hp(rules));
    let figures =
        [WINS, "95 % interval", FIRST_THREE, "95 % interval", "Place", "Raw s", "SD", &hp_left, spurt, spent];
    let figures = figures.map(|title| format!(">{title}"));
    let titles: Vec<&str> =
        [">Gate", "Runner"].into_iter().chain(figures.iter().map(String::as_str)).collect();
    let rows = odds.runners.iter().map(|runner| {
        [
            runner.gate.map_or("drawn".to_owned(), |gate| gate.to_string()),
            runner.name.clone(),
            percent(runner.wins().share()),
            interval(runner.wins().estimate()),
            percent(runner.top_three.share()),
            interval(runner.top_three.estimate()),
            format!("{:.2}", runner.place.mean()),
            format!("{:.3}", runner.time.moments.mean()),
            format!("{:.3}", runner.time.moments.deviation()),
            format!("{:.0}", runner.end_hp.mean()),
            percent(runner.full_spurt.share()),
            percent(runner.out_of_hp.share()),
        ]
    });
    output::table(&titles, rows)
}

fn skills(rows: &[SkillRow]) -> String {
    let rows = rows
        .iter()
        .map(|row| [row.runner.clone(), row.skill.to_string(), row.name.clone(), percent(row.fire_rate)]);
    output::table(&["Runner", ">Id", "Skill", ">Fires"], rows)
}

fn times(odds: &Odds) -> String {
    let rows = odds.runners.iter().flat_map(|runner| {
        let bars = runner.time.bars(HISTOGRAM_BARS);
        let tallest = bars.iter().map(|bar| bar.count).max().unwrap_or(1);
        bars.into_iter().enumerate().map(move |(index, bar)| {
            [
                if index == 0 { runner.name.clone() } else { String::new() },
                format!("{:.2} to {:.2}", bar.from, bar.to),
                bar.count.to_string(),
                "#".repeat((bar.count * HISTOGRAM_WIDTH).div_ceil(tallest) as usize),
            ]
        })
    });
    output::table(&["Runner", ">Raw s", ">Races", ""], rows)
}
