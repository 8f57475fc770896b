//! A race's result as `run`, `show` and `what-if` print it.

use anyhow::{Context as _, Result};
use furlong_analysis::margins::{clock, finishers};
use furlong_engine::units::Fixed;
use furlong_engine::{Conditions, Digest, Rules, Timeline};
use furlong_formats::{Csv, Race};
use serde::Serialize;

use super::{Context, output};

#[derive(Serialize)]
pub struct RaceResult {
    /// A capture has neither hash nor seed.
    result_hash: Option<Digest>,
    seed: Option<String>,
    /// Whether it is a real race that was run again with a change.
    #[serde(skip)]
    is_rerun: bool,
    course: String,
    course_name: String,
    distance: u32,
    rules: Rules,
    #[serde(flatten)]
    conditions: Conditions,
    /// In gate order.
    runners: Vec<RunnerResult>,
}

#[derive(Serialize)]
struct RunnerResult {
    gate: u8,
    name: String,
    place: u8,
    style: String,
    time: f64,
    shown_time: f64,
    /// Behind the finisher before her.
    margin: Option<String>,
    /// Whether she won a photo finish.
    by_a_nose: bool,
    start_delay: f64,
    start_hp: f64,
    end_hp: f64,
    spurt_start: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight_lb: Option<u32>,
    /// Her share of the purse, if the card has one and she is in the first six.
    #[serde(skip_serializing_if = "Option::is_none")]
    prize: Option<u64>,
    skills: Vec<SkillResult>,
}

#[derive(Serialize)]
struct SkillResult {
    id: u32,
    name: String,
    time: f64,
    distance: f64,
}

/// To a millionth, which keeps any two finishers apart and spares the reader the rest.
fn figure(value: Fixed) -> f64 {
    (value.to_num::<f64>() * 1e6).round() / 1e6
}

fn style_word(timeline: &Timeline, runner: usize) -> String {
    use furlong_engine::{Style, Tactic};
    match (timeline.rules, timeline.starters[runner].style) {
        (Rules::Classic, Style::Pace) => Tactic::Stalker.to_string(),
        (Rules::Classic, Style::End) => Tactic::Closer.to_string(),
        (_, style) => style.to_string(),
    }
}

impl RaceResult {
    pub fn of(race: &Race) -> Result<Self> {
        let timeline = &race.timeline;
        let outcome = timeline.outcome.as_ref().context("this race was not run to its end")?;
        let finishers = finishers(timeline);
        let prizes = race.prizes();
        let runners =
            outcome.runners.iter().zip(&timeline.starters).enumerate().map(|(index, (runner, starter))| {
                let margin = finishers
                    .iter()
                    .find(|finisher| finisher.runner == index)
                    .and_then(|finisher| finisher.margin);
                let skills = runner.skills.iter().map(|fired| SkillResult {
                    id: fired.id,
                    name: timeline
                        .skill_labels
                        .get(&fired.id)
                        .map(|label| label.name.clone())
                        .unwrap_or_default(),
                    time: figure(fired.time),
                    distance: figure(fired.distance),
                });
                RunnerResult {
                    gate: runner.gate,
                    name: starter.name.clone(),
                    place: runner.place,
                    style: style_word(timeline, index),
                    time: figure(runner.time),
                    shown_time: figure(runner.shown_time),
                    margin: margin.map(|margin| margin.to_string()),
                    by_a_nose: outcome.photo_finish_winner() == Some(index),
                    start_delay: figure(runner.start_delay),
                    start_hp: figure(runner.start_hp),
                    end_hp: figure(runner.end_hp),
                    spurt_start: runner.spurt_start.map(figure),
                    weight_lb: starter.weight_lb,
                    prize: prizes.get(usize::from(runner.place) - 1).copied(),
                    skills: skills.collect(),
                }
            });
        Ok(Self {
            result_hash: outcome.hash,
            seed: race.seed().map(|seed| seed.to_string()),
            is_rerun: timeline.agreement.is_none()
                && timeline.channels.contains(furlong_engine::Channels::TARGET_SPEED),
            course: timeline.course.id.clone(),
            course_name: timeline.course.name.clone(),
            distance: timeline.course.distance_m,
            rules: timeline.rules,
            conditions: timeline.conditions,
            runners: runners.collect(),
        })
    }

    fn by_place(&self) -> Vec<&RunnerResult> {
        let mut runners: Vec<_> = self.runners.iter().collect();
        runners.sort_by_key(|runner| runner.place);
        runners
    }

    pub fn text(&self) -> String {
        let Conditions { ground, weather, season, .. } = self.conditions;
        let last_titles = match self.rules {
            Rules::Uma => ["Style", ">HP left", ">Spurt from", ">Skills"],
            Rules::Classic => ["Tactic", ">Energy left", ">Run from", ">Weight"],
        };
        let rows = self.by_place().into_iter().map(|runner| {
            let weight = runner
                .weight_lb
                .map_or("level".to_owned(), |pounds| format!("{}st {}lb", pounds / 14, pounds % 14));
            [
                runner.place.to_string(),
                runner.gate.to_string(),
                runner.name.clone(),
                clock(runner.shown_time, 1),
                if runner.by_a_nose { "By a Nose".into() } else { runner.margin.clone().unwrap_or_default() },
                format!("{:.3}", runner.time),
                runner.style.clone(),
                format!("{:.0} of {:.0}", runner.end_hp, runner.start_hp),
                runner.spurt_start.map_or("none".to_owned(), |metres| format!("{metres:.0} m")),
                if self.rules == Rules::Uma { runner.skills.len().to_string() } else { weight },
            ]
        });
        let table = output::table(
            &[&[">Place", ">Gate", "Runner", ">Time", "Margin", ">Raw s"], &last_titles[..]].concat(),
            rows,
        );
        let prizes = self
            .by_place()
            .into_iter()
            .filter_map(|runner| Some(format!("{} {}", runner.name, runner.prize?)));
        let prizes = prizes.collect::<Vec<_>>().join(", ");
        let purse = if prizes.is_empty() { prizes } else { format!("Prizes: {prizes}\n") };
        let origin = match (&self.seed, self.result_hash) {
            (Some(seed), Some(hash)) => format!("Seed {seed}\nResult hash {hash}"),
            _ if self.is_rerun => "A re-run of a race from the game".to_owned(),
            _ => "Captured from the game".to_owned(),
        };
        format!("{}: {ground} ground, {weather}, {season}\n\n{table}\n\n{purse}{origin}", self.course_name)
    }

    pub fn csv(&self) -> Csv {
        let titles = "place gate name style time shown_time start_delay start_hp end_hp spurt_start skills";
        let mut csv = Csv::new(titles.split(' '));
        for runner in self.by_place() {
            csv.number(runner.place).number(runner.gate).text(&runner.name).text(&runner.style);
            for figure in [runner.time, runner.shown_time, runner.start_delay, runner.start_hp, runner.end_hp]
            {
                csv.number(figure);
            }
            let skills: Vec<&str> = runner.skills.iter().map(|skill| skill.name.as_str()).collect();
            csv.optional(runner.spurt_start).text(&skills.join("; ")).end_row();
        }
        csv
    }

    pub fn print(&self, context: &Context) -> Result<()> {
        context.report(self, || self.text())
    }
}
