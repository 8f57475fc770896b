//! The first five minutes.

use egui::Key;
use furlong::viewer::stage::{Draft, Egui, Stage, Viewport, Workspace};
use furlong_engine::Weather;

use crate::floors::files_in;
use crate::harness::{Harness, demo_race};

fn open_start_page(app: &mut Harness) {
    app.click("Help");
    app.click("Start page");
}

#[test]
fn each_job_is_one_click_from_the_first_race() {
    let mut app = Harness::new();
    open_start_page(&mut app);
    assert!(app.get::<Viewport>().rect().unwrap().width() > 900.0);
    for (job, workspace) in [("Your best three", Workspace::Plan), ("Host a cup", Workspace::Host)] {
        app.click(job);
        assert_eq!(app.workspace(), workspace);
        app.open(Workspace::Watch);
    }
    app.click("Make a clip");
    assert!(app.sees("Export"));
    app.press(Key::Escape);
    app.click("See why I lost");
    app.click("Try it on this race");
    assert!(!app.sees("Start here") && app.sees("Sectionals"));
}

#[test]
fn without_game_data_it_says_where_to_get_it() {
    let mut app = Harness::new();
    open_start_page(&mut app);
    app.click("Get the game's skills");
    assert!(app.sees("LocalLow") && app.sees("You play on a phone") && app.sees("https://"));
}

#[test]
fn it_leads_back_to_the_last_field_and_recent_files() {
    let mut app = Harness::new();
    let replay = app.home().join("last night.furlong");
    furlong_formats::replay::save(&demo_race(4), &replay).unwrap();
    app.drop_file(&replay);
    app.open(Workspace::Setup);
    app.click("Snowy");
    app.wait(2.1);

    let mut later = app.another_copy();
    open_start_page(&mut later);
    later.click("Your last field");
    assert_eq!((later.workspace(), later.get::<Draft>().weather), (Workspace::Setup, Weather::Snowy));
    later.open(Workspace::Watch);
    later.click("last night.furlong");
    assert_eq!(later.get::<Stage>().timeline().outcome, demo_race(4).timeline.outcome);
    assert!(!later.sees("Start here"));
}

#[test]
fn enter_takes_the_only_match() {
    let mut app = Harness::new();
    app.open(Workspace::Setup);
    app.click("Change course");
    app.type_over("sapporo turf 1200");
    app.press(Key::Enter);
    assert_eq!(app.get::<Draft>().course, "10101");
}

#[test]
fn help_opens_the_manual_with_every_link_and_picture_in_place() {
    let mut app = Harness::new();
    app.get::<Egui>().add_plugin(Links::default());
    app.click("Help");
    app.click("Manual");
    let opened = app.get::<Egui>().with_plugin(|links: &mut Links| links.0.clone()).unwrap();
    let [first] = &opened[..] else { panic!("{opened:?} {:?}", app.errors()) };
    assert!(std::fs::read_to_string(first).unwrap().contains("<h1>Getting started</h1>"));

    let mut broken = Vec::new();
    for page in files_in(&app.home().join("manual"), "html") {
        let html = std::fs::read_to_string(&page).unwrap();
        let starts = html.split(" href=\"").skip(1).chain(html.split(" src=\"").skip(1));
        for link in starts.filter_map(|rest| rest.split('"').next()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_of_the_manual =
                !link.contains(':') && [".html", ".jpg", ".gif"].iter().any(|kind| link.contains(kind));
            let has_anchor =
                || std::fs::read_to_string(&target).unwrap().contains(&format!("id=\"{anchor}\""));
            if (is_of_the_manual || file.is_empty())
                && !(target.exists() && (anchor.is_empty() || has_anchor()))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// What the app has asked the system to open.
#[derive(Default)]
struct Links(Vec<String>);

impl egui::Plugin for Links {
    fn debug_name(&self) -> &'static str {
        "links"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::OpenUrl(link) = command {
                self.0.push(link.url.clone());
            }
        }
    }
}
