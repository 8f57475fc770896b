//! The renderer: one camera, one texture, and as few passes as can be, since without a GPU each costs.
//!
//! The 3D pass and egui draw into the same 8-bit texture, in sRGB values as they are to be shown. A window
//! then gets one blit, and an export reads that texture directly.

use bevy::camera::{CompositingSpace, RenderTarget};
use bevy::core_pipeline::CorePipelinePlugin;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::{RenderApp, RenderPlugin};

use crate::viewer::widgets::palette;

/// The render-world schedule that draws a frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DrawFrame;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Scene,
    Ui,
    Present,
}

/// Why nothing can be drawn on this machine.
#[derive(Debug, thiserror::Error)]
pub enum Missing {
    #[error(
        "there is no display to open a window on ({0}). On Linux the window needs X11 or XWayland, and \
         libxkbcommon-x11. `furlong capture` makes pictures and videos without one"
    )]
    Display(String),
    #[error(
        "there is no graphics driver that works for Vulkan, DirectX 12 or Metal. Install the one for your \
         graphics card; on Debian or Ubuntu, `sudo apt install mesa-vulkan-drivers` works even without a card. \
         WGPU_BACKEND and WGPU_ADAPTER_NAME, if set, narrow the choice"
    )]
    Driver,
}

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.edit_schedule(DrawFrame, |schedule| {
            schedule.configure_sets((Pass::Scene, Pass::Ui, Pass::Present).chain());
        });
    }
}

pub(super) fn add_renderer(app: &mut App) -> Result<(), Missing> {
    let render_creation = super::device::open(app).ok_or(Missing::Driver)?;
    app.add_plugins((
        AssetPlugin::default(),
        RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() },
        ImagePlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::camera::CameraPlugin,
        CorePipelinePlugin,
    ));
    Ok(())
}

pub(super) fn camera(target: RenderTarget) -> impl Bundle {
    let [red, green, blue, _] = palette::BACKDROP.to_array();
    (
        Camera { clear_color: Color::srgb_u8(red, green, blue).into(), ..default() },
        CameraRenderGraph::new(DrawFrame),
        CompositingSpace::Srgb,
        Projection::default(),
        Msaa::Off,
        target,
    )
}
