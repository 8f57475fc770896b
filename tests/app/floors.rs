//! The app's floors: each imports only from those below it, and no workspace imports another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// From the ground up.
const FLOORS: [&str; 7] = ["stage", "widgets", "shell", "staging", "views", "export", "workspaces"];

type Module = Vec<String>;

pub fn files_in(folder: &Path, kind: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { files_in(&path, kind) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|extension| extension == kind)).collect()
}

/// Reads one path or `use` tree, and adds each path that it spells.
fn read_tree<'a>(
    mut path: Module,
    tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
    found: &mut Vec<Module>,
) {
    while let Some(token) = tokens.next() {
        match token {
            "{" => {
                while tokens.next_if_eq(&"}").is_none() {
                    read_tree(path.clone(), tokens, found);
                    while tokens.next_if(|token| !matches!(*token, "," | "}")).is_some() {}
                    tokens.next_if_eq(&",");
                }
                return;
            }
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            name => path.push(name.to_owned()),
        }
        if tokens.next_if_eq(&"::").is_none() {
            break;
        }
    }
    found.push(path);
}

/// Every path in a module's source that starts from `crate` or `super`, in full.
fn paths_named(module: &Module, source: &str) -> Vec<Module> {
    let code =
        source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
    let signs = ["::", "{", "}", ",", ";", "(", ")", "<", ">", "&", "[", "]"];
    let spaced = signs.iter().fold(code.replace("pub(super)", "").replace("pub(crate)", ""), |code, sign| {
        code.replace(sign, &format!(" {sign} "))
    });
    let mut tokens = spaced.split_whitespace().peekable();
    let mut found = Vec::new();
    while let Some(token) = tokens.peek() {
        if matches!(*token, "crate" | "super") {
            read_tree(module.clone(), &mut tokens, &mut found);
        } else {
            tokens.next();
        }
    }
    found
}

/// Why a module may not name this path, if it may not.
fn fault(module: &Module, path: &Module) -> Option<&'static str> {
    let floor = |path: &Module| FLOORS.iter().position(|floor| path.get(1).is_some_and(|name| name == floor));
    let own = floor(module)?;
    match (path.first()?.as_str(), floor(path)) {
        ("cli", _) => Some("the app does not use the command line"),
        ("viewer", None) if path.len() > 1 => Some("only the command line uses the top of the app"),
        ("viewer", Some(other)) if other > own => Some("that floor is above it"),
        ("viewer", Some(other))
            if other == own && module.len() > 2 && path.len() > 2 && module[2] != path[2] =>
        {
            match (FLOORS[own], module[2].as_str(), path[2].as_str()) {
                ("workspaces", ..) => Some("no workspace imports another"),
                ("views", "scene" | "map", "scene" | "map" | "broadcast") => {
                    Some("what views share is staging")
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn faults(module: &str, source: &str) -> BTreeSet<String> {
    let module: Module = module.split('/').filter(|name| *name != "mod").map(str::to_owned).collect();
    let describe = |path: Module| {
        Some(format!("{} uses {}: {}", module.join("::"), path.join("::"), fault(&module, &path)?))
    };
    paths_named(&module, source).into_iter().filter_map(describe).collect()
}

#[test]
fn each_floor_imports_only_from_below() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = BTreeSet::new();
    for file in files_in(&root.join("viewer"), "rs") {
        let module =
            file.strip_prefix(&root).unwrap().with_extension("").display().to_string().replace('\\', "/");
        let floor = module.split('/').nth(1).unwrap();
        assert!(floor == "mod" || FLOORS.contains(&floor), "{module} is on no floor");
        found.extend(faults(&module, &std::fs::read_to_string(&file).unwrap()));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_breach_is_caught_however_it_is_spelt() {
    for (module, source) in [
        ("viewer/stage/race", "use crate::viewer::widgets::font;"),
        ("viewer/stage/mod", "use super::{stage::Stage as Own, shell::{self, Slot}};"),
        ("viewer/workspaces/lab/odds", "fn show() { super::super::setup::show(); }"),
        ("viewer/views/scene/tags", "use crate::viewer::views::{map::Ground};"),
        ("viewer/export/render", "let floors = crate::viewer::FLOORS;"),
    ] {
        assert!(!faults(module, source).is_empty(), "{module}: {source}");
    }
    assert!(
        faults("viewer/workspaces/lab/odds", "use super::run; use crate::viewer::{stage, views};").is_empty()
    );
}
