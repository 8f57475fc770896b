//! The wording of each keyword.

use furlong_engine::skill::{Ability, Comparison, Keyword, Term};

use super::{listed, ordinal};

/// How a keyword's terms are put. `{}` marks where the value goes.
enum Wording {
    /// When it is set, and when it is not.
    Flag(&'static str, &'static str),
    /// A quantity, as "at least 3".
    Amount(&'static str),
    /// The names of the codes from this first one; those that pass the comparison are listed.
    Choice(&'static str, i32, &'static [&'static str]),
    /// A place in an order, as "3rd or better".
    Rank(&'static str),
    /// The value is a name for something, not a quantity.
    Literal(String),
}

const PHASES: &[&str] = &["early race", "mid race", "late race", "last stretch"];

/// One term of a condition, such as "placed 3rd or better".
pub fn term(term: &Term) -> String {
    use Comparison::*;
    let Term { comparison, value, .. } = *term;
    match (term.keyword, comparison, value) {
        (Keyword::Corner, NotEqual | Greater, 0) => return "on a corner".to_owned(),
        (Keyword::Corner, Equal, 0) => return "on a straight".to_owned(),
        (Keyword::ChangeOrderOnetime, Less, 0) => return "as she passes someone".to_owned(),
        (Keyword::ChangeOrderOnetime, Greater, 0) => return "as someone passes her".to_owned(),
        (Keyword::Order, Equal | AtMost, 1) => return "in the lead".to_owned(),
        (Keyword::OrderRate, AtMost | Less, _) => return format!("in the front {value} % of the field"),
        (Keyword::OrderRate, AtLeast | Greater, _) => {
            return format!("behind the front {value} % of the field");
        }
        (Keyword::TemptationCount, Equal, 0) => return "without having rushed".to_owned(),
        _ => {}
    }
    match wording(term.keyword, value) {
        Wording::Flag(set, unset) => match (comparison.holds(1, value), comparison.holds(0, value)) {
            (true, true) => "always",
            (true, false) => set,
            (false, true) => unset,
            (false, false) => "never",
        }
        .to_owned(),
        Wording::Amount(pattern) => {
            let bound = match comparison {
                Equal => "exactly",
                NotEqual => "other than",
                Less => "under",
                AtMost => "at most",
                Greater => "over",
                AtLeast => "at least",
            };
            put(pattern, format!("{bound} {value}"))
        }
        Wording::Choice(pattern, first, names) => {
            let passing = (first..).zip(names).filter(|(code, _)| comparison.holds(*code, value));
            match passing.map(|(_, name)| *name).collect::<Vec<_>>().as_slice() {
                [] => "never".to_owned(),
                names => put(pattern, listed(names)),
            }
        }
        Wording::Rank(pattern) => {
            let place = ordinal(value);
            let words = match comparison {
                Equal => place,
                NotEqual => format!("other than {place}"),
                Less => format!("better than {place}"),
                AtMost => format!("{place} or better"),
                Greater => format!("worse than {place}"),
                AtLeast => format!("{place} or worse"),
            };
            put(pattern, words)
        }
        Wording::Literal(words) => match comparison {
            Equal => words,
            NotEqual => format!("not {words}"),
            Less | AtMost => format!("{words} or a lower one"),
            Greater | AtLeast => format!("{words} or a higher one"),
        },
    }
}

/// Two terms as one phrase, if they are the two ends of a range.
pub(super) fn range(low: &Term, high: &Term) -> Option<String> {
    if (low.keyword, low.comparison, high.comparison)
        != (high.keyword, Comparison::AtLeast, Comparison::AtMost)
    {
        return None;
    }
    match wording(low.keyword, low.value) {
        Wording::Amount(pattern) => Some(pattern.replace("{}", &format!("{} to {}", low.value, high.value))),
        Wording::Rank(pattern) => {
            Some(pattern.replace("{}", &format!("{} to {}", ordinal(low.value), ordinal(high.value))))
        }
        _ => None,
    }
}

/// Fills a pattern, and makes the noun after a count of one singular.
fn put(pattern: &str, words: String) -> String {
    const PLURALS: [&str; 10] = [
        "lengths", "others", "times", "duels", "corners", "rivals", "runners", "chasers", "surgers",
        "closers",
    ];
    let (before, after) = pattern.split_once("{}").unwrap_or((pattern, ""));
    let after = match words.ends_with(" 1") {
        true => {
            PLURALS.iter().fold(after.to_owned(), |text, noun| text.replace(noun, &noun[..noun.len() - 1]))
        }
        false => after.to_owned(),
    };
    format!("{before}{words}{after}")
}

#[rustfmt::skip]
fn wording(keyword: Keyword, value: i32) -> Wording {
    use Keyword::*;
    use Wording::*;
    let phase = |pattern| Choice(pattern, 0, PHASES);
    let ability = || u16::try_from(value).ok().and_then(Ability::from_repr).map_or("helpful".to_owned(), |ability| ability.to_string().replace('_', "-"));
    match keyword {
        Always => Flag("always", "never"),
        CourseDistance => Amount("in a race of {} m"),
        DistanceType => Choice("in a {} race", 1, &["sprint", "mile", "medium", "long"]),
        IsBasisDistance => Flag("at a multiple of 400 m", "at a distance that is no multiple of 400 m"),
        GroundType => Choice("on {}", 1, &["turf", "dirt"]),
        GroundCondition => Choice("on {} ground", 1, &["firm", "good", "soft", "heavy"]),
        Weather => Choice("in {} weather", 1, &["sunny", "cloudy", "rainy", "snowy"]),
        Season => Choice("in {}", 1, &["spring", "summer", "autumn", "winter", "blossom time"]),
        Time => Choice("in the {}", 1, &["morning", "daytime", "evening", "night"]),
        Rotation => Choice("on a {} course", 1, &["right-handed", "left-handed"]),
        TrackId => Literal(venue(value)),
        Grade => Literal(u16::try_from(value).ok().and_then(furlong_engine::Grade::from_repr).map_or(format!("in a race of grade {value}"), |grade| format!("in a race graded {}", super::capitalised(&grade.to_string().replace('_', "-"))))),
        CornerCount => Amount("on a course with {} corners"),
        IsDirtgrade => Flag("at a regional dirt venue", "away from the regional dirt venues"),
        IsAbroad => Flag("abroad", "in Japan"),
        IsTightTrack => Flag("on a tight track", "on a track that is not tight"),
        RunningStyle => Choice("as {}", 1, &["a front runner", "a pace chaser", "a late surger", "an end closer"]),
        Motivation => Choice("in {} mood", 1, &["awful", "bad", "normal", "good", "great"]),
        BaseSpeed => Amount("with {} speed"),
        BaseStamina => Amount("with {} stamina"),
        BasePower => Amount("with {} power"),
        BaseGuts => Amount("with {} guts"),
        BaseWiz => Amount("with {} wit"),
        Popularity => Rank("{} in popularity"),
        FanCount => Amount("with {} fans"),
        PostNumber => Choice("from bracket {}", 1, &["1", "2", "3", "4", "5", "6", "7", "8"]),
        RandomLot => Literal(format!("in {value} % of races")),
        RunningStyleCountSame => Amount("with {} of her style in the field"),
        RunningStyleCountSameRate => Amount("with {} % of the field in her style"),
        RunningStyleCountNigeOtherself => Amount("with {} other front runners"),
        RunningStyleCountSenkoOtherself => Amount("with {} other pace chasers"),
        RunningStyleCountSashiOtherself => Amount("with {} other late surgers"),
        RunningStyleCountOikomiOtherself => Amount("with {} other end closers"),
        RunningStyleEqualPopularityOne => Flag("in the favourite's style", "in another style than the favourite's"),
        SameSkillHorseCount => Amount("with {} in the field owning this skill"),
        IsExistCharaId => Literal(format!("with character {value} in the field")),
        IsExistSkillId => Literal(format!("with skill {value} in the field")),

        Accumulatetime => Amount("{} s into the race"),
        Phase => phase("in the {}"),
        PhaseFirsthalf => phase("in the first half of the {}"),
        PhaseLaterhalf => phase("in the second half of the {}"),
        PhaseFirstquarter => phase("in the first quarter of the {}"),
        DistanceRate => Amount("{} % of the way round"),
        RemainDistance => Amount("with {} m to go"),
        RemainDistanceViewerId => Amount("when the player's runner has {} m to go"),
        Furlong => Literal(format!("in the {} furlong", ordinal(i64::from(value) + 1))),
        Corner => Choice("on {}", 0, &["a straight", "corner 1", "corner 2", "corner 3", "corner 4"]),
        IsFinalcorner => Flag("from the final corner on", "before the final corner"),
        IsFinalcornerLaterhalf => Flag("from the middle of the final corner on", "before the middle of the final corner"),
        IsLastStraight => Flag("on the home straight", "before the home straight"),
        IsLastStraightOnetime => Flag("as she enters the home straight", "except as she enters the home straight"),
        StraightFrontType => Choice("on {}", 0, &["a bend", "the stand-side straight", "the back stretch", "the false straight"]),
        Slope => Choice("on {}", 0, &["the flat", "an uphill", "a downhill"]),

        PhaseRandom => phase("at a random spot in the {}"),
        PhaseFirsthalfRandom => phase("at a random spot in the first half of the {}"),
        PhaseLaterhalfRandom => phase("at a random spot in the second half of the {}"),
        PhaseFirstquarterRandom => phase("at a random spot in the first quarter of the {}"),
        PhaseCornerRandom => phase("at a random spot on a corner in the {}"),
        PhaseStraightRandom => phase("at a random spot on a straight in the {}"),
        PhaseFirstHalfStraightRandom => phase("at a random spot on a straight in the first half of the {}"),
        PhaseLatterHalfStraightRandom => phase("at a random spot on a straight in the second half of the {}"),
        StraightRandom => spot("on a straight"),
        LastStraightRandom => spot("on the home straight"),
        CornerRandom => spot(&format!("on corner {value}")),
        AllCornerRandom => spot("on a corner"),
        IsFinalcornerRandom => spot("on the final corner"),
        DistanceRateAfterRandom => spot(&format!("after {value} % of the course")),
        UpSlopeRandom => spot("on an uphill"),
        DownSlopeRandom => spot("on a downhill"),
        UpSlopeRandomLaterHalf => spot("on an uphill in the second half"),
        RunAtFullSpeedRandom => spot("at full throttle"),

        HpPer => Amount("with {} % of her HP"),
        IsBadstart => Flag("after a late start", "after a clean start"),
        IsGoodstart => Flag("after a good start", "without a good start"),
        IsLastspurt => Flag("in her last spurt", "not spurting"),
        Lastspurt => Choice("with HP for {}", 0, &["no spurt", "a reduced spurt", "a full spurt"]),
        IsTemptation => Flag("while rushed", "while not rushed"),
        TemptationCount => Amount("having rushed {} times"),
        CompeteFightCount => Amount("after {} duels"),
        LaneType => Choice("running {}", 0, &["by the rail", "just off the rail", "in mid track", "wide"]),
        IsMoveLane => Choice("while {}", 0, &["holding her lane", "moving in", "moving out"]),
        ActivateCountAll => Amount("after {} of her skills have fired"),
        ActivateCountStart => Amount("after {} of her skills fired in the early race"),
        ActivateCountMiddle => Amount("after {} of her skills fired in the mid race"),
        ActivateCountEndAfter => Amount("after {} of her skills fired from the late race on"),
        ActivateCountLaterHalf => Amount("after {} of her skills fired in the second half"),
        ActivateCountHeal => Amount("after {} of her recovery skills have fired"),
        ActivateCountAllTeam => Amount("after {} of her team's skills have fired"),
        IsActivateAnySkill => Flag("just after another of her skills", "unless one of her skills has just fired"),
        IsActivateHealSkill => Flag("just after a recovery skill", "unless a recovery skill has just fired"),
        IsActivateOtherSkillDetail => Flag("after this skill's other form", "unless this skill's other form has fired"),
        IsUsedSkillId => Literal(format!("after her skill {value} has fired")),
        IsUsedSkillIdWithDetailOne => Literal(format!("after her skill {value} has fired in its first form")),
        IsHpEmptyOnetime => Flag("after running out of HP", "without having run out of HP"),

        Order => Rank("placed {}"),
        OrderRate => Amount("{} % of the way down the field"),
        OrderRateIn20Continue => Flag("having stayed in the front 20 %", "having left the front 20 %"),
        OrderRateIn40Continue => Flag("having stayed in the front 40 %", "having left the front 40 %"),
        OrderRateIn50Continue => Flag("having stayed in the front half", "having left the front half"),
        OrderRateIn80Continue => Flag("having stayed in the front 80 %", "having left the front 80 %"),
        OrderRateOut20Continue => Flag("having stayed behind the front 20 %", "having been in the front 20 %"),
        OrderRateOut40Continue => Flag("having stayed behind the front 40 %", "having been in the front 40 %"),
        OrderRateOut50Continue => Flag("having stayed in the back half", "having been in the front half"),
        OrderRateOut70Continue => Flag("having stayed behind the front 70 %", "having been in the front 70 %"),
        ChangeOrderOnetime => Amount("as her place changes by {}"),
        ChangeOrderUpMiddle => Amount("after passing {} in the mid race"),
        ChangeOrderUpEndAfter => Amount("after passing {} from the late race on"),
        ChangeOrderUpFinalcornerAfter => Amount("after passing {} from the final corner on"),
        DistanceDiffTop => Amount("{} m behind the leader"),
        DistanceDiffTopFloat => Amount("{} tenths of a metre behind the leader"),
        DistanceDiffRate => Amount("{} % of the way from first to last"),
        BashinDiffInfront => Amount("{} lengths behind the next runner"),
        BashinDiffBehind => Amount("{} lengths ahead of the next runner"),
        IsBehindIn => Flag("with her pursuer on her inside", "with no pursuer on her inside"),
        NearCount => Amount("with {} others close by"),
        NearInfrontCount => Amount("with {} others close ahead"),
        Visiblehorse => Amount("with {} others in sight"),
        IsSurrounded => Flag("while boxed in", "while not boxed in"),
        InfrontNearLaneTime => Amount("after {} s right behind a runner"),
        BehindNearLaneTime => Amount("after {} s with a runner right behind her"),
        BehindNearLaneTimeSet1 => Amount("after {} s with a runner within 5 m behind her"),
        BlockedFront => Flag("while blocked in front", "with a clear run"),
        BlockedFrontContinuetime => Amount("after {} s blocked in front"),
        BlockedSideContinuetime => Amount("after {} s with a runner alongside"),
        BlockedAllContinuetime => Amount("after {} s blocked in front and on both sides"),
        IsOvertake => Flag("while closing on someone", "with no one to close on"),
        OvertakeTargetTime => Amount("after {} s of being closed on"),
        OvertakeTargetNoOrderUpTime => Amount("after {} s of closing on someone"),
        TemptationCountInfront => Amount("with {} rushed ahead of her"),
        TemptationCountBehind => Amount("with {} rushed behind her"),
        TemptationOpponentCountInfront => Amount("with {} rivals rushed ahead of her"),
        TemptationOpponentCountBehind => Amount("with {} rivals rushed behind her"),
        RunningStyleTemptationCountNige => Amount("with {} front runners rushed"),
        RunningStyleTemptationCountSenko => Amount("with {} pace chasers rushed"),
        RunningStyleTemptationCountSashi => Amount("with {} late surgers rushed"),
        RunningStyleTemptationCountOikomi => Amount("with {} end closers rushed"),
        RunningStyleTemptationOpponentCountNige => Amount("with {} rival front runners rushed"),
        RunningStyleTemptationOpponentCountSenko => Amount("with {} rival pace chasers rushed"),
        RunningStyleTemptationOpponentCountSashi => Amount("with {} rival late surgers rushed"),
        RunningStyleTemptationOpponentCountOikomi => Amount("with {} rival end closers rushed"),
        IsOtherCharacterActivateAdvantageSkill => Literal(format!("just after someone else's {} skill", ability())),
        IsPopularityTopCharacterActivateAdvantageSkill => Literal(format!("just after the favourite's {} skill", ability())),
    }
}

fn spot(place: &str) -> Wording {
    Wording::Literal(format!("at a random spot {place}"))
}

fn venue(track_id: i32) -> String {
    const NATIONAL: [&str; 10] = [
        "Sapporo",
        "Hakodate",
        "Niigata",
        "Fukushima",
        "Nakayama",
        "Tokyo",
        "Chukyo",
        "Kyoto",
        "Hanshin",
        "Kokura",
    ];
    let name = match track_id {
        10001..=10010 => NATIONAL[(track_id - 10001) as usize],
        10101 => "Oi",
        10103 => "Kawasaki",
        10104 => "Funabashi",
        10105 => "Morioka",
        10201 => "Longchamp",
        10202 => "Santa Anita",
        10203 => "Del Mar",
        _ => return format!("at venue {track_id}"),
    };
    format!("at {name}")
}
