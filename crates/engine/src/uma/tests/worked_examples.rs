//! The figures that the published account of the rules works out, against our formulas.

use crate::uma::skills::{place_at, wit_check_chance};
use crate::uma::{before_spurt, hp, rushed, speed};
use crate::units::Fixed;

#[track_caller]
fn assert_each(formula: impl Fn(Fixed) -> Fixed, tolerance: &str, examples: &[(i32, &str)]) {
    for &(input, expected) in examples {
        let found = formula(Fixed::from_num(input));
        assert!(
            found.dist(Fixed::lit(expected)) <= Fixed::lit(tolerance),
            "{input} gives {found}, not {expected}"
        );
    }
}

#[test]
fn base_speed() {
    assert_each(speed::base_speed, "0.000001", &[(1200, "20.8"), (2000, "20"), (2500, "19.5")]);
}

#[test]
fn section_noise() {
    assert_each(|wit| speed::noise_range(wit)[1], "0.0005", &[(400, "0.117"), (800, "0.277")]);
    assert_each(|wit| speed::noise_range(wit)[0], "0.0005", &[(400, "-0.533"), (800, "-0.373")]);
}

#[test]
fn guts_modifier() {
    assert_each(hp::guts_factor, "0.0005", &[(200, "1.577"), (400, "1.408"), (600, "1.333")]);
}

#[test]
fn skill_activation_chance() {
    assert_each(
        wit_check_chance,
        "0.000001",
        &[(300, "0.7"), (600, "0.85"), (900, "0.9"), (1200, "0.925"), (100, "0.2")],
    );
}

#[test]
fn rushed_chance() {
    assert_each(rushed::chance, "0.005", &[(300, "19"), (600, "13.26"), (900, "11.01"), (1200, "9.74")]);
}

#[test]
fn stamina_keep_chance() {
    assert_each(before_spurt::stamina_keep_chance, "0.005", &[(1000, "0.67")]);
}

#[test]
fn half_of_nine_runners_is_fifth_place() {
    assert_eq!(place_at(50, 9), 5);
}
