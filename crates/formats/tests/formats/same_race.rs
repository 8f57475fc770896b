//! A card, a code or a replay gives the race that it stands for, or says that it cannot.

use std::path::Path;

use furlong_engine::{Era, RULES_VERSION, Stats, Style};
use furlong_formats::{Card, Entry, Opened, Origin, Race, Setup, SkillBook, SkillRef, open, replay, share};
use tempfile::TempDir;

use crate::samples::{self, GAME_SKILL};
use crate::{assert_says, card, opened_card};

fn owning(skills: &[u32]) -> Card {
    let skills = skills.iter().copied().map(SkillRef::Id).collect();
    Card::new("10101", vec![Entry { skills, ..Entry::uma("Ada", Style::Pace, Stats::from_fn(|_| 1000)) }])
}

/// A book whose one game skill has this name and strength.
fn game(name: &str, value: i32) -> SkillBook {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("master.mdb");
    samples::write_database(&path, name);
    let update = format!("UPDATE skill_data SET float_ability_value_1_1 = {value}");
    rusqlite::Connection::open(&path).unwrap().execute_batch(&update).unwrap();
    SkillBook::builtin().with_game_data(&path).unwrap()
}

fn with_own(book: SkillBook, value: f64) -> SkillBook {
    let effects = format!("[(ability: target_speed, value: {value}, target: \"ahead 3\")]");
    book.with_written(&format!("(skills: [(id: 1001, name: \"Own\", duration: 2, effects: {effects})])"))
        .unwrap()
}

fn sample(name: &str) -> Opened {
    open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap()
}

/// A race on a narrowed copy of a built-in course, with an own skill and one of the game's.
fn unusual() -> Setup {
    let mut venue = furlong_track::builtin("10101").unwrap().venue().clone();
    venue.ways.iter_mut().for_each(|way| way.width.0 = 6000);
    let book = with_own(game("Dash", 3500), -0.2);
    owning(&[1001, GAME_SKILL, 201]).lock_on(venue.pick(None).unwrap().into(), &book).unwrap()
}

#[test]
fn a_replays_card_gives_its_race_to_a_reader_who_has_other_things_under_the_same_ids() {
    let setup = unusual();
    let readers = with_own(game("Dash", 1500), -0.9);
    let packed = setup.draft().packed(&readers);
    for text in [packed.to_ron(), packed.to_json()] {
        for book in [&readers, &SkillBook::builtin()] {
            assert_eq!(card(&text).lock(book).unwrap().locked, setup.locked);
        }
        assert_eq!(card(&text).packed(&readers).to_ron(), packed.to_ron());
    }
    let moved = card(&packed.to_ron().replacen("10101", "10606", 1));
    assert_eq!(moved.lock(&readers).unwrap().locked.course.distance_m, 2400);
    assert!(!Card::demo().lock(&readers).unwrap().draft().packed(&readers).to_ron().contains("carries"));
}

#[test]
fn a_code_names_the_skills_in_which_the_readers_game_data_differs() {
    let code = share::encode(&unusual(), 1.into());
    let cautions = |book: SkillBook| opened_card(&code).card.lock(&book).unwrap().cautions(&book);
    assert_eq!(cautions(game("Sprint", 3500)), [""; 0]);
    assert_says(&cautions(game("Dash", 1500)).concat(), &["not the sender's race", "in Dash"]);
    assert_eq!(card(&format!("try this (mine): {code} and tell me")), card(&code));
}

#[test]
fn what_other_rules_made_opens_whole_and_says_that_it_is_another_race() {
    let book = SkillBook::builtin();
    let (Opened::Card(code), Opened::Replay(race)) = (sample("v1-code.txt"), sample("v1-classic.furlong"))
    else {
        panic!("the samples are misread")
    };
    for card in [code.card, race.card(&book).unwrap().card] {
        assert_says(
            &card.lock(&book).unwrap().cautions(&book).concat(),
            &["version 1", "0.1.0 (commit 4db8e4a)"],
        );
    }
    let mut own = samples::short_race();
    assert_eq!(own.rerun_caution(), None);
    let Origin::Simulation { rules_version, .. } = &mut own.origin else { unreachable!() };
    *rules_version = RULES_VERSION + 1;
    assert_says(&own.rerun_caution().unwrap(), &["newer"]);
}

