use furlong_engine::skill::{ONCE_A_RACE, RepeatOn};
use furlong_engine::{Era, Prepared, Stats, Style};
use furlong_formats::{
    Card, Entry, Error, GameData, Home, Opened, SkillBook, SkillRef, SkillSource, open, write_atomic,
};

use crate::samples::{self, GAME_SKILL};
use crate::{assert_says, shared};

fn owning(skills: Vec<SkillRef>) -> Card {
    Card::new("10606", vec![Entry { skills, ..Entry::uma("Ada", Style::Pace, Stats::from_fn(|_| 1000)) }])
}

#[test]
fn a_database_is_read_by_column_name_and_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("any name");
    samples::write_database(&path, "Right-Footed ○");
    let before = std::fs::read(&path).unwrap();
    assert!(matches!(open(&path), Ok(Opened::GameData(_))));
    let book = SkillBook::builtin().with_game_data(&path).unwrap();
    let skill = book.definition(&SkillRef::Name("right footed◯".into()), Era::Global).unwrap();
    assert_eq!(
        (skill.id, skill.alternatives.len(), skill.alternatives[0].effects[0].value),
        (GAME_SKILL, 1, 3500)
    );
    assert_eq!(book.get(GAME_SKILL).unwrap().cost, Some(170));
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (before, 1));

    assert!(!book.game_data().unwrap().is_stale());
    std::fs::File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(book.game_data().unwrap().is_stale());
}

#[test]
fn what_is_not_game_data_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("master.mdb");
    let refusal = || SkillBook::builtin().with_game_data(&path).unwrap_err().to_string();
    assert_says(&refusal(), &["cannot read", "master.mdb"]);
    rusqlite::Connection::open(&path).unwrap().execute_batch("CREATE VIEW skill_data AS SELECT 1").unwrap();
    assert_says(&refusal(), &["no table `skill_data`"]);
    samples::write_database(&path, "Any");
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..5000]).unwrap();
    assert_says(&refusal(), &["cannot be read"]);
    for content in [Card::demo().to_json().into_bytes(), vec![0xFF; 100], Vec::new()] {
        std::fs::write(&path, content).unwrap();
        assert_says(&refusal(), &["not game data"]);
    }
}

/// Found by the fuzzer.
#[test]
fn a_column_name_that_is_not_text_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("master.mdb");
    samples::write_database(&path, "Any");
    let mut bytes = std::fs::read(&path).unwrap();
    let name = bytes.windows(11).position(|window| window == b"condition_2").unwrap();
    bytes[name + 2] = 0xFF;
    std::fs::write(&path, bytes).unwrap();
    assert_says(&SkillBook::builtin().with_game_data(&path).unwrap_err().to_string(), &["cannot be read"]);
}

#[test]
fn gametora_serves_both_servers_and_explains_what_cannot_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("skills.json");
    std::fs::write(&path, samples::gametora().to_string()).unwrap();
    let book = SkillBook::builtin().with_game_data(&path).unwrap();
    let first = |id, era| book.definition(&SkillRef::Id(id), era).unwrap().alternatives[0].clone();
    let values = [(100991, Era::Global), (100991, Era::Japan), (900991, Era::Global)]
        .map(|(id, era)| first(id, era).effects[0].value);
    assert_eq!((values, first(100991, Era::Global).cooldown), ([3500, 4500, 2500], ONCE_A_RACE));
    assert_says(
        &owning(vec![SkillRef::Name("架空".into())]).lock(&book).unwrap_err().to_string(),
        &["100991", "900991"],
    );

    let mut card = owning([100991, 200991, 555555].map(SkillRef::Id).into());
    let error = card.lock(&book).unwrap_err();
    assert_says(
        &error.to_string(),
        &["555555", "200991 (Moon Walk) cannot run", "moon_phase", "skills.json"],
    );
    let Error::MissingSkills(missing) = error.cause() else { panic!("{error}") };
    card.drop_skills(missing);
    assert_eq!(card.lock(&book).unwrap().skills().len(), 1);
}

