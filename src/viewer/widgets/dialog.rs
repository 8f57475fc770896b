//! The one dialog, which covers the page until it is answered or dismissed.

use egui::{Ui, Vec2, vec2};

use super::palette::PANEL;
use super::{heading, icon, icon_button, page, primary_button};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply<T> {
    Waiting,
    Dismissed,
    Given(T),
}

impl<T> Reply<T> {
    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Waiting)
    }

    /// Acts on the answer, if there is one. Returns whether the dialog is still waiting.
    pub fn then(self, act: impl FnOnce(T)) -> bool {
        let is_waiting = self.is_waiting();
        if let Self::Given(answer) = self {
            act(answer);
        }
        is_waiting
    }

    pub fn given(self) -> Option<T> {
        if let Self::Given(answer) = self { Some(answer) } else { None }
    }
}

/// Shows the dialog whose state this is, if there is one, and drops the state once the user has replied.
pub fn until_reply<S, T>(state: &mut Option<S>, show: impl FnOnce(&mut S) -> Reply<T>) -> Option<T> {
    let reply = show(state.as_mut()?);
    state.take_if(|_| !reply.is_waiting());
    reply.given()
}

/// A dialog of about this size, with a title and a way to close it. `contents` gives the answer, if any.
pub fn show<T>(ui: &Ui, title: &str, size: Vec2, contents: impl FnOnce(&mut Ui) -> Option<T>) -> Reply<T> {
    let size = size.min(ui.ctx().content_rect().size() - vec2(70.0, 90.0)).max(vec2(120.0, 80.0));
    let mut is_closed = false;
    let reply = bare(ui.ctx(), title, |ui| {
        let (_, rect) = ui.allocate_space(size);
        let ui = &mut page::within(ui, rect);
        let [mut left, mut right] = page::line(ui, 28.0);
        heading(&mut left, title);
        is_closed = icon_button(&mut right, icon::CLOSE, "Close").clicked();
        contents(ui)
    });
    if is_closed { Reply::Dismissed } else { reply }
}

/// A dialog that asks nothing. Returns whether it stays open.
pub fn tell(ui: &Ui, title: &str, size: Vec2, contents: impl FnOnce(&mut Ui)) -> bool {
    let unanswered = |ui: &mut Ui| {
        contents(ui);
        None::<()>
    };
    show(ui, title, size, unanswered).is_waiting()
}

/// A short question. The first answer is the one to press.
pub fn ask<T: Copy>(ui: &Ui, title: &str, question: &str, answers: &[(T, &str)]) -> Reply<T> {
    bare(ui.ctx(), title, |ui| {
        ui.set_width(380.0);
        heading(ui, title);
        ui.label(question);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            let pressed = answers.iter().enumerate().filter(|&(index, &(_, name))| {
                ui.add(if index == 0 { primary_button(name) } else { egui::Button::new(name) }).clicked()
            });
            pressed.fold(None, |_, (_, &(answer, _))| Some(answer))
        })
        .inner
    })
}

/// Asks for as long as `is_asking` holds, and ends that at any reply. Returns whether the answer was yes.
pub fn confirm(ui: &Ui, is_asking: &mut bool, title: &str, question: &str, [yes, no]: [&str; 2]) -> bool {
    let reply = is_asking.then(|| ask(ui, title, question, &[(true, yes), (false, no)]));
    *is_asking = reply == Some(Reply::Waiting);
    reply == Some(Reply::Given(true))
}

/// A dialog that takes the size of its contents, and has no title of its own.
pub fn bare<T>(context: &egui::Context, id: &str, contents: impl FnOnce(&mut Ui) -> Option<T>) -> Reply<T> {
    let frame = egui::Frame::window(&context.global_style()).fill(PANEL);
    let shown = egui::Modal::new(egui::Id::new(id)).frame(frame).show(context, contents);
    let unanswered = if shown.should_close() { Reply::Dismissed } else { Reply::Waiting };
    shown.inner.map_or(unanswered, Reply::Given)
}

/// The line of buttons at the foot of a dialog.
pub fn footer(ui: &mut Ui) -> [Ui; 2] {
    ui.add_space((ui.available_height() - 30.0).max(0.0));
    page::line(ui, 30.0)
}
