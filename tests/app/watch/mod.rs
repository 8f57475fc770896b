//! The Watch workspace, driven by pointer and keys.

mod dock;
mod map;
mod panels;
mod play_bar;
mod recorded;

use egui::{Event, Modifiers, PointerButton, Pos2, Rect};
use furlong::viewer::stage::{Stage, View};
use furlong_engine::Timeline;
use furlong_formats::{Card, Entry, Race, SkillBook};

use crate::harness::Harness;

fn timeline(app: &Harness) -> &Timeline {
    app.get::<Stage>().timeline()
}

fn followed(app: &Harness) -> Option<usize> {
    app.get::<View>().followed
}

fn follow(app: &mut Harness, runner: usize) {
    app.get_mut::<View>().followed = Some(runner);
    app.settle();
}

/// The lines of the Order or Result panel, from the top.
fn placed_lines(app: &Harness) -> Vec<String> {
    let is_placed =
        |text: &String| text.split_once(". ").is_some_and(|(place, _)| place.parse::<u8>().is_ok());
    app.texts().into_iter().map(|(text, _)| text).filter(is_placed).collect()
}

fn across(rect: Rect, share: f32) -> Pos2 {
    rect.lerp_inside(egui::vec2(share, 0.55))
}

/// A drag, or a click if the ends are one, with keys held down.
fn drag_with(app: &mut Harness, modifiers: Modifiers, from: Pos2, to: Pos2) {
    let button =
        |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    app.input([Event::ModifiersChanged(modifiers), Event::PointerMoved(from)]);
    for event in [button(from, true), Event::PointerMoved(to), button(to, false)] {
        app.input([event]);
    }
    app.input([Event::ModifiersChanged(Modifiers::NONE)]);
    app.settle();
}

fn turn_wheel(app: &mut Harness, at: Pos2, points: f32) {
    let unit = egui::MouseWheelUnit::Point;
    let phase = egui::TouchPhase::Move;
    let modifiers = Modifiers::NONE;
    app.input([Event::PointerMoved(at)]);
    app.input([Event::MouseWheel { unit, delta: egui::vec2(0.0, points), phase, modifiers }]);
    app.wait(1.0);
}

/// A classic handicap of three, with Japanese names among them.
fn handicap(seed: u64) -> Race {
    let field = [("Salt Marsh", 90), ("サクラ◎○×", 87), ("ナイト☆♪", 85)];
    let mut card = Card::new(
        "kingsmead-1600",
        field.map(|(name, rating)| Entry::horse(name, rating, Default::default())).into(),
    );
    card.rules = furlong_engine::Rules::Classic;
    card.handicap = true;
    Race::run(card.lock(&SkillBook::builtin()).unwrap(), seed.into()).unwrap()
}
