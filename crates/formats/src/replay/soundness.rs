//! What the panels and the picture take for granted about a race, checked once as a file is read.

use furlong_engine::units::{Fixed, Reading};
use furlong_engine::{Frame, Outcome, Timeline};

use crate::{Origin, Race, Setup, limits};

/// Far beyond any race, and small enough that sums and differences of such figures cannot overflow.
const LARGEST_READING: Reading = Reading::lit("16000");
const LARGEST_FIGURE: Fixed = Fixed::lit("100000");

/// Gives what is wrong with the race, if anything is.
pub(super) fn check(race: &Race) -> Result<(), &'static str> {
    let timeline = &race.timeline;
    let runners = timeline.starters.len();
    let is_runner = |runner: u8| usize::from(runner) < runners;
    let is_moment = |tick, runner| tick <= timeline.last_tick() && is_runner(runner);
    let events = timeline.events.iter().map(|event| (event.tick, event.runner));
    let activations = timeline.activations.iter().map(|activation| (activation.tick, activation.runner));
    let mut effects = timeline.activations.iter().flat_map(|activation| &activation.effects);
    let checks = [
        (
            (Fixed::lit("0.01")..=Fixed::lit("1")).contains(&timeline.tick_length),
            "its tick length is impossible",
        ),
        (
            timeline.course.check().is_ok()
                && (Fixed::lit("0.1")..=Fixed::lit("10")).contains(&timeline.widest_lane),
            "its course cannot be run",
        ),
        (starters_are_sound(timeline) && field_fits(race), "its runners do not fit its field"),
        (
            timeline.agreement.as_ref().is_none_or(|agreement| {
                let mut firings = agreement.skills_missed.iter().chain(&agreement.skills_extra);
                agreement.runners.len() == runners && firings.all(|firing| is_runner(firing.runner))
            }),
            "its agreement does not fit its field",
        ),
        (timeline.frames.iter().all(|frame| frame_is_sound(frame, runners)), "a frame is impossible"),
        (
            events.chain(activations).all(|(tick, runner)| is_moment(tick, runner))
                && effects.all(|effect| is_runner(effect.target) && is_figure(effect.value))
                && timeline.misses.iter().all(|miss| is_runner(miss.runner)),
            "an event lies outside the race",
        ),
        (
            timeline.outcome.as_ref().is_some_and(|outcome| outcome_is_sound(outcome, timeline)),
            "its result does not fit its field",
        ),
    ];
    checks.into_iter().try_for_each(|(holds, problem)| if holds { Ok(()) } else { Err(problem) })
}

fn is_figure(value: Fixed) -> bool {
    (-LARGEST_FIGURE..=LARGEST_FIGURE).contains(&value)
}

/// Whether the values are 0, 1, 2 and so on, in some order.
fn is_numbering(values: impl Iterator<Item = usize>) -> bool {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.into_iter().enumerate().all(|(index, value)| index == value)
}

fn starters_are_sound(timeline: &Timeline) -> bool {
    is_numbering(timeline.starters.iter().map(|starter| starter.entry))
        && timeline.starters.iter().all(|starter| {
            starter.gate >= 1
                && is_figure(starter.max_hp)
                && starter.name.chars().count() <= limits::NAME_CHARACTERS
                && !starter.name.contains(char::is_control)
        })
}

fn field_fits(race: &Race) -> bool {
    let runners = race.timeline.starters.len();
    let has_field = |setup: &Setup| [setup.locked.entries().len(), setup.card.runners.len()] == [runners; 2];
    match &race.origin {
        Origin::Simulation { setup, .. } => has_field(setup),
        Origin::Capture(capture) => {
            let recording = &capture.recording;
            [capture.runners.len(), recording.results.len()] == [runners; 2]
                && recording.frames.iter().all(|frame| frame.runners.len() == runners)
                && recording.clone().checked().is_ok()
                && capture.rebuilding.as_ref().is_none_or(|rebuilding| has_field(&rebuilding.setup))
        }
    }
}

fn frame_is_sound(frame: &Frame, runners: usize) -> bool {
    let blockers = [frame.front_blocker, frame.inner_blocker, frame.outer_blocker];
    let readings = [frame.distance, frame.lane, frame.speed, frame.hp, frame.target_lane, frame.ground_lost];
    (1..=runners).contains(&usize::from(frame.place))
        && blockers.into_iter().flatten().all(|blocker| usize::from(blocker) < runners)
        && readings.iter().all(|reading| (-LARGEST_READING..=LARGEST_READING).contains(reading))
}

fn outcome_is_sound(outcome: &Outcome, timeline: &Timeline) -> bool {
    let results = &outcome.runners;
    results.len() == timeline.starters.len()
        && is_numbering(results.iter().map(|result| usize::from(result.place).wrapping_sub(1)))
        && is_numbering(results.iter().map(|result| result.entry))
        && results.iter().all(|result| {
            result.time > 0
                && [result.time, result.shown_time, result.start_hp, result.end_hp].into_iter().all(is_figure)
        })
}
