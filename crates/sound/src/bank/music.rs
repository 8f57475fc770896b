//! The race's music and its two fanfares, in D major. Each bar is a take that rings on into the next, so the
//! music can move to another section at any bar line.

use super::instruments::{Note, bass, brass, flute, harp, pitch_hz, rush, strings, thump};
use crate::dsp::{Noise, Span, Take};

/// Four beats at 150 a minute.
pub const BAR_S: f32 = 1.6;
const QUAVER_S: f32 = BAR_S / 8.0;
const RING_S: f32 = 0.9;

/// Its bass note, then its three upper voices.
type Chord = [&'static str; 4];
const D: Chord = ["D2", "A3", "D4", "F#4"];
const E_MINOR: Chord = ["E2", "B3", "E4", "G4"];
const F_SHARP_MINOR: Chord = ["F#2", "A3", "C#4", "F#4"];
const G: Chord = ["G2", "B3", "D4", "G4"];
const A: Chord = ["A2", "A3", "C#4", "E4"];
const B_FLAT: Chord = ["Bb2", "Bb3", "D4", "F4"];
const B_MINOR: Chord = ["B2", "B3", "D4", "F#4"];
const C: Chord = ["C3", "C4", "E4", "G4"];

/// A bar is a chord and a tune: notes and their lengths in quavers, with `-` for a rest.
type Bar = (Chord, &'static str);

const OPENING: [Bar; 8] = [
    (D, "-:8"),
    (D, "-:8"),
    (G, "-:8"),
    (A, "-:4 A4:2 C#5:2"),
    (B_MINOR, "D5:6 F#5:2"),
    (G, "E5:3 D5:1 B4:4"),
    (E_MINOR, "G4:2 B4:2 E5:3 D5:1"),
    (A, "C#5:6 -:2"),
];
const MIDDLE: [Bar; 16] = [
    (B_MINOR, "F#5:3 E5:1 D5:2 B4:2"),
    (G, "D5:6 B4:1 D5:1"),
    (D, "F#5:3 G5:1 A5:2 F#5:2"),
    (A, "E5:6 -:2"),
    (B_MINOR, "F#5:3 E5:1 D5:2 F#5:2"),
    (G, "B5:4 A5:2 G5:2"),
    (E_MINOR, "G5:3 F#5:1 E5:2 D5:2"),
    (F_SHARP_MINOR, "C#5:6 -:2"),
    (G, "-:8"),
    (D, "-:8"),
    (E_MINOR, "-:8"),
    (B_MINOR, "-:6 B4:1 C#5:1"),
    (G, "D5:3 B4:1 D5:2 G5:2"),
    (D, "F#5:3 D5:1 F#5:2 A5:2"),
    (E_MINOR, "G5:4 E5:2 G5:2"),
    (A, "A5:4 E5:2 -:2"),
];
const CLIMAX: [Bar; 8] = [
    (G, "D5:3 B4:1 D5:1 E5:1 G5:2"),
    (A, "E5:3 C#5:1 A4:2 E5:2"),
    (F_SHARP_MINOR, "F#5:3 E5:1 C#5:2 A4:1 C#5:1"),
    (B_MINOR, "D5:2 C#5:1 B4:3 B4:1 D5:1"),
    (E_MINOR, "E5:3 B4:1 E5:1 F#5:1 G5:2"),
    (A, "A5:3 G5:1 E5:2 C#5:2"),
    (B_FLAT, "D5:3 D5:1 F5:3 F5:1"),
    (C, "E5:2 G5:2 G5:1 F#5:1 E5:2"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Opening,
    Middle,
    Climax,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middle, Self::Climax];

    fn score(self) -> &'static [Bar] {
        match self {
            Self::Opening => &OPENING,
            Self::Middle => &MIDDLE,
            Self::Climax => &CLIMAX,
        }
    }

    pub(super) fn bars(self, rate_hz: f32) -> Vec<Take> {
        let bar = |(number, &(chord, tune)): (usize, &Bar)| {
            let mut take = Take::silent(BAR_S + RING_S, rate_hz);
            self.accompany(&mut take, chord);
            match self {
                Self::Opening => notes(tune, 0.0, 0.045).for_each(|note| flute(&mut take, note)),
                Self::Middle => notes(tune, 0.0, 0.055).for_each(|note| flute(&mut take, note)),
                Self::Climax => notes(tune, 0.0, 0.062).for_each(|note| octaves(&mut take, note)),
            }
            self.drum(&mut take, number);
            take.reverberate(0.17);
            take
        };
        self.score().iter().enumerate().map(bar).collect()
    }

    fn accompany(self, take: &mut Take, chord: Chord) {
        let [root_hz, voices @ ..] = chord.map(pitch_hz);
        let (pad, bass_quavers, harp_voices): (f32, &[u8], [usize; 8]) = match self {
            Self::Opening => (0.03, &[0, 3, 6], [0, 1, 2, 1, 3, 1, 2, 1]),
            Self::Middle => (0.034, &[0, 2, 3, 4, 6], [0, 2, 3, 2, 1, 2, 3, 4]),
            Self::Climax => (0.042, &[0, 1, 2, 3, 4, 5, 6, 7], [3, 4, 5, 4, 3, 4, 5, 4]),
        };
        for hz in voices {
            strings(take, Note { at_s: 0.0, length_s: BAR_S, hz, gain: pad, side: 0.0 });
        }
        for (index, &quaver) in bass_quavers.iter().enumerate() {
            let length_s = f32::from(bass_quavers.get(index + 1).unwrap_or(&8) - quaver) * QUAVER_S;
            bass(
                take,
                Note { at_s: f32::from(quaver) * QUAVER_S, length_s, hz: root_hz, gain: 0.075, side: 0.0 },
            );
        }
        for (quaver, voice) in harp_voices.into_iter().enumerate() {
            let hz = voices[voice % 3] * (1 + voice / 3) as f32;
            let (gain, side) = if quaver % 2 == 0 { (0.058, -0.45) } else { (0.044, 0.45) };
            harp(take, Note { at_s: quaver as f32 * QUAVER_S, length_s: 0.5, hz, gain, side });
        }
    }

    /// A pattern has a sign for each semiquaver: `x` is a stroke and `o` a soft one.
    fn drum(self, take: &mut Take, bar: usize) {
        let [kick, snare, shaker] = match self {
            Self::Opening => ["x.......o.......", "................", "o.x.o.x.o.x.o.x."],
            Self::Middle => ["x.....o.x.......", "....o.......o...", "x.oox.oox.oox.oo"],
            Self::Climax if bar % 4 == 3 => ["x...x...x...x...", "....x...o.ooxoxx", "x.oox.oox......."],
            Self::Climax => ["x...x...x...x...", "....x.......x..o", "x.oox.oox.oox.oo"],
        };
        let strokes = |pattern: &'static str| {
            let played = pattern.char_indices().filter(|(_, sign)| *sign != '.');
            played.map(|(index, sign)| (index as f32 * QUAVER_S / 2.0, if sign == 'x' { 1.0 } else { 0.55 }))
        };
        let mut noise = Noise::new(bar as u32);
        strokes(kick).for_each(|(at_s, force)| thump(take, at_s, 58.0, 0.06, 0.13 * force));
        for (at_s, force) in strokes(snare) {
            thump(take, at_s, 175.0, 0.025, 0.05 * force);
            rush(take, Span::struck(at_s, 0.2), 2100.0, 0.045, 0.26 * force, &mut noise);
        }
        for (at_s, force) in strokes(shaker) {
            rush(take, Span::held(at_s, 0.08, 0.008, 0.03), 6500.0, 0.02, 0.06 * force, &mut noise);
        }
        if bar == 0 && self != Self::Opening {
            cymbal(take, 0.0, &mut noise);
        }
    }
}

