//! Seeded random races, with everything that a card can hold.

use furlong_engine::skill::*;
use furlong_engine::*;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use strum::VariantArray;

use crate::support::*;

pub struct Generator(ChaCha8Rng);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn stat(&mut self) -> u16 {
        let any = 1 + self.below(2000) as u16;
        self.pick(&[1, 2000, any, any, any, any])
    }

    fn condition(&mut self) -> Condition {
        use Comparison::*;
        let term = |it: &mut Self| Term {
            keyword: it.pick(Keyword::VARIANTS),
            comparison: it.pick(&[Equal, Equal, NotEqual, Less, AtMost, Greater, AtLeast, AtLeast]),
            value: it.pick(&[0, 1, 1, 1, 2, 3, 50, 400, -1, i32::MAX, i32::MIN]),
        };
        Condition {
            clauses: (0..=self.below(2)).map(|_| (0..=self.below(2)).map(|_| term(self)).collect()).collect(),
        }
    }

    fn effect(&mut self) -> Effect {
        Effect {
            ability: self.pick(Ability::VARIANTS),
            value: self.pick(&[0, 550, 3500, -2500, 10_000, -10_000, 400_000, 20_000_000, -20_000_000]),
            scaling: self.pick(ValueScaling::VARIANTS),
            target: Target::from_codes(self.below(25), self.below(6)).unwrap_or_default(),
            repeat: (self.below(8) == 0).then(|| Repeat { on: self.pick(RepeatOn::VARIANTS), limit: 3 }),
        }
    }

    fn skill(&mut self, id: u32) -> Skill {
        let alternative = |it: &mut Self| Alternative {
            precondition: (it.below(4) == 0).then(|| it.condition()),
            condition: it.condition(),
            duration: it.pick(&[PASSIVE, 0, 9_000, 30_000, 10_000_000]),
            duration_scaling: it.pick(DurationScaling::VARIANTS),
            cooldown: it.pick(&[0, 1, 300_000, ONCE_A_RACE]),
            effects: (0..it.below(4)).map(|_| it.effect()).collect(),
        };
        let alternatives = (0..=self.below(2)).map(|_| alternative(self)).collect();
        Skill {
            id,
            name: String::new(),
            rarity: self.pick(Rarity::VARIANTS),
            wit_check: self.below(2) == 0,
            green: self.below(2) == 0,
            priority: self.below(8) == 0,
            alternatives,
        }
    }

    fn runner(&mut self, skills: &[Skill]) -> Runner {
        let mut runner = Runner::new("", self.pick(Style::VARIANTS), Stats::from_fn(|_| self.stat()));
        let [distance, surface, style] = [(); 3].map(|()| self.pick(Aptitude::VARIANTS));
        runner.aptitudes = Aptitudes { distance, surface, style };
        (runner.mood, runner.team, runner.player) =
            (self.pick(Mood::VARIANTS), self.pick(&[None, Some(1), Some(2)]), self.below(9) == 0);
        let owned = |it: &mut Self| OwnedSkill {
            id: skills[it.below(skills.len() as u32) as usize].id,
            level: 1 + it.below(10) as u8,
        };
        runner.skills = (0..self.below(12)).map(|_| owned(self)).collect();
        runner
    }

    fn horse(&mut self) -> Horse {
        let [rating, speed, stamina, burst] = [(); 4].map(|()| (self.stat() * 3 / 40).max(1) as u8);
        Horse {
            speed,
            stamina,
            burst,
            temperament: self.below(101) as u8,
            condition: self.below(101) as u8,
            trip_m: self.pick(&[None, Some(0), Some(1600), Some(u32::MAX)]),
            going: Some(self.pick(Ground::VARIANTS)),
            ride: self.pick(Ride::VARIANTS),
            career_runs: self.below(20),
            potential: self.pick(&[None, Some(1), Some(90)]),
            ..Horse::new(self.below(100).to_string(), rating, self.pick(Tactic::VARIANTS))
        }
    }

    fn course(&mut self) -> Course {
        let distance_m = self.pick(&[400, 1000, 1400, 2000, 2000, 2500, 6000]);
        let slopes = vec![slope(0, 150, self.pick(&[-20, -1, 2, 20])), slope(700, 1100, self.pick(&[-2, 1]))];
        let lane_max = self.pick(&[5_000, 11_000, 15_000]);
        Course {
            distance_m,
            slopes,
            lane_max,
            surface: self.pick(Surface::VARIANTS),
            threshold_stats: vec![Stat::Power],
            ..oval()
        }
    }

    pub fn race(&mut self, rules: Rules) -> LockedRace {
        let size = 1 + self.below(18);
        let field = match rules {
            Rules::Uma => {
                let skills: Vec<_> = (201_611..201_641).map(|id| self.skill(id)).collect();
                let runners = (0..size).map(|_| self.runner(&skills)).collect();
                Field::Uma(UmaField {
                    era: self.pick(Era::VARIANTS),
                    career: self.below(4) == 0,
                    runners,
                    skills,
                })
            }
            Rules::Classic => Field::Classic(ClassicField {
                handicap: self.below(2) == 0,
                plain_course: self.below(4) == 0,
                horses: (0..size).map(|_| self.horse()).collect(),
            }),
        };
        let conditions = Conditions {
            ground: self.pick(Ground::VARIANTS),
            weather: self.pick(Weather::VARIANTS),
            ..Conditions::default()
        };
        LockedRace { course: self.course(), conditions, field }
    }
}

