//! Cuts a short clip from a race's events: the start, the moves that decided it, and the finish.

use anyhow::Context;
use furlong_engine::skill::Rarity;
use furlong_engine::units::Tick;
use furlong_engine::{EventKind, Timeline};

use super::Cut;
use crate::viewer::stage::Stage;

const START_S: f64 = 3.0;
const MOST_MOVES: usize = 3;
const BEFORE_MOVE_S: f64 = 0.8;
const AFTER_MOVE_S: f64 = 2.2;
const RUN_IN_S: f64 = 4.0;
/// Slow motion lasts this long on each side of the line.
const AT_THE_LINE_S: f64 = 0.6;
const SLOW_MOTION: f64 = 0.25;
const AFTER_THE_LINE_S: f64 = 2.0;

struct Move {
    tick: Tick,
    runner: usize,
    weight: f64,
}

/// The cuts are in race order and never overlap.
pub fn highlights(stage: &Stage, speed: f64, fps: u32) -> anyhow::Result<Vec<Cut>> {
    let timeline = stage.timeline();
    let outcome = timeline.outcome.as_ref().filter(|_| !stage.is_preview());
    let order = outcome.context("highlights need a race that has finished")?.finishing_order();
    let line_s = super::Moment::Finish.time_s(stage, None)?;
    let run_in_s = line_s - RUN_IN_S;

    let mut candidates = moves(timeline, &order);
    candidates.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut chosen: Vec<(f64, usize)> = Vec::new();
    for candidate in candidates {
        let at_s = f64::from(stage.time_of(candidate.tick));
        let is_clear = (START_S + BEFORE_MOVE_S..run_in_s - AFTER_MOVE_S).contains(&at_s)
            && chosen.iter().all(|(other_s, _)| (at_s - other_s).abs() > BEFORE_MOVE_S + AFTER_MOVE_S);
        if is_clear && chosen.len() < MOST_MOVES {
            chosen.push((at_s, candidate.runner));
        }
    }
    chosen.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut cuts = vec![Cut::clip(0.0..START_S, speed, fps)?];
    for (at_s, runner) in chosen {
        let cut = Cut::clip(at_s - BEFORE_MOVE_S..at_s + AFTER_MOVE_S, speed, fps)?;
        cuts.push(Cut { subject: Some(runner), ..cut });
    }
    // Each part of the finish starts on the frame after the one before it, so nothing jumps.
    let mut from_s = run_in_s.max(START_S);
    let slow = (speed * SLOW_MOTION).max(*super::SPEEDS.start());
    for (after_line_s, speed) in [(-AT_THE_LINE_S, speed), (AT_THE_LINE_S, slow), (AFTER_THE_LINE_S, speed)] {
        if from_s < line_s + after_line_s {
            let cut = Cut::clip(from_s..line_s + after_line_s, speed, fps)?;
            from_s += cut.step_s * f64::from(cut.frames);
            cuts.push(cut);
        }
    }
    Ok(cuts)
}

/// A move counts for more the better she finished, the later it came, and the more places it gained.
fn moves(timeline: &Timeline, finishing_order: &[usize]) -> Vec<Move> {
    let events = timeline.events.iter().filter_map(|event| {
        let drama = match event.kind {
            EventKind::TakesLead => 5.0,
            EventKind::Duel => 3.5,
            EventKind::Spurt => 2.5,
            EventKind::SpotStruggle | EventKind::OutOfHp | EventKind::Rushed => 1.5,
            _ => return None,
        };
        Some((event.tick, event.runner, drama))
    });
    let skills = timeline.activations.iter().map(|activation| {
        let rarity = timeline.skill_labels.get(&activation.skill).map(|label| label.rarity);
        let drama = if rarity.is_some_and(|rarity| rarity != Rarity::default()) { 3.0 } else { 1.0 };
        (activation.tick, activation.runner, drama)
    });
    let pay_off_ticks = (5.0 / timeline.tick_length.to_num::<f64>()) as Tick;
    let weigh = |(tick, runner, drama): (Tick, u8, f64)| {
        let runner = usize::from(runner);
        let beaten_by = finishing_order.iter().position(|&finisher| finisher == runner).unwrap_or(0);
        let lateness = f64::from(tick) / f64::from(timeline.tick_count());
        let gained =
            timeline.at(tick)[runner].place.saturating_sub(timeline.at(tick + pay_off_ticks)[runner].place);
        let weight = (drama + f64::from(gained)) * (0.3 + lateness) / (1.0 + beaten_by as f64);
        Move { tick, runner, weight }
    };
    events.chain(skills).map(weigh).collect()
}
