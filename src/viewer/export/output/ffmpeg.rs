//! MP4 and WebM, through the user's `ffmpeg`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use furlong_formats::PendingFile;
use image::RgbaImage;
use tempfile::TempDir;

use super::budget::{Rates, in_words};
use super::{Compression, Encoder, Format, GoOn, Output, SoundTrack};

const HOW_TO_GET_IT: &str = "Install it with `winget install ffmpeg` (Windows), `brew install ffmpeg` (macOS) or \
    `sudo apt install ffmpeg` (Debian, Ubuntu), or set FURLONG_FFMPEG to where it is. \
    GIF clips, PNG sequences and stills work without it";

/// Converts as HD video is expected to be.
const TO_VIDEO_COLOUR: &str = "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p";
/// Says so in the file, so that players show the same colours. Since 7.1 ffmpeg reads it from the frames alone.
const COLOUR_TAGS: &str = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";

/// Fixed, because an encoder's output depends on it, and every machine should make the same video.
const THREADS: u32 = 8;
/// How often a video that came out over its limit is encoded again, smaller.
const MOST_TRIES: usize = 6;

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

struct Codecs {
    video: &'static str,
    sound: &'static str,
    effort: &'static str,
    /// The rate factors of standard and light compression.
    crf: [u8; 2],
    /// Nearly lossless and quick, for the copy from which a video is fitted to a limit.
    master: &'static str,
    container: &'static str,
}

fn codecs(format: Format) -> Codecs {
    match format {
        Format::Webm => Codecs {
            video: "libvpx-vp9",
            sound: "libopus",
            effort: "-deadline good -cpu-used 4 -row-mt 1",
            crf: [32, 20],
            master: "-deadline realtime -cpu-used 8 -row-mt 1 -crf 8 -b:v 0",
            container: "-f webm",
        },
        _ => Codecs {
            video: "libx264",
            sound: "aac",
            effort: "-preset medium",
            crf: [20, 16],
            master: "-preset superfast -crf 10",
            container: "-movflags +faststart -f mp4",
        },
    }
}

fn ffmpeg() -> Command {
    let program = std::env::var_os("FURLONG_FFMPEG").filter(|path| !path.is_empty());
    let mut command = Command::new(program.unwrap_or_else(|| "ffmpeg".into()));
    // An app without a console would otherwise be given one for it.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command.args(["-hide_banner", "-loglevel", "error"]);
    command
}

