//! `furlong capture`: a picture or a video, with no window.

mod encoding;
mod what;
mod when;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::ensure;

use furlong_engine::Seed;
use furlong_formats::shots::{self, ShotList};
use furlong_formats::{OutputKind, Race, Replace};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use self::encoding::Encoding;
use self::what::What;
use self::when::When;
use super::input::InputOptions;
use super::{Context, app, output};
use crate::viewer::export::{Composition, Export, Format, Reel, Saved};
use crate::viewer::shell::interrupt;
use crate::viewer::stage::Stage;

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
    let frames = export.reel.count();
    let size = export.output.frame_size();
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
        let fps = encoding.fps(&picture);
        let reel = match &shots {
            Some(list) => Reel::of_shots(list, fps, &stage)?,
            None => when.reel(&stage, &composition, format, fps)?,
        };
        let replace = if context.force { Replace::Anything } else { Replace::OwnKind };
        let output = encoding.output(&self.out, &picture, reel.count(), replace)?;
        let sound = encoding.sound();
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
        let wanted = self
            .file
            .as_deref()
            .filter(|_| when.is_unstated() && !what.states_a_camera() && format != Format::Png);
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
