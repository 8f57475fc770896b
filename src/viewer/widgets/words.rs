//! The vocabulary that the command line shares, with a colour for each state and event.

use egui::Color32;
pub use furlong_analysis::vocabulary::*;
pub use furlong_analysis::words::{capitalised, ordinal};
use furlong_engine::{EventKind, Frame, KeepMode, Rules, States};

use super::palette::*;

pub fn keep_sign(mode: KeepMode) -> (&'static str, Color32) {
    let colour = match mode {
        KeepMode::Normal => TEXT_DIM,
        KeepMode::SpeedUp | KeepMode::PaceUp => GOOD,
        KeepMode::Overtake => INFO,
        KeepMode::PaceUpEx => DOWNHILL,
        KeepMode::PaceDown => CORNER,
    };
    (keep_mode(mode), colour)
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

/// Each state worth a sign, most urgent first, with its colour.
const SIGNS: [(States, Color32); 12] = [
    (States::OUT_OF_HP, BAD),
    (States::RUSHED, WARNING),
    (States::DUEL, SPECIAL),
    (States::SPOT_STRUGGLE, SPECIAL),
    (States::LATE_START, WARNING),
    (States::LIMIT_BREAK, GOOD),
    (States::POWER_RELEASE, GOOD),
    (States::COMPETE_BEFORE_SPURT, INFO),
    (States::SECURE_LEAD, INFO),
    (States::STAMINA_KEEP, INFO),
    (States::DOWNHILL, DOWNHILL),
    (States::SPURT, ACCENT),
];

/// A word and a colour for each state that a runner is in, most urgent first.
pub fn signs(frame: &Frame, rules: Rules) -> impl Iterator<Item = (&'static str, Color32)> + use<> {
    let racing = !frame.states.contains(States::FINISHED);
    let states = if racing { frame.states } else { States::empty() };
    let blocked = (racing && frame.front_blocker.is_some()).then_some(("Blocked", BAD));
    let signs = SIGNS.into_iter().filter(move |sign| states.contains(sign.0));
    blocked.into_iter().chain(signs.map(move |(states, colour)| (state(states, rules), colour)))
}

/// Her name, with a star if she is one of the player's own.
pub fn marked_name(starter: &furlong_engine::Starter) -> String {
    if starter.player { format!("★ {}", starter.name) } else { starter.name.clone() }
}

pub fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// A count with its thousands marked.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// Whole metres, or "None".
pub fn metres(metres: Option<impl Into<f64>>) -> String {
    metres.map_or("None".to_owned(), |metres| format!("{:.0} m", metres.into()))
}
