//! Which moment each frame of an export shows, and through which camera.

use std::ops::{Range, RangeInclusive};

use anyhow::ensure;
use furlong_engine::Timeline;
use furlong_formats::shots::{Camera, Key, Shot, ShotList};

use crate::viewer::stage::{CameraKind, Orbit, Stage, View, ViewMode};

pub const FRAME_RATES: RangeInclusive<u32> = 1..=240;
/// How long a title stays at the start of a clip, and how long it then takes to fade.
const TITLE_S: f32 = 2.6;
const TITLE_FADE_S: f32 = 0.4;

/// The frames of an export, in order.
#[derive(Clone, Debug, Default)]
pub struct Reel {
    pub frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// On the programme's clock.
    pub time_s: f32,
    /// Race seconds for each second of the clip.
    pub speed: f32,
    /// Frames of one shot run on from each other.
    pub shot: usize,
    pub framing: Framing,
    pub title_opacity: f32,
}

/// The part of a [`View`] that a shot decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub mode: ViewMode,
    pub camera: CameraKind,
    pub followed: Option<usize>,
    pub orbit: Orbit,
}

const CAMERAS: [(Camera, CameraKind); 5] = [
    (Camera::Director, CameraKind::Director),
    (Camera::Chase, CameraKind::Chase),
    (Camera::FirstPerson, CameraKind::FirstPerson),
    (Camera::Overhead, CameraKind::Overhead),
    (Camera::Orbit, CameraKind::Orbit),
];

impl Framing {
    pub fn of_view(view: &View) -> Self {
        Self { mode: view.mode, camera: view.camera, followed: view.followed, orbit: view.orbit }
    }

    pub fn of_shot(shot: &Shot, time_s: f64, timeline: &Timeline) -> Self {
        let camera = CAMERAS.iter().find(|pair| pair.0 == shot.camera).map(|pair| pair.1);
        let orbit = |key: Key| Orbit {
            yaw_rad: key.around.to_radians(),
            pitch_rad: key.up.to_radians(),
            distance_m: key.away,
        };
        Self {
            mode: if camera.is_some() { ViewMode::ThreeD } else { ViewMode::TwoD },
            camera: camera.unwrap_or_default(),
            followed: timeline.starters.iter().position(|starter| Some(starter.gate) == shot.follow),
            orbit: shot.key_at(time_s).map(orbit).unwrap_or_default(),
        }
    }

    pub fn apply(self, view: &mut View) {
        Self { mode: view.mode, camera: view.camera, followed: view.followed, orbit: view.orbit } = self;
    }

    pub fn shot_camera(self) -> Camera {
        match self.mode {
            ViewMode::TwoD => Camera::Map,
            ViewMode::ThreeD => {
                CAMERAS.iter().find(|pair| pair.1 == self.camera).map_or(Camera::Director, |pair| pair.0)
            }
        }
    }

    pub fn key(self, at_s: f64) -> Key {
        let Orbit { yaw_rad, pitch_rad, distance_m } = self.orbit;
        Key {
            at_s,
            around: yaw_rad.to_degrees(),
            up: pitch_rad.to_degrees().clamp(0.0, 85.0),
            away: distance_m.clamp(1.0, 900.0),
        }
    }
}

impl Reel {
    pub fn stills(times_s: impl IntoIterator<Item = f64>, view: &View) -> Self {
        let framing = Framing::of_view(view);
        let still =
            |(shot, time_s)| Frame { time_s: time_s as f32, speed: 0.0, shot, framing, title_opacity: 1.0 };
        Self { frames: times_s.into_iter().enumerate().map(still).collect() }
    }

    /// The range's end is left out, so that clips of adjoining ranges join without a repeated frame.
    pub fn clip(
        range_s: Range<f64>,
        speed: f64,
        fps: u32,
        stage: &Stage,
        view: &View,
    ) -> anyhow::Result<Self> {
        let shot = Shot { speed, ..Shot::new(range_s.start, range_s.end) };
        Ok(Self::of_shots(&ShotList::new(stage.timeline(), vec![shot]), fps, stage)?.seen_in(view))
    }

    pub fn of_shots(list: &ShotList, fps: u32, stage: &Stage) -> anyhow::Result<Self> {
        ensure!(
            FRAME_RATES.contains(&fps),
            "choose {} to {} frames a second",
            FRAME_RATES.start(),
            FRAME_RATES.end()
        );
        list.check(stage.timeline())?;
        let programme = stage.programme();
        let race_s = f64::from(programme.start_s)..f64::from(programme.end_s);
        let is_within = |shot: &Shot| race_s.start <= shot.from_s + 0.01 && shot.to_s <= race_s.end + 0.01;
        ensure!(
            list.shots.iter().all(is_within),
            "keep the clip within {:.1} to {:.1} s",
            race_s.start,
            race_s.end
        );
        let frames = list.frames(fps).into_iter().enumerate().map(|(number, frame)| Frame {
            time_s: frame.time_s as f32,
            speed: frame.speed as f32,
            shot: frame.shot,
            framing: Framing::of_shot(&list.shots[frame.shot], frame.time_s, stage.timeline()),
            title_opacity: (1.0 - (number as f32 / fps as f32 - TITLE_S) / TITLE_FADE_S).clamp(0.0, 1.0),
        });
        Ok(Self { frames: frames.collect() })
    }

    /// Through the view's camera. A shot keeps its own runner, unless the view follows one.
    pub fn seen_in(mut self, view: &View) -> Self {
        for Frame { framing, .. } in &mut self.frames {
            *framing = Framing { followed: view.followed.or(framing.followed), ..Framing::of_view(view) };
        }
        self
    }

    pub fn count(&self) -> u32 {
        self.frames.len() as u32
    }

    pub fn times_s(&self) -> impl Iterator<Item = f32> {
        self.frames.iter().map(|frame| frame.time_s)
    }
}
