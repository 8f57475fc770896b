//! `furlong capture`: a picture or a video, with no window.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use furlong_engine::{Seed, Timeline};
use furlong_formats::shots::{self, Picture, ShotList};
use furlong_formats::{OutputKind, Race, Replace};
use furlong_sound::Volumes;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::input::{self, InputOptions};
use super::{Context, app, output};
use crate::viewer::export::{
    self, Composition, Compression, Contents, Export, Format, Moment, Output, Reel, Saved, Size,
};
use crate::viewer::shell::interrupt;
use crate::viewer::stage::{CameraKind, Orbit, Overlays, Quality, Stage, View, ViewMode};

const GIF_SIZE: Size = Size::new(640, 360);
const FPS: u32 = 30;

#[derive(clap::Args)]
pub struct Args {
    /// A race card, replay, capture or link [default: the demo race]
    file: Option<PathBuf>,
    /// A number, 64 hexadecimal digits or any phrase [default: the link's or replay's, or a new one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    options: InputOptions,
    /// The file to write: .png, .mp4, .webm, .gif, or .wav for the sound alone. Several PNGs are numbered
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
    #[command(
        flatten,
        next_help_heading = "When (T is seconds as 62.5 or 1:02.5, metres as 1800m, line-up, finish, end or replay)"
    )]
    when: When,
    #[command(flatten, next_help_heading = "What")]
    what: What,
    #[command(flatten, next_help_heading = "The file")]
    encoding: Encoding,
}

#[derive(clap::Args)]
struct Encoding {
    /// Pixels, up to 8K [default: 1280x720; 640x360 for a GIF]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The size of text and graphics, as a multiple of what suits the frame
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    text_scale: f32,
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

#[derive(clap::Args)]
struct When {
    /// The moment of a still; repeat it for several [default: finish]
    #[arg(long, value_name = "T", conflicts_with_all = ["from", "to", "highlights"])]
    at: Vec<Moment>,
    /// Where a clip starts [default: 0]
    #[arg(long, value_name = "T")]
    from: Option<Moment>,
    /// Where a clip ends [default: end]
    #[arg(long, value_name = "T")]
    to: Option<Moment>,
    /// Cut a short clip: the start, the decisive moves, and the finish in slow motion
    #[arg(long, conflicts_with_all = ["from", "to"])]
    highlights: bool,
    /// Film a shot list [default: the one beside FILE, for a clip with no range or camera]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["at", "from", "to", "highlights", "speed", "view", "camera", "orbit", "follow"])]
    shots: Option<PathBuf>,
    /// Race seconds for each second of the clip
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    speed: f64,
}

#[derive(clap::Args)]
struct What {
    #[arg(long, value_enum, ignore_case = true, default_value = "3d")]
    view: ViewMode,
    /// The 3D camera. A fly-through shows the bare course
    #[arg(long, value_enum, ignore_case = true, default_value = "director")]
    camera: CameraKind,
    /// Where the orbit camera is: degrees from straight ahead of the runner, degrees up, and metres away
    #[arg(long, value_name = "AROUND,UP,AWAY", allow_hyphen_values = true, conflicts_with = "camera")]
    orbit: Option<Orbit>,
    /// The runner to follow, by gate or name
    #[arg(long, value_name = "RUNNER")]
    follow: Option<String>,
    /// Leave out the broadcast graphics and the name tags
    #[arg(long)]
    clean: bool,
    /// Whether to draw the name tags [default: on, unless --clean]
    #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    tags: Option<bool>,
    /// Draw the ring under the followed runner
    #[arg(long)]
    ring: bool,
    /// Lay one panel or chart over the picture, such as order or speed
    #[arg(long, value_name = "NAME", conflicts_with_all = ["panels", "sheet"])]
    inset: Option<String>,
    /// Words that open the clip
    #[arg(long, value_name = "TEXT", conflicts_with = "sheet", allow_hyphen_values = true)]
    title: Option<String>,
    /// Include the panels, as they were last arranged in the app
    #[arg(long)]
    panels: bool,
    /// Draw one panel or chart alone, such as photo-finish or result
    #[arg(long, value_name = "NAME", conflicts_with_all = ["panels", "clean"])]
    sheet: Option<String>,
    /// What to draw on the track
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', value_name = "LIST")]
    overlays: Vec<Overlay>,
    /// A replay of the same race before a what-if, to show as a ghost
    #[arg(long, value_name = "REPLAY")]
    ghost: Option<PathBuf>,
    #[arg(long, value_enum, ignore_case = true, default_value = "high")]
    quality: Quality,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Overlay {
    Phases,
    Slopes,
    Vision,
    Blocking,
    TargetLane,
    KeepBand,
    /// With --ghost, the whole field's
    Ghosts,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    app::quieten_driver();
    let format = Format::of(&args.out)?;
    let inputs: Vec<_> = [&args.file, &args.what.ghost, &args.when.shots]
        .into_iter()
        .flatten()
        .map(PathBuf::as_path)
        .collect();
    // The names of a sequence are known only once its frames are.
    context.check_outputs(
        &inputs,
        &[(Some(args.out.as_path()).filter(|_| format != Format::Png), OutputKind::Other)],
    )?;
    let race = args.options.race_or_demo(args.file.as_deref(), args.seed, context)?;
    let seed = race.seed().map(|seed| seed.to_string());
    let export = args.export(race, format, context)?;
    let (frames, size) = (export.reel.count(), export.output.frame_size());
    if size != export.output.size {
        output::note(format!("An MP4 has an even width and height, so this one is {size}."));
    }
    let saved = run_with_progress(export)?;
    let names: Vec<_> = saved.files.iter().map(|file| file.to_string_lossy()).collect();
    let report = json!({
        "files": names, "bytes": saved.bytes(), "frames": frames, "width": size.width, "height": size.height, "seed": seed
    });
    context
        .report(&report, || saved.to_string() + &seed.map_or(String::new(), |seed| format!(" (seed {seed})")))
}

impl Args {
    fn export(&self, race: Race, format: Format, context: &Context) -> anyhow::Result<Export> {
        let Self { when, what, encoding, .. } = self;
        ensure!((0.5..=2.0).contains(&encoding.text_scale), "choose a --text-scale from 0.5 to 2");
        let stage = what.stage(race, context)?;
        let shots = self.shot_list(&stage, format)?;
        let picture = what.picture(shots.as_ref().map(|list| list.picture.clone()).unwrap_or_default());
        let plain = Composition::of(what.view(stage.timeline())?).with_picture(&picture);
        let composition = Composition { contents: what.contents(), text_scale: encoding.text_scale, ..plain };
        let fps = encoding.fps.or(picture.fps).unwrap_or(FPS);
        let reel = match &shots {
            Some(list) => Reel::of_shots(list, fps, &stage)?,
            None => when.reel(&stage, &composition, format, fps)?,
        };
        let usual_size = if format == Format::Gif { GIF_SIZE } else { Size::HD };
        let size = encoding
            .size
            .or(picture.size.map(|(width, height)| Size::new(width, height)))
            .unwrap_or(usual_size);
        let replace = if context.force { Replace::Anything } else { Replace::OwnKind };
        let mut output =
            Output { path: self.out.clone(), size, fps, compression: encoding.compression(), replace };
        output.check(reel.count())?;
        if encoding.size.is_none() {
            output = output.sized_to_fit(reel.count());
        }
        let sound = (!encoding.silent)
            .then(|| Volumes { music: if encoding.no_music { 0.0 } else { 1.0 }, ..Volumes::default() });
        Ok(Export { stage, library: app::library(context)?, composition, reel, sound, output })
    }

