//! Small races to test with.

use furlong_engine::skill::*;
use furlong_engine::units::{Fixed, Reading};
use furlong_engine::*;

pub const STATS: Stats = Stats { speed: 1000, stamina: 1000, power: 1000, guts: 600, wit: 800 };

pub fn fx(decimal: &str) -> Fixed {
    Fixed::lit(decimal)
}

#[track_caller]
pub fn assert_near(found: impl Into<Fixed>, expected: &str, tolerance: &str) {
    let found = found.into();
    assert!(found.dist(fx(expected)) <= fx(tolerance), "{found} is not within {tolerance} of {expected}");
}

pub fn span(start_m: i32, end_m: i32) -> Span {
    Span { start: start_m * 100, end: end_m * 100 }
}

pub fn straight(distance_m: u32) -> Course {
    let straights = vec![Straight { span: span(0, distance_m as i32), kind: StraightKind::Stand }];
    Course { distance_m, lane_max: 15_000, turn: Turn::Left, straights, ..Course::default() }
}

/// 2000 m, flat: a back straight, a half-turn from 900 to 1500 m in two corners, and the run home.
pub fn oval() -> Course {
    Course {
        corners: vec![span(900, 1200), span(1200, 1500)],
        straights: vec![
            Straight { span: span(0, 900), kind: StraightKind::Back },
            Straight { span: span(1500, 2000), kind: StraightKind::Stand },
        ],
        bends: vec![Bend { span: span(900, 1500), angle_millidegrees: 180_000 }],
        ..straight(2000)
    }
}

pub fn slope(start_m: i32, end_m: i32, percent: i32) -> Slope {
    Slope { span: span(start_m, end_m), gradient: percent * 10_000 }
}

pub fn effect(ability: Ability, value: &str) -> Effect {
    let value = (fx(value) * 10_000).round().to_num();
    Effect { ability, value, scaling: ValueScaling::Direct, target: Target::Herself, repeat: None }
}

/// Lasts 3 s for each 1000 m, and fires once.
pub fn form(condition: &str, effects: impl Into<Vec<Effect>>) -> Alternative {
    Alternative {
        precondition: None,
        condition: condition.parse().unwrap(),
        duration: 30_000,
        duration_scaling: DurationScaling::Direct,
        cooldown: ONCE_A_RACE,
        effects: effects.into(),
    }
}

pub fn passive(effect: Effect) -> Alternative {
    Alternative { duration: PASSIVE, ..form("always==1", [effect]) }
}

/// A skill that changes nothing in the race, to see when a condition holds.
pub fn probe(condition: &str) -> Alternative {
    form(condition, [effect(Ability::CarnivalPoints, "0")])
}

#[derive(Clone)]
pub struct Scenario {
    pub course: Course,
    pub day: Conditions,
    pub field: UmaField,
}

impl Scenario {
    /// Like runners of these styles, in gates 1, 2 and so on of the [`oval`].
    pub fn of(styles: &[Style]) -> Self {
        let runner = |(&style, gate)| Runner {
            gate: Some(gate),
            popularity: gate,
            ..Runner::new(format!("No. {gate}"), style, STATS)
        };
        let field = UmaField { runners: styles.iter().zip(1..).map(runner).collect(), ..UmaField::default() };
        Self { course: oval(), day: Conditions::default(), field }
    }

    /// A lone pace chaser, who has nobody to keep position with.
    pub fn solo() -> Self {
        Self::of(&[Style::Pace])
    }

    pub fn nine() -> Self {
        use Style::*;
        Self::of(&[Front, Pace, Late, End, Front, Pace, Late, End, Pace])
    }

    pub fn on(self, course: Course) -> Self {
        Self { course, ..self }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn runner(self, row: usize, change: impl FnOnce(&mut Runner)) -> Self {
        self.with(|scenario| change(&mut scenario.field.runners[row]))
    }

    pub fn everyone(self, change: impl FnMut(&mut Runner)) -> Self {
        self.with(|scenario| scenario.field.runners.iter_mut().for_each(change))
    }

    /// Gives a runner a new skill with no wit check. Ids count from 1.
    pub fn skill(self, row: usize, form: Alternative) -> Self {
        self.skill_as(row, form, |_| {})
    }

    pub fn skill_as(mut self, row: usize, form: Alternative, change: impl FnOnce(&mut Skill)) -> Self {
        let id = self.field.skills.len() as u32 + 1;
        let mut skill = Skill {
            id,
            name: format!("Skill {id}"),
            rarity: Rarity::White,
            wit_check: false,
            green: false,
            priority: false,
            alternatives: vec![form],
        };
        change(&mut skill);
        self.field.runners[row].skills.push(OwnedSkill { id: skill.id, level: 1 });
        self.field.skills.push(skill);
        self
    }

    /// Nobody rushes.
    pub fn calm(self) -> Self {
        (0..self.field.runners.len()).fold(self, |scenario, row| {
            scenario.skill_as(row, passive(effect(Ability::RushedChance, "-2000")), |skill| skill.id += 1000)
        })
    }

    pub fn lock(&self) -> LockedRace {
        LockedRace {
            course: self.course.clone(),
            conditions: self.day,
            field: Field::Uma(self.field.clone()),
        }
    }

    pub fn prepare(&self) -> Prepared {
        Prepared::new(&self.lock()).unwrap()
    }

    pub fn record(&self, seed: u64) -> Timeline {
        self.prepare().record(&seed.into())
    }

    pub fn records(&self, seeds: u64) -> impl Iterator<Item = Timeline> + use<> {
        let race = self.prepare();
        (0..seeds).map(move |seed| race.record(&seed.into()))
    }

    /// One runner's results.
    pub fn results(&self, row: usize, seeds: u64) -> impl Iterator<Item = RunnerOutcome> + use<> {
        let race = self.prepare();
        (0..seeds).map(move |seed| race.run(&seed.into()).of_entry(row).unwrap().clone())
    }

    pub fn result(&self, row: usize) -> RunnerOutcome {
        self.results(row, 1).next().unwrap()
    }
}

/// A runner's first frame at or past a distance.
pub fn at(timeline: &Timeline, runner: usize, distance_m: i32) -> Frame {
    *timeline.frames_of(runner).find(|frame| frame.distance >= distance_m).unwrap()
}

/// A runner's frames, each with the one before it.
pub fn steps(timeline: &Timeline, runner: usize) -> impl Iterator<Item = (&Frame, &Frame)> + Clone {
    timeline.frames_of(runner).zip(timeline.frames_of(runner).skip(1))
}

/// HP a second that she spent between two frames, over what running at that speed costs plainly.
pub fn drain_factor(timeline: &Timeline, (before, now): (&Frame, &Frame)) -> Fixed {
    let base: Reading = now.target[SpeedTerm::Base];
    let effort = Fixed::from(now.speed - now.speed_bonus - base) + fx("12");
    Fixed::from(before.hp - now.hp) / timeline.tick_length / (effort * effort * 20 / 144)
}

/// The ticks at which a runner was in a state.
pub fn ticks_in(timeline: &Timeline, runner: usize, state: States) -> Vec<u32> {
    timeline
        .frames_of(runner)
        .zip(0..)
        .filter(|(frame, _)| frame.states.contains(state))
        .map(|(_, tick)| tick)
        .collect()
}
