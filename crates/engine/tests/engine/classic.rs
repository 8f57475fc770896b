//! The classic rules. Run with `--nocapture` to see the figures that the docs quote.

use furlong_engine::Tactic::*;
use furlong_engine::units::{COURSE_WIDTH, Fixed};
use furlong_engine::*;

use crate::support::*;

const RACES: u64 = 1500;
const TIGHT: &str = "bramblewick-1400";
const FAIR: &str = "kingsmead-1600";
const LONG_STRAIGHT: &str = "longmarsh-1600";
const UPHILL: &str = "highcairn-1600";
const DOWNHILL: &str = "fallowdown-1600";

fn race_on(course: Course, horses: Vec<Horse>) -> LockedRace {
    let conditions = Conditions { ground: Ground::Good, ..Conditions::default() };
    LockedRace {
        course,
        conditions,
        field: Field::Classic(ClassicField { horses, ..ClassicField::default() }),
    }
}

fn race(course: &str, horses: Vec<Horse>) -> LockedRace {
    race_on(furlong_track::builtin(course).unwrap().course, horses)
}

fn handicap(mut race: LockedRace) -> LockedRace {
    if let Field::Classic(field) = &mut race.field {
        field.handicap = true;
    }
    race
}

/// Horses of these ratings, whose tactics take turns.
fn rated(ratings: &[u8]) -> Vec<Horse> {
    ratings
        .iter()
        .zip([Stalker, Front, Closer].into_iter().cycle())
        .map(|(&rating, tactic)| Horse::new("", rating, tactic))
        .collect()
}

fn outcomes(race: &LockedRace) -> Vec<Outcome> {
    let prepared = Prepared::new(race).unwrap();
    (0..RACES).map(|seed| prepared.run(&seed.into())).collect()
}

fn percent(outcomes: &[Outcome], counts: impl Fn(&Outcome) -> bool) -> Fixed {
    Fixed::from_num(outcomes.iter().filter(|outcome| counts(outcome)).count() * 100) / outcomes.len() as i64
}

fn winner(outcome: &Outcome) -> &RunnerOutcome {
    &outcome.runners[outcome.finishing_order()[0]]
}

fn record(race: &LockedRace) -> Timeline {
    Prepared::new(race).unwrap().record(&1.into())
}

fn alone(course: Course, change: impl FnOnce(&mut Horse)) -> Timeline {
    let mut horse = Horse::new("", 80, Stalker);
    change(&mut horse);
    record(&race_on(course, vec![horse]))
}

#[test]
fn ratings_tell_but_do_not_decide() {
    let outcomes = outcomes(&race(FAIR, rated(&[87, 85, 83, 80, 78, 76, 72, 74])));
    let place = |outcome: &Outcome, entry| outcome.of_entry(entry).unwrap().place;
    let upsets = percent(&outcomes, |outcome| place(outcome, 3) < place(outcome, 0));
    let long_shots = percent(&outcomes, |outcome| place(outcome, 6) == 1);
    let time = outcomes.iter().map(|outcome| winner(outcome).time).sum::<Fixed>() / RACES as i64;
    println!(
        "7 below finishes ahead {upsets:.1} %; 15 below wins {long_shots:.1} %; mean winning time {time:.2} s"
    );
    assert_near(upsets, "33.5", "3.5");
    assert!(long_shots < 6);
    assert_near(time, "95", "1");
}

#[test]
fn handicaps_finish_closest_of_all() {
    let median_margin = |race: &LockedRace| {
        let margin =
            |outcome: &Outcome| outcome.runners[outcome.finishing_order()[1]].time - winner(outcome).time;
        let mut margins: Vec<_> = outcomes(race).iter().map(margin).collect();
        margins.sort();
        margins[margins.len() / 2]
    };
    let open = race(FAIR, rated(&[95, 91, 87, 83, 79, 75, 71, 67]));
    let [level, weighted] = [&open, &handicap(open.clone())].map(median_margin);
    println!("median margin: {level:.3} s at level weights, {weighted:.3} s in a handicap");
    assert!(weighted < level * fx("0.9"));
}

