//! Fitting runners into the part of the picture that the graphics leave free.

use bevy::math::{Vec2, Vec3, vec2};

use super::{Lens, Shot};
use crate::viewer::staging::bounds;
use crate::viewer::staging::graphics::{BOARD_SIZE, LIST_BOTTOM, MARGIN, STRIP_HEIGHT, unit_of};

/// The lower left and upper right of the part that runners may fill, from -1 to 1 with y up.
pub type Safe = [Vec2; 2];

/// A phone covers the foot and the right edge of an upright picture, and the captions its top.
const UPRIGHT: Safe = [vec2(-0.8, -0.3), vec2(0.68, 0.46)];

/// What else is on the picture.
#[derive(Clone, Copy)]
pub enum Graphics {
    /// The running order may overlap the last of a long field.
    Racing,
    /// Nobody in the shot may be behind the running order.
    Finishing,
    /// The line-up or the result takes the left.
    Board,
}

pub fn safe(graphics: Graphics, rect: egui::Rect) -> Safe {
    if rect.aspect_ratio() < 0.8 {
        return UPRIGHT;
    }
    let size = rect.size() / unit_of(rect);
    let foot = (2.0 * (MARGIN + STRIP_HEIGHT + 34.0) / size.y - 1.0).clamp(-0.66, -0.4);
    match graphics {
        Graphics::Racing => [vec2(-0.84, foot), vec2(0.84, 0.46)],
        Graphics::Finishing => {
            [vec2(-0.84, foot), vec2(0.84, (1.0 - 2.0 * LIST_BOTTOM / size.y).clamp(0.0, 0.46))]
        }
        Graphics::Board => {
            let left = 2.0 * (BOARD_SIZE.x + 3.0 * MARGIN) / size.x - 1.0;
            [vec2(left.clamp(-0.3, 0.3), -0.66), vec2(0.9, 0.62)]
        }
    }
}

/// Aims and zooms a camera so that all the points are in the safe part of the picture.
pub fn frame(eye: Vec3, points: &[Vec3], safe: Safe, rect: egui::Rect) -> Shot {
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let mut shot = Shot { eye, target: middle, up: Vec3::Y, spread: 1.0 };
    let shape = vec2(rect.aspect_ratio(), 1.0);
    // Turning the camera changes the perspective, so the aim is refined.
    for _ in 0..3 {
        let lens = Lens::new(shot, rect);
        let slopes = points.iter().map(|&point| lens.relative(point)).map(|at| at / at.z.max(0.5));
        let [low, high] = bounds(slopes).map(Vec3::truncate);
        shot.spread = ((high - low) / ((safe[1] - safe[0]) * shape)).max_element();
        // Any height to spare goes mostly to the scenery, not the grass.
        let [least, most] = [high - safe[1] * shape * shot.spread, low - safe[0] * shape * shot.spread];
        let turn = least + (most - least) * vec2(0.5, 0.75);
        shot.target =
            eye + (lens.forward + lens.right * turn.x + lens.up * turn.y).normalize() * eye.distance(middle);
    }
    shot
}
