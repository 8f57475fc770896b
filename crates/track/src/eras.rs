//! Where the courses of another server or another time differ from today's on Global.

use furlong_engine::{Stat, StraightKind};
use serde::Deserialize;

use crate::venue_text::ron_options;
use crate::{Catalogue, Figure, ToGo, Venue, VenueRace, import};

const SOUND: &str = "our own files are sound";

/// What an era states differently for one race.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OtherMarks {
    id: String,
    width: Option<Figure>,
    stats: Option<Vec<Stat>>,
    corners: Option<Vec<(ToGo, ToGo)>>,
    straights: Option<Vec<(ToGo, ToGo, StraightKind)>>,
    slopes: Option<Vec<(ToGo, ToGo, Figure)>>,
}

/// The venues, each of one race, that take the place of Global's on the Japanese server.
pub(crate) fn japan(global: &Catalogue) -> Vec<Venue> {
    let mut venues = remarked(global, include_str!("../../../courses/japan/marks.ron"));
    // Its very shape differs.
    venues.push(Venue::from_ron(include_str!("../../../courses/japan/longchamp.ron")).expect(SOUND));
    venues
}

/// The same for Global before July 2026.
pub(crate) fn early_global(global: &Catalogue) -> Vec<Venue> {
    remarked(global, include_str!("../../../courses/early-global/marks.ron"))
}

fn remarked(global: &Catalogue, file: &str) -> Vec<Venue> {
    let others: Vec<OtherMarks> = ron_options().from_str(file).expect(SOUND);
    let venue_of = |other: OtherMarks| {
        let entry = global.get(&other.id).expect(SOUND);
        let own = entry.race();
        let marks = entry.venue.marks(entry.race()).expect(SOUND);
        let has_other_slopes = other.slopes.is_some();
        let race = VenueRace {
            stats: other.stats.unwrap_or_else(|| own.stats.clone()),
            corners: other.corners.or(Some(marks.corners)),
            straights: other.straights.or(Some(marks.straights)),
            slopes: other.slopes.or(Some(marks.slopes)),
            ..own.clone()
        };
        let mut venue = Venue { races: vec![race], ..Venue::clone(&entry.venue) };
        if let Some((width, finish)) = other.width.zip(venue.way_index(&own.on)) {
            venue.family(finish).into_iter().for_each(|way| venue.ways[way].width = width);
        }
        if has_other_slopes {
            // Only the drawn ground follows. The rules read the marks, which are all stated.
            import::fit_heights(&mut venue).expect(SOUND);
        }
        venue
    };
    others.into_iter().map(venue_of).collect()
}
