//! The venue file. Every position in it counts metres to go, back from the winning post.

use std::ops::RangeInclusive;

use furlong_engine::units::COURSE_WIDTH;
use furlong_engine::{GateSpacing, Stat, StraightKind, Surface};
use serde::{Deserialize, Serialize};

use crate::Decimal;
use crate::catalogue::words;

/// A whole lap, in the millidegrees of [`WayBend::angle`].
pub const FULL_TURN: i32 = 360_000;

/// Metres to go to the winning post, exact to the centimetre.
pub type ToGo = Decimal<100>;
/// Metres above the winning post, exact to the millimetre.
pub type Height = Decimal<1000>;
/// A width in course widths, a gradient in percent, a share, or seconds.
pub type Figure = Decimal<10_000>;

/// A racecourse: its ground, and the races run on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Venue {
    /// Of the format.
    pub version: u32,
    /// Such as "Tokyo".
    pub name: String,
    /// The game's number for the venue, which skills test.
    #[serde(default, skip_serializing_if = "is_default")]
    pub number: u32,
    /// The way that every race turns.
    pub hand: Hand,
    /// How its starting stalls are spaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gates: GateSpacing,
    /// [`Venue::scenery`] says what stands in for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenery: Option<crate::scenery::Scenery>,
    /// Its loops, chutes and open lines.
    pub ways: Vec<Way>,
    /// The courses that are run on them.
    pub races: Vec<VenueRace>,
}

/// The way that the field turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    /// Clockwise.
    #[default]
    Right,
    /// Anticlockwise.
    Left,
}

/// One strip of racing ground, measured along its inner rail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Way {
    /// What races and chutes name it by.
    pub name: String,
    /// Its kind and length.
    pub form: Form,
    /// Turf or dirt.
    pub surface: Surface,
    /// The widest lane, in course widths of 11.25 m.
    pub width: Figure,
    /// Whether skills count it as a tight track.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tight: bool,
    /// In running order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bends: Vec<WayBend>,
    /// Metres to go and the height there, in running order. The ground runs evenly between them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heights: Vec<(i32, Height)>,
}

/// Whether a way is a loop, a chute or an open line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "FormKeys", try_from = "FormKeys")]
pub enum Form {
    /// A closed lap. It passes the post `inset` metres towards the infield.
    Loop {
        /// In metres.
        lap: i32,
        /// In metres.
        inset: i32,
    },
    /// A starting spur, which runs into the loop `joins` with `at` metres of that loop to go.
    Chute {
        /// A way's name.
        joins: String,
        /// In metres.
        at: i32,
        /// In metres.
        length: i32,
    },
    /// A line that ends at the post.
    Open {
        /// In metres.
        length: i32,
    },
}

/// A file tells the form by the keys that it gives.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FormKeys {
    #[serde(skip_serializing_if = "is_default")]
    lap: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    inset: i32,
    #[serde(skip_serializing_if = "is_default")]
    joins: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    at: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    length: Option<i32>,
}

impl From<Form> for FormKeys {
    fn from(form: Form) -> Self {
        match form {
            Form::Loop { lap, inset } => Self { lap: Some(lap), inset, ..Self::default() },
            Form::Chute { joins, at, length } => {
                Self { joins: Some(joins), at: Some(at), length: Some(length), ..Self::default() }
            }
            Form::Open { length } => Self { length: Some(length), ..Self::default() },
        }
    }
}

impl TryFrom<FormKeys> for Form {
    type Error = &'static str;

    fn try_from(keys: FormKeys) -> Result<Self, Self::Error> {
        match (keys.lap, keys.inset, keys.joins, keys.at, keys.length) {
            (Some(lap), inset, None, None, None) => Ok(Self::Loop { lap, inset }),
            (None, 0, Some(joins), Some(at), Some(length)) => Ok(Self::Chute { joins, at, length }),
            (None, 0, None, None, Some(length)) => Ok(Self::Open { length }),
            _ => Err(
                "give a loop its `lap`, a chute its `joins`, `at` and `length`, and an open way its `length` alone",
            ),
        }
    }
}

/// A stretch of even turning, before it is eased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WayBend {
    /// Metres to go where it begins.
    pub start: i32,
    /// In metres.
    pub length: i32,
    /// In millidegrees. Positive turns towards the inner rail.
    pub angle: i32,
    /// What the rules count it as.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
}

/// What the rules call a bend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A corner begins here.
    #[default]
    Corner,
    /// The corner before it goes on, at another radius.
    Continues,
    /// It is neither a corner nor a straight.
    Unmarked,
}

