//! How each part of a race was run. Times are raw seconds. Every figure covers only what the
//! timeline holds, so a race still in progress gives its sectionals so far.

use furlong_engine::units::Tick;
use furlong_engine::{Channels, Frame, States, Timeline};
use serde::Serialize;

use crate::margins::lengths;
use crate::timing::{finish_time, leader_time_at_distance, time_at_distance};

/// The length of a sectional.
pub const LAP_M: u32 = 200;
/// The length of the closing sectional.
pub const CLOSING_M: u32 = 600;

/// Where each lap ends. Laps are measured back from the line, so an odd one comes first.
pub fn lap_ends_m(distance_m: u32) -> Vec<u32> {
    (0..distance_m.div_ceil(LAP_M)).rev().map(|laps_left| distance_m - laps_left * LAP_M).collect()
}

/// One runner's race, part by part.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sectionals {
    /// Seconds for each lap of [`lap_ends_m`] that she has completed.
    pub laps: Vec<f64>,
    /// Seconds for the last 600 m, once she is home, in a race at least that long.
    pub last_600: Option<f64>,
    /// Metres run that gained no course distance; `None` if it was not recorded.
    pub ground_lost_m: Option<f64>,
    /// Seconds spent blocked in front.
    pub blocked_s: f64,
}

impl Sectionals {
    /// `runner` is an index in gate order.
    pub fn of(timeline: &Timeline, runner: usize) -> Self {
        let distance_m = timeline.course.distance_m;
        let time_at = |mark_m: u32| match mark_m == distance_m {
            true => finish_time(timeline, runner),
            false => time_at_distance(timeline, runner, mark_m.into()),
        };
        let splits = lap_ends_m(distance_m).into_iter().map_while(time_at);
        let racing = timeline.frames_of(runner).take_while(|frame| !frame.states.contains(States::FINISHED));
        let blocked_ticks = racing.clone().filter(|frame| frame.front_blocker.is_some()).count();
        let closing_from = distance_m.checked_sub(CLOSING_M).and_then(time_at);
        Self {
            laps: splits.scan(0.0, |last, split| Some(split - std::mem::replace(last, split))).collect(),
            last_600: closing_from.zip(time_at(distance_m)).map(|(from, to)| to - from),
            ground_lost_m: (racing.last().map(|frame| frame.ground_lost.to_num()))
                .filter(|_| timeline.channels.contains(Channels::GROUND_LOST)),
            blocked_s: blocked_ticks as f64 * timeline.tick_length.to_num::<f64>(),
        }
    }
}

/// The field as its leader passed the middle of a corner.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CornerOrder {
    /// 1 to 4.
    pub corner: u8,
    /// In raw seconds.
    pub time: f64,
    /// Each runner's place, in gate order.
    pub places: Vec<u8>,
    /// As [`order_notation`] writes it.
    pub notation: String,
}

/// The order at each corner that the leader has reached.
pub fn corner_orders(timeline: &Timeline) -> Vec<CornerOrder> {
    let course = &timeline.course;
    let at_corner = |(index, span): (usize, &furlong_engine::Span)| {
        let middle_m = f64::from(span.start.max(0) + span.end) / 200.0;
        let time = leader_time_at_distance(timeline, middle_m)
            .filter(|_| span.end > 0 && middle_m < f64::from(course.distance_m))?;
        let tick = (time / timeline.tick_length.to_num::<f64>()).ceil() as Tick;
        Some(CornerOrder {
            corner: course.corner_number(index),
            time,
            places: timeline.at(tick).iter().map(|frame| frame.place).collect(),
            notation: order_notation(timeline, tick),
        })
    };
    course.corners.iter().enumerate().filter_map(at_corner).collect()
}

