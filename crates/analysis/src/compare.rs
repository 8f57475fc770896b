//! What a change to one runner is worth. Every form of the race runs on the same seeds, so luck
//! cancels out and a small gain shows in few races.

use std::ops::ControlFlow;

use furlong_engine::units::Fixed;
use furlong_engine::{LockedRace, Outcome, RaceError, RunnerOutcome};

use crate::fixture::Fixture;
use crate::odds::{Batch, Distribution, Estimate, Moments, Rate, RunnerOdds};
use crate::search::{contenders, lengths_ahead, stretches};

/// The full-spurt rate at which a runner counts as having enough stamina.
pub const ENOUGH_STAMINA: f64 = 0.95;

/// How many of a ranking run the whole batch, at least.
pub const LEADERS: usize = 10;

/// The lengths that a change may gain in a kind of race which its first few did not include.
const SURPRISE_LENGTHS: f64 = 2.0;

/// What a trial must find out. A variant that can no longer bear on it stops early.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Every variant runs the whole batch.
    #[default]
    Everything,
    /// Which this many gain the most lengths.
    Best(usize),
    /// Which this many gain the most for their cost.
    BestPerPoint(usize),
    /// The rung of a ladder from which she has [`ENOUGH_STAMINA`].
    EnoughStamina,
}

/// A race in which one runner has been changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// What was changed, for a table.
    pub label: String,
    /// The race with the change made.
    pub race: LockedRace,
    /// The skill that was added, and its cost in skill points.
    pub skill: Option<u32>,
    /// What that skill costs her, in skill points.
    pub cost: Option<u32>,
    /// Her stamina, on a rung of a stamina ladder.
    pub stamina: Option<u16>,
}

impl Variant {
    /// With no skill, cost or stamina to report.
    pub fn new(label: impl Into<String>, race: LockedRace) -> Self {
        Self { label: label.into(), race, skill: None, cost: None, stamina: None }
    }
}

/// A race and its variants, ready to run side by side.
#[derive(Clone)]
pub struct Trial {
    entry: usize,
    base: Fixture,
    variants: Vec<Fixture>,
    goal: Goal,
    blank: Findings,
}

/// The totals of a trial, so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Findings {
    /// How many seeds have been run: by the base, and by each variant that did not stop early.
    pub races: u64,
    /// The runner as she stands.
    pub base: RunnerOdds,
    /// In the order given.
    pub variants: Vec<Finding>,
}

/// How one variant did against the base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Its position among the trial's variants.
    pub index: usize,
    /// As [`Variant::label`].
    pub label: String,
    /// As [`Variant::skill`].
    pub skill: Option<u32>,
    /// As [`Variant::cost`].
    pub cost: Option<u32>,
    /// As [`Variant::stamina`].
    pub stamina: Option<u16>,
    /// Her totals with the change.
    pub odds: RunnerOdds,
    /// Lengths gained at the line.
    pub gain: Distribution,
    /// 1 for a race that only the variant won, -1 for one that only the base won.
    pub wins_gained: Moments,
    /// How often it was faster than the base.
    pub faster: Rate,
    /// How often it made no difference to her time.
    pub tied: Rate,
    /// Whether it stopped short of the batch, as one that could not bear on the trial's [`Goal`].
    pub stopped_early: bool,
}

impl Trial {
    /// `entry` is the runner's row on the card, which is the same in every variant.
    pub fn new(base: &LockedRace, entry: usize, variants: &[Variant]) -> Result<Self, RaceError> {
        Self::of(Fixture::fixed(base)?, entry, variants)
    }

