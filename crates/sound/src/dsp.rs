//! The parts that the sounds are made from.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, vec2};

/// Left and right, from -1 to 1.
pub type Sample = Vec2;

pub fn from_decibels(level_db: f32) -> f32 {
    10_f32.powf(level_db / 20.0)
}

/// From 0 at `from` to 1 at `to`, with a gentle start and end. `to` may be the smaller.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The gains that put a sound between -1 (left) and 1 (right) at even loudness. The middle is 1 and 1.
pub fn pan(side: f32) -> Sample {
    vec2((1.0 - side).sqrt(), (1.0 + side).sqrt())
}

/// Xorshift: the same noise on every machine.
pub struct Noise(u32);

impl Noise {
    pub fn new(seed: u32) -> Self {
        Self(seed.wrapping_add(1).wrapping_mul(0x9e37_79b9) | 1)
    }

    /// From -1 to 1.
    #[inline]
    pub fn white(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 as i32 as f32 / i32::MAX as f32
    }

    #[inline]
    pub fn stereo(&mut self) -> Sample {
        vec2(self.white(), self.white())
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.white() + 1.0) / 2.0
    }
}

/// A two-pole state-variable filter, which stays stable while it is retuned.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    gain: f32,
    damping: f32,
    scale: f32,
    state: [Sample; 2],
}

impl Filter {
    pub fn new(cutoff_hz: f32, q: f32, rate_hz: f32) -> Self {
        let mut filter = Self { damping: 1.0 / q, ..Self::default() };
        filter.tune(cutoff_hz, rate_hz);
        filter
    }

    pub fn tune(&mut self, cutoff_hz: f32, rate_hz: f32) {
        self.gain = (PI * (cutoff_hz / rate_hz).min(0.45)).tan();
        self.scale = 1.0 / (1.0 + self.gain * (self.gain + self.damping));
    }

    #[inline]
    fn step(&mut self, input: Sample) -> (Sample, Sample) {
        let band = (self.state[0] + (input - self.state[1]) * self.gain) * self.scale;
        let low = self.state[1] + band * self.gain;
        self.state = [band * 2.0 - self.state[0], low * 2.0 - self.state[1]];
        (low, band * self.damping)
    }

    #[inline]
    pub fn low(&mut self, input: Sample) -> Sample {
        self.step(input).0
    }

    #[inline]
    pub fn band(&mut self, input: Sample) -> Sample {
        self.step(input).1
    }
}

/// A phase from 0 to 1, read as a wave. A step is a frequency over the sample rate.
#[derive(Clone, Copy, Default)]
pub struct Oscillator(pub f32);

impl Oscillator {
    #[inline]
    fn advance(&mut self, step: f32) -> f32 {
        self.0 += step;
        if self.0 >= 1.0 {
            self.0 -= 1.0;
        }
        self.0
    }

    /// Within 0.1 % of a sine, at a part of the cost.
    #[inline]
    pub fn sine(&mut self, step: f32) -> f32 {
        let x = 1.0 - 2.0 * self.advance(step);
        let parabola = 4.0 * x * (1.0 - x.abs());
        parabola * (0.775 + 0.225 * parabola.abs())
    }

    /// A sawtooth with its edge rounded, so that it does not alias.
    #[inline]
    pub fn saw(&mut self, step: f32) -> f32 {
        let phase = self.advance(step);
        let rounding = if phase < step {
            -(1.0 - phase / step) * (1.0 - phase / step)
        } else if phase > 1.0 - step {
            ((phase - 1.0) / step + 1.0) * ((phase - 1.0) / step + 1.0)
        } else {
            0.0
        };
        2.0 * phase - 1.0 - rounding
    }
}

/// A level that falls from 1, by a factor of e in the time given.
pub struct Decay {
    level: f32,
    factor: f32,
}

impl Decay {
    pub fn new(time_s: f32, rate_hz: f32) -> Self {
        Self { level: 1.0, factor: (-1.0 / (time_s * rate_hz)).exp() }
    }

    #[inline]
    pub fn level(&mut self) -> f32 {
        // The floor keeps it out of the denormal range, where arithmetic is slow.
        self.level = (self.level * self.factor).max(1e-9);
        self.level
    }
}

/// A sound in the making.
pub struct Take {
    pub rate_hz: f32,
    pub samples: Vec<Sample>,
}

impl Take {
    pub fn silent(length_s: f32, rate_hz: f32) -> Self {
        Self { rate_hz, samples: vec![Sample::ZERO; (length_s * rate_hz) as usize] }
    }

