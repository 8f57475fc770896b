//! Finds the least change to a way that grants a wish and keeps a loop closed.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::easing::{EASE_REACH_M, EASE_SHIFTS_M};
use crate::findings::MAX_GAP_M;
use crate::line::direction;
use crate::soundness::MIN_BEND_M;
use crate::{FULL_TURN, Form, Way};

/// Angles are held as the metres that they swing at this reach, so that all figures are alike in size.
pub(super) const LEVER_M: f64 = 400.0;
const ITERATIONS: usize = 60;
/// The most that one iteration moves any figure, which keeps it where the slopes it measured hold.
const MAX_STEP_M: f64 = 80.0;
/// On a way of very many bends only so many figures give, spread along it, which bounds the work.
const MAX_FREE_FIGURES: usize = 48;
const SETTLED_M: f64 = 1e-3;

/// A way as free figures, in running order: for each bend the straight before it, its length and
/// its angle, and then the last straight.
#[derive(Clone)]
pub(super) struct Sketch {
    pub figures: Vec<f64>,
    /// How readily each figure gives. Zero holds it.
    pub give: Vec<f64>,
    closed: bool,
}

pub(super) const fn straight_before(bend: usize) -> usize {
    3 * bend
}

pub(super) const fn length_of(bend: usize) -> usize {
    3 * bend + 1
}

pub(super) const fn angle_of(bend: usize) -> usize {
    3 * bend + 2
}

pub(super) const fn is_angle(figure: usize) -> bool {
    figure % 3 == 2
}

impl Sketch {
    pub fn of(way: &Way) -> Self {
        let (end, mut from) = way.extent().into_inner();
        let (mut figures, mut give) = (Vec::new(), Vec::new());
        for bend in &way.bends {
            figures.extend([f64::from(from - bend.start), bend.length.into(), bend.radians() * LEVER_M]);
            // Bends that touch stay touching.
            give.extend([if from == bend.start { 0.0 } else { 1.0 }, 0.8, 0.6]);
            from = bend.end();
        }
        figures.push((from - end).into());
        give.push(1.0);
        Self { figures, give, closed: way.lap().is_some() }
    }

    pub fn length(&self) -> f64 {
        self.metres_from(0)
    }

    /// The metres from where this figure's piece begins to the end of the way.
    pub fn metres_from(&self, figure: usize) -> f64 {
        (figure..self.figures.len()).filter(|&index| !is_angle(index)).map(|index| self.figures[index]).sum()
    }

    /// The eased line's point with so many metres to go, where its end heads along X.
    pub fn point(&self, to_go: f64) -> DVec2 {
        let mut changes = vec![(to_go, 0.0)];
        let mut end = 0.0;
        for piece in self.figures[1..].rchunks(3) {
            let [length, angle, straight_after] = [piece[0], piece[1], piece[2]];
            end += straight_after;
            let curvature = angle / LEVER_M / length / EASE_SHIFTS_M.len() as f64;
            for shift in EASE_SHIFTS_M.map(f64::from) {
                changes.extend([(end + shift, curvature), (end + length + shift, -curvature)]);
            }
            end += length;
        }
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut here = f64::from(-EASE_REACH_M);
        let mut point = DVec2::X * -here;
        let mut heading = 0.0;
        let mut curvature = 0.0;
        for &(next, change) in changes.iter().take_while(|change| change.0 <= to_go) {
            let half_turn: f64 = curvature * (next - here) / 2.0;
            let shortening = if half_turn.abs() < 1e-9 { 1.0 } else { libm::sin(half_turn) / half_turn };
            point -= direction(heading - half_turn) * (next - here) * shortening;
            here = next;
            heading -= 2.0 * half_turn;
            curvature += change;
        }
        point
    }

    /// What a loop lacks of closing: in turning, then along and across the home straight.
    fn opening(&self) -> Vec<f64> {
        if !self.closed {
            return Vec::new();
        }
        let turning: f64 = self.figures.iter().skip(2).step_by(3).sum();
        let reach = f64::from(EASE_REACH_M);
        let gap = self.point(self.length() + reach) + DVec2::X * reach;
        vec![turning - TAU * LEVER_M, gap.x, gap.y]
    }

