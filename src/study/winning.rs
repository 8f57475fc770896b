//! The smallest changes with which a runner would probably have won.

use std::ops::ControlFlow::{self, Continue};

use anyhow::Result;
use furlong_analysis::odds::Batch;
use furlong_analysis::search::sift;
use furlong_analysis::vocabulary;
use furlong_analysis::what_if::{Prospects, Rerun, winning_margin};
use furlong_engine::{Aptitude, Field, Jockey, Mood, Ride, Rules, Runner, Seed, Stat, Style, Tactic};
use furlong_formats::stable::usable_skills;
use furlong_formats::{Change, Listing, SkillBook};
use strum::VariantArray;

use super::WhatIf;

/// The share of re-runs from which she would probably have won.
const PROBABLY: f64 = 0.5;
/// Where she wins often as she is, a change must also turn this share of her defeats into wins.
const DEFEATS_UNDONE: f64 = 0.3;

const STAT_STEPS: [u16; 7] = [25, 50, 100, 150, 200, 300, 400];
const HORSE_STAT_STEPS: [u16; 5] = [1, 2, 4, 7, 10];
/// Re-runs to try a step, and fresh ones for the figure that is reported.
const RACES_TO_TRY: u64 = 48;
const RACES_TO_REPORT: u64 = 200;
/// Every skill gets a few re-runs, and the best of them more: how many re-runs, and how many skills go on.
const SKILL_ROUNDS: [(u64, usize); 2] = [(8, 24), (56, 5)];
/// How far one re-run's margin can lie from the rest, for a skill that seldom fires.
const SURPRISE_LENGTHS: f64 = 4.0;
const MOST_SKILLS_OFFERED: usize = 3;
/// Where no one change wins, this many of the most helpful are tried together.
const MOST_COMBINED: usize = 4;

/// One change, or a few together, and how she fares with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// Such as "+150 power" or "Distance aptitude S".
    pub label: String,
    pub changes: Vec<Change>,
    pub prospects: Prospects,
}

/// What the search has found so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suggestions {
    /// How she fares with no change.
    pub unchanged: Prospects,
    /// Each the smallest of its kind, the likeliest to win first.
    pub winning: Vec<Suggestion>,
    /// If nothing probably wins, what comes nearest.
    pub nearest: Option<Suggestion>,
}

#[derive(Clone)]
struct Candidate {
    label: String,
    changes: Vec<Change>,
}

fn candidate(label: String, key: &str, value: impl ToString) -> Candidate {
    Candidate { label, changes: vec![Change { key: key.to_owned(), value: value.to_string() }] }
}

fn stat_ladder(stat: &str, steps: &[u16]) -> Vec<Candidate> {
    steps.iter().map(|step| candidate(format!("+{step} {stat}"), stat, format!("+{step}"))).collect()
}

/// Each kind of change other than a skill, as its steps from the smallest up.
fn ladders(field: &Field, row: usize) -> Vec<Vec<Candidate>> {
    fn choices<T: VariantArray + ToString>(key: &'static str) -> impl Iterator<Item = Vec<Candidate>> {
        let label = move |word: &T| vocabulary::label(format!("{key}: {}", word.to_string()));
        T::VARIANTS.iter().map(move |word| vec![candidate(label(word), key, word.to_string())])
    }
    match field {
        Field::Uma(field) => uma_ladders(&field.runners[row]),
        Field::Classic(_) => (["speed", "stamina", "burst"].into_iter())
            .map(|stat| stat_ladder(stat, &HORSE_STAT_STEPS))
            .chain(choices::<Tactic>("tactic"))
            .chain(choices::<Ride>("ride"))
            .chain(choices::<Jockey>("jockey"))
            .collect(),
    }
}