#[test]
fn handicap_weights_run_from_ten_stone_down_to_eight() {
    let mut starters = record(&handicap(race(FAIR, rated(&[100, 93, 72, 60])))).starters;
    starters.sort_by_key(|starter| starter.entry);
    assert_eq!(
        starters.iter().map(|starter| starter.weight_lb.unwrap()).collect::<Vec<_>>(),
        [140, 133, 112, 112]
    );
    assert_eq!(starters[0].sums[0].total(), starters[2].sums[0].total());
}

#[test]
fn each_course_favours_its_type() {
    let shares = |course| {
        let outcomes = outcomes(&race(course, rated(&[80; 9])));
        let [stalkers, front, closers] =
            [0, 1, 2].map(|tactic| percent(&outcomes, |outcome| winner(outcome).entry % 3 == tactic));
        let [low, high] =
            [1..=3, 7..=9].map(|gates| percent(&outcomes, |outcome| gates.contains(&winner(outcome).gate)));
        println!(
            "{course}: front {front:.1} %, stalkers {stalkers:.1} %, closers {closers:.1} %; gates 1-3 {low:.1} %, 7-9 {high:.1} %"
        );
        [front, stalkers, closers, low - high]
    };
    let [tight, fair, long] = [TIGHT, FAIR, LONG_STRAIGHT].map(shares);
    assert!(
        tight[0] > fair[0] + fx("4") && tight[0] > tight[1].max(tight[2]),
        "front-runners on a tight course"
    );
    assert!(tight[3] > 4 && tight[3] > long[3], "low draws on a tight course");
    assert!(long[2] > fair[2] + fx("4") && long[2] > long[0].max(long[1]), "closers down a long straight");
    assert!(fair[..3].iter().all(|&share| share > 27 && share < 40), "nobody on a fair course");
}

#[test]
fn an_uphill_finish_favours_stayers_and_a_downhill_one_speed() {
    let stayers = |course| {
        let mut horses = rated(&[80; 6]);
        for (row, horse) in horses.iter_mut().enumerate() {
            (horse.speed, horse.stamina) = if row < 3 { (75, 95) } else { (85, 65) };
        }
        percent(&outcomes(&race(course, horses)), |outcome| winner(outcome).entry < 3)
    };
    let [up, flat, down] = [UPHILL, FAIR, DOWNHILL].map(stayers);
    println!("stayers win {up:.1} % uphill, {flat:.1} % on the flat, {down:.1} % downhill");
    assert!(up > flat + fx("4") && down < flat - fx("4"));
}

#[test]
fn the_best_horse_wins_most_often_on_every_course_even_with_the_wrong_tactic() {
    for (course, tactic) in [
        (TIGHT, Closer),
        (LONG_STRAIGHT, Front),
        (UPHILL, Closer),
        (DOWNHILL, Stalker),
        (FAIR, Stalker),
        ("saltreach-1600", Closer),
    ] {
        let mut horses = rated(&[90, 83, 82, 81, 80, 79]);
        horses[0].tactic = tactic;
        let outcomes = outcomes(&race(course, horses));
        let wins =
            [0, 1, 2, 3, 4, 5].map(|entry| percent(&outcomes, |outcome| winner(outcome).entry == entry));
        println!(
            "{course}: the best horse wins {:.1} %, the next {:.1} %",
            wins[0],
            wins[1..].iter().max().unwrap()
        );
        assert!(wins[1..].iter().all(|&rival| rival < wins[0]), "{course}");
    }
}

#[test]
fn a_mirrored_course_gives_the_same_result() {
    let run = |turn| record(&race_on(Course { turn, ..oval() }, rated(&[80; 8]))).outcome;
    assert_eq!(run(Turn::Left), run(Turn::Right));
}

