//! Replays, seals and share codes.

use std::path::Path;
use std::sync::Arc;

use furlong_engine::units::{Fixed, Reading};
use furlong_engine::{Digest, Field, Ground, RULES_VERSION, Seed};
use furlong_formats::replay;
use furlong_formats::seal::{Lock, Proof, Secret, prizes};
use furlong_formats::verify::{Part, Published, Verdict, verify};
use furlong_formats::{Card, Opened, Origin, Race, Setup, SkillBook, open, share, write_atomic};
use tempfile::TempDir;

use crate::{assert_says, locked, opened_card};

const THREE: &str = r#"(course: "bramblewick-800", purse: 1000, runners: [
    (name: "Ash", style: front, stats: (speed: 900, stamina: 500, power: 800, guts: 400, wit: 1200), skills: ["Jack Rabbit"]),
    (name: "Birch", style: pace, stats: (speed: 950, stamina: 500, power: 700, guts: 400, wit: 600)),
    (name: "Cedar", style: end, stats: (speed: 900, stamina: 600, power: 900, guts: 400, wit: 600)),
])"#;

fn sealed(folder: &Path, card: &str) -> Race {
    let secret = Secret::create(&folder.join("day.secret"), 2).unwrap();
    Lock::new(&locked(card), &secret, 2).unwrap().run(&secret, "dice 4 2 6").unwrap()
}

fn saved_and_opened(race: &Race) -> Race {
    replay::from_bytes(&replay::to_bytes(race)).unwrap()
}

fn parts(race: &mut Race) -> (&mut Setup, &mut Seed, &mut u32, &mut Option<Proof>) {
    let Origin::Simulation { setup, seed, rules_version, seal } = &mut race.origin else {
        panic!("a capture")
    };
    (Arc::make_mut(setup), seed, rules_version, seal)
}

fn proof(race: &mut Race) -> &mut Proof {
    parts(race).3.as_mut().unwrap()
}

#[test]
fn a_full_field_is_small_and_opens_to_the_millimetre() {
    let card = Card::parse(include_str!("../../../../assets/races/demo-18.ron")).unwrap();
    let race =
        Race::run(Card { course: "10606".into(), ..card }.lock(&SkillBook::builtin()).unwrap(), 1.into())
            .unwrap();
    let bytes = replay::to_bytes(&race);
    assert!(race.timeline.starters.len() == 18 && bytes.len() < 500_000, "{} bytes", bytes.len());

    let mut opened = replay::from_bytes(&bytes).unwrap();
    for (kept, run) in opened.timeline.frames.iter().zip(&race.timeline.frames) {
        assert!(kept.distance.dist(run.distance) <= 0.0005 && kept.speed.dist(run.speed) <= 0.0005);
        assert_eq!((kept.place, kept.states, kept.front_blocker), (run.place, run.states, run.front_blocker));
    }
    assert!(replay::to_bytes(&opened) == bytes, "saving it again loses nothing more");
    opened.timeline.frames.clone_from(&race.timeline.frames);
    assert!(opened.timeline == race.timeline && opened.track == race.track);
}

