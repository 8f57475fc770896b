//! Which ground a race runs over.

use crate::{Form, Venue, VenueRace};

/// A part of a race that lies on one way, within one lap of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leg {
    pub way: usize,
    /// The race's metres to go where the leg begins and ends.
    pub start: i32,
    pub end: i32,
    /// The race's metres to go, less the way's.
    pub offset: i32,
}

/// A race's legs, in running order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    pub legs: Vec<Leg>,
}

impl Route {
    /// Lays the race out back from the post. The error says what to change.
    pub fn of(venue: &Venue, race: &VenueRace) -> Result<Self, String> {
        let find = |name: &str| {
            venue.way_index(name).ok_or_else(|| {
                let names: Vec<_> = venue.ways.iter().map(|way| format!("\"{}\"", way.name)).collect();
                format!("no way is called \"{name}\": choose from {}", names.join(", "))
            })
        };
        let finish = find(&race.on)?;
        let from = race.from.as_deref().map_or(Ok(finish), find)?;
        let distance = race.distance;
        let last_lap = match venue.ways[finish].form {
            Form::Loop { lap, .. } => lap,
            Form::Open { length } if from == finish && distance <= length => {
                return Ok(Self { legs: vec![Leg { way: finish, start: distance, end: 0, offset: 0 }] });
            }
            Form::Open { length } => {
                return Err(format!("start it on \"{}\", within the {length} m of that way", race.on));
            }
            Form::Chute { .. } => return Err("a race cannot finish on a chute: put it on a loop".into()),
        };
        let (earlier, chute) = match &venue.ways[from].form {
            Form::Loop { .. } => (from, None),
            Form::Chute { joins, at, length } => (find(joins)?, Some((*at, *length))),
            Form::Open { .. } => return Err("start it from a chute or a loop".into()),
        };
        let inset = |way: usize| match venue.ways[way].form {
            Form::Loop { inset, .. } => inset,
            _ => 0,
        };
        if inset(earlier) != inset(finish) {
            return Err("its two loops pass the post apart: give them the same inset".into());
        }

        let mut legs = Vec::new();
        let mut way = finish;
        let mut lap = last_lap;
        let mut offset = 0;
        while offset < distance {
            let join = chute.filter(|&(at, length)| {
                way == earlier && (offset + at..=offset + at + length).contains(&distance)
            });
            if let Some((at, _)) = join {
                legs.push(Leg { way, start: offset + at, end: offset, offset });
                legs.push(Leg { way: from, start: distance, end: offset + at, offset });
                legs.reverse();
                return Ok(Self { legs });
            }
            legs.push(Leg { way, start: distance.min(offset + lap), end: offset, offset });
            offset += lap;
            way = earlier;
            lap = venue.ways[earlier].length();
        }
        if let Some((at, length)) = chute {
            let at = if earlier == finish { at } else { at + last_lap };
            let name = &venue.ways[from].name;
            return Err(format!(
                "the chute \"{name}\" holds starts of {at} to {} m, or whole laps more: \
                 change the distance or lengthen the chute",
                at + length
            ));
        }
        legs.reverse();
        Ok(Self { legs })
    }

    /// The leg that holds this point. The first reaches back behind the gate, and the last on past the post.
    pub fn leg_at(&self, to_go: f32) -> Leg {
        let holding = self.legs.iter().find(|leg| to_go >= leg.end as f32);
        *holding.unwrap_or(&self.legs[self.legs.len() - 1])
    }
}