    pub fn length_s(&self) -> f32 {
        self.samples.len() as f32 / self.rate_hz
    }

    /// Mixes in `wave`, which is given the seconds since `at_s`. It comes in over `attack_s` and goes out over
    /// the last `release_s`, so that it cannot click.
    #[inline]
    pub fn add(&mut self, span: Span, mut wave: impl FnMut(f32) -> Sample) {
        let first = ((span.at_s * self.rate_hz) as usize).min(self.samples.len());
        let count = ((span.length_s * self.rate_hz) as usize).min(self.samples.len() - first);
        let (step_s, rise, fall) = (1.0 / self.rate_hz, 1.0 / span.attack_s, 1.0 / span.release_s);
        let length_s = count as f32 * step_s;
        let mut index = 0.0;
        for sample in &mut self.samples[first..first + count] {
            let time_s = index * step_s;
            let edge = (time_s * rise).min((length_s - time_s) * fall).min(1.0);
            *sample += wave(time_s) * (edge * edge * (3.0 - 2.0 * edge));
            index += 1.0;
        }
    }

    /// Adds a hall: four delays that feed each other, losing their treble as they go.
    pub fn reverberate(&mut self, wet: f32) {
        const DELAYS_S: [f32; 4] = [0.0371, 0.0497, 0.0613, 0.0797];
        let longest = (DELAYS_S[3] * self.rate_hz) as usize;
        let delays = DELAYS_S.map(|delay_s| (delay_s * self.rate_hz) as usize);
        let mut lines = vec![glam::Vec4::ZERO; longest + self.samples.len()];
        let (mut dulled, dulling) = (glam::Vec4::ZERO, 1.0 - (-22_000.0 / self.rate_hz).exp());
        for (index, sample) in self.samples.iter_mut().enumerate() {
            let now = longest + index;
            let echoes = glam::vec4(
                lines[now - delays[0]].x,
                lines[now - delays[1]].y,
                lines[now - delays[2]].z,
                lines[now - delays[3]].w,
            );
            dulled += (echoes - dulled) * dulling;
            let fed_back = (dulled - dulled.element_sum() * 0.5) * 0.72;
            lines[now] = fed_back + glam::vec4(sample.x, sample.y, -sample.y, sample.x) + 1e-12;
            *sample += vec2(dulled.x + dulled.z, dulled.y - dulled.w) * wet;
        }
        let tail = ((0.2 * self.rate_hz) as usize).min(self.samples.len());
        for (from_end, sample) in self.samples.iter_mut().rev().take(tail).enumerate() {
            *sample *= from_end as f32 / tail as f32;
        }
    }

    /// Folds the end over the start, so that it repeats with no seam.
    pub fn into_loop(mut self, overlap_s: f32) -> Self {
        let overlap = (overlap_s * self.rate_hz) as usize;
        let end = self.samples.split_off(self.samples.len() - overlap);
        for (index, (sample, end)) in self.samples.iter_mut().zip(end).enumerate() {
            let (rising, falling) = (FRAC_PI_2 * index as f32 / overlap as f32).sin_cos();
            *sample = *sample * rising + end * falling;
        }
        self
    }

    pub fn with_peak(self, peak_db: f32) -> Self {
        let peak = self.samples.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs().max_element()));
        self.scaled(from_decibels(peak_db) / peak)
    }

    pub fn with_rms(self, rms_db: f32) -> Self {
        let energy: f64 = self.samples.iter().map(|sample| f64::from(sample.length_squared())).sum();
        let rms = (energy / (2 * self.samples.len()) as f64).sqrt() as f32;
        self.scaled(from_decibels(rms_db) / rms)
    }

    fn scaled(mut self, gain: f32) -> Self {
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        self
    }
}

/// When a part of a [`Take`] sounds.
#[derive(Clone, Copy)]
pub struct Span {
    pub at_s: f32,
    pub length_s: f32,
    pub attack_s: f32,
    pub release_s: f32,
}

impl Span {
    /// Struck: it starts at once and has died away by the end.
    pub fn struck(at_s: f32, length_s: f32) -> Self {
        Self { at_s, length_s, attack_s: 0.003, release_s: length_s / 3.0 }
    }

    pub fn held(at_s: f32, length_s: f32, attack_s: f32, release_s: f32) -> Self {
        Self { at_s, length_s, attack_s, release_s }
    }

    pub fn whole(take: &Take) -> Self {
        Self::held(0.0, take.length_s(), 1e-4, 1e-4)
    }
}
