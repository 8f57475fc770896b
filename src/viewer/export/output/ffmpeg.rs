//! MP4 and WebM, through the user's `ffmpeg`.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, anyhow, ensure};
use furlong_formats::PendingFile;
use image::RgbaImage;

use super::{Encoder, Format, Output};

const HOW_TO_GET_IT: &str = "Install it with `winget install ffmpeg` (Windows), `brew install ffmpeg` (macOS) or \
    `sudo apt install ffmpeg` (Debian, Ubuntu), or set FURLONG_FFMPEG to where it is. \
    GIF clips, PNG sequences and stills work without it";

/// Converts as HD video is expected to be, and says so in the file, so that players show the same colours.
const COLOUR: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";

/// Fixed, because an encoder's output depends on it, and every machine should make the same video.
const THREADS: u32 = 8;

/// The encoder's name and its settings. These favour speed, since it shares the processor with rendering.
fn codec(format: Format) -> (&'static str, &'static str) {
    match format {
        Format::Webm => ("libvpx-vp9", "-deadline realtime -cpu-used 8 -row-mt 1 -crf 38 -b:v 0 -f webm"),
        _ => ("libx264", "-preset superfast -crf 23 -movflags +faststart -f mp4"),
    }
}

fn ffmpeg() -> Command {
    let program = std::env::var_os("FURLONG_FFMPEG").filter(|path| !path.is_empty());
    let mut command = Command::new(program.unwrap_or_else(|| "ffmpeg".into()));
    command.args(["-hide_banner", "-loglevel", "error"]);
    command
}

pub(super) fn check(format: Format) -> anyhow::Result<()> {
    let listing = (ffmpeg().arg("-encoders").stdin(Stdio::null()).output()).map_err(|cause| {
        anyhow!(".{format} needs ffmpeg, which could not be run ({cause}). {HOW_TO_GET_IT}")
    })?;
    let (encoder, _) = codec(format);
    ensure!(
        String::from_utf8_lossy(&listing.stdout).split_whitespace().any(|word| word == encoder),
        ".{format} needs an ffmpeg with the {encoder} encoder, and this one lacks it. {HOW_TO_GET_IT}"
    );
    Ok(())
}

pub(super) struct Ffmpeg {
    /// Declared first, so that it has stopped before its file is removed.
    process: Process,
    file: PendingFile,
    output: Output,
}

struct Process {
    child: Child,
    /// A file, since a pipe that nobody reads could fill up and stall it.
    errors: File,
}

impl Ffmpeg {
    pub fn begin(output: &Output, format: Format) -> anyhow::Result<Self> {
        let file = PendingFile::beside(&output.path)?;
        let errors = tempfile::tempfile().context("could not make a temporary file")?;
        let (encoder, settings) = codec(format);
        let (size, fps) = (output.frame_size(), output.fps);
        let arguments = format!(
            "-xerror -y -f rawvideo -pixel_format rgba -video_size {size} -framerate {fps} -i pipe:0 \
             {COLOUR} -c:v {encoder} -threads {THREADS} {settings}"
        );
        let child = (ffmpeg().args(arguments.split_whitespace()))
            // It is absolute, so it cannot be taken for an option or a protocol.
            .arg(file.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(errors.try_clone()?)
            .spawn()
            .context("could not start ffmpeg")?;
        Ok(Self { process: Process { child, errors }, file, output: output.clone() })
    }

    /// Closes its input and waits for it. Some versions report a full disk yet exit with success.
    fn wait(&mut self) -> anyhow::Result<()> {
        let status = self.process.child.wait()?;
        let mut errors = Vec::new();
        self.process.errors.rewind()?;
        (&self.process.errors).take(2000).read_to_end(&mut errors)?;
        let errors = String::from_utf8_lossy(&errors);
        ensure!(
            status.success() && !errors.to_lowercase().contains("error"),
            "ffmpeg could not write {} ({status}). {}",
            self.output.path.display(),
            errors.trim()
        );
        Ok(())
    }
}

impl Encoder for Ffmpeg {
    fn add(&mut self, picture: &RgbaImage) -> anyhow::Result<()> {
        let input = self.process.child.stdin.as_mut().context("ffmpeg has stopped")?;
        input
            .write_all(picture)
            .or_else(|_| self.wait().and(Err(anyhow!("ffmpeg stopped before the last frame"))))
    }

    fn finish(mut self: Box<Self>) -> anyhow::Result<Vec<PathBuf>> {
        self.wait()?;
        self.output.commit(self.file)?;
        Ok(vec![self.output.path])
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
