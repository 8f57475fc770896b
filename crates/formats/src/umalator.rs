//! Umalator's links and copied runners, and Torena's race codes, which hold nearly the same JSON.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use furlong_engine::{
    Aptitude, Aptitudes, Conditions, Course, Grade, Ground, Mood, Season, Stats, Style, TimeOfDay, Weather,
};
use serde::Deserialize;

use crate::forgiving::{self, Keys};
use crate::{
    AptitudeFor, Card, CardAptitudes, Entry, Error, OpenedCard, Result, SkillBook, SkillRef, gunzip, limits,
};

/// How gzip's first bytes come out in base64.
const PACKED_START: &str = "H4sI";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Shared {
    version: Option<u32>,
    course_id: String,
    #[serde(default)]
    racedef: Day,
    seed: Option<String>,
    uma1: Option<Runner>,
    uma2: Option<Runner>,
    #[serde(default)]
    runners: Vec<Runner>,
}

/// In the game's codes.
#[derive(Default, Deserialize)]
struct Day {
    ground: Option<u16>,
    weather: Option<u16>,
    season: Option<u16>,
    time: Option<u16>,
    grade: Option<u16>,
    /// Older links have one mood for both runners.
    mood: Option<i32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Runner {
    name: Option<String>,
    speed: u16,
    stamina: u16,
    power: u16,
    guts: u16,
    wisdom: u16,
    strategy: Style,
    distance_aptitude: Option<Aptitude>,
    surface_aptitude: Option<Aptitude>,
    strategy_aptitude: Option<Aptitude>,
    aptitudes: Option<CardAptitudes>,
    #[serde(default)]
    skills: Vec<SkillRef>,
    skill_levels: Option<BTreeMap<SkillRef, u8>>,
    mood: Option<i32>,
    popularity: Option<u8>,
    unique_lv: Option<u8>,
    outfit_id: Option<String>,
    gate: Option<u8>,
    team: Option<u8>,
}

/// The packed data of a link or code, wherever it stands in a message or a shortcut file.
pub(crate) fn packed_part(text: &str) -> Option<&str> {
    text.find(PACKED_START).map(|start| &text[start..])
}

/// Base64 in either alphabet, padded or not, and perhaps broken over lines, of gzip.
pub(crate) fn unpack(packed: &str, what: &str) -> Result<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::RequireNone)
            .with_decode_allow_trailing_bits(true),
    );
    let in_one_alphabet = |letter| match letter {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        _ => (letter.is_ascii_alphanumeric() || b"+/".contains(&letter)).then_some(letter),
    };
    let letters = percent_encoding::percent_decode_str(packed).filter(|letter| !letter.is_ascii_whitespace());
    let mut letters: Vec<u8> = letters.map_while(in_one_alphabet).take(2 * limits::UNPACKED_BYTES).collect();
    // Words that follow a link run on into it. Gzip knows where it ends, so they do no harm.
    letters.truncate(letters.len() - usize::from(letters.len() % 4 == 1));
    gunzip(&BASE64.decode(letters).map_err(Error::invalid)?, what)
}

pub(crate) fn read_link(text: &str) -> Result<OpenedCard> {
    let unpacked = unpack(packed_part(text).unwrap_or_default(), "the link")?;
    // A line and column of the unpacked text would mean nothing to the user.
    let inside = |error: Error| Error::Invalid(format!("inside the link: {}", error.cause()));
    read_unpacked(&crate::files::decode_text(&unpacked).map_err(inside)?).map_err(inside)
}

