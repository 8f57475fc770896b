//! Animated GIF. A palette lasts until the picture outgrows it, which avoids flicker, and pixels that have
//! not changed are left transparent, which keeps the file small.

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};

use anyhow::{Context, anyhow};
use color_quant::NeuQuant;
use furlong_formats::PendingFile;
use image::codecs::gif::GifDecoder;
use image::imageops::{FilterType, resize};
use image::{AnimationDecoder, RgbaImage};

use super::{Compression, Encoder, GoOn, Output, Size};

/// A GIF counts time in hundredths of a second, and browsers slow down any frame shorter than two.
pub(super) const MAX_FPS: u32 = 50;
const TRANSPARENT: u8 = 255;
const TRAINING_PIXELS: usize = 30_000;
/// A new palette is made when the error has grown by this factor since the last one.
const OUTGROWN: f32 = 1.5;
/// How many levels, summed over red, green and blue, a pixel may stray beyond its nearest colour in order to
/// repeat the pixel before it or stay as it is. Such runs are what a GIF compresses.
const UNNOTICED_ERROR: u32 = 12;

type Rgba = [u8; 4];

pub(super) struct Gif {
    /// Declared first, so that it is closed before its file is removed.
    writer: gif::Encoder<BufWriter<File>>,
    file: PendingFile,
    output: Output,
    frames: u32,
    palette: Option<Palette>,
    showing: Vec<Rgba>,
}

impl Gif {
    pub fn begin(output: &Output) -> anyhow::Result<Self> {
        let file = PendingFile::beside(&output.path)?;
        let (width, height) = (output.size.width as u16, output.size.height as u16);
        let mut writer = gif::Encoder::new(BufWriter::new(File::create(file.path())?), width, height, &[])?;
        writer.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { writer, file, output: output.clone(), frames: 0, palette: None, showing: Vec::new() })
    }

    fn close(self) -> anyhow::Result<PendingFile> {
        let close = || anyhow::Ok(self.writer.into_inner()?.flush()?);
        close().with_context(|| self.output.write_failure())?;
        Ok(self.file)
    }
}

impl Encoder for Gif {
    fn add(&mut self, picture: &RgbaImage) -> anyhow::Result<()> {
        let pixels = picture.as_chunks::<4>().0;
        self.palette.take_if(|palette| palette.error(pixels) > OUTGROWN * palette.first_error + 1.0);
        let palette = self.palette.get_or_insert_with(|| Palette::of(pixels));
        let is_first = self.showing.is_empty();
        self.showing.resize(pixels.len(), [0; 4]);
        let mut previous = 0;
        let index = |(&pixel, showing): (&Rgba, &mut Rgba)| {
            let nearest = palette.index_of(pixel);
            let allowed = difference(pixel, palette.colours[usize::from(nearest)]) + UNNOTICED_ERROR;
            let is_unchanged = !is_first && difference(pixel, *showing) <= allowed;
            if previous == TRANSPARENT || difference(pixel, palette.colours[usize::from(previous)]) > allowed
            {
                previous = if is_unchanged { TRANSPARENT } else { nearest };
            }
            if previous != TRANSPARENT {
                *showing = palette.colours[usize::from(previous)];
            }
            previous
        };
        let hundredths_at = |frame: u32| (100 * frame + self.output.fps / 2) / self.output.fps;
        let frame = gif::Frame {
            width: picture.width() as u16,
            height: picture.height() as u16,
            delay: (hundredths_at(self.frames + 1) - hundredths_at(self.frames)) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            buffer: pixels.iter().zip(&mut self.showing).map(index).collect(),
            palette: Some(palette.colours.iter().flat_map(|colour| &colour[..3]).copied().collect()),
            ..Default::default()
        };
        self.frames += 1;
        self.writer.write_frame(&frame).with_context(|| self.output.write_failure())
    }

    fn finish(self: Box<Self>, go_on: GoOn) -> anyhow::Result<Vec<PendingFile>> {
        let output = self.output.clone();
        let whole = self.close()?;
        let Compression::ToFit(limit) = output.compression else { return Ok(vec![whole]) };
        Ok(vec![shrink_to_fit(whole, limit, &output, go_on)?])
    }
}

/// A GIF has no bit rate, so it is made smaller in width and height until it fits.
fn shrink_to_fit(
    whole: PendingFile,
    limit: u64,
    output: &Output,
    go_on: GoOn,
) -> anyhow::Result<PendingFile> {
    let mut smaller = None::<PendingFile>;
    let mut scale = 1.0;
    loop {
        let bytes = smaller.as_ref().unwrap_or(&whole).path().metadata()?.len();
        if bytes <= limit {
            return Ok(smaller.unwrap_or(whole));
        }
        scale *= 0.95 * (limit as f64 / bytes as f64).sqrt();
        let [width, height] =
            [output.size.width, output.size.height].map(|side| (f64::from(side) * scale) as u32);
        let size =
            Size::new(width, height).check().map_err(|_| anyhow!("the GIF will not fit: raise the limit"))?;
        let mut gif = Gif::begin(&Output { size, ..output.clone() })?;
        for frame in GifDecoder::new(BufReader::new(File::open(whole.path())?))?.into_frames() {
            go_on()?;
            gif.add(&resize(frame?.buffer(), width, height, FilterType::Triangle))?;
        }
        smaller = Some(gif.close()?);
    }
}

struct Palette {
    quantiser: NeuQuant,
    colours: [Rgba; 256],
    /// The nearest colour to each of six bits a channel, or [`TRANSPARENT`] until it has been looked for.
    nearest: Vec<u8>,
    first_error: f32,
}

impl Palette {
    fn of(pixels: &[Rgba]) -> Self {
        let training: Vec<u8> = sample(pixels).flat_map(opaque).collect();
        let quantiser = NeuQuant::new(1, usize::from(TRANSPARENT), &training);
        let colours = std::array::from_fn(|index| quantiser.lookup(index).unwrap_or_default());
        let mut palette = Self { quantiser, colours, nearest: vec![TRANSPARENT; 1 << 18], first_error: 0.0 };
        palette.first_error = palette.error(pixels);
        palette
    }

    fn index_of(&mut self, pixel: Rgba) -> u8 {
        let [red, green, blue, _] = pixel;
        let nearest = &mut self.nearest
            [usize::from(red >> 2) << 12 | usize::from(green >> 2) << 6 | usize::from(blue >> 2)];
        if *nearest == TRANSPARENT {
            *nearest = self.quantiser.index_of(&opaque(pixel)) as u8;
        }
        *nearest
    }

    /// The mean difference between these pixels and their nearest colours.
    fn error(&mut self, pixels: &[Rgba]) -> f32 {
        let differences = sample(pixels).map(|pixel| {
            let index = self.index_of(pixel);
            difference(pixel, self.colours[usize::from(index)])
        });
        differences.sum::<u32>() as f32 / sample(pixels).len() as f32
    }
}

/// The step is odd, so that it does not keep to the same few columns.
fn sample(pixels: &[Rgba]) -> impl ExactSizeIterator<Item = Rgba> {
    pixels.iter().copied().step_by((pixels.len() / TRAINING_PIXELS) | 1)
}

fn opaque([red, green, blue, _]: Rgba) -> Rgba {
    [red, green, blue, u8::MAX]
}

fn difference(a: Rgba, b: Rgba) -> u32 {
    u32::from(a[0].abs_diff(b[0])) + u32::from(a[1].abs_diff(b[1])) + u32::from(a[2].abs_diff(b[2]))
}
