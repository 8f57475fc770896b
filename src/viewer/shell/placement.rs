//! The window's size: as it was last left, but never more than the monitor can show.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowCreated, WindowMode, WindowResizeConstraints};
use bevy::winit::WINIT_WINDOWS;
use serde::{Deserialize, Serialize};

use super::host::SMALLEST_LAYOUT;
use super::{AddUi, Menu, Slot};
use crate::viewer::stage::{Egui, Remember};

const FULL_SCREEN_KEY: egui::Key = egui::Key::F11;
/// In points: the window's frame, and a task bar. No system says how much of a monitor they leave.
const DESKTOP_MARGIN: Vec2 = vec2(16.0, 96.0);

pub(super) fn plugin(app: &mut App) {
    app.remember::<WindowSize>("window")
        .add_systems(Update, (fit_monitor, note_size).chain())
        .add_ui(Slot::Menu(Menu::View), full_screen_item)
        .add_ui(Slot::Floating, full_screen_key);
    let size =
        Vec2::from(app.world().resource::<WindowSize>().0).max(Vec2::splat(320.0)).min(Vec2::splat(8192.0));
    let window = Window {
        title: "Furlong".into(),
        name: Some("furlong".into()),
        resolution: size.as_uvec2().into(),
        ..default()
    };
    app.world_mut().spawn((window, PrimaryWindow));
}

/// In points.
#[derive(Resource, PartialEq, Serialize, Deserialize)]
struct WindowSize([f32; 2]);

impl Default for WindowSize {
    fn default() -> Self {
        Self([1280.0, 720.0])
    }
}

/// The size of a window on a monitor, all in points, and the most zoom at which the whole layout shows in it.
fn fitted(wanted: Vec2, monitor: Vec2) -> (Vec2, f32) {
    let room = (monitor - DESKTOP_MARGIN).max(monitor / 2.0);
    let size = wanted.max(SMALLEST_LAYOUT).min(room);
    (size, (size / SMALLEST_LAYOUT).min_element())
}

fn fit_monitor(
    mut created: MessageReader<WindowCreated>,
    mut window: Single<&mut Window>,
    wanted: Res<WindowSize>,
    egui: Res<Egui>,
    _main_thread: NonSendMarker,
) {
    let Some(created) = created.read().last() else { return };
    let monitor = WINIT_WINDOWS.with_borrow(|windows| windows.get_window(created.window)?.current_monitor());
    let scale = window.scale_factor();
    // A display that names no monitor, or one of no size, sets no limit.
    let monitor = monitor.filter(|monitor| monitor.size().width > 1).map(|monitor| {
        (
            IVec2::from(<[i32; 2]>::from(monitor.position())),
            Vec2::from(<[f32; 2]>::from(monitor.size())) / scale,
        )
    });
    let (size, most_zoom) = fitted(wanted.0.into(), monitor.map_or(Vec2::splat(8192.0), |(_, size)| size));
    let least = SMALLEST_LAYOUT.min(size);
    window.resize_constraints =
        WindowResizeConstraints { min_width: least.x, min_height: least.y, ..default() };
    window.resolution.set(size.x, size.y);
    if let Some((corner_px, monitor)) = monitor {
        // Centred in what the margin leaves, since the position is that of the frame's corner.
        let inset = ((monitor - DESKTOP_MARGIN - size) / 2.0).max(Vec2::ZERO);
        window.position = WindowPosition::At(corner_px + (inset * scale).as_ivec2());
    }
    egui.set_zoom_factor(egui.zoom_factor().min(most_zoom));
}

fn note_size(window: Single<&Window>, mut size: ResMut<WindowSize>) {
    let least = vec2(window.resize_constraints.min_width, window.resize_constraints.min_height);
    if window.mode == WindowMode::Windowed && window.size().cmpge(least).all() {
        size.set_if_neq(WindowSize(window.size().into()));
    }
}

fn full_screen_item(InMut(ui): InMut<egui::Ui>, mut window: Single<&mut Window>) {
    if ui.add(egui::Button::new("Full screen").shortcut_text(FULL_SCREEN_KEY.name())).clicked() {
        toggle_full_screen(&mut window);
    }
}

fn full_screen_key(InMut(ui): InMut<egui::Ui>, mut window: Single<&mut Window>) {
    if ui.input(|input| input.key_pressed(FULL_SCREEN_KEY)) {
        toggle_full_screen(&mut window);
    }
}

fn toggle_full_screen(window: &mut Window) {
    window.mode = match window.mode {
        WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        _ => WindowMode::Windowed,
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_layout_shows_on_a_full_hd_monitor_at_any_scale() {
        for scale in [1.0, 1.25, 1.5, 2.0] {
            let monitor = vec2(1920.0, 1080.0) / scale;
            let (size, most_zoom) = fitted(WindowSize::default().0.into(), monitor);
            assert!((size + DESKTOP_MARGIN).cmple(monitor).all(), "{size} at {scale}");
            assert!((size / most_zoom.min(1.0)).cmpge(SMALLEST_LAYOUT - 0.01).all());
            assert_eq!(most_zoom < 1.0, scale == 2.0);
        }
        assert_eq!(fitted(vec2(1400.0, 800.0), vec2(1920.0, 1080.0)).0, vec2(1400.0, 800.0));
    }
}
