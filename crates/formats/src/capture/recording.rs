//! The game's own record of a race: little-endian, in records whose sizes it states.

use furlong_engine::MAX_RUNNERS;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, limits};

/// The game's tick.
pub const TICK_S: f64 = 0.0666;

/// A race as the game recorded it. Runners are in gate order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// Every tick at first and near the line, and every 16th between. Times only grow.
    pub frames: Vec<RecordedFrame>,
    /// One for each runner.
    pub results: Vec<RecordedResult>,
    /// In the game's order.
    pub events: Vec<RecordedEvent>,
}

/// The whole field at one of the moments that the game recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedFrame {
    /// Since the gates opened.
    pub time_s: f32,
    /// In gate order.
    pub runners: Vec<RecordedRunner>,
}

/// One runner in a recorded frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedRunner {
    /// From the start.
    pub distance_m: f32,
    /// In course widths.
    pub lane: f32,
    /// In m/s.
    pub speed: f32,
    /// The game records whole points.
    pub hp: u16,
    /// Whether she is rushing.
    pub rushed: bool,
    /// Whoever blocks her in front, as an index in gate order.
    pub front_blocker: Option<u8>,
}

/// How one runner's race ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedResult {
    /// From 1.
    pub place: u8,
    /// Her raw time.
    pub time_s: f32,
    /// Her time on the game's board.
    pub shown_time_s: f32,
    /// How long she took to leave the gate.
    pub start_delay_s: f32,
    /// Where she began her spurt, if she made one.
    pub spurt_start_m: Option<f32>,
    /// The game's code.
    pub style: u8,
}

