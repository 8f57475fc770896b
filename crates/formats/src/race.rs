use std::sync::Arc;

use furlong_engine::{Prepared, RULES_VERSION, Seed, Timeline};
use furlong_track::Track;
use serde::{Deserialize, Serialize};

use crate::seal::{Proof, prizes};
use crate::{Capture, OpenedCard, Result, Setup, SkillBook};

/// A race that can be watched.
#[derive(Clone, Debug)]
pub struct Race {
    /// Its frames, events and result.
    pub timeline: Timeline,
    /// Where it is run.
    pub track: Arc<Track>,
    /// Who ran it.
    pub origin: Origin,
}

/// Who ran a race.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// We ran it, and can run it again under the same version of the rules.
    Simulation {
        /// The race as it was locked.
        setup: Arc<Setup>,
        /// Its luck.
        seed: Seed,
        /// The version that ran it.
        rules_version: u32,
        /// What its host revealed, if it was sealed.
        seal: Option<Proof>,
    },
    /// The game ran it.
    Capture(Arc<Capture>),
}

impl Race {
    /// Runs a race and records all of it.
    pub fn run(setup: impl Into<Arc<Setup>>, seed: Seed) -> Result<Self> {
        let setup = setup.into();
        let timeline = Prepared::new(&setup.locked)?.record(&seed);
        let track = setup.track.clone();
        Ok(Self {
            timeline,
            track,
            origin: Origin::Simulation { setup, seed, rules_version: RULES_VERSION, seal: None },
        })
    }

    /// Its field and course as a card, to edit or to run again.
    pub fn card(&self, book: &SkillBook) -> Result<OpenedCard> {
        match &self.origin {
            Origin::Capture(capture) => capture.card(self.track.clone(), book).map(Into::into),
            Origin::Simulation { setup, seed, .. } => {
                let mut card = setup.draft();
                card.source.notes = Vec::from_iter(self.rerun_caution());
                Ok(OpenedCard { card, seed: Some(*seed) })
            }
        }
    }

    /// Says so, if its field on its seed would now give another race.
    pub fn rerun_caution(&self) -> Option<String> {
        let Origin::Simulation { rules_version, .. } = &self.origin else { return None };
        let rules = other_rules(*rules_version)?;
        Some(format!("This is the replay's field, but not the replay's race: that was run {rules}."))
    }

    /// What was revealed after it, if it was sealed.
    pub fn proof(&self) -> Option<&Proof> {
        match &self.origin {
            Origin::Simulation { seal, .. } => seal.as_ref(),
            Origin::Capture(_) => None,
        }
    }

    /// The prize of each place that is paid, winner first. Without a purse there are none.
    pub fn prizes(&self) -> Vec<u64> {
        let Origin::Simulation { setup, .. } = &self.origin else { return Vec::new() };
        setup.card.purse.map(|purse| prizes(purse, self.timeline.starters.len())).unwrap_or_default()
    }

    /// The seed of a simulation.
    pub fn seed(&self) -> Option<Seed> {
        match self.origin {
            Origin::Simulation { seed, .. } => Some(seed),
            Origin::Capture(_) => None,
        }
    }
}

/// A fresh seed, short enough to read out and type again. It is not for secrets.
pub fn random_seed() -> Seed {
    u64::from(getrandom::u32().expect("the operating system gives random numbers")).into()
}

/// Says that something was made under other rules than this release's, and which release has those.
/// It follows "was run" or the like. `None` if the rules are ours.
pub fn other_rules(version: u32) -> Option<String> {
    let release = match version {
        RULES_VERSION => return None,
        1 => "Furlong 0.1.0 (commit 4db8e4a)",
        _ => "A newer Furlong",
    };
    Some(format!(
        "under version {version} of the rules, and this release has version {RULES_VERSION}. {release} has those rules"
    ))
}
