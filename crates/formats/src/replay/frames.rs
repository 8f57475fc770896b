//! Frames as columns: one runner's values of one quantity, rounded, delta-coded and written as
//! variable-length integers. Columns go by name, so that a later release can add some.

use furlong_engine::units::Reading;
use furlong_engine::{Frame, KeepMode, LaneMode, Phase, SpeedTerm, States};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Readings keep steps of 1/1024 of their unit: a millimetre, or a millimetre a second.
const READING_BITS_DROPPED: u8 = 6;
/// Lanes keep steps of 1/8192 of a course width, which is 1.4 mm.
const LANE_BITS_DROPPED: u8 = 3;
/// Stands for `None` in a column of optional readings. Rounding leaves it as it is.
const ABSENT: i32 = i32::MIN;

/// How one column of a file is coded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Coding {
    name: String,
    /// How many low bits were rounded away.
    dropped_bits: u8,
    /// How many times differences were taken: twice suits what changes at a steady rate.
    differences: u8,
}

type Getter = Box<dyn Fn(&Frame) -> i32>;
/// Gives `None` for a value that the field cannot hold.
type Setter = Box<dyn Fn(&mut Frame, i32) -> Option<()>>;

struct Column {
    coding: Coding,
    get: Getter,
    set: Setter,
}

impl Column {
    fn new(
        name: impl Into<String>,
        [dropped_bits, differences]: [u8; 2],
        get: impl Fn(&Frame) -> i32 + 'static,
        set: impl Fn(&mut Frame, i32) -> Option<()> + 'static,
    ) -> Self {
        let coding = Coding { name: name.into(), dropped_bits, differences };
        Self { coding, get: Box::new(get), set: Box::new(set) }
    }

    /// The field's value in the column's own steps.
    fn rounded(&self, frame: &Frame) -> i32 {
        let dropped = self.coding.dropped_bits;
        (self.get)(frame).saturating_add((1 << dropped) >> 1) >> dropped
    }
}

fn columns() -> Vec<Column> {
    const STEPPED: [u8; 2] = [READING_BITS_DROPPED, 1];
    const SMOOTH: [u8; 2] = [READING_BITS_DROPPED, 2];
    const LANE: [u8; 2] = [LANE_BITS_DROPPED, 1];
    const EXACT: [u8; 2] = [0, 1];
    macro_rules! column {
        ($name:literal, $field:ident, $coding:expr, $encode:expr, $decode:expr) => {
            Column::new(
                $name,
                $coding,
                |frame| $encode(frame.$field),
                |frame, code| $decode(code).map(|value| frame.$field = value),
            )
        };
        ($name:literal, $field:ident: $choice:ty) => {
            column!($name, $field, EXACT, |choice| choice as i32, |code| <$choice>::from_repr(
                u16::try_from(code).ok()?
            ))
        };
        ($name:literal, $field:ident, $coding:expr) => {
            column!($name, $field, $coding, Reading::to_bits, |bits| Some(Reading::from_bits(bits)))
        };
    }
    let from_runner = |runner: Option<u8>| runner.map_or(-1, i32::from);
    let to_runner = |code: i32| if code == -1 { Some(None) } else { u8::try_from(code).ok().map(Some) };
    macro_rules! blocker {
        ($name:literal, $field:ident) => {
            Column::new(
                $name,
                EXACT,
                move |frame| from_runner(frame.$field),
                move |frame, code| to_runner(code).map(|runner| frame.$field = runner),
            )
        };
    }
    let mut columns = vec![
        column!("distance", distance, SMOOTH),
        column!("lane", lane, LANE),
        column!("speed", speed, STEPPED),
        column!("hp", hp, SMOOTH),
        column!("acceleration", acceleration, STEPPED),
        column!("speed_bonus", speed_bonus, STEPPED),
        column!("speed_cap", speed_cap, STEPPED, from_optional, |bits| Some(to_optional(bits))),
        column!("target_lane", target_lane, LANE),
        column!("vision", vision, STEPPED),
        column!("ground_lost", ground_lost, SMOOTH),
        column!("place", place, EXACT, i32::from, |code| u8::try_from(code).ok()),
        column!("phase", phase: Phase),
        column!("keep_mode", keep_mode: KeepMode),
        column!("lane_mode", lane_mode: LaneMode),
        column!("states", states, EXACT, |states: States| states.bits().cast_signed(), |bits: i32| Some(
            States::from_bits_retain(bits.cast_unsigned())
        )),
        blocker!("front_blocker", front_blocker),
        blocker!("inner_blocker", inner_blocker),
        blocker!("outer_blocker", outer_blocker),
    ];
    columns.extend([(0, "keep_band_near"), (1, "keep_band_far")].map(|(edge, name)| {
        let set = move |frame: &mut Frame, bits| {
            if let Some(reading) = to_optional(bits) {
                frame.keep_band.get_or_insert_default()[edge] = reading;
            }
            Some(())
        };
        Column::new(name, STEPPED, move |frame| from_optional(frame.keep_band.map(|band| band[edge])), set)
    }));
    columns.extend(SpeedTerm::VARIANTS.iter().map(|&term| {
        let set = move |frame: &mut Frame, bits| {
            frame.target[term] = Reading::from_bits(bits);
            Some(())
        };
        Column::new(term_name(term), STEPPED, move |frame| frame.target[term].to_bits(), set)
    }));
    columns
}

