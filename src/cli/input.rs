//! The FILE or CARD of a command: anything that holds a race, and the options that complete it.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use furlong_engine::{Era, Seed};
use furlong_formats::{
    Capture, Card, Error, Opened, OpenedCard, Origin, Race, Setup, SkillBook, find_track_in, random_seed,
};
use furlong_track::Track;

use super::{Context, output};

#[derive(clap::Args, Default, PartialEq)]
pub struct InputOptions {
    /// Which race of a capture that holds several, from 1 [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    race: Option<u32>,
    /// The course, by id, name or path: for a capture or a sheet that does not tell it, or in place of a card's
    #[arg(long)]
    pub course: Option<String>,
    /// Leave out the skills that are unknown or cannot run, and say which
    #[arg(long)]
    without_missing_skills: bool,
}

/// Reads a file, or a link or code given in its place.
pub fn open(input: &Path) -> Result<Opened> {
    let is_link = |text: &&str| {
        let scheme = text.trim().split_once(':').map_or("", |(scheme, _)| scheme);
        // One letter is a Windows drive.
        let has_scheme = scheme.len() > 1 && scheme.chars().all(|letter| letter.is_ascii_alphanumeric());
        (has_scheme || text.contains("H4sI")) && !input.exists()
    };
    Ok(match input.to_str().filter(is_link) {
        Some(link) => furlong_formats::open_text(link)?,
        None => furlong_formats::open(input)?,
    })
}

/// Names the file in an error. A link is too long to repeat.
pub fn about(input: &Path) -> impl Fn(Error) -> Error {
    move |error| if input.exists() { error.in_file(input) } else { error }
}

fn no_race(input: &Path, opened: &Opened) -> anyhow::Error {
    let name = input.file_name().unwrap_or(OsStr::new("this")).display();
    let advice =
        if let Opened::Hosted(hosted) = opened { hosted.advice() } else { "`furlong import` takes it in" };
    anyhow!("{name} is {}, and holds no race: {advice}", opened.description())
}

impl InputOptions {
    /// The field of a card, link, replay or capture, locked, and any seed that came with it.
    pub fn setup(&self, input: &Path, context: &Context) -> Result<(Arc<Setup>, Option<Seed>)> {
        self.setup_of(input, open(input)?, context)
    }

    /// The race that a replay or capture holds, or else that of a card, run on `seed`.
    pub fn race(&self, input: &Path, seed: Option<Seed>, context: &Context) -> Result<Race> {
        match open(input)? {
            opened @ (Opened::Replay(_) | Opened::Captures(_)) if seed.is_none() => {
                self.recorded(input, opened, context)
            }
            opened => self.run(input, opened, seed, context),
        }
    }

    /// As [`Self::race`], or the demo race if there is no input.
    pub fn race_or_demo(&self, input: Option<&Path>, seed: Option<Seed>, context: &Context) -> Result<Race> {
        match input {
            Some(input) => self.race(input, seed, context),
            None if self.course.is_some() => {
                self.run(Path::new(""), Opened::Card(Box::new(Card::demo().into())), seed, context)
            }
            // Nothing in the user's folder has a say in it.
            None => {
                Ok(Race::run(Card::demo().lock(&SkillBook::builtin())?, seed.unwrap_or_else(random_seed))?)
            }
        }
    }

    /// Runs the field afresh: on `seed`, or else on its own, or else on a new one.
    pub fn run(&self, input: &Path, opened: Opened, seed: Option<Seed>, context: &Context) -> Result<Race> {
        let (setup, own_seed) = self.setup_of(input, opened, context)?;
        Ok(Race::run(setup, seed.or(own_seed).unwrap_or_else(random_seed)).map_err(about(input))?)
    }

    /// The race that a replay or a capture holds.
    pub fn recorded(&self, input: &Path, opened: Opened, context: &Context) -> Result<Race> {
        match opened {
            Opened::Replay(race) => Ok(self.pick(input, vec![*race])?),
            Opened::Captures(captures) => {
                let (capture, track) = self.capture(input, captures, context)?;
                Ok(capture.race(track, context.book()?).map_err(about(input))?)
            }
            Opened::Card(_) => Err(anyhow!("this is a race that has yet to be run: `furlong run` runs it")),
            other => Err(no_race(input, &other)),
        }
    }

