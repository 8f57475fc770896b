//! The limits on a venue's figures. Everything else in the crate relies on them.

use std::collections::BTreeSet;

use furlong_engine::{COURSE_DISTANCES_M, MAX_MARKS};

use crate::route::Route;
use crate::{Form, TrackError, Venue, VenueRace, Way};

pub const MAX_WAYS: usize = 24;
pub const MAX_NAME_CHARACTERS: usize = 60;
pub const MAX_RACES: usize = 100;
/// The most bends, and the most heights, on one way.
pub const MAX_POINTS: usize = 400;
pub const MIN_LAP_M: i32 = 400;
pub const MAX_WAY_M: i32 = 8000;
pub const MIN_BEND_M: i32 = 10;
pub const MAX_HEIGHT_MM: i32 = 200_000;

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem()) }
}

impl Venue {
    /// Refuses figures that are out of range or out of order, and names that lead nowhere.
    pub fn check_figures(&self) -> Result<(), TrackError> {
        if !(1..=MAX_WAYS).contains(&self.ways.len()) || !(1..=MAX_RACES).contains(&self.races.len()) {
            let problem = format!("give it 1 to {MAX_WAYS} ways and 1 to {MAX_RACES} races");
            return Err(TrackError::broken(&self.name, problem));
        }
        let ways = self.ways.iter().map(|way| &way.name);
        let races = self.races.iter().flat_map(|race| race.id.iter().chain(&race.name));
        let is_unruly =
            |name: &String| name.chars().count() > MAX_NAME_CHARACTERS || name.contains(char::is_control);
        if [&self.name].into_iter().chain(ways).chain(races).any(is_unruly) {
            let problem = format!("keep each name and id to one line of {MAX_NAME_CHARACTERS} characters");
            return Err(TrackError::broken("the venue", problem));
        }
        for (index, way) in self.ways.iter().enumerate() {
            let place = || format!("{}, way \"{}\"", self.name, way.name);
            self.check_way(index, way).map_err(|problem| TrackError::broken(place(), problem))?;
        }
        let mut ids = BTreeSet::new();
        for race in &self.races {
            if !ids.insert(self.race_id(race).to_lowercase()) {
                let problem = "another race has its id: give it another distance, or an id of its own";
                return Err(TrackError::broken(self.race_name(race), problem));
            }
            self.check_race(race).map_err(|problem| TrackError::broken(self.race_name(race), problem))?;
        }
        Ok(())
    }

    fn check_way(&self, index: usize, way: &Way) -> Result<(), String> {
        require(self.way_index(&way.name) == Some(index), || "give it a name of its own".into())?;
        match &way.form {
            Form::Loop { lap, inset } => {
                require((MIN_LAP_M..=MAX_WAY_M).contains(lap), || {
                    format!("a lap of {lap} m is out of range: make it {MIN_LAP_M} to {MAX_WAY_M} m")
                })?;
                require((-500..=500).contains(inset), || "keep its inset within 500 m".into())?;
            }
            Form::Chute { length, .. } | Form::Open { length } => {
                require((1..=MAX_WAY_M).contains(length), || {
                    format!("a length of {length} m is out of range: make it 1 to {MAX_WAY_M} m")
                })?;
            }
        }
        if let Form::Chute { joins, at, .. } = &way.form {
            let lap = self.way_index(joins).and_then(|parent| match self.ways[parent].form {
                Form::Loop { lap, .. } => Some(lap),
                _ => None,
            });
            let lap = lap.ok_or_else(|| format!("it joins \"{joins}\": name one of the loops instead"))?;
            require((0..lap).contains(at), || format!("make it join with under {lap} m to go, not {at}"))?;
        }
        require((5_000..=40_000).contains(&way.width.0), || {
            format!(
                "a width of {} is out of range: make it 0.5 to 4 course widths of 11.25 m",
                way.width.get()
            )
        })?;
        require(way.bends.len().max(way.heights.len()) <= MAX_POINTS, || {
            format!("keep to {MAX_POINTS} bends and {MAX_POINTS} heights")
        })?;

        let (end, beginning) = way.extent().into_inner();
        let mut free_from = beginning;
        for (bend, number) in way.bends.iter().zip(1..) {
            require((end..=free_from).contains(&bend.start), || {
                format!("bend {number} starts with {} m to go: make that {end} to {free_from} m", bend.start)
            })?;
            require((MIN_BEND_M..=bend.start - end).contains(&bend.length), || {
                format!("make bend {number} {MIN_BEND_M} m or longer, and end it with {end} m or more to go")
            })?;
            require((1..=360_000).contains(&bend.angle.unsigned_abs()), || {
                format!("give bend {number} an angle of 1 to 360000 millidegrees, to either side")
            })?;
            free_from = bend.end();
        }
        // A loop's two ends are one point, and a chute ends at the height of its loop.
        let mut free_from = beginning - i32::from(way.lap().is_some());
        let end = end + i32::from(matches!(way.form, Form::Chute { .. }));
        for &(to_go, height) in &way.heights {
            require((end..=free_from).contains(&to_go), || {
                format!("the height at {to_go} m to go is out of order: move it to {end} to {free_from} m")
            })?;
            require(height.0.abs() <= MAX_HEIGHT_MM, || "keep heights within 200 m of the post".into())?;
            free_from = to_go - 1;
        }
        Ok(())
    }

    fn check_race(&self, race: &VenueRace) -> Result<(), String> {
        let in_range = |metres: i32| u32::try_from(metres).is_ok_and(|m| COURSE_DISTANCES_M.contains(&m));
        require(in_range(race.distance), || {
            format!("a distance of {} m is out of range: make it 400 to 6000 m", race.distance)
        })?;
        let mut points = race.turf_start.iter().chain(&race.move_lane_point);
        require(points.all(|point| (0..=race.distance).contains(point)), || {
            "keep turf_start and move_lane_point between the gate and the post".into()
        })?;
        require(race.times.is_none_or(|(least, most)| 0 < least.0 && least <= most), || {
            "give its times as the least, then the most, in seconds".into()
        })?;
        let counts = [
            race.corners.as_ref().map(Vec::len),
            race.straights.as_ref().map(Vec::len),
            race.slopes.as_ref().map(Vec::len),
        ];
        require(counts.iter().flatten().all(|&count| count <= MAX_MARKS), || {
            format!("keep to {MAX_MARKS} marks of each kind")
        })?;
        Route::of(self, race).map(drop)
    }
}
