//! Runs egui once a frame, the same way in a window and off screen.

use bevy::prelude::*;

use super::paint::Painting;
use super::slots::{Slot, fill};
use super::{toasts, top_bar};
use crate::viewer::stage::{AimCameras, Egui, Stage, Step, View, ViewMode, Viewport, Workspace};

/// In points. A smaller window shows the top left of this, so that no panel is ever squeezed to nothing.
pub(super) const SMALLEST_LAYOUT: Vec2 = vec2(900.0, 500.0);
/// What every graphics adapter can hold.
const MAX_TEXTURE_SIDE: usize = 8192;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UiInput>()
        .init_resource::<UiOutput>()
        .init_resource::<Layout>()
        .add_systems(Update, run_egui.in_set(Step::Ui));
}

/// What the window, or a test, has for egui this frame.
#[derive(Resource, Default)]
pub struct UiInput {
    pub raw: egui::RawInput,
    pub screen_px: UVec2,
    /// The display's pixels to a point, before the user's zoom.
    pub scale: f32,
}

impl UiInput {
    fn take(&mut self, zoom: f32, layout: Layout) -> egui::RawInput {
        let mut input = self.raw.take();
        let smallest =
            if matches!(layout, Layout::App | Layout::Panels) { SMALLEST_LAYOUT } else { Vec2::ZERO };
        let size = (self.screen_px.as_vec2() / (self.scale * zoom)).max(smallest);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x, size.y)));
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.scale);
        input.max_texture_side = Some(MAX_TEXTURE_SIDE);
        input
    }
}

/// What egui asks of the platform after this frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct UiOutput(pub egui::PlatformOutput);

/// What fills the screen.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// The whole app.
    #[default]
    App,
    /// The open workspace, without the top bar, dialogs or toasts.
    Panels,
    Picture,
    Sheet(&'static str),
    /// One slot, with nothing behind it.
    Bare(Slot),
}

fn run_egui(world: &mut World) {
    let egui = world.resource::<Egui>().0.clone();
    let layout = *world.resource::<Layout>();
    let input = world.resource_mut::<UiInput>().take(egui.zoom_factor(), layout);
    let output = egui.run_ui(input, |ui| draw(ui, world, layout));
    world.resource_mut::<UiOutput>().0 = output.platform_output;
    if let Some(mut painting) = world.get_resource_mut::<Painting>() {
        painting.primitives = egui.tessellate(output.shapes, output.pixels_per_point);
        painting.textures.append(output.textures_delta);
        painting.pixels_per_point = output.pixels_per_point;
    } else {
        let mut unused = output.textures_delta;
        unused.clear();
    }
}

fn draw(ui: &mut egui::Ui, world: &mut World, layout: Layout) {
    world.insert_resource(Viewport::default());
    let workspace = **world.resource::<State<Workspace>>();
    if layout == Layout::App {
        if !(world.resource::<View>().panels_hidden && workspace == Workspace::Watch) {
            top_bar::show(ui, world);
        }
        fill(Slot::Floating, &mut ui.new_child(egui::UiBuilder::new().id_salt("floating")), world);
    }
    let rest = egui::UiBuilder::new().id_salt(workspace).max_rect(ui.available_rect_before_wrap());
    ui.scope_builder(rest, |ui| match layout {
        Layout::App | Layout::Panels => fill(Slot::Workspace(workspace), ui, world),
        Layout::Picture => world.resource_mut::<Viewport>().show(ui),
        Layout::Bare(slot) => fill(slot, ui, world),
        Layout::Sheet(name) => {
            egui::CentralPanel::default_margins().show(ui, |ui| fill(Slot::Sheet(name), ui, world));
        }
    });
    let is_preview = world.resource::<Stage>().is_preview();
    let mode = if is_preview { ViewMode::ThreeD } else { world.resource::<View>().mode };
    let screen_px = world.resource::<UiInput>().screen_px;
    world.resource_mut::<Viewport>().settle(mode, ui.pixels_per_point(), screen_px);
    world.run_schedule(AimCameras);
    if let Some(rect) = world.resource::<Viewport>().rect()
        && !is_preview
    {
        let mut picture = ui.new_child(egui::UiBuilder::new().id_salt("picture").max_rect(rect));
        picture.set_clip_rect(rect);
        fill(Slot::Picture, &mut picture, world);
    }
    if layout == Layout::App {
        toasts::show(ui, &mut world.resource_mut());
    }
}
