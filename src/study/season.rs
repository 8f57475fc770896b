//! A folder of captures, summed up for each of the player's runners.

use std::ops::ControlFlow::{self, Continue};
use std::path::Path;

use anyhow::Result;
use furlong_analysis::agreement::{Shares, WELL_FOLLOWED};
use furlong_analysis::causes::Summary;
use furlong_analysis::vocabulary::percent;
use furlong_engine::Stats;
use furlong_formats::capture::{FolderRace, Visit, visit_folder};
use furlong_formats::{Race, SkillBook};
use rayon::prelude::*;

/// Races differ tenfold in how long they take to rebuild, so a thread needs several to stay busy.
const RACES_A_THREAD: usize = 4;

/// What the races so far come to. No race is kept.
#[derive(Clone, Debug, Default)]
pub struct Season {
    /// How many races have been counted.
    pub races: u32,
    /// Most starts first.
    pub runners: Vec<OwnRunner>,
    /// Why each other file or race is not counted.
    pub passed_over: Vec<String>,
}

/// One character with one set of stats.
#[derive(Clone, Debug)]
pub struct OwnRunner {
    pub name: String,
    character: Option<u32>,
    pub stats: Option<Stats>,
    pub summary: Summary,
}

impl Season {
    /// Rebuilds the races a few at a time, and shows `report` each one that is counted, with the totals
    /// so far. It stops early if `report` breaks.
    pub fn stream(
        folder: &Path,
        book: &SkillBook,
        mut report: impl FnMut(&Self, &FolderRace, &Race) -> ControlFlow<()>,
    ) -> Result<Self> {
        let mut season = Self::default();
        let mut waiting = Vec::new();
        let take = |visit: Visit<FolderRace>| {
            match visit {
                Visit::Race(found) => waiting.push(found),
                Visit::Unread(error) => season.passed_over.push(error.to_string()),
                Visit::Repeat => {}
            }
            match waiting.len() >= RACES_A_THREAD * rayon::current_num_threads() {
                true => season.add(std::mem::take(&mut waiting), book, &mut report),
                false => Continue(()),
            }
        };
        visit_folder(folder, |found| found, take)?;
        _ = season.add(waiting, book, &mut report);
        Ok(season)
    }

    fn add(
        &mut self,
        found: Vec<FolderRace>,
        book: &SkillBook,
        report: &mut impl FnMut(&Self, &FolderRace, &Race) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let rebuild = |found: &FolderRace| {
            let has_own = found.capture.runners.iter().flatten().any(|runner| runner.entry.player);
            anyhow::ensure!(has_own, "it does not say which runners are yours");
            let race = found.capture.rebuilt(book)?;
            let speed = race.timeline.agreement.as_ref().map_or(0.0, |it| Shares::of(it.matches()).speed);
            anyhow::ensure!(speed >= WELL_FOLLOWED, "the engine follows only {} of it", percent(speed));
            Ok(race)
        };
        for (found, race) in found.iter().zip(found.par_iter().map(rebuild).collect::<Vec<_>>()) {
            match race {
                Ok(race) => {
                    self.count(found, &race);
                    report(self, found, &race)?;
                }
                Err(error) => {
                    self.passed_over.push(format!("{}, race {}: {error:#}", found.file.display(), found.race))
                }
            }
        }
        Continue(())
    }

    fn count(&mut self, found: &FolderRace, race: &Race) {
        self.races += 1;
        for (runner, captured) in found.capture.runners.iter().enumerate() {
            let Some(entry) = captured.as_ref().map(|it| &it.entry).filter(|entry| entry.player) else {
                continue;
            };
            let (character, stats) = (entry.character, entry.stats);
            let known = self.runners.iter().position(|own| (own.character, own.stats) == (character, stats));
            let index = known.unwrap_or_else(|| {
                let name = race.timeline.starters[runner].name.clone();
                self.runners.push(OwnRunner { name, character, stats, summary: Summary::default() });
                self.runners.len() - 1
            });
            self.runners[index].summary.add(&race.timeline, runner);
        }
        self.runners.sort_by_key(|own| std::cmp::Reverse(own.summary.starts));
    }
}

impl OwnRunner {
    /// Her stats as players quote them: `1200/900/1000/400/600`.
    pub fn stats_label(&self) -> String {
        self.stats.map(|stats| stats.into_array().map(|stat| stat.to_string()).join("/")).unwrap_or_default()
    }
}
