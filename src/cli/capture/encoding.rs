//! The options that shape the file.

use std::path::Path;

use furlong_formats::Replace;
use furlong_formats::shots::Picture;
use furlong_sound::Volumes;

use crate::viewer::export::{Compression, Format, Output, Size};

const GIF_SIZE: Size = Size::new(640, 360);
const FPS: u32 = 30;

#[derive(clap::Args)]
pub struct Encoding {
    /// Pixels, up to 8K [default: 1280x720; 640x360 for a GIF]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The size of text and graphics, as a multiple of what suits the frame
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    pub text_scale: f32,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    fps: Option<u32>,
    /// The most that a clip may take, such as 10MB. It gets the best picture that fits
    #[arg(long, value_name = "SIZE")]
    max_size: Option<bytesize::ByteSize>,
    /// Compress a video lightly, for editing it further
    #[arg(long, conflicts_with = "max_size")]
    full_quality: bool,
    /// Leave out the sound track
    #[arg(long)]
    silent: bool,
    /// Leave the music and the fanfares out of the sound track
    #[arg(long, conflicts_with = "silent")]
    no_music: bool,
}

impl Encoding {
    pub fn fps(&self, listed: &Picture) -> u32 {
        self.fps.or(listed.fps).unwrap_or(FPS)
    }

    /// Unless its size is stated, a clip with a limit takes the size that looks best within it.
    pub fn output(
        &self,
        path: &Path,
        listed: &Picture,
        frames: u32,
        replace: Replace,
    ) -> anyhow::Result<Output> {
        let usual_size = if Format::of(path)? == Format::Gif { GIF_SIZE } else { Size::HD };
        let listed_size = listed.size.map(|(width, height)| Size::new(width, height));
        let size = self.size.or(listed_size).unwrap_or(usual_size);
        let output = Output {
            path: path.to_owned(),
            size,
            fps: self.fps(listed),
            compression: self.compression(),
            replace,
        };
        output.check(frames)?;
        Ok(if self.size.is_none() { output.sized_to_fit(frames) } else { output })
    }

    pub fn sound(&self) -> Option<Volumes> {
        (!self.silent).then(|| Volumes { music: if self.no_music { 0.0 } else { 1.0 }, ..Volumes::default() })
    }

    fn compression(&self) -> Compression {
        match self.max_size {
            Some(limit) => Compression::ToFit(limit.as_u64()),
            None if self.full_quality => Compression::Light,
            None => Compression::Standard,
        }
    }
}
