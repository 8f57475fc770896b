//! One picture, or a numbered sequence.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use furlong_formats::PendingFile;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, RgbaImage};

use super::{Encoder, GoOn, Output};

/// `shot.png` alone, or `shot-0001.png` and on. `%d` or `%05d` in the name says where the number goes.
pub(super) fn name(path: &Path, number: u32, count: u32) -> PathBuf {
    let numbered_as_asked = path.file_name().and_then(|name| {
        let (before, pattern) = name.to_str()?.rsplit_once('%')?;
        let (width, after) = pattern.split_once('d')?;
        let width: usize =
            if width.is_empty() { 0 } else { width.strip_prefix('0')?.parse::<u8>().ok()?.into() };
        Some(format!("{before}{number:0width$}{after}"))
    });
    match numbered_as_asked {
        Some(name) => path.with_file_name(name),
        None if count == 1 => path.to_owned(),
        None => {
            let width = count.to_string().len().max(4);
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number:0width$}."));
            name.push(path.extension().unwrap_or_default());
            path.with_file_name(name)
        }
    }
}

/// What `count` new pictures would leave of an unbroken sequence that is there under the same name.
pub(super) fn old_tail(path: &Path, count: u32) -> Vec<PathBuf> {
    if name(path, 1, count) == path {
        return Vec::new();
    }
    // A longer sequence may have had longer numbers.
    let old = [2, 10_000, 100_000].into_iter().flat_map(|old_count| {
        (1..).map(move |number| (number, name(path, number, old_count))).take_while(|(_, old)| old.is_file())
    });
    let left = old.filter(|(number, old)| *number > count || *old != name(path, *number, count));
    left.map(|(_, old)| old).collect::<BTreeSet<_>>().into_iter().collect()
}

pub(super) struct Pngs {
    output: Output,
    count: u32,
    written: Vec<PendingFile>,
    rgb: Vec<u8>,
}

impl Pngs {
    pub fn begin(output: &Output, count: u32) -> Self {
        Self { output: output.clone(), count, written: Vec::new(), rgb: Vec::new() }
    }

    fn write(&mut self, picture: &RgbaImage, to: &Path) -> anyhow::Result<()> {
        self.rgb.resize(picture.len() / 4 * 3, 0);
        for (rgb, rgba) in self.rgb.as_chunks_mut::<3>().0.iter_mut().zip(picture.as_chunks::<4>().0) {
            *rgb = [rgba[0], rgba[1], rgba[2]];
        }
        let (compression, filter) = match self.count {
            1 => (CompressionType::Default, FilterType::Adaptive),
            _ => (CompressionType::Fast, FilterType::Up),
        };
        let mut file = BufWriter::new(File::create(to)?);
        let encoder = PngEncoder::new_with_quality(&mut file, compression, filter);
        encoder.write_image(&self.rgb, picture.width(), picture.height(), ExtendedColorType::Rgb8)?;
        Ok(file.flush()?)
    }
}

impl Encoder for Pngs {
    fn add(&mut self, picture: &RgbaImage) -> anyhow::Result<()> {
        let path = name(&self.output.path, self.written.len() as u32 + 1, self.count);
        let file = PendingFile::beside(&path)?;
        self.write(picture, file.path()).with_context(|| format!("could not write {}", path.display()))?;
        self.written.push(file);
        Ok(())
    }

    fn finish(self: Box<Self>, _: GoOn) -> anyhow::Result<Vec<PendingFile>> {
        Ok(self.written)
    }
}
