//! Choosing a graphics device. Bevy's own choice panics if there is none, or if the first one fails.

use std::env;
use std::process::Command;
use std::sync::Arc;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;
use bevy::window::RawHandleWrapper;
use bevy::winit::WINIT_WINDOWS;
use wgpu::{Adapter, Backends, DeviceDescriptor, DeviceType, Instance, InstanceDescriptor, PowerPreference};

const ADAPTER_NAME: &str = "WGPU_ADAPTER_NAME";

/// Best first, among those that wgpu's usual variables allow.
fn adapters(instance: &Instance) -> Vec<Adapter> {
    let mut adapters =
        block_on(instance.enumerate_adapters(Backends::from_env().unwrap_or(Backends::PRIMARY)));
    let name = env::var(ADAPTER_NAME).unwrap_or_default().to_lowercase();
    adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&name));
    let saves_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::IntegratedGpu if saves_power => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        DeviceType::Other | DeviceType::VirtualGpu => 3,
        DeviceType::Cpu => 4,
    });
    adapters
}

/// The best adapter that works.
pub(super) fn open(app: &mut App) -> Option<RenderCreation> {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    // Bevy gives it to the render world alone.
    app.insert_resource(RenderInstance(Arc::new(WgpuWrapper::new(instance.clone()))));
    adapters(&instance).into_iter().find_map(|adapter| {
        // Our shaders need no optional feature.
        let wanted = DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = block_on(adapter.request_device(&wanted)).ok()?;
        Some(RenderCreation::manual(
            device.into(),
            RenderQueue(Arc::new(WgpuWrapper::new(queue))),
            RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
            RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
            RenderInstance(Arc::new(WgpuWrapper::new(instance.clone()))),
        ))
    })
}

/// Bevy needs its device before there is a window to ask about. So if the adapter turns out unable to show
/// one, as a card that drives no monitor may be, the app starts again on the best that can.
pub(super) fn make_sure_it_presents(
    window: Single<(Entity, &RawHandleWrapper), Added<RawHandleWrapper>>,
    instance: Res<RenderInstance>,
    adapter: Res<RenderAdapter>,
    _main_thread: NonSendMarker,
) {
    let (window, handles) = *window;
    // SAFETY: this is the main thread.
    let Ok(surface) = instance.create_surface(unsafe { handles.get_handle() }) else { return };
    if adapter.is_surface_supported(&surface) {
        return;
    }
    WINIT_WINDOWS.with_borrow(|windows| windows.get_window(window).map(|window| window.set_visible(false)));
    let other = adapters(&instance).into_iter().find(|other| other.is_surface_supported(&surface));
    let status = other.filter(|_| env::var_os(ADAPTER_NAME).is_none()).and_then(|other| {
        let wgpu::AdapterInfo { name, backend, .. } = other.get_info();
        let mut again = Command::new(env::current_exe().ok()?);
        again.args(env::args_os().skip(1)).env(ADAPTER_NAME, name).env("WGPU_BACKEND", backend.to_str());
        again.status().ok()
    });
    if status.is_none() {
        let problem =
            format!("{} cannot show a window on this display: update its driver", adapter.get_info().name);
        eprintln!("error: {problem}");
        super::console::alert(problem);
    }
    std::process::exit(status.and_then(|status| status.code()).unwrap_or(1));
}
