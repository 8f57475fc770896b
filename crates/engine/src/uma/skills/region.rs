use std::ops::Range;

use smallvec::SmallVec;

use crate::units::Metres;

/// Stretches of course, in order and apart from each other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region(pub SmallVec<[Range<Metres>; 2]>);

impl Region {
    pub fn of(range: Range<Metres>) -> Self {
        [range].into_iter().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let overlaps =
            self.0.iter().flat_map(|a| other.0.iter().map(move |b| a.start.max(b.start)..a.end.min(b.end)));
        Self(overlaps.filter(|range| !range.is_empty()).collect())
    }
}

impl FromIterator<Range<Metres>> for Region {
    /// Merges ranges that touch, and drops empty ones.
    fn from_iter<I: IntoIterator<Item = Range<Metres>>>(ranges: I) -> Self {
        let mut ranges: SmallVec<[_; 2]> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }
}
