//! The window's icon: a gold running rail with the winning post, on night blue.

use bevy::math::{Vec2, vec2};
use egui::Color32;

use crate::viewer::widgets::palette;

const SIDE_PX: u32 = 64;

pub(super) fn window_icon() -> Option<winit::window::Icon> {
    let pixels = (0..SIDE_PX * SIDE_PX).flat_map(|index| {
        let pixel = vec2((index % SIDE_PX) as f32, (index / SIDE_PX) as f32) + 0.5;
        colour_at(pixel - SIDE_PX as f32 / 2.0).to_srgba_unmultiplied()
    });
    winit::window::Icon::from_rgba(pixels.collect(), SIDE_PX, SIDE_PX).ok()
}

/// `point` is in pixels from the middle. Each layer is a distance to its edge, negative inside.
fn colour_at(point: Vec2) -> Color32 {
    let from_box = |half_size: Vec2| (point.abs() - half_size).max(Vec2::ZERO).length();
    let from_spine = from_box(vec2(9.0, 0.0));
    let from_post = point.distance(vec2(8.0, 14.0));
    let layers = [
        (from_box(Vec2::splat(19.0)) - 12.0, palette::PANEL),
        (from_spine - 14.0, palette::TURF),
        ((from_spine - 14.0).abs() - 4.0, palette::ACCENT),
        (from_post - 8.5, palette::PANEL),
        (from_post - 6.5, palette::BAD),
        (from_post - 3.5, palette::TEXT),
    ];
    layers.into_iter().fold(Color32::TRANSPARENT, |below, (outside_px, colour)| {
        below.lerp_to_gamma(colour, (0.5 - outside_px).clamp(0.0, 1.0))
    })
}
