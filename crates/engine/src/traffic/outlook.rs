//! A coarse copy of where everyone is, laid out so that the whole field is searched a few runners
//! to an instruction. It may name too many, never too few; exact tests then decide.

use super::RunnerSet;
use crate::MAX_RUNNERS;
use crate::units::{Metres, MetresPerSecond};

/// A runner goes for those whom she would catch within this many seconds.
pub const CATCH_UP_SECONDS: i64 = 15;
const GROUP: usize = 4;
const SLOTS: usize = MAX_RUNNERS.next_multiple_of(GROUP);
const NOWHERE: i32 = i32::MIN / 2;

/// In 1/4096 m, rounded down.
fn coarse(distance: Metres) -> i32 {
    (distance.to_bits() >> 20) as i32
}

#[derive(Clone)]
pub struct Outlook {
    now: [i32; SLOTS],
    /// Where each would be after [`CATCH_UP_SECONDS`] at her present speed.
    soon: [i32; SLOTS],
    field_size: usize,
}

impl Outlook {
    pub fn new(field_size: usize) -> Self {
        Self { now: [NOWHERE; SLOTS], soon: [NOWHERE; SLOTS], field_size }
    }

    pub fn place(&mut self, runner: usize, distance: Metres, speed: MetresPerSecond) {
        self.now[runner] = coarse(distance);
        self.soon[runner] = coarse(distance + speed * CATCH_UP_SECONDS);
    }

    /// Those from `nearest` to `furthest` ahead of `runner`.
    pub fn ahead(&self, runner: usize, nearest: Metres, furthest: Metres) -> RunnerSet {
        self.search(runner, nearest, furthest, i32::MAX)
    }

    /// Of those, the ones whom she is catching.
    pub fn catching(&self, runner: usize, nearest: Metres, furthest: Metres) -> RunnerSet {
        self.search(runner, nearest, furthest, self.soon[runner] + 1)
    }

    #[inline(always)]
    fn search(&self, runner: usize, nearest: Metres, furthest: Metres, soon_before: i32) -> RunnerSet {
        let (after, before) =
            (self.now[runner] + coarse(nearest) - 1, self.now[runner] + coarse(furthest) + 2);
        // Lengths that are known at compile time let the search be vectorised and unrolled.
        let among = |slots: usize| {
            (0..slots).fold(0, |found, other| {
                let hit =
                    (self.now[other] > after) & (self.now[other] < before) & (self.soon[other] < soon_before);
                found | (u32::from(hit).wrapping_neg() & 1 << other)
            })
        };
        RunnerSet(if self.field_size <= 3 * GROUP { among(3 * GROUP) } else { among(SLOTS) })
    }
}
