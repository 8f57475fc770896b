//! A skill in the game's own codes, as both kinds of game data hold it. The key names are GameTora's.

use furlong_engine::skill::{
    Ability, Alternative, Condition, DurationScaling, Effect, ONCE_A_RACE, PASSIVE, Rarity, Repeat, RepeatOn,
    Skill, Target, ValueScaling,
};
use serde::Deserialize;

use super::{Listing, SkillForm, SkillSource};

/// What sets off the additional activations of the skills from before the database had a column for it.
const EARLY_REPEATS: [(&[u32], u8); 3] =
    [(&[100031, 100531, 900531], 1), (&[110351, 910351, 120481], 2), (&[110211, 910211], 3)];

pub(super) struct RawSkill {
    pub id: u32,
    pub name: String,
    pub rarity: i64,
    pub wit_check: bool,
    pub priority: bool,
    /// `None` where the data does not tag green skills: then stat passives are.
    pub green: Option<bool>,
    /// Whether the data tells which effects are additional activations.
    pub marks_repeats: bool,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct RawAlternative {
    pub precondition: Option<String>,
    pub condition: String,
    pub base_time: i32,
    pub time_scale: Option<i64>,
    pub cd: Option<i32>,
    pub effects: Vec<RawEffect>,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct RawEffect {
    #[serde(rename = "type")]
    pub ability: i64,
    pub value: i32,
    pub value_scale: Option<i64>,
    pub target: Option<u32>,
    pub target_details: Option<u32>,
    pub max_procs: Option<u8>,
    /// The database's `additional_activate_type`, unless that is 0.
    #[serde(skip)]
    pub repeat_code: Option<u8>,
}

fn coded<T>(what: &str, code: i64, from_code: fn(u16) -> Option<T>) -> Result<T, String> {
    u16::try_from(code).ok().and_then(from_code).ok_or_else(|| format!("{what} {code} is not modelled"))
}

fn repeat_of(code: u8) -> Result<Repeat, String> {
    match code {
        1 => Ok(Repeat { on: RepeatOn::Pass, limit: 3 }),
        2 => Ok(Repeat { on: RepeatOn::OtherSkill, limit: 3 }),
        3 => Ok(Repeat { on: RepeatOn::OtherSkill, limit: 2 }),
        _ => Err(format!("additional activation type {code} is not modelled")),
    }
}

impl RawSkill {
    pub fn listing(&self, definition: Result<Skill, String>) -> Listing {
        let rarity = coded("rarity", self.rarity, Rarity::from_repr).unwrap_or_default();
        Listing {
            id: self.id,
            name: self.name.clone(),
            other_names: Vec::new(),
            description: String::new(),
            rarity,
            cost: None,
            form: SkillForm::inferred(self.id, &self.name, rarity, definition.as_ref().ok()),
            japan_only: false,
            source: SkillSource::Game,
            definition,
            in_japan: None,
        }
    }

    /// The skill with these alternatives, or the reason why it cannot run.
    pub fn define(&self, raw: &[RawAlternative]) -> Result<Skill, String> {
        let alternatives: Vec<Alternative> =
            raw.iter().map(|raw| self.alternative(raw)).collect::<Result<_, _>>()?;
        check_shape(&alternatives)?;
        Ok(Skill {
            id: self.id,
            name: self.name.clone(),
            rarity: coded("rarity", self.rarity, Rarity::from_repr)?,
            wit_check: self.wit_check,
            priority: self.priority,
            green: self.green.unwrap_or_else(|| is_stat_passive(&alternatives)),
            alternatives,
        })
    }

    fn alternative(&self, raw: &RawAlternative) -> Result<Alternative, String> {
        let condition = |text: &str| text.parse::<Condition>().map_err(|error| error.to_string());
        let precondition = raw.precondition.as_deref().filter(|text| !text.trim().is_empty());
        let effects =
            raw.effects.iter().enumerate().map(|(slot, effect)| self.effect(effect, &raw.effects[..slot]));
        Ok(Alternative {
            precondition: precondition.map(condition).transpose()?,
            condition: condition(&raw.condition)?,
            duration: raw.base_time,
            duration_scaling: coded(
                "duration scaling",
                raw.time_scale.unwrap_or(1),
                DurationScaling::from_repr,
            )?,
            cooldown: raw.cd.unwrap_or(if raw.base_time == PASSIVE { 0 } else { ONCE_A_RACE }),
            effects: effects.collect::<Result<_, _>>()?,
        })
    }

    fn effect(&self, raw: &RawEffect, earlier: &[RawEffect]) -> Result<Effect, String> {
        let known = EARLY_REPEATS.iter().find(|(ids, _)| ids.contains(&self.id)).map(|&(_, code)| code);
        let code = match (raw.repeat_code, raw.max_procs) {
            (Some(code), _) => Some(code),
            // Only one type stops at two.
            (_, Some(2)) => Some(3),
            (_, Some(_)) => {
                Some(known.ok_or("only a master.mdb tells what sets off its additional activation")?)
            }
            _ if self.marks_repeats => None,
            _ => known.filter(|_| earlier.iter().any(|other| other.ability == raw.ability)),
        };
        let repeat = code.map(repeat_of).transpose()?;
        let repeat = repeat.map(|repeat| Repeat { limit: raw.max_procs.unwrap_or(repeat.limit), ..repeat });
        let (kind, value) = (raw.target.unwrap_or(1), raw.target_details.unwrap_or(0));
        Ok(Effect {
            ability: coded("ability type", raw.ability, Ability::from_repr)?,
            value: raw.value,
            scaling: coded("value scaling", raw.value_scale.unwrap_or(1), ValueScaling::from_repr)?,
            target: Target::from_codes(kind, value)
                .ok_or_else(|| format!("target type {kind} ({value}) is not modelled"))?,
            repeat,
        })
    }
}

pub(super) fn check_shape(alternatives: &[Alternative]) -> Result<(), String> {
    if !(1..=2).contains(&alternatives.len()) || alternatives.iter().any(|one| one.effects.len() > 3) {
        return Err("a skill has one or two alternatives, with three effects each at most".to_owned());
    }
    Ok(())
}

pub(super) fn is_stat_passive(alternatives: &[Alternative]) -> bool {
    let raises_stat = |effect: &Effect| {
        effect.value > 0 && (effect.ability <= Ability::Wit || effect.ability == Ability::AllStats)
    };
    alternatives.iter().any(|one| one.duration == PASSIVE && one.effects.iter().any(raises_stat))
}
