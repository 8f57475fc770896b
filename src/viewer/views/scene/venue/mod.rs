//! The racecourse and everything round it.

mod gate;
mod ground;
mod park;
mod props;
mod stand;
mod survey;
mod trackside;

use std::sync::Arc;

use bevy::math::Vec3;
use furlong_engine::{Conditions, Rules};

use super::colour::{WHITE, hex};
use super::palette::{Land, Light};
use super::render::{Layer, Mesh, Picture};
use super::translucent::Translucent;
use super::{Preset, sky};

use crate::viewer::stage::Stage;
use crate::viewer::staging::ease;

/// The models that depend on the day alone, which a change of track leaves as they are.
pub struct Kit {
    pub conditions: Conditions,
    pub light: Light,
    pub land: Land,
    sky: Arc<Mesh>,
    stand: stand::Stand,
    park: park::Park,
}

impl Kit {
    pub fn new(conditions: Conditions) -> Self {
        let (light, land) = (Light::of(conditions), Land::of(conditions));
        let (stand, park) = (stand::Stand::new(&light), park::Park::new(&land, &light));
        Self { conditions, light, land, sky: sky::paint(conditions), stand, park }
    }
}

pub struct Venue {
    pub kit: Arc<Kit>,
    props: Vec<props::Prop>,
    tufts: props::Prop,
    gate: gate::Gate,
    floodlights: Vec<Vec3>,
    /// The inner and outer edge of the way on which the race finishes, every few metres.
    edges: Vec<[Vec3; 2]>,
}

impl Venue {
    pub fn new(stage: &Stage, kit: Arc<Kit>) -> Self {
        let (track, width_m) = (stage.track(), stage.track_width_m());
        let (rules, stalls_m): (_, Vec<f32>) = if stage.is_preview() {
            (Rules::Uma, (0..9).map(|stall| stall as f32 * Rules::Uma.lane_width().to_num::<f32>()).collect())
        } else {
            (stage.timeline().rules, stage.poses(0.0).map(|pose| pose.lane_m).collect())
        };
        let survey = survey::Survey::new(track, width_m);
        let mut props = Vec::from(trackside::rails(&survey, &kit.land));
        props.extend(trackside::poles(track, &survey));
        props.extend(trackside::winning_post(track, width_m));
        let bays = kit.stand.place(track, &survey, &mut props);
        props.extend(ground::tracks(&survey, &kit.land));
        let floodlights = kit.park.place(track, &survey, &bays, &mut props);
        props.extend(ground::terrain(&survey, &kit.land));
        let way = &survey.ribbons[0];
        let edges = way.points.iter().step_by(4).chain(way.points.last());
        let edges = edges
            .map(|rail| [0.0, way.width_m].map(|lane_m| rail.position + rail.outward * lane_m + Vec3::Y))
            .collect();
        Self {
            props,
            floodlights,
            edges,
            tufts: trackside::tufts(track, width_m, &kit.land),
            gate: gate::Gate::new(track, rules, &stalls_m),
            kit,
        }
    }

    /// `race_s` is the time since the gate opened.
    pub fn draw(&self, picture: &mut Picture, translucent: &mut Translucent, preset: Preset, race_s: f32) {
        let lens = translucent.lens;
        self.gate.draw(picture, lens, race_s);
        for prop in self.props.iter().chain(preset.tufts.then_some(&self.tufts)) {
            prop.draw(picture, lens, preset.fineness_px);
        }
        picture.draw_in_place(Layer::Sky, &self.kit.sky);
        self.trace(translucent);
        let glare = hex(0xfff0c8).alpha(1.05 - 0.7 * self.kit.light.haze.rgb().max_element());
        for &lamp in self.floodlights.iter().filter(|&&lamp| self.kit.light.lamps_on && lens.sees(lamp, 8.0))
        {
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
