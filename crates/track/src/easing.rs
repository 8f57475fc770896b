//! Eases a way's bends in and out, in whole numbers. The rules and the picture both read these steps.

use crate::Way;

/// Each bend is shared equally among copies of itself moved by these metres. So its curvature
/// builds in five steps, neighbouring bends blend, and the total turning stays as it was.
pub(crate) const EASE_SHIFTS_M: [i32; 5] = [-20, -10, 0, 10, 20];
/// How far a bend is felt beyond each of its ends.
pub const EASE_REACH_M: i32 = 20;

/// A stretch of even curvature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub start: i32,
    pub end: i32,
    pub millidegrees: i32,
}

/// The millidegrees that the way turns from this point on, up to a constant.
pub(crate) fn turning_left(way: &Way, to_go: i32) -> i32 {
    let laps = way.lap().map_or(vec![0], |lap| vec![-lap, 0, lap]);
    let mut fifths = 0;
    for lap in laps {
        for bend in &way.bends {
            let (angle, length) = (i64::from(bend.angle), i64::from(bend.length));
            let metres_left =
                EASE_SHIFTS_M.map(|shift| (to_go + lap + shift - bend.end()).clamp(0, bend.length));
            fifths += angle * i64::from(metres_left.iter().sum::<i32>()) / length;
        }
    }
    fifths.div_euclid(EASE_SHIFTS_M.len() as i64) as i32
}

/// The steps that cover the way from `start` down to `end` metres to go, straights included.
pub(crate) fn steps(way: &Way, start: i32, end: i32) -> Vec<Step> {
    let wrap = |to_go: i32| way.lap().map_or(to_go, |lap| to_go.rem_euclid(lap));
    let mut edges: Vec<i32> = (way.bends.iter().flat_map(|bend| [bend.start, bend.end()]))
        .flat_map(|edge| EASE_SHIFTS_M.map(|shift| wrap(edge + shift)))
        .filter(|edge| (end..start).contains(edge))
        .chain([start, end])
        .collect();
    edges.sort_unstable_by(|a, b| b.cmp(a));
    edges.dedup();
    let left: Vec<i32> = edges.iter().map(|&edge| turning_left(way, edge)).collect();
    (edges.windows(2).zip(left.windows(2)))
        .map(|(edge, left)| Step { start: edge[0], end: edge[1], millidegrees: left[0] - left[1] })
        .collect()
}
