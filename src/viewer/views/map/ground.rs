//! The venue from above: grass, and the strips of turf and dirt with their rails.

use bevy::prelude::{FromWorld, Res, ResMut, Resource, Vec3, Vec3Swizzles, World};
use egui::{Color32, Mesh, Painter, Pos2, Rangef, Rect, Shape, Stroke, Vec2, vec2};

use furlong_engine::Surface;

use super::framing::{Frame, plan};
use super::scenery::{self, Art};
use crate::viewer::stage::Stage;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::grounds::Grounds;
use crate::viewer::staging::lap_m;

/// The length of one mown stripe, and of one piece of a strip.
const PIECE_M: f32 = 5.0;
const BEFORE_GATE_M: f32 = 30.0;
const PAST_LINE_M: f32 = 160.0;

/// The plan of the track on show, worked out once.
#[derive(Resource)]
pub struct Ground {
    generation: Option<u64>,
    /// In the order of drawing. The last is the race's own way round.
    pub(super) strips: Vec<Strip>,
    /// Around the loops and the race, leaving out other races' chutes.
    pub(super) bounds_m: Rect,
    /// Where the race's inner and outer rails stand, from its first lane.
    pub(super) rails_m: [f32; 2],
    hedges: Vec<[Vec3; 2]>,
    pub(super) art: Art,
}

impl FromWorld for Ground {
    fn from_world(world: &mut World) -> Self {
        Self {
            generation: None,
            strips: Vec::new(),
            bounds_m: Rect::ZERO,
            rails_m: [0.0; 2],
            hedges: Vec::new(),
            art: Art::new(Default::default(), Default::default(), *world.resource()),
        }
    }
}

pub(super) struct Strip {
    /// Across the strip at each step: its inner edge, its outer edge and what is underfoot.
    pub cuts: Vec<(Vec2, Vec2, Surface)>,
    pub closed: bool,
    /// For each cut, whether the race's own strip lies over it. That strip has none.
    covered: Vec<bool>,
    /// From one cut to the next, on the race's own strip.
    piece_m: f32,
}

pub(super) fn survey(stage: Res<Stage>, grounds: Res<Grounds>, mut ground: ResMut<Ground>) {
    if ground.generation == Some(stage.generation()) || stage.is_preview() {
        return;
    }
    let track = stage.track();
    let timeline = stage.timeline();
    let elbow_m = timeline.rules.lane_width().to_num::<f32>() * 0.4 + 0.55;
    let widest_m = stage.track_width_m();
    let rails_m = [-elbow_m, widest_m + elbow_m];
    let mut strips: Vec<Strip> = (grounds.survey.ribbons().iter().rev())
        .map(|ribbon| {
            let cuts = ribbon.points.iter().map(|point| {
                let [inner, outer] = [-elbow_m, ribbon.width_m + elbow_m]
                    .map(|lane_m| plan(point.position + point.outward * lane_m));
                (inner, outer, ribbon.surface)
            });
            let covered = ribbon.points.iter().map(|point| {
                let edges = [0.0, ribbon.width_m].map(|lane_m| point.position + point.outward * lane_m);
                edges.into_iter().all(|edge| grounds.survey.is_on_route(edge.xz()))
            });
            Strip {
                cuts: cuts.collect(),
                closed: ribbon.closed,
                covered: covered.collect(),
                piece_m: PIECE_M,
            }
        })
        .collect();
    // A lap is a whole number of stripes, so that a second lap lies exactly on the first.
    let lap_m = lap_m(track);
    let piece_m = if lap_m.is_finite() { lap_m / (lap_m / PIECE_M / 2.0).round() / 2.0 } else { PIECE_M };
    let pieces = ((track.distance_m() + BEFORE_GATE_M + PAST_LINE_M) / piece_m) as usize;
    let cuts = (0..=pieces).map(|piece| piece as f32 * piece_m - BEFORE_GATE_M).map(|distance_m| {
        let [inner, outer] = rails_m.map(|lane_m| plan(track.place(distance_m, lane_m).position));
        (inner, outer, track.surface_at(distance_m))
    });
    strips.push(Strip { cuts: cuts.collect(), closed: false, covered: Vec::new(), piece_m });
    let framed = strips.iter().filter(|strip| strip.closed).chain(strips.last());
    let edges: Vec<Pos2> = framed.flat_map(|strip| &strip.cuts).map(|cut| cut.1.to_pos2()).collect();
    let bounds_m = Rect::from_points(&edges);
    let hedges = grounds.survey.hedges(grounds.survey.ribbons()).collect();
    let art = Art::new(timeline.conditions, grounds.scenery, ground.art.draw);
    *ground = Ground { generation: Some(stage.generation()), strips, bounds_m, rails_m, hedges, art };
}

