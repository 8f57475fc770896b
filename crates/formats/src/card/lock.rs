//! From a card to a locked race: every name looked up, every default frozen, every figure checked.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use furlong_engine::skill::{Rarity, Skill};
use furlong_engine::{
    ClassicField, Course, Field, Horse, LockedRace, MAX_RUNNERS, MAX_SKILLS_PER_RUNNER, OwnedSkill, RATINGS,
    RAW_STATS, RaceError, Rules, Runner, SKILL_LEVELS, Stat, UmaField,
};
use furlong_track::Track;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Card, Entry, SkillRef};
use crate::forgiving::words::excerpt;
use crate::look::KnownLook;
use crate::{Error, MissingSkills, Result, SkillBook, limits};

/// A card made ready to run. It needs no game data or course file any more.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// As it was written, but with every runner named and every skill by id.
    pub card: Card,
    /// Everything but the seed that decides a result.
    pub locked: LockedRace,
    /// Where the course lies in the world.
    pub track: Arc<Track>,
    /// By row.
    #[serde(default)]
    pub(crate) known_looks: Vec<KnownLook>,
}

/// The keys that only a horse has.
pub(crate) const CLASSIC_KEYS: [&str; 17] = [
    "rating",
    "tactic",
    "speed",
    "stamina",
    "burst",
    "temperament",
    "condition",
    "trip",
    "surface",
    "going",
    "ride",
    "jockey",
    "soft_ground_shoes",
    "physio",
    "maturity",
    "career_runs",
    "potential",
];

impl Card {
    /// Looks up the course and the skills, and freezes the race.
    ///
    /// Skills that the book lacks or cannot run are all named in one [`Error::MissingSkills`].
    pub fn lock(&self, book: &SkillBook) -> Result<Setup> {
        self.lock_on(self.track(book.home())?, book)
    }

    /// As [`Card::lock`], on this track, whatever course the card names.
    pub fn lock_on(&self, track: Arc<Track>, book: &SkillBook) -> Result<Setup> {
        let mut card = self.clone();
        let book = &self.book(book);
        book.name_runners(&mut card.runners);
        card.name_runners()?;
        card.check_field()?;
        let field = match card.rules {
            Rules::Uma => Field::Uma(card.uma_field(&track, book)?),
            Rules::Classic => {
                let horses = card.runners.iter().map(|entry| card.horse(entry)).collect::<Result<_>>()?;
                Field::Classic(ClassicField {
                    handicap: card.handicap,
                    plain_course: card.plain_course,
                    horses,
                })
            }
        };
        let locked = LockedRace { course: track.course.clone(), conditions: card.conditions(), field };
        let known_looks = card.runners.iter().map(|entry| book.known_look(entry)).collect();
        Ok(Setup { card, locked, track, known_looks })
    }

    /// Takes these skills from every runner, for a user who has chosen to run without them.
    pub fn drop_skills(&mut self, missing: &MissingSkills) {
        for entry in &mut self.runners {
            missing.skills.iter().for_each(|(skill, _)| entry.remove_skill(skill));
        }
    }

    fn refuse(&self, problem: impl Display) -> Error {
        Error::invalid(problem).at(self.source.whole())
    }

    fn check_range<T: PartialOrd + Display>(
        &self,
        entry: &Entry,
        key: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        if range.contains(&value) {
            return Ok(value);
        }
        let name = &entry.name;
        let low = range.start();
        let high = range.end();
        let problem = format!("{name}: {key} {value} is out of range: make it {low} to {high}");
        Err(Error::Invalid(problem).at(self.source.find(key, &value.to_string(), 0)))
    }

    fn name_runners(&mut self) -> Result<()> {
        if !(1..=MAX_RUNNERS).contains(&self.runners.len()) {
            return Err(Error::from(RaceError::FieldSize(self.runners.len())).at(self.source.whole()));
        }
        for row in 0..self.runners.len() {
            let name = self.runners[row].name.trim();
            if name.chars().count() > limits::NAME_CHARACTERS || name.contains(char::is_control) {
                let limit = limits::NAME_CHARACTERS;
                let name = excerpt(name);
                return Err(
                    self.refuse(format!("`{name}`: keep a name to one line of {limit} characters at most"))
                );
            }
            self.runners[row].name =
                if name.is_empty() { format!("Runner {}", row + 1) } else { name.to_owned() };
        }
        Ok(())
    }

