//! The infield and the country round the course.

use std::f32::consts::TAU;

use bevy::math::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use furlong_track::Track;

use super::ground;
use super::props::Prop;
use super::survey::Survey;
use super::trackside::standing;
use crate::viewer::staging::Scatter;
use crate::viewer::views::scene::colour::{Colour, GOLD, WHITE, hex};
use crate::viewer::views::scene::model::{Detail, Model, ring};
use crate::viewer::views::scene::palette::{Land, Light};

const BARK: Colour = hex(0x7a5a48);
const STEEL: Colour = hex(0xc4cad8);
/// No tree stands nearer to a track, so none comes between a camera and the runners.
const TREE_ROOM_M: f32 = 17.0;

pub struct Park {
    trees: [Prop; 4],
    hill: Prop,
    tower: Prop,
    mast: Prop,
    marquee: Prop,
    wheel: Prop,
    water: [Colour; 2],
}

impl Park {
    pub fn new(land: &Land, light: &Light) -> Self {
        let levels = [(55.0, Detail::Fine), (17.0, Detail::Medium), (1.5, Detail::Coarse)];
        let tree = |kind: usize| match land.leaves.get(kind) {
            Some(&leaves) => Prop::new(&levels, |model| broadleaf(model, leaves, kind as u32)),
            None => Prop::new(&levels, |model| conifer(model, land.hedge)),
        };
        Self {
            trees: std::array::from_fn(|kind| tree(kind).shadowed_from(14.0)),
            hill: Prop::plain(0.0, |model| {
                let slope = [(-0.1, 1.1), (0.2, 0.8), (0.6, 0.52), (0.88, 0.28), (0.98, 0.12), (1.0, 0.0)];
                model.tube(&slope.map(|(y, radius)| ring([0.0, y, 0.0], radius, radius, land.hills)), 14);
            }),
            tower: Prop::plain(0.0, |model| tower(model, light)),
            mast: Prop::plain(4.0, |model| mast(model, light)),
            marquee: Prop::plain(2.0, marquee).shadowed_from(10.0),
            wheel: Prop::plain(0.0, big_wheel),
            water: [light.sky.mix(hex(0x3aa8f0), 0.8), land.meadow.mix(hex(0xf0e2b8), 0.7)],
        }
    }

    /// `stand` holds the middle of each bay of the stand. Returns where the floodlights are.
    pub fn place(&self, track: &Track, survey: &Survey, stand: &[Vec3], props: &mut Vec<Prop>) -> Vec<Vec3> {
        let [low, high] = survey.bounds;
        let (middle, half) = ((low + high) / 2.0, (high - low) / 2.0);
        // Circles that nothing else may stand in.
        let mut taken: Vec<(Vec2, f32)> = stand.iter().map(|bay| (bay.xz(), 30.0)).collect();
        let mut claim = |spot: Vec2, radius_m: f32, room_m: f32| {
            let free = survey.is_clear(spot, radius_m + room_m)
                && taken.iter().all(|(other, other_m)| other.distance(spot) > radius_m + other_m);
            taken.extend(free.then_some((spot, radius_m)));
            free
        };
        let mut scatter = Scatter::named(&track.venue().name);

        let before_post_m = -45.0 * track.place(track.distance_m(), 0.0).forward.x;
        if let Some(spot) =
            (3..14).map(|step| vec2(before_post_m, step as f32 * -10.0)).find(|&spot| claim(spot, 20.0, 2.0))
        {
            let screen = Prop::plain(0.0, |model| screen(model, &track.venue().name));
            props.push(screen.shadowed_from(10.0).at(standing(survey.land(spot), Vec3::Z)));
        }
        let mut lakes = [70.0, 48.0, 30.0].into_iter().flat_map(|radius_m| {
            [0.2, -0.2, 0.0, 0.45].map(|along| (middle + half * Vec2::X * along, radius_m))
        });
        if let Some((centre, radius_m)) =
            lakes.find(|&(spot, radius_m)| survey.is_infield(spot) && claim(spot, radius_m, 4.0))
        {
            props.push(ground::lake(
                survey,
                centre,
                vec2(1.05, 0.72) * radius_m,
                self.water[0],
                self.water[1],
            ));
        }
        let mut marquee = self.marquee.clone();
        for spot in (0..30).map(|_| middle + scatter.offset().xz() * half * 0.8) {
            if survey.is_infield(spot) && claim(spot, 6.0, 14.0) {
                marquee.place(standing(survey.land(spot), Vec3::Z));
            }
        }
        let mut mast = self.mast.clone();
        for point in survey.ribbons[0].points.iter().step_by(28) {
            let mut spots = [14.0, 28.0, 45.0]
                .map(|out_m| (point.position + point.outward * (survey.ribbons[0].width_m + out_m)).xz())
                .into_iter();
            if let Some(spot) = spots.find(|&spot| claim(spot, 1.0, 11.0)) {
                mast.place(standing(survey.land(spot), -point.outward));
            }
        }
        let floodlights = mast.points(vec3(0.0, 21.7, 1.5)).collect();
        let fair = vec2(middle.x + half.x * scatter.pick(&[-0.6, 0.6]), low.y - 170.0);
        props.extend([marquee, mast, self.wheel.clone().at(standing(survey.land(fair), Vec3::Z))]);
        self.plant(survey, &taken, &mut scatter, props);
        self.horizon(survey, &mut scatter, props);
        floodlights
    }