impl Ground {
    pub(super) fn paint(&self, painter: &Painter, frame: &Frame, grounds: &Grounds) {
        let art = &self.art;
        let land = &self.art.land;
        let rough = land.meadow.mix(land.hedge, 0.7).times(0.9);
        let picture = painter.clip_rect();
        let bare = match self.strips.last().and_then(|strip| strip.rows_filled(frame)) {
            Some(rows) => [picture.with_max_y(rows.min), picture.with_min_y(rows.max)],
            None => [picture, Rect::NOTHING],
        };
        for rect in bare.into_iter().filter(Rect::is_positive) {
            painter.rect_filled(rect, 0.0, art.lit(rough));
        }
        scenery::paint_flat(painter, frame, grounds, art);
        // From far off a stripe is thinner than a point, so several are drawn as one.
        let stride = (9.0 / (PIECE_M * frame.scale)).ceil() as usize;
        for (index, strip) in self.strips.iter().enumerate() {
            let is_raced = index == self.strips.len() - 1;
            let shade = |surface, stripe: usize| {
                let colour = match surface {
                    Surface::Turf => land.turf.times([1.1, 1.02][stripe % 2]),
                    Surface::Dirt => land.dirt.times([1.0, 0.975][stripe % 2]),
                };
                art.lit(colour.times(if is_raced { 1.0 } else { 0.88 }))
            };
            strip.paint(painter, frame, stride, shade, is_raced.then(|| art.lit(Color32::WHITE.into())));
        }
        flecks(painter, frame);
        scenery::paint_standing(painter, frame, grounds, &self.hedges, art);
    }
}

/// Marks of light and shade scattered over grass and dirt alike, which show the ground going by.
fn flecks(painter: &Painter, frame: &Frame) {
    const SPACING_M: f32 = 2.2;
    let cells = frame.ground_m() / SPACING_M;
    if cells.area() > 1500.0 {
        return;
    }
    let mut mesh = Mesh::default();
    for x in cells.left() as i32 - 1..=cells.right() as i32 {
        for y in cells.top() as i32 - 1..=cells.bottom() as i32 {
            let mut scatter = Scatter::new(x as u32).with(y as u32);
            let root = frame.place(vec2(x as f32 + scatter.unit(), y as f32 + scatter.unit()) * SPACING_M);
            if !painter.clip_rect().contains(root) {
                continue;
            }
            let colour = scatter.pick(&[Color32::from_black_alpha(26), Color32::from_white_alpha(22)]);
            let size = frame.scale * scatter.between(0.45, 0.8);
            for (foot, tip) in
                [(-0.2, vec2(-0.26, -0.26)), (-0.05, vec2(0.03, -0.38)), (0.1, vec2(0.3, -0.24))]
            {
                mesh.indices.extend((mesh.vertices.len() as u32..).take(3));
                for corner in [vec2(foot, 0.0), vec2(foot + 0.13, 0.0), tip] {
                    mesh.colored_vertex(root + corner * size, colour);
                }
            }
        }
    }
    painter.add(mesh);
}

