use furlong_engine::{Aptitude, Field, Ride, Runner, Style};
use furlong_formats::{Card, Change, Error, Opened, Setup, SkillBook, open};

use crate::{assert_says, card, locked, refusal, shared};

const RON: &str = r#"(
    course: "10606",
    ground: soft,
    runners: [
        (
            name: "Ada",
            gate: 1,
            style: late,
            stats: (speed: 1200, stamina: 900, power: 1000, guts: 500, wit: 700),
            aptitudes: (distance: S, surface: A, style: B),
            skills: [201, 402],
            skill_levels: {201: 3},
        ),
        (name: "Bea", gate: 2, style: front, mood: great, stats: (speed: 800, stamina: 800, power: 800, guts: 400, wit: 400)),
    ],
)"#;

const JSON: &str = r#"{
  "course": "10606",
  "ground": "soft",
  "runners": [
    {
      "name": "Ada",
      "gate": 1,
      "stats": {"speed": 1200, "stamina": 900, "power": 1000, "guts": 500, "wit": 700},
      "aptitudes": {"distance": "S", "surface": "A", "style": "B"},
      "skills": [201, 402],
      "skill_levels": {"201": 3},
      "style": "late"
    },
    {"name": "Bea", "gate": 2, "style": "front", "mood": "great", "stats": {"speed": 800, "stamina": 800, "power": 800, "guts": 400, "wit": 400}}
  ]
}"#;

#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "the card has no {from}");
    text.replacen(from, to, 1)
}

fn runners(setup: &Setup) -> &[Runner] {
    let Field::Uma(field) = &setup.locked.field else { panic!("a classic field") };
    &field.runners
}

#[test]
fn every_way_of_typing_a_card_locks_to_the_same_race() {
    let clean = locked(RON).locked;
    let ron_edits = [
        ("(", "Card("),
        ("(", "#![enable(implicit_some)]\n// Mine\n("),
        ("gate: 1", "gate: Some(1)"),
        ("gate: 1", "GATE: \" 1 \""),
        ("style: late", "Style: Late"),
        ("style: late", "strategy: \"Late Surger\""),
        ("late", "sashi"),
        ("front", "\"Front Runner\""),
        ("wit: 700", "wisdom: 700.0"),
        ("wit: 700", "wiz: \"700\""),
        ("\"10606\"", "10606"),
        ("\"10606\"", "\"tokyo TURF 2400m\""),
        ("[201, 402]", "[\"rail skimmer\", \"402\"]"),
        ("{201: 3}", "{\"Rail Skimmer\": \"3\"}"),
        ("distance: S", "distance: \"s\""),
        ("(distance: S, surface: A, style: B)", "[S, A, B]"),
        ("(distance: S, surface: A, style: B)", "[G, G, S, G, G, G, B, G, A, G]"),
        ("(distance: S, surface: A, style: B)", "(middle: S, long: G, sashi: B, dirt: G)"),
        ("gate: 1,", "gate: 1, team: None,"),
        (
            "stats: (speed: 800, stamina: 800, power: 800, guts: 400, wit: 400)",
            "spd: 800, stamina: 800, power: 800, guts: 400, Wit: 400",
        ),
        ("(speed: 1200, stamina: 900, power: 1000, guts: 500, wit: 700)", "(1200, 900, 1000, 500, 700)"),
    ];
    let json_edits = [
        ("\"skill_levels\"", "\"skillLevels\""),
        ("\"late\"", "\"SASI\""),
        ("\"gate\": 1", "\"gate\": \"1\", \"team\": null"),
        ("\"gate\": 2", "\"gate\": 2, \"skills\": null"),
    ];
    let mut variants = vec![JSON.to_owned(), JSON.to_uppercase().replace("ADA", "Ada").replace("BEA", "Bea")];
    variants.extend([RON, JSON].map(|text| format!("\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n"))));
    variants.extend([
        format!("```ron\n{RON}\n```\n"),
        format!("```{JSON}```"),
        format!("// Mine\n{JSON}"),
        format!("// Mine\n{RON}").replace('\n', "\r"),
        format!("here is my card:\n```json\n{JSON}\n```\nthanks"),
        format!("Try this (my best): {RON} and tell me"),
        format!("see below\n{JSON}\nthanks"),
        format!("{JSON}\nthanks"),
        format!("{RON} what do you think?"),
        format!("[12:01] Bo: mine\n```\n{RON}\n```"),
        edited(JSON, "late", "Ｌａｔｅ"),
    ]);
    variants.extend(ron_edits.map(|(from, to)| edited(RON, from, to)));
    variants.extend(json_edits.map(|(from, to)| edited(JSON, from, to)));
    for variant in variants {
        assert_eq!(locked(&variant).locked, clean, "{variant}");
    }
}

