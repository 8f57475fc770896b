//! Saved runners, and made-up rivals.

use std::collections::BTreeSet;

use furlong_engine::skill::Rarity;
use furlong_engine::{Prepared, Rules, Stats, Style};
use furlong_formats::stable::{Class, Rivals, Stable, add_rivals, usable_skills};
use furlong_formats::{Card, Entry, FIRST_GAME_SKILL, Home, SkillBook};
use tempfile::TempDir;

fn runner(name: &str) -> Entry {
    Entry::uma(name, Style::Late, Stats::from_fn(|_| 600))
}

#[test]
fn two_copies_of_the_app_and_a_damaged_file_lose_no_runner() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path());
    let [mut one, mut other] = [(); 2].map(|()| Stable::load(&home).unwrap());
    assert!(one.add(&Entry { gate: Some(3), ..runner("../Zinnia") }).unwrap());
    assert!(!one.add(&runner("../Zinnia")).unwrap() && other.add(&runner("aster")).unwrap());
    std::fs::write(home.join("stable/torn.ron"), "(version: 1, runn").unwrap();

    let mut stable = Stable::load(&home).unwrap();
    assert_eq!(stable.runners().cloned().collect::<Vec<_>>(), [runner("../Zinnia"), runner("aster")]);
    assert!(stable.unread.len() == 1 && stable.unread[0].to_string().contains("torn.ron"));
    assert_eq!(stable.remove(1).unwrap(), runner("aster"));
    assert_eq!(Stable::load(&home).unwrap().runners().len(), 1);
}

#[test]
fn rivals_are_of_the_fields_class_and_their_skills_can_fire() {
    let book = SkillBook::builtin();
    let mut her = runner("Her");
    [101, 102, 107].into_iter().for_each(|id| her.add_skill(id, 1));
    let alone = Card::new("10606", vec![her.clone()]);
    let track = alone.track(None).unwrap();
    let filled = |mut card: Card, seed: u64| {
        add_rivals(&mut card, &track, 18, &book, seed.into()).unwrap();
        card
    };
    let card = filled(alone.clone(), 1);
    assert!(card.runners[0] == her && card == filled(alone.clone(), 1) && card != filled(alone, 2));

    let race = Prepared::new(&card.lock(&book).unwrap().locked).unwrap();
    for (row, rival) in card.runners.iter().enumerate().skip(1) {
        assert!(rival.stats.unwrap().into_array().iter().all(|stat| (550..=650).contains(stat)));
        assert!(rival.skills.len() == 3 && card.runners[..row].iter().all(|other| other.name != rival.name));
        let can_fire = |skill| !race.skill_reach(row, book.definition(skill, card.era).unwrap()).is_empty();
        assert!(rival.skills.iter().all(can_fire));
    }
    let of_style = |style| card.runners.iter().filter(|entry| entry.style == Some(style)).count();
    assert_eq!([Style::Front, Style::Pace, Style::Late, Style::End].map(of_style), [4, 6, 4, 4]);

    let horses = filled(Card { rules: Rules::Classic, ..Card::new("10606", Vec::new()) }, 1);
    assert_eq!(horses.lock(&book).unwrap().locked.entries().len(), 18);
}

