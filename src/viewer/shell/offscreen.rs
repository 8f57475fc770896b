//! The same app with no window or display, stepped by hand. Exports and tests use it.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use anyhow::Context;
use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ViewTarget;
use bevy::time::TimeUpdateStrategy;
use image::RgbaImage;

use super::base::{base_plugins, run_systems_in_line};
use super::present::present_frames;
use super::render::{add_renderer, camera};
use super::{Missing, UiInput};
use crate::viewer::stage::{Egui, Jobs, Launch};

/// An animation asks for frames for ever while time stands still, so settling gives up after this many.
const MOST_SETTLING_FRAMES: usize = 30;
/// A job wakes the app as it ends. This is only in case it had been counted out by then.
const JOB_CHECK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    pub size_px: UVec2,
    /// Pixels to a point.
    pub scale: f32,
}

pub struct Offscreen {
    app: App,
    /// Copies of frames that the GPU may still be working on, oldest first.
    in_flight: VecDeque<(wgpu::Buffer, wgpu::SubmissionIndex)>,
    spare_buffers: Vec<wgpu::Buffer>,
    /// The first thing that the GPU could not do, after which no frame can be trusted.
    fault: Arc<OnceLock<String>>,
    /// Holds a message while a frame is wanted.
    wakes: mpsc::Receiver<()>,
}

impl Offscreen {
    pub fn new(launch: Launch, screen: Screen) -> Result<Self, Missing> {
        let mut app = App::new();
        app.add_plugins(base_plugins);
        add_renderer(&mut app)?;
        let mut target = Image::new_uninit(
            wgpu::Extent3d { width: screen.size_px.x, height: screen.size_px.y, depth_or_array_layers: 1 },
            wgpu::TextureDimension::D2,
            wgpu::TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        target.texture_descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(target);
        app.world_mut().spawn(camera(RenderTarget::Image(target.into())));
        Ok(Self::finish(app, launch, screen))
    }

    /// Everything but the pixels, at a small part of the cost.
    pub fn without_renderer(launch: Launch, screen: Screen) -> Self {
        let mut app = App::new();
        app.add_plugins(base_plugins);
        Self::finish(app, launch, screen)
    }

    fn finish(mut app: App, launch: Launch, screen: Screen) -> Self {
        launch.install(&mut app);
        let raw = egui::RawInput { time: Some(0.0), ..default() };
        app.insert_resource(UiInput { raw, screen_px: screen.size_px, scale: screen.scale });
        // Fades would make a frame depend on those before it.
        app.world().resource::<Egui>().all_styles_mut(|style| style.animation_time = 0.0);
        app.finish();
        app.cleanup();
        app.sub_apps_mut().iter_mut().for_each(|app| run_systems_in_line(app.world_mut()));
        let fault = Arc::<OnceLock<String>>::default();
        if let Some(device) = app.world().get_resource::<RenderDevice>().map(RenderDevice::wgpu_device) {
            let (on_error, on_loss) = (fault.clone(), fault.clone());
            device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
            device.set_device_lost_callback(move |_, message| _ = on_loss.set(message));
        }
        let (wake, wakes) = mpsc::sync_channel(1);
        app.world().resource::<Egui>().set_request_repaint_callback(move |request| {
            if request.delay.is_zero() {
                _ = wake.try_send(());
            }
        });
        Self { app, wakes, in_flight: VecDeque::new(), spare_buffers: Vec::new(), fault }
    }

    /// From now on each frame also pays for the copy that a window needs, so that timings are fair.
    pub fn present_frames(&mut self) {
        present_frames(&mut self.app);
    }

    pub fn world(&self) -> &World {
        self.app.world()
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn has_exited(&self) -> bool {
        self.app.should_exit().is_some()
    }

    /// Runs one frame, this long after the last, and starts to render it.
    pub fn step(&mut self, elapsed: Duration) {
        self.each_camera(|camera| camera.is_active = true);
        self.run_frame(elapsed);
    }

    /// Runs one frame and leaves it undrawn, which is enough for a layout to settle.
    pub fn step_undrawn(&mut self, elapsed: Duration) {
        self.each_camera(|camera| camera.is_active = false);
        self.run_frame(elapsed);
    }

    fn each_camera(&mut self, change: fn(&mut Camera)) {
        let world = self.world_mut();
        world.query::<&mut Camera>().iter_mut(world).for_each(|mut camera| change(&mut camera));
    }

    fn run_frame(&mut self, elapsed: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed));
        *self.world_mut().resource_mut::<UiInput>().raw.time.get_or_insert(0.0) += elapsed.as_secs_f64();
        self.app.update();
    }

