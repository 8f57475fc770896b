use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A folder that holds only the demo races, with an empty user's folder, no game and no display.
pub struct Sandbox {
    folder: TempDir,
    account: TempDir,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The reference data beside the repository. Without it, the test says so and is skipped.
pub fn shared_data() -> Option<PathBuf> {
    let data = repository().join("../shared/data");
    if !data.exists() {
        eprintln!("skipped: no ../shared/data");
    }
    data.exists().then_some(data)
}

impl Default for Sandbox {
    fn default() -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap(), account: TempDir::new().unwrap() };
        for race in repository().join("assets/races").read_dir().unwrap().map(Result::unwrap) {
            std::fs::copy(race.path(), sandbox.path(race.file_name())).unwrap();
        }
        sandbox
    }
}

impl Sandbox {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The user's folder.
    pub fn home(&self) -> PathBuf {
        self.account.path().join("furlong")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        furlong_formats::write_atomic(&self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is what follows `furlong`. Quotes hold words together, as in a shell.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_furlong"));
        command.args(words(line)).current_dir(&self.folder);
        command.env("FURLONG_HOME", self.home()).env("HOME", self.account.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Standard output, once the command has succeeded.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        String::from_utf8(self.ending(line, 0).stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Standard error, once the command has ended with exit 1.
    #[track_caller]
    pub fn error(&self, line: &str) -> String {
        String::from_utf8(self.ending(line, 1).stderr).unwrap()
    }

    #[track_caller]
    pub fn ending(&self, line: &str, status: i32) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "furlong {line}\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }
}

/// The words of a command, up to any comment or redirection.
fn words(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut quote = None;
    for letter in line.chars() {
        match (quote, letter) {
            (None, '#' | '>' | '|') if word.is_none() => break,
            (None, ' ') => words.extend(word.take()),
            (None, '"' | '\'') => (quote, word) = (Some(letter), Some(word.unwrap_or_default())),
            (Some(opening), _) if opening == letter => quote = None,
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}