fn notes(tune: &'static str, from_s: f32, gain: f32) -> impl Iterator<Item = Note> {
    let written = tune.split(' ').scan(from_s, |next_s, word| {
        let (name, quavers) = word.split_once(':')?;
        let length_s = quavers.parse::<f32>().ok()? * QUAVER_S;
        Some((name, std::mem::replace(next_s, *next_s + length_s), length_s))
    });
    let played = written.filter(|(name, ..)| *name != "-");
    played.map(move |(name, at_s, length_s)| Note { at_s, length_s, hz: pitch_hz(name), gain, side: 0.0 })
}

/// A trumpet, doubled below by a horn.
fn octaves(take: &mut Take, note: Note) {
    brass(take, Note { side: 0.2, ..note });
    brass(take, Note { hz: note.hz / 2.0, gain: note.gain * 0.6, side: -0.3, ..note });
}

fn cymbal(take: &mut Take, at_s: f32, noise: &mut Noise) {
    rush(take, Span::held(at_s, 1.9, 0.01, 0.8), 5200.0, 0.5, 0.1, noise);
}

/// A tune over chords, each with the quaver on which it starts and its length.
fn fanfare(tune: &'static str, chords: &[(Chord, f32, f32)], rate_hz: f32) -> Take {
    let (_, last_start, last_length) = chords[chords.len() - 1];
    let mut take = Take::silent((last_start + last_length) * QUAVER_S + 1.3, rate_hz);
    notes(tune, 0.0, 0.1).for_each(|note| brass(&mut take, Note { side: 0.15, ..note }));
    for &(chord, start, quavers) in chords {
        let [root_hz, voices @ ..] = chord.map(pitch_hz);
        let (at_s, length_s) = (start * QUAVER_S, quavers * QUAVER_S);
        let note = Note { at_s, length_s, hz: root_hz, gain: 0.06, side: 0.0 };
        brass(&mut take, note);
        for (hz, side) in voices.into_iter().zip([-0.5, 0.5, -0.2]) {
            brass(&mut take, Note { hz, gain: 0.035, side, ..note });
        }
        thump(&mut take, at_s, root_hz, 0.16, 0.16);
    }
    cymbal(&mut take, last_start * QUAVER_S, &mut Noise::new(1));
    take.reverberate(0.24);
    take
}

