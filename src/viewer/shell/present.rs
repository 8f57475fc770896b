//! Copies the frame to the window. Bevy's own blit filters each pixel and raises it to a power, which is a
//! large share of a software renderer's frame; this one reads it through an sRGB view instead.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;

use super::{DrawFrame, Pass};

/// Copies each frame from the one texture to the camera's target, as a window needs.
pub(super) fn present_frames(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(DrawFrame, present.in_set(Pass::Present));
}

fn present(
    view: ViewQuery<&ViewTarget>,
    mut pipelines: Local<HashMap<wgpu::TextureFormat, wgpu::RenderPipeline>>,
    mut context: RenderContext,
) {
    let target = view.into_inner();
    let Some(format) = target.out_texture_view_format() else { return };
    let device = context.render_device().wgpu_device();
    let pipeline = pipelines.entry(format).or_insert_with(|| new_pipeline(device, format));
    let frame = target.main_texture();
    let as_srgb = wgpu::TextureViewDescriptor {
        format: Some(frame.format().add_srgb_suffix()),
        usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
        ..default()
    };
    let frame = frame.create_view(&as_srgb);
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("present"),
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&frame) }],
    });
    let mut attachment = target.out_texture_color_attachment(None);
    // SAFETY: the one triangle writes every pixel without blending, so nothing that was there is read or kept.
    attachment
        .iter_mut()
        .for_each(|to| to.ops.load = wgpu::LoadOp::DontCare(unsafe { wgpu::LoadOpDontCare::enabled() }));
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("present"),
        color_attachments: &[attachment],
        ..default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.draw(0..3, 0..1);
}

fn new_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("present.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("present"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: default(),
            targets: &[Some(format.into())],
        }),
        primitive: default(),
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
