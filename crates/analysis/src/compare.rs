//! What a change to one runner is worth. Every form of the race runs on the same seeds, so luck
//! cancels out and a small gain shows in few races.

use std::ops::ControlFlow;

use furlong_engine::units::Fixed;
use furlong_engine::{LockedRace, Prepared, RaceError, RunnerOutcome, Seed};

use crate::odds::{Batch, Distribution, Moments, Rate, RunnerOdds};

/// The full-spurt rate at which a runner counts as having enough stamina.
pub const ENOUGH_STAMINA: f64 = 0.95;

/// A race in which one runner has been changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    pub label: String,
    pub race: LockedRace,
    /// The skill that was added, and its cost in skill points.
    pub skill: Option<u32>,
    pub cost: Option<u32>,
    /// Her stamina, on a rung of a stamina ladder.
    pub stamina: Option<u16>,
}

impl Variant {
    pub fn new(label: impl Into<String>, race: LockedRace) -> Self {
        Self { label: label.into(), race, skill: None, cost: None, stamina: None }
    }
}

/// A race and its variants, ready to run side by side.
#[derive(Clone)]
pub struct Trial {
    entry: usize,
    /// The race as it stands, then each variant.
    forms: Vec<Prepared>,
    blank: Findings,
}

/// The totals of a trial, so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Findings {
    /// How many seeds have been run, each in every form.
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
    pub label: String,
    pub skill: Option<u32>,
    pub cost: Option<u32>,
    pub stamina: Option<u16>,
    pub odds: RunnerOdds,
    /// Lengths gained at the line.
    pub gain: Distribution,
    /// 1 for a race that only the variant won, -1 for one that only the base won.
    pub wins_gained: Moments,
    /// How often it was faster than the base.
    pub faster: Rate,
}

impl Trial {
    /// `entry` is the runner's row on the card, which is the same in every variant.
    pub fn new(base: &LockedRace, entry: usize, variants: &[Variant]) -> Result<Self, RaceError> {
        let races = [base].into_iter().chain(variants.iter().map(|variant| &variant.race));
        let forms = races.map(Prepared::new).collect::<Result<_, _>>()?;
        let finding = |(index, variant): (usize, &Variant)| Finding {
            index,
            label: variant.label.clone(),
            skill: variant.skill,
            cost: variant.cost,
            stamina: variant.stamina,
            odds: RunnerOdds::new(&variant.race, entry),
            gain: Distribution::default(),
            wins_gained: Moments::default(),
            faster: Rate::default(),
        };
        let variants = variants.iter().enumerate().map(finding).collect();
        Ok(Self { entry, forms, blank: Findings { races: 0, base: RunnerOdds::new(base, entry), variants } })
    }

    /// Runs a whole batch.
    pub fn run(&self, batch: Batch) -> Findings {
        self.stream(batch, |_| ControlFlow::Continue(()))
    }

    /// Runs a batch, showing `report` the totals many times a second. It stops early if `report` breaks.
    pub fn stream(&self, batch: Batch, report: impl FnMut(&Findings) -> ControlFlow<()>) -> Findings {
        let run = |seed: &Seed, form: usize| {
            let runners = self.forms[form].run(seed).runners;
            runners.into_iter().find(|runner| runner.entry == self.entry).expect("every entry runs")
        };
        let length = self.forms[0].locked().rules().length();
        let tally = |findings: &mut Findings, race, results: &[RunnerOutcome]| {
            let base = &results[0];
            findings.races += 1;
            findings.base.add(race, base);
            for (finding, result) in findings.variants.iter_mut().zip(&results[1..]) {
                // The slower of the two covers the gap at the speed with which she finishes.
                let slower = if result.time > base.time { result } else { base };
                finding.odds.add(race, result);
                finding.gain.add(race, (base.time - result.time) * slower.finish_speed / length);
                finding.wins_gained.add(Fixed::from(result.place == 1) - Fixed::from(base.place == 1));
                finding.faster.add(race, result.time < base.time);
            }
        };
        batch.run(self.blank.clone(), self.forms.len(), run, tally, report)
    }
}

impl Findings {
    /// The variants, most lengths gained first.
    pub fn ranked(&self) -> Vec<&Finding> {
        let mut ranked: Vec<_> = self.variants.iter().collect();
        ranked.sort_by(|a, b| b.gain.moments.mean().total_cmp(&a.gain.moments.mean()));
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
    /// Lengths gained for each 100 skill points, where the skill has a cost.
    pub fn gain_per_100_points(&self) -> Option<f64> {
        self.cost.filter(|&cost| cost > 0).map(|cost| self.gain.moments.mean() * 100.0 / f64::from(cost))
    }

    /// How often the skill on trial fired.
    pub fn fired(&self) -> Option<Rate> {
        self.odds.skills.iter().find(|skill| Some(skill.id) == self.skill).map(|skill| skill.fired)
    }
}
