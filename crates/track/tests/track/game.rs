//! The built-in courses against the game and the real racecourses.

use furlong_engine::{Era, GateSpacing, Span, Surface};
use furlong_track::{Catalogue, Track, builtin};
use glam::{DVec2, Vec3Swizzles};

use crate::{assert_reads, every_builtin, shared, strays};

#[test]
fn the_rules_read_all_119_courses_of_the_table_exactly() {
    let Some(text) = shared("game/course_data.json") else { return };
    let table: serde_json::Map<_, _> = serde_json::from_str(&text).unwrap();
    assert_eq!(table.len(), 119);
    for (id, row) in &table {
        let track = builtin(id).unwrap();
        assert_reads(&track, row);
        let side = ["", "", " inner", " outer", " outer-inner"][row["course"].as_u64().unwrap() as usize];
        assert!(track.course.name.ends_with(side), "{}", track.course.name);
    }
}

#[test]
fn japan_has_all_138_courses_of_its_own_table() {
    let Some(text) = shared("game/course_data-jp.json") else { return };
    let table: serde_json::Map<_, _> = serde_json::from_str(&text).unwrap();
    assert_eq!(table.len(), 138);
    for (id, mut row) in table {
        if row["laneMax"] == 135_000 {
            row["laneMax"] = 13_500.into();
        }
        assert_reads(&Catalogue::builtin_in(Era::Japan).find(&id).unwrap().track().unwrap(), &row);
    }
}

#[test]
fn early_global_has_longer_last_corners_and_no_thresholds_at_oi() {
    let course = |id| Catalogue::builtin_in(Era::EarlyGlobal).get(id).unwrap().track().unwrap().course;
    for (id, end) in [("10304", 95_000), ("10902", 105_000), ("10906", 185_000)] {
        let course = course(id);
        assert_eq!(
            (course.corners.last().unwrap().end, course.straights.last().unwrap().span.start),
            (end, end)
        );
    }
    assert!(
        course("11103").threshold_stats.is_empty()
            && !builtin("11103").unwrap().course.threshold_stats.is_empty()
    );
    assert_eq!(builtin("10906").unwrap().course.narrowing.unwrap().share_after, Some(8000));
}

#[test]
fn every_course_of_the_game_goes_by_its_japanese_name() {
    let all = Catalogue::builtin();
    let named = all.entries().iter().filter_map(|entry| Some((entry, entry.japanese_name()?)));
    assert_eq!(named.inspect(|(entry, name)| assert_eq!(all.find(name).unwrap().id, entry.id)).count(), 138);
    let typed = [
        ("東京 芝 2400", "10606"),
        ("東京競馬場　芝２４００ｍ（左）", "10606"),
        ("大井ダ2000", "11103"),
        ("新潟 芝2000m 外回り", "10307"),
    ];
    for (name, id) in typed {
        assert_eq!(all.find(name).unwrap().id, id, "{name}");
    }
}

#[test]
fn extra_events_are_on_the_courses_that_have_them() {
    let tracks: Vec<_> = every_builtin().collect();
    fn having<T>(tracks: &[Track], event: impl Fn(&Track) -> Option<T>) -> Vec<(&str, T)> {
        tracks.iter().filter_map(|track| Some((track.course.id.as_str(), event(track)?))).collect()
    }
    assert_eq!(having(&tracks, |track| track.course.move_lane_point), [("10301", 3000)]);
    assert_eq!(
        having(&tracks, |track| track.course.dirt_from.map(|centimetres| centimetres / 100)),
        [
            ("10310", 80),
            ("10405", 110),
            ("10508", 110),
            ("10611", 120),
            ("10707", 155),
            ("10813", 165),
            ("10911", 150),
            ("10913", 74)
        ]
    );
    let narrowing =
        |track: &Track| track.course.narrowing.map(|n| (n.span.start / 100, n.span.end / 100, n.share));
    assert_eq!(
        having(&tracks, narrowing),
        [
            ("10504", (875, 1450, 5833)),
            ("10902", (450, 1050, 7200)),
            ("10903", (450, 1150, 7200)),
            ("10904", (650, 1350, 7200)),
            ("10906", (1250, 1850, 7200)),
            ("10907", (1250, 1950, 7200)),
            ("10908", (1450, 2227, 7200)),
        ]
    );
    for course in tracks.iter().map(|track| &track.course).filter(|course| course.track_id != 0) {
        let inside = course.surface == Surface::Dirt || course.name.ends_with("inner");
        let tight = [10001, 10002, 10004, 10010, 10103, 10104, 10202, 10203].contains(&course.track_id)
            || [10003, 10005].contains(&course.track_id) && inside;
        let gates = match course.track_id {
            10101 => GateSpacing::Even,
            10201 => GateSpacing::AfterFourteenth,
            _ => GateSpacing::AfterNinth,
        };
        assert_eq!((course.tight, course.gate_spacing), (tight, gates), "{}", course.name);
    }
}

