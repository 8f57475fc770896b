//! Runners made ready for a course one by one, before it is known who will race whom.

use std::collections::BTreeMap;
use std::sync::Arc;

use furlong_engine::skill::Skill;
use furlong_engine::{Aptitude, Aptitudes, Course, Field, LockedRace, Runner, Style};
use furlong_track::Track;

use crate::card::strength;
use crate::{AptitudeFor, Card, Entry, Error, MissingSkills, Result, Setup, SkillBook};

/// Locks runners for one race, and gathers the skills that they own.
pub struct Registry<'a> {
    card: Card,
    track: Arc<Track>,
    book: &'a SkillBook,
    /// The definition of each skill met so far.
    pub skills: BTreeMap<u32, Skill>,
    /// The skills that runners were locked without, since they cannot be had.
    pub missing: MissingSkills,
}

impl<'a> Registry<'a> {
    /// For the course and day of this card, whoever its own runners are.
    pub fn new(card: &Card, track: Arc<Track>, book: &'a SkillBook) -> Self {
        let card = Card { runners: Vec::new(), source: Default::default(), ..card.clone() };
        Self { card, track, book, skills: BTreeMap::new(), missing: book.nothing_missing() }
    }

    /// Her build for this race, and how the crowd rates it.
    pub fn lock(&mut self, entry: &Entry) -> Result<(Runner, u32)> {
        self.card.runners = vec![Entry { gate: None, popularity: None, ..entry.clone() }];
        self.card.drop_skills(&self.missing);
        let mut locked = self.card.lock_on(self.track.clone(), self.book);
        if let Err(Error::MissingSkills(missing)) = locked.as_ref().map_err(Error::cause) {
            self.missing.skills.extend(missing.skills.iter().cloned());
            self.card.drop_skills(missing);
            locked = self.card.lock_on(self.track.clone(), self.book);
        }
        let Field::Uma(mut field) = locked?.locked.field else {
            return Err(Error::invalid("teams and rivals are for the uma rules"));
        };
        self.skills.extend(field.skills.into_iter().map(|skill| (skill.id, skill)));
        let runner = field.runners.remove(0);
        let strength = strength(&runner, &self.skills);
        Ok((runner, strength))
    }
}

impl Entry {
    /// The worse of her letters for this course's distance and surface.
    pub fn fitness(&self, course: &Course) -> Aptitude {
        let Aptitudes { distance, surface, .. } = self.aptitudes.in_race(course, Style::default());
        distance.min(surface)
    }

    /// Her own style, then each other for which her sheet has B or better.
    pub fn workable_styles(&self) -> Vec<Style> {
        let own = self.style.unwrap_or_default();
        let letters = &self.aptitudes;
        // A single letter for "her style" says nothing of the others.
        let is_workable = |&style: &Style| {
            let key = AptitudeFor::of_style(style);
            key != AptitudeFor::of_style(own)
                && letters.get(AptitudeFor::Style).is_none()
                && letters.get(key).unwrap_or_default() >= Aptitude::B
        };
        let others = [Style::Front, Style::Pace, Style::Late, Style::End].into_iter().filter(is_workable);
        [own].into_iter().chain(others).collect()
    }

    /// The entry that locks to this runner.
    pub fn of_runner(runner: &Runner) -> Self {
        let mut entry = Self {
            gate: runner.gate,
            aptitudes: runner.aptitudes.into(),
            mood: runner.mood,
            team: runner.team,
            team_rank: runner.team_rank,
            popularity: Some(runner.popularity),
            fans: Some(runner.fans),
            career_wins: Some(runner.career_wins),
            character: runner.character,
            player: runner.player,
            ..Self::uma(&runner.name, runner.style, runner.stats)
        };
        runner.skills.iter().for_each(|owned| entry.add_skill(owned.id, owned.level));
        entry
    }
}

impl Setup {
    /// This race with the field of `race`, which begins with its own runners, to watch or to save.
    pub fn with_field(&self, race: &LockedRace, book: &SkillBook) -> Result<Self> {
        let field = match &race.field {
            Field::Uma(field) if *race != self.locked => field,
            _ => return Ok(self.clone()),
        };
        let mut runners: Vec<Entry> = field.runners.iter().map(Entry::of_runner).collect();
        runners.iter_mut().zip(&self.card.runners).for_each(|(entry, own)| entry.look = own.look);
        let card = Card { runners, source: Default::default(), ..self.card.clone() };
        card.lock_on(self.track.clone(), &book.with_locked(&field.skills))
    }
}
