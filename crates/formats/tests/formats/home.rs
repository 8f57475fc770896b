//! The user's folder: nothing in it stops other work, and no import takes the place of an edit.

use furlong_engine::Era;
use furlong_formats::{
    Card, Courses, Home, Opened, SkillBook, SkillRef, import, open_text, write_atomic, write_hand_written,
};
use serde_json::json;
use tempfile::TempDir;

use crate::assert_says;

fn home_with(files: &[(&str, &str)]) -> (TempDir, Home) {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path());
    files.iter().for_each(|(name, text)| write_atomic(&home.join(name), text).unwrap());
    (folder, home)
}

fn own_skill(id: u32, name: &str) -> String {
    format!("(skills: [(id: {id}, name: {name:?}, passive: true, effects: [(ability: speed, value: 9)])])")
}

fn tokyo() -> String {
    furlong_track::builtin("10606").unwrap().venue().to_ron()
}

#[test]
fn a_bad_file_is_named_and_stops_only_what_needs_it() {
    let (_folder, home) = home_with(&[
        ("courses/empty.ron", ""),
        ("courses/folder.ron/inside", ""),
        ("courses/namesake.ron", &tokyo().replace("10606", "mine")),
        ("skills/a.ron", &own_skill(1001, "First")),
        ("skills/b.ron", &own_skill(1001, "Second")),
        ("skills/c.ron", "(skills: [("),
        ("skills/d.ron", &own_skill(1002, "Sound")),
        ("game-data.ron", "("),
    ]);
    let book = SkillBook::load(&home, None).unwrap();
    let courses = Courses::load(Some(&home), Era::Global);
    let named: String = book.unread().chain(&courses.unread).map(ToString::to_string).collect();
    assert_says(&named, &["empty.ron", "folder.ron", "b.ron", "c.ron", "game-data.ron"]);

    assert_eq!(Card::demo().lock(&book).unwrap().locked.course.id, "10606");
    assert_eq!(courses.track("mine").unwrap().course.name, "Tokyo turf 2400");
    assert_says(&courses.track("lost").unwrap_err().to_string(), &["cannot be read", "empty.ron"]);
    let definition = |id| book.definition(&SkillRef::Id(id), Era::Global);
    assert_eq!(definition(1002).unwrap().name, "Sound");
    assert_says(&definition(1001).unwrap_err().to_string(), &["both have id 1001"]);
}

#[test]
fn an_edit_of_a_built_in_course_is_announced_and_never_lent_to_a_real_race() {
    let (_folder, home) = home_with(&[("courses/mine.ron", &tokyo().replace("width: 1.5", "width: 0.6"))]);
    let book = SkillBook::builtin().with_user_skills(&home);
    let setup = Card::demo().lock(&book).unwrap();
    assert_eq!(setup.locked.course.lane_max, 6000);
    assert_says(&setup.cautions(&book).concat(), &["mine.ron", "built-in Tokyo turf 2400"]);

    let capture = crate::samples::single_race(&crate::samples::race(1)).to_string();
    let Ok(Opened::Captures(captures)) = open_text(&capture) else { panic!("no capture") };
    assert_eq!(captures[0].track(&book).unwrap().course.lane_max, 15_000);
}

#[test]
fn an_import_replaces_only_what_an_import_wrote() {
    let table = |gradient: i32| {
        let course = json!({
            "raceTrackId": 20001, "distance": 1000, "surface": 1, "turn": 4, "laneMax": 12000, "corners": [],
            "straights": [{"start": 0, "end": 1000, "frontType": 1}], "slopes": [{"start": 0, "length": 200, "slope": gradient}],
        });
        json!({"777": course}).to_string()
    };
    let (_folder, home) = home_with(&[]);
    let added = |gradient| import::course_table(&table(gradient), &home).unwrap().added;
    assert_eq!([10_000, 10_000, 20_000].map(added), [1, 0, 1]);

    let edited =
        std::fs::read_to_string(home.join("courses/777.ron")).unwrap().replace("Track 20001", "Mine");
    for name in ["777.ron", "1 renamed.ron"] {
        std::fs::remove_dir_all(home.join("courses")).unwrap();
        write_atomic(&home.join("courses").join(name), &edited).unwrap();
        assert_says(&import::course_table(&table(15_000), &home).unwrap().notes.concat(), &[name, "is kept"]);
        let track = Courses::load(Some(&home), Era::Global).track("777").unwrap();
        assert_eq!((track.venue().name.as_str(), track.course.slopes[0].gradient), ("Mine", 20_000));
        assert_says(&import::venue(track.venue(), &home).unwrap_err().to_string(), &["already have", name]);
    }
}

#[test]
fn a_file_with_comments_is_kept_beside_the_one_that_replaces_it() {
    let (folder, home) = home_with(&[("own.ron", "// First\n()")]);
    for text in ["// Second\n()", "(1)", "(2)"] {
        write_hand_written(&home.join("own.ron"), text).unwrap();
    }
    let read = |name| std::fs::read_to_string(home.join(name)).unwrap();
    assert_eq!(
        ["own.ron", "own.ron.orig", "own.ron.2.orig"].map(read),
        ["(2)", "// First\n()", "// Second\n()"]
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn runners_of_one_stable_go_into_another_once() {
    let [(_first, from), (_second, to)] = [(); 2].map(|()| home_with(&[]));
    let book = SkillBook::builtin();
    let runners = Card::demo().runners;
    let twice = runners.iter().chain(&runners).cloned().map(Ok).collect();
    assert_eq!(
        import::runners(twice, &from, &book).map(|done| (done.added, done.unchanged)).unwrap(),
        (9, 9)
    );

    let one = crate::sheets::roster(&std::fs::read_to_string(&from.ron_files("stable").unwrap()[0]).unwrap());
    assert_eq!(import::runners(one, &to, &book).unwrap().added, 1);
    let all = furlong_formats::stable::read_folder(&from.join("stable")).unwrap();
    assert_eq!(import::runners(all, &to, &book).unwrap().added, 8);
}
