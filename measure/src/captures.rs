//! Holds the engine against races captured from the game, measure by measure.
//!
//! Each capture's field is run many times from its recorded start delays. A measure is pooled over
//! the captures, and `z` is how many of our standard deviations the real value lies from our mean.

use std::collections::BTreeMap;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use furlong_engine::units::Seconds;
use furlong_engine::{EventKind, Field, Frame, Phase, Prepared, Style, Timeline};
use furlong_formats::{Capture, Opened, SkillBook, open};

use crate::spread;

const RUNS: u64 = 200;
/// A capture has a real frame this often; the rest are interpolated.
const FRAME_EVERY: usize = 16;

/// By name, a total and the count to divide it by.
#[derive(Clone, Default)]
struct Measures(BTreeMap<String, (f64, f64)>);

impl Measures {
    fn average(&mut self, name: String, value: f64) {
        let (total, count) = self.0.entry(name).or_default();
        *total += value;
        *count += 1.0;
    }

    fn count(&mut self, name: String, by: usize) {
        self.0.entry(name).or_insert((0.0, 1.0)).0 += by as f64;
    }

    fn get(&self, name: &str) -> f64 {
        self.0.get(name).map_or(0.0, |(total, count)| total / count)
    }

    fn add_race(&mut self, race: &Timeline, prepared: &Prepared) {
        let racing = |frame: &&Frame| frame.distance < race.course.distance_m;
        for tick in (0..race.tick_count()).step_by(FRAME_EVERY) {
            let lead = race.at(tick).iter().map(|frame| frame.distance).max().unwrap_or_default();
            for (frame, starter) in
                race.at(tick).iter().zip(&race.starters).filter(|(frame, _)| racing(frame))
            {
                let phase = frame.phase;
                self.average(format!("lane, {phase} (m)"), frame.lane.to_num::<f64>() * 11.25);
                self.average(
                    format!("blocked, {phase} (%)"),
                    f64::from(frame.front_blocker.is_some()) * 100.0,
                );
                if phase == Phase::Mid {
                    let style = if starter.style == Style::Runaway { Style::Front } else { starter.style };
                    self.average(
                        format!("mid-race gap to the leader, {style} (m)"),
                        (lead - frame.distance).to_num(),
                    );
                }
            }
        }
        for runner in race.outcome.iter().flat_map(|outcome| &outcome.runners) {
            self.average("finish time (s)".into(), runner.time.to_num());
            self.average("HP at the line".into(), runner.end_hp.to_num());
            if let Some(start) = runner.spurt_start {
                self.average(
                    "spurt start past 2/3 (m)".into(),
                    (start - race.course.phase_start(Phase::Late)).to_num(),
                );
            }
        }
        for kind in [EventKind::Rushed, EventKind::SpotStruggle, EventKind::Duel, EventKind::PowerRelease] {
            self.count(
                format!("runners with {kind}"),
                race.events.iter().filter(|event| event.kind == kind).count(),
            );
        }
        let Field::Uma(field) = &prepared.locked().field else { return };
        for skill in &field.skills {
            let fired = race.activations.iter().filter(|activation| activation.skill == skill.id).count();
            let terms = skill.alternatives.iter().flat_map(|form| form.condition.clauses.iter().flatten());
            let mut keywords: Vec<_> = terms.map(|term| term.keyword).collect();
            keywords.sort();
            keywords.dedup();
            self.count("firings of all skills".into(), fired);
            self.count(format!("firings of skill {}", skill.id), fired);
            for keyword in keywords {
                self.count(format!("firings that test {keyword}"), fired);
            }
        }
    }
}

fn rerun(prepared: &Prepared, capture: &Capture, seed: u64) -> Timeline {
    let (mut race, mut timeline) = prepared.start(&seed.into());
    for (runner, result) in capture.recording.results.iter().enumerate() {
        race.set_start_delay(runner, Seconds::from_num(result.start_delay_s));
    }
    while race.step(&mut timeline) {}
    timeline
}

pub fn run(captures: &Path, book: &SkillBook) -> Result<()> {
    let Opened::Captures(captures) = open(captures)? else {
        bail!("{} is not a capture", captures.display())
    };

    let (mut real, mut ours) = (Measures::default(), vec![Measures::default(); RUNS as usize]);
    for (capture, first_seed) in captures.iter().zip((0..).step_by(RUNS as usize)) {
        let track = capture.track(book)?;
        let prepared = Prepared::new(&capture.card(Arc::clone(&track), book)?.lock(book)?.locked)?;
        real.add_race(&capture.race(track, book)?.timeline, &prepared);
        for (measures, seed) in ours.iter_mut().zip(first_seed..) {
            measures.add_race(&rerun(&prepared, capture, seed), &prepared);
        }
    }

    println!("{:<58} {:>8} {:>8} {:>7} {:>6}", "measure", "real", "ours", "sd", "z");
    for name in real.0.keys() {
        let (mean, deviation) = spread(ours.iter().map(|run| run.get(name)));
        let gap = real.get(name) - mean;
        let z = if gap == 0.0 { 0.0 } else { gap / deviation };
        println!("{name:<58} {:>8.2} {mean:>8.2} {deviation:>7.2} {z:>+6.1}", real.get(name));
    }
    Ok(())
}
