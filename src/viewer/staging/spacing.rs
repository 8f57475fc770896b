//! How far to draw each runner from her true lane, so that no body is inside another.
//!
//! Each tick plans the nearest lanes that leave room for the next second's closing, and everyone steers for hers.
//! Two who are level keep their sides; one who is clear of the other's heels may cross to the cheaper side.

use furlong_engine::{Frame, MAX_RUNNERS};

use super::{BodySize, ease, lane_m};
use crate::viewer::stage::Stage;

/// How far inside the first lane a runner may be moved. The rail stands further in.
const INNERMOST_M: f32 = -0.3;
/// Room is planned for a gap as it will be within this long.
const FORESIGHT_S: f32 = 1.0;
/// In body lengths from nose to nose, where room begins to be planned and where all of it is.
const PLANNED_LENGTHS: [f32; 2] = [1.2, 1.0];
/// The same for the room that is enforced, should steering be too slow.
const ENFORCED_LENGTHS: [f32; 2] = [0.95, 0.85];
/// She steers most of the way to her planned lane in this long, but no faster than so many widths a second.
const STEERING_S: f32 = 0.35;
const FASTEST_WIDTHS: f32 = 3.0;
/// Enforcing room moves her no more than this many times as fast.
const SHOVE: f32 = 1.7;
/// A change of sides must save this much, in squared widths, so that nobody dithers.
const LEAST_SAVING: f32 = 0.3;

type Lanes = [f32; MAX_RUNNERS];

/// One tick's. Both are in metres outside each runner's true lane.
#[derive(Clone, Copy, Default)]
pub struct Spacing {
    pub shifts_m: Lanes,
    planned_m: Lanes,
}

/// The room that two runners need between their lanes.
#[derive(Clone, Copy)]
struct Need {
    ahead: usize,
    behind: usize,
    room_m: f32,
    /// 1 if the one behind goes outside, or -1.
    side: f32,
}

impl Need {
    /// With the sides that they have in these lanes. From dead astern she goes round the outside.
    fn sided(self, lanes_m: &Lanes) -> Self {
        Self { side: (lanes_m[self.behind] - lanes_m[self.ahead] + 0.01).signum(), ..self }
    }

    fn shortfall_m(&self, lanes_m: &Lanes) -> f32 {
        self.room_m - self.side * (lanes_m[self.behind] - lanes_m[self.ahead])
    }
}

impl Spacing {
    /// That of the next tick, which is `tick`.
    pub fn next(self, stage: &Stage, tick: u32) -> Self {
        let [length_m, width_m] = BodySize::solid_m(stage.timeline().rules).to_array();
        let field = true_places(stage, tick);
        let true_m: Lanes = std::array::from_fn(|runner| field.get(runner).map_or(0.0, |own| own.lane_m));
        let drawn_m = each(true_m, self.shifts_m, |lane_m, shift_m| lane_m + shift_m);
        let planned_m = each(true_m, self.planned_m, |lane_m, shift_m| lane_m + shift_m);
        let room_m = |[from, full]: [f32; 2], gap_m: f32| width_m * ease(from, full, gap_m / length_m);

        let (mut planned, mut enforced, mut crossable) = (Vec::new(), Vec::new(), Vec::new());
        for (a, b) in (0..field.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let [ahead, behind] = if field[a].distance_m > field[b].distance_m { [a, b] } else { [b, a] };
            let gap_m = field[ahead].distance_m - field[behind].distance_m;
            let closing_m = (field[behind].speed_mps - field[ahead].speed_mps).max(0.0) * FORESIGHT_S;
            let need = Need { ahead, behind, room_m: room_m(PLANNED_LENGTHS, gap_m - closing_m), side: 0.0 };
            // One who is drawn on the wrong side takes any chance to cross, or she might drag the other wide.
            let is_crossing = need.sided(&true_m).side != need.sided(&drawn_m).side
                && gap_m - closing_m / 2.0 > ENFORCED_LENGTHS[1] * length_m;
            if gap_m < ENFORCED_LENGTHS[0] * length_m && !is_crossing {
                planned.push(need.sided(&drawn_m));
                enforced.push(Need { room_m: room_m(ENFORCED_LENGTHS, gap_m), ..need }.sided(&drawn_m));
            } else if need.room_m > 0.0 {
                crossable.push(planned.len());
                planned.push(need.sided(&planned_m));
            }
        }
        let planned_m = plan(true_m, planned, crossable, tick, width_m);

        let tick_s = stage.time_of(1);
        let (share, most_m) = (1.0 - (-tick_s / STEERING_S).exp(), FASTEST_WIDTHS * width_m * tick_s);
        let steered_m =
            each(drawn_m, planned_m, |from, to| from + ((to - from) * share).clamp(-most_m, most_m));
        let shoved = |from: f32, to: f32| to.clamp(from - SHOVE * most_m, from + SHOVE * most_m);
        let drawn_m = each(drawn_m, push_apart(steered_m, &enforced), shoved);
        let shifts = |lanes_m| each(lanes_m, true_m, |lane_m, true_m| lane_m - true_m);
        Self { shifts_m: shifts(drawn_m), planned_m: shifts(planned_m) }
    }
}