/// Files as their format versions first wrote them. They are never made again.
#[test]
fn version_2_samples_open_with_their_own_course_and_skill() {
    for name in ["v2-code.txt", "v2-carrying.ron"] {
        let Opened::Card(opened) = sample(name) else { panic!("{name} is misread") };
        let setup = opened.card.lock(&SkillBook::builtin()).unwrap();
        let own = setup.skills().iter().find(|skill| skill.id == 1001).unwrap();
        let effect = own.alternatives[0].effects[0];
        assert_eq!((setup.locked.course.lane_max, setup.card.runners.len()), (6000, 2), "{name}");
        assert_eq!((effect.value, effect.target), (-2000, furlong_engine::skill::Target::Ahead(3)), "{name}");
    }
}

#[test]
fn a_code_of_nine_full_builds_fits_a_chat_message() {
    let book = SkillBook::builtin();
    let ids: Vec<u32> = book.listings().map(|listing| listing.id).collect();
    let mut card = Card::demo();
    for (entry, row) in card.runners.iter_mut().zip(0..) {
        entry.skills =
            (0..25).map(|skill| SkillRef::Id(ids[(row * 17 + skill * (row + 2)) % ids.len()])).collect();
        entry.skill_levels.clear();
    }
    let code = share::encode(&card.lock(&book).unwrap(), "any phrase".parse().unwrap());
    assert!(code.len() <= 2000, "{}", code.len());
}

#[test]
fn each_server_has_its_own_marks_and_says_when_the_skills_are_anothers() {
    let book = game("Dash", 3500);
    let global = Card { course: "11203".into(), ..owning(&[GAME_SKILL]) }.lock(&book).unwrap();
    assert!(global.locked.course.slopes.is_empty() && global.cautions(&book).is_empty());
    let japan = Card { era: Era::Japan, ..global.card.clone() }.lock(&book).unwrap();
    assert_eq!(japan.locked.course.slopes.len(), 3);
    assert_says(&japan.cautions(&book).concat(), &["Japanese server", "Global database"]);
    assert_eq!(japan.cautions(&game("右回り", 3500)), [""; 0]);

    assert_eq!(Card { era: Era::Japan, ..global.draft() }.lock(&book).unwrap().locked, japan.locked);
    assert_eq!(card(&share::encode(&japan, 1.into())).lock(&book).unwrap().locked, japan.locked);
}

#[test]
fn a_runner_holds_the_highest_form_of_a_skill_and_is_told() {
    let book = crate::forms::book();
    let setup = owning(&[200_902, 200_904, 200_911]).lock(&book).unwrap();
    assert_eq!(setup.skills().iter().map(|skill| skill.id).collect::<Vec<_>>(), [200_904, 200_911]);
    assert_says(&setup.cautions(&book).concat(), &["without Sure-Footed ○", "Global lacks Coming Soon"]);
    for (typed, id) in [("sure-footed O", 200_902), ("Sure Footed OO", 200_901), ("Sure-Footed x", 200_903)] {
        assert_eq!(book.find(&SkillRef::Name(typed.into())).unwrap().unwrap().id, id);
    }
}

#[test]
fn a_replay_that_is_saved_opens_and_one_that_would_not_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("race.furlong");
    let mut race = Race::run(unusual(), 1.into()).unwrap();
    race.timeline.skill_labels.values_mut().for_each(|label| label.name = "long ".repeat(1 << 20));
    replay::save(&race, &path).unwrap();
    race.timeline.frames[0].place = 99;
    assert_says(&replay::save(&race, &path).unwrap_err().to_string(), &["would not open"]);
    assert!(matches!(open(&path), Ok(Opened::Replay(_))));
}