    /// As [`Trial::new`], with every variant meeting the rivals that `base` draws.
    pub fn of(base: Fixture, entry: usize, variants: &[Variant]) -> Result<Self, RaceError> {
        let fixtures: Vec<_> = variants.iter().map(|it| base.with(&it.race)).collect::<Result<_, _>>()?;
        let finding = |(index, variant): (usize, &Variant)| Finding {
            index,
            label: variant.label.clone(),
            skill: variant.skill,
            cost: variant.cost,
            stamina: variant.stamina,
            odds: RunnerOdds::new(&fixtures[index], entry),
            gain: Distribution::default(),
            wins_gained: Moments::default(),
            faster: Rate::default(),
            tied: Rate::default(),
            stopped_early: false,
        };
        let variants = variants.iter().enumerate().map(finding).collect();
        let blank = Findings { races: 0, base: RunnerOdds::new(&base, entry), variants };
        Ok(Self { entry, base, variants: fixtures, goal: Goal::Everything, blank })
    }

    /// The same trial, spending races only on what bears on this goal.
    pub fn aiming_at(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// The race as it stands, or one of its variants.
    pub fn fixture(&self, variant: Option<usize>) -> &Fixture {
        variant.map_or(&self.base, |index| &self.variants[index])
    }

    /// Runs a whole batch.
    pub fn run(&self, batch: Batch) -> Findings {
        self.stream(batch, |_| ControlFlow::Continue(()))
    }

    /// Runs a batch, showing `report` the totals many times a second. It stops early if `report` breaks.
    pub fn stream(&self, batch: Batch, mut report: impl FnMut(&Findings) -> ControlFlow<()>) -> Findings {
        let hers = |_: &LockedRace, outcome: Outcome| {
            outcome.runners.into_iter().find(|runner| runner.entry == self.entry).expect("every entry runs")
        };
        let mut findings = self.blank.clone();
        let length = self.base.own().rules().length();
        for stretch in stretches(batch.races) {
            if findings.races > 0 {
                findings.stop_what_is_settled(self.goal);
            }
            let live = findings.variants.iter().filter(|finding| !finding.stopped_early);
            let fixtures: Vec<&Fixture> = live.map(|finding| &self.variants[finding.index]).collect();
            for round in batch.rounds(stretch, &self.base, &fixtures, &hers) {
                round.iter().for_each(|(race, results)| findings.add(*race, results, length));
                if report(&findings).is_break() {
                    return findings;
                }
            }
        }
        findings
    }
}

impl Findings {
    fn add(&mut self, race: u64, results: &[RunnerOutcome], length: Fixed) {
        let base = &results[0];
        self.races += 1;
        self.base.add(race, base);
        let live = self.variants.iter_mut().filter(|finding| !finding.stopped_early);
        for (finding, result) in live.zip(&results[1..]) {
            finding.odds.add(race, result);
            finding.gain.add(race, lengths_ahead(result, base, length));
            finding.wins_gained.add(Fixed::from(result.place == 1) - Fixed::from(base.place == 1));
            finding.faster.add(race, result.time < base.time);
            finding.tied.add(race, result.time == base.time);
        }
    }

    fn stop_what_is_settled(&mut self, goal: Goal) {
        let best_by = |keep, factor: fn(&Finding) -> f64| {
            let merit = |it: &Finding| it.gain.moments.estimate_if_stopped(SURPRISE_LENGTHS) * factor(it);
            contenders(&self.variants.iter().map(merit).collect::<Vec<_>>(), keep)
        };
        let goes_on = match goal {
            Goal::Everything => return,
            Goal::Best(keep) => best_by(keep, |_| 1.0),
            Goal::BestPerPoint(keep) => {
                best_by(keep, |it| it.cost.map_or(0.0, |cost| 1.0 / f64::from(cost.max(1))))
            }
            Goal::EnoughStamina => self.rungs_in_doubt(),
        };
        self.variants
            .iter_mut()
            .zip(goes_on)
            .for_each(|(finding, goes_on)| finding.stopped_early |= !goes_on);
    }

