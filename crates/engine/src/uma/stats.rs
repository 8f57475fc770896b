//! From the stats on the card to the stats that a runner races on.

use strum::VariantArray;

use crate::units::{Fixed, StatPoints};
use crate::{Aptitude, Conditions, Course, Ground, Mood, Runner, Stat, Stats, Sum, Surface};

/// Only half of what lies above this counts.
pub const OVERCAP: StatPoints = fx!(1200);
pub const MAX: StatPoints = fx!(2000);
const CAREER_BONUS: StatPoints = fx!(400);

/// Looks up a table that runs from S to G.
pub fn by_aptitude(table: [Fixed; 8], aptitude: Aptitude) -> Fixed {
    table[Aptitude::S as usize - aptitude as usize]
}

pub fn style_aptitude(aptitude: Aptitude) -> Fixed {
    by_aptitude(table![1.1, 1, 0.85, 0.75, 0.6, 0.4, 0.2, 0.1], aptitude)
}

fn mood_factor(mood: Mood) -> Fixed {
    table![0.96, 0.98, 1, 1.02, 1.04][mood as usize - 1]
}

fn ground_modifier(stat: Stat, surface: Surface, ground: Ground) -> StatPoints {
    StatPoints::from_num(match (stat, surface, ground) {
        (Stat::Speed, _, Ground::Heavy) => -50,
        (Stat::Power, Surface::Turf, Ground::Firm) => 0,
        (Stat::Power, Surface::Turf, _) | (Stat::Power, Surface::Dirt, Ground::Good) => -50,
        (Stat::Power, Surface::Dirt, _) => -100,
        _ => 0,
    })
}

/// The share of speed gained from the course's threshold stats.
fn threshold_bonus(course: &Course, base: &Stats<StatPoints>) -> Fixed {
    let bonus = |&stat: &Stat| {
        fx!(0.05) * (1 + [300, 600, 900].iter().filter(|&&step| base[stat] > step).count() as i64)
    };
    course.threshold_stats.iter().map(bonus).sum::<Fixed>() / course.threshold_stats.len().max(1) as i64
}

fn bounded(stat: StatPoints) -> StatPoints {
    stat.clamp(StatPoints::ONE, MAX)
}

/// A runner's stats before any skill.
pub struct Build {
    /// After the overcap and mood. The wit check and course thresholds read these.
    pub base: Stats<StatPoints>,
    /// After mood alone. What lies above 1200 here feeds conserve power and the limit break.
    pub unhalved: Stats<StatPoints>,
    /// After the course, the ground, her style aptitude and the career bonus, and not yet bounded.
    pub adjusted: Stats<StatPoints>,
    /// The named steps from each raw stat to the adjusted one.
    steps: Stats<Vec<(&'static str, StatPoints)>>,
}

impl Build {
    pub fn new(runner: &Runner, course: &Course, conditions: Conditions, career: bool) -> Self {
        let mood = mood_factor(runner.mood);
        let raw = Stats::from_fn(|stat| StatPoints::from_num(runner.stats[stat]));
        let halved = Stats::from_fn(|stat| raw[stat] - (raw[stat] - OVERCAP).max(StatPoints::ZERO) / 2);
        let base = Stats::from_fn(|stat| bounded(halved[stat] * mood));
        let steps = Stats::from_fn(|stat| {
            let (name, share) = match stat {
                Stat::Wit => ("Style aptitude", style_aptitude(runner.aptitudes.style) - Fixed::ONE),
                Stat::Speed => ("Course thresholds", threshold_bonus(course, &base)),
                _ => ("", Fixed::ZERO),
            };
            vec![
                ("On the card", raw[stat]),
                ("Halved above 1200", halved[stat] - raw[stat]),
                ("Mood", base[stat] - halved[stat]),
                (name, base[stat] * share),
                ("Ground", ground_modifier(stat, course.surface, conditions.ground)),
                ("Career", if career { CAREER_BONUS } else { StatPoints::ZERO }),
            ]
        });
        let adjusted = Stats::from_fn(|stat| steps[stat].iter().map(|step| step.1).sum());
        Self { base, unhalved: Stats::from_fn(|stat| raw[stat] * mood), adjusted, steps }
    }

    pub fn with_skills(&self, bonus: &Stats<StatPoints>) -> Stats<StatPoints> {
        Stats::from_fn(|stat| bounded(bounded(self.adjusted[stat]) + bonus[stat]))
    }

    /// Each final stat as the steps that made it, leaving out those that did nothing.
    pub fn sums(&self, bonus: &Stats<StatPoints>) -> Vec<Sum> {
        let last = self.with_skills(bonus);
        let sum = |(&stat, name): (&Stat, &str)| {
            let rest = [
                ("Skills", bonus[stat]),
                ("Limit of 1 to 2000", last[stat] - self.adjusted[stat] - bonus[stat]),
            ];
            Sum::of(name, self.steps[stat].iter().copied().chain(rest))
        };
        Stat::VARIANTS.iter().zip(["Speed", "Stamina", "Power", "Guts", "Wit"]).map(sum).collect()
    }
}
