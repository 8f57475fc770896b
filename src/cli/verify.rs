use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use furlong_engine::Digest;
use furlong_formats::Opened;
use furlong_formats::replay::{Published, Verdict, verify};

use super::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// The fingerprint that the host published at the opening
    #[arg(long, value_name = "HASH", value_parser = hash)]
    fingerprint: Option<Digest>,
    /// The lock's hash that the host published when entries closed
    #[arg(long, value_name = "HASH", value_parser = hash)]
    lock: Option<Digest>,
    /// The public value that was drawn after the lock
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    public: Option<String>,
    /// The result hash that was announced
    #[arg(long, value_name = "HASH", value_parser = hash)]
    result: Option<Digest>,
}

fn hash(text: &str) -> Result<Digest, &'static str> {
    text.parse().map_err(|_| "a hash is 64 hexadecimal digits")
}

pub fn run(Args { replay, fingerprint, lock, public, result }: Args, context: &Context) -> Result<()> {
    let race = match furlong_formats::open(&replay)? {
        Opened::Replay(race) => race,
        other => bail!(
            "{} is {}, and only a replay can be verified: `furlong run --save` makes one",
            replay.display(),
            other.description()
        ),
    };
    let verification = verify(&race, &Published { fingerprint, lock, public, result });
    context.report(&verification, || {
        let rows = verification.checks.iter().map(|check| {
            let verdict = match check.verdict {
                Verdict::Passed => "ok",
                Verdict::Failed => "FAILED",
                Verdict::Unchecked => "not checked",
                Verdict::NotSealed => "-",
            };
            [check.part.to_string(), verdict.to_owned(), check.detail.clone()]
        });
        let table = output::table(&["Part", "Check", "Detail"], rows);
        if verification.verified {
            format!("{table}\n\nVerified: {}.", verification.summary())
        } else {
            table
        }
    })?;
    ensure!(verification.verified, "{} is not verified: {}", replay.display(), verification.summary());
    Ok(())
}