    /// The rungs on each side of the answer, and any other that could yet change it.
    fn rungs_in_doubt(&self) -> Vec<bool> {
        let needed = self.stamina_needed(ENOUGH_STAMINA);
        let answer =
            self.variants.iter().position(|rung| rung.stamina == needed).unwrap_or(self.variants.len());
        let mut faultless_below = 0;
        let is_in_doubt = |rung: &Finding| {
            let spurts = rung.odds.full_spurt;
            let rate = rung.odds.full_spurt.estimate_if_stopped();
            // More stamina does not cost a spurt, so above two rungs that never failed, a third will not.
            let is_faultless = spurts.hits == spurts.trials;
            faultless_below += usize::from(is_faultless && !rung.stopped_early);
            (rung.index == answer || rung.index + 1 == answer)
                || (rate.low..=rate.high).contains(&ENOUGH_STAMINA) && !(is_faultless && faultless_below > 2)
        };
        self.variants.iter().map(is_in_doubt).collect()
    }

    /// How many races have been run in all, counting each variant of a race as one.
    pub fn races_run(&self) -> u64 {
        self.races + self.variants.iter().map(Finding::races).sum::<u64>()
    }

    /// What [`Findings::races_run`] comes to by the end of the batch, if no more variants stop early.
    pub fn races_planned(&self, batch: Batch) -> u64 {
        let live = self.variants.iter().filter(|finding| !finding.stopped_early).count() as u64;
        self.races_run() + (live + 1) * (batch.races - self.races)
    }

    /// The variants, most lengths gained first.
    pub fn ranked(&self) -> Vec<&Finding> {
        let mut ranked: Vec<_> = self.variants.iter().collect();
        ranked.sort_by(|a, b| b.gain.moments.mean().total_cmp(&a.gain.moments.mean()));
        ranked
    }

    /// The variants by their gain for each skill point. Those with no price come last.
    pub fn ranked_per_point(&self) -> Vec<&Finding> {
        let value = |finding: &Finding| finding.gain_per_100_points().unwrap_or(f64::MIN);
        let mut ranked = self.ranked();
        ranked.sort_by(|a, b| value(b).total_cmp(&value(a)));
        ranked
    }

    /// On a ladder of rising stamina, the least stamina from which every rung spurts in
    /// full at least this often.
    pub fn stamina_needed(&self, full_spurt_rate: f64) -> Option<u16> {
        let is_enough = |finding: &&Finding| finding.odds.full_spurt.share() >= full_spurt_rate;
        self.variants.iter().rev().take_while(is_enough).last()?.stamina
    }
}

impl Finding {
    /// How many races it ran.
    pub fn races(&self) -> u64 {
        self.faster.trials
    }

    /// The mean lengths gained. The interval is wider if it stopped early.
    pub fn lengths(&self) -> Estimate {
        self.mean(&self.gain.moments, SURPRISE_LENGTHS)
    }

    /// The gain in win rate, from -1 to 1. The interval is wider if it stopped early.
    pub fn win_rate_gain(&self) -> Estimate {
        self.mean(&self.wins_gained, 1.0)
    }

    /// One of its rates. The interval is wider if it stopped early.
    pub fn rate(&self, rate: Rate) -> Estimate {
        if self.stopped_early { rate.estimate_if_stopped() } else { rate.estimate() }
    }

    fn mean(&self, moments: &Moments, surprise: f64) -> Estimate {
        if self.stopped_early { moments.estimate_if_stopped(surprise) } else { moments.estimate() }
    }

    /// Lengths gained for each 100 skill points, where the skill has a cost.
    pub fn gain_per_100_points(&self) -> Option<f64> {
        self.cost.filter(|&cost| cost > 0).map(|cost| self.gain.moments.mean() * 100.0 / f64::from(cost))
    }

    /// How often the skill on trial fired.
    pub fn fired(&self) -> Option<Rate> {
        self.odds.skills.iter().find(|skill| Some(skill.id) == self.skill).map(|skill| skill.fired)
    }
}
