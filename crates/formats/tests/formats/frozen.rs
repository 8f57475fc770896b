//! Keys of stored files that no other frozen sample holds.

use furlong_engine::Era;
use furlong_formats::stable::Stable;
use furlong_formats::{Opened, SkillBook, SkillRef, open_text};

use crate::looks::home_with;

#[test]
fn a_skill_file_keeps_a_priority() {
    let book = SkillBook::builtin().with_written(include_str!("../samples/v1-skills-priority.ron")).unwrap();
    assert!(book.definition(&SkillRef::Id(1002), Era::Global).unwrap().priority);
}

#[test]
fn the_stable_keeps_a_note() {
    let (_folder, home) = home_with("stable/one.ron", include_str!("../samples/v2-stable-note.ron"));
    assert_eq!(Stable::load(&home).unwrap().note(0), "Wants soft ground");
}

#[test]
fn a_venue_keeps_its_width_after_a_narrowing() {
    let Ok(Opened::Course(venue)) = open_text(include_str!("../samples/v2-venue.ron")) else {
        panic!("the sample is not read as a course")
    };
    let narrowing = venue.track(&venue.races[0]).unwrap().course.narrowing.unwrap();
    assert_eq!((narrowing.share, narrowing.share_after), (7000, Some(8000)));
}
