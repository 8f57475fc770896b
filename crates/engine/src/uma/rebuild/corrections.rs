//! Working a rebuilt race's corrections into its timeline.

use std::ops::Range;

use super::follow::Correction;
use crate::maths::reading;
use crate::units::{Fixed, Metres, Tick, Widths};
use crate::{Frame, Timeline};

/// Bends are measured over parts of the course this long.
const PART: Metres = fx!(10);
/// Counts as one more runner, a tenth of a width out, who found nothing amiss. Those on the rail then prove little.
const DOUBT: Fixed = fx!(0.1);

/// A runner's way from one recorded frame to the next.
struct Leg {
    runner: usize,
    ticks: Range<Tick>,
    by: Correction,
}

/// A least-squares fit of metres lost against widths from the rail, over one part of the course.
#[derive(Clone, Copy, Default)]
struct Evidence {
    lane_by_loss: Fixed,
    lane_squared: Fixed,
}

/// Spreads each correction of a distance or a lane over the ticks since the frame before, so that nobody jumps.
pub fn work_in(timeline: &mut Timeline, corrections: &[(Tick, usize, Correction)]) {
    let mut last_corrected = vec![0; timeline.starters.len()];
    let leg = |&(tick, runner, by): &(Tick, usize, Correction)| Leg {
        runner,
        ticks: std::mem::replace(&mut last_corrected[runner], tick)..tick,
        by,
    };
    let legs: Vec<Leg> = corrections.iter().map(leg).collect();
    for Leg { runner, ticks, by } in &legs {
        for between in ticks.start + 1..ticks.end {
            let part = |whole| reading(whole / ticks.len() as i64 * i64::from(between - ticks.start));
            let frame = frame_mut(timeline, between, *runner);
            frame.distance = frame.distance.saturating_add(part(by.distance));
            frame.lane = frame.lane.saturating_add(part(by.lane)).max(Default::default());
        }
    }
    charge_real_bends(timeline, &legs);
}

/// Our bends only approximate the game's. Where runners kept the predicted speed and still lost ground in step
/// with their lanes, the bend is tighter than ours. Each is charged what the *others* show, so that a miss
/// of her own never explains itself.
fn charge_real_bends(timeline: &mut Timeline, legs: &[Leg]) {
    let field_size = timeline.starters.len();
    let parts = part_at(timeline.course.distance()) + 1;
    let mut evidence = vec![vec![Evidence::default(); field_size]; parts];
    for leg in legs.iter().filter(|leg| leg.by.is_of_ground_only) {
        let loss = -leg.by.distance / (leg.ticks.len() as i64).max(1);
        for tick in leg.ticks.clone() {
            let (part, lane, metres) = stride(timeline, tick + 1, leg.runner);
            if let Some(sums) = evidence.get_mut(part).map(|part| &mut part[leg.runner]) {
                sums.lane_by_loss += lane * loss;
                sums.lane_squared += lane * lane * metres;
            }
        }
    }
    for runner in 0..field_size {
        let extra_widening = |part: &Vec<Evidence>| {
            let others = || part.iter().enumerate().filter(|it| it.0 != runner).map(|it| it.1);
            let spread = others().map(|it| it.lane_squared).sum::<Fixed>() + DOUBT * DOUBT * PART;
            others().map(|it| it.lane_by_loss).sum::<Fixed>() / spread
        };
        let (widenings, mut extra) = (evidence.iter().map(extra_widening).collect::<Vec<_>>(), Metres::ZERO);
        for tick in 1..=timeline.last_tick() {
            let (part, lane, metres) = stride(timeline, tick, runner);
            extra += widenings.get(part).map_or(Metres::ZERO, |&widening| widening * lane * metres);
            let frame = frame_mut(timeline, tick, runner);
            frame.ground_lost = frame.ground_lost.saturating_add(reading(extra));
        }
    }
}

fn part_at(distance: Metres) -> usize {
    (distance / PART).saturating_to_num()
}

/// The part of the course in which she ran on a tick, her lane, and how far she went.
fn stride(timeline: &Timeline, tick: Tick, runner: usize) -> (usize, Widths, Metres) {
    let at = |tick: Tick| &timeline.at(tick)[runner];
    let [from, to]: [Metres; 2] = [tick - 1, tick].map(|tick| at(tick).distance.to_num());
    (part_at(from), at(tick).lane.to_num(), (to - from).clamp(Metres::ZERO, PART))
}

fn frame_mut(timeline: &mut Timeline, tick: Tick, runner: usize) -> &mut Frame {
    &mut timeline.frames[tick as usize * timeline.starters.len() + runner]
}
