//! Measures the app and its exports on this machine, off screen.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use furlong_formats::Replace;
use furlong_formats::shots::{Shot, ShotList};
use furlong_track::Catalogue;
use serde::Serialize;

use super::{Composition, Compression, Contents, Export, Format, Output, Reel, Size};
use crate::viewer::shell::{Layout, Offscreen};
use crate::viewer::stage::{
    Draft, Floors, Library, PlayHead, Quality, ShowRace, Stage, Step, View, ViewMode,
};

/// The most that every format can hold.
const EXPORT_FPS: u32 = 50;
/// Frames are timed in this many stretches spread over the race, so that every kind of shot counts.
const STRETCHES: u32 = 8;

pub struct Benchmark {
    pub floors: Floors,
    pub stage: Stage,
    pub library: Library,
    pub size: Size,
    pub quality: Quality,
    pub frames: u32,
    pub with_exports: bool,
    /// How many races to open in a row, to see whether memory grows.
    pub races: u32,
    /// When the program started.
    pub started_at: Instant,
}

#[derive(Serialize)]
pub struct Figures {
    pub adapter: String,
    pub first_picture_s: f64,
    pub frames: Vec<FrameTimes>,
    /// The most that the app has held, before any export. Known on Linux only.
    pub peak_memory_mb: Option<u64>,
    /// Memory in use after a tenth of the races, and after them all.
    pub memory_over_races_mb: Option<[u64; 2]>,
    pub exports: Vec<ExportRate>,
}

#[derive(Serialize)]
pub struct FrameTimes {
    pub scene: String,
    pub mean_ms: f64,
    /// The mean for the frames that follow a seek.
    pub after_seek_ms: f64,
    /// The clock, panels, cameras, posing and tessellation: all of ours that runs in `Update`.
    pub own_systems_ms: f64,
}

#[derive(Serialize)]
pub struct ExportRate {
    pub format: String,
    pub frames_per_s: f64,
    /// Against drawing the same frames and keeping none.
    pub share_of_bare_rate: f64,
}

impl Benchmark {
    pub fn run(&self) -> anyhow::Result<Figures> {
        let folder = tempfile::tempdir()?;
        let export = |contents, format: &str| {
            let path = folder.path().join("clip").with_extension(format);
            anyhow::Ok(Export {
                stage: self.stage.clone(),
                library: self.library.clone(),
                composition: Composition {
                    contents,
                    ..Composition::of(View { chosen_quality: Some(self.quality), ..default() })
                },
                reel: self.stretches()?,
                sound: Some(default()),
                output: Output {
                    path,
                    size: self.size,
                    fps: EXPORT_FPS,
                    compression: Compression::Standard,
                    replace: Replace::OwnKind,
                },
            })
        };
        let bare = export(Contents::Picture, "png")?;
        let mut app = export(Contents::Panels, "png")?.start_app(self.floors)?;
        app.present_frames();
        app.step(Duration::ZERO);
        app.picture()?;
        let first_picture_s = self.started_at.elapsed().as_secs_f64();
        let adapter = app.world().resource::<RenderAdapterInfo>().name.clone();

        time_own_systems(&mut app);
        let mut frames = Vec::new();
        for (layout, with) in [(Layout::App, "with panels"), (Layout::Picture, "alone")] {
            for mode in [ViewMode::ThreeD, ViewMode::TwoD] {
                app.world_mut().insert_resource(layout);
                app.world_mut().resource_mut::<View>().mode = mode;
                frames.push(time_frames(&mut app, format!("{mode} {with}"), &bare.reel)?);
            }
        }
        let peak_memory_mb = memory_mb("VmHWM:");
        let memory_over_races_mb = self.open_races(&mut app)?;
        drop(app);

        let mut exports = Vec::new();
        if self.with_exports {
            for format in Format::PICTURES.iter().filter(|format| format.check_tools().is_ok()) {
                // Taken afresh for each, since a machine's speed drifts.
                let bare_ms =
                    time_frames(&mut bare.start_app(self.floors)?, String::new(), &bare.reel)?.mean_ms;
                let frames_per_s = export_rate(self.floors, export(Contents::Picture, &format.to_string())?)?;
                let share_of_bare_rate = frames_per_s * bare_ms / 1e3;
                exports.push(ExportRate { format: format.to_string(), frames_per_s, share_of_bare_rate });
            }
        }
        Ok(Figures { adapter, first_picture_s, frames, peak_memory_mb, memory_over_races_mb, exports })
    }

