//! The graphics of a single moment: a unique skill, the winner, the replay, and the way to skip.

use egui::{Color32, Key, Modifiers, Ui};

use crate::viewer::stage::Shown;
use crate::viewer::staging::ease;
use crate::viewer::staging::graphics::{Canvas, MARGIN};
use crate::viewer::staging::tags::{is_unique, recent_skills, skill_colour, skill_name};
use crate::viewer::views::portrait::Portrait;
use crate::viewer::views::scene::{Action, Crop};
use crate::viewer::widgets::{font, icon, look_colour, palette};

const CUT_IN_S: f32 = 2.6;
const SLIDE_S: f32 = 0.22;
const CARD: egui::Vec2 = egui::vec2(310.0, 62.0);

/// A plate in her colours with her portrait standing out of it.
struct Card {
    runner: usize,
    action: Action,
    heading: String,
    title: String,
    colour: Color32,
}

impl Card {
    /// At the right edge, `shown_share` of the way in.
    fn paint(self, canvas: &Canvas, shown: &Shown, top: f32, shown_share: f32) {
        let timeline = shown.stage.timeline();
        let look = shown.looks[self.runner];
        let left = (canvas.size.x - (CARD.x + MARGIN) * shown_share).round();
        let text_left = left + 108.0;
        let room = CARD.x - 118.0;
        canvas.plate(left, top, CARD.x, CARD.y, palette::GLASS);
        canvas.plate(left, top, 98.0, CARD.y, look_colour(look.main).lerp_to_gamma(Color32::WHITE, 0.45));
        canvas.plate(left - 6.0, top + CARD.y, CARD.x, 4.0, self.colour);
        let gate = (timeline.starters[self.runner].gate, timeline.starters.len());
        let portrait = Portrait {
            rules: timeline.rules,
            look,
            gate,
            action: self.action,
            crop: Crop::Bust,
            turn_rad: 0.45,
        };
        let frame = egui::Rect::from_min_size(
            canvas.at(left - 12.0, top + CARD.y - 92.0).round(),
            (egui::vec2(120.0, 92.0) * canvas.unit).round(),
        );
        portrait.paint(canvas.painter, "card", frame);
        canvas.write(text_left, top + 17.0, self.heading, canvas.font(font::bold, 11.0), self.colour, room);
        let face = canvas.fitting_font(&self.title, 12.0..=21.0, room);
        canvas.write(text_left, top + 40.0, self.title, face, palette::TEXT, room);
    }
}

/// While the followed runner's unique skill is news.
pub fn cut_in(canvas: &Canvas, shown: &Shown) {
    let Some(runner) = shown.view.followed else { return };
    let stage = &shown.stage;
    let mut recent = recent_skills(stage, shown.head.time(), CUT_IN_S);
    let Some((age_s, fired)) =
        recent.rfind(|(_, fired)| usize::from(fired.runner) == runner && is_unique(stage, fired.skill))
    else {
        return;
    };
    let heading = stage.timeline().starters[runner].name.to_uppercase();
    let title = skill_name(stage, fired.skill);
    let colour = skill_colour(stage, fired.skill);
    let shown_share = ease(0.0, SLIDE_S, age_s) * ease(CUT_IN_S, CUT_IN_S - SLIDE_S, age_s);
    Card { runner, action: Action::Spurting, heading, title, colour }.paint(
        canvas,
        shown,
        upper_top(canvas),
        shown_share,
    );
}

/// The runner whom the line-up has reached, for a view with no close-up of her.
pub fn introduction(canvas: &Canvas, shown: &Shown, runner: usize) {
    let starter = &shown.stage.timeline().starters[runner];
    let heading = format!("GATE {}", starter.gate);
    let card = Card {
        runner,
        action: Action::Standing,
        heading,
        title: starter.name.clone(),
        colour: palette::ACCENT,
    };
    card.paint(canvas, shown, upper_top(canvas), 1.0);
}

/// Of a card under the top row of graphics.
fn upper_top(canvas: &Canvas) -> f32 {
    (MARGIN + 76.0).max(if canvas.size.x < canvas.size.y { canvas.size.y * 0.2 } else { 0.0 })
}

/// From `due_s` on, when the judge has spoken.
pub fn winner(canvas: &Canvas, shown: &Shown, due_s: f32) {
    let runner = shown.facts.finishers[0].runner;
    let finishers = &shown.facts.finishers;
    let margin = finishers.get(1).and_then(|second| second.margin);
    let heading =
        margin.map_or("WINNER".to_owned(), |margin| format!("WINNER · {}", margin.spoken()).to_uppercase());
    let title = shown.stage.timeline().starters[runner].name.clone();
    let top = canvas.size.y - MARGIN - CARD.y - 38.0;
    let card = Card { runner, action: Action::Winning, heading, title, colour: palette::ACCENT };
    card.paint(canvas, shown, top, ease(due_s, due_s + 2.0 * SLIDE_S, shown.head.time()));
}

/// A word in the top right corner, in place of the clock. Returns its width.
pub fn banner(canvas: &Canvas, text: &str, colour: Color32) -> f32 {
    let (size, padding) = if canvas.is_upright() { (14.0, 9.0) } else { (20.0, 15.0) };
    let face = canvas.font(font::display, size);
    let width = canvas.width_of(text, &face) + 2.0 * padding;
    let left = canvas.size.x - MARGIN - 2.0 - width;
    canvas.plate(left, MARGIN, width, 40.0, colour);
    canvas.write(left + padding, MARGIN + 20.0, text, face, palette::ON_ACCENT, width);
    width
}

/// Only while it plays, so that no export shows it.
pub fn skip_button(ui: &mut Ui, shown: &mut Shown) {
    let size = egui::vec2(116.0, 28.0);
    let place =
        egui::Rect::from_min_size(ui.painter().clip_rect().max - size - egui::Vec2::splat(12.0), size);
    let is_keyed = !ui.ctx().egui_wants_keyboard_input()
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    let button = egui::Button::new(format!("{} Skip (Enter)", icon::SKIP_ON));
    if is_keyed || (shown.head.playing && ui.put(place, button).clicked()) {
        shown.head.skip();
    }
}
