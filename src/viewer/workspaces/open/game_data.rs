//! Which game data is in use: always on view, one click to change, and read again when the game updates.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{RichText, Ui, vec2};
use furlong_engine::Era;
use furlong_formats::{Error, GameData, GameDataKind, SkillBook, SkillSource};

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{AskGameData, JobSlot, Library, Services};
use crate::viewer::widgets::dialog::{self, Reply};
use crate::viewer::widgets::{
    self,
    dialog::footer,
    icon,
    list::{self, lines},
    page,
    palette::*,
    words::file_name,
};

/// The file is looked at this often, while anything is being drawn. An idle app is not woken for it.
const LOOK_EVERY_S: f64 = 2.0;
const PC_FOLDER: &str = r"%USERPROFILE%\AppData\LocalLow\Cygames\Umamusume\master";
const SKILL_LIST_PAGE: &str = "https://github.com/jalbarrang/umalator-global";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GameDataPanel>()
        .add_ui(Slot::Status, status)
        .add_ui(Slot::Start, start_row)
        .add_ui(Slot::Floating, keep_fresh)
        .add_ui(Slot::Floating, open_if_asked)
        .add_ui(Slot::Floating, dialog);
}

#[derive(Resource, Default)]
struct GameDataPanel {
    is_open: bool,
    looked_at_s: f64,
    reading: JobSlot<Result<SkillBook, Error>>,
    /// Why the last reading failed, so that it is said once. A game that is updating fails several.
    failure: Option<String>,
}

/// Such as `master.mdb, 532 skills`.
pub(super) fn summary(book: &SkillBook) -> String {
    book.game_data()
        .map_or("none".to_owned(), |game| format!("{}, {} skills", file_name(&game.path), game.skill_count))
}

fn status(InMut(ui): InMut<Ui>, mut panel: ResMut<GameDataPanel>, library: Res<Library>) {
    let (text, ink) = match library.skills.game_data() {
        Some(game) => (file_name(&game.path).chars().take(28).collect(), TEXT_DIM),
        None => ("Get game data".to_owned(), WARNING),
    };
    let button = ui.button(RichText::new(format!("{} {text}", icon::BOLT)).size(12.0).color(ink));
    panel.is_open |= button.on_hover_text(format!("Game data: {}", summary(&library.skills))).clicked();
}

fn start_row(InMut(ui): InMut<Ui>, mut panel: ResMut<GameDataPanel>, library: Res<Library>) {
    panel.is_open |= match library.skills.game_data() {
        Some(_) => list::link(ui, icon::BOLT, GOOD, "Game data is ready", &summary(&library.skills)),
        None => list::link(
            ui,
            icon::BOLT,
            WARNING,
            "Get the game's skills",
            "No installed game was found. Phones work too.",
        ),
    };
}

fn where_to_get_it(ui: &mut Ui) {
    ui.label("Furlong ships none of the game's skills, and found no installed game. Choose one of these files, or drop it on the window.");
    let source = |ui: &mut Ui, who: &str, what: &str, place: &str| {
        widgets::card(ui, |ui| {
            let [mut left, mut right] = page::line(ui, 22.0);
            left.label(widgets::bold(who));
            if right.button(format!("{} Copy the address", icon::COPY)).clicked() {
                ui.ctx().copy_text(place.to_owned());
            }
            widgets::hint(ui, what);
            let address = RichText::new(place).monospace();
            if place.starts_with("https") {
                ui.hyperlink_to(address, place)
            } else {
                ui.label(address)
            };
        });
    };
    source(
        ui,
        "You play on a PC",
        "Start the game once, so that it downloads master.mdb into this folder:",
        PC_FOLDER,
    );
    let list = "Use GameTora's skill list, skills.json, which serves Global and Japan. The umalator-global project keeps a copy: \
        press T on its page, type skills.json, and download the raw file.";
    source(ui, "You play on a phone", list, SKILL_LIST_PAGE);
}

fn keep_fresh(InMut(ui): InMut<Ui>, mut panel: ResMut<GameDataPanel>, mut services: Services) {
    let Services { library, notices, jobs, .. } = &mut services;
    match panel.reading.finished() {
        Some(Ok(book)) => {
            notices.info(format!("Game data was read again: {}.", summary(&book)));
            library.skills = Arc::new(book);
            panel.failure = None;
        }
        Some(Err(error)) if panel.failure.replace(error.to_string()).is_none() => notices.error(error),
        _ => {}
    }
    let now_s = ui.input(|input| input.time);
    if panel.reading.is_busy() || now_s - panel.looked_at_s < LOOK_EVERY_S {
        return;
    }
    panel.looked_at_s = now_s;
    if let Some(game) = library.skills.game_data().filter(|game| game.is_stale()) {
        let book = SkillBook::clone(&library.skills);
        let path = game.path.clone();
        panel.reading.start(jobs, move || book.with_game_data(&path));
    }
}

fn open_if_asked(_: InMut<Ui>, mut asked: MessageReader<AskGameData>, mut panel: ResMut<GameDataPanel>) {
    panel.is_open |= asked.read().count() > 0;
}

fn dialog(InMut(ui): InMut<Ui>, mut panel: ResMut<GameDataPanel>, mut services: Services) {
    let Services { library, browse, jobs, .. } = &mut services;
    if !panel.is_open {
        return;
    }
    let book = &library.skills;
    let reply = dialog::show(ui, "Game data", vec2(620.0, 390.0), |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        let count = |source| book.listings().filter(|listing| listing.source == source).count().to_string();
        let sources = [
            ("Game skills", SkillSource::Game),
            ("Built in", SkillSource::BuiltIn),
            ("Your own", SkillSource::User),
        ];
        widgets::figures(ui, 28.0, sources.map(|(name, source)| (name, count(source), TEXT)));
        match book.game_data() {
            Some(game) => in_use(ui, game, book),
            None => where_to_get_it(ui),
        }
        let [mut left, mut right] = footer(ui);
        if right.add(widgets::primary_button(format!("{} Choose a file…", icon::OPEN))).clicked() {
            browse.game_data();
        }
        left.button("Look for an installed game")
            .on_hover_text("Forgets the file that you chose")
            .clicked()
            .then_some(())
    });
    panel.is_open = reply != Reply::Dismissed;
    if reply.given().is_some() {
        let home = library.home.clone();
        panel.failure = None;
        panel
            .reading
            .start(jobs, move || GameData::choose(&home, None).and_then(|()| SkillBook::load(&home, None)));
    }
}

fn in_use(ui: &mut Ui, game: &GameData, book: &SkillBook) {
    ui.label(widgets::bold(game.path.display().to_string()));
    let servers = if game.kind == GameDataKind::GameTora {
        " A race's era picks the Global or the Japanese values."
    } else {
        ""
    };
    widgets::hint(
        ui,
        format!("This is {}. It is read again when it changes, and never written.{servers}", game.kind),
    );
    let stuck = book.listings().filter_map(|listing| {
        let reason = listing.skill(Era::Global).and(listing.skill(Era::Japan)).err()?;
        Some(format!("{} ({}): {reason}", listing.name, listing.id))
    });
    let stuck: Vec<String> = stuck.collect();
    widgets::section(ui, &format!("Skills that cannot run · {}", stuck.len()));
    let all_run = stuck.is_empty().then(|| "Every skill in it runs.".to_owned());
    lines(ui, stuck.into_iter().chain(all_run), 44.0);
}
