//! The odds lab, what-if and sealing.

use furlong::study::{Meeting, Races, Study};
use furlong::viewer::stage::{Draft, PlayHead, Stage, View, Workspace};
use furlong_analysis::vocabulary;
use furlong_engine::Timeline;
use furlong_formats::{Card, Race, SkillBook};
use serde_json::json;

use crate::harness::Harness;
use crate::samples;

/// Three runners over 800 m, so that a thousand races cost little.
fn short_race() -> Harness {
    let mut card = Card { course: "bramblewick-800".into(), purse: Some(1000), ..Card::demo() };
    card.runners.truncate(3);
    Harness::showing(Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap())
}

/// Clicks without waiting for the races that it starts.
fn click_at_once(app: &mut Harness, text: &str) {
    let at = app.find(text).center();
    app.drag_without_settling(at, at);
    (0..3).for_each(|_| app.input([]));
}

fn in_lab() -> Harness {
    let mut app = short_race();
    click_at_once(&mut app, "Compare");
    app.click("1,000");
    app
}

fn place_of_followed(app: &Harness, race: &Timeline) -> (String, u8) {
    let runner = app.get::<View>().followed.unwrap();
    (race.starters[runner].name.clone(), race.outcome.as_ref().unwrap().runners[runner].place)
}

#[test]
fn odds_stream_in_can_be_stopped_and_lead_to_a_race() {
    let mut app = in_lab();
    assert!(app.sees("1,000 races, in"));
    app.click("Paper Lantern");
    app.click("Paper Lantern finishes 2nd");
    assert_eq!(app.workspace(), Workspace::Watch);
    assert_eq!(
        place_of_followed(&app, &app.get::<Stage>().race().unwrap().timeline),
        ("Paper Lantern".to_owned(), 2)
    );

    app.open(Workspace::Lab);
    click_at_once(&mut app, "100,000");
    app.click("Stop");
    assert!(app.sees("Stopped at") && app.sees("Run again") && app.sees("FINISHING PLACE"));
}

#[test]
fn a_compared_build_is_watched_with_the_other_as_its_ghost() {
    let mut app = in_lab();
    app.click("Compare builds");
    assert!(app.sees("Both builds are the same"));
    app.click("Awful");
    assert!(app.sees("LENGTHS GAINED") && app.get::<Draft>().runners[0].mood == furlong_engine::Mood::Great);
    app.click("First three, changed");
    let stage = app.get::<Stage>();
    let runner = app.get::<View>().followed.unwrap();
    assert!(stage.timeline().starters[runner].max_hp < stage.ghost().unwrap().starters[runner].max_hp);
}

#[test]
fn a_pasted_link_lands_on_its_two_builds_in_full_fields() {
    let mut app = in_lab();
    let mut faster = samples::umalator_runner();
    faster["speed"] = 1400.into();
    let link = json!({"courseId": 10101, "seed": 5, "uma1": samples::umalator_runner(), "uma2": faster});
    app.open(Workspace::Setup);
    app.paste(samples::link(&link));
    assert_eq!(app.workspace(), Workspace::Lab);
    assert!(
        ["Least", "Median", "Greatest", "Speed, m/s", "rivals are made up"].iter().all(|text| app.sees(text))
    );

    // The command line's figure for the same link, seed and number of races.
    let book = SkillBook::builtin();
    let setup = app.get::<Draft>().lock(&book).unwrap();
    let (meeting, other) = Meeting::of_builds(&setup, (0, 1), &Default::default(), &book).unwrap();
    let study = Study::builds(meeting.setup.clone(), 0, "", other, &[], &book).unwrap();
    let races = Races::Exactly(1000);
    let found = study.trial_in(&meeting, races).unwrap().run(races.batch(Some(5.into())));
    assert!(app.sees(&vocabulary::lengths(found.variants[0].lengths())));

    app.click("Share");
    app.click("Save picture");
    let saved = std::fs::read_dir(app.home().join("exports")).unwrap().next().unwrap().unwrap();
    let picture = image::open(saved.path()).unwrap().into_rgb8();
    assert!(
        picture.width() == 1280 && (1000..2000).contains(&picture.height()),
        "{:?}",
        picture.dimensions()
    );

    app.click("Watch a typical race");
    assert!(app.get::<Stage>().runner_count() == 9 && app.get::<Stage>().ghost().is_some());
}

