//! Scales and their figures.

use egui::Rangef;

/// The smallest of 1, 2 and 5 times a power of ten that is at least this.
pub fn round_step(least: f32) -> f32 {
    let power = 10f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// The multiples of `step` in a range.
pub fn multiples(range: Rangef, step: f32) -> impl Iterator<Item = f32> {
    ((range.min / step).ceil() as i32..=(range.max / step).floor() as i32)
        .map(move |count| count as f32 * step)
}
