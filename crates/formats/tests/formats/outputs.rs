//! What an output may replace.

use std::path::Path;

use furlong_formats::OutputKind::{self, *};
use furlong_formats::{Replace, check_outputs, replay};
use serde_json::json;

use crate::{assert_says, samples};

#[test]
fn an_output_replaces_only_an_empty_file_or_an_unsealed_one_of_its_kind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("any name");
    samples::write_database(&path, "Any");
    let database = std::fs::read(&path).unwrap();
    let (race, runner) = (samples::short_race(), samples::umalator_runner());
    let saved = replay::to_bytes(&race);
    let files: [(Vec<u8>, &[OutputKind]); 13] = [
        (Vec::new(), &[Replay, Card, Course, Table, Other]),
        (saved.clone(), &[Replay]),
        (saved[..saved.len() - 1].into(), &[]),
        (include_bytes!("../samples/v1-uma-sealed.furlong").into(), &[]),
        (include_bytes!("../../../../tests/app/home-v1/seals/day-1/race-1.lock").into(), &[]),
        (furlong_formats::Card::demo().to_json().into(), &[Card]),
        (samples::link(&json!({"courseId": 10606, "uma1": runner})).into(), &[]),
        (race.track.venue().to_ron().into(), &[Course]),
        ("\u{feff}gate,name,win_rate\r\n1,ウマ,0.5\r\n".into(), &[Table]),
        (serde_json::to_vec_pretty(&json!([{"name": "A", "win_rate": 1}])).unwrap(), &[Table]),
        ("name,style,speed,stamina,power,guts,wit\nA,late,1,1,1,1,1\n".into(), &[]),
        (samples::single_race(&race).to_string().into(), &[]),
        (database, &[]),
    ];
    for (number, (content, replaced_by)) in files.into_iter().enumerate() {
        std::fs::write(&path, content).unwrap();
        for kind in [Replay, Card, Course, Table, Other] {
            let allows = |replace| check_outputs(&[], &[(&path, kind)], replace).is_ok();
            assert_eq!(allows(Replace::OwnKind), replaced_by.contains(&kind), "file {number}, {kind}");
            assert!(allows(Replace::Anything));
        }
    }
}

#[test]
fn an_input_another_output_a_secret_and_a_folder_are_refused_by_any_spelling() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("card"), furlong_formats::Card::demo().to_ron()).unwrap();
    std::fs::write(path("secret"), include_bytes!("../samples/v1.secret")).unwrap();
    let refusal = |names: &[&str], replace| {
        let paths: Vec<_> = names.iter().map(|name| path(name)).collect();
        let outputs: Vec<(&Path, _)> = paths.iter().map(|path| (path.as_path(), Card)).collect();
        check_outputs(&[&path("card")], &outputs, replace).unwrap_err().to_string()
    };
    assert_says(&refusal(&["new/../card"], Replace::OwnKind), &["an input"]);
    assert_says(&refusal(&["new", "./new"], Replace::Anything), &["already an output"]);
    assert_says(&refusal(&["secret"], Replace::Anything), &["never replaced"]);
    assert_says(&refusal(&["."], Replace::Anything), &["a folder"]);
    assert_says(&refusal(&["card/inside"], Replace::Anything), &["where its folder should be"]);
}
