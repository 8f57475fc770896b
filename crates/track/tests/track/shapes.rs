//! What holds for the ground of every built-in course.

use furlong_engine::{Conditions, Field, LockedRace, Prepared, Runner, Stats, Style, Turn, UmaField};
use furlong_track::{Catalogue, KEYFRAMES, Severity, builtin};
use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::every_builtin;

#[test]
fn laps_close_in_plan_and_height_and_turn_once() {
    for track in every_builtin() {
        let name = &track.course.name;
        let distance = track.distance_m();
        let lap = track.finishing_way().lap().unwrap();
        for past_post in [-100.0, 0.0, 300.0] {
            let now = track.place(distance + past_post, 5.0);
            let next = track.place(distance + past_post + lap as f32, 5.0);
            assert!(now.position.distance(next.position) < 0.01, "{name}");
        }
        let last_lap = (track.course.distance_m as i32 - lap) * 100;
        let is_plain = track.venue().races[0].from.is_none();
        if last_lap >= 0 && is_plain {
            let bends = track.course.bends.iter().filter(|bend| bend.span.start >= last_lap);
            assert_eq!(bends.map(|bend| bend.angle_millidegrees).sum::<i32>(), 360_000, "{name}");
            for early in (0..last_lap / 100).step_by(50).map(|metres| metres as f32) {
                let (first, second) = (track.place(early, 5.0), track.place(early + lap as f32, 5.0));
                assert!(first.position.distance(second.position) < 0.01, "{name} at {early}");
            }
        }
    }
}

#[test]
fn the_line_is_smooth_from_behind_the_gate_to_past_the_post() {
    for track in every_builtin() {
        let ground: Vec<_> =
            (-50..track.course.distance_m as i32 + 400).map(|m| track.place(m as f32, 0.0)).collect();
        for (pair, metres) in ground.windows(2).zip(-50..) {
            let step = pair[1].position - pair[0].position;
            let at = (&track.course.name, metres);
            assert!((step.xz().length() - 1.0).abs() < 0.005, "{at:?}");
            assert!(step.normalize().distance(pair[0].forward) < 0.025, "{at:?}");
            assert!(pair[0].forward.distance(pair[1].forward) < 0.025, "{at:?}");
            assert!(pair[0].outward.dot(pair[0].forward).abs() < 1e-4, "{at:?}");
            // Bends ease: no metre brings on more than a third of the tightest curve.
            assert!((pair[1].curvature - pair[0].curvature).abs() < 1.0 / 64.0 / 3.0, "{at:?}");
        }
    }
}

#[test]
fn the_extra_ground_in_the_bends_matches_the_keyframes() {
    let mut worst: f64 = 0.0;
    for track in every_builtin() {
        let lane_m = track.width_m();
        let outside = if track.course.turn.to_string().ends_with("left") { Vec3::X } else { Vec3::NEG_X };
        let keyframes = track.keyframes();
        assert_eq!(keyframes.len(), KEYFRAMES);
        assert!(keyframes.windows(2).all(|pair| pair[0].rotation.dot(pair[1].rotation) > 0.99));
        let line: Vec<_> =
            keyframes.iter().map(|key| (key.position + key.rotation * outside * lane_m).xz()).collect();
        let step_m = f64::from(track.distance_m()) / 1000.0;
        let base_ratio = f64::from(keyframes[0].position.xz().distance(keyframes[1].position.xz())) / step_m;
        let extra = |pair: &[glam::Vec2]| f64::from(pair[0].distance(pair[1])) / base_ratio - step_m;
        let by_keyframes: f64 = line.windows(2).map(extra).sum();
        let turning: i32 = track.course.bends.iter().map(|bend| bend.angle_millidegrees).sum();
        let by_bends = f64::from(lane_m) * (f64::from(turning) / 1000.0).to_radians();
        let error = (by_keyframes - by_bends).abs() / by_bends.max(10.0);
        assert!(error < 0.01, "{}: {by_keyframes} against {by_bends}", track.course.name);
        worst = worst.max(error);
    }
    println!("worst difference: {:.2} %", worst * 100.0);
}

