//! Who is to blame when a runner is short of HP.

use furlong_engine::skill::Ability;
use furlong_engine::{Phase, Starter, States, Sum};

use super::Cause;
use super::pushes::sum_named;
use super::stride::{Influence, Stride};

/// The share of her shortage of HP that each drain accounts for. The rest is down to her stamina.
pub(super) fn blame(starter: &Starter, strides: &[Stride], influences: &[Influence]) -> Vec<(Cause, f64)> {
    let max_hp: f64 = starter.max_hp.to_num();
    let Some(needed) = sum_named(starter, Sum::FULL_SPURT_HP) else { return Vec::new() };
    let late = strides.partition_point(|stride| stride.before.phase < Phase::Late);
    let Some(first_late) = strides.get(late) else { return Vec::new() };
    let changes = || influences.iter().filter(|influence| influence.ability == Ability::Recovery);

    let drained =
        changes().filter(|change| change.value < 0.0).map(|drain| (drain.cause, -drain.value * max_hp));
    let mut drains: Vec<(Cause, f64)> = drained.chain(burnt(&strides[..late])).collect();
    drains.retain(|drain| drain.1 > 0.0);

    let still_to_come: f64 =
        changes().filter(|change| change.from >= first_late.tick).map(|change| change.value * max_hp).sum();
    let shortage = needed.total().to_num::<f64>() - first_late.before.hp.to_num::<f64>() - still_to_come;
    let whole = shortage.max(drains.iter().map(|drain| drain.1).sum());
    drains.into_iter().map(|(cause, hp)| (cause, hp / whole)).collect()
}

/// The HP that rushing and a spot struggle cost, beyond what she spends on a usual tick.
fn burnt(strides: &[Stride]) -> [(Cause, f64); 2] {
    let state_of = |stride: &Stride| {
        let states = stride.frame.states;
        (states.contains(States::SPOT_STRUGGLE).then_some(Cause::SpotStruggle))
            .or(states.contains(States::RUSHED).then_some(Cause::Rushing))
    };
    // Medians, so that a heal or a drain on one tick counts for nothing.
    let spending = |state: Option<Cause>| {
        let ticks = strides.iter().filter(|stride| state_of(stride) == state);
        let mut spent: Vec<f64> =
            ticks.map(|stride| stride.before.hp.to_num::<f64>() - stride.frame.hp.to_num::<f64>()).collect();
        spent.sort_by(f64::total_cmp);
        (spent.get(spent.len() / 2).copied().unwrap_or(0.0), spent.len() as f64)
    };
    let (usual, _) = spending(None);
    [Cause::Rushing, Cause::SpotStruggle].map(|cause| {
        let (each, ticks) = spending(Some(cause));
        (cause, (each - usual) * ticks)
    })
}
