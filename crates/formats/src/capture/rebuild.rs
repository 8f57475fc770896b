//! From a capture to a race with every hidden number, by running the engine along its recording.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use furlong_engine::skill::DurationScaling;
use furlong_engine::units::Fixed;
use furlong_engine::{
    Activation, Era, Field, Firing, Matches, Observed, ObservedFrame, ObservedResult, Rebuilt, Sighting,
    Stats, Timeline,
};
use furlong_track::{Catalogue, Track};
use serde::{Deserialize, Serialize};

use super::timeline::tick_of;
use super::{Capture, RecordedFrame, RecordedRunner};
use crate::card::is_built_in;
use crate::{Entry, Error, Origin, Race, Result, Setup, SkillBook, SkillRef};

const POWER_RELEASE_EVENT: u8 = 6;
/// Of the courses of the right length, this many that roughly agree are rebuilt in full.
const SHORTLIST: usize = 3;
/// For one whose stats a capture lacks. She only follows her frames, so these decide nothing.
const STAND_IN_STAT: u16 = 1000;
const MOST_IDS_LISTED: usize = 8;

/// What a capture was rebuilt on, so that it needs no game data again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rebuilding {
    /// The field as it was run, with a stand-in for each runner that the capture leaves out.
    pub setup: Arc<Setup>,
    #[serde(skip)]
    fitted: OnceLock<Rebuilt>,
}

impl fmt::Debug for Rebuilding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.setup.fmt(f)
    }
}

impl PartialEq for Rebuilding {
    fn eq(&self, other: &Self) -> bool {
        self.setup.locked == other.setup.locked
    }
}

fn score(matches: Matches) -> u32 {
    matches.speed + matches.distance + matches.hp + matches.lane
}

/// The first of those that agree best.
fn best_fit(fits: Vec<(Setup, Rebuilt)>) -> Option<(Setup, Rebuilt)> {
    fits.into_iter().rev().max_by_key(|(_, rebuilt)| score(rebuilt.agreement().matches()))
}

impl Race {
    /// A capture with every channel filled in, and with how well that agrees. It takes up to a second.
    /// Any other race, and one that is rebuilt already, comes back as it is.
    pub fn rebuilt(&self, book: &SkillBook) -> Result<Self> {
        let Origin::Capture(capture) = &self.origin else { return Ok(self.clone()) };
        if capture.rebuilding.is_some() {
            return Ok(self.clone());
        }
        Ok(capture.race_of(capture.fit(&self.track, book)?, book))
    }

    /// The field and the luck of a race that [`Race::rebuilt`] gave, or of its replay, to ask "what if?" of.
    pub fn rebuilding(&self) -> Result<(Arc<Setup>, Rebuilt)> {
        let Origin::Capture(capture) = &self.origin else {
            return Err(Error::invalid("this race is not a capture"));
        };
        let Rebuilding { setup, fitted } = capture
            .rebuilding
            .as_ref()
            .ok_or_else(|| Error::invalid("this capture has not been rebuilt yet"))?;
        let rebuilt = match fitted.get() {
            Some(rebuilt) => rebuilt.clone(),
            None => Rebuilt::new(&setup.locked, capture.observed())?,
        };
        Ok((setup.clone(), fitted.get_or_init(|| rebuilt).clone()))
    }
}

impl Capture {
    /// The race rebuilt on its course or, where that is not stated, on the built-in one that agrees best.
    pub fn rebuilt(self: &Arc<Self>, book: &SkillBook) -> Result<Race> {
        let unstated = match self.track(book) {
            Err(error @ Error::CourseNeeded(_)) => error,
            found => return self.race(found?, book)?.rebuilt(book),
        };
        let entries = Catalogue::builtin_in(self.era()).entries().iter();
        let tracks = entries
            .filter(|entry| self.fits(entry.race().distance.unsigned_abs()))
            .flat_map(|entry| entry.track());
        let observed = self.observed();
        let mut rough = Vec::new();
        for track in tracks.map(Arc::new).filter(|track| track.course.track_id != 0) {
            let setup = self.setup(track.clone(), self.era(), book)?;
            rough.push((score(Rebuilt::rough_matches(&setup.locked, observed.clone())?), track));
        }
        rough.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        let fits = rough.iter().take(SHORTLIST).map(|(_, track)| self.fit(track, book));
        let best = best_fit(fits.collect::<Result<_>>()?).ok_or(unstated)?;
        Ok(self.race_of(best, book))
    }

