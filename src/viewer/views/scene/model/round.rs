//! Curved shapes, all made of rings of points.

use std::f32::consts::{PI, TAU};

use bevy::math::{Vec2, Vec3};

use super::{Detail, Model, Skin};
use crate::viewer::staging::colour::Colour;

/// A cross-section of a tube.
#[derive(Clone, Copy)]
pub struct Ring {
    pub centre: Vec3,
    /// Across the tube, and through it.
    pub radii: Vec2,
    /// Of the band between this ring and the next.
    pub colour: Colour,
    pub skin: Option<Skin>,
}

pub fn ring(centre: impl Into<Vec3>, across: f32, through: f32, colour: Colour) -> Ring {
    Ring { centre: centre.into(), radii: Vec2::new(across, through), colour, skin: None }
}

impl Ring {
    pub fn on(self, skin: Skin) -> Self {
        Self { skin: Some(skin), ..self }
    }
}

/// The same rings with another between each pair, on a curve through their neighbours.
fn rounded(rings: &[Ring]) -> Vec<Ring> {
    let outline = |ring: &Ring| ring.centre.extend(ring.radii.x);
    let between = |index: usize| {
        let [before, from, to, after] =
            [index.saturating_sub(1), index, index + 1, (index + 2).min(rings.len() - 1)]
                .map(|index| &rings[index]);
        let [a, b, c, d] = [before, from, to, after].map(outline);
        let turn =
            (b - a).normalize_or(c - b).normalize_or_zero() - (d - c).normalize_or(c - b).normalize_or_zero();
        // A sharp step, such as a cuff, stays a step.
        let bulge = turn * b.distance(c).min(b.distance(a).max(c.distance(d))) / 16.0
            * f32::from(turn.length() < 1.3);
        let radii = from.radii.midpoint(to.radii);
        Ring {
            centre: from.centre.midpoint(to.centre) + bulge.truncate(),
            radii: radii * (1.0 + bulge.w / radii.x.max(1e-4)),
            skin: from.skin.zip(to.skin).map(|(from, to)| from.halfway(to)),
            ..*from
        }
    };
    (0..rings.len() - 1)
        .flat_map(|index| [rings[index], between(index)])
        .chain(rings.last().copied())
        .collect()
}

/// A point of a curved surface.
#[derive(Clone, Copy)]
pub struct Knot {
    pub position: Vec3,
    pub skin: Skin,
}

impl Model {
    /// How many sides a shape has at this detail, if it has `fine` at the finest.
    pub fn sides(&self, fine: usize) -> usize {
        match self.detail {
            Detail::Finest => fine * 3 / 2,
            Detail::Fine => fine,
            Detail::Medium => (fine * 3 / 5).max(4).min(fine),
            Detail::Coarse => (fine / 3).max(3),
        }
    }

