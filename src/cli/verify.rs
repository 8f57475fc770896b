use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use furlong_analysis::words::ordinal;
use furlong_engine::Digest;
use furlong_formats::cup::{self, Cup, CupEntry};
use furlong_formats::read_text;
use furlong_formats::seal::Lock;
use furlong_formats::verify::{Published, Verdict, Verifiable, Verification, runner_words};

use super::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// A replay, a lock or a cup's file
    file: PathBuf,
    /// The fingerprint that the host published at the opening
    #[arg(long, value_name = "HASH", value_parser = hash)]
    fingerprint: Option<Digest>,
    /// The lock that the host published when entries closed: its hash, or better its file
    #[arg(long, value_name = "HASH|FILE")]
    lock: Vec<String>,
    /// The public value that was drawn after the lock. For a cup, one for each round, in order
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    public: Vec<String>,
    /// The result hash that was announced
    #[arg(long, value_name = "HASH", value_parser = hash)]
    result: Option<Digest>,
    /// A text file of the host's messages, in place of the four above
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fingerprint", "public", "result"])]
    messages: Option<PathBuf>,
    /// The code that you entered with, or a file that holds it
    #[arg(long, value_name = "CODE")]
    entry: Vec<String>,
}

fn hash(text: &str) -> Result<Digest, &'static str> {
    text.parse().map_err(|_| "a hash is 64 hexadecimal digits")
}

impl Args {
    fn published(&self) -> Result<Published> {
        let mut published = match &self.messages {
            Some(path) => Published::read(&read_text(path)?).map_err(|error| error.in_file(path))?,
            None => Published {
                fingerprint: self.fingerprint,
                public: (1..).zip(self.public.iter().cloned()).collect(),
                result: self.result,
                ..Published::default()
            },
        };
        for lock in &self.lock {
            match (hash(lock), Path::new(lock)) {
                (Ok(hash), _) => published.add_lock(hash)?,
                (_, path) if path.exists() => {
                    published.add_file(Verifiable::open(path)?).map_err(|error| error.in_file(path))?
                }
                _ => bail!("--lock {lock}: this is no file, and a hash is 64 hexadecimal digits"),
            }
        }
        for entry in &self.entry {
            let text = if cup::holds_codes(entry) { entry.clone() } else { read_text(Path::new(entry))? };
            ensure!(cup::holds_codes(&text), "{entry} holds no entry code");
            published.entries.extend(cup::read_codes(&text).collect::<Result<Vec<_>, _>>()?);
        }
        Ok(published)
    }
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    check(&Verifiable::open(&args.file)?, &args.file, &args.published()?, context)
}

/// Prints a file with what can be checked of it alone, since a lock's field means nothing unchecked.
pub(super) fn show(file: &Verifiable, path: &Path, context: &Context) -> Result<()> {
    check(file, path, &Published::default(), context)
}

fn check(file: &Verifiable, path: &Path, published: &Published, context: &Context) -> Result<()> {
    let verification = file.verify(published, context.book()?);
    let mut report = serde_json::to_value(&verification)?;
    report["summary"] = verification.sentence().into();
    if let Verifiable::Lock(lock) = file {
        report["card"] = serde_json::to_value(&lock.setup.card)?;
    }
    context.report(&report, || {
        let shown = match file {
            Verifiable::Replay(_) => Vec::new(),
            Verifiable::Lock(lock) => vec![field(lock)],
            Verifiable::Cup(cup) => {
                let hers = published.entries.iter().filter_map(|entry| her_cup(cup, entry));
                [super::cup::standings_table(cup)].into_iter().chain(hers).collect()
            }
        };
        shown.into_iter().chain(findings(&verification)).collect::<Vec<_>>().join("\n\n")
    })?;
    ensure!(verification.verified, "{} is not verified: {}", path.display(), verification.summary());
    Ok(())
}

fn findings(verification: &Verification) -> impl Iterator<Item = String> {
    let rows = verification.checks.iter().map(|check| {
        let verdict = match check.verdict {
            Verdict::Passed => "ok",
            Verdict::Failed => "FAILED",
            Verdict::Unchecked => "not checked",
            Verdict::NotSealed => "-",
        };
        [check.part.to_string(), verdict.to_owned(), check.detail.clone()]
    });
    let differences = verification.differences.iter().map(|difference| format!("\n  {difference}"));
    let differences = format!("Beside your own skills and courses:{}", differences.collect::<String>());
    [
        Some(output::table(&["Part", "Check", "Detail"], rows)),
        (!verification.differences.is_empty()).then_some(differences),
        verification.verified.then(|| verification.sentence()),
    ]
    .into_iter()
    .flatten()
}

/// What a lock shows.
fn field(lock: &Lock) -> String {
    let card = &lock.setup.card;
    let skills = lock.setup.skills();
    let runners =
        card.runners.iter().map(|runner| format!("\n{}: {}", runner.name, runner_words(runner, skills)));
    format!("Race {}: {}\n{}", lock.race, lock.words(), runners.collect::<String>())
}

/// An entrant's runners as the cup holds them, and each race that they ran.
fn her_cup(cup: &Cup, entry: &CupEntry) -> Option<String> {
    let entrant = cup.find(&entry.entrant)?;
    let runners = &cup.entries[entrant].runners;
    let held =
        runners.iter().map(|runner| format!("\n  {}: {}", runner.name, runner_words(runner, &cup.skills)));
    let races = cup.races_of(entrant).flat_map(|(round, race, result)| {
        result.runners.iter().zip(runners).map(move |(finish, runner)| {
            let race = cup.race_name(round, race);
            let place = ordinal(finish.place);
            format!(
                "\n  {race}: {} was {place} from gate {}, in {:.3} s",
                runner.name, finish.gate, finish.time
            )
        })
    });
    Some(format!("{}'s entry{}", entry.entrant, held.chain(races).collect::<String>()))
}
