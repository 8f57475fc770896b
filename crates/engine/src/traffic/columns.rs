//! The field as columns of 32-bit numbers, so that one instruction works on many runners.
//!
//! Only whole-number instructions are used, and every processor gives the same bits for those.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;

use super::{RunnerSet, Size};
use crate::units::{Fixed, Metres, MetresPerSecond, Widths};

/// The length of a column: whole blocks of any size.
const ROOM: usize = crate::MAX_RUNNERS.next_power_of_two();
const OWN_BITS: Column = {
    let (mut bits, mut runner) = ([0; ROOM], 0);
    while runner < ROOM {
        (bits[runner], runner) = (1 << runner, runner + 1);
    }
    Column(bits)
};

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
pub struct Column([i32; ROOM]);

impl Column {
    pub const fn filled(value: i32) -> Self {
        Self([value; ROOM])
    }

    /// For a column that holds a set of other runners for each.
    pub fn set_of(&self, runner: usize) -> RunnerSet {
        RunnerSet(self[runner].cast_unsigned())
    }

    /// The sets of all these runners together.
    pub fn union_of(&self, runners: RunnerSet) -> RunnerSet {
        runners.fold(RunnerSet::default(), |all, runner| all | self.set_of(runner))
    }
}

impl Index<usize> for Column {
    type Output = i32;

    fn index(&self, runner: usize) -> &i32 {
        &self.0[runner % ROOM]
    }
}

impl IndexMut<usize> for Column {
    fn index_mut(&mut self, runner: usize) -> &mut i32 {
        &mut self.0[runner % ROOM]
    }
}

/// For each runner another runner, kept as the places of her four bytes in a column.
#[derive(Clone, Default)]
pub struct Pointers(Column);

impl Pointers {
    pub fn point(&mut self, runner: usize, to: usize) {
        self.0[runner] = i32::from_le_bytes([0, 1, 2, 3].map(|byte| 4 * to as u8 + byte));
    }
}

/// A block's part of a column.
pub type Values<V> = <V as Simd>::i32s;
/// For each runner of a block, whether something holds.
pub type Flags<V> = <V as Simd>::mask32s;

/// As many neighbouring gates as the instructions `V` work on at once.
#[derive(Clone, Copy)]
pub struct Block<V> {
    simd: V,
    first: usize,
}

impl<V: Simd> Block<V> {
    const SIZE: usize = <Values<V> as SimdBase<V>>::LEN;

    /// Calls `work` on each block of a field, and joins the sets that it returns.
    #[inline(always)]
    pub fn each(simd: V, field: RunnerSet, mut work: impl FnMut(Self) -> Flags<V>) -> RunnerSet {
        // Most fields fit the first block, which runs faster when its place is known.
        let mut block = Self { simd, first: 0 };
        let mut found = block.members(work(block));
        while u64::from(field.0) >> (block.first + Self::SIZE) != 0 {
            block.first = (block.first + Self::SIZE) % ROOM;
            found |= block.members(work(block));
        }
        found & field
    }

    #[inline(always)]
    pub fn get(self, column: &Column) -> Values<V> {
        Values::<V>::from_slice(self.simd, &column.0[self.first & (ROOM - Self::SIZE)..][..Self::SIZE])
    }

    /// Each runner's neighbour in the next gate.
    #[inline(always)]
    pub fn get_next(self, column: &Column) -> Values<V> {
        self.get(column).slide::<1>(Self { first: self.first + Self::SIZE, ..self }.get(column))
    }

    /// For each runner, the value of the other runner whom `whose` points her to.
    #[inline(always)]
    pub fn look_up(self, column: &Column, whose: &Pointers) -> Values<V> {
        if 2 * Self::SIZE == ROOM {
            let (first, second) =
                (Self { first: 0, ..self }.get(column), Self { first: Self::SIZE, ..self }.get(column));
            first.concat_swizzle_dyn(second, self.get(&whose.0).to_bytes())
        } else {
            Values::<V>::from_fn(self.simd, |index| {
                column[usize::from(whose.0[self.first + index] as u8 / 4)]
            })
        }
    }

    #[inline(always)]
    pub fn put(self, column: &mut Column, values: Values<V>) {
        values.store_slice(&mut column.0[self.first & (ROOM - Self::SIZE)..][..Self::SIZE]);
    }

    #[inline(always)]
    pub fn all(self, value: i32) -> Values<V> {
        Values::<V>::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn flags(self, set: RunnerSet) -> Flags<V> {
        Flags::<V>::from_bitmask(self.simd, (self.among(set).0 >> self.first).into())
    }

    #[inline(always)]
    pub fn members(self, flags: Flags<V>) -> RunnerSet {
        RunnerSet((flags.to_bitmask() as u32) << self.first)
    }

    /// Each runner as a set of one.
    #[inline(always)]
    pub fn own_bits(self) -> Values<V> {
        self.get(&OWN_BITS)
    }

    pub fn simd(self) -> V {
        self.simd
    }

    /// Those of a set who are in this block.
    pub fn among(self, set: RunnerSet) -> RunnerSet {
        RunnerSet(set.0 & RunnerSet::before(Self::SIZE).0 << self.first)
    }

    /// Whether each value is from `low` to `high`, in one comparison.
    #[inline(always)]
    pub fn within(self, values: Values<V>, low: i32, high: i32) -> Flags<V> {
        (values + i32::MIN.wrapping_sub(low)).simd_lt(i32::MIN.wrapping_add(high - low + 1))
    }

    /// Rounds, and does not just drop, the bits that it shifts out.
    #[inline(always)]
    pub fn shift(self, values: Values<V>, bits: u32) -> Values<V> {
        (values + (1 << (bits - 1))) >> bits
    }

    /// `values` where the flag holds, and otherwise 0.
    #[inline(always)]
    pub fn only(self, flags: Flags<V>, values: Values<V>) -> Values<V> {
        flags.select(values, self.all(0))
    }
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
