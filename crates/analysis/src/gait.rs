//! How a runner's legs move. The picture and the sound both read it, so a footfall is heard as it is seen.

use furlong_engine::{Rules, Timeline};

/// When in a stride each hoof of a galloping horse lands: hind, hind, fore, fore, then a moment in the air.
pub const GALLOP_BEATS: [f32; 4] = [0.0, 0.12, 0.32, 0.46];
/// How far past the line the winner comes to a stop.
const WINNER_PULL_UP_M: f32 = 125.0;
/// Each later finisher stops this much sooner, so that nobody runs through another.
const PULL_UP_SPACING_M: f32 = 3.5;

/// When in a stride each foot lands, from 0 to 1.
pub fn footfalls(rules: Rules) -> &'static [f32] {
    match rules {
        Rules::Uma => &[0.0, 0.5],
        Rules::Classic => &GALLOP_BEATS,
    }
}

/// Where in her stride a runner begins, so that no two are in step.
pub fn stagger(timeline: &Timeline, runner: usize) -> f32 {
    (timeline.starters[runner].entry as f32 * 0.381_966).fract()
}

/// Strides taken by this time and distance. Cadence rises with speed, yet the count needs no history.
pub fn strides(timeline: &Timeline, runner: usize, time_s: f32, distance_m: f32) -> f32 {
    const STRIDES_A_SECOND: f32 = 0.9;
    let stride_m = match timeline.rules {
        Rules::Uma => 13.0,
        Rules::Classic => 12.0,
    };
    time_s * STRIDES_A_SECOND + distance_m / stride_m + stagger(timeline, runner)
}

/// Metres run since the line, and her speed in m/s, which eases to nothing.
pub fn pull_up(speed_at_line_mps: f32, place: u8, since_s: f32) -> (f32, f32) {
    let stop_m = WINNER_PULL_UP_M - PULL_UP_SPACING_M * f32::from(place.saturating_sub(1));
    let share = (since_s * speed_at_line_mps / (2.0 * stop_m)).min(1.0);
    let run_on_m = stop_m * (2.0 * share - 2.0 * share.powi(3) + share.powi(4));
    (run_on_m, speed_at_line_mps * (1.0 - share).powi(2) * (1.0 + 2.0 * share))
}
