use furlong_formats::Card;
use furlong_track::Catalogue;

use crate::sandbox::{Sandbox, repository, shared_data};

#[test]
fn every_course_is_listed_with_its_id_name_and_distance() {
    let sandbox = Sandbox::default();
    let listed = sandbox.json("courses");
    assert_eq!(listed.as_array().unwrap().len(), Catalogue::builtin().entries().len());
    let derby = listed.as_array().unwrap().iter().find(|course| course["id"] == "10606").unwrap();
    assert_eq!((&derby["name"], &derby["distance"]), (&"Tokyo turf 2400".into(), &2400.into()));
    assert!(sandbox.ok("courses").contains("Niigata turf 2000 outer"));
    assert!(sandbox.ok("courses 'tokyo turf 2400'").contains("home straight 525 m"));
    assert!(sandbox.error("courses 'Niigata turf 2000'").contains("10306"));
}

#[test]
fn keyframes_are_1001_rows_of_csv() {
    let sandbox = Sandbox::default();
    let csv = sandbox.ok("courses 10604 --keyframes");
    assert!(csv.starts_with("distance,x,y,z") && csv.lines().count() == 1002);
    assert!(csv.lines().nth(501).unwrap().starts_with("1000,"));
    assert_eq!(sandbox.json("courses 10604 --keyframes")[1000]["distance"], 2000.0);
    sandbox.ending("courses --keyframes", 2);
}

#[test]
fn a_course_file_runs_by_path_and_travels_in_the_replay() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "mine.ron",
        sandbox.ok("courses fallowdown-1200 --ron").replace("distance: 1200", "distance: 400"),
    );
    sandbox.write("card.ron", Card { course: "mine.ron".into(), ..Card::demo() }.to_ron());
    let run = sandbox.json("run card.ron --seed 3 --save race.furlong");
    assert!(run["runners"][0]["time"].as_f64().unwrap() < 30.0);

    sandbox.write("mine.ron", sandbox.read("mine.ron").replace("distance: 400", "distance: 6001"));
    let problem = sandbox.error("run card.ron");
    assert!(problem.contains("mine.ron") && problem.contains("make it 400 to 6000 m"), "{problem}");
    sandbox.ok("verify race.furlong");
}

#[test]
fn a_course_file_may_be_typed_loosely() {
    let sandbox = Sandbox::default();
    let clean = std::fs::read_to_string(repository().join("courses/longmarsh.ron")).unwrap();
    let typed = (clean.replace("hand: right", "Hand: Right").replace("lap: 2900", "LAP: \"2900\""))
        .replace("width: 1.5", "width: \"1.5\"")
        .replace('\n', "\r\n");
    sandbox.write("typed.ron", format!("\u{feff}{typed}"));
    assert_eq!(
        sandbox.ok("courses typed.ron#2400 --keyframes"),
        sandbox.ok("courses longmarsh-2400 --keyframes")
    );
}

#[test]
fn the_files_of_the_builtin_venues_read_as_a_users_would() {
    let files = repository().join("courses").read_dir().unwrap().map(|item| item.unwrap().path());
    for venue in files.filter(|path| path.is_file()).map(|file| furlong_formats::read_venue(&file).unwrap()) {
        assert_eq!(venue, *Catalogue::builtin().get(&venue.race_id(&venue.races[0])).unwrap().venue);
    }
}

/// Reads the Japanese table from `../shared/data`, and is skipped without it.
#[test]
fn the_japanese_table_is_built_in_and_its_courses_run() {
    let Some(data) = shared_data() else { return };
    let table = std::fs::read(data.join("game/course_data-jp.json")).unwrap();
    let sandbox = Sandbox::default();
    sandbox.write("table.json", table);
    assert_eq!(sandbox.json("import table.json")["unchanged"], 138);
    for course in ["Santa Anita turf 2400", "11707", "Longchamp turf 2400"] {
        sandbox.write("card.ron", Card { course: course.into(), ..Card::demo() }.to_ron());
        assert_eq!(sandbox.json("run card.ron --seed 1")["runners"].as_array().unwrap().len(), 9);
    }
}
