//! The shapes from which all the art is made. Models face +Z, with +Y up and +X to their left.

mod lettering;
mod round;

use std::sync::Arc;

use bevy::math::{Affine3A, BVec3, Vec2, Vec3};
pub use round::{Knot, Ring, ring};

use super::render::{Mesh, Vertex};
use crate::viewer::staging::colour::{Colour, INK};

/// The bones that a vertex follows.
#[derive(Clone, Copy, Default)]
pub struct Skin([u8; 4]);

impl Skin {
    /// In the translucent, a mark that adds light.
    pub const SHINING: Self = Self::of(1);

    pub const fn of(bone: u8) -> Self {
        Self([bone, bone, 0, 0])
    }

    pub const fn between(first: u8, second: u8, share_of_second: f32) -> Self {
        Self([first, second, (share_of_second * 255.0) as u8, 0])
    }

    /// The two bones that matter most halfway between two skins.
    fn halfway(self, other: Self) -> Self {
        let shares =
            [self, other].map(|Self([first, second, share, _])| [(first, 255 - share), (second, share)]);
        let shares = shares.as_flattened();
        let total = |bone: u8| {
            shares.iter().filter(|share| share.0 == bone).map(|share| f32::from(share.1)).sum::<f32>()
        };
        let heaviest = |but| {
            shares
                .iter()
                .map(|share| share.0)
                .filter(|&bone| Some(bone) != but)
                .max_by_key(|&bone| total(bone) as u32)
        };
        let first = heaviest(None).unwrap_or_default();
        let second = heaviest(Some(first)).unwrap_or(first);
        Self::between(first, second, total(second) / (total(first) + total(second)))
    }

    /// A spectator who jumps to this rhythm, from 1 up.
    pub const fn cheering(rhythm: u8) -> Self {
        Self([0, 0, 0, rhythm])
    }
}

/// How finely a model is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Coarse,
    #[default]
    Medium,
    Fine,
    /// Fine, with curves rounded off for close-ups.
    Finest,
}

/// A mesh in the making. Its public fields apply to the shapes added next.
#[derive(Default)]
pub struct Model {
    pub detail: Detail,
    pub frame: Affine3A,
    pub skin: Skin,
    /// The weight of the outline round curved shapes, from 0 to 1.
    pub outline: f32,
    vertices: Vec<Vertex>,
    surface: Vec<u32>,
    hull: Vec<u32>,
}

impl Model {
    pub fn new(detail: Detail) -> Self {
        Self { detail, ..Self::default() }
    }

    pub fn finish(mut self) -> Arc<Mesh> {
        let surface_indices = self.surface.len();
        self.surface.append(&mut self.hull);
        Arc::new(Mesh { vertices: self.vertices, indices: self.surface, surface_indices, ..Mesh::default() })
    }

    /// Adds shapes in a frame of their own.
    pub fn within(&mut self, frame: Affine3A, add: impl FnOnce(&mut Self)) {
        let outer = self.frame;
        self.frame = outer * frame;
        add(self);
        self.frame = outer;
    }

    /// Adds shapes with an outline of another weight.
    pub fn outlined(&mut self, weight: f32, add: impl FnOnce(&mut Self)) {
        let outer = self.outline;
        self.outline *= weight;
        add(self);
        self.outline = outer;
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, colour: Colour, skin: Skin) -> u32 {
        let normal = self.frame.transform_vector3(normal).normalize_or(Vec3::Y) * 127.0;
        self.vertices.push(Vertex {
            position: self.frame.transform_point3(position).into(),
            normal: [normal.x as i8, normal.y as i8, normal.z as i8, 0],
            colour,
            skin: skin.0,
            grain: [0.0; 2],
        });
        self.vertices.len() as u32 - 1
    }

