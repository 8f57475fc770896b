//! What the game's courses are called in Japanese.

use crate::Entry;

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
