//! CSV that a spreadsheet opens as it was meant.

use std::fmt::Display;
use std::path::Path;

use crate::{Result, write_atomic};

/// A table that is filled a cell at a time. Text is never read as a formula.
///
/// ```
/// let mut csv = furlong_formats::Csv::new(["name", "gap"]);
/// csv.text("=1+1").number(-0.5).end_row();
/// assert_eq!(csv.into_string(), "name,gap\n'=1+1,-0.5\n");
/// ```
pub struct Csv(csv::Writer<Vec<u8>>);

const IN_MEMORY: &str = "writing to memory cannot fail";

impl Csv {
    /// A table that begins with these titles.
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut table = Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()));
        for title in header {
            table.text(title.as_ref());
        }
        table.end_row();
        table
    }

    /// Adds text. What a spreadsheet would run as a formula gets a leading apostrophe.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let runs = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
        if runs { self.cell(&format!("'{text}")) } else { self.cell(text) }
    }

    /// Adds a cell as it is, so it must not be a user's text.
    pub fn number(&mut self, number: impl Display) -> &mut Self {
        self.cell(&number.to_string())
    }

    /// Adds a number, or an empty cell.
    pub fn optional(&mut self, number: Option<impl Display>) -> &mut Self {
        self.cell(&number.map(|number| number.to_string()).unwrap_or_default())
    }

    /// The next cell begins another.
    pub fn end_row(&mut self) {
        self.0.write_record(None::<&[u8]>).expect(IN_MEMORY);
    }

    /// The whole table.
    pub fn into_string(self) -> String {
        String::from_utf8(self.0.into_inner().expect(IN_MEMORY)).expect("every cell is text")
    }

    /// Writes the table. Beyond ASCII it gets the byte-order mark without which Excel garbles names.
    pub fn save(self, path: &Path) -> Result<()> {
        let text = self.into_string();
        write_atomic(path, if text.is_ascii() { text } else { format!("\u{feff}{text}") })
    }

    fn cell(&mut self, text: &str) -> &mut Self {
        self.0.write_field(text).expect(IN_MEMORY);
        self
    }
}
