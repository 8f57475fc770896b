//! Where the tracks lie and how high the land is, for everything that must stand beside them.

use std::collections::HashMap;

use bevy::math::{FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2};
use furlong_engine::Surface;
use furlong_track::{RailPoint, Ribbon, Track};

use super::levelling;

/// From the edge of the lanes to the rail.
pub const VERGE_M: f32 = 0.95;
const CELL_M: f32 = 20.0;
/// The land is level with the tracks within this much of them, and flat beyond.
const MARGIN_M: f32 = 130.0;
/// The land lies this far under the tracks, so that it never shows through them.
const BED_M: f32 = 0.35;
/// The most cells of land each way. A huge venue gets larger cells.
const MOST_CELLS: f32 = 56.0;

/// A line across a ribbon.
struct Section {
    /// An index in [`Survey::ribbons`], or `None` on the route of the race.
    ribbon: Option<usize>,
    rail: RailPoint,
    width_m: f32,
}

pub struct Survey {
    /// The ribbons, levelled for each pass of the race over the ground. They differ only in height.
    pub passes: Vec<Vec<Ribbon>>,
    /// Of the tracks, in plan.
    pub bounds: [Vec2; 2],
    sections: HashMap<IVec2, Vec<Section>>,
    /// Of the grid of the land.
    pub cells: IVec2,
    cell_m: f32,
    /// Sections are filed by their middles, and reach at most this far from them.
    section_reach_m: f32,
    heights_m: Vec<f32>,
    /// The inner rail of the turf on which some dirt races start.
    turf_start: Vec<Vec2>,
}

impl Survey {
    /// The ribbons that the race uses are at least `width_m` wide.
    pub fn new(track: &Track, width_m: f32) -> Self {
        let mut ribbons = track.ribbons();
        for ribbon in ribbons.iter_mut().filter(|ribbon| track.runs_on(ribbon.way)) {
            ribbon.width_m = ribbon.width_m.max(width_m);
        }
        let passes = levelling::passes(track, width_m, &ribbons);
        let lowest = |index: usize, point: usize| {
            let rails = passes.iter().map(|pass| pass[index].points[point]);
            rails.reduce(|a, b| if a.position.y < b.position.y { a } else { b }).expect("there is a pass")
        };
        let on_ribbons = ribbons.iter().enumerate().flat_map(|(index, ribbon)| {
            let width_m = ribbon.width_m;
            (0..ribbon.points.len()).map(move |point| Section {
                ribbon: Some(index),
                rail: lowest(index, point),
                width_m,
            })
        });
        let on_route = (-24..track.distance_m() as i32 + 140).step_by(4).map(|distance_m| {
            let place = track.place(distance_m as f32, 0.0);
            Section {
                ribbon: None,
                rail: RailPoint { position: place.position, outward: place.outward },
                width_m,
            }
        });
        let mut sections = HashMap::<_, Vec<_>>::new();
        let mut bounds = [Vec2::MAX, Vec2::MIN];
        for section in on_ribbons.chain(on_route) {
            let middle = (section.rail.position + section.rail.outward * section.width_m / 2.0).xz();
            bounds = [bounds[0].min(middle), bounds[1].max(middle)];
            sections.entry((middle / CELL_M).floor().as_ivec2()).or_default().push(section);
        }
        let extent = bounds[1] - bounds[0] + 2.0 * MARGIN_M;
        let cell_m = (extent.max_element() / MOST_CELLS).max(26.0);
        let cells = (extent / cell_m).ceil().as_ivec2();
        let lead_in = (-80..track.course.dirt_from.map_or(-80, |dirt_cm| dirt_cm / 100)).step_by(2);
        let turf_start =
            lead_in.map(|distance_m| track.place(distance_m as f32, 0.0).position.xz()).collect();
        let section_reach_m =
            ribbons.iter().fold(width_m, |widest_m, ribbon| ribbon.width_m.max(widest_m)) / 2.0 + 1.0;
        let mut survey = Self {
            section_reach_m,
            turf_start,
            passes,
            bounds,
            sections,
            cells,
            cell_m,
            heights_m: Vec::new(),
        };
        survey.heights_m = survey.level_land();
        survey
    }

    /// For what depends on the plan alone.
    pub fn ribbons(&self) -> &[Ribbon] {
        &self.passes[0]
    }

    /// The index of the pass to draw when the leader has come this far.
    pub fn pass_at(&self, lead_m: f32) -> usize {
        if lead_m < levelling::CHANGE_OVER_M { 0 } else { self.passes.len() - 1 }
    }

    fn level_land(&self) -> Vec<f32> {
        let marks = self.ribbons().iter().flat_map(|ribbon| ribbon.points.iter().step_by(20));
        let marks: Vec<Vec3> = marks.map(|point| point.position).collect();
        let nodes =
            (0..=self.cells.y).flat_map(|row| (0..=self.cells.x).map(move |column| ivec2(column, row)));
        let height_m = |node: IVec2| {
            let point = self.node(node);
            let (sum, weights) = marks.iter().fold((0.0, 0.0), |(sum, weights), mark| {
                let weight = (mark.xz().distance_squared(point) / 1000.0 + 1.0).powi(-2);
                (sum + mark.y * weight, weights + weight)
            });
            let beside =
                self.near(point, self.cell_m).filter(|section| section.distance_m(point) < self.cell_m * 1.2);
            beside.fold(sum / weights, |height_m, section| height_m.min(section.lowest_m())) - BED_M
        };
        nodes.map(height_m).collect()
    }

