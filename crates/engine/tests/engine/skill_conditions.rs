//! When skills fire, and why they do not.

use furlong_engine::Style::*;
use furlong_engine::skill::*;
use furlong_engine::units::Metres;
use furlong_engine::*;

use crate::support::*;

fn hilly() -> Scenario {
    Scenario::solo()
        .with(|it| it.course.slopes = vec![slope(200, 300, 1), slope(600, 700, -1), slope(1600, 1700, 2)])
}

fn fired_at(scenario: Scenario, condition: &str) -> Option<Metres> {
    let scenario = scenario.skill_as(0, probe(condition), |skill| skill.id = 500);
    scenario.result(0).skills.iter().find(|fired| fired.id == 500).map(|fired| fired.distance)
}

#[test]
fn conditions_parse_print_and_name_what_is_wrong() {
    let text = "phase>=2&order<=3@change_order_onetime<-1";
    let condition: Condition = text.parse().unwrap();
    assert_eq!((condition.clauses.len(), condition.to_string().as_str()), (2, text));
    assert_eq!(" Phase >= 2 & order<=3 @ change_order_onetime < -1".parse(), Ok(condition));
    assert_eq!("phaze==1".parse::<Condition>(), Err(ConditionError::UnknownKeyword("phaze".into())));
    for bad in ["phase=1", "phase", "phase==1.5", "phase==1&", "phase==99999999999"] {
        assert!(matches!(bad.parse::<Condition>(), Err(ConditionError::BadTerm(_))), "{bad}");
    }
    assert_eq!("always==1&".repeat(500).parse::<Condition>(), Err(ConditionError::TooLong));
}

#[test]
fn fixed_terms_read_the_course_the_day_and_the_field() {
    let field = || {
        Scenario::of(&[Runaway, Front, Late, Late, Pace])
            .with(|it| {
                (it.course.track_id, it.day.season, it.day.ground) = (10101, Season::Blossom, Ground::Soft)
            })
            .runner(2, |runner| runner.character = Some(77))
    };
    let true_terms = "always==1 course_distance==2000 distance_type==3 is_basis_distance==1 ground_type==1 \
        ground_condition==3 weather==1 season==5 time==2 rotation==2 track_id==10101 grade==100 corner_count==2 \
        is_dirtgrade==1 is_abroad==0 is_tight_track==0 running_style==1 motivation==3 base_speed==1000 \
        base_stamina==1000 base_power==1000 base_guts==600 base_wiz==800 popularity==1 fan_count==320000 \
        post_number==1 random_lot==100 running_style_count_same==2 running_style_count_same_rate==40 \
        running_style_count_nige_otherself==1 running_style_count_senko_otherself==1 \
        running_style_count_sashi_otherself==2 running_style_count_oikomi_otherself==0 \
        running_style_equal_popularity_one==1 same_skill_horse_count==1 is_exist_chara_id==77 is_exist_skill_id==500";
    for term in true_terms.split(' ') {
        assert_eq!(fired_at(field(), term), Some(Metres::ZERO), "{term}");
        assert_eq!(fired_at(field(), &term.replace("==", "!=")), None, "not {term}");
    }
}

#[test]
fn place_terms_fire_on_the_first_tick_past_their_mark() {
    let marks = [
        ("phase_firsthalf==1", "333.3"),
        ("phase_laterhalf==1", "833.3"),
        ("phase_firstquarter==3", "1666.6"),
        ("distance_rate>=45", "900"),
        ("distance_rate>45", "901"),
        ("remain_distance<=200", "1800"),
        ("furlong==3", "599.5"),
        ("corner!=0", "900"),
        ("corner==4", "1200"),
        ("is_finalcorner==1&corner==0", "1500"),
        ("is_finalcorner_laterhalf==1", "1350"),
        ("is_last_straight==1", "1500"),
        ("is_last_straight_onetime==1", "1500"),
        ("straight_front_type==1", "1500"),
        ("slope==1", "200"),
        ("slope==2", "600"),
        ("slope==1&phase>=2@phase==5", "1600"),
    ];
    for (condition, mark) in marks {
        let past = fired_at(hilly(), condition).expect(condition) - fx(mark);
        assert!(past >= 0 && past < fx("1.7"), "{condition}: {past}");
    }
    assert_eq!(fired_at(hilly(), "is_last_straight_onetime==1&remain_distance<=498"), None);
}

#[test]
fn remaining_distance_rounds_her_position_down() {
    let skill = Scenario::solo().skill(0, probe("remain_distance>=399")).field.skills.remove(0);
    assert_eq!(Scenario::solo().prepare().skill_reach(0, &skill), [span(0, 1602)]);
}

#[test]
fn the_phase_changes_a_tick_late_so_a_corner_can_end_within_it() {
    assert_near(fired_at(Scenario::solo(), "phase==2").unwrap(), "1335.35", "0.7");
    let corner_to_late_race =
        Scenario::solo().with(|it| it.course.corners = vec![Span { start: 30_000, end: 133_334 }]);
    assert_near(fired_at(corner_to_late_race, "phase==1&corner==0").unwrap(), "1334", "0.7");
}

