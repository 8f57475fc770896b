//! The sound, judged by meter.

use std::sync::{Arc, LazyLock};

use ebur128::{EbuR128, Mode};
use furlong_analysis::gait;
use furlong_analysis::timing::leader_time_at_distance;
use furlong_engine::{Ground, Timeline, Weather};
use furlong_formats::{Card, Race, SkillBook};
use furlong_sound::{Bank, Ear, Jumps, Listener, Mixer, Sample, Soundscape, Volumes, music_points_m};

/// Half the usual rate, for speed. Little of the sound is higher than it can hold.
const RATE_HZ: usize = 24_000;
const FPS: usize = 30;
const ONLY_MUSIC: Volumes = Volumes { master: 1.0, music: 1.0, effects: 0.0, crowd: 0.0 };
const ONLY_EFFECTS: Volumes = Volumes { master: 1.0, music: 0.0, effects: 1.0, crowd: 0.0 };
const ONLY_CROWD: Volumes = Volumes { master: 1.0, music: 0.0, effects: 0.0, crowd: 1.0 };

static BANK: LazyLock<Arc<Bank>> = LazyLock::new(|| Arc::new(Bank::new(RATE_HZ as u32)));
static DEMO: LazyLock<Race> = LazyLock::new(|| run(Card::demo()));

fn run(card: Card) -> Race {
    Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap()
}

fn reached_s(timeline: &Timeline, distance_m: f32) -> f32 {
    leader_time_at_distance(timeline, distance_m.into()).unwrap() as f32
}

/// One listener for each frame.
fn hear(race: &Race, jumps: Jumps, listeners: impl IntoIterator<Item = Listener>) -> Vec<Sample> {
    let (mut mixer, mut heard) = (Mixer::new(BANK.clone()), Vec::new());
    for listener in listeners {
        let mut frame = [Sample::ZERO; RATE_HZ / FPS];
        mixer.follow(Soundscape::of(&race.timeline, &race.track, &listener), jumps);
        mixer.fill(&mut frame);
        heard.extend(frame);
    }
    heard
}

fn playing(from_s: f32, seconds: f32, like: Listener) -> impl Iterator<Item = Listener> + Clone {
    let frames = 0..(seconds * FPS as f32).round() as usize;
    frames.map(move |frame| Listener { time_s: from_s + like.rate * frame as f32 / FPS as f32, ..like })
}

fn with(volumes: Volumes) -> Listener {
    Listener { volumes, ..Listener::at(0.0) }
}

fn rms(samples: impl IntoIterator<Item = Sample>) -> f32 {
    let powers: Vec<f32> = samples.into_iter().map(Sample::length_squared).collect();
    (powers.iter().sum::<f32>() / (2 * powers.len()) as f32).sqrt()
}

fn difference(a: &[Sample], b: &[Sample]) -> f32 {
    rms(a.iter().zip(b).map(|(a, b)| a - b)) / rms(a.iter().copied())
}

#[test]
fn a_whole_race_is_near_minus_16_lufs_with_peaks_under_minus_1_db() {
    let mut muddy = Card::parse(include_str!("../../../assets/races/demo-18.ron")).unwrap();
    (muddy.course, muddy.weather, muddy.ground) =
        ("Nakayama dirt 1200".into(), Weather::Rainy, Ground::Heavy);
    let horses = Card::parse(include_str!("../../../assets/races/demo-classic.ron")).unwrap();
    for race in [&*DEMO, &run(muddy), &run(horses)] {
        let seconds = race.timeline.time_of(race.timeline.last_tick()).to_num::<f32>() + 6.0;
        let heard = hear(race, Jumps::Cut, playing(0.0, seconds, Listener::at(0.0)));
        let mut meter = EbuR128::new(2, RATE_HZ as u32, Mode::I | Mode::TRUE_PEAK).unwrap();
        meter.add_frames_f32(&heard.iter().flat_map(Sample::to_array).collect::<Vec<_>>()).unwrap();
        let loudness = meter.loudness_global().unwrap();
        let peak_db = 20.0 * meter.true_peak(0).unwrap().max(meter.true_peak(1).unwrap()).log10();
        assert!((loudness + 16.0).abs() < 1.5 && peak_db < -1.0, "{loudness} LUFS, peak {peak_db} dB");
    }
}

