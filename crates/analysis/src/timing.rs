//! When a runner reached a point of the course, in raw seconds.

use furlong_engine::Timeline;
use furlong_engine::units::Tick;

/// When a runner reached a distance, between ticks; `None` if she has not yet.
pub fn time_at_distance(timeline: &Timeline, runner: usize, distance_m: f64) -> Option<f64> {
    let distance_at = |tick: Tick| timeline.at(tick)[runner].distance.to_num::<f64>();
    // Nobody runs backwards, so the first tick at or past the distance can be found by halving.
    let (mut low, mut high) = (0, timeline.tick_count());
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if distance_at(middle) < distance_m { (middle + 1, high) } else { (low, middle) };
    }
    if low == timeline.tick_count() {
        return None;
    }
    let Some(before) = low.checked_sub(1) else { return Some(0.0) };
    let share = (distance_m - distance_at(before)) / (distance_at(low) - distance_at(before));
    Some((f64::from(before) + share) * timeline.tick_length.to_num::<f64>())
}

/// When the first runner reached a distance.
pub fn leader_time_at_distance(timeline: &Timeline, distance_m: f64) -> Option<f64> {
    (0..timeline.starters.len())
        .filter_map(|runner| time_at_distance(timeline, runner, distance_m))
        .min_by(f64::total_cmp)
}

/// Raw seconds at which a runner reached the line, if the timeline has got that far.
pub fn finish_time(timeline: &Timeline, runner: usize) -> Option<f64> {
    match &timeline.outcome {
        Some(outcome) => Some(outcome.runners[runner].time.to_num()),
        None => time_at_distance(timeline, runner, timeline.course.distance_m.into()),
    }
}
