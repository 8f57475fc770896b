//! From the game's sparse frames to a timeline with a frame for every tick.

use furlong_engine::units::{Fixed, Reading, Tick};
use furlong_engine::{
    Activation, Channels, Course, Event, EventKind, Fired, Frame, Outcome, Phase, Rules, RunnerOutcome,
    SkillLabel, Starter, States, Timeline,
};
use strum::VariantArray;

use super::{Capture, RecordedEvent, RecordedRunner, Recording, TICK_S};
use crate::SkillBook;

const SKILL_EVENT: u8 = 3;
/// Event kinds from 4 on.
const CONTEST_EVENTS: [EventKind; 7] = [
    EventKind::SpotStruggle,
    EventKind::Duel,
    EventKind::PowerRelease,
    EventKind::LimitBreak,
    EventKind::CompeteBeforeSpurt,
    EventKind::StaminaKeep,
    EventKind::SecureLead,
];
const LATE_START_S: f32 = 0.08;
/// A full spurt begins within two ticks of the late race.
const FULL_SPURT_SLACK_M: f32 = 4.0;

/// One runner at a moment that may lie between two frames.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// From the start.
    pub distance_m: f64,
    /// In course widths.
    pub lane: f64,
    /// In m/s.
    pub speed: f64,
    /// HP left.
    pub hp: f64,
    /// The last frame at or before it, for what does not blend.
    pub last: RecordedRunner,
}

pub(super) fn tick_of(time_s: impl Into<f64>) -> Tick {
    (time_s.into() / TICK_S).round() as Tick
}

/// The cubic from `from` to `to` with these slopes at its ends, which are cut down so that it never
/// overshoots or turns back.
fn monotone_cubic(from: f64, to: f64, slopes: [f64; 2], share: f64) -> f64 {
    let rise = to - from;
    let [start, end] = slopes.map(|slope| slope.clamp((3.0 * rise).min(0.0), (3.0 * rise).max(0.0)));
    from + share * (start + share * (3.0 * rise - 2.0 * start - end + share * (start + end - 2.0 * rise)))
}

impl Recording {
    /// Distance follows a curve through the recorded distances and speeds. Past the last frame she runs on.
    pub fn sample(&self, runner: usize, time_s: f64) -> Sample {
        let last_frame = self.frames.len() - 1;
        let time = |frame: usize| f64::from(self.frames[frame.min(last_frame)].time_s);
        let at = |frame: usize| self.frames[frame.min(last_frame)].runners[runner];
        let before = self.frames.partition_point(|frame| f64::from(frame.time_s) <= time_s).saturating_sub(1);
        let from = at(before);
        let to = at(before + 1);
        let span_s = time(before + 1) - time(before);
        let elapsed_s = (time_s - time(before)).max(0.0);
        let share = if span_s > 0.0 { elapsed_s / span_s } else { 0.0 };
        let smooth = |channel: fn(RecordedRunner) -> f32| {
            // Each frame's slope is that between its neighbours.
            let slope = |frame: usize| {
                let earlier = frame.saturating_sub(1);
                let later = frame + 1;
                let rise = f64::from(channel(at(later)) - channel(at(earlier)));
                rise * span_s / (time(later) - time(earlier)).max(f64::EPSILON)
            };
            monotone_cubic(
                channel(from).into(),
                channel(to).into(),
                [slope(before), slope(before + 1)],
                share,
            )
        };
        let distance_m = if before == last_frame {
            f64::from(from.distance_m) + f64::from(from.speed) * elapsed_s
        } else {
            let slopes = [from.speed, to.speed].map(|speed| f64::from(speed) * span_s);
            monotone_cubic(from.distance_m.into(), to.distance_m.into(), slopes, share)
        };
        // HP stops draining at the line, so the next frame's is reached there.
        let to_line_s = f64::from(self.results[runner].time_s) - time(before);
        let drained =
            if 0.0 < to_line_s && to_line_s < span_s { (elapsed_s / to_line_s).min(1.0) } else { share };
        let hp = f64::from(from.hp) + (f64::from(to.hp) - f64::from(from.hp)) * drained;
        Sample {
            distance_m,
            lane: smooth(|runner| runner.lane),
            speed: smooth(|runner| runner.speed),
            hp,
            last: from,
        }
    }

    /// The game sums its clock in single precision, so a tick's time is taken from the frames around it.
    fn time_of(&self, tick: Tick) -> f64 {
        let before = self.frames.partition_point(|frame| tick_of(frame.time_s) <= tick).saturating_sub(1);
        let known_s = self.frames[before].time_s;
        f64::from(known_s) + (f64::from(tick) - f64::from(tick_of(known_s))) * TICK_S
    }

    fn runner_of(&self, event: &RecordedEvent) -> Option<u8> {
        u8::try_from(*event.values.first()?).ok().filter(|&runner| usize::from(runner) < self.results.len())
    }

    fn activation(&self, event: &RecordedEvent) -> Option<Activation> {
        let runner = self.runner_of(event).filter(|_| event.kind == SKILL_EVENT)?;
        let tick = tick_of(event.time_s);
        let value = |index: usize| event.values.get(index).copied();
        let duration = value(2).unwrap_or(0);
        Some(Activation {
            tick,
            runner,
            skill: u32::try_from(value(1)?).ok()?,
            alternative: u8::from(value(3).is_some_and(|alternative| alternative > 0)),
            until: (duration >= 0).then(|| tick + (f64::from(duration) / 10_000.0 / TICK_S).ceil() as Tick),
            // A passive of her own has an empty mask.
            targets: value(4).filter(|&mask| mask != 0).map_or(1 << runner, i32::cast_unsigned)
                & ((1 << self.results.len()) - 1),
            effects: Vec::new(),
        })
    }

