//! The options that say what is in the picture.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use furlong_engine::Timeline;
use furlong_formats::Race;
use furlong_formats::shots::Picture;

use crate::cli::Context;
use crate::cli::input::{self, InputOptions};
use crate::viewer::export::Contents;
use crate::viewer::stage::{CameraKind, Orbit, Overlays, Quality, Stage, View, ViewMode};

#[derive(clap::Args)]
pub struct What {
    #[arg(long, value_enum, ignore_case = true, default_value = "3d")]
    view: ViewMode,
    /// The 3D camera. A fly-through shows the bare course
    #[arg(long, value_enum, ignore_case = true, default_value = "director")]
    camera: CameraKind,
    /// Where the orbit camera is: degrees from straight ahead of the runner, degrees up, and metres away
    #[arg(long, value_name = "AROUND,UP,AWAY", allow_hyphen_values = true, conflicts_with = "camera")]
    orbit: Option<Orbit>,
    /// The runner to follow, by gate or name
    #[arg(long, value_name = "RUNNER")]
    follow: Option<String>,
    /// Leave out the broadcast graphics and the name tags
    #[arg(long)]
    clean: bool,
    /// Whether to draw the name tags [default: on, unless --clean]
    #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    tags: Option<bool>,
    /// Draw the ring under the followed runner
    #[arg(long)]
    ring: bool,
    /// Lay one panel or chart over the picture, such as order or speed
    #[arg(long, value_name = "NAME", conflicts_with_all = ["panels", "sheet"])]
    inset: Option<String>,
    /// Words that open the clip
    #[arg(long, value_name = "TEXT", conflicts_with = "sheet", allow_hyphen_values = true)]
    title: Option<String>,
    /// Include the panels, as they were last arranged in the app
    #[arg(long)]
    panels: bool,
    /// Draw one panel or chart alone, such as photo-finish or result
    #[arg(long, value_name = "NAME", conflicts_with_all = ["panels", "clean"])]
    sheet: Option<String>,
    /// What to draw on the track
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', value_name = "LIST")]
    overlays: Vec<Overlay>,
    /// A replay of the same race before a what-if, to show as a ghost
    #[arg(long, value_name = "REPLAY")]
    pub ghost: Option<PathBuf>,
    #[arg(long, value_enum, ignore_case = true, default_value = "high")]
    quality: Quality,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Overlay {
    Phases,
    Slopes,
    Vision,
    Blocking,
    TargetLane,
    KeepBand,
    /// With --ghost, the whole field's
    Ghosts,
}

impl What {
    pub fn states_a_camera(&self) -> bool {
        self.view != ViewMode::ThreeD
            || self.camera != CameraKind::Director
            || self.orbit.is_some()
            || self.follow.is_some()
    }

    pub fn stage(&self, race: Race, context: &Context) -> anyhow::Result<Stage> {
        let track = race.track.clone();
        let mut stage = Stage::new(race);
        if let Some(file) = &self.ghost {
            let ghost = InputOptions::default().recorded(file, input::open(file)?, context)?.timeline;
            ensure!(
                ghost.course == track.course && ghost.starters.len() == stage.runner_count(),
                "{} is not the same field on the same course, so it cannot be a ghost",
                file.display()
            );
            stage = stage.with_ghost(ghost);
        }
        if self.camera == CameraKind::FlyThrough {
            stage.preview(Some(track));
        }
        Ok(stage)
    }

    /// Owes nothing to the app's remembered view or to the adapter, so any machine draws the same.
    pub fn view(&self, timeline: &Timeline) -> anyhow::Result<View> {
        let has = |overlay| self.overlays.contains(&overlay);
        Ok(View {
            mode: self.view,
            camera: if self.orbit.is_some() { CameraKind::Orbit } else { self.camera },
            orbit: self.orbit.unwrap_or_default(),
            followed: self.follow.as_deref().map(|runner| find_runner(timeline, runner)).transpose()?,
            overlays: Overlays {
                phases: has(Overlay::Phases),
                slopes: has(Overlay::Slopes),
                vision: has(Overlay::Vision),
                blocking: has(Overlay::Blocking),
                target_lane: has(Overlay::TargetLane),
                keep_band: has(Overlay::KeepBand),
                ghosts: has(Overlay::Ghosts),
            },
            chosen_quality: Some(self.quality),
            ..View::default()
        })
    }

    /// What is drawn over the picture: as a shot list has it, but for what the options say.
    pub fn picture(&self, listed: Picture) -> Picture {
        Picture {
            graphics: listed.graphics && !self.clean,
            tags: self.tags.unwrap_or(listed.tags && !self.clean),
            ring: listed.ring || self.ring,
            inset: self.inset.clone().or(listed.inset),
            title: self.title.clone().unwrap_or(listed.title),
            ..listed
        }
    }

    pub fn contents(&self) -> Contents {
        match &self.sheet {
            Some(name) => Contents::Sheet(name.clone()),
            None if self.panels => Contents::Panels,
            None => Contents::Picture,
        }
    }
}

fn find_runner(timeline: &Timeline, gate_or_name: &str) -> anyhow::Result<usize> {
    let starters = &timeline.starters;
    let wanted = gate_or_name.trim().to_lowercase();
    if let Some(runner) = starters.iter().position(|starter| wanted.parse() == Ok(starter.gate)) {
        return Ok(runner);
    }
    let named: Vec<usize> =
        (0..starters.len()).filter(|&runner| starters[runner].name.to_lowercase() == wanted).collect();
    let field = || {
        starters
            .iter()
            .map(|starter| format!("{} {}", starter.gate, starter.name))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match named[..] {
        [runner] => Ok(runner),
        [] => bail!("no runner is called \"{gate_or_name}\" or has that gate. The field is: {}", field()),
        _ => bail!(
            "several runners are called \"{gate_or_name}\", so give the gate. The field is: {}",
            field()
        ),
    }
}
