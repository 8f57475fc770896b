use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use furlong_analysis::what_if::Difference;
use furlong_engine::{Prepared, RULES_VERSION, Seed, Timeline};
use furlong_formats::{Origin, Race, Setup};

/// The index in gate order of the runner in a gate.
pub fn runner_in_gate(race: &Timeline, gate: u8) -> Result<usize> {
    race.starters.iter().position(|starter| starter.gate == gate).with_context(|| {
        let gates: Vec<String> = race.starters.iter().map(|starter| starter.gate.to_string()).collect();
        format!("no runner is in gate {gate}: choose one of {}", gates.join(", "))
    })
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

    /// Runs `changed`, in which the runner with this index in gate order differs.
    pub fn run(&self, runner: usize, changed: Setup) -> Result<(Race, Difference)> {
        let race = Race::run(changed, self.seed)?;
        let difference = Difference::between(&self.original, &race.timeline, runner);
        Ok((race, difference))
    }
}
