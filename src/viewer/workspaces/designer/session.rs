//! The course under design, and what is chosen in it.

use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use egui::Id;
use furlong_track::{
    Design, Edit, Figures, Finding, Severity, Template, Track, TrackError, Venue, VenueRace, Way,
};

#[derive(Resource)]
pub struct Session {
    design: Design,
    /// What the file holds, or else how the design began. Work recovered after a crash has neither.
    pub(super) saved: Option<Venue>,
    pub(super) file: Option<PathBuf>,
    /// Whether this is still only the copy that the designer opened with.
    pub(super) is_untouched: bool,
    /// Grows when another design takes this one's place.
    pub(super) generation: u64,
    race: usize,
    way: usize,
    /// The bend of the chosen way that was last touched.
    pub(super) bend: Option<usize>,
    /// The points of an outline that is being drawn from nothing, in world X and Z.
    pub(super) sketch: Option<Vec<Vec2>>,
    /// Why the last change could not be made.
    pub(super) refusal: Option<String>,
    /// The control that is adjusting the design.
    gesture: Option<Id>,
    pub(super) built: Built,
}

/// The chosen race, as the design now stands.
pub(super) struct Built {
    pub track: Arc<Track>,
    pub findings: Vec<Finding>,
    pub figures: Figures,
}

impl Built {
    fn of(venue: &Venue, race: usize) -> Self {
        let track = venue.draft(&venue.races[race]).expect("a design holds only what can be drawn");
        Self { findings: track.findings(), figures: track.figures(), track: Arc::new(track) }
    }

    /// What forbids racing on it.
    pub fn error(&self) -> Option<&Finding> {
        self.findings.first().filter(|finding| finding.severity == Severity::Error)
    }
}

impl Session {
    pub(super) fn new(design: Design) -> Self {
        let built = Built::of(design.venue(), 0);
        Self {
            saved: Some(design.venue().clone()),
            file: None,
            is_untouched: false,
            generation: 0,
            race: 0,
            way: built.track.locate(built.track.distance_m()).0,
            bend: None,
            sketch: None,
            refusal: None,
            gesture: None,
            built,
            design,
        }
    }

    pub(super) fn of_template(template: Template) -> Self {
        Self::new(Design::new(template.venue()).expect("templates are sound"))
    }

    pub(super) fn beside(track: &Track) -> Self {
        let copy = Design::copy_of(track).map_or_else(|_| Self::of_template(Template::Oval), Self::new);
        Self { is_untouched: true, ..copy }
    }

    pub(super) fn take_over(&mut self, next: Self) {
        *self = Self { generation: self.generation + 1, ..next };
    }

    pub fn venue(&self) -> &Venue {
        self.design.venue()
    }

    pub fn track(&self) -> &Arc<Track> {
        &self.built.track
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved.as_ref() != Some(self.venue())
    }

    pub(super) fn design(&self) -> &Design {
        &self.design
    }

    pub(super) fn race(&self) -> (usize, &VenueRace) {
        (self.race, &self.venue().races[self.race])
    }

    pub(super) fn way(&self) -> (usize, &Way) {
        (self.way, &self.venue().ways[self.way])
    }

    pub(super) fn choose_race(&mut self, race: usize) {
        self.race = race;
        self.rebuild();
        self.choose_way(self.built.track.locate(self.built.track.distance_m()).0);
    }

    pub(super) fn choose_way(&mut self, way: usize) {
        if way != self.way {
            self.way = way.min(self.venue().ways.len() - 1);
            self.bend = None;
        }
    }

    /// The venue that this control's changes start from: as it was before the control was taken hold of.
    pub(super) fn base(&mut self, control: impl Hash + std::fmt::Debug) -> &Venue {
        let control = Some(Id::new(control));
        if self.gesture != control {
            self.design.settle();
            self.gesture = control;
        }
        self.design.base()
    }

    /// Makes an edit for a control that is being dragged or typed in. Each replaces that control's last.
    pub(super) fn adjust(&mut self, control: impl Hash + std::fmt::Debug, edit: Edit) {
        self.base(control);
        let outcome = self.design.edit(&edit);
        self.conclude(outcome);
    }

    /// Makes an edit that is a step of its own.
    pub(super) fn edit(&mut self, edit: Edit) {
        self.settle();
        self.adjust("step", edit);
        self.settle();
    }

    /// Changes figures that nothing else depends on.
    pub(super) fn change(&mut self, control: impl Hash + std::fmt::Debug, change: impl FnOnce(&mut Venue)) {
        self.base(control);
        let mut venue = self.venue().clone();
        change(&mut venue);
        let outcome = self.design.replace(venue);
        self.conclude(outcome);
    }

    pub(super) fn settle(&mut self) {
        self.gesture = None;
        self.design.settle();
    }

    pub(super) fn undo(&mut self) {
        self.design.undo();
        self.conclude(Ok(()));
    }

    pub(super) fn redo(&mut self) {
        self.design.redo();
        self.conclude(Ok(()));
    }

    fn conclude(&mut self, outcome: Result<(), TrackError>) {
        self.is_untouched &= !self.design.can_undo();
        self.refusal = outcome.err().map(|error| match error {
            TrackError::Broken { problem, .. } => problem,
            other => other.to_string(),
        });
        self.rebuild();
    }

    fn rebuild(&mut self) {
        let venue = self.design.venue();
        self.race = self.race.min(venue.races.len() - 1);
        self.way = self.way.min(venue.ways.len() - 1);
        self.bend = self.bend.filter(|&bend| bend < venue.ways[self.way].bends.len());
        let built = Built::of(venue, self.race);
        if built.track != self.built.track {
            self.built = built;
        }
    }
}