#[test]
fn a_lane_wide_round_a_half_turn_costs_five_metres_on_the_tightest_bend_and_less_on_others() {
    // Half-turns of 80, 100, 200 and 400 m radius.
    for (length, cost) in [(251, "5"), (314, "5"), (628, "2.5"), (1257, "1.25")] {
        let bends = vec![Bend { span: span(100, 100 + length), angle_millidegrees: 180_000 }];
        let timeline = record(&race_on(Course { bends, ..straight(2000) }, rated(&[80; 18])));
        assert_near(timeline.widest_lane * COURSE_WIDTH, "28.8", "0.001");
        let steps = (0..18).flat_map(|runner| steps(&timeline, runner));
        let (mut lost, mut lane_turns) = (Fixed::ZERO, Fixed::ZERO);
        for (before, now) in
            steps.filter(|(before, now)| before.distance > 102 && now.distance < 100 + length)
        {
            let lanes = Fixed::from(now.lane) * COURSE_WIDTH / fx("1.6");
            lost += Fixed::from(now.ground_lost - before.ground_lost);
            lane_turns += lanes * Fixed::from(now.distance - before.distance) / i64::from(length);
        }
        assert_near(lost / lane_turns, cost, "0.02");
    }
}

#[test]
fn with_no_course_character_every_course_of_one_trip_gives_the_same_race() {
    let times = |course, plain_course| {
        let mut race = race(course, Vec::new());
        race.course.lane_max = 15_000;
        race.field = Field::Classic(ClassicField { plain_course, horses: rated(&[80; 8]), handicap: false });
        record(&race).outcome.unwrap().runners
    };
    for course in [LONG_STRAIGHT, UPHILL, DOWNHILL] {
        assert!(
            times(course, true) == times(FAIR, true) && times(course, false) != times(FAIR, false),
            "{course}"
        );
    }
}

#[test]
fn the_winner_of_a_photo_finish_wins_by_a_nose() {
    let outcome = |second_s: &str| {
        let runner =
            |place, time| RunnerOutcome { place, time, finish_speed: fx("15"), ..Default::default() };
        Outcome { hash: None, runners: vec![runner(2, fx(second_s)), runner(1, fx("90"))] }
    };
    assert_eq!(
        ["90.0099", "90.0101"].map(|second_s| outcome(second_s).photo_finish_winner()),
        [Some(1), None]
    );
}

/// What a metre costs a lone horse late in its finishing run, over what its effort alone would.
fn cost_of_the_run_in(course: Course) -> Fixed {
    let timeline = alone(course, |_| {});
    let (before, now) = steps(&timeline, 0).find(|(_, now)| now.distance > 1900).unwrap();
    let effort = Fixed::from(now.speed) / Fixed::from(now.target.total() - now.target[SpeedTerm::Spurt]);
    let plain_cost = (0..12).fold(Fixed::from(now.speed) * timeline.tick_length, |cost, _| cost * effort);
    Fixed::from(before.hp - now.hp) / plain_cost
}

#[test]
fn the_home_straight_and_its_slope_change_what_the_finish_costs() {
    let with_straight = |length: i32| Course {
        straights: vec![Straight { span: span(2000 - length, 2000), kind: StraightKind::Stand }],
        ..straight(2000)
    };
    for (length, cost) in [(500, "1"), (700, "0.88"), (1200, "0.8"), (300, "1.12")] {
        assert_near(cost_of_the_run_in(with_straight(length)), cost, "0.002");
    }
    for (percent, cost) in [(1, "1.25"), (-1, "0.75")] {
        assert_near(
            cost_of_the_run_in(Course { slopes: vec![slope(1500, 2000, percent)], ..with_straight(500) }),
            cost,
            "0.002",
        );
    }
}

#[test]
fn the_pack_pulls_half_way_and_a_battle_adds_up_to_0_4() {
    let timeline = record(&race_on(oval(), rated(&[86, 80, 74, 80])));
    let own_pace = |frame: &Frame| Fixed::from(frame.target.total() - frame.target[SpeedTerm::Pack]);
    let frames = timeline.at(800);
    let field_pace = frames.iter().map(own_pace).sum::<Fixed>() / 4;
    assert_near(
        (field_pace - own_pace(&frames[0])) / 2 - Fixed::from(frames[0].target[SpeedTerm::Pack]),
        "0",
        "0.001",
    );
    let battles: Vec<_> =
        timeline.frames.iter().filter(|frame| frame.states.contains(States::DUEL)).collect();
    assert!(!battles.is_empty());
    battles.iter().for_each(|frame| assert_near(frame.target[SpeedTerm::Battle], "0.275", "0.075"));
}

