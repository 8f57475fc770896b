//! The best three of a roster.
//!
//! Runners are first ranked singly. Then whole teams race the same rivals on the same seeds, one
//! swap away from the best so far. Debuffers and pacemakers are tried however they ranked.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;

use furlong_engine::skill::{Rarity, Skill, Target};
use furlong_engine::units::Fixed;
use furlong_engine::{Field, LockedRace, Outcome, Prepared, RaceError, Runner, Stats, Style};

use super::{Effort, Judged, judge, soft_win};
use crate::fixture::{Dice, Draw, Entrant, Fixture, TEAM_SIZE, is_same_character};
use crate::odds::{Estimate, Moments, Odds, lead, opponents};
use crate::search::{Progress, Search, halves, lengths_ahead};

/// How many teams an answer lists.
const LISTED: usize = 5;
/// Beyond this many candidates, only the strongest on paper are ranked by racing.
const MOST_RANKED: usize = 3000;
// How many get a try in a team: of the best singly, of debuffers, and of front runners.
const ACES: usize = 14;
const DEBUFFERS: usize = 24;
const PACEMAKERS: usize = 6;
/// Copies and styles of one character would otherwise crowd everyone else out.
const MOST_OF_A_CHARACTER: usize = 3;

// The usual races of each stage.
const RANKING_RACES: u64 = 12_000;
const SWAP_RACES: u64 = 9000;
const SWAP_ROUNDS: u64 = 3;
const FINAL_RACES: u64 = 10_000;
/// What a member adds is measured on one in this many of the fresh races.
const ADDS_PART: u64 = 4;

/// A runner of the roster in one of her styles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// Her row of the roster, from 0.
    pub row: usize,
    /// Her build in that style.
    pub entrant: Entrant,
}

/// Three positions in the list of candidates.
pub type Team = [usize; TEAM_SIZE];

/// The best teams so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Teams {
    /// Most wins first.
    pub best: Vec<TeamOdds>,
    /// The three best runners singly, and the win rate that the best team has over them.
    pub singly: Option<(TeamOdds, Estimate)>,
}

/// How a team fares on fresh seeds.
#[derive(Clone, Debug, PartialEq)]
pub struct TeamOdds {
    /// In the order of the odds' runners.
    pub members: Team,
    /// Its side is the team.
    pub odds: Odds,
    /// The win rate that the team loses if a no-hoper runs in each member's place.
    pub adds: Option<[Estimate; TEAM_SIZE]>,
}

/// Why no team can be picked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoTeam {
    /// Too few are left to choose from.
    #[error("a team takes three different characters, and there are not that many to choose from")]
    TooFew,
    /// The pins do not fit in one team.
    #[error("pin three runners at most, and only one of each character")]
    Pins,
    /// The rules refuse a runner.
    #[error(transparent)]
    Race(#[from] RaceError),
}

/// A roster and a cup.
#[derive(Clone)]
pub struct Selection {
    /// The course and the day. Its runners play no part.
    day: LockedRace,
    draw: Draw,
    candidates: Vec<Candidate>,
    pinned_rows: BTreeSet<usize>,
}

impl Selection {
    /// `cup` gives the course, the day and the draw of rivals, and `skills` defines the candidates' own.
    pub fn new(
        (day, mut draw): (&LockedRace, Draw),
        candidates: Vec<Candidate>,
        skills: BTreeMap<u32, Skill>,
        pinned_rows: BTreeSet<usize>,
    ) -> Result<Self, NoTeam> {
        Arc::make_mut(&mut draw.pool).skills.extend(skills);
        draw.check(day, candidates.iter().map(|candidate| &candidate.entrant))?;
        let selection = Self { day: draw.race_of(day, Vec::new()), draw, candidates, pinned_rows };
        let everyone: Vec<usize> = (0..selection.candidates.len()).collect();
        match selection.first_three(&everyone) {
            None => Err(NoTeam::TooFew),
            Some(team) if !selection.is_allowed(&team) => Err(NoTeam::Pins),
            Some(team) => {
                Fixture::drawn(selection.fixture(&team).own(), selection.draw.clone())?;
                Ok(selection)
            }
        }
    }

    /// The candidate at this position.
    pub fn candidate(&self, index: usize) -> &Candidate {
        &self.candidates[index]
    }

    /// The races that a team runs.
    pub fn fixture(&self, team: &Team) -> Fixture {
        let bare = self.bare_fixture(team.map(|member| &self.candidates[member].entrant));
        let Field::Uma(field) = &bare.own().field else { return bare };
        let draw = bare.draw().expect("a cup draws its rivals").clone();
        Fixture::of_checked(self.draw.race_of(&self.day, field.runners.clone()), draw)
    }

