//! The weather and the crowd, as loops. Their lengths differ, so that they never repeat together.

use super::Bed;
use super::instruments::rush;
use crate::dsp::{Filter, Noise, Oscillator, Sample, Span, Take, pan};

const OVERLAP_S: f32 = 1.0;
/// The first two formants of "ah", "oh" and "eh", in Hz.
const VOWELS: [[f32; 2]; 3] = [[780.0, 1250.0], [500.0, 900.0], [600.0, 1850.0]];

/// All are at -20 dB, and the soundscape says how much of each is heard.
pub fn bed(bed: Bed, rate_hz: f32) -> Take {
    let mut noise = Noise::new(40 + bed as u32);
    let mut take = Take::silent([7.3, 4.7, 5.9, 6.7, 4.3][bed as usize] + OVERLAP_S, rate_hz);
    match bed {
        Bed::Wind => wind(&mut take, &mut noise),
        Bed::Rain => rain(&mut take, &mut noise),
        Bed::Murmur => crowd(&mut take, [105.0, 250.0], 0.3, 1300.0, &mut noise),
        Bed::Cheer => crowd(&mut take, [190.0, 520.0], 1.1, 3000.0, &mut noise),
        Bed::Applause => applause(&mut take, &mut noise),
    }
    take.into_loop(OVERLAP_S).with_rms(-20.0)
}

fn wind(take: &mut Take, noise: &mut Noise) {
    let rate_hz = take.rate_hz;
    let [mut air, mut dull] = [Filter::new(300.0, 0.8, rate_hz), Filter::new(900.0, 0.6, rate_hz)];
    let (mut gust, mut count) = (0.0, 0);
    take.add(Span::whole(take), |time_s| {
        if count % 256 == 0 {
            gust = 0.6 * (time_s * 0.86).sin() + 0.4 * (time_s * 2.58 + 1.0).sin();
            air.tune(290.0 + 110.0 * gust, rate_hz);
        }
        count += 1;
        dull.low(air.band(noise.stereo())) * (1.0 + 0.3 * gust)
    });
}

/// A soft hiss, and single drops near by.
fn rain(take: &mut Take, noise: &mut Noise) {
    let [mut hiss, mut dull] = [2200.0, 5000.0].map(|hz| Filter::new(hz, 0.5, take.rate_hz));
    take.add(Span::whole(take), |_| dull.low(hiss.band(noise.stereo())));
    for _ in 0..(70.0 * take.length_s()) as usize {
        let span = Span::struck(noise.between(0.0, take.length_s()), 0.025);
        rush(take, span, noise.between(900.0, 3800.0), 0.004, noise.between(0.5, 3.0), noise);
    }
}

/// Many calls at once, each a buzz that rises and falls through a vowel, among the breath of thousands more.
fn crowd(take: &mut Take, pitches_hz: [f32; 2], call_s: f32, dull_hz: f32, noise: &mut Noise) {
    const VOICES_A_VOWEL: f32 = 9.0;
    let (rate_hz, length_s) = (take.rate_hz, take.length_s());
    for vowel in VOWELS {
        let mut throats = Take::silent(length_s, rate_hz);
        let calls = (VOICES_A_VOWEL * length_s / call_s) as usize;
        for call in 0..calls {
            let (at_s, call_s) = (length_s * call as f32 / calls as f32, call_s * noise.between(0.6, 1.4));
            let step = noise.between(pitches_hz[0], pitches_hz[1]) / rate_hz;
            let gains = pan(noise.between(-0.9, 0.9)) * noise.between(0.3, 1.0);
            let (arch, mut throat, mut waver) = (noise.between(0.3, 1.0), Oscillator(0.0), 0.0);
            throats.add(Span::held(at_s, call_s, call_s * 0.3, call_s * 0.5), |time_s| {
                let share = time_s / call_s;
                waver = waver * 0.999 + noise.white() * 0.0012;
                gains * throat.saw(step * (0.9 + arch * share * (0.85 - share) + waver))
            });
        }
        let mut formants = vowel.map(|hz| Filter::new(hz, 2.4, rate_hz));
        let mut dull = Filter::new(dull_hz, 0.6, rate_hz);
        for (sample, throats) in take.samples.iter_mut().zip(throats.samples) {
            let source = throats + noise.stereo() * 5.5;
            *sample += dull.low(formants[0].band(source) + formants[1].band(source) * 0.6);
        }
    }
    // The reverberation fades the end, which a loop must not do.
    let whole = take.samples.len();
    take.samples.resize(whole + (0.2 * rate_hz) as usize, Sample::ZERO);
    take.reverberate(0.6);
    take.samples.truncate(whole);
}

fn applause(take: &mut Take, noise: &mut Noise) {
    for _ in 0..(420.0 * take.length_s()) as usize {
        let span = Span::struck(noise.between(0.0, take.length_s()), 0.03);
        let nearness = noise.between(0.45, 1.0);
        rush(take, span, noise.between(700.0, 2100.0), 0.007, nearness * nearness, noise);
    }
}