#[test]
fn composure_and_a_good_jockey_steady_form_and_rain_unsettles_it() {
    let form = |timeline: Timeline| Fixed::from(timeline.at(1)[0].target[SpeedTerm::Form]);
    let plain = form(alone(oval(), |_| {}));
    assert_near(form(alone(oval(), |horse| horse.temperament = 100)) / plain, "0.75", "0.01");
    assert_near(form(alone(oval(), |horse| horse.jockey = Jockey::Champion)) / plain, "0.8", "0.01");
    let mut wet = race_on(oval(), rated(&[80]));
    wet.conditions.weather = Weather::Rainy;
    assert_near(form(record(&wet)) / plain, "1.1", "0.01");
}

#[test]
fn condition_trip_surface_going_and_extras_move_a_horses_ability() {
    let speed = |ground, change: fn(&mut Horse)| {
        let mut horse = Horse::new("", 80, Stalker);
        change(&mut horse);
        let mut race = race_on(oval(), vec![horse]);
        race.conditions.ground = ground;
        Prepared::new(&race).unwrap().start(&0.into()).1.starters[0].sums[0].total()
    };
    assert_eq!(speed(Ground::Good, |horse| horse.condition = 70), 74);
    assert_eq!(speed(Ground::Good, |horse| (horse.condition, horse.physio) = (70, true)), 78);
    assert_eq!(speed(Ground::Good, |horse| horse.trip_m = Some(1000)), 70);
    assert_eq!(speed(Ground::Good, |horse| horse.surface = Some(Surface::Dirt)), 72);
    assert_eq!(speed(Ground::Heavy, |horse| horse.going = Some(Ground::Good)), 74);
    assert_eq!(speed(Ground::Soft, |horse| horse.soft_ground_shoes = true), 83);
    assert_eq!(speed(Ground::Good, |horse| horse.soft_ground_shoes = true), 80);
}

#[test]
fn a_horse_that_goes_too_fast_too_early_runs_out_of_energy() {
    let spent = |ride| {
        let weak = |horse: &mut Horse| (horse.tactic, horse.stamina, horse.ride) = (Front, 60, ride);
        alone(oval(), weak).outcome.unwrap().runners[0].ran_out_of_hp
    };
    assert_eq!([Ride::Conservative, Ride::AllOut].map(spent), [false, true]);
}

#[test]
fn improvers_are_fixed_by_name_and_step_up_4_to_8_points_over_three_runs() {
    let gained_within = |name: usize, maturity, career_runs, potential| {
        let horse =
            Horse { maturity, career_runs, potential, ..Horse::new(format!("Horse {name}"), 80, Stalker) };
        let starter = Prepared::new(&race_on(straight(400), vec![horse]))
            .unwrap()
            .start(&0.into())
            .1
            .starters
            .remove(0);
        let gained = starter.sums[0].total() - fx("80");
        assert_eq!(starter.improving, gained > 0);
        gained
    };
    let gained = |name, maturity, career_runs| gained_within(name, maturity, career_runs, None);
    for (maturity, expected) in [(Maturity::Early, 150), (Maturity::Normal, 200), (Maturity::Late, 300)] {
        let steps: Vec<_> =
            (0..1000).map(|name| gained(name, maturity, 50)).filter(|&step| step > 0).collect();
        assert!(
            steps.len().abs_diff(expected) < 35
                && steps.iter().all(|step| (fx("4")..=fx("8")).contains(step))
        );
    }
    let improver = (0..).find(|&name| gained(name, Maturity::Late, 50) > 0).unwrap();
    let mut career: Vec<_> = (0..20).map(|runs| gained(improver, Maturity::Late, runs)).collect();
    career.dedup();
    assert!(career.len() == 4 && career[0] == 0 && career.is_sorted());
    let capped =
        [70, 80, 83, 150].map(|potential| gained_within(improver, Maturity::Late, 50, Some(potential)));
    assert_eq!(capped, [fx("0"), fx("0"), fx("3"), career[3]]);
}
