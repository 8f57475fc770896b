//! The Japanese server's courses: where their marks differ from Global's, and what they are called there.

use furlong_engine::StraightKind;
use serde::Deserialize;

use crate::{Catalogue, Entry, Figure, Race, ToGo, Venue, import};

const OTHER_MARKS: &str = include_str!("../../../courses/japan/marks.ron");
/// A course whose very shape differs.
const LONGCHAMP: &str = include_str!("../../../courses/japan/longchamp.ron");

/// The words of courses' names. Where two are for one of ours, the first is shown.
const WORDS: [(&str, &str); 31] = [
    ("Sapporo", "札幌"),
    ("Hakodate", "函館"),
    ("Fukushima", "福島"),
    ("Niigata", "新潟"),
    ("Tokyo", "東京"),
    ("Nakayama", "中山"),
    ("Chukyo", "中京"),
    ("Kyoto", "京都"),
    ("Hanshin", "阪神"),
    ("Kokura", "小倉"),
    ("Oi", "大井"),
    ("Kawasaki", "川崎"),
    ("Funabashi", "船橋"),
    ("Morioka", "盛岡"),
    ("Longchamp", "ロンシャン"),
    ("Santa Anita", "サンタアニタパーク"),
    ("Santa Anita", "サンタアニタ"),
    ("Del Mar", "デルマー"),
    ("turf", "芝"),
    ("dirt", "ダート"),
    ("dirt", "ダ"),
    ("outer-inner", "外→内"),
    ("inner", "内"),
    ("outer", "外"),
    ("straight", "直線"),
    ("downhill", "下り"),
    // These tell no course from another.
    ("", "競馬場"),
    ("", "レース場"),
    ("", "回り"),
    ("", "左"),
    ("", "右"),
];

/// What Japan's table states differently for one race.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OtherMarks {
    id: String,
    width: Option<Figure>,
    corners: Option<Vec<(ToGo, ToGo)>>,
    straights: Option<Vec<(ToGo, ToGo, StraightKind)>>,
    slopes: Option<Vec<(ToGo, ToGo, Figure)>>,
}

/// The venues, each of one race, that take the place of Global's on the Japanese server.
pub(crate) fn other_venues(global: &Catalogue) -> Vec<Venue> {
    let others: Vec<OtherMarks> =
        crate::venue_text::ron_options().from_str(OTHER_MARKS).expect("our own file is sound");
    let marked = others.into_iter().map(|other| {
        let entry = global.find(&other.id).expect("Global has each of them");
        let marks = entry.venue.marks(entry.race()).expect("our own venues are sound");
        let race = Race {
            corners: other.corners.or(Some(marks.corners)),
            straights: other.straights.or(Some(marks.straights)),
            slopes: other.slopes.or(Some(marks.slopes)),
            ..entry.race().clone()
        };
        let mut venue = Venue { races: vec![race], ..Venue::clone(&entry.venue) };
        if let Some((width, finish)) = other.width.zip(venue.way_index(&entry.race().on)) {
            venue.family(finish).into_iter().for_each(|way| venue.ways[way].width = width);
        }
        // The ground follows the slopes. The rules read only the marks, which are all stated.
        import::fit_heights(&mut venue).expect("our own venues are sound");
        venue
    });
    marked.chain([Venue::from_ron(LONGCHAMP).expect("our own file is sound")]).collect()
}

/// A name with our words in place of any Japanese ones, and plain digits in place of full-width ones.
pub(crate) fn in_english(name: &str) -> String {
    let narrow = |letter| match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xFEE0) as u8),
        other => other,
    };
    let name = name.chars().map(narrow).collect();
    WORDS.iter().fold(name, |name: String, (ours, japanese)| name.replace(japanese, &format!(" {ours} ")))
}

impl Entry {
    /// Such as `東京 芝 2400`, for one of the game's courses.
    pub fn japanese_name(&self) -> Option<String> {
        let worded = WORDS.iter().filter(|(ours, _)| !ours.is_empty());
        let name = worded.fold(self.name.clone(), |name, (ours, japanese)| name.replace(ours, japanese));
        (!name.contains(|letter: char| letter.is_ascii_alphabetic())).then_some(name)
    }
}
