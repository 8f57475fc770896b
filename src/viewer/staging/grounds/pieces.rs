//! Scatters the infield, the trees and the skyline that a venue's file asks for.

use std::f32::consts::TAU;

use bevy::math::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use furlong_track::Track;
use furlong_track::scenery::{Infield, Landmark, Scenery, Skyline, Trees};

use super::{BAY_M, Bay, Survey, VENUE_SHOT_M};
use crate::viewer::staging::Scatter;

/// No tree stands nearer to a track, so none comes between a camera and the runners.
const TREE_ROOM_M: f32 = 17.0;

/// A hill's heights from foot to top, each with its radius.
pub const HILL_M: [(f32, f32); 6] =
    [(-3.0, 110.0), (6.0, 80.0), (18.0, 52.0), (26.0, 28.0), (29.4, 12.0), (30.0, 0.0)];
/// A mountain's peak and two shoulders, back to front.
pub const PEAKS_M: [Vec3; 3] = [vec3(-190.0, 160.0, -50.0), vec3(0.0, 210.0, 0.0), vec3(210.0, 140.0, 60.0)];
/// The radius of a peak's foot, in its own heights.
pub const PEAK_SPREAD: f32 = 1.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum PieceKind {
    Screen,
    Mast,
    Marquee,
    FlowerBed,
    Fountain,
    /// Three broadleaves, which differ in colour.
    Oak,
    Beech,
    Maple,
    Conifer,
    Poplar,
    Palm,
    Landmark,
    Building,
    Hill,
    Mountain,
}

impl PieceKind {
    /// Whether it stands on the horizon.
    pub fn is_far(self) -> bool {
        matches!(self, Self::Landmark | Self::Building | Self::Hill | Self::Mountain)
    }
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub kind: PieceKind,
    pub foot: Vec3,
    pub scale: Vec3,
    /// From facing the stand side.
    pub turn_rad: f32,
    /// What its colours are multiplied by.
    pub tone: f32,
}

#[derive(Clone, Copy)]
pub struct Lake {
    pub centre: Vec2,
    radii: Vec2,
}

impl Lake {
    /// A point of the shore if `share` is 1, or else that share of the way out to it.
    pub fn point(&self, bearing_rad: f32, share: f32) -> Vec2 {
        let bays = 0.84 + 0.1 * (bearing_rad * 3.0 + 1.0).sin() + 0.06 * (bearing_rad * 5.0).sin();
        self.centre + Vec2::from_angle(bearing_rad) * self.radii * bays * share
    }
}

pub struct Layout<'a> {
    pub lake: Option<Lake>,
    pub shore_z: Option<f32>,
    pub pieces: Vec<Piece>,
    survey: &'a Survey,
    scenery: Scenery,
    scatter: Scatter,
    /// Circles that nothing else may stand in.
    taken: Vec<(Vec2, f32)>,
    /// Of the tracks.
    middle: Vec2,
    half: Vec2,
}

pub fn lay_out<'a>(track: &Track, survey: &'a Survey, bays: &[Bay], scenery: Scenery) -> Layout<'a> {
    let [low, high] = survey.bounds;
    let mut layout = Layout {
        lake: None,
        shore_z: (scenery.skyline == Skyline::Coast).then_some(low.y - 75.0),
        pieces: Vec::new(),
        survey,
        scenery,
        scatter: Scatter::named(&track.venue().name),
        taken: bays.iter().map(|bay| (bay.front.xz() + Vec2::Y * BAY_M.y / 2.0, 30.0)).collect(),
        middle: low.midpoint(high),
        half: (high - low) / 2.0,
    };
    let running = track.place(track.distance_m(), 0.0).forward.x.signum();
    let mut opposite_stand = (3..14).map(|step| vec2(-45.0 * running, step as f32 * -10.0));
    if let Some(spot) = opposite_stand.find(|&spot| layout.claim(spot, 20.0, 2.0)) {
        layout.add(PieceKind::Screen, spot, Vec3::ONE);
    }
    layout.landmark(running);
    layout.infield();
    layout.masts(running);
    layout.tree_belts();
    layout.skyline();
    layout
}

