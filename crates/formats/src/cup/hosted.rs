//! A cup in its host's folder. Every step is on disk before it returns, so she can stop between any two.

use std::fs::File;
use std::path::PathBuf;

use furlong_engine::{Digest, RULES_VERSION};

use super::{CUP_VERSION, Cup, CupEntry, MAX_ROUNDS, Round, Terms};
use crate::forgiving::words::{excerpt, folded};
use crate::seal::{Host, Secret, checked_public};
use crate::{Error, Home, Result, SkillBook};

const FOLDER: &str = "cups";
const FILE: &str = "state.cup";
const SECRET: &str = "host.secret";
const BUSY: &str = "busy";

/// A cup that this user hosts.
#[derive(Clone)]
pub struct HostedCup {
    folder: PathBuf,
    host: Host,
    cup: Cup,
    running: Option<Round>,
}

/// What a cup waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Entries, and then their closing.
    Entries,
    /// The public value of the next round.
    Run,
    /// The reveal of a round that is off.
    Reveal,
    /// Nothing.
    Over,
}

/// What became of a batch of entries.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Intake {
    /// The entrants who were taken in.
    pub admitted: Vec<String>,
    /// Those whose very entry was there already.
    pub repeated: Vec<String>,
    /// Who or what was refused, and why.
    pub refused: Vec<String>,
}

impl Intake {
    /// The counts, in a sentence.
    pub fn words(&self) -> String {
        let others = [(self.repeated.len(), "already in"), (self.refused.len(), "refused")];
        let others =
            others.iter().filter(|other| other.0 > 0).map(|(count, what)| format!(", {count} {what}"));
        format!("{} entered{}.", self.admitted.len(), others.collect::<String>())
    }
}

/// Named by a hash, so that no name is ever a path, and with what is plain of the name for those who look.
fn folder_of(home: &Home, name: &str) -> PathBuf {
    let name: String = folded(name).collect();
    let plain: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    home.join(FOLDER).join(format!("cup-{plain}-{:.12}", Digest::of_bytes(name.as_bytes())))
}

impl HostedCup {
    /// Opens a new cup for entries.
    pub fn create(home: &Home, terms: Terms) -> Result<Self> {
        terms.check()?;
        terms.fixtures.iter().try_for_each(|fixture| fixture.track.course.check())?;
        let folder = folder_of(home, &terms.name);
        let _turn = take_turn(&folder)?;
        if folder.join(FILE).exists() {
            return Err(Error::Invalid(format!(
                "you already have a cup called {}: choose another name",
                terms.name
            )));
        }
        // A secret with no cup is from an opening that failed, and nothing of it was published.
        if !folder.join(SECRET).exists() {
            Secret::create(&folder.join(SECRET), MAX_ROUNDS as u32)?;
        }
        let host = Host::open(&folder.join(SECRET), home)?;
        if host.public(1)?.is_some() {
            return Err(Error::invalid("a cup of this name was run here before: choose another name"));
        }
        let secret = host.secret();
        let mut cup = Cup {
            furlong_cup: CUP_VERSION,
            rules_version: RULES_VERSION,
            terms,
            seed_fingerprints: secret
                .races()
                .map(|round| secret.fingerprint(round))
                .collect::<Result<_>>()?,
            fingerprint: Digest([0; 32]),
            entries: Vec::new(),
            skills: Vec::new(),
            lock: None,
            rounds: Vec::new(),
        };
        cup.fingerprint = cup.fingerprint_hash();
        cup.keep_skills(Vec::new());
        cup.save(&folder.join(FILE))?;
        Ok(Self { folder, host, cup, running: None })
    }

    /// The cup of this name, in any letter case.
    pub fn open(home: &Home, name: &str) -> Result<Self> {
        let folder = folder_of(home, name);
        if !folder.join(FILE).exists() {
            let names: Vec<String> = Self::names(home).into_iter().flatten().take(10).collect();
            let yours = if names.is_empty() {
                "you host none yet".to_owned()
            } else {
                format!("yours are {}", names.join(", "))
            };
            return Err(Error::Invalid(format!("you have no cup called `{}`: {yours}", excerpt(name))));
        }
        let host = Host::open(&folder.join(SECRET), home)?;
        let cup = Cup::open(&folder.join(FILE))?;
        let mut hosted = Self { folder, host, cup, running: None };
        hosted.resume()?;
        Ok(hosted)
    }

    /// The name of each cup that the user hosts, or why it cannot be read. The last one changed is first.
    pub fn names(home: &Home) -> Vec<Result<String>> {
        Self::files(home).map(|file| Ok(Cup::open(&file)?.terms.name)).collect()
    }

    /// What is public of the cup that was changed last, if it can be read.
    pub fn latest(home: &Home) -> Option<Cup> {
        Cup::open(&Self::files(home).next()?).ok()
    }

    fn files(home: &Home) -> impl Iterator<Item = PathBuf> {
        let folders = std::fs::read_dir(home.join(FOLDER)).into_iter().flatten().flatten();
        let changed = |file: PathBuf| Some((file.metadata().ok()?.modified().ok(), file));
        let mut files: Vec<_> = folders.filter_map(|folder| changed(folder.path().join(FILE))).collect();
        files.sort();
        files.into_iter().rev().map(|(_, file)| file)
    }

    /// What is public of it.
    pub fn cup(&self) -> &Cup {
        &self.cup
    }

    /// The round that is off but not revealed. Its results are for the broadcast alone.
    pub fn running(&self) -> Option<&Round> {
        self.running.as_ref()
    }

