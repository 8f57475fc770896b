//! `furlong capture`, checked by decoding what it wrote.

use std::fs;
use std::process::{Command, Output};

use image::RgbImage;
use tempfile::TempDir;

/// An empty folder to run in, with no display.
pub struct Studio(pub TempDir);

impl Studio {
    pub fn new() -> Self {
        let studio = Self(TempDir::new().unwrap());
        fs::create_dir(studio.0.path().join("out")).unwrap();
        studio
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join("out").join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("FURLONG_HOME", self.0.path().join("home"))
            .env_remove("DISPLAY");
        command
    }

    fn capture(&self, out: &str, options: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_furlong"));
        command
            .args(["capture", "--seed", "1", "--quality", "low", "--out", out])
            .args(options.split_whitespace());
        if !options.contains("--size") {
            command.args(["--size", "192x108"]);
        }
        command
    }

    #[track_caller]
    fn save(&self, out: &str, options: &str) {
        let output = self.capture(out, options).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    fn still(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    fn probe(&self, name: &str, entries: &str) -> String {
        let mut ffprobe = self.command("ffprobe");
        ffprobe.args(["-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries", entries]);
        let output = ffprobe.arg(self.path(name)).output().expect("these tests need ffmpeg");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn frames(&self, name: &str, (width, height): (u32, u32)) -> Vec<RgbImage> {
        let mut ffmpeg = self.command("ffmpeg");
        ffmpeg.arg("-i").arg(self.path(name)).args("-vsync 0 -f rawvideo -pix_fmt rgb24 -".split(' '));
        let pixels = ffmpeg.output().expect("these tests need ffmpeg").stdout;
        let frames = pixels.chunks((3 * width * height) as usize);
        frames.map(|frame| RgbImage::from_raw(width, height, frame.to_vec()).unwrap()).collect()
    }

    fn listing(&self) -> Vec<String> {
        let names = fs::read_dir(self.path("")).unwrap().map(|file| file.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// In levels of 255, on average.
fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

fn mean_level(picture: &RgbImage, channel: usize) -> f64 {
    picture.pixels().map(|pixel| f64::from(pixel[channel])).sum::<f64>() / picture.pixels().len() as f64
}

#[track_caller]
fn assert_fails(output: Output, code: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains(words), "no {words:?} in {message:?}");
    assert_eq!(output.status.code(), Some(code), "{message}");
}

#[test]
fn every_format_holds_exactly_the_frames_of_the_same_stills() {
    let studio = Studio::new();
    // Backwards, so that a frame that depended on the one before it would differ.
    studio.save("still.png", "--at 4 --at 3.5 --at 3 --at 2.5 --at 2 --at 1.5");
    let stills: Vec<_> =
        (1..=6).rev().map(|number| studio.still(&format!("still-000{number}.png"))).collect();
    let clip = "--from 1.5 --to 4.5 --fps 4 --speed 2";

    studio.save("frame%02d.PNG", clip);
    assert!((1..=6).all(|number| studio.still(&format!("frame0{number}.PNG")) == stills[number - 1]));
    assert!(!studio.path("frame07.PNG").exists());

    for (name, codec) in [("-a clip.mp4", "h264"), ("有馬記念: 100%.webm", "vp9"), ("clip.gif", "gif")] {
        let name = if cfg!(windows) { name.replace(':', "") } else { name.to_owned() };
        studio.save(&name, clip);
        let facts = studio.probe(&name, "stream=codec_name,width,height,r_frame_rate,nb_read_frames");
        assert_eq!(facts, format!("{codec},192,108,4/1,6"));
        for (number, frame) in studio.frames(&name, (192, 108)).iter().enumerate() {
            let differences: Vec<_> = stills.iter().map(|still| difference(frame, still)).collect();
            let is_likest = differences.iter().all(|other| *other >= differences[number]);
            assert!(is_likest && differences[number] < 12.0, "frame {number} of {name}: {differences:?}");
            for channel in 0..3 {
                let cast = mean_level(frame, channel) - mean_level(&stills[number], channel);
                assert!(cast.abs() < 3.0, "{name} has a colour cast of {cast}");
            }
        }
    }
    assert_eq!(studio.probe("-a clip.mp4", "stream=pix_fmt,color_space"), "yuv420p,bt709");
    assert!(studio.listing().iter().all(|name| !name.starts_with('.')), "{:?}", studio.listing());
}

#[test]
fn odd_and_portrait_sizes_work() {
    let studio = Studio::new();
    for (name, size) in [("a.mp4", "76,134"), ("a.webm", "75,133"), ("a.gif", "75,133"), ("a.png", "75,133")]
    {
        studio.save(name, "--size 75x133 --view 2d --from 600m --to 601m --fps 10");
        assert_eq!(studio.probe(name, "stream=width,height"), size);
    }
}

#[test]
fn each_choice_of_what_to_show_changes_the_picture() {
    let studio = Studio::new();
    let choices = [
        "",
        "--clean",
        "--panels",
        "--view 2D",
        "--view 2d --overlays phases,vision --follow 1",
        "--camera chase --follow 1",
        "--camera chase --follow 2",
        "--camera fly-through",
        "--sheet result",
    ];
    let mut seen = Vec::new();
    for choice in choices {
        studio.save("shot.png", &format!("--force --at 0:20 {choice}"));
        let picture = studio.still("shot.png");
        assert!(!seen.contains(&picture), "{choice} changed nothing");
        seen.push(picture);
    }
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let studio = Studio::new();
    fs::write(studio.path("mine.mp4"), "mine").unwrap();
    fs::write(studio.path("run-0002.png"), "mine").unwrap();
    fs::create_dir(studio.path("folder.png")).unwrap();
    let before = studio.listing();
    for (out, options, code, words) in [
        ("mine.mp4", "", 1, "--force"),
        ("run.png", "--from 0 --to 1", 1, "run-0002.png already exists"),
        ("folder.png", "--force", 1, "is a folder"),
        ("a.avi", "", 1, ".png, .mp4, .webm or .gif"),
        ("a.mp4", "--at 3", 1, "--from and --to"),
        ("a.png", "--at 900", 1, "past the end"),
        ("a.png", "--at 9000m", 1, "past the line"),
        ("a.png", "--at soon", 2, "1800m"),
        ("a.png", "--size 9000x9000", 2, "8K"),
        ("a.gif", "--from 5 --to 4", 1, "must end"),
        ("a.gif", "--fps 60", 1, "1 to 50 frames"),
        ("a.gif", "--speed 0", 1, "speed"),
        ("a.png", "--follow Nobody", 1, "The field is"),
        ("a.png", "--sheet nothing", 1, "photo-finish"),
    ] {
        assert_fails(studio.capture(out, options).output().unwrap(), code, words);
    }
    assert_eq!(studio.listing(), before);
    assert_eq!(fs::read(studio.path("mine.mp4")).unwrap(), b"mine");
}

#[test]
fn without_ffmpeg_video_is_refused_with_a_remedy_and_gif_still_works() {
    let studio = Studio::new();
    let run =
        |out| studio.capture(out, "--to 0.1").env("FURLONG_FFMPEG", studio.path("absent")).output().unwrap();
    assert_fails(run("a.mp4"), 1, "winget install ffmpeg");
    assert!(run("a.gif").status.success());
    assert_eq!(studio.listing(), ["a.gif"]);
}

#[cfg(unix)]
#[test]
fn a_failure_leaves_the_existing_file_as_it_was() {
    use std::os::unix::fs::PermissionsExt;

    let studio = Studio::new();
    let names = ["mine.gif", "mine.mp4", "mine.png"];
    names.iter().for_each(|name| fs::write(studio.path(name), "mine").unwrap());

    // An ffmpeg that writes some of its file and dies.
    let dying = studio.0.path().join("ffmpeg");
    let script = r#"case "$*" in *-encoders) echo libx264; exit;; esac
        for last; do :; done; head -c 100000 > "$last"; echo "out of memory" >&2; exit 3"#;
    fs::write(&dying, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(&dying, fs::Permissions::from_mode(0o755)).unwrap();
    let output = studio.capture("mine.mp4", "--force").env("FURLONG_FFMPEG", &dying).output().unwrap();
    assert_fails(output, 1, "out of memory");

    // A limit on file size stands in for a full disk.
    for (name, range) in names.into_iter().zip(["--to 1", "--to 1", ""]) {
        let capture = studio.capture(name, &format!("--force {range}"));
        let mut limited = studio.command("sh");
        limited.args(["-c", r#"trap "" XFSZ; ulimit -f 4; exec "$@""#, "sh"]);
        limited.arg(capture.get_program()).args(capture.get_args()).env("MESA_SHADER_CACHE_DISABLE", "true");
        assert_fails(limited.output().unwrap(), 1, &format!("could not write {name}"));
    }

    // Ctrl-C, once the export has begun.
    let mut export = studio
        .capture("mine.mp4", "--force --speed 0.1")
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    while studio.listing() == names {
        assert!(export.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", export.id())]).status().unwrap();
    assert_fails(export.wait_with_output().unwrap(), 1, "cancelled");

    assert_eq!(studio.listing(), names);
    assert!(names.iter().all(|name| fs::read(studio.path(name)).unwrap() == b"mine"));
}
