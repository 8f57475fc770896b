//! How the user has chosen to look at the race, and where on the screen the picture goes.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::{Remember, Stage};

pub(super) fn plugin(app: &mut App) {
    app.remember::<View>("view").init_resource::<Viewport>().add_systems(PreStartup, suit_adapter);
}

/// Everything but the stage and the play head that decides the picture. An export takes a copy.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub mode: ViewMode,
    pub camera: CameraKind,
    /// An index in gate order.
    #[serde(skip)]
    pub followed: Option<usize>,
    /// Bit `n` is set if runner `n` is charted beside the subject.
    #[serde(skip)]
    pub compared: u32,
    pub overlays: Overlays,
    /// The user's choice. [`View::quality`] is the preset in force.
    pub chosen_quality: Option<Quality>,
    #[serde(skip)]
    pub adapter_quality: Quality,
    /// Leaves only the picture. It is not remembered, so that the app never opens with no controls.
    #[serde(skip)]
    pub panels_hidden: bool,
    /// Name tags, captions, the order strip and the like, over the picture.
    pub graphics: bool,
    /// Name tags and skill captions by the runners.
    pub tags: bool,
    /// The gold ring under the followed runner.
    pub ring: bool,
    /// Whether a race begins with its line-up, and a close one ends with a slow replay.
    pub ceremony: bool,
    /// Whether a new race opens whole, for study, in place of playing live.
    pub whole_race: bool,
    #[serde(skip)]
    pub orbit: Orbit,
    /// The free camera of a previewed track, whose distance is scaled to the venue.
    #[serde(skip)]
    pub venue_orbit: Orbit,
    #[serde(skip)]
    pub map: MapFraming,
}

impl Default for View {
    fn default() -> Self {
        Self {
            mode: default(),
            camera: default(),
            followed: None,
            compared: 0,
            overlays: default(),
            chosen_quality: None,
            adapter_quality: Quality::Low,
            panels_hidden: false,
            graphics: true,
            tags: true,
            ring: true,
            ceremony: true,
            whole_race: false,
            orbit: default(),
            venue_orbit: Orbit { yaw_rad: 0.25, pitch_rad: 0.68, ..default() },
            map: default(),
        }
    }
}

impl View {
    pub fn quality(&self) -> Quality {
        self.chosen_quality.unwrap_or(self.adapter_quality)
    }

    /// The followed runner, or else the leader.
    pub fn subject(&self, stage: &Stage, time_s: f32) -> usize {
        self.followed.unwrap_or_else(|| stage.leader_at(time_s))
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum, Display, VariantArray,
)]
pub enum ViewMode {
    #[default]
    #[value(name = "3d")]
    #[strum(to_string = "3D")]
    ThreeD,
    #[value(name = "2d")]
    #[strum(to_string = "2D")]
    TwoD,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum, Display, VariantArray,
)]
pub enum CameraKind {
    #[default]
    Director,
    Chase,
    #[strum(to_string = "First person")]
    FirstPerson,
    Overhead,
    Orbit,
    #[strum(to_string = "Fly-through")]
    FlyThrough,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ValueEnum,
    Display,
    VariantArray,
)]
pub enum Quality {
    #[default]
    Low,
    Medium,
    High,
}

/// What is drawn on the track, in both views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlays {
    /// Phases and sections.
    pub phases: bool,
    pub slopes: bool,
    pub vision: bool,
    pub blocking: bool,
    pub target_lane: bool,
    pub keep_band: bool,
    /// In a what-if, everyone's ghost and not the subject's alone.
    pub ghosts: bool,
}

/// Where the free camera sits around its subject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub yaw_rad: f32,
    pub pitch_rad: f32,
    pub distance_m: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw_rad: 0.9, pitch_rad: 0.35, distance_m: 16.0 }
    }
}

/// The user's pan and zoom of the 2D view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MapFraming {
    /// The point of the plan at the middle of the picture. `None` keeps up with the race.
    pub centre_m: Option<Vec2>,
    /// Metres across the picture. `None` fits the pack.
    pub span_m: Option<f32>,
    /// How the plan was turned when it was dragged away from the race.
    pub turn_rad: f32,
}

impl MapFraming {
    pub const WHOLE_COURSE: Self = Self { centre_m: None, span_m: Some(f32::INFINITY), turn_rad: 0.0 };
}

fn suit_adapter(mut view: ResMut<View>, adapter: Option<Res<RenderAdapterInfo>>) {
    view.adapter_quality = match adapter.map(|adapter| adapter.device_type) {
        Some(wgpu::DeviceType::DiscreteGpu) => Quality::High,
        Some(wgpu::DeviceType::Cpu) | None => Quality::Low,
        Some(_) => Quality::Medium,
    };
}

/// The part of the screen that this frame's workspace left for the picture, if any.
#[derive(Resource, Default)]
pub struct Viewport {
    response: Option<egui::Response>,
    pixels_3d: Option<URect>,
    has_play_head: bool,
}

impl Viewport {
    /// Gives the rest of `ui` to the picture. Nothing should have been painted there.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let rect = ui.available_rect_before_wrap().intersect(ui.clip_rect());
        self.has_play_head = true;
        if rect.width() >= 1.0 && rect.height() >= 1.0 {
            ui.advance_cursor_after_rect(rect);
            self.response = Some(ui.interact(rect, egui::Id::new("picture"), egui::Sense::click_and_drag()));
        }
    }

    /// Keeps the race playing in a workspace that shows it in panels alone.
    pub fn keep_playing(&mut self) {
        self.has_play_head = true;
    }

    pub fn rect(&self) -> Option<egui::Rect> {
        self.response.as_ref().map(|response| response.rect)
    }

    /// Hovering, clicks and drags on the picture.
    pub fn response(&self) -> Option<&egui::Response> {
        self.response.as_ref()
    }

    /// Whether anything on screen follows the play head.
    pub fn is_watched(&self) -> bool {
        self.has_play_head
    }

    /// Where the 3D pass draws, in pixels of the render target; `None` when no 3D is shown.
    pub fn pixels_3d(&self) -> Option<URect> {
        self.pixels_3d
    }

    /// Works out [`Self::pixels_3d`], once the workspace has had its say.
    pub fn settle(&mut self, mode: ViewMode, pixels_per_point: f32, screen_px: UVec2) {
        let to_pixels =
            |point: egui::Pos2| (vec2(point.x, point.y) * pixels_per_point).round().as_uvec2().min(screen_px);
        let pixels = self.rect().map(|rect| URect::from_corners(to_pixels(rect.min), to_pixels(rect.max)));
        self.pixels_3d = pixels.filter(|pixels| mode == ViewMode::ThreeD && !pixels.is_empty());
    }
}