#[test]
fn the_community_words_for_styles_are_understood() {
    let words = [
        ("nige", Style::Front),
        ("Senkou", Style::Pace),
        ("pace chaser", Style::Pace),
        ("OIKOMI", Style::End),
        ("End-Closer", Style::End),
        ("oonige", Style::Runaway),
        ("差し", Style::Late),
    ];
    for (word, style) in words {
        assert_eq!(card(&edited(JSON, "late", word)).runners[0].style, Some(style), "{word}");
    }
}

#[test]
fn a_slip_is_refused_with_its_line_and_the_nearest_match() {
    let slips: &[(&str, &str, &str, &[&str])] = &[
        (RON, "stamina: 900", "stamnia: 900", &["line 9,", "`stamnia`", "Did you mean `stamina`?"]),
        (RON, "style: late,", "style: ltae,", &["line 8,", "Did you mean `late`?"]),
        (RON, "course:", "corse:", &["line 2,", "Did you mean `course`?"]),
        (RON, "402]", "\"Fill the Lugns\"]", &["line 11,", "Did you mean `Fill the Lungs`?"]),
        (RON, "402]", "200331]", &["line 11,", "unknown skill: 200331", "master.mdb"]),
        (RON, "\"10606\"", "\"Tokio turf 2400\"", &["line 2,", "Tokyo turf 2400"]),
        (RON, "gate: 2", "gate: 1", &["line 14,", "Ada and Bea are both in gate 1"]),
        (RON, "gate: 2", "gate: 19", &["line 14,", "Bea: gate 19 is out of range: make it 1 to 18"]),
        (RON, "speed: 1200", "speed: 3001", &["line 9,", "speed 3001 is out of range: make it 1 to 3000"]),
        (RON, "speed: 1200", "speed: -5", &["line 9,", "1 to 3000"]),
        (RON, "speed: 1200", "speed: \"1,200\"", &["line 9,", "plain digits"]),
        (RON, "speed: 1200", "speed: 1.2", &["line 9,", "whole number"]),
        (RON, "speed: 1200, ", "", &["line 9,", "`speed` is missing"]),
        (RON, "gate: 1,", "gate: 1, guts: 5,", &["both inside `stats` and beside it"]),
        (RON, "gate: 1,", "gate: 1", &["line 8,", "a comma is missing"]),
        (RON, "gate: 1,", "gate: 1, Gate: 2,", &["line 7,", "given twice"]),
        (RON, "[201, 402]", "Mudlark", &["line 11,", "a list"]),
        (RON, "{201: 3}", "{201: 11}", &["line 12,", "make it 1 to 10"]),
        (RON, "{201: 3}", "{202: 3}", &["line 12,", "not in her `skills`"]),
        (RON, "{201: 3}", "{201: 3, \"Rail Skimmer\": 4}", &["two levels"]),
        (RON, "style: late,", "", &["line 6,", "Ada: the key `style` is missing"]),
        (RON, "style: late,", "style: late, tactic: closer,", &["line 8,", "`tactic`", "classic"]),
        (RON, "ground: soft", "version: 99", &["update Furlong"]),
        (JSON, "\"late\"", "\"ltae\"", &["line 12,", "Did you mean `late`?"]),
        (JSON, "\"runners\"", "\"runers\"", &["line 4,", "Did you mean `runners`?"]),
        (JSON, "\"wit\": 700", "\"wit\": 70000", &["line 8,", "1 to 3000"]),
        (JSON, "\"S\"", "\"SS\"", &["line 9,", "`SS`", "`distance`"]),
        (JSON, "\"late\"", "\"late\",", &["line 12,", "trailing comma"]),
        (JSON, "\"late\"", "“late”", &["line 12,", "straight double quotes"]),
        (RON, "\"Ada\"", "“Ada”", &["line 6,", "straight double quotes"]),
        (JSON, "\"soft\"", "2", &["line 3,", "firm, good, soft, heavy"]),
        (JSON, "\n  ]\n}", "", &["cut short"]),
    ];
    for (text, from, to, parts) in slips {
        assert_says(&refusal(&edited(text, from, to)), parts);
    }
}

