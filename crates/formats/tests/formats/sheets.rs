//! Fields and rosters kept in spreadsheets.

use furlong_engine::{Aptitude, Ground, Rules};
use furlong_formats::{AptitudeFor, Opened, Roster, SkillBook, SkillRef, open_text};

use crate::{assert_says, card, refusal};

const SHEET: &str = "name,style,speed,stamina,power,guts,wit,distance,skills\n\
                     Ada,front,1100,900,900,500,700,S,201;Mudlark\n\
                     Bea,late,1150,950,800,400,600,,\n";

#[track_caller]
pub fn roster(text: &str) -> Roster {
    match open_text(text) {
        Ok(Opened::Runners(roster)) => roster,
        other => panic!("{:?} from {text}", other.map(|opened| opened.description())),
    }
}

#[test]
fn a_sheet_reads_alike_however_it_was_saved() {
    let clean = roster(SHEET);
    let ada = &clean.runners[0];
    assert_eq!(
        (ada.stats.unwrap().speed, ada.aptitudes.get(AptitudeFor::Distance)),
        (1100, Some(Aptitude::S))
    );
    assert_eq!(ada.skills, [SkillRef::Id(201), SkillRef::Name("Mudlark".into())]);
    let by = |separator: &str| SHEET.replace(',', separator).replace("201;Mudlark", "\"201, Mudlark\"");
    let variants = [
        by(";"),
        by("\t"),
        format!("sep=;\r\n{}", by(";").replace('\n', "\r\n")),
        SHEET.replace('\n', "\r"),
        format!("\u{feff}My stable (June),,\n\n{SHEET},,,,\n"),
        SHEET
            .replace("name,style", " Name (EN) , Strategy")
            .replace("wit", "WISDOM")
            .replace("distance", "Distance aptitude"),
        SHEET
            .replace("1100", "\"1,100\"")
            .replace("1150", "1.150")
            .replace("950", "950.00")
            .replace("400", "４００"),
        SHEET.replace("skills", "Skill 1,Skill 2").replace(';', ","),
        SHEET.replace(',', " | ").replacen('\n', "\n---|---|---\n", 1),
        SHEET.replace(
            "name,style,speed,stamina,power,guts,wit",
            "名前,脚質,スピード,スタミナ,パワー,根性,賢さ",
        ),
    ];
    for variant in variants {
        assert_eq!(roster(&variant), clean, "{variant}");
    }
}

#[test]
fn a_bad_row_costs_a_roster_one_runner_and_stops_a_race() {
    let read = roster(&SHEET.replace("1100", "fast").replace("distance", "owner"));
    assert_eq!((read.runners[0].name.as_str(), read.rows.as_slice()), ("Bea", &[2][..]));
    assert_says(&read.left_out[0], &["Runner 1", "line 2", "`speed`", "`fast`"]);
    assert_says(&read.notes[0], &["not read", "`owner`"]);
    assert_says(&read.into_card("10606").unwrap_err().to_string(), &["Runner 1 cannot run"]);
    assert_says(&roster(&SHEET.replace("Ada", "Ada, the first")).left_out[0], &["more cells"]);
    assert_says(&roster(&SHEET.replace(",400", ",")).left_out[0], &["`guts` is missing"]);
    let summed = roster(&format!("{SHEET}Total,,2250,1850,1700,900,1300,,"));
    assert_eq!(
        (summed.runners.len(), summed.notes),
        (2, vec!["Line 4 holds no runner, and is not read.".to_owned()])
    );
    assert_eq!(roster(&SHEET.replace("Ada", "https://example.org/#H4sI")).runners.len(), 2);
    assert_says(&refusal(&SHEET.replace("power", "spd")), &["two columns", "spd"]);
}

#[test]
fn a_sheet_with_a_course_is_a_card_and_one_with_tactics_is_of_horses() {
    let text = "course;ground;horse;rating;tactic\nTokyo turf 2400;soft;Ash;90;closer\n;;Elm;85;front\n";
    let read = card(text);
    assert_eq!((read.rules, read.ground), (Rules::Classic, Ground::Soft));
    assert_eq!(read.lock(&SkillBook::builtin()).unwrap().locked.entries().len(), 2);
    assert_says(&refusal(&text.replace(";;Elm", ";heavy;Elm")), &["line 3", "`ground` differs"]);
}

#[test]
fn a_list_of_runners_is_a_roster_and_a_sheet_without_titles_is_told_them() {
    let runners = furlong_formats::Card::demo().runners;
    assert_eq!(roster(&serde_json::to_string(&runners).unwrap()).runners, runners);
    let copied = serde_json::json!([crate::samples::umalator_runner(), {"strategy": "Nige"}]);
    assert_eq!(roster(&copied.to_string()).rows, [1]);
    assert_says(&refusal(SHEET.split_once('\n').unwrap().1), &["titles", "name, style"]);
}
