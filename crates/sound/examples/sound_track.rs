//! Writes the sound of a whole race, heard from the trackside.
//!
//! `cargo run -p furlong-sound --example sound_track -- assets/races/demo.ron race.wav`

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use furlong_formats::{Card, Race, SkillBook};
use furlong_sound::{Bank, Jumps, Listener, Mixer, Sample, Soundscape};

const RATE_HZ: u32 = 48_000;
const FPS: u32 = 30;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, card, out] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("name a race card and the .wav to write".into());
    };
    let race =
        Race::run(Card::parse(&std::fs::read_to_string(card)?)?.lock(&SkillBook::builtin())?, 1.into())?;
    let seconds = race.timeline.time_of(race.timeline.last_tick()).to_num::<u32>() + 6;

    let began = Instant::now();
    let mut mixer = Mixer::new(Arc::new(Bank::new(RATE_HZ)));
    let mut samples = vec![Sample::ZERO; (seconds * RATE_HZ) as usize];
    for (frame, samples) in samples.chunks_mut((RATE_HZ / FPS) as usize).enumerate() {
        let listener = Listener::at(frame as f32 / FPS as f32);
        mixer.follow(Soundscape::of(&race.timeline, &race.track, &listener), Jumps::Cut);
        mixer.fill(samples);
    }
    println!("{seconds} s of sound in {:.2?}", began.elapsed());

    let format = hound::SampleFormat::Float;
    let spec =
        hound::WavSpec { channels: 2, sample_rate: RATE_HZ, bits_per_sample: 32, sample_format: format };
    let mut file = hound::WavWriter::create(out, spec)?;
    samples.iter().flat_map(Sample::to_array).try_for_each(|level| file.write_sample(level))?;
    Ok(file.finalize()?)
}