#[test]
fn a_moment_reached_by_seeking_sounds_as_it_does_when_played_up_to() {
    let line_s = reached_s(&DEMO.timeline, 2400.0).round();
    for at_s in [3.0, 40.0, line_s + 2.0] {
        let played = hear(&DEMO, Jumps::Seek, playing(0.0, at_s + 2.0, Listener::at(0.0)));
        let elsewhere = playing(70.0, 1.0, Listener::at(0.0));
        let sought = hear(&DEMO, Jumps::Seek, elsewhere.chain(playing(at_s, 2.0, Listener::at(0.0))));
        let [played, sought] = [&played, &sought].map(|heard| &heard[heard.len() - 3 * RATE_HZ / 2..]);
        assert!(difference(played, sought) < 0.02, "at {at_s} s: {}", difference(played, sought));
    }
}

#[test]
fn seeks_pauses_and_changes_of_speed_do_not_click() {
    // The crowd is the smoothest part, so a click would stand out of it most.
    let largest_kink = |heard: &[Sample]| {
        heard
            .windows(3)
            .map(|near| (near[0] - 2.0 * near[1] + near[2]).abs().max_element())
            .fold(0.0, f32::max)
    };
    let (line_s, crowd) = (reached_s(&DEMO.timeline, 2400.0), with(ONLY_CROWD));
    let steady = largest_kink(&hear(&DEMO, Jumps::Seek, playing(line_s - 3.0, 8.0, crowd)));
    let fidgeting = (0..60).flat_map(|turn| {
        let rate = [1.0, 0.0, 8.0, -1.0, 0.1][turn % 5];
        playing(line_s - (turn % 7) as f32 / 2.0, 0.1, Listener { rate, ..crowd })
    });
    for jumps in [Jumps::Seek, Jumps::Cut] {
        let kink = largest_kink(&hear(&DEMO, jumps, fidgeting.clone()));
        assert!(kink < 1.25 * steady, "{kink} against {steady}");
    }
}

#[test]
fn it_falls_silent_when_paused_muted_or_abandoned() {
    let is_silent = |heard: &[Sample]| heard.iter().all(|sample| *sample == Sample::ZERO);
    let muted = with(Volumes { master: 0.0, ..Volumes::default() });
    for after in [Listener { rate: 0.0, ..Listener::at(0.0) }, muted] {
        let heard =
            hear(&DEMO, Jumps::Seek, playing(20.0, 1.0, Listener::at(0.0)).chain(playing(21.0, 1.0, after)));
        assert!(!is_silent(&heard[..RATE_HZ]) && is_silent(&heard[RATE_HZ * 7 / 4..]));
    }
    let (mut mixer, mut heard) = (Mixer::new(BANK.clone()), vec![Sample::ZERO; 2 * RATE_HZ]);
    mixer.follow(Soundscape::of(&DEMO.timeline, &DEMO.track, &Listener::at(20.0)), Jumps::Seek);
    mixer.fill(&mut heard);
    assert!(!is_silent(&heard[..RATE_HZ]) && is_silent(&heard[RATE_HZ..]));
}

#[test]
fn footfalls_land_with_the_feet_at_any_speed() {
    let mut card = Card::demo();
    card.runners.truncate(1);
    card.runners[0].skills.clear();
    let race = run(card);
    for rate in [1.0, 0.25] {
        let heard = hear(&race, Jumps::Cut, playing(30.0, 4.0, Listener { rate, ..with(ONLY_EFFECTS) }));
        let since_footfall = |sample: usize| {
            let time_s = 30.0 + rate * sample as f32 / RATE_HZ as f32;
            let ticks = time_s / race.timeline.tick_length.to_num::<f32>();
            let [from, to] =
                [0, 1].map(|next| race.timeline.at(ticks as u32 + next)[0].distance.to_num::<f32>());
            gait::strides(&race.timeline, 0, time_s, from + (to - from) * ticks.fract()) % 0.5 / rate
        };
        let level = |strides: std::ops::Range<f32>| {
            rms((0..heard.len())
                .filter(|&sample| strides.contains(&since_footfall(sample)))
                .map(|at| heard[at]))
        };
        assert!(level(0.0..0.08) > 2.0 * level(0.3..0.5 / rate), "at {rate}x");
    }
}

