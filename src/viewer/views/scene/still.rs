//! Models drawn on the processor, flat and cel-shaded, for portraits and the 2D view's scenery.

use bevy::math::{Affine3A, Quat, Rect, Vec2, Vec3, Vec3Swizzles, vec2};
use egui::{Color32, ColorImage};
use furlong_engine::Rules;

use super::figure::{Figure, Motion};
use super::model::Detail;
use super::render::{Mesh, Vertex};

const TO_LIGHT: Vec3 = Vec3::new(-0.45, 0.55, 0.7);
const SHADE: Vec3 = Vec3::new(0.8, 0.76, 0.88);

/// What a portrait shows her doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Standing,
    Spurting,
    Winning,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crop {
    Whole,
    Bust,
}

/// A runner on a clear ground, turned `turn_rad` from facing the viewer.
pub fn portrait(
    figure: &Figure,
    action: Action,
    crop: Crop,
    turn_rad: f32,
    size_px: [usize; 2],
) -> ColorImage {
    let motion = match action {
        Action::Standing => Motion::default(),
        Action::Spurting => Motion { speed_mps: 22.0, spurt: 1.0, stride: 0.3, ..Motion::default() },
        Action::Winning => Motion { triumph: 1.0, eased: 1.0, ..Motion::default() },
    };
    let rig = figure.rig(&motion);
    let mesh = figure.mesh(if crop == Crop::Bust { Detail::Finest } else { Detail::Fine });
    // A rig has her nose at z = 0.
    let (behind_nose_m, middle_m, height_m) = match (figure.rules, crop) {
        (Rules::Uma, Crop::Whole) => (0.2, 1.02, 2.2),
        (Rules::Uma, Crop::Bust) => (0.2, figure.head_m(&rig) - 0.02, 0.72),
        (Rules::Classic, Crop::Whole) => (1.5, 1.3, 4.0),
        (Rules::Classic, Crop::Bust) => (0.75, 1.85, 1.5),
    };
    let turned = Affine3A::from_quat(Quat::from_rotation_y(turn_rad))
        * Affine3A::from_translation(Vec3::Z * behind_nose_m);
    let place = |vertex: &Vertex, normal: Vec3| {
        let placed = turned * rig.skinning(vertex);
        [placed.transform_point3(vertex.position.into()), placed.transform_vector3(normal)]
    };
    let window = vec2(size_px[0] as f32 / size_px[1] as f32, 1.0) * height_m;
    draw(mesh, place, Rect::from_center_size(Vec2::Y * middle_m, window), size_px)
}

/// A mesh seen from +Z. `place` gives a vertex's position and normal, and `window` is in metres.
pub fn draw(
    mesh: &Mesh,
    place: impl Fn(&Vertex, Vec3) -> [Vec3; 2],
    window: Rect,
    size_px: [usize; 2],
) -> ColorImage {
    let size = vec2(size_px[0] as f32, size_px[1] as f32);
    let line_m = (window.height() / size.y * 1.6).max(0.004);
    let corner = |vertex: &Vertex| {
        let [x, y, z, outline] = vertex.normal.map(|part| f32::from(part) / 127.0);
        let [position, normal] = place(vertex, Vec3::new(x, y, z));
        let normal = normal.normalize_or_zero();
        let position = position + (normal - Vec3::Z * 1.5) * line_m * outline;
        let share = (position.xy() - window.min) / window.size();
        // What glows takes no shade.
        let facing = if vertex.colour.0[3] == 0 { 1.0 } else { normal.dot(TO_LIGHT) };
        Corner {
            at: (vec2(share.x, 1.0 - share.y) * size).extend(position.z),
            colour: vertex.colour.rgb(),
            facing,
        }
    };
    let corners: Vec<Corner> = mesh.vertices.iter().map(corner).collect();
    let mut image = ColorImage::filled(size_px, Color32::TRANSPARENT);
    let mut depths = vec![f32::MIN; image.pixels.len()];
    for triangle in mesh.indices.chunks(3) {
        fill(&mut image, &mut depths, [0, 1, 2].map(|corner| corners[triangle[corner] as usize]));
    }
    image
}

#[derive(Clone, Copy)]
struct Corner {
    /// In pixels, with metres towards the viewer.
    at: Vec3,
    colour: Vec3,
    facing: f32,
}

fn fill(image: &mut ColorImage, depths: &mut [f32], corners: [Corner; 3]) {
    let [a, b, c] = corners.map(|corner| corner.at.xy());
    // Rows run down, so a triangle that faces the viewer has a negative area.
    let area = (b - a).perp_dot(c - a);
    if area >= 0.0 {
        return;
    }
    let low = a.min(b).min(c).round().as_uvec2();
    let high = a.max(b).max(c).round().min(vec2(image.width() as f32, image.height() as f32)).as_uvec2();
    for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x as usize, y as usize))) {
        let point = vec2(x as f32, y as f32) + 0.5;
        let shares =
            Vec3::new((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a))
                / area;
        let index = y * image.width() + x;
        let depth = shares.dot(corners.map(|corner| corner.at.z).into());
        if shares.min_element() >= -1e-4 && depth >= depths[index] {
            let colour =
                corners[0].colour * shares.x + corners[1].colour * shares.y + corners[2].colour * shares.z;
            let is_lit = shares.dot(corners.map(|corner| corner.facing).into()) > 0.15;
            let [red, green, blue] =
                (colour * if is_lit { Vec3::ONE } else { SHADE } * 255.0).as_u8vec3().into();
            (depths[index], image.pixels[index]) = (depth, Color32::from_rgb(red, green, blue));
        }
    }
}
