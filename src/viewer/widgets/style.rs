//! egui's own widgets, in our palette. Nothing casts a shadow: they are slow without a GPU.

use egui::style::{HandleShape, ScrollStyle, WidgetVisuals};
use egui::{CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, vec2};

use super::font;
use super::palette::*;

pub(super) fn apply(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, font::text(11.0)),
        (TextStyle::Body, font::text(13.0)),
        (TextStyle::Button, font::text(13.0)),
        (TextStyle::Heading, font::display(20.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.25;
    style.animation_time = 0.0;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size = vec2(40.0, 24.0);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(8);
    spacing.slider_rail_height = 5.0;
    spacing.tooltip_width = 360.0;
    spacing.combo_height = 360.0;
    spacing.scroll = ScrollStyle { bar_width: 8.0, dormant_handle_opacity: 0.35, ..ScrollStyle::floating() };
    spacing.scroll.fade.strength = 0.0;

    let visuals = &mut style.visuals;
    let widget = |fill, outline, ink| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: outline,
        corner_radius: CornerRadius::same(4),
        fg_stroke: Stroke::new(1.5, ink),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(PANEL, Stroke::new(1.0, LINE), TEXT);
    visuals.widgets.inactive = widget(RAISED, Stroke::NONE, TEXT);
    // Empty check boxes and slider rails must show on a card.
    visuals.widgets.inactive.bg_fill = HOVERED;
    visuals.widgets.hovered = widget(HOVERED, Stroke::NONE, TEXT);
    visuals.widgets.active = widget(SELECTED, Stroke::NONE, egui::Color32::WHITE);
    visuals.widgets.open = widget(HOVERED, Stroke::NONE, TEXT);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    visuals.weak_text_color = Some(TEXT_DIM);
    visuals.hyperlink_color = INFO;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = BAD;
    visuals.panel_fill = PANEL;
    visuals.faint_bg_color = tint(TEXT, 0.03);
    visuals.extreme_bg_color = BACKDROP;
    visuals.code_bg_color = BACKDROP;
    visuals.window_fill = CARD;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow::NONE;
    visuals.window_highlight_topmost = false;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.interact_cursor = Some(egui::CursorIcon::PointingHand);
    // A blinking cursor would keep an idle app drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = ACCENT;
}
