//! The ground and scenery of every course, as geometry.

use bevy::math::{Vec3, Vec3Swizzles};
use furlong::viewer::staging::grounds::{Survey, VERGE_M};
use furlong_engine::Surface;
use furlong_track::{Catalogue, Ribbon};

/// The height of a triangle over a point of the plan, if it lies over it.
fn height_over([a, b, c]: [Vec3; 3], point: Vec3) -> Option<f32> {
    let area = |p: Vec3, q: Vec3, r: Vec3| (q - p).xz().perp_dot((r - p).xz());
    let shares = Vec3::new(area(b, c, point), area(c, a, point), area(a, b, point)) / area(a, b, c);
    (shares.min_element() >= -1e-3).then(|| shares.dot(Vec3::new(a.y, b.y, c.y)))
}

/// The highest of the drawn surfaces at a point.
fn top(survey: &Survey, ribbons: &[Ribbon], point: Vec3) -> Option<(f32, Surface)> {
    let surfaces = ribbons.iter().flat_map(|ribbon| {
        let near = ribbon
            .points
            .windows(2)
            .enumerate()
            .filter(move |(_, pair)| pair[0].position.xz().distance_squared(point.xz()) < 3000.0);
        near.filter_map(move |(index, pair)| {
            let edges = [-VERGE_M, ribbon.width_m + VERGE_M];
            let [[a, b], [c, d]] =
                [pair[0], pair[1]].map(|rail| edges.map(|lane_m| rail.position + rail.outward * lane_m));
            let height_m = height_over([a, b, c], point).or(height_over([b, d, c], point))?;
            Some((height_m, survey.surface(ribbon, index)))
        })
    });
    surfaces.max_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn the_races_own_surface_is_on_top_and_level_all_along_every_course() {
    let mut faults = Vec::new();
    for course in Catalogue::builtin().entries() {
        let track = course.track().unwrap();
        let survey = Survey::new(&track, track.width_m());
        let distances =
            (-8..track.course.distance_m as i32 + 120).step_by(9).map(|distance_m| distance_m as f32);
        let mut spots = distances
            .flat_map(|distance_m| [0.1, 0.5, 0.9].map(|share| (distance_m, share * track.width_m())));
        faults.extend(spots.find_map(|(distance_m, lane_m)| {
            let point = track.place(distance_m, lane_m).position;
            let found = top(&survey, &survey.passes[survey.pass_at(distance_m)], point);
            // The change from turf to dirt is drawn to the nearest piece of ribbon.
            let is_own =
                |surface| [-5.0, 5.0].iter().any(|off_m| track.surface_at(distance_m + off_m) == surface);
            let is_sound = found
                .is_some_and(|(height_m, surface)| (height_m - point.y).abs() < 0.08 && is_own(surface))
                && survey.land(point.xz()).y < point.y - 0.08;
            (!is_sound).then(|| {
                format!("{} at {distance_m} m, lane {lane_m:.0}: {found:?}, not {}", course.name, point.y)
            })
        }));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