    /// It leaves the skills' definitions in the pool, since there can be thousands of these at once.
    fn bare_fixture(&self, team: [&Entrant; TEAM_SIZE]) -> Fixture {
        let mut own = self.day.clone();
        if let Field::Uma(field) = &mut own.field {
            field.runners = team.map(|it| Runner { team: Some(1), gate: None, ..it.runner.clone() }).into();
        }
        let own_strengths = team.map(|member| Some(member.strength)).into();
        Fixture::of_checked(own, Draw { own_strengths, ..self.draw.clone() })
    }

    fn bare_fixtures(&self, teams: &[Team]) -> Vec<Fixture> {
        teams.iter().map(|team| self.bare_fixture(team.map(|it| &self.candidates[it].entrant))).collect()
    }

    fn runner(&self, candidate: usize) -> &Runner {
        &self.candidates[candidate].entrant.runner
    }

    fn are_twins(&self, one: usize, other: usize) -> bool {
        is_same_character(self.runner(one), self.runner(other))
    }

    fn is_pinned(&self, candidate: usize) -> bool {
        self.pinned_rows.contains(&self.candidates[candidate].row)
    }

    fn is_allowed(&self, &[a, b, c]: &Team) -> bool {
        let pins = [a, b, c].into_iter().filter(|&member| self.is_pinned(member)).count();
        pins == self.pinned_rows.len()
            && !(self.are_twins(a, b) || self.are_twins(a, c) || self.are_twins(b, c))
    }

    /// The pinned, and then the first of this order who are other characters.
    fn first_three(&self, order: &[usize]) -> Option<Team> {
        let mut team = Vec::new();
        for &next in order.iter().filter(|&&it| self.is_pinned(it)).chain(order) {
            if team.len() < TEAM_SIZE && team.iter().all(|&member| !self.are_twins(member, next)) {
                team.push(next);
            }
        }
        team.try_into().ok()
    }

    /// Searches, showing `report` the progress many times a second. It stops early if `report` breaks.
    pub fn search(
        &self,
        effort: Effort,
        mut report: impl FnMut(&Progress<Teams>) -> ControlFlow<()>,
    ) -> Progress<Teams> {
        let scale = effort.scale(self.draw.size, self.day.course.distance_m);
        let fresh =
            (LISTED as u64 + 1) * effort.fresh.races + 4 * LISTED as u64 * effort.part(ADDS_PART).races;
        let planned = scale(RANKING_RACES + SWAP_ROUNDS * SWAP_RACES + FINAL_RACES) + fresh;
        let search = Search::new(effort.fresh, planned, &mut report);
        let mut picker = Picker { roster: self, search, effort, scale: &scale };
        let ending = picker.pick();
        picker.search.finish(ending)
    }

    /// Those with the most skills that could slow or tire an opponent here, a gold counting double.
    fn debuffers(&self) -> Vec<usize> {
        let harms = |skill: &&Skill| {
            let mut effects = skill.alternatives.iter().flat_map(|form| &form.effects);
            effects.any(|effect| effect.target != Target::Herself)
        };
        let weight = |candidate: usize| {
            let runner = self.runner(candidate);
            let owned = runner.skills.iter().filter_map(|owned| self.draw.pool.skills.get(&owned.id));
            let debuffs: Vec<&Skill> = owned.filter(harms).collect();
            let alone = || Prepared::new(&self.draw.race_of(&self.day, vec![runner.clone()])).ok();
            let race = debuffs.first().and_then(|_| alone())?;
            let usable = debuffs.into_iter().filter(|skill| !race.skill_reach(0, skill).is_empty());
            let weight: usize = usable.map(|skill| if skill.rarity == Rarity::White { 1 } else { 2 }).sum();
            (weight > 0).then_some((Reverse((weight, runner.stats.wit)), candidate))
        };
        let mut weighed: Vec<_> = (0..self.candidates.len()).filter_map(weight).collect();
        weighed.sort_unstable();
        weighed.into_iter().take(DEBUFFERS).map(|(_, candidate)| candidate).collect()
    }

