//! Skills in plain words. Each function gives a phrase in lower case, with no full stop.

mod activations;
mod effects;
mod terms;

use furlong_engine::skill::{Alternative, Condition, DurationScaling, Keyword, ONCE_A_RACE, PASSIVE, Term};

pub use activations::activation;
pub use effects::effect;
use terms::range;
pub use terms::term;

/// A term as a skill writes it, such as `order<=3`. Text that is no term comes back as it is.
pub fn written_term(text: &str) -> String {
    text.parse().map_or_else(|_| text.to_owned(), |parsed| term(&parsed))
}

/// A whole condition. What all its clauses share is said once.
pub fn condition(condition: &Condition) -> String {
    let Some(first) = condition.clauses.first() else { return "never".to_owned() };
    let is_shared = |term: &Term| condition.clauses.iter().all(|clause| clause.contains(term));
    let shared = terms_of(first.iter().filter(|term| is_shared(term)));
    let choices: Vec<Vec<String>> = condition
        .clauses
        .iter()
        .map(|clause| terms_of(clause.iter().filter(|term| !is_shared(term))))
        .collect();
    // A clause with nothing of its own holds whenever the shared terms do.
    let choice = choices.iter().all(|own| !own.is_empty()).then(|| {
        if choices.iter().all(|own| own.len() == 1) {
            return one_of(&choices.concat());
        }
        format!("either {}", choices.iter().map(|own| own.join(", ")).collect::<Vec<_>>().join("; or "))
    });
    match (shared.is_empty(), choice) {
        (true, None) => "always".to_owned(),
        (true, Some(choice)) => choice,
        (false, None) => shared.join(", "),
        (false, Some(choice)) => format!("{}, and {choice}", shared.join(", ")),
    }
}

/// Phrases joined by "or". Where they differ in one word alone, the rest is said once.
fn one_of(phrases: &[String]) -> String {
    let words: Vec<Vec<&str>> = phrases.iter().map(|phrase| phrase.split(' ').collect()).collect();
    let first = &words[0];
    let mut differing =
        (0..first.len()).filter(|&at| words.iter().any(|own| own.get(at) != Some(&first[at])));
    match (differing.next(), differing.next()) {
        (Some(at), None) if words.iter().all(|own| own.len() == first.len()) => {
            let choice = listed(&words.iter().map(|own| own[at]).collect::<Vec<_>>());
            [&first[..at], &[choice.as_str()], &first[at + 1..]].concat().join(" ")
        }
        _ => phrases.join(" or "),
    }
}

/// "a, b or c".
fn listed(choices: &[&str]) -> String {
    match choices {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => choices.concat(),
    }
}

/// A lower and an upper bound on one quantity are said together.
fn terms_of<'a>(terms: impl Iterator<Item = &'a Term>) -> Vec<String> {
    let mut terms: Vec<&Term> = terms.filter(|term| term.keyword != Keyword::Always).collect();
    let mut phrases = Vec::new();
    while !terms.is_empty() {
        let next = terms.remove(0);
        let pair = terms
            .iter()
            .enumerate()
            .find_map(|(index, other)| Some((index, range(next, other).or_else(|| range(other, next))?)));
        phrases.push(match pair {
            Some((index, phrase)) => {
                terms.remove(index);
                phrase
            }
            None => term(next),
        });
    }
    phrases
}

/// When one form of a skill fires: its condition, after any precondition.
pub fn trigger(alternative: &Alternative) -> String {
    let when = condition(&alternative.condition);
    match &alternative.precondition {
        Some(before) => format!("{when} (unlocked earlier, {})", condition(before)),
        None => when,
    }
}

/// What one form of a skill does, and for how long on a course of this distance.
pub fn outcome(alternative: &Alternative, distance_m: Option<u32>) -> String {
    let seconds = |ten_thousandths: i32| {
        let per_kilometre = f64::from(ten_thousandths) / 10_000.0;
        match distance_m {
            Some(distance) => format!("{:.1} s", per_kilometre * f64::from(distance) / 1000.0),
            None => format!("{per_kilometre} s per 1000 m"),
        }
    };
    let mut text = alternative.effects.iter().map(effect).collect::<Vec<_>>().join(", ");
    if alternative.duration > 0 {
        text += &format!(" for {}", seconds(alternative.duration));
        text += match alternative.duration_scaling {
            DurationScaling::Direct => "",
            DurationScaling::BehindLeader => ", longer the further she trails",
            DurationScaling::HpFrom2000 | DurationScaling::HpFrom1500 => ", longer with more HP left",
            DurationScaling::Passes => ", longer with each pass",
            DurationScaling::MidRaceSideBlock => ", longer after a long fight in the mid race",
            DurationScaling::Uphills => ", longer for each hill climbed",
        };
    }
    if alternative.duration != PASSIVE && (1..ONCE_A_RACE).contains(&alternative.cooldown) {
        text += &format!("; can fire again after {}", seconds(alternative.cooldown));
    }
    text
}

/// The phrase with a capital first letter, to stand alone.
pub fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// `1st`, `2nd`, `11th` and so on.
pub fn ordinal(number: impl Into<i64>) -> String {
    let number = number.into();
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

#[cfg(test)]
mod tests {
    use furlong_engine::skill::{Ability, Comparison, Effect, Target, ValueScaling};
    use strum::VariantArray;

    use super::*;

    fn worded(text: &str) -> String {
        condition(&text.parse().unwrap())
    }

    #[test]
    fn conditions_read_as_phrases() {
        assert_eq!(worded(""), "always");
        assert_eq!(worded("phase>=2&order<=3"), "in the late race or last stretch, placed 3rd or better");
        assert_eq!(worded("corner!=0&order_rate>50"), "on a corner, behind the front 50 % of the field");
        assert_eq!(
            worded("remain_distance<=201&order>=2&order<=5&remain_distance>=199"),
            "with 199 to 201 m to go, placed 2nd to 5th"
        );
        assert_eq!(worded("is_lastspurt==0@hp_per<30"), "not spurting or with under 30 % of her HP");
    }

    #[test]
    fn shared_terms_are_said_once() {
        assert_eq!(
            worded("running_style==1&weather==3@running_style==1&weather==4"),
            "as a front runner, and in rainy or snowy weather"
        );
        assert_eq!(worded("slope==1@slope==1&order==1"), "on an uphill");
    }

    #[test]
    fn every_keyword_is_worded_and_opposites_differ() {
        for &keyword in Keyword::VARIANTS {
            let says = |comparison| term(&Term { keyword, comparison, value: 1 });
            let (equal, unequal) = (says(Comparison::Equal), says(Comparison::NotEqual));
            assert!(!equal.contains(['_', '{', '=']), "{keyword}: {equal}");
            assert_ne!(equal, unequal, "{keyword}");
        }
    }

    #[test]
    fn effects_carry_units_and_targets() {
        let says = |ability, value, target| {
            effect(&Effect { ability, value, target, scaling: ValueScaling::Direct, repeat: None })
        };
        assert_eq!(says(Ability::TargetSpeed, 3500, Target::Herself), "+0.35 m/s target speed");
        assert_eq!(says(Ability::Recovery, -100, Target::Ahead(5)), "-1 % HP to the 5 nearest ahead");
    }
}