/// The lanes nearest the true ones that meet the needs. Each tick, one of the `crossable` that is tight tries its other side.
fn plan(true_m: Lanes, mut needs: Vec<Need>, mut crossable: Vec<usize>, tick: u32, width_m: f32) -> Lanes {
    let cost = |lanes_m| {
        each(lanes_m, true_m, |lane_m, true_m| ((lane_m - true_m) / width_m).powi(2)).iter().sum::<f32>()
    };
    let kept_m = push_apart(true_m, &needs);
    crossable.retain(|&need| needs[need].shortfall_m(&kept_m) > -0.02);
    let Some(turn) = (tick as usize).checked_rem(crossable.len()) else { return kept_m };
    needs[crossable[turn]].side *= -1.0;
    let crossed_m = push_apart(true_m, &needs);
    // Sides that go round in a circle cannot all be had.
    let is_possible = needs.iter().all(|need| need.shortfall_m(&crossed_m) < 0.02);
    if is_possible && cost(crossed_m) < cost(kept_m) - LEAST_SAVING { crossed_m } else { kept_m }
}

fn push_apart(mut lanes_m: Lanes, needs: &[Need]) -> Lanes {
    for _ in 0..40 {
        let mut is_settled = true;
        for need in needs {
            let shortfall_m = need.shortfall_m(&lanes_m).max(0.0);
            is_settled &= shortfall_m < 0.004;
            for (runner, way) in [(need.ahead, -need.side), (need.behind, need.side)] {
                lanes_m[runner] = (lanes_m[runner] + way * shortfall_m / 2.0).max(INNERMOST_M);
            }
        }
        if is_settled {
            break;
        }
    }
    lanes_m
}

fn each(first: Lanes, second: Lanes, join: impl Fn(f32, f32) -> f32) -> Lanes {
    std::array::from_fn(|runner| join(first[runner], second[runner]))
}

struct Place {
    distance_m: f32,
    lane_m: f32,
    speed_mps: f32,
}

/// The frames hold them up to the line, and are far quicker to read than poses.
fn true_places(stage: &Stage, tick: u32) -> Vec<Place> {
    let place = |(runner, frame): (usize, &Frame)| {
        if frame.distance < stage.timeline().course.distance_m {
            return Place {
                distance_m: frame.distance.to_num(),
                lane_m: lane_m(frame.lane),
                speed_mps: frame.speed.to_num(),
            };
        }
        let pose = stage.pose(runner, stage.time_of(tick));
        Place { distance_m: pose.distance_m, lane_m: pose.lane_m, speed_mps: pose.speed_mps }
    };
    stage.timeline().at(tick).iter().enumerate().map(place).collect()
}
