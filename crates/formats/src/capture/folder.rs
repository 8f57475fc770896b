//! A folder of captures as a list of races, with who wins them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use furlong_engine::{Conditions, Stats, Style};
use rayon::prelude::*;
use serde::Serialize;

use super::Capture;
use crate::home::files_with_extension;
use crate::{Error, Opened, Result, SkillBook};

/// How many levels of folders are searched. Capture tools sort races by kind and by day.
const LEVELS: usize = 4;

/// What the JSON files of a folder hold. The frames are not kept: open a race's file to watch it.
#[derive(Debug, Default)]
pub struct CaptureFolder {
    /// By file name.
    pub races: Vec<ListedRace>,
    /// Most starts first, which puts the user's own runners at the top.
    pub by_runner: Vec<Record>,
    pub by_style: Vec<Record>,
    /// Why each of the other files is not listed.
    pub unread: Vec<Error>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ListedRace {
    pub file: PathBuf,
    /// Which race of its file, from 1.
    pub race: usize,
    /// Its name, where it can be told.
    pub course: Option<String>,
    pub distance: u32,
    #[serde(flatten)]
    pub conditions: Conditions,
    /// Winner first.
    pub finishers: Vec<Finisher>,
    /// The winner's, as shown.
    pub shown_time: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finisher {
    pub name: String,
    pub style: Style,
    /// `None` where the file leaves her out.
    pub stats: Option<Stats>,
}

/// The results of one style, or of one runner: a character with one set of stats.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Record {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
    pub starts: u32,
    pub wins: u32,
    pub top_three: u32,
    pub win_rate: f64,
    pub mean_place: f64,
}

impl CaptureFolder {
    /// Reads every `.json` file in a folder and the folders inside it, on all cores.
    pub fn read(folder: &Path, book: &SkillBook) -> Result<Self> {
        let catalogue = crate::card::catalogue(book.home())?;
        let names: BTreeMap<&str, &str> =
            catalogue.entries().iter().map(|entry| (entry.id.as_str(), entry.name.as_str())).collect();
        let list = |file: PathBuf| match crate::open(&file)? {
            Opened::Captures(captures) => {
                let listed = captures.iter().zip(1..).map(|(capture, race)| {
                    let course =
                        capture.course(book).and_then(|id| names.get(id.to_string().as_str()).copied());
                    ListedRace::of(capture, &file, race, course, book)
                });
                Ok(listed.collect::<Vec<_>>())
            }
            other => {
                Err(Error::Invalid(format!("this is {}, not a capture", other.description())).in_file(&file))
            }
        };
        let mut found = Self::default();
        let files = found.json_files(folder, LEVELS)?;
        for listed in files.into_par_iter().map(list).collect::<Vec<Result<_>>>() {
            match listed {
                Ok(races) => found.races.extend(races),
                Err(error) => found.unread.push(error),
            }
        }
        found.by_runner = found.records(|runner| Some((runner.name.clone(), Some(runner.stats?))));
        found.by_style = found.records(|runner| Some((runner.style.to_string(), None)));
        Ok(found)
    }

    fn json_files(&mut self, folder: &Path, levels: usize) -> Result<Vec<PathBuf>> {
        let mut files = files_with_extension(folder, "json")?;
        files.retain(|file| file.is_file());
        let items = folder.read_dir().map_err(Error::io("read", folder))?.flatten();
        let mut folders: Vec<PathBuf> = items
            .filter(|item| item.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|item| item.path())
            .collect();
        folders.sort();
        for inner in folders {
            let too_deep = || {
                Err(Error::invalid("this folder lies too deep to be searched: open it itself")
                    .in_file(&inner))
            };
            match if levels > 1 { self.json_files(&inner, levels - 1) } else { too_deep() } {
                Ok(more) => files.extend(more),
                Err(error) => self.unread.push(error),
            }
        }
        Ok(files)
    }

    fn records(&self, group: impl Fn(&Finisher) -> Option<(String, Option<Stats>)>) -> Vec<Record> {
        let mut places = BTreeMap::<_, (Option<Stats>, Vec<u32>)>::new();
        for (runner, place) in self.races.iter().flat_map(|race| race.finishers.iter().zip(1..)) {
            if let Some((name, stats)) = group(runner) {
                places
                    .entry((name, stats.map(Stats::into_array)))
                    .or_insert((stats, Vec::new()))
                    .1
                    .push(place);
            }
        }
        let record = |((name, _), (stats, places)): (_, (_, Vec<u32>))| {
            let within = |last| places.iter().filter(|&&place| place <= last).count() as u32;
            let per_start = |total: u32| f64::from(total) / places.len() as f64;
            let (starts, wins, top_three) = (places.len() as u32, within(1), within(3));
            Record {
                name,
                stats,
                starts,
                wins,
                top_three,
                win_rate: per_start(wins),
                mean_place: per_start(places.iter().sum()),
            }
        };
        let mut records: Vec<Record> = places.into_iter().map(record).collect();
        records.sort_by(|a, b| b.starts.cmp(&a.starts).then(a.mean_place.total_cmp(&b.mean_place)));
        records
    }
}

impl ListedRace {
    fn of(capture: &Capture, file: &Path, race: usize, course: Option<&str>, book: &SkillBook) -> Self {
        let (results, order) = (&capture.recording.results, capture.finishing_order());
        let finisher = |&runner: &usize| {
            let entry = capture.runners[runner].as_ref().map(|listed| &listed.entry);
            // A gate number would split one runner's record over her gates.
            let unnamed = || {
                entry
                    .and_then(|entry| entry.character)
                    .map_or("Unnamed".to_owned(), |id| format!("Character {id}"))
            };
            let name = capture.known_name(runner, book).map_or_else(unnamed, str::to_owned);
            Finisher { name, style: capture.style(runner), stats: entry.and_then(|entry| entry.stats) }
        };
        Self {
            file: file.to_owned(),
            race,
            course: course.map(str::to_owned),
            distance: capture.distance_m(),
            conditions: capture.conditions,
            finishers: order.iter().map(finisher).collect(),
            shown_time: results[order[0]].shown_time_s,
        }
    }

    /// The course's name, or else its length.
    pub fn course_label(&self) -> String {
        self.course.clone().unwrap_or_else(|| format!("{} m", self.distance))
    }
}

impl Record {
    /// Her stats as players quote them: `1200/900/1000/400/600`.
    pub fn stats_label(&self) -> Option<String> {
        Some(self.stats?.into_array().map(|stat| stat.to_string()).join("/"))
    }
}