    /// The list that is named, or else the one beside the race's file if nothing else says what to film.
    fn shot_list(&self, stage: &Stage, format: Format) -> anyhow::Result<Option<ShotList>> {
        let Self { when, what, .. } = self;
        if let Some(path) = &when.shots {
            let list = ShotList::read(path)?;
            list.check(stage.timeline()).map_err(|error| error.in_file(path))?;
            if !list.is_for(stage.timeline()) {
                output::note(format!(
                    "{} does not name this race, so its times may not suit it.",
                    path.display()
                ));
            }
            return Ok(Some(list));
        }
        let has_times =
            when.highlights || !when.at.is_empty() || when.from.or(when.to).is_some() || when.speed != 1.0;
        let has_camera = what.view != ViewMode::ThreeD
            || what.camera != CameraKind::Director
            || what.orbit.is_some()
            || what.follow.is_some();
        let wanted = self.file.as_deref().filter(|_| !has_times && !has_camera && format != Format::Png);
        let Some(path) = wanted.map(shots::beside) else { return Ok(None) };
        let list = ShotList::find(&path, stage.timeline())?;
        if list.is_some() {
            output::note(format!(
                "Filming the shots of {}. For the whole race, add --from start.",
                path.display()
            ));
        }
        Ok(list)
    }
}

impl Encoding {
    fn compression(&self) -> Compression {
        match self.max_size {
            Some(limit) => Compression::ToFit(limit.as_u64()),
            None if self.full_quality => Compression::Light,
            None => Compression::Standard,
        }
    }
}

fn run_with_progress(export: Export) -> anyhow::Result<Saved> {
    interrupt::catch(|| ());
    let frames = export.reel.count();
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {msg}, {eta} left (Ctrl-C cancels)")?;
    let bar = ProgressBar::new(frames.into()).with_style(style).with_message(export.output.estimate(frames));
    bar.tick();
    let saved = export.run(crate::viewer::FLOORS, |done| {
        bar.set_position(done.into());
        if done == frames {
            bar.set_message("compressing");
        }
        if interrupt::has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    saved
}

impl When {
    fn reel(
        &self,
        stage: &Stage,
        composition: &Composition,
        format: Format,
        fps: u32,
    ) -> anyhow::Result<Reel> {
        let view = &composition.view;
        let time_s = |moment: Moment| moment.time_s(stage, view.followed);
        if self.highlights {
            return Ok(Reel::of_shots(&export::highlights(stage, self.speed)?, fps, stage)?.seen_in(view));
        }
        if !self.at.is_empty() {
            ensure!(
                format == Format::Png,
                "--at takes a still, so end the name in .png, or use --from and --to"
            );
            return Ok(Reel::stills(
                self.at.iter().copied().map(time_s).collect::<anyhow::Result<Vec<_>>>()?,
                view,
            ));
        }
        if format == Format::Png && self.from.is_none() && self.to.is_none() {
            let moment =
                if matches!(composition.contents, Contents::Sheet(_)) { Moment::End } else { Moment::Finish };
            return Ok(Reel::stills([time_s(moment)?], view));
        }
        let range_s = self.from.map_or(Ok(0.0), time_s)?..time_s(self.to.unwrap_or(Moment::End))?;
        Reel::clip(range_s, self.speed, fps, stage, view)
    }
}

impl What {
    fn stage(&self, race: Race, context: &Context) -> anyhow::Result<Stage> {
        let track = race.track.clone();
        let mut stage = Stage::new(race);
        if let Some(file) = &self.ghost {
            let ghost = InputOptions::default().recorded(file, input::open(file)?, context)?.timeline;
            ensure!(
                ghost.course == track.course && ghost.starters.len() == stage.runner_count(),
                "{} is not the same field on the same course, so it cannot be a ghost",
                file.display()
            );
            stage = stage.with_ghost(ghost);
        }
        if self.camera == CameraKind::FlyThrough {
            stage.preview(Some(track));
        }
        Ok(stage)
    }

    /// Owes nothing to the app's remembered view or to the adapter, so any machine draws the same.
    fn view(&self, timeline: &Timeline) -> anyhow::Result<View> {
        let has = |overlay| self.overlays.contains(&overlay);
        Ok(View {
            mode: self.view,
            camera: if self.orbit.is_some() { CameraKind::Orbit } else { self.camera },
            orbit: self.orbit.unwrap_or_default(),
            followed: self.follow.as_deref().map(|runner| find_runner(timeline, runner)).transpose()?,
            overlays: Overlays {
                phases: has(Overlay::Phases),
                slopes: has(Overlay::Slopes),
                vision: has(Overlay::Vision),
                blocking: has(Overlay::Blocking),
                target_lane: has(Overlay::TargetLane),
                keep_band: has(Overlay::KeepBand),
                ghosts: has(Overlay::Ghosts),
            },
            chosen_quality: Some(self.quality),
            ..View::default()
        })
    }

    /// What is drawn over the picture: as a shot list has it, but for what the options say.
    fn picture(&self, listed: Picture) -> Picture {
        Picture {
            graphics: listed.graphics && !self.clean,
            tags: self.tags.unwrap_or(listed.tags && !self.clean),
            ring: listed.ring || self.ring,
            inset: self.inset.clone().or(listed.inset),
            title: self.title.clone().unwrap_or(listed.title),
            ..listed
        }
    }

    fn contents(&self) -> Contents {
        match &self.sheet {
            Some(name) => Contents::Sheet(name.clone()),
            None if self.panels => Contents::Panels,
            None => Contents::Picture,
        }
    }
}

fn find_runner(timeline: &Timeline, gate_or_name: &str) -> anyhow::Result<usize> {
    let (starters, wanted) = (&timeline.starters, gate_or_name.trim().to_lowercase());
    if let Some(runner) = starters.iter().position(|starter| wanted.parse() == Ok(starter.gate)) {
        return Ok(runner);
    }
    let named: Vec<usize> =
        (0..starters.len()).filter(|&runner| starters[runner].name.to_lowercase() == wanted).collect();
    let field = || {
        starters
            .iter()
            .map(|starter| format!("{} {}", starter.gate, starter.name))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match named[..] {
        [runner] => Ok(runner),
        [] => bail!("no runner is called \"{gate_or_name}\" or has that gate. The field is: {}", field()),
        _ => bail!(
            "several runners are called \"{gate_or_name}\", so give the gate. The field is: {}",
            field()
        ),
    }
}
