//! Cups: entries, the three formats, and verifying their files.

use std::collections::BTreeSet;

use furlong_engine::{Digest, Ground, Rules, Stats, Style, Tactic};
use furlong_formats::cup::*;
use furlong_formats::look::{Appearance, Rgb};
use furlong_formats::verify::{Part, Published, Verifiable, Verification};
use furlong_formats::{Card, Entry, Home, Hosted, Opened, Origin, SkillBook, open_text};
use tempfile::TempDir;

use crate::assert_says;

const COURSE: &str = "bramblewick-800";

fn book() -> SkillBook {
    SkillBook::builtin()
}

fn runner(rules: Rules, number: usize) -> Entry {
    let name = format!("Runner {number}");
    if rules == Rules::Classic {
        return Entry::horse(name, 70 + (number % 25) as u8, Tactic::Stalker);
    }
    let stats = Stats { speed: 800 + number as u16, stamina: 600, power: 700, guts: 400, wit: 600 };
    Entry { skills: vec!["Jack Rabbit".parse().unwrap()], ..Entry::uma(name, Style::Pace, stats) }
}

fn terms(format: Format, rules: Rules) -> Terms {
    let card = Card { rules, ..Card::new(COURSE, (500..504).map(|number| runner(rules, number)).collect()) };
    Terms { field_size: 6, ..Terms::new("Test Cup", format, &card, &book()).unwrap() }
}

fn entry(terms: &Terms, number: usize) -> CupEntry {
    let team = (0..terms.limits.team_size).map(|place| runner(terms.rules, 3 * number + place));
    CupEntry::new(&format!("Entrant {number}"), &team.collect::<Vec<_>>(), &book()).unwrap()
}

/// Runs a whole cup, opening it afresh for each step. Gives it with all that its host posted.
fn hosted(terms: Terms, entries: Vec<CupEntry>) -> (Cup, String) {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path());
    let mut messages = vec![HostedCup::create(&home, terms).unwrap().message()];
    let reopened = || HostedCup::open(&home, "test cup").unwrap();
    let intake = reopened().admit(entries.into_iter().map(Ok).collect(), &book()).unwrap();
    assert_eq!(intake.refused, [""; 0]);
    while reopened().step() != Step::Over {
        let mut host = reopened();
        match host.step() {
            Step::Entries => host.close(),
            Step::Run => host.start(&format!("dice {}", messages.len())),
            _ => host.reveal(),
        }
        .unwrap();
        assert_eq!(host.message(), reopened().message());
        messages.push(host.message());
    }
    assert!(messages.iter().all(|message| message.encode_utf16().count() <= MESSAGE_CHARACTERS));
    (reopened().cup().clone(), messages.join("\nwell done!\n"))
}

fn run(terms: Terms, entrants: usize) -> (Cup, String) {
    let entries = (0..entrants).map(|number| entry(&terms, number)).collect();
    hosted(terms, entries)
}

fn verified(cup: &Cup, published: &Published) -> Verification {
    let file = Verifiable::try_from(open_text(&serde_json::to_string(cup).unwrap()).unwrap()).unwrap();
    file.verify(published, &book())
}

#[test]
fn every_format_runs_under_both_rules_alone_and_in_teams_and_verifies_from_its_messages() {
    for format in [Format::Heats, Format::League, Format::Trial] {
        for (rules, team_size) in [(Rules::Uma, 1), (Rules::Uma, 3), (Rules::Classic, 1), (Rules::Classic, 2)]
        {
            let mut terms = terms(format, rules);
            terms.limits.team_size = team_size;
            terms.fixtures.push(Fixture::of(&Card::new("10101", Vec::new()), &book()).unwrap());
            let (cup, chat) = run(terms, 7);
            let found = verified(&cup, &Published::read(&chat).unwrap());
            assert_eq!((found.headline(), &found.differences[..]), ("Verified", &[][..]), "{found:?}");
            assert_eq!(cup.standings().iter().map(|row| row.entrant).collect::<BTreeSet<_>>().len(), 7);
            let last = cup.rounds.len() - 1;
            assert_eq!(cup.race(last, &cup.rounds[last], 0).unwrap().track.course.id, "10101");
        }
    }
}

