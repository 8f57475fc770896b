//! Umalator's links and copied runners, and Torena's race codes, which hold nearly the same JSON.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use furlong_engine::{Aptitude, Aptitudes, Conditions, Course, Era, Mood, Stats, Style};
use serde::Deserialize;
use serde_json::Value;

use crate::forgiving::{self, Keys};
use crate::{
    AptitudeFor, Card, CardAptitudes, Entry, Error, OpenedCard, Result, SkillBook, SkillRef, codes, gunzip,
    limits,
};

/// How gzip's first bytes come out in base64.
const PACKED_START: &str = "H4sI";
/// Parts of keys that change a race in these tools and their forks, and what each stands for.
const UNUSED: [(&str, &str); 4] = [
    ("debuf", "debuffs from outside the field"),
    ("pacer", "a pacemaker from outside the field"),
    ("pacemaker", "a pacemaker from outside the field"),
    ("forced", "forced positions"),
];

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

/// In the game's codes, or its words for them.
#[derive(Default, Deserialize)]
struct Day {
    ground: Option<String>,
    weather: Option<String>,
    season: Option<String>,
    time: Option<String>,
    grade: Option<String>,
    /// Older links have one mood for both runners.
    mood: Option<String>,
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
    mood: Option<String>,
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
    let mut opened = read_unpacked(&crate::files::decode_text(&unpacked).map_err(inside)?).map_err(inside)?;
    let address =
        text.split(PACKED_START).next().and_then(|before| before.rsplit(char::is_whitespace).next());
    if address.is_some_and(|address| address.split(['/', '#', '?']).skip(1).any(|part| part == "umalator")) {
        opened.card.era = Era::Japan;
    }
    Ok(opened)
}

/// The JSON as it stands, to look for what the types here have no key for.
fn whole(json: &str) -> Result<Value> {
    crate::files::check_size(json.len() as u64, limits::HAND_WRITTEN_BYTES)?;
    serde_json::from_str(json).map_err(|error| forgiving::json_error(json, error))
}

pub(crate) fn read_unpacked(json: &str) -> Result<OpenedCard> {
    let (shared, whole): (Shared, _) = (forgiving::from_json(json, Keys::IgnoreUnknown)?, whole(json)?);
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
    let is_pair = shared.runners.is_empty();
    let mood = shared.racedef.mood.as_deref();
    let pair = [(shared.uma1, &whole["uma1"]), (shared.uma2, &whole["uma2"])];
    let field =
        shared.runners.into_iter().enumerate().map(|(row, runner)| (Some(runner), &whole["runners"][row]));
    let runners = pair.into_iter().chain(field).filter_map(|(runner, json)| Some(runner?.entry(json, mood)));
    let mut runners: Vec<Entry> = runners.collect::<Result<_>>()?;
    if is_pair {
        // The two are often builds of one character, so her name would not tell them apart.
        for (entry, number) in runners.iter_mut().zip(1..).filter(|(entry, _)| entry.name.is_empty()) {
            entry.name = format!("Umamusume {number}");
        }
    }
    let mut stats = runners.iter().filter_map(|entry| entry.stats).flat_map(Stats::into_array);
    let era = if stats.any(|stat| stat > Era::Global.stat_cap()) { Era::Japan } else { Era::Global };
    let mut card = Card { era, ..Card::new(course.to_string(), runners) };
    card.set_conditions(shared.racedef.conditions()?);
    let hints = whole["hintLevels"].as_object().into_iter().flatten();
    card.source.hints =
        hints.filter_map(|(id, level)| Some((id.parse().ok()?, level.as_u64()?.try_into().ok()?))).collect();
    card.source.hints.retain(|_, level| *level > 0);
    card.source.is_pair = is_pair && card.runners.len() == 2;
    card.source.notes = unused_parts(&whole);
    Ok(OpenedCard { seed: shared.seed.and_then(|seed| seed.parse().ok()), ..card.into() })
}

