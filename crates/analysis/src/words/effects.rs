use furlong_engine::Style;
use furlong_engine::skill::{Ability, Effect, RepeatOn, Target, ValueScaling};

/// One effect, with its unit, whom it reaches and how it scales.
pub fn effect(effect: &Effect) -> String {
    let mut text = match effect.scaling {
        ValueScaling::Random | ValueScaling::RandomTwin => {
            format!("up to {}, at random", change(effect.ability, f64::from(effect.value) * 4.0 / 100.0))
        }
        _ => change(effect.ability, effect.value.into()),
    };
    if let Some(whom) = whom(effect.target) {
        text += &format!(" to {whom}");
    }
    if let Some(scale) = scale(effect.scaling) {
        text += &format!(" (scaled by {scale})");
    }
    if let Some(repeat) = effect.repeat {
        let occasion = match repeat.on {
            RepeatOn::Pass => "passes someone",
            RepeatOn::OtherSkill => "fires another skill",
        };
        text += &format!(" each time she {occasion}, up to {} times", repeat.limit);
    }
    text
}

fn change(ability: Ability, ten_thousandths: f64) -> String {
    let (value, percent) = (ten_thousandths / 10_000.0, ten_thousandths / 100.0);
    match ability {
        Ability::Speed | Ability::Stamina | Ability::Power | Ability::Guts | Ability::Wit => {
            format!("{value:+} {ability}")
        }
        Ability::AllStats => format!("{value:+} to every stat"),
        Ability::Runaway => "makes a front runner a runaway".to_owned(),
        Ability::Vision => format!("{value:+} m of vision"),
        Ability::Recovery => format!("{percent:+} % HP"),
        Ability::StartDelayFactor => format!("start delay × {value}"),
        Ability::SetStartDelay => format!("a start delay of {value} s"),
        Ability::ExtendRush => format!("{value:+} s of rushing"),
        Ability::CurrentSpeed => format!("{value:+} m/s at once"),
        Ability::CurrentSpeedWithDecay => format!("{value:+} m/s at once (then fading)"),
        Ability::TargetSpeed => format!("{value:+} m/s target speed"),
        Ability::LaneSpeed => format!("{value:+} lane-change speed"),
        Ability::RushedChance => format!("{value:+} % chance of rushing"),
        Ability::Acceleration => format!("{value:+} m/s² acceleration"),
        Ability::TargetLane => format!("moves out to {value} course widths from the rail"),
        Ability::FireGoldSkills => format!("fires {value} of her gold skills"),
        Ability::DebuffImmunity => "immunity to debuffs".to_owned(),
        Ability::FireSympathy => "a firing of skill 201631".to_owned(),
        Ability::EvolvedDuration => format!("her evolved skills last {value} times as long"),
        Ability::FullThrottleAcceleration => {
            format!("{:+} m/s² at full throttle", ten_thousandths / 100_000.0)
        }
        Ability::CarnivalPoints | Ability::CarnivalStats | Ability::CarnivalMood => {
            "an event bonus that does nothing in a race".to_owned()
        }
    }
}

fn whom(target: Target) -> Option<String> {
    let some = |count: u8, which: &str| match count {
        1 => format!("the nearest {which}"),
        18.. => format!("everyone {which}"),
        _ => format!("the {count} nearest {which}"),
    };
    Some(match target {
        Target::Herself => return None,
        Target::Everyone => "everyone".to_owned(),
        Target::Visible(count) => some(count, "in her sight"),
        Target::AheadOfPlace(place) => format!("those ahead of {} place", super::ordinal(place)),
        Target::Ahead(count) => some(count, "ahead"),
        Target::Behind(count) => some(count, "behind"),
        Target::Teammates => "her teammates".to_owned(),
        Target::OfStyle(style) => format!("other {}s", style_noun(style)),
        Target::RushedAhead(count) => some(count, "rushing ahead of her"),
        Target::RushedBehind(count) => some(count, "rushing behind her"),
        Target::RushedOfStyle(style) => format!("rushed {}s", style_noun(style)),
        Target::Character(id) => format!("character {id}"),
        Target::JustRecovered(_) => "whoever has just recovered HP".to_owned(),
        Target::RandomTeammate => "one of her team, at random".to_owned(),
    })
}

fn style_noun(style: Style) -> &'static str {
    match style {
        Style::Front => "front runner",
        Style::Pace => "pace chaser",
        Style::Late => "late surger",
        Style::End => "end closer",
        Style::Runaway => "runaway",
    }
}

fn scale(scaling: ValueScaling) -> Option<&'static str> {
    use ValueScaling::*;
    Some(match scaling {
        Direct | Random | RandomTwin => return None,
        SkillCount => "the number of her skills",
        TeamSpeed => "her team's speed",
        TeamStamina => "her team's stamina",
        TeamPower => "her team's power",
        TeamGuts => "her team's guts",
        TeamWit => "her team's wit",
        CareerWins => "her career wins",
        LateCornerPasses => "her passes on the late corners",
        Fans => "her fans",
        HighestStat => "her highest stat",
        GreenSkills => "her green skills",
        BehindLeader | FarBehindLeader => "the gap to the leader",
        MidRaceSideBlock => "her longest fight in the mid race",
        SpeedFrom1700 | SpeedFrom1400 => "her speed stat",
        LargestLead => "her largest lead",
        MileOrGrandPrix | MediumDistance => "the course",
        OverseasAptitude | UafWins | CookingPoints | ResearchLevel | FanLove | DevelopmentPoints
        | InnRank | TeamRank | ExcitementPoints => "her career's results",
    })
}
