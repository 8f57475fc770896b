//! A card that needs nothing else: the course and the skills that are not built in, written into it.

use std::sync::Arc;

use furlong_engine::skill::Skill;
use furlong_track::{VENUE_FORMAT_VERSION, Venue};
use serde::{Deserialize, Serialize};

use super::source::{is_built_in, is_path};
use super::{CARD_VERSION, Card, is_default};
use crate::forgiving::{self, Verbatim};
use crate::{Error, Result, SkillBook, SkillSource};

/// What [`Card::packed`] writes into a card. Reading the card takes it out again, into the card's source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Carried {
    #[serde(skip_serializing_if = "is_default")]
    venue: Option<Venue>,
    #[serde(skip_serializing_if = "is_default")]
    skills: Verbatim<Vec<Skill>>,
}

impl Card {
    /// The card with all that it needs to give the same race to anyone: a course that is not built in,
    /// the user's own skills, and the definitions that came with it. A course file that it names by
    /// path stays a file, unless [`Card::carrying`] has brought that in.
    pub fn packed(&self, book: &SkillBook) -> Self {
        let mut card = self.clone();
        let is_linked = is_path(&self.course) && self.carried_track().is_none();
        if let Some(track) = self.track(book.home()).ok().filter(|_| !is_linked) {
            let is_own = !is_built_in(&track, self.era);
            if is_own || is_path(&self.course) {
                card.course.clone_from(&track.course.id);
            }
            card.carries.venue = is_own.then(|| track.venue().clone());
        }
        let book = self.book(book);
        let named = self.runners.iter().flat_map(|entry| &entry.skills);
        let listings =
            named.filter_map(|skill| book.find(skill).ok()?).filter(|listing| match listing.source {
                SkillSource::BuiltIn => false,
                SkillSource::Game => self.source.skills.iter().any(|carried| carried.id == listing.id),
                SkillSource::User | SkillSource::Race => true,
            });
        let mut skills: Vec<&Skill> = listings.filter_map(|listing| listing.skill(self.era).ok()).collect();
        skills.sort_by_key(|skill| skill.id);
        skills.dedup();
        card.carries.skills.0 = skills.into_iter().cloned().collect();
        if is_default(&card.carries) { card } else { Self { version: CARD_VERSION, ..card } }
    }

    /// The reverse of [`Card::packed`]. The venue serves only while `course` names one of its races.
    pub(super) fn unpacked(mut self) -> Result<Self> {
        let Carried { venue, skills } = std::mem::take(&mut self.carries);
        self.source.skills = skills.0.into();
        let Some(venue) = venue else { return Ok(self) };
        forgiving::check_version(venue.version, VENUE_FORMAT_VERSION)?;
        venue.check_figures().map_err(Error::invalid)?;
        let is_named = |race: &&_| venue.race_id(race).eq_ignore_ascii_case(self.course.trim());
        let track = venue.races.iter().find(is_named).map(|race| venue.track(race));
        Ok(match track.transpose().map_err(Error::invalid)? {
            Some(track) => self.carrying(Arc::new(track), &[]),
            None => self,
        })
    }
}
