//! Writing a race down: its frames as it runs, and its results at the end.

use super::pace::Galloper;
use super::{ClassicPlan, ClassicRace, TICK};
use crate::maths::reading;
use crate::{Channels, Frame, LaneMode, Rules, RunnerOutcome, SpeedTerm, Starter, States, Sum, Timeline};

impl ClassicRace {
    pub fn open_timeline(&self, plan: &ClassicPlan) -> Timeline {
        let starters = self.horses.iter().map(|galloper| {
            let (horse, ability) =
                (&plan.field.horses[galloper.stall.entry], &plan.abilities[galloper.stall.entry]);
            let distance = plan.course.distance();
            let mut sums = ability.sums(horse);
            sums.push(Sum::of(
                "Energy",
                [("Course distance", distance), ("Stamina and tactic", galloper.full_energy - distance)],
            ));
            Starter {
                name: horse.name.clone(),
                gate: galloper.stall.gate,
                entry: galloper.stall.entry,
                style: horse.tactic.style(),
                team: None,
                player: false,
                max_hp: galloper.full_energy,
                weight_lb: ability.weight_lb,
                improving: ability.improving,
                sums,
            }
        });
        let channels = Channels::all() - Channels::POSITION_KEEP - Channels::SKILLS - Channels::SKILL_DETAIL;
        let mut timeline = Timeline::new(
            Rules::Classic,
            TICK,
            channels,
            plan.course.clone(),
            plan.conditions,
            starters.collect(),
        );
        timeline.widest_lane = plan.widest_lane;
        self.record(&mut timeline);
        timeline
    }

    pub fn record(&self, timeline: &mut Timeline) {
        let frame = |(runner, horse): (usize, &Galloper)| {
            let frame = self.traffic.frame(runner, horse.states, self.tick);
            Frame {
                hp: reading(horse.energy),
                target: horse.target.record(horse.target.total(), SpeedTerm::Bounds),
                speed_cap: horse.speed_cap.map(reading),
                phase: self.traffic[runner].stretch.phase,
                lane_mode: if frame.target_lane > frame.lane { LaneMode::Overtake } else { LaneMode::Normal },
                ..frame
            }
        };
        timeline.push_tick(self.horses.iter().enumerate().map(frame));
        timeline.derive_acceleration();
    }

    pub fn results(&self) -> Vec<RunnerOutcome> {
        let result = |(runner, horse): (usize, &Galloper)| RunnerOutcome {
            start_delay: horse.start_delay,
            start_hp: horse.full_energy,
            end_hp: horse.energy,
            spurt_start: horse.run_started_at,
            full_spurt: !horse.is(States::OUT_OF_HP),
            ran_out_of_hp: horse.is(States::OUT_OF_HP),
            ..self.traffic.result(runner, horse.stall)
        };
        self.horses.iter().enumerate().map(result).collect()
    }
}
