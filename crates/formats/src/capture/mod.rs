//! Races captured from the game, and roster exports.

mod folder;
mod rebuild;
mod recording;
mod runner;
mod shapes;
mod timeline;
mod walk;

use std::path::Path;
use std::sync::Arc;

use furlong_engine::{Conditions, Era, Grade, Style, TimeOfDay};
use furlong_track::Track;
use serde::{Deserialize, Serialize};

pub use self::folder::{CaptureFolder, Finisher, ListedRace, Record, Records};
pub use self::rebuild::Rebuilding;
pub use self::recording::*;
pub(crate) use self::runner::{ROSTER_KEYS, read_roster};
pub(crate) use self::shapes::{TELLING_KEYS, read};
pub use self::timeline::Sample;
pub use self::walk::{FolderRace, Visit, visit_folder};
use crate::{Card, Courses, Entry, Error, Origin, Race, Result, SkillBook, find_track_in};

/// One race from the game. It holds no player's name or account id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    /// Where the file states it.
    pub course_id: Option<u32>,
    /// Where it does not, the game's database leads from this to the course.
    pub race_instance: Option<u32>,
    /// The game's seed, where the file states it.
    #[serde(default)]
    pub seed: Option<i32>,
    /// The day on which it was run.
    pub conditions: Conditions,
    /// By gate, one for each runner of the recording. `None` where the file leaves her out.
    pub runners: Vec<Option<CapturedRunner>>,
    /// Its frames, results and events.
    pub recording: Recording,
    /// Set in the capture of a race that [`Race::rebuilt`] gave.
    #[serde(default)]
    pub rebuilding: Option<Rebuilding>,
}

/// A runner as a capture states her.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CapturedRunner {
    /// Her name is empty unless the file has her character's.
    pub entry: Entry,
    /// Which of the game's extras she is.
    pub mob: Option<u32>,
}

impl Capture {
    /// Her character's name, from the file or the game data, or else `Runner N` by her gate.
    pub fn name(&self, runner: usize, book: &SkillBook) -> String {
        self.known_name(runner, book).map_or_else(|| format!("Runner {}", runner + 1), str::to_owned)
    }

    fn known_name<'a>(&'a self, runner: usize, book: &'a SkillBook) -> Option<&'a str> {
        let CapturedRunner { entry, mob } = self.runners[runner].as_ref()?;
        let as_mob = || book.game_data()?.mobs.get(&(*mob)?).map(String::as_str);
        let own = Some(entry.name.as_str()).filter(|name| !name.is_empty());
        own.or_else(as_mob).or_else(|| book.character_name(entry.character?))
    }

    /// Whether it was a career race. No file says so plainly, but the 400 extra stamina shows in
    /// everyone's HP, which is about 0.76 a point of stamina on top of the distance.
    pub(crate) fn is_career(&self) -> bool {
        let listed = self.runners.iter().zip(&self.recording.frames[0].runners);
        let has_extra = listed.filter_map(|(runner, at_gate)| {
            let stamina = runner.as_ref()?.entry.stats?.stamina;
            let counted = f32::from(stamina.midpoint(stamina.min(1200)));
            Some((f32::from(at_gate.hp) - self.distance_m() as f32) / 0.76 - counted > 220.0)
        });
        2 * has_extra.filter(|&extra| extra).count() > self.runners.iter().flatten().count()
    }

    /// The server that ran it. Only Japan's has the contests of kinds 7 to 10.
    pub fn era(&self) -> Era {
        let in_japan = self.recording.events.iter().any(|event| (7..=10).contains(&event.kind));
        if in_japan { Era::Japan } else { Era::Global }
    }

    /// The style of the runner with this index in gate order.
    pub fn style(&self, runner: usize) -> Style {
        let listed = self.runners[runner].as_ref().and_then(|runner| runner.entry.style);
        listed.or(Style::from_repr(self.recording.results[runner].style.into())).unwrap_or_default()
    }

    /// The id of its course, from the file or the game data.
    pub fn course(&self, book: &SkillBook) -> Option<u32> {
        self.course_id.or_else(|| book.game_data()?.race_courses.get(&self.race_instance?).copied())
    }

