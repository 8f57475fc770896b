//! A second loop, made from the first.

use furlong_engine::Surface;

use super::Wish;
use crate::soundness::MIN_BEND_M;
use crate::{Form, Venue, VenueRace, Way};

/// Between the rails of two loops that lie side by side.
const GAP_M: i32 = 5;
/// How much longer an outer loop starts out, in percent.
const OUTER_EXTRA_PERCENT: i32 = 15;

/// Where a second loop lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopPlace {
    /// Side by side with the first, in its infield, on the other surface.
    Inside,
    /// A longer way round on the same surface, which shares the first's winning post.
    Outer,
}

impl Venue {
    pub(super) fn add_loop(&mut self, first: usize, place: LoopPlace) -> Result<(), String> {
        let model = self.ways[first].clone();
        let Form::Loop { lap, inset } = model.form else {
            return Err("choose a loop for the second one to follow".into());
        };
        let (way, wish) = match place {
            LoopPlace::Inside => (inside(&model, inset)?, None),
            LoopPlace::Outer => {
                let longer = Wish::Length(lap + lap * OUTER_EXTRA_PERCENT / 100);
                (Way { name: "outer".into(), ..model }, Some(longer))
            }
        };
        let numbered = (2..).map(|number| format!("{} {number}", way.name));
        let name = [way.name.clone()].into_iter().chain(numbered).find(|name| self.way_index(name).is_none());
        let name = name.unwrap_or_default();
        let index = self.ways.len();
        self.ways.push(Way { name: name.clone(), ..way });
        self.reshape(index, wish)?;
        // From the back straight, or wherever else the longest straight but the last begins.
        let added = &self.ways[index];
        let straights = added.bends.windows(2).map(|pair| (pair[0].end() - pair[1].start, pair[0].end()));
        let distance = straights.max().map_or(0, |(_, start)| (start - 25) / 50 * 50).clamp(400, 6000);
        self.races.push(VenueRace { distance, on: name, ..VenueRace::default() });
        Ok(())
    }
}

/// The same straights, joined by bends about the same centres.
fn inside(model: &Way, inset: i32) -> Result<Way, String> {
    let by_m = model.width_m().ceil() as i32 + GAP_M;
    let mut way = model.clone();
    let mut lost_m = 0;
    for bend in way.bends.iter_mut().rev() {
        let shorter_m = (bend.radians() * f64::from(by_m)).round() as i32;
        lost_m += shorter_m;
        bend.start -= lost_m;
        bend.length -= shorter_m;
        if bend.length < MIN_BEND_M {
            return Err("its bends are too tight for a loop inside it: open them first".into());
        }
    }
    let lap = model.length() - lost_m;
    way.heights.iter_mut().for_each(|(to_go, _)| *to_go = *to_go * lap / model.length());
    way.heights.dedup_by_key(|point| point.0);
    let surface = if model.surface == Surface::Turf { Surface::Dirt } else { Surface::Turf };
    Ok(Way { name: surface.to_string(), form: Form::Loop { lap, inset: inset + by_m }, surface, ..way })
}
