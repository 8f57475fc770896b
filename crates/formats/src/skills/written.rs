//! Skills as people write them in RON: ours, and the user's own. Figures are in plain units.

use std::ops::RangeInclusive;

use furlong_engine::Style;
use furlong_engine::skill::{
    Ability, Alternative, Condition, ConditionError, DurationScaling, Effect, Keyword, ONCE_A_RACE, PASSIVE,
    Rarity, Repeat, RepeatOn, Skill, Target, ValueScaling,
};
use furlong_engine::units::TenThousandths;
use serde::Deserialize;
use strum::VariantArray;

use super::raw::{check_shape, is_stat_passive};
use super::{FIRST_GAME_SKILL, Listing, SkillSource};
use crate::forgiving::{self, words};
use crate::{Error, Place, Result};

const VERSION: u32 = 1;
const USER_IDS: RangeInclusive<u32> = 1000..=FIRST_GAME_SKILL - 1;
const BUILT_IN: [&str; 4] = [
    include_str!("../../../../assets/skills/passives.ron"),
    include_str!("../../../../assets/skills/running.ron"),
    include_str!("../../../../assets/skills/rivalry.ron"),
    include_str!("../../../../assets/skills/signatures.ron"),
];

#[derive(Deserialize)]
struct SkillFile {
    #[serde(default = "crate::card::first_version")]
    version: u32,
    skills: Vec<WrittenSkill>,
}

/// The first alternative's keys lie in the skill itself, and a second goes under `otherwise`.
#[derive(Deserialize)]
struct WrittenSkill {
    id: u32,
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    rarity: Rarity,
    cost: Option<u32>,
    wit_check: Option<bool>,
    #[serde(default)]
    passive: bool,
    #[serde(default)]
    priority: bool,
    cooldown: Option<f64>,
    after: Option<WrittenCondition>,
    when: Option<WrittenCondition>,
    duration: Option<f64>,
    #[serde(default)]
    duration_scaling: DurationScaling,
    effects: Vec<WrittenEffect>,
    otherwise: Option<WrittenAlternative>,
}

#[derive(Deserialize)]
struct WrittenAlternative {
    after: Option<WrittenCondition>,
    when: Option<WrittenCondition>,
    duration: Option<f64>,
    #[serde(default)]
    duration_scaling: DurationScaling,
    effects: Vec<WrittenEffect>,
}

#[derive(Deserialize)]
struct WrittenEffect {
    ability: Ability,
    value: f64,
    #[serde(default)]
    scaling: ValueScaling,
    target: Option<WrittenTarget>,
    repeat: Option<WrittenRepeat>,
}

#[derive(Deserialize)]
struct WrittenRepeat {
    on: RepeatOn,
    limit: u8,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct WrittenCondition(Condition);

impl TryFrom<String> for WrittenCondition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|error| match &error {
            ConditionError::UnknownKeyword(typed) => {
                words::nearest(typed, Keyword::VARIANTS.iter().map(Into::into))
                    .map_or(error.to_string(), |keyword| format!("{error}. Did you mean `{keyword}`?"))
            }
            _ => error.to_string(),
        })
    }
}

/// Whom an effect reaches: a word, then a number or a style where one is needed, as in `ahead 3`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct WrittenTarget(Target);

impl TryFrom<String> for WrittenTarget {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        const KINDS: [&str; 14] = [
            "herself",
            "everyone",
            "teammates",
            "random_teammate",
            "ahead",
            "behind",
            "visible",
            "ahead_of_place",
            "rushed_ahead",
            "rushed_behind",
            "just_recovered",
            "style",
            "rushed_style",
            "character",
        ];
        let whole = words::pick(&text, &KINDS).map(|kind| (kind, ""));
        let (kind, detail) = whole.or(text.trim().rsplit_once(' ')).unwrap_or((&text, ""));
        let kind = words::choose(kind, &KINDS, "a target")?;
        let needs = |what: &str| {
            format!(
                "this target needs {what}, as in `{kind} {}`",
                if what == "a style" { "front" } else { "3" }
            )
        };
        let count = || detail.parse().map_err(|_| needs("a number"));
        let style = || forgiving::from_value::<Style>(detail.into()).map_err(|_| needs("a style"));
        let alone =
            |target| if detail.is_empty() { Ok(target) } else { Err(format!("nothing follows `{kind}`")) };
        Ok(Self(match kind {
            "herself" => alone(Target::Herself)?,
            "everyone" => alone(Target::Everyone)?,
            "teammates" => alone(Target::Teammates)?,
            "random_teammate" => alone(Target::RandomTeammate)?,
            "ahead" => Target::Ahead(count()?),
            "behind" => Target::Behind(count()?),
            "visible" => Target::Visible(count()?),
            "ahead_of_place" => Target::AheadOfPlace(count()?),
            "rushed_ahead" => Target::RushedAhead(count()?),
            "rushed_behind" => Target::RushedBehind(count()?),
            "just_recovered" => Target::JustRecovered(count()?),
            "style" => Target::OfStyle(style()?),
            "rushed_style" => Target::RushedOfStyle(style()?),
            _ => Target::Character(detail.parse().map_err(|_| needs("a number"))?),
        }))
    }
}