pub fn call_to_post(rate_hz: f32) -> Take {
    let tune = "A4:1.5 A4:0.5 D5:2 E5:1.5 A4:0.5 F#5:2 G5:1 F#5:0.5 G5:0.5 B5:1 G5:1 E5:1.5 C#5:0.5 D5:5";
    fanfare(tune, &[(D, 2.0, 2.0), (D, 6.0, 2.0), (G, 8.0, 4.0), (A, 12.0, 2.0), (D, 14.0, 5.0)], rate_hz)
}

/// One chord on the line, room for the roar, then the winner's salute.
pub fn victory(rate_hz: f32) -> Take {
    let tune = "D5:3 -:5 A4:1 D5:0.5 E5:0.5 F#5:2 F5:1.5 D5:0.5 F5:1 G5:1.5 E5:0.5 G5:1 A5:8";
    let chords = [(D, 0.0, 3.0), (D, 10.0, 2.0), (B_FLAT, 12.0, 3.0), (C, 15.0, 3.0), (D, 18.0, 8.0)];
    fanfare(tune, &chords, rate_hz)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bar_has_eight_quavers() {
        for (_, tune) in Section::ALL.iter().flat_map(|section| section.score()) {
            let quavers = tune.split(' ').map(|word| word.split_once(':').unwrap().1.parse::<f32>().unwrap());
            assert_eq!(quavers.sum::<f32>(), 8.0, "{tune}");
        }
    }

    #[test]
    fn notes_are_at_concert_pitch() {
        assert!((pitch_hz("A4") - 440.0).abs() < 0.01 && (pitch_hz("C4") - 261.63).abs() < 0.01);
    }
}
