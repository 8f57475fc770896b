use furlong_track::import::{CourseTable, Imported, Survey, SurveyTable, fit_courses, fit_surveys};
use furlong_track::{Catalogue, Venue, builtin};
use serde_json::json;

use crate::game::{real_tokyo_2000, rigid_fit_error};
use crate::{assert_reads, shared, strays};

/// The built-in courses with the imported ones, which go through their files on the way.
fn with(imported: &Imported) -> Catalogue {
    let mut catalogue = Catalogue::builtin().clone();
    imported.venues.iter().for_each(|(_, venue)| catalogue.add(Venue::from_ron(&venue.to_ron()).unwrap()));
    catalogue
}

#[test]
fn the_tables_that_are_built_in_change_nothing() {
    for (name, count) in [("game/course_data.json", 119), ("game/course_data-jp.json", 138)] {
        let Some(text) = shared(name) else { return };
        let imported = fit_courses(&serde_json::from_str(&text).unwrap(), Catalogue::builtin());
        assert_eq!((imported.unchanged, imported.notes), (count, Vec::new()));
    }
}

#[test]
fn the_japanese_courses_can_be_fitted_and_keep_their_marks() {
    let Some(text) = shared("game/course_data-jp.json") else { return };
    let mut table: serde_json::Map<_, _> = serde_json::from_str(&text).unwrap();
    table.retain(|id, _| id.as_str() >= "11612");
    let imported = fit_courses(&serde_json::from_value(table.clone().into()).unwrap(), &Catalogue::default());
    let catalogue = with(&imported);
    assert_eq!(imported.venues.len(), 19);
    for (id, mut row) in table {
        let track = catalogue.find(&id).unwrap().track().unwrap();
        if row["laneMax"] == 135_000 {
            row["laneMax"] = 13_500.into();
        }
        assert_reads(&track, &row);
        assert!(track.finishing_way().lap().is_some() && strays(&track).is_empty(), "{id}");
    }
}

#[test]
fn every_course_can_be_fitted_with_no_venue_to_help() {
    let Some(text) = shared("game/course_data.json") else { return };
    let mut table: CourseTable = serde_json::from_str(&text).unwrap();
    table.values_mut().zip(1..).for_each(|(course, number)| course.race_track_id = number);
    let imported = fit_courses(&table, &Catalogue::default());
    assert_eq!(imported.venues.len(), 119, "{:#?}", imported.notes);
    for (id, venue) in &imported.venues {
        let strays = strays(&venue.pick(None).unwrap());
        assert!(!strays.contains(&"corner") && !strays.contains(&"straight"), "{id}: {strays:?}");
    }
}

fn row() -> serde_json::Value {
    json!({
        "raceTrackId": 20001, "distance": 1500, "surface": 2, "turn": 2, "course": 1, "laneMax": 12000,
        "courseSetStatus": [4], "finishTimeMin": 880000, "finishTimeMax": 950000,
        "corners": [{"start": 700, "length": 220}, {"start": 920, "length": 200}],
        "straights": [{"start": 0, "end": 700, "frontType": 2}, {"start": 1120, "end": 1500, "frontType": 1}],
        "slopes": [{"start": 1200, "length": 150, "slope": 20000}],
    })
}

#[test]
fn a_bad_course_is_named_and_the_rest_are_kept() {
    let broken = |key: &str, value: serde_json::Value| {
        let mut row = row();
        row[key] = value;
        row
    };
    let table = json!({
        "1": row(), "../2": row(), "3": broken("distance", json!(9000)), "4": broken("surface", json!(7)),
        "5": broken("corners", json!([{"start": 1e300, "length": -5}])), "6": broken("laneMax", json!(-1)),
    });
    let imported = fit_courses(&serde_json::from_value(table).unwrap(), Catalogue::builtin());
    assert_eq!((imported.venues.len(), imported.refused), (1, 5), "{:#?}", imported.notes);
    assert!(
        imported.notes.iter().any(|note| note.starts_with("3 was left out") && note.contains("400 to 6000"))
    );
    let track = with(&imported).find("1").unwrap().track().unwrap();
    assert_reads(&track, &row());
    assert_eq!(strays(&track), [""; 0]);
}

fn surveyed(id: &str, points: impl Iterator<Item = glam::DVec3>) -> Imported {
    let mut survey = Survey { value_x: Vec::new(), value_y: Vec::new(), value_z: Vec::new() };
    for point in points {
        // Unity's Z runs the other way.
        survey.value_x.push(point.x);
        survey.value_y.push(point.y);
        survey.value_z.push(-point.z);
    }
    fit_surveys(&SurveyTable::from([(id.to_owned(), survey)]), Catalogue::builtin())
}

#[test]
fn real_keyframes_become_the_line_of_their_course() {
    let Some(real) = real_tokyo_2000() else { return };
    let imported = surveyed("10604", real.iter().map(|point| glam::DVec3::new(point.x, 0.0, point.y)));
    let track = with(&imported).find("Tokyo turf 2000").unwrap().track().unwrap();
    // The real line is 1.2 % longer than its race.
    let error = rigid_fit_error(&track, &real.iter().map(|point| *point / 1.01216).collect::<Vec<_>>());
    println!("surveyed Tokyo 2000 m: {error:.2} m RMS");
    assert!(error < 1.0, "{error}");
    let table = serde_json::from_str(&shared("game/course_data.json").unwrap()).unwrap();
    assert_eq!(fit_courses(&table, &with(&imported)).unchanged, 119, "a table must not undo the keyframes");
}

#[test]
fn keyframes_of_two_laps_keep_their_heights_turning_and_marks() {
    let known = builtin("10507").unwrap();
    let points = || known.keyframes().into_iter().map(|keyframe| keyframe.position.as_dvec3() + 7.0);
    let track = with(&surveyed("10507", points())).find("10507").unwrap().track().unwrap();
    for (ours, theirs) in track.keyframes().iter().zip(known.keyframes()) {
        assert!(
            ours.position.distance(theirs.position) < 3.0
                && (ours.position.y - theirs.position.y).abs() < 0.1
        );
    }
    assert!((track.figures().turning_radians - known.figures().turning_radians).abs() < 0.01);
    assert_eq!(furlong_engine::Course { bends: known.course.bends.clone(), ..track.course }, known.course);

    for (id, count, cause) in [
        ("10507", 1000, "1001"),
        ("10606", 1001, "2400 m"),
        ("10608", 1001, "hand"),
        ("9", 1001, "no course"),
    ] {
        let refused = surveyed(id, points().take(count));
        assert!(refused.venues.is_empty() && refused.notes[0].contains(cause), "{:?}", refused.notes);
    }
}
