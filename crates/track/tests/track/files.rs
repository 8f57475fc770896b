//! Venue files, stored tracks and exports.

use furlong_track::{Catalogue, Template, Track, Venue, builtin};

const OVAL: &str = r#"Venue(
    version: 1, name: "Home", hand: left,
    ways: [(
        name: "turf", form: (lap: 1800), surface: turf, width: 1.35,
        bends: [
            (start: 1700, length: 210, angle: 90000), (start: 1490, length: 210, angle: 90000),
            (start: 800, length: 210, angle: 90000), (start: 590, length: 210, angle: 90000),
        ],
        heights: [(300, -3), (100, 0)],
    )],
    races: [(distance: 1200, on: "turf"), (distance: 2000, on: "turf")],
)"#;

fn problem(from: &str, to: &str) -> String {
    assert!(OVAL.contains(from));
    Venue::from_ron(&OVAL.replacen(from, to, 1)).and_then(|venue| venue.pick(None)).unwrap_err().to_string()
}

#[test]
fn marks_are_derived_from_the_shape_unless_the_race_states_them() {
    let venue = Venue::from_ron(OVAL).unwrap();
    let course = venue.pick(Some("2000")).unwrap().course;
    assert_eq!((course.id.as_str(), course.name.as_str()), ("home-2000", "Home turf 2000"));
    let starts: Vec<_> = course.corners.iter().map(|corner| corner.start / 100).collect();
    assert_eq!(starts, [300, 510, 1200, 1410]);
    let straights: Vec<_> = course.straights.iter().map(|s| (s.span.end / 100, s.kind.to_string())).collect();
    assert_eq!(straights, [(300, "stand".into()), (1200, "back".into()), (2000, "stand".into())]);
    let slopes: Vec<_> =
        course.slopes.iter().map(|s| (s.span.start / 100, s.span.end / 100, s.gradient)).collect();
    assert_eq!(slopes, [(0, 100, 15_000), (1700, 1900, 15_000)]);

    let stated = Venue::from_ron(&OVAL.replace("1200, on", "1200, slopes: [(50.5, 0, -1.25)], on")).unwrap();
    let slope = stated.pick(None).unwrap().course.slopes[0];
    assert_eq!((slope.span.start, slope.gradient), (114_950, -12_500));
}

#[test]
fn distances_of_400_to_6000_m_work() {
    for distance in [400, 1800, 3600, 6000] {
        let venue = Venue::from_ron(&OVAL.replace("1200", &distance.to_string())).unwrap();
        assert_eq!(venue.pick(None).unwrap().keyframes()[1000].distance_m, distance as f32);
    }
}

#[test]
fn a_broken_file_says_what_to_change() {
    for (from, to, remedy) in [
        ("distance: 1200", "distance: 399", "make it 400 to 6000 m"),
        ("distance: 1200", "distance: 6001", "make it 400 to 6000 m"),
        ("lap: 1800", "lap: 1850", "misses its own beginning by 50 m; a lap of 18"),
        ("angle: 90000", "angle: 80000", "turns 350000 millidegrees a lap"),
        ("lap: 1800", "lap: 2147483647", "400 to 8000 m"),
        ("start: 1490", "start: 1600", "bend 2 starts with 1600 m to go: make that 0 to 1490 m"),
        ("length: 210", "length: -2147483648", "make bend 1 10 m or longer"),
        ("width: 1.35", "width: 15", "0.5 to 4 course widths"),
        ("width: 1.35", "width: 1e99", "out of range"),
        ("(300, -3)", "(110, -3)", "within 20 %"),
        ("(300, -3)", "(50, -3)", "out of order"),
        ("on: \"turf\"", "on: \"sand\"", "choose from \"turf\""),
        ("distance: 1200", "distance: 2000", "another race has its id"),
        ("Home", "Two\\nlines", "one line"),
        ("lap: 1800", "lap: 1800, at: 5", "give a loop its `lap`"),
        ("heights", "hieghts", "line 9"),
        ("version: 1,", "version: 99, banking: 3,", "update Furlong"),
        ("1200, on", "1200, corners: [(100, 200)], on", "end after it starts"),
    ] {
        let problem = problem(from, to);
        assert!(problem.contains(remedy), "{to}: {problem}");
    }
    assert!(Venue::from_ron(&format!("Venue(ways: {}", "[(".repeat(100_000))).is_err());
    assert!(Venue::from_ron(&" ".repeat(2 << 20)).unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn line_ends_comments_and_the_case_of_names_do_not_matter() {
    let typed = format!("// mine\r\n{}", OVAL.replace('\n', "\r\n").replace("on: \"turf\"", "on: \" Turf\""));
    let course = |text: &str| Venue::from_ron(text).unwrap().pick(None).unwrap().course;
    assert_eq!(course(&typed), course(OVAL));
}

#[test]
fn venues_come_back_from_their_text_as_they_were() {
    let mut awkward = Template::Pear.venue();
    awkward.name = "A \"course\" (), 東京 [".into();
    let builtin = Catalogue::builtin().entries().iter().filter(|entry| entry.race_index == 0);
    for venue in builtin.map(|entry| &*entry.venue).chain([&awkward]) {
        assert_eq!(Venue::from_ron(&venue.to_ron()).unwrap(), *venue);
    }
}

#[test]
fn a_track_travels_whole_in_a_compact_format() {
    let track = builtin("10914").unwrap();
    let back: Track = postcard::from_bytes(&postcard::to_stdvec(&track).unwrap()).unwrap();
    assert_eq!((&back, back.keyframes(), back.ribbons()), (&track, track.keyframes(), track.ribbons()));
}

#[test]
fn exports_hold_every_keyframe_and_keep_names_as_text() {
    let track = Venue::from_ron(&OVAL.replace("Home", "<b> & co")).unwrap().pick(None).unwrap();
    let csv = track.keyframes_csv();
    assert!(csv.starts_with("distance,x,y,z,qx,qy,qz,qw\n0,") && csv.lines().count() == 1002);
    assert!(csv.lines().last().unwrap().starts_with("1200,0.0000,"));
    let svg = track.plan_svg();
    assert!(svg.contains("&lt;b> &amp; co turf 1200") && !svg.contains("<b>"));
    assert_eq!(svg.matches("<polygon").count(), 1);
}

#[test]
fn every_venue_has_scenery_of_its_own_and_a_first_version_file_borrows_it() {
    let venues = Catalogue::builtin().entries().iter().filter(|entry| entry.race_index == 0);
    let sceneries: std::collections::BTreeMap<_, _> =
        venues.map(|entry| (&entry.venue.name, entry.venue.scenery.expect(&entry.name))).collect();
    assert_eq!(sceneries.values().collect::<std::collections::HashSet<_>>().len(), sceneries.len());

    let kyoto = builtin("Kyoto turf 2200").unwrap().venue().scenery();
    assert_eq!(Venue::from_ron(&OVAL.replace("Home", "Kyoto")).unwrap().scenery(), kyoto);
    assert_eq!(Venue::from_ron(OVAL).unwrap().scenery(), Default::default());
    let stated = Venue::from_ron(include_str!("../samples/v2-venue.ron")).unwrap().scenery();
    assert_eq!((stated.landmark.to_string(), stated.trees.to_string()), ("snow_peak".into(), "palm".into()));
}
