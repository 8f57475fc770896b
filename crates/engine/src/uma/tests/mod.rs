//! Single rules, each on a field that is set out by hand.

mod contests;
mod lanes;
mod position_keep;
mod speed;
mod worked_examples;

use std::sync::Arc;

use fearless_simd::Level;

use super::*;
use crate::luck::{Knowledge, Known, KnownRolls, Purpose, Stream};
use crate::traffic::columns::{across, along, pace};
use crate::{Conditions, Course, Frame, Runner, Span, Stats, Straight, StraightKind, Style, UmaField};

const STATS: Stats = Stats { speed: 1000, stamina: 1500, power: 1000, guts: 600, wit: 800 };

fn span(start_m: i32, end_m: i32) -> Span {
    Span { start: start_m * 100, end: end_m * 100 }
}

/// 2400 m, so that a section is 100 m. It has marks but no bends, so that no ground is lost.
fn course() -> Course {
    let straights = vec![Straight { span: span(2000, 2400), kind: StraightKind::Stand }];
    let corners = vec![span(100, 300), span(1700, 2000)];
    Course { distance_m: 2400, lane_max: 15_000, corners, straights, ..Course::default() }
}

fn field(styles: &[Style]) -> UmaField {
    UmaField {
        runners: styles.iter().map(|&style| Runner::new("", style, STATS)).collect(),
        ..UmaField::default()
    }
}

/// A race in which nothing comes of any roll but those that a test has pass.
struct Staged {
    plan: UmaPlan,
    race: UmaRace,
    /// Each runner's distance, and her lane in runners' lanes. She is put there before every tick.
    spots: Vec<(Metres, Fixed)>,
}

impl Staged {
    fn on(course: &Course, field: &UmaField, passing: &[(u8, Purpose)]) -> Self {
        let plan = UmaPlan::new(course, Conditions::default(), field).unwrap();
        let stalls: Vec<_> =
            (0..field.runners.len()).map(|entry| Stall { entry, gate: entry as u8 + 1 }).collect();
        let passes = |&(gate, purpose): &(u8, Purpose)| {
            (0..400).map(move |number| Stream::of(gate, purpose).at(number))
        };
        let rolls: KnownRolls =
            passing.iter().flat_map(passes).map(|it| (it, Known::exactly(Fixed::ZERO))).collect();
        let mut luck = Luck::new(&0.into(), stalls.len() as u8);
        luck.know(Arc::new(rolls), Knowledge::Fitting);
        let race = UmaRace::with_luck(&plan, &0.into(), &stalls, Detail::Result, luck, Script::default());
        let mut staged = Self { plan, race, spots: Vec::new() };
        staged.run(20);
        staged
    }

    fn of(styles: &[Style]) -> Self {
        Self::on(&course(), &field(styles), &[])
    }

    /// Sets the field out, out of any position-keep mode, and lets its phases and places catch up.
    fn at(mut self, spots: &[(&str, &str)]) -> Self {
        self.move_to(spots);
        self.run(3);
        for runner in self.race.traffic.field {
            self.race.racer_mut(runner).end_rush();
        }
        self
    }

    fn move_to(&mut self, spots: &[(&str, &str)]) {
        self.spots =
            spots.iter().map(|&(distance, lanes)| (Fixed::lit(distance), Fixed::lit(lanes))).collect();
    }

    fn set_speed(&mut self, runner: usize, speed: &str) {
        let speed = pace::<Uma>(Fixed::lit(speed));
        (self.race.strides.own_paces[runner], self.race.traffic.paces[runner]) = (speed, speed);
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            for (runner, &(distance, lanes)) in self.spots.iter().enumerate() {
                self.race.traffic.distances[runner] = along(distance);
                self.race.traffic.lanes[runner] = across(Uma::LANE * lanes);
            }
            self.race.tick(&self.plan);
        }
    }

    /// After one more tick.
    fn next(&mut self, runner: usize) -> Frame {
        self.run(1);
        self.race.frame(&self.plan, runner)
    }

    /// How many more ticks it takes until something holds of her, up to 400.
    fn ticks_until(&mut self, runner: usize, holds: impl Fn(&Frame) -> bool) -> Option<usize> {
        (1..=400).find(|_| holds(&self.next(runner)))
    }
}

#[track_caller]
fn assert_near(found: impl Into<Fixed>, expected: &str, tolerance: &str) {
    let found = found.into();
    assert!(found.dist(Fixed::lit(expected)) <= Fixed::lit(tolerance), "{found} is not {expected}");
}

#[test]
fn every_processor_runs_the_same_race() {
    let styles = [Style::Front, Style::Pace, Style::Late, Style::End].repeat(5);
    let bends = vec![crate::Bend { span: span(1700, 2000), angle_millidegrees: 150_000 }];
    let plan =
        UmaPlan::new(&Course { bends, ..course() }, Conditions::default(), &field(&styles[..18])).unwrap();
    let stalls: Vec<_> = (0..18).map(|entry| Stall { entry, gate: entry as u8 + 1 }).collect();
    let results = |level| {
        let mut race = UmaRace::new(&plan, &4.into(), &stalls, Detail::Result);
        race.traffic.level = level;
        while race.tick(&plan) {}
        race.results(&plan)
    };
    let mut levels = vec![Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [Level::new().as_sse4_2().map(Level::Sse4_2), Level::new().as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    for level in levels {
        assert_eq!(results(level), results(Level::new()), "{level:?}");
    }
}
