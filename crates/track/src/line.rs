//! A way's inner rail, metre by metre, on a plan whose X runs up the home straight and whose Y
//! points to the infield.

use glam::DVec2;

use crate::easing::{self, EASE_REACH_M};
use crate::marks::height_mm;
use crate::venue::radians;
use crate::{Form, Venue, Way};

/// Changes of gradient are rounded off over this many metres each side.
const CREST_M: i32 = 12;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Station {
    pub position: DVec2,
    /// Radians turned from the home straight, towards the infield.
    pub heading: f64,
    pub curvature: f64,
    pub height: f64,
    pub gradient: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// One a metre, back from the way's end.
    stations: Vec<Station>,
    end: i32,
    closed: bool,
    /// How far a loop, as its figures stand, misses its own beginning.
    pub gap_m: f64,
}

pub(crate) fn direction(heading: f64) -> DVec2 {
    DVec2::new(libm::cos(heading), libm::sin(heading))
}

impl Line {
    /// `parent` is the line of the loop that a chute joins.
    pub fn new(venue: &Venue, way: &Way, parent: Option<&Line>) -> Self {
        let (end, beginning) = way.extent().into_inner();
        let mut here = match (&way.form, parent) {
            (Form::Chute { at, .. }, Some(parent)) => parent.at(f64::from(*at)),
            (Form::Loop { inset, .. }, _) => {
                // A bend may be easing at the post. The home straight keeps its direction all the same.
                let bare = Way { form: Form::Open { length: beginning }, ..way.clone() };
                let turned = |from, to| easing::turning_left(&bare, from) - easing::turning_left(&bare, to);
                let eased = turned(beginning + EASE_REACH_M, beginning) - turned(0, -EASE_REACH_M);
                let position = DVec2::new(0.0, f64::from(*inset));
                Station { position, heading: radians(eased.into()), ..Station::default() }
            }
            _ => Station::default(),
        };
        let mut stations = Vec::with_capacity(way.length() as usize + 1);
        for step in easing::steps(way, beginning, end).iter().rev() {
            here.curvature = radians(step.millidegrees.into()) / f64::from(step.start - step.end);
            for _ in step.end..step.start {
                stations.push(here);
                here.position -= direction(here.heading - here.curvature / 2.0);
                here.heading -= here.curvature;
            }
        }
        stations.push(here);

        let closed = way.lap().is_some();
        let gap = if closed { here.position - stations[0].position } else { DVec2::ZERO };
        let length = f64::from(way.length());
        let profile = venue.profile(way);
        let join_height = stations[0].height;
        let heights: Vec<i32> = (end - CREST_M..=beginning + CREST_M)
            .map(|to_go| height_mm(&profile, way.lap().map_or(to_go, |lap| to_go.rem_euclid(lap))))
            .collect();
        let mut sum: i32 = heights[..2 * CREST_M as usize].iter().sum();
        for (index, station) in stations.iter_mut().enumerate() {
            let ahead = heights[index];
            let behind = heights[index + 2 * CREST_M as usize];
            sum += behind;
            station.height = f64::from(sum) / f64::from(2 * CREST_M + 1) / 1000.0;
            station.gradient = f64::from(ahead - behind) / f64::from(2 * CREST_M) / 1000.0;
            sum -= ahead;
            // Rounding leaves a centimetre or so, which the whole lap shares.
            station.position -= gap * index as f64 / length;
        }
        if parent.is_some() {
            // The loop and the chute round the join off differently, and must still meet.
            let step = join_height - stations[0].height;
            for (station, metres) in stations.iter_mut().zip(0..2 * CREST_M) {
                station.height += step * (1.0 - f64::from(metres) / f64::from(2 * CREST_M));
            }
        }
        Self { stations, end, closed, gap_m: gap.length() }
    }

    /// A loop goes round again beyond its ends, and any other way runs on straight and level.
    pub fn at(&self, to_go: f64) -> Station {
        let length = (self.stations.len() - 1) as f64;
        let back = if self.closed { to_go.rem_euclid(length) } else { to_go - f64::from(self.end) };
        let within = back.clamp(0.0, length);
        let index = (within as usize).min(self.stations.len() - 2);
        let near = self.stations[index];
        let far = self.stations[index + 1];
        let share = within - index as f64;
        let mix = |near: f64, far: f64| near + (far - near) * share;
        let mut station = Station {
            position: near.position.lerp(far.position, share),
            heading: mix(near.heading, far.heading),
            curvature: near.curvature,
            height: mix(near.height, far.height),
            gradient: mix(near.gradient, far.gradient),
        };
        if back != within {
            station.position -= direction(station.heading) * (back - within);
            (station.curvature, station.gradient) = (0.0, 0.0);
        }
        station
    }
}