pub(super) fn check(format: Format) -> anyhow::Result<()> {
    let listing = (ffmpeg().arg("-encoders").stdin(Stdio::null()).output()).map_err(|cause| {
        anyhow!(".{format} needs ffmpeg, which could not be run ({cause}). {HOW_TO_GET_IT}")
    })?;
    let Codecs { video, sound, .. } = codecs(format);
    for encoder in [video, sound] {
        ensure!(
            String::from_utf8_lossy(&listing.stdout).split_whitespace().any(|word| word == encoder),
            ".{format} needs an ffmpeg with the {encoder} encoder, and this one lacks it. {HOW_TO_GET_IT}"
        );
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Arguments(Vec<OsString>);

impl Arguments {
    fn words(mut self, words: &str) -> Self {
        self.0.extend(words.split_whitespace().map(Into::into));
        self
    }

    /// It must be absolute, so that it cannot be taken for an option or a protocol.
    fn path(mut self, path: &Path) -> Self {
        self.0.push(path.into());
        self
    }
}

pub(super) struct Ffmpeg {
    /// Declared first, so that it has stopped before its files are removed.
    process: Process,
    video: Video,
}

/// The video that is being made.
struct Video {
    file: PendingFile,
    /// Beside it, since the system's temporary folder may be small.
    scratch: TempDir,
    sound: Option<PathBuf>,
    codecs: Codecs,
    rates: Rates,
    output: Output,
}

impl Ffmpeg {
    pub fn begin(
        output: &Output,
        format: Format,
        frames: u32,
        sound: Option<&SoundTrack>,
    ) -> anyhow::Result<Self> {
        let file = PendingFile::beside(&output.path)?;
        let folder = file.path().parent().unwrap_or(file.path());
        let scratch = tempfile::Builder::new()
            .prefix(".furlong-")
            .tempdir_in(folder)
            .with_context(|| output.write_failure())?;
        let wav = scratch.path().join("sound.wav");
        let sound = sound
            .map(|sound| sound.write(&wav).map(|()| wav))
            .transpose()
            .with_context(|| output.write_failure())?;
        let video = Video {
            file,
            scratch,
            sound,
            codecs: codecs(format),
            rates: output.rates(frames),
            output: output.clone(),
        };
        Ok(Self { process: Process::start(video.encode_frames(), output)?, video })
    }
}

impl Video {
    fn master(&self) -> PathBuf {
        self.scratch.path().join("master.mkv")
    }

    /// To the finished file at once, or to a master if it must fit a limit.
    fn encode_frames(&self) -> Arguments {
        let size = self.output.frame_size();
        let fps = self.output.fps;
        let Codecs { video, effort, crf, master, .. } = &self.codecs;
        let input = Arguments::default()
            .words(&format!("-f rawvideo -pixel_format rgba -video_size {size} -framerate {fps} -i pipe:0"));
        let codec = format!("-vf {TO_VIDEO_COLOUR},{COLOUR_TAGS} -c:v {video} -threads {THREADS}");
        let most = self.rates.video as u64;
        let rate = match self.output.compression {
            Compression::ToFit(_) => {
                return input.words(&format!("{codec} {master} -f matroska")).path(&self.master());
            }
            Compression::Light => format!("-crf {} -b:v 0", crf[1]),
            // VP9 takes its ceiling as the bit rate.
            Compression::Standard if *video == "libvpx-vp9" => {
                format!("-crf {} -b:v {}", crf[0], most * 9 / 10)
            }
            Compression::Standard => format!("-crf {} -maxrate {most} -bufsize {most}", crf[0]),
        };
        self.to_file(self.with_sound(input).words(&format!("{codec} {effort} {rate}")))
    }

    fn with_sound(&self, input: Arguments) -> Arguments {
        let Some(wav) = &self.sound else { return input };
        input.words("-i").path(wav).words(&format!("-c:a {} -b:a {:.0}", self.codecs.sound, self.rates.sound))
    }

    fn to_file(&self, arguments: Arguments) -> Arguments {
        arguments.words(self.codecs.container).path(self.file.path())
    }

    /// Encodes the master in two passes, and again with fewer bits for as long as it comes out too large.
    fn fit(&self, limit: u64, go_on: GoOn) -> anyhow::Result<()> {
        let Codecs { video, effort, .. } = self.codecs;
        // The master's container counts in milliseconds, so the frames are timed afresh.
        let input = Arguments::default().words(&format!("-r {} -i", self.output.fps)).path(&self.master());
        let pass = |input: Arguments, pass: u8, bits: f64| {
            let settings =
                format!("-vf {COLOUR_TAGS} -c:v {video} -threads {THREADS} {effort} -b:v {bits:.0}");
            input
                .words(&format!("{settings} -pass {pass} -passlogfile"))
                .path(&self.scratch.path().join("pass"))
        };
        let mut bits = self.rates.video + if self.sound.is_some() { 0.0 } else { self.rates.sound };
        Process::start(pass(input.clone(), 1, bits).words("-f null -"), &self.output)?.wait(go_on)?;
        for _ in 0..MOST_TRIES {
            let second_pass = self.to_file(pass(self.with_sound(input.clone()), 2, bits));
            Process::start(second_pass, &self.output)?.wait(go_on)?;
            let bytes = self.file.path().metadata()?.len();
            if bytes <= limit {
                return Ok(());
            }
            bits *= 0.97 * (limit as f64 / bytes as f64).powi(2).max(0.5);
        }
        bail!("the clip will not fit in {}: shorten it, make it smaller or raise the limit", in_words(limit))
    }
}

impl Encoder for Ffmpeg {
    fn add(&mut self, picture: &RgbaImage) -> anyhow::Result<()> {
        let input = self.process.child.stdin.as_mut().context("ffmpeg has stopped")?;
        let stopped = anyhow::Error::msg;
        (input.write_all(picture)).or_else(|_| {
            self.process.wait(&mut || Ok(())).and(Err(stopped("ffmpeg stopped before the last frame")))
        })
    }

    fn finish(mut self: Box<Self>, go_on: GoOn) -> anyhow::Result<Vec<PendingFile>> {
        self.process.wait(go_on)?;
        if let Compression::ToFit(limit) = self.video.output.compression {
            self.video.fit(limit, go_on)?;
        }
        Ok(vec![self.video.file])
    }
}

struct Process {
    child: Child,
    /// A file, since a pipe that nobody reads could fill up and stall it.
    errors: File,
    failure: String,
}

impl Process {
    fn start(arguments: Arguments, output: &Output) -> anyhow::Result<Self> {
        let errors = tempfile::tempfile().context("could not make a temporary file")?;
        let child = (ffmpeg().args(["-xerror", "-y"]).args(arguments.0))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(errors.try_clone()?)
            .spawn()
            .context("could not start ffmpeg")?;
        Ok(Self { child, errors, failure: output.write_failure() })
    }

    /// Closes its input and waits for it. Some versions report a full disk yet exit with success.
    fn wait(&mut self, go_on: GoOn) -> anyhow::Result<()> {
        drop(self.child.stdin.take());
        let status = loop {
            let status = self.child.try_wait()?;
            go_on()?;
            match status {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        };
        let mut errors = Vec::new();
        self.errors.rewind()?;
        (&self.errors).take(2000).read_to_end(&mut errors)?;
        let errors = String::from_utf8_lossy(&errors);
        let is_clean = status.success() && !errors.to_lowercase().contains("error");
        ensure!(is_clean, "ffmpeg {} ({status}). {}", self.failure, errors.trim());
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
