//! What the targets share.

use std::io::Write;

use furlong_engine::Prepared;
use furlong_formats::{Opened, Result, SkillBook};

/// Gzip that only stores, so that no time goes on packing.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// Takes whatever was accepted as far as the gate.
pub fn follow(opened: Result<Opened>) {
    let book = SkillBook::builtin();
    let card = match opened {
        Ok(Opened::Card(opened)) => Ok(opened.card),
        Ok(Opened::Runners(roster)) => roster.into_card("10101"),
        Ok(Opened::Skills(text)) => return drop(book.with_written(&text)),
        Ok(Opened::Course(venue)) => return drop(venue.pick(None)),
        Ok(_) => return,
        Err(error) => Err(error),
    };
    match card.and_then(|card| card.lock(&book)) {
        Ok(setup) => drop((setup.cautions(&book), Prepared::new(&setup.locked))),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}