    /// Where a node of the land's grid is, in plan.
    pub fn node(&self, node: IVec2) -> Vec2 {
        self.bounds[0] - MARGIN_M + node.as_vec2() * self.cell_m
    }

    /// The point of the land at this place in plan.
    pub fn land(&self, point: Vec2) -> Vec3 {
        let at =
            ((point - self.node(IVec2::ZERO)) / self.cell_m).clamp(Vec2::ZERO, self.cells.as_vec2() - 0.001);
        let height_m = |step: IVec2| {
            let node = at.as_ivec2() + step;
            self.heights_m[(node.y * (self.cells.x + 1) + node.x) as usize]
        };
        let [near, far] =
            [0, 1].map(|row| height_m(ivec2(0, row)).lerp(height_m(ivec2(1, row)), at.x.fract()));
        Vec3::new(point.x, near.lerp(far, at.y.fract()), point.y)
    }

    fn near(&self, point: Vec2, reach_m: f32) -> impl Iterator<Item = &Section> {
        let [low, high] = [-1.0, 1.0]
            .map(|side| ((point + side * (reach_m + self.section_reach_m)) / CELL_M).floor().as_ivec2());
        let cells = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| ivec2(x, y)));
        cells.filter_map(|cell| self.sections.get(&cell)).flatten()
    }

    /// Whether no track comes within `room_m` of a point.
    pub fn is_clear(&self, point: Vec2, room_m: f32) -> bool {
        self.near(point, room_m).all(|section| section.distance_m(point) > room_m)
    }

    /// Whether a point is on one of the ribbons that lie over this one, or within `room_m` of it.
    pub fn is_under_earlier(&self, point: Vec2, ribbon: usize, room_m: f32) -> bool {
        let mut earlier =
            self.near(point, room_m).filter(|section| section.ribbon.is_some_and(|other| other < ribbon));
        earlier.any(|section| section.distance_m(point) <= room_m)
    }

    /// Whether something here would be in the runners' way.
    pub fn is_on_route(&self, point: Vec2) -> bool {
        self.near(point, 0.0).any(|section| section.ribbon.is_none() && section.distance_m(point) < 0.45)
    }

    /// What a ribbon is made of at one of its points.
    pub fn surface(&self, ribbon: &Ribbon, point: usize) -> Surface {
        let rail = ribbon.points[point].position.xz();
        if self.turf_start.iter().any(|turf| turf.distance(rail) < 1.1) {
            Surface::Turf
        } else {
            ribbon.surface
        }
    }

    /// Each length of rail beside a pass's ribbons, but where it would cross another or the race.
    pub fn rails<'a>(&'a self, ribbons: &'a [Ribbon]) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        beside(ribbons, [VERGE_M; 2]).filter_map(|(index, span)| {
            let middle = span[0].midpoint(span[1]).xz();
            (!self.is_on_route(middle) && !self.is_under_earlier(middle, index, VERGE_M + 0.3))
                .then_some(span)
        })
    }

    /// Likewise each length of hedge. None hides the hoardings of the stand.
    pub fn hedges<'a>(&'a self, ribbons: &'a [Ribbon]) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        beside(ribbons, [7.0, 3.4]).filter_map(|(index, span @ [from, to])| {
            let middle = from.midpoint(to).xz();
            let before_stand =
                middle.y > 0.0 && (-520.0..100.0).contains(&(middle.x * (to - from).x.signum()));
            let is_free = self.is_clear(middle, 2.6) && !self.is_under_earlier(middle, index, 8.0);
            (is_free && !before_stand).then_some(span)
        })
    }

    /// Whether a loop encloses a point.
    pub fn is_infield(&self, point: Vec2) -> bool {
        self.ribbons().iter().filter(|ribbon| ribbon.closed).any(|ribbon| {
            let corners = ribbon.points.iter().step_by(8).map(|corner| corner.position.xz() - point);
            let edges = corners.clone().zip(corners.cycle().skip(1));
            edges.filter(|(a, b)| (a.y > 0.0) != (b.y > 0.0) && a.perp_dot(*b) * (b.y - a.y) > 0.0).count()
                % 2
                == 1
        })
    }
}

impl Section {
    fn lowest_m(&self) -> f32 {
        self.rail.position.y + (self.rail.outward.y * self.width_m).min(0.0)
    }

    /// From the patch of track that this section stands for.
    fn distance_m(&self, point: Vec2) -> f32 {
        let offset = point - self.rail.position.xz();
        let outward = self.rail.outward.xz();
        let (across, along) = (offset.dot(outward), offset.perp_dot(outward));
        vec2((-across).max(across - self.width_m), along.abs() - 2.6).max(Vec2::ZERO).length()
    }
}

/// Each step of each ribbon, so far inside it and so far outside it, with the ribbon's index.
fn beside(ribbons: &[Ribbon], [inside_m, outside_m]: [f32; 2]) -> impl Iterator<Item = (usize, [Vec3; 2])> {
    ribbons.iter().enumerate().flat_map(move |(index, ribbon)| {
        ribbon.points.windows(2).flat_map(move |pair| {
            let span = |lane_m: f32| [pair[0], pair[1]].map(|rail| rail.position + rail.outward * lane_m);
            [-inside_m, ribbon.width_m + outside_m].map(|lane_m| (index, span(lane_m)))
        })
    })
}
