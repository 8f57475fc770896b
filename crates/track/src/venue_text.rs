//! Reads and writes venue files.

use ron::extensions::Extensions;
use serde::Deserialize;

use crate::{TrackError, Venue};

/// The version of the venue file that is written.
pub const VENUE_FORMAT_VERSION: u32 = 2;
/// A larger file is refused.
pub const MAX_VENUE_BYTES: usize = 1 << 20;
const LINE_WIDTH: usize = 110;

pub(crate) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

impl Venue {
    /// Reads a venue file. Its figures are in range, but its shape may yet fail [`Venue::track`].
    pub fn from_ron(text: &str) -> Result<Self, TrackError> {
        #[derive(Deserialize)]
        #[serde(rename = "Venue")]
        struct Header {
            version: u32,
        }
        if text.len() > MAX_VENUE_BYTES {
            return Err(TrackError::broken("the venue", "the file is over 1 MiB: split its races up"));
        }
        let newer = |version: u32| {
            let problem = format!(
                "it is in format {version}, and this Furlong reads format {VENUE_FORMAT_VERSION}: update Furlong"
            );
            (version > VENUE_FORMAT_VERSION).then(|| TrackError::broken("the venue", problem))
        };
        let venue: Self = ron_options().from_str(text).map_err(|error| {
            let header = ron_options().from_str::<Header>(text);
            header.ok().and_then(|header| newer(header.version)).unwrap_or(TrackError::Syntax {
                line: error.span.start.line,
                column: error.span.start.col,
                problem: error.code.to_string(),
            })
        })?;
        newer(venue.version).map_or(Ok(()), Err)?;
        venue.check_figures()?;
        Ok(venue)
    }

    /// The text of its file.
    pub fn to_ron(&self) -> String {
        let style = ron::ser::PrettyConfig::new().new_line("\n");
        let body = ron_options().to_string_pretty(self, style).expect("a venue holds only plain data");
        format!("Venue{}\n", fold_short_groups(&body))
    }
}

/// Puts each bracketed group of pretty RON on one line where it fits, so that a bend or a race reads as a row.
fn fold_short_groups(pretty: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut open_groups = Vec::new();
    for line in pretty.lines() {
        if line.ends_with(['(', '[']) {
            open_groups.push(lines.len());
        } else if line.trim_start().starts_with([')', ']']) {
            let opening = open_groups.pop().unwrap_or_default();
            let items: Vec<&str> = lines[opening + 1..].iter().map(|item| item.trim()).collect();
            let folded =
                format!("{}{}{}", lines[opening], items.join(" ").trim_end_matches(','), line.trim());
            if folded.len() <= LINE_WIDTH && items.iter().all(|item| item.ends_with(',')) {
                lines.truncate(opening);
                lines.push(folded);
                continue;
            }
        }
        lines.push(line.to_owned());
    }
    lines.join("\n")
}
