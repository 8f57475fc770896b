//! The sum behind a runner's target speed, term by term.

use furlong_engine::skill::Ability;
use furlong_engine::units::Tick;
use furlong_engine::{KeepMode, Rules, SpeedTerm, Timeline};
use strum::VariantArray;

use crate::causes::skill_name;
use crate::vocabulary::keep_mode;

/// One line of the sum.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// The engine's term that it is, or is part of.
    pub kind: SpeedTerm,
    /// Whether it is one skill's part of [`SpeedTerm::Skills`].
    pub is_skill: bool,
    /// As a label.
    pub name: String,
    /// What it adds.
    pub mps: f32,
    /// What it is, in a sentence.
    pub about: &'static str,
}

/// The terms at one tick, with each skill apart. The usual ones keep their lines while they are zero.
pub fn terms(race: &Timeline, runner: usize, tick: Tick) -> Vec<Term> {
    use SpeedTerm::*;
    let frame = &race.at(tick)[runner];
    let usual: &[SpeedTerm] = match race.rules {
        Rules::Uma => &[Base, Style, Noise, PositionKeep, Slope],
        Rules::Classic => &[Base, Style, SpeedStat, Going, Form, Pack],
    };
    let mut lines = Vec::new();
    for &kind in SpeedTerm::VARIANTS {
        let (name, about) = describe(kind, race.rules);
        let mut line =
            Term { kind, is_skill: false, name: name.to_owned(), mps: frame.target[kind].to_num(), about };
        if kind == Skills {
            let effects = race.effects_on(runner, tick);
            for (activation, effect) in effects.filter(|(_, effect)| effect.ability == Ability::TargetSpeed) {
                let from = usize::from(activation.runner);
                let mut name = skill_name(race, activation.skill);
                if from != runner {
                    name += &format!(", from {}", race.starters[from].name);
                }
                let mps = effect.value.to_num();
                lines.push(Term { kind, is_skill: true, name, mps, about });
                line.mps -= mps;
            }
        }
        if kind == PositionKeep && frame.keep_mode != KeepMode::Normal {
            line.name += &format!(": {}", keep_mode(frame.keep_mode).to_lowercase());
        }
        if usual.contains(&kind) || line.mps.abs() >= 0.0005 {
            lines.push(line);
        }
    }
    lines
}

fn describe(term: SpeedTerm, rules: Rules) -> (&'static str, &'static str) {
    use SpeedTerm::*;
    match (term, rules) {
        (Base, _) => ("Base speed", "The same for the whole field. It is set by the length of the race."),
        (Style, Rules::Uma) => ("Style", "What her running style adds in this phase."),
        (Style, Rules::Classic) => ("Tactic", "The pace that its tactic asks for at this point."),
        (SpeedStat, Rules::Uma) => ("Speed stat", "Her speed stat counts from the late race on."),
        (SpeedStat, Rules::Classic) => ("Ability", "Its speed on the day, against that of an average horse."),
        (Spurt, Rules::Uma) => ("Last spurt", "What the spurt adds, as far as her HP allows."),
        (Spurt, Rules::Classic) => ("Finishing run", "What its burst adds on the run to the line."),
        (Noise, _) => ("Noise", "A small random term, drawn afresh for each section."),
        (PositionKeep, _) => ("Position keep", "Holds her in her style's band behind the pacemaker."),
        (Slope, _) => ("Slope", "Climbing costs speed, and a descent may add some."),
        (ForceIn, _) => ("Force in", "A push to reach the rail early in the race."),
        (MoveLane, _) => ("Lane change", "A bonus for changing lane under a skill."),
        (Skills, _) => ("Other skill effects", "A skill that changes her target speed."),
        (SpotStruggle, _) => ("Spot struggle", "Front runners fighting for the lead."),
        (Duel, _) => ("Duel", "Runners side by side in the home straight."),
        (CompeteBeforeSpurt, _) => ("Compete before spurt", "Jostling for position before the late race."),
        (SecureLead, _) => ("Secure lead", "Keeping clear of those who run from further back."),
        (LimitBreak, _) => ("Stamina limit break", "Stamina to spare, in a long race."),
        (Exhaustion, Rules::Uma) => ("Out of HP", "With no HP she falls to her minimum speed."),
        (Exhaustion, Rules::Classic) => ("Out of energy", "A spent horse slows down."),
        (Bounds, _) => ("Limits", "What keeps the sum within the rules' bounds."),
        (Going, _) => ("Going", "Soft ground and dirt are slower for every horse."),
        (Weight, _) => ("Weight", "Each pound carried costs a point of rating."),
        (Form, _) => ("Form on the day", "A small rise or fall, drawn before the race."),
        (Ride, _) => ("Ride", "How hard it is being ridden."),
        (Pack, _) => ("Racing in a pack", "Its pace is pulled towards the field's."),
        (Battle, _) => ("Battle to the line", "What it finds with a rival close by."),
    }
}
