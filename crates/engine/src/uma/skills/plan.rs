//! A runner's skills, compiled once for a race.

use super::comparison::LiveTerm;
use super::history::Timers;
use super::random_terms::{Lottery, ROLLS_PER_TERM};
use super::region::Region;
use super::watch::WIT_CHECK;
use super::{fixed_terms, place_terms};
use crate::luck::{Purpose, Stream};
use crate::skill::{Alternative, Condition, Keyword, PASSIVE, Skill, Term};
use crate::uma::UmaPlan;
use crate::units::{Metres, TenThousandths};
use crate::{Course, RaceError, Span};

const MOST_ALTERNATIVES: usize = 2;
const MOST_EFFECTS: usize = 3;
const MOST_TERMS: usize = 256;
/// 2000, in the ability's unit.
const LARGEST_VALUE: u32 = 20_000_000;
/// 1000 s for each 1000 m.
const LONGEST_TIME: TenThousandths = 10_000_000;

pub fn check_skill(skill: &Skill) -> Result<(), RaceError> {
    let fail = |problem: &str| Err(RaceError::Skill { id: skill.id, problem: problem.into() });
    if !(1..=MOST_ALTERNATIVES).contains(&skill.alternatives.len()) {
        return fail("give it one or two alternatives");
    }
    for alternative in &skill.alternatives {
        let clauses =
            alternative.precondition.iter().chain([&alternative.condition]).flat_map(|it| &it.clauses);
        if clauses.map(|terms| terms.len().max(1)).sum::<usize>() > MOST_TERMS {
            return fail("keep its conditions to 256 terms");
        }
        if alternative.effects.len() > MOST_EFFECTS {
            return fail("give each alternative three effects at most");
        }
        if alternative.effects.iter().any(|effect| effect.value.unsigned_abs() > LARGEST_VALUE) {
            return fail("keep each effect's value within 2000 of zero");
        }
        if !(PASSIVE..=LONGEST_TIME).contains(&alternative.duration)
            || !(0..=LONGEST_TIME).contains(&alternative.cooldown)
        {
            return fail("keep its duration and cooldown between 0 and 1000 s");
        }
    }
    Ok(())
}

/// One copy of a skill that a runner owns.
pub struct SkillPlan {
    /// Its index in the field's skills.
    pub(super) definition: usize,
    pub(super) id: u32,
    pub(super) priority: bool,
    pub(super) level: u8,
    /// How many copies she owns before this one.
    pub(super) copy: u8,
    /// Those that can hold in this race, in the order that they are tried.
    pub(super) clauses: Vec<Clause>,
    /// A term that rules one of the others out.
    pub(super) ruled_out_by: Option<Term>,
    /// Those that its conditions and values read.
    pub(super) timers: Timers,
}

impl SkillPlan {
    pub(super) fn stream(&self, gate: u8, purpose: Purpose) -> Stream {
        Stream { gate, purpose, skill: self.id, copy: self.copy }
    }
}

impl Term {
    /// Whether the seed rolls for it.
    pub(super) fn is_random(self, course: &Course) -> bool {
        self.keyword == Keyword::RandomLot || Lottery::of(self, course).is_some()
    }
}

impl Alternative {
    /// Whether it fires on its own, after the skill's other alternative.
    pub(super) fn follows_other(&self) -> bool {
        let follows = |term: &Term| {
            term.keyword == Keyword::IsActivateOtherSkillDetail && term.comparison.holds(1, term.value)
        };
        self.condition.clauses.iter().flatten().any(follows)
    }
}

/// The first occasion of a skill's random term with this index. Each has its own, after the wit check's.
pub(super) fn first_occasion(index: usize) -> u32 {
    WIT_CHECK + 1 + index as u32 * ROLLS_PER_TERM
}

/// Terms that must all hold.
pub(super) struct Clause {
    pub alternative: u8,
    pub is_precondition: bool,
    /// Whether its alternative has a precondition.
    pub needs_precondition: bool,
    /// Whether its alternative follows the other.
    pub follows_other: bool,
    /// Where it can hold under some seed.
    pub region: Region,
    /// The last term that cut the region down.
    pub placed_by: Option<Term>,
    pub drawn: Vec<DrawnTerm>,
    pub tests: Vec<LiveTerm>,
}

/// A term that the seed settles, with the first of its occasions.
pub(super) struct DrawnTerm {
    pub term: Term,
    pub lottery: Option<Lottery>,
    pub occasion: u32,
}

struct Compiler<'a> {
    plan: &'a UmaPlan,
    entry: usize,
    skill: &'a Skill,
    /// How many random terms came before.
    random_terms: usize,
    ruled_out_by: Option<Term>,
}

