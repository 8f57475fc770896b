//! A folder of races from the game, and who wins them.

mod costs;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use egui::{Ui, vec2};
use furlong_analysis::margins::clock;
use furlong_engine::Rules;
use furlong_formats::capture::{CaptureFolder, ListedRace, Record};
use furlong_formats::{Error, SkillBook};
use serde::{Deserialize, Serialize};

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Job, Jobs, Open, OpenFolder, Remember, Services, Step, Workspace};
use crate::viewer::widgets::list::{choice, choices, lines};
use crate::viewer::widgets::table::Column::{Left, Right};
use crate::viewer::widgets::table::{Cell, Highlight, Row, Table};
use crate::viewer::widgets::words::file_name;
use crate::viewer::widgets::{self, dialog, font, icon, page, palette::*, words};

const RECORD_HEIGHT: f32 = 34.0;

pub(super) fn plugin(app: &mut App) {
    app.remember::<Listed>("captures-folder")
        .add_systems(Update, take_folder.in_set(Step::Load))
        .add_ui(Slot::Workspace(Workspace::Captures), show);
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct Listed {
    folder: Option<PathBuf>,
    /// Started when the workspace is first seen.
    #[serde(skip)]
    reading: Option<Reading>,
}

#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
enum Page {
    Races,
    #[strum(to_string = "What costs my runners")]
    Costs,
}

struct Reading {
    /// The names and courses depend on it.
    book: Arc<SkillBook>,
    job: Job<Result<CaptureFolder, Error>>,
    found: Option<Result<CaptureFolder, Error>>,
    /// The row of the runner whose races alone are listed.
    runner: Option<usize>,
    shows_unread: bool,
    page: Page,
    /// Started when its page is first seen.
    costs: Option<costs::Costs>,
}

fn take_folder(mut asked: MessageReader<OpenFolder>, mut listed: ResMut<Listed>, mut services: Services) {
    if let Some(OpenFolder(folder)) = asked.read().last() {
        *listed =
            Listed { folder: Some(std::path::absolute(folder).unwrap_or(folder.clone())), reading: None };
        services.go_to(Workspace::Captures);
    }
}

fn show(
    InMut(ui): InMut<Ui>,
    mut listed: ResMut<Listed>,
    mut open: MessageWriter<Open>,
    mut services: Services,
) {
    let [mut left, mut right] = page::header(ui, "My races");
    if right.add(widgets::primary_button(format!("{} Choose a folder…", icon::OPEN))).clicked() {
        services.browse.folder();
    }
    // Only a new folder is worth saving.
    let Listed { folder, reading } = listed.bypass_change_detection();
    let Some(folder) = folder else {
        let how = "Choose the folder in which your capture tool saves races, or drop it on the window.";
        return empty_page(ui, "All your races, with win rates by runner and by style", how);
    };
    let again = right.button("Read again").clicked();
    reading.take_if(|reading| again || !Arc::ptr_eq(&reading.book, &services.library.skills));
    let reading = reading.get_or_insert_with(|| Reading::begin(folder, &services));
    reading.found = reading.job.poll().or(reading.found.take());
    reading.unread_button(&mut right);
    widgets::tabs(&mut left, &mut reading.page);
    let room = left.available_rect_before_wrap().with_max_x(right.min_rect().left() - 12.0);
    Cell::new(ui.painter(), room).write(folder.display().to_string(), font::text(13.0), TEXT_DIM);
    open.write_batch(reading.show(ui, folder, &services.jobs));
}

fn empty_page(ui: &mut Ui, title: &str, reason: &str) {
    widgets::empty(&mut page::panes(ui, [1.0])[0], title, reason);
}

impl Reading {
    fn begin(folder: &Path, services: &Services) -> Self {
        let book = services.library.skills.clone();
        let folder = folder.to_owned();
        let skills = book.clone();
        let job = services.jobs.spawn(move || CaptureFolder::read(&folder, &skills));
        Self { book, job, found: None, runner: None, shows_unread: false, page: Page::Races, costs: None }
    }

    fn unread_button(&mut self, ui: &mut Ui) {
        if let Some(Ok(CaptureFolder { unread, .. })) = &self.found
            && !unread.is_empty()
        {
            let count = egui::RichText::new(format!("{} not listed", unread.len())).color(WARNING);
            let reasons = |ui: &mut Ui| lines(ui, unread.iter().map(Error::to_string), 0.0);
            self.shows_unread = (ui.button(count).clicked() || self.shows_unread)
                && dialog::tell(ui, "Files that are not listed", vec2(720.0, 400.0), reasons);
        }
    }

    /// Returns a race that was clicked.
    fn show(&mut self, ui: &mut Ui, folder: &Path, jobs: &Jobs) -> Option<Open> {
        match &self.found {
            None => empty_page(ui, "Reading the folder", "A thousand captures take a few seconds."),
            Some(Err(error)) => empty_page(ui, "This folder cannot be read", &error.to_string()),
            Some(Ok(found)) if found.races.is_empty() => {
                let what = "They are .json files that a tool such as horseACT saves from the game.";
                empty_page(ui, "No captures here", what);
            }
            Some(Ok(found)) if self.page == Page::Costs => {
                let costs = self.costs.get_or_insert_with(|| costs::Costs::begin(folder, &self.book, jobs));
                costs.show(ui, found.races.len());
            }
            Some(Ok(found)) => {
                let [mut races, mut rates] = page::panes(ui, [1.0, 1.15]);
                let picked =
                    race_list(&mut races, &found.races, self.runner.map(|row| &found.by_runner[row]));
                records(&mut rates, found, &mut self.runner);
                return picked;
            }
        }
        None
    }
}

fn race_list(ui: &mut Ui, races: &[ListedRace], only: Option<&Record>) -> Option<Open> {
    let place_of = |race: &ListedRace, record: &Record| {
        race.finishers.iter().position(|runner| runner.stats == record.stats && runner.name == record.name)
    };
    let races: Vec<&ListedRace> =
        races.iter().filter(|race| only.is_none_or(|record| place_of(race, record).is_some())).collect();
    let whose = only.map_or("Races".to_owned(), |record| format!("Races of {}", record.name));
    widgets::section(ui, &format!("{whose} · {}", races.len()));
    let picked = choices(ui, races.len(), |ui, index| {
        let race = races[index];
        let winner = &races[index].finishers[0];
        let style = words::style(winner.style, Rules::Uma);
        let detail =
            format!("Won by {}, {style} · {}, race {}", winner.name, file_name(&race.file), race.race);
        let her_place =
            only.and_then(|record| place_of(race, record)).map(|index| words::ordinal(index as i64 + 1));
        let title = format!("{}, {}", race.course_label(), race.conditions.ground);
        choice(ui, &title, &detail, &her_place.unwrap_or_else(|| clock(race.shown_time, 1)))
    });
    picked.map(|index| Open::Race { file: races[index].file.clone(), race: races[index].race })
}

fn records(ui: &mut Ui, found: &CaptureFolder, chosen: &mut Option<usize>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let table = |first| {
        Table([
            Left(first, 3.2),
            Right("Starts", 0.8),
            Right("Wins", 0.8),
            Right("Mean place", 1.2),
            Left("Win rate", 2.2),
        ])
    };
    let (by_style, by_runner) = (table("By style"), table("By runner · click for her races"));
    by_style.heads(ui);
    for record in &found.by_style {
        let name = record.name.parse().map_or("", |style| words::style(style, Rules::Uma));
        paint_record(by_style.cells(&Row::card(ui, 26.0)), name, record);
    }
    ui.add_space(10.0);
    by_runner.heads(ui);
    let scroll = egui::ScrollArea::vertical().id_salt("by runner").auto_shrink(false);
    scroll.show_rows(ui, RECORD_HEIGHT, found.by_runner.len(), |ui, rows| {
        for index in rows {
            let record = &found.by_runner[index];
            let is_chosen = *chosen == Some(index);
            let row = Row::button(ui, RECORD_HEIGHT, &record.name, Highlight::when(is_chosen));
            paint_record(by_runner.cells(&row), &record.name, record);
            if row.clicked() {
                *chosen = (!is_chosen).then_some(index);
            }
        }
    });
}

fn paint_record([who, starts, wins, mean, rate]: [Cell; 5], name: &str, record: &Record) {
    who.name_over(name, &record.stats_label().unwrap_or_default());
    starts.figure(record.starts.to_string(), TEXT);
    wins.figure(record.wins.to_string(), TEXT);
    mean.figure(format!("{:.1}", record.mean_place), TEXT);
    rate.figure(format!("{:.0} %", 100.0 * record.win_rate), TEXT);
    rate.after(46.0).bar(record.win_rate as f32, ACCENT);
}
