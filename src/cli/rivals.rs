//! The options that say whom a runner meets, which `odds`, `compare` and `plan` share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use furlong_analysis::fixture::Moods;
use furlong_engine::MAX_RUNNERS;
use furlong_formats::stable::Rivals;
use furlong_formats::{Entry, SkillBook};

use super::output;
use crate::study::{Format, Opposition};

/// A folder can hold thousands of other files, and nobody reads thousands of notes.
const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub struct RivalOptions {
    /// Draw each race's opponents from these: a capture, a folder of them, a roster, or a file of rivals
    #[arg(long, value_name = "PATH")]
    rivals: Vec<PathBuf>,
    /// Fill the field up to this many, with made-up rivals if there are no others [default with rivals: 9]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_RUNNERS as i64))]
    pub fill: Option<u8>,
    /// Run two teams among twelve, as in Team Trials
    #[arg(long)]
    team_trials: bool,
    /// Everyone's mood: `random`, or one such as `great` [default: each runner's own]
    #[arg(long, value_parser = moods)]
    pub mood: Option<Moods>,
}

fn moods(text: &str) -> Result<Moods, &'static str> {
    match text.trim() {
        word if word.eq_ignore_ascii_case("random") => Ok(Moods::Random),
        word => word.parse().map(Moods::All).map_err(|_| "give random, awful, bad, normal, good or great"),
    }
}

impl RivalOptions {
    /// The files that the command reads: its own, and the rivals'.
    pub fn inputs<'a>(&'a self, own: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
        own.into_iter().chain(self.rivals.iter().map(PathBuf::as_path)).collect()
    }

    /// `book` is asked for only if there are rivals to read.
    pub fn opposition<'a>(&self, book: impl FnOnce() -> Result<&'a SkillBook>) -> Result<Opposition> {
        Ok(Opposition {
            rivals: (!self.rivals.is_empty()).then(|| read(&self.rivals, book()?)).transpose()?.map(Arc::new),
            size: self.fill.map(usize::from),
            format: if self.team_trials { Format::TeamTrials } else { Format::Champions },
            moods: self.mood.unwrap_or_default(),
        })
    }
}

/// One pool from all of these, with what was left out said on standard error.
pub fn read(paths: &[PathBuf], book: &SkillBook) -> Result<Rivals> {
    let mut all = Rivals::default();
    for path in paths {
        let (more, notes) = Rivals::read(path, book)?;
        tell(&notes);
        all.merge(more);
    }
    Ok(all)
}

pub fn tell(notes: &[String]) {
    notes.iter().take(MOST_NOTES).for_each(output::note);
    if notes.len() > MOST_NOTES {
        output::note(format!("There are {} more notes.", notes.len() - MOST_NOTES));
    }
}

/// The position of the runner with this name, or this number. `numbers` gives each position's.
pub fn find_runner(runners: &[Entry], numbers: impl Fn(usize) -> usize, wanted: &str) -> Result<usize> {
    let wanted = wanted.trim();
    let all = 0..runners.len();
    let named: Vec<usize> =
        all.clone().filter(|&it| runners[it].name.to_lowercase() == wanted.to_lowercase()).collect();
    match (&named[..], all.clone().find(|&it| wanted.parse() == Ok(numbers(it)))) {
        (&[position], _) | (_, Some(position)) => Ok(position),
        ([], _) => {
            let names: Vec<&str> =
                runners.iter().take(MAX_RUNNERS).map(|entry| entry.name.as_str()).collect();
            let last = all.last().map_or(0, numbers);
            bail!(
                "there is no runner `{wanted}`: give a row from 1 to {last}, or a name such as {}",
                names.join(", ")
            )
        }
        _ => {
            let rows: Vec<String> = named.into_iter().map(|it| numbers(it).to_string()).collect();
            bail!("several runners are named {wanted}: give her row, which is one of {}", rows.join(", "))
        }
    }
}

/// The row of `--runner` on a card, or the first.
pub fn row_of(runners: &[Entry], wanted: Option<&str>) -> Result<usize> {
    wanted.map_or(Ok(0), |wanted| find_runner(runners, |row| row + 1, wanted))
}