/// The order at a tick by gate number, such as `(2,*15)-(4,10)11,6`. Brackets hold runners within
/// a length of the first of them, inside first, and `*` marks that leader unless she is innermost.
/// `,` is a gap of 1 to 2 lengths, `-` of 2 to 5, and `=` of more.
pub fn order_notation(timeline: &Timeline, tick: Tick) -> String {
    let mut field: Vec<(u8, &Frame)> =
        timeline.starters.iter().map(|starter| starter.gate).zip(timeline.at(tick)).collect();
    field.sort_by_key(|(_, frame)| frame.place);
    let apart =
        |ahead: &Frame, behind: &Frame| lengths((ahead.distance - behind.distance).to_num(), timeline.rules);
    let mut text = String::new();
    let mut last = None;
    let mut rest = field.as_slice();
    while let [(leader_gate, leader), ..] = *rest {
        let size = rest.iter().take_while(|(_, frame)| apart(leader, frame) < 1.0).count();
        let mut group = rest[..size].to_vec();
        text += match last.map(|last| apart(last, leader)) {
            Some(5.0..) => "=",
            Some(2.0..) => "-",
            // A bracket already parts two numbers.
            Some(_) if size == 1 && !text.ends_with(')') => ",",
            _ => "",
        };
        last = Some(group[size - 1].1);
        rest = &rest[size..];
        group.sort_by_key(|(_, frame)| frame.lane);
        let star = |gate: u8| if gate == leader_gate && gate != group[0].0 { "*" } else { "" };
        let gates =
            group.iter().map(|&(gate, _)| format!("{}{gate}", star(gate))).collect::<Vec<_>>().join(",");
        text += &if size == 1 { gates } else { format!("({gates})") };
    }
    text
}

#[cfg(test)]
pub(crate) mod tests {
    use furlong_engine::units::{Fixed, Reading};
    use furlong_engine::{Conditions, Course, Rules, Span, Starter};

    use super::*;

    /// A race at ten ticks a second in which each runner holds one (speed, lane) throughout.
    pub fn steady_race(distance_m: u32, field: &[(f64, f64)]) -> Timeline {
        let course =
            Course { distance_m, corners: vec![Span { start: 30_000, end: 50_000 }], ..Course::default() };
        let starter = |gate| Starter { name: format!("Runner {gate}"), gate, ..Starter::default() };
        let starters = (1..=field.len() as u8).map(starter).collect();
        let mut race = Timeline::new(
            Rules::Uma,
            Fixed::lit("0.1"),
            Channels::all(),
            course,
            Conditions::default(),
            starters,
        );
        for tick in 0..distance_m {
            race.push_tick(field.iter().map(|&(speed, lane)| {
                let distance = speed * f64::from(tick) / 10.0;
                Frame {
                    distance: Reading::from_num(distance),
                    speed: Reading::from_num(speed),
                    lane: Reading::from_num(lane),
                    place: 1 + field.iter().filter(|other| other.0 > speed).count() as u8,
                    states: if distance >= f64::from(distance_m) {
                        States::FINISHED
                    } else {
                        States::empty()
                    },
                    ..Frame::default()
                }
            }));
        }
        race
    }

    #[test]
    fn laps_are_measured_back_from_the_line() {
        let mut race = steady_race(1150, &[(20.0, 0.0)]);
        race.frames[100..130].iter_mut().for_each(|frame| frame.front_blocker = Some(0));
        race.frames[900].front_blocker = Some(0);
        let sectionals = Sectionals::of(&race, 0);
        let tenths = |seconds: f64| (seconds * 10.0).round() as u32;
        assert_eq!(lap_ends_m(1150), [150, 350, 550, 750, 950, 1150]);
        assert_eq!(
            sectionals.laps.into_iter().map(tenths).collect::<Vec<_>>(),
            [75, 100, 100, 100, 100, 100]
        );
        assert_eq!(sectionals.last_600.map(tenths), Some(300));
        assert_eq!(tenths(sectionals.blocked_s), 30, "blocking past the line does not count");
    }

    #[test]
    fn nothing_is_made_up() {
        let mut race = steady_race(1200, &[(20.0, 0.0)]);
        race.frames.truncate(150);
        race.channels = Channels::empty();
        let sectionals = Sectionals::of(&race, 0);
        assert_eq!((sectionals.laps.len(), sectionals.last_600, sectionals.ground_lost_m), (1, None, None));
        assert_eq!(corner_orders(&race), []);
    }

    #[test]
    fn corner_order_groups_runners_and_marks_gaps() {
        // The leader is mid-corner after 20 s, when each 0.05 m/s is a metre.
        let behind_m =
            [(1.0, 0.0), (0.0, 0.1), (8.0, 0.0), (9.0, 0.1), (12.0, 0.0), (16.0, 0.0), (30.0, 0.0)];
        let race = steady_race(1000, &behind_m.map(|(gap, lane)| (20.0 - gap / 20.0, lane)));
        let [order] = &corner_orders(&race)[..] else { panic!("the course has one corner") };
        assert_eq!((order.corner, order.notation.as_str()), (4, "(1,*2)-(3,4)5,6=7"));
        assert_eq!(order.places, [2, 1, 3, 4, 5, 6, 7]);
    }
}