pub(super) fn builtin() -> impl Iterator<Item = Listing> {
    BUILT_IN
        .into_iter()
        .flat_map(|text| parse(text, SkillSource::BuiltIn).expect("our own skill files are sound"))
}

pub(super) fn parse(text: &str, source: SkillSource) -> Result<Vec<Listing>> {
    let file: SkillFile = forgiving::from_text(text)?;
    forgiving::check_version(file.version, VERSION)?;
    let listing = |skill: WrittenSkill| {
        let name = skill.name.clone();
        skill.listing(source).map_err(|problem| {
            let place = text.find(&format!("\"{name}\"")).map(|start| Place::of_offset(text, start));
            Error::Invalid(format!("{}: {problem}", words::excerpt(&name))).at(place.unwrap_or_default())
        })
    };
    file.skills.into_iter().map(listing).collect()
}

fn ten_thousandths(key: &str, figure: f64, range: RangeInclusive<f64>) -> Result<TenThousandths, String> {
    if !range.contains(&figure) {
        return Err(format!("{key} {figure} is out of range: make it {} to {}", range.start(), range.end()));
    }
    Ok((figure * 10_000.0).round() as TenThousandths)
}

impl WrittenSkill {
    fn listing(self, source: SkillSource) -> Result<Listing, String> {
        if source == SkillSource::User && !USER_IDS.contains(&self.id) {
            let id = self.id;
            let low = USER_IDS.start();
            let high = USER_IDS.end();
            return Err(format!("id {id} is out of range: your own skills take {low} to {high}"));
        }
        let Self { after, when, duration, duration_scaling, effects, passive, .. } = self;
        let cooldown = match self.cooldown {
            Some(seconds) => ten_thousandths("cooldown", seconds, 1.0..=500.0)?,
            None if passive => 0,
            None => ONCE_A_RACE,
        };
        let lasting = if passive { Lasting::AllRace } else { Lasting::AsStated };
        let first = WrittenAlternative { after, when, duration, duration_scaling, effects };
        let written = std::iter::once(first).chain(self.otherwise);
        let alternatives: Vec<_> =
            written.map(|one| one.define(lasting, cooldown)).collect::<Result<_, _>>()?;
        check_shape(&alternatives)?;
        let is_learnt = matches!(self.rarity, Rarity::White | Rarity::Gold | Rarity::Evolved);
        let skill = Skill {
            id: self.id,
            name: self.name,
            rarity: self.rarity,
            wit_check: self.wit_check.unwrap_or(is_learnt && !passive),
            green: is_stat_passive(&alternatives),
            priority: self.priority,
            alternatives,
        };
        Ok(Listing { description: self.description, cost: self.cost, ..Listing::of(skill, source) })
    }
}

#[derive(Clone, Copy)]
enum Lasting {
    AllRace,
    AsStated,
}

impl WrittenAlternative {
    fn define(self, lasting: Lasting, cooldown: TenThousandths) -> Result<Alternative, String> {
        let is_instant = |effect: &WrittenEffect| {
            matches!(
                effect.ability,
                Ability::Recovery | Ability::ExtendRush | Ability::FireGoldSkills | Ability::FireSympathy
            )
        };
        let duration = match (lasting, self.duration) {
            _ if self.effects.is_empty() => return Err("give it at least one effect".to_owned()),
            (Lasting::AllRace, None) => PASSIVE,
            (Lasting::AllRace, Some(_)) => return Err("a passive never ends: take out `duration`".to_owned()),
            (Lasting::AsStated, Some(seconds)) => ten_thousandths("duration", seconds, 0.0..=100.0)?,
            (Lasting::AsStated, None) if self.effects.iter().all(is_instant) => 0,
            (Lasting::AsStated, None) => {
                return Err("give it a `duration` in seconds, or set `passive: true`".to_owned());
            }
        };
        let always = || "".parse().expect("an empty condition always holds");
        Ok(Alternative {
            precondition: self.after.map(|written| written.0),
            condition: self.when.map_or_else(always, |written| written.0),
            duration,
            duration_scaling: self.duration_scaling,
            cooldown,
            effects: self.effects.into_iter().map(WrittenEffect::define).collect::<Result<_, _>>()?,
        })
    }
}

impl WrittenEffect {
    fn define(self) -> Result<Effect, String> {
        let range = match self.ability {
            Ability::Recovery => -1.0..=1.0,
            Ability::AllStats
            | Ability::Speed
            | Ability::Stamina
            | Ability::Power
            | Ability::Guts
            | Ability::Wit => -2000.0..=2000.0,
            Ability::Vision | Ability::RushedChance => -100.0..=100.0,
            _ => -10.0..=10.0,
        };
        Ok(Effect {
            ability: self.ability,
            value: ten_thousandths(self.ability.into(), self.value, range)?,
            scaling: self.scaling,
            target: self.target.map_or(Target::Herself, |written| written.0),
            repeat: self.repeat.map(|WrittenRepeat { on, limit }| Repeat { on, limit }),
        })
    }
}