impl Compiler<'_> {
    fn clauses(&mut self) -> Vec<Clause> {
        let mut all = Vec::new();
        for (alternative, index) in self.skill.alternatives.iter().zip(0..) {
            let needs_precondition = alternative.precondition.is_some();
            let mut compile = |condition: &Condition, is_precondition| -> Vec<Clause> {
                let clauses = condition.clauses.iter().filter_map(|terms| self.clause(terms));
                clauses
                    .map(|clause| Clause {
                        alternative: index,
                        is_precondition,
                        needs_precondition,
                        follows_other: alternative.follows_other(),
                        ..clause
                    })
                    .collect()
            };
            let before = alternative.precondition.as_ref().map(|precondition| compile(precondition, true));
            let clauses = compile(&alternative.condition, false);
            if !clauses.is_empty() && before.as_ref().is_none_or(|before| !before.is_empty()) {
                all.extend(before.into_iter().flatten().chain(clauses));
            }
        }
        all
    }

    /// `None` if it cannot hold in this race.
    fn clause(&mut self, terms: &[Term]) -> Option<Clause> {
        let mut clause = Clause {
            alternative: 0,
            is_precondition: false,
            needs_precondition: false,
            follows_other: false,
            region: Region::of(Metres::ZERO..self.plan.course.distance()),
            placed_by: None,
            drawn: Vec::new(),
            tests: Vec::new(),
        };
        let mut ruled_out_by = None;
        for &term in terms {
            if ruled_out_by.is_none() && !self.add_term(&mut clause, term) {
                ruled_out_by = Some(term);
            }
            self.random_terms += usize::from(term.is_random(&self.plan.course));
        }
        if let Some(term) = ruled_out_by {
            self.ruled_out_by.get_or_insert(term);
            return None;
        }
        clause.tests.sort_by_key(LiveTerm::cost);
        Some(clause)
    }

    /// Returns whether the clause can still hold.
    fn add_term(&self, clause: &mut Clause, term: Term) -> bool {
        if let Some(holds) = fixed_terms::holds(term, self.plan, self.entry, self.skill.id) {
            return holds;
        }
        let lottery = Lottery::of(term, &self.plan.course);
        let region =
            lottery.as_ref().map(Lottery::reach).or_else(|| place_terms::region(term, &self.plan.course));
        if lottery.is_some() || matches!(term.keyword, Keyword::RandomLot | Keyword::PostNumber) {
            clause.drawn.push(DrawnTerm { term, lottery, occasion: first_occasion(self.random_terms) });
        } else if region.is_none() || place_terms::is_also_live(term.keyword) {
            clause.tests.push(LiveTerm::new(term, self.plan.field.runners.len()));
        }
        if let Some(region) = region {
            clause.region = clause.region.intersect(&region);
            clause.placed_by = Some(term);
        }
        !clause.region.is_empty()
    }
}

impl UmaPlan {
    fn compiler<'a>(&'a self, entry: usize, skill: &'a Skill) -> Compiler<'a> {
        Compiler { plan: self, entry, skill, random_terms: 0, ruled_out_by: None }
    }

    pub(in crate::uma) fn plan_skills(&self, entry: usize) -> Result<Vec<SkillPlan>, RaceError> {
        let runner = &self.field.runners[entry];
        let plan_one = |(index, owned): (usize, &crate::OwnedSkill)| {
            let definition =
                self.field.skills.iter().position(|skill| skill.id == owned.id).ok_or_else(|| {
                    RaceError::Runner {
                        runner: runner.name.clone(),
                        problem: format!("skill {} is not defined", owned.id),
                    }
                })?;
            let mut compiler = self.compiler(entry, &self.field.skills[definition]);
            let clauses = compiler.clauses();
            let copy = runner.skills[..index].iter().filter(|earlier| earlier.id == owned.id).count() as u8;
            let read =
                clauses.iter().flat_map(|clause| &clause.tests).filter_map(|test| Timers::read_by(test.term));
            let timers = Timers::scaling(&self.field.skills[definition]) | read.collect();
            Ok(SkillPlan {
                definition,
                id: owned.id,
                priority: self.field.skills[definition].priority,
                level: owned.level,
                copy,
                timers,
                clauses,
                ruled_out_by: compiler.ruled_out_by,
            })
        };
        runner.skills.iter().enumerate().map(plan_one).collect()
    }

    pub fn skill_reach(&self, entry: usize, skill: &Skill) -> Vec<Span> {
        let clauses =
            self.compiler(entry, skill).clauses().into_iter().filter(|clause| !clause.is_precondition);
        let reach: Region = clauses.flat_map(|clause| clause.region.0).collect();
        let centimetres = |metres: Metres| (metres * 100).round().to_num();
        reach
            .0
            .iter()
            .map(|range| Span { start: centimetres(range.start), end: centimetres(range.end) })
            .collect()
    }
}
