//! The engine through its public API.

mod classic;
mod contests;
mod determinism;
mod lanes;
mod position_keep;
mod properties;
mod real_races;
mod rebuilding;
mod reported_mistakes;
mod skill_conditions;
mod skill_effects;
mod skill_rules;
mod speed_and_hp;
mod support;