/// Something that happened, in the game's codes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedEvent {
    /// Since the gates opened.
    pub time_s: f32,
    /// 3 a skill, 4 spot struggle, 5 duel, 6 conserve-power release, 7 limit break, 8 compete before
    /// spurt, 9 stamina keep, 10 secure lead; 0 to 2 are scoring.
    pub kind: u8,
    /// The runner first. A skill goes on with its id, its duration in 1/10000 s (-1 at the gate), its
    /// alternative and a bit mask of its targets.
    pub values: Vec<i32>,
}

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("its replay is damaged: {problem}"))
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<Bytes<'a>> {
        self.0.split_off(..count).map(Bytes).ok_or_else(|| damaged("a record is cut short"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.0.try_into().expect("N bytes were taken"))
    }

    fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn short(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn int(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    fn size(&mut self) -> Result<usize> {
        usize::try_from(self.int()?).map_err(|_| damaged("it states a negative size"))
    }

    /// A time or a distance. The bound keeps all later arithmetic in range.
    fn float(&mut self) -> Result<f32> {
        let value = self.array().map(f32::from_le_bytes)?;
        if value.abs() < 20_000.0 {
            Ok(value)
        } else {
            Err(damaged(format!("it holds a time or distance of {value}")))
        }
    }

    fn skip_block(&mut self) -> Result<()> {
        let size = self.size()?;
        self.take(size).map(drop)
    }

    fn count(&mut self, what: &str, limit: usize) -> Result<usize> {
        match self.size()? {
            count if count <= limit => Ok(count),
            count => Err(Error::Invalid(format!("its replay has {count} {what}, and the limit is {limit}"))),
        }
    }
}

/// How the results are laid out.
#[derive(Clone, Copy, PartialEq)]
enum Results {
    Plain,
    WithTails,
}

impl Recording {
    /// From the unpacked bytes of a capture's replay.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        // Nothing tells the newer Japanese results, with their tails, from the rest but trying.
        Self::decode_with(bytes, Results::Plain)
            .or_else(|error| Self::decode_with(bytes, Results::WithTails).map_err(|_| error))
    }

    fn decode_with(bytes: &[u8], layout: Results) -> Result<Self> {
        let mut bytes = Bytes(bytes);
        bytes.skip_block()?;
        let _largest_gap = bytes.take(4)?;
        let field_size = bytes.count("runners", MAX_RUNNERS)?;
        let (runner_size, result_size) = (bytes.size()?, bytes.size()?);
        bytes.skip_block()?;

        let (frame_count, frame_size) = (bytes.count("frames", limits::CAPTURED_TICKS)?, bytes.size()?);
        let frames = (0..frame_count).map(|_| {
            let mut frame = bytes.take(frame_size)?;
            let time_s = frame.float()?;
            let runners =
                (0..field_size).map(|_| RecordedRunner::decode(frame.take(runner_size)?, field_size));
            Ok(RecordedFrame { time_s, runners: runners.collect::<Result<_>>()? })
        });
        let mut frames: Vec<RecordedFrame> = frames.collect::<Result<_>>()?;
        frames.dedup_by_key(|frame| frame.time_s);
        bytes.skip_block()?;

        let results = (0..field_size).map(|_| {
            if layout == Results::Plain {
                return RecordedResult::decode(&mut bytes.take(result_size)?);
            }
            let result = RecordedResult::decode(&mut bytes)?;
            bytes.take(4)?;
            let records = bytes.count("result records", limits::LIST_ITEMS)?;
            bytes.take(5 * records).map(|_| result)
        });
        let results = results.collect::<Result<_>>()?;
        bytes.skip_block()?;

        let events = (0..bytes.count("events", limits::LIST_ITEMS)?).map(|_| {
            let size = bytes.short()?;
            RecordedEvent::decode(bytes.take(size.into())?)
        });
        Self { frames, results, events: events.collect::<Result<_>>()? }.checked()
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let mut places: Vec<u8> = self.results.iter().map(|result| result.place).collect();
        places.sort_unstable();
        if places.is_empty() || !places.iter().copied().eq(1..=places.len() as u8) {
            return Err(damaged("its results do not give each runner a place"));
        }
        if self.frames.len() < 2
            || self.frames[0].time_s < 0.0
            || !self.frames.is_sorted_by_key(|frame| frame.time_s)
        {
            return Err(damaged("its frames are missing, or out of order"));
        }
        if self.results.iter().any(|result| result.time_s <= 0.0) {
            return Err(damaged("a runner has no finish time"));
        }
        if self.last_time_s() / TICK_S > limits::CAPTURED_TICKS as f64 {
            return Err(Error::Invalid(format!(
                "its replay lasts more than the limit of {} ticks",
                limits::CAPTURED_TICKS
            )));
        }
        Ok(self)
    }

    /// When the last frame was taken or the last runner came home, whichever is later.
    pub fn last_time_s(&self) -> f64 {
        let times = self.frames.last().map(|frame| frame.time_s).into_iter();
        times.chain(self.results.iter().map(|result| result.time_s)).fold(0.0, f32::max).into()
    }
}

impl RecordedRunner {
    fn decode(mut bytes: Bytes, field_size: usize) -> Result<Self> {
        Ok(Self {
            distance_m: bytes.float()?,
            lane: f32::from(bytes.short()?) / 10_000.0,
            speed: f32::from(bytes.short()?) / 100.0,
            hp: bytes.short()?,
            rushed: bytes.byte()? != 0,
            front_blocker: Some(bytes.byte()?).filter(|&index| usize::from(index) < field_size),
        })
    }
}

impl RecordedResult {
    fn decode(bytes: &mut Bytes) -> Result<Self> {
        let place = u8::try_from(bytes.int()?).unwrap_or(u8::MAX).saturating_add(1);
        let shown_time_s = bytes.float()?;
        let _shown_gap = bytes.take(4)?;
        let start_delay_s = bytes.float()?;
        let _ = bytes.take(2)?;
        let spurt_start_m = bytes.float()?;
        let style = bytes.byte()?;
        let _ = bytes.take(4)?;
        let time_s = bytes.float()?;
        Ok(Self {
            place,
            time_s,
            shown_time_s,
            start_delay_s,
            spurt_start_m: (spurt_start_m > 0.0).then_some(spurt_start_m),
            style,
        })
    }
}

impl RecordedEvent {
    fn decode(mut bytes: Bytes) -> Result<Self> {
        let (time_s, kind, count) = (bytes.float()?, bytes.byte()?, bytes.byte()?);
        Ok(Self { time_s, kind, values: (0..count).map(|_| bytes.int()).collect::<Result<_>>()? })
    }
}