#[test]
fn random_windows_cover_their_stretches_and_nothing_else() {
    let reaches: [(&str, &[(i32, i32)]); 17] = [
        ("phase_random==1", &[(333, 1334)]),
        ("phase_firsthalf_random==1", &[(333, 834)]),
        ("phase_laterhalf_random==2", &[(1500, 1667)]),
        ("phase_firstquarter_random==1", &[(333, 584)]),
        ("phase_corner_random==2", &[(1333, 1500)]),
        ("phase_straight_random==1", &[(333, 900)]),
        ("phase_first_half_straight_random==1", &[(333, 834)]),
        ("phase_latter_half_straight_random==1", &[(833, 900)]),
        ("straight_random==1", &[(0, 900), (1500, 2000)]),
        ("last_straight_random==1", &[(1500, 2000)]),
        ("corner_random==3", &[(900, 1200)]),
        ("all_corner_random==1", &[(900, 1200), (1200, 1500)]),
        ("is_finalcorner_random==1", &[(1200, 1500)]),
        ("distance_rate_after_random==80", &[(1600, 2000)]),
        ("up_slope_random==1", &[(200, 300), (1600, 1700)]),
        ("down_slope_random==1", &[(600, 700)]),
        ("up_slope_random_later_half==1", &[(1600, 1700)]),
    ];
    for (condition, stretches) in reaches {
        let places: Vec<_> = hilly()
            .skill(0, probe(condition))
            .results(0, 40)
            .map(|result| result.skills[0].distance)
            .collect();
        let within = |&(start, end): &(i32, i32)| {
            places.iter().filter(|&&place| place >= start && place < end).count()
        };
        assert_eq!(stretches.iter().map(within).sum::<usize>(), 40, "{condition}");
        for &(start, end) in stretches {
            let middle = (start + end) / 2;
            assert!(within(&(start, middle)) > 0 && within(&(middle, end)) > 0, "{condition}");
        }
    }
}

#[test]
fn corner_windows_can_fire_again_after_the_cooldown() {
    let quick = Alternative { duration: 0, cooldown: 5_000, ..probe("all_corner_random==1") };
    let counts: Vec<_> =
        Scenario::solo().skill(0, quick).results(0, 300).map(|result| result.skills.len()).collect();
    assert_eq!((counts.iter().min(), counts.iter().max()), (Some(&1), Some(&4)));
}

#[test]
fn durations_and_cooldowns_scale_with_the_course_and_a_cooldown_starts_at_the_end() {
    let timeline =
        Scenario::solo().skill(0, Alternative { cooldown: 200_000, ..probe("accumulatetime>=1") }).record(0);
    let spans: Vec<_> =
        timeline.activations.iter().map(|activation| (activation.tick, activation.until)).collect();
    assert_eq!(spans, [(16, Some(107)), (708, Some(799)), (1400, Some(1491))]);
}

#[test]
fn a_precondition_need_only_have_held_once() {
    let after = |precondition: &str| {
        let form = Alternative { precondition: precondition.parse().ok(), ..probe("phase==2") };
        Scenario::solo().skill(0, form).result(0).skills.len()
    };
    assert_eq!(["phase==0", "phase==3", "order==2"].map(after), [1, 0, 0]);
}

#[test]
fn a_skill_can_set_off_a_later_one_on_the_same_tick_and_an_earlier_one_on_the_next() {
    let follower = || probe("activate_count_middle>=1");
    let timeline =
        Scenario::solo().skill(0, follower()).skill(0, probe("phase==1")).skill(0, follower()).record(0);
    let first = timeline.activations[0].tick;
    let order: Vec<_> =
        timeline.activations.iter().map(|activation| (activation.skill, activation.tick - first)).collect();
    assert_eq!(order, [(2, 0), (3, 0), (1, 1)]);
}

#[test]
fn a_second_alternative_can_follow_the_first() {
    let follow_up = probe("is_activate_other_skill_detail==1&phase==3");
    let timeline =
        Scenario::solo().skill_as(0, probe("phase==1"), |skill| skill.alternatives.push(follow_up)).record(0);
    assert_eq!(
        timeline.activations.iter().map(|activation| activation.alternative).collect::<Vec<_>>(),
        [0, 1]
    );
}

/// Whether the term holds for runner 2 at the end of a tick, by the recorded frames alone.
type Witness = fn(&Timeline, u32) -> bool;

fn her(timeline: &Timeline, tick: u32) -> Frame {
    timeline.at(tick)[2]
}

fn gap_to_place(timeline: &Timeline, tick: u32, place: u8) -> Option<(Metres, Metres)> {
    let (other, her) = (timeline.at(tick).iter().find(|frame| frame.place == place)?, her(timeline, tick));
    Some(((other.distance - her.distance).into(), (other.lane - her.lane).into()))
}

fn lasted(ticks: u32, tick: u32, holds: impl Fn(u32) -> bool) -> bool {
    tick >= ticks && (tick + 1 - ticks..=tick).all(holds)
}

