//! Real keyframes, rounded into bends and heights so that the rules and the picture both follow them.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::Deserialize;

use super::Imported;
use crate::{
    Catalogue, Decimal, Entry, Form, Hand, KEYFRAMES, Role, TrackError, Venue, VenueRace, Way, WayBend,
};

/// The metres of course in each bend and between heights.
const PIECE_M: i32 = 20;

/// The game's keyframes, by course id.
pub type SurveyTable = BTreeMap<String, Survey>;

/// One course's 1001 positions, in Unity's left-handed axes. Its rotations follow from them, and are not read.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Survey {
    /// In metres.
    pub value_x: Vec<f64>,
    /// The heights.
    pub value_y: Vec<f64>,
    /// In metres.
    pub value_z: Vec<f64>,
}

/// Gives courses of `known` the line of their keyframes. Their marks stay as they are.
pub fn fit_surveys(table: &SurveyTable, known: &Catalogue) -> Imported {
    let mut imported = Imported::default();
    for (id, survey) in table {
        let is_safe = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let Some(entry) = known.entries().iter().find(|entry| entry.id == *id && is_safe) else {
            imported.refuse(id, "no course has this id: import a course_data.json that lists it first");
            continue;
        };
        match survey.venue(entry) {
            Ok(venue) if venue == *entry.venue => imported.unchanged += 1,
            Ok(venue) => imported.venues.push((id.clone(), venue)),
            Err(error) => imported.refuse(id, error),
        }
    }
    imported
}

impl Survey {
    fn venue(&self, entry: &Entry) -> Result<Venue, TrackError> {
        let refuse = |problem: String| Err(TrackError::broken("its keyframes", problem));
        let axes = [&self.value_x, &self.value_y, &self.value_z];
        if axes.iter().any(|axis| axis.len() != KEYFRAMES || axis.iter().any(|value| !value.is_finite())) {
            return refuse(format!("valueX, valueY and valueZ must each hold {KEYFRAMES} numbers"));
        }
        let known = entry.track()?;
        let distance = entry.race().distance;
        let points: Vec<_> =
            self.value_x.iter().zip(&self.value_z).map(|(&x, &z)| DVec2::new(x, z)).collect();
        let chords: Vec<DVec2> = points.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let length: f64 = chords.iter().map(|chord| chord.length()).sum();
        // The game's lines run a few percent long or short of their race.
        let scale = length / f64::from(distance);
        if !(0.85..=1.15).contains(&scale) || chords.contains(&DVec2::ZERO) {
            return refuse(format!(
                "they cover {length:.0} m: a race of {distance} m needs an even line of about that"
            ));
        }
        let inward = if entry.venue.hand == Hand::Left { 1.0 } else { -1.0 };
        let mut turned = 0.0;
        let turns = chords.windows(2).map(|pair| {
            turned += inward * libm::atan2(pair[0].perp_dot(pair[1]), pair[0].dot(pair[1]));
            turned
        });
        let headings: Vec<f64> = [0.0].into_iter().chain(turns).collect();
        if headings[headings.len() - 1] < -1.0 {
            return refuse("they turn against the course's hand: check that the id is right".into());
        }
        let frame = |to_go: i32| f64::from(distance - to_go) / f64::from(distance) * (KEYFRAMES - 1) as f64;
        let millidegrees =
            |to_go: i32| (sample(&headings, frame(to_go) - 0.5).to_degrees() * 1000.0).round() as i32;
        let edges: Vec<i32> =
            [distance].into_iter().chain((0..=distance / PIECE_M - 1).rev().map(|n| n * PIECE_M)).collect();
        let bends = edges.windows(2).map(|edge| WayBend {
            start: edge[0],
            length: edge[0] - edge[1],
            angle: millidegrees(edge[1]) - millidegrees(edge[0]),
            role: Role::Unmarked,
        });
        let height = |to_go: i32| (sample(&self.value_y, frame(to_go)) - self.value_y[KEYFRAMES - 1]) / scale;
        let way = Way {
            form: Form::Open { length: distance + 50 },
            bends: bends.filter(|bend| bend.angle != 0).collect(),
            heights: edges
                .iter()
                .map(|&to_go| (to_go, Decimal::nearest(height(to_go).clamp(-1e3, 1e3))))
                .collect(),
            ..known.finishing_way().clone()
        };
        let marks = entry.venue.marks(entry.race())?;
        let race = VenueRace {
            id: Some(entry.id.clone()),
            from: None,
            corners: Some(marks.corners),
            straights: Some(marks.straights),
            slopes: Some(marks.slopes),
            ..entry.race().clone()
        };
        let venue =
            Venue { ways: vec![way], races: vec![race], name: entry.venue.name.clone(), ..*entry.venue };
        venue.pick(None)?;
        Ok(venue)
    }
}

/// The value between two entries, held at the ends.
fn sample(values: &[f64], at: f64) -> f64 {
    let at = at.clamp(0.0, (values.len() - 1) as f64);
    let index = (at as usize).min(values.len() - 2);
    values[index] + (values[index + 1] - values[index]) * (at - index as f64)
}
