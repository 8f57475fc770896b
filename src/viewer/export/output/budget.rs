//! How many bytes an export may take, and how many it is likely to.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use super::{Format, Output};
use crate::viewer::export::Size;

/// With sound and the encoder's buffer, this keeps 15 s of 720p30 under 8 MB.
const STANDARD_720P30_BPS: f64 = 3.8e6;
/// With fewer bits for each pixel of each frame than this, a smaller picture looks better.
const LEAST_BITS_A_PIXEL: f64 = 0.05;
/// More than this buys nothing that can be seen.
const MOST_BITS_A_PIXEL: f64 = 0.5;
/// No picture worth watching takes less.
const LEAST_VIDEO_BPS: f64 = 60e3;
const LEAST_SHORT_SIDE: u32 = 360;
/// The least that a GIF's frame takes, with its palette.
const LEAST_GIF_FRAME_BYTES: u64 = 3000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compression {
    /// Small enough to post, with no flaw that shows at normal speed.
    #[default]
    Standard,
    /// For editing further.
    Light,
    /// The best picture in at most this many bytes.
    ToFit(u64),
}

/// Bits a second.
pub(super) struct Rates {
    pub video: f64,
    pub sound: f64,
}

pub(super) fn in_words(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

impl Output {
    fn pixels_a_second(&self) -> f64 {
        f64::from(self.size.width * self.size.height) * f64::from(self.fps)
    }

    /// Under a limit, the video's is its average; otherwise it is the most, or about what it will come to.
    pub(super) fn rates(&self, frames: u32) -> Rates {
        const LEAST_STANDARD_BPS: f64 = 400e3;
        match self.compression {
            Compression::Standard => {
                // A larger picture needs fewer bits for each pixel.
                let scale = (self.pixels_a_second() / (1280.0 * 720.0 * 30.0)).powf(0.75);
                Rates { video: (STANDARD_720P30_BPS * scale).max(LEAST_STANDARD_BPS), sound: 128e3 }
            }
            Compression::Light => Rates { video: 0.35 * self.pixels_a_second(), sound: 192e3 },
            Compression::ToFit(bytes) => {
                // The container takes a header, and a little for each frame. Encoders overshoot by a percent or two.
                let payload = 0.975 * bytes as f64 - 3000.0 - 25.0 * f64::from(frames);
                let total = 8.0 * payload * f64::from(self.fps) / f64::from(frames);
                let sound = (total / 10.0).clamp(48e3, 128e3);
                let ample = (MOST_BITS_A_PIXEL * self.pixels_a_second()).max(LEAST_STANDARD_BPS);
                Rates { video: (total - sound).min(ample), sound }
            }
        }
    }

    pub(super) fn check_limit(&self, format: Format, frames: u32) -> anyhow::Result<()> {
        let Compression::ToFit(bytes) = self.compression else { return Ok(()) };
        let fits = match format {
            Format::Png | Format::Wav => anyhow::bail!("a size limit is for an .mp4, a .webm or a .gif"),
            Format::Gif => bytes >= LEAST_GIF_FRAME_BYTES * u64::from(frames),
            Format::Mp4 | Format::Webm => self.rates(frames).video >= LEAST_VIDEO_BPS,
        };
        let seconds = f64::from(frames) / f64::from(self.fps);
        ensure!(
            fits,
            "{seconds:.1} s will not fit in {}: shorten the clip or raise the limit",
            in_words(bytes)
        );
        Ok(())
    }

    /// At the size, no larger than its own, that looks best within its limit.
    pub fn sized_to_fit(mut self, frames: u32) -> Self {
        let is_video = Format::of(&self.path).is_ok_and(Format::is_video);
        if is_video && matches!(self.compression, Compression::ToFit(_)) {
            let wanted = self.size;
            let bits = self.rates(frames).video;
            let short_side = wanted.width.min(wanted.height);
            for side in [1080, 720, 540, 432, LEAST_SHORT_SIDE].into_iter().filter(|side| *side < short_side)
            {
                if bits < LEAST_BITS_A_PIXEL * self.pixels_a_second() {
                    self.size =
                        Size::new(wanted.width * side / short_side, wanted.height * side / short_side);
                }
            }
        }
        self
    }

    /// Such as "up to 7.8 MB". What has no limit is reckoned from typical races.
    pub fn estimate(&self, frames: u32) -> String {
        let rates = self.rates(frames);
        let seconds = f64::from(frames) / f64::from(self.fps);
        let pixels = self.pixels_a_second() * seconds;
        let (how, bytes) = match (Format::of(&self.path).unwrap_or(Format::Png), self.compression) {
            (Format::Png, _) => ("about", pixels * if frames == 1 { 0.9 } else { 1.2 }),
            (Format::Wav, _) => ("about", seconds * 192e3),
            (Format::Gif, Compression::ToFit(bytes)) => ("up to", bytes as f64),
            (Format::Gif, _) => ("about", pixels * 0.32),
            (_, Compression::Light) => ("about", (rates.video + rates.sound) * seconds / 8.0),
            (_, Compression::Standard) => {
                ("up to", (rates.video * (seconds + 1.0) + rates.sound * seconds) / 8.0)
            }
            (_, Compression::ToFit(bytes)) => {
                ("up to", ((rates.video + rates.sound) * seconds / 7.6).min(bytes as f64))
            }
        };
        format!("{how} {}", in_words(bytes as u64))
    }
}
