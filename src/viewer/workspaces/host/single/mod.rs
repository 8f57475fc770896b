//! Hosting one sealed race, step by step.

mod steps;

use std::cmp::Ordering;

use bevy::prelude::*;
use egui::Ui;
use furlong_engine::Digest;
use furlong_formats::Home;
use furlong_formats::cup::HostedCup;
use furlong_formats::seal::Day;

use self::steps::{Action, Airing, Finished, Progress};
use super::Page;
use crate::viewer::stage::{LockedDraft, Services};
use crate::viewer::stage::{Notices, ShowRace, Stage, Step, Workspace};
use crate::viewer::widgets::controls::menu;
use crate::viewer::widgets::{self, icon, page};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Host>()
        .add_systems(OnEnter(Workspace::Host), find_days)
        .add_systems(Update, follow_broadcast.after(Step::Load).before(Step::Ui));
}

#[derive(Resource, Default)]
pub(super) struct Host {
    days: Vec<u32>,
    day: Option<Day>,
    /// An index into the day's races.
    race: usize,
    /// How many races a new day is to have.
    race_count: u32,
    public: String,
    /// The fingerprint of the race that is being broadcast.
    on_air: Option<Digest>,
    shown: Vec<Finished>,
}

fn find_days(mut host: ResMut<Host>, mut page: ResMut<Page>, mut services: Services) {
    let Services { library, notices, .. } = &mut services;
    let is_first_visit = host.race_count == 0;
    host.days = Day::all(&library.home);
    if is_first_visit {
        host.race_count = 1;
        let latest = host.days.last().copied();
        host.turn_to(latest, &library.home, notices);
        if latest.is_some() && *page == Page::Cup && HostedCup::latest(&library.home).is_none() {
            *page = Page::Single;
        }
    }
}

/// The stage gives up a sealed race only once all of it has been shown.
fn follow_broadcast(
    mut host: ResMut<Host>,
    stage: Res<Stage>,
    mut notices: ResMut<Notices>,
    mut was_sealed: Local<bool>,
) {
    if std::mem::replace(&mut *was_sealed, stage.is_sealed())
        && let Some(race) = stage.race()
        && let Some(fingerprint) = host.on_air.take()
        && race.proof().is_some_and(|proof| proof.fingerprint == fingerprint)
        && host.shown_race(fingerprint).is_none()
    {
        host.shown.push(Finished { race: race.clone(), is_revealed: false });
        notices.info("Everyone is home. Reveal the seed under Host.");
    }
}

impl Host {
    /// Opens a day at its first race that has yet to be run.
    fn turn_to(&mut self, day: Option<u32>, home: &Home, notices: &mut Notices) {
        self.day = day.and_then(|number| notices.report(Day::load(home, number)));
        let races = self.day.as_ref().map_or(&[][..], |day| &day.races);
        self.race =
            races.iter().position(|entry| entry.public.is_none()).unwrap_or(races.len().saturating_sub(1));
    }

    fn shown_race(&self, fingerprint: Digest) -> Option<usize> {
        self.shown
            .iter()
            .position(|shown| shown.race.proof().is_some_and(|proof| proof.fingerprint == fingerprint))
    }

