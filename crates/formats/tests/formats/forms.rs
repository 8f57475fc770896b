//! Skills as the game sells them.

use furlong_engine::skill::{Repeat, RepeatOn};
use furlong_engine::{Era, Stats, Style};
use furlong_formats::{Card, Discounts, Entry, SkillBook, SkillRef};
use serde_json::{Value, json};

use crate::samples::{self, GAME_SKILL};
use crate::shared;

const DOUBLE: u32 = 200_901;
const SINGLE: u32 = 200_902;
const CROSS: u32 = 200_903;
const GOLD: u32 = 200_904;
const UNRELEASED: u32 = 200_911;
const EVOLVED: u32 = 100_101_111;

pub fn book() -> SkillBook {
    let skill = |id: u32, name: &str, rarity: u8, cost: Value| {
        let groups =
            json!([{"base_time": -1, "condition": "always==1", "effects": [{"type": 1, "value": 400000}]}]);
        json!({"id": id, "name_en": name, "rarity": rarity, "activation": 0, "cost": cost, "condition_groups": groups})
    };
    let mut list = json!([
        skill(DOUBLE, "Sure-Footed ◎", 1, 110.into()),
        skill(SINGLE, "Sure-Footed ○", 1, 90.into()),
        skill(CROSS, "Sure-Footed ×", 1, 50.into()),
        skill(GOLD, "Mountain Goat", 2, 130.into()),
        skill(UNRELEASED, "Coming Soon", 1, 100.into()),
        skill(EVOLVED, "Ibex", 6, Value::Null),
    ]);
    list[1]["char"] = json!([1]);
    list[1]["loc"] = json!({"en": {"char": [1]}});
    list[4]["sup_hint"] = json!([[1], []]);
    list[5]["pre_evo"] = json!({"old": GOLD});
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, list.to_string()).unwrap();
    SkillBook::builtin().with_game_data(file.path()).unwrap()
}

#[test]
fn a_price_covers_each_lower_form_that_she_lacks() {
    let book = book();
    let none = Discounts::default();
    let owners: [&[u32]; 5] = [&[], &[SINGLE], &[DOUBLE], &[CROSS], &[GOLD]];
    assert_eq!(owners.map(|owned| book.price(GOLD, owned, &none).unwrap()), [330, 240, 130, 380, 0]);
    assert_eq!(book.price(EVOLVED, &[GOLD], &none), None);
    let hinted = Discounts { hints: [(SINGLE, 4), (GOLD, 1)].into(), fast_learner: false };
    assert_eq!(book.price(GOLD, &[], &hinted), Some(58 + 110 + 117));
    assert_eq!(book.price(GOLD, &[], &Discounts { fast_learner: true, ..hinted }), Some(49 + 99 + 104));
}

#[test]
fn she_learns_only_higher_forms_and_only_her_servers_skills() {
    let book = book();
    let learnable = |owned: &[u32], era| {
        let all = [CROSS, SINGLE, DOUBLE, GOLD, EVOLVED, UNRELEASED].into_iter();
        all.filter(|&id| book.can_learn(id, owned, era)).collect::<Vec<_>>()
    };
    assert_eq!(learnable(&[], Era::Global), [SINGLE, DOUBLE, GOLD]);
    assert_eq!(learnable(&[DOUBLE], Era::Japan), [GOLD, EVOLVED, UNRELEASED]);
    assert_eq!(learnable(&[EVOLVED], Era::Japan), [UNRELEASED]);
    assert!(book.can_learn(102, &[101], Era::Global), "our own skills each stand alone");
}

#[test]
fn a_new_form_takes_the_place_of_the_old() {
    let mut runner = Entry::uma("Ada", Style::Pace, Stats::from_fn(|_| 900));
    runner.skills = vec![SkillRef::Name("Sure-Footed ◎".into()), SkillRef::Id(201)];
    let setup = Card::new("10606", vec![runner]).lock(&book()).unwrap();
    let changed = setup.with_changes(0, &["skill=+Mountain Goat".parse().unwrap()], &book()).unwrap();
    assert_eq!(changed.card.runners[0].skills, [201, GOLD].map(SkillRef::Id));
}

#[test]
fn the_database_tells_groups_and_additional_activations() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("master.mdb");
    samples::write_database(&path, "Any");
    let newer =
        "ALTER TABLE skill_data ADD group_id DEFAULT 7; ALTER TABLE skill_data ADD group_rate DEFAULT 2;
        ALTER TABLE skill_data ADD additional_activate_type_1_1 DEFAULT 3;
        ALTER TABLE skill_data ADD priority DEFAULT 1;
        INSERT INTO skill_data SELECT * FROM skill_data;
        UPDATE skill_data SET id = 300001, group_rate = 1, priority = 0, additional_activate_type_1_1 = 0 WHERE rowid = 2;
        INSERT INTO single_mode_skill_need_point VALUES (300001, 100);";
    rusqlite::Connection::open(&path).unwrap().execute_batch(newer).unwrap();
    let book = SkillBook::builtin().with_game_data(&path).unwrap();
    assert_eq!(book.price(GAME_SKILL, &[], &Discounts::default()), Some(270));
    assert_eq!(
        [GAME_SKILL, 300_001].map(|id| book.get(id).unwrap().skill(Era::Global).unwrap().priority),
        [true, false]
    );
    let repeat =
        |id| book.definition(&SkillRef::Id(id), Era::Global).unwrap().alternatives[0].effects[0].repeat;
    assert_eq!(
        [GAME_SKILL, 300_001].map(repeat),
        [Some(Repeat { on: RepeatOn::OtherSkill, limit: 2 }), None]
    );
}

#[test]
fn gametora_prices_skills_as_the_real_database_does() {
    let (Some(master), Some(list)) = (shared("game/master.mdb"), shared("game/gametora-skills.json")) else {
        return;
    };
    let [master, list] = [master, list].map(|path| SkillBook::builtin().with_game_data(&path).unwrap());
    let price = |book: &SkillBook, id| book.price(id, &[], &Discounts::default());
    for skill in master.listings().filter(|skill| skill.cost.is_some()) {
        assert_eq!(list.get(skill.id).unwrap().is_handicap(), skill.is_handicap(), "{}", skill.name);
        assert_eq!(price(&list, skill.id), price(&master, skill.id), "{}", skill.name);
    }
    assert_eq!(price(&list, 200014), Some(330));
}
