//! The work that all seeds of one race share.

use super::skills::{SkillPlan, check_skill};
use super::stats::Build;
use super::{Uma, hp, speed};
use crate::terrain::{Stretch, stretches};
use crate::traffic::columns::{Along, Pace, along_from, pace};
use crate::units::{Fixed, Metres, MetresPerSecond, Seconds};
use crate::{
    Conditions, Course, MAX_SKILLS_PER_RUNNER, RAW_STATS, RaceError, Runner, SKILL_LEVELS, Stat, UmaField,
};
use strum::VariantArray;

pub struct UmaPlan {
    pub(super) course: Course,
    pub(super) conditions: Conditions,
    pub(super) field: UmaField,
    pub(super) stretches: Vec<Stretch>,
    pub(super) base_speed: MetresPerSecond,
    /// The pace at which running would cost nothing.
    pub(super) effortless_pace: Pace,
    pub(super) ground_drain: Fixed,
    /// A section's length, rounded down as position keeping does.
    pub(super) whole_section: Metres,
    pub(super) keep_until: Metres,
    /// 1 over the widest lane.
    pub(super) per_widest_lane: Fixed,
    /// The start of the straight after the final corner. Without those there are no duels.
    pub(super) duels_from: Along,
    pub(super) has_fixed_lanes: bool,
    /// Whether any skill is tried before the rest.
    pub(super) has_priority: bool,
    /// By row of the card.
    pub(super) builds: Vec<Build>,
    pub(super) skills: Vec<Vec<SkillPlan>>,
}

impl UmaPlan {
    pub fn new(course: &Course, conditions: Conditions, field: &UmaField) -> Result<Self, RaceError> {
        field.runners.iter().try_for_each(check_runner)?;
        field.skills.iter().try_for_each(check_skill)?;
        let whole_section = course.section_start(1).floor();
        let mut plan = Self {
            course: course.clone(),
            conditions,
            field: field.clone(),
            stretches: stretches(course, course.widest_lane()),
            base_speed: speed::base_speed(course.distance()),
            effortless_pace: pace::<Uma>(speed::base_speed(course.distance()) - hp::BASE_EFFORT),
            ground_drain: hp::ground_factor(course.surface, conditions.ground),
            whole_section,
            keep_until: whole_section * 10,
            per_widest_lane: course.widest_lane().recip(),
            duels_from: course
                .final_corner()
                .and(course.last_straight_start())
                .map_or(Along::MAX, along_from),
            has_fixed_lanes: course.has_fixed_lanes(),
            has_priority: field.skills.iter().any(|skill| skill.priority),
            builds: field
                .runners
                .iter()
                .map(|runner| Build::new(runner, course, conditions, field))
                .collect(),
            skills: Vec::new(),
        };
        plan.skills =
            (0..field.runners.len()).map(|entry| plan.plan_skills(entry)).collect::<Result<_, _>>()?;
        Ok(plan)
    }

    /// Skills state their times for 1000 m.
    pub(super) fn scale_time(&self, time: Seconds) -> Seconds {
        time * i64::from(self.course.distance_m) / 1000
    }
}

fn check_runner(runner: &Runner) -> Result<(), RaceError> {
    let fail = |problem| Err(RaceError::Runner { runner: runner.name.clone(), problem });
    if let Some(&stat) = Stat::VARIANTS.iter().find(|&&stat| !RAW_STATS.contains(&runner.stats[stat])) {
        return fail(format!("{stat} {} is out of range: use 1 to 3000", runner.stats[stat]));
    }
    if runner.skills.len() > MAX_SKILLS_PER_RUNNER {
        return fail(format!("{} skills is past the limit of {MAX_SKILLS_PER_RUNNER}", runner.skills.len()));
    }
    match runner.skills.iter().find(|skill| !SKILL_LEVELS.contains(&skill.level)) {
        Some(skill) => fail(format!("skill {} has level {}: use 1 to 10", skill.id, skill.level)),
        None => Ok(()),
    }
}
