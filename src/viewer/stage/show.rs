//! Putting a race on the stage, and running the engine behind it.

use std::sync::Arc;

use bevy::prelude::*;
use furlong_engine::{Prepared, Seed, Timeline};
use furlong_formats::{Origin, Race, Setup};

use super::{Egui, Notices, PlayHead, Stage, Step, View, Viewport, Workspace};

/// A broadcast waits for a viewer who has fallen further behind than this. It is over one slow frame.
const BROADCAST_SLACK_S: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ShowRace>()
        .init_resource::<BroadcastClock>()
        .init_resource::<KeptPlayHead>()
        .add_systems(FixedUpdate, run_broadcast.run_if(|stage: Res<Stage>| stage.is_sealed()))
        .add_systems(Update, (load, swap_play_head).chain().in_set(Step::Load))
        .add_systems(OnExit(Workspace::Designer), |mut stage: ResMut<Stage>| stage.preview(None));
}

/// Puts a race on the stage, opens the Watch workspace and plays.
#[derive(Message)]
pub struct ShowRace {
    source: Source,
    ghost: Option<Arc<Timeline>>,
    followed: Option<usize>,
    from_s: f32,
}

enum Source {
    Recorded(Race),
    Run { setup: Arc<Setup>, seed: Seed },
    Sealed(Race),
}

impl ShowRace {
    /// A race that has been run.
    pub fn recorded(race: Race) -> Self {
        Self::of(Source::Recorded(race))
    }

    pub fn run(setup: impl Into<Arc<Setup>>, seed: Seed) -> Self {
        Self::of(Source::Run { setup: setup.into(), seed })
    }

    /// Runs a simulated race afresh as a live broadcast, in which nothing is known before it is shown.
    pub fn sealed(race: Race) -> Self {
        Self::of(Source::Sealed(race))
    }

    fn of(source: Source) -> Self {
        Self { source, ghost: None, followed: None, from_s: 0.0 }
    }

    pub fn with_ghost(self, ghost: impl Into<Arc<Timeline>>) -> Self {
        Self { ghost: Some(ghost.into()), ..self }
    }

    /// `runner` is an index in gate order.
    pub fn following(self, runner: usize) -> Self {
        Self { followed: Some(runner), ..self }
    }

    pub fn from_time(self, from_s: f32) -> Self {
        Self { from_s, ..self }
    }
}

/// How far a sealed broadcast has got, in race seconds.
#[derive(Resource, Default)]
struct BroadcastClock(f32);

fn load(
    mut requests: ResMut<Messages<ShowRace>>,
    mut stage: ResMut<Stage>,
    mut head: ResMut<PlayHead>,
    mut view: ResMut<View>,
    mut clock: ResMut<BroadcastClock>,
    mut kept: ResMut<KeptPlayHead>,
    mut workspace: ResMut<NextState<Workspace>>,
    mut notices: ResMut<Notices>,
    egui: Res<Egui>,
) {
    let Some(request) = requests.drain().last() else { return };
    let started = match request.source {
        Source::Recorded(race) => Ok((race, None)),
        Source::Run { setup, seed } => Race::run(setup, seed).map(|race| (race, None)).map_err(Into::into),
        Source::Sealed(race) => load_gates(race),
    };
    let Some((race, live)) = notices.report(started) else { return };
    stage.load(race, live, request.ghost);
    *head = PlayHead::new(&stage);
    head.seek(request.from_s);
    head.playing = true;
    view.followed = request.followed.filter(|&runner| runner < stage.runner_count());
    view.compared = 0;
    clock.0 = 0.0;
    kept.0 = None;
    workspace.set(Workspace::Watch);
    egui.request_repaint();
}

fn load_gates(race: Race) -> anyhow::Result<(Race, Option<furlong_engine::LiveRace>)> {
    let Origin::Simulation { setup, seed, .. } = &race.origin else {
        anyhow::bail!("a race captured from the game cannot be run as a broadcast");
    };
    let (live, timeline) = Prepared::new(&setup.locked)?.start(seed);
    Ok((Race { timeline, ..race }, Some(live)))
}

fn run_broadcast(
    mut stage: ResMut<Stage>,
    mut clock: ResMut<BroadcastClock>,
    head: Res<PlayHead>,
    viewport: Res<Viewport>,
    time: Res<Time>,
) {
    let is_watched = viewport.is_watched() && !stage.is_preview();
    if is_watched && head.playing && head.rate > 0.0 && clock.0 - head.time() < BROADCAST_SLACK_S {
        clock.0 += time.delta_secs();
        stage.run_engine_until(clock.0);
    }
}

/// The race's play head, while a track preview uses one of its own.
#[derive(Resource, Default)]
struct KeptPlayHead(Option<PlayHead>);

fn swap_play_head(stage: Res<Stage>, mut head: ResMut<PlayHead>, mut kept: ResMut<KeptPlayHead>) {
    if stage.is_preview() {
        kept.0.get_or_insert_with(|| std::mem::replace(&mut *head, PlayHead::new(&stage)));
    } else if let Some(race_head) = kept.0.take() {
        *head = race_head;
    }
}
