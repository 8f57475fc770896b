//! Sorts egui's triangles into draw calls.

use std::ops::Range;

use bevy::math::{URect, UVec2, uvec2};
use egui::epaint::{ClippedPrimitive, Primitive, Vertex, WHITE_UV};
use egui::{Pos2, TextureId};

/// A fill this large saves a software renderer more than the draw call that it adds.
const LARGE_FILL_PX2: f32 = 3000.0;

/// How a run of triangles is shaded, dearest first.
#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub(super) enum Shading {
    Textured,
    Tinted,
    Solid,
}

pub(super) struct Draw {
    pub indices: Range<u32>,
    pub scissor: URect,
    pub texture: TextureId,
    pub shading: Shading,
}

/// A frame's triangles, with positions in clip space.
#[derive(Default)]
pub(super) struct Batch {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub draws: Vec<Draw>,
}

impl Batch {
    pub fn fill(&mut self, primitives: &[ClippedPrimitive], pixels_per_point: f32, screen_px: UVec2) {
        self.vertices.clear();
        self.indices.clear();
        self.draws.clear();
        let to_pixels = |point: Pos2| {
            let point = (point * pixels_per_point).round();
            uvec2(point.x as u32, point.y as u32).min(screen_px)
        };
        let to_clip = 2.0 * pixels_per_point / screen_px.as_vec2();
        let large_area = LARGE_FILL_PX2 / pixels_per_point.powi(2);
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let scissor = URect { min: to_pixels(clip_rect.min), max: to_pixels(clip_rect.max) };
            let Primitive::Mesh(mesh) = primitive else { continue };
            if scissor.is_empty() {
                continue;
            }
            let first_vertex = self.vertices.len() as u32;
            let first_index = self.indices.len() as u32;
            self.vertices.extend(mesh.vertices.iter().map(|vertex| Vertex {
                pos: egui::pos2(vertex.pos.x * to_clip.x - 1.0, 1.0 - vertex.pos.y * to_clip.y),
                ..*vertex
            }));
            self.indices.extend(mesh.indices.iter().map(|index| index + first_vertex));
            let first_draw = self.draws.len();
            for (triangle, start) in mesh.indices.chunks_exact(3).zip((first_index..).step_by(3)) {
                let corners = [0, 1, 2].map(|corner| &mesh.vertices[triangle[corner] as usize]);
                let cheapest = cheapest_shading(corners, mesh.texture_id);
                let current = self.draws[first_draw..].last_mut();
                match current {
                    Some(draw)
                        if draw.shading == cheapest
                            || ((draw.shading as u8) < cheapest as u8 && area(corners) < large_area) =>
                    {
                        draw.indices.end += 3;
                    }
                    _ => self.draws.push(Draw {
                        indices: start..start + 3,
                        scissor,
                        texture: mesh.texture_id,
                        shading: cheapest,
                    }),
                }
            }
        }
    }
}

fn cheapest_shading([a, b, c]: [&Vertex; 3], texture: TextureId) -> Shading {
    if texture != TextureId::default() || a.uv != WHITE_UV || b.uv != WHITE_UV || c.uv != WHITE_UV {
        Shading::Textured
    } else if a.color.is_opaque() && b.color.is_opaque() && c.color.is_opaque() {
        Shading::Solid
    } else {
        Shading::Tinted
    }
}

fn area([a, b, c]: [&Vertex; 3]) -> f32 {
    (b.pos - a.pos).rot90().dot(c.pos - a.pos).abs() / 2.0
}
