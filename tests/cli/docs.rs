//! The manual's examples are run as they are written.

use std::path::PathBuf;

use furlong_formats::{Opened, SkillBook, open_text};

use crate::sandbox::{Sandbox, repository};

/// The commands that draw, which a build without the viewer lacks.
const DRAWING: [&str; 2] = ["capture", "benchmark"];

fn pages() -> Vec<(PathBuf, String)> {
    let docs = repository().join("docs").read_dir().unwrap().map(|page| page.unwrap().path());
    let paths = docs
        .chain([repository().join("README.md")])
        .filter(|path| path.is_file() && path.extension() == Some("md".as_ref()));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_command_in_the_manual_works() {
    let mut count = 0;
    for (path, page) in pages() {
        println!("{}", path.display());
        let sandbox = Sandbox::default();
        let script = blocks(&page, "sh").collect::<String>().replace("\\\n", " ");
        for line in script.lines().filter_map(|line| line.strip_prefix("furlong ")) {
            if cfg!(feature = "viewer") || !DRAWING.iter().any(|command| line.starts_with(command)) {
                let output = sandbox.ok(line);
                if let Some((_, file)) = line.split(" #").next().and_then(|command| command.split_once(" > "))
                {
                    sandbox.write(file.trim(), output);
                }
                count += 1;
            }
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}

#[test]
fn the_cards_and_skills_in_the_manual_load() {
    let read = |name| std::fs::read_to_string(repository().join("docs").join(name)).unwrap();
    let text = read("race-cards.md") + &read("skills.md");
    let examples: Vec<&str> = blocks(&text, "ron").chain(blocks(&text, "json")).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        match open_text(example).unwrap() {
            Opened::Card(opened) => drop(opened.card.lock(&SkillBook::builtin()).unwrap()),
            Opened::Skills(text) => drop(SkillBook::builtin().with_written(&text).unwrap()),
            other => panic!("this example is {}:\n{example}", other.description()),
        }
    }
}