/// These names are in files, so they stay as they are whatever the terms come to be called.
fn term_name(term: SpeedTerm) -> &'static str {
    match term {
        SpeedTerm::Base => "target.Base",
        SpeedTerm::Style => "target.Style",
        SpeedTerm::SpeedStat => "target.SpeedStat",
        SpeedTerm::Spurt => "target.Spurt",
        SpeedTerm::Noise => "target.Noise",
        SpeedTerm::PositionKeep => "target.PositionKeep",
        SpeedTerm::Slope => "target.Slope",
        SpeedTerm::ForceIn => "target.ForceIn",
        SpeedTerm::MoveLane => "target.MoveLane",
        SpeedTerm::Skills => "target.Skills",
        SpeedTerm::SpotStruggle => "target.SpotStruggle",
        SpeedTerm::Duel => "target.Duel",
        SpeedTerm::CompeteBeforeSpurt => "target.CompeteBeforeSpurt",
        SpeedTerm::SecureLead => "target.SecureLead",
        SpeedTerm::LimitBreak => "target.LimitBreak",
        SpeedTerm::Exhaustion => "target.Exhaustion",
        SpeedTerm::Bounds => "target.Bounds",
        SpeedTerm::Going => "target.Going",
        SpeedTerm::Weight => "target.Weight",
        SpeedTerm::Form => "target.Form",
        SpeedTerm::Ride => "target.Ride",
        SpeedTerm::Pack => "target.Pack",
        SpeedTerm::Battle => "target.Battle",
    }
}

fn from_optional(reading: Option<Reading>) -> i32 {
    reading.map_or(ABSENT, Reading::to_bits)
}

fn to_optional(bits: i32) -> Option<Reading> {
    (bits != ABSENT).then_some(Reading::from_bits(bits))
}

/// Codes the frames of `runners` runners. Columns that only ever hold their default are left out.
pub(super) fn encode(frames: &[Frame], runners: usize) -> (Vec<Coding>, Vec<u8>) {
    let (mut codings, mut bytes) = (Vec::new(), Vec::new());
    for column in columns() {
        let default = (column.get)(&Frame::default());
        if frames.iter().all(|frame| (column.get)(frame) == default) {
            continue;
        }
        for runner in 0..runners {
            let mut previous = [0_i32; 2];
            for frame in frames[runner..].iter().step_by(runners) {
                let mut value = column.rounded(frame);
                for before in &mut previous[..column.coding.differences.into()] {
                    value = value.wrapping_sub(std::mem::replace(before, value));
                }
                bytes = postcard::to_extend(&value, bytes).expect("a vector always has room");
            }
        }
        codings.push(column.coding);
    }
    (codings, bytes)
}

/// The reverse of [`encode`]; `None` unless the bytes hold exactly these columns.
pub(super) fn decode(
    codings: &[Coding],
    mut bytes: &[u8],
    ticks: usize,
    runners: usize,
) -> Option<Vec<Frame>> {
    let known = columns();
    let mut frames = vec![Frame::default(); ticks * runners];
    for coding in codings {
        let column = known.iter().find(|column| column.coding.name == coding.name);
        for runner in 0..runners {
            let mut sums = [0_i32; 2];
            for frame in frames[runner..].iter_mut().step_by(runners) {
                let mut value: i32;
                (value, bytes) = postcard::take_from_bytes(bytes).ok()?;
                for sum in sums.get_mut(..coding.differences.into())?.iter_mut().rev() {
                    *sum = sum.wrapping_add(value);
                    value = *sum;
                }
                if let Some(column) = column {
                    (column.set)(frame, value.checked_shl(coding.dropped_bits.into())?)?;
                }
            }
        }
    }
    bytes.is_empty().then_some(frames)
}

/// Where two runs of frames first differ by a step of the file's precision: the index and the column.
pub(crate) fn first_difference(one: &[Frame], other: &[Frame]) -> Option<(usize, String)> {
    let columns = columns();
    one.iter().zip(other).enumerate().find_map(|(index, (one, other))| {
        let column = columns.iter().find(|column| column.rounded(one) != column.rounded(other))?;
        Some((index, column.coding.name.clone()))
    })
}

#[cfg(test)]
mod tests {
    use furlong_engine::TargetSpeed;

    use super::*;

    /// Names every field, so that a new one fails to compile here until it has a column.
    fn full_frame(step: i32) -> Frame {
        let reading = |n: i32| Reading::from_bits((n * 1000 + step * step) << READING_BITS_DROPPED);
        Frame {
            distance: reading(1),
            lane: reading(2),
            speed: reading(3),
            hp: reading(-4),
            acceleration: reading(5),
            target: TargetSpeed(std::array::from_fn(|term| reading(20 + term as i32))),
            speed_bonus: reading(6),
            speed_cap: (step % 2 == 0).then_some(reading(7)),
            target_lane: reading(8),
            vision: reading(9),
            ground_lost: reading(10),
            place: 2,
            phase: Phase::Last,
            keep_mode: KeepMode::PaceDown,
            keep_band: (step % 3 == 0).then_some([reading(11), reading(12)]),
            lane_mode: LaneMode::Fixed,
            states: States::all(),
            front_blocker: Some(0),
            inner_blocker: Some(1),
            outer_blocker: (step > 2).then_some(17),
        }
    }

    #[test]
    fn every_field_survives() {
        let frames: Vec<_> = (0..12).map(full_frame).collect();
        let (codings, bytes) = encode(&frames, 2);
        assert_eq!(decode(&codings, &bytes, 6, 2), Some(frames));
        assert_eq!(decode(&codings, &bytes[..bytes.len() - 1], 6, 2), None);
        assert_eq!(decode(&codings, &bytes, 5, 2), None);
    }

    #[test]
    fn a_column_from_a_later_release_is_passed_over() {
        let frames = vec![full_frame(1)];
        let (mut codings, bytes) = encode(&frames, 1);
        codings[0].name = "altitude".to_owned();
        assert_eq!(
            decode(&codings, &bytes, 1, 1),
            Some(vec![Frame { distance: Reading::ZERO, ..frames[0] }])
        );
    }
}
