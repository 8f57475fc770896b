//! The events that are marked on the play bar.

use egui::Color32;
use furlong_engine::skill::Rarity;
use furlong_engine::units::Tick;
use furlong_engine::{EventKind, Timeline};

use crate::viewer::stage::Shown;
use crate::viewer::widgets::{icon, palette, words};

/// The lead changes with every stride out of the gate.
const SETTLING_S: f32 = 5.0;

pub struct Moment<'a> {
    pub tick: Tick,
    pub runner: usize,
    pub what: &'a str,
    pub glyph: &'static str,
    pub colour: Color32,
}

/// All that happens to the followed runner, then the turning points of the race. Where marks
/// crowd, the earlier in this list is the one drawn.
pub fn moments(timeline: &Timeline, followed: Option<usize>) -> Vec<Moment<'_>> {
    let mut moments = Vec::new();
    let mut spurts = 0;
    let mut finishes = 0;
    for event in &timeline.events {
        let runner = usize::from(event.runner);
        let is_first = |count: &mut u32| std::mem::replace(count, 1) == 0;
        let (glyph, rank) = match event.kind {
            EventKind::Finish => (icon::FLAG, is_first(&mut finishes).then_some(0)),
            EventKind::Spurt => ("»", is_first(&mut spurts).then_some(2)),
            EventKind::TakesLead if timeline.time_of(event.tick) < SETTLING_S => continue,
            EventKind::TakesLead => ("▲", Some(3)),
            EventKind::Duel | EventKind::SpotStruggle => ("×", Some(5)),
            EventKind::Rushed | EventKind::LateStart => ("!", Some(5)),
            EventKind::OutOfHp => ("▼", Some(6)),
            _ => ("•", None),
        };
        let (what, colour) = words::event(event.kind, timeline.rules);
        let rank = if followed == Some(runner) {
            Some(1)
        } else {
            rank.filter(|&rank| followed.is_none() || rank <= 3)
        };
        moments.extend(rank.map(|rank| (rank, Moment { tick: event.tick, runner, what, glyph, colour })));
    }
    for activation in timeline.activations.iter().filter(|activation| activation.tick > 0) {
        let runner = usize::from(activation.runner);
        let Some(skill) = timeline.skill_labels.get(&activation.skill) else { continue };
        let rank = match followed {
            Some(followed) => (followed == runner).then_some(1),
            None => (skill.rarity > Rarity::White).then_some(if skill.rarity > Rarity::Gold { 4 } else { 7 }),
        };
        let colour = palette::of_rarity(skill.rarity);
        let moment = Moment { tick: activation.tick, runner, what: &skill.name, glyph: icon::BOLT, colour };
        moments.extend(rank.map(|rank| (rank, moment)));
    }
    moments.sort_by_key(|(rank, _)| *rank);
    moments.into_iter().map(|(_, moment)| moment).collect()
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
