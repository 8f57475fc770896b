//! What the screen calls things, under each rule set.

use egui::Color32;
use furlong_engine::{EventKind, Frame, KeepMode, Phase, Rules, States, Style, Timeline};

use super::palette::*;

/// An engine word such as `pace_up` as a label: "Pace up".
pub fn label(word: impl ToString) -> String {
    furlong_analysis::words::capitalised(&word.to_string().replace('_', " ").to_lowercase())
}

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

pub fn phase(phase: Phase) -> &'static str {
    ["Early race", "Mid race", "Late race", "Last stretch"][phase as usize]
}

/// "Firm · Sunny · Spring".
pub fn conditions(timeline: &Timeline) -> String {
    let day = timeline.conditions;
    [label(day.ground), label(day.weather), label(day.season)].join(" · ")
}

pub fn keep_mode(mode: KeepMode) -> (&'static str, Color32) {
    match mode {
        KeepMode::Normal => ("Normal", TEXT_DIM),
        KeepMode::SpeedUp => ("Speed up", GOOD),
        KeepMode::Overtake => ("Overtake", INFO),
        KeepMode::PaceUp => ("Pace up", GOOD),
        KeepMode::PaceUpEx => ("Pace up Ex", DOWNHILL),
        KeepMode::PaceDown => ("Pace down", CORNER),
    }
}

/// A word and a colour for an event: those of the state that it begins.
pub fn event(kind: EventKind, rules: Rules) -> (&'static str, Color32) {
    let states = match kind {
        EventKind::TakesLead => return ("Takes the lead", TEXT),
        EventKind::Finish => return ("Finishes", TEXT),
        EventKind::LateStart => States::LATE_START,
        EventKind::Rushed => States::RUSHED,
        EventKind::SpotStruggle => States::SPOT_STRUGGLE,
        EventKind::Spurt => States::SPURT,
        EventKind::Duel => States::DUEL,
        EventKind::PowerRelease => States::POWER_RELEASE,
        EventKind::CompeteBeforeSpurt => States::COMPETE_BEFORE_SPURT,
        EventKind::StaminaKeep => States::STAMINA_KEEP,
        EventKind::SecureLead => States::SECURE_LEAD,
        EventKind::LimitBreak => States::LIMIT_BREAK,
        EventKind::OutOfHp => States::OUT_OF_HP,
    };
    signs(&Frame { states, ..Frame::default() }, rules).next().expect("each of these states has a sign")
}

/// A handicap weight: "9st 7lb".
pub fn weight(pounds: u32) -> String {
    format!("{}st {}lb", pounds / 14, pounds % 14)
}

/// Each state worth a sign, most urgent first: its uma word, its classic word and its colour.
const SIGNS: [(States, &str, &str, Color32); 12] = [
    (States::OUT_OF_HP, "Out of HP", "Spent", BAD),
    (States::RUSHED, "Rushed", "Keen", WARNING),
    (States::DUEL, "Duel", "Battling", SPECIAL),
    (States::SPOT_STRUGGLE, "Struggle", "Struggle", SPECIAL),
    (States::LATE_START, "Late start", "Slow away", WARNING),
    (States::LIMIT_BREAK, "Limit break", "Limit break", GOOD),
    (States::POWER_RELEASE, "Charged", "Charged", GOOD),
    (States::COMPETE_BEFORE_SPURT, "Competing", "Competing", INFO),
    (States::SECURE_LEAD, "Secure lead", "Secure lead", INFO),
    (States::STAMINA_KEEP, "Saving", "Saving", INFO),
    (States::DOWNHILL, "Downhill", "Downhill", DOWNHILL),
    (States::SPURT, "Spurt", "Kick", ACCENT),
];

/// A word and a colour for each state that a runner is in, most urgent first.
pub fn signs(frame: &Frame, rules: Rules) -> impl Iterator<Item = (&'static str, Color32)> + use<> {
    let racing = !frame.states.contains(States::FINISHED);
    let states = if racing { frame.states } else { States::empty() };
    let blocked = (racing && frame.front_blocker.is_some()).then_some(("Blocked", BAD));
    let signs = SIGNS.into_iter().filter(move |sign| states.contains(sign.0));
    blocked.into_iter().chain(
        signs.map(move |(_, uma, classic, colour)| (if rules == Rules::Uma { uma } else { classic }, colour)),
    )
}

pub fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}
