//! Paints egui's output. `bevy_egui` can too, but it blends in linear light, which thins text, and pays for
//! a texture look-up and two gamma curves on every pixel, which a software renderer cannot afford.

mod batch;
mod shapes;

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{ExtractSchedule, MainWorld, RenderApp, RenderStartup};
use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Vertex};
use egui::{TextureFilter, TextureId, TextureWrapMode, TexturesDelta};
use wgpu::util::DeviceExt;

use super::{DrawFrame, Pass};
use crate::viewer::stage::{Egui, Viewport};
use batch::{Batch, Shading};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) fn plugin(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .init_resource::<Painting>()
        .add_systems(RenderStartup, |mut commands: Commands, device: Res<RenderDevice>| {
            commands.insert_resource(Painter::new(device.wgpu_device()));
        })
        .add_systems(ExtractSchedule, take_painting)
        .add_systems(DrawFrame, paint.in_set(Pass::Ui));
    app.init_resource::<Painting>().add_systems(Startup, |egui: Res<Egui>| egui.add_plugin(shapes::Recast));
}

/// What egui drew. It is absent when there is no renderer.
#[derive(Resource, Default)]
pub(super) struct Painting {
    pub primitives: Vec<ClippedPrimitive>,
    /// Changes pile up through frames that are not drawn, such as those of a minimised window.
    pub textures: TexturesDelta,
    pub pixels_per_point: f32,
    /// Whether the picture, which is opaque, fills the screen, so that it need not be cleared first.
    is_filled: bool,
}

impl Drop for Painting {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

fn take_painting(mut main_world: ResMut<MainWorld>, mut painting: ResMut<Painting>) {
    let screen = main_world.resource::<Egui>().content_rect();
    painting.is_filled =
        main_world.resource::<Viewport>().rect().is_some_and(|rect| rect.contains_rect(screen));
    let mut source = main_world.resource_mut::<Painting>();
    painting.primitives = std::mem::take(&mut source.primitives);
    painting.textures.append(std::mem::take(&mut source.textures));
    painting.pixels_per_point = source.pixels_per_point;
}

#[derive(Resource)]
struct Painter {
    texture_layout: wgpu::BindGroupLayout,
    pipelines: HashMap<Shading, wgpu::RenderPipeline>,
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
}

impl Painter {
    fn new(device: &wgpu::Device) -> Self {
        use bevy::render::render_resource::BindGroupLayoutEntries;
        use bevy::render::render_resource::binding_types::{sampler, texture_2d};

        let shader = device.create_shader_module(wgpu::include_wgsl!("paint.wgsl"));
        let bindings = (
            texture_2d(wgpu::TextureSampleType::Float { filterable: true }),
            sampler(wgpu::SamplerBindingType::Filtering),
        );
        let texture_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("egui"),
            entries: &BindGroupLayoutEntries::sequential(wgpu::ShaderStages::FRAGMENT, bindings),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&texture_layout)],
            ..default()
        });
        let pipeline = |shading: Shading| {
            let blend =
                shading.contains(Shading::BLENDED).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let (vertex, fragment) = match shading {
                Shading::TEXTURED => ("place", "textured"),
                _ if shading.contains(Shading::GRADED) => ("place", "graded"),
                _ => ("place_plain", "plain"),
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("egui"),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &shader,
                    entry_point: Some(vertex),
                    compilation_options: default(),
                    buffers: &[wgpu::VertexBufferLayout {
                        array_stride: size_of::<Vertex>() as u64,
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
                    }],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &shader,
                    entry_point: Some(fragment),
                    compilation_options: default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
                }),
                primitive: default(),
                depth_stencil: None,
                multisample: default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let shadings = [
            Shading::empty(),
            Shading::BLENDED,
            Shading::GRADED,
            Shading::BLENDED | Shading::GRADED,
            Shading::TEXTURED,
        ];
        Self {
            pipelines: shadings.map(|shading| (shading, pipeline(shading))).into(),
            texture_layout,
            textures: default(),
        }
    }

    fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let [width, height] = image.size.map(|side| side as u32);
        if width == 0 || height == 0 {
            return;
        }
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        if delta.is_whole() {
            self.textures.insert(id, self.new_texture(device, size, delta.options));
        }
        let Some((texture, _)) = self.textures.get(&id) else { return };
        let [x, y] = delta.pos.unwrap_or_default().map(|offset| offset as u32);
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            image.as_raw(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..default() },
            size,
        );
    }

    fn new_texture(
        &self,
        device: &wgpu::Device,
        size: wgpu::Extent3d,
        options: egui::TextureOptions,
    ) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("egui"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let filter = |filter| match filter {
            TextureFilter::Nearest => wgpu::FilterMode::Nearest,
            TextureFilter::Linear => wgpu::FilterMode::Linear,
        };
        let wrap = match options.wrap_mode {
            TextureWrapMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
            TextureWrapMode::Repeat => wgpu::AddressMode::Repeat,
            TextureWrapMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
        };
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wrap,
            address_mode_v: wrap,
            mag_filter: filter(options.magnification),
            min_filter: filter(options.minification),
            ..default()
        });
        let view = texture.create_view(&default());
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("egui"),
            layout: &self.texture_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
            ],
        });
        (texture, bind_group)
    }

    fn draw(&self, device: &wgpu::Device, pass: &mut wgpu::RenderPass, batch: &Batch) {
        if batch.draws.is_empty() {
            return;
        }
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("egui"),
                contents,
                usage,
            })
        };
        let vertices = buffer(bytemuck::cast_slice(&batch.vertices), wgpu::BufferUsages::VERTEX);
        let indices = buffer(bytemuck::cast_slice(&batch.indices), wgpu::BufferUsages::INDEX);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for draw in &batch.draws {
            let Some((_, bind_group)) = self.textures.get(&draw.texture) else { continue };
            pass.set_pipeline(&self.pipelines[&draw.shading]);
            pass.set_bind_group(0, bind_group, &[]);
            let (corner, size) = (draw.scissor.min, draw.scissor.size());
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.draw_indexed(draw.indices.clone(), 0, 0..1);
        }
    }
}

fn paint(
    view: ViewQuery<&ViewTarget>,
    mut painting: ResMut<Painting>,
    mut painter: ResMut<Painter>,
    mut batch: Local<Batch>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let target = view.into_inner();
    let device = device.wgpu_device();
    for (id, deltas) in painting.textures.set.drain() {
        deltas.iter().for_each(|delta| painter.upload(device, &queue, id, delta));
    }
    let screen_px = uvec2(target.main_texture().width(), target.main_texture().height());
    batch.fill(&painting.primitives, painting.pixels_per_point, screen_px);
    let mut attachment = target.get_unsampled_color_attachment();
    if painting.is_filled {
        attachment.ops.load = wgpu::LoadOp::Load;
    }
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("egui"),
        color_attachments: &[Some(attachment)],
        ..default()
    });
    painter.draw(device, &mut pass, &batch);
    for id in painting.textures.free.drain() {
        painter.textures.remove(&id);
    }
}