    /// What it waits for.
    pub fn step(&self) -> Step {
        match (self.cup.lock, &self.running) {
            (None, _) => Step::Entries,
            (_, Some(_)) => Step::Reveal,
            _ if self.cup.is_over() => Step::Over,
            _ => Step::Run,
        }
    }

    /// Takes in the entries that keep the cup's rules. One that was not read, or is refused, stops no other.
    pub fn admit(&mut self, found: Vec<Result<CupEntry>>, book: &SkillBook) -> Result<Intake> {
        self.change(Step::Entries, |hosted| {
            let mut intake = Intake::default();
            let mut entries = Vec::new();
            for entry in found {
                entry
                    .map_or_else(|error| intake.refused.push(error.to_string()), |entry| entries.push(entry));
            }
            let names: Vec<String> = entries.iter().map(|entry| entry.entrant.clone()).collect();
            for (name, admitted) in names.into_iter().zip(hosted.cup.admit(entries, book)) {
                match admitted {
                    Ok(true) => intake.admitted.push(name),
                    Ok(false) => intake.repeated.push(name),
                    Err(error) => intake.refused.push(format!("{name}: {error}")),
                }
            }
            Ok(intake)
        })
    }

    /// Takes an entry out, and hands it back.
    pub fn withdraw(&mut self, entrant: &str) -> Result<CupEntry> {
        self.change(Step::Entries, |Self { cup, .. }| {
            let missing = || Error::Invalid(format!("nobody has entered as `{}`", excerpt(entrant)));
            let entry = cup.entries.remove(cup.find(entrant).ok_or_else(missing)?);
            cup.keep_skills(cup.skills.clone());
            Ok(entry)
        })
    }

    /// Closes entries for good.
    pub fn close(&mut self) -> Result<()> {
        self.change(Step::Entries, |Self { cup, .. }| {
            if cup.entries.len() < 2 {
                return Err(Error::invalid("a cup needs two entrants or more: add them first"));
            }
            cup.lock = Some(cup.lock_hash());
            Ok(())
        })
    }

    /// The off of the next round. From here on the round is held to this public value.
    pub fn start(&mut self, public: &str) -> Result<()> {
        let public = checked_public(public)?;
        let step = if self.running.is_some() { Step::Reveal } else { Step::Run };
        self.change(step, |hosted| {
            if let Some(round) = hosted.cup.rounds.iter().position(|round| round.public == public) {
                return Err(Error::Invalid(format!(
                    "{public:?} was the public value of round {}: each round takes a new one",
                    round + 1
                )));
            }
            hosted.run(Some(&public))
        })
    }

    /// Makes the running round's seed and results part of the cup.
    pub fn reveal(&mut self) -> Result<()> {
        self.change(Step::Reveal, |hosted| {
            hosted.cup.rounds.extend(hosted.running.take());
            Ok(())
        })
    }

    /// The message to post at this step.
    pub fn message(&self) -> String {
        self.running.as_ref().map_or_else(|| self.cup.message(), |round| self.cup.line_up_message(round))
    }

    fn next_round(&self) -> u32 {
        self.cup.rounds.len() as u32 + 1
    }

    fn run(&mut self, public: Option<&str>) -> Result<()> {
        let cup = &self.cup;
        let is_ours = self.host.secret().fingerprint(1).ok().as_ref() == cup.seed_fingerprints.first();
        let lock = cup.lock.filter(|&lock| is_ours && lock == cup.lock_hash()).ok_or_else(|| {
            Error::invalid("this cup or its secret has changed since entries closed: restore its folder")
                .in_file(&self.folder)
        })?;
        let proof = self.host.start(self.next_round(), lock, public)?;
        self.running = Some(cup.run_round(proof.secret_seed, &proof.public)?);
        Ok(())
    }

    /// Finds a round that was off when the host last stopped.
    fn resume(&mut self) -> Result<()> {
        let can_run = self.cup.lock.is_some() && !self.cup.is_over() && self.cup.other_rules().is_none();
        if !can_run || self.running.is_some() || self.host.public(self.next_round())?.is_none() {
            return Ok(());
        }
        self.run(None)
    }

    /// Makes a change to the cup as it is on disk, where another copy of Furlong may have moved it on.
    fn change<T>(&mut self, step: Step, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _turn = take_turn(&self.folder)?;
        let file = self.folder.join(FILE);
        let on_disk = Cup::open(&file)?;
        self.running.take_if(|_| on_disk.rounds.len() != self.cup.rounds.len());
        self.cup = on_disk;
        self.resume()?;
        if let Some(reason) = self.cup.other_rules() {
            return Err(Error::Invalid(reason));
        }
        if self.step() != step {
            return Err(Error::invalid(match self.step() {
                Step::Entries => "entries are still open: close them first",
                _ if step == Step::Entries => "entries have closed",
                Step::Run => "the next round is not off yet: run it first",
                Step::Reveal => "a round is off already: reveal it first",
                Step::Over => "this cup is over",
            }));
        }
        let before = (self.cup.clone(), self.running.clone());
        let done = change(self).and_then(|done| self.cup.save(&file).map(|()| done));
        if done.is_err() {
            (self.cup, self.running) = before;
        }
        done
    }
}

/// Waits until no other copy of Furlong is changing this cup, and keeps them out while the file is held.
fn take_turn(folder: &std::path::Path) -> Result<File> {
    let path = folder.join(BUSY);
    let take = || {
        std::fs::create_dir_all(folder)?;
        let file = File::options().create(true).write(true).truncate(false).open(&path)?;
        file.lock().map(|()| file)
    };
    take().map_err(Error::io("write", &path))
}
