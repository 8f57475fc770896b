//! Each action in the app, from the input until nothing is left to do, with the longest frame on the way.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use egui::{Key, Modifiers, vec2};
use furlong::viewer::stage::Workspace;

use crate::harness::{Harness, SCREEN, demo_race};
use crate::sandbox::Sandbox;
use crate::{Job, Timings};

#[derive(Resource)]
struct Frames {
    began: Instant,
    longest: Duration,
}

fn watch_frames(app: &mut Harness) {
    let begin = |mut frames: ResMut<Frames>| frames.began = Instant::now();
    let end = |mut frames: ResMut<Frames>| frames.longest = frames.longest.max(frames.began.elapsed());
    let world = app.app.world_mut();
    world.insert_resource(Frames { began: Instant::now(), longest: Duration::ZERO });
    world.resource_mut::<Schedules>().add_systems(First, begin).add_systems(Last, end);
}

pub fn time(job: &Job) -> Timings<2> {
    let files = job.files();
    let mut app = Harness::rendering(demo_race(1), SCREEN);
    let mut timings = Vec::new();
    watch_frames(&mut app);
    let mut time = |name, action: &dyn Fn(&mut Harness)| {
        app.get_mut::<Frames>().longest = Duration::ZERO;
        let began = Instant::now();
        action(&mut app);
        timings.push((name, [began.elapsed(), app.get::<Frames>().longest]));
        assert_eq!(app.errors(), [""; 0], "{name}");
        // Dialogs fade in, and notices go away.
        app.app.step_undrawn(Duration::from_secs(60));
        app.settle();
    };

    watching(&mut time, &files);
    building(&mut time);
    hosting(&mut time, &files);
    designing(&mut time);
    timings
}

/// Does an action, and notes its times under this name.
type Timer<'a> = &'a mut dyn FnMut(&'static str, &dyn Fn(&mut Harness));

fn watching(time: Timer, files: &Sandbox) {
    time("Open a folder of captures", &|app| {
        app.drop_file(files.path("captures"));
        while !app.sees("WIN RATE") {
            app.settle();
        }
    });
    time("Open a capture", &|app| app.drop_file(files.path("capture.json")));
    time("Why did she lose?", &|app| app.click("Why did she lose?"));
    time("What would have won?", &|app| app.open(Workspace::WhatIf));
    time("Import a roster", &|app| app.drop_file(files.path("roster.json")));
    time("Open a replay", &|app| app.drop_file(files.path("race.furlong")));
    time("Open a card", &|app| app.drop_file(files.path("card.ron")));
    time("Seek to the end", &|app| app.press(Key::End));
    time("Show the photo finish", &|app| app.click("Photo finish"));
    time("Show the sectionals", &|app| app.click("Sectionals"));
    time("Show a runner's skills", &|app| app.click("Skills"));
    time("Change to 2D and back", &|app| (0..2).for_each(|_| app.press(Key::V)));
    time("Open the export dialog", &|app| {
        app.press_with(Modifiers::COMMAND, Key::E);
        app.press(Key::Escape);
    });
    time("Save a picture (1080p)", &|app| app.press(Key::F12));
}

fn building(time: Timer) {
    time("Open Set up", &|app| app.open(Workspace::Setup));
    time("Open the stable", &|app| {
        app.click("Stable");
        app.press(Key::Escape);
    });
    time("Search the skills", &|app| {
        app.click("Add skills");
        app.type_over("late");
        app.press(Key::Escape);
    });
    time("Run the race", &|app| app.click("Run the race"));
    time("Open What if?", &|app| app.open(Workspace::WhatIf));
    time("Make a what-if change", &|app| app.click("Awful"));
    time("Open Compare (10,000 races)", &|app| app.open(Workspace::Lab));
    time("Open Plan a cup", &|app| app.open(Workspace::Plan));
    time("Find the best three, quickly", &|app| {
        app.click("Quick");
        app.click("Find the best three");
    });
}

fn hosting(time: Timer, files: &Sandbox) {
    time("Open a trial's card and a cup", &|app| {
        app.drop_file(files.path("trial.ron"));
        app.open(Workspace::Host);
        app.click("Its name");
        app.type_over("Bench");
        app.click("Time trial");
        app.click("Open the cup");
    });
    time("Take its entries", &|app| app.drop_file(files.path("entries.txt")));
    time("Close its entries and draw a round", &|app| {
        ["Close entries", "Close them", "Such as: dice"].into_iter().for_each(|text| app.click(text));
        app.type_over("4 2 6");
        app.click("Draw: ");
    });

    time("Draw a secret and lock a field", &|app| {
        app.open(Workspace::Host);
        app.click("One race");
        app.click("Draw the secret");
        app.click("Lock this field");
    });

    time("Verify", &|app| ["Verify", "Check it"].into_iter().for_each(|text| app.click(text)));
}

fn designing(time: Timer) {
    time("Open the designer (2,000 races)", &|app| app.open(Workspace::Designer));
    time("Drag a bend (2,000 races)", &|app| {
        let handle = app.find("Entry of bend 3").center();
        app.drag(handle, handle + vec2(15.0, 0.0));
    });
    time("Save a course", &|app| app.press_with(Modifiers::COMMAND, Key::S));
}
