//! Where an export's frames go. Every format is written under a temporary name beside its destination, and
//! takes the wanted name only once it is whole.

mod ffmpeg;
mod gif;
mod png;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use furlong_formats::PendingFile;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{FRAME_RATES, Size};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    Png,
    Mp4,
    Webm,
    Gif,
}

impl Format {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let format = path.extension().and_then(|extension| extension.to_str()?.parse().ok());
        format.with_context(|| format!("end the name {} in .png, .mp4, .webm or .gif", path.display()))
    }

    /// Says what is missing, if this machine cannot write the format.
    pub fn check_tools(self) -> anyhow::Result<()> {
        match self {
            Self::Png | Self::Gif => Ok(()),
            Self::Mp4 | Self::Webm => ffmpeg::check(self),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub size: Size,
    pub fps: u32,
    /// Whether existing files may be replaced.
    pub replace: bool,
}

pub(super) trait Encoder: Send {
    fn add(&mut self, picture: &RgbaImage) -> anyhow::Result<()>;

    /// Gives the files their names. Dropping the encoder instead removes all that it wrote.
    fn finish(self: Box<Self>) -> anyhow::Result<Vec<PathBuf>>;
}

impl Output {
    /// H.264 that browsers play has an even width and height, so an odd side gains a pixel.
    pub fn frame_size(&self) -> Size {
        match Format::of(&self.path) {
            Ok(Format::Mp4) => {
                Size::new(self.size.width.next_multiple_of(2), self.size.height.next_multiple_of(2))
            }
            _ => self.size,
        }
    }

    /// The first file that this many frames would replace.
    pub fn existing_file(&self, frames: u32) -> Option<PathBuf> {
        self.files(frames).find(|path| path.exists())
    }

    fn commit(&self, file: PendingFile) -> furlong_formats::Result<()> {
        if self.replace { file.commit() } else { file.commit_new() }
    }

    fn files(&self, frames: u32) -> impl Iterator<Item = PathBuf> {
        let is_png = Format::of(&self.path).is_ok_and(|format| format == Format::Png);
        let count = if is_png { frames } else { 1 };
        (1..=count)
            .map(move |number| if is_png { png::name(&self.path, number, frames) } else { self.path.clone() })
    }

    /// The format, if it can take this size and frame rate.
    pub fn check(&self) -> anyhow::Result<Format> {
        let format = Format::of(&self.path)?;
        self.size.check().map_err(anyhow::Error::msg)?;
        let most_fps = if format == Format::Gif { gif::MAX_FPS } else { *FRAME_RATES.end() };
        ensure!((1..=most_fps).contains(&self.fps), "choose 1 to {most_fps} frames a second for .{format}");
        Ok(format)
    }

    /// Refuses anything that can be known to fail before a frame is rendered.
    pub(super) fn begin(&self, frames: u32) -> anyhow::Result<Box<dyn Encoder>> {
        let format = self.check()?;
        for existing in self.files(frames).filter(|path| path.exists()) {
            let name = existing.display();
            ensure!(existing.is_file(), "{name} is a folder or a device: choose another name");
            ensure!(self.replace, "{name} already exists: choose another name, or add --force to replace it");
        }
        format.check_tools()?;
        Ok(match format {
            Format::Png => Box::new(png::Pngs::begin(self, frames)),
            Format::Gif => Box::new(gif::Gif::begin(self)?),
            Format::Mp4 | Format::Webm => Box::new(ffmpeg::Ffmpeg::begin(self, format)?),
        })
    }
}

pub fn saved_message(files: &[PathBuf]) -> String {
    match files {
        [first, .., last] => {
            format!("Saved {} pictures, {} to {}", files.len(), first.display(), last.display())
        }
        [only] => format!("Saved {}", only.display()),
        [] => "There was nothing to save".to_owned(),
    }
}
