//! Whom a runner can see.

use fearless_simd::prelude::*;

use super::columns::{across, along, for_blocks, narrow, within};
use super::{RunnerSet, Size, Traffic};
use crate::units::Metres;

impl<S: Size> Traffic<S> {
    /// The cone is as wide at its far end however far that is.
    pub fn set_vision(&mut self, runner: usize, vision: Metres) {
        self.vision[runner] = along(vision);
        self.sight_widening[runner] = narrow(S::ZONES.sight_widening / vision.max(Metres::ONE), 16);
    }

    /// As of the scan.
    #[inline(always)]
    pub fn visible<V: Simd>(&self, simd: V, runner: usize) -> RunnerSet {
        let scan = &self.scan;
        for_blocks!(simd, self.field - RunnerSet::of(runner), |block| {
            let ahead = block.get(&scan.distances) - scan.distances[runner];
            let apart = (block.get(&scan.lanes) - scan.lanes[runner]).abs();
            let cone = (((ahead >> 4) * self.sight_widening[runner]) >> 8) + across(S::ZONES.sight_width);
            within(ahead, 0, self.vision[runner]) & apart.simd_le(cone)
        })
    }
}