    /// Moves to the back anyone who has too many of her own character ahead of her.
    fn spread(&self, order: &mut [usize]) {
        let mut seen = BTreeMap::new();
        let mut is_surplus = |&candidate: &usize| {
            let runner = self.runner(candidate);
            let count = seen.entry(runner.character.ok_or(&runner.name)).or_insert(0);
            *count += 1;
            *count > MOST_OF_A_CHARACTER
        };
        let (surplus, kept): (Vec<usize>, Vec<usize>) = order.iter().partition(|it| is_surplus(it));
        order.copy_from_slice(&[kept, surplus].concat());
    }

    /// The teams that differ from this one by one of `bench` in one of these places, or by one style.
    fn swaps(&self, team: Team, places: &[usize], bench: &[usize]) -> Vec<Team> {
        let swapped = |place: usize, candidate: usize| {
            let mut other = team;
            other[place] = candidate;
            other
        };
        let restyled = (0..self.candidates.len()).filter_map(|candidate| {
            let is_her = |&member: &usize| self.candidates[member].row == self.candidates[candidate].row;
            Some(swapped(team.iter().position(is_her)?, candidate))
        });
        let benched = places.iter().flat_map(|&place| bench.iter().map(move |&other| (place, other)));
        benched.map(|(place, other)| swapped(place, other)).chain(restyled).collect()
    }

    /// Those that are allowed, each once.
    fn distinct(&self, mut teams: Vec<Team>) -> Vec<Team> {
        let mut seen = BTreeSet::new();
        teams.retain(|team| self.is_allowed(team) && seen.insert(BTreeSet::from(*team)));
        teams
    }
}

struct Picker<'a> {
    roster: &'a Selection,
    search: Search<'a, Teams>,
    effort: Effort,
    scale: &'a dyn Fn(u64) -> u64,
}

