//! A user's folder as each released format version wrote it. The samples never change.

use std::path::Path;

use egui::{Key, Modifiers};
use furlong::viewer::stage::{Draft, Workspace};
use furlong_formats::stable::Stable;
use furlong_formats::{GameData, Home, SkillBook};

use crate::harness::Harness;

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for item in from.read_dir().unwrap().map(Result::unwrap) {
        if item.path().is_dir() {
            copy_folder(&item.path(), &to.join(item.file_name()));
        } else {
            std::fs::copy(item.path(), to.join(item.file_name())).unwrap();
        }
    }
}

#[test]
fn a_folder_of_version_1_opens_whole() {
    let first = Harness::new();
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/home-v1"), first.home());
    let home = Home::at(first.home());
    assert_eq!(GameData::chosen(&home).unwrap(), Some("game/master.mdb".into()));
    assert_eq!(home.catalogue(Default::default()).find("My Kingsmead 2000").unwrap().race().distance, 2000);
    assert!(SkillBook::builtin().with_user_skills(&home).get(1001).is_some());

    let mut app = first.another_copy();
    let expect = |app: &Harness, texts: &[&str]| {
        assert_eq!(app.errors(), [""; 0]);
        texts.iter().for_each(|text| assert!(app.sees(text), "{text}"));
    };
    expect(&app, &["Close Commentary", "Close Skills", "Close States", "Position keep", "60 s"]);
    expect(&app, &["Your unsaved course My Kingsmead"]);
    app.press_with(Modifiers::COMMAND, Key::E);
    expect(&app, &["One picture, 1920x1080"]);
    app.press(Key::Escape);

    app.open(Workspace::Host);
    expect(&app, &["734ce5c9d5d814019e026569a7fd1451", "623425df90ababaa75682f1eee5e805a", "dice 4 2 6"]);

    app.open(Workspace::Setup);
    app.click("Resume your last field");
    assert_eq!(app.get::<Draft>().runners.len(), 18);
    assert_eq!(Stable::load(&home).unwrap().runners().next().unwrap().skills.len(), 7);

    app.click("File");
    app.click("Recent files");
    expect(&app, &["馬 race.ron", "team-trials.json"]);
}
