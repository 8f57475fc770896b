//! A club's cup, from the entries to the verified standings.

use egui::Event;
use furlong::viewer::stage::{Draft, Egui, PlayHead, Stage, View, Workspace};
use furlong_formats::cup::{CupEntry, HostedCup};
use furlong_formats::{Card, Home, Race, SkillBook};

use crate::harness::Harness;

fn short_race() -> Race {
    let card = Card { course: "bramblewick-800".into(), ..Card::demo() };
    Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap()
}

#[derive(Default)]
struct Clipboard(String);

impl egui::Plugin for Clipboard {
    fn debug_name(&self) -> &'static str {
        "clipboard"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.0.clone_from(text);
            }
        }
    }
}

/// Clicks a button, and gives what it copied as a line of a chat.
fn copied(app: &mut Harness, button: &str) -> String {
    app.get::<Egui>().add_plugin(Clipboard::default());
    app.click(button);
    app.get::<Egui>().with_plugin(|clipboard: &mut Clipboard| std::mem::take(&mut clipboard.0)).unwrap()
        + "\n"
}

fn fill(app: &mut Harness, hint: &str, text: &str) {
    app.click(hint);
    app.type_over(text);
}

fn paste(app: &mut Harness, text: &str) {
    app.input([Event::Paste(text.to_owned())]);
    app.settle();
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

#[test]
fn a_cup_goes_from_entries_to_verified_standings_and_survives_closing_the_app() {
    let (mut host, mut mika) = (Harness::showing(short_race()), Harness::new());
    let runners = Card::demo().runners;
    host.open(Workspace::Host);
    fill(&mut host, "Its name", "Spring Cup");
    host.click("Add a course");
    host.type_over("bramblewick-1000");
    host.press(egui::Key::Enter);
    assert!(host.sees("Final: Bramblewick turf 1000") && host.sees("24 entrants in 3 races; 9 go on"));
    host.click("Cap the number of her skills");
    host.click("Open the cup");
    let mut chat = copied(&mut host, "Copy");
    assert!(chat.contains("12 skills at most") && !host.sees(chat.split_whitespace().nth_back(1).unwrap()));

    mika.open(Workspace::Host);
    mika.click("Enter");
    mika.click(&runners[0].name);
    fill(&mut mika, "The name that you enter under", "Mika");
    let hers = copied(&mut mika, "Copy your code");
    let code = |name: &str, team| CupEntry::new(name, team, &SkillBook::builtin()).unwrap().code().unwrap();
    let others: String =
        (1..9).map(|row| format!("mine: {}\n", code(&format!("Fan {row}"), &runners[row..=row]))).collect();
    paste(&mut host, &format!("{hers}{others}{}", code("Greedy", &runners[..2])));
    let file = host.home().join("Sora.ron");
    Card::new("10606", runners[4..5].to_vec()).save(&file).unwrap();
    host.drop_file(file);
    assert!(host.sees("Entrants (10)") && host.sees("Greedy: this cup takes one runner each"));
    assert!(host.get::<Draft>().runners.len() == 9 && !host.home().join("stable").exists());
    host.click("Close entries");
    host.click("Close them");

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
    paste(&mut mika, &(chat + &hers));
    mika.click("Check it");
    assert!(mika.sees("Verified") && mika.sees("Mika's is as she sent it") && !mika.sees("Verified in part"));

    cup.rounds[1].races[0].results[0].score += 1;
    cup.save(&file).unwrap();
    mika.drop_file(&file);
    assert!(mika.sees("Not verified") && mika.sees("These do not match: points"));
    assert_eq!([host.errors(), mika.errors()], [[""; 0]; 2]);
}
