//! Races recorded from the game. These tests read `../shared`, and skip when it is absent.

use std::path::{Path, PathBuf};

use furlong_engine::units::Fixed;
use furlong_engine::*;
use furlong_formats::{Opened, SkillBook, open};

use crate::support::*;

fn shared_data() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    if !folder.is_dir() {
        eprintln!("skipped: this test reads ../shared, which is absent");
    }
    folder.is_dir().then_some(folder)
}

fn book(data: &Path, game_data: &str) -> SkillBook {
    SkillBook::builtin().with_game_data(&data.join("game").join(game_data)).unwrap()
}

#[test]
fn every_real_race_runs_with_the_starting_hp_that_was_seen() {
    let Some(data) = shared_data() else { return };
    let files =
        data.join("real-races").read_dir().unwrap().map(|file| file.unwrap().path().display().to_string());
    let cards: Vec<_> = files.filter(|file| file.ends_with(".card.json")).collect();
    assert!(cards.len() >= 13);
    for card in cards {
        let observed = std::fs::read(card.replace(".card.", ".observed.")).unwrap();
        let observed: serde_json::Value = serde_json::from_slice(&observed).unwrap();
        let Opened::Card(opened) = open(card.as_ref()).unwrap() else { panic!("{card}") };
        let setup = opened.card.lock(&book(&data, observed["game_data"].as_str().unwrap())).unwrap();
        let race = Prepared::new(&setup.locked).unwrap();
        let outcomes: Vec<_> = (0..30).map(|seed| race.run(&seed.into())).collect();
        for (runner, seen) in observed["runners"].as_array().unwrap().iter().enumerate() {
            // A stamina passive that is rolled matches on some seeds only.
            let start_hp = fx(&seen["start_hp"].to_string());
            assert!(
                outcomes.iter().any(|outcome| outcome.runners[runner].start_hp.dist(start_hp) <= 1),
                "{card}: {seen}"
            );
        }
    }
}

#[test]
fn the_first_17_ticks_match_the_captures_given_the_start_delays() {
    let Some(data) = shared_data() else { return };
    let book = book(&data, "skills-2026-06.mdb");
    let Opened::Captures(captures) = open(&data.join("captures/team-trials.json")).unwrap() else { panic!() };
    assert_eq!(captures.len(), 3);
    for capture in captures {
        let setup = capture.card(capture.track(&book).unwrap(), &book).unwrap().lock(&book).unwrap();
        let prepared = Prepared::new(&setup.locked).unwrap();
        let opening = |seed: u64| {
            let (mut race, mut timeline) = prepared.start(&seed.into());
            for (runner, result) in capture.recording.results.iter().enumerate() {
                race.set_start_delay(runner, Fixed::from_num(result.start_delay_s));
            }
            (0..16).for_each(|_| assert!(race.step(&mut timeline)));
            timeline
        };
        // Wit checks and the first position-keep rolls are luck, so each runner must match on some seed.
        let openings: Vec<_> = (0..40).map(opening).collect();
        for runner in 0..capture.runners.len() {
            let matches = |timeline: &Timeline| {
                timeline.frames_of(runner).zip(&capture.recording.frames).all(|(ours, real)| {
                    let real = &real.runners[runner];
                    let near = |ours: units::Reading, real: Fixed, tolerance| {
                        Fixed::from(ours).dist(real) <= fx(tolerance)
                    };
                    near(ours.distance, Fixed::from_num(real.distance_m), "0.02")
                        && near(ours.speed, Fixed::from_num(real.speed), "0.02")
                        && near(ours.lane, Fixed::from_num(real.lane), "0.003")
                        && near(ours.hp, real.hp.into(), "2")
                })
            };
            assert!(openings.iter().any(matches), "gate {} on {}", runner + 1, setup.locked.course.name);
        }
    }
}

#[test]
fn every_skill_of_the_game_runs_and_either_fires_or_says_why_not() {
    let Some(data) = shared_data() else { return };
    for game_data in ["master.mdb", "skills-2026-06.mdb", "skills-2026-10.mdb"] {
        let book = book(&data, game_data);
        let skills: Vec<_> =
            book.listings().map(|listing| listing.skill(Era::Global).expect(&listing.name).clone()).collect();
        assert!(skills.len() > 532);
        for batch in skills.chunks(180) {
            let give = |scenario: Scenario, (skill, row): (&skill::Skill, usize)| {
                scenario.skill_as(row, probe(""), |own| own.clone_from(skill))
            };
            let timeline = batch.iter().zip((0..9).cycle()).fold(Scenario::nine(), give).record(1);
            for skill in batch {
                let fired = timeline.activations.iter().any(|activation| activation.skill == skill.id);
                assert_ne!(fired, timeline.misses.iter().any(|miss| miss.skill == skill.id), "{}", skill.id);
            }
        }
    }
}

#[test]
fn an_inherited_unique_has_its_own_weaker_values() {
    let Some(data) = shared_data() else { return };
    let book = book(&data, "skills-2026-10.mdb");
    let [own, inherited] = [100_201, 900_201].map(|id| {
        let skill = book.get(id).unwrap().skill(Era::Global).unwrap();
        let leader = Scenario::solo().skill_as(0, probe(""), |own| own.clone_from(skill));
        leader.records(20).find_map(|timeline| timeline.activations.into_iter().next()).unwrap()
    });
    assert!(inherited.effects[0].value < own.effects[0].value);
    assert!(inherited.until.unwrap() - inherited.tick < own.until.unwrap() - own.tick);
}