impl Layout<'_> {
    /// Takes a circle, if it is free and `room_m` clear of the tracks.
    fn claim(&mut self, spot: Vec2, radius_m: f32, room_m: f32) -> bool {
        let is_free = self.is_free(spot, radius_m) && self.survey.is_clear(spot, radius_m + room_m);
        self.taken.extend(is_free.then_some((spot, radius_m)));
        is_free
    }

    fn is_free(&self, spot: Vec2, radius_m: f32) -> bool {
        self.shore_z.is_none_or(|shore_z| spot.y - radius_m > shore_z)
            && self.taken.iter().all(|(other, other_m)| other.distance(spot) > radius_m + other_m)
    }

    fn add(&mut self, kind: PieceKind, spot: Vec2, scale: Vec3) -> &mut Piece {
        self.pieces.push_mut(Piece { kind, foot: self.survey.land(spot), scale, turn_rad: 0.0, tone: 1.0 })
    }

    /// Beyond the back straight, and up the course, where the cameras of the home straight look.
    fn landmark(&mut self, running: f32) {
        let out_m = match self.scenery.landmark {
            Landmark::Nothing => return,
            Landmark::SnowPeak => 1300.0,
            _ if self.shore_z.is_some() => 100.0,
            _ => 130.0,
        };
        let spot = self.middle - vec2(running * (self.half.x * 0.85 + out_m), self.half.y + out_m * 0.7);
        self.taken.push((spot, 45.0));
        self.add(PieceKind::Landmark, spot, Vec3::ONE);
    }

    fn infield(&mut self) {
        let (radii_m, kind, count): (&[f32], _, _) = match self.scenery.infield {
            Infield::Lake => (&[105.0, 85.0, 65.0, 45.0, 30.0], PieceKind::FlowerBed, 10),
            Infield::Pond => (&[48.0, 30.0], PieceKind::Marquee, 8),
            Infield::Gardens => (&[], PieceKind::FlowerBed, 130),
            Infield::Fair => (&[], PieceKind::Marquee, 70),
            Infield::Grove | Infield::Meadow => (&[], PieceKind::Marquee, 0),
        };
        let (middle, half) = (self.middle, self.half);
        let mut waters = (radii_m.iter()).flat_map(|&radius_m| {
            [0.0, 0.2, -0.2, 0.45].map(|along| (middle + half * Vec2::X * along, radius_m))
        });
        if let Some((centre, radius_m)) =
            waters.find(|&(spot, radius_m)| self.survey.is_infield(spot) && self.claim(spot, radius_m, 2.0))
        {
            // It is drawn out along the straights as far as the tracks allow.
            let reaches = |ratio: &f32| {
                [-1.0, 1.0].iter().all(|side| {
                    self.survey.is_clear(centre + Vec2::X * side * radius_m * (ratio - 0.6), radius_m * 0.7)
                })
            };
            let ratio = [1.3, 1.6, 2.0].into_iter().take_while(reaches).last().unwrap_or(1.0);
            self.taken.extend(
                [-1.0, 1.0].map(|side| (centre + Vec2::X * side * radius_m * (ratio - 0.8), radius_m * 0.8)),
            );
            self.lake = Some(Lake { centre, radii: vec2(ratio, 0.95) * radius_m });
            self.add(PieceKind::Fountain, centre, Vec3::splat(radius_m / 50.0));
        }
        for _ in 0..count {
            let spot = middle + self.scatter.offset().xz() * half * 0.9;
            if self.survey.is_infield(spot) && self.claim(spot, 7.0, 9.0) {
                let size = self.scatter.between(0.85, 1.35);
                self.add(kind, spot, Vec3::splat(size));
            }
        }
    }

    fn masts(&mut self, running: f32) {
        let is_in_shot = |spot: Vec2| spot.distance(Vec2::X * running * (VENUE_SHOT_M - 70.0)) < 75.0;
        let way = &self.survey.ribbons()[0];
        for rail in way.points.iter().step_by(28) {
            let spots =
                [14.0, 28.0, 45.0].map(|out_m| (rail.position + rail.outward * (way.width_m + out_m)).xz());
            if let Some(spot) =
                spots.into_iter().find(|&spot| !is_in_shot(spot) && self.claim(spot, 1.0, 11.0))
            {
                self.add(PieceKind::Mast, spot, Vec3::ONE).turn_rad =
                    (-rail.outward.x).atan2(-rail.outward.z);
            }
        }
    }

    fn tree(&mut self, spot: Vec2, size: f32) {
        use PieceKind::*;
        let kind = self.scatter.pick::<PieceKind>(match self.scenery.trees {
            Trees::Mixed => &[Oak, Oak, Oak, Beech, Beech, Maple, Maple, Conifer],
            Trees::Broadleaf => &[Oak, Oak, Beech, Beech, Maple],
            Trees::Conifer => &[Conifer, Conifer, Conifer, Conifer, Beech],
            Trees::Poplar => &[Poplar, Poplar, Poplar, Poplar, Oak],
            Trees::Palm => &[Palm, Palm, Palm, Maple],
        });
        let scale = vec3(1.0, self.scatter.between(0.9, 1.15), 1.0) * size;
        let (turn_rad, tone) = (self.scatter.between(0.0, TAU), self.scatter.between(0.92, 1.04));
        let tree = self.add(kind, spot, scale);
        (tree.turn_rad, tree.tone) = (turn_rad, tone);
    }

    /// They follow the tracks on the outside, and stand more thinly within.
    fn tree_belts(&mut self) {
        let outside = match self.scenery.skyline {
            Skyline::Forest => 0.9,
            Skyline::Hills | Skyline::Mountains => 0.6,
            Skyline::City | Skyline::Plain | Skyline::Coast => 0.3,
        };
        let inside = match self.scenery.infield {
            Infield::Grove => 0.6,
            Infield::Pond => 0.13,
            Infield::Lake | Infield::Gardens | Infield::Fair => 0.07,
            Infield::Meadow => 0.02,
        };
        let survey = self.survey;
        for (index, ribbon) in survey.ribbons().iter().enumerate() {
            let own = ribbon
                .points
                .iter()
                .step_by(3)
                .filter(|rail| !survey.is_under_earlier(rail.position.xz(), index, 45.0));
            for (step, rail) in own.enumerate() {
                let thickness = 0.7 + 0.3 * (step as f32 * 0.23).sin();
                for out_m in [24.0, 38.0, 60.0, 95.0, -45.0, -70.0, -105.0_f32] {
                    let beside = (rail.position + rail.outward * (ribbon.width_m + out_m)).xz();
                    let spot = beside + self.scatter.offset().xz() * out_m.abs() * 0.22;
                    let is_wanted =
                        self.scatter.chance(thickness * if out_m > 0.0 { outside } else { inside });
                    if is_wanted && self.is_free(spot, 3.0) && survey.is_clear(spot, TREE_ROOM_M) {
                        let size = self.scatter.between(0.75, 1.2) + out_m.max(-20.0) * 0.005;
                        self.tree(spot, size);
                    }
                }
            }
        }
    }

    fn skyline(&mut self) {
        let (woods, buildings, hills, hill_height, mountains) = match self.scenery.skyline {
            Skyline::Hills => (16, 16, 30, 0.075, 0),
            Skyline::Mountains => (8, 12, 14, 0.06, 26),
            Skyline::City => (0, 130, 0, 0.0, 0),
            Skyline::Coast => (6, 40, 24, 0.1, 0),
            Skyline::Forest => (34, 0, 24, 0.05, 0),
            Skyline::Plain => (7, 0, 0, 0.0, 0),
        };
        for wood in 0..woods {
            let Some(middle) = self.far_spot(wood as f32 / woods as f32, 90.0..260.0) else { continue };
            for _ in 0..12 {
                let spot = middle + self.scatter.offset().xz() * 42.0;
                let size = self.scatter.between(1.4, 2.2);
                if self.survey.is_clear(spot, 2.0 * TREE_ROOM_M) {
                    self.tree(spot, size);
                }
            }
        }
        let (town, tallest) =
            if self.scenery.skyline == Skyline::City { (1.0, 1.7) } else { (buildings as f32 / 160.0, 0.8) };
        let town_from = self.scatter.unit() * 0.3;
        self.ring(PieceKind::Building, buildings, town_from..town_from + town, 150.0..420.0, |scatter, _| {
            vec3(
                scatter.between(0.9, 2.0),
                0.35 + (tallest - 0.35) * scatter.unit().powi(2),
                scatter.between(0.9, 1.4),
            )
        });
        self.ring(PieceKind::Hill, hills, 0.0..1.0, 650.0..1100.0, |scatter, out_m| {
            Vec3::splat(scatter.between(2.6, 4.2))
                .with_y(scatter.between(0.4, 1.0) * hill_height * out_m / 30.0)
        });
        self.ring(PieceKind::Mountain, mountains, 0.0..1.0, 1100.0..1600.0, |scatter, _| {
            Vec3::splat(scatter.between(0.9, 1.4)).with_y(scatter.between(0.55, 1.25))
        });
    }

    /// On free land, this share of a turn round the venue and so far beyond it.
    fn far_spot(&mut self, turns: f32, out_m: std::ops::Range<f32>) -> Option<Vec2> {
        let reach = self.half * 1.42 + self.scatter.between(out_m.start, out_m.end);
        Some(self.middle + Vec2::from_angle(turns * TAU) * reach).filter(|&spot| self.is_free(spot, 30.0))
    }

    /// `scale` is given how far out each one is.
    fn ring(
        &mut self,
        kind: PieceKind,
        count: u8,
        turns: std::ops::Range<f32>,
        out_m: std::ops::Range<f32>,
        scale: impl Fn(&mut Scatter, f32) -> Vec3,
    ) {
        let peak =
            self.pieces.iter().find(|piece| piece.kind == PieceKind::Landmark).map(|piece| piece.foot.xz());
        for index in 0..count {
            let at = turns.start + (turns.end - turns.start) * f32::from(index) / f32::from(count);
            let hides_landmark = |spot: &Vec2| {
                kind == PieceKind::Mountain && peak.is_some_and(|peak| peak.distance(*spot) < 650.0)
            };
            if let Some(spot) = self.far_spot(at, out_m.clone()).filter(|spot| !hides_landmark(spot)) {
                let scale = scale(&mut self.scatter, out_m.start.midpoint(out_m.end));
                let (turn_rad, tone) = (self.scatter.between(0.0, TAU), self.scatter.between(0.84, 1.04));
                let piece = self.add(kind, spot, scale);
                (piece.turn_rad, piece.tone) = (turn_rad, tone);
            }
        }
    }
}
