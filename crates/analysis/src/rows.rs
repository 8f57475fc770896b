//! Odds and findings as flat records, for JSON and CSV. Rates run from 0 to 1, times are raw seconds,
//! and `_low` and `_high` bound a 95 % confidence interval.

use furlong_engine::Style;
use serde::Serialize;

use crate::compare::{Finding, Findings};
use crate::odds::{Estimate, Odds, Rate, RunnerOdds, STYLES, SideOdds};

/// The most bars in an exported histogram.
const BARS: usize = 40;

/// One runner's line of the odds, as tables and JSON give it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunnerRow {
    /// `None` if it is drawn anew for each race.
    pub gate: Option<u8>,
    /// As on the card.
    pub name: String,
    /// Her figures.
    #[serde(flatten)]
    pub form: Form,
}

/// How a runner fares.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Form {
    /// From 0 to 1, as are all the rates.
    pub win_rate: f64,
    /// The lower end of its interval.
    pub win_rate_low: f64,
    /// The upper end of its interval.
    pub win_rate_high: f64,
    /// How often she is in the first three.
    pub top_three_rate: f64,
    /// The lower end of its interval.
    pub top_three_rate_low: f64,
    /// The upper end of its interval.
    pub top_three_rate_high: f64,
    /// From 1.
    pub mean_place: f64,
    /// In raw seconds.
    pub mean_time: f64,
    /// The standard deviation of her time.
    pub sd_time: f64,
    /// HP left at the line.
    pub mean_end_hp: f64,
    /// How often she makes her whole spurt.
    pub full_spurt_rate: f64,
    /// How often she has nothing left before the line.
    pub out_of_hp_rate: f64,
}

/// A win rate with its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WinRate {
    /// From 0 to 1.
    pub win_rate: f64,
    /// The low end of its interval.
    pub win_rate_low: f64,
    /// The high end of its interval.
    pub win_rate_high: f64,
}

impl From<Rate> for WinRate {
    fn from(wins: Rate) -> Self {
        let Estimate { value, low, high } = wins.estimate();
        Self { win_rate: value, win_rate_low: low, win_rate_high: high }
    }
}

/// How often one of a team is first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TeamRow {
    /// Its number on the card. Drawn teams take the lowest free numbers.
    pub team: u8,
    /// Its share of the races.
    #[serde(flatten)]
    pub wins: WinRate,
}

/// What opponents of one style do to a side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StyleRow {
    /// The opponents' style.
    pub style: Style,
    /// The share of all races that one of them won.
    pub beaten_rate: f64,
    /// The side's win rate against none, one, two, and three or more of them, where that came up.
    pub win_rate_against: [Option<f64>; 4],
    /// How many races each of those rests on.
    pub races_against: [u64; 4],
}

impl SideOdds {
    /// A row for each opposing style.
    pub fn style_rows(&self) -> Vec<StyleRow> {
        let rows = STYLES.into_iter().zip(&self.by_style).map(|(style, odds)| StyleRow {
            style,
            beaten_rate: odds.beat_her.share(),
            win_rate_against: odds.wins_against.map(|wins| (wins.trials > 0).then(|| wins.share())),
            races_against: odds.wins_against.map(|wins| wins.trials),
        });
        rows.collect()
    }
}

/// How often one runner's skill fires, as tables and JSON give it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SkillRow {
    /// Its owner's name.
    pub runner: String,
    /// Its id.
    pub skill: u32,
    /// Its name.
    pub name: String,
    /// The share of races in which it fired at least once.
    pub fire_rate: f64,
}

/// A bar of a runner's finish times. `example_seed` runs a race that fell in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TimeRow {
    /// Her name.
    pub runner: String,
    /// The lower edge, in raw seconds.
    pub from: f64,
    /// The upper edge, which is not part of it.
    pub to: f64,
    /// How many fell in it.
    pub races: u64,
    /// As `--seed` takes it.
    pub example_seed: String,
}

/// A variant beside its base. Gains are in lengths.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FindingRow {
    /// The variant's label.
    pub change: String,
    /// The id of the skill that was added.
    pub skill: Option<u32>,
    /// Her stamina, on a rung of a stamina ladder.
    pub stamina: Option<u16>,
    /// The mean gain at the line.
    pub gain: f64,
    /// The lower end of its interval.
    pub gain_low: f64,
    /// The upper end of its interval.
    pub gain_high: f64,
    /// The gain that half the races exceed.
    pub median_gain: f64,
    /// In skill points.
    pub cost: Option<u32>,
    /// Where the skill has a cost.
    pub gain_per_100_points: Option<f64>,
    /// The share of races in which the added skill fired.
    pub fire_rate: Option<f64>,
    /// Its win rate less that of the base.
    pub win_rate_gain: f64,
    /// The lower end of its interval.
    pub win_rate_gain_low: f64,
    /// The upper end of its interval.
    pub win_rate_gain_high: f64,
    /// Her figures with the change.
    #[serde(flatten)]
    pub form: Form,
    /// The least gain in one race.
    pub least_gain: f64,
    /// The greatest gain in one race.
    pub greatest_gain: f64,
    /// Fewer than the batch if it stopped early.
    pub races: u64,
}

