//! What lines the track: rails, hedges, distance poles and the winning post.

use std::f32::consts::PI;

use bevy::math::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use furlong_engine::Surface;
use furlong_track::{Placement, Ribbon, Track};

use super::props::Prop;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::{Colour, GOLD, INK, WHITE, hex};
use crate::viewer::staging::daylight::Land;
use crate::viewer::staging::grounds::{Survey, VERGE_M};
use crate::viewer::views::scene::model::{Detail, Model, ring};

/// The length at which a piece of rail or hedge is modelled, along +Z.
const PIECE_M: f32 = 4.0;
const RAIL_M: f32 = 0.92;

/// Stretches a piece from one point to another, keeping it upright.
fn spanning(from: Vec3, to: Vec3) -> Affine3A {
    let along = (to - from) / PIECE_M;
    Affine3A::from_mat3_translation(
        Mat3::from_cols(Vec3::Y.cross(along).normalize_or(Vec3::X), Vec3::Y, along),
        from,
    )
}

/// Stands a model on a point with its front towards `facing`.
pub fn standing(position: Vec3, facing: Vec3) -> Affine3A {
    Affine3A::from_translation(position) * Affine3A::from_rotation_y(facing.x.atan2(facing.z))
}

/// The rails and the hedges.
pub fn rails(survey: &Survey, ribbons: &[Ribbon], land: &Land) -> [Prop; 2] {
    let mut rail = Prop::new(&[(45.0, Detail::Fine), (2.2, Detail::Coarse)], |model| {
        // Half aglow, a rail stays white on its shaded side.
        let paint = WHITE.alpha(0.6);
        model.rod([0.0, RAIL_M, -0.01], [0.0, RAIL_M, PIECE_M + 0.01], 0.045, paint);
        model.rod([0.0, -0.1, 0.0], [0.0, RAIL_M, 0.0], 0.028, paint);
    })
    .shadowed_from(22.0);
    let mut hedge = Prop::new(&[(60.0, Detail::Fine), (3.5, Detail::Coarse)], |model| {
        if model.detail == Detail::Fine {
            for (bush, tone) in [1.0, 1.14, 0.94, 1.08].into_iter().enumerate() {
                model.ball(
                    [0.0, 0.1, bush as f32 + 0.5],
                    [0.62, 0.62 * tone, 0.8],
                    10,
                    land.hedge.times(tone),
                );
            }
        } else {
            let shape = [(-0.3, 0.0), (0.0, 0.7), (4.0, 0.7), (4.3, 0.0)];
            model.tube(&shape.map(|(z, radius)| ring([0.0, 0.0, z], radius, radius, land.hedge)), 12);
        }
        let mut scatter = Scatter::new(3);
        for _ in 0..if land.in_flower && model.detail == Detail::Fine { 34 } else { 0 } {
            let outward = Vec2::from_angle(scatter.between(0.2, PI - 0.2)).extend(0.0);
            let spot = outward * vec3(0.62, 0.68, 0.0)
                + vec3(0.0, 0.1, scatter.below(4) as f32 + scatter.between(0.2, 0.8));
            let (across, up) = outward.any_orthonormal_pair();
            let petals =
                Model::oval(Vec2::ZERO, Vec2::splat(0.04), 5).map(|at| spot + across * at.x + up * at.y);
            model.polygon(
                &petals.collect::<Vec<_>>(),
                outward,
                hex(scatter.pick(&[0xff8fb8, 0xffffff, 0xff6f91])),
            );
        }
    });
    survey.rails(ribbons).for_each(|[from, to]| rail.place(spanning(from, to)));
    survey.hedges(ribbons).for_each(|[from, to]| hedge.place(spanning(from, to)));
    [rail, hedge]
}

/// Blades that stand out of the turf near the camera.
pub fn tufts(track: &Track, width_m: f32, land: &Land) -> Prop {
    let mut patch = Prop::plain(95.0, |model| {
        let mut scatter = Scatter::new(5);
        for _ in 0..70 {
            let root = vec3(scatter.between(-2.0, 2.0), -0.02, scatter.between(0.0, PIECE_M));
            let colour = land.turf.times(scatter.pick(&[0.86, 0.92, 1.1, 1.16]));
            let across = Vec2::from_angle(scatter.between(0.0, PI)).extend(0.0).xzy() * 0.014;
            for blade in [-1.0, 0.0, 1.0] {
                let tip = root + across * blade * 3.5 + Vec3::Y * scatter.between(0.065, 0.11);
                model.blade([root + across * (blade - 1.0), root + across * (blade + 1.0), tip], colour);
            }
        }
    });
    let columns = ((width_m + 2.0 * VERGE_M) / PIECE_M).floor();
    for distance_m in (-12..track.distance_m() as i32 + 140).step_by(4).map(|distance_m| distance_m as f32) {
        for column in (0..columns as u8).filter(|_| track.surface_at(distance_m + PIECE_M) == Surface::Turf) {
            let ends = [0.0, PIECE_M]
                .map(|on_m| track.place(distance_m + on_m, f32::from(column) * PIECE_M + 1.1).position);
            // Every other patch is turned round, which hides the repeat.
            let turned = usize::from(Scatter::new(distance_m as u32).with(column.into()).chance(0.5));
            patch.place(spanning(ends[turned], ends[1 - turned]));
        }
    }
    patch
}

