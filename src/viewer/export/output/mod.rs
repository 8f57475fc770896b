//! Where an export's frames go. Every format is written under a temporary name beside its destination, and
//! takes the wanted name only once it is whole.

mod budget;
mod ffmpeg;
mod gif;
mod png;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use furlong_formats::{OutputKind, PendingFile, Replace, check_outputs};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

pub use self::budget::Compression;
use super::sound_track::SoundTrack;
use super::{Cancelled, FRAME_RATES, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    Png,
    Mp4,
    Webm,
    Gif,
    /// The sound track alone.
    Wav,
}

impl Format {
    pub const PICTURES: [Self; 4] = [Self::Png, Self::Mp4, Self::Webm, Self::Gif];

    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let format = path.extension().and_then(|extension| extension.to_str()?.parse().ok());
        format.with_context(|| {
            format!("end the name {} in .png, .mp4, .webm or .gif, or .wav for sound alone", path.display())
        })
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm)
    }

    /// Says what is missing, if this machine cannot write the format.
    pub fn check_tools(self) -> anyhow::Result<()> {
        if self.is_video() { ffmpeg::check(self) } else { Ok(()) }
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub size: Size,
    pub fps: u32,
    pub compression: Compression,
    pub replace: Replace,
}

/// What an export wrote.
pub struct Saved {
    pub files: Vec<PathBuf>,
    /// A name that could not be had at the last moment, so that its file has another.
    pub refused: Option<PathBuf>,
}

/// Asked now and then during long work, to see whether it is still wanted.
pub(super) type GoOn<'a> = &'a mut dyn FnMut() -> Result<(), Cancelled>;

pub(super) trait Encoder: Send {
    fn add(&mut self, picture: &RgbaImage) -> anyhow::Result<()>;

    /// The whole files, in order. Dropping them, or the encoder, removes all that it wrote.
    fn finish(self: Box<Self>, go_on: GoOn) -> anyhow::Result<Vec<PendingFile>>;
}

/// A WAV is whole before any frame is drawn.
impl Encoder for PendingFile {
    fn add(&mut self, _: &RgbaImage) -> anyhow::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, _: GoOn) -> anyhow::Result<Vec<PendingFile>> {
        Ok(vec![*self])
    }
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

    fn is_png(&self) -> bool {
        Format::of(&self.path).is_ok_and(|format| format == Format::Png)
    }

    fn files(&self, frames: u32) -> impl Iterator<Item = PathBuf> {
        let is_png = self.is_png();
        let count = if is_png { frames } else { 1 };
        (1..=count)
            .map(move |number| if is_png { png::name(&self.path, number, frames) } else { self.path.clone() })
    }

    fn write_failure(&self) -> String {
        format!("could not write {}", self.path.display())
    }

    /// The format, if it can take this many frames at this size and frame rate.
    pub fn check(&self, frames: u32) -> anyhow::Result<Format> {
        let format = Format::of(&self.path)?;
        self.size.check().map_err(anyhow::Error::msg)?;
        let most_fps = if format == Format::Gif { gif::MAX_FPS } else { *FRAME_RATES.end() };
        ensure!((1..=most_fps).contains(&self.fps), "choose 1 to {most_fps} frames a second for .{format}");
        self.check_limit(format, frames)?;
        Ok(format)
    }

    /// Refuses anything that can be known to fail before a frame is rendered.
    pub(super) fn begin(&self, frames: u32, sound: Option<&SoundTrack>) -> anyhow::Result<Box<dyn Encoder>> {
        let format = self.check(frames)?;
        format.check_tools()?;
        for (index, path) in self.files(frames).enumerate() {
            let exists = path.exists();
            ensure!(
                !exists || path.is_file(),
                "{} is a folder or a device: choose another name",
                path.display()
            );
            if exists || index == 0 {
                check_outputs(&[], &[(&path, OutputKind::Other)], self.replace)?;
                PendingFile::try_name(&path)
                    .context("choose another name, or close what has the file open")?;
            }
        }
        Ok(match format {
            Format::Png => Box::new(png::Pngs::begin(self, frames)),
            Format::Gif => Box::new(gif::Gif::begin(self)?),
            Format::Mp4 | Format::Webm => Box::new(ffmpeg::Ffmpeg::begin(self, format, frames, sound)?),
            Format::Wav => {
                let sound = sound.context("there is no sound to write")?;
                let file = PendingFile::beside(&self.path)?;
                sound.write(file.path()).with_context(|| self.write_failure())?;
                Box::new(file)
            }
        })
    }

    /// Gives the finished files their names, and removes what is left of a longer sequence that they replace.
    pub(super) fn commit(&self, files: Vec<PendingFile>) -> anyhow::Result<Saved> {
        let count = files.len() as u32;
        let replaces_sequence = self.is_png() && self.replace == Replace::Anything;
        let old_tail = if replaces_sequence { png::old_tail(&self.path, count) } else { Vec::new() };
        let mut saved = Saved { files: Vec::new(), refused: None };
        for (file, wanted) in files.into_iter().zip(self.files(count)) {
            // An empty file makes way without being asked.
            let is_empty = wanted.metadata().is_ok_and(|existing| existing.len() == 0);
            let kept_as = file.commit_or_keep(if is_empty { Replace::Anything } else { self.replace })?;
            saved.refused = saved.refused.or(kept_as.as_ref().map(|_| wanted.clone()));
            saved.files.push(kept_as.unwrap_or(wanted));
        }
        for old in old_tail {
            std::fs::remove_file(&old)
                .with_context(|| format!("{saved}, but could not remove {}", old.display()))?;
        }
        Ok(saved)
    }
}

impl Saved {
    pub fn bytes(&self) -> u64 {
        self.files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(refused) = &self.refused {
            write!(f, "The name {} could not be had, so the file has another. ", refused.display())?;
        }
        match &self.files[..] {
            [first, .., last] => {
                write!(f, "Saved {} pictures, {} to {}", self.files.len(), first.display(), last.display())
            }
            [only] => write!(f, "Saved {}, {}", only.display(), budget::in_words(self.bytes())),
            [] => write!(f, "There was nothing to save"),
        }
    }
}