#[test]
fn any_number_of_entrants_comes_down_to_one_final_in_the_rounds_that_were_committed_to() {
    for field_size in 2..=18 {
        let terms = Terms { field_size, ..terms(Format::Heats, Rules::Classic) };
        for entrants in 2..=MAX_ENTRANTS {
            let schedule = terms.schedule(entrants);
            let (last, heats) = schedule.split_last().unwrap();
            assert!(schedule.len() <= MAX_ROUNDS && last.races == 1 && last.entrants >= 2);
            assert!(
                heats.iter().all(|round| (round.races..round.entrants).contains(&round.going_on.unwrap()))
            );
        }
    }
    let nine = Terms { field_size: 9, ..terms(Format::Heats, Rules::Uma) };
    let sizes = |entrants| nine.schedule(entrants).iter().map(|round| round.entrants).collect::<Vec<_>>();
    assert_eq!([sizes(9), sizes(10), sizes(27), sizes(200)], [&[9][..], &[10, 5], &[27, 9], &[200, 69, 9]]);
}

#[test]
fn the_best_of_each_heat_go_on_and_only_the_final_pays() {
    let (cup, _) = run(Terms { scoring: Scoring::Purse(1000), ..terms(Format::Heats, Rules::Classic) }, 18);
    let entrants = |round: &Round, places: usize| {
        let results = round.races.iter().flat_map(|race| &race.results);
        results.filter(|result| result.place <= places).map(|result| result.entrant).collect::<BTreeSet<_>>()
    };
    assert_eq!(entrants(&cup.rounds[0], 2), entrants(&cup.rounds[1], 6));
    let table = cup.standings();
    assert_eq!(table.iter().map(|row| row.score).take(7).collect::<Vec<_>>(), [550, 200, 120, 70, 40, 20, 0]);
    assert!(table.iter().enumerate().all(|(rank, row)| row.is_out == (rank >= 6)));
}

#[test]
fn a_league_adds_up_points_and_a_namesake_is_told_apart_but_keeps_her_look() {
    let mut terms = Terms { scoring: Scoring::Points(vec![5, 2]), ..terms(Format::League, Rules::Uma) };
    terms.fixtures = vec![terms.fixtures[0].clone(); 3];
    let entries = ["A", "B", "C"].map(|name| CupEntry::new(name, &[runner(Rules::Uma, 1)], &book()).unwrap());
    let (cup, _) = hosted(terms, entries.into());
    let table = cup.standings();
    let earned = |row: &Standing| row.places.iter().map(|&place| [5, 2, 0][place - 1]).sum::<u64>();
    assert!(table.iter().all(|row| row.score == earned(row) && row.places.len() == 3));
    assert!(table.is_sorted_by(|above, below| above.score >= below.score));

    let race = cup.race(0, &cup.rounds[0], 0).unwrap();
    let names: BTreeSet<_> = race.timeline.starters.iter().map(|starter| starter.name.as_str()).collect();
    assert_eq!(names, ["Runner 1 (A)", "Runner 1 (B)", "Runner 1 (C)"].into());
    assert_eq!(race.appearances(&book()), [Appearance::named("Runner 1"); 3]);
}

#[test]
fn in_a_trial_everyone_meets_the_same_field_with_the_same_luck() {
    let terms = terms(Format::Trial, Rules::Uma);
    let twin = CupEntry { entrant: "Twin".into(), ..entry(&terms, 0) };
    let (cup, _) = hosted(terms.clone(), vec![entry(&terms, 0), twin, entry(&terms, 300)]);
    let luck = |race| {
        let run = cup.race(0, &cup.rounds[0], race).unwrap();
        let Origin::Simulation { setup, seed, .. } = run.origin else { unreachable!() };
        let starts = run.timeline.outcome.unwrap().runners;
        let starts: Vec<_> =
            starts.iter().map(|runner| (runner.entry, runner.gate, runner.start_delay)).collect();
        (seed, starts, setup.card.runners[1..].to_vec())
    };
    assert!(luck(0) == luck(1) && luck(1) == luck(2));
    let table = cup.standings();
    assert_eq!(
        table.iter().map(|row| (row.places[0], row.score)).collect::<Vec<_>>(),
        [(1, 10), (2, 6), (3, 4)]
    );
    assert!(table[0].entrant == 2 && table[0].time < table[1].time && table[1].time == table[2].time);
}

