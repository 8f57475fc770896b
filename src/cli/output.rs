//! Standard output, which a reader may close early, and the tables that go on it.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, TableComponent, presets};

/// Prints text and one line end. A reader that has gone, as `head` does, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = std::io::stdout().lock();
    let text = format!("{}\n", text.to_string().trim_end_matches('\n'));
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Tells the user something on standard error, out of the way of the result.
pub fn note(text: impl Display) {
    _ = writeln!(std::io::stderr(), "{text}");
}

/// Names a file of the user's that cannot be used.
pub fn passed_over(problem: &furlong_formats::Error) {
    note(format!("Passed over: {problem}"));
}

/// A table with a rule under its header. A title that starts with `>` marks a column of figures.
pub fn table(titles: &[&str], rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_style(TableComponent::HeaderLines, '-');
    table.set_header(titles.iter().map(|title| title.trim_start_matches('>')));
    table.add_rows(rows.into_iter().map(Vec::from_iter));
    for (column, title) in table.column_iter_mut().zip(titles) {
        if title.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
