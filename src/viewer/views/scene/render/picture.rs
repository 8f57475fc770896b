//! One frame of the 3D picture, as plain data.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bevy::math::{Affine3A, Mat4, URect, Vec3};
use bytemuck::{Pod, Zeroable};

use crate::viewer::staging::colour::Colour;

/// The fields of this and the next two types are described in `scene.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [i8; 4],
    pub colour: Colour,
    pub skin: [u8; 4],
    pub grain: [f32; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    rows: Rows,
    tint: [f32; 3],
    first_bone: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    pub clip_from_world: [f32; 16],
    pub eye: [f32; 3],
    pub pixel_m: f32,
    pub to_sun: [f32; 3],
    pub time_s: f32,
    pub to_key: [f32; 3],
    pub line_px: f32,
    pub light: [f32; 3],
    pub haze_m: f32,
    pub shade: [f32; 3],
    pub cheer_m: f32,
    pub haze: [f32; 3],
    pub shadow_strength: f32,
    pub figure_light: [f32; 4],
    pub rim: [f32; 4],
}

type Rows = [[f32; 4]; 3];

fn rows(transform: Affine3A) -> Rows {
    let [x, y, z, _] = Mat4::from(transform).transpose().to_cols_array_2d();
    [x, y, z]
}

impl Instance {
    pub fn new(world_from_model: Affine3A, tint: Vec3) -> Self {
        Self { rows: rows(world_from_model), tint: tint.into(), first_bone: 0 }
    }

    pub fn at(world_from_model: Affine3A) -> Self {
        Self::new(world_from_model, Vec3::ONE)
    }
}

/// Triangles. They go to the graphics card when first drawn, and leave it when dropped.
#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// The surface, then its outline.
    pub indices: Vec<u32>,
    pub surface_indices: usize,
    pub(in crate::viewer::views::scene) buffers: OnceLock<[wgpu::Buffer; 2]>,
}

/// The ways to draw a mesh, in the order drawn: solids first, so that less of the ground and sky is shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    Figure,
    Prop,
    Ground,
    Sky,
    FigureShadow,
    PropShadow,
    /// A ghost's depth alone, so that only its nearest surface shows through.
    GhostDepth,
    Ghost,
    /// Unlit and translucent: overlays, particles and weather.
    Translucent,
}

pub(super) struct Draw {
    pub layer: Layer,
    pub mesh: Arc<Mesh>,
    pub instances: Range<u32>,
}

#[derive(Default)]
pub struct Picture {
    pub globals: Globals,
    /// In pixels of the target.
    pub viewport: URect,
    /// Whether to multisample edges and finely filter the ground's grain.
    pub smooth: bool,
    pub(super) draws: Vec<Draw>,
    pub(super) instances: Vec<Instance>,
    pub(super) bones: Vec<Rows>,
}

impl Picture {
    pub fn new(globals: Globals, viewport: URect) -> Self {
        Self { globals, viewport, ..Self::default() }
    }

    pub fn draw(&mut self, layer: Layer, mesh: &Arc<Mesh>, instances: &[Instance]) {
        if instances.is_empty() || mesh.indices.is_empty() {
            return;
        }
        let first = self.instances.len() as u32;
        self.instances.extend(instances);
        self.draws.push(Draw { layer, mesh: mesh.clone(), instances: first..self.instances.len() as u32 });
    }

    /// Draws a mesh that is already in world space.
    pub fn draw_in_place(&mut self, layer: Layer, mesh: &Arc<Mesh>) {
        self.draw(layer, mesh, &[Instance::at(Affine3A::IDENTITY)]);
    }

    /// An instance whose vertices follow these bones.
    pub fn posed(&mut self, world_from_model: Affine3A, bones: &[Affine3A]) -> Instance {
        let first_bone = self.bones.len() as u32;
        self.bones.extend(bones.iter().copied().map(rows));
        Instance { first_bone, ..Instance::at(world_from_model) }
    }
}
