use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use furlong_analysis::fixture::Moods;
use furlong_analysis::odds::Estimate;
use furlong_analysis::plan::team::{TeamOdds, Teams};
use furlong_analysis::rows::{StyleRow, WinRate};
use furlong_analysis::vocabulary::points;
use furlong_engine::{Era, Ground, Season, Stats, Style, TimeOfDay, Weather};
use furlong_formats::stable::{Stable, read_folder};
use furlong_formats::{Card, Opened, OutputKind, Roster, ScheduledCup, SkillBook};
use serde::Serialize;

use super::SearchOptions;
use crate::cli::batch::{interval, percent};
use crate::cli::odds::opposing_styles;
use crate::cli::rivals::{self, RivalOptions};
use crate::cli::{Context, input, output};
use crate::study::{Picks, TeamPlan};

#[derive(clap::Args)]
pub struct Args {
    /// A roster export, a spreadsheet of runners, or a card [default: your stable]
    roster: Option<PathBuf>,
    /// The course, by id, name or path
    #[arg(long, required_unless_present = "cup")]
    course: Option<String>,
    /// A Champions Meeting of the game data, by name or number. It sets the course, the day and random moods
    #[arg(long, value_name = "NAME|N")]
    cup: Option<String>,
    /// firm, good, soft or heavy
    #[arg(long)]
    ground: Option<Ground>,
    /// sunny, cloudy, rainy or snowy
    #[arg(long)]
    weather: Option<Weather>,
    /// spring, summer, autumn, winter or blossom
    #[arg(long)]
    season: Option<Season>,
    /// morning, day, evening or night
    #[arg(long)]
    time: Option<TimeOfDay>,
    /// Whose rules to run: global or japan
    #[arg(long, default_value_t)]
    era: Era,
    /// A runner who must be in the team, by name or row
    #[arg(long, value_name = "NAME|ROW")]
    pin: Vec<String>,
    /// A runner who must not be
    #[arg(long, value_name = "NAME|ROW")]
    bar: Vec<String>,
    /// Save the best team as a race card
    #[arg(long, value_name = "OUT")]
    out: Option<PathBuf>,
    #[command(flatten)]
    rivals: RivalOptions,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(Serialize)]
struct Report<'a> {
    course: &'a str,
    /// Behind each team's figures.
    races: u64,
    /// In the whole search.
    races_run: u64,
    seed: String,
    made_up_rivals: bool,
    notes: &'a [String],
    teams: Vec<TeamRow>,
    best_three_singly: Option<TeamRow>,
    gain_over_best_three_singly: Option<Estimate>,
}

#[derive(Serialize)]
struct TeamRow {
    #[serde(flatten)]
    wins: WinRate,
    mean_lead: f64,
    runners: Vec<MemberRow>,
    opposing_styles: Vec<StyleRow>,
}

#[derive(Serialize)]
struct MemberRow {
    name: String,
    style: Option<Style>,
    row: usize,
    stats: Option<Stats>,
    win_rate: f64,
    adds: Option<Estimate>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    context.check_outputs(
        &args.rivals.inputs(args.roster.as_deref()),
        &[(args.out.as_deref(), OutputKind::Card)],
    )?;
    let book = context.book()?;
    let cup = args.cup(book)?;
    let mut roster = args.roster(context)?;
    book.name_runners(&mut roster.runners);
    rivals::tell(&[roster.left_out, roster.notes].concat());
    let find = |names: &[String]| -> Result<BTreeSet<usize>> {
        names.iter().map(|name| rivals::find_runner(&roster.runners, |it| roster.rows[it], name)).collect()
    };
    let picks = Picks { pinned: find(&args.pin)?, barred: find(&args.bar)? };
    let mut opposition = args.rivals.opposition(|| Ok(book))?;
    if args.cup.is_some() && args.rivals.mood.is_none() {
        opposition.moods = Moods::Random;
    }
    let plan = TeamPlan::new(&cup, roster.runners, &picks, &opposition, book)?;
    rivals::tell(&plan.notes);
    let effort = args.search.effort(None);
    let (found, races_run) = args.search.run(|report| plan.selection.search(effort, report))?;
    if let Some(out) = &args.out {
        plan.card(&found.best[0].members).packed(book).save(out)?;
    }
    let track = cup.track(book.home())?;
    let row = |team: &TeamOdds| TeamRow::of(team, &plan, &roster.rows);
    let report = Report {
        course: &track.course.id,
        races: effort.fresh.races,
        races_run,
        seed: effort.fresh.seed.to_string(),
        made_up_rivals: opposition.rivals.is_none(),
        notes: &plan.notes,
        teams: found.best.iter().map(row).collect(),
        best_three_singly: found.singly.as_ref().map(|(team, _)| row(team)),
        gain_over_best_three_singly: found.singly.as_ref().map(|&(_, gain)| gain),
    };
    context.report(&report, || text(&track.course.name, &report, &found))
}

