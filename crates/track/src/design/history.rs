use crate::{Edit, Track, TrackError, Venue, VenueRace};

/// A venue under design, with every state that it has been in. Each of them can be drawn, though
/// [`Track::findings`] may forbid racing on it.
#[derive(Clone, Debug)]
pub struct Design {
    /// Oldest first. Those after `now` have been undone.
    states: Vec<Venue>,
    now: usize,
    /// Whether the newest state is still being adjusted, as in a drag.
    adjusting: bool,
    /// The race that the design was copied from.
    original: Option<VenueRace>,
}

impl Design {
    /// Starts a history of edits from this venue.
    pub fn new(venue: Venue) -> Result<Self, TrackError> {
        venue.check_drafts()?;
        Ok(Self { states: vec![venue], now: 0, adjusting: false, original: None })
    }

    /// Starts from one race and the ground that it runs on, under a name of its own. The marks
    /// and time bounds that it states hold until its shape is changed, and are derived from then on.
    pub fn copy_of(track: &Track) -> Result<Self, TrackError> {
        let mut venue = track.venue().clone();
        let mut index = 0..;
        venue.ways.retain(|_| index.next().is_some_and(|way| track.runs_on(way)));
        if !venue.name.starts_with("My ") && venue.name.len() < 50 {
            venue.name = format!("My {}", venue.name);
        }
        (venue.races[0].id, venue.races[0].name) = (None, None);
        Ok(Self { original: Some(venue.races[0].clone()), ..Self::new(venue)? })
    }

    /// As it stands.
    pub fn venue(&self) -> &Venue {
        &self.states[self.now]
    }

    /// The venue before the last step, or before the adjustment under way.
    pub fn previous(&self) -> Option<&Venue> {
        self.now.checked_sub(1).map(|before| &self.states[before])
    }

    /// The venue that the next change starts from.
    pub fn base(&self) -> &Venue {
        &self.states[self.now - usize::from(self.adjusting)]
    }

    /// Makes an edit to [`Design::base`]. Until [`Design::settle`], each one replaces the last.
    pub fn edit(&mut self, edit: &Edit) -> Result<(), TrackError> {
        let mut base = self.base().clone();
        if let Some(original) = self.original.as_ref().filter(|_| !matches!(edit, Edit::SetGround { .. })) {
            for race in &mut base.races {
                race.corners.take_if(|marks| Some(&*marks) == original.corners.as_ref());
                race.straights.take_if(|marks| Some(&*marks) == original.straights.as_ref());
                race.slopes.take_if(|marks| Some(&*marks) == original.slopes.as_ref());
                race.times.take_if(|times| Some(*times) == original.times);
            }
        }
        self.replace(base.edited(edit)?)
    }

    /// Takes a venue that was changed by other means, as [`Design::edit`] takes an edit.
    pub fn replace(&mut self, venue: Venue) -> Result<(), TrackError> {
        if venue == *self.venue() {
            return Ok(());
        }
        venue.check_drafts()?;
        self.states.truncate(self.now + usize::from(!self.adjusting));
        self.states.push(venue);
        self.now = self.states.len() - 1;
        self.adjusting = true;
        Ok(())
    }

    /// Ends the adjustment, which becomes one step to undo.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.adjusting) && self.previous() == Some(self.venue()) {
            self.states.pop();
            self.now -= 1;
        }
    }

    /// Whether there is an earlier state.
    pub fn can_undo(&self) -> bool {
        self.now > 0
    }

    /// Whether a state has been undone.
    pub fn can_redo(&self) -> bool {
        self.now + 1 < self.states.len()
    }

    /// Goes back a step, if there is one.
    pub fn undo(&mut self) {
        self.settle();
        self.now -= usize::from(self.can_undo());
    }

    /// Goes on a step, if there is one.
    pub fn redo(&mut self) {
        self.settle();
        self.now += usize::from(self.can_redo());
    }
}

impl Venue {
    /// Whether [`Venue::draft`] can build every race.
    fn check_drafts(&self) -> Result<(), TrackError> {
        self.check_figures()?;
        self.races.iter().try_for_each(|race| self.course(race).map(drop))
    }
}
