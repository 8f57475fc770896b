//! A runner's own 3D model as a picture for the graphics and the look editor.

use egui::{Color32, Id, Painter, Rect, TextureHandle, TextureOptions, pos2};
use furlong_engine::Rules;
use furlong_formats::look::Appearance;

use super::scene::{self, Action, Crop, Figure};

/// It is drawn at twice the size and shrunk, which smooths its edges, but no larger than this.
const TALLEST_PX: f32 = 900.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Portrait {
    pub rules: Rules,
    pub look: Appearance,
    /// Her gate, and the size of the field.
    pub gate: (u8, usize),
    pub action: Action,
    pub crop: Crop,
    pub turn_rad: f32,
}

impl Portrait {
    /// `place` names where it is shown. Each place keeps its picture until that changes.
    pub fn paint(self, painter: &Painter, place: &str, rect: Rect) {
        let context = painter.ctx();
        let pixels = rect.size() * (2.0 * context.pixels_per_point()).min(TALLEST_PX / rect.height());
        let id = Id::new(("portrait", place));
        let size_px = [pixels.x, pixels.y].map(|side| side.ceil() as usize);
        let kept = context.data(|data| data.get_temp::<(Self, TextureHandle)>(id));
        let kept = kept.filter(|(portrait, texture)| *portrait == self && texture.size() == size_px);
        let (_, texture) = kept.unwrap_or_else(|| {
            let figure = Figure::new(self.rules, self.look, self.gate.0, self.gate.1);
            let image = scene::portrait(&figure, self.action, self.crop, self.turn_rad, size_px);
            let made = (self, context.load_texture(place, image, TextureOptions::LINEAR));
            context.data_mut(|data| data.insert_temp(id, made.clone()));
            made
        });
        painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}
