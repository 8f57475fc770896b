//! What is wrong with a shape, and where.

use furlong_engine::Span;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Edit, FULL_TURN, Form, GroundPlan, RailPoint, Track, WayBend};

/// The most that a loop may miss its own beginning by.
pub(crate) const MAX_GAP_M: f64 = 1.0;
/// Marks may lie this far from the ground that they describe.
pub const MARK_TOLERANCE_M: i32 = 60;
/// The least radius, in widths of the track.
const MIN_RADIUS_IN_WIDTHS: f32 = 2.0;
/// A gate on a gentler curve than this counts as on a straight.
const GATE_RADIUS_M: f64 = 600.0;
/// A surveyed straight wavers a little, and is a straight all the same.
const STRAIGHT_RADIUS_M: f64 = 1500.0;
const MAX_GRADIENT_PERCENT: f64 = 20.0;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// No race can be run until it is mended.
    Error,
    /// It can be raced on.
    Warning,
}

/// One fault of a shape, with the place to show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Whether it stops a race.
    pub severity: Severity,
    /// A few words to show on the spot.
    pub title: &'static str,
    /// What is wrong, and what to change.
    pub message: String,
    /// In the world.
    pub position: Vec3,
}

/// A stretch where the rules read one thing and the ground shows another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disagreement {
    /// True for slopes, false for corners and straights.
    pub in_height: bool,
    /// Metres to go.
    pub start: i32,
    /// Metres to go.
    pub end: i32,
}

impl GroundPlan {
    /// The faults of the ground, whatever is raced on it.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let ways = &self.venue().ways;
        let edges: Vec<_> = (0..ways.len()).map(|way| self.edges(way)).collect();
        let mut found = Vec::new();
        for (index, way) in ways.iter().enumerate() {
            let kind = match way.form {
                Form::Loop { .. } => "loop",
                Form::Chute { .. } => "chute",
                Form::Open { .. } => "way",
            };
            let mut report = |severity, title, problem: String, position| {
                found.push(Finding {
                    severity,
                    title,
                    message: format!("the {kind} \"{}\" {problem}", way.name),
                    position,
                });
            };
            let at = |to_go: i32| self.place(index, to_go as f32).position;
            if let Some(problem) = self.opening(index) {
                report(Severity::Error, "Loop is open", problem, at(0));
                continue;
            }
            let least_m = MIN_RADIUS_IN_WIDTHS * way.width_m();
            for (bend, number) in
                way.bends.iter().zip(1..).filter(|(bend, _)| bend.radius_m() < f64::from(least_m))
            {
                let problem = format!(
                    "has a radius of {:.0} m at bend {number}, too tight for its width: \
                     open the bend to {:.0} m or narrow the track",
                    bend.radius_m(),
                    least_m.ceil()
                );
                report(Severity::Error, "Too tight", problem, at(bend.start - bend.length / 2));
            }
            for pair in self.venue().profile(way).windows(2) {
                let percent = f64::from(pair[1].1 - pair[0].1) / f64::from(pair[0].0 - pair[1].0) / 10.0;
                if percent.abs() > MAX_GRADIENT_PERCENT {
                    let problem = format!("slopes {percent:.0} % at {} m to go: keep within 20 %", pair[1].0);
                    report(Severity::Error, "Too steep", problem, at(pair[1].0));
                }
            }
            if let Some(position) = edges[index].iter().find_map(|edge| self_crossing(edge)) {
                // A surveyed race of more than a lap is an open way that runs over itself.
                let severity = if way.lap().is_some() { Severity::Error } else { Severity::Warning };
                report(severity, "Crosses itself", "crosses itself: pull its sides apart".into(), position);
            }
            for (other, other_edges) in ways.iter().zip(&edges).take(index) {
                let rivals = other.surface != way.surface && other.lap().is_some() && way.lap().is_some();
                let mut pairs =
                    (0..2).filter(|_| rivals).map(|side| (&edges[index][side], &other_edges[1 - side]));
                if let Some(position) = pairs.find_map(|(ours, theirs)| crossing(ours, theirs)) {
                    let problem = format!("runs into \"{}\": move one of them", other.name);
                    report(Severity::Warning, "Loops overlap", problem, position);
                }
            }
        }
        found
    }

    /// Why a loop is not closed, with figures that would close it.
    fn opening(&self, index: usize) -> Option<String> {
        let way = &self.venue().ways[index];
        let turning: i32 = way.bends.iter().map(|bend| bend.angle).sum();
        let problem = match (way.lap()?, self.lines[index].gap_m) {
            _ if turning != FULL_TURN => format!("turns {turning} millidegrees a lap, not {FULL_TURN}"),
            (_, gap_m) if gap_m > MAX_GAP_M => format!("misses its own beginning by {gap_m:.0} m"),
            _ => return None,
        };
        let remedy = self.venue().edited(&Edit::Close { way: index }).map_or_else(
            |_| "give it three or more bends that lead back to the post".to_owned(),
            |closed| {
                let way = &closed.ways[index];
                let bends = way.bends.iter().map(|bend| (bend.start, bend.length, bend.angle));
                let bends: Vec<_> = bends.collect();
                format!("a lap of {} m closes with these starts, lengths and angles: {bends:?}", way.length())
            },
        );
        Some(format!("{problem}; {remedy}"))
    }

    /// The inner and the outer rail, coarsely.
    fn edges(&self, way: usize) -> [Vec<Vec3>; 2] {
        let ribbon = self.ribbon(way);
        let points = || ribbon.points.iter().step_by(4).chain(ribbon.points.last());
        let outer = |point: &RailPoint| point.position + point.outward * ribbon.width_m;
        [points().map(|point| point.position).collect(), points().map(outer).collect()]
    }
}

