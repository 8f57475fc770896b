//! A field or a roster kept in a spreadsheet: CSV with a runner to a row, and a card's keys as titles.

use csv::StringRecord;
use serde_json::{Map, Value};
use strum::VariantNames;

use crate::card::{CLASSIC_KEYS, STAT_KEYS};
use crate::forgiving::{self, words};
use crate::{AptitudeFor, Card, Entry, Error, Opened, Place, Result, Roster, limits};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the titles are looked for, past any heading or note.
const ROWS_ABOVE_TITLES: usize = 20;
const MAX_COLUMNS: usize = 500;
const RUNNER_KEYS: [&str; 11] = [
    "name",
    "gate",
    "style",
    "mood",
    "team",
    "team_rank",
    "popularity",
    "fans",
    "career_wins",
    "character",
    "player",
];
const RACE_KEYS: [&str; 7] = ["course", "era", "ground", "weather", "season", "time", "grade"];

/// What a title says its column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Runner(&'static str),
    Aptitude(&'static str),
    /// There may be several such columns, and several skills in a cell.
    Skills,
    /// The same in every row that states it.
    Race(&'static str),
    Unread,
}

/// A spreadsheet whose row of titles has been found.
pub(crate) struct Sheet<'a> {
    rows: csv::Reader<&'a [u8]>,
    titles: StringRecord,
    columns: Vec<Column>,
}

impl<'a> Sheet<'a> {
    /// `None` unless some row near the top has the titles of a runner's figures.
    pub fn find(text: &'a str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
            let top = builder.from_reader(&text.as_bytes()[..text.len().min(1 << 16)]).into_records();
            let (above, (titles, columns)) =
                top.take(ROWS_ABOVE_TITLES).enumerate().find_map(|(index, row)| {
                    let titles = row.ok().filter(|titles| titles.len() <= MAX_COLUMNS)?;
                    let columns = columns_of(&titles);
                    let known = columns.iter().filter(|column| matches!(column, Column::Runner(_))).count();
                    (known >= 3).then_some((index, (titles, columns)))
                })?;
            let mut rows = builder.from_reader(text.as_bytes());
            rows.records().nth(above);
            Some(Self { rows, titles, columns })
        })
    }

    /// A card if it has a `course` column, or else a roster.
    pub fn read(mut self) -> Result<Opened> {
        let mut notes = self.check_titles()?;
        let (mut race, mut runners) = (Map::new(), Vec::new());
        for row in self.rows.records() {
            let row = row.map_err(Error::invalid)?;
            let line = row.position().map_or(0, csv::Position::line) as usize;
            let place = Place { line: Some(line), ..Place::default() };
            if runners.len().max(notes.len()) >= limits::LIST_ITEMS {
                return Err(Error::Invalid(format!(
                    "this has too many rows: the limit is {}",
                    limits::LIST_ITEMS
                )));
            }
            match row.iter().filter(|cell| is_filled(cell)).count() {
                0 => {}
                _ if row == self.titles || row[0].starts_with("# ") => {}
                filled if filled == 1 || is_summary(&self.columns, &row) => {
                    notes.push(format!("Line {line} holds no runner, and is not read."))
                }
                _ => {
                    add_to_race(&mut race, &self.columns, &row).map_err(|error| error.at(place.clone()))?;
                    runners.push(runner(&self.columns, &row).map_err(|error| error.at(place)));
                }
            }
        }
        if runners.is_empty() {
            return Err(Error::invalid("this sheet has its titles, but no runner under them"));
        }
        if !race.contains_key("course") {
            notes
                .extend(race.keys().map(|key| format!("The column `{key}` is read only beside a `course`.")));
            return Ok(Opened::Runners(Roster { notes, ..runners.into_iter().collect() }));
        }
        race.insert("runners".into(), Value::Array(Vec::new()));
        let day: Card = forgiving::from_value(race.into())?;
        let field =
            Roster { runners: runners.into_iter().collect::<Result<_>>()?, notes, ..Roster::default() };
        let mut card = Card { era: day.era, ..field.into_card(&day.course)? };
        card.set_conditions(day.conditions());
        Ok(Opened::Card(Box::new(card.into())))
    }

    /// Refuses a title that is given twice, and gives a note of those that are not read.
    fn check_titles(&self) -> Result<Vec<String>> {
        let mut unread = Vec::new();
        for (index, (column, title)) in self.columns.iter().zip(&self.titles).enumerate() {
            match column {
                Column::Skills => {}
                Column::Unread => {
                    unread.extend(is_filled(title).then(|| format!("`{}`", words::excerpt(title))))
                }
                _ if self.columns[..index].contains(column) => {
                    let title = words::excerpt(title);
                    return Err(Error::Invalid(format!("two columns are for `{title}`: keep one")));
                }
                _ => {}
            }
        }
        Ok(Vec::from_iter(
            (!unread.is_empty()).then(|| format!("Columns that are not read: {}.", unread.join(", "))),
        ))
    }
}