fn uma_ladders(runner: &Runner) -> Vec<Vec<Candidate>> {
    let stats = Stat::VARIANTS.iter().map(|&stat| stat_ladder(stat.into(), &STAT_STEPS));
    let own = runner.aptitudes;
    let aptitudes =
        [("distance", own.distance), ("surface", own.surface), ("style", own.style)].map(|(key, now)| {
            let better = Aptitude::VARIANTS.iter().filter(|&&letter| letter > now);
            better
                .map(|letter| candidate(format!("{} aptitude {letter}", vocabulary::label(key)), key, letter))
                .collect()
        });
    let styles = [Style::Front, Style::Pace, Style::Late, Style::End]
        .map(|style| vec![candidate(vocabulary::style(style, Rules::Uma).to_owned(), "style", style)]);
    let moods = Mood::VARIANTS.iter().filter(|&&mood| mood > runner.mood);
    let moods =
        moods.map(|mood| candidate(format!("{} mood", vocabulary::label(mood)), "mood", mood)).collect();
    stats.chain(aptitudes).chain(styles).chain([moods]).collect()
}

impl WhatIf {
    /// Searches stat steps, aptitudes, styles, mood and every skill that she could use, showing `report`
    /// what it has found after each trial. It stops early if `report` breaks.
    pub fn winning_changes(
        &self,
        runner: usize,
        book: &SkillBook,
        report: &mut dyn FnMut(&Suggestions) -> ControlFlow<()>,
    ) -> Result<Suggestions> {
        let book = book.with_locked(self.setup.skills());
        let row = self.original.starters[runner].entry;
        let skills = usable_skills(&self.setup, row, &book)?;
        let her = (runner, self.original.rules);
        let unchanged = Prospects::of(&self.unchanged()?, her, self.batch(RACES_TO_REPORT));
        let found = Suggestions { unchanged, ..Suggestions::default() };
        let mut search = Search { what_if: self, book: &book, her, row, found, helpful: Vec::new(), report };
        _ = search.run(&skills);
        Ok(search.found)
    }
}

struct Search<'a> {
    what_if: &'a WhatIf,
    book: &'a SkillBook,
    her: (usize, Rules),
    row: usize,
    found: Suggestions,
    /// The changes that do not win alone, each with her mean winning margin.
    helpful: Vec<(f64, Candidate)>,
    report: &'a mut dyn FnMut(&Suggestions) -> ControlFlow<()>,
}

