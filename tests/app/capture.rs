//! `furlong capture`, checked by decoding what it wrote.

use std::fs;
use std::process::{Command, Output};

use furlong_formats::shots::{Camera, Shot, ShotList};
use image::RgbImage;
use tempfile::TempDir;

const COLOUR_ENTRIES: &str = "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries";
const COLOUR_TAGS: &str = "yuv420p,tv,bt709,bt709,bt709";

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
        self.probe_stream(name, "v", entries)
    }

    fn probe_stream(&self, name: &str, stream: &str, entries: &str) -> String {
        let mut ffprobe = self.command("ffprobe");
        ffprobe.args(["-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries", entries]);
        ffprobe.args(["-select_streams", stream]);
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

    /// In mono, at 48 kHz.
    fn sound(&self, name: &str) -> Vec<f32> {
        let mut ffmpeg = self.command("ffmpeg");
        ffmpeg.arg("-i").arg(self.path(name)).args("-vn -ac 1 -f f32le -".split(' '));
        let bytes = ffmpeg.output().expect("these tests need ffmpeg").stdout;
        bytes.as_chunks::<4>().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    fn bytes(&self, name: &str) -> u64 {
        self.path(name).metadata().unwrap().len()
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
    assert_eq!(studio.probe("-a clip.mp4", COLOUR_ENTRIES), COLOUR_TAGS);
    assert!(studio.listing().iter().all(|name| !name.starts_with('.')), "{:?}", studio.listing());
}

#[test]
fn the_sound_track_is_as_long_as_the_frames_and_in_step_with_them() {
    let studio = Studio::new();
    // The gate opens on the eleventh frame.
    fs::write(studio.path("gate.ron"), "(version: 1, shots: [(from_s: -1.0, to_s: 1.0)])").unwrap();
    let clip = "--shots gate.ron --fps 10 --no-music";
    studio.save("gate.wav", clip);
    let wav = studio.sound("gate.wav");
    let loudest = wav.iter().fold(0.0_f32, |loudest, level| loudest.max(level.abs()));
    let onset = wav.iter().position(|level| level.abs() > 0.5 * loudest).unwrap();
    assert!(wav.len() == 96_000 && (48_000..48_500).contains(&onset), "{onset} of {}", wav.len());
    studio.save("still.png", "--at 0 --at 0.5");

    for (name, codec, more) in
        [("a.mp4", "aac", ""), ("a.webm", "opus", ""), ("b.mp4", "aac", "--max-size 200kB")]
    {
        studio.save(name, &format!("{clip} {more}"));
        assert_eq!(
            studio.probe_stream(name, "a", "stream=codec_name,sample_rate,channels"),
            format!("{codec},48000,2")
        );
        assert_eq!(studio.probe(name, "stream=nb_read_frames"), "20");
        let [video_s, sound_s] = ["v", "a"]
            .map(|stream| studio.probe_stream(name, stream, "stream=start_time").parse::<f64>().unwrap());
        assert!((video_s - sound_s).abs() < 0.015, "{name} starts at {video_s} and {sound_s}");
        let heard = studio.sound(name);
        let likeness =
            |at: &usize| wav[47_000..55_000].iter().zip(&heard[*at..]).map(|(a, b)| a * b).sum::<f32>();
        let likest = (45_000..49_000).step_by(8).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap();
        assert!(
            likest.abs_diff(47_000) < 48 && heard.len().abs_diff(wav.len()) < 1100,
            "{name}: {likest} of {}",
            heard.len()
        );
        let frames = studio.frames(name, (192, 108));
        let half_a_second_on = studio.still("still-0002.png");
        let likest =
            (0..20).min_by_key(|&frame| (1000.0 * difference(&frames[frame], &half_a_second_on)) as u32);
        assert_eq!(likest, Some(15));
    }
    studio.save("silent.mp4", "--to 0.2 --silent");
    assert_eq!(studio.probe_stream("silent.mp4", "a", "stream=codec_name"), "");
}

#[test]
fn a_size_limit_holds_and_is_mostly_used() {
    let studio = Studio::new();
    for (name, limit) in [("a.mp4", 45_000), ("a.webm", 45_000), ("a.gif", 70_000)] {
        studio.save(name, &format!("--from 1 --to 3 --fps 10 --size 320x180 --max-size {}kB", limit / 1000));
        assert!((limit / 2..=limit).contains(&studio.bytes(name)), "{name} has {} bytes", studio.bytes(name));
        assert_eq!(studio.probe(name, "stream=nb_read_frames"), "20");
    }
    assert_eq!(studio.probe("a.mp4", COLOUR_ENTRIES), COLOUR_TAGS);
    assert_eq!(studio.listing(), ["a.gif", "a.mp4", "a.webm"]);
}

#[test]
fn a_shorter_sequence_leaves_nothing_of_the_one_that_it_replaces() {
    let studio = Studio::new();
    for name in ["run-0001.png", "run-0002.png", "run-0003.png", "run-0004.png", "run-2024.png"] {
        fs::write(studio.path(name), "old").unwrap();
    }
    studio.save("run.png", "--view 2d --to 2 --fps 1 --force");
    assert_eq!(studio.listing(), ["run-0001.png", "run-0002.png", "run-2024.png"]);
}

#[test]
fn the_shot_list_beside_a_replay_is_filmed_unless_a_range_is_given() {
    let studio = Studio::new();
    let race = crate::harness::demo_race(1);
    let chase = Shot { camera: Camera::Chase, follow: Some(2), ..Shot::new(10.0, 11.0) };
    let map = Shot { camera: Camera::Map, speed: 0.5, ..Shot::new(50.0, 51.0) };
    let mut list = ShotList::new(&race.timeline, vec![chase, map]);
    list.picture.fps = Some(2);
    list.picture.size = Some((192, 108));
    furlong_formats::replay::save(&race, &studio.path("race.furlong")).unwrap();
    list.save(&studio.path("race.shots.ron")).unwrap();
    let film = |arguments: &str| {
        let mut command = studio.command(env!("CARGO_BIN_EXE_furlong"));
        let output = command
            .args(["capture", "race.furlong", "--quality", "low"])
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    film("--out shots.gif");
    film("--out range.gif --to 0.1 --size 64x36");
    assert_eq!(
        ["shots.gif", "range.gif"].map(|name| studio.probe(name, "stream=width,nb_read_frames")),
        ["192,6", "64,3"]
    );
    film("--out shot.png --shots race.shots.ron");
    film("--out chase.png --size 192x108 --at 10.5 --camera chase --follow 2");
    film("--out map.png --size 192x108 --at 50.25 --view 2d");
    assert!(studio.still("shot-0002.png") == studio.still("chase.png"));
    assert!(studio.still("shot-0004.png") == studio.still("map.png"));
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
        "--camera chase --follow 1 --ring",
        "--camera chase --follow 2",
        "--title Derby",
        "--inset speed",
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
        ("run.png", "--from 0 --to 1", 1, "run-0002.png"),
        ("folder.png", "--force", 1, "folder"),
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
        (format!("{}.mp4", "long".repeat(80)).as_str(), "", 1, "choose another name"),
        ("a.mp4", "--max-size 100kB", 1, "will not fit"),
        ("a.mp4", "--max-size big", 2, "--max-size"),
        ("a.png", "--max-size 1MB", 1, "a size limit is for"),
        ("a.wav", "--silent", 1, "no sound"),
        ("a.mp4", "--shots absent.ron", 1, "absent.ron"),
        ("a.png", "--inset nothing", 1, "photo-finish"),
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
    let script = r#"case "$*" in *-encoders) echo libx264 aac; exit;; esac
        for last; do :; done; head -c 100000 > "$last"; echo "out of memory" >&2; exit 3"#;
    fs::write(&dying, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(&dying, fs::Permissions::from_mode(0o755)).unwrap();
    let output = studio.capture("mine.mp4", "--force --to 9").env("FURLONG_FFMPEG", &dying).output().unwrap();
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
        .capture("mine.mp4", "--force --speed 0.1 --silent")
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
