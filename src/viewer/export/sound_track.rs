//! An export's sound: what the app would play, heard through each frame's camera.

use std::path::Path;
use std::sync::Arc;

use furlong_sound::{Bank, Jumps, Mixer, Sample, Volumes};

use super::Export;
use crate::viewer::views::sound;

const RATE_HZ: u32 = 48_000;
/// The camera is heard afresh at least this often, however few frames there are.
const LEAST_UPDATES_HZ: u32 = 30;
/// A clip that stopped dead would click.
const FADE_OUT_S: f32 = 0.25;

pub(super) struct SoundTrack<'a> {
    export: &'a Export,
    volumes: Volumes,
}

impl Export {
    /// A fly-through has no race to hear.
    pub(super) fn sound_track(&self) -> Option<SoundTrack<'_>> {
        self.sound.filter(|_| !self.stage.is_preview()).map(|volumes| SoundTrack { export: self, volumes })
    }
}

impl SoundTrack<'_> {
    /// Writes a WAV exactly as long as the frames.
    pub fn write(&self, to: &Path) -> anyhow::Result<()> {
        let Export { stage, composition, reel, output, .. } = self.export;
        let sample_format = hound::SampleFormat::Int;
        let mut file = hound::WavWriter::create(
            to,
            hound::WavSpec { channels: 2, sample_rate: RATE_HZ, bits_per_sample: 16, sample_format },
        )?;
        let size = output.frame_size();
        let rect =
            egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.width as f32, size.height as f32));
        let updates_a_frame = LEAST_UPDATES_HZ.div_ceil(output.fps) as usize;
        let updates_hz = updates_a_frame * output.fps as usize;
        let sample_at = |update: usize| update * RATE_HZ as usize / updates_hz;
        let end = sample_at(reel.frames.len() * updates_a_frame);

        let mut mixer = Mixer::new(Arc::new(Bank::new(RATE_HZ)));
        let mut view = composition.view.clone();
        let mut samples = Vec::new();
        for update in 0..reel.frames.len() * updates_a_frame {
            let frame = &reel.frames[update / updates_a_frame];
            frame.framing.apply(&mut view);
            let time_s = frame.time_s + frame.speed * (update % updates_a_frame) as f32 / updates_hz as f32;
            mixer
                .follow(sound::soundscape(stage, &view, time_s, frame.speed, rect, self.volumes), Jumps::Cut);
            samples.resize(sample_at(update + 1) - sample_at(update), Sample::ZERO);
            mixer.fill(&mut samples);
            let mut block = file.get_i16_writer(2 * samples.len() as u32);
            for (index, sample) in (sample_at(update)..).zip(&samples) {
                let fade = ((end - index) as f32 / (FADE_OUT_S * RATE_HZ as f32)).min(1.0);
                for level in (*sample * fade * f32::from(i16::MAX)).to_array() {
                    block.write_sample(level as i16);
                }
            }
            block.flush()?;
        }
        Ok(file.finalize()?)
    }
}