#[test]
fn changing_each_part_in_turn_fails_and_is_named() {
    let folder = TempDir::new().unwrap();
    let race = sealed(folder.path(), THREE);
    assert!(verify(&saved_and_opened(&race), &Published::default()).verified);

    use Part::*;
    let changes: [(&str, &[Part], fn(&mut Race)); 17] = [
        ("fingerprint", &[Fingerprint, Lock], |race| proof(race).fingerprint.0[0] ^= 1),
        ("secret seed", &[Fingerprint, Seed], |race| proof(race).secret_seed.0[0] ^= 1),
        ("lock's hash", &[Lock, Seed], |race| proof(race).lock.0[0] ^= 1),
        ("public value", &[Seed], |race| proof(race).public.push('!')),
        ("purse", &[Lock], |race| parts(race).0.card.purse = Some(1)),
        ("card", &[Lock], |race| parts(race).0.card.runners[1].fans = Some(7)),
        ("field", &[Lock], |race| {
            let setup = parts(race).0;
            let Field::Uma(field) = &mut setup.locked.field else { unreachable!() };
            field.runners[1].fans = 7;
            setup.card.runners[1].fans = Some(7);
        }),
        ("course on show", &[Lock], |race| race.timeline.course.name.push('!')),
        ("track", &[Lock], |race| race.track = furlong_track::builtin("10606").unwrap().into()),
        ("ground on show", &[Lock], |race| race.timeline.conditions.ground = Ground::Heavy),
        ("gates", &[Gates], |race| race.timeline.starters.swap(0, 1)),
        ("one frame", &[Frames], |race| race.timeline.frames[900].distance += Reading::lit("0.002")),
        ("last tick", &[Frames], |race| race.timeline.frames.extend_from_within(..3)),
        ("events", &[Frames], |race| _ = race.timeline.events.pop()),
        ("skills", &[Frames], |race| race.timeline.skill_labels.clear()),
        ("a time", &[Result], |race| race.timeline.outcome.as_mut().unwrap().runners[0].time += Fixed::DELTA),
        ("result hash", &[Result], |race| {
            race.timeline.outcome.as_mut().unwrap().hash = Some(Digest([0; 32]))
        }),
    ];
    for (what, expected, change) in changes {
        let mut changed = race.clone();
        change(&mut changed);
        let found = verify(&saved_and_opened(&changed), &Published::default());
        assert_eq!(
            (found.verified, found.failed_parts().collect::<Vec<_>>()),
            (false, expected.to_vec()),
            "{what}"
        );
        assert_says(&found.summary(), &[&expected[0].to_string()]);
    }

    let mut reseeded = race.clone();
    *parts(&mut reseeded).1 = 5.into();
    let failed: Vec<_> = verify(&reseeded, &Published::default()).failed_parts().collect();
    assert!([Seed, Frames, Result].iter().all(|part| failed.contains(part)), "{failed:?}");
}

#[test]
fn no_byte_of_the_file_can_change_and_none_can_be_cut() {
    let bytes = replay::to_bytes(&Race::run(locked(THREE), 1.into()).unwrap());
    for index in (0..bytes.len()).filter(|index| index % 37 == 0 || *index < 64 || index + 64 > bytes.len()) {
        let mut changed = bytes.clone();
        changed[index] ^= 1 << (index % 8);
        assert!(
            replay::from_bytes(&changed).is_err() && replay::from_bytes(&bytes[..index]).is_err(),
            "{index}"
        );
    }
    assert!(replay::from_bytes(&[&bytes[..], b"\n"].concat()).is_err());
}

#[test]
fn a_sound_file_of_an_impossible_race_is_refused() {
    let race = Race::run(locked(THREE), 1.into()).unwrap();
    let changes: [fn(&mut Race); 5] = [
        |race| race.timeline.frames[4].front_blocker = Some(3),
        |race| race.timeline.events[0].runner = 9,
        |race| race.timeline.tick_length = Fixed::ZERO,
        |race| race.timeline.outcome = None,
        |race| _ = parts(race).0.card.runners.pop(),
    ];
    for change in changes {
        let mut changed = race.clone();
        change(&mut changed);
        assert_says(&replay::from_bytes(&replay::to_bytes(&changed)).unwrap_err().to_string(), &["damaged"]);
    }
}

#[test]
fn a_whole_other_seal_is_caught_by_what_was_published() {
    let [honest, other] = [(); 2].map(|()| sealed(TempDir::new().unwrap().path(), THREE));
    let announced = honest.proof().unwrap();
    let published = Published {
        fingerprint: Some(announced.fingerprint),
        lock: Some(announced.lock),
        public: [(1, " dice  4 2 6\r\n".into())].into(),
        result: honest.timeline.outcome.as_ref().unwrap().hash,
        ..Published::default()
    };
    let failed = |race: &Race| verify(race, &published).failed_parts().collect::<Vec<_>>();
    assert_eq!(failed(&honest), []);
    assert_eq!(failed(&other), [Part::Fingerprint, Part::Lock, Part::Result]);
    let mut unsealed = honest.clone();
    *parts(&mut unsealed).3 = None;
    assert_eq!(failed(&unsealed), [Part::Fingerprint, Part::Lock, Part::Seed]);
}