#[test]
fn made_up_rivals_have_builds_that_the_game_allows() {
    for data in ["game/master.mdb", "game/skills-2026-10.mdb", "game/gametora-skills.json"] {
        let Some(path) = crate::shared(data) else { return };
        let book = SkillBook::builtin().with_game_data(&path).unwrap();
        let card = Card::new("10606", vec![runner("Her")]);
        let pool = Rivals::made_up(&card, &card.track(None).unwrap(), Class::Strong, &book).unwrap();
        for team in &pool.teams {
            assert_eq!(BTreeSet::from_iter(team.runners.iter().map(|it| it.character.unwrap())).len(), 3);
        }
        let mut in_use = BTreeSet::new();
        for rival in pool.teams.iter().flat_map(|team| &team.runners) {
            let skills: Vec<_> = rival.skills.iter().map(|it| book.find(it).unwrap().unwrap()).collect();
            let groups = BTreeSet::from_iter(skills.iter().map(|skill| skill.form.group));
            assert!(skills.len() > 10 && groups.len() == skills.len(), "{data}: {rival:?}");
            assert_eq!(skills.iter().filter(|skill| skill.rarity == Rarity::Unique).count(), 1);
            assert!(skills.iter().all(|skill| !skill.is_handicap() && skill.is_on(card.era)));
            in_use.extend(groups);
        }
        assert!(in_use.len() > 80, "{data} gives {}", in_use.len());
    }
}

#[test]
fn a_pool_keeps_real_teams_but_not_the_players_own_and_reads_as_it_was_saved() {
    let Some(path) = crate::shared("whole-races/team-trials-20260722.json") else { return };
    let (mut pool, _) = Rivals::read(&path, &SkillBook::builtin()).unwrap();
    let races = pool.teams.len();
    assert!((1..=5).contains(&races) && pool.teams.iter().all(|team| team.runners.len() == 3), "{races}");
    assert!(pool.singles.is_empty() && !pool.extras.is_empty());
    pool.merge(pool.clone());
    assert_eq!(pool.teams.len(), races);
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("club.json");
    pool.save(&file).unwrap();
    assert_eq!(Rivals::read(&file, &SkillBook::builtin()).unwrap().0, pool);
}

#[test]
fn a_file_of_rivals_of_version_1_opens_whole() {
    let pool = Rivals::parse(include_str!("../samples/v1-rivals.json")).unwrap();
    assert_eq!((pool.teams[0].distance, pool.teams[0].runners[1].skills.len()), (Some(2400), 2));
    assert_eq!((pool.len(), &pool.extras[0]), (3, &runner("Extra")));
    assert!(Rivals::parse(r#"{"furlong_rivals": 99, "other": 1}"#).unwrap_err().to_string().contains("99"));
}

#[test]
fn an_edited_runner_keeps_her_file_and_her_note() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path());
    let mut stable = Stable::load(&home).unwrap();
    stable.add(&runner("Aster")).unwrap();
    stable.replace(0, &runner("Aster II"), "for \"mile\" cups").unwrap();
    let again = Stable::load(&home).unwrap();
    assert_eq!((again.runners().len(), again.id(0)), (1, stable.id(0)));
    assert_eq!((again.runner(0), again.note(0)), (&runner("Aster II"), "for \"mile\" cups"));
}

#[test]
fn the_games_database_gives_characters_and_cups() {
    let Some(path) = crate::shared("game/master.mdb") else { return };
    let book = SkillBook::builtin().with_game_data(&path).unwrap();
    let game = book.game_data().unwrap();
    let first = game.outfits[0].entry(Stats::default());
    assert_eq!((first.character, first.skills.len(), first.aptitudes.0.len()), (Some(1001), 1, 10));
    assert!(!first.name.contains('[') && game.outfits.iter().all(|outfit| book.get(outfit.unique).is_some()));
    assert_eq!((game.cups.len(), game.cups[0].course), (10, 10606));
}

#[test]
fn a_field_with_the_games_skills_draws_on_them_whether_or_not_they_have_costs() {
    for data in ["game/master.mdb", "game/skills-2026-10.mdb"] {
        let Some(path) = crate::shared(data) else { return };
        let book = SkillBook::builtin().with_game_data(&path).unwrap();
        let setup = Card::new("10606", vec![runner("Her")]).lock(&book).unwrap();
        let usable = usable_skills(&setup, 0, &book).unwrap();
        assert!(usable.len() > 100, "{data} gives {}", usable.len());
        assert!(usable.iter().all(|skill| skill.id >= FIRST_GAME_SKILL && !skill.name.ends_with('×')));
    }
}
