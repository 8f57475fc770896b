//! The shot list of the race on show. While its lane is open the picture plays it, and whatever the user does to
//! the view changes the shot under the play head.

mod lane;
mod starts;

use std::ops::Range;
use std::path::PathBuf;

use bevy::prelude::*;
use furlong_formats::shots::{self, Camera, Picture, Shot, ShotList};

pub use self::lane::shot_lane;
pub use self::starts::{directors_cuts, highlights};
use super::reel::Framing;
use crate::viewer::stage::{Library, Notices, Open, Opening, PlayHead, Stage, Step, View};
use crate::viewer::widgets::undo;

pub(super) fn plugin(app: &mut App) {
    let race_file = app.world().resource::<Opening>().race_file.clone();
    app.insert_resource(ShotEditor { race_file, ..default() })
        .add_systems(Update, keep_to_race.after(Step::Load).before(Step::Clock));
}

/// The times that the lane shows.
fn race_s(stage: &Stage) -> Range<f64> {
    0.0..f64::from(stage.duration())
}

/// To the millisecond, and never later.
fn moment_s(head: &PlayHead) -> f64 {
    (f64::from(head.programme_time()) * 1000.0).floor() / 1000.0
}

#[derive(Resource, Default)]
pub struct ShotEditor {
    /// Whether the lane is wanted.
    pub is_open: bool,
    session: Option<Session>,
    /// The stage's generation when a list was last looked for.
    looked_at: Option<u64>,
    /// The file that was last opened, beside which there may be a list.
    race_file: Option<PathBuf>,
    /// The view as it was before the lane took it over.
    view_before: Option<Framing>,
}

/// One race's list, as it is being edited.
struct Session {
    list: ShotList,
    history: undo::History<Vec<Shot>>,
    /// The list as it was last kept, or as it began.
    kept: ShotList,
    /// Where each change is kept. There is nowhere if what is there could not be read.
    file: Option<PathBuf>,
    /// The shot that was last put on the view, when, and how.
    on_view: Option<(usize, f64, Framing)>,
    was_playing: bool,
}

fn keep_to_race(
    mut editor: ResMut<ShotEditor>,
    mut opened: MessageReader<Open>,
    mut stage: ResMut<Stage>,
    (mut view, mut head): (ResMut<View>, ResMut<PlayHead>),
    (library, mut notices): (Res<Library>, ResMut<Notices>),
) {
    for open in opened.read() {
        editor.race_file = match open {
            Open::Paths(paths) => paths.first().cloned(),
            Open::Race { file, .. } => Some(file.clone()),
            _ => None,
        };
    }
    if editor.looked_at.take_if(|generation| *generation != stage.generation()).is_some() {
        editor.session = None;
        editor.is_open = false;
        // Whoever it followed was in the last race.
        editor.view_before.iter_mut().for_each(|before| before.followed = None);
    }
    if editor.is_open && editor.view_before.is_none() {
        stage.run_ahead(f32::INFINITY);
        editor.look_for_list(&stage, &library, &mut notices);
        if editor.session.is_none() {
            let start = notices.report(highlights(&stage, 1.0));
            editor.session =
                start.map(|list| Session::new(list, Some(shots::in_home(&library.home, stage.timeline()))));
        }
        editor.is_open = editor.session.is_some();
        editor.view_before = editor.is_open.then(|| Framing::of_view(&view));
    } else if !editor.is_open
        && let Some(before) = editor.view_before.take()
    {
        before.apply(&mut view);
        head.rate = 1.0;
        editor.session.iter_mut().for_each(|session| session.on_view = None);
    }
}

impl ShotEditor {
    pub fn list(&self) -> Option<&ShotList> {
        self.session.as_ref().map(|session| &session.list)
    }

    /// Takes the newer of the app's own list for a finished race and the one beside its file.
    pub(super) fn look_for_list(&mut self, stage: &Stage, library: &Library, notices: &mut Notices) {
        let timeline = stage.timeline();
        if timeline.outcome.is_none() || self.looked_at.replace(stage.generation()).is_some() {
            return;
        }
        let own = shots::in_home(&library.home, timeline);
        let mut files: Vec<_> =
            self.race_file.as_deref().map(shots::beside).into_iter().chain([own.clone()]).collect();
        files.sort_by_key(|file| file.metadata().and_then(|file| file.modified()).ok());
        let mut list = None;
        let mut kept_in = Some(own);
        for file in files {
            match notices.report(ShotList::find(&file, timeline)) {
                Some(found) => list = found.or(list),
                None => kept_in = kept_in.filter(|own| *own != file),
            }
        }
        let list = list.or_else(|| highlights(stage, 1.0).ok().filter(|_| kept_in.is_none()));
        self.session = list.map(|list| Session::new(list, kept_in));
    }

    /// Remembers how the list was exported, so that the command line can make the same clip.
    pub(super) fn set_picture(&mut self, picture: Picture, notices: &mut Notices) {
        if let Some(session) = &mut self.session {
            session.list.picture = picture;
            session.keep(notices);
        }
    }
}

impl Session {
    fn new(list: ShotList, file: Option<PathBuf>) -> Self {
        let history = undo::History::starting_at(&list.shots);
        Self { kept: list.clone(), list, history, file, on_view: None, was_playing: false }
    }

    /// Makes whatever has changed one step of undo, and writes it.
    fn keep(&mut self, notices: &mut Notices) {
        if self.list != self.kept {
            self.history.record(&self.list.shots);
            self.kept = self.list.clone();
            self.file.iter().for_each(|file| _ = notices.report(self.list.save(file)));
        }
    }

    /// A change of camera, of runner or of the free camera's place since the last frame is an edit.
    fn take_view(&mut self, stage: &Stage, view: &View, head: &mut PlayHead) {
        let Some((index, time_s, set)) = self.on_view.take() else { return };
        let now = Framing::of_view(view);
        let shot = &mut self.list.shots[index];
        if now.mode != set.mode || now.camera != set.camera {
            shot.camera =
                Framing { mode: if now.camera == set.camera { now.mode } else { default() }, ..now }
                    .shot_camera();
        }
        shot.follow = now.followed.map(|runner| stage.timeline().starters[runner].gate);
        if now.orbit != set.orbit && shot.camera == Camera::Orbit {
            shot.set_key(now.key(time_s));
            head.playing = false;
        }
    }

    /// Playing skips what is left out, and goes at each shot's speed.
    fn play(&mut self, stage: &Stage, view: &mut View, head: &mut PlayHead) {
        let shots = &self.list.shots;
        let is_playing = head.playing && head.rate > 0.0;
        if is_playing && self.list.shot_at(moment_s(head)).is_none() {
            match shots.iter().find(|shot| shot.from_s > moment_s(head)) {
                None if self.was_playing => head.playing = false,
                next => next
                    .or(shots.first())
                    .into_iter()
                    .for_each(|shot| head.seek_programme(shot.from_s as f32 + 0.002)),
            }
        }
        self.was_playing = head.playing;
        let time_s = moment_s(head);
        if let Some(index) = self.list.shot_at(time_s) {
            let framing = Framing::of_shot(&shots[index], time_s, stage.timeline());
            framing.apply(view);
            self.on_view = Some((index, time_s, framing));
            if head.rate > 0.0 {
                head.rate = (self.list.speed_at(index, time_s) as f32 * 100.0).round() / 100.0;
            }
        }
    }
}