#[test]
fn a_replay_of_other_rules_plays_and_says_that_it_cannot_be_re_run() {
    let mut race = Race::run(locked(THREE), 1.into()).unwrap();
    *parts(&mut race).2 = RULES_VERSION + 1;
    let opened = saved_and_opened(&saved_and_opened(&race));
    assert_eq!(opened.timeline.tick_count(), race.timeline.tick_count());
    let found = verify(&opened, &Published::default());
    assert!(!found.verified && found.failed_parts().next().is_none());
    assert_says(&found.summary(), &["cannot re-run", &format!("version {}", RULES_VERSION + 1)]);
}

/// Files that the first release wrote. They are never made again, whatever becomes of the rules.
#[test]
fn version_1_samples_open_whole_and_play() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    for (name, runners, is_sealed) in [("v1-uma-sealed.furlong", 9, true), ("v1-classic.furlong", 10, false)]
    {
        let Ok(Opened::Replay(race)) = open(&samples.join(name)) else { panic!("{name} does not open") };
        let timeline = &race.timeline;
        let outcome = race.timeline.outcome.as_ref().unwrap();
        assert_eq!((timeline.starters.len(), race.proof().is_some()), (runners, is_sealed));
        assert!(
            race.prizes().len() == 6
                && !timeline.events.is_empty()
                && timeline.activations.is_empty() != is_sealed
        );
        for (runner, result) in outcome.runners.iter().enumerate() {
            let tick = (result.time / timeline.tick_length).to_num::<u32>();
            let [before, after] = [tick, tick + 1].map(|tick| timeline.at(tick)[runner]);
            assert!(
                (before.distance..=after.distance).contains(&Reading::from_num(timeline.course.distance_m))
            );
            assert!(before.speed > 10 && before.target.total() > 10);
            assert_eq!(timeline.at(timeline.last_tick())[runner].place, result.place);
        }
        assert!(race.card(&SkillBook::builtin()).unwrap().card.lock(&SkillBook::builtin()).is_ok());
        let seal = verify(&race, &Published::default()).checks[0].verdict;
        assert_eq!(seal, if is_sealed { Verdict::Passed } else { Verdict::NotSealed });
    }
    let secret = Secret::open(&samples.join("v1.secret")).unwrap();
    let Ok(Opened::Replay(race)) = open(&samples.join("v1-uma-sealed.furlong")) else { unreachable!() };
    assert_eq!(secret.fingerprint(1).unwrap(), race.proof().unwrap().fingerprint);
    let code = opened_card(&std::fs::read_to_string(samples.join("v1-code.txt")).unwrap());
    assert_eq!((code.card.runners.len(), code.seed), (9, Some(7.into())));
}

#[test]
fn a_secret_is_private_never_replaced_and_in_nothing_published() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("day.secret");
    let lock_path = folder.path().join("race.lock");
    let secret = Secret::create(&path, 3).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o077, 0);

    let lock = Lock::new(&locked(THREE), &secret, 1).unwrap();
    assert!(
        Secret::create(&path, 1).is_err() && write_atomic(&path, "x").is_err() && lock.save(&path).is_err()
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);

    lock.save(&lock_path).unwrap();
    let race = Lock::open(&lock_path).unwrap().run(&secret, "six").unwrap();
    let next = Lock::new(&locked(THREE), &secret, 2).unwrap().run(&secret, "six").unwrap();
    let [seed, next_seed] = [&race, &next].map(|race| race.proof().unwrap().secret_seed.to_string());
    let key = text.split('"').nth(1).unwrap();
    let before_the_off = std::fs::read_to_string(&lock_path).unwrap() + &open(&path).unwrap_err().to_string();
    let after = format!("{:?}", saved_and_opened(&race).origin);
    assert!(key.len() == 64 && !before_the_off.contains(key) && !before_the_off.contains(&seed));
    assert!(after.contains(&seed) && !after.contains(key) && !after.contains(&next_seed));
}