/// A sentence for each setting of the link, or of a runner in it, that our race goes without.
fn unused_parts(link: &Value) -> Vec<String> {
    let runners =
        [&link["uma1"], &link["uma2"]].into_iter().chain(link["runners"].as_array().into_iter().flatten());
    let settings = [link, &link["racedef"]].into_iter().chain(runners).filter_map(Value::as_object).flatten();
    let unused = settings.filter_map(|(key, value)| {
        let (part, what) = UNUSED.iter().find(|(part, _)| key.to_lowercase().contains(part))?;
        // A debuffer is a whole runner, of whom only the skills count.
        let content = value.get("skills").filter(|_| *part == "debuf").unwrap_or(value);
        let key = forgiving::words::excerpt(key);
        is_set(content).then(|| format!("The link has {what} (`{key}`), and this race is run without."))
    });
    unused.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_set),
        Value::Object(items) => items.values().any(is_set),
        Value::String(text) => !text.is_empty(),
        Value::Number(_) => true,
        Value::Bool(flag) => *flag,
        Value::Null => false,
    }
}

pub(crate) fn read_runner(json: &str) -> Result<Entry> {
    let mut entry = forgiving::from_json::<Runner>(json, Keys::IgnoreUnknown)?.entry(&whole(json)?, None)?;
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

impl Day {
    fn conditions(&self) -> Result<Conditions> {
        Ok(Conditions {
            ground: codes::ground(self.ground.as_deref())?,
            weather: codes::weather(self.weather.as_deref())?,
            season: codes::season(self.season.as_deref())?,
            time: codes::time(self.time.as_deref())?,
            grade: codes::grade(self.grade.as_deref())?,
        })
    }
}

/// These tools count moods from -2 to 2.
fn mood_of(text: &str) -> Result<Mood> {
    match text.trim().parse::<i32>() {
        Ok(mood @ -2..=2) => Ok(Mood::from_repr((mood + 3) as u16).unwrap_or_default()),
        Ok(mood) => Err(Error::Invalid(format!("mood {mood} is out of range: make it -2 to 2"))),
        Err(_) => forgiving::from_value(text.into()),
    }
}

/// Torena writes a second copy of a debuff as `200851-1`.
fn without_copy_number(skill: SkillRef) -> SkillRef {
    let SkillRef::Name(name) = &skill else { return skill };
    let numbered = name.split_once('-').filter(|(_, copy)| copy.parse::<u32>().is_ok());
    numbered.and_then(|(id, _)| id.parse().ok()).map_or(skill.clone(), SkillRef::Id)
}

/// Whether an id is that of a character's own unique skill, and not of its inherited form.
fn is_own_unique(id: u32) -> bool {
    (10_000..200_000).contains(&id)
}

impl Runner {
    /// `json` is the same runner as it stands in the link.
    fn entry(mut self, json: &Value, shared_mood: Option<&str>) -> Result<Entry> {
        let Self { speed, stamina, power, guts, wisdom: wit, strategy, .. } = self;
        let mood = mood_of(self.mood.as_deref().or(shared_mood).unwrap_or("0"))?;
        self.skills = self.skills.into_iter().map(without_copy_number).collect();
        let mut skill_levels = self.skill_levels.unwrap_or_default();
        let unique = self.skills.iter().find(|skill| matches!(skill, SkillRef::Id(id) if is_own_unique(*id)));
        if let (Some(unique), Some(level)) = (unique, self.unique_lv) {
            skill_levels.entry(unique.clone()).or_insert(level);
        }
        // These tools keep the level of a skill that has since been taken away.
        skill_levels.retain(|skill, level| *level > 1 && self.skills.contains(skill));

        let mut aptitudes = self.aptitudes.unwrap_or_default();
        let groups = [AptitudeFor::DISTANCES, AptitudeFor::SURFACES, &[AptitudeFor::of_style(strategy)]];
        let three = [self.distance_aptitude, self.surface_aptitude, self.strategy_aptitude];
        for ((&any, group), letter) in AptitudeFor::THREE.iter().zip(groups).zip(three) {
            let Some(letter) = letter else { continue };
            if json["aptitudes"].is_object() {
                // Torena runs on her sheet, and her three letters are only her best grades.
                group.iter().for_each(|&key| _ = aptitudes.0.entry(key).or_insert(letter));
            } else if any != AptitudeFor::Style || aptitudes.get(group[0]) != Some(letter) {
                // Umalator runs on the three letters.
                aptitudes.0.insert(any, letter);
            }
        }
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
