use furlong_engine::skill::{Ability, PASSIVE, Target};
use furlong_engine::{Era, Prepared, Style};
use furlong_formats::{Card, Home, Opened, SkillBook, SkillRef, import, open_text};
use strum::VariantArray;

use crate::{assert_says, locked};

const OWN: &str = r#"(
    skills: [
        (
            id: 1001,
            name: "Home Made",
            when: "phase == 2 & order <= 3",
            duration: 1.5,
            effects: [(ability: TargetSpeed, value: "0.15"), (ability: recovery, value: -0.01, target: "Style Nige")],
        ),
    ],
)"#;

#[test]
fn our_skills_cover_every_ability_and_all_run() {
    let book = SkillBook::builtin();
    let skills: Vec<_> = book.listings().map(|listing| listing.skill(Era::Global).unwrap()).collect();
    assert!(skills.len() >= 60 && skills.iter().all(|skill| skill.id < 1000));
    let effects =
        || skills.iter().flat_map(|skill| &skill.alternatives).flat_map(|alternative| &alternative.effects);
    for ability in Ability::VARIANTS {
        assert!(effects().any(|effect| effect.ability == *ability), "none has {ability}");
    }
    let mut card = Card::demo();
    card.runners[0].skills = skills.iter().map(|skill| SkillRef::Name(skill.name.clone())).collect();
    let outcome = Prepared::new(&card.lock(&book).unwrap().locked).unwrap().run(&1.into());
    assert!(outcome.of_entry(0).unwrap().skills.len() > 20);
    assert_eq!(book.definition(&SkillRef::Id(101), Era::Global).unwrap().alternatives[0].duration, PASSIVE);
}

#[test]
fn the_demo_races_are_open_contests() {
    let cards = [
        (include_str!("../../../../assets/races/demo.ron"), 9),
        (include_str!("../../../../assets/races/demo-18.ron"), 18),
        (include_str!("../../../../assets/races/demo-classic.ron"), 10),
    ];
    for (text, size) in cards {
        let race = Prepared::new(&locked(text).locked).unwrap();
        let mut wins = vec![0; size];
        for outcome in (0..60).map(|seed| race.run(&seed.into())) {
            assert_eq!(outcome.runners.len(), size);
            wins[outcome.runners[outcome.finishing_order()[0]].entry] += 1;
        }
        assert!(
            wins.iter().all(|&count| count <= 27) && wins.iter().filter(|&&count| count > 0).count() >= 6,
            "{wins:?}"
        );
    }
}

#[test]
fn a_users_own_skills_are_imported_once_and_then_load() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    let Opened::Skills(text) = open_text(OWN).unwrap() else { panic!("no skills") };
    assert_eq!([(); 2].map(|()| import::skills(&text, &home).unwrap().added), [1, 0]);
    assert_says(
        &import::skills(&text.replace("1.5", "2"), &home).unwrap_err().to_string(),
        &["both have id 1001"],
    );

    let book = SkillBook::builtin().with_user_skills(&home);
    let skill = book.definition(&SkillRef::Name("home made".into()), Era::Global).unwrap();
    let first = &skill.alternatives[0];
    assert_eq!(
        (skill.wit_check, first.duration, first.condition.to_string()),
        (true, 15_000, "phase==2&order<=3".into())
    );
    let effects: Vec<_> = first.effects.iter().map(|effect| (effect.value, effect.target)).collect();
    assert_eq!(effects, [(1500, Target::Herself), (-100, Target::OfStyle(Style::Front))]);
}

#[test]
fn a_slip_in_a_skill_is_placed_and_explained() {
    let slips: [(&str, &str, &[&str]); 7] = [
        ("order <=", "oder <=", &["line 6,", "Did you mean `order`?"]),
        ("== 2", "= 2", &["line 6,", "is not a term"]),
        ("TargetSpeed", "target_sped", &["line 8,", "Did you mean `target_speed`?"]),
        ("Style Nige", "ahead", &["line 8,", "`ahead 3`"]),
        ("-0.01", "5", &["line 5,", "Home Made", "-1 to 1"]),
        ("duration: 1.5,", "", &["line 5,", "`duration`"]),
        ("1001", "200331", &["1000 to 9999"]),
    ];
    for (from, to, parts) in slips {
        assert_says(
            &SkillBook::builtin().with_written(&OWN.replace(from, to)).unwrap_err().to_string(),
            parts,
        );
    }
}

#[test]
fn search_puts_names_before_descriptions() {
    let book = SkillBook::builtin();
    let ids = |query| book.search(query).iter().map(|listing| listing.id).collect::<Vec<_>>();
    assert_eq!(ids("STRIDE seven"), [204]);
    assert_eq!(ids("rain")[..2], [106, 603]);
    assert_eq!(ids("").len(), book.listings().len());
}