    /// Belts of trees that follow the tracks on the outside, a few in the infield, and woods beyond.
    fn plant(&self, survey: &Survey, taken: &[(Vec2, f32)], scatter: &mut Scatter, props: &mut Vec<Prop>) {
        let mut trees = self.trees.clone();
        for (index, ribbon) in survey.ribbons.iter().enumerate() {
            for (step, point) in ribbon.points.iter().step_by(3).enumerate() {
                let thickness = 0.7 + 0.3 * (step as f32 * 0.23).sin();
                for (out_m, chance) in [
                    (24.0, 0.7),
                    (38.0, 0.8),
                    (60.0, 0.8),
                    (95.0, 0.7),
                    (-45.0, 0.14),
                    (-70.0, 0.2),
                    (-105.0, 0.14),
                ] {
                    let beside = (point.position + point.outward * (ribbon.width_m + out_m)).xz();
                    let spot = beside + scatter.offset().xz() * out_m.abs() * 0.22;
                    let wanted = scatter.chance(chance * thickness)
                        && !survey.is_under_earlier(point.position.xz(), index, 45.0);
                    if !wanted
                        || !survey.is_clear(spot, TREE_ROOM_M)
                        || taken.iter().any(|(other, radius_m)| other.distance(spot) < radius_m + 3.0)
                    {
                        continue;
                    }
                    let size = scatter.between(0.75, 1.2) + out_m.max(-20.0) * 0.005;
                    let (scale, turn) = (
                        vec3(1.0, scatter.between(0.9, 1.15), 1.0) * size,
                        Quat::from_rotation_y(scatter.between(0.0, TAU)),
                    );
                    let kind = scatter.pick(&[0, 0, 0, 1, 1, 2, 2, 3]);
                    let tint = Vec3::splat(scatter.between(0.92, 1.04));
                    trees[kind].place_tinted(
                        Affine3A::from_scale_rotation_translation(scale, turn, survey.land(spot)),
                        tint,
                    );
                }
            }
        }
        let [low, high] = survey.bounds;
        for wood in 0..22 {
            let reach = (high - low) * 0.68 + scatter.between(130.0, 330.0);
            let (middle, kind) =
                (low.midpoint(high) + Vec2::from_angle(wood as f32 * TAU / 22.0) * reach, scatter.below(4));
            for _ in 0..14 {
                let (spot, size) =
                    (middle + scatter.offset().xz() * 42.0, Vec3::splat(scatter.between(1.6, 2.5)));
                if survey.is_clear(spot, 2.0 * TREE_ROOM_M) {
                    trees[kind].place(Affine3A::from_scale_rotation_translation(
                        size,
                        Quat::IDENTITY,
                        survey.land(spot) - Vec3::Y * 2.5,
                    ));
                }
            }
        }
        props.extend(trees);
    }

