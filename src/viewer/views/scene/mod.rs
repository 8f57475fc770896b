//! The 3D picture. Each frame is composed afresh from the stage, the view and the play head.

mod effects;
mod field;
mod figure;
mod model;
mod overlays;
mod render;
mod sky;
mod slit_scan;
mod still;
mod tags;
mod translucent;
mod venue;
mod weather;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{Extract, RenderApp};

use field::Field;

pub use figure::Figure;
use render::{Globals, Picture, Renderer};
pub use slit_scan::slit_scan;
pub use still::{Action, Crop, portrait};
pub use tags::outlines;
use translucent::Translucent;
pub use venue::piece_picture;
use venue::{Surroundings, Venue};

use crate::viewer::shell::{AddUi, DrawFrame, Pass, Slot};
use crate::viewer::stage::{PlayHead, Quality, Stage, Step, View, Viewport};
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::daylight::Light;
use crate::viewer::staging::grounds::Grounds;
use crate::viewer::staging::leader_pose;
use crate::viewer::staging::{DrawnField, ease};

pub(super) fn plugin(app: &mut App) {
    app.add_ui(Slot::Picture, tags::show);
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .init_resource::<Composed>()
        .add_systems(ExtractSchedule, |mut to: ResMut<Composed>, from: Extract<Res<Composed>>| {
            *to = from.clone()
        })
        .add_systems(DrawFrame, draw.in_set(Pass::Scene));
    app.init_resource::<Composed>().add_systems(Update, compose.in_set(Step::Scene));
}

/// This frame's picture, if 3D is on show.
#[derive(Resource, Clone, Default)]
struct Composed(Option<Arc<Picture>>);

/// What a quality setting means for a picture of some height.
#[derive(Clone, Copy)]
struct Preset {
    /// Levels of detail are chosen as if the picture were this high.
    fineness_px: f32,
    smooth: bool,
    tufts: bool,
    /// The share of particles that are drawn.
    particles: f32,
}

impl Preset {
    fn new(quality: Quality, height_px: f32) -> Self {
        match quality {
            Quality::Low => {
                Self { fineness_px: height_px.min(720.0) * 0.7, smooth: false, tufts: false, particles: 0.4 }
            }
            Quality::Medium => {
                Self { fineness_px: height_px.min(1080.0), smooth: true, tufts: false, particles: 0.7 }
            }
            Quality::High => {
                Self { fineness_px: height_px.max(720.0) * 1.6, smooth: true, tufts: true, particles: 1.0 }
            }
        }
    }
}

/// The models for one generation of the stage.
struct Models {
    generation: u64,
    venue: Venue,
    field: Field,
}

/// What a frame is composed from.
#[derive(SystemParam)]
struct Staged<'w> {
    stage: Res<'w, Stage>,
    view: Res<'w, View>,
    head: Res<'w, PlayHead>,
    lens: Res<'w, Lens>,
    field: Res<'w, DrawnField>,
    grounds: Res<'w, Grounds>,
}

fn compose(
    mut composed: ResMut<Composed>,
    mut models: Local<Option<Models>>,
    staged: Staged,
    viewport: Res<Viewport>,
) {
    let Staged { stage, field, grounds, .. } = &staged;
    composed.0 = viewport.pixels_3d().map(|pixels| {
        let stale = models.take_if(|models| models.generation != stage.generation());
        let models = models.get_or_insert_with(|| {
            // A preview is for judging a shape, so it is always seen on a fine day.
            let conditions = if stage.is_preview() { default() } else { stage.timeline().conditions };
            let kept = stale.map(|models| models.venue.surroundings);
            let kept = kept.filter(|kept| (kept.conditions, kept.scenery) == (conditions, grounds.scenery));
            let surroundings =
                kept.unwrap_or_else(|| Arc::new(Surroundings::new(conditions, grounds.scenery)));
            let venue = Venue::new(stage, grounds, surroundings);
            Models { generation: stage.generation(), venue, field: Field::new(stage, &field.looks) }
        });
        if models.field.looks != field.looks {
            models.field = Field::new(stage, &field.looks);
        }
        Arc::new(models.picture(&staged, pixels))
    });
}

impl Models {
    fn picture(&self, Staged { stage, view, head, lens, field, grounds }: &Staged, pixels: URect) -> Picture {
        let day = &self.venue.surroundings;
        let height_px = pixels.height() as f32;
        let time_s = head.signed_time();
        let preset = Preset::new(view.quality(), height_px);
        let lead_m = leader_pose(stage, time_s).distance_m;
        let globals = globals(&day.light, lens, height_px, time_s, stage.track().distance_m() - lead_m);
        let mut picture = Picture::new(globals, pixels);
        picture.smooth = preset.smooth;
        let mut translucent = Translucent::new(lens, height_px);
        let (reached_m, race_s) = if stage.is_preview() {
            (stage.fly_distance_m(time_s), 0.0)
        } else {
            overlays::add(
                &mut translucent,
                &overlays::in_reach(stage, view, time_s, lens),
                height_px / lens.rect.height(),
            );
            let runners =
                self.field.draw(&mut picture, stage, view, field.poses(stage, time_s), time_s, lens, preset);
            effects::add(&mut translucent, stage, view, &runners, day, preset, time_s);
            (lead_m, time_s)
        };
        self.venue.draw(
            &mut picture,
            &mut translucent,
            preset,
            stage,
            grounds.survey.pass_at(reached_m),
            race_s,
        );
        weather::add(&mut translucent, day, preset, time_s);
        translucent.draw(&mut picture);
        picture
    }
}

fn globals(light: &Light, lens: &Lens, height_px: f32, time_s: f32, to_go_m: f32) -> Globals {
    let aside = lens.right * 0.5 * (light.to_sun.dot(lens.right) * 4.0).tanh();
    Globals {
        clip_from_world: lens.clip_from_world().to_cols_array(),
        eye: lens.eye.into(),
        pixel_m: 2.0 * lens.spread.y / height_px,
        to_sun: light.to_sun.into(),
        time_s,
        to_key: (light.to_sun * 0.6 - lens.forward * 0.5 + aside).normalize().into(),
        line_px: (height_px / 720.0).max(0.9),
        light: light.lit.into(),
        // The air clears for a camera that looks on from afar.
        haze_m: light.haze_m + 7.0 * lens.eye.distance(lens.target),
        shade: light.shade.into(),
        cheer_m: 0.04 + 0.24 * ease(600.0, 200.0, to_go_m),
        haze: light.haze.rgb().into(),
        shadow_strength: light.shadow_strength,
        figure_light: light.figure.extend(0.0).into(),
        rim: light.rim.extend(0.0).into(),
    }
}

fn draw(
    target: ViewQuery<&ViewTarget>,
    composed: Res<Composed>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut renderer: Local<Option<Renderer>>,
    mut context: RenderContext,
) {
    if let Some(picture) = &composed.0 {
        let renderer = renderer.get_or_insert_with(|| Renderer::new(device.wgpu_device(), &queue));
        renderer.render(
            picture,
            context.command_encoder(),
            target.into_inner().get_unsampled_color_attachment(),
        );
    }
}
