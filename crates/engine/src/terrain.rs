//! The course cut into stretches along which nothing changes, so that a runner looks at it only
//! when she passes the end of one.

use std::ops::Range;

use crate::traffic::columns::{Along, along_from};
use crate::units::{COURSE_WIDTH, Fixed, Metres, Widths, from_centimetres, from_ten_thousandths};
use crate::{Course, Phase, Span};

pub const SECTIONS: usize = 24;
/// Runners settle, and stop overtaking, this far before the move-lane point.
const SETTLING: Metres = fx!(200);
const FINAL_CORNER_REACH: Metres = fx!(1000);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stretch {
    pub end: Along,
    /// From 0.
    pub section: u8,
    pub phase: Phase,
    /// Percent; negative is downhill.
    pub gradient: Fixed,
    /// The share of extra ground covered for each course width out from the rail.
    pub widening: Fixed,
    pub widest_lane: Widths,
    pub before_lane_point: bool,
    pub settling: bool,
    /// From the start of the last corner to the finish.
    pub final_corner: bool,
    pub last_straight: bool,
    /// Whether it differs from the stretch before in nothing but `widening`.
    pub only_bends: bool,
}

impl Span {
    pub(crate) fn metres(self) -> Range<Metres> {
        from_centimetres(self.start)..from_centimetres(self.end)
    }
}

impl Course {
    /// Where the home straight begins, if the course ends on one.
    pub(crate) fn last_straight_start(&self) -> Option<Metres> {
        self.straights.last().map(|straight| straight.span.metres().start)
    }

    /// The last corner, if it ends near enough the line.
    pub(crate) fn final_corner(&self) -> Option<Range<Metres>> {
        let last = self.corners.last().map(|corner| corner.metres());
        last.filter(|corner| corner.end >= self.distance() - FINAL_CORNER_REACH)
    }

    /// On a course with no corner, a move-lane point keeps everyone in her lane.
    pub(crate) fn has_fixed_lanes(&self) -> bool {
        self.corners.is_empty() && self.move_lane_point.is_some()
    }

    /// The share of the widest lane that is open.
    fn width_share_at(&self, distance: Metres) -> Fixed {
        let share = self.narrowing.and_then(|narrowing| match narrowing.span.metres() {
            span if distance >= span.end => narrowing.share_after,
            span => (distance >= span.start).then_some(narrowing.share),
        });
        share.map_or(Fixed::ONE, from_ten_thousandths)
    }

    pub(crate) fn phase_at(&self, distance: Metres) -> Phase {
        let later = [Phase::Last, Phase::Late, Phase::Mid];
        later.into_iter().find(|&phase| distance >= self.phase_start(phase)).unwrap_or(Phase::Early)
    }

    pub(crate) fn gradient_at(&self, distance: Metres) -> Fixed {
        let slope = self.slopes.iter().find(|slope| slope.span.metres().contains(&distance));
        slope.map_or(Fixed::ZERO, |slope| from_ten_thousandths(slope.gradient))
    }

    /// Radians a metre.
    fn curvature_at(&self, distance: Metres) -> Fixed {
        (self.bends.iter().filter(|bend| bend.span.metres().contains(&distance)))
            .map(|bend| {
                let radians = Fixed::PI * i64::from(bend.angle_millidegrees) / 180_000;
                radians * 100 / i64::from(bend.span.end - bend.span.start)
            })
            .sum()
    }
}

/// The last stretch never ends: finishers run on along it.
pub fn stretches(course: &Course, widest_lane: Widths) -> Vec<Stretch> {
    let lane_point = course.move_lane_point.or(course.corners.first().map(|corner| corner.start));
    let lane_point = lane_point.map_or(Metres::ZERO, from_centimetres);
    let final_corner = course.final_corner().map_or(Metres::MAX, |corner| corner.start);
    let last_straight = course.last_straight_start().unwrap_or(Metres::MAX);

    let spans = (course.slopes.iter().map(|slope| slope.span))
        .chain(course.bends.iter().map(|bend| bend.span))
        .chain(course.narrowing.map(|narrowing| narrowing.span));
    let mut starts: Vec<Metres> = (spans.map(Span::metres).flat_map(|span| [span.start, span.end]))
        .chain((0..SECTIONS).map(|section| course.section_start(section)))
        .chain([lane_point - SETTLING, lane_point, final_corner, last_straight])
        .filter(|start| (Metres::ZERO..course.distance()).contains(start))
        .collect();
    starts.sort();
    starts.dedup();

    let ends = starts.iter().skip(1).copied().map(along_from).chain([Along::MAX]);
    let stretch = |(&start, end)| {
        let phase = course.phase_at(start);
        let before_lane_point = start < lane_point && phase <= Phase::Mid;
        Stretch {
            end,
            section: (1..SECTIONS).take_while(|&section| start >= course.section_start(section)).count()
                as u8,
            phase,
            gradient: course.gradient_at(start),
            widening: course.curvature_at(start) * COURSE_WIDTH,
            widest_lane: widest_lane * course.width_share_at(start),
            before_lane_point,
            settling: before_lane_point && start >= lane_point - SETTLING,
            final_corner: start >= final_corner,
            last_straight: start >= last_straight,
            only_bends: false,
        }
    };
    let mut stretches: Vec<Stretch> = starts.iter().zip(ends).map(stretch).collect();
    for index in (1..stretches.len()).rev() {
        let Stretch { end, widening, .. } = stretches[index];
        stretches[index].only_bends = stretches[index] == Stretch { end, widening, ..stretches[index - 1] };
    }
    stretches
}
