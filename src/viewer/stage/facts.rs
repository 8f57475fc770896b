//! What the panels and graphics need that depends on the timeline alone, worked out once for each race.

use std::sync::OnceLock;

use bevy::prelude::*;
use furlong_analysis::commentary::{Line, commentary};
use furlong_analysis::margins::{Finisher, finish_gap_m, finishers};
use furlong_analysis::sectionals::{CornerOrder, Sectionals, corner_orders};
use furlong_engine::units::Tick;
use furlong_engine::{Frame, Rules, Timeline};

use super::{Stage, Step};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Facts>().add_systems(Update, refresh.in_set(Step::Facts));
}

/// Slower than most fields, so that a live race fits a time axis that says nothing of its result.
fn live_axis_mps(rules: Rules) -> f32 {
    match rules {
        Rules::Uma => 18.0,
        Rules::Classic => 15.0,
    }
}

#[derive(Resource, Default)]
pub struct Facts {
    /// The stage's generation and tick count.
    of: Option<(u64, Tick)>,
    pub finishers: Vec<Finisher>,
    pub commentary: Vec<Line>,
    /// The leader's distance at each tick.
    pub lead_m: Vec<f32>,
    /// How many seconds a time axis spans.
    pub axis_s: f32,
    sectionals: OnceLock<(Vec<Sectionals>, Vec<CornerOrder>)>,
}

/// One line of the running order. Once she is home it stays as it was at the line.
pub struct Standing<'a> {
    pub runner: usize,
    /// Behind the leader.
    pub gap_m: f32,
    pub frame: &'a Frame,
    pub finish: Option<&'a Finisher>,
}

fn refresh(stage: Res<Stage>, mut facts: ResMut<Facts>) {
    let timeline = stage.timeline();
    let of = Some((stage.generation(), timeline.tick_count()));
    if facts.of == of || stage.is_preview() {
        return;
    }

    let lead_m =
        |field: &[Frame]| field.iter().map(|frame| frame.distance).max().unwrap_or_default().to_num();
    let live_axis_s = timeline.course.distance_m as f32 / live_axis_mps(timeline.rules);
    *facts = Facts {
        of,
        finishers: finishers(timeline),
        commentary: commentary(timeline),
        lead_m: timeline.frames.chunks(stage.runner_count()).map(lead_m).collect(),
        axis_s: stage.duration().max(if stage.is_live() { live_axis_s } else { 0.0 }),
        ..default()
    };
}

/// The tick in which a finisher crossed the line.
pub fn tick_at_line(stage: &Stage, finish: &Finisher) -> Tick {
    stage.tick_at(finish.time as f32) + 1
}

impl Facts {
    /// Each runner's sectionals, and the order at each corner.
    pub fn sectionals(&self, timeline: &Timeline) -> &(Vec<Sectionals>, Vec<CornerOrder>) {
        self.sectionals.get_or_init(|| {
            let runners = (0..timeline.starters.len()).map(|runner| Sectionals::of(timeline, runner));
            (runners.collect(), corner_orders(timeline))
        })
    }

    /// When the leader reached a distance, or else the last moment known.
    pub fn lead_time(&self, stage: &Stage, distance_m: f32) -> f32 {
        stage.time_of(self.lead_m.partition_point(|&lead_m| lead_m < distance_m) as Tick)
    }

    /// Those who are home by this time, winner first.
    pub fn home_by(&self, time_s: f32) -> &[Finisher] {
        &self.finishers[..self.finishers.partition_point(|finisher| finisher.time as f32 <= time_s)]
    }

    /// What has been said by this time.
    pub fn said_by(&self, time_s: f32) -> &[Line] {
        &self.commentary[..self.commentary.partition_point(|line| line.time as f32 <= time_s)]
    }

    /// The field in order.
    pub fn standings<'a>(&'a self, stage: &'a Stage, time_s: f32) -> Vec<Standing<'a>> {
        let timeline = stage.timeline();
        let home = self.home_by(time_s);
        let field = stage.frames_at(time_s);
        let mut standings: Vec<Standing> = (home.iter())
            .map(|finish| Standing {
                runner: finish.runner,
                gap_m: finish_gap_m(timeline, home[0].runner, finish.runner).unwrap_or(0.0) as f32,
                frame: &timeline.at(tick_at_line(stage, finish))[finish.runner],
                finish: Some(finish),
            })
            .collect();
        let lead_m = self.lead_m[stage.tick_at(time_s) as usize];
        let racing =
            field.iter().enumerate().filter(|(runner, _)| home.iter().all(|finish| finish.runner != *runner));
        standings.extend(racing.map(|(runner, frame)| Standing {
            runner,
            gap_m: lead_m - frame.distance.to_num::<f32>(),
            frame,
            finish: None,
        }));
        standings[home.len()..].sort_by_key(|standing| standing.frame.place);
        standings
    }
}
