//! The frame around the workspaces: tabs, toasts, settings, closing and rest.

use std::fs;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use egui::Key;
use furlong::viewer::shell::{Closing, Slot, Slots, UiInput};
use furlong::viewer::stage::{CameraKind, Egui, Jobs, Notices, PlayHead, View, Workspace};
use furlong_formats::{Card, Race, SkillBook};
use strum::VariantArray;

use crate::harness::{FRAME, Harness};

#[test]
fn every_workspace_opens_at_any_window_size_and_comes_to_rest() {
    // Some workspaces run thousands of races when they open, so the race is a small one.
    let mut card = Card { course: "bramblewick-800".into(), ..Card::demo() };
    card.runners.truncate(1);
    let mut app = Harness::showing(Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap());
    for &workspace in Workspace::VARIANTS.iter().rev() {
        if !app.get::<Slots>().is_filled(Slot::Workspace(workspace)) {
            continue;
        }
        app.open(workspace);
        assert_eq!(app.workspace(), workspace);
        for size in [uvec2(1, 1), uvec2(40, 700), uvec2(1900, 30), uvec2(3840, 2160), uvec2(1280, 720)] {
            app.get_mut::<UiInput>().screen_px = size;
            app.settle();
        }
        assert_eq!(app.errors(), [""; 0]);

        app.input([egui::Event::PointerGone]);
        app.wait(0.3);
        app.settle();
        let egui = app.get::<Egui>();
        assert!(!egui.has_requested_repaint(), "{workspace} is kept awake by {:?}", egui.repaint_causes());
    }
    app.get_mut::<PlayHead>().playing = true;
    app.wait(0.1);
    assert!(app.get::<Egui>().has_requested_repaint());
}

#[test]
fn a_job_wakes_the_app_with_its_result_and_stops_when_dropped() {
    let mut app = Harness::new();
    app.wait(0.3);
    assert!(!app.get::<Egui>().has_requested_repaint());
    let job = app.get::<Jobs>().spawn(|| 6 * 7);
    while job.is_running() {
        std::thread::yield_now();
    }
    assert!(app.get::<Egui>().has_requested_repaint());
    assert_eq!(job.poll(), Some(42));

    let endless = app.get::<Jobs>().stream::<()>(|reporter| {
        while !reporter.is_cancelled() {
            std::thread::sleep(FRAME);
        }
    });
    assert!(app.get::<Jobs>().are_running());
    drop(endless);
    app.settle();
    assert!(!app.get::<Jobs>().are_running());
}

#[test]
fn news_fades_but_an_error_stays_until_dismissed() {
    let mut app = Harness::new();
    app.get_mut::<Notices>().info("Some news");
    app.get_mut::<Notices>().error(anyhow::anyhow!("the cause").context("Some trouble"));
    app.settle();
    assert!(app.sees("Some news") && app.sees("Some trouble: the cause"));
    app.app.step_undrawn(std::time::Duration::from_secs(60));
    app.settle();
    assert!(!app.sees("Some news") && app.sees("Some trouble"));
    app.click("Dismiss");
    assert!(!app.sees("Some trouble"));
}

fn save_settings(app: &mut Harness) {
    app.app.step_undrawn(std::time::Duration::from_secs(5));
}

#[test]
fn two_copies_keep_each_others_settings() {
    let mut first = Harness::new();
    let mut second = first.another_copy();
    first.get_mut::<View>().camera = CameraKind::Chase;
    save_settings(&mut first);
    second.press_with(egui::Modifiers::COMMAND, Key::Plus);
    second.send(WindowCloseRequested { window: Entity::PLACEHOLDER });

    let third = first.another_copy();
    assert_eq!(third.get::<View>().camera, CameraKind::Chase);
    assert!(third.get::<Egui>().zoom_factor() > 1.0);
}

#[test]
fn damaged_or_newer_settings_are_named_and_kept() {
    let first = Harness::new();
    let file = first.home().join("settings/view.ron");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    for contents in
        [&b"(version: 1, value: (cam"[..], b"\xff\x00\x01", b"(version: 2, value: (camera: Chase))"]
    {
        fs::write(&file, contents).unwrap();
        let app = first.another_copy();
        assert_eq!(app.get::<View>().camera, CameraKind::Director);
        assert!(matches!(app.errors()[..], [error] if error.contains("view.ron")), "{:?}", app.errors());
        assert_eq!(fs::read(file.with_extension("ron.unread")).unwrap(), contents);
    }
    fs::write(&file, "\u{feff}(version: 1,\r\n value: (camera: Chase))\r\n").unwrap();
    assert_eq!(first.another_copy().get::<View>().camera, CameraKind::Chase);
}

#[test]
fn a_setting_that_cannot_be_saved_is_reported() {
    let mut app = Harness::new();
    let _ = fs::remove_dir_all(app.home().join("settings"));
    fs::write(app.home().join("settings"), "a file in the folder's way").unwrap();
    app.get_mut::<View>().camera = CameraKind::Chase;
    save_settings(&mut app);
    assert!(app.errors().iter().any(|error| error.contains("view.ron")), "{:?}", app.errors());
}

#[test]
fn closing_waits_while_it_is_held() {
    let mut app = Harness::new();
    app.app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
    for _ in 0..3 {
        app.get_mut::<Closing>().hold();
        app.input([]);
        assert!(!app.app.has_exited());
    }
    app.get_mut::<Closing>().cancel();
    app.settle();
    assert!(!app.app.has_exited());

    app.click("File");
    app.click("Quit");
    assert!(app.app.has_exited());
}

#[test]
fn a_lost_graphics_device_keeps_the_work_and_says_why() {
    use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler};

    let mut app = Harness::new();
    app.open(Workspace::Setup);
    app.click("Rainy");
    app.get_mut::<View>().camera = CameraKind::Chase;
    let lost = RenderError { ty: ErrorType::DeviceLost, description: "reset".into(), source: None };
    let handle = app.get::<RenderErrorHandler>().0;
    handle(&lost, app.app.world_mut(), &mut bevy::prelude::World::new());
    app.app.step_undrawn(std::time::Duration::ZERO);
    assert!(app.app.has_exited());
    let message = app.get::<furlong::viewer::shell::Failure>().message().unwrap();
    assert!(message.contains("graphics device was lost") && message.contains("race-1.furlong"), "{message}");
    assert!(furlong_formats::open(&app.home().join("unsaved/race-1.furlong")).is_ok());
    let mut later = app.another_copy();
    assert_eq!(later.get::<View>().camera, CameraKind::Chase);
    later.open(Workspace::Setup);
    assert!(later.sees("Resume your last field"));
}