impl Args {
    fn cup(&self, book: &SkillBook) -> Result<Card> {
        let mut card = Card { era: self.era, ..Card::new("", Vec::new()) };
        if let Some(wanted) = &self.cup {
            let cup = scheduled(wanted.trim(), book)?;
            card.course = cup.course.to_string();
            card.set_conditions(cup.conditions);
        }
        Ok(Card {
            course: self.course.clone().unwrap_or(card.course),
            ground: self.ground.unwrap_or(card.ground),
            weather: self.weather.unwrap_or(card.weather),
            season: self.season.unwrap_or(card.season),
            time: self.time.unwrap_or(card.time),
            ..card
        })
    }

    fn roster(&self, context: &Context) -> Result<Roster> {
        let Some(path) = &self.roster else {
            let stable = Stable::load(&context.home()?)?;
            stable.unread.iter().for_each(output::note);
            return Ok(stable.runners().cloned().map(Ok).collect());
        };
        if path.is_dir() {
            return Ok(read_folder(path)?);
        }
        Ok(match input::open(path)? {
            Opened::Runners(roster) => roster,
            Opened::Card(opened) => opened.card.runners.into_iter().map(Ok).collect(),
            other => bail!("{} is {}, and not a roster", path.display(), other.description()),
        })
    }
}

/// The latest cup of this name, or the one of this number.
fn scheduled<'a>(wanted: &str, book: &'a SkillBook) -> Result<&'a ScheduledCup> {
    let cups = book.game_data().map_or(&[][..], |game| &game.cups);
    let is_it = |cup: &&ScheduledCup| {
        wanted.parse() == Ok(cup.number)
            || !wanted.is_empty() && cup.name.to_lowercase().starts_with(&wanted.to_lowercase())
    };
    cups.iter().rfind(is_it).with_context(|| match cups {
        [] => "only the game's whole master.mdb lists the cups: describe this one with --course".to_owned(),
        _ => {
            let listed: Vec<String> =
                cups.iter().map(|cup| format!("{} ({})", cup.name, cup.number)).collect();
            format!("the game data has no cup `{wanted}`: it has {}", listed.join(", "))
        }
    })
}

impl TeamRow {
    fn of(team: &TeamOdds, plan: &TeamPlan, rows: &[usize]) -> Self {
        let member = |place: usize| {
            let (position, entry) = plan.member(team.members[place]);
            MemberRow {
                name: entry.name,
                style: entry.style,
                row: rows[position],
                stats: entry.stats,
                win_rate: team.odds.runners[place].wins().share(),
                adds: team.adds.map(|adds| adds[place]),
            }
        };
        let side = &team.odds.side;
        Self {
            wins: side.wins.into(),
            mean_lead: side.lead.mean(),
            runners: (0..team.members.len()).map(member).collect(),
            opposing_styles: side.style_rows(),
        }
    }
}

fn text(course: &str, report: &Report, found: &Teams) -> String {
    let lines = report.teams.iter().zip(&found.best).flat_map(|(row, team)| {
        row.runners.iter().enumerate().map(move |(place, member)| {
            let once = |text: String| if place == 0 { text } else { String::new() };
            [
                once(percent(row.wins.win_rate)),
                once(interval(team.odds.side.wins.estimate())),
                member.row.to_string(),
                member.name.clone(),
                member.style.unwrap_or_default().to_string(),
                member.stats.unwrap_or_default().into_array().map(|stat| stat.to_string()).join("/"),
                percent(member.win_rate),
                member.adds.map(points).unwrap_or_default(),
            ]
        })
    });
    let titles =
        [">Team wins", ">95 % interval", ">Row", "Runner", "Style", "Stats", ">Her wins", ">Adds, points"];
    let singly = match &found.singly {
        Some((team, gain)) if team.members != found.best[0].members => {
            format!("The best team wins {} points more than the three best runners singly.", points(*gain))
        }
        _ => "The best team is the three best runners singly.".to_owned(),
    };
    format!(
        "{course}: each team on {} fresh races from seed {}\n\n{}\n\n{singly}\n\n{}",
        report.races,
        report.seed,
        output::table(&titles, lines),
        opposing_styles(&report.teams[0].opposing_styles),
    )
}
