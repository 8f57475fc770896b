//! `furlong benchmark`: how fast this machine draws and exports a race.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use furlong_engine::Seed;

use super::input::InputOptions;
use super::{Context, app, output};
use crate::viewer::export::{Benchmark, Figures, Size};
use crate::viewer::stage::{Quality, Stage};

#[derive(clap::Args)]
pub struct Args {
    /// A race card, replay, capture or link [default: the demo race]
    file: Option<PathBuf>,
    #[arg(long, value_name = "S", default_value = "1")]
    seed: Seed,
    #[arg(long, value_name = "WxH", default_value_t = Size::HD)]
    size: Size,
    #[arg(long, value_enum, ignore_case = true, default_value = "low")]
    quality: Quality,
    /// How many frames each figure is taken over
    #[arg(long, value_name = "N", default_value_t = 160, value_parser = clap::value_parser!(u32).range(8..=10_000))]
    frames: u32,
    /// Also open this many races in a row, to see whether memory grows
    #[arg(long, value_name = "N", default_value_t = 0)]
    races: u32,
    /// Leave out the exports
    #[arg(long)]
    no_exports: bool,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let started_at = Instant::now();
    app::quieten_driver();
    let race = args.options.race_or_demo(args.file.as_deref(), Some(args.seed), context)?;
    let Args { size, quality, frames, races, .. } = args;
    let stage = Stage::new(race);
    let library = app::library(context)?;
    let runners = stage.runner_count();
    let benchmark = Benchmark {
        floors: crate::viewer::FLOORS,
        stage,
        library,
        size,
        quality,
        frames,
        races,
        with_exports: !args.no_exports,
        started_at,
    };
    let figures = benchmark.run()?;
    context.report(&figures, || format!("{runners} runners at {size}, {quality} quality, {}", text(&figures)))
}

fn text(figures: &Figures) -> String {
    let frames = figures.frames.iter().map(|times| {
        let figures = [times.mean_ms, times.after_seek_ms, times.own_systems_ms].map(|ms| format!("{ms:.2}"));
        [times.scene.clone()].into_iter().chain(figures)
    });
    let mut parts = vec![
        format!("on {}", figures.adapter),
        output::table(&["Frame", ">Mean ms", ">After a seek", ">Own systems"], frames),
        format!("First picture after {:.2} s", figures.first_picture_s),
    ];
    parts.extend(figures.peak_memory_mb.map(|megabytes| format!("Peak memory {megabytes} MB")));
    parts.extend(figures.memory_over_races_mb.map(|[early, last]| {
        format!("Memory {early} MB after a tenth of the races, and {last} MB after them all")
    }));
    if !figures.exports.is_empty() {
        let exports = figures.exports.iter().map(|rate| {
            let share = format!("{:.0} %", 100.0 * rate.share_of_bare_rate);
            [rate.format.clone(), format!("{:.1}", rate.frames_per_s), share]
        });
        parts.push(output::table(&["Export", ">Frames a second", ">Of bare rendering"], exports));
    }
    parts.join("\n\n")
}