#[test]
fn live_terms_fire_on_the_first_tick_that_the_frames_bear_them_out() {
    let witnesses: [(&str, Witness); 20] = [
        ("order>=7", |race, tick| her(race, tick).place >= 7),
        ("order_rate>50", |race, tick| her(race, tick).place > 5),
        ("hp_per<=49", |race, tick| her(race, tick).hp * 2 < race.starters[2].max_hp),
        ("is_lastspurt==1", |race, tick| her(race, tick).states.contains(States::SPURT)),
        ("lastspurt==2", |race, tick| her(race, tick).states.contains(States::SPURT)),
        ("temptation_count==1", |race, tick| her(race, tick).states.contains(States::RUSHED)),
        ("lane_type==1", |race, tick| her(race, tick).lane > fx("0.2")),
        ("is_move_lane==1", |race, tick| {
            let (mut moved, mut inward) = (0, false);
            for (before, now) in steps(race, 2).take(tick as usize) {
                if now.target_lane == before.lane {
                    moved = 0;
                } else if now.lane != before.lane {
                    moved += u32::from(std::mem::replace(&mut inward, now.lane < before.lane) == inward);
                }
            }
            inward && moved >= 16
        }),
        ("change_order_onetime<0", |race, tick| her(race, tick).place < her(race, tick - 1).place),
        ("distance_diff_top>=12", |race, tick| gap_to_place(race, tick, 1).unwrap().0 >= 12),
        ("distance_diff_top_float>=55", |race, tick| gap_to_place(race, tick, 1).unwrap().0 >= fx("5.5")),
        ("bashin_diff_infront>=2", |race, tick| {
            gap_to_place(race, tick, her(race, tick).place - 1).is_some_and(|gap| gap.0 >= 5)
        }),
        ("bashin_diff_behind>=1", |race, tick| {
            gap_to_place(race, tick, her(race, tick).place + 1).is_some_and(|gap| gap.0 <= fx("-2.5"))
        }),
        ("blocked_front==1", |race, tick| her(race, tick + 1).front_blocker.is_some()),
        ("blocked_front_continuetime>=1", |race, tick| {
            lasted(16, tick, |tick| her(race, tick).front_blocker.is_some())
        }),
        ("blocked_side_continuetime>=2", |race, tick| {
            lasted(31, tick, |tick| her(race, tick).inner_blocker.or(her(race, tick).outer_blocker).is_some())
        }),
        ("infront_near_lane_time>=1", |race, tick| {
            lasted(16, tick, |tick| {
                let place = her(race, tick).place;
                place == her(race, tick - 1).place
                    && gap_to_place(race, tick, place - 1)
                        .is_some_and(|gap| gap.0 < fx("2.5") && gap.1.abs() * 18 < fx("1.0018"))
            })
        }),
        ("temptation_count_infront>=1", |race, tick| {
            race.at(tick)
                .iter()
                .any(|other| other.place < her(race, tick).place && other.states.contains(States::RUSHED))
        }),
        ("running_style_temptation_count_nige>=1", |race, tick| {
            [0, 4].iter().any(|&front| race.at(tick)[front].states.contains(States::RUSHED))
        }),
        ("order_rate_out40_continue==0", |race, tick| tick >= 76 && her(race, tick).place < 4),
    ];
    let scenario =
        witnesses.iter().fold(Scenario::nine(), |scenario, (term, _)| scenario.skill(2, probe(term)));
    let mut ever_fired = [false; 20];
    for race in scenario.records(20) {
        let finish = ticks_in(&race, 2, States::FINISHED)[0];
        for (index, (term, witness)) in witnesses.iter().enumerate() {
            let fired = race.activations.iter().find(|activation| activation.skill == index as u32 + 1);
            let borne_out = (1..finish).find(|&tick| witness(&race, tick));
            assert_eq!(fired.map(|activation| activation.tick - 1), borne_out, "{term}");
            ever_fired[index] |= fired.is_some();
        }
    }
    assert_eq!(ever_fired, [true; 20]);
}

#[test]
fn a_miss_names_the_wit_check_or_the_term_that_failed() {
    let scenario = Scenario::solo()
        .runner(0, |runner| runner.stats.wit = 1)
        .skill_as(0, probe("always==1"), |skill| skill.wit_check = true)
        .skill(0, probe("phase==1&ground_type==2"))
        .skill(0, probe("phase==2&order>=2&hp_per<=60"))
        .skill(0, Alternative { precondition: "is_overtake==1".parse().ok(), ..probe("phase==3") });
    let misses =
        scenario.records(10).map(|timeline| timeline.misses).find(|misses| misses.len() == 4).unwrap();
    assert_eq!(misses[0].reason, MissReason::WitCheck { chance: fx("0.2") });
    assert_eq!(misses[1].reason, MissReason::Impossible { term: "ground_type==2".into() });
    assert!(matches!(&misses[2].reason, MissReason::Condition { term, .. } if term == "order>=2"));
    assert!(matches!(&misses[3].reason, MissReason::Precondition { term, .. } if term == "is_overtake==1"));
}
