//! The racecourse and everything round it.

mod gate;
mod ground;
mod landmarks;
mod pieces;
mod props;
mod screen;
mod stand;
mod trackside;

use std::sync::Arc;

use bevy::math::{Affine3A, Quat, Rect, Vec2, Vec3, Vec3Swizzles};
use egui::ColorImage;
use furlong_engine::{Conditions, Rules};
use furlong_track::scenery::Scenery;
use strum::VariantArray;

use self::props::Prop;
use super::model::{Detail, Model};
use super::render::{Layer, Mesh, Picture};
use super::translucent::Translucent;
use super::{Preset, sky, still};
use crate::viewer::stage::Stage;
use crate::viewer::staging::colour::{WHITE, hex};
use crate::viewer::staging::daylight::{Land, Light, paint_colour};
use crate::viewer::staging::ease;
use crate::viewer::staging::grounds::{Grounds, PieceKind};

/// The models that depend on the day and the choice of scenery alone, which a change of shape leaves as they are.
pub struct Surroundings {
    pub conditions: Conditions,
    pub scenery: Scenery,
    pub light: Light,
    pub land: Land,
    sky: Arc<Mesh>,
    stand: stand::Stand,
    /// By kind.
    pieces: Vec<Prop>,
}

impl Surroundings {
    pub fn new(conditions: Conditions, scenery: Scenery) -> Self {
        let (light, land) = (Light::of(conditions), Land::of(conditions));
        let pieces =
            PieceKind::VARIANTS.iter().map(|&kind| pieces::prop(kind, scenery, &land, &light)).collect();
        let sky = sky::paint(conditions, scenery.skyline);
        let stand = stand::Stand::new(&light, scenery);
        Self { conditions, scenery, light, land, sky, stand, pieces }
    }
}

/// A piece of scenery from the front, in the day's light, and the metres that the picture covers from its foot.
pub fn piece_picture(kind: PieceKind, scenery: Scenery, conditions: Conditions) -> (ColorImage, Rect) {
    let light = Light::of(conditions);
    let mut model = Model::new(Detail::Fine);
    pieces::add(&mut model, kind, scenery, &Land::of(conditions), &light);
    let mesh = model.finish();
    let points =
        mesh.vertices.iter().map(|vertex| Vec3::from(vertex.position).xy().max(Vec2::new(f32::MIN, 0.0)));
    let window = points.fold(Rect::EMPTY, |window, point| window.union_point(point));
    let (longest_px, away_m) = if kind.is_far() { (256.0, 550.0) } else { (128.0, 50.0) };
    let size_px = (window.size() * longest_px / window.size().max_element())
        .ceil()
        .to_array()
        .map(|side| side as usize);
    let mut image = still::draw(&mesh, |vertex, normal| [vertex.position.into(), normal], window, size_px);
    for pixel in image.pixels.iter_mut().filter(|pixel| pixel.is_opaque()) {
        *pixel = light.seen_from((*pixel).into(), away_m).into();
    }
    (image, window)
}

pub struct Venue {
    pub surroundings: Arc<Surroundings>,
    props: Vec<Prop>,
    /// The tracks with their rails and hedges, for each of the survey's passes.
    passes: Vec<Vec<Prop>>,
    terrain: Vec<Prop>,
    tufts: Prop,
    gate: gate::Gate,
    screen: Option<screen::Screen>,
    floodlights: Vec<Vec3>,
    /// The inner and outer edge of the way on which the race finishes, every few metres.
    edges: Vec<[Vec3; 2]>,
}

