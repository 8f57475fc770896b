use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use furlong_analysis::odds::Batch;
use furlong_analysis::what_if::{Chances, Difference, Rerun, typical_seed};
use furlong_engine::{LockedRace, Prepared, RULES_VERSION, Rebuilt, Seed, Timeline};
use furlong_formats::{Origin, Race, Setup};
use indicatif::HumanCount;

/// The one to watch is the median of this many re-runs.
const RACES_FOR_A_TYPICAL_ONE: u64 = 21;

/// The index in gate order of the runner in a gate.
pub fn runner_in_gate(race: &Timeline, gate: u8) -> Result<usize> {
    race.starters.iter().position(|starter| starter.gate == gate).with_context(|| {
        let gates: Vec<String> = race.starters.iter().map(|starter| starter.gate.to_string()).collect();
        format!("no runner is in gate {gate}: choose one of {}", gates.join(", "))
    })
}

/// Such as "She wins 71 % of 1,000; 12 % without the change".
pub fn chances_in_words(chances: &Chances) -> String {
    let [with, without] = [&chances.changed, &chances.unchanged].map(|side| 100.0 * side.wins().share());
    format!("She wins {with:.0} % of {}; {without:.0} % without the change", HumanCount(chances.races))
}

/// A race that can be run again with one runner changed and everyone's luck as it was.
#[derive(Clone)]
pub struct WhatIf {
    pub setup: Arc<Setup>,
    luck: Luck,
    /// Run afresh, since a replay's own frames are rounded.
    pub original: Arc<Timeline>,
}

#[derive(Clone)]
enum Luck {
    /// All of it follows from our own seed.
    Own(Seed),
    /// The recording fixes some of it.
    Real { rebuilt: Rebuilt, race: Arc<Race> },
}

impl WhatIf {
    pub fn of(race: &Race) -> Result<Self> {
        let Origin::Simulation { setup, seed, rules_version, .. } = &race.origin else {
            return Self::of_real(race);
        };
        ensure!(
            *rules_version == RULES_VERSION,
            "this race was run under version {rules_version} of the rules, and this release has version \
             {RULES_VERSION}, so it cannot be re-run with the same luck"
        );
        let original = Prepared::new(&setup.locked)?.record(seed);
        ensure!(
            original.outcome == race.timeline.outcome,
            "this race does not re-run to its own result: verify it"
        );
        Ok(Self { setup: setup.clone(), luck: Luck::Own(*seed), original: original.into() })
    }

    fn of_real(race: &Race) -> Result<Self> {
        ensure!(
            race.timeline.agreement.is_some(),
            "only a real race that has been rebuilt has the luck to run it again: ask this of the capture itself, \
             with game data for its skills"
        );
        let (setup, rebuilt) = race.rebuilding()?;
        let original = rebuilt.timeline().into();
        Ok(Self { setup, luck: Luck::Real { rebuilt, race: race.clone().into() }, original })
    }

    /// The re-runs of a real race behind an answer.
    pub const RACES: u64 = 1000;

    /// Whether the game ran it. If we did, all its luck is known, and one re-run is the whole answer.
    pub fn is_real(&self) -> bool {
        matches!(self.luck, Luck::Real { .. })
    }

    /// The same every time, so that asking twice gives one answer.
    pub(super) fn batch(&self, races: u64) -> Batch {
        Batch { seed: 1.into(), races: if self.is_real() { races } else { 1 } }
    }

    pub(super) fn rerun(&self, changed: &LockedRace) -> Result<Rerun> {
        Ok(match &self.luck {
            &Luck::Own(seed) => {
                let race = Prepared::new(changed)?;
                Arc::new(move |_| race.run(&seed))
            }
            Luck::Real { rebuilt, .. } => {
                let race = rebuilt.rerun(changed)?;
                Arc::new(move |seed| race.run(seed))
            }
        })
    }

    /// A real race is let go at the gate, with all the luck that its recording leaves open drawn afresh.
    pub(super) fn unchanged(&self) -> Result<Rerun> {
        match self.luck.clone() {
            Luck::Own(_) => self.rerun(&self.setup.locked),
            Luck::Real { rebuilt, .. } => Ok(Arc::new(move |seed| rebuilt.run_afresh(seed))),
        }
    }

    /// How the runner with this index in gate order fares in `changed`, and without the change.
    pub fn chances(
        &self,
        runner: usize,
        changed: &LockedRace,
        races: u64,
        report: impl FnMut(&Chances) -> ControlFlow<()>,
    ) -> Result<Chances> {
        let her = (runner, self.original.rules);
        let batch = self.batch(races);
        Ok(match &self.luck {
            Luck::Own(_) => {
                let forms = [self.rerun(changed)?, self.unchanged()?];
                Chances::stream(|seed| forms.each_ref().map(|form| form(seed)), her, batch, report)
            }
            Luck::Real { rebuilt, .. } => {
                let race = rebuilt.rerun(changed)?;
                Chances::stream(|seed| race.run_with_and_without(seed), her, batch, report)
            }
        })
    }

    /// Runs `changed`, in which the runner with this index in gate order differs. Of a real race it
    /// gives a typical re-run.
    pub fn run(&self, runner: usize, changed: Setup) -> Result<(Race, Difference)> {
        let race = match &self.luck {
            Luck::Own(seed) => Race::run(changed, *seed)?,
            Luck::Real { race, .. } if changed.locked == self.setup.locked => {
                return Ok((Race::clone(race), Difference::between(&self.original, &self.original, runner)));
            }
            Luck::Real { rebuilt, race } => {
                let her = (runner, self.original.rules);
                let seed =
                    typical_seed(&self.rerun(&changed.locked)?, her, self.batch(RACES_FOR_A_TYPICAL_ONE));
                let timeline = rebuilt.rerun(&changed.locked)?.record(&seed);
                Race { timeline, track: changed.track, origin: race.origin.clone() }
            }
        };
        let difference = Difference::between(&self.original, &race.timeline, runner);
        Ok((race, difference))
    }
}