#[test]
fn an_installed_game_is_found_and_a_chosen_file_remembered() {
    let steam = ".local/share/Steam/steamapps/compatdata/3224770/pfx/drive_c/users/steamuser";
    for (profile, game) in [("", "Umamusume"), (steam, "umamusume")] {
        let account = tempfile::tempdir().unwrap();
        assert_eq!(GameData::installed(account.path()), None);
        let path = account
            .path()
            .join(profile)
            .join("AppData/LocalLow/Cygames")
            .join(game)
            .join("master/master.mdb");
        write_atomic(&path, "").unwrap();
        assert_eq!(
            GameData::installed(account.path()).unwrap().canonicalize().unwrap(),
            path.canonicalize().unwrap()
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path().join("home"));
    let path = folder.path().join("ゲーム \\ data.mdb".replace('\\', "-"));
    samples::write_database(&path, "Any");
    GameData::choose(&home, Some(&path)).unwrap();
    assert_eq!(SkillBook::load(&home, None).unwrap().game_data().unwrap().path, path);
}

#[test]
fn japanese_installs_and_second_libraries_are_found() {
    let places = [
        "steamapps/compatdata/1/pfx/drive_c/users/steamuser/AppData/LocalLow/Cygames/Umamusume",
        "steamapps/common/UmamusumePrettyDerby_Jpn/UmamusumePrettyDerby_Jpn_Data/Persistent",
        "umamusume_Data/Persistent",
    ];
    for place in places {
        let [account, drive] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let database = drive.path().join(place).join("master/master.mdb");
        let quoted = serde_json::json!(drive.path());
        write_atomic(&database, "").unwrap();
        assert_eq!(GameData::installed(account.path()), None);
        let libraries =
            format!("\"libraryfolders\"\n{{\n\t\"1\"\n\t{{\n\t\t\"path\"\t\t{quoted}\n\t}}\n}}\n");
        write_atomic(&account.path().join(".steam/steam/steamapps/libraryfolders.vdf"), libraries).unwrap();
        let games = serde_json::json!({"contents": [{"productId": "umamusume", "detail": {"path": quoted}}]});
        write_atomic(&account.path().join("AppData/Roaming/dmmgameplayer5/dmmgame.cnf"), games.to_string())
            .unwrap();
        assert_eq!(GameData::installed(account.path()), Some(database));
    }
}

#[test]
fn every_real_skill_loads_and_is_accepted_by_the_engine() {
    let files = [
        ("master.mdb", 532),
        ("skills-2026-06.mdb", 536),
        ("skills-2026-10.mdb", 697),
        ("gametora-skills.json", 2097),
    ];
    for (name, count) in files {
        let Some(path) = shared(&format!("game/{name}")) else { return };
        let book = SkillBook::builtin().with_game_data(&path).unwrap();
        let ids: Vec<_> = book
            .listings()
            .filter(|skill| skill.source == SkillSource::Game)
            .map(|skill| SkillRef::Id(skill.id))
            .collect();
        assert_eq!(ids.len(), count, "{name}");
        for (skills, era) in ids.chunks(200).flat_map(|skills| [(skills, Era::Global), (skills, Era::Japan)])
        {
            Prepared::new(&Card { era, ..owning(skills.into()) }.lock(&book).unwrap().locked)
                .unwrap()
                .run(&1.into());
        }
        for ours in SkillBook::builtin().listings() {
            assert_eq!(book.find(&SkillRef::Name(ours.name.clone())).unwrap().unwrap().id, ours.id, "{name}");
        }
        if let Ok(skill) = book.definition(&SkillRef::Id(110351), Era::Global) {
            let repeats = skill.alternatives[0]
                .effects
                .iter()
                .map(|effect| effect.repeat.map(|repeat| (repeat.on, repeat.limit)));
            assert_eq!(repeats.collect::<Vec<_>>(), [None, Some((RepeatOn::OtherSkill, 3))], "{name}");
        }
        let is_green = |id| book.definition(&SkillRef::Id(id), Era::Global).unwrap().green;
        assert_eq!([200012, 200331].map(is_green), [true, false], "{name}");
    }
}