#[test]
fn runners_are_heard_where_the_camera_sees_them() {
    let leader = DEMO.timeline.at(600).iter().max_by_key(|frame| frame.distance).unwrap();
    let time_s = DEMO.timeline.time_of(600).to_num();
    let place = DEMO.track.place(leader.distance.to_num::<f32>() + 8.0, 1.0);
    let from = |offset| {
        let ear = Ear::Camera { eye: place.position + offset, target: place.position };
        hear(&DEMO, Jumps::Cut, playing(time_s, 0.3, Listener { ear, ..with(ONLY_EFFECTS) }))
    };
    let right_of_them = place.forward.cross(glam::Vec3::Y);
    let side = |heard: &[Sample], side| rms(heard.iter().map(|sample| sample * side));
    let (near, far) = (from(right_of_them * 6.0), from(right_of_them * 300.0));
    assert!(side(&near, Sample::X) > 1.3 * side(&near, Sample::Y), "they come from the left");
    assert!(rms(near) > 1.5 * rms(far));
}

#[test]
fn the_crowd_swells_down_the_straight_and_roars_at_the_line() {
    let line_s = reached_s(&DEMO.timeline, 2400.0);
    let levels = [-50.0, -16.0, -8.0, -2.0, 0.3].map(|from_line_s| {
        rms(hear(&DEMO, Jumps::Cut, playing(line_s + from_line_s, 1.0, with(ONLY_CROWD))))
    });
    assert!(levels.is_sorted() && levels[4] > 6.0 * levels[0], "{levels:?}");
}

#[test]
fn the_music_changes_at_each_music_point() {
    // The same race on a longer course reaches its music points later.
    let mut later = DEMO.clone();
    for (point, distance_m) in [(0, 3600), (1, 2900)] {
        later.timeline.course.distance_m = distance_m;
        let point_s = reached_s(&DEMO.timeline, music_points_m(&DEMO.timeline.course)[point]);
        let music = |race, from_s| hear(race, Jumps::Cut, playing(from_s, 2.0, with(ONLY_MUSIC)));
        assert!(difference(&music(&DEMO, point_s + 2.0), &music(&later, point_s + 2.0)) > 0.5);
        let [before, after] = [-9.0, 2.0]
            .map(|from_s| hear(&DEMO, Jumps::Cut, playing(point_s + from_s, 9.0, with(ONLY_MUSIC))));
        assert!(rms(after) > rms(before), "each section is fuller than the last");
    }
}

#[test]
fn a_live_race_sounds_like_its_replay() {
    let (mut mixer, mut live) = (Mixer::new(BANK.clone()), Vec::new());
    let listeners = playing(reached_s(&DEMO.timeline, 2200.0), 3.0, with(Volumes::default()));
    let mut so_far = DEMO.timeline.clone();
    so_far.outcome = None;
    for listener in listeners.clone() {
        let ticks = (listener.time_s / so_far.tick_length.to_num::<f32>()) as usize + 2;
        so_far.frames = DEMO.timeline.frames[..ticks * so_far.starters.len()].to_vec();
        let mut frame = [Sample::ZERO; RATE_HZ / FPS];
        mixer.follow(Soundscape::of(&so_far, &DEMO.track, &listener), Jumps::Seek);
        mixer.fill(&mut frame);
        live.extend(frame);
    }
    let replay = hear(&DEMO, Jumps::Seek, listeners);
    assert!((rms(live) / rms(replay) - 1.0).abs() < 0.03);
}
