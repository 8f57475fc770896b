//! The draft card, locked and ready to run. It is locked again only when it changes.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use furlong_engine::Prepared;
use furlong_formats::{Card, Error, Setup, SkillBook};
use furlong_track::Track;

use super::editor::Scope;
use crate::viewer::stage::{Draft, Library};

/// A race that can be run.
#[derive(Clone)]
pub struct Ready {
    pub setup: Arc<Setup>,
    pub prepared: Prepared,
}

impl Ready {
    pub fn new(setup: Setup) -> Result<Self, Error> {
        Ok(Self { prepared: Prepared::new(&setup.locked)?, setup: setup.into() })
    }

    /// What each horse carries in a handicap, by its row on the card.
    pub fn weights_lb(&self) -> Vec<Option<u32>> {
        let mut starters = self.prepared.start(&0.into()).1.starters;
        starters.sort_by_key(|starter| starter.entry);
        starters.iter().map(|starter| starter.weight_lb).collect()
    }

    /// For editing the runner in this row.
    pub fn scope<'a>(&'a self, row: usize, book: &'a SkillBook) -> Scope<'a> {
        let Setup { card, locked, .. } = &*self.setup;
        Scope {
            book,
            rules: card.rules,
            era: card.era,
            course: &locked.course,
            race: Some((&self.prepared, row)),
        }
    }
}

/// The draft as it was last locked.
#[derive(Clone)]
pub struct Entered {
    card: Card,
    library: Arc<SkillBook>,
    /// The library, with any skills that the card brought with it.
    pub book: Arc<SkillBook>,
    pub track: Option<Arc<Track>>,
    pub ready: Result<Ready, Arc<Error>>,
}

#[derive(Resource, Default)]
pub struct LastEntered(pub(super) Option<Arc<Entered>>);

#[derive(SystemParam)]
pub struct Drafting<'w> {
    pub draft: ResMut<'w, Draft>,
    pub library: Res<'w, Library>,
    last: ResMut<'w, LastEntered>,
}

impl Drafting<'_> {
    pub fn entered(&mut self) -> Arc<Entered> {
        let (card, library) = (&self.draft.0, &self.library.skills);
        let last = self.last.0.take();
        let entered = match last {
            Some(last) if last.card == *card && Arc::ptr_eq(&last.library, library) => last,
            _ => {
                let known =
                    last.filter(|last| last.card.course == card.course).and_then(|last| last.track.clone());
                let track = known.map_or_else(|| card.track(Some(&self.library.home)), Ok);
                let book = Arc::new(card.book(library));
                Arc::new(Entered {
                    card: card.clone(),
                    library: library.clone(),
                    track: track.as_ref().ok().cloned(),
                    ready: track
                        .and_then(|track| card.lock_on(track, &book))
                        .and_then(Ready::new)
                        .map_err(Arc::new),
                    book,
                })
            }
        };
        self.last.0.insert(entered).clone()
    }
}