#[test]
fn tampering_with_each_part_fails_and_is_named() {
    let mut terms = terms(Format::Heats, Rules::Uma);
    terms.limits.caps.insert(Cap::Speed, 900);
    let (cup, chat) = run(terms, 9);
    use Part::*;
    let changes: [(&str, Part, fn(&mut Cup)); 19] = [
        ("points table", Fingerprint, |cup| cup.terms.scoring = Scoring::Points(vec![1])),
        ("ground", Fingerprint, |cup| cup.terms.fixtures[0].conditions.ground = Ground::Heavy),
        ("course", Fingerprint, |cup| {
            cup.terms.fixtures[0].track = furlong_track::builtin("10101").unwrap().into()
        }),
        ("limits", Fingerprint, |cup| cup.terms.limits.caps.clear()),
        ("secret seed", Fingerprint, |cup| cup.rounds[1].secret_seed.0[0] ^= 1),
        ("a stat", Lock, |cup| cup.entries[3].runners[0].stats.as_mut().unwrap().guts += 1),
        ("an owner", Lock, |cup| cup.entries[3].entrant.push('!')),
        ("a look", Lock, |cup| cup.entries[3].runners[0].look.hair = Some(Rgb::hex(1))),
        ("a skill", Lock, |cup| cup.skills[0].wit_check ^= true),
        ("lock", Lock, |cup| cup.lock = Some(Digest([0; 32]))),
        ("over the cap", Entries, |cup| cup.entries[3].runners[0].stats.as_mut().unwrap().speed = 901),
        ("public value", Result, |cup| cup.rounds[1].public.push('!')),
        ("heats", Draws, |cup| cup.rounds[0].races.swap(0, 1)),
        ("gate", Draws, |cup| cup.rounds[0].races[1].results[0].runners[0].gate += 1),
        ("an extra round", Draws, |cup| cup.rounds.push(cup.rounds[1].clone())),
        ("place", Result, |cup| cup.rounds[1].races[0].results[0].place += 1),
        ("time", Result, |cup| cup.rounds[0].races[0].results[0].runners[0].time /= 2),
        ("photo", Result, |cup| cup.rounds[0].races[0].results[0].runners[0].by_a_nose ^= true),
        ("points", Points, |cup| cup.rounds[1].races[0].results[2].score += 1),
    ];
    for (what, part, change) in changes {
        let mut changed = cup.clone();
        change(&mut changed);
        let found = verified(&changed, &Published::default());
        assert!(!found.verified && found.failed_parts().any(|failed| failed == part), "{what}: {found:?}");
    }

    // A whole other cup agrees with itself, and so does one cut short. What was posted catches both.
    let published = Published::read(&chat).unwrap();
    let (other, other_chat) = run(cup.terms.clone(), 9);
    let mut cut = cup.clone();
    cut.rounds.pop();
    for (changed, parts) in [(&other, &[Fingerprint, Lock, Result][..]), (&cut, &[Seed, Result])] {
        assert_eq!(verified(changed, &Published::default()).headline(), "Self-consistent");
        assert_eq!(verified(changed, &published).failed_parts().collect::<Vec<_>>(), parts);
    }
    assert_says(&Published::read(&format!("{chat}\n{other_chat}")).unwrap_err().to_string(), &["both"]);
}

#[test]
fn a_file_whose_rounds_do_not_fit_its_entries_is_refused() {
    let (cup, _) = run(terms(Format::League, Rules::Classic), 3);
    let changes: [fn(&mut Cup); 7] = [
        |cup| cup.rounds[0].races[0].results[0].entrant = 3,
        |cup| cup.rounds[0].races[0].results[0].runners.clear(),
        |cup| cup.rounds[0].races[0].results[0].place = 0,
        |cup| cup.terms.limits.team_size = 0,
        |cup| cup.terms.fixtures.clear(),
        |cup| cup.lock = None,
        |cup| cup.entries[0].entrant.push('\u{1b}'),
    ];
    for change in changes {
        let mut changed = cup.clone();
        change(&mut changed);
        let read = open_text(&serde_json::to_string(&changed).unwrap());
        assert_says(&read.unwrap_err().to_string(), &["damaged"]);
    }
}