    /// The gates, and that nobody carries keys which these rules would pass over.
    fn check_field(&self) -> Result<()> {
        let classic = self.rules == Rules::Classic;
        let foreign = [
            ("career", self.career && classic),
            ("handicap", self.handicap && !classic),
            ("plain_course", self.plain_course && !classic),
        ];
        if let Some((key, _)) = foreign.into_iter().find(|(_, is_set)| *is_set) {
            return Err(self.refuse(format!("the {} rules have no `{key}`: take it out", self.rules)));
        }
        for (row, entry) in self.runners.iter().enumerate() {
            let is_foreign = |key: &&String| {
                !["name", "gate", "look"].contains(&key.as_str())
                    && CLASSIC_KEYS.contains(&key.as_str()) != classic
            };
            if let Some(key) = entry.to_record().keys().find(is_foreign) {
                let remedy = match (classic, key.as_str()) {
                    (false, "speed" | "stamina") => "give her all five stats",
                    (false, _) => "take it out, or set `rules` to classic",
                    (true, _) => "a horse has a `rating` and a `tactic`",
                };
                let name = &entry.name;
                let rules = self.rules;
                let problem =
                    format!("{name}: `{key}` is not a runner's key under the {rules} rules: {remedy}");
                return Err(Error::Invalid(problem).at(self.source.find("", key, 0)));
            }
            let Some(gate) = entry.gate else { continue };
            if let Some(first) = self.runners[..row].iter().find(|other| other.gate == entry.gate) {
                let shared =
                    RaceError::SharedGate { gate, first: first.name.clone(), second: entry.name.clone() };
                return Err(Error::from(shared).at(self.source.find("gate", &gate.to_string(), 1)));
            }
            self.check_range(entry, "gate", gate, 1..=MAX_RUNNERS as u8)?;
        }
        Ok(())
    }

    fn required<T>(&self, entry: &Entry, key: &str, value: Option<T>, example: &str) -> Result<T> {
        let problem = || format!("{}: the key `{key}` is missing: {example}", entry.name);
        value.ok_or_else(|| Error::Invalid(problem()).at(self.source.find("name", &entry.name, 0)))
    }

    fn horse(&self, entry: &Entry) -> Result<Horse> {
        let finer = [entry.speed, entry.stamina, entry.burst].into_iter().map(|stat| stat.map(u16::from));
        let mean = finer.sum::<Option<u16>>().map(|sum| ((sum + 1) / 3) as u8);
        let rating = self.required(entry, "rating", entry.rating.or(mean), "give a number such as 90")?;
        let tactic = self.required(entry, "tactic", entry.tactic, "give front, stalker or closer")?;
        let usual = Horse::new(&entry.name, rating, tactic);
        let figure = |key, own: Option<u8>, usual, range| {
            own.map_or(Ok(usual), |own| self.check_range(entry, key, own, range))
        };
        let trip = |trip| self.check_range(entry, "trip", trip, furlong_engine::COURSE_DISTANCES_M);
        Ok(Horse {
            gate: entry.gate,
            rating: figure("rating", entry.rating, rating, RATINGS)?,
            speed: figure("speed", entry.speed, rating, RATINGS)?,
            stamina: figure("stamina", entry.stamina, rating, RATINGS)?,
            burst: figure("burst", entry.burst, rating, RATINGS)?,
            temperament: figure("temperament", entry.temperament, usual.temperament, 0..=100)?,
            condition: figure("condition", entry.condition, usual.condition, 0..=100)?,
            trip_m: entry.trip.map(trip).transpose()?,
            surface: entry.surface,
            going: entry.going,
            ride: entry.ride,
            jockey: entry.jockey,
            soft_ground_shoes: entry.soft_ground_shoes,
            physio: entry.physio,
            maturity: entry.maturity,
            career_runs: entry.career_runs,
            potential: entry
                .potential
                .map(|most| self.check_range(entry, "potential", most, RATINGS))
                .transpose()?,
            ..usual
        })
    }

    fn uma_field(&mut self, track: &Track, book: &SkillBook) -> Result<UmaField> {
        // The figures first: they are wrong whatever game data the user goes on to fetch.
        let mut runners: Vec<Runner> =
            self.runners.iter().map(|entry| self.runner(entry, &track.course)).collect::<Result<_>>()?;
        let skills = self.look_up_skills(book)?;
        for (runner, entry) in runners.iter_mut().zip(&self.runners) {
            runner.skills = self.owned_skills(entry)?;
        }
        let mut by_strength: Vec<usize> =
            (0..runners.len()).filter(|&row| self.runners[row].popularity.is_none()).collect();
        by_strength.sort_by_key(|&row| std::cmp::Reverse(strength(&runners[row], &skills)));
        let free_ranks =
            (1..).filter(|&rank| self.runners.iter().all(|entry| entry.popularity != Some(rank)));
        for (row, rank) in by_strength.into_iter().zip(free_ranks) {
            runners[row].popularity = rank;
        }
        Ok(UmaField { era: self.era, career: self.career, runners, skills: skills.into_values().collect() })
    }

