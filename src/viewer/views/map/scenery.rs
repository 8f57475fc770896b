//! The venue's scenery on the map. It is the 3D view's, in the same places.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use bevy::math::Vec3;
use egui::{
    Color32, ColorImage, Mesh, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, vec2,
};
use furlong_engine::Conditions;
use furlong_track::scenery::Scenery;
use strum::VariantArray;

use super::framing::{Frame, plan};
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::Colour;
use crate::viewer::staging::daylight::{Land, Light, paint_colour};
use crate::viewer::staging::grounds::{BAY_M, Bay, Grounds, Piece, PieceKind, PiecePictures};

/// Seen from above, things that stand are drawn this much smaller, so that they hide little.
const STANDING_SCALE: f32 = 0.8;
/// Spectators are drawn from this many points a metre.
const CROWD_SCALE: f32 = 3.0;

/// The pictures of the pieces share one texture, since each change of texture costs a draw. Each has a
/// square of this side, which leaves a gap round the largest, in rows of so many.
const CELL_PX: usize = 258;
const COLUMNS: usize = 4;

/// A kind's part of the texture, and the metres that it covers from the piece's foot.
type Picture = (Rect, bevy::math::Rect);

/// The day's colours, and a picture of each kind of piece, made when first needed.
pub struct Art {
    pub light: Light,
    pub land: Land,
    conditions: Conditions,
    scenery: Scenery,
    pub draw: PiecePictures,
    texture: OnceLock<TextureHandle>,
    pictures: [OnceLock<Picture>; PieceKind::VARIANTS.len()],
}

impl Art {
    pub fn new(conditions: Conditions, scenery: Scenery, draw: PiecePictures) -> Self {
        let (light, land) = (Light::of(conditions), Land::of(conditions));
        Self {
            light,
            land,
            conditions,
            scenery,
            draw,
            texture: OnceLock::new(),
            pictures: Default::default(),
        }
    }

    /// A colour of the ground in the day's light.
    pub fn lit(&self, colour: Colour) -> Color32 {
        self.light.seen_from(colour, 40.0).into()
    }

    /// Stands a piece on a point of the screen, at `scale` points a metre.
    pub fn stand(&self, painter: &Painter, piece: &Piece, foot: Pos2, scale: f32) {
        let size_px = [COLUMNS, self.pictures.len().div_ceil(COLUMNS)].map(|cells| cells * CELL_PX);
        let texture = self.texture.get_or_init(|| {
            painter.ctx().load_texture(
                "scenery",
                ColorImage::filled(size_px, Color32::TRANSPARENT),
                TextureOptions::LINEAR,
            )
        });
        let cell = piece.kind as usize;
        let (part, window) = *self.pictures[cell].get_or_init(|| {
            let (image, window) = (self.draw.0)(piece.kind, self.scenery, self.conditions);
            let at_px = [cell % COLUMNS, cell / COLUMNS].map(|cells| cells * CELL_PX + 1);
            let share =
                |px: [usize; 2]| vec2(px[0] as f32 / size_px[0] as f32, px[1] as f32 / size_px[1] as f32);
            let part = Rect::from_min_size(share(at_px).to_pos2(), share(image.size));
            texture.clone().set_partial(at_px, image, TextureOptions::LINEAR);
            (part, window)
        });
        let corner = |at: bevy::math::Vec2| foot + vec2(at.x * piece.scale.x, -at.y * piece.scale.y) * scale;
        let rect = Rect::from_two_pos(corner(window.min), corner(window.max));
        if rect.intersects(painter.clip_rect()) {
            let tone = Color32::from_gray((piece.tone.min(1.0) * 255.0) as u8);
            painter.image(texture.id(), rect, part, tone);
        }
    }

    /// A length of hedge, as a row of bushes.
    pub fn bushes(&self, painter: &Painter, [from, to]: [Pos2; 2], radius: f32) {
        // As a plain mesh they take a tenth of the triangles of egui's smoothed circles.
        let mut mesh = Mesh::default();
        for (bush, tone) in [1.0, 1.14, 0.94, 1.08].into_iter().enumerate() {
            let (centre, radius) = (from.lerp(to, (bush as f32 + 0.5) / 4.0), radius * tone);
            add_disc(&mut mesh, centre, radius, self.lit(self.land.hedge.times(tone)));
            let bloom = self.lit([Color32::WHITE, Color32::from_rgb(255, 143, 184)][bush % 2].into());
            for offset in [vec2(-0.3, -0.45), vec2(0.4, -0.1)].into_iter().filter(|_| self.land.in_flower) {
                add_disc(&mut mesh, centre + offset * radius, 0.13 * radius, bloom);
            }
        }
        painter.add(mesh);
    }
}

