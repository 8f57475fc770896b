//! The bar under the picture: the race as a strip to scrub, and the controls for playing and looking.

mod moments;
mod strip;

use bevy::prelude::MessageWriter;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align, Align2, Button, Layout, Margin, PopupCloseBehavior, RichText, Sense, Ui, WidgetInfo, WidgetType,
    vec2,
};
use furlong_analysis::margins::clock;
use furlong_engine::Channels;

pub(super) use moments::go_to_moment;

use super::keys::KeySheet;
use crate::viewer::export::AskExport;
use crate::viewer::stage::Shown;
use crate::viewer::stage::{CameraKind, MapFraming, PlayHead, ViewMode};
use crate::viewer::widgets::table::Highlight;
use crate::viewer::widgets::{self, font, icon, palette};

const RATES: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
pub const CAMERAS: [CameraKind; 5] = [
    CameraKind::Director,
    CameraKind::Chase,
    CameraKind::FirstPerson,
    CameraKind::Overhead,
    CameraKind::Orbit,
];
/// The loop that the button makes reaches this far each side of the play head.
const LOOP_REACH_S: f32 = 5.0;

/// Which of a pair of keys or buttons: the one for earlier and slower, or for later and faster.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Back = -1,
    On = 1,
}

/// The next speed up or down, in the same direction.
pub fn next_rate(rate: f32, way: Way) -> f32 {
    let next = match way {
        Way::On => RATES.into_iter().find(|&next| next > rate.abs()),
        Way::Back => RATES.into_iter().rfind(|&next| next < rate.abs()),
    };
    next.map_or(rate, |next| next.copysign(rate))
}

pub(super) fn show(
    ui: &mut Ui,
    shown: &mut Shown,
    sheet: &mut KeySheet,
    exports: &mut MessageWriter<AskExport>,
) {
    let frame = egui::Frame::new().fill(palette::BACKDROP).inner_margin(Margin {
        left: 12,
        right: 12,
        top: 4,
        bottom: 4,
    });
    let panel = egui::Panel::bottom("play bar").exact_size(84.0).resizable(false).show_separator_line(false);
    panel.frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
        // The controls act first, so that the strip shows what they did in the same frame.
        let (strip, controls) =
            ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + strip::HEIGHT + 2.0);
        let row = |layout| egui::UiBuilder::new().max_rect(controls).layout(layout);
        ui.scope_builder(row(Layout::left_to_right(Align::Center)), |ui| {
            transport(ui, shown);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                sheet.0 |= widgets::icon_button(ui, icon::KEYS, "Keys (?)").clicked();
                for (export, glyph, name) in [
                    (AskExport::Dialog, icon::VIDEO, "Make a clip (Ctrl+E)"),
                    (AskExport::ShotList, icon::CUT, "Cut a shot list (E)"),
                    (AskExport::Still, icon::CAMERA, "Take a picture (F12)"),
                ] {
                    if widgets::icon_button(ui, glyph, name).clicked() {
                        exports.write(export);
                    }
                }
                looking(ui, shown);
            });
        });
        strip::show(ui, strip, shown);
    });
}

fn transport(ui: &mut Ui, shown: &mut Shown) {
    let Shown { stage, facts, head, .. } = shown;
    if widgets::icon_button(ui, icon::SKIP_BACK, "To the gate (Home)").clicked() {
        head.seek(0.0);
    }
    if widgets::icon_button(ui, icon::STEP_BACK, "Back one tick (,)").clicked() {
        head.step_ticks(stage, -1);
    }
    if play_button(ui, head).clicked() {
        head.toggle(stage);
    }
    if widgets::icon_button(ui, icon::STEP_ON, "On one tick (.)").clicked() {
        head.step_ticks(stage, 1);
    }
    if widgets::icon_button(ui, icon::SKIP_ON, "To the end (End)").clicked() {
        head.seek(f32::INFINITY);
    }
    ui.add_space(6.0);
    let rate =
        Button::new(widgets::bold(format!("{}×", head.rate).replace('-', "−"))).min_size(vec2(58.0, 24.0));
    let (rate, _) = MenuButton::from_button(rate).ui(ui, |ui| {
        for rate in RATES.into_iter().rev() {
            if ui.selectable_label(head.rate.abs() == rate, format!("{rate}× speed")).clicked() {
                head.rate = rate.copysign(head.rate);
            }
        }
    });
    rate.on_hover_text("Speed ([ and ])");
    if widgets::toggle_button(ui, icon::REVERSE, "Reverse (R)", Highlight::when(head.rate < 0.0)).clicked() {
        head.rate *= -1.0;
    }
    let looping = Highlight::when(head.loop_range.is_some());
    if widgets::toggle_button(ui, icon::LOOP, "Loop (I, O and X)", looping).clicked() {
        let around = (head.time() - LOOP_REACH_S).max(0.0)..(head.time() + LOOP_REACH_S).min(facts.axis_s);
        head.loop_range = head.loop_range.is_none().then_some(around);
    }
    ui.add_space(8.0);
    widgets::number(ui, 58.0, RichText::new(clock(head.time(), 2)).font(font::bold(15.0)));
    let whole = if stage.is_live() { "live".to_owned() } else { clock(stage.duration(), 0) };
    ui.colored_label(palette::TEXT_FAINT, format!("/ {whole}   tick {}", stage.tick_at(head.time())));
}

