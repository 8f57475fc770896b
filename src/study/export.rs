//! Tables of flat records, as files.

use std::path::Path;

use anyhow::Result;
use furlong_formats::{Csv, write_atomic};
use serde::Serialize;
use serde_json::{Map, Value};

/// Writes JSON if the name ends in `.json`, or else CSV.
pub fn save_rows(rows: &[impl Serialize], path: &Path) -> Result<()> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Ok(write_atomic(path, serde_json::to_string_pretty(rows)? + "\n")?);
    }
    save_csv(rows, path)
}

/// Writes a column for each field of the records.
pub fn save_csv(rows: &[impl Serialize], path: &Path) -> Result<()> {
    let records: Vec<Map<String, Value>> = serde_json::from_value(serde_json::to_value(rows)?)?;
    let mut csv = Csv::new(records.first().into_iter().flat_map(Map::keys));
    for record in &records {
        for cell in record.values() {
            match cell {
                Value::String(text) => csv.text(text),
                Value::Null => csv.text(""),
                number => csv.number(number),
            };
        }
        csv.end_row();
    }
    Ok(csv.save(path)?)
}
