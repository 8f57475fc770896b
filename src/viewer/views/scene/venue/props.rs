//! Scenery that is drawn many times over, and only where and as finely as the camera needs it.

use std::sync::Arc;

use bevy::math::{Affine3A, Vec3};

use crate::viewer::staging::bounds;
use crate::viewer::staging::cameras::Lens;
use crate::viewer::views::scene::model::{Detail, Model};
use crate::viewer::views::scene::render::{Instance, Layer, Mesh, Picture};

#[derive(Clone)]
struct Placed {
    centre: Vec3,
    radius_m: f32,
    instance: Instance,
}

/// One model, and everywhere that it stands.
#[derive(Clone)]
pub struct Prop {
    layer: Layer,
    /// Finest first, each with the least radius on screen, in pixels, at which it is drawn.
    levels: Vec<(f32, Arc<Mesh>)>,
    /// The least radius on screen at which it casts a shadow.
    shadow_px: f32,
    centre: Vec3,
    radius_m: f32,
    places: Vec<Placed>,
}

impl Prop {
    pub fn new(levels: &[(f32, Detail)], make: impl Fn(&mut Model)) -> Self {
        let level = |&(least_px, detail): &(f32, Detail)| {
            let mut model = Model::new(detail);
            make(&mut model);
            (least_px, model.finish())
        };
        Self::of_meshes(Layer::Prop, levels.iter().map(level).collect())
    }

    /// One with a single level of detail.
    pub fn plain(least_px: f32, make: impl Fn(&mut Model)) -> Self {
        Self::new(&[(least_px, Detail::Fine)], make)
    }

    /// A piece of ground, already in place.
    pub fn ground(model: Model) -> Self {
        Self::of_meshes(Layer::Ground, vec![(0.0, model.finish())]).at(Affine3A::IDENTITY)
    }

    fn of_meshes(layer: Layer, levels: Vec<(f32, Arc<Mesh>)>) -> Self {
        let [low, high] = bounds(levels[0].1.vertices.iter().map(|vertex| vertex.position.into()));
        let (centre, radius_m) = ((low + high) / 2.0, low.distance(high) / 2.0);
        Self { layer, levels, shadow_px: f32::MAX, centre, radius_m, places: Vec::new() }
    }

    pub fn shadowed_from(self, shadow_px: f32) -> Self {
        Self { shadow_px, ..self }
    }

    pub fn at(mut self, world_from_model: Affine3A) -> Self {
        self.place(world_from_model);
        self
    }

    pub fn place(&mut self, world_from_model: Affine3A) {
        self.place_tinted(world_from_model, Vec3::ONE);
    }

    pub fn place_tinted(&mut self, world_from_model: Affine3A, tint: Vec3) {
        let axes = world_from_model.matrix3;
        let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        self.places.push(Placed {
            centre: world_from_model.transform_point3(self.centre),
            radius_m: self.radius_m * scale,
            instance: Instance::new(world_from_model, tint),
        });
    }

    /// `fineness_px` is the height in pixels that the picture is treated as having.
    pub fn draw(&self, picture: &mut Picture, lens: &Lens, fineness_px: f32) {
        let mut by_level: [Vec<Instance>; 3] = Default::default();
        let mut shadows = Vec::new();
        // A shadow may be in view when its caster is not.
        let reach = if self.shadow_px < f32::MAX { 2.0 } else { 1.0 };
        for placed in self.places.iter().filter(|placed| lens.sees(placed.centre, placed.radius_m * reach)) {
            let radius_px = lens.share_of_height(placed.centre, placed.radius_m) * fineness_px;
            if let Some(level) = self.levels.iter().position(|(least_px, _)| radius_px >= *least_px) {
                by_level[level].push(placed.instance);
            }
            if radius_px >= self.shadow_px {
                shadows.push(placed.instance);
            }
        }
        for ((_, mesh), instances) in self.levels.iter().zip(&by_level) {
            picture.draw(self.layer, mesh, instances);
        }
        picture.draw(Layer::PropShadow, &self.levels[1.min(self.levels.len() - 1)].1, &shadows);
    }
}