fn play_button(ui: &mut Ui, head: &PlayHead) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(44.0, 28.0), Sense::CLICK);
    let (glyph, name) = match (head.playing, head.rate < 0.0) {
        (true, _) => (icon::PAUSE, "Pause"),
        (false, true) => (icon::REVERSE, "Play"),
        (false, false) => (icon::PLAY, "Play"),
    };
    let fill =
        palette::ACCENT.lerp_to_gamma(egui::Color32::WHITE, if response.hovered() { 0.3 } else { 0.0 });
    ui.painter().rect_filled(rect, 14.0, fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, glyph, font::text(17.0), palette::ON_ACCENT);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(format!("{name} (Space)"))
}

fn looking(ui: &mut Ui, shown: &mut Shown) {
    let Shown { stage, view, .. } = shown;
    view.panels_hidden |= widgets::icon_button(ui, icon::FIT, "Picture only (H)").clicked();
    let whole = "Show whole races, with the result (W)";
    view.whole_race ^=
        widgets::toggle_button(ui, icon::CHART, whole, Highlight::when(view.whole_race)).clicked();
    ui.add_space(4.0);

    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(format!("{} Overlays", icon::LAYERS)).config(stays_open).ui(ui, |ui| {
        ui.checkbox(&mut view.graphics, "Broadcast graphics");
        ui.checkbox(&mut view.tags, "Name tags");
        ui.checkbox(&mut view.ring, "Ring under the followed runner");
        ui.separator();
        ui.checkbox(&mut view.ceremony, "Line-up and slow replay");
        let overlays = &mut view.overlays;
        if stage.ghost().is_some() {
            ui.checkbox(&mut overlays.ghosts, "Everyone's ghost");
        }
        for (shown, name, needs) in [
            (&mut overlays.phases, "Phases and sections", Channels::empty()),
            (&mut overlays.slopes, "Slopes", Channels::empty()),
            (&mut overlays.vision, "Vision cone", Channels::LANE_PLAN),
            (&mut overlays.blocking, "Blocking boxes", Channels::empty()),
            (&mut overlays.target_lane, "Target lane", Channels::LANE_PLAN),
            (&mut overlays.keep_band, "Position-keep band", Channels::POSITION_KEEP),
        ] {
            let is_recorded = stage.timeline().channels.contains(needs);
            let name = if is_recorded { name.to_owned() } else { format!("{name} (not recorded)") };
            ui.add_enabled(is_recorded, egui::Checkbox::new(shown, name));
        }
    });
    ui.add_space(2.0);
    match view.mode {
        ViewMode::TwoD => {
            widgets::segmented(
                ui,
                &mut view.map,
                [(MapFraming::default(), "Pack"), (MapFraming::WHOLE_COURSE, "Course")],
            );
        }
        ViewMode::ThreeD if ui.available_width() > 480.0 => {
            widgets::segmented(ui, &mut view.camera, CAMERAS.map(|camera| (camera, camera.to_string())));
        }
        ViewMode::ThreeD => {
            ui.menu_button(view.camera.to_string(), |ui| {
                for camera in CAMERAS {
                    ui.selectable_value(&mut view.camera, camera, camera.to_string());
                }
            });
        }
    }
    ui.add_space(2.0);
    widgets::tabs(ui, &mut view.mode);
}
