//! Finds heights that agree with a race's slopes.

use crate::marks::height_mm;
use crate::{Decimal, Form, TrackError, Venue};

/// The steepest that unmarked ground may be, in metres a metre.
const MAX_UNMARKED: f64 = 0.0095;

/// Gives new heights to each way of the venue's one race where that brings the ground nearer its marks.
pub(crate) fn fit_heights(venue: &mut Venue) -> Result<(), TrackError> {
    let race = venue.races[0].clone();
    let route = venue.route(&race)?;
    let mut done = Vec::new();
    // The last lap shapes a loop, and its chutes then follow it.
    for leg in route.legs.iter().rev() {
        let wrong_before = wrong_metres(venue)?;
        if wrong_before == 0 || done.contains(&leg.way) {
            continue;
        }
        let untouched = venue.clone();
        done.push(leg.way);
        for member in venue.family(leg.way) {
            venue.ways[member].heights.clear();
        }
        let way = &venue.ways[leg.way];
        // Each slope on this leg as the way's metres to go and a gradient, back from the post.
        let mut slopes: Vec<(i32, i32, f64)> = Vec::new();
        for (start, end, percent) in race.slopes.iter().flatten().rev() {
            let end = (end.0 / 100).max(leg.end) - leg.offset;
            let end = slopes.last().map_or(end, |later| later.0.max(end));
            let start = (start.0 / 100).min(leg.start) - leg.offset;
            slopes.extend((start > end).then_some((start, end, percent.get() / 100.0)));
        }
        let unmarked = way.lap().map_or(0.0, |lap| close_in_height(&mut slopes, lap));
        let mut to_go = *way.extent().start();
        let mut height = f64::from(height_mm(&venue.profile(way), to_go)) / 1000.0;
        let mut heights = Vec::new();
        for (start, end, gradient) in slopes {
            for (next, gradient) in [(end, unmarked), (start, gradient)] {
                height -= gradient * f64::from(next - to_go);
                to_go = next;
                heights.push((to_go, Decimal::nearest(height)));
            }
        }
        heights.dedup_by_key(|point| point.0);
        heights.retain(|point| match way.form {
            Form::Loop { lap, .. } => point.0 < lap,
            Form::Chute { at, .. } => point.0 > at,
            Form::Open { .. } => true,
        });
        heights.reverse();
        venue.ways[leg.way].heights = heights;
        if wrong_metres(venue)? >= wrong_before {
            *venue = untouched;
        }
    }
    Ok(())
}

/// How much of the venue's race has slope marks that the ground does not follow.
fn wrong_metres(venue: &Venue) -> Result<i32, TrackError> {
    let faults = venue.draft(&venue.races[0])?.disagreements();
    Ok(faults.iter().filter(|fault| fault.in_height).map(|fault| fault.start - fault.end).sum())
}

/// The gradient of the unmarked ground that brings a lap back to its height. Where that ground
/// cannot do it all, the slopes that cause the excess are eased.
fn close_in_height(slopes: &mut [(i32, i32, f64)], lap: i32) -> f64 {
    let rise = |slope: &(i32, i32, f64)| f64::from(slope.0 - slope.1) * slope.2;
    let total: f64 = slopes.iter().map(rise).sum();
    let free_m = f64::from(lap - slopes.iter().map(|slope| slope.0 - slope.1).sum::<i32>());
    let unmarked = (-total / free_m.max(1.0)).clamp(-MAX_UNMARKED, MAX_UNMARKED);
    let excess = total + unmarked * free_m;
    let causes = |slope: &(i32, i32, f64)| slope.2 * excess > 0.0;
    let caused: f64 = slopes.iter().filter(|slope| causes(slope)).map(rise).sum();
    slopes.iter_mut().filter(|slope| causes(slope)).for_each(|slope| slope.2 *= 1.0 - excess / caused);
    unmarked
}
