use furlong_formats::cup::CupEntry;
use furlong_formats::{Card, Race, SkillBook, SkillRef, replay};
use serde_json::json;

use crate::samples;
use crate::sandbox::Sandbox;

/// The race that is worked on, and how many of everything else there are.
pub struct Job {
    pub card: Card,
    /// Multiplies the number of captures in a folder, of runners in a roster and of entrants in a cup.
    scale: usize,
}

/// As the game saves a race, in which the player's runner has the first gate.
fn capture(race: &Race) -> String {
    let mut capture = samples::single_race(race);
    capture["player_horse_index"] = json!(0);
    capture.to_string()
}

impl Job {
    pub fn usual() -> Self {
        Self { card: Card::demo(), scale: 1 }
    }

    /// The fullest field on the longest course, each runner with every built-in skill.
    pub fn large() -> Self {
        let mut card = Card::parse(include_str!("../../assets/races/demo-18.ron")).unwrap();
        card.course = "Nakayama turf 3600".into();
        let skills: Vec<_> = SkillBook::builtin().listings().map(|skill| SkillRef::Id(skill.id)).collect();
        card.runners.iter_mut().for_each(|runner| runner.skills = skills.clone());
        Self { card, scale: 10 }
    }

    /// A folder with the job's files.
    pub fn files(&self) -> Sandbox {
        let sandbox = Sandbox::default();
        let race = samples::in_card_order(self.card.clone(), 1);
        sandbox.write("card.ron", self.card.to_ron());
        replay::save(&race, &sandbox.path("race.furlong")).unwrap();
        sandbox.write("capture.json", capture(&race));

        // A time trial leaves a gate for the entrant.
        let mut trial = self.card.clone();
        trial.runners.truncate(furlong_engine::MAX_RUNNERS - 1);
        sandbox.write("trial.ron", trial.to_ron());

        let mut shopper = self.card.clone();
        shopper.runners[0].skills.clear();
        shopper.runners[0].skill_levels.clear();
        sandbox.write("shopper.ron", shopper.to_ron());
        let entry = |(number, runner): (usize, &_)| {
            let entry = CupEntry::new(
                &format!("Entrant {number}"),
                std::slice::from_ref(runner),
                &SkillBook::builtin(),
            );
            entry.unwrap().code().unwrap() + "\n"
        };
        sandbox.write(
            "entries.txt",
            (0..20 * self.scale).zip(Card::demo().runners.iter().cycle()).map(entry).collect::<String>(),
        );

        // Each is another race, since a folder lists a repeated one once.
        for seed in 0..100 * self.scale {
            sandbox.write(&format!("captures/{seed}.json"), capture(&samples::race(seed as u64)));
        }
        let usual = samples::race(1);
        let mut roster: Vec<_> = samples::field(&usual).into_iter().cycle().take(100 * self.scale).collect();
        roster.iter_mut().zip(200..).for_each(|(runner, speed)| runner["speed"] = json!(speed));
        sandbox.write("roster.json", json!(roster).to_string());
        sandbox
    }
}
