//! A club's cup, from the entries to the verified standings.

use furlong::viewer::stage::{Draft, PlayHead, Stage, View, Workspace};
use furlong_formats::cup::{CupEntry, HostedCup};
use furlong_formats::{Card, Home, Race, SkillBook};

use crate::harness::Harness;

fn short_race() -> Race {
    let card = Card { course: "bramblewick-800".into(), ..Card::demo() };
    Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap()
}

/// Clicks a button, and gives what it copied as a line of a chat.
fn copied(app: &mut Harness, button: &str) -> String {
    app.copy_with(button) + "\n"
}

fn fill(app: &mut Harness, hint: &str, text: &str) {
    app.click(hint);
    app.type_over(text);
}

fn watch_to_the_end(app: &mut Harness) {
    app.get_mut::<View>().panels_hidden = true;
    for _ in 0..1000 {
        if app.get::<Stage>().is_sealed() {
            app.app.step_undrawn(std::time::Duration::from_millis(200));
        }
    }
    app.get_mut::<View>().panels_hidden = false;
    app.get_mut::<PlayHead>().playing = false;
    app.seek(1000.0);
}

/// Opens a cup and closes it with ten entrants. Gives the invitation, and Mika's code.
fn take_entries(host: &mut Harness, mika: &mut Harness) -> (String, String) {
    let runners = Card::demo().runners;
    host.open(Workspace::Host);
    fill(host, "Its name", "Spring Cup");
    host.click("Add a course");
    host.type_over("bramblewick-1000");
    host.press(egui::Key::Enter);
    assert!(host.sees("Final: Bramblewick turf 1000") && host.sees("24 entrants in 3 races; 9 go on"));
    host.click("Cap the number of her skills");
    host.click("Open the cup");
    let chat = copied(host, "Copy");
    assert!(chat.contains("12 skills at most") && !host.sees(chat.split_whitespace().nth_back(1).unwrap()));

    mika.open(Workspace::Host);
    mika.click("Enter");
    mika.click(&runners[0].name);
    fill(mika, "The name that you enter under", "Mika");
    let hers = copied(mika, "Copy your code");
    let code = |name: &str, team| CupEntry::new(name, team, &SkillBook::builtin()).unwrap().code().unwrap();
    let others: String =
        (1..9).map(|row| format!("mine: {}\n", code(&format!("Fan {row}"), &runners[row..=row]))).collect();
    host.paste(format!("{hers}{others}{}", code("Greedy", &runners[..2])));
    let file = host.home().join("Sora.ron");
    Card::new("10606", runners[4..5].to_vec()).save(&file).unwrap();
    host.drop_file(file);
    assert!(host.sees("Entrants (10)") && host.sees("Greedy: this cup takes one runner each"));
    assert!(host.get::<Draft>().runners.len() == 9 && !host.home().join("stable").exists());
    host.click("Close entries");
    host.click("Close them");
    (chat, hers)
}

#[test]
fn a_cup_goes_from_entries_to_verified_standings_and_survives_closing_the_app() {
    let (mut host, mut mika) = (Harness::showing(short_race()), Harness::new());
    let (mut chat, hers) = take_entries(&mut host, &mut mika);

    let mut host = host.another_copy();
    host.open(Workspace::Host);
    chat += &copied(&mut host, "Copy");
    fill(&mut host, "Such as: dice", "dice 4 2 6");
    host.click("Draw: Heats");
    chat += &copied(&mut host, "Copy");
    assert!(host.sees("Heat 2") && !host.sees("1st"));
    host.click("Broadcast Heat 1");
    assert!(host.get::<Stage>().is_sealed() && host.sees("SPRING CUP: HEAT 1") && !host.sees("Next: Heat 2"));
    watch_to_the_end(&mut host);
    assert!(host.sees("SPRING CUP: STANDINGS") && host.sees("Heat 1, place 5") && !host.sees("through"));
    host.click("Next: Heat 2");
    assert!(host.get::<Stage>().is_sealed() && host.sees("SPRING CUP: HEAT 2"));

    let mut host = host.another_copy();
    host.open(Workspace::Host);
    assert!(host.sees("dice 4 2 6") && !host.sees("1st"));
    host.click("Skip to the results");
    assert!(host.sees("through") && host.sees("out in heats"));
    chat += &copied(&mut host, "Copy");
    fill(&mut host, "Such as: dice", "dice 1 1 5");
    host.click("Draw: Final");
    chat += &copied(&mut host, "Copy");
    host.click("Broadcast Final");
    watch_to_the_end(&mut host);
    let timeline = host.get::<Stage>().timeline();
    let winner = timeline.starters[timeline.outcome.as_ref().unwrap().finishing_order()[0]].name.clone();
    host.click("Back to the cup");
    host.click("Reveal the results");
    chat += &copied(&mut host, "Copy");

    let mut cup = HostedCup::open(&Home::at(host.home()), "Spring Cup").unwrap().cup().clone();
    let champion = cup.entries[cup.standings()[0].entrant].clone();
    assert!(
        winner.starts_with(&champion.runners[0].name) && host.sees(&format!("{} wins", champion.entrant))
    );
    let file = mika.home().join("spring.cup");
    cup.save(&file).unwrap();
    mika.drop_file(&file);
    assert!(mika.sees("Self-consistent") && mika.sees("10 points"));
    mika.click("Public value …");
    mika.paste(chat + &hers);
    mika.click("Check it");
    assert!(mika.sees("Verified") && mika.sees("Mika's is as she sent it") && !mika.sees("Verified in part"));

    cup.rounds[1].races[0].results[0].score += 1;
    cup.save(&file).unwrap();
    mika.drop_file(&file);
    assert!(mika.sees("Not verified") && mika.sees("These do not match: points"));
    assert_eq!([host.errors(), mika.errors()], [[""; 0]; 2]);
}

#[test]
fn a_round_is_drawn_in_the_background() {
    let mut host = Harness::showing(short_race());
    take_entries(&mut host, &mut Harness::new());
    fill(&mut host, "Such as: dice", "dice 4 2 6");
    let button = host.find("Draw: Heats").center();
    host.drag_without_settling(button, button);
    assert!(host.sees("Next: Heats"), "the frame of the click must not wait for the round");
    host.settle();
    assert!(host.sees("Heats: the draw is made") && !host.sees("Working") && host.errors().is_empty());
}
