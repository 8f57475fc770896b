//! The events that are marked on the play bar.

use egui::Color32;
use furlong_analysis::highlights::{Marked, marks};
use furlong_engine::units::Tick;
use furlong_engine::{EventKind, Timeline};

use crate::viewer::stage::Shown;
use crate::viewer::widgets::{icon, palette, words};

pub struct Moment<'a> {
    pub tick: Tick,
    pub runner: usize,
    pub what: &'a str,
    pub glyph: &'static str,
    pub colour: Color32,
}

/// Where marks crowd, the earlier in this list is the one drawn.
pub fn moments(timeline: &Timeline, followed: Option<usize>) -> Vec<Moment<'_>> {
    let moments = marks(timeline, followed).into_iter().map(|mark| {
        let (glyph, (what, colour)) = match mark.what {
            Marked::Event(kind) => (glyph(kind), words::event(kind, timeline.rules)),
            Marked::Skill(skill) => (icon::BOLT, (skill.name.as_str(), palette::of_rarity(skill.rarity))),
        };
        Moment { tick: mark.tick, runner: mark.runner, what, glyph, colour }
    });
    moments.collect()
}

fn glyph(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Finish => icon::FLAG,
        EventKind::Spurt => "»",
        EventKind::TakesLead => "▲",
        EventKind::Duel | EventKind::SpotStruggle => "×",
        EventKind::Rushed | EventKind::LateStart => "!",
        EventKind::OutOfHp => "▼",
        _ => "•",
    }
}

/// Seeks to the next event, or the one before.
pub fn go_to_moment(shown: &mut Shown, way: super::Way) {
    let forwards = way == super::Way::On;
    // While it plays, the event just passed would be found again and again.
    let grace_s = if shown.head.playing && !forwards { 0.7 } else { 0.0 };
    let now = shown.stage.tick_at(shown.head.time() - grace_s);
    let ticks = moments(shown.stage.timeline(), shown.view.followed).into_iter().map(|moment| moment.tick);
    let tick = if forwards {
        ticks.filter(|&tick| tick > now).min()
    } else {
        ticks.filter(|&tick| tick < now).max()
    };
    if let Some(tick) = tick {
        shown.head.seek(shown.stage.time_of(tick));
    }
}
