use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use furlong_analysis::commentary::commentary;
use furlong_analysis::margins::clock;
use furlong_engine::Digest;
use furlong_formats::seal::{Host, Lock, Proof, Secret};
use furlong_formats::{OutputKind, Race, replay};
use serde::Serialize;
use serde_json::json;

use super::input::{self, InputOptions};
use super::result::RaceResult;
use super::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Draw a secret into a new private file, and print the fingerprint of each race to publish
    Open {
        secret: PathBuf,
        /// How many races it is to seal
        #[arg(long, value_name = "N", default_value_t = 1)]
        races: u32,
    },
    /// Print a secret's fingerprints again
    Fingerprints { secret: PathBuf },
    /// Freeze a field and its course, and print the lock's hash to publish
    Lock {
        card: PathBuf,
        #[arg(long, value_name = "FILE")]
        secret: PathBuf,
        /// Its number on the day's card, if the secret seals several races
        #[arg(long, value_name = "N")]
        race: Option<u32>,
        /// Where to write the lock, which holds nothing secret
        #[arg(long, value_name = "LOCK")]
        out: PathBuf,
    },
    /// Call the race live, and hold it to this public value from then on
    Run {
        #[command(flatten)]
        race: Sealed,
        /// Race seconds for each real second
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
        speed: u16,
    },
    /// Print the race's seed, result and prizes, and save the replay that anyone can verify
    Reveal {
        #[command(flatten)]
        race: Sealed,
        #[arg(long, value_name = "OUT")]
        save: PathBuf,
    },
}

#[derive(clap::Args)]
struct Sealed {
    lock: PathBuf,
    #[arg(long, value_name = "FILE")]
    secret: PathBuf,
    /// What nobody could know at the lock: dice rolled on stream, or a phrase from the entrants.
    /// From the off the race is held to it, and it may be left out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    public: Option<String>,
}

impl Sealed {
    fn run(&self, context: &Context) -> Result<Race> {
        let lock = Lock::open(&self.lock)?;
        let host = Host::open(&self.secret, &context.home()?)?;
        Ok(host.run(&lock, self.public.as_deref()).map_err(input::about(&self.lock))?)
    }
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    match args.step {
        Step::Open { secret, races } => fingerprints(&Secret::create(&secret, races)?, &secret, context),
        Step::Fingerprints { secret } => fingerprints(&Secret::open(&secret)?, &secret, context),
        Step::Lock { card, secret, race, out } => {
            lock(&card, &Host::open(&secret, &context.home()?)?, race, &out, context)
        }
        Step::Run { race, speed } => call(&race.run(context)?, speed, context),
        Step::Reveal { race, save } => {
            context.check_outputs(&[&race.lock], &[(Some(&save), OutputKind::Replay)])?;
            reveal(&race.run(context)?, &save, context)
        }
    }
}

fn fingerprints(secret: &Secret, path: &Path, context: &Context) -> Result<()> {
    let races: Vec<(u32, Digest)> =
        secret.races().map(|race| Ok((race, secret.fingerprint(race)?))).collect::<Result<_>>()?;
    output::note(format!("Keep {} to yourself, and publish these:", path.display()));
    let listed: Vec<_> =
        races.iter().map(|(race, fingerprint)| json!({ "race": race, "fingerprint": fingerprint })).collect();
    context.report(&json!({ "races": listed }), || {
        output::table(
            &[">Race", "Fingerprint"],
            races.iter().map(|(race, hash)| [race.to_string(), hash.to_string()]),
        )
    })
}

fn lock(card: &Path, host: &Host, race: Option<u32>, out: &Path, context: &Context) -> Result<()> {
    let race = match (race, *host.secret().races().end()) {
        (Some(race), _) => race,
        (None, 1) => 1,
        (None, races) => bail!("this secret seals {races} races: say which this is with --race N"),
    };
    let (setup, _) = InputOptions::default().setup(card, context)?;
    let lock = host.lock(&setup, race, |lock| lock.save(out))?;
    output::note(format!("Publish this and {}. Only then draw the public value.", out.display()));
    let Lock { fingerprint, hash, .. } = lock;
    context.report(&json!({ "race": race, "fingerprint": fingerprint, "lock": hash }), || {
        let runners = setup.card.runners.len();
        let course = &setup.locked.course.name;
        format!("Race {race}: {runners} runners, {course}\nFingerprint  {fingerprint}\nLock         {hash}")
    })
}

/// Prints each line at its moment. Under `--json` each is an object on a line of its own.
fn call(race: &Race, speed: u16, context: &Context) -> Result<()> {
    let draw = race
        .timeline
        .starters
        .iter()
        .map(|starter| (0.0, format!("Gate {}: {}", starter.gate, starter.name)));
    let off = Instant::now();
    for (time, text) in draw.chain(commentary(&race.timeline).into_iter().map(|line| (line.time, line.text)))
    {
        std::thread::sleep(Duration::from_secs_f64(time / f64::from(speed)).saturating_sub(off.elapsed()));
        match context.json {
            true => output::print(json!({ "time": time, "text": text }))?,
            false => output::print(format!("{:>7}  {text}", clock(time, 1)))?,
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Revealed<'a> {
    #[serde(flatten)]
    result: RaceResult,
    #[serde(flatten)]
    proof: Option<&'a Proof>,
}

fn reveal(race: &Race, path: &Path, context: &Context) -> Result<()> {
    replay::save(race, path)?;
    let revealed = Revealed { result: RaceResult::of(race)?, proof: race.proof() };
    context.report(&revealed, || {
        let proof = revealed.proof.map(|Proof { fingerprint, secret_seed, lock, public }| {
            format!(
                "Secret seed  {secret_seed}\nFingerprint  {fingerprint}\nLock         {lock}\nPublic value {public}\n\n\
                 Anyone can check the fingerprint with: printf %s {secret_seed} | sha256sum"
            )
        });
        format!("{}\n\n{}", revealed.result.text(), proof.unwrap_or_default())
    })
}