impl Venue {
    pub fn new(stage: &Stage, grounds: &Grounds, surroundings: Arc<Surroundings>) -> Self {
        let track = stage.track();
        let width_m = stage.track_width_m();
        let survey = &grounds.survey;
        let land = &surroundings.land;
        let (rules, stalls_m): (_, Vec<f32>) = if stage.is_preview() {
            (Rules::Uma, (0..9).map(|stall| stall as f32 * Rules::Uma.lane_width().to_num::<f32>()).collect())
        } else {
            (stage.timeline().rules, stage.poses(0.0).map(|pose| pose.lane_m).collect())
        };
        let mut props = surroundings.pieces.clone();
        let mut floodlights = Vec::new();
        let mut screen = None;
        for piece in &grounds.pieces {
            let place = Affine3A::from_scale_rotation_translation(
                piece.scale,
                Quat::from_rotation_y(piece.turn_rad),
                piece.foot,
            );
            props[piece.kind as usize].place_tinted(place, Vec3::splat(piece.tone));
            match piece.kind {
                PieceKind::Mast => floodlights.push(place.transform_point3(pieces::LAMPS)),
                PieceKind::Screen => screen = Some(screen::Screen::new(piece.foot, stage)),
                _ => {}
            }
        }
        // Nearest first, so that hidden pixels are not shaded.
        let near = trackside::poles(track, survey).into_iter().chain(trackside::winning_post(
            track,
            width_m,
            paint_colour(grounds.scenery.paint),
        ));
        props.splice(..0, near.chain(surroundings.stand.place(&grounds.bays)));
        let passes = survey.passes.iter().map(|ribbons| {
            trackside::rails(survey, ribbons, land)
                .into_iter()
                .chain(ground::tracks(survey, ribbons, land))
                .collect()
        });
        let lake = grounds.lake.map(|lake| ground::lake(survey, lake, land));
        let waters =
            lake.into_iter().chain(grounds.shore_z.map(|shore_z| ground::sea(survey, shore_z, land)));
        let way = &survey.ribbons()[0];
        let edges = way.points.iter().step_by(4).chain(way.points.last());
        let edges = edges
            .map(|rail| [0.0, way.width_m].map(|lane_m| rail.position + rail.outward * lane_m + Vec3::Y));
        Self {
            props,
            passes: passes.collect(),
            terrain: waters.chain(ground::terrain(survey, land)).collect(),
            floodlights,
            screen,
            edges: edges.collect(),
            tufts: trackside::tufts(track, width_m, land),
            gate: gate::Gate::new(track, rules, &stalls_m),
            surroundings,
        }
    }

    /// `race_s` is the time since the gate opened.
    pub fn draw(
        &self,
        picture: &mut Picture,
        translucent: &mut Translucent,
        preset: Preset,
        stage: &Stage,
        pass: usize,
        race_s: f32,
    ) {
        let lens = translucent.lens;
        let light = &self.surroundings.light;
        self.gate.draw(picture, lens, race_s);
        self.screen.iter().for_each(|screen| screen.draw(picture, lens, stage, race_s));
        let props = self.passes[pass].iter().chain(&self.props).chain(&self.terrain);
        for prop in props.chain(preset.tufts.then_some(&self.tufts)) {
            prop.draw(picture, lens, preset.fineness_px);
        }
        picture.draw_in_place(Layer::Sky, &self.surroundings.sky);
        self.trace(translucent);
        let glare = hex(0xfff0c8).alpha(1.05 - 0.7 * light.haze.rgb().max_element());
        for &lamp in self.floodlights.iter().filter(|&&lamp| light.lamps_on && lens.sees(lamp, 8.0)) {
            translucent.shining(|translucent| translucent.glow(lamp, 7.5, glare));
        }
    }

    /// From so far that the rails are too thin to show, lines stand in for them, or turf would be lost in the grass.
    fn trace(&self, translucent: &mut Translucent) {
        let opacity = ease(180.0, 400.0, translucent.lens.eye.distance(translucent.lens.target));
        for pair in self.edges.windows(2).filter(|_| opacity > 0.0) {
            for ends in [0, 1].map(|side| [pair[0][side], pair[1][side]]) {
                translucent
                    .streak(ends.map(|end| (end, translucent.pixel_m(end) * 1.2, WHITE.alpha(opacity))));
            }
        }
    }
}
