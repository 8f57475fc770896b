//! An explanation in three plain sentences: the result and its chief cause, the other causes, and
//! how much was build and how much luck.

use furlong_engine::{Rules, Timeline};

use super::{Cause, Explanation, Loss, Nature, Reason, Unfired, Whose};
use crate::agreement::is_stand_in;
use crate::words::{capitalised, ordinal};

/// A cause worth fewer lengths than this is not worth a word.
const WORTH_SAYING: f64 = 0.05;

fn in_lengths(lengths: f64) -> String {
    let decimals = if lengths.abs() < 0.095 { 2 } else { 1 };
    format!("{:.decimals$} lengths", lengths.abs())
}

/// "a", "a and b", or "a, b and c".
fn joined(phrases: &[String]) -> String {
    match phrases {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => phrases.concat(),
    }
}

/// The object and the possessive pronoun.
fn pronouns(rules: Rules) -> [&'static str; 2] {
    if rules == Rules::Uma { ["her", "her"] } else { ["it", "its"] }
}

impl Explanation {
    /// `unfired` is her own list, from [`unfired`](super::unfired), with any worths filled in.
    pub fn sentences(&self, race: &Timeline, unfired: &[Unfired]) -> [String; 3] {
        if let Some(unknown) = [self.runner, self.rival].into_iter().find(|&one| is_stand_in(race, one)) {
            let lack = format!("The capture lacks the stats of {}.", race.starters[unknown].name);
            return [self.result(race, None), lack, "So the gap cannot be split into causes.".to_owned()];
        }
        let leading = self.leading();
        let mut deciding: Vec<&Loss> = leading.iter().collect();
        if self.seconds < 0.0 {
            deciding.reverse();
        }
        let size = |loss: &Loss| loss.lengths * self.seconds.signum();
        let others: Vec<&Loss> =
            deciding.iter().copied().skip(1).take(2).filter(|loss| size(loss) >= WORTH_SAYING).collect();
        let against = deciding.last().copied().filter(|loss| size(loss) <= -WORTH_SAYING);
        [
            self.result(race, deciding.first().copied()),
            self.other_causes(race, &others, against),
            self.build_or_luck(race, unfired),
        ]
    }

    fn phrase(&self, race: &Timeline, loss: &Loss) -> String {
        let rival = &race.starters[self.rival].name;
        let is_net = matches!(loss.cause, Cause::Style | Cause::PositionKeep | Cause::Pack);
        let noun = if is_net { loss.label.to_lowercase() } else { loss.cause.noun(race) };
        let [object, possessive] = pronouns(race.rules);
        let is_act = matches!(loss.cause, Cause::Blocking | Cause::Wide | Cause::OutOfHp | Cause::Rushing);
        let what = match (loss.cause, loss.whose) {
            (Cause::Debuff(_), Whose::Hers) => format!("the debuff {noun} on {object}"),
            (Cause::Debuff(_), Whose::Rivals) => format!("the debuff {noun} on {rival}"),
            (Cause::Skill(_) | Cause::Debuff(_), Whose::Both) => format!("the timing of {noun}"),
            (Cause::Start, _) => "the start".to_owned(),
            (Cause::Spurt, Whose::Both) => "the shortfall in the spurt".to_owned(),
            (_, Whose::Hers | Whose::Both) if is_act && loss.seconds > 0.0 => noun,
            (_, Whose::Rivals | Whose::Both) if is_act => format!("{rival} {noun}"),
            (_, Whose::Hers) => format!("{possessive} {noun}"),
            (_, Whose::Rivals) => format!("{rival}'s {noun}"),
            (_, Whose::Both) => noun,
        };
        let has_a_place = loss.cause.skill().is_some() || is_act && loss.cause != Cause::Wide;
        let place = loss.moment.filter(|moment| has_a_place && moment.distance_m > 0.0);
        let place = place.map(|moment| format!(" at {:.0} m", moment.distance_m)).unwrap_or_default();
        let doubt = if loss.is_unsure { ", unsure" } else { "" };
        format!("{what}{place} ({}{doubt})", in_lengths(loss.lengths))
    }

    fn result(&self, race: &Timeline, chief: Option<&Loss>) -> String {
        let [name, rival] = [self.runner, self.rival].map(|runner| &race.starters[runner].name);
        let place = race.outcome.as_ref().map_or(0, |outcome| outcome.runners[self.runner].place);
        let finished = if place == 1 { "won".to_owned() } else { format!("finished {}", ordinal(place)) };
        let (side, most) = match self.seconds < 0.0 {
            true => ("ahead of", "gained most from"),
            false => ("behind", "lost most to"),
        };
        let chief = chief.map(|loss| format!(", and {most} {}", self.phrase(race, loss))).unwrap_or_default();
        format!("{name} {finished}, {} {side} {rival}{chief}.", in_lengths(self.lengths))
    }

    fn other_causes(&self, race: &Timeline, others: &[&Loss], against: Option<&Loss>) -> String {
        let others: Vec<String> = others.iter().map(|loss| self.phrase(race, loss)).collect();
        let next = match others.is_empty() {
            true => "nothing else added much".to_owned(),
            false => format!("next came {}", joined(&others)),
        };
        let [object, possessive] = pronouns(race.rules);
        let against = against.map(|loss| match self.seconds < 0.0 {
            true => format!("; most against {object} was {}", self.phrase(race, loss)),
            false => format!("; most in {possessive} favour was {}", self.phrase(race, loss)),
        });
        capitalised(&format!("{next}{}.", against.unwrap_or_default()))
    }

    fn build_or_luck(&self, race: &Timeline, unfired: &[Unfired]) -> String {
        let [object, _] = pronouns(race.rules);
        let shares = [Nature::Build, Nature::Luck, Nature::Traffic].map(|nature| {
            let (lengths, word) = (self.lengths_by(nature), nature.to_string().to_lowercase());
            match lengths {
                WORTH_SAYING.. => format!("{word} cost {object} {}", in_lengths(lengths)),
                _ if lengths <= -WORTH_SAYING => format!("{word} gained {object} {}", in_lengths(lengths)),
                _ => format!("{word} made no difference"),
            }
        });
        let rest =
            self.causes.last().filter(|rest| rest.seconds.abs() > (self.seconds.abs() / 10.0).max(0.02));
        let rest =
            rest.map(|rest| format!(", with {} unexplained", in_lengths(rest.lengths))).unwrap_or_default();
        format!("In all, {}{rest}{}.", joined(&shares), wit_checks(unfired).unwrap_or_default())
    }
}

fn wit_checks(unfired: &[Unfired]) -> Option<String> {
    let lost: Vec<&Unfired> = unfired.iter().filter(|skill| skill.reason == Reason::Wit).collect();
    let names: Vec<String> = lost.iter().map(|skill| skill.name.clone()).collect();
    let which = match names.len() {
        0 => return None,
        1 => format!("{} to a wit check", names[0]),
        2..=3 => format!("{} to wit checks", joined(&names)),
        many => format!("{many} skills to wit checks"),
    };
    // Worths do not add: two heals may mend the same spurt.
    let best = if lost.len() > 1 { "the best " } else { "" };
    let worth = match lost.iter().filter_map(|skill| skill.worth).max_by(f64::total_cmp) {
        Some(worth @ WORTH_SAYING..) => format!(", {best}worth {}", in_lengths(worth)),
        Some(_) => ", worth next to nothing here".to_owned(),
        None => String::new(),
    };
    Some(format!("; she also lost {which}{worth}"))
}