    /// Draws the field on every built-in course in turn.
    fn open_races(&self, app: &mut Offscreen) -> anyhow::Result<Option<[u64; 2]>> {
        let mut card = app.world().resource::<Draft>().0.clone();
        app.world_mut().insert_resource(Layout::App);
        app.world_mut().resource_mut::<View>().mode = ViewMode::ThreeD;
        let mut early_mb = None;
        for (number, course) in (0..self.races).zip(Catalogue::builtin().entries().iter().cycle()) {
            card.course = course.id.clone();
            let race = ShowRace::run(card.lock(&self.library.skills)?, u64::from(number).into());
            app.world_mut().write_message(race.from_time(30.0));
            app.step(Duration::ZERO);
            app.wait_for(app.mark_rendering()?)?;
            if number == self.races / 10 {
                early_mb = memory_mb("VmRSS:");
            }
        }
        Ok(early_mb.zip(memory_mb("VmRSS:")).map(Into::into))
    }

    fn stretches(&self) -> anyhow::Result<Reel> {
        let length_s = f64::from(self.frames.div_ceil(STRETCHES)) / f64::from(EXPORT_FPS);
        let spacing_s = f64::from(self.stage.duration()) / f64::from(STRETCHES);
        let starts = (0..STRETCHES).map(|index| spacing_s * f64::from(index));
        let shots =
            starts.map(|from_s| Shot::new(from_s, from_s + length_s.min(0.999 * spacing_s))).collect();
        Reel::of_shots(&ShotList::new(self.stage.timeline(), shots), EXPORT_FPS, &self.stage)
    }
}

#[derive(Resource)]
struct OwnTime {
    frame_began: Instant,
    total: Duration,
}

fn time_own_systems(app: &mut Offscreen) {
    let begin = |mut own: ResMut<OwnTime>| own.frame_began = Instant::now();
    let end = |mut own: ResMut<OwnTime>| own.total = own.total + own.frame_began.elapsed();
    app.world_mut().insert_resource(OwnTime { frame_began: Instant::now(), total: Duration::ZERO });
    let systems = (begin.before(Step::Load), end.after(Step::Scene));
    app.world_mut().resource_mut::<Schedules>().add_systems(Update, systems);
}

/// As in a window, the next frame is prepared while this one is drawn.
fn time_frames(app: &mut Offscreen, scene: String, reel: &Reel) -> anyhow::Result<FrameTimes> {
    let draw = |app: &mut Offscreen, time_s| {
        app.world_mut().resource_mut::<PlayHead>().seek(time_s);
        app.step(Duration::ZERO);
    };
    let mean_ms = |total: Duration, count: usize| 1e3 * total.as_secs_f64() / count as f64;
    let starts_s: Vec<f32> =
        reel.frames.chunk_by(|a, b| a.shot == b.shot).map(|shot| shot[0].time_s).collect();
    app.settle();
    // Once unmeasured, since drivers compile shaders when they are first used.
    starts_s.iter().for_each(|&start_s| draw(app, start_s));
    app.wait_for(app.mark_rendering()?)?;

    let began = Instant::now();
    for &start_s in starts_s.iter().rev() {
        draw(app, start_s);
        app.wait_for(app.mark_rendering()?)?;
    }
    let after_seek_ms = mean_ms(began.elapsed(), starts_s.len());

    let times_s: Vec<f32> = reel.times_s().collect();
    let began = Instant::now();
    app.world_mut().insert_resource(OwnTime { frame_began: began, total: Duration::ZERO });
    let mut previous = app.mark_rendering()?;
    for &time_s in &times_s {
        draw(app, time_s);
        let latest = app.mark_rendering()?;
        app.wait_for(std::mem::replace(&mut previous, latest))?;
    }
    app.wait_for(previous)?;
    Ok(FrameTimes {
        scene,
        mean_ms: mean_ms(began.elapsed(), times_s.len()),
        after_seek_ms,
        own_systems_ms: mean_ms(app.world().resource::<OwnTime>().total, times_s.len()),
    })
}

/// From the first frame rendered until the file has its name.
fn export_rate(floors: Floors, export: Export) -> anyhow::Result<f64> {
    let frames = export.reel.count();
    let mut first_frame_at = None;
    export.run(floors, |_| {
        first_frame_at.get_or_insert_with(Instant::now);
        ControlFlow::Continue(())
    })?;
    Ok(f64::from(frames - 1) / first_frame_at.map_or(f64::NAN, |at| at.elapsed().as_secs_f64()))
}

/// A figure from the table that Linux keeps for this process.
fn memory_mb(heading: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(heading))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? / 1024)
}