fn check_invariants(race: &LockedRace, seed: u64) {
    let prepared = Prepared::new(race).unwrap();
    let timeline = prepared.record(&seed.into());
    let outcome = timeline.outcome.as_ref().unwrap();
    assert_eq!(&prepared.run(&seed.into()), outcome, "recording changed race {seed}");

    let order = outcome.finishing_order();
    assert!(
        order.iter().zip(1..).all(|(&runner, place)| outcome.runners[runner].place == place),
        "race {seed}"
    );
    assert!(order.is_sorted_by_key(|&runner| outcome.runners[runner].time), "race {seed}");
    for (runner, starter) in timeline.starters.iter().enumerate() {
        assert!(timeline.at(timeline.last_tick())[runner].distance >= race.course.distance_m, "race {seed}");
        for (before, now) in steps(&timeline, runner) {
            assert!(now.distance >= before.distance, "race {seed}");
            assert!(now.lane >= 0 && now.lane <= timeline.widest_lane, "race {seed}");
            assert!(now.hp >= 0 && now.hp <= starter.max_hp, "race {seed}");
        }
    }
    let named = |miss: &Miss| !matches!(&miss.reason, MissReason::Impossible { term } | MissReason::Condition { term, .. } if term.is_empty());
    assert!(timeline.misses.iter().all(named), "race {seed}");
}

#[test]
fn every_uma_race_ends_in_order_on_the_track() {
    (0..120).for_each(|seed| check_invariants(&Generator::new(seed).race(Rules::Uma), seed));
}

#[test]
fn every_classic_race_ends_in_order_on_the_track() {
    (0..60).for_each(|seed| check_invariants(&Generator::new(seed).race(Rules::Classic), seed));
}

/// The first tick at which a race differs once everything is worked out on every tick.
fn first_tick_changed_by_shortcuts(race: &Prepared, seed: u64) -> Option<u32> {
    let (mut live, mut thorough) = race.start(&seed.into());
    live.forget_shortcuts();
    while live.step(&mut thorough) {
        live.forget_shortcuts();
    }
    assert_eq!(thorough.outcome, Some(race.run(&seed.into())), "race {seed}");
    let usual = race.record(&seed.into());
    (0..usual.tick_count()).find(|&tick| usual.at(tick) != thorough.at(tick))
}

#[test]
fn skipping_what_is_not_due_or_stale_changes_nothing() {
    for seed in 200..260 {
        let race = Prepared::new(&Generator::new(seed).race(Rules::Uma)).unwrap();
        assert_eq!(first_tick_changed_by_shortcuts(&race, seed), None, "race {seed}");
    }
}

#[test]
fn a_branched_run_equals_the_same_run_from_the_gate() {
    let mut changed = 0;
    for seed in 300..340 {
        let mut generator = Generator::new(seed);
        let mut base = generator.race(Rules::Uma);
        let Field::Uma(field) = &mut base.field else { unreachable!() };
        // These two would send every variant back to the gate.
        for effect in
            field.skills.iter_mut().flat_map(|it| &mut it.alternatives).flat_map(|it| &mut it.effects)
        {
            if seed % 4 > 0
                && (effect.scaling == ValueScaling::SkillCount || effect.ability == Ability::FireGoldSkills)
            {
                (effect.scaling, effect.ability) = (ValueScaling::Direct, Ability::TargetSpeed);
            }
        }
        let variant = |index: u32| {
            let mut race = base.clone();
            let Field::Uma(field) = &mut race.field else { unreachable!() };
            let mut skill = generator.skill(index + 1);
            let place = generator.pick(&["phase>=1", "phase_random==2", "distance_rate>=40", "corner!=0"]);
            for clause in skill.alternatives.iter_mut().flat_map(|it| &mut it.condition.clauses) {
                clause.push(place.parse().unwrap());
            }
            let row = generator.below(field.runners.len() as u32) as usize;
            field.runners[row].skills.push(OwnedSkill { id: skill.id, level: 1 });
            field.runners[row].stats.guts = if index == 0 { 500 } else { field.runners[row].stats.guts };
            field.skills.insert(0, skill);
            Prepared::new(&race).unwrap()
        };
        let (variants, base): (Vec<_>, _) = ((0..8).map(variant).collect(), Prepared::new(&base).unwrap());
        let from_the_gate: Vec<_> =
            [&base].into_iter().chain(&variants).map(|race| race.run(&seed.into())).collect();
        assert!(base.run_with_variants(&variants, &seed.into()) == from_the_gate, "race {seed}");
        changed += from_the_gate[2..].iter().filter(|outcome| **outcome != from_the_gate[0]).count();
    }
    assert!(changed > 50, "{changed}");
}

#[test]
fn every_keyword_runs() {
    let probes = Keyword::VARIANTS
        .iter()
        .flat_map(|keyword| [format!("{keyword}==1"), format!("{keyword}<2&phase==3")]);
    let scenario = probes
        .zip((0..9).cycle())
        .fold(Scenario::nine(), |scenario, (term, row)| scenario.skill(row, probe(&term)));
    let timeline = scenario.record(0);
    assert_eq!(timeline.activations.len() + timeline.misses.len(), 2 * Keyword::VARIANTS.len());
}