#[test]
fn a_field_has_1_to_18_runners() {
    let field = |size| {
        format!("(course: 10606, runners: [{}])", "(style: pace, stats: (1, 1, 1, 1, 1)),".repeat(size))
    };
    assert_eq!(locked(&field(18)).locked.entries()[17].0, "Runner 18");
    assert_says(&refusal(&field(19)), &["1 to 18 runners", "19"]);
    assert_says(&refusal(&field(0)), &["1 to 18 runners"]);
}

#[test]
fn files_as_windows_programs_save_them_read_alike() {
    let folder = tempfile::tempdir().unwrap();
    let text = edited(JSON, "Ada", "Adé ◎");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let read = |bytes: Vec<u8>| {
        std::fs::write(folder.path().join("card.txt"), bytes).unwrap();
        open(&folder.path().join("card.txt"))
    };
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), format!("\u{feff}{text}").into_bytes()] {
        assert!(matches!(read(bytes), Ok(Opened::Card(opened)) if opened.card == card(&text)));
    }
    let ansi =
        edited(JSON, "Ada", "Ad?").bytes().map(|byte| if byte == b'?' { 0xE9 } else { byte }).collect();
    assert_says(&read(ansi).unwrap_err().to_string(), &["card.txt, line 6", "save it again as UTF-8"]);
}

#[test]
fn what_we_write_reads_back() {
    for original in [card(RON), Card::demo(), card(include_str!("../../../../assets/races/demo-classic.ron"))]
    {
        assert_eq!(card(&original.to_ron()), original);
        assert_eq!(card(&original.to_json()), original);
        assert_eq!(serde_json::from_str::<Card>(&original.to_json()).unwrap(), original);
    }
}

#[test]
fn the_lock_holds_only_the_skills_in_use() {
    assert_eq!(locked(RON).skills().iter().map(|skill| skill.id).collect::<Vec<_>>(), [201, 402]);
    assert_eq!(runners(&locked(RON))[0].skills.iter().map(|skill| skill.level).collect::<Vec<_>>(), [3, 1]);
}

#[test]
fn popularity_follows_strength_around_those_who_state_theirs() {
    let popularity =
        |text: &str| runners(&locked(text)).iter().map(|runner| runner.popularity).collect::<Vec<_>>();
    assert_eq!(popularity(RON), [1, 2]);
    assert_eq!(
        popularity(&edited(
            RON,
            "(speed: 800, stamina: 800, power: 800",
            "(speed: 1600, stamina: 1600, power: 1600"
        )),
        [2, 1]
    );
    assert_eq!(popularity(&edited(RON, "gate: 2,", "gate: 2, popularity: 1,")), [2, 1]);
}

fn changed(setup: &Setup, changes: &[&str]) -> Result<Setup, Error> {
    let changes: Vec<Change> = changes.iter().map(|change| change.parse()).collect::<Result<_, _>>()?;
    setup.with_changes(0, &changes, &SkillBook::builtin())
}

