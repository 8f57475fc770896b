//! The photograph of the finish, which seeks when it is clicked.

use egui::{Sense, Ui};

use crate::viewer::stage::Shown;
use crate::viewer::views::broadcast::paint_photo;
use crate::viewer::widgets;

pub fn photo_finish(ui: &mut Ui, shown: &mut Shown) {
    let rect = ui.available_rect_before_wrap();
    let Some(times_s) = paint_photo(ui.painter(), rect, shown) else {
        return widgets::empty(
            ui,
            "No photograph yet",
            "The camera runs as the first runners cross the line.",
        );
    };
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    if let Some(pointer) = response.interact_pointer_pos() {
        shown.head.playing = false;
        shown.head.seek(egui::remap_clamp(pointer.x, rect.x_range(), times_s.flip()));
    }
}
