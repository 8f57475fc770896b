//! Real races, rebuilt on the engine. These tests read `../shared`, and are skipped without it.

use std::path::Path;
use std::sync::Arc;

use furlong_engine::{Agreement, Channels, Era, Matches};
use furlong_formats::{Capture, Opened, Race, SkillBook, SkillRef, open, replay};

use crate::{assert_says, shared};

const JUNE: &str = "game/skills-2026-06.mdb";
const OCTOBER: &str = "game/skills-2026-10.mdb";
const JUNE_TRIALS: &str = "captures/team-trials.json";
const OCTOBER_TRIALS: &str = "whole-races/team-trials-20261019.json";
const ROOM: &str = "whole-races/11103-room-9-20260805.json";

fn opened(file: &str, game_data: &str) -> Option<(Vec<Arc<Capture>>, SkillBook)> {
    let book = SkillBook::builtin().with_game_data(&shared(game_data)?).unwrap();
    let Opened::Captures(captures) = open(&shared(file)?).unwrap() else { panic!("{file} is no capture") };
    Some((captures, book))
}

fn rebuilt(capture: &Arc<Capture>, book: &SkillBook) -> Race {
    capture.rebuilt(book).unwrap()
}

fn agreement(capture: &Arc<Capture>, book: &SkillBook) -> Agreement {
    rebuilt(capture, book).timeline.agreement.unwrap()
}

fn percent(all: Matches, count: u32) -> u32 {
    count * 100 / all.frames
}

#[test]
fn sixteen_whole_races_are_predicted_frame_by_frame() {
    let files = [
        (JUNE_TRIALS, JUNE),
        ("whole-races/10501-champions-9-20260718.json", OCTOBER),
        ("whole-races/team-trials-20260722.json", OCTOBER),
        (ROOM, OCTOBER),
        ("whole-races/10604-career-18-20261016.json", OCTOBER),
        (OCTOBER_TRIALS, OCTOBER),
    ];
    let mut races = Vec::new();
    for (file, game_data) in files {
        let Some((captures, book)) = opened(file, game_data) else { return };
        races.extend(captures.iter().map(|capture| agreement(capture, &book)));
    }
    assert_eq!(races.len(), 16);
    assert!(races.iter().map(Agreement::matches).all(|race| percent(race, race.speed) >= 95));
    let all: Matches = races.iter().map(Agreement::matches).sum();
    for (count, least) in [(all.speed, 98), (all.hp, 99), (all.lane, 98), (all.distance, 95)] {
        assert!(percent(all, count) >= least, "{all:?}");
    }
    let fired: u32 = races.iter().map(|race| race.skills_fired).sum();
    let wrong: usize = races.iter().map(|race| race.skills_missed.len() + race.skills_extra.len()).sum();
    assert!(wrong * 100 < fired as usize, "{wrong} of {fired}");
}

#[test]
fn places_times_and_recorded_frames_stay_the_games() {
    let Some((captures, book)) = opened(ROOM, OCTOBER) else { return };
    let race = rebuilt(&captures[0], &book).timeline;
    let recording = &captures[0].recording;
    assert!(race.channels.contains(Channels::TARGET_SPEED));
    for (ours, theirs) in race.outcome.iter().flat_map(|it| &it.runners).zip(&recording.results) {
        assert!(ours.place == theirs.place && (ours.time.to_num::<f32>() - theirs.time_s).abs() < 0.0001);
    }
    for frame in &recording.frames {
        let tick = (frame.time_s / race.tick_length.to_num::<f32>()).round() as u32;
        let racing = |(_, seen): &(_, &furlong_formats::capture::RecordedRunner)| {
            seen.distance_m < race.course.distance_m as f32
        };
        for (ours, seen) in race.at(tick.min(race.last_tick())).iter().zip(&frame.runners).filter(racing) {
            assert!((ours.distance.to_num::<f32>() - seen.distance_m).abs() < 0.002, "at tick {tick}");
            assert!((ours.speed.to_num::<f32>() - seen.speed).abs() < 0.011, "at tick {tick}");
        }
    }
}