impl Strip {
    /// Rows of a close-up that it fills from side to side, so that nothing need be drawn under them.
    fn rows_filled(&self, frame: &Frame) -> Option<Rangef> {
        let middle = ((frame.close_up.as_ref()?.distance_m + BEFORE_GATE_M) / self.piece_m) as usize;
        let reach = (frame.rect.width() / frame.scale / self.piece_m * 0.6) as usize + 2;
        let cuts = self.cuts.get(middle.checked_sub(reach)?..=middle + reach)?;
        let [inner, outer] =
            [0, 1].map(|side| Vec::from_iter(cuts.iter().map(|cut| frame.place([cut.0, cut.1][side]))));
        let ends = [0, 2 * reach].map(|end| Rect::from_two_pos(inner[end], outer[end]));
        let spans = ends[0].right().min(ends[1].right()) < frame.rect.left()
            && ends[0].left().max(ends[1].left()) > frame.rect.right();
        let rows =
            Rangef::new(Rect::from_points(&inner).bottom() + 2.0, Rect::from_points(&outer).top() - 2.0);
        (spans && rows.span() > 0.0).then_some(rows)
    }

    fn paint(
        &self,
        painter: &Painter,
        frame: &Frame,
        stride: usize,
        shade: impl Fn(Surface, usize) -> Color32,
        rail: Option<Color32>,
    ) {
        let last = self.cuts.len() - 1;
        let ground_m = frame.ground_m();
        let mut mesh = Mesh::default();
        let mut rails: Vec<[Vec<Pos2>; 2]> = Vec::new();
        let mut was_seen = false;
        for (stripe, start) in (0..last).step_by(stride).enumerate() {
            let end = (start + stride).min(last);
            let [near, far] = [self.cuts[start], self.cuts[end]];
            let reach_m = (near.0 - far.1).abs().max((near.0 - far.0).abs()).max((near.0 - near.1).abs());
            if !ground_m.expand2(reach_m).contains(near.0.to_pos2()) {
                was_seen = false;
                continue;
            }
            let [from, to] = [near, far].map(|(inner, outer, _)| [frame.place(inner), frame.place(outer)]);
            let ends = self.covered.get(start..=end);
            let is_seen = !ends.is_some_and(|ends| ends.iter().all(|&is_covered| is_covered))
                && frame.add_quad(&mut mesh, [from[0], from[1], to[0], to[1]], shade(near.2, stripe));
            if is_seen {
                if !was_seen {
                    rails.push(from.map(|point| vec![point]));
                }
                rails.last_mut().into_iter().flatten().zip(to).for_each(|(rail, point)| rail.push(point));
            }
            was_seen = is_seen;
        }
        painter.add(mesh);
        let Some(rail) = rail else {
            // An edge of its own colour smooths the mesh's steps.
            let edge = Stroke::new(0.9 / painter.pixels_per_point(), shade(self.cuts[0].2, 1));
            return painter.extend(rails.into_iter().flatten().map(|line| Shape::line(line, edge)));
        };
        let width = (0.13 * frame.scale).max(1.0);
        for line in rails.into_iter().flatten() {
            if frame.scale > 6.0 {
                let shadow = line.iter().map(|&point| point + Vec2::DOWN * 0.3 * frame.scale).collect();
                painter.add(Shape::line(shadow, Stroke::new(width, Color32::from_black_alpha(36))));
                let posts = line.windows(2).flat_map(|pair| [pair[0], pair[0].lerp(pair[1], 0.5)]);
                painter.extend(posts.filter(|&post| frame.sees(post, 0.2)).map(|post| {
                    Shape::line_segment(
                        [post, post + Vec2::DOWN * 0.3 * frame.scale],
                        Stroke::new(width, rail),
                    )
                }));
            }
            painter.add(Shape::line(line, Stroke::new(width, rail)));
        }
    }
}
