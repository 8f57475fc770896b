//! Standard output, which a reader may close early, and the tables that go on it.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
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

/// Refuses to write over the command's own input, or to write two things to one file.
pub fn check_targets<'a>(input: &Path, targets: impl IntoIterator<Item = &'a Option<PathBuf>>) -> Result<()> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken = vec![real(input)];
    for target in targets.into_iter().flatten() {
        ensure!(
            !taken.contains(&real(target)),
            "{} is already this command's input or output: choose another name",
            target.display()
        );
        taken.push(real(target));
    }
    Ok(())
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
