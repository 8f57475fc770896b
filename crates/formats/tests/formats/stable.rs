//! Saved runners, and made-up rivals.

use furlong_engine::{Prepared, Rules, Stats, Style};
use furlong_formats::stable::{Stable, add_rivals, usable_skills};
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
