//! Matching what people type to the words that we know.

/// Other words for ours. One applies only where our word is among the choices.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("front", &["nige", "front runner", "front running", "runner", "逃げ"]),
    ("pace", &["senkou", "senko", "pace chaser", "leader", "先行"]),
    ("late", &["sashi", "sasi", "late surger", "betweener", "差し"]),
    ("end", &["oikomi", "end closer", "closer", "chaser", "追込", "追い込み"]),
    ("runaway", &["oonige", "onige", "great escape", "大逃げ"]),
    ("wit", &["wisdom", "wiz", "wits", "int", "intelligence", "賢さ"]),
    ("speed", &["spd", "スピード"]),
    ("stamina", &["stam", "sta", "スタミナ"]),
    ("power", &["pow", "pwr", "パワー"]),
    ("guts", &["gut", "根性"]),
    ("style", &["strategy", "running style", "style aptitude", "strategy aptitude", "脚質", "作戦"]),
    ("distance", &["distance aptitude"]),
    ("surface", &["surface aptitude"]),
    ("sprint", &["short", "distance short"]),
    ("mile", &["distance mile"]),
    ("medium", &["middle", "distance middle"]),
    ("long", &["distance long"]),
    ("aptitudes", &["aptitude"]),
    ("mood", &["motivation"]),
    ("ground", &["going"]),
    ("going", &["ground"]),
    ("good", &["yielding"]),
    ("rainy", &["rain"]),
    ("snowy", &["snow"]),
    ("autumn", &["fall"]),
    ("blossom", &["cherry blossom", "sakura"]),
    ("day", &["daytime", "midday"]),
    ("japan", &["jp", "japanese"]),
    ("open", &["op"]),
    ("pre_open", &["pre-op"]),
    ("runners", &["horses"]),
    ("tactic", &["tactics"]),
    ("herself", &["self"]),
];

/// Longer text is no word, however much of it is spaces, and is not worth comparing with each.
const LONGEST_WORD_BYTES: usize = 1000;

/// The usual form of a sign that keyboards and editors give in several.
pub(crate) fn plain(letter: char) -> char {
    match letter {
        '◯' | '〇' => '○',
        '’' => '\'',
        // A Japanese keyboard's full-width forms.
        '！'..='～' => char::from((u32::from(letter) - 0xFEE0) as u8),
        other => other,
    }
}

/// A word without its letter case, spaces and joining marks, so that `Pace Chaser` is `pace_chaser`.
pub(crate) fn folded(word: &str) -> impl Iterator<Item = char> + Clone {
    let is_joint = |letter: &char| letter.is_whitespace() || matches!(letter, '_' | '-');
    word.chars().filter(move |letter| !is_joint(letter)).flat_map(char::to_lowercase).map(plain)
}

pub(crate) fn same_word(typed: &str, word: &str) -> bool {
    typed.len() <= LONGEST_WORD_BYTES && folded(typed).eq(folded(word))
}

fn synonyms(word: &str) -> &'static [&'static str] {
    SYNONYMS.iter().find(|(ours, _)| *ours == word).map_or(&[], |(_, others)| others)
}

/// The choice that `typed` spells, in any letter case or by a synonym.
pub(crate) fn pick<'a>(typed: &str, choices: &[&'a str]) -> Option<&'a str> {
    let find = |matches: &dyn Fn(&str) -> bool| choices.iter().copied().find(|choice| matches(choice));
    (find(&|choice| choice == typed).or_else(|| find(&|choice| same_word(typed, choice))))
        .or_else(|| find(&|choice| synonyms(choice).iter().any(|other| same_word(typed, other))))
}

/// As [`pick`], with the message for a word that is none of them. `what` is such as `a key here`.
pub(crate) fn choose<'a>(typed: &str, choices: &[&'a str], what: &str) -> Result<&'a str, String> {
    pick(typed, choices).ok_or_else(|| {
        let spellings = choices.iter().flat_map(|&choice| synonyms(choice).iter().copied().chain([choice]));
        let guess =
            nearest(typed, spellings).map(|word| format!("Did you mean `{word}`? ")).unwrap_or_default();
        format!("`{}` is not {what}. {guess}The choices are: {}", excerpt(typed), choices.join(", "))
    })
}

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = folded(typed).take(100).collect();
    let length = typed.chars().count();
    let scored = candidates.into_iter().map(|candidate| {
        let word: String = folded(candidate).take(100).collect();
        let slips = strsim::osa_distance(&typed, &word);
        let begins_it = length >= 3 && word.starts_with(&typed);
        (if begins_it { slips.min(length / 2) } else { slips }, candidate)
    });
    scored.filter(|&(slips, _)| slips <= length / 2).min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

/// The start of the user's text, short and printable enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut start: String = text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(60).is_some() {
        start.push('…');
    }
    start
}

/// Names in a sentence: the first few, and a count of the rest.
pub(crate) fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 8;
    let shown = names.iter().take(SHOWN).map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