    /// Its course, or [`Error::CourseNeeded`].
    pub fn track(&self, book: &SkillBook) -> Result<Arc<Track>> {
        let about = format!("this race of {} m", self.distance_m());
        let Some(id) = self.course(book) else {
            let lookup = match self.race_instance {
                Some(instance) => {
                    format!("only by its race number, {instance}, and no master.mdb at hand has that")
                }
                None => "nowhere".to_owned(),
            };
            return Err(Error::CourseNeeded(format!("{about} names its course {lookup}")));
        };
        // The game never ran on a course as the user has edited it.
        let is_edited = Courses::load(book.home(), self.era()).edited(&id.to_string()).is_some();
        (find_track_in(self.era(), &id.to_string(), Path::new(""), book.home().filter(|_| !is_edited))
            .map(Arc::new))
        .map_err(|_| Error::CourseNeeded(format!("{about} was run on course {id}, which Furlong lacks")))
    }

    /// Indices in gate order, winner first.
    pub fn finishing_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.runners.len()).collect();
        order.sort_by_key(|&runner| self.recording.results[runner].place);
        order
    }

    /// An index in gate order.
    pub fn winner(&self) -> usize {
        self.finishing_order()[0]
    }

    /// Whether it could have been run on a course of this length.
    pub fn fits(&self, distance_m: u32) -> bool {
        self.distance_m().abs_diff(distance_m) <= 10
    }

    /// The length of the race to the nearest 10 m: how far the winner had come when she finished.
    pub fn distance_m(&self) -> u32 {
        let winner = self.winner();
        let finish = self.recording.sample(winner, self.recording.results[winner].time_s.into());
        (finish.distance_m / 10.0).round() as u32 * 10
    }

    fn check_fits(&self, track: &Track) -> Result<()> {
        let own = self.distance_m();
        let course = &track.course;
        if !self.fits(course.distance_m) {
            let name = &course.name;
            let length = course.distance_m;
            return Err(Error::CourseNeeded(format!(
                "this race was run over {own} m, and {name} is {length} m long"
            )));
        }
        Ok(())
    }

    /// The day, with the time and grade that the game data gives its race.
    fn day(&self, book: &SkillBook) -> Conditions {
        let listed = |table: fn(&crate::GameData) -> &std::collections::BTreeMap<u32, u32>| {
            u16::try_from(*table(book.game_data()?).get(&self.race_instance?)?).ok()
        };
        Conditions {
            time: listed(|game| &game.race_times)
                .and_then(TimeOfDay::from_repr)
                .unwrap_or(self.conditions.time),
            grade: listed(|game| &game.race_grades)
                .and_then(Grade::from_repr)
                .unwrap_or(self.conditions.grade),
            ..self.conditions
        }
    }

    /// The race as it was run, to watch.
    pub fn race(self: &Arc<Self>, track: Arc<Track>, book: &SkillBook) -> Result<Race> {
        self.check_fits(&track)?;
        let timeline = self.timeline(&track.course, book);
        Ok(Race { timeline, track, origin: Origin::Capture(self.clone()) })
    }

    /// The same field in the same gates, to run with our own luck. Its rows are in gate order.
    pub fn card(&self, track: Arc<Track>, book: &SkillBook) -> Result<Card> {
        self.check_fits(&track)?;
        let named = |(index, runner): (usize, &Option<CapturedRunner>)| {
            Some(Entry { name: self.name(index, book), ..runner.as_ref()?.entry.clone() })
        };
        let runners: Vec<Entry> = self.runners.iter().enumerate().filter_map(named).collect();
        if runners.len() < self.runners.len() {
            let listed = runners.len();
            let all = self.runners.len();
            return Err(Error::Invalid(format!(
                "this capture has the stats of only {listed} of its {all} runners, so it can be shown but not run again"
            )));
        }
        match &self.rebuilding {
            Some(rebuilding) if rebuilding.setup.card.runners == runners => Ok(rebuilding.setup.draft()),
            _ => {
                let era = self.revealed_era(&track, book);
                Ok(self.card_of(runners, self.track_in(era, &track), era, book))
            }
        }
    }

    fn card_of(&self, runners: Vec<Entry>, track: Arc<Track>, era: Era, book: &SkillBook) -> Card {
        let mut card = Card { era, career: self.is_career(), ..Card::new(&track.course.id, runners) };
        card.set_conditions(self.day(book));
        card.carrying(track, &[])
    }
}
