//! A folder of captures as a list of races, with who wins them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use furlong_engine::{Conditions, Era, Stats, Style};
use serde::Serialize;

use super::{FolderRace, Visit, visit_folder};
use crate::{Courses, Error, Result, SkillBook};

/// What the captures of a folder hold. The frames are not kept: open a race's file to watch it.
#[derive(Debug, Default)]
pub struct CaptureFolder {
    /// By file name.
    pub races: Vec<ListedRace>,
    /// Most starts first, which puts the user's own runners at the top.
    pub by_runner: Vec<Record>,
    /// One for each style that ran.
    pub by_style: Vec<Record>,
    /// How many races were in the folder more than once, and are listed once.
    pub repeats: usize,
    /// Why each of the other files is not listed.
    pub unread: Vec<Error>,
}

/// One race of a folder, as a list shows it.
#[derive(Clone, Debug, Serialize)]
pub struct ListedRace {
    /// The file that holds it.
    pub file: PathBuf,
    /// Which race of its file, from 1.
    pub race: usize,
    /// Its name, where it can be told.
    pub course: Option<String>,
    /// In metres.
    pub distance: u32,
    /// The day on which it was run.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// Winner first.
    pub finishers: Vec<Finisher>,
    /// The winner's, as shown.
    pub shown_time: f32,
}

/// A runner of a [`ListedRace`].
#[derive(Clone, Debug, Serialize)]
pub struct Finisher {
    /// Her character's name, or else one made from her gate.
    pub name: String,
    /// The style that she ran in.
    pub style: Style,
    /// `None` where the file leaves her out.
    pub stats: Option<Stats>,
}

/// The results of one style, or of one runner: a character with one set of stats.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Record {
    /// The runner's, or the style's.
    pub name: String,
    /// `None` for a style.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
    /// How many times she, or the style, ran.
    pub starts: u32,
    /// How many of those were won.
    pub wins: u32,
    /// How many ended in the first three.
    pub top_three: u32,
    /// From 0 to 1.
    pub win_rate: f64,
    /// From 1.
    pub mean_place: f64,
}

impl CaptureFolder {
    /// Lists every race of a folder and the folders inside it.
    pub fn read(folder: &Path, book: &SkillBook) -> Result<Self> {
        let (mut found, mut records) = (Self::default(), Records::default());
        ListedRace::visit(folder, book, |visit| {
            match visit {
                Visit::Race(race) => {
                    records.add(&race);
                    found.races.push(race);
                }
                Visit::Repeat => found.repeats += 1,
                Visit::Unread(error) => found.unread.push(error),
            }
            ControlFlow::Continue(())
        })?;
        Ok(Self { by_runner: records.by_runner(), by_style: records.by_style(), ..found })
    }
}

/// Results summed by runner and by style, as races come in.
#[derive(Debug, Default)]
pub struct Records {
    by_runner: BTreeMap<(String, [u16; 5]), Tally>,
    by_style: BTreeMap<Style, Tally>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    starts: u32,
    wins: u32,
    top_three: u32,
    sum_of_places: u32,
}

impl Records {
    /// Counts one more race.
    pub fn add(&mut self, race: &ListedRace) {
        for (runner, place) in race.finishers.iter().zip(1..) {
            self.by_style.entry(runner.style).or_default().add(place);
            if let Some(stats) = runner.stats {
                self.by_runner.entry((runner.name.clone(), stats.into_array())).or_default().add(place);
            }
        }
    }

    /// Most starts first, which puts the user's own runners at the top.
    pub fn by_runner(&self) -> Vec<Record> {
        ranked(self.by_runner.iter().map(|((name, stats), tally)| {
            tally.record(name.clone(), Some(Stats::from_fn(|stat| stats[stat as usize - 1])))
        }))
    }

    /// Most starts first.
    pub fn by_style(&self) -> Vec<Record> {
        ranked(self.by_style.iter().map(|(style, tally)| tally.record(style.to_string(), None)))
    }
}

fn ranked(records: impl Iterator<Item = Record>) -> Vec<Record> {
    let mut records: Vec<Record> = records.collect();
    records.sort_by(|a, b| b.starts.cmp(&a.starts).then(a.mean_place.total_cmp(&b.mean_place)));
    records
}

impl Tally {
    fn add(&mut self, place: u32) {
        self.starts += 1;
        self.wins += u32::from(place == 1);
        self.top_three += u32::from(place <= 3);
        self.sum_of_places += place;
    }

    fn record(self, name: String, stats: Option<Stats>) -> Record {
        let Self { starts, wins, top_three, sum_of_places } = self;
        let [win_rate, mean_place] = [wins, sum_of_places].map(|total| f64::from(total) / f64::from(starts));
        Record { name, stats, starts, wins, top_three, win_rate, mean_place }
    }
}

impl ListedRace {
    /// As [`visit_folder`], with each race as a list shows it.
    pub fn visit(
        folder: &Path,
        book: &SkillBook,
        take: impl FnMut(Visit<Self>) -> ControlFlow<()>,
    ) -> Result<()> {
        let courses = Courses::load(book.home(), Era::Global);
        visit_folder(folder, |race| Self::of(race, &courses, book), take)
    }

    fn of(FolderRace { file, race, capture }: FolderRace, courses: &Courses, book: &SkillBook) -> Self {
        let course = capture.course(book).and_then(|id| courses.catalogue.get(&id.to_string()));
        let results = &capture.recording.results;
        let order = capture.finishing_order();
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
            file,
            race,
            course: course.map(|course| course.name.clone()),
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