#[test]
fn a_runner_given_more_speed_or_a_skill_less_agrees_less_and_is_named() {
    let Some((captures, book)) = opened(ROOM, OCTOBER) else { return };
    let real = rebuilt(&captures[0], &book).timeline;
    let fired =
        real.activations.iter().filter(|it| it.tick > 0).max_by_key(|it| it.until.map(|end| end - it.tick));
    let (runner, skill) = fired.map(|it| (usize::from(it.runner), SkillRef::Id(it.skill))).unwrap();
    let (mut faster, mut unskilled) = ((*captures[0]).clone(), (*captures[0]).clone());
    faster.runners[runner].as_mut().unwrap().entry.stats.as_mut().unwrap().speed += 300;
    unskilled.runners[runner].as_mut().unwrap().entry.remove_skill(&skill);
    let true_to_life = real.agreement.as_ref().unwrap().runners[runner].matches;
    for wrong in [faster, unskilled].map(|capture| agreement(&capture.into(), &book)) {
        assert!(wrong.runners[runner].matches.speed < true_to_life.speed);
        assert_says(&wrong.notes.join(" "), &[&real.starters[runner].name]);
    }
}

#[test]
fn a_capture_reveals_its_era_and_its_course() {
    let (Some((june, old_book)), Some((october, book))) =
        (opened(JUNE_TRIALS, JUNE), opened(OCTOBER_TRIALS, OCTOBER))
    else {
        return;
    };
    assert_eq!(rebuilt(&june[0], &old_book).card(&old_book).unwrap().card.era, Era::EarlyGlobal);
    assert!(october[3].track(&book).is_err());
    let race = rebuilt(&october[3], &book);
    assert_eq!(race.card(&book).unwrap().card.era, Era::Global);
    assert!(["11403", "11503"].contains(&race.track.course.id.as_str()));
    assert_says(&race.timeline.agreement.unwrap().notes.join(" "), &[&race.track.course.name]);
}

#[test]
fn a_skill_that_has_changed_since_the_race_is_named() {
    let Some((captures, book)) = opened(JUNE_TRIALS, OCTOBER) else { return };
    let races: Vec<_> = captures.iter().map(|capture| agreement(capture, &book)).collect();
    assert!(races.iter().flat_map(|race| &race.notes).any(|note| note.contains("changed since")));
    assert!(races.iter().map(Agreement::matches).all(|race| percent(race, race.speed) >= 85));
}

#[test]
fn with_no_seed_no_game_data_or_part_of_a_field_it_plays_and_says_what_is_missing() {
    let (Some((whole, book)), Some((partial, _))) =
        (opened(ROOM, OCTOBER), opened("captures/room-match-partial.json", OCTOBER))
    else {
        return;
    };
    let seedless = agreement(&Capture { seed: None, ..(*whole[0]).clone() }.into(), &book);
    assert_says(&seedless.notes.join(" "), &["seed"]);
    assert!(percent(seedless.matches(), seedless.matches().speed) >= 90);

    let track = whole[0].track(&book).unwrap();
    let bare = whole[0].race(track, &SkillBook::builtin()).unwrap().rebuilt(&SkillBook::builtin()).unwrap();
    assert_says(&bare.timeline.agreement.unwrap().notes.join(" "), &["Without game data"]);

    let some = agreement(&partial[0], &book);
    for (runner, listed) in partial[0].runners.iter().enumerate() {
        assert_eq!(some.runners[runner].matches.frames > 0, listed.is_some());
        assert!(listed.is_some() || !some.is_sure(runner, 500));
    }
}

#[test]
fn a_rebuilt_race_saves_as_a_replay_that_needs_no_game_data() {
    let Some((captures, book)) = opened(ROOM, OCTOBER) else { return };
    let race = rebuilt(&captures[0], &book);
    let opened = replay::from_bytes(&replay::to_bytes(&race)).unwrap();
    assert_eq!(opened.timeline.agreement, race.timeline.agreement);
    assert_eq!(opened.timeline.misses, race.timeline.misses);
    assert_eq!(
        opened.rebuilding().unwrap().1.timeline().frames,
        race.rebuilding().unwrap().1.timeline().frames
    );
}

/// The sample was made from `samples::short_race`, as the game would record it. It is never made again.
#[test]
fn the_version_2_sample_of_a_rebuilt_race_opens_whole() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v2-rebuilt.furlong");
    let Ok(Opened::Replay(race)) = open(&path) else { panic!("it does not open") };
    let agreement = race.timeline.agreement.as_ref().unwrap();
    assert!(agreement.runners.len() == 3 && agreement.matches().speed > 100);
    assert!(race.timeline.at(300).iter().all(|frame| frame.target.total() > 10));
    let (setup, rebuilt) = race.rebuilding().unwrap();
    let order = race.timeline.outcome.as_ref().unwrap().finishing_order();
    assert_eq!(rebuilt.rerun(&setup.locked).unwrap().run(&0.into()).finishing_order(), order);
}
