use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use furlong_analysis::odds::Batch;
use furlong_analysis::what_if::{Chances, Difference, Rerun};
use furlong_engine::{LockedRace, Prepared, RULES_VERSION, Seed, Timeline};
use furlong_formats::{Origin, Race, Setup};
use indicatif::HumanCount;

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
    seed: Seed,
    /// Run afresh, since a replay's own frames are rounded.
    pub original: Arc<Timeline>,
}

impl WhatIf {
    pub fn of(race: &Race) -> Result<Self> {
        let Origin::Simulation { setup, seed, rules_version, .. } = &race.origin else {
            bail!(
                "this race was captured from the game, whose luck we do not have: run its field with our own luck, \
                 and ask \"what if?\" of that race"
            );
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
        Ok(Self { setup: setup.clone(), seed: *seed, original: original.into() })
    }

    /// The re-runs of a real race behind an answer.
    pub const RACES: u64 = 1000;

    /// Whether the game ran it. If we did, all its luck is known, and one re-run is the whole answer.
    pub fn is_real(&self) -> bool {
        false
    }

    /// The same every time, so that asking twice gives one answer.
    pub(super) fn batch(&self, races: u64) -> Batch {
        Batch { seed: 1.into(), races: if self.is_real() { races } else { 1 } }
    }

    pub(super) fn rerun(&self, changed: &LockedRace) -> Result<Rerun> {
        let (race, seed) = (Prepared::new(changed)?, self.seed);
        Ok(Arc::new(move |_| race.run(&seed)))
    }

    pub(super) fn unchanged(&self) -> Result<Rerun> {
        self.rerun(&self.setup.locked)
    }

    /// How the runner with this index in gate order fares in `changed`, and without the change.
    pub fn chances(
        &self,
        runner: usize,
        changed: &LockedRace,
        races: u64,
        report: impl FnMut(&Chances) -> ControlFlow<()>,
    ) -> Result<Chances> {
        let forms = [self.unchanged()?, self.rerun(changed)?];
        Ok(Chances::stream(&forms, (runner, self.original.rules), self.batch(races), report))
    }

    /// Runs `changed`, in which the runner with this index in gate order differs.
    pub fn run(&self, runner: usize, changed: Setup) -> Result<(Race, Difference)> {
        let race = Race::run(changed, self.seed)?;
        let difference = Difference::between(&self.original, &race.timeline, runner);
        Ok((race, difference))
    }
}
