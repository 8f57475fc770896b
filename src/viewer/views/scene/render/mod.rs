//! Draws a [`Picture`] in one render pass, and softens its edges in another if it is not multisampled.
//!
//! Bevy's general mesh pipeline costs a software renderer several times what the whole picture may,
//! and compiles in the background, which would leave the first frames of a video incomplete.

mod grain;
mod picture;
mod pipelines;

use std::collections::HashMap;

pub use picture::{Globals, Instance, Layer, Mesh, Picture, Vertex};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, BufferBindingType, BufferUsages, ShaderStages, TextureFormat};

const COLOUR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24PlusStencil8;

pub struct Renderer {
    device: wgpu::Device,
    shader: wgpu::ShaderModule,
    bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    grain: wgpu::TextureView,
    /// Plain, then smooth.
    samplers: [wgpu::Sampler; 2],
    soften: wgpu::RenderPipeline,
    /// By layer and sample count, built when first needed.
    pipelines: HashMap<(Layer, u32), wgpu::RenderPipeline>,
    /// The depth buffer, and the colour buffer that anti-aliasing needs.
    scratch: HashMap<TextureFormat, wgpu::TextureView>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let entry =
            |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("scene"),
            entries: &[
                entry(0, ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform)),
                entry(1, ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true })),
                entry(2, ShaderStages::VERTEX_FRAGMENT, texture),
                entry(3, ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            ],
        });
        let shader =
            device.create_shader_module(wgpu::include_wgsl!("../../../../../assets/shaders/scene.wgsl"));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        });
        Self {
            device: device.clone(),
            soften: pipelines::soften(device, &layout, &shader),
            shader,
            layout,
            bindings,
            grain: grain::texture(device, queue),
            samplers: [wgpu::MipmapFilterMode::Nearest, wgpu::MipmapFilterMode::Linear]
                .map(|filter| grain::sampler(device, filter)),
            pipelines: HashMap::new(),
            scratch: HashMap::new(),
        }
    }

    pub fn render(
        &mut self,
        picture: &Picture,
        encoder: &mut wgpu::CommandEncoder,
        target: wgpu::RenderPassColorAttachment,
    ) {
        let size = target.view.texture().size();
        // While a window is being resized, the layout can be a frame behind the target.
        let corner = picture.viewport.max.min([size.width, size.height].into());
        if picture.draws.is_empty() || corner.cmple(picture.viewport.min).any() {
            return;
        }
        let (origin, extent) = (picture.viewport.min.as_vec2(), corner - picture.viewport.min);
        let fit = |pass: &mut wgpu::RenderPass| {
            pass.set_viewport(origin.x, origin.y, extent.x as f32, extent.y as f32, 0.0, 1.0)
        };
        if picture.smooth {
            let multisampled = self.scratch(COLOUR_FORMAT, size, 4);
            let ops = wgpu::Operations { store: wgpu::StoreOp::Discard, ..target.ops };
            let target = wgpu::RenderPassColorAttachment {
                view: &multisampled,
                resolve_target: Some(target.view),
                ops,
                ..target
            };
            return self.draw(picture, encoder, target, fit);
        }
        let rough =
            self.scratch(COLOUR_FORMAT, wgpu::Extent3d { width: extent.x, height: extent.y, ..size }, 1);
        self.draw(
            picture,
            encoder,
            wgpu::RenderPassColorAttachment { view: &rough, ops: Default::default(), ..target },
            |_| {},
        );
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("soften"),
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        fit(&mut pass);
        pass.set_bind_group(0, &self.bind_group(&Picture::default(), &rough, &self.samplers[0]), &[]);
        pass.set_pipeline(&self.soften);
        pass.draw(0..3, 0..1);
    }

    fn draw(
        &mut self,
        picture: &Picture,
        encoder: &mut wgpu::CommandEncoder,
        target: wgpu::RenderPassColorAttachment,
        fit: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let samples = target.view.texture().sample_count();
        let depth = self.scratch(DEPTH_FORMAT, target.view.texture().size(), samples);
        let store = wgpu::StoreOp::Discard;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(target)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0), store }),
            }),
            ..Default::default()
        });
        fit(&mut pass);
        let sampler = &self.samplers[usize::from(picture.smooth)];
        pass.set_bind_group(0, &self.bind_group(picture, &self.grain, sampler), &[]);
        pass.set_vertex_buffer(1, self.buffer(&picture.instances, BufferUsages::VERTEX).slice(..));

        let mut draws: Vec<_> = picture.draws.iter().collect();
        draws.sort_by_key(|draw| draw.layer);
        for draws in draws.chunk_by(|a, b| a.layer == b.layer) {
            let layer = draws[0].layer;
            let build = || pipelines::build(&self.device, &self.layout, &self.shader, layer, samples);
            pass.set_pipeline(self.pipelines.entry((layer, samples)).or_insert_with(build));
            pass.set_stencil_reference(if layer == Layer::Figure { pipelines::RUNNER } else { 0 });
            for picture::Draw { mesh, instances, .. } in draws {
                let [vertices, indices] = mesh.buffers.get_or_init(|| {
                    [
                        self.buffer(&mesh.vertices, BufferUsages::VERTEX),
                        self.buffer(&mesh.indices, BufferUsages::INDEX),
                    ]
                });
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                let count = if layer.is_shadow() { mesh.surface_indices } else { mesh.indices.len() };
                pass.draw_indexed(0..count as u32, 0, instances.clone());
            }
        }
    }

    fn buffer<T: bytemuck::Pod>(&self, items: &[T], usage: BufferUsages) -> wgpu::Buffer {
        // A buffer cannot be bound empty.
        let one = [T::zeroed()];
        let contents = bytemuck::cast_slice(if items.is_empty() { &one } else { items });
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    fn bind_group(
        &self,
        picture: &Picture,
        image: &wgpu::TextureView,
        sampler: &wgpu::Sampler,
    ) -> wgpu::BindGroup {
        let globals = self.buffer(&[picture.globals], BufferUsages::UNIFORM);
        let bones = self.buffer(&picture.bones, BufferUsages::STORAGE);
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("scene"),
            layout: &self.bindings,
            entries: &[
                entry(0, globals.as_entire_binding()),
                entry(1, bones.as_entire_binding()),
                entry(2, BindingResource::TextureView(image)),
                entry(3, BindingResource::Sampler(sampler)),
            ],
        })
    }

    fn scratch(&mut self, format: TextureFormat, size: wgpu::Extent3d, samples: u32) -> wgpu::TextureView {
        self.scratch
            .retain(|_, view| view.texture().size() == size && view.texture().sample_count() == samples);
        let is_read = format == COLOUR_FORMAT && samples == 1;
        let readable =
            if is_read { wgpu::TextureUsages::TEXTURE_BINDING } else { wgpu::TextureUsages::empty() };
        let create = || {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("scene scratch"),
                size,
                mip_level_count: 1,
                sample_count: samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | readable,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        self.scratch.entry(format).or_insert_with(create).clone()
    }
}
