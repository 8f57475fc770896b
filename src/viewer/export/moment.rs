//! A moment of a race, as people write it.

use std::str::FromStr;

use anyhow::{Context, ensure};

use crate::viewer::stage::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Seconds(f64),
    /// When the followed runner, or else the leader, gets there.
    Metres(f64),
    /// When the followed runner, or else the winner, crosses the line.
    Finish,
    End,
    /// Before the race, where the show opens.
    LineUp,
    /// The end of the slow replay, or of the race if it has none.
    AfterReplay,
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let number = |text: &str| text.trim().parse().ok().filter(|n: &f64| n.is_finite() && *n >= 0.0);
        let moment = if let Some(metres) = text.strip_suffix('m') {
            number(metres).map(Self::Metres)
        } else if let Some((minutes, seconds)) = text.split_once(':') {
            number(minutes)
                .zip(number(seconds))
                .map(|(minutes, seconds)| Self::Seconds(60.0 * minutes + seconds))
        } else {
            match text.as_str() {
                "start" => Some(Self::Seconds(0.0)),
                "finish" => Some(Self::Finish),
                "end" => Some(Self::End),
                "line-up" | "lineup" => Some(Self::LineUp),
                "replay" => Some(Self::AfterReplay),
                _ => number(text.strip_suffix('s').unwrap_or(&text)).map(Self::Seconds),
            }
        };
        moment.ok_or("write seconds (62.5 or 1:02.5), metres (1800m), line-up, start, finish, end or replay")
    }
}

impl Moment {
    pub fn time_s(self, stage: &Stage, followed: Option<usize>) -> anyhow::Result<f64> {
        let end_s = f64::from(stage.duration());
        let course_m = f64::from(stage.track().course.distance_m);
        match self {
            Self::Seconds(time_s) => {
                ensure!(time_s <= end_s, "{time_s} s is past the end: choose 0 to {:.1} s", end_s - 0.05);
                Ok(time_s)
            }
            Self::Metres(distance_m) => {
                ensure!(distance_m <= course_m, "{distance_m} m is past the line: choose 0 to {course_m} m");
                if stage.is_preview() {
                    return Ok(end_s * distance_m / course_m);
                }
                let time_s = stage.time_at_distance(followed, distance_m as f32);
                time_s.map(f64::from).with_context(|| format!("the record stops short of {distance_m} m"))
            }
            Self::Finish => Self::Metres(course_m).time_s(stage, followed),
            Self::End => Ok(end_s),
            Self::LineUp => Ok(stage.programme().start_s.into()),
            Self::AfterReplay => Ok(stage.programme().end_s.into()),
        }
    }
}