#[test]
fn a_lock_refuses_preset_gates_an_edit_and_another_secret() {
    let folder = TempDir::new().unwrap();
    let [secret, other] = ["a", "b"].map(|name| Secret::create(&folder.path().join(name), 1).unwrap());
    let gated = locked(&THREE.replace(r#"name: "Birch","#, r#"name: "Birch", gate: 2,"#));
    assert_says(&Lock::new(&gated, &secret, 1).unwrap_err().to_string(), &["Birch", "gate 2"]);
    assert_says(&Lock::new(&locked(THREE), &secret, 2).unwrap_err().to_string(), &["races 1 to 1"]);

    let lock = Lock::new(&locked(THREE), &secret, 1).unwrap();
    let path = folder.path().join("race.lock");
    assert_says(&lock.run(&other, "six").unwrap_err().to_string(), &["another secret"]);
    assert_says(&lock.run(&secret, " \n").unwrap_err().to_string(), &["public value"]);
    assert_ne!(lock.run(&secret, "six").unwrap().seed(), lock.run(&secret, "Six").unwrap().seed());
    lock.save(&path).unwrap();
    std::fs::write(
        &path,
        std::fs::read_to_string(&path).unwrap().replace("\"speed\": 950", "\"speed\": 1950"),
    )
    .unwrap();
    assert_says(&Lock::open(&path).unwrap_err().to_string(), &["race.lock", "changed since it was locked"]);
}

#[test]
fn a_purse_is_split_among_the_first_six_to_the_last_coin() {
    assert_eq!(prizes(1000, 9), [550, 200, 120, 70, 40, 20]);
    assert_eq!(prizes(99, 6), [59, 19, 11, 6, 3, 1]);
    assert_eq!(prizes(1000, 2), [550, 200]);
    assert_eq!(prizes(u64::MAX, 18).iter().sum::<u64>(), u64::MAX);
}

#[test]
fn a_share_code_carries_the_senders_own_course_and_skills() {
    let folder = TempDir::new().unwrap();
    let venue =
        furlong_track::builtin("bramblewick-800").unwrap().venue().to_ron().replace("Bramblewick", "Paddock");
    let course = folder.path().join("private-name.ron");
    std::fs::write(&course, venue).unwrap();
    let own = r#"(version: 1, skills: [(id: 1500, name: "Mine", passive: true, effects: [(ability: speed, value: 77)])])"#;
    let mut card = Card { course: course.display().to_string(), ..Card::parse(THREE).unwrap() };
    card.runners[2].name = "シダー ☆".into();
    card.runners[2].add_skill(1500, 4);
    let setup = card.lock(&SkillBook::builtin().with_written(own).unwrap()).unwrap();
    drop(folder);

    let seed: Seed = "any phrase".parse().unwrap();
    let code = share::encode(&setup, seed);
    let (start, rest) = code.split_at(70);
    let opened = opened_card(&format!("\u{feff} `{start}\r\n{rest}`\r\n"));
    let again = opened.card.lock(&SkillBook::builtin()).unwrap();
    assert!(opened.seed == Some(seed) && again.locked == setup.locked && again.track == setup.track);
    assert!(!again.card.course.contains("private-name"));
    assert_eq!(Card { course: setup.card.course.clone(), ..again.card }, setup.card);
    assert_says(
        &share::decode(&code[..code.len() - 8]).unwrap_err().to_string(),
        &["share code", "cut short"],
    );

    let demo = share::encode(&Card::demo().lock(&SkillBook::builtin()).unwrap(), 7.into());
    assert!(demo.len() < 1000, "{}", demo.len());
}