/// Every 200 m, the hundreds of metres still to run.
pub fn poles(track: &Track, survey: &Survey) -> Vec<Prop> {
    let mut spots: Vec<Vec3> = vec![track.place(track.distance_m(), -2.0).position];
    let mut poles = Vec::new();
    for to_go_m in (200..track.course.distance_m).step_by(200) {
        let Placement { position, forward, outward, .. } =
            track.place(track.distance_m() - to_go_m as f32, -1.9);
        // An earlier lap passes the poles of the last.
        if survey.is_on_route(position.xz()) || spots.iter().any(|spot| spot.distance(position) < 110.0) {
            continue;
        }
        spots.push(position);
        let red = hex(0xe5383b);
        let pole = Prop::plain(2.0, |model| {
            let bands = (0..=7).map(|band| {
                ring([0.0, band as f32 * 0.45 - 0.45, 0.0], 0.075, 0.075, [red, WHITE][band % 2])
            });
            model.tube(&bands.collect::<Vec<_>>(), 8);
            model.both_faces(|model| {
                model.disc(vec3(0.0, 3.15, 0.01), 0.56, red);
                model.disc(vec3(0.0, 3.15, 0.025), 0.46, WHITE.glowing());
                model.write(&(to_go_m / 100).to_string(), vec3(0.0, 3.15, 0.04), vec2(0.66, 0.56), INK);
            });
        });
        poles.push(pole.shadowed_from(10.0).at(standing(position, outward - forward)));
    }
    poles
}

/// A horseshoe round the mirror, and the line across the track.
pub fn winning_post(track: &Track, width_m: f32, paint: Colour) -> [Prop; 2] {
    let Placement { position, forward, outward, .. } = track.place(track.distance_m(), 0.0);
    let (navy, red) = (hex(0x1f3272), hex(0xe5383b));
    let post = Prop::plain(1.0, |model| {
        model.block([-2.6, -0.6, -0.3], [2.6, 0.75, 0.3], paint);
        model.block([-2.7, 0.75, -0.36], [2.7, 0.86, 0.36], GOLD);
        model.block([-0.22, 0.86, -0.08], [0.22, 3.6, 0.08], hex(0xd8ecf8));
        model.block([-0.03, 0.0, -0.32], [0.03, 3.6, 0.32], red);
        let arch = |step: u8| {
            Vec2::from_angle((f32::from(step) / 22.0 * 1.5 - 0.25) * PI) * vec2(1.85, 2.15) + Vec2::Y * 2.35
        };
        model.outline = 1.0;
        model.strand(
            &(0..=22).map(|step| ring(arch(step).extend(0.0), 0.16, 0.36, GOLD)).collect::<Vec<_>>(),
            Vec3::Z,
            8,
        );
        model.outline = 0.0;
        model.both_faces(|model| {
            (2..=20).step_by(2).for_each(|step| model.disc(arch(step).extend(0.17), 0.09, navy));
            model.disc(vec3(0.0, 4.75, 0.2), 0.72, red);
            model.disc(vec3(0.0, 4.75, 0.22), 0.46, WHITE.glowing());
            model.panel(vec3(0.0, 3.3, 0.34), vec2(2.5, 0.66), navy);
            model.write("FINISH", vec3(0.0, 3.3, 0.36), vec2(2.1, 0.42), WHITE.glowing());
        });
        let mut scatter = Scatter::new(9);
        for bloom in 0..26 {
            let colour = hex(scatter.pick(&[0xff6f91, 0xffffff, 0xffb3c9, 0xe5383b, 0x3f9f58]));
            model.ball(
                [bloom as f32 * 0.2 - 2.5, scatter.between(0.92, 1.05), scatter.between(-0.2, 0.2)],
                [0.18; 3],
                6,
                colour,
            );
        }
    });
    let mut line = Model::default();
    let corners = [(-VERGE_M, 0.0), (width_m + VERGE_M, 0.0), (width_m + VERGE_M, 0.14), (-VERGE_M, 0.14)];
    line.ground(corners.map(|(lane_m, on_m)| {
        (position + outward * lane_m + forward * on_m + Vec3::Y * 0.012, WHITE.alpha(0.0), Vec2::ZERO)
    }));
    [post.shadowed_from(10.0).at(standing(position - outward * 1.9, outward)), Prop::ground(line)]
}
