//! The field as columns of 32-bit numbers, so that one instruction works on many runners.
//!
//! Only whole-number instructions are used, and every processor gives the same bits for those.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16};

use super::{RunnerSet, Size};
use crate::units::{Fixed, Metres, MetresPerSecond, Widths};

const BLOCK: usize = 16;
const BLOCKS: usize = crate::MAX_RUNNERS.div_ceil(BLOCK);

/// A distance along the course, in 2^-16 m.
pub type Along = i32;
/// A distance across the course, in 2^-20 widths.
pub type Across = i32;
/// A speed, in 2^-24 m a tick, so that a move needs no multiplication.
pub type Pace = i32;

/// `value` with this many bits after the point: rounded, and held so that a few can be added.
pub const fn narrow(value: Fixed, fraction_bits: u32) -> i32 {
    const LIMIT: i64 = 1 << 29;
    let bits = ((value.to_bits() >> (31 - fraction_bits)) + 1) >> 1;
    (if bits > LIMIT {
        LIMIT
    } else if bits < -LIMIT {
        -LIMIT
    } else {
        bits
    }) as i32
}

pub const fn widen(value: i32, fraction_bits: u32) -> Fixed {
    Fixed::from_bits((value as i64) << (32 - fraction_bits))
}

pub const fn along(distance: Metres) -> Along {
    narrow(distance, 16)
}

/// The first distance at or past a mark.
pub const fn along_from(mark: Metres) -> Along {
    along(mark.saturating_add(Fixed::from_bits((1 << 15) - 1)))
}

pub const fn metres(distance: Along) -> Metres {
    widen(distance, 16)
}

pub const fn across(lane: Widths) -> Across {
    narrow(lane, 20)
}

pub const fn widths(lane: Across) -> Widths {
    widen(lane, 20)
}

/// From metres or widths a second.
pub const fn pace<S: Size>(speed: Fixed) -> Pace {
    narrow(Fixed::from_bits(((speed.to_bits() as i128 * S::TICK.to_bits() as i128) >> 32) as i64), 24)
}

pub const fn speed_of<S: Size>(pace: Pace) -> MetresPerSecond {
    Fixed::from_bits((pace as i64 * const { Fixed::ONE.strict_div(S::TICK).to_bits() >> 8 }) >> 16)
}

/// One number for each runner, in gate order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Column([[i32; BLOCK]; BLOCKS]);

impl Column {
    pub const fn filled(value: i32) -> Self {
        Self([[value; BLOCK]; BLOCKS])
    }

    /// For a column that holds a set of other runners for each.
    pub fn set_of(&self, runner: usize) -> RunnerSet {
        RunnerSet(self[runner].cast_unsigned())
    }
}

impl Index<usize> for Column {
    type Output = i32;

    fn index(&self, runner: usize) -> &i32 {
        &self.0.as_flattened()[runner % (BLOCK * BLOCKS)]
    }
}

impl IndexMut<usize> for Column {
    fn index_mut(&mut self, runner: usize) -> &mut i32 {
        &mut self.0.as_flattened_mut()[runner % (BLOCK * BLOCKS)]
    }
}

/// A block's part of a column.
pub type Values<V> = i32x16<V>;
/// For each runner of a block, whether something holds.
pub type Flags<V> = mask32x16<V>;

/// Sixteen neighbouring gates, worked on together with the instructions `V`.
#[derive(Clone, Copy)]
pub struct Block<V> {
    simd: V,
    index: usize,
}

impl<V: Simd> Block<V> {
    /// Calls `work` on each block of a field, and joins the sets that it returns.
    #[inline(always)]
    pub fn each(simd: V, field: RunnerSet, mut work: impl FnMut(Self) -> Flags<V>) -> RunnerSet {
        let first = Self { simd, index: 0 };
        let mut found = first.members(work(first));
        if field.0 >> BLOCK != 0 {
            let second = Self { simd, index: 1 };
            found |= second.members(work(second));
        }
        found & field
    }

    #[inline(always)]
    pub fn get(self, column: &Column) -> Values<V> {
        Values::load_array_ref(self.simd, &column.0[self.index])
    }

    /// Each runner's neighbour in the next gate.
    #[inline(always)]
    pub fn get_next(self, column: &Column) -> Values<V> {
        self.get(column).slide::<1>(Values::load_array_ref(self.simd, &column.0[BLOCKS - 1]))
    }

    #[inline(always)]
    pub fn put(self, column: &mut Column, values: Values<V>) {
        values.store_array(&mut column.0[self.index]);
    }

    #[inline(always)]
    pub fn all(self, value: i32) -> Values<V> {
        Values::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn flags(self, set: RunnerSet) -> Flags<V> {
        Flags::from_bitmask(self.simd, u64::from(set.0 >> (self.index * BLOCK)) & 0xffff)
    }

    #[inline(always)]
    pub fn members(self, flags: Flags<V>) -> RunnerSet {
        RunnerSet((flags.to_bitmask() as u32) << (self.index * BLOCK))
    }

    /// `values` where the flag holds, and otherwise 0.
    #[inline(always)]
    pub fn only(self, flags: Flags<V>, values: Values<V>) -> Values<V> {
        flags.select(values, self.all(0))
    }
}

/// Whether each value is from `low` to `high`, in one comparison.
#[inline(always)]
pub fn within<V: Simd>(values: Values<V>, low: i32, high: i32) -> Flags<V> {
    (values + i32::MIN.wrapping_sub(low)).simd_le(i32::MIN.wrapping_add(high - low))
}

/// Runs `$body` on each block of the field, and gives the runners whom it flags.
macro_rules! for_blocks {
    ($simd:expr, $field:expr, |$block:ident| $body:expr) => {
        $crate::traffic::columns::Block::each(
            $simd,
            $field,
            #[inline(always)]
            |$block| $body,
        )
    };
}
pub(crate) use for_blocks;
