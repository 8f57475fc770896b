//! Sorts egui's triangles into draw calls.

use std::ops::Range;

use bevy::math::{URect, UVec2, uvec2};
use egui::epaint::{ClippedPrimitive, Primitive, Vertex, WHITE_UV};
use egui::{Pos2, TextureId};

/// What a software renderer pays for a draw call and for each triangle, in plain pixels.
const DRAW_PX: f32 = 24_000.0;
const TRIANGLE_PX: f32 = 32.0;

bitflags::bitflags! {
    /// What a run of triangles needs beyond one opaque colour for each.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(super) struct Shading: u8 {
        const BLENDED = 1;
        /// Colour runs between the corners.
        const GRADED = 2;
        const TEXTURED = 7;
    }
}

impl Shading {
    /// What a software renderer pays for a pixel, in plain pixels. These are measured on Mesa's.
    fn price(self) -> f32 {
        if self == Self::TEXTURED { 10.0 } else { 1.0 + 1.5 * self.bits().count_ones() as f32 }
    }
}

pub(super) struct Draw {
    pub indices: Range<u32>,
    pub scissor: URect,
    pub texture: TextureId,
    pub shading: Shading,
    area_px: f32,
    /// What has been overpaid since a triangle last needed all of its shading.
    waste_px: f32,
}

impl Draw {
    /// Takes the next triangle, unless a draw call of its own is now the cheaper.
    fn absorb(&mut self, shading: Shading, area_px: f32) -> bool {
        let joined = self.shading | shading;
        let overpaid = |own: Shading, area_px: f32| (joined.price() - own.price()) * area_px;
        let waste_px = overpaid(self.shading, self.area_px) + overpaid(shading, area_px);
        self.waste_px = if shading == self.shading { 0.0 } else { self.waste_px + waste_px };
        let is_cheaper = self.waste_px < DRAW_PX;
        if is_cheaper {
            self.shading = joined;
            self.area_px += area_px;
            self.indices.end += 3;
        }
        is_cheaper
    }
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
                let shading = cheapest_shading(corners, mesh.texture_id);
                let area_px = area(corners) * pixels_per_point * pixels_per_point + TRIANGLE_PX;
                if !self.draws[first_draw..].last_mut().is_some_and(|draw| draw.absorb(shading, area_px)) {
                    let indices = start..start + 3;
                    self.draws.push(Draw {
                        indices,
                        scissor,
                        texture: mesh.texture_id,
                        shading,
                        area_px,
                        waste_px: 0.0,
                    });
                }
            }
        }
    }
}

fn cheapest_shading([a, b, c]: [&Vertex; 3], texture: TextureId) -> Shading {
    if texture != TextureId::default() || a.uv != WHITE_UV || b.uv != WHITE_UV || c.uv != WHITE_UV {
        return Shading::TEXTURED;
    }
    let mut shading = Shading::empty();
    shading.set(Shading::BLENDED, !(a.color.is_opaque() && b.color.is_opaque() && c.color.is_opaque()));
    shading.set(Shading::GRADED, a.color != b.color || a.color != c.color);
    shading
}

fn area([a, b, c]: [&Vertex; 3]) -> f32 {
    (b.pos - a.pos).rot90().dot(c.pos - a.pos).abs() / 2.0
}
