//! Each way has heights of its own, so two that cross may do so at different levels. For drawing, every way
//! is eased to the height of the race's own ground wherever it comes near.

use std::ops::Range;

use bevy::math::{FloatExt, Vec3, Vec3Swizzles, vec2};
use furlong_track::{RailPoint, Ribbon, Track};

use crate::viewer::staging::{ease, lap_m};

/// A race that comes over its own start again may do so at another height, so its beginning and the rest
/// are levelled apart. The picture changes from one to the other here, far from where they differ.
pub const CHANGE_OVER_M: f32 = 700.0;
const OVERLAP_M: f32 = 200.0;
const MARK_STEP_M: f32 = 32.0;
/// A way is level with the race within the first of these distances of it, and is its own again beyond the second.
const EASING_M: [f32; 2] = [9.0, 50.0];
/// Where ribbons share ground, each lies this far under the one before.
const LAYER_M: f32 = 0.022;

/// A levelled ribbon may slope across its width, so `outward` need not be level.
pub fn passes(track: &Track, width_m: f32, ribbons: &[Ribbon]) -> Vec<Vec<Ribbon>> {
    let whole_m = -24.0..track.distance_m() + 140.0;
    let level = |stretch_m: Range<f32>| {
        // A turf start lies on top of the dirt loop that it runs into.
        let is_swapped = track.course.dirt_from.is_some()
            && stretch_m.start < 0.0
            && track.locate(0.0).0 != ribbons[0].way;
        let layer = |index: usize| if is_swapped && index < 2 { 1 - index } else { index };
        let route = Route::new(track, width_m, stretch_m);
        ribbons.iter().enumerate().map(|(index, ribbon)| route.level(ribbon, layer(index))).collect()
    };
    if track.distance_m() + 400.0 < lap_m(track) || whole_m.end < CHANGE_OVER_M + OVERLAP_M {
        return vec![level(whole_m)];
    }
    vec![level(whole_m.start..CHANGE_OVER_M + OVERLAP_M), level(CHANGE_OVER_M - OVERLAP_M..whole_m.end)]
}

struct Route<'a> {
    track: &'a Track,
    width_m: f32,
    stretch_m: Range<f32>,
    /// Distances along it, each with the middle of the track there.
    marks: Vec<(f32, Vec3)>,
}

impl<'a> Route<'a> {
    fn new(track: &'a Track, width_m: f32, stretch_m: Range<f32>) -> Self {
        let distances = (stretch_m.start as i32..stretch_m.end as i32)
            .step_by(MARK_STEP_M as usize)
            .map(|distance_m| distance_m as f32);
        let marks = distances.map(|distance_m| (distance_m, track.place(distance_m, width_m / 2.0).position));
        Self { track, width_m, marks: marks.collect(), stretch_m }
    }

    /// How far a point is from the racing ground, and how high that is there. It is sought from `distance_m`.
    fn abreast_of(&self, point: Vec3, mut distance_m: f32) -> (f32, f32) {
        let mut place = self.track.place(distance_m, 0.0);
        for _ in 0..2 {
            let along_m = (point - place.position).xz().dot(place.forward.xz());
            distance_m = (distance_m + along_m)
                .clamp(self.stretch_m.start - MARK_STEP_M, self.stretch_m.end + MARK_STEP_M);
            place = self.track.place(distance_m, 0.0);
        }
        let offset = (point - place.position).xz();
        let across_m = offset.dot(place.outward.xz());
        let outside_m = (-across_m).max(across_m - self.width_m).max(0.0);
        (vec2(outside_m, offset.dot(place.forward.xz())).length(), place.position.y)
    }

    fn level(&self, ribbon: &Ribbon, layer: usize) -> Ribbon {
        let level = |&RailPoint { position, outward }: &RailPoint| {
            let edges = [position, position + outward * ribbon.width_m];
            let middle = edges[0].midpoint(edges[1]).xz();
            let marks = self.marks.iter().map(|mark| (mark.1.xz().distance_squared(middle), mark.0));
            let reach_m = EASING_M[1] + self.width_m + ribbon.width_m;
            let nearest = marks.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|mark| mark.0 < reach_m * reach_m);
            let [inner_m, outer_m] = nearest.map_or([position.y; 2], |(_, distance_m)| {
                let found = edges.map(|edge| self.abreast_of(edge, distance_m));
                let share = ease(EASING_M[1], EASING_M[0], found[0].0.min(found[1].0));
                found.map(|(_, height_m)| position.y.lerp(height_m, share))
            });
            RailPoint {
                position: position.with_y(inner_m - LAYER_M * layer.min(12) as f32),
                outward: outward.with_y((outer_m - inner_m) / ribbon.width_m),
            }
        };
        Ribbon { points: ribbon.points.iter().map(level).collect(), ..*ribbon }
    }
}
