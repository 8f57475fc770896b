//! The layout of a workspace that fills the window: a header, and panes side by side under it.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Layout, Rect, Response, RichText, ScrollArea, Ui, UiBuilder, vec2};

use super::font;
use super::palette::*;

const GAP: f32 = 10.0;
const HEADER_HEIGHT: f32 = 52.0;
/// Beyond this, panes stay in the middle of the window.
const WIDEST: f32 = 1800.0;

/// Paints the page's ground and its title. Gives the rest of the header: from the left, and from the right.
pub fn header(ui: &mut Ui, title: &str) -> [Ui; 2] {
    let page = ui.available_rect_before_wrap();
    ui.painter().rect_filled(page, 0.0, BACKDROP);
    let strip = inset(page).with_max_y(page.top() + HEADER_HEIGHT).shrink2(vec2(4.0, 0.0));
    ui.spacing_mut().item_spacing.y = 6.0;
    ui.advance_cursor_after_rect(page.with_max_y(strip.bottom() - 6.0));
    let [mut left, right] = sides(ui, strip);
    left.label(RichText::new(title).font(font::display(24.0)));
    left.add_space(10.0);
    [left, right]
}

/// Takes a line of this height, to be filled from the left and from the right.
pub fn line(ui: &mut Ui, height: f32) -> [Ui; 2] {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    sides(ui, rect)
}

fn sides(ui: &mut Ui, rect: Rect) -> [Ui; 2] {
    [Layout::left_to_right(Align::Center), Layout::right_to_left(Align::Center)]
        .map(|layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout)))
}

fn inset(page: Rect) -> Rect {
    page.shrink2(vec2(((page.width() - WIDEST) / 2.0).max(GAP), 0.0))
}

/// Fills the rest of the page with panes whose widths are in these proportions.
pub fn panes<const N: usize>(ui: &mut Ui, weights: [f32; N]) -> [Ui; N] {
    band(ui, ui.available_height() - GAP, weights)
}

/// As [`panes`], to this height only.
pub fn band<const N: usize>(ui: &mut Ui, height: f32, weights: [f32; N]) -> [Ui; N] {
    let room = inset(ui.available_rect_before_wrap());
    let room = room.with_max_y(room.top() + height.max(40.0));
    ui.advance_cursor_after_rect(room.with_max_y(room.bottom() + GAP - ui.spacing().item_spacing.y));
    split(room, weights, GAP).map(|pane| {
        ui.painter().rect_filled(pane, 10.0, PANEL);
        let mut child = within(ui, pane.shrink2(vec2(14.0, 12.0)));
        child.shrink_clip_rect(pane.shrink(2.0));
        child
    })
}

/// Columns of `room` in these proportions, `gap` apart.
pub fn split<const N: usize>(room: Rect, weights: [f32; N], gap: f32) -> [Rect; N] {
    let per_weight = (room.width() - gap * (N - 1) as f32) / weights.iter().sum::<f32>();
    let mut left = room.left();
    weights.map(|weight| {
        let width = (weight * per_weight).max(1.0);
        left += width + gap;
        Rect::from_x_y_ranges((left - width - gap).round()..=(left - gap).round(), room.y_range())
    })
}

/// A top-down `Ui` in a rectangle.
pub fn within(ui: &mut Ui, rect: Rect) -> Ui {
    let rect = Rect::from_min_size(rect.min, rect.size().max(vec2(1.0, 1.0)));
    let builder = UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min));
    ui.new_child(builder)
}

/// Scrolls within the rest of `ui`.
pub fn scroll<R>(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (mut ui, area) = scroll_area(ui, id);
    area.show(&mut ui, contents).inner
}

/// As [`scroll`], over `count` rows of one height, of which only those in sight are laid out.
pub fn rows<R>(
    ui: &mut Ui,
    id: &str,
    height: f32,
    count: usize,
    contents: impl FnOnce(&mut Ui, Range<usize>) -> R,
) -> R {
    let (mut ui, area) = scroll_area(ui, id);
    area.show_rows(&mut ui, height, count, contents).inner
}

/// The scroll bar goes in the margin to the right, clear of the contents.
fn scroll_area(ui: &mut Ui, id: &str) -> (Ui, ScrollArea) {
    let room = ui.available_rect_before_wrap();
    let margin = egui::Margin { right: GAP as i8, ..Default::default() };
    (
        within(ui, room.with_max_x(room.right() + GAP)),
        ScrollArea::vertical().id_salt(id).auto_shrink(false).content_margin(margin),
    )
}

/// A button as wide as there is room for.
pub fn wide(ui: &mut Ui, button: egui::Button) -> Response {
    ui.add_sized([ui.available_width(), 28.0], button)
}

/// A search field that takes the keyboard when nothing else has it.
pub fn search(ui: &mut Ui, query: &mut String, hint: &str, width: f32) -> Response {
    let hint = format!("{}  {hint}", super::icon::SEARCH);
    let field =
        ui.add(egui::TextEdit::singleline(query).hint_text(hint).margin(vec2(8.0, 5.0)).desired_width(width));
    // One that lies under a dialog leaves the keyboard to the dialog's own.
    let is_free = ui.memory(|memory| memory.focused().is_none() && memory.allows_interaction(ui.layer_id()));
    if is_free && !field.lost_focus() {
        field.request_focus();
    }
    field
}

/// Whether a text holds every word of a search, in any letter case.
pub fn matches(text: &str, query: &str) -> bool {
    let text = text.to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// A field of many lines that fills `ui`, but for `below` points under it.
pub fn text_box(ui: &mut Ui, field: egui::TextEdit, below: f32) -> Response {
    let area = ScrollArea::vertical().max_height(ui.available_height() - below).auto_shrink(false);
    area.show(ui, |ui| ui.add_sized(ui.available_size(), field)).inner
}

/// A message that something is wrong, on a patch of red.
pub fn problem(ui: &mut Ui, text: impl ToString) {
    super::patch(tint(BAD, 0.16)).inner_margin(9).show(ui, |ui| {
        ui.set_min_width(ui.available_width());
        super::note(ui, text.to_string(), TEXT);
    });
}

/// Whether Enter was pressed in a text field.
pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Selects all of a field's text, so that typing replaces it.
pub fn select_all(field: &Response, text: &str) {
    let mut state = egui::TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&field.ctx, field.id);
}
