use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Sub};

/// Some of the field, by index in gate order. It iterates in that order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunnerSet(pub u32);

impl RunnerSet {
    pub fn of(runner: usize) -> Self {
        Self(1 << runner)
    }

    /// Those in the gates before hers.
    pub fn before(runner: usize) -> Self {
        Self((1 << runner) - 1)
    }

    pub fn set(&mut self, runner: usize, included: bool) {
        self.0 = self.0 & !(1 << runner) | u32::from(included) << runner;
    }

    pub fn insert(&mut self, runner: usize) {
        self.0 |= 1 << runner;
    }

    pub fn remove(&mut self, runner: usize) {
        self.0 &= !(1 << runner);
    }

    pub fn contains(self, runner: usize) -> bool {
        self.0 & (1 << runner) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for RunnerSet {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let first = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

impl FromIterator<usize> for RunnerSet {
    fn from_iter<I: IntoIterator<Item = usize>>(runners: I) -> Self {
        Self(runners.into_iter().fold(0, |bits, runner| bits | 1 << runner))
    }
}

impl BitOr for RunnerSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RunnerSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RunnerSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitXor for RunnerSet {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Sub for RunnerSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