    /// The runner without her skills.
    fn runner(&self, entry: &Entry, course: &Course) -> Result<Runner> {
        let style = self.required(entry, "style", entry.style, "give front, pace, late, end or runaway")?;
        let stats =
            self.required(entry, "stats", entry.stats, "give her speed, stamina, power, guts and wit")?;
        for &stat in Stat::VARIANTS {
            self.check_range(entry, stat.into(), stats[stat], RAW_STATS)?;
        }
        if entry.skills.len().max(entry.skill_levels.len()) > MAX_SKILLS_PER_RUNNER {
            return Err(self.refuse(format!(
                "{} has too many skills: the limit is {MAX_SKILLS_PER_RUNNER}",
                entry.name
            )));
        }
        let usual = Runner::new(&entry.name, style, stats);
        Ok(Runner {
            gate: entry.gate,
            aptitudes: entry.aptitudes.in_race(course, style),
            mood: entry.mood,
            team: entry.team.filter(|&team| team != 0),
            team_rank: entry.team_rank.filter(|&rank| rank != 0),
            popularity: self.check_range(
                entry,
                "popularity",
                entry.popularity.unwrap_or(1),
                1..=MAX_RUNNERS as u8,
            )?,
            fans: entry.fans.unwrap_or(usual.fans),
            career_wins: entry.career_wins.unwrap_or(usual.career_wins),
            character: entry.character,
            player: entry.player,
            ..usual
        })
    }

    /// The definitions in use. From here on the card names each skill by id.
    fn look_up_skills(&mut self, book: &SkillBook) -> Result<BTreeMap<u32, Skill>> {
        let mut definitions = BTreeMap::new();
        let mut missing = book.nothing_missing();
        let mut ids = BTreeMap::new();
        let named =
            self.runners.iter().flat_map(|entry| entry.skills.iter().chain(entry.skill_levels.keys()));
        for skill in named {
            if ids.contains_key(skill) {
                continue;
            }
            let place = || self.source.find("", &skill.to_string(), 0);
            let found = book.look_up(skill, self.era, &mut missing).map_err(|error| error.at(place()))?;
            ids.insert(skill.clone(), found.map_or(0, |definition| definition.id));
            definitions.extend(found.map(|definition| (definition.id, definition.clone())));
        }
        if let Some((first, _)) = missing.skills.first() {
            let place = self.source.find("", &first.to_string(), 0);
            return Err(Error::MissingSkills(missing).at(place));
        }
        for entry in &mut self.runners {
            entry.skills = entry.skills.iter().map(|skill| SkillRef::Id(ids[skill])).collect();
            for (skill, level) in std::mem::take(&mut entry.skill_levels) {
                if entry
                    .skill_levels
                    .insert(SkillRef::Id(ids[&skill]), level)
                    .is_some_and(|other| other != level)
                {
                    let problem = format!("{}: skill {skill} is given two levels: keep one", entry.name);
                    return Err(Error::Invalid(problem).at(self.source.whole()));
                }
            }
        }
        self.runners.iter().try_for_each(|entry| self.owned_skills(entry).map(drop))?;
        self.keep_highest_forms(book);
        definitions
            .retain(|&id, _| self.runners.iter().any(|entry| entry.skills.contains(&SkillRef::Id(id))));
        Ok(definitions)
    }

    fn owned_skills(&self, entry: &Entry) -> Result<Vec<OwnedSkill>> {
        for (skill, level) in &entry.skill_levels {
            let (low, high) = SKILL_LEVELS.into_inner();
            let problem = match (entry.skills.contains(skill), SKILL_LEVELS.contains(level)) {
                (true, true) => continue,
                (false, _) => format!("skill {skill} has a level, but is not in her `skills`"),
                (_, false) => {
                    format!("level {level} of skill {skill} is out of range: make it {low} to {high}")
                }
            };
            let place = self.source.find(&skill.to_string(), &level.to_string(), 0);
            return Err(Error::Invalid(format!("{}: {problem}", entry.name)).at(place));
        }
        let owned = |skill: &SkillRef| match *skill {
            SkillRef::Id(id) => {
                Some(OwnedSkill { id, level: entry.skill_levels.get(skill).copied().unwrap_or(1) })
            }
            SkillRef::Name(_) => None,
        };
        Ok(entry.skills.iter().filter_map(owned).collect())
    }
}

impl Entry {
    /// Refuses a runner who could run on no card, whatever skills were at hand.
    pub(crate) fn check(&self) -> Result<()> {
        let mut card = Card::new("", vec![self.clone()]);
        card.name_runners()?;
        if self.rules() == Rules::Classic {
            return card.horse(self).map(drop);
        }
        card.runner(self, &Course::default()).and(card.owned_skills(self)).map(drop)
    }
}

/// How the crowd rates her: her stats as the race counts them, by mood and aptitudes, and her skills.
pub(crate) fn strength(runner: &Runner, skills: &BTreeMap<u32, Skill>) -> u32 {
    let stats: u32 =
        runner.stats.into_array().into_iter().map(|stat| u32::from(stat + stat.min(1200)) / 2).sum();
    let aptitudes = runner.aptitudes;
    let letters = aptitudes.distance as u32 + aptitudes.surface as u32 + aptitudes.style as u32;
    // 100 for a normal mood and three A's.
    let percent = 31 + 2 * runner.mood as u32 + 3 * letters;
    let worth = |owned: &OwnedSkill| if skills[&owned.id].rarity == Rarity::White { 20 } else { 50 };
    stats * percent / 100 + runner.skills.iter().map(worth).sum::<u32>()
}
