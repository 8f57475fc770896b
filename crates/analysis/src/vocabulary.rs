//! What things are called, under each rule set. The command line and the app both take their words from here.

use furlong_engine::{KeepMode, Phase, Rules, States, Style, TimeOfDay, Timeline, Weather};

use crate::odds::Estimate;

/// An engine word such as `pace_up` as a label: "Pace up".
pub fn label(word: impl ToString) -> String {
    crate::words::capitalised(&word.to_string().replace('_', " ").to_lowercase())
}

/// What a runner spends.
pub fn hp(rules: Rules) -> &'static str {
    match rules {
        Rules::Uma => "HP",
        Rules::Classic => "Energy",
    }
}

/// A running style, or the tactic that it stands for.
pub fn style(style: Style, rules: Rules) -> &'static str {
    match (rules, style) {
        (Rules::Uma, Style::Runaway) => "Runaway",
        (Rules::Uma, Style::Front) => "Front Runner",
        (Rules::Uma, Style::Pace) => "Pace Chaser",
        (Rules::Uma, Style::Late) => "Late Surger",
        (Rules::Uma, Style::End) => "End Closer",
        (Rules::Classic, Style::Runaway | Style::Front) => "Front-runner",
        (Rules::Classic, Style::Pace) => "Stalker",
        (Rules::Classic, Style::Late | Style::End) => "Closer",
    }
}

/// A phase of the race.
pub fn phase(phase: Phase) -> &'static str {
    ["Early race", "Mid race", "Late race", "Last stretch"][phase as usize]
}

/// "Firm · Sunny · Spring".
pub fn conditions(timeline: &Timeline) -> String {
    let day = timeline.conditions;
    let is_clear_night = (day.time, day.weather) == (TimeOfDay::Night, Weather::Sunny);
    let sky = if is_clear_night { "Clear".to_owned() } else { label(day.weather) };
    let hour = (day.time != TimeOfDay::Day).then(|| label(day.time));
    [label(day.ground), sky, label(day.season)].into_iter().chain(hour).collect::<Vec<_>>().join(" · ")
}

/// A handicap weight: "9st 7lb".
pub fn weight(pounds: u32) -> String {
    format!("{}st {}lb", pounds / 14, pounds % 14)
}

/// The rate at which a runner makes her whole run for the line.
pub fn full_spurt(rules: Rules) -> &'static str {
    match rules {
        Rules::Uma => "Full spurt",
        Rules::Classic => "Full run",
    }
}

/// Having nothing left.
pub fn out_of_hp(rules: Rules) -> &'static str {
    state(States::OUT_OF_HP, rules)
}

/// The rate of finishing first.
pub const WINS: &str = "Wins";
/// The rate of finishing first, second or third.
pub const FIRST_THREE: &str = "First three";

/// A mode of position keeping.
pub fn keep_mode(mode: KeepMode) -> &'static str {
    match mode {
        KeepMode::Normal => "Normal",
        KeepMode::SpeedUp => "Speed up",
        KeepMode::Overtake => "Overtake",
        KeepMode::PaceUp => "Pace up",
        KeepMode::PaceUpEx => "Pace up Ex",
        KeepMode::PaceDown => "Pace down",
    }
}

/// Each state that has a name, with its uma word and its classic word.
const STATES: [(States, &str, &str); 12] = [
    (States::OUT_OF_HP, "Out of HP", "Spent"),
    (States::RUSHED, "Rushed", "Keen"),
    (States::DUEL, "Duel", "Battling"),
    (States::SPOT_STRUGGLE, "Struggle", "Struggle"),
    (States::LATE_START, "Late start", "Slow away"),
    (States::LIMIT_BREAK, "Limit break", "Limit break"),
    (States::POWER_RELEASE, "Charged", "Charged"),
    (States::COMPETE_BEFORE_SPURT, "Competing", "Competing"),
    (States::SECURE_LEAD, "Secure lead", "Secure lead"),
    (States::STAMINA_KEEP, "Saving", "Saving"),
    (States::DOWNHILL, "Downhill", "Downhill"),
    (States::SPURT, "Spurt", "Kick"),
];

/// The name of a state, or of the first of several. It is empty for one that users never see.
pub fn state(states: States, rules: Rules) -> &'static str {
    let named = STATES.into_iter().find(|(state, ..)| states.contains(*state));
    named.map_or("", |(_, uma, classic)| if rules == Rules::Uma { uma } else { classic })
}

/// A share from 0 to 1, as "12.5 %".
pub fn percent(share: f64) -> String {
    format!("{:.1} %", 100.0 * share)
}

/// A rate with half its interval, as "12.5 % ± 1.4".
pub fn rate(rate: Estimate) -> String {
    format!("{} ± {:.1}", percent(rate.value), 100.0 * rate.margin())
}

/// A gain in a rate, in percentage points, as "+2.5 ± 1.4".
pub fn points(gain: Estimate) -> String {
    format!("{} ± {:.1}", signed(100.0 * gain.value, 1), 100.0 * gain.margin())
}

/// A gain in lengths, as "+0.52 ± 0.07".
pub fn lengths(gain: Estimate) -> String {
    format!("{} ± {:.2}", signed(gain.value, 2), gain.margin())
}

/// A figure with its sign, and no sign if it rounds to nothing.
pub fn signed(value: impl Into<f64>, decimals: usize) -> String {
    let value = value.into();
    let size = format!("{:.decimals$}", value.abs());
    match (size.trim_matches(['0', '.']).is_empty(), value < 0.0) {
        (true, _) => size,
        (false, true) => format!("−{size}"),
        (false, false) => format!("+{size}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_rounds_to_nothing_has_no_sign() {
        assert_eq!([signed(-0.004, 2), signed(-0.006, 2), signed(10.0, 0)], ["0.00", "−0.01", "+10"]);
    }
}