#[test]
fn codes_are_found_in_any_chat_and_a_bad_one_spoils_no_other() {
    let terms = terms(Format::Heats, Rules::Uma);
    let mut entries = [0, 1, 2].map(|number| entry(&terms, number));
    entries[1].runners[0].look.hair = Some(Rgb::hex(0x12_34_56));
    let [one, two, three] = entries.each_ref().map(|entry| entry.code().unwrap());
    let (start, rest) = two.split_at(50);
    let chat = format!(
        "\u{feff}Mika: `{one}`, thanks\r\n> {start}\r\n> {rest} good luck all\n{}\n{three}furlong-entry2:AAAA",
        &one[..one.len() - 20]
    );
    let chat = chat + "\n```\n(the host's invitation)\n```";
    let Ok(Opened::Hosted(Hosted::Entries(chat))) = open_text(&chat) else { panic!("no entries") };
    let (good, bad): (Vec<_>, Vec<_>) = read_codes(&chat).partition(Result::is_ok);
    assert_eq!(good.into_iter().flatten().collect::<Vec<_>>(), entries);
    let bad: Vec<String> = bad.into_iter().map(|code| code.unwrap_err().to_string()).collect();
    assert_says(&bad[0], &["line 4", "cut short"]);
    assert_says(&bad[1], &["line 5", "version 2"]);
}

#[test]
fn a_team_far_beyond_any_in_the_game_fits_in_a_message() {
    let noise = |of: (usize, usize)| u32::from_le_bytes(*Digest::of(&of).0.first_chunk().unwrap());
    let name = |seed, length| {
        (0..length).filter_map(|at| char::from_u32(0x4E00 + noise((seed, at)) % 9000)).collect::<String>()
    };
    let runners = [0, 1, 2].map(|row| {
        let mut runner = Entry { name: name(row, 18), character: Some(1001), ..runner(Rules::Uma, row) };
        runner.aptitudes = furlong_formats::CardAptitudes::of_sheet([furlong_engine::Aptitude::B; 10]);
        runner.look = Appearance::named(&name(row, 3)).changes_from(Appearance::named(&name(row, 4)));
        (0..40).for_each(|skill| runner.add_skill(200_001 + noise((row, skill + 99)) % 3000, 1));
        runner.add_skill(100_011, 5);
        runner
    });
    let entry = CupEntry::new(&name(7, NAME_CHARACTERS), &runners, &book()).unwrap();
    let code = entry.code().unwrap();
    assert!(code.len() <= MESSAGE_CHARACTERS && read_codes(&code).next().unwrap().unwrap() == entry);
    println!("{} characters", code.len());
}

#[test]
fn each_limit_refuses_with_its_reason_and_two_windows_lose_no_entry() {
    let folder = TempDir::new().unwrap();
    let mut terms = terms(Format::Heats, Rules::Uma);
    terms.limits.caps = [(Cap::Stat, 1000), (Cap::Total, 3200), (Cap::Skills, 2)].into();
    terms.limits.bar(&"Mudlark".parse().unwrap(), &book()).unwrap();
    let home = Home::at(folder.path());
    let mut first = HostedCup::create(&home, terms.clone()).unwrap();
    HostedCup::open(&home, "Test Cup").unwrap().admit(vec![Ok(entry(&terms, 0))], &book()).unwrap();

    let changes: [(&str, fn(&mut Vec<Entry>)); 7] = [
        ("one runner each, and this entry has 2", |team| team.push(team[0].clone())),
        ("wit is 1001, over the cap of 1000", |team| team[0].stats.as_mut().unwrap().wit = 1001),
        ("stat total is 3201", |team| team[0].stats.as_mut().unwrap().guts = 500),
        ("skill count is 3", |team| {
            team[0].skills.extend(["Clockwise", "Widdershins"].map(|name| name.parse().unwrap()))
        }),
        ("Mudlark, which is barred", |team| team[0].skills.push("Mudlark".parse().unwrap())),
        ("Jack Rabbit more than once", |team| team[0].skills.extend_from_within(..)),
        ("unknown skill: 200331", |team| team[0].add_skill(200_331, 1)),
    ];
    for (reason, change) in changes {
        let mut team = vec![runner(Rules::Uma, 1)];
        change(&mut team);
        let intake = first.admit(vec![CupEntry::new("Sora", &team, &book())], &book()).unwrap();
        assert_says(&intake.refused.concat(), &["Sora: ", reason]);
    }
    let impostor = CupEntry { entrant: "ENTRANT 0".into(), ..entry(&terms, 5) };
    let intake = first.admit([entry(&terms, 0), impostor, entry(&terms, 1)].map(Ok).into(), &book()).unwrap();
    assert_eq!(intake.words(), "1 entered, 1 already in, 1 refused.");
    assert_eq!(first.cup().entries, [entry(&terms, 0), entry(&terms, 1)]);

    let mut home_made = runner(Rules::Uma, 1);
    home_made.add_skill(1500, 1);
    assert_says(
        &CupEntry::new("Sora", &[home_made], &book()).unwrap_err().to_string(),
        &["1500", "home-made"],
    );
}