    /// A smooth surface through closed rows of `columns` knots. Seen from outside, with the columns
    /// running right, the rows run up. `paint` colours the patch that starts at a row and column.
    pub fn sheet(&mut self, knots: &[Knot], columns: usize, paint: impl Fn(usize, usize) -> Colour) {
        let rows = knots.len() / columns;
        let at = |row: usize, column: usize| knots[row.min(rows - 1) * columns + column % columns].position;
        let normal = |row: usize, column: usize| {
            let along = (at(row + 1, column) - at(row, column)).normalize_or_zero()
                + (at(row, column) - at(row.saturating_sub(1), column)).normalize_or_zero();
            let around = at(row, column + 1) - at(row, column + columns - 1);
            around.cross(along).try_normalize().unwrap_or_else(|| {
                // At a tip, away from the middle of the next row.
                let next = if row == 0 { 1 } else { row - 1 };
                at(row, column) - (0..columns).map(|column| at(next, column)).sum::<Vec3>() / columns as f32
            })
        };
        // Patches of one colour share vertices: for each knot, the last colour made and its index.
        let mut made: Vec<Option<(Colour, u32)>> = vec![None; knots.len()];
        let mut hull: Vec<Option<u32>> = vec![None; knots.len()];
        for (row, column) in (0..rows - 1).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let colour = paint(row, column);
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, right)| {
                let (row, column) = (row + up, (column + right) % columns);
                let knot = row * columns + column;
                let index = match made[knot] {
                    Some((made_in, index)) if made_in == colour => index,
                    _ => self.vertex(knots[knot].position, normal(row, column), colour, knots[knot].skin),
                };
                made[knot] = Some((colour, index));
                (knot, index)
            });
            for triangle in [[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| corners[corner])) {
                let [a, b, c] = triangle.map(|(knot, _)| knots[knot].position);
                if (b - a).cross(c - a).length_squared() < 1e-14 {
                    continue;
                }
                self.surface.extend(triangle.map(|(_, index)| index));
                if self.outline > 0.0 {
                    for (knot, index) in triangle.into_iter().rev() {
                        let index = *hull[knot].get_or_insert_with(|| self.hull_vertex(index));
                        self.hull.push(index);
                    }
                }
            }
        }
    }

    /// `axis` is the direction that all the rings face; without one, each faces along the path.
    fn loft(
        &mut self,
        rings: &[Ring],
        across: Vec3,
        axis: Option<Vec3>,
        fine_sides: usize,
        paint: impl Fn(usize, f32) -> Colour,
    ) {
        let sides = self.sides(fine_sides);
        let rings = if self.detail == Detail::Finest { &rounded(rings) } else { rings };
        let bands_each = if self.detail == Detail::Finest { 2 } else { 1 };
        let mut knots = Vec::with_capacity(rings.len() * sides);
        for (index, ring) in rings.iter().enumerate() {
            let along =
                rings[(index + 1).min(rings.len() - 1)].centre - rings[index.saturating_sub(1)].centre;
            let axis = axis.unwrap_or(along).normalize();
            let through = axis.cross(across).try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector());
            let across = through.cross(axis);
            knots.extend(Self::oval(Vec2::ZERO, ring.radii, sides).map(|point| Knot {
                position: ring.centre + across * point.x + through * point.y,
                skin: ring.skin.unwrap_or(self.skin),
            }));
        }
        self.sheet(&knots, sides, |band, side| {
            paint(band / bands_each, (side as f32 + 0.5) * TAU / sides as f32)
        });
    }

    /// A tube of parallel rings, coloured by band and by the angle from +X.
    pub fn painted_tube(&mut self, rings: &[Ring], fine_sides: usize, paint: impl Fn(usize, f32) -> Colour) {
        let axis = rings[rings.len() - 1].centre - rings[0].centre;
        let main = axis.abs().max_position();
        self.loft(rings, Vec3::X, Some(Vec3::AXES[main] * axis[main]), fine_sides, paint);
    }

    /// A tube of parallel rings, square to the model's axis nearest to its own.
    pub fn tube(&mut self, rings: &[Ring], fine_sides: usize) {
        self.painted_tube(rings, fine_sides, |band, _| rings[band].colour);
    }

    /// A tube whose rings turn with its path, with their first radius towards `across`.
    pub fn strand(&mut self, rings: &[Ring], across: Vec3, fine_sides: usize) {
        self.loft(rings, across, None, fine_sides, |band, _| rings[band].colour);
    }

    /// A shape turned about the Y axis, from each height, radius and colour to the next.
    pub fn turned(&mut self, outline: &[(f32, f32, Colour)], fine_sides: usize) {
        let rings = outline.iter().map(|&(y, radius, colour)| ring([0.0, y, 0.0], radius, radius, colour));
        self.tube(&rings.collect::<Vec<_>>(), fine_sides);
    }

    /// An open-ended rod.
    pub fn rod(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32, colour: Colour) {
        self.strand(&[ring(from, radius, radius, colour), ring(to, radius, radius, colour)], Vec3::X, 6);
    }

    pub fn ball(
        &mut self,
        centre: impl Into<Vec3>,
        radii: impl Into<Vec3>,
        fine_sides: usize,
        colour: Colour,
    ) {
        let (centre, radii) = (centre.into(), radii.into());
        let bands = self.sides(fine_sides).div_ceil(2).max(2);
        let rings: Vec<_> = (0..=bands)
            .map(|band| {
                let (width, height) = (band as f32 * PI / bands as f32).sin_cos();
                let width = if band == bands { 0.0 } else { width };
                ring(centre - Vec3::Y * height * radii.y, width * radii.x, width * radii.z, colour)
            })
            .collect();
        self.tube(&rings, fine_sides);
    }
}