/// A race at a venue. Marks that it leaves out are derived from the shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[serde(rename = "Race")]
pub struct VenueRace {
    /// Without one, the venue's name and the distance serve: `longmarsh-1600`.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// Without one, it is named after its venue, surface and distance.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// In metres.
    pub distance: i32,
    /// The loop or open way on which it finishes.
    pub on: String,
    /// The chute on which it starts, or the loop of every lap but the last.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<String>,
    /// The threshold stats.
    #[serde(skip_serializing_if = "is_default")]
    pub stats: Vec<Stat>,
    /// The least and the most seconds shown for the winner.
    #[serde(skip_serializing_if = "is_default")]
    pub times: Option<(Figure, Figure)>,
    /// Where each begins and ends.
    #[serde(skip_serializing_if = "is_default")]
    pub corners: Option<Vec<(ToGo, ToGo)>>,
    /// Where each begins and ends, and which it is.
    #[serde(skip_serializing_if = "is_default")]
    pub straights: Option<Vec<(ToGo, ToGo, StraightKind)>>,
    /// Each with its gradient in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub slopes: Option<Vec<(ToGo, ToGo, Figure)>>,
    /// Where the widest lane shrinks, and the share that it keeps.
    #[serde(skip_serializing_if = "is_default")]
    pub narrows: Option<(ToGo, ToGo, Figure)>,
    /// The share that it has from there to the post, where it does not widen fully again.
    #[serde(skip_serializing_if = "is_default")]
    pub after_narrows: Option<Figure>,
    /// The metres of turf at the start of a dirt race.
    #[serde(skip_serializing_if = "is_default")]
    pub turf_start: Option<i32>,
    /// Metres from the gate, where it is not the first corner.
    #[serde(skip_serializing_if = "is_default")]
    pub move_lane_point: Option<i32>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Venue {
    /// The index of the way with this name.
    pub fn way_index(&self, name: &str) -> Option<usize> {
        self.ways.iter().position(|way| way.name.eq_ignore_ascii_case(name.trim()))
    }

    /// Its name in lower case with hyphens, which is safe as a file name.
    pub fn slug(&self) -> String {
        let words = words(&self.name);
        if words.is_empty() { "course".to_owned() } else { words.join("-") }
    }

    /// What a race card calls this race.
    pub fn race_id(&self, race: &VenueRace) -> String {
        race.id.clone().unwrap_or_else(|| {
            let has_twin =
                self.races.iter().any(|other| other.distance == race.distance && other.on != race.on);
            let way = words(&race.on).into_iter().filter(|_| has_twin);
            [self.slug(), race.distance.to_string()].into_iter().chain(way).collect::<Vec<_>>().join("-")
        })
    }

    /// Such as `Niigata turf 2000 inner`. The way is named unless it is called after its surface.
    pub fn race_name(&self, race: &VenueRace) -> String {
        race.name.clone().unwrap_or_else(|| {
            let way = self.way_index(&race.on).map(|way| &self.ways[way]);
            let plain = format!("{} {} {}", self.name, self.race_surface(race), race.distance);
            match way.filter(|way| way.name.parse::<Surface>().is_err()) {
                Some(way) => format!("{plain} {}", way.name),
                None => plain,
            }
        })
    }

    /// That of the way on which the race finishes.
    pub fn race_surface(&self, race: &VenueRace) -> Surface {
        self.way_index(&race.on).map(|way| self.ways[way].surface).unwrap_or_default()
    }
}

impl Way {
    /// The metres to go that it covers, from its end to its beginning.
    pub fn extent(&self) -> RangeInclusive<i32> {
        match self.form {
            Form::Loop { lap: length, .. } | Form::Open { length } => 0..=length,
            Form::Chute { at, length, .. } => at..=at + length,
        }
    }

    /// In metres. A loop's is its lap.
    pub fn length(&self) -> i32 {
        self.extent().end() - self.extent().start()
    }

    /// The lap of a loop.
    pub fn lap(&self) -> Option<i32> {
        matches!(self.form, Form::Loop { .. }).then(|| self.length())
    }

    /// Its widest lane, in metres.
    pub fn width_m(&self) -> f32 {
        self.width.get() as f32 * COURSE_WIDTH.to_num::<f32>()
    }

    /// The run from the last bend to its end.
    pub fn home_straight(&self) -> i32 {
        self.bends.last().map_or(*self.extent().end(), WayBend::end) - self.extent().start()
    }
}

impl WayBend {
    /// Metres to go where it ends.
    pub fn end(&self) -> i32 {
        self.start - self.length
    }

    /// How far it turns.
    pub fn radians(&self) -> f64 {
        radians(self.angle.into())
    }

    /// Before it is eased.
    pub fn radius_m(&self) -> f64 {
        f64::from(self.length) / self.radians().abs()
    }
}

pub(crate) fn radians(millidegrees: f64) -> f64 {
    (millidegrees / 1000.0).to_radians()
}