#[test]
fn shapes_agree_with_the_marks_except_where_the_table_disagrees_with_itself() {
    let exceptions: Vec<(String, Vec<&str>)> = every_builtin()
        .map(|track| (track.course.id.clone(), strays(&track)))
        .filter(|(_, strays)| !strays.is_empty())
        .collect();
    let expected = [
        // These dirt courses mark no slope on ground where their neighbours do.
        ("10510", vec!["level"]),
        ("10511", vec!["level"]),
        ("10613", vec!["level"]),
        ("10706", vec!["level"]),
        ("10709", vec!["level"]),
        ("10910", vec!["level"]),
        // Morioka 1800 falls along the back straight, where the other three climb.
        ("11503", vec!["slope", "level"]),
    ];
    assert_eq!(exceptions, expected.clone().map(|(id, strays)| (id.to_owned(), strays)));

    // The designer warns of these alone.
    let warned = every_builtin().filter(|track| !track.disagreements().is_empty());
    assert_eq!(warned.map(|track| track.course.id.clone()).collect::<Vec<_>>(), expected.map(|(id, _)| id));
}

#[test]
fn turf_loops_have_the_real_laps_straights_and_heights() {
    let real = [
        ("Sapporo", "turf", "right", 1641, 266, 0.7),
        ("Hakodate", "turf", "right", 1627, 262, 3.5),
        ("Fukushima", "turf", "right", 1600, 292, 1.9),
        ("Niigata", "inner", "left", 1623, 359, 0.8),
        ("Niigata", "outer", "left", 2223, 659, 2.2),
        ("Tokyo", "turf", "left", 2083, 526, 2.7),
        ("Nakayama", "inner", "right", 1667, 310, 5.3),
        ("Nakayama", "outer", "right", 1840, 310, 5.3),
        ("Chukyo", "turf", "left", 1706, 413, 3.5),
        ("Kyoto", "inner", "right", 1783, 328, 3.1),
        ("Kyoto", "outer", "right", 1894, 404, 4.3),
        ("Hanshin", "inner", "right", 1689, 357, 1.9),
        ("Hanshin", "outer", "right", 2089, 474, 2.4),
        ("Kokura", "turf", "right", 1615, 293, 3.0),
    ];
    for (venue, way, hand, lap, home_straight, height_range) in real {
        let entries = Catalogue::builtin().entries().iter();
        let tracks: Vec<_> = entries
            .filter(|entry| entry.venue.name == venue && entry.race().on == way)
            .map(|e| e.track().unwrap())
            .collect();
        let track = &tracks[tracks.len() - 1];
        let rail: Vec<_> = track.ribbons()[0].points.iter().map(|point| point.position).collect();
        let drawn_lap: f32 = rail.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum();
        assert!((drawn_lap - lap as f32).abs() < 1.0, "{venue} {way}: {drawn_lap}");
        assert!((track.figures().home_straight_m - home_straight).abs() <= 1, "{venue} {way}");
        assert_eq!(track.course.turn.to_string(), hand);
        // Seen from above, with the stand at the bottom, a left-handed field runs to the right.
        assert_eq!(track.place(track.distance_m(), 0.0).forward.x > 0.0, hand == "left");

        // Where one marked slope alone is taller than the real ground, the marks win.
        let rise = |span: Span, gradient: i32| (span.end - span.start) as f32 * gradient.abs() as f32 / 1e8;
        let slopes = tracks.iter().flat_map(|track| &track.course.slopes);
        let tallest = slopes.map(|slope| rise(slope.span, slope.gradient)).fold(0.0, f32::max);
        let heights = || rail.iter().map(|point| point.y);
        let range = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
        let allowed = if tallest > height_range {
            tallest - 0.6..=tallest + 0.8
        } else {
            height_range - 0.25..=height_range + 0.1
        };
        assert!(allowed.contains(&range), "{venue} {way}: {range} is outside {allowed:?}");
    }
}

/// The real inner rail of Tokyo 2000 m, as world X and Z.
pub fn real_tokyo_2000() -> Option<Vec<DVec2>> {
    let point = |row: &str| {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.trim().parse().unwrap()).collect();
        DVec2::new(cells[1], -cells[2])
    };
    Some(shared("geometry/10604-tokyo-turf-2000.csv")?.lines().map(point).collect())
}

/// The RMS distance between a track's keyframes and a line, after the best turn and shift.
pub fn rigid_fit_error(track: &Track, real: &[DVec2]) -> f64 {
    let centred = |points: Vec<DVec2>| {
        let centre = points.iter().sum::<DVec2>() / points.len() as f64;
        points.into_iter().map(|point| point - centre).collect::<Vec<_>>()
    };
    let ours = centred(track.keyframes().iter().map(|keyframe| keyframe.position.xz().as_dvec2()).collect());
    let real = centred(real.to_vec());
    let pairs = || ours.iter().zip(&real);
    let turn = pairs().map(|(a, b)| DVec2::new(a.dot(*b), a.perp_dot(*b))).sum::<DVec2>().normalize();
    (pairs().map(|(a, b)| turn.rotate(*a).distance_squared(*b)).sum::<f64>() / real.len() as f64).sqrt()
}

#[test]
fn tokyo_2000_lies_on_the_real_line() {
    let Some(real) = real_tokyo_2000() else { return };
    let error = rigid_fit_error(&builtin("Tokyo turf 2000").unwrap(), &real);
    println!("Tokyo 2000 m: {error:.1} m RMS");
    assert!(error < 12.0, "{error}");
    assert!(rigid_fit_error(&builtin("Nakayama turf 2000").unwrap(), &real) > 50.0);
}
