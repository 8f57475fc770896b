//! A coarse copy of where everyone is, laid out so that the field is searched many runners to an
//! instruction. A search may name too many, never too few; exact tests then decide.

use wide::{CmpGt, i16x16};

use super::RunnerSet;
use crate::MAX_RUNNERS;
use crate::units::{Metres, MetresPerSecond};

/// A runner goes for those whom she would catch within this many seconds.
pub const CATCH_UP_SECONDS: i64 = 15;
const GROUP: usize = 16;
const GROUPS: usize = MAX_RUNNERS.div_ceil(GROUP);

/// In 1/32 m, rounded down. It wraps, and differences are right up to 1024 m: more than any search
/// reaches, with all that two runners can part in [`CATCH_UP_SECONDS`].
fn coarse(distance: Metres) -> i16 {
    (distance.to_bits() >> 27) as i16
}

#[derive(Clone)]
pub struct Outlook {
    now: [[i16; GROUP]; GROUPS],
    /// Where each would be after [`CATCH_UP_SECONDS`] at her present speed.
    soon: [[i16; GROUP]; GROUPS],
    field: RunnerSet,
}

impl Outlook {
    pub fn new(field_size: usize) -> Self {
        Self { now: Default::default(), soon: Default::default(), field: (0..field_size).collect() }
    }

    pub fn place(&mut self, runner: usize, distance: Metres, speed: MetresPerSecond) {
        self.now.as_flattened_mut()[runner] = coarse(distance);
        self.soon.as_flattened_mut()[runner] = coarse(distance + speed * CATCH_UP_SECONDS);
    }

    /// Those from `nearest` to `furthest` ahead of `runner`.
    #[inline(always)]
    pub fn ahead(&self, runner: usize, nearest: Metres, furthest: Metres) -> RunnerSet {
        self.search(runner, nearest, furthest, |_| i16x16::splat(-1))
    }

    /// Of those, the ones whom she is catching.
    #[inline(always)]
    pub fn catching(&self, runner: usize, nearest: Metres, furthest: Metres) -> RunnerSet {
        let beyond_her = i16x16::splat(self.soon.as_flattened()[runner].wrapping_add(1));
        self.search(runner, nearest, furthest, |group| i16x16::new(self.soon[group]) - beyond_her)
    }

    /// `also` is negative for those who pass a further test.
    #[inline(always)]
    fn search(
        &self,
        runner: usize,
        nearest: Metres,
        furthest: Metres,
        also: impl Fn(usize) -> i16x16,
    ) -> RunnerSet {
        // Moving the start of the range to the lowest number leaves one comparison to make.
        let origin = self.now.as_flattened()[runner].wrapping_add(coarse(nearest)).wrapping_sub(i16::MIN);
        let (origin, end) = (i16x16::splat(origin), i16x16::splat(i16::MIN + coarse(furthest - nearest) + 3));
        let among = |group: usize| {
            (end.cmp_gt(i16x16::new(self.now[group]) - origin) & also(group)).move_mask() as u32
        };
        let beyond_first = if self.field.0 >> GROUP == 0 { 0 } else { among(1) << GROUP };
        RunnerSet((among(0) | beyond_first) & self.field.0)
    }
}
