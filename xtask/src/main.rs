//! The repository's chores, reached through the aliases in `.cargo/config.toml`. It has no dependencies, so
//! it builds in a moment and can install what the real build needs.

mod dist;
mod packages;

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// All in the dev profile and with `--workspace`, so that Bevy is compiled once.
const CHECKS: [&str; 4] = [
    "fmt --all --check",
    "clippy --locked --workspace --all-targets -- --deny warnings",
    "clippy --locked --workspace --all-targets --no-default-features -- --deny warnings",
    "test --locked --workspace --no-fail-fast",
];

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let done = match arguments.next().as_ref().and_then(|task| task.to_str()) {
        Some("demo") => demo(arguments),
        Some("ci") => ci(),
        Some("dist") => dist::make_archive(),
        _ => Err("run `cargo demo`, `cargo ci` or `cargo dist`".into()),
    };
    if let Err(error) = &done {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(done.is_err()))
}

/// Opens the app, passing on any arguments.
fn demo(arguments: impl Iterator<Item = std::ffi::OsString>) -> Result {
    packages::install(packages::TO_BUILD)?;
    // Without them the app still prints the race, and says what it lacks.
    if let Err(error) = packages::install(packages::TO_RUN) {
        eprintln!("warning: {error}");
    }
    run(&mut cargo("build --locked --workspace"))?;
    run(Command::new(built_program("debug")?).args(arguments))
}

fn ci() -> Result {
    packages::install(&[packages::TO_BUILD, packages::TO_RUN, packages::TO_TEST].concat())?;
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !succeeds(cargo(subcommand).arg("--version")) {
            run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    CHECKS.iter().try_for_each(|check| run(&mut cargo(check)))
}

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Found from this program's own place, `TARGET/debug/examples`, however the user has set it.
fn target_folder() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(3).ok_or("xtask is not in a target folder")?.to_owned())
}

fn built_program(profile: &str) -> Result<PathBuf> {
    Ok(target_folder()?.join(profile).join(format!("furlong{EXE_SUFFIX}")))
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // What Cargo set for this package would look like a changed environment to some build scripts.
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        command.env_remove(name);
    }
    command.args(arguments.split(' '));
    command
}

fn run(command: &mut Command) -> Result {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
    let words: Vec<_> =
        [program].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    let line = words.join(" ");
    eprintln!("$ {line}");
    let status = command.status().map_err(|cause| format!("could not run `{line}`: {cause}"))?;
    if status.success() { Ok(()) } else { Err(format!("`{line}` failed ({status})").into()) }
}

fn succeeds(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
}

/// What the command printed, or nothing if it could not be run.
fn output_of(command: &mut Command) -> String {
    command.output().map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}