pub fn add_disc(mesh: &mut Mesh, centre: Pos2, radius: f32, colour: Color32) {
    let first = mesh.vertices.len() as u32;
    let corners = (3.4 * radius.sqrt()).max(4.0) as u32;
    for corner in 0..corners {
        mesh.colored_vertex(
            centre + egui::Vec2::angled(corner as f32 * TAU / corners as f32) * radius,
            colour,
        );
    }
    mesh.indices.extend((2..corners).flat_map(|corner| [first, first + corner - 1, first + corner]));
}

/// What lies flat: the lake, the sea and the stand.
pub fn paint_flat(painter: &Painter, frame: &Frame, grounds: &Grounds, art: &Art) {
    let mut mesh = Mesh::default();
    let at = |point: bevy::math::Vec2| frame.place(vec2(point.x, point.y));
    for (share, beach_m, colour) in [(1.0, 14.0, art.land.sand), (0.92, 0.0, art.land.water)] {
        for (lake, step) in grounds.lake.iter().flat_map(|lake| (0..40).map(move |step| (lake, step))) {
            let [from, to] = [step, step + 1].map(|step| at(lake.point(step as f32 * TAU / 40.0, share)));
            frame.add_quad(&mut mesh, [at(lake.centre), from, to, to], art.lit(colour));
        }
        if let Some(shore_z) = grounds.shore_z {
            let corners = [(-9e3, 0.0), (9e3, 0.0), (-9e3, 9e3), (9e3, 9e3)];
            frame.add_quad(
                &mut mesh,
                corners.map(|(x, out_m)| frame.place(vec2(x, shore_z + beach_m - out_m))),
                art.lit(colour),
            );
        }
    }
    for bay in grounds.bays.iter().filter(|bay| frame.sees(frame.screen(bay.front), BAY_M.length())) {
        add_bay(&mut mesh, frame, bay, art);
    }
    painter.add(mesh);
}

fn add_bay(mesh: &mut Mesh, frame: &Frame, bay: &Bay, art: &Art) {
    let mut patch = |xs: [f32; 2], zs: [f32; 2], colour: Colour| {
        let corner = |x: usize, z: usize| frame.place(plan(bay.front) + vec2(xs[x], zs[z]));
        frame.add_quad(mesh, [corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)], art.lit(colour));
    };
    let half = BAY_M.x / 2.0;
    let paint = paint_colour(art.scenery.paint);
    let white = Colour::from(Color32::WHITE);
    patch([-half, half], [0.0, 0.7], paint);
    patch([-half, half], [0.7, 12.0], white.times(0.72));
    patch([-half, half], [12.0, 18.0], paint.times(0.7));
    if bay.is_roofed {
        patch([-half, half], [18.0, 20.0], paint);
        patch([-half, 0.0], [20.0, BAY_M.y], white.times(0.97));
        patch([0.0, half], [20.0, BAY_M.y], white.times(0.86));
    }
    let mut scatter = Scatter::new(bay.front.x.to_bits());
    for seat in (0..360).filter(|_| frame.scale > CROWD_SCALE) {
        let (x, z) = (
            (seat % 24) as f32 - half + scatter.unit() * 0.4,
            1.1 + (seat / 24) as f32 * 1.1 + scatter.unit() * 0.4,
        );
        let clothes = Color32::from_rgb(
            scatter.pick(&[60, 235, 245]),
            scatter.pick(&[90, 170, 235]),
            scatter.pick(&[110, 240]),
        );
        patch([x, x + 0.6], [z, z + 0.45], clothes.into());
        patch([x + 0.16, x + 0.44], [z - 0.08, z + 0.22], white.times(0.25));
    }
}

/// What stands up: hedges, trees and the rest.
pub fn paint_standing(painter: &Painter, frame: &Frame, grounds: &Grounds, hedges: &[[Vec3; 2]], art: &Art) {
    for span in hedges
        .iter()
        .map(|span| span.map(|end| frame.screen(end)))
        .filter(|span| Rect::from_points(span).expand(frame.scale).intersects(painter.clip_rect()))
    {
        if frame.scale > 5.0 {
            art.bushes(painter, span, 0.62 * frame.scale);
        } else if frame.scale > 1.5 {
            painter.add(Shape::line_segment(span, Stroke::new(1.3 * frame.scale, art.lit(art.land.hedge))));
        }
    }
    let is_drawn = |piece: &&Piece| !matches!(piece.kind, PieceKind::Hill | PieceKind::Mountain);
    let feet = grounds.pieces.iter().filter(is_drawn).map(|piece| (frame.screen(piece.foot), piece));
    let mut feet: Vec<_> = feet
        .filter(|(foot, piece)| frame.sees(*foot, if piece.kind.is_far() { 120.0 } else { 25.0 }))
        .collect();
    feet.sort_by_key(|(foot, _)| foot.y as i32);
    for (foot, piece) in feet {
        art.stand(
            painter,
            piece,
            foot,
            (frame.scale * STANDING_SCALE).max(if piece.kind.is_far() { 0.0 } else { 1.3 }),
        );
    }
}