/// Runs a race, and charges each runner's speeds and lanes again by the game's formula: a step is
/// divided by the ratio of world distance to distance run in the step before.
#[test]
fn the_engine_charges_for_running_wide_as_the_keyframe_formula_does() {
    let mut worst: f64 = 0.0;
    for track in every_builtin().filter(|track| !track.course.bends.is_empty()) {
        let styles = [Style::Front, Style::Pace, Style::Late, Style::End].into_iter().cycle().take(18);
        let runners = styles.map(|style| Runner::new("Test", style, Stats::from_fn(|_| 1000))).collect();
        let field = Field::Uma(UmaField { runners, ..UmaField::default() });
        let race = LockedRace { course: track.course.clone(), conditions: Conditions::default(), field };
        let timeline = Prepared::new(&race).unwrap().record(&1.into());

        let keyframes = track.keyframes();
        let distance_m = f64::from(track.distance_m());
        let outside = if track.course.turn == Turn::Left { DVec3::X } else { DVec3::NEG_X };
        let world = |at_m: f64, lane_m: f64| {
            let frame = at_m / distance_m * 1000.0;
            let [from, to] = [frame.floor(), frame.ceil()].map(|index| keyframes[index as usize]);
            let rotation = from.rotation.as_dquat().slerp(to.rotation.as_dquat(), frame.fract());
            let rail = from.position.as_dvec3().lerp(to.position.as_dvec3(), frame.fract());
            (rail + rotation * outside * lane_m).xz()
        };
        let base_ratio = world(0.0, 0.0).distance(world(1.0, 0.0));
        let (mut by_engine, mut by_formula) = (0.0, 0.0);
        for runner in 0..18 {
            let racing = (0..timeline.tick_count()).map(|tick| &timeline.at(tick)[runner]);
            let frames: Vec<_> =
                racing.take_while(|frame| frame.distance.to_num::<f64>() < distance_m - 3.0).collect();

            let mut covered_m: f64 = 0.0;
            for pair in frames.windows(2).filter(|pair| pair[1].distance > pair[0].distance) {
                let run_m = pair[1].speed.to_num::<f64>() * timeline.tick_length.to_num::<f64>();
                let at_m = pair[0].distance.to_num::<f64>();
                let lane_m = pair[1].lane.to_num::<f64>() * 11.25;
                let step_m = run_m / (covered_m / run_m).max(1.0);
                // On the rail and on straights, the formula charges only for the rounding of the keyframes.
                if lane_m > 1.0 && track.place(at_m as f32, 0.0).curvature != 0.0 {
                    by_engine += (pair[1].ground_lost - pair[0].ground_lost).to_num::<f64>();
                    by_formula += run_m - step_m;
                }
                let from = world(at_m, pair[0].lane.to_num::<f64>() * 11.25);
                covered_m = from.distance(world(at_m + step_m, lane_m)) / base_ratio;
            }
        }
        let error = (by_engine / by_formula - 1.0).abs();
        assert!(error < 0.01, "{}: {error}", track.course.name);
        worst = worst.max(error);
    }
    println!("worst difference: {:.2} %", worst * 100.0);
}

#[test]
fn no_builtin_has_loops_that_overlap_or_an_error() {
    for track in every_builtin() {
        for finding in track.findings() {
            assert!(finding.severity == Severity::Warning && finding.title != "Loops overlap", "{finding:?}");
        }
    }
}

#[test]
fn our_own_courses_differ_in_character_and_need_no_warning() {
    let own = every_builtin().filter(|track| track.course.track_id == 0);
    own.for_each(|track| assert_eq!(track.findings(), [], "{}", track.course.name));
    let figures = |id: &str| builtin(id).unwrap().figures();
    assert!(figures("bramblewick-1400").tightest_radius_m.unwrap() < 80.0);
    assert_eq!(figures("longmarsh-1600").home_straight_m, 800);
    assert_eq!(figures("longmarsh-1200").tightest_radius_m, None);
    let last_slope =
        |id: &str| builtin(id).unwrap().course.slopes.last().map(|slope| (slope.span.end, slope.gradient));
    assert_eq!(last_slope("highcairn-1600"), Some((160_000, 20_000)));
    assert_eq!(last_slope("fallowdown-1600"), Some((160_000, -10_000)));
    assert_eq!(last_slope("kingsmead-1600"), None);
}

#[test]
fn every_course_is_found_by_its_id_and_by_its_name() {
    let catalogue = Catalogue::builtin();
    assert_eq!(catalogue.entries().iter().filter(|entry| entry.venue.number != 0).count(), 138);
    for entry in catalogue.entries() {
        assert_eq!(catalogue.find(&entry.id).unwrap().name, entry.name);
        assert_eq!(catalogue.find(&entry.name).unwrap().id, entry.id);
    }
    for typed in ["  TOKYO Turf 2400m ", "tokyo 2,400 m (turf)"] {
        assert_eq!(catalogue.find(typed).unwrap().id, "10606");
    }
    assert_eq!(catalogue.find("Hanshin turf 1600").unwrap().id, "10903");
    let both = catalogue.find("Kyoto turf 1400").unwrap_err().to_string();
    assert!(both.contains("1400 inner\" (10802)") && both.contains("1400 outer\" (10803)"), "{both}");
    assert!(catalogue.find("Tokio turf 2400").unwrap_err().to_string().contains("10606"));
    assert!(catalogue.find("tokio").unwrap_err().to_string().contains("Tokyo"));
    assert!(catalogue.find("").is_err());
}