    /// Hills all round, and a town in front of some of them.
    fn horizon(&self, survey: &Survey, scatter: &mut Scatter, props: &mut Vec<Prop>) {
        let [low, high] = survey.bounds;
        let around = |angle: f32, out_m: f32| {
            survey.land((low + high) / 2.0 + Vec2::from_angle(angle) * ((high - low) * 0.71 + out_m))
        };
        let (mut hill, mut tower) = (self.hill.clone(), self.tower.clone());
        for step in 0..34 {
            let (width_m, out_m) = (scatter.between(260.0, 420.0), scatter.between(650.0, 1100.0));
            let scale = vec3(width_m, scatter.between(0.03, 0.075) * out_m, width_m);
            let foot = around(step as f32 * TAU / 34.0, out_m);
            hill.place_tinted(
                Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, foot),
                Vec3::splat(scatter.between(0.88, 1.05)),
            );
        }
        for town in [scatter.between(-0.6, 0.3), scatter.between(2.8, 4.2)] {
            for _ in 0..16 {
                let scale = vec3(scatter.between(0.8, 1.5), scatter.between(0.5, 1.35), 1.0);
                let foot = around(town + scatter.between(-0.22, 0.22), scatter.between(260.0, 460.0));
                let tint = scatter.pick(&[Vec3::ONE, vec3(1.0, 0.95, 0.88), vec3(0.86, 0.92, 1.0)]);
                tower.place_tinted(
                    Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(0.5), foot),
                    tint,
                );
            }
        }
        props.extend([tower, hill]);
    }
}

fn broadleaf(model: &mut Model, leaves: Colour, key: u32) {
    model.tube(&[ring([0.0, -0.5, 0.0], 0.45, 0.45, BARK), ring([0.0, 4.0, 0.0], 0.25, 0.25, BARK)], 6);
    if model.detail == Detail::Coarse {
        return model.ball([0.0, 5.7, 0.0], [4.3, 3.5, 4.3], 18, leaves);
    }
    let mut scatter = Scatter::new(key);
    model.ball([0.0, 6.6, 0.0], [2.8, 2.5, 2.8], 12, leaves.times(1.04));
    let fine = model.detail == Detail::Fine;
    for lump in 0..if fine { 11 } else { 5 } {
        let (out_m, y, radius_m) = if lump < 5 { (2.3, 4.5, 2.1) } else { (2.3, 6.7, 1.35) };
        let at = Vec2::from_angle(lump as f32 * TAU / 5.0 + (lump / 5) as f32 * 0.6) * out_m;
        let radii = vec3(1.0, 0.85, 1.0) * radius_m * scatter.between(0.85, 1.1);
        model.ball(
            [at.x, y + scatter.between(-0.4, 0.7), at.y],
            radii,
            10,
            leaves.times(scatter.between(0.92, 1.06)),
        );
    }
}

fn conifer(model: &mut Model, needles: Colour) {
    let outline: &[(f32, f32)] = match model.detail {
        Detail::Coarse => &[(-0.5, 0.3), (1.8, 0.3), (1.9, 3.2), (12.0, 0.0)],
        _ => &[
            (-0.5, 0.3),
            (2.0, 0.3),
            (1.8, 3.1),
            (5.0, 1.4),
            (4.8, 2.4),
            (7.8, 0.9),
            (7.6, 1.7),
            (12.0, 0.0),
        ],
    };
    let rings: Vec<_> = outline
        .iter()
        .map(|&(y, radius)| ring([0.0, y, 0.0], radius, radius, if y < 0.0 { BARK } else { needles }))
        .collect();
    model.tube(&rings, 14);
}