    fn race_of(&self, (setup, fitted): (Setup, Rebuilt), book: &SkillBook) -> Race {
        let mut timeline = fitted.timeline();
        let recorded = self.timeline(&setup.track.course, book);
        let notes = self.notes(&setup, book, &recorded, &timeline);
        timeline.agreement.iter_mut().for_each(|agreement| drop(agreement.notes.splice(..0, notes.clone())));
        self.keep_what_was_recorded(&mut timeline, recorded);
        let track = setup.track.clone();
        let rebuilding = Some(Rebuilding { setup: Arc::new(setup), fitted: fitted.into() });
        Race { timeline, track, origin: Origin::Capture(Self { rebuilding, ..self.clone() }.into()) }
    }

    /// The rules that it was run under, which on Global only rebuilding it can tell.
    pub(super) fn revealed_era(&self, track: &Arc<Track>, book: &SkillBook) -> Era {
        match (&self.rebuilding, self.possible_eras()) {
            (Some(rebuilding), _) => rebuilding.setup.card.era,
            (None, &[only]) => only,
            _ => self.fit(track, book).map_or(self.era(), |(setup, _)| setup.card.era),
        }
    }

    /// The likeliest first.
    fn possible_eras(&self) -> &'static [Era] {
        let releases_power = self.recording.events.iter().any(|event| event.kind == POWER_RELEASE_EVENT);
        match self.era() {
            Era::Japan => &[Era::Japan],
            _ if releases_power => &[Era::Global],
            _ => &[Era::Global, Era::EarlyGlobal],
        }
    }

    /// A built-in course as it was marked in an era, or any other as it is.
    pub(super) fn track_in(&self, era: Era, track: &Arc<Track>) -> Arc<Track> {
        let listed = Catalogue::builtin_in(era).get(&track.course.id);
        let remarked = listed.filter(|_| era != self.era() && is_built_in(track, self.era()));
        remarked.and_then(|entry| entry.track().ok()).map_or_else(|| track.clone(), Arc::new)
    }

    /// Under the era that agrees best.
    fn fit(&self, track: &Arc<Track>, book: &SkillBook) -> Result<(Setup, Rebuilt)> {
        let observed = self.observed();
        let mut fits = Vec::new();
        for &era in self.possible_eras() {
            let setup = self.setup(self.track_in(era, track), era, book)?;
            let rebuilt = Rebuilt::new(&setup.locked, observed.clone())?;
            fits.push((setup, rebuilt));
        }
        Ok(best_fit(fits).expect("every capture has an era"))
    }

    /// The whole field, with stand-ins for those whom the file leaves out, and without skills that cannot be run.
    fn setup(&self, track: Arc<Track>, era: Era, book: &SkillBook) -> Result<Setup> {
        let entry = |runner: usize| {
            let listed = self.runners[runner].as_ref().map(|listed| listed.entry.clone());
            let mut entry =
                Entry { name: self.name(runner, book), ..listed.unwrap_or_else(|| self.stand_in(runner)) };
            for skill in entry.skills.clone().iter().filter(|skill| book.definition(skill, era).is_err()) {
                entry.remove_skill(skill);
            }
            entry
        };
        self.card_of((0..self.runners.len()).map(entry).collect(), track.clone(), era, book)
            .lock_on(track, book)
    }

    /// She has the skills that she fired, since they reach the others.
    fn stand_in(&self, runner: usize) -> Entry {
        let fired = self.recording.activations().filter(|fired| usize::from(fired.runner) == runner);
        let skills: BTreeSet<u32> = fired.map(|fired| fired.skill).collect();
        Entry {
            gate: Some(runner as u8 + 1),
            skills: skills
                .into_iter()
                .map(SkillRef::Id)
                .take(furlong_engine::MAX_SKILLS_PER_RUNNER)
                .collect(),
            ..Entry::uma("", self.style(runner), Stats::from_fn(|_| STAND_IN_STAT))
        }
    }

    fn observed(&self) -> Arc<Observed> {
        let figure = Fixed::saturating_from_num::<f32>;
        // Back to the whole steps in which the game wrote them.
        let stepped = |value: f32, steps: i16| figure((value * f32::from(steps)).round()) / i64::from(steps);
        let sighting = |seen: &RecordedRunner| Sighting {
            distance: figure(seen.distance_m),
            lane: stepped(seen.lane, 10_000),
            speed: stepped(seen.speed, 100),
            hp: seen.hp.into(),
            rushed: seen.rushed,
        };
        let frame = |frame: &RecordedFrame| ObservedFrame {
            tick: tick_of(frame.time_s),
            runners: frame.runners.iter().map(sighting).collect(),
        };
        let mut frames: Vec<_> = self.recording.frames.iter().map(frame).collect();
        frames.dedup_by_key(|frame| frame.tick);
        let results =
            self.recording.results.iter().zip(&self.runners).map(|(result, listed)| ObservedResult {
                place: result.place,
                time: figure(result.time_s),
                shown_time: figure(result.shown_time_s),
                start_delay: figure(result.start_delay_s),
                spurt_start: result.spurt_start_m.map(figure),
                is_stand_in: listed.is_none(),
            });
        let firing =
            |Activation { tick, runner, skill, alternative, .. }| Firing { tick, runner, skill, alternative };
        let mut firings: Vec<_> = self.recording.activations().map(firing).collect();
        firings.sort_by_key(|firing| firing.tick);
        Observed { frames, results: results.collect(), firings, game_seed: self.seed, own_seed: None }.into()
    }

    /// What only the file and the game data can say of the rebuilding.
    fn notes(&self, setup: &Setup, book: &SkillBook, recorded: &Timeline, rebuilt: &Timeline) -> Vec<String> {
        let course = &setup.track.course;
        let era = setup.card.era;
        let mut notes = Vec::new();
        if self.course(book).is_none() {
            notes.push(format!(
                "The capture does not state its course. It is taken to be {} ({}).",
                course.name, course.id
            ));
        }
        if era == Era::EarlyGlobal {
            notes.push("It was run under Global's rules before July 2026.".to_owned());
        }
        let owned = self.runners.iter().flatten().flat_map(|runner| &runner.entry.skills);
        let lacking: BTreeSet<_> = owned.filter(|skill| book.definition(skill, era).is_err()).collect();
        if book.game_data().is_none() && !lacking.is_empty() {
            notes.push("Without game data, no skill's effect is known.".to_owned());
        } else if !lacking.is_empty() {
            let ids: Vec<_> = lacking.iter().take(MOST_IDS_LISTED).map(ToString::to_string).collect();
            let more = if lacking.len() > ids.len() { " and more" } else { "" };
            notes
                .push(format!("The game data lacks, or Furlong cannot run, skill {}{more}.", ids.join(", ")));
        }

        let Field::Uma(field) = &setup.locked.field else { return notes };
        let lasted_otherwise = |ours: &&Activation| {
            let theirs = recorded.activations.iter().find(|theirs| is_same_firing(ours, theirs));
            theirs
                .and_then(|theirs| theirs.until.zip(ours.until))
                .is_some_and(|(theirs, ours)| theirs.abs_diff(ours) > 1)
        };
        let ids: BTreeSet<_> = rebuilt
            .activations
            .iter()
            .filter(|it| it.tick > 0)
            .filter(lasted_otherwise)
            .map(|it| it.skill)
            .collect();
        let changed = field.skills.iter().filter(|skill| {
            ids.contains(&skill.id)
                && skill.alternatives.iter().all(|it| it.duration_scaling == DurationScaling::Direct)
        });
        notes.extend(
            changed
                .map(|skill| format!("{} has changed since this race: it lasted another time.", skill.name)),
        );
        notes
    }

    /// Firings of skills that the engine lacks, and what little is known of stand-ins.
    fn keep_what_was_recorded(&self, timeline: &mut Timeline, mut recorded: Timeline) {
        let last_tick = timeline.last_tick();
        recorded.activations.retain(|it| {
            it.tick <= last_tick && !timeline.activations.iter().any(|ours| is_same_firing(ours, it))
        });
        timeline.activations.extend(recorded.activations);
        timeline.activations.sort_by_key(|activation| activation.tick);
        timeline.skill_labels.extend(recorded.skill_labels);
        let results = timeline
            .outcome
            .iter_mut()
            .zip(recorded.outcome)
            .flat_map(|(ours, theirs)| ours.runners.iter_mut().zip(theirs.runners));
        for (runner, (ours, theirs)) in results.enumerate() {
            if self.runners[runner].is_none() {
                *ours = theirs;
                timeline.starters[runner] = recorded.starters[runner].clone();
            } else {
                ours.skills = theirs.skills;
            }
        }
    }
}

fn is_same_firing(one: &Activation, other: &Activation) -> bool {
    (one.tick, one.runner, one.skill) == (other.tick, other.runner, other.skill)
}
