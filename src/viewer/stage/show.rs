//! Putting a race on the stage.

use std::sync::Arc;

use bevy::prelude::*;
use furlong_engine::{Prepared, RULES_VERSION, Seed, Timeline};
use furlong_formats::{Origin, Race, Setup};

use super::race::Pace;
use super::{Egui, Notices, PlayHead, Stage, Step, View, Workspace};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ShowRace>()
        .init_resource::<KeptPlayHead>()
        .add_systems(Startup, |stage: Res<Stage>, mut view: ResMut<View>| {
            view.followed = view.followed.or(own_runner(stage.timeline()))
        })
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
    /// A race that has been run. It opens whole.
    pub fn recorded(race: Race) -> Self {
        Self::of(Source::Recorded(race))
    }

    /// A new race, which plays live.
    pub fn run(setup: impl Into<Arc<Setup>>, seed: Seed) -> Self {
        Self::of(Source::Run { setup: setup.into(), seed })
    }

    /// Runs a simulated race afresh as a live one that cannot be run ahead.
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

    /// Follows the runner in this row of a new race's card, whichever gate she draws.
    pub fn following_row(self, row: usize) -> Self {
        let Source::Run { setup, seed } = &self.source else { return self };
        let Ok(gates) = Prepared::new(&setup.locked).map(|race| race.gates(seed)) else { return self };
        self.following(gates.iter().filter(|&&gate| gate < gates[row]).count())
    }

    pub fn from_time(self, from_s: f32) -> Self {
        Self { from_s, ..self }
    }
}

fn load(
    mut requests: ResMut<Messages<ShowRace>>,
    mut stage: ResMut<Stage>,
    mut head: ResMut<PlayHead>,
    mut view: ResMut<View>,

    mut kept: ResMut<KeptPlayHead>,
    mut workspace: ResMut<NextState<Workspace>>,
    mut notices: ResMut<Notices>,
    egui: Res<Egui>,
) {
    let Some(request) = requests.drain().last() else { return };
    let started = match request.source {
        Source::Recorded(race) => Ok(Stage::new(race)),
        Source::Run { setup, seed } => start(setup, seed),
        Source::Sealed(race) => Stage::at_gate(race, Pace::Sealed),
    };
    let Some(next) = notices.report(started) else { return };
    stage.load(next, request.ghost);
    *head = PlayHead::new(&stage);
    head.seek(request.from_s);
    if view.ceremony && request.from_s == 0.0 && stage.ghost().is_none() {
        head.seek_programme(f32::NEG_INFINITY);
    }
    head.playing = true;
    view.followed =
        request.followed.filter(|&runner| runner < stage.runner_count()).or(own_runner(stage.timeline()));
    view.compared = 0;

    kept.0 = None;
    workspace.set(Workspace::Watch);
    egui.request_repaint();
}

/// The best placed of the player's own runners, or before the result the first of them.
fn own_runner(race: &Timeline) -> Option<usize> {
    let own = (0..race.starters.len()).filter(|&runner| race.starters[runner].player);
    own.min_by_key(|&runner| race.outcome.as_ref().map(|outcome| outcome.runners[runner].place))
}

fn start(setup: Arc<Setup>, seed: Seed) -> anyhow::Result<Stage> {
    let (engine, timeline) = Prepared::new(&setup.locked)?.start(&seed);
    let track = setup.track.clone();
    let origin = Origin::Simulation { setup, seed, rules_version: RULES_VERSION, seal: None };
    Ok(Stage::running(Race { timeline, track, origin }, engine, Pace::Free))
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