    fn header(&mut self, ui: &mut Ui, page: &mut Page, home: &Home, notices: &mut Notices) {
        let [mut left, mut right] = page.header(ui, "Sealed races");
        let open = self.day.as_ref().map(|day| day.number);
        if let Some(day) = &self.day {
            let races = day
                .races
                .iter()
                .enumerate()
                .take(12)
                .map(|(index, entry)| (index, format!("Race {}", entry.number)));
            if day.races.len() > 1 && widgets::segmented(&mut left, &mut self.race, races) {
                self.public.clear();
            }
            if right.button(format!("{} New day", icon::ADD)).clicked() {
                self.turn_to(None, home, notices);
            }
        }
        let label =
            |day: Option<u32>| day.map_or("Earlier days".to_owned(), |number| format!("Day {number}"));
        if !self.days.is_empty()
            && let Some(day) =
                menu(&mut right, "day", 110.0, open, self.days.iter().rev().copied().map(Some), label)
        {
            self.turn_to(day, home, notices);
        }
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut host: ResMut<Host>,
    mut page: ResMut<Page>,
    stage: Res<Stage>,
    mut services: Services,
) {
    let locked = services.locked_draft();
    host.header(ui, &mut page, &services.library.home, &mut services.notices);
    let fingerprint = host.day.as_ref().map(|day| day.races[host.race].fingerprint);
    let is_on_air = stage.is_sealed() && fingerprint.is_some() && host.on_air == fingerprint;
    match host.steps(ui, &locked, if is_on_air { Airing::On } else { Airing::Off }) {
        Some(Action::Broadcast) if is_on_air => services.go_to(Workspace::Watch),
        Some(action) => host.act(action, &locked, &mut services),
        None => {}
    }
}

impl Host {
    /// The four steps, of which those that are done come first, and then the next.
    fn steps(&mut self, ui: &mut Ui, locked: &LockedDraft, airing: Airing) -> Option<Action> {
        let race = self.day.as_ref().map(|day| &day.races[self.race]);
        let lock = race.and_then(|race| race.lock.as_ref());
        let shown = race.and_then(|race| self.shown_race(race.fingerprint)).map(|index| &self.shown[index]);
        let titles = [
            ("Open", icon::DICE, "Draw a secret seed, and publish only its fingerprint."),
            ("Lock", icon::LOCK, "Freeze the field under Set up, and publish the lock."),
            ("Run", icon::VIDEO, "Mix in a value that nobody knew at the lock, and go live."),
            ("Reveal", icon::FLAG, "Publish the seed and the replay, for anyone to verify."),
        ];
        let are_done =
            [race.is_some(), lock.is_some(), shown.is_some(), shown.is_some_and(|shown| shown.is_revealed)];
        let next = are_done.into_iter().take_while(|&is_done| is_done).count();

        let mut action = None;
        for (step, (mut pane, (name, emblem, purpose))) in
            page::panes(ui, [1.0; 4]).into_iter().zip(titles).enumerate()
        {
            let progress = match step.cmp(&next) {
                Ordering::Less => Progress::Done,
                Ordering::Equal => Progress::Next,
                Ordering::Greater => Progress::Waiting,
            };
            steps::title(&mut pane, step + 1, name, emblem, purpose, progress);
            if progress == Progress::Waiting {
                continue;
            }
            action = action.or(page::scroll(&mut pane, name, |ui| match step {
                0 => steps::open(ui, self.day.as_ref().zip(race), &mut self.race_count),
                1 => steps::lock(ui, lock, locked.ready.as_ref().map_err(|error| error.cause().to_string())),
                2 => steps::run(ui, race.and_then(|race| race.public.as_deref()), &mut self.public, airing),
                _ => steps::reveal(ui, shown?),
            }));
        }
        action
    }

    fn act(&mut self, action: Action, locked: &LockedDraft, services: &mut Services) {
        let shown = self.day.as_ref().and_then(|day| self.shown_race(day.races[self.race].fingerprint));
        match (action, &mut self.day, shown.map(|index| &mut self.shown[index])) {
            (Action::OpenDay, ..) => {
                self.day = services.notices.report(Day::open_new(&services.library.home, self.race_count));
                self.days = Day::all(&services.library.home);
                self.race = 0;
            }
            (Action::DrawGates, ..) => services.draft.runners.iter_mut().for_each(|entry| entry.gate = None),
            (Action::Lock, Some(day), _) => {
                locked
                    .ready
                    .iter()
                    .for_each(|ready| _ = services.notices.report(day.lock(self.race, &ready.setup)));
            }
            (Action::SaveLock, Some(day), _) => {
                if let Some(lock) = day.races[self.race].lock.clone() {
                    services
                        .save_as
                        .ask(&format!("race-{}.lock", lock.race), move |path| Ok(lock.save(path)?));
                }
            }
            (Action::Broadcast, Some(day), _) => {
                if let Some(race) = services.notices.report(day.run(self.race, &self.public)) {
                    self.on_air = Some(day.races[self.race].fingerprint);
                    self.public.clear();
                    services.show(ShowRace::sealed(race));
                }
            }
            (Action::Reveal, _, Some(shown)) => shown.is_revealed = true,
            (Action::SaveReplay, _, Some(shown)) => services.save_as.replay(&shown.race),
            _ => {}
        }
    }
}