    /// As [`Self::recorded`], with a capture rebuilt on its own course, or else on the one that agrees best.
    pub fn rebuilt(&self, input: &Path, opened: Opened, context: &Context) -> Result<Race> {
        let race = match opened {
            Opened::Captures(captures) if self.course.is_none() => {
                self.pick(input, captures)?.rebuilt(context.book()?).map_err(about(input))?
            }
            opened => self.recorded(input, opened, context)?,
        };
        Ok(if crate::study::needs_rebuilding(&race) {
            race.rebuilt(context.book()?).map_err(about(input))?
        } else {
            race
        })
    }

    /// The card of a link, replay or capture, or the card itself.
    pub fn card(&self, input: &Path, opened: Opened, context: &Context) -> Result<OpenedCard> {
        let mut card = match opened {
            Opened::Card(card) => self.pick(input, vec![*card])?,
            Opened::Replay(race) => {
                self.pick(input, vec![race])?.card(context.book()?).map_err(about(input))?
            }
            Opened::Captures(captures) => {
                let (capture, track) = self.capture(input, captures, context)?;
                capture.card(track, context.book()?).map_err(about(input))?.into()
            }
            Opened::Runners(roster) => {
                let lacking =
                    || Error::CourseNeeded("this holds runners, but no course to race them on".into());
                let course = self.course.as_deref().ok_or_else(lacking);
                course.and_then(|course| roster.into_card(course)).map_err(about(input))?.into()
            }
            other => return Err(no_race(input, &other)),
        };
        if let Some((course, track)) = self.course.clone().zip(self.chosen_track(card.card.era, context)?) {
            card.card = Card { course, ..card.card }.carrying(track, &[]);
        }
        Ok(card)
    }

    fn setup_of(
        &self,
        input: &Path,
        opened: Opened,
        context: &Context,
    ) -> Result<(Arc<Setup>, Option<Seed>)> {
        if let Opened::Replay(race) = &opened
            && let (Origin::Simulation { setup, seed, .. }, None, None) =
                (&race.origin, &self.course, self.race)
        {
            race.rerun_caution().into_iter().for_each(|caution| context.caution(caution));
            return Ok((setup.clone(), Some(*seed)));
        }
        let mut card = self.card(input, opened, context)?;
        let book = context.book()?;
        let mut locked = card.card.lock(book);
        if self.without_missing_skills
            && let Err(Error::MissingSkills(missing)) = locked.as_ref().map_err(Error::cause)
        {
            context
                .caution(format!("Running without these skills, as asked:\n{}", missing.lines().join("\n")));
            card.card.drop_skills(missing);
            locked = card.card.lock(book);
        }
        let setup = locked.map_err(about(input))?;
        setup.cautions(book).into_iter().for_each(|caution| context.caution(caution));
        Ok((Arc::new(setup), card.seed))
    }

    fn pick<T>(&self, input: &Path, races: Vec<T>) -> Result<T, Error> {
        let count = races.len();
        let number = self.race.unwrap_or(1);
        if count > 1 && self.race.is_none() {
            output::note(format!("This is race 1 of {count} in the file; --race N picks another."));
        }
        let missing =
            || about(input)(Error::Invalid(format!("there is no race {number}: this holds {count}")));
        races.into_iter().nth(number as usize - 1).ok_or_else(missing)
    }

    fn chosen_track(&self, era: Era, context: &Context) -> Result<Option<Arc<Track>>> {
        let Some(course) = &self.course else { return Ok(None) };
        Ok(Some(Arc::new(find_track_in(era, course, Path::new(""), Some(&context.home()?))?)))
    }

    fn capture(
        &self,
        input: &Path,
        captures: Vec<Arc<Capture>>,
        context: &Context,
    ) -> Result<(Arc<Capture>, Arc<Track>)> {
        let capture = self.pick(input, captures)?;
        let track = match self.chosen_track(capture.era(), context)? {
            Some(track) => track,
            None => capture.track(context.book()?).map_err(about(input))?,
        };
        Ok((capture, track))
    }
}
