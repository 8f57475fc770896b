//! The ground around a runner in which others block her or are seen.

use super::{Size, lanes, reach};
use crate::units::{Metres, Widths};

/// Lengths run along the course from her feet. Widths are to each side of her.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zones {
    /// A runner this near ahead blocks her in front.
    pub front_length: Metres,
    /// Of that box at her feet.
    pub front_width: Widths,
    /// How much narrower it is at its far end.
    pub front_narrowing: Widths,
    /// A runner this near, ahead or behind, stops a move towards her.
    pub side_length: Metres,
    /// How far to each side a runner blocks her.
    pub side_width: Widths,
    /// Of her cone of vision at her feet.
    pub sight_width: Widths,
    /// How much wider it is at its far end, however far that is.
    pub sight_widening: Widths,
}

impl Zones {
    pub(super) const fn of<S: Size>() -> Self {
        Self {
            front_length: reach!(S, 2),
            front_width: lanes!(S, 0.75),
            front_narrowing: lanes!(S, 0.45),
            side_length: reach!(S, 1.05),
            side_width: S::SIDE_REACH,
            sight_width: S::LANE,
            sight_widening: lanes!(S, 5.75),
        }
    }
}
