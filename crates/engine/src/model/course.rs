use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Stat;
use crate::RaceError;
use crate::units::{Centimetres, Fixed, Metres, TenThousandths, Widths, from_ten_thousandths};

/// How long a race can be.
pub const COURSE_DISTANCES_M: RangeInclusive<u32> = 400..=6000;
/// The most corners, straights, slopes or bends that a course may have, of each.
pub const MAX_MARKS: usize = 1000;

word_enum!(Surface { #[default] Turf = 1, Dirt });
word_enum! {
    /// Which way the course goes round.
    Turn { #[default] Right = 1, Left, StraightRight, StraightLeft }
}
word_enum! {
    /// Which straight it is: before the stand, at the back, or a false one.
    StraightKind { #[default] Stand = 1, Back, False }
}
word_enum! {
    /// The class of a distance, which aptitudes and skills go by.
    DistanceType { #[default] Sprint = 1, Mile, Medium, Long }
}
word_enum! {
    /// Where the starting stalls have a gap.
    GateSpacing { #[default] AfterNinth = 1, Even, AfterThirteenth, AfterFourteenth, AfterEighth }
}
word_enum! {
    /// The four parts of a race, which change at 1/6, 2/3 and 5/6 of its distance.
    Phase { #[default] Early = 0, Mid, Late, Last }
}

/// A stretch of the course, measured from the start. It may reach outside the race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// From the start of the race.
    pub start: Centimetres,
    /// Past `start`.
    pub end: Centimetres,
}

/// A stretch that the rules read as straight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Straight {
    /// Where it lies.
    pub span: Span,
    /// Which one it is.
    pub kind: StraightKind,
}

/// A stretch that the rules read as uphill or downhill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slope {
    /// Where it lies.
    pub span: Span,
    /// Of a percent: 15,000 climbs 1.5 m in 100. Negative is downhill.
    pub gradient: TenThousandths,
}

/// A stretch of even curvature. A bend that eases in and out is several of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bend {
    /// Where it lies.
    pub span: Span,
    /// Positive turns towards the inner rail, on either hand.
    pub angle_millidegrees: i32,
}

/// A stretch where the widest lane shrinks to a share of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Narrowing {
    /// Where it lies.
    pub span: Span,
    /// How far out a runner can go there.
    pub share: TenThousandths,
    /// The share that is left from its end to the line, where the track does not widen fully again.
    #[serde(default)]
    pub share_after: Option<TenThousandths>,
}

/// The range, in seconds, that the winner's shown time is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownTimeBounds {
    /// The quickest, in seconds.
    pub min: TenThousandths,
    /// The slowest, in seconds.
    pub max: TenThousandths,
}

/// A course as the rules read it: its marks, and the bends of its venue. Lists are in running order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Course {
    /// What a race card calls it, such as `10606`.
    pub id: String,
    /// What people call it.
    pub name: String,
    /// The venue's number, which skills test; 0 for a venue that the game lacks.
    pub track_id: u32,
    /// From the gate to the line.
    pub distance_m: u32,
    /// Turf or dirt.
    pub surface: Surface,
    /// Its hand.
    pub turn: Turn,
    /// The widest lane, in course widths.
    pub lane_max: TenThousandths,
    /// The stats that earn a bonus to speed here.
    pub threshold_stats: Vec<Stat>,
    /// What the scoreboard keeps the winner's time within.
    pub shown_time: Option<ShownTimeBounds>,
    /// In order. Skills and the extra lane go by these marks.
    pub corners: Vec<Span>,
    /// In order.
    pub straights: Vec<Straight>,
    /// In order.
    pub slopes: Vec<Slope>,
    /// In order. Ground is lost on these.
    pub bends: Vec<Bend>,
    /// Where the track is less wide.
    pub narrowing: Option<Narrowing>,
    /// Without one, the start of the first corner serves.
    pub move_lane_point: Option<Centimetres>,
    /// Where the dirt begins in a dirt race that starts on turf.
    pub dirt_from: Option<Centimetres>,
    /// How the gates stand across the track.
    pub gate_spacing: GateSpacing,
    /// What `is_tight_track` tests.
    pub tight: bool,
}

impl Course {
    /// From the gate to the line.
    pub fn distance(&self) -> Metres {
        Fixed::from_num(self.distance_m)
    }

    /// How far from the rail a runner may go, where the track is not narrowed.
    pub fn widest_lane(&self) -> Widths {
        from_ten_thousandths(self.lane_max)
    }

    /// Which aptitude it calls on.
    pub fn distance_type(&self) -> DistanceType {
        match self.distance_m {
            ..=1400 => DistanceType::Sprint,
            1401..=1800 => DistanceType::Mile,
            1801..=2400 => DistanceType::Medium,
            _ => DistanceType::Long,
        }
    }

    /// Where the section of this index, of 24 counted from 0, begins.
    pub fn section_start(&self, index: usize) -> Metres {
        self.distance() * index as i64 / 24
    }

    /// Where a phase begins.
    pub fn phase_start(&self, phase: Phase) -> Metres {
        self.section_start([0, 4, 16, 20][phase as usize])
    }

    /// The number, 1 to 4, of `corners[index]`. The last corner is 4.
    pub fn corner_number(&self, index: usize) -> u8 {
        4 - ((self.corners.len() - 1 - index) % 4) as u8
    }

    /// Refuses figures that the rules cannot run.
    pub fn check(&self) -> Result<(), RaceError> {
        let fail = |problem: &str| Err(RaceError::Course(problem.to_owned()));
        if !COURSE_DISTANCES_M.contains(&self.distance_m) {
            return fail(&format!("{} m is out of range: make it 400 to 6000 m", self.distance_m));
        }
        if !(5_000..=40_000).contains(&self.lane_max) {
            return fail("make the track 0.5 to 4 course widths (5.7 to 45 m) wide");
        }
        let counts = [self.corners.len(), self.straights.len(), self.slopes.len(), self.bends.len()];
        if counts.iter().any(|&count| count > MAX_MARKS) || self.threshold_stats.len() > 5 {
            return fail("keep to 1000 marks of each kind and 5 threshold stats");
        }
        let mut spans = (self.corners.iter().copied())
            .chain(self.straights.iter().map(|straight| straight.span))
            .chain(self.slopes.iter().map(|slope| slope.span))
            .chain(self.bends.iter().map(|bend| bend.span))
            .chain(self.narrowing.map(|narrowing| narrowing.span));
        if spans.any(|span| span.start >= span.end || span.start < -1_000_000 || span.end > 2_000_000) {
            return fail("every mark must end after it starts, within 10 km of the race");
        }
        if self.slopes.iter().any(|slope| slope.gradient.unsigned_abs() > 200_000) {
            return fail("keep slopes within 20 %");
        }
        // 115 millidegrees a centimetre is a radius of 5 m.
        let too_tight = |bend: &Bend| {
            i64::from(bend.angle_millidegrees).abs() > 115 * i64::from(bend.span.end - bend.span.start)
        };
        if self.bends.iter().any(too_tight) {
            return fail("give every bend a radius of 5 m or more");
        }
        let mut shares = self.narrowing.iter().flat_map(|it| [Some(it.share), it.share_after]).flatten();
        if shares.any(|share| !(1_000..=10_000).contains(&share)) {
            return fail("a narrowing must keep 10 to 100 % of the width");
        }
        Ok(())
    }
}
