//! Whether memory grows as one file after another is opened.

use furlong_formats::{Card, Race, SkillBook, replay};
use furlong_track::Catalogue;

use crate::harness::{Harness, SCREEN, demo_race};

const OPENS: usize = 640;
const REPORT_EVERY: usize = 160;

pub fn print_table() {
    let mut app = Harness::rendering(demo_race(1), SCREEN);
    let path = app.home().join("race.furlong");
    println!("| Replays opened, each on another course | Memory |\n|--:|--:|");
    for (count, course) in (1..=OPENS).zip(Catalogue::builtin().entries().iter().cycle()) {
        let card = Card { course: course.id.clone(), ..Card::demo() };
        let race = Race::run(card.lock(&SkillBook::builtin()).unwrap(), (count as u64).into()).unwrap();
        replay::save(&race, &path).unwrap();
        app.drop_file(&path);
        app.picture();
        if count % REPORT_EVERY == 0 {
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
            println!("| {count} | {} |", resident.unwrap_or("known on Linux only").trim());
        }
    }
}