#[test]
fn two_hundred_names_stay_text_in_every_message_and_table() {
    let terms = Terms { field_size: 9, ..terms(Format::Heats, Rules::Classic) };
    let named = |number| CupEntry { entrant: format!("=1+{number} ``` @everyone"), ..entry(&terms, number) };
    let (cup, chat) = hosted(terms.clone(), (0..200).map(named).collect());
    let outside_code: String = chat.split("```").step_by(2).collect();
    assert!(
        chat.contains("@everyone") && !outside_code.contains('@') && chat.contains("more, in the cup's file")
    );
    let csv = cup.standings_csv().into_string();
    assert_eq!((csv.matches(",'=1+").count(), csv.matches(",=").count()), (200, 0));
    assert_eq!(verified(&cup, &Published::read(&chat).unwrap()).headline(), "Verified");
}

#[test]
fn no_figure_in_a_cups_file_can_be_changed_unnoticed_or_make_a_reader_panic() {
    let (cup, _) = run(Terms { field_size: 2, ..terms(Format::Heats, Rules::Uma) }, 3);
    let text = serde_json::to_string(&cup).unwrap();
    let is_start =
        |&at: &usize| text.as_bytes()[at].is_ascii_digit() && b":[,".contains(&text.as_bytes()[at - 1]);
    for (round, start) in (1..text.len()).filter(is_start).enumerate() {
        let end = start + text[start..].find(|sign: char| !sign.is_ascii_digit()).unwrap();
        let other = ["0", "1", "3", "255", "99999999999999999"][round % 5];
        let changed = format!("{}{other}{}", &text[..start], &text[end..]);
        if let (true, Ok(Opened::Hosted(Hosted::Cup(read)))) = (changed != text, open_text(&changed)) {
            assert!(!read.message().is_empty() && !read.standings_csv().into_string().is_empty());
            assert!(!verified(&read, &Published::default()).verified, "{}", &changed[start - 12..]);
        }
    }
}

/// Files of the release that brought cups. They are never made again, whatever becomes of the rules.
#[test]
fn version_1_of_a_cup_an_entry_and_a_held_race_open_whole() {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let cup = Cup::open(&samples.join("v1.cup")).unwrap();
    let entries = read_entries(&samples.join("v1-entries.txt"), &book());
    let [uma, horse]: [CupEntry; 2] = entries.into_iter().flatten().collect::<Vec<_>>().try_into().unwrap();
    assert!(cup.entries[0] == uma && horse.runners[0].potential == Some(95));
    assert_eq!((cup.fingerprint_hash(), Some(cup.lock_hash())), (cup.fingerprint, cup.lock));
    let table = cup.standings();
    assert_eq!(
        table.iter().map(|row| (row.score, row.is_out)).collect::<Vec<_>>(),
        [(550, false), (200, false), (0, true)]
    );

    let folder = TempDir::new().unwrap();
    let host =
        furlong_formats::seal::Host::open(&samples.join("v1.secret"), &Home::at(folder.path())).unwrap();
    assert_eq!(host.public(1).unwrap().as_deref(), Some("dice 4 2 6"));
}
