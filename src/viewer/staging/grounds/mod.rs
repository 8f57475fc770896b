//! Where everything stands at a venue, worked out once for both views.

mod levelling;
mod pieces;
mod survey;

use bevy::prelude::*;
use furlong_track::Track;
use furlong_track::scenery::Scenery;
pub use pieces::{HILL_M, Lake, PEAK_SPREAD, PEAKS_M, Piece, PieceKind};
pub use survey::{Survey, VERGE_M};

use crate::viewer::stage::{Stage, Step};

/// The stand is a row of bays, each this wide and deep.
pub const BAY_M: Vec2 = Vec2::new(24.0, 36.0);
/// The venue is first seen from the air this far beyond the post, and no mast stands in the way.
pub const VENUE_SHOT_M: f32 = 175.0;
/// In bays before the post.
const ROOFED: std::ops::RangeInclusive<i8> = -3..=9;

pub(super) fn plugin(app: &mut App) {
    let grounds = Grounds::of(app.world().resource());
    // The designer changes the track while the panels are laid out.
    app.insert_resource(grounds)
        .add_systems(Update, refresh.in_set(Refresh).after(Step::Load).before(Step::Ui))
        .add_systems(Update, refresh.after(Step::Ui).before(Step::Scene));
}

/// After it, [`Grounds`] are those of the race just loaded.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Refresh;

fn refresh(stage: Res<Stage>, mut grounds: ResMut<Grounds>) {
    if grounds.generation != stage.generation() {
        *grounds = Grounds::of(&stage);
    }
}

#[derive(Resource)]
pub struct Grounds {
    generation: u64,
    pub scenery: Scenery,
    pub survey: Survey,
    pub bays: Vec<Bay>,
    pub lake: Option<Lake>,
    /// On a coast, the sea lies at this world Z and less.
    pub shore_z: Option<f32>,
    pub pieces: Vec<Piece>,
}

pub struct Bay {
    /// The middle of its front fence. Its seats lie behind that, towards +Z.
    pub front: Vec3,
    /// Otherwise it is an open terrace.
    pub is_roofed: bool,
}

impl Grounds {
    pub fn of(stage: &Stage) -> Self {
        let track = stage.track();
        let scenery = stage.track().venue().scenery();
        let survey = Survey::new(track, stage.track_width_m());
        let bays = bays(track, &survey);
        let pieces::Layout { lake, shore_z, pieces, .. } = pieces::lay_out(track, &survey, &bays, scenery);
        Self { generation: stage.generation(), scenery, survey, bays, lake, shore_z, pieces }
    }
}

/// Beside the last of the home straight.
fn bays(track: &Track, survey: &Survey) -> Vec<Bay> {
    let running = track.place(track.distance_m(), 0.0).forward.x.signum();
    let fits = |x: f32, z: f32| {
        let corners =
            [-0.5, 0.0, 0.5].into_iter().flat_map(|along| [0.0, 0.5, 1.0].map(|back| vec2(along, back)));
        corners.into_iter().all(|corner| survey.is_clear(vec2(x, z) + corner * BAY_M, 4.2))
    };
    let front_m = (4..100).map(|step| step as f32 * 2.0).find(|&z| fits(0.0, z)).unwrap_or(40.0);
    let is_by_straight =
        |before: i8| track.place(track.distance_m() - f32::from(before) * BAY_M.x, 0.0).forward.z.abs() < 0.1;
    let bay = |before: i8| {
        let x = -f32::from(before) * BAY_M.x * running;
        let z = [0.0, 4.0, 10.0, 18.0].map(|back_m| front_m + back_m).into_iter().find(|&z| fits(x, z))?;
        Some(Bay { front: survey.land(vec2(x, z)) + Vec3::Y * 0.3, is_roofed: ROOFED.contains(&before) })
    };
    (-3..=20).filter(|&before| before < 6 || is_by_straight(before)).filter_map(bay).collect()
}

/// Draws a piece from the front, and gives the metres that the picture covers. The floor that has the models fills it in.
#[derive(Resource, Clone, Copy)]
pub struct PiecePictures(pub fn(PieceKind, Scenery, furlong_engine::Conditions) -> (egui::ColorImage, Rect));
