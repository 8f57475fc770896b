//! Keeps heights, chutes, starts and marks in their places when the ground under them changes.

use crate::route::Route;
use crate::{Decimal, Form, ToGo, Venue, VenueRace, Way};

/// Ground kept behind a gate on a chute or an open way.
const BEHIND_GATE_M: i32 = 30;

/// Pairs of metres to go, before and after a change, in running order. Points between them keep
/// their share of the way between, and points beyond them their distance.
struct Stretch(Vec<(i32, i32)>);

impl Stretch {
    fn shift(metres: i32) -> Self {
        Self(vec![(0, metres)])
    }

    fn between(before: &Way, after: &Way) -> Self {
        let knots = |way: &Way| {
            let edges = way.bends.iter().flat_map(|bend| [bend.start, bend.end()]);
            [*way.extent().end()].into_iter().chain(edges).chain([*way.extent().start()]).collect::<Vec<_>>()
        };
        Self(knots(before).into_iter().zip(knots(after)).collect())
    }

    fn of(&self, to_go: i32) -> i32 {
        let next = self.0.partition_point(|knot| knot.0 > to_go);
        match (next.checked_sub(1).map(|index| self.0[index]), self.0.get(next)) {
            (Some(far), Some(near)) => near.1 + (to_go - near.0) * (far.1 - near.1) / (far.0 - near.0),
            (Some(knot), None) | (None, Some(&knot)) => to_go + knot.1 - knot.0,
            (None, None) => to_go,
        }
    }
}

impl Venue {
    /// The way and the chutes that join it.
    pub(crate) fn family(&self, way: usize) -> Vec<usize> {
        let belongs = |&member: &usize| match &self.ways[member].form {
            Form::Chute { joins, .. } => member == way || self.way_index(joins) == Some(way),
            _ => member == way,
        };
        (0..self.ways.len()).filter(belongs).collect()
    }

    pub(super) fn rename_way(&mut self, way: usize, name: &str) {
        let old = std::mem::replace(&mut self.ways[way].name, name.to_owned());
        let joins = self.ways.iter_mut().filter_map(|way| match &mut way.form {
            Form::Chute { joins, .. } => Some(joins),
            _ => None,
        });
        let routes = self.races.iter_mut().flat_map(|race| [&mut race.on].into_iter().chain(&mut race.from));
        for mention in joins.chain(routes).filter(|mention| mention.trim().eq_ignore_ascii_case(&old)) {
            name.clone_into(mention);
        }
    }

    /// Puts a way's new bends and length in place. It has as many bends as it had.
    pub(super) fn replace_shape(&mut self, index: usize, shape: Way) {
        let before = self.clone();
        let mut stretches: Vec<_> = self.ways.iter().map(|_| Stretch::shift(0)).collect();
        stretches[index] = Stretch::between(&self.ways[index], &shape);
        self.ways[index] = shape;
        for chute in self.family(index).into_iter().filter(|&member| member != index) {
            let at = *self.ways[chute].extent().start();
            stretches[chute] = Stretch::shift(stretches[index].of(at) - at);
            self.ways[chute].slide(stretches[index].of(at) - at);
        }
        self.follow(&before, &stretches);
    }

    pub(super) fn move_post(&mut self, metres: i32) -> Result<(), String> {
        let before = self.clone();
        for way in &mut self.ways {
            way.slide(metres);
            let last = way.bends.last().map_or(0, |bend| bend.end()).min(*way.extent().start());
            if last < 0 || way.bends.first().is_some_and(|bend| bend.start > *way.extent().end()) {
                return Err("keep the winning post on the home straight".into());
            }
        }
        let stretches: Vec<_> = self.ways.iter().map(|_| Stretch::shift(metres)).collect();
        self.follow(&before, &stretches);
        Ok(())
    }

