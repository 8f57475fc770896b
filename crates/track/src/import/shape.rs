//! Finds a plan that agrees with a race's corners and straights.

use crate::design::close_by_angles;
use crate::easing::EASE_REACH_M;
use crate::soundness::MIN_BEND_M;
use crate::{Disagreement, Form, MARK_TOLERANCE_M, Role, Venue, VenueRace, Way, WayBend};

/// The turning of a bend whose angle nothing tells, at a radius of 190 m.
const MILLIDEGREES_A_METRE: i32 = 300;
/// A chute that would turn more than this belongs to another loop.
const MAX_CHUTE_MILLIDEGREES: i32 = 160_000;
const KINK_M: i32 = 40;

/// Lays the race on one of a venue's loops, with a new chute if it needs one. `model` gives the
/// hand, and the name and surface of the loop.
pub(super) fn on_venue(venue: &Venue, race: &VenueRace, model: &Venue) -> Option<Venue> {
    let wanted = &model.ways[0];
    let fits = |way: &&Way| {
        let is_named = way.name == wanted.name || way.name == race.on;
        venue.hand == model.hand && way.lap().is_some() && way.surface == wanted.surface && is_named
    };
    let finish = venue.ways.iter().find(fits)?;
    let routed = |from: Option<String>| Venue {
        races: vec![VenueRace { on: finish.name.clone(), from, ..race.clone() }],
        ..venue.clone()
    };
    let others =
        venue.ways.iter().filter(|way| way.surface == wanted.surface).map(|way| Some(way.name.clone()));
    let mut routes = [race.from.clone(), None].into_iter().chain(others).map(routed);
    let agrees = |venue: &Venue| plan_faults(venue).is_some_and(|faults| faults.is_empty());
    routes.find(agrees).or_else(|| {
        let plain = routed(None);
        with_chute(&plain, *plan_faults(&plain)?.last()?).filter(agrees)
    })
}

/// None for a shape that cannot be raced on.
fn plan_faults(venue: &Venue) -> Option<Vec<Disagreement>> {
    Some(venue.pick(None).ok()?.disagreements().into_iter().filter(|fault| !fault.in_height).collect())
}

/// Moves the part of the race that disagrees with its loop, and all before it, onto a chute.
pub(super) fn with_chute(venue: &Venue, fault: Disagreement) -> Option<Venue> {
    let mut venue = venue.clone();
    let race = &venue.races[0];
    let corners = marked_bends(&venue.races[0]);
    let parent = &venue.ways[venue.way_index(&race.on)?];
    let holding = corners.iter().find(|corner| (corner.end()..corner.start).contains(&fault.end));
    let join = holding.map_or(fault.end, WayBend::end) - EASE_REACH_M;
    let at = join.rem_euclid(parent.lap()?);
    let own = corners.iter().filter(|corner| corner.end() >= join);
    let bends: Vec<_> = own.map(|corner| WayBend { start: corner.start - (join - at), ..*corner }).collect();
    let last_turn = turns(&corners).last().map_or(0, |turn| turn[0].start);
    if join < last_turn || bends.iter().map(|bend| bend.angle).sum::<i32>() > MAX_CHUTE_MILLIDEGREES {
        return None;
    }
    let name = format!("{} {} start", parent.name, race.distance);
    let form = Form::Chute { joins: parent.name.clone(), at, length: race.distance - join + 30 };
    venue.ways.push(Way { name: name.clone(), form, bends, heights: Vec::new(), ..*parent });
    venue.races[0].from = Some(name);
    Some(venue)
}

/// A new venue for the race: a loop where its marks allow one, and else an open way that follows them.
pub(super) fn from_marks(race: &VenueRace, model: &Venue) -> Venue {
    let race = VenueRace { on: model.ways[0].name.clone(), from: None, ..race.clone() };
    let mut open = Venue { races: vec![race.clone()], ..model.clone() };
    open.ways[0].bends = marked_bends(&race);
    let looped = loops_through(&race, &open.ways[0]).into_iter().find_map(|mut way| {
        let venue = close_by_angles(&mut way, None).then(|| Venue { ways: vec![way], ..open.clone() })?;
        on_venue(&venue, &race, model)
    });
    looped.unwrap_or(open)
}

/// The corners within the race, as bends that do not overlap.
fn marked_bends(race: &VenueRace) -> Vec<WayBend> {
    let mut free_from = race.distance;
    let mut bends = Vec::new();
    for (start, end) in race.corners.iter().flatten().filter(|corner| corner.1.0 >= 0) {
        let start = (start.0 / 100).min(free_from);
        let length = start - end.0 / 100;
        if length >= MIN_BEND_M {
            bends.push(WayBend::corner(start, length, (length * MILLIDEGREES_A_METRE).min(150_000)));
            free_from = start - length;
        }
    }
    bends
}

/// Groups bends that follow one another closely.
fn turns(bends: &[WayBend]) -> Vec<&[WayBend]> {
    bends.chunk_by(|before, after| before.end() - after.start <= MARK_TOLERANCE_M).collect()
}

/// Loops of two turns that end as the race does, likeliest first. They are not yet closed.
fn loops_through(race: &VenueRace, open: &Way) -> Vec<Way> {
    let mut turns = turns(&open.bends).into_iter().rev();
    let Some(last) = turns.next() else { return Vec::new() };
    let last_start = last[0].start;
    let home = last[last.len() - 1].end();
    let turn_m = last_start - home;
    let mut first = turns.next().map_or_else(
        || vec![WayBend::corner((race.distance + 30).max(last_start + home + 60) + turn_m, turn_m, 1)],
        <[_]>::to_vec,
    );
    let first_end = first[first.len() - 1].end();
    if (first[0].start - first_end) * 10 < turn_m * 6 {
        // The race starts part of the way round this turn.
        first.insert(0, WayBend::corner(first_end + turn_m, first_end + turn_m - first[0].start, 1));
    }
    let mut last = last.to_vec();
    // Where a false straight meets the home straight, the track must turn.
    let straights = race.straights.as_deref().unwrap_or_default();
    let kink = straights.windows(2).find(|pair| pair[0].2 != pair[1].2 && pair[0].1 == pair[1].0);
    let kink = kink.map(|pair| pair[0].1.0 / 100 + KINK_M / 2).filter(|start| (KINK_M..home).contains(start));
    let kink = kink.map(|start| WayBend { start, length: KINK_M, angle: 25_000, role: Role::Unmarked });
    for (turn, millidegrees) in
        [(&mut first, 180_000), (&mut last, 180_000 - kink.map_or(0, |kink| kink.angle))]
    {
        if let [whole] = turn[..] {
            let half = WayBend { length: whole.length / 2, ..whole };
            *turn = vec![
                half,
                WayBend {
                    start: half.end(),
                    length: whole.length - half.length,
                    role: Role::Continues,
                    ..half
                },
            ];
        }
        let total: i32 = turn.iter().map(|bend| bend.length).sum();
        turn.iter_mut().for_each(|bend| bend.angle = millidegrees / total * bend.length);
    }
    let second_lap = turns.next().map(|turn| turn[turn.len() - 1].end() - home);
    let even_sides = first[0].start + (first_end - last_start - home).max(EASE_REACH_M);
    let bends: Vec<_> = first.iter().chain(&last).chain(&kink).copied().collect();
    let laps = second_lap.into_iter().chain([even_sides]).filter(|&lap| lap >= first[0].start);
    laps.map(|lap| Way { form: Form::Loop { lap, inset: 0 }, bends: bends.clone(), ..open.clone() }).collect()
}
