//! Writing a race down: its frames as it runs, and its results at the end.

use super::{TICK, UmaPlan, UmaRace, hp};
use crate::finish::post_shown_times;
use crate::maths::reading;
use crate::{Channels, Frame, Rules, RunnerOutcome, SkillLabel, Starter, States, Timeline};

impl UmaRace {
    pub fn open_timeline(&self, plan: &UmaPlan) -> Timeline {
        let starters = self.racers.iter().map(|racer| {
            let runner = &plan.field.runners[racer.stall.entry];
            let mut sums = plan.builds[racer.stall.entry].sums(&racer.modifiers.stats);
            sums.push(hp::max_hp_sum(racer, plan));
            sums.extend(racer.spurt_sums(plan));
            Starter {
                name: runner.name.clone(),
                gate: racer.stall.gate,
                entry: racer.stall.entry,
                style: racer.style,
                team: runner.team,
                player: runner.player,
                max_hp: racer.max_hp,
                sums,
                ..Starter::default()
            }
        });
        let mut timeline = Timeline::new(
            Rules::Uma,
            TICK,
            Channels::all(),
            plan.course.clone(),
            plan.conditions,
            starters.collect(),
        );
        let labels = plan
            .field
            .skills
            .iter()
            .map(|skill| (skill.id, SkillLabel { name: skill.name.clone(), rarity: skill.rarity }));
        timeline.skill_labels = labels.collect();
        self.record(plan, &mut timeline);
        timeline
    }

    pub fn record(&self, plan: &UmaPlan, timeline: &mut Timeline) {
        timeline.push_tick((0..self.racers.len()).map(|runner| self.frame(plan, runner)));
        timeline.derive_acceleration();
        self.skills.copy_activations(&mut timeline.activations);
        if self.traffic.all_home() {
            timeline.misses = self.misses(plan);
        }
    }

    pub(super) fn frame(&self, plan: &UmaPlan, runner: usize) -> Frame {
        let racer = &self.racers[runner];
        let keeping = self.traffic.distance(runner) < plan.keep_until;
        let mut states = racer.states;
        states.set(States::PACEMAKER, keeping && runner == self.pacemaker.runner);
        Frame {
            hp: reading(self.strides.hp(runner)),
            target: self.target_terms(runner),
            speed_bonus: reading(self.strides.speed_bonus(runner)),
            speed_cap: self.strides.speed_cap(runner).map(reading),
            phase: racer.phase,
            keep_mode: racer.keep.mode,
            keep_band: keeping.then(|| racer.keep.band(plan)).flatten().map(|band| band.map(reading)),
            lane_mode: self.steering.mode(runner),
            ..self.traffic.frame(runner, states, self.tick)
        }
    }

    pub fn results(&self, plan: &UmaPlan) -> Vec<RunnerOutcome> {
        let result = |(runner, racer): (usize, &super::Racer)| RunnerOutcome {
            start_delay: racer.start_delay,
            start_hp: racer.max_hp,
            end_hp: self.strides.hp(runner),
            spurt_start: racer.spurt.started_at,
            full_spurt: racer.spurt.full,
            ran_out_of_hp: racer.emptied_at.is_some(),
            skills: self.skills.fired_by(runner),
            ..self.traffic.result(runner, racer.stall)
        };
        let mut results: Vec<_> = self.racers.iter().enumerate().map(result).collect();
        post_shown_times(&mut results, &plan.course, &self.seed);
        results
    }
}