#[test]
fn a_ranking_starts_afresh_when_the_skills_in_use_change() {
    let mut app = in_lab();
    app.click("Rank changes");
    let mine = app.home().join("new.ron");
    let skill = r#"(id: 1500, name: "Rocket", cost: 10, wit_check: false, when: "distance_rate>=50", duration: 9,
        effects: [(ability: target_speed, value: 2)])"#;
    std::fs::write(&mine, format!("(version: 1, skills: [{skill}])")).unwrap();
    assert!(!app.sees("With Rocket"));
    app.drop_file(mine);
    app.click("Per skill point");
    assert!(app.sees("With Rocket"));
}

#[test]
fn chosen_skills_are_ranked_and_stamina_is_charted() {
    let mut app = in_lab();
    click_at_once(&mut app, "Rank changes");
    click_at_once(&mut app, "Choose skills…");
    app.type_over("change of gear");
    app.click("Change of Gear");
    app.click("Close");
    assert!(app.sees("100 races, 7 ways") && app.sees("With Change of Gear") && app.sees("With +100 wit"));
    app.click("Stamina needed");
    assert!(app.sees("NEEDED FOR 95%") && app.sees("Full spurt with 2000 stamina"));
}

#[test]
fn a_what_if_shows_both_ways_and_plays_with_the_ghost() {
    let mut app = short_race();
    let original = app.get::<Stage>().timeline().clone();
    app.open(Workspace::WhatIf);
    assert!(app.sees("Change something on the left"));
    app.click("1st: ");
    app.click("Awful");
    assert!(app.sees("The races part at") && app.sees("LAST 600"));
    app.click("Watch with the ghost");
    let stage = app.get::<Stage>();
    assert!(stage.ghost() == Some(&original) && stage.timeline().frames != original.frames);
    assert_eq!(place_of_followed(&app, &original).1, 1);

    app.open(Workspace::WhatIf);
    assert!(app.sees("The races part at"), "the question outlives the viewing");
    app.click("Reset");
    assert!(app.sees("0.00 at the line"));
}

#[test]
fn a_host_seals_broadcasts_reveals_and_verifies() {
    let mut app = short_race();
    app.get_mut::<Draft>().runners[0].gate = Some(1);
    app.open(Workspace::Host);
    app.click("One race");
    app.click("Draw the secret");
    assert!(!app.sees("Lock this field"));
    app.click("Leave the gates to the draw");
    app.click("Lock this field");
    app.click("Such as: dice");
    app.type_over("4 2 6");
    app.click("Start the broadcast");

    app.wait(2.0);
    app.seek(1000.0);
    assert!(
        app.time() < 3.0
            && app.get::<Stage>().race().is_none()
            && app.get::<Stage>().timeline().outcome.is_none()
    );
    app.open(Workspace::WhatIf);
    assert!(app.sees("A sealed race is on"));
    app.open(Workspace::Host);
    assert!(!app.sees("Reveal the seed") && !app.sees("SECRET SEED"));

    let mut after_a_crash = app.another_copy();
    after_a_crash.open(Workspace::Host);
    assert!(
        after_a_crash.sees("4 2 6")
            && after_a_crash.sees("Broadcast again")
            && !after_a_crash.sees("Reveal the seed")
    );

    app.click("Back to the broadcast");
    app.get_mut::<View>().panels_hidden = true;
    while app.get::<Stage>().is_sealed() {
        assert!(app.get::<PlayHead>().playing && app.time() < 60.0);
        app.app.step_undrawn(std::time::Duration::from_millis(200));
    }
    app.get_mut::<View>().panels_hidden = false;
    app.settle();
    app.open(Workspace::Host);
    app.click("Reveal the seed");
    let seed = app.get::<Stage>().race().unwrap().proof().unwrap().secret_seed.to_string();
    assert!(app.sees(&seed[..32]) && app.sees("550"));
    app.click("Verify");
    app.click("Check it");
    assert!(app.sees("Self-consistent") && !app.sees("Not sealed"));
    app.click("Public value …");
    app.type_over("Public value 6 6 6");
    app.click("Check it");
    assert!(app.sees("Not verified") && app.sees("These do not match: seed"));
}

#[test]
fn races_in_which_a_change_makes_no_difference_are_no_gain() {
    let mut app = in_lab();
    let twin = samples::umalator_runner();
    app.paste(samples::link(&json!({"courseId": 10101, "uma1": twin, "uma2": twin})));
    let ties = app.find("No difference");
    assert!(ties.width() < 60.0 && !app.sees("0.00 to 0.01 lengths"), "{ties:?}");
}
