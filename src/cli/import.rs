use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use furlong_formats::import::{self, Imported};
use furlong_formats::{Card, Entry, GameData, Opened, OutputKind, SkillBook, umalator};

use super::input::{self, InputOptions};
use super::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// A roster, a sheet, a stable's folder, a runner, a course or a table of them, skills, game data, a link, a capture or a replay
    file: PathBuf,
    /// Save a race as a card here, in JSON if the name ends in .json, instead of printing it
    #[arg(long, value_name = "OUT")]
    out: Option<PathBuf>,
    /// Print the runner in this row, from 1, in Umalator's form
    #[arg(long, value_name = "N", conflicts_with = "out", value_parser = clap::value_parser!(u32).range(1..))]
    umalator: Option<u32>,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    context.check_outputs(&[&args.file], &[(args.out.as_deref(), OutputKind::Card)])?;
    let opened = match args.file.is_dir() {
        true => Opened::Runners(furlong_formats::stable::read_folder(&args.file)?),
        false => input::open(&args.file)?,
    };
    let home = context.home()?;
    let is_field = matches!(opened, Opened::Runners(_)) && args.options.course.is_some();
    if is_field || matches!(opened, Opened::Card(_) | Opened::Replay(_) | Opened::Captures(_)) {
        return convert(args.options.card(&args.file, opened, context)?.card, &args, context);
    }
    if let (Opened::Runners(roster), Some(row)) = (&opened, args.umalator) {
        return output::print(umalator::write_runner(in_row(&roster.runners, row)?, None, context.book()?)?);
    }
    let is_plain = args.out.is_none() && args.umalator.is_none();
    ensure!(
        is_plain,
        "this is {}, which goes into your Furlong folder: leave out --out and --umalator",
        opened.description()
    );
    let imported = match opened {
        Opened::Runners(runners) => import::runners(runners, &home, context.book()?),
        Opened::Skills(text) => import::skills(&text, &home),
        Opened::Course(venue) => import::venue(&venue, &home),
        Opened::CourseTable(json) => import::course_table(&json, &home),
        Opened::Hosted(hosted) => anyhow::bail!("this is {}: {}", hosted.description(), hosted.advice()),
        _ => remember_game_data(&args.file, &home),
    };
    let imported = imported.map_err(input::about(&args.file))?;
    context.report(&imported, || {
        [imported.notes.as_slice(), std::slice::from_ref(&imported.summary)].concat().join("\n")
    })?;
    ensure!(imported.refused == 0, "{} could not be imported", imported.refused);
    Ok(())
}

fn remember_game_data(path: &Path, home: &furlong_formats::Home) -> furlong_formats::Result<Imported> {
    let added = SkillBook::builtin().with_game_data(path)?.game_data().map_or(0, |game| game.skill_count);
    GameData::choose(home, Some(path))?;
    let summary = format!(
        "Furlong now reads its {added} game skills from {}, where the file must stay.",
        path.display()
    );
    Ok(Imported { summary, added, ..Imported::default() })
}

fn in_row(runners: &[Entry], row: u32) -> Result<&Entry> {
    runners
        .get(row as usize - 1)
        .with_context(|| format!("there is no runner {row}: this holds {}", runners.len()))
}

fn convert(mut card: Card, args: &Args, context: &Context) -> Result<()> {
    let book = context.book()?;
    book.name_runners(&mut card.runners);
    if let Some(row) = args.umalator {
        let runner = in_row(&card.runners, row)?;
        let track = card.track(book.home())?;
        return output::print(umalator::write_runner(runner, Some(&track.course), &card.book(book))?);
    }
    // A card has no key for these, so its JSON leaves them out.
    let cautions = card.lock(book).map_or_else(|_| card.source.notes.clone(), |setup| setup.cautions(book));
    cautions.into_iter().for_each(output::note);
    let card = card.packed(book);
    let Some(out) = &args.out else { return context.report(&card, || card.to_ron()) };
    card.save(out)?;
    context.report(&card, || format!("Saved a card of {} runners as {}.", card.runners.len(), out.display()))
}