#[test]
fn changes_take_the_words_of_a_card_and_leave_popularity_frozen() {
    let before = locked(&edited(RON, "(distance: S, surface: A, style: B)", "(late: B, end: D)"));
    assert_eq!(changed(&before, &[]).unwrap().locked, before.locked);
    let edits =
        ["Style=Oikomi", "wiz=1", "speed=-1100", "distance=g", "skill=+Mudlark", "skill=-201", "level=402:5"];
    let after = changed(&before, &edits).unwrap();
    let ada = &runners(&after)[0];
    assert_eq!((ada.style, ada.stats.wit, ada.stats.speed, ada.popularity), (Style::End, 1, 100, 1));
    assert_eq!((ada.aptitudes.distance, ada.aptitudes.style), (Aptitude::G, Aptitude::D));
    assert_eq!(
        ada.skills.iter().map(|skill| (skill.id, skill.level)).collect::<Vec<_>>(),
        [(402, 5), (104, 1)]
    );
    assert_eq!(runners(&after)[1], runners(&before)[1]);

    let refused = [
        ("stamnia=1", "`stamina`"),
        ("stamina=3001", "1 to 3000"),
        ("skill=-104", "does not own"),
        ("skill=+999999", "999999"),
        ("late", "KEY=VALUE"),
        ("gate=2", "`gate`"),
    ];
    for (change, part) in refused {
        assert_says(&changed(&before, &[change]).unwrap_err().to_string(), &[part]);
    }
}

#[test]
fn a_horse_needs_a_rating_or_its_finer_stats() {
    let text = r#"(course: 10606, rules: Classic, runners: [(name: "A", speed: 90, stamina: 80, burst: 100, tactic: "Front Runner")])"#;
    let setup = changed(&locked(text), &["ride=All Out", "burst=+5", "physio=yes"]).unwrap();
    let Field::Classic(field) = setup.locked.field else { panic!("an uma field") };
    assert_eq!(
        (field.horses[0].rating, field.horses[0].burst, field.horses[0].ride, field.horses[0].physio),
        (90, 105, Ride::AllOut, true)
    );
    assert_says(&refusal(&edited(text, "burst: 100,", "")), &["`rating` is missing"]);
    assert_says(&refusal(&edited(text, "burst: 100", "burst: 151")), &["1 to 150"]);
    assert_says(&refusal(&edited(text, "burst: 100", "burst: 100, mood: great")), &["`mood`", "classic"]);
}

#[test]
fn a_course_path_starts_from_the_card_even_once_it_is_saved_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    furlong_formats::write_atomic(
        &path("my courses/own.ron"),
        include_str!("../../../../courses/kingsmead.ron"),
    )
    .unwrap();
    std::fs::write(path("card.ron"), edited(RON, "10606", r"my courses\\own.ron#1600")).unwrap();
    for (from, to) in [("card.ron", "copies/card.json"), ("copies/card.json", "again.ron")] {
        let Opened::Card(opened) = open(&path(from)).unwrap() else { panic!("no card") };
        assert_eq!(opened.card.lock(&SkillBook::builtin()).unwrap().locked.course.distance_m, 1600);
        opened.card.save(&path(to)).unwrap();
    }
    assert!(
        std::fs::read_to_string(path("copies/card.json")).unwrap().contains("\"../my courses/own.ron#1600\"")
    );
}

#[test]
fn the_reference_cards_load_as_they_are() {
    let Some(data) = shared("game/skills-2026-10.mdb") else { return };
    let book = SkillBook::builtin().with_game_data(&data).unwrap();
    let files =
        ["real-races", "bench"].into_iter().filter_map(shared).flat_map(|folder| folder.read_dir().unwrap());
    let cards: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.to_string_lossy().ends_with(".card.json"))
        .collect();
    assert_eq!(cards.len(), 16);
    for path in cards {
        let Opened::Card(opened) = open(&path).unwrap() else { panic!("{path:?} is no card") };
        opened.card.lock(&book).unwrap();
    }
}