    /// A copy of a vertex for the outline, which is the surface swollen and turned inside out.
    fn hull_vertex(&mut self, index: u32) -> u32 {
        let mut vertex = self.vertices[index as usize];
        vertex.normal[3] = (self.outline * 127.0) as i8;
        vertex.colour = vertex.colour.tinted(vertex.colour.rgb() * 0.45).mix(INK, 0.5).glowing();
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    /// Joins the vertices from `first` on. If their `area` is negative, they run clockwise and are turned over.
    fn fan(&mut self, first: usize, area: f32) {
        let first = first as u32;
        for corner in first + 2..self.vertices.len() as u32 {
            self.surface.extend(if area < 0.0 {
                [first, corner, corner - 1]
            } else {
                [first, corner - 1, corner]
            });
        }
    }

    /// A flat shape, all in sight of its first corner, that shows on the side of `facing` and is lit as facing it.
    pub fn polygon(&mut self, corners: &[Vec3], facing: Vec3, colour: Colour) {
        let first = self.vertices.len();
        for &corner in corners {
            self.vertex(corner, facing, colour, self.skin);
        }
        let area: Vec3 =
            corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
        self.fan(first, area.dot(facing));
    }

    /// A flat shape that shows from both sides.
    pub fn leaf(&mut self, corners: &[Vec3], colour: Colour) {
        let facing = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        self.polygon(corners, facing, colour);
        self.polygon(corners, -facing, colour);
    }

    /// A blade of grass, which shows from both sides and is lit as the ground is.
    pub fn blade(&mut self, corners: [Vec3; 3], colour: Colour) {
        let [a, b, c] = corners.map(|corner| self.vertex(corner, Vec3::Y, colour, self.skin));
        self.surface.extend([a, b, c, c, b, a]);
    }

    /// An unlit shape in world space, for the sky and the translucent, whose colour runs between its corners.
    pub fn wash(&mut self, corners: impl IntoIterator<Item = (Vec3, Colour)>) {
        let first = self.vertices.len();
        let skin = self.skin.0;
        let vertex = |(position, colour): (Vec3, Colour)| Vertex {
            position: position.into(),
            colour,
            skin,
            ..Vertex::default()
        };
        self.vertices.extend(corners.into_iter().map(vertex));
        self.fan(first, 1.0);
    }

    /// A piece of ground in world space, with each corner's colour and place in the grain.
    pub fn ground(&mut self, corners: [(Vec3, Colour, Vec2); 4]) {
        let first = self.vertices.len();
        self.vertices.extend(corners.map(|(position, colour, grain)| Vertex {
            position: position.into(),
            colour,
            grain: grain.into(),
            ..Vertex::default()
        }));
        self.fan(first, (corners[2].0 - corners[0].0).cross(corners[3].0 - corners[1].0).y);
    }

    /// A box between two opposite corners.
    pub fn block(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, colour: Colour) {
        let (from, to) = (from.into(), to.into());
        let (low, high) = (from.min(to), from.max(to));
        for axis in 0..3 {
            for far in [false, true] {
                let corners = [[false, false], [true, false], [true, true], [false, true]].map(|[u, v]| {
                    let mut mask = [far, u, v];
                    mask.rotate_right(axis);
                    Vec3::select(BVec3::from(mask), high, low)
                });
                self.polygon(&corners, Vec3::AXES[axis] * if far { 1.0 } else { -1.0 }, colour);
            }
        }
    }

    /// Points round an ellipse in the XY plane.
    pub fn oval(centre: Vec2, radii: Vec2, corners: usize) -> impl Iterator<Item = Vec2> + Clone {
        let step = std::f32::consts::TAU / corners as f32;
        (0..corners).map(move |corner| centre + Vec2::from_angle(corner as f32 * step) * radii)
    }

    /// A disc that faces +Z.
    pub fn disc(&mut self, centre: Vec3, radius: f32, colour: Colour) {
        let corners = Self::oval(centre.truncate(), Vec2::splat(radius), self.sides(20));
        self.polygon(&corners.map(|corner| corner.extend(centre.z)).collect::<Vec<_>>(), Vec3::Z, colour);
    }

    /// A rectangle that faces +Z.
    pub fn panel(&mut self, centre: Vec3, size: Vec2, colour: Colour) {
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        self.polygon(
            &corners.map(|corner| centre + (Vec2::from(corner) * size).extend(0.0)),
            Vec3::Z,
            colour,
        );
    }

    /// Adds the same shapes twice, the second time turned to face backwards.
    pub fn both_faces(&mut self, add: impl Fn(&mut Self)) {
        add(self);
        self.within(Affine3A::from_rotation_y(std::f32::consts::PI), add);
    }
}
