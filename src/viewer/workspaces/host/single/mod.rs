//! Hosting one sealed race, step by step.

mod day;
mod steps;

use bevy::prelude::*;
use egui::Ui;
use furlong_engine::Digest;
use furlong_formats::{Home, Race};

use self::day::Day;
use self::steps::{Action, Progress};
use super::Page;
use super::cup::{Cups, find_cups};
use crate::viewer::stage::Drafting;
use crate::viewer::stage::{Library, Notices, SaveAs, ShowRace, Stage, Step, Workspace};
use crate::viewer::widgets::controls::menu;
use crate::viewer::widgets::{self, icon, page};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Host>()
        .add_systems(OnEnter(Workspace::Host), find_days.after(find_cups))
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
    /// The races that have been shown to their end, each with whether it has been revealed.
    shown: Vec<(Race, bool)>,
}

fn find_days(
    mut host: ResMut<Host>,
    mut page: ResMut<Page>,
    cups: Res<Cups>,
    library: Res<Library>,
    mut notices: ResMut<Notices>,
) {
    let is_first_visit = host.race_count == 0;
    host.days = Day::all(&library.home);
    if is_first_visit {
        host.race_count = 1;
        let latest = host.days.last().copied();
        host.turn_to(latest, &library.home, &mut notices);
        if latest.is_some() && cups.is_empty() && *page == Page::Cup {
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
        host.shown.push((race.clone(), false));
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
            .position(|(race, _)| race.proof().is_some_and(|proof| proof.fingerprint == fingerprint))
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
    mut drafting: Drafting,
    stage: Res<Stage>,
    mut save_as: ResMut<SaveAs>,
    mut notices: ResMut<Notices>,
    mut races: MessageWriter<ShowRace>,
    mut workspace: ResMut<NextState<Workspace>>,
) {
    let (host, locked, home) = (&mut *host, drafting.locked(), drafting.library.home.clone());
    host.header(ui, &mut page, &home, &mut notices);
    let entry = host.day.as_ref().map(|day| &day.races[host.race]);
    let lock = entry.and_then(|entry| entry.lock.as_ref());
    let shown = entry.and_then(|entry| host.shown_race(entry.fingerprint));
    let is_revealed = shown.is_some_and(|index| host.shown[index].1);
    let is_on_air = stage.is_sealed() && entry.is_some_and(|entry| host.on_air == Some(entry.fingerprint));

    let mut panes = page::panes(ui, [1.0; 4]);
    let titles = [
        ("Open", "Draw a secret seed, and publish only its fingerprint.", true, entry.is_some()),
        ("Lock", "Freeze the field under Set up, and publish the lock.", entry.is_some(), lock.is_some()),
        ("Run", "Mix in a value that nobody knew at the lock, and go live.", lock.is_some(), shown.is_some()),
        ("Reveal", "Publish the seed and the replay, for anyone to verify.", shown.is_some(), is_revealed),
    ];
    let mut action = None;
    for ((pane, (name, purpose, can_begin, is_done)), number) in panes.iter_mut().zip(titles).zip(1_u8..) {
        let emblem = [icon::DICE, icon::LOCK, icon::VIDEO, icon::FLAG][usize::from(number) - 1];
        steps::title(pane, number, name, emblem, purpose, Progress::of(can_begin, is_done));
        if !can_begin {
            continue;
        }
        let asked = page::scroll(pane, name, |ui| match number {
            1 => steps::open(ui, host.day.as_ref().zip(entry), &mut host.race_count),
            2 => steps::lock(ui, lock, locked.ready.as_ref().map_err(|error| error.cause().to_string())),
            3 => steps::run(ui, entry.and_then(|entry| entry.public.as_deref()), &mut host.public, is_on_air),
            _ => shown.and_then(|index| steps::reveal(ui, &host.shown[index].0, is_revealed)),
        });
        action = action.or(asked);
    }

    let lock = lock.cloned();
    match (action, &mut host.day, shown.map(|index| &mut host.shown[index])) {
        (Some(Action::OpenDay), ..) => {
            (host.day, host.race) = (notices.report(Day::open_new(&home, host.race_count)), 0);
            host.days = Day::all(&home);
        }
        (Some(Action::DrawGates), ..) => {
            drafting.draft.runners.iter_mut().for_each(|entry| entry.gate = None)
        }
        (Some(Action::Lock), Some(day), _) => {
            locked.ready.as_ref().ok().and_then(|ready| notices.report(day.lock(host.race, &ready.setup)));
        }
        (Some(Action::SaveLock), ..) => {
            if let Some(lock) = lock {
                save_as.ask(&format!("race-{}.lock", lock.race), move |path| Ok(lock.save(path)?));
            }
        }
        (Some(Action::Broadcast), ..) if is_on_air => workspace.set(Workspace::Watch),
        (Some(Action::Broadcast), Some(day), _) => {
            if let Some(race) = notices.report(day.run(host.race, &host.public)) {
                host.on_air = Some(day.races[host.race].fingerprint);
                host.public.clear();
                races.write(ShowRace::sealed(race));
            }
        }
        (Some(Action::Reveal), _, Some((_, is_revealed))) => *is_revealed = true,
        (Some(Action::SaveReplay), _, Some((race, _))) => save_as.replay(race),
        _ => {}
    }
}
