//! How a race differs from the one that its card, code or link stands for. It is said before the race is run.

use furlong_engine::Era;
use furlong_track::Catalogue;

use super::source::is_path;
use super::{Card, Setup, SkillRef};
use crate::forgiving::words::listed;
use crate::{Courses, SkillBook, SkillSource};

impl Setup {
    /// A sentence for each way in which this is not quite the race that it came from. `book` locked it.
    pub fn cautions(&self, book: &SkillBook) -> Vec<String> {
        let source = &self.card.source;
        let unlike_senders = source.sent.as_ref().and_then(|sent| sent.difference(self));
        let found = [unlike_senders, self.edited_course(book), self.other_server(book)];
        source.notes.iter().cloned().chain(found.into_iter().flatten()).collect()
    }

    /// Whether it names a built-in course, and has been given the user's own of that id.
    fn edited_course(&self, book: &SkillBook) -> Option<String> {
        let card = &self.card;
        let course = &self.track.course;
        let ours = Catalogue::builtin_in(card.era).get(&course.id)?;
        if card.carried_track().is_some() || is_path(&card.course) || ours.track().ok()?.course == *course {
            return None;
        }
        let file = Courses::load(book.home(), card.era).edited(&course.id)?.display().to_string();
        Some(format!("This runs on your own {file}, which takes the place of the built-in {}.", ours.name))
    }

    /// Whether its skills have another server's values than its era's.
    fn other_server(&self, book: &SkillBook) -> Option<String> {
        let game = book.game_data()?;
        let era = self.card.era;
        let from_game = (self.skills().iter())
            .filter(|skill| self.card.source.skills.iter().all(|carried| carried.id != skill.id))
            .filter_map(|skill| book.get(skill.id).filter(|listing| listing.source == SkillSource::Game));
        let name = |era| if era == Era::Japan { "Japanese" } else { "Global" };
        match game.server {
            Some(server) => (name(server) != name(era) && from_game.count() > 0).then(|| {
                format!(
                    "This race is for the {} server, and its skills have the values of the {} database in use. \
                     GameTora's skills.json has both servers'.",
                    name(era),
                    name(server)
                )
            }),
            None => {
                let lacking: Vec<&str> =
                    from_game.filter(|listing| !listing.is_on(era)).map(|listing| listing.name.as_str()).collect();
                (!lacking.is_empty()).then(|| {
                    format!("By this game data Global lacks {}, so Japan's values stand in.", listed(&lacking))
                })
            }
        }
    }
}

impl Card {
    /// Leaves each runner the highest form of each of her skills, as the game does, with a note of the rest.
    pub(super) fn keep_highest_forms(&mut self, book: &SkillBook) {
        for entry in &mut self.runners {
            let held: Vec<_> = entry.skills.iter().filter_map(|skill| book.find(skill).ok()?).collect();
            for lower in &held {
                let forms = held.iter().filter(|other| other.form.group == lower.form.group);
                let highest = forms.max_by_key(|other| other.form.rank).unwrap_or(lower);
                if highest.form.rank > lower.form.rank && entry.skills.contains(&SkillRef::Id(lower.id)) {
                    entry.remove_skill(&SkillRef::Id(lower.id));
                    self.source.notes.push(format!(
                        "{} runs without {}: {} is a higher form of it, and a runner holds only one.",
                        entry.name, lower.name, highest.name
                    ));
                }
            }
        }
    }
}
