//! How quickly a runner can gain and lose speed, read from the ticks on which she did so flat out.
//! Reading them from her frames keeps the rules in one place, and suits every rule set and version.

use std::collections::BTreeMap;

use furlong_engine::{KeepMode, Phase, SpeedTerm, States};

use super::stride::{AT_TARGET, Stride};

/// Readings further than this from the median, in m/s², are jumps and not her own doing.
const SCATTER: f64 = 0.04;

/// The states that add acceleration.
const BOOSTS: States = States::DUEL.union(States::POWER_RELEASE);

/// The phase, whether she is climbing, and her boosts.
type Pushing = (Phase, bool, u32);
/// The phase, whether she is out of HP, and whether she is pacing down.
type Easing = (Phase, bool, bool);

pub(super) struct Limits {
    /// In m/s², without skills.
    gains: BTreeMap<Pushing, f64>,
    losses: BTreeMap<Easing, f64>,
    /// The least speed that she fell to of her own accord.
    pub floor: f64,
}

fn pushing(stride: &Stride) -> Pushing {
    let (phase, frame) = (stride.before.phase.min(Phase::Late), stride.frame);
    (phase, frame.target[SpeedTerm::Slope] < 0, (frame.states & BOOSTS).bits())
}

fn easing(stride: &Stride) -> Easing {
    let (phase, frame) = (stride.before.phase.min(Phase::Late), stride.frame);
    (phase, frame.target[SpeedTerm::Exhaustion] < 0, frame.keep_mode == KeepMode::PaceDown)
}

/// For each key, the mean of the readings around their median.
fn typical<Key: Ord>(readings: BTreeMap<Key, Vec<f64>>) -> BTreeMap<Key, f64> {
    let centre = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        let median = values[values.len() / 2];
        values.retain(|value| (value - median).abs() <= SCATTER);
        values.iter().sum::<f64>() / values.len() as f64
    };
    readings.into_iter().map(|(key, values)| (key, centre(values))).collect()
}

impl Limits {
    pub fn read(strides: &[Stride]) -> Self {
        let free =
            || strides.iter().filter(|stride| !stride.is_in_dash_state() && stride.frame.speed_cap.is_none());
        let floor = free().map(Stride::own_speed).min_by(f64::total_cmp).unwrap_or(0.0);
        let (mut gains, mut losses) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for stride in free().filter(|stride| stride.own_speed() > floor + AT_TARGET) {
            let (short_by, change) = (stride.target() - stride.own_speed(), stride.acceleration());
            if short_by > AT_TARGET && change > 0.0 {
                gains.entry(pushing(stride)).or_default().push(change - stride.skill_acceleration());
            } else if short_by < -AT_TARGET && change < 0.0 {
                losses.entry(easing(stride)).or_default().push(-change);
            }
        }
        Self { gains: typical(gains), losses: typical(losses), floor }
    }

    /// The reading for these circumstances, or else for the most like them.
    fn gain(&self, (phase, uphill, boosts): Pushing) -> f64 {
        let unlike = |key: &Pushing| (key.2 != boosts, key.1 != uphill, key.0 != phase);
        self.gains.iter().min_by_key(|(key, _)| unlike(key)).map_or(0.0, |(_, &gain)| gain)
    }

    /// Her acceleration on the flat in the late race, by which two runners compare.
    pub fn usual_gain(&self) -> f64 {
        self.gain((Phase::Late, false, 0))
    }

    /// What she can gain on this stride by her power alone, and what her boosts add, in m/s².
    pub fn gain_on(&self, stride: &Stride) -> [f64; 2] {
        let (phase, uphill, boosts) = pushing(stride);
        let plain = self.gain((phase, uphill, 0));
        let whole = self.gains.get(&(phase, uphill, boosts)).copied().unwrap_or(plain);
        [plain.min(whole), (whole - plain).max(0.0)]
    }

    /// What she can lose on this stride, in m/s².
    pub fn loss_on(&self, stride: &Stride) -> f64 {
        let (phase, exhausted, pacing_down) = easing(stride);
        let unlike = |key: &Easing| (key.1 != exhausted, key.2 != pacing_down, key.0 != phase);
        self.losses.iter().min_by_key(|(key, _)| unlike(key)).map_or(f64::MAX, |(_, &loss)| loss)
    }
}
