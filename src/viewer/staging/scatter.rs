//! Scatter for scenery and particles: the same key always rolls the same numbers.

use bevy::math::Vec3;

pub struct Scatter(u32);

impl Scatter {
    pub fn new(key: u32) -> Self {
        Self(key).with(0)
    }

    pub fn named(name: &str) -> Self {
        name.bytes().fold(Self::new(0), |scatter, byte| scatter.with(byte.into()))
    }

    /// Other scatter, for a part of what these stand for.
    pub fn with(mut self, key: u32) -> Self {
        Self(self.roll() ^ key.wrapping_mul(0x85eb_ca6b))
    }

    fn roll(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        let mixed = (self.0 ^ (self.0 >> 16)).wrapping_mul(0x21f0_aaad);
        let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x735a_2d97);
        mixed ^ (mixed >> 15)
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.roll() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A point in the cube from -1 to 1.
    pub fn offset(&mut self) -> Vec3 {
        Vec3::new(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.roll() as usize % count
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
