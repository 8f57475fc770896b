//! Looks: where each key comes from, and how it travels.

use furlong_formats::look::{Appearance, CharacterLooks, Coat, HairStyle, Look, Rgb};
use furlong_formats::stable::Stable;
use furlong_formats::{Card, Entry, Home, Race, SkillBook, replay, share};
use tempfile::TempDir;

use crate::{assert_says, card, refusal, shared};

const CARD: &str = include_str!("../samples/v2-card.ron");

fn named(name: &str, character: Option<u32>) -> Entry {
    Entry { name: name.into(), character, ..Entry::default() }
}

pub fn home_with(file: &str, text: &str) -> (TempDir, Home) {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path());
    furlong_formats::write_atomic(&home.join(file), text).unwrap();
    (folder, home)
}

fn run(card: &Card, book: &SkillBook) -> Race {
    Race::run(card.lock(book).unwrap(), 1.into()).unwrap()
}

/// In the order of the card.
fn appearances(race: &Race, book: &SkillBook) -> Vec<Appearance> {
    let mut all: Vec<_> = race.timeline.starters.iter().zip(race.appearances(book)).collect();
    all.sort_by_key(|(starter, _)| starter.entry);
    all.into_iter().map(|(_, appearance)| appearance).collect()
}

#[test]
fn a_runner_looks_the_same_in_any_row_and_unlike_the_others() {
    let book = SkillBook::builtin();
    let mut card = Card::demo();
    let first = appearances(&run(&card, &book), &book);
    card.runners.reverse();
    assert!(appearances(&run(&card, &book), &book).iter().eq(first.iter().rev()));
    assert!(first.iter().all(|own| first.iter().filter(|other| *other == own).count() == 1));
    assert_eq!(Appearance::named(" slack WATER"), Appearance::named("Slack Water"));
}

#[test]
fn a_look_changes_no_hash() {
    let book = SkillBook::builtin();
    let dressed = card(CARD);
    let mut plain = dressed.clone();
    plain.runners[0].look = Look::default();
    assert_ne!(plain, dressed);
    assert_eq!(plain.lock(&book).unwrap().locked.hash(), dressed.lock(&book).unwrap().locked.hash());
    assert_eq!(run(&plain, &book).timeline.outcome, run(&dressed, &book).timeline.outcome);
}

#[test]
fn her_own_look_and_her_characters_reach_a_reader_who_has_neither() {
    let (_folder, home) = home_with("looks.ron", include_str!("../samples/v1-looks.ron"));
    let sender = SkillBook::builtin().with_character_looks(&home).unwrap();
    let reader = SkillBook::builtin();
    let race = run(&card(CARD), &sender);
    let sent = appearances(&race, &sender);
    assert_eq!((sent[0].hair_style, u16::from(sent[0].height)), (HairStyle::Plait, 171));
    assert_eq!((sent[1].hair, u16::from(sent[1].height)), (Rgb::hex(0x102030), 140));

    assert_eq!(appearances(&replay::from_bytes(&replay::to_bytes(&race)).unwrap(), &reader), sent);
    let setup = card(CARD).lock(&sender).unwrap();
    let code = share::encode(&setup, 1.into());
    assert_eq!(appearances(&run(&share::decode(&code).unwrap().card, &reader), &reader), sent);
    let what_if = setup.with_changes(1, &["style=end".parse().unwrap()], &reader).unwrap();
    assert_eq!(appearances(&Race::run(what_if, 1.into()).unwrap(), &reader), sent);
    assert_eq!(card(&card(CARD).to_ron()), card(CARD));
    assert_eq!(card(&card(CARD).to_json()), card(CARD));
}

#[test]
fn the_stable_keeps_a_horses_look() {
    let (_folder, home) = home_with("stable/one.ron", include_str!("../samples/v2-stable.ron"));
    let horse = Stable::load(&home).unwrap().runners().next().unwrap().clone();
    assert_eq!(horse.look.coat, Some(Coat::Grey));
    let card = Card { rules: horse.rules(), ..Card::new("kingsmead-2000", vec![horse]) };
    assert!(card.lock(&SkillBook::builtin()).is_ok());
}

#[test]
fn a_characters_look_follows_her_id_yields_to_her_own_and_can_be_forgotten() {
    let (_folder, home) = home_with("looks.ron", include_str!("../samples/v1-looks.ron"));
    let look_of = |entry: &Entry| SkillBook::builtin().with_character_looks(&home).unwrap().appearance(entry);
    let mut renamed = named("My ace", Some(1001));
    assert_eq!(look_of(&renamed).hair_style, HairStyle::Buns);
    renamed.look.hair_style = Some(HairStyle::Bob);
    assert_eq!(look_of(&renamed).hair_style, HairStyle::Bob);

    CharacterLooks::choose(&home, None, "copper kettle", Look::default()).unwrap();
    assert_eq!(look_of(&named("Copper Kettle", None)), Appearance::named("Copper Kettle"));
    assert_eq!(look_of(&named("First Light", None)).hair_style, HairStyle::Buns);

    std::fs::write(home.join("looks.ron"), "(version: 1, charac").unwrap();
    assert!(CharacterLooks::choose(&home, None, "Anyone", renamed.look).is_err());
    assert_eq!(std::fs::read_to_string(home.join("looks.ron")).unwrap(), "(version: 1, charac");
}

#[test]
fn a_look_is_read_as_people_type_it_or_refused_with_the_remedy() {
    let typed = CARD.replace("\"#e9edf5\"", "\" E9EDF5\"").replace("left_ribbon", "\"Left ribbon\"");
    assert_eq!(card(&typed.replace("171", "\"171\"")), card(CARD));
    assert_says(&refusal(&CARD.replace("#e9edf5", "silver")), &["`silver` is not a colour", "#3fa9ff"]);
    assert_says(&refusal(&CARD.replace("171", "17")), &["130 to 190"]);
    assert_says(&refusal(&CARD.replace("plait", "plat")), &["Did you mean `plait`"]);
}

#[test]
fn the_game_data_dresses_characters_by_id_or_name_and_extras_by_name() {
    let Some(path) = shared("game/master.mdb") else { return };
    let book = SkillBook::builtin().with_game_data(&path).unwrap();
    let database =
        rusqlite::Connection::open_with_flags(path, rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    let ask = |query: &str| -> (String, String, u16) {
        database.query_row(query, [], |row| row.try_into()).unwrap()
    };
    let (name, main, height) = ask(
        "SELECT text, ui_color_main, scale FROM chara_data JOIN text_data ON category = 6 AND \"index\" = chara_data.id \
         WHERE chara_data.id = 1007",
    );
    let by_id = book.appearance(&named("Anything", Some(1007)));
    assert_eq!((by_id.main, by_id.height.into()), (main.try_into().unwrap(), height));
    assert_eq!(book.appearance(&named(&name.to_uppercase(), None)), by_id);

    let (name, hair, height) = ask(
        "SELECT text, hair_color_g1, chara_height FROM mob_data JOIN text_data ON category = 59 AND \"index\" = mob_id \
         JOIN mob_hair_color_set AS hair ON hair.id = chara_hair_color WHERE mob_id = 8001",
    );
    let extra = book.appearance(&named(&name, None));
    assert_eq!((extra.hair, extra.height.into()), (hair.try_into().unwrap(), height));
}
