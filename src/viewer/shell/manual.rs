//! The manual, which is inside the program and opens in the user's browser.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use furlong_formats::write_atomic;
use include_dir::{Dir, include_dir};

use super::{AddUi, Menu, Slot};
use crate::viewer::stage::{JobSlot, Services};

static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs");
const TOP_PAGES: [(&str, &str); 3] = [
    ("README.md", include_str!("../../../README.md")),
    ("CHANGELOG.md", include_str!("../../../CHANGELOG.md")),
    ("ARCHITECTURE.md", include_str!("../../../ARCHITECTURE.md")),
];
const FIRST_PAGE: &str = "docs/getting-started.html";
const STYLE: &str = ":root{color-scheme:light dark}body{font:16px/1.55 system-ui;max-width:62rem;margin:2rem auto;\
    padding:0 1rem}img{max-width:100%}table{border-collapse:collapse;margin:1rem 0}td,th{border:1px solid #8886;\
    padding:.3rem .6rem;vertical-align:top}pre{background:#8882;padding:.8rem;overflow:auto}";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Unpacking>()
        .add_ui(Slot::Menu(Menu::Help), menu_item)
        .add_ui(Slot::Floating, open_when_ready);
}

#[derive(Resource, Default)]
struct Unpacking(JobSlot<anyhow::Result<PathBuf>>);

fn menu_item(InMut(ui): InMut<egui::Ui>, mut unpacking: ResMut<Unpacking>, services: Services) {
    if ui.button("Manual").clicked() {
        let folder = services.library.home.join("manual");
        unpacking.0.start(&services.jobs, move || unpack(&folder));
    }
}

fn open_when_ready(InMut(ui): InMut<egui::Ui>, mut unpacking: ResMut<Unpacking>, mut services: Services) {
    if let Some(page) = unpacking.0.finished().and_then(|unpacked| services.notices.report(unpacked)) {
        ui.ctx().open_url(egui::OpenUrl::new_tab(page.display()));
    }
}

/// Writes every page as HTML, with its pictures, and gives the one to start on.
fn unpack(folder: &Path) -> anyhow::Result<PathBuf> {
    let top = TOP_PAGES.map(|(name, text)| (PathBuf::from(name), text.as_bytes()));
    let docs = DOCS.files().chain(DOCS.dirs().flat_map(Dir::files));
    for (name, bytes) in docs.map(|file| (Path::new("docs").join(file.path()), file.contents())).chain(top) {
        if name.extension().is_some_and(|extension| extension == "md") {
            let root = "../".repeat(name.components().count() - 1);
            write_atomic(
                &folder.join(name).with_extension("html"),
                web_page(str::from_utf8(bytes)?, &root)?,
            )?;
        } else {
            write_atomic(&folder.join(name), bytes)?;
        }
    }
    Ok(std::path::absolute(folder.join(FIRST_PAGE))?)
}

/// `root` leads from the page to the top of the manual.
fn web_page(text: &str, root: &str) -> anyhow::Result<String> {
    let html = markdown::to_html_with_options(text, &markdown::Options::gfm())
        .map_err(|fault| anyhow::anyhow!("{fault}"))?;
    let body: Vec<String> =
        html.replace(".md\"", ".html\"").replace(".md#", ".html#").lines().map(with_anchor).collect();
    Ok(format!(
        "<!doctype html><meta charset=utf-8><title>Furlong</title><style>{STYLE}</style>\
         <a href=\"{root}README.html#the-manual\">All pages</a>\n{}",
        body.join("\n")
    ))
}

/// Gives a heading the id that the pages' links use.
fn with_anchor(line: &str) -> String {
    let Some(level) = ["<h2>", "<h3>"].into_iter().find(|tag| line.starts_with(tag)) else {
        return line.to_owned();
    };
    let words: String = line.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    let kept = words.to_lowercase().replace(|sign: char| !sign.is_alphanumeric() && !" -".contains(sign), "");
    format!("{} id=\"{}\">{}", &level[..3], kept.replace(' ', "-"), &line[level.len()..])
}
