//! Widgets that more than one screen uses.

use egui::{
    Align, Align2, Button, Color32, Frame, InnerResponse, Label, Layout, Margin, Response, RichText, Sense,
    Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::palette::*;
use super::table::Highlight;
use super::{font, paint};
use crate::viewer::stage::BatchJob;

/// A rounded group, as wide as there is room for.
pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    Frame::new().fill(CARD).corner_radius(8).inner_margin(Margin::same(12)).show(ui, |ui| {
        ui.set_min_width(ui.available_width());
        ui.vertical(contents).inner
    })
}

/// The title of a screen or dialog.
pub fn heading(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).heading())
}

/// Small capitals over a group of things.
pub fn section(ui: &mut Ui, text: &str) -> Response {
    ui.label(caption(text))
}

fn caption(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).font(font::bold(10.0)).extra_letter_spacing(0.6).color(TEXT_FAINT)
}

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(font::bold(13.0))
}

/// A quiet line of explanation, which wraps.
pub fn hint(ui: &mut Ui, text: impl Into<String>) -> Response {
    note(ui, text, TEXT_DIM)
}

/// A [`hint`] in another colour.
pub fn note(ui: &mut Ui, text: impl Into<String>, colour: Color32) -> Response {
    ui.add(Label::new(RichText::new(text).size(12.0).color(colour)).wrap())
}

/// The frame of a well, or of a message on a patch of colour.
pub fn patch(fill: Color32) -> Frame {
    Frame::new().fill(fill).corner_radius(7).inner_margin(10)
}

/// What stands in the middle of a space that has nothing to show, and why.
pub fn empty(ui: &mut Ui, title: &str, reason: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 32.0).clamp(4.0, 200.0));
        ui.label(bold(title).color(TEXT_DIM));
        hint(ui, reason);
    });
}

/// A large figure under its name.
pub fn figure(ui: &mut Ui, name: &str, value: impl Into<String>, colour: Color32) -> Response {
    let stack = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(Label::new(caption(name)).extend());
        ui.add(Label::new(RichText::new(value).font(font::display(22.0)).color(colour)).extend());
    };
    ui.vertical(stack).response
}

/// Several of them side by side, `gap` apart.
pub fn figures<S: AsRef<str>>(ui: &mut Ui, gap: f32, all: impl IntoIterator<Item = (S, String, Color32)>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = gap;
        all.into_iter().for_each(|(name, value, colour)| _ = figure(ui, name.as_ref(), value, colour));
    });
}

/// A gate number on its bracket's colour.
pub fn chip(ui: &mut Ui, gate: u8, field_size: usize) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(20.0, 18.0), Sense::hover());
    paint::chip(ui.painter(), rect, gate, field_size);
    response
}

/// A chip and a name.
pub fn runner_label(ui: &mut Ui, gate: u8, field_size: usize, name: &str) -> Response {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        chip(ui, gate, field_size);
        ui.label(bold(name));
    };
    ui.horizontal(row).response
}

/// A word on a patch of its own colour.
pub fn pill(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let size =
        ui.painter().layout_no_wrap(text.to_owned(), font::bold(10.0), colour).size() + vec2(10.0, 4.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    paint::pill(ui.painter(), rect.center(), Align2::CENTER_CENTER, text, colour);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text));
    response
}

/// A bar filled to `share`, from 0 to 1.
pub fn bar(ui: &mut Ui, width: f32, share: f32, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 8.0), Sense::click());
    paint::bar(ui.painter(), rect, share, colour);
    response
}

/// How far a batch has got, and the way to stop it.
pub fn progress<T>(ui: &mut Ui, job: &BatchJob<T>, width: f32, share: f32) {
    if ui.button("Stop").clicked() {
        job.stop();
    }
    bar(ui, width, share, ACCENT);
}

/// The one thing to press on a screen. Add it with `ui.add` or `ui.add_enabled`.
pub fn primary_button(text: impl Into<String>) -> Button<'static> {
    Button::new(bold(text).color(ON_ACCENT)).fill(ACCENT).min_size(vec2(0.0, 28.0))
}

/// A square button with one of [`super::icon`]. `name` is its tooltip and label.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    glyph_button(ui, icon, name, Highlight::Off, 15.0, TEXT)
}

/// An [`icon_button`] for a state, lit while it holds.
pub fn toggle_button(ui: &mut Ui, icon: &str, name: &str, lit: Highlight) -> Response {
    glyph_button(ui, icon, name, lit, 15.0, if lit == Highlight::On { ACCENT } else { TEXT })
}

/// A smaller, fainter [`icon_button`], for the corner of a panel or a row.
pub fn quiet_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    glyph_button(ui, icon, name, Highlight::Off, 11.0, TEXT_FAINT)
}

fn glyph_button(ui: &mut Ui, icon: &str, name: &str, lit: Highlight, size: f32, ink: Color32) -> Response {
    let on = lit == Highlight::On;
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size + 11.0), Sense::CLICK);
    if on || response.hovered() {
        ui.painter().rect_filled(rect, 6.0, if on { SELECTED } else { RAISED });
    }
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, font::text(size), ink);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), on, name));
    response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(name)
}

/// A row of choices, one of them lit. Returns whether the choice changed.
pub fn segmented<T: PartialEq, S: AsRef<str>>(
    ui: &mut Ui,
    value: &mut T,
    choices: impl IntoIterator<Item = (T, S)>,
) -> bool {
    let mut choices: Vec<_> = choices.into_iter().collect();
    if ui.layout().prefer_right_to_left() {
        choices.reverse();
    }
    let mut changed = false;
    patch(BACKDROP).stroke((1.0, LINE)).inner_margin(1).show(ui, |ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing.x = 2.0;
        spacing.interact_size.y = 20.0;
        spacing.button_padding = vec2(8.0, 2.0);
        ui.horizontal(|ui| {
            for (choice, name) in choices {
                let chosen = *value == choice;
                let text =
                    RichText::new(name.as_ref()).size(12.0).color(if chosen { ACCENT } else { TEXT_DIM });
                if ui.add(Button::selectable(chosen, text).corner_radius(5)).clicked() && !chosen {
                    *value = choice;
                    changed = true;
                }
            }
        });
    });
    changed
}

/// Every value of an enum as [`segmented`] choices, under the names that it displays.
pub fn tabs<T: strum::VariantArray + Copy + PartialEq + ToString>(ui: &mut Ui, value: &mut T) -> bool {
    segmented(ui, value, T::VARIANTS.iter().map(|&choice| (choice, choice.to_string())))
}

/// An item of a menu, with its keys at the right. Returns whether it was clicked.
pub fn menu_item(ui: &mut Ui, name: &str, keys: egui::KeyboardShortcut) -> bool {
    ui.add(Button::new(name).shortcut_text(ui.ctx().format_shortcut(&keys))).clicked()
}

/// A figure set flush right in a cell of this width, so that a column's digits line up.
pub fn number(ui: &mut Ui, width: f32, text: impl Into<RichText>) -> Response {
    let cell = |ui: &mut Ui| {
        ui.set_min_width(width);
        ui.add(Label::new(text.into()).extend())
    };
    ui.allocate_ui_with_layout(vec2(width, 18.0), Layout::right_to_left(Align::Center), cell).inner
}

/// Takes a key, unless it is meant for a text field or a dialog.
pub fn is_pressed(ui: &Ui, modifiers: egui::Modifiers, key: egui::Key) -> bool {
    let is_elsewhere = ui.ctx().text_edit_focused() || ui.memory(|memory| memory.top_modal_layer().is_some());
    !is_elsewhere && ui.input_mut(|input| input.consume_key(modifiers, key))
}
