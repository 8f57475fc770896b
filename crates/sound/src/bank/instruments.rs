//! The band. Each player mixes one note into a take.

use crate::dsp::{Decay, Filter, Noise, Oscillator, Sample, Span, Take, pan};

#[derive(Clone, Copy)]
pub struct Note {
    pub at_s: f32,
    pub length_s: f32,
    pub hz: f32,
    pub gain: f32,
    /// From -1 (left) to 1.
    pub side: f32,
}

impl Note {
    fn gains(self) -> Sample {
        pan(self.side) * self.gain
    }
}

/// Reads a name such as `F#4` or `Bb3`.
pub fn pitch_hz(name: &str) -> f32 {
    let (letter, octave) = name.split_at(name.len() - 1);
    let semitone = "C C# D Eb E F F# G G# A Bb B".split(' ').position(|known| known == letter);
    let (semitone, octave) =
        semitone.zip(octave.parse::<usize>().ok()).expect("our own notes are spelt right");
    440.0 * ((12 * octave + semitone) as f32 / 12.0 - 4.75).exp2()
}

/// Two players, slightly apart in pitch and place.
pub fn strings(take: &mut Take, note: Note) {
    let (step, gains) = (note.hz / take.rate_hz, note.gains());
    let (mut left, mut right) = (Oscillator(0.1), Oscillator(0.6));
    let mut body = Filter::new(1300.0, 0.6, take.rate_hz);
    take.add(Span::held(note.at_s, note.length_s + 0.22, 0.16, 0.3), |_| {
        body.low(Sample::new(left.saw(step * 0.9972), right.saw(step * 1.0028))) * gains
    });
}

/// It brightens as it is blown, and a long note gains vibrato.
pub fn brass(take: &mut Take, note: Note) {
    let (rate_hz, step, gains) = (take.rate_hz, note.hz / take.rate_hz, note.gains());
    let [mut first, mut second, mut vibrato] = [0.0, 0.15, 0.0].map(Oscillator);
    let (mut bore, mut count) = (Filter::new(note.hz, 0.75, rate_hz), 0);
    take.add(Span::held(note.at_s, note.length_s + 0.03, 0.025, 0.08), |time_s| {
        if count % 32 == 0 {
            let breath = (time_s / 0.05).min(1.0) * (0.72 + 0.28 * (-time_s * 5.0).exp());
            bore.tune(note.hz + (700.0 + 2.6 * note.hz) * breath, rate_hz);
        }
        count += 1;
        let step = step * (1.0 + 0.004 * (time_s * 2.0).min(1.0) * vibrato.sine(5.4 / rate_hz));
        let [near, far] = [first.saw(step * 0.9985), second.saw(step * 1.002)];
        bore.low(Sample::new(near + 0.5 * far, 0.5 * near + far)) * gains
    });
}

pub fn flute(take: &mut Take, note: Note) {
    let (rate_hz, step, gains) = (take.rate_hz, note.hz / take.rate_hz, note.gains());
    let [mut first, mut second, mut third, mut vibrato] = [Oscillator(0.0); 4];
    take.add(Span::held(note.at_s, note.length_s + 0.04, 0.04, 0.1), |time_s| {
        let waver = (time_s * 2.5).min(1.0) * vibrato.sine(5.0 / rate_hz);
        let step = step * (1.0 + 0.004 * waver);
        let tone = first.sine(step) + 0.3 * second.sine(2.0 * step) + 0.1 * third.sine(3.0 * step);
        gains * (tone * (1.0 + 0.08 * waver))
    });
}

/// Each partial is a multiple of the pitch, a level, and a share of the note's length in which it dies.
fn struck(take: &mut Take, note: Note, partials: [(f32, f32, f32); 3]) {
    let (step, gains) = (note.hz / take.rate_hz, note.gains());
    let [mut low, mut middle, mut high] = partials.map(|(multiple, level, life)| {
        let (mut wave, mut decay) = (Oscillator(0.0), Decay::new(life * note.length_s, take.rate_hz));
        move || level * wave.sine(step * multiple) * decay.level()
    });
    take.add(Span::struck(note.at_s, note.length_s), |_| gains * (low() + middle() + high()));
}

pub fn harp(take: &mut Take, note: Note) {
    struck(take, note, [(1.0, 1.0, 0.4), (2.0, 0.5, 0.22), (3.0, 0.28, 0.12)]);
}

pub fn bass(take: &mut Take, note: Note) {
    struck(take, note, [(1.0, 1.0, 0.9), (2.0, 0.7, 0.6), (3.0, 0.35, 0.35)]);
}

pub fn bell(take: &mut Take, note: Note) {
    struck(take, note, [(1.0, 1.0, 0.25), (2.0, 0.25, 0.12), (4.02, 0.1, 0.04)]);
}

/// A drum skin, whose pitch falls as it dies.
pub fn thump(take: &mut Take, at_s: f32, hz: f32, decay_s: f32, gain: f32) {
    let (step, mut skin) = (hz / take.rate_hz, Oscillator(0.0));
    let [mut decay, mut tension] = [decay_s, 0.02].map(|time_s| Decay::new(time_s, take.rate_hz));
    take.add(Span::struck(at_s, 5.0 * decay_s), |_| {
        Sample::splat(gain * skin.sine(step * (1.0 + 0.9 * tension.level())) * decay.level())
    });
}

/// Noise around a pitch: a shaker, a snare, a cymbal, a clap or a spray of dirt.
pub fn rush(take: &mut Take, span: Span, hz: f32, decay_s: f32, gain: f32, noise: &mut Noise) {
    let [mut band, mut dull] = [hz, 2.0 * hz].map(|hz| Filter::new(hz, 0.8, take.rate_hz));
    // Noise is spread thinner at a higher sample rate.
    let (mut decay, gain) = (Decay::new(decay_s, take.rate_hz), gain * (take.rate_hz / 48_000.0).sqrt());
    take.add(span, |_| dull.low(band.band(noise.stereo())) * (gain * decay.level()));
}