fn crossing(ours: &[Vec3], theirs: &[Vec3]) -> Option<Vec3> {
    let sides = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a);
    ours.windows(2).find_map(|our| {
        let (a, b) = (our[0].xz(), our[1].xz());
        let (low, high) = (a.min(b), a.max(b));
        let crosses = |their: &[Vec3]| {
            let (c, d) = (their[0].xz(), their[1].xz());
            let near = c.max(d).cmpge(low).all() && c.min(d).cmple(high).all();
            near && sides(a, b, c, d) < 0.0 && sides(c, d, a, b) < 0.0
        };
        theirs.windows(2).any(crosses).then(|| our[0].midpoint(our[1]))
    })
}

fn self_crossing(edge: &[Vec3]) -> Option<Vec3> {
    // The last points are left out, since a loop's meet its first.
    let edge = &edge[..edge.len() - 2];
    (2..edge.len()).find_map(|index| crossing(&edge[index - 1..=index], &edge[..index - 1]))
}

impl Track {
    /// Everything wrong with the venue and this race, errors first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut found = self.plan().findings();
        let gate = self.place(0.0, 0.0);
        if self.bend_at(self.course.distance_m as i32).is_some_and(|bend| bend.radius_m() < GATE_RADIUS_M) {
            found.push(Finding {
                severity: Severity::Warning,
                title: "Starts in a bend",
                message:
                    "the race starts in a bend, which costs the wide gates: move the start or add a chute"
                        .into(),
                position: gate.position,
            });
        }
        found.extend(self.disagreements().iter().map(|&Disagreement { in_height, start, end }| Finding {
            severity: Severity::Warning,
            title: if in_height { "Slope marks differ" } else { "Marks differ" },
            message: format!(
                "from {start} to {end} m to go, the {} that the rules read are not those of the ground: \
                 derive them again",
                if in_height { "slopes" } else { "corners and straights" }
            ),
            position: self.place(self.distance_m() - (start + end) as f32 / 2.0, 0.0).position,
        }));
        found.sort_by_key(|finding| finding.severity);
        found
    }

    /// Where the marks and the ground differ for more than [`MARK_TOLERANCE_M`], in running order within each kind.
    pub fn disagreements(&self) -> Vec<Disagreement> {
        let course = &self.course;
        let venue = self.venue();
        let distance = course.distance_m as i32;
        let profiles: Vec<_> = venue.ways.iter().map(|way| venue.profile(way)).collect();
        // Each metre is judged at its middle, `to_go - 0.5`.
        let judge = |to_go: i32| {
            let holds = |span: &Span| (span.start..span.end).contains(&((distance - to_go) * 100 + 50));
            let leg = self.route.leg_at(to_go as f32 - 0.5);
            let here = to_go - leg.offset;
            let corner = course.corners.iter().any(holds);
            let straight = course.straights.iter().any(|straight| holds(&straight.span));
            let piece = profiles[leg.way].windows(2).find(|pair| (pair[1].0 + 1..=pair[0].0).contains(&here));
            let tenths_of_percent = piece.map_or(0, |pair| (pair[1].1 - pair[0].1) / (pair[0].0 - pair[1].0));
            let in_height = match course.slopes.iter().find(|slope| holds(&slope.span)) {
                Some(slope) => tenths_of_percent * slope.gradient.signum() < 5,
                None => tenths_of_percent.abs() >= 10,
            };
            let in_plan = match self.bend_at(to_go) {
                Some(bend) => straight && !corner && bend.radius_m() < STRAIGHT_RADIUS_M,
                None => corner && !straight,
            };
            [in_plan, in_height]
        };
        let verdicts: Vec<[bool; 2]> = (1..=distance).rev().map(judge).collect();
        let mut found = Vec::new();
        for in_height in [false, true] {
            let kind = usize::from(in_height);
            let mut start = distance;
            for run in verdicts.chunk_by(|a, b| a[kind] == b[kind]) {
                let end = start - run.len() as i32;
                if run[0][kind] && start - end > MARK_TOLERANCE_M {
                    found.push(Disagreement { in_height, start, end });
                }
                start = end;
            }
        }
        found
    }

    /// The bend, before easing, of the metre that begins here.
    pub(crate) fn bend_at(&self, to_go: i32) -> Option<&WayBend> {
        let leg = self.route.leg_at(to_go as f32 - 0.5);
        let holds = |bend: &&WayBend| (bend.end() + 1..=bend.start).contains(&(to_go - leg.offset));
        self.venue().ways[leg.way].bends.iter().find(holds)
    }
}