fn tower(model: &mut Model, light: &Light) {
    model.block(
        [-11.0, -5.0, -11.0],
        [11.0, 60.0, 11.0],
        hex(0xdde3ee).times(if light.lamps_on { 0.6 } else { 1.0 }),
    );
    let glass = if light.lamps_on { hex(0xffe2a0).glowing() } else { hex(0x8fb4d8) };
    for floor in 0..6 {
        let y = 14.0 + floor as f32 * 7.5;
        model.block([-11.4, y, -9.0], [11.4, y + 3.0, 9.0], glass);
        model.block([-9.0, y, -11.4], [9.0, y + 3.0, 11.4], glass);
    }
}

fn mast(model: &mut Model, light: &Light) {
    model.tube(&[ring([0.0, -1.0, 0.0], 0.3, 0.3, STEEL), ring([0.0, 21.0, 0.0], 0.16, 0.16, STEEL)], 5);
    model.block([-2.1, 20.6, -0.2], [2.1, 22.8, 0.2], STEEL.times(0.7));
    let lamp = if light.lamps_on { hex(0xfffbe6).glowing() } else { WHITE };
    for (x, y) in [-1.35, 0.0, 1.35].into_iter().flat_map(|x| [(x, 21.2), (x, 22.2)]) {
        model.panel(vec3(x, y, 0.3), vec2(1.1, 0.8), lamp);
    }
}

fn marquee(model: &mut Model) {
    let rings = [(-0.5, 4.2), (2.4, 4.2), (2.3, 4.8), (3.6, 1.8), (5.6, 0.0)]
        .map(|(y, radius)| ring([0.0, y, 0.0], radius, radius, WHITE));
    model.painted_tube(
        &rings,
        12,
        |band, angle| if band > 0 && (angle * 6.0).sin() > 0.0 { hex(0xf0605f) } else { WHITE },
    );
}

fn big_wheel(model: &mut Model) {
    const CARS: usize = 16;
    model.detail = Detail::Medium;
    let hub = Vec3::Y * 36.0;
    let rim: Vec<_> = Model::oval(hub.truncate(), Vec2::splat(29.0), CARS).map(|at| at.extend(0.0)).collect();
    for (car, &at) in rim.iter().enumerate() {
        model.rod(hub, at, 0.22, WHITE);
        model.rod(at, rim[(car + 1) % CARS], 0.45, WHITE);
        let colour = hex([0xff6b6b, 0xffd23f, 0x4fc3f7, 0x7bdc8a][car % 4]).glowing();
        model.ball(at - Vec3::Y * 1.6, [2.1; 3], 10, colour);
    }
    for x in [-14.0, 14.0] {
        model.rod(hub, [x, -2.0, 0.0], 0.8, WHITE);
    }
}

/// The big screen opposite the stand.
fn screen(model: &mut Model, venue: &str) {
    model.block([-17.0, 3.0, -1.0], [17.0, 14.0, 0.0], hex(0x39425e));
    for x in [-11.0, 11.0] {
        model.block([x - 1.0, -1.0, -1.0], [x + 1.0, 3.0, -0.2], STEEL);
    }
    let name = if venue.is_ascii() && venue.len() <= 20 { venue } else { "RACECOURSE" };
    model.within(Affine3A::from_translation(vec3(0.0, 8.5, -0.5)), |model| {
        model.both_faces(|model| {
            model.panel(vec3(0.0, 0.0, 0.56), vec2(32.6, 9.6), hex(0x1a2a66).glowing());
            model.panel(vec3(0.0, -3.0, 0.62), vec2(32.6, 2.4), hex(0xe5383b).glowing());
            model.write(name, vec3(0.0, 1.4, 0.68), vec2(28.0, 4.0), WHITE.glowing());
            model.write("FURLONG", vec3(0.0, -3.0, 0.68), vec2(14.0, 1.5), GOLD.glowing());
        });
    });
}