    pub(super) fn activations(&self) -> impl Iterator<Item = Activation> {
        self.events.iter().filter_map(|event| self.activation(event))
    }

    fn frames_at(&self, tick: Tick, course: &Course) -> Vec<Frame> {
        let time_s = self.time_of(tick);
        let frame = |runner: usize| {
            let sample = self.sample(runner, time_s);
            let result = &self.results[runner];
            let finished = time_s >= f64::from(result.time_s);
            let distance = Reading::saturating_from_num(sample.distance_m);
            let begun = |phase: &&Phase| course.phase_start(**phase) <= distance;
            let mut states = States::empty();
            states.set(States::LATE_START, result.start_delay_s > LATE_START_S && time_s < 1.0);
            states.set(States::RUSHED, sample.last.rushed);
            states
                .set(States::SPURT, !finished && result.spurt_start_m.is_some_and(|start| distance >= start));
            states.set(States::OUT_OF_HP, !finished && sample.last.hp == 0);
            states.set(States::FINISHED, finished);
            Frame {
                distance,
                lane: Reading::saturating_from_num(sample.lane),
                speed: Reading::saturating_from_num(sample.speed),
                hp: Reading::saturating_from_num(sample.hp),
                phase: Phase::VARIANTS.iter().rfind(begun).copied().unwrap_or_default(),
                states,
                front_blocker: sample.last.front_blocker,
                ..Frame::default()
            }
        };
        let mut frames: Vec<Frame> = (0..self.results.len()).map(frame).collect();
        // Those who are home stand in their recorded order, ahead of the rest.
        let mut order: Vec<usize> = (0..frames.len()).collect();
        order.sort_by_key(|&runner| match &frames[runner] {
            frame if frame.states.contains(States::FINISHED) => (self.results[runner].place, Reading::ZERO),
            frame => (u8::MAX, frame.distance.saturating_neg()),
        });
        order.into_iter().zip(1..).for_each(|(runner, place)| frames[runner].place = place);
        frames
    }

    fn outcome(&self, runner: usize, course: &Course) -> RunnerOutcome {
        let result = &self.results[runner];
        let at_line = self.sample(runner, result.time_s.into());
        let fired = |event: &RecordedEvent| {
            let activation =
                self.activation(event).filter(|activation| usize::from(activation.runner) == runner)?;
            let distance = Fixed::saturating_from_num(self.sample(runner, event.time_s.into()).distance_m);
            Some(Fired { id: activation.skill, time: Fixed::from_num(event.time_s), distance })
        };
        let late_race_m = course.phase_start(Phase::Late).to_num::<f32>();
        RunnerOutcome {
            entry: runner,
            gate: runner as u8 + 1,
            place: result.place,
            time: Fixed::from_num(result.time_s),
            shown_time: Fixed::from_num(result.shown_time_s),
            start_delay: Fixed::from_num(result.start_delay_s),
            start_hp: self.frames[0].runners[runner].hp.into(),
            end_hp: Fixed::from_num(at_line.hp),
            finish_speed: Fixed::from_num(at_line.speed),
            spurt_start: result.spurt_start_m.map(Fixed::from_num),
            full_spurt: result.spurt_start_m.is_some_and(|start| start <= late_race_m + FULL_SPURT_SLACK_M),
            ran_out_of_hp: self.frames.iter().any(|frame| frame.runners[runner].hp == 0),
            skills: self.events.iter().filter_map(fired).collect(),
        }
    }
}

impl Capture {
    pub(super) fn timeline(&self, course: &Course, book: &SkillBook) -> Timeline {
        let recording = &self.recording;
        let starter = |runner: usize| Starter {
            name: self.name(runner, book),
            gate: runner as u8 + 1,
            entry: runner,
            style: self.style(runner),
            team: self.runners[runner].as_ref().and_then(|runner| runner.entry.team),
            player: self.runners[runner].as_ref().is_some_and(|runner| runner.entry.player),
            max_hp: recording.frames[0].runners[runner].hp.max(1).into(),
            ..Starter::default()
        };
        let starters = (0..self.runners.len()).map(starter).collect();
        let mut timeline = Timeline::new(
            Rules::Uma,
            const { Fixed::lit("0.0666") },
            Channels::SKILLS,
            course.clone(),
            self.day(book),
            starters,
        );
        let mut last_tick = tick_of(recording.last_time_s());
        last_tick += Tick::from(recording.time_of(last_tick) < recording.last_time_s());
        for tick in 0..=last_tick {
            timeline.push_tick(recording.frames_at(tick, course));
        }

        let contests = recording.events.iter().filter_map(|event| {
            let kind = *CONTEST_EVENTS.get(usize::from(event.kind).checked_sub(4)?)?;
            Some(Event { tick: tick_of(event.time_s), runner: recording.runner_of(event)?, kind })
        });
        timeline.events.extend(contests.filter(|event| event.tick <= last_tick));
        timeline.events.sort_by_key(|event| event.tick);
        timeline.activations =
            recording.activations().filter(|activation| activation.tick <= last_tick).collect();
        timeline.activations.sort_by_key(|activation| activation.tick);
        let label = |id| match book.get(id) {
            Some(listing) => SkillLabel { name: listing.name.clone(), rarity: listing.rarity },
            None => SkillLabel { name: format!("Skill {id}"), rarity: Default::default() },
        };
        timeline.skill_labels =
            timeline.activations.iter().map(|fired| (fired.skill, label(fired.skill))).collect();
        let runners = (0..self.runners.len()).map(|runner| recording.outcome(runner, course)).collect();
        timeline.outcome = Some(Outcome { hash: None, runners });
        timeline
    }
}