pub(crate) fn read_unpacked(json: &str) -> Result<OpenedCard> {
    let shared: Shared = forgiving::from_json(json, Keys::IgnoreUnknown)?;
    if let Some(version @ 2..) = shared.version {
        return Err(Error::Invalid(format!(
            "this is a race code of version {version}, and only version 1 is known"
        )));
    }
    let course = shared
        .course_id
        .trim()
        .parse::<u32>()
        .map_err(|_| Error::invalid("`courseId` is not a course's number"))?;
    let is_duel = shared.runners.is_empty();
    let runners = shared.uma1.into_iter().chain(shared.uma2).chain(shared.runners);
    let mut runners: Vec<Entry> =
        runners.map(|runner| runner.entry(shared.racedef.mood)).collect::<Result<_>>()?;
    if is_duel {
        // The two are often builds of one character, so her name would not tell them apart.
        for (entry, number) in runners.iter_mut().zip(1..).filter(|(entry, _)| entry.name.is_empty()) {
            entry.name = format!("Umamusume {number}");
        }
    }
    let mut card = Card::new(course.to_string(), runners);
    card.set_conditions(shared.racedef.conditions()?);
    Ok(OpenedCard { seed: shared.seed.and_then(|seed| seed.parse().ok()), ..card.into() })
}

pub(crate) fn read_runner(json: &str) -> Result<Entry> {
    let mut entry = forgiving::from_json::<Runner>(json, Keys::IgnoreUnknown)?.entry(None)?;
    // Alone she has no course, and a letter that merely repeats her sheet would follow her to every one.
    for (any, on_sheet) in
        [(AptitudeFor::Distance, AptitudeFor::DISTANCES), (AptitudeFor::Surface, AptitudeFor::SURFACES)]
    {
        if on_sheet.iter().any(|&key| entry.aptitudes.get(key) == entry.aptitudes.get(any)) {
            entry.aptitudes.0.remove(&any);
        }
    }
    Ok(entry)
}

/// One of the game's codes. 0 or none at all is the default.
pub(crate) fn coded<T: Default>(key: &str, code: Option<u16>, from_code: fn(u16) -> Option<T>) -> Result<T> {
    match code {
        None | Some(0) => Ok(T::default()),
        Some(code) => {
            from_code(code).ok_or_else(|| Error::Invalid(format!("{code} is not a code for `{key}`")))
        }
    }
}

impl Day {
    fn conditions(&self) -> Result<Conditions> {
        Ok(Conditions {
            ground: coded("ground", self.ground, Ground::from_repr)?,
            weather: coded("weather", self.weather, Weather::from_repr)?,
            season: coded("season", self.season, Season::from_repr)?,
            time: coded("time", self.time, TimeOfDay::from_repr)?,
            grade: coded("grade", self.grade, Grade::from_repr)?,
        })
    }
}

/// Whether an id is that of a character's own unique skill, and not of its inherited form.
fn is_own_unique(id: u32) -> bool {
    (10_000..200_000).contains(&id)
}

impl Runner {
    fn entry(self, shared_mood: Option<i32>) -> Result<Entry> {
        let Self { speed, stamina, power, guts, wisdom: wit, strategy, .. } = self;
        let mood = match self.mood.or(shared_mood).unwrap_or(0) {
            mood @ -2..=2 => Mood::from_repr((mood + 3) as u16).unwrap_or_default(),
            mood => return Err(Error::Invalid(format!("mood {mood} is out of range: make it -2 to 2"))),
        };
        let mut skill_levels = self.skill_levels.unwrap_or_default();
        let unique = self.skills.iter().find(|skill| matches!(skill, SkillRef::Id(id) if is_own_unique(*id)));
        if let (Some(unique), Some(level)) = (unique, self.unique_lv) {
            skill_levels.entry(unique.clone()).or_insert(level);
        }
        // These tools keep the level of a skill that has since been taken away.
        skill_levels.retain(|skill, level| *level > 1 && self.skills.contains(skill));

        // The three letters are what the tool ran with, so they stand over the sheet.
        let mut aptitudes = self.aptitudes.unwrap_or_default();
        let on_sheet = aptitudes.get(AptitudeFor::of_style(strategy));
        let three = [
            self.distance_aptitude,
            self.surface_aptitude,
            self.strategy_aptitude.filter(|&own| Some(own) != on_sheet),
        ];
        aptitudes
            .0
            .extend(AptitudeFor::THREE.iter().zip(three).filter_map(|(&key, letter)| Some((key, letter?))));
        Ok(Entry {
            gate: self.gate,
            aptitudes,
            mood,
            skills: self.skills,
            skill_levels,
            team: self.team,
            popularity: self.popularity.filter(|&rank| rank != 0),
            character: self
                .outfit_id
                .and_then(|outfit| outfit.parse::<u32>().ok())
                .map(|outfit| outfit / 100),
            ..Entry::uma(self.name.unwrap_or_default(), strategy, Stats { speed, stamina, power, guts, wit })
        })
    }
}

