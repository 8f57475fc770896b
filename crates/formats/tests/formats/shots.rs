//! Shot lists: their file, their frames and their edits.

use std::path::Path;

use furlong_engine::Timeline;
use furlong_formats::shots::{self, Camera, Shot, ShotList};
use furlong_formats::{Card, PendingFile, Race, Replace, SkillBook, replay};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

fn race(seed: u64) -> Race {
    Race::run(Card::demo().lock(&SkillBook::builtin()).unwrap(), seed.into()).unwrap()
}

fn sample() -> ShotList {
    ShotList::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1.shots.ron")).unwrap()
}

fn list_of(timeline: &Timeline) -> ShotList {
    ShotList::new(timeline, sample().shots)
}

#[test]
fn version_1_opens_whole() {
    let list = sample();
    assert_eq!((list.picture.size, list.picture.inset.as_deref()), (Some((1080, 1920)), Some("order")));
    assert_eq!((list.picture.title.as_str(), list.picture.tags), ("By a nose", false));
    let last = Shot { camera: Camera::FirstPerson, follow: Some(1), speed: 0.25, ..Shot::new(44.0, 45.0) };
    assert_eq!((list.shots[1].keys.len(), &list.shots[2]), (2, &last));
}

#[test]
fn a_list_is_found_beside_the_replay_of_its_own_race_alone() {
    let folder = tempfile::tempdir().unwrap();
    let race = race(1);
    let file = folder.path().join("derby.furlong");
    let mut list = list_of(&race.timeline);
    list.picture = sample().picture;
    replay::save(&race, &file).unwrap();
    list.save(&shots::beside(&file)).unwrap();
    let Ok(furlong_formats::Opened::Replay(reopened)) = furlong_formats::open(&file) else { panic!() };
    let find = |timeline| ShotList::find(&folder.path().join("derby.shots.ron"), timeline).unwrap();
    let other = self::race(2);
    assert_eq!((find(&reopened.timeline), find(&other.timeline)), (Some(list), None));
}

#[test]
fn mistakes_name_their_shot() {
    let timeline = race(1).timeline;
    let mistakes: [(fn(&mut Shot), _); 6] = [
        (|shot| shot.from_s = 2.0, "after the one before"),
        (|shot| shot.to_s = 39.0, "must end"),
        (|shot| shot.from_s = f64::NAN, "within the race"),
        (|shot| shot.speed = 0.0, "speed"),
        (|shot| shot.follow = Some(17), "gate"),
        (|shot| shot.keys.reverse(), "time order"),
    ];
    for (spoil, words) in mistakes {
        let mut list = list_of(&timeline);
        spoil(&mut list.shots[1]);
        let message = list.check(&timeline).unwrap_err().to_string();
        assert!(message.contains("shot 2") && message.contains(words), "{message}");
    }
}

#[test]
fn frames_skip_gaps_and_ramp_into_slow_motion() {
    let frames = sample().frames(30);
    assert_eq!((frames[89].shot, frames[90].shot, frames[90].time_s), (0, 1, 40.0));
    let steps: Vec<f64> =
        frames[90..].windows(2).map(|pair| 30.0 * (pair[1].time_s - pair[0].time_s)).collect();
    assert!((steps[0] - 1.0).abs() < 1e-9 && (steps[steps.len() - 1] - 0.25).abs() < 1e-9);
    assert!(steps.windows(2).all(|pair| (-1e-9..0.08).contains(&(pair[0] - pair[1]))), "{steps:?}");
}

#[test]
fn the_free_camera_eases_between_keys_by_the_shorter_way() {
    let shot = &sample().shots[1];
    let at =
        |time_s| shot.key_at(time_s).map(|key| (key.around.rem_euclid(360.0), key.up, key.away)).unwrap();
    assert_eq!([at(40.0), at(42.0), at(44.0)], [(350.0, 10.0, 4.0), (10.0, 20.0, 8.0), (30.0, 30.0, 16.0)]);
    assert!(at(40.6).1 - 10.0 < (at(42.1).1 - 20.0) / 10.0);
}

#[test]
fn no_run_of_edits_spoils_a_list() {
    let timeline = race(1).timeline;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut list = list_of(&timeline);
    for _ in 0..3000 {
        let time_s = f64::from(random.next_u32() % 6000) / 100.0 - 5.0;
        let index = random.next_u32() as usize % list.shots.len();
        match random.next_u32() % 7 {
            0 | 1 => list.cut_at(time_s.max(0.0), 50.0),
            2 | 3 => list.move_start(index, time_s, 0.0..50.0),
            4 | 5 => list.move_end(index, time_s, 0.0..50.0),
            _ if list.shots.len() > 1 => _ = list.shots.remove(index),
            _ => {}
        }
        list.check(&timeline).unwrap();
        assert!(list.shots[0].from_s >= 0.0 && list.shots[list.shots.len() - 1].to_s <= 50.0);
    }
}

#[test]
fn finished_work_whose_name_is_taken_keeps_another() {
    let folder = tempfile::tempdir().unwrap();
    let wanted = folder.path().join("clip.mp4");
    let other = folder.path().join("clip (2).mp4");
    let file = PendingFile::beside(&wanted).unwrap();
    std::fs::write(file.path(), "long work").unwrap();
    std::fs::create_dir(&wanted).unwrap();
    assert!(file.commit_or_keep(Replace::Anything).unwrap().unwrap().ends_with("clip (2).mp4"));
    assert_eq!(std::fs::read(other).unwrap(), b"long work");
}