impl Picker<'_> {
    fn pick(&mut self) -> ControlFlow<()> {
        let roster = self.roster;
        self.search.progress.stage = "Ranking the runners";
        let order = self.rank_singly()?;
        let singly = roster.first_three(&order).expect("the roster was checked");
        let aces = &order[..ACES.min(order.len())];

        self.search.progress.stage = "Trying debuffers and pacemakers";
        let leads = |&&it: &&usize| matches!(roster.runner(it).style, Style::Front | Style::Runaway);
        let pacemakers = order.iter().filter(leads).take(PACEMAKERS);
        let helpers: Vec<usize> = aces.iter().chain(pacemakers).copied().chain(roster.debuffers()).collect();
        let last = TEAM_SIZE - 1;
        let mut teams = self.race([vec![singly], roster.swaps(singly, &[last], &helpers)].concat(), 8)?;

        self.search.progress.stage = "Swapping members";
        let thirds = teams.iter().take(8).map(|team| team[last]);
        let bench: Vec<usize> = thirds.chain(aces.iter().copied().take(9)).collect();
        for _ in 1..SWAP_ROUNDS {
            teams.truncate(6);
            teams.extend(roster.swaps(teams[0], &[0, 1, 2], &bench));
            teams = self.race(teams, 8)?;
        }

        self.search.progress.stage = "Racing the finalists";
        teams.truncate(2 * LISTED);
        let mut teams = self.contest(roster.distinct(teams), (LISTED, (self.scale)(FINAL_RACES)), 0.25)?;
        teams.truncate(LISTED);
        self.conclude(teams, singly)
    }

    /// Every candidate, best first. Three run in each race, and each is measured against the rivals alone.
    fn rank_singly(&mut self) -> ControlFlow<(), Vec<usize>> {
        let roster = self.roster;
        let mut order: Vec<usize> = (0..roster.candidates.len()).collect();
        order.sort_by_key(|&candidate| Reverse(roster.candidates[candidate].entrant.strength));
        let mut scores = vec![Moments::default(); order.len()];
        let sample = |race: &LockedRace, outcome: Outcome| {
            let best = opponents(race, &outcome, 0).first().copied();
            [0, 1, 2].map(|entry| {
                let pair = outcome.of_entry(entry).zip(best);
                pair.map_or(Fixed::ZERO, |(her, best)| {
                    soft_win(lengths_ahead(her, best, race.rules().length()), 3.0)
                })
            })
        };
        let sizes = halves(order.len().min(MOST_RANKED), ACES);
        for &size in &sizes {
            let races = (self.scale)(RANKING_RACES) / (sizes.len() * size.div_ceil(TEAM_SIZE)) as u64;
            let batch = self.search.next_batch(races);
            // New teammates each round, so that nobody owes her rank to the same two.
            let mut mixed = order[..size].to_vec();
            let mut dice = Dice::new(&batch.seed_of(u64::MAX));
            mixed.sort_by_cached_key(|_| dice.below(usize::MAX));
            let trio = |first: usize| [0, 1, 2].map(|step| mixed[(first + step) % size]);
            let trios: Vec<Team> = (0..size).step_by(TEAM_SIZE).map(trio).collect();
            let fixtures = roster.bare_fixtures(&trios);
            let tally = |_, samples: &[[Fixed; TEAM_SIZE]]| {
                mixed.iter().zip(samples.as_flattened()).for_each(|(&it, &score)| scores[it].add(score));
            };
            self.search.run(batch, &fixtures[0], &fixtures[1..].iter().collect::<Vec<_>>(), sample, tally)?;
            order[..size].sort_by(|&a, &b| scores[b].mean().total_cmp(&scores[a].mean()));
            roster.spread(&mut order[..size]);
            self.show(roster.first_three(&order).expect("the roster was checked"))?;
        }
        Continue(order)
    }

    /// One round of swaps. The first team is the best so far.
    fn race(&mut self, teams: Vec<Team>, keep: usize) -> ControlFlow<(), Vec<Team>> {
        self.contest(self.roster.distinct(teams), (keep, (self.scale)(SWAP_RACES)), 1.0)
    }

    /// The teams, best first.
    fn contest(
        &mut self,
        teams: Vec<Team>,
        spend: (usize, u64),
        softness: f64,
    ) -> ControlFlow<(), Vec<Team>> {
        let fixtures = self.roster.bare_fixtures(&teams);
        let score = |race: &LockedRace, outcome: &Outcome| {
            soft_win(lead(race, outcome, 0).unwrap_or_default(), softness)
        };
        let order = self.search.rank(teams, &fixtures, spend, score)?;
        self.show(order[0])?;
        Continue(order)
    }

    /// Makes this team the answer so far.
    fn show(&mut self, members: Team) -> ControlFlow<()> {
        if self.search.progress.answer.as_ref().is_none_or(|shown| shown.best[0].members != members) {
            let fixture = [self.roster.fixture(&members)];
            let odds = judge(&mut self.search, self.effort.early(), &fixture, 0)?.remove(0).odds;
            let best = vec![TeamOdds { members, odds, adds: None }];
            self.search.progress.answer = Some(Teams { best, singly: None });
        }
        Continue(())
    }

    fn conclude(&mut self, teams: Vec<Team>, singly: Team) -> ControlFlow<()> {
        self.search.progress.stage = "Measuring on fresh seeds";
        let teams = self.roster.distinct([vec![singly], teams].concat());
        let fixtures: Vec<Fixture> = teams.iter().map(|team| self.roster.fixture(team)).collect();
        let mut judged: Vec<_> =
            teams.into_iter().zip(judge(&mut self.search, self.effort.fresh, &fixtures, 0)?).collect();
        let singly = TeamOdds { members: singly, odds: judged[0].1.odds.clone(), adds: None };
        judged.sort_by(|(_, Judged { odds: a, .. }), (_, Judged { odds: b, .. })| {
            b.side.wins.hits.cmp(&a.side.wins.hits).then(b.side.lead.mean().total_cmp(&a.side.lead.mean()))
        });
        let singly = Some((singly, judged[0].1.wins.estimate()));
        let listed = judged.into_iter().take(LISTED);
        let best =
            listed.map(|(members, judged)| TeamOdds { members, odds: judged.odds, adds: None }).collect();
        let mut answer = Teams { best, singly };
        self.search.progress.stage = "Measuring what each member adds";
        for place in 0..answer.best.len() {
            self.search.progress.answer = Some(answer.clone());
            answer.best[place].adds = Some(self.adds(answer.best[place].members)?);
        }
        self.search.progress.answer = Some(answer);
        Continue(())
    }

    fn adds(&mut self, team: Team) -> ControlFlow<(), [Estimate; TEAM_SIZE]> {
        // She keeps the field's size and everyone's gate as they were, and stays out of the way.
        let no_hoper =
            Entrant { runner: Runner::new("No-hoper", Style::End, Stats::from_fn(|_| 300)), strength: 0 };
        let without = |gone: Option<usize>| {
            let member =
                |it: usize| if gone == Some(it) { &no_hoper } else { &self.roster.candidates[it].entrant };
            self.roster.bare_fixture(team.map(member))
        };
        let fixtures = [None, Some(team[0]), Some(team[1]), Some(team[2])].map(without);
        let judged = judge(&mut self.search, self.effort.part(ADDS_PART), &fixtures, 0)?;
        Continue([1, 2, 3].map(|place| judged[place].wins.estimate() * -1.0))
    }
}