    /// Moves each way's heights, and each race's own marks, as that way has stretched.
    fn follow(&mut self, before: &Self, stretches: &[Stretch]) {
        for (way, stretch) in self.ways.iter_mut().zip(stretches) {
            let (lap, extent) = (way.lap(), way.extent());
            let end = extent.start() + i32::from(matches!(way.form, Form::Chute { .. }));
            for (to_go, _) in &mut way.heights {
                let moved = stretch.of(*to_go);
                *to_go = lap.map_or(moved.min(*extent.end()).max(end), |lap| moved.rem_euclid(lap.max(1)));
            }
            way.heights.sort_by_key(|point| -point.0);
            way.heights.dedup_by_key(|point| point.0);
        }
        for race in &mut self.races {
            let Ok(route) = Route::of(before, race) else { continue };
            let gate = race.distance * 100;
            let moved = |mark: ToGo| {
                let leg = route.leg_at(mark.get() as f32);
                let later_laps = route.legs.iter().filter(|later| later.offset < leg.offset);
                let offset: i32 = later_laps.map(|later| self.ways[later.way].length()).sum();
                let metres = offset + stretches[leg.way].of(mark.0 / 100 - leg.offset);
                let inside = (1..gate).contains(&mark.0);
                if inside { Decimal((metres * 100 + mark.0 % 100).clamp(0, gate)) } else { mark }
            };
            race.move_marks(moved);
        }
    }

    pub(super) fn set_start(&mut self, race: usize, from: Option<usize>) {
        self.races[race].from = from.map(|way| self.ways[way].name.clone());
        let Some(chute) = from.filter(|&way| self.ways[way].lap().is_none()) else { return };
        if Route::of(self, &self.races[race]).is_err() {
            // The longest round distance that starts on the chute, on the lap that is nearest.
            let top = self.chute_join(&self.races[race]).unwrap_or(0) + self.ways[chute].length();
            self.races[race].distance =
                ((top - BEHIND_GATE_M) / 50 * 50).max(top - self.ways[chute].length());
        }
    }

    /// The race's metres to go where its chute joins the loop, on the lap nearest to its gate.
    fn chute_join(&self, race: &VenueRace) -> Option<i32> {
        let Form::Chute { joins, at, length } = &self.ways[self.way_index(race.from.as_ref()?)?].form else {
            return None;
        };
        let parent = self.way_index(joins)?;
        let finish = self.way_index(&race.on)?;
        let first = if parent == finish { *at } else { at + self.ways[finish].length() };
        let joins = (0..16).map(|laps| first + laps * self.ways[parent].length());
        joins.filter(|join| join + length > 450).min_by_key(|join| (race.distance - join - length / 2).abs())
    }

    /// Lengthens a chute or an open way that a gate has moved off the back of. A gate that has
    /// moved past the front of its chute stands on the loop.
    pub(super) fn mend_starts(&mut self) {
        for index in 0..self.races.len() {
            let race = &self.races[index];
            if Route::of(self, race).is_ok() {
                continue;
            }
            let needed = race.distance - self.chute_join(race).unwrap_or(0);
            let way = self.way_index(race.from.as_ref().unwrap_or(&race.on));
            match way.map(|way| &mut self.ways[way].form) {
                Some(Form::Chute { length, .. } | Form::Open { length }) if needed > 0 => {
                    *length = (*length).max(needed + BEHIND_GATE_M);
                }
                _ => self.races[index].from = None,
            }
        }
    }
}

impl Way {
    /// Adds to the metres to go of its bends and its join.
    fn slide(&mut self, metres: i32) {
        self.bends.iter_mut().for_each(|bend| bend.start += metres);
        match &mut self.form {
            Form::Chute { at: moving, .. } | Form::Open { length: moving } => *moving += metres,
            Form::Loop { .. } => {}
        }
    }
}

impl VenueRace {
    /// Moves both ends of each mark that the race states, and drops any that shrinks to nothing.
    fn move_marks(&mut self, moved: impl Fn(ToGo) -> ToGo) {
        let survives = |start: &mut ToGo, end: &mut ToGo| {
            (*start, *end) = (moved(*start), moved(*end));
            start > end
        };
        self.corners.iter_mut().for_each(|marks| marks.retain_mut(|(start, end)| survives(start, end)));
        self.straights.iter_mut().for_each(|marks| marks.retain_mut(|(start, end, _)| survives(start, end)));
        self.slopes.iter_mut().for_each(|marks| marks.retain_mut(|(start, end, _)| survives(start, end)));
        self.narrows.take_if(|(start, end, _)| !survives(start, end));
    }
}
