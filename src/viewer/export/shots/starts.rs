//! The shot lists that a clip can start from.

use anyhow::ensure;
use furlong_analysis::highlights::decisive_moves;
use furlong_formats::shots::{SPEEDS, Shot, ShotList};

use crate::viewer::export::Moment;
use crate::viewer::stage::Stage;
use crate::viewer::staging::cameras::on_air;

const START_S: f64 = 3.0;
const MOST_MOVES: usize = 3;
const BEFORE_MOVE_S: f64 = 0.8;
const AFTER_MOVE_S: f64 = 2.2;
const RUN_IN_S: f64 = 4.0;
/// Slow motion lasts this long on each side of the line.
const AT_THE_LINE_S: f64 = 0.5;
const SLOW_MOTION: f64 = 0.25;
const AFTER_THE_LINE_S: f64 = 2.4;

fn to_milliseconds(time_s: f64) -> f64 {
    (time_s * 1000.0).round() / 1000.0
}

/// The start, the moves that decided the race, and the finish in slow motion.
pub fn highlights(stage: &Stage, speed: f64) -> anyhow::Result<ShotList> {
    let timeline = stage.timeline();
    ensure!(timeline.outcome.is_some() && !stage.is_preview(), "highlights need a race that has finished");
    let line_s = Moment::Finish.time_s(stage, None)?;
    let run_in_s = (line_s - RUN_IN_S).max(START_S);
    let shot = |from_s, to_s| Shot { speed, ..Shot::new(to_milliseconds(from_s), to_milliseconds(to_s)) };

    let mut shots = vec![shot(0.0, START_S)];
    let clear_s = START_S + BEFORE_MOVE_S..run_in_s - AFTER_MOVE_S;
    for play in decisive_moves(timeline, clear_s, BEFORE_MOVE_S + AFTER_MOVE_S + 0.01, MOST_MOVES) {
        let follow = Some(timeline.starters[play.runner].gate);
        shots.push(Shot { follow, ..shot(play.at_s - BEFORE_MOVE_S, play.at_s + AFTER_MOVE_S) });
    }
    let slow = (speed * SLOW_MOTION).max(*SPEEDS.start());
    shots.extend([
        shot(run_in_s, line_s - AT_THE_LINE_S),
        Shot { speed: slow, ..shot(line_s - AT_THE_LINE_S, line_s + AT_THE_LINE_S) },
        shot(line_s + AT_THE_LINE_S, line_s + AFTER_THE_LINE_S),
    ]);
    shots.retain(|shot| shot.from_s < shot.to_s);
    Ok(ShotList::new(timeline, shots))
}

/// The whole race, split wherever the director changes angle.
pub fn directors_cuts(stage: &Stage) -> ShotList {
    const LOOK_EVERY_S: f64 = 0.1;
    let race_s = super::race_s(stage);
    let angle = |time_s: f64| on_air(stage, None, time_s as f32).0;
    let mut cuts_s = vec![race_s.start];
    for step in 0..((race_s.end - race_s.start) / LOOK_EVERY_S) as u32 - 1 {
        let mut before_s = race_s.start + LOOK_EVERY_S * f64::from(step);
        let mut after_s = before_s + LOOK_EVERY_S;
        if angle(before_s) != angle(after_s) {
            while after_s - before_s > 0.0005 {
                let middle_s = before_s.midpoint(after_s);
                *(if angle(middle_s) == angle(before_s) { &mut before_s } else { &mut after_s }) = middle_s;
            }
            cuts_s.push(to_milliseconds(after_s));
        }
    }
    cuts_s.push(to_milliseconds(race_s.end));
    cuts_s.dedup();
    ShotList::new(stage.timeline(), cuts_s.windows(2).map(|ends| Shot::new(ends[0], ends[1])).collect())
}
