//! Which moment each frame of an export shows.

use std::ops::{Range, RangeInclusive};

use anyhow::ensure;

pub const FRAME_RATES: RangeInclusive<u32> = 1..=240;
pub const SPEEDS: RangeInclusive<f64> = 0.05..=16.0;

/// An unbroken run of frames, evenly spaced in race time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub from_s: f64,
    /// Race seconds from one frame to the next.
    pub step_s: f64,
    pub frames: u32,
    /// Who it is about, unless the user follows someone.
    pub subject: Option<usize>,
}

impl Cut {
    pub fn still(at_s: f64) -> Self {
        Self { from_s: at_s, step_s: 0.0, frames: 1, subject: None }
    }

    /// The range's end is left out, so that clips of adjoining ranges join without a repeated frame.
    pub fn clip(range_s: Range<f64>, speed: f64, fps: u32) -> anyhow::Result<Self> {
        let Range { start, end } = range_s;
        ensure!(start < end, "the clip must end ({end:.2} s) after it starts ({start:.2} s)");
        ensure!(SPEEDS.contains(&speed), "choose a speed from {} to {}", SPEEDS.start(), SPEEDS.end());
        let step_s = speed / f64::from(fps);
        Ok(Self {
            from_s: start,
            step_s,
            frames: (((end - start) / step_s).round() as u32).max(1),
            subject: None,
        })
    }

    pub fn times_s(self) -> impl Iterator<Item = f32> {
        (0..self.frames).map(move |frame| (self.from_s + self.step_s * f64::from(frame)) as f32)
    }
}
