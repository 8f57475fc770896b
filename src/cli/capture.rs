//! `furlong capture`: a picture or a video, with no window.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use furlong_engine::{Seed, Timeline};
use furlong_formats::Race;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::input::{self, InputOptions};
use super::{Context, app, output};
use crate::viewer::export::{self, Contents, Cut, Export, Format, Moment, Output, Size};
use crate::viewer::shell::interrupt;
use crate::viewer::stage::{CameraKind, Orbit, Overlays, Quality, Stage, View, ViewMode};

const GIF_SIZE: Size = Size::new(640, 360);

#[derive(clap::Args)]
pub struct Args {
    /// A race card, replay, capture or link [default: the demo race]
    file: Option<PathBuf>,
    /// A number, 64 hexadecimal digits or any phrase [default: the link's or replay's, or a new one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    options: InputOptions,
    /// The file to write: .png, .mp4, .webm or .gif. Several PNGs are numbered
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
    /// Replace files that already exist
    #[arg(long)]
    force: bool,
    #[command(
        flatten,
        next_help_heading = "When (T is seconds as 62.5 or 1:02.5, metres as 1800m, finish or end)"
    )]
    when: When,
    #[command(flatten, next_help_heading = "What")]
    what: What,
    /// Pixels, up to 8K [default: 1280x720; 640x360 for a GIF]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The size of text and graphics, as a multiple of what suits the frame
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    text_scale: f32,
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
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    fps: u32,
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
    /// Leave out the broadcast graphics
    #[arg(long)]
    clean: bool,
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
    ensure!((0.5..=2.0).contains(&args.text_scale), "choose a --text-scale from 0.5 to 2");
    let race = args.options.race_or_demo(args.file.as_deref(), args.seed, context)?;
    let seed = race.seed().map(|seed| seed.to_string());
    let (stage, library) = (args.what.stage(race, context)?, app::library(context)?);
    let view = args.what.view(stage.timeline())?;
    let contents = args.what.contents();
    let cuts = args.when.cuts(&stage, view.followed, format, &contents)?;
    let size = args.size.unwrap_or(if format == Format::Gif { GIF_SIZE } else { Size::HD });
    let output = Output { path: args.out, size, fps: args.when.fps, replace: args.force };
    let frame_size = output.frame_size();
    if frame_size != size {
        output::note(format!("An MP4 has an even width and height, so this one is {frame_size}."));
    }
    let export = Export { stage, library, view, contents, cuts, text_scale: args.text_scale, output };
    let frames = export.frames();
    let files = run_with_progress(export)?;
    let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    let (width, height) = (frame_size.width, frame_size.height);
    let saved = json!({ "files": names, "frames": frames, "width": width, "height": height, "seed": seed });
    context.report(&saved, || {
        export::saved_message(&files) + &seed.map_or(String::new(), |seed| format!(" (seed {seed})"))
    })
}

fn run_with_progress(export: Export) -> anyhow::Result<Vec<PathBuf>> {
    interrupt::catch(|| ());
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left (Ctrl-C cancels)")?;
    let bar = ProgressBar::new(export.frames().into()).with_style(style);
    let written = export.run(crate::viewer::FLOORS, |done| {
        bar.set_position(done.into());
        if interrupt::has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    written
}

impl When {
    fn cuts(
        &self,
        stage: &Stage,
        followed: Option<usize>,
        format: Format,
        contents: &Contents,
    ) -> anyhow::Result<Vec<Cut>> {
        let time_s = |moment: Moment| moment.time_s(stage, followed);
        if self.highlights {
            return export::highlights(stage, self.speed, self.fps);
        }
        if !self.at.is_empty() {
            ensure!(
                format == Format::Png,
                "--at takes a still, so end the name in .png, or use --from and --to"
            );
            return self.at.iter().map(|&moment| time_s(moment).map(Cut::still)).collect();
        }
        if format == Format::Png && self.from.is_none() && self.to.is_none() {
            let moment = if matches!(contents, Contents::Sheet(_)) { Moment::End } else { Moment::Finish };
            return Ok(vec![Cut::still(time_s(moment)?)]);
        }
        let range_s = self.from.map_or(Ok(0.0), time_s)?..time_s(self.to.unwrap_or(Moment::End))?;
        Ok(vec![Cut::clip(range_s, self.speed, self.fps)?])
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
            graphics: !self.clean,
            ..View::default()
        })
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
