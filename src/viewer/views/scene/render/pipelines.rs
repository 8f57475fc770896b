//! How each layer is drawn.

use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites, CompareFunction, StencilFaceState,
    StencilOperation, VertexBufferLayout, VertexStepMode, vertex_attr_array,
};

use super::{COLOUR_FORMAT, DEPTH_FORMAT, Instance, Layer, Vertex};

const BUFFERS: [VertexBufferLayout; 2] = [
    VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Uint8x4, 4 => Float32x2],
    },
    VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x3, 9 => Uint32],
    },
];

const MULTIPLY: BlendState = BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::Dst,
        dst_factor: BlendFactor::Zero,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent::OVER,
};

/// The stencil's bit for a pixel of a runner. The bits below it count shadows.
pub(super) const RUNNER: u32 = 0x80;

impl Layer {
    pub(super) fn is_shadow(self) -> bool {
        matches!(self, Self::FigureShadow | Self::PropShadow)
    }
}

pub(super) fn soften(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("soften"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("soften_vertex"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("soften_fragment"),
            compilation_options: Default::default(),
            targets: &[Some(COLOUR_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

pub(super) fn build(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    layer: Layer,
    samples: u32,
) -> wgpu::RenderPipeline {
    use Layer::*;
    let (vertex, fragment, blend) = match layer {
        Figure | Prop => ("cel_vertex", "cel_fragment", None),
        Ground => ("ground_vertex", "ground_fragment", None),
        Sky => ("sky_vertex", "plain_fragment", None),
        FigureShadow | PropShadow => ("shadow_vertex", "shadow_fragment", Some(MULTIPLY)),
        GhostDepth | Ghost => ("cel_vertex", "ghost_fragment", Some(BlendState::ALPHA_BLENDING)),
        Translucent => {
            ("translucent_vertex", "plain_fragment", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING))
        }
    };
    let skinned = matches!(layer, Figure | FigureShadow | GhostDepth | Ghost);
    let options = wgpu::PipelineCompilationOptions {
        constants: &[("SKINNED", f64::from(u8::from(skinned)))],
        ..Default::default()
    };
    let on_pass = |compare, pass_op| StencilFaceState { compare, pass_op, ..StencilFaceState::IGNORE };
    let (face, mask) = match layer {
        Figure => (on_pass(CompareFunction::Always, StencilOperation::Replace), RUNNER),
        // Each pixel is darkened once, however many shadows fall on it.
        FigureShadow | PropShadow => (on_pass(CompareFunction::Equal, StencilOperation::IncrementClamp), !0),
        // A ghost never veils a runner, even from in front of her.
        GhostDepth | Ghost => (on_pass(CompareFunction::Equal, StencilOperation::Keep), RUNNER),
        Prop | Ground | Sky | Translucent => (StencilFaceState::IGNORE, 0),
    };
    let stencil = wgpu::StencilState { front: face, back: face, read_mask: mask, write_mask: mask };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(vertex),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: options.clone(),
            buffers: &BUFFERS,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: options,
            targets: &[Some(wgpu::ColorTargetState {
                format: COLOUR_FORMAT,
                blend,
                write_mask: if layer == GhostDepth { ColorWrites::empty() } else { ColorWrites::ALL },
            })],
        }),
        primitive: wgpu::PrimitiveState {
            cull_mode: (!matches!(layer, Sky | Translucent)).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(matches!(layer, Figure | Prop | Ground | GhostDepth)),
            // Depth is reversed: 0 is infinitely far.
            depth_compare: Some(CompareFunction::GreaterEqual),
            stencil,
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