impl Form {
    /// Her totals as rates and means.
    pub fn of(odds: &RunnerOdds) -> Self {
        Self::with_intervals(odds, |rate| rate.estimate())
    }

    fn with_intervals(odds: &RunnerOdds, estimate: impl Fn(Rate) -> Estimate) -> Self {
        let wins = estimate(odds.wins());
        let top_three = estimate(odds.top_three);
        Self {
            win_rate: wins.value,
            win_rate_low: wins.low,
            win_rate_high: wins.high,
            top_three_rate: top_three.value,
            top_three_rate_low: top_three.low,
            top_three_rate_high: top_three.high,
            mean_place: odds.place.mean(),
            mean_time: odds.time.moments.mean(),
            sd_time: odds.time.moments.deviation(),
            mean_end_hp: odds.end_hp.mean(),
            full_spurt_rate: odds.full_spurt.share(),
            out_of_hp_rate: odds.out_of_hp.share(),
        }
    }
}

impl Odds {
    /// One for each runner, in the order of the card.
    pub fn runner_rows(&self) -> Vec<RunnerRow> {
        let row =
            |odds: &RunnerOdds| RunnerRow { gate: odds.gate, name: odds.name.clone(), form: Form::of(odds) };
        self.runners.iter().map(row).collect()
    }

    /// A row for each team, by number.
    pub fn team_rows(&self) -> Vec<TeamRow> {
        self.teams.iter().map(|(&team, &wins)| TeamRow { team, wins: wins.into() }).collect()
    }

    /// One for each skill of each runner.
    pub fn skill_rows(&self) -> Vec<SkillRow> {
        let owned =
            self.runners.iter().flat_map(|runner| runner.skills.iter().map(move |skill| (runner, skill)));
        let rows = owned.map(|(runner, skill)| SkillRow {
            runner: runner.name.clone(),
            skill: skill.id,
            name: skill.name.clone(),
            fire_rate: skill.fired.share(),
        });
        rows.collect()
    }

    /// The bars of each runner's histogram.
    pub fn time_rows(&self) -> Vec<TimeRow> {
        let bars = self
            .runners
            .iter()
            .flat_map(|runner| runner.time.bars(BARS).into_iter().map(move |bar| (runner, bar)));
        let rows = bars.map(|(runner, bar)| TimeRow {
            runner: runner.name.clone(),
            from: bar.from,
            to: bar.to,
            races: bar.count,
            example_seed: self.batch.seed_of(bar.example).to_string(),
        });
        rows.collect()
    }
}

impl FindingRow {
    /// Its totals as figures.
    pub fn of(finding: &Finding) -> Self {
        let (gain, wins) = (finding.lengths(), finding.win_rate_gain());
        let [least_gain, greatest_gain] = finding.gain.extremes();
        Self {
            change: finding.label.clone(),
            skill: finding.skill,
            stamina: finding.stamina,
            gain: gain.value,
            gain_low: gain.low,
            gain_high: gain.high,
            median_gain: finding.gain.quantile(0.5),
            cost: finding.cost,
            gain_per_100_points: finding.gain_per_100_points(),
            fire_rate: finding.fired().map(|fired| fired.share()),
            win_rate_gain: wins.value,
            win_rate_gain_low: wins.low,
            win_rate_gain_high: wins.high,
            form: Form::with_intervals(&finding.odds, |rate| finding.rate(rate)),
            least_gain,
            greatest_gain,
            races: finding.races(),
        }
    }
}

impl Findings {
    /// A stamina ladder in rising order, and any other trial with the greatest gain first.
    pub fn rows(&self) -> Vec<FindingRow> {
        let is_ladder = self.variants.iter().all(|finding| finding.stamina.is_some());
        let findings = if is_ladder { self.variants.iter().collect() } else { self.ranked() };
        findings.into_iter().map(FindingRow::of).collect()
    }

    /// The same in the order of [`Self::ranked_per_point`].
    pub fn rows_per_point(&self) -> Vec<FindingRow> {
        self.ranked_per_point().into_iter().map(FindingRow::of).collect()
    }
}