/// A runner as Umalator copies one. Her three letters are those for `course`, or else her best.
///
/// Umalator knows only the game's skills, so any other is an error that names it.
pub fn write_runner(entry: &Entry, course: Option<&Course>, book: &SkillBook) -> Result<String> {
    let (Some(style), Some(stats)) = (entry.style, entry.stats) else {
        return Err(Error::invalid("Umalator takes only runners with a style and five stats"));
    };
    let id_of = |skill: &SkillRef| match (book.find(skill)?, skill) {
        (Some(listing), _) if listing.id >= crate::FIRST_GAME_SKILL => Ok(listing.id),
        (None, &SkillRef::Id(id)) => Ok(id),
        (listing, _) => {
            let name = listing.map_or(skill.to_string(), |listing| listing.name.clone());
            Err(Error::Invalid(format!("{name} is not one of the game's skills, so Umalator cannot take it")))
        }
    };
    let ids: Vec<u32> = entry.skills.iter().map(id_of).collect::<Result<_>>()?;
    let unique = ids.iter().copied().find(|&id| is_own_unique(id));
    let level = entry
        .skill_levels
        .iter()
        .find(|(skill, _)| id_of(skill).ok() == unique)
        .map_or(1, |(_, &level)| level);

    let letters = &entry.aptitudes;
    let best = |any, among: &[AptitudeFor]| {
        letters.get(any).or(among.iter().filter_map(|&key| letters.get(key)).max()).unwrap_or_default()
    };
    let three = course.map(|course| letters.in_race(course, style)).unwrap_or_else(|| Aptitudes {
        distance: best(AptitudeFor::Distance, AptitudeFor::DISTANCES),
        surface: best(AptitudeFor::Surface, AptitudeFor::SURFACES),
        style: best(AptitudeFor::Style, &[AptitudeFor::of_style(style)]),
    });
    let stand_ins = [[three.distance; 4].as_slice(), &[three.style; 4], &[three.surface; 2]].concat();
    let ten: Vec<Aptitude> =
        AptitudeFor::TEN.iter().zip(stand_ins).map(|(&key, any)| letters.get(key).unwrap_or(any)).collect();
    let strategy = ["Nige", "Senkou", "Sasi", "Oikomi", "Oonige"][style as usize - 1];
    let runner = serde_json::json!({
        "outfitId": unique.and_then(outfit_of).map(|outfit| outfit.to_string()).unwrap_or_default(),
        "speed": stats.speed,
        "stamina": stats.stamina,
        "power": stats.power,
        "guts": stats.guts,
        "wisdom": stats.wit,
        "strategy": strategy,
        "distanceAptitude": three.distance,
        "surfaceAptitude": three.surface,
        "strategyAptitude": three.style,
        "aptitudes": ten,
        "skills": ids.iter().map(u32::to_string).collect::<Vec<_>>(),
        "uniqueLv": level,
        "mood": entry.mood as i32 - 3,
        "popularity": entry.popularity.unwrap_or(1),
    });
    Ok(runner.to_string())
}

/// Unique skill `1VCCC1`, or its low-star form `1CCC1`, belongs to outfit `V + 1` of character `1CCC`.
fn outfit_of(unique: u32) -> Option<u32> {
    let variant = if unique >= 100_000 { unique / 10_000 % 10 } else { 0 };
    (unique % 10 == 1).then(|| (1000 + unique / 10 % 1000) * 100 + variant + 1)
}