    /// Runs undrawn frames for as long as a window would: until no job is left and nothing asks for another.
    pub fn settle(&mut self) {
        self.world().resource::<Egui>().request_repaint();
        let mut frames_left = MOST_SETTLING_FRAMES;
        while frames_left > 0 {
            self.wakes.try_iter().for_each(drop);
            let was_busy = self.world().resource::<Jobs>().are_running();
            self.step_undrawn(Duration::ZERO);
            if was_busy || self.world().resource::<Jobs>().are_running() {
                _ = self.wakes.recv_timeout(JOB_CHECK);
                frames_left = MOST_SETTLING_FRAMES;
            } else if self.wakes.try_recv().is_ok() {
                frames_left -= 1;
            } else {
                return;
            }
        }
    }

    /// The pixels of the last [`Self::step`].
    pub fn picture(&mut self) -> anyhow::Result<RgbaImage> {
        self.request_picture()?;
        self.take_picture()
    }

    /// Asks for the pixels of the last step without waiting, so that the next frame can be prepared meanwhile.
    pub fn request_picture(&mut self) -> anyhow::Result<()> {
        let world = self.app.get_sub_app_mut(RenderApp).context("there is no renderer")?.world_mut();
        let target = world.query::<&ViewTarget>().single(world).context("no frame was drawn")?;
        let texture = target.main_texture();
        let device = world.resource::<RenderDevice>().wgpu_device();
        let row_bytes = padded_row_bytes(texture.width());
        let buffer = self.spare_buffers.pop().unwrap_or_else(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("read-back"),
                size: u64::from(row_bytes) * u64::from(texture.height()),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        // A failure to map is also a fault, which waiting for the picture reports.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
        self.in_flight.push_back((buffer, world.resource::<RenderQueue>().submit([encoder.finish()])));
        Ok(())
    }

    pub fn pictures_requested(&self) -> usize {
        self.in_flight.len()
    }

    /// Waits for the oldest picture requested.
    pub fn take_picture(&mut self) -> anyhow::Result<RgbaImage> {
        let (buffer, submission) = self.in_flight.pop_front().context("no picture was requested")?;
        self.wait_for(submission)?;
        let size = self.world().resource::<UiInput>().screen_px;
        let mut pixels = Vec::with_capacity(4 * size.element_product() as usize);
        for row in buffer.get_mapped_range(..).chunks_exact(padded_row_bytes(size.x) as usize) {
            pixels.extend_from_slice(&row[..4 * size.x as usize]);
        }
        buffer.unmap();
        self.spare_buffers.push(buffer);
        RgbaImage::from_raw(size.x, size.y, pixels).context("the frame is not of the size asked for")
    }

    /// A mark after all the work that the GPU has been given so far.
    pub fn mark_rendering(&self) -> anyhow::Result<wgpu::SubmissionIndex> {
        Ok(self.world().get_resource::<RenderQueue>().context("there is no renderer")?.submit([]))
    }

    pub fn wait_for(&self, mark: wgpu::SubmissionIndex) -> anyhow::Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: Some(mark), timeout: None };
        let waited = self.world().resource::<RenderDevice>().poll(wait);
        match self.fault.get().cloned().or(waited.err().map(|error| error.to_string())) {
            Some(fault) => {
                anyhow::bail!("the graphics driver failed; try a smaller size or a lower quality: {fault}")
            }
            None => Ok(()),
        }
    }
}

fn padded_row_bytes(width_px: u32) -> u32 {
    (4 * width_px).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