/// Dashes stand for nothing, and rule off the titles of a Markdown table.
fn is_filled(cell: &str) -> bool {
    !cell.chars().all(|sign| "-–—:".contains(sign))
}

/// Whether it is a row of totals or averages, which has figures but no style.
fn is_summary(columns: &[Column], row: &StringRecord) -> bool {
    let labels = ["total", "totals", "sum", "average", "mean", "合計", "平均"];
    let mut cells = columns.iter().zip(row).filter(|(_, cell)| is_filled(cell));
    cells.next().is_some_and(|(_, first)| words::pick(first.trim_end_matches(':'), &labels).is_some())
        && cells.all(|(column, _)| !matches!(column, Column::Runner("style" | "tactic")))
}

fn columns_of(titles: &StringRecord) -> Vec<Column> {
    let has_horses = titles.iter().any(|title| words::pick(title, &["tactic"]).is_some());
    let own_keys: &[&str] = if has_horses { &CLASSIC_KEYS } else { &STAT_KEYS };
    let column = |title: &str| {
        let title = title.split(['(', '（']).next().unwrap_or_default();
        let title: String = words::folded(title.trim_matches(['"', '#', ':'])).take(100).collect();
        let aptitude = |title| words::pick(title, AptitudeFor::VARIANTS).map(Column::Aptitude);
        if let Some(what) = title.strip_suffix("aptitude").or(title.strip_suffix("apt")) {
            return aptitude(what);
        }
        let unnumbered = title.trim_end_matches(|sign: char| sign.is_ascii_digit());
        (["runner", "horse", "uma", "名前"].contains(&title.as_str()).then_some(Column::Runner("name")))
            // A horse's `going` is what it likes, and each is a synonym of the other.
            .or_else(|| (title == "ground").then_some(Column::Race("ground")))
            .or_else(|| words::pick(&title, &[&RUNNER_KEYS, own_keys].concat()).map(Column::Runner))
            .or_else(|| ["skill", "skills", "スキル"].contains(&unnumbered).then_some(Column::Skills))
            .or_else(|| words::pick(&title, &RACE_KEYS).map(Column::Race))
            .or_else(|| aptitude(&title))
    };
    titles.iter().map(|title| column(title).unwrap_or(Column::Unread)).collect()
}

fn add_to_race(race: &mut Map<String, Value>, columns: &[Column], row: &StringRecord) -> Result<()> {
    for (column, cell) in columns.iter().zip(row).filter(|(_, cell)| is_filled(cell)) {
        if let Column::Race(key) = *column
            && race
                .entry(key)
                .or_insert(cell.into())
                .as_str()
                .is_some_and(|first| !words::same_word(first, cell))
        {
            return Err(Error::Invalid(format!(
                "a sheet is one race, and this `{key}` differs from the one above"
            )));
        }
    }
    Ok(())
}

fn runner(columns: &[Column], row: &StringRecord) -> Result<Entry> {
    if row.iter().skip(columns.len()).any(is_filled) {
        return Err(Error::invalid(
            "it has more cells than there are titles: put quotes round a cell that holds the separator",
        ));
    }
    let (mut record, mut aptitudes, mut skills) = (Map::new(), Map::new(), Vec::new());
    for (column, cell) in columns.iter().zip(row).filter(|(_, cell)| is_filled(cell)) {
        match *column {
            Column::Runner("name") => _ = record.insert("name".into(), unguarded(cell).into()),
            Column::Runner(key) => _ = record.insert(key.into(), plain_digits(cell).into()),
            Column::Aptitude(key) => _ = aptitudes.insert(key.into(), cell.into()),
            Column::Skills => skills.extend(skills_in(cell).map(Value::from)),
            Column::Race(_) | Column::Unread => {}
        }
    }
    record.extend([("aptitudes".into(), aptitudes.into()), ("skills".into(), skills.into())]);
    forgiving::from_value(record.into())
}

/// Without the apostrophe that keeps a spreadsheet from running text as a formula.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

/// Every figure here is whole, so `1,200`, `1.200` and `1 200` all group thousands, and `,00` adds nothing.
fn plain_digits(cell: &str) -> String {
    let narrow: String = cell.chars().map(words::plain).collect();
    let mut groups: Vec<&str> = narrow.split([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']).collect();
    if groups.len() > 1 {
        groups.pop_if(|last| ["0", "00"].contains(last));
    }
    let is_grouped = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped { groups.concat() } else { cell.to_owned() }
}

/// Some skills have a comma in their names, so commas part a cell only where nothing else does.
fn skills_in(cell: &str) -> impl Iterator<Item = &str> {
    let signs: &[char] = match cell {
        _ if cell.contains([';', '|', '\n', '、']) => &[';', '|', '\n', '、'],
        _ if cell.bytes().all(|byte| byte.is_ascii_digit() || b", ".contains(&byte)) => &[',', ' '],
        _ => &[','],
    };
    cell.split(signs).map(str::trim).filter(|skill| !skill.is_empty())
}
