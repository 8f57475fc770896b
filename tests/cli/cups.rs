//! `cup`, from the host's side and an entrant's. Each command is a new process, so each step is read from disk.

use crate::sandbox::Sandbox;

fn code(entrant: &Sandbox, card: &str, row: usize, name: &str) -> String {
    entrant.ok(&format!("cup entry {card} --runner {row} --name '{name}'")).trim().to_owned()
}

#[test]
fn a_club_runs_heats_into_a_final_and_an_entrant_verifies_it_from_the_chat() {
    for card in ["demo.ron", "demo-classic.ron"] {
        let (host, mika) = (Sandbox::default(), Sandbox::default());
        let mut chat = host.ok(&format!("cup new 'Spring Cup' --card {card} --field-size 4 --purse 1000"));
        let hers = code(&mika, card, 1, "Mika");
        let others = (2..=7).map(|row| {
            format!("[12:0{row}] here is mine {} good luck\n", code(&mika, card, row, &format!("=Fan {row}")))
        });
        host.write("chat.txt", others.collect::<String>());
        assert_eq!(
            host.json(&format!("cup add 'spring cup' chat.txt {hers}"))["admitted"].as_array().unwrap().len(),
            7
        );
        assert!(host.error("cup run 'Spring Cup' --public 1").contains("still open"));
        chat += &host.ok("cup close 'Spring Cup' --save spring.cup");
        mika.write("closed.cup", host.read("spring.cup"));
        assert!(host.error("cup withdraw 'Spring Cup' Mika").contains("closed"));

        chat += &host.ok("cup run 'Spring Cup' --public 'dice 4'");
        assert!(host.error("cup run 'Spring Cup' --public 'Dice 4'").contains("went off with"));
        assert_eq!(
            host.json("cup show 'Spring Cup'")["rounds"],
            serde_json::json!([]),
            "no result before the reveal"
        );
        chat += &host.ok("cup reveal 'Spring Cup' --save spring.cup");
        assert!(host.error("cup run 'Spring Cup' --public 'dice 4'").contains("each round takes a new one"));
        chat += &host.ok("cup run 'Spring Cup' --public 'dice 6'");
        assert!(host.error("cup reveal 'Spring Cup' --save demo.ron").contains("demo.ron"));
        chat += &host.ok("cup reveal 'Spring Cup' --save spring.cup");
        assert!(host.error("cup run 'Spring Cup' --public 'dice 1'").contains("over"));

        mika.write("spring.cup", host.read("spring.cup"));
        mika.write("chat.txt", &chat);
        let said =
            mika.ok(&format!("verify spring.cup --messages chat.txt --lock closed.cup --entry {hers}"));
        assert!(
            ["Verified: ", "Mika's is as she sent it", "Heat "].iter().all(|part| said.contains(part)),
            "{said}"
        );
        assert!(mika.ok("verify spring.cup").contains("Only self-consistency"));
        assert!(mika.error("verify closed.cup --messages chat.txt").contains("seed"));
        let changed = code(&mika, card, 2, "Mika");
        assert!(
            mika.error(&format!("verify spring.cup --entry {changed}")).contains("do not match: entries")
        );

        let table = mika.json("cup show spring.cup --csv table.csv");
        let last = mika.json("cup replay spring.cup --save final.furlong");
        assert_eq!(last["result_hash"], table["rounds"][1]["races"][0]["result_hash"]);
        let winner = last["runners"].as_array().unwrap().iter().find(|runner| runner["place"] == 1).unwrap();
        assert_eq!(
            (&winner["name"], &winner["prize"]),
            (&table["standings"][0]["runners"][0], &table["standings"][0]["score"])
        );
        mika.ok(&format!("verify final.furlong --lock {}", table["rounds"][1]["races"][0]["lock"]));
        assert!(mika.read("table.csv").contains(",'=Fan 2,") && mika.read("table.csv").lines().count() == 8);
        mika.ok("cup show spring.cup --csv table.csv");
        assert!(!host.home().join("stable").exists(), "entries belong to the cup");
    }
}

#[test]
fn a_refusal_says_why_and_stops_no_other_entry() {
    let host = Sandbox::default();
    host.ok("cup new Small --course 10606 --cap 2000 --cap speed=900 --bar 'Jack Rabbit'");
    assert!(host.error("cup new SMALL --course 10606").contains("already have"));
    let runner = |speed, skills| {
        format!(
            r#"(course: "10606", runners: [(name: "Ash", style: pace, skills: [{skills}],
            stats: (speed: {speed}, stamina: 500, power: 500, guts: 500, wit: 500))])"#
        )
    };
    host.write("entries/Ren.ron", runner(900, ""));
    host.write("entries/Sora.ron", runner(901, "\"Jack Rabbit\""));
    host.write("entries/notes.txt", "furlong-entry1:H4sIAAAA");
    let horse = code(&host, "demo-classic.ron", 1, "Tom");
    let said = host.error(&format!("cup add Small entries {horse}"));
    for part in [
        "Sora: Ash's speed is 901, over the cap of 900",
        "Jack Rabbit, which is barred",
        "notes.txt, line 1",
        "not an uma",
    ] {
        assert!(said.contains(part), "{said}");
    }
    assert_eq!(host.json("cup show Small")["standings"].as_array().unwrap().len(), 1);
    assert!(host.error("cup close Small").contains("two entrants"));
    assert!(host.error("cup close Smal").contains("yours are Small"));
}

#[test]
fn the_winner_of_a_photo_finish_is_marked() {
    let sandbox = Sandbox::default();
    let setup = furlong_formats::Card::parse(&sandbox.read("demo-classic.ron")).unwrap();
    let race =
        furlong_engine::Prepared::new(&setup.lock(&furlong_formats::SkillBook::builtin()).unwrap().locked)
            .unwrap();
    for is_photo in [true, false] {
        let seed = (0..1000).find(|&seed| race.run(&seed.into()).photo_finish_winner().is_some() == is_photo);
        let line = format!("run demo-classic.ron --seed {}", seed.unwrap());
        assert_eq!(sandbox.ok(&line).contains("By a Nose"), is_photo);
    }
}
