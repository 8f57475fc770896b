//! The controls that the editors share. A value changes, or a new one is returned, only when the user sets one.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, ComboBox, DragValue, Rect, Sense, TextStyle, Ui, pos2, vec2};
use strum::VariantArray;

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, font, page, paint, words};

const LABEL_WIDTH: f32 = 62.0;

/// The colours of five figures in a row.
pub const STAT_COLOURS: [Color32; 5] = [INFO, BAD, WARNING, rgb(0xFF8FC7), GOOD];

/// An enum whose values are words to choose from.
pub trait Word: VariantArray + Copy + PartialEq + ToString {}

impl<T: VariantArray + Copy + PartialEq + ToString> Word for T {}

/// A line with a name, and room for its control.
pub fn named<R>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let [mut left, _] = page::line(ui, 26.0);
    let (_, place) = left.allocate_space(vec2(LABEL_WIDTH - 8.0, 26.0));
    ui.painter().text(place.left_center(), Align2::LEFT_CENTER, name, font::text(12.0), TEXT_DIM);
    control(&mut left)
}

/// Every value of an enum, side by side.
pub fn choice<T: Word>(ui: &mut Ui, name: &str, mut value: T) -> Option<T> {
    let choices = T::VARIANTS.iter().map(|&choice| (choice, words::label(choice)));
    named(ui, name, |ui| widgets::segmented(ui, &mut value, choices)).then_some(value)
}

/// Two choices side by side, for no and for yes.
pub fn switch(ui: &mut Ui, name: &str, value: &mut bool, [no, yes]: [&str; 2]) {
    named(ui, name, |ui| widgets::segmented(ui, value, [(false, no), (true, yes)]));
}

/// Every value of an enum, in a drop-down list.
pub fn word_menu<T: Word>(ui: &mut Ui, id: &str, width: f32, value: &mut T) {
    *value = menu(ui, id, width, *value, T::VARIANTS.iter().copied(), words::label).unwrap_or(*value);
}

/// A drop-down list.
pub fn menu<T: Copy + PartialEq>(
    ui: &mut Ui,
    id: &str,
    width: f32,
    value: T,
    choices: impl IntoIterator<Item = T>,
    label: impl Fn(T) -> String,
) -> Option<T> {
    let mut chosen = value;
    let list = ComboBox::from_id_salt(id).width(width).truncate().selected_text(label(value));
    ui.allocate_ui(vec2(width, 24.0), |ui| {
        list.show_ui(ui, |ui| {
            for choice in choices {
                ui.selectable_value(&mut chosen, choice, label(choice));
            }
        })
    });
    (chosen != value).then_some(chosen)
}

/// A number that is dragged or typed.
pub fn amount(ui: &mut Ui, mut value: u32, range: RangeInclusive<u32>, speed: f64) -> Option<u32> {
    let field = DragValue::new(&mut value).range(range).clamp_existing_to_range(false).speed(speed);
    ui.add(field.update_while_editing(false)).changed().then_some(value)
}

/// A row of tiles of equal width.
pub fn tiles<const N: usize>(ui: &mut Ui, height: f32) -> [Rect; N] {
    let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
    page::split(room, [1.0; N], 6.0)
}

/// A large figure to type, over a bar to drag.
pub fn stat_tile(
    ui: &mut Ui,
    tile: Rect,
    name: &str,
    value: u32,
    range: RangeInclusive<u32>,
    colour: Color32,
) -> Option<u32> {
    let (low, high) = (*range.start(), *range.end());
    ui.painter().rect_filled(tile, 8.0, CARD);
    let title = pos2(tile.center().x, tile.top() + 13.0);
    paint::fitted(
        ui.painter(),
        title,
        Align2::CENTER_CENTER,
        name.to_uppercase(),
        font::bold(10.0),
        colour,
        tile.width() - 4.0,
    );

    let figure = Rect::from_center_size(tile.center() + vec2(0.0, 1.0), vec2(tile.width() - 8.0, 28.0));
    let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
    let mut cell = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(figure).layout(layout));
    cell.style_mut().drag_value_text_style = TextStyle::Heading;
    cell.spacing_mut().button_padding = vec2(2.0, 0.0);
    cell.visuals_mut().widgets.inactive.weak_bg_fill = CARD;
    let typed = amount(&mut cell, value, range, f64::from(high) / 800.0);

    let bar = Rect::from_center_size(tile.center_bottom() - vec2(0.0, 11.0), vec2(tile.width() - 18.0, 5.0));
    let share = value as f32 / high as f32;
    let handle = ui.interact(bar.expand(6.0), ui.id().with((name, "bar")), Sense::click_and_drag());
    paint::bar(ui.painter(), bar, share, colour);
    ui.painter().circle_filled(
        bar.lerp_inside(vec2(share.min(1.0), 0.5)),
        if handle.hovered() { 6.0 } else { 4.0 },
        TEXT,
    );
    let step = (high / 200).max(1);
    let dragged = handle.interact_pointer_pos().map(|pointer| {
        let steps = ((pointer.x - bar.left()) / bar.width() * (high / step) as f32).round();
        (steps.clamp(0.0, high as f32) as u32 * step).clamp(low, high)
    });
    typed.or(dragged).filter(|&new| new != value)
}