    /// Drives the loop's opening and then `unmet` to zero by Newton's method, with the least
    /// weighted change. Returns the largest of them that is left.
    pub fn solve(&mut self, unmet: impl Fn(&Self) -> Vec<f64>) -> f64 {
        let errors = |sketch: &Self| [sketch.opening(), unmet(sketch)].concat();
        let largest = |values: &[f64]| values.iter().fold(0.0, |most: f64, value| value.abs().max(most));
        let mut free: Vec<usize> =
            (0..self.figures.len()).filter(|&figure| self.give[figure] > 0.0).collect();
        if free.len() > MAX_FREE_FIGURES {
            // An odd stride takes lengths and angles alike.
            let stride = free.len().div_ceil(MAX_FREE_FIGURES) | 1;
            free = free.into_iter().step_by(stride).collect();
        }
        for _ in 0..ITERATIONS {
            let now = errors(self);
            if largest(&now) < SETTLED_M {
                break;
            }
            let mut rows = vec![vec![0.0; self.figures.len()]; now.len()];
            for &figure in &free {
                let mut nudged = self.clone();
                nudged.figures[figure] += 1e-4;
                for ((row, then), now) in rows.iter_mut().zip(errors(&nudged)).zip(&now) {
                    row[figure] = (then - now) / 1e-4 * self.give[figure];
                }
            }
            let step: Vec<f64> =
                least_step(rows, &now).iter().zip(&self.give).map(|(s, give)| s * give).collect();
            let scale = (MAX_STEP_M / largest(&step)).min(1.0);
            for (figure, step) in step.into_iter().enumerate() {
                let least = [0.0, f64::from(MIN_BEND_M + 1), f64::MIN][figure % 3];
                self.figures[figure] += step * scale;
                if step < 0.0 && self.figures[figure] < least {
                    self.figures[figure] = least;
                    self.give[figure] = 0.0;
                }
            }
        }
        let left = errors(self);
        if left.iter().all(|error| error.is_finite()) { largest(&left) } else { f64::MAX }
    }

    /// Rounds the figures into the way that they came from.
    pub fn round_into(&self, way: &mut Way) {
        let end = *way.extent().start();
        let to_go = |figure: usize| end + self.metres_from(figure).round() as i32;
        let (Form::Loop { lap: length, .. } | Form::Chute { length, .. } | Form::Open { length }) =
            &mut way.form;
        *length = to_go(0) - end;
        for (index, bend) in way.bends.iter_mut().enumerate() {
            bend.start = to_go(length_of(index));
            bend.length = bend.start - to_go(straight_before(index + 1));
            let angle = ((self.figures[angle_of(index)] / LEVER_M).to_degrees() * 1000.0).round() as i32;
            bend.angle = if angle == 0 { 1 } else { angle };
        }
    }
}

/// The shortest step that cancels each error in turn. A row that the earlier ones already decide is passed over.
fn least_step(rows: Vec<Vec<f64>>, errors: &[f64]) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let add =
        |to: &mut [f64], row: &[f64], times: f64| to.iter_mut().zip(row).for_each(|(a, b)| *a += b * times);
    let mut step = vec![0.0; rows.first().map_or(0, Vec::len)];
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for (mut row, error) in rows.into_iter().zip(errors) {
        let left = error + dot(&row, &step);
        for earlier in &basis {
            let overlap = dot(&row, earlier) / dot(earlier, earlier);
            add(&mut row, earlier, -overlap);
        }
        if dot(&row, &row) > 1e-7 {
            add(&mut step, &row, -left / dot(&row, &row));
            basis.push(row);
        }
    }
    step
}

/// Closes a loop without moving a whole metre of it, sparing the angle of one bend if it can.
/// Returns whether it closed. Any other way is left as it is.
pub(crate) fn close_by_angles(way: &mut Way, spare: Option<usize>) -> bool {
    let mut sketch = Sketch::of(way);
    if !sketch.closed {
        return true;
    }
    let spare = spare.filter(|_| way.bends.len() > 3).map(angle_of);
    for (figure, give) in sketch.give.iter_mut().enumerate() {
        // A long bend takes more of the change, which keeps the radii alike.
        let free = is_angle(figure) && Some(figure) != spare;
        *give = if free { (sketch.figures[figure - 1] / 200.0).sqrt() } else { 0.0 };
    }
    let left = sketch.solve(|_| Vec::new());
    if left > MAX_GAP_M / 2.0 {
        return false;
    }
    sketch.round_into(way);
    let excess = way.bends.iter().map(|bend| i64::from(bend.angle)).sum::<i64>() - i64::from(FULL_TURN);
    let widest = way.bends.iter_mut().max_by_key(|bend| bend.angle);
    widest.map(|bend| bend.angle -= excess as i32).is_some()
}
