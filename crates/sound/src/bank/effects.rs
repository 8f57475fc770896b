//! Footfalls, the gate and the skill cues.

use furlong_engine::Rules;

use super::instruments::{Note, bell, pitch_hz, rush, thump};
use super::{Chime, Footing};
use crate::dsp::{Decay, Noise, Oscillator, Sample, Span, Take};

/// The weight of the step, the knock of the ground, then what is kicked up.
pub fn footfall(rules: Rules, footing: Footing, number: usize, rate_hz: f32) -> Take {
    let mut noise = Noise::new(100 * footing as u32 + number as u32);
    let size = noise.between(0.88, 1.14) * if rules == Rules::Classic { 1.2 } else { 1.0 };
    let (knock_hz, spray_hz, spray_s, spray) = match footing {
        Footing::Turf => (330.0, 1900.0, 0.018, 0.35),
        Footing::WetTurf => (280.0, 1500.0, 0.04, 0.6),
        Footing::Dirt => (420.0, 1150.0, 0.045, 0.95),
        Footing::Mud => (300.0, 900.0, 0.06, 1.25),
    };
    let mut take = Take::silent(0.24, rate_hz);
    thump(&mut take, 0.0, 88.0 / size, 0.028 * size, 0.5);
    rush(&mut take, Span::struck(0.0, 0.12), knock_hz / size, 0.018 * size, 3.2, &mut noise);
    rush(&mut take, Span::held(0.004, 0.23, 0.012, 0.08), spray_hz / size, spray_s, spray, &mut noise);
    // A step comes from one place, which the mixer chooses.
    take.samples.iter_mut().for_each(|sample| *sample = Sample::splat(sample.x));
    take.with_peak(noise.between(-3.0, 0.0))
}

/// The latch, then steel doors that do not quite open together.
pub fn gate(rate_hz: f32) -> Take {
    const STEEL_HZ: [f32; 6] = [187.0, 311.0, 523.0, 811.0, 1237.0, 1790.0];
    let (mut take, mut noise) = (Take::silent(1.5, rate_hz), Noise::new(7));
    thump(&mut take, 0.0, 70.0, 0.09, 1.0);
    for door in 0..9 {
        let at_s = if door == 0 { 0.0 } else { noise.between(0.05, 0.13) };
        let gains = crate::dsp::pan(noise.between(-0.7, 0.7));
        rush(&mut take, Span::struck(at_s, 0.15), noise.between(700.0, 1700.0), 0.022, 1.1, &mut noise);
        for (partial, hz) in STEEL_HZ.into_iter().enumerate() {
            let step = hz * noise.between(0.9, 1.1) / rate_hz;
            let (mut wave, mut decay) = (Oscillator(0.0), Decay::new(0.13 - 0.015 * partial as f32, rate_hz));
            take.add(Span::struck(at_s, 0.7), |_| gains * (0.09 * wave.sine(step) * decay.level()));
        }
    }
    take.reverberate(0.16);
    take.with_peak(0.0)
}

/// Rising bells, on notes that suit every bar of the music.
pub fn chime(chime: Chime, rate_hz: f32) -> Take {
    let (notes, peak_db) = match chime {
        Chime::Common => ("A5 D6", -6.0),
        Chime::Gold => ("E5 A5 E6", -3.0),
        Chime::Unique => ("D5 E5 A5 B5 D6 E6 A6", 0.0),
    };
    let mut take = Take::silent(1.8, rate_hz);
    for (index, name) in notes.split(' ').enumerate() {
        let side = if index % 2 == 0 { -0.3 } else { 0.3 };
        bell(
            &mut take,
            Note { at_s: 0.06 * index as f32, length_s: 0.9, hz: pitch_hz(name), gain: 1.0, side },
        );
    }
    if chime == Chime::Unique {
        rush(&mut take, Span::held(0.0, 0.9, 0.3, 0.55), 3200.0, 9.0, 0.9, &mut Noise::new(3));
    }
    take.reverberate(0.25);
    take.with_peak(peak_db)
}
