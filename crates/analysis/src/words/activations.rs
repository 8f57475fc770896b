//! What a skill did when it fired.

use furlong_engine::skill::{Effect, Target, ValueScaling};
use furlong_engine::{Activation, AppliedEffect, Channels, Timeline};

/// All that it did, for how long and to whom, if it is this runner's own. Otherwise, what it did to her.
pub fn activation(race: &Timeline, activation: &Activation, runner: usize) -> String {
    let owner = usize::from(activation.runner);
    let mut parts: Vec<String> = Vec::new();
    for effect in
        activation.effects.iter().filter(|effect| owner == runner || usize::from(effect.target) == runner)
    {
        let text = applied(effect) + if effect.tick > activation.tick { " more" } else { "" };
        if !parts.contains(&text) {
            parts.push(text);
        }
    }
    let mut text = parts.join(", ");
    match activation.until {
        Some(until) if until > activation.tick => {
            text += &format!(" for {:.1} s", race.time_of(until - activation.tick).to_num::<f64>())
        }
        None if activation.tick == 0 && !text.is_empty() => text += " all race",
        _ => {}
    }
    let others: Vec<&str> = (race.starters.iter().enumerate())
        .filter(|&(other, _)| other != runner && activation.targets & 1 << other != 0)
        .map(|(_, starter)| starter.name.as_str())
        .collect();
    if owner != runner {
        text += &format!(" from {}", race.starters[owner].name);
    } else if !others.is_empty() {
        text += &format!(" on {}", others.join(", "));
    } else if activation.targets == 0 && race.channels.contains(Channels::SKILL_DETAIL) {
        text += " on nobody";
    }
    text.trim_start().to_owned()
}

fn applied(effect: &AppliedEffect) -> String {
    super::effect(&Effect {
        ability: effect.ability,
        value: (effect.value.to_num::<f64>() * 10_000.0).round() as i32,
        scaling: ValueScaling::Direct,
        target: Target::Herself,
        repeat: None,
    })
}
