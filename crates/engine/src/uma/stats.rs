//! From the stats on the card to the stats that a runner races on.

use strum::VariantArray;

use crate::units::{Fixed, StatPoints};
use crate::{Aptitude, Conditions, Course, Era, Ground, Mood, Runner, Stat, Stats, Sum, Surface, UmaField};

/// Only half of what lies above this counts.
pub const OVERCAP: StatPoints = fx!(1200);
pub const MAX: StatPoints = fx!(2000);
const CAREER_BONUS: StatPoints = fx!(400);
/// The track that had no threshold stats on Global before July 2026.
const OI: u32 = 10101;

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

fn team_bonus(rank: Option<u8>) -> StatPoints {
    StatPoints::from_num(match rank {
        Some(1..=5) => 50,
        Some(6..=10) => 30,
        Some(11..=15) => 20,
        Some(16..=20) => 10,
        _ => 0,
    })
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
fn threshold_bonus(thresholds: &[Stat], base: &Stats<StatPoints>) -> Fixed {
    let bonus = |&stat: &Stat| {
        fx!(0.05) * (1 + [300, 600, 900].iter().filter(|&&step| base[stat] > step).count() as i64)
    };
    thresholds.iter().map(bonus).sum::<Fixed>() / thresholds.len().max(1) as i64
}

fn bounded(stat: StatPoints) -> StatPoints {
    stat.clamp(StatPoints::ONE, MAX)
}

/// A runner's stats before any skill.
pub struct Build {
    /// After the overcap and mood. The wit check and course thresholds read these.
    pub base: Stats<StatPoints>,
    /// The base stats with the halved points given back. What lies above 1200 here feeds conserve power and the limit break.
    pub unhalved: Stats<StatPoints>,
    /// After the course, the ground, her style aptitude and the career bonus, and not yet bounded.
    pub adjusted: Stats<StatPoints>,
    /// The named steps from each raw stat to the adjusted one.
    steps: Stats<Vec<(&'static str, StatPoints)>>,
}

impl Build {
    pub fn new(runner: &Runner, course: &Course, conditions: Conditions, field: &UmaField) -> Self {
        let mood = mood_factor(runner.mood);
        let raw = Stats::from_fn(|stat| StatPoints::from_num(runner.stats[stat]));
        let halved = Stats::from_fn(|stat| raw[stat] - (raw[stat] - OVERCAP).max(StatPoints::ZERO) / 2);
        let team = team_bonus(runner.team_rank);
        let base = Stats::from_fn(|stat| bounded((halved[stat] + team) * mood));
        let thresholds = if field.era == Era::EarlyGlobal && course.track_id == OI {
            &[]
        } else {
            &course.threshold_stats[..]
        };
        let steps = Stats::from_fn(|stat| {
            let (name, share) = match stat {
                Stat::Wit => ("Style aptitude", style_aptitude(runner.aptitudes.style) - Fixed::ONE),
                Stat::Speed => ("Course thresholds", threshold_bonus(thresholds, &base)),
                _ => ("", Fixed::ZERO),
            };
            vec![
                ("On the card", raw[stat]),
                ("Halved above 1200", halved[stat] - raw[stat]),
                ("Team rank", team),
                ("Mood", base[stat] - halved[stat] - team),
                (name, base[stat] * share),
                ("Ground", ground_modifier(stat, course.surface, conditions.ground)),
                ("Career", if field.career { CAREER_BONUS } else { StatPoints::ZERO }),
            ]
        });
        let adjusted = Stats::from_fn(|stat| steps[stat].iter().map(|step| step.1).sum());
        Self { base, unhalved: Stats::from_fn(|stat| base[stat] + raw[stat] - halved[stat]), adjusted, steps }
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
