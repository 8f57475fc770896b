//! The current field: the card being edited, locked again only when it changes.

use std::sync::Arc;

use bevy::prelude::*;
use furlong_engine::Prepared;
use furlong_formats::{Card, Error, Setup, SkillBook};
use furlong_track::Track;

use super::{Services, Step, Workspace};

pub(super) fn plugin(app: &mut App) {
    // The workspace just left may have saved a course.
    let forget = |mut last: ResMut<LastLocked>| last.0 = None;
    app.init_resource::<LastLocked>()
        .add_systems(Update, forget.run_if(state_changed::<Workspace>).in_set(Step::Load));
}

/// The card being edited: the current field.
#[derive(Resource, Clone, Deref, DerefMut)]
pub struct Draft(pub Card);

/// A race that can be run.
#[derive(Clone)]
pub struct Runnable {
    pub setup: Arc<Setup>,
    pub prepared: Prepared,
}

impl Runnable {
    pub fn new(setup: Setup) -> Result<Self, Error> {
        Ok(Self { prepared: Prepared::new(&setup.locked)?, setup: setup.into() })
    }

    /// What each horse carries in a handicap, by its row on the card.
    pub fn weights_lb(&self) -> Vec<Option<u32>> {
        let mut starters = self.prepared.start(&0.into()).1.starters;
        starters.sort_by_key(|starter| starter.entry);
        starters.iter().map(|starter| starter.weight_lb).collect()
    }
}

/// The draft as it was last locked.
#[derive(Clone)]
pub struct LockedDraft {
    pub card: Card,
    library: Arc<SkillBook>,
    /// The library, with any skills that the card brought with it.
    pub book: Arc<SkillBook>,
    pub track: Option<Arc<Track>>,
    pub ready: Result<Runnable, Arc<Error>>,
}

#[derive(Resource, Default)]
pub struct LastLocked(Option<Arc<LockedDraft>>);

impl Services<'_> {
    pub fn locked_draft(&mut self) -> Arc<LockedDraft> {
        let card = &self.draft.0;
        let library = &self.library.skills;
        let last = self.last_locked.0.take().filter(|last| last.card.source.leads_to_same(&card.source));
        let locked = match last {
            Some(last) if last.card == *card && Arc::ptr_eq(&last.library, library) => last,
            _ => {
                let same_course =
                    last.filter(|last| (&last.card.course, last.card.era) == (&card.course, card.era));
                let known = same_course.and_then(|last| last.track.clone());
                let track = known.map_or_else(|| card.track(Some(&self.library.home)), Ok);
                let book = Arc::new(card.book(library));
                Arc::new(LockedDraft {
                    card: card.clone(),
                    library: library.clone(),
                    track: track.as_ref().ok().cloned(),
                    ready: track
                        .and_then(|track| card.lock_on(track, &book))
                        .and_then(Runnable::new)
                        .map_err(Arc::new),
                    book,
                })
            }
        };
        self.last_locked.0.insert(locked).clone()
    }
}
