//! Times and distances as a racecourse calls them.

use std::fmt;

use furlong_engine::{Rules, Timeline};

use crate::timing::finish_time;

/// The first two are this close in a photo finish.
pub const PHOTO_FINISH_M: f64 = 0.15;

/// The distance between two runners at the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Margin {
    /// Up to 0.2 m, or 0.12 m under the classic rules.
    Nose,
    /// Called under the classic rules only.
    ShortHead,
    /// Up to 0.4 m.
    Head,
    /// Up to 0.8 m.
    Neck,
    /// From half a length to ten, counted in quarters of a length.
    Quarters(u8),
    /// More than ten lengths.
    Distance,
}

impl Margin {
    /// The call for a gap in metres.
    pub fn of(gap_m: f64, rules: Rules) -> Self {
        const CALLED_QUARTERS: [u8; 17] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 36, 40];
        let quarters = 4.0 * lengths(gap_m, rules);
        match rules {
            Rules::Uma if gap_m <= 0.2 => Self::Nose,
            Rules::Classic if gap_m <= 0.12 => Self::Nose,
            Rules::Classic if gap_m <= 0.24 => Self::ShortHead,
            _ if gap_m <= 0.4 => Self::Head,
            _ if gap_m <= 0.8 => Self::Neck,
            _ if quarters > 42.0 => Self::Distance,
            _ => {
                let error = |called: &u8| (f64::from(*called) - quarters).abs();
                let nearest = CALLED_QUARTERS.into_iter().min_by(|a, b| error(a).total_cmp(&error(b)));
                nearest.map_or(Self::Distance, Self::Quarters)
            }
        }
    }

    /// As a commentator says it after "by": "a neck", "half a length", "2 1/2 lengths".
    pub fn spoken(self) -> String {
        match self {
            Self::Quarters(2) => "half a length".to_owned(),
            Self::Quarters(3) => "three-quarters of a length".to_owned(),
            Self::Quarters(4) => "a length".to_owned(),
            Self::Quarters(_) => format!("{self} lengths"),
            _ => format!("a {self}"),
        }
    }
}

/// As a result board shows it: "neck", "3/4", "1 1/4".
impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Nose => f.pad("nose"),
            Self::ShortHead => f.pad("short head"),
            Self::Head => f.pad("head"),
            Self::Neck => f.pad("neck"),
            Self::Distance => f.pad("distance"),
            Self::Quarters(quarters) => {
                let fraction = ["", "1/4", "1/2", "3/4"][usize::from(quarters % 4)];
                let whole = if quarters < 4 { String::new() } else { (quarters / 4).to_string() };
                f.pad(format!("{whole} {fraction}").trim())
            }
        }
    }
}

/// Metres as lengths.
pub fn lengths(metres: f64, rules: Rules) -> f64 {
    metres / rules.length().to_num::<f64>()
}

/// A race time such as "2:23.4" or "58.72". Like a racecourse clock, it never rounds up.
pub fn clock(seconds: impl Into<f64>, decimals: usize) -> String {
    let per_second = 10u64.pow(decimals as u32);
    // The nudge keeps 83.3, which binary holds as 83.2999..., from showing as 1:23.2.
    let units = ((seconds.into() + 2e-5) * per_second as f64) as u64;
    let (whole, fraction) = (units / per_second, units % per_second);
    let whole = if whole < 60 { whole.to_string() } else { format!("{}:{:02}", whole / 60, whole % 60) };
    if decimals == 0 { whole } else { format!("{whole}.{fraction:0decimals$}") }
}

/// How far `behind` was from the line as `ahead` crossed it: the time between them at her speed.
pub fn finish_gap_m(timeline: &Timeline, ahead: usize, behind: usize) -> Option<f64> {
    let (first, second) = (finish_time(timeline, ahead)?, finish_time(timeline, behind)?);
    let tick = (second / timeline.tick_length.to_num::<f64>()) as u32;
    Some((second - first) * timeline.at(tick)[behind].speed.to_num::<f64>())
}

/// A runner who is home.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finisher {
    /// Her index in gate order.
    pub runner: usize,
    /// Raw seconds.
    pub time: f64,
    /// Metres behind the finisher before her; 0 for the winner.
    pub gap_m: f64,
    /// The call for that gap; the winner has none.
    pub margin: Option<Margin>,
}

/// Everyone who is home so far, winner first.
pub fn finishers(timeline: &Timeline) -> Vec<Finisher> {
    let mut home: Vec<(usize, f64)> = (0..timeline.starters.len())
        .filter_map(|runner| Some((runner, finish_time(timeline, runner)?)))
        .collect();
    home.sort_by_key(|&(runner, _)| match &timeline.outcome {
        Some(outcome) => outcome.runners[runner].place,
        None => timeline.at(timeline.last_tick())[runner].place,
    });
    let finisher = |(index, &(runner, time)): (usize, &(usize, f64))| {
        let gap_m = index.checked_sub(1).and_then(|ahead| finish_gap_m(timeline, home[ahead].0, runner));
        let margin = gap_m.map(|gap_m| Margin::of(gap_m, timeline.rules));
        Finisher { runner, time, gap_m: gap_m.unwrap_or(0.0), margin }
    };
    home.iter().enumerate().map(finisher).collect()
}

/// Whether the first two are too close to call by eye.
pub fn is_photo_finish(finishers: &[Finisher]) -> bool {
    finishers.get(1).is_some_and(|second| second.gap_m < PHOTO_FINISH_M)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sectionals::tests::steady_race;

    #[test]
    fn gaps_are_called_as_on_a_racecourse() {
        let calls = [0.05, 0.3, 0.7, 1.2, 1.9, 2.5, 3.1, 6.3, 11.0, 25.0, 27.0]
            .map(|gap_m| Margin::of(gap_m, Rules::Uma).to_string());
        assert_eq!(
            calls,
            ["nose", "head", "neck", "1/2", "3/4", "1", "1 1/4", "2 1/2", "4", "10", "distance"]
        );
        assert_eq!(Margin::of(0.18, Rules::Uma), Margin::Nose);
        assert_eq!(Margin::of(0.18, Rules::Classic).spoken(), "a short head");
        assert_eq!(Margin::of(24.0, Rules::Classic).spoken(), "10 lengths");
    }

    #[test]
    fn the_clock_never_rounds_up() {
        assert_eq!([clock(119.99, 1), clock(83.3f32, 1), clock(58.729, 2)], ["1:59.9", "1:23.3", "58.72"]);
        assert_eq!([clock(-1.0, 1), clock(61.0, 0)], ["0.0", "1:01"]);
    }

    #[test]
    fn only_those_who_are_home_are_finishers() {
        let mut race = steady_race(1000, &[(19.998, 0.0), (20.0, 0.1), (18.0, 0.2)]);
        race.frames.truncate(3 * 520);
        let home = finishers(&race);
        assert_eq!(home.iter().map(|finisher| finisher.runner).collect::<Vec<_>>(), [1, 0]);
        assert!((home[1].gap_m - 0.1).abs() < 0.005, "{home:?}");
        assert!(is_photo_finish(&home) && !is_photo_finish(&home[..1]));
    }
}
