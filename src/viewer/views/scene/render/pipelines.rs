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

/// Lets each pixel be darkened once, however many shadows fall on it.
const ONCE: StencilFaceState = StencilFaceState {
    compare: CompareFunction::Equal,
    fail_op: StencilOperation::Keep,
    depth_fail_op: StencilOperation::Keep,
    pass_op: StencilOperation::IncrementClamp,
};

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
    let stencil = match layer.is_shadow() {
        true => wgpu::StencilState { front: ONCE, back: ONCE, read_mask: 0xff, write_mask: 0xff },
        false => wgpu::StencilState::default(),
    };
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
