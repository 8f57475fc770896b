//! Tests that compare with the game's tables read `../shared/data`, beside the repository, and
//! are skipped where it is absent.

mod design;
mod files;
mod game;
mod import;
mod shapes;

use std::path::Path;

use furlong_engine::Span;
use furlong_track::{Catalogue, Track};

fn shared(path: &str) -> Option<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(path);
    std::fs::read_to_string(&path).inspect_err(|_| eprintln!("skipped: no {}", path.display())).ok()
}

fn every_builtin() -> impl Iterator<Item = Track> {
    Catalogue::builtin().entries().iter().map(|entry| entry.track().unwrap())
}

/// The kinds of mark that lie more than 60 m from ground of their kind, judged from `Track::place` alone.
fn strays(track: &Track) -> Vec<&'static str> {
    let course = &track.course;
    let distance = course.distance_m as i32;
    let ground: Vec<_> = (0..distance).map(|metres| track.place(metres as f32 + 0.5, 0.0)).collect();
    let percent =
        |metres: usize| 100.0 * ground[metres].forward.y / ground[metres].forward.with_y(0.0).length();
    let turns = |metres: usize| ground[metres].curvature > 1.0 / 1000.0;
    let inside = |span: Span, metres: usize| (span.start..span.end).contains(&(metres as i32 * 100 + 50));
    let slope_at = |metres: usize| course.slopes.iter().find(|slope| inside(slope.span, metres));
    // Easing and rounded crests blur each end of a stretch by a few metres more.
    let runs_long = |blur: usize, wrong: &dyn Fn(usize) -> bool| {
        let verdicts: Vec<bool> = (0..ground.len()).map(wrong).collect();
        verdicts.split(|wrong| !wrong).any(|run| run.len() > 60 + blur)
    };
    let checks = [
        ("corner", runs_long(0, &|m| course.corners.iter().any(|&span| inside(span, m)) && !turns(m))),
        ("straight", runs_long(20, &|m| course.straights.iter().any(|s| inside(s.span, m)) && turns(m))),
        (
            "slope",
            runs_long(5, &|m| slope_at(m).is_some_and(|s| percent(m) * (s.gradient.signum() as f32) < 0.4)),
        ),
        ("level", runs_long(5, &|m| slope_at(m).is_none() && percent(m).abs() >= 0.995)),
    ];
    checks.into_iter().filter(|check| check.1).map(|check| check.0).collect()
}

/// Asserts that the rules read this row of a course table exactly.
fn assert_reads(track: &Track, row: &serde_json::Value) {
    use serde_json::{Value, json};
    let course = &track.course;
    let metres = |centimetres: i32| match centimetres % 100 {
        0 => json!(centimetres / 100),
        _ => json!(f64::from(centimetres) / 100.0),
    };
    let bounds = course.shown_time.unwrap();
    let corner = |span: &Span| json!({"start": metres(span.start), "length": metres(span.end - span.start)});
    let ours = json!({
        "raceTrackId": course.track_id,
        "distance": course.distance_m,
        "surface": course.surface as u16,
        "turn": course.turn as u16,
        "laneMax": course.lane_max,
        "courseSetStatus": course.threshold_stats.iter().map(|&stat| stat as u16).collect::<Vec<_>>(),
        "finishTimeMin": bounds.min,
        "finishTimeMax": bounds.max,
        "corners": course.corners.iter().map(corner).collect::<Value>(),
        "straights": course.straights.iter().map(|straight| json!({
            "start": metres(straight.span.start), "end": metres(straight.span.end), "frontType": straight.kind as u16,
        })).collect::<Value>(),
        "slopes": course.slopes.iter().map(|slope| json!({
            "start": metres(slope.span.start), "length": metres(slope.span.end - slope.span.start), "slope": slope.gradient,
        })).collect::<Value>(),
    });
    for (key, value) in ours.as_object().unwrap() {
        assert_eq!(*value, row[key], "{key} of {}", course.id);
    }
}