impl Search<'_> {
    fn run(&mut self, skills: &[&Listing]) -> ControlFlow<()> {
        for ladder in ladders(&self.what_if.setup.locked.field, self.row) {
            self.climb(ladder)?;
        }
        let mut offered = 0;
        for skill in self.best_skills(skills)? {
            if offered < MOST_SKILLS_OFFERED {
                offered += usize::from(self.climb(vec![skill])?);
            }
        }
        if self.found.winning.is_empty() {
            self.combine()?;
        }
        Continue(())
    }

    fn is_enough(&self, prospects: &Prospects) -> bool {
        let as_she_is = self.found.unchanged.wins().share();
        prospects.wins().share() >= PROBABLY.max(as_she_is + DEFEATS_UNDONE * (1.0 - as_she_is))
    }

    /// `None` for a change that is none, or that takes a stat past its limit.
    fn form(&self, candidate: &Candidate) -> Option<Rerun> {
        let changed = self.what_if.setup.with_changes(self.row, &candidate.changes, self.book).ok()?;
        (changed.locked != self.what_if.setup.locked).then(|| self.what_if.rerun(&changed.locked).ok())?
    }

    /// The seeds of the search are not those of the figures that it reports.
    fn trial_batch(&self, races: u64) -> Batch {
        let batch = self.what_if.batch(races);
        Batch { seed: batch.seed_of(u64::MAX), ..batch }
    }

    fn trial(&mut self, form: &Rerun) -> ControlFlow<(), Prospects> {
        (self.report)(&self.found)?;
        Continue(Prospects::of(form, self.her, self.trial_batch(RACES_TO_TRY)))
    }

    /// Offers the smallest step that probably wins, and says whether there is one.
    fn climb(&mut self, ladder: Vec<Candidate>) -> ControlFlow<(), bool> {
        let steps: Vec<(Rerun, Candidate)> =
            ladder.into_iter().filter_map(|step| Some((self.form(&step)?, step))).collect();
        let Some((top, _)) = steps.last() else { return Continue(false) };
        let tried = self.trial(top)?;
        if !self.is_enough(&tried) {
            // Of a stat, a middling step goes into a combination.
            let (form, step) = &steps[if steps.len() > 4 { steps.len() / 2 + 1 } else { steps.len() - 1 }];
            let tried = if steps.len() > 4 { self.trial(form)? } else { tried };
            self.helpful.push((tried.margin.mean(), step.clone()));
            return Continue(false);
        }
        let (mut low, mut high) = (0, steps.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            let tried = self.trial(&steps[middle].0)?;
            let wins = self.is_enough(&tried);
            (low, high) = if wins { (low, middle) } else { (middle + 1, high) };
        }
        // A step that passed its trial by luck gives way to the next.
        Continue(steps[low..].iter().any(|(form, step)| self.offer(form, step)))
    }

    /// Measures a candidate afresh, and says whether it probably wins.
    fn offer(&mut self, form: &Rerun, Candidate { label, changes }: &Candidate) -> bool {
        let prospects = Prospects::of(form, self.her, self.what_if.batch(RACES_TO_REPORT));
        let wins = self.is_enough(&prospects);
        let suggestion = Suggestion { label: label.clone(), changes: changes.clone(), prospects };
        let Suggestions { winning, nearest, .. } = &mut self.found;
        if wins {
            *nearest = None;
            winning.push(suggestion);
            winning.sort_by_key(|found| std::cmp::Reverse(found.prospects.wins().hits));
        } else if winning.is_empty() {
            let margin = |found: &Suggestion| found.prospects.margin.mean();
            *nearest = nearest.take().filter(|best| margin(best) > margin(&suggestion)).or(Some(suggestion));
        }
        wins
    }

    /// The few skills that gain her most, the cheapest first.
    fn best_skills(&mut self, skills: &[&Listing]) -> ControlFlow<(), Vec<Candidate>> {
        let mut entrants: Vec<(Rerun, Candidate, Option<u32>)> = Vec::new();
        for skill in skills {
            (self.report)(&self.found)?;
            let added = candidate(skill.name.clone(), "skill", format!("+{}", skill.id));
            entrants.extend(self.form(&added).map(|form| (form, added, skill.cost)));
        }
        let (runner, rules) = self.her;
        for (races, keep) in SKILL_ROUNDS {
            let margins = |seed: &Seed, live: &[usize]| {
                live.iter().map(|&index| winning_margin(&entrants[index].0(seed), runner, rules)).collect()
            };
            let batch = self.trial_batch(races);
            let count = entrants.len();
            let sifted =
                sift(batch, (count, keep), SURPRISE_LENGTHS, margins, |_| (self.report)(&self.found));
            (self.report)(&self.found)?;
            let mut ranked: Vec<_> = sifted.into_iter().zip(entrants).collect();
            ranked.sort_by(|a, b| b.0.mean.value.total_cmp(&a.0.mean.value));
            entrants = ranked.into_iter().take(keep).map(|(_, entrant)| entrant).collect();
        }
        entrants.sort_by_key(|(.., cost)| *cost);
        Continue(entrants.into_iter().map(|(_, added, _)| added).collect())
    }

    /// Adds the most helpful changes one by one, keeping each that still helps, until she probably wins.
    fn combine(&mut self) -> ControlFlow<()> {
        let mut helpful = std::mem::take(&mut self.helpful);
        helpful.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut helpful = helpful.into_iter().take(2 * MOST_COMBINED);
        let Some((mut margin, mut best)) = helpful.next() else { return Continue(()) };
        for (_, next) in helpful {
            let changes = [best.changes.as_slice(), &next.changes].concat();
            let together = Candidate { label: format!("{}, {}", best.label, next.label), changes };
            // Two choices of style are no combination. An aptitude for a style is one letter.
            let is_choice = |change: &Change| change.key != "skill" && change.value.len() > 1;
            let rivals = |own: &Change| {
                is_choice(own) && is_choice(&next.changes[0]) && own.key == next.changes[0].key
            };
            let Some(form) = self.form(&together).filter(|_| !best.changes.iter().any(rivals)) else {
                continue;
            };
            let tried = self.trial(&form)?;
            if tried.margin.mean() > margin {
                margin = tried.margin.mean();
                best = together;
                if self.is_enough(&tried) && self.offer(&form, &best) {
                    return Continue(());
                }
            }
            if best.changes.len() == MOST_COMBINED {
                break;
            }
        }
        if let Some(form) = self.form(&best) {
            self.offer(&form, &best);
        }
        Continue(())
    }
}
