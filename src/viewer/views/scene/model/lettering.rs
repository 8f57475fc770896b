//! Digits and capitals drawn as strokes, for bibs, poles and signs.

use bevy::math::{Vec2, Vec3};

use super::{Detail, Model};
use crate::viewer::staging::colour::Colour;

/// Strokes through points of a grid 4 wide and 8 high, each written as its two digits.
fn strokes(letter: char) -> &'static str {
    match letter.to_ascii_uppercase() {
        '0' | 'O' => "28384642301002061828",
        '1' => "172820",
        '2' => "071838474501 010040",
        '3' => "07183847453424 344341301001",
        '4' => "3038280242",
        '5' => "48080515354441301001",
        '6' => "473818060110304144351504",
        '7' => "08484710",
        '8' => "14050718384745341403011030414334",
        '9' => "011030424738180704133344",
        'A' => "002840 1232",
        'B' => "04003041433404083847453424",
        'C' => "4738180602103041",
        'D' => "040020314246372808 0804",
        'E' => "48080040 0434",
        'F' => "480800 0434",
        'G' => "47381806021030414424",
        'H' => "0008 4048 0444",
        'I' => "2028 1030 1838",
        'J' => "4841301001",
        'K' => "0008 481440 0414",
        'L' => "080040",
        'M' => "0008 082348 4840",
        'N' => "0008 0840 4048",
        'P' => "00083847443303",
        'Q' => "28384642301002061828 2240",
        'R' => "00083847453404 2440",
        'S' => "473818070514344341301001",
        'T' => "2028 0848",
        'U' => "080110304148",
        'V' => "082048",
        'W' => "0810 1025 2530 3048",
        'X' => "0048 0840",
        'Y' => "082448 2420",
        'Z' => "0848 4800 0040",
        _ => "",
    }
}

const ADVANCE: f32 = 6.4;

/// Rounds the corners of a path by cutting them, but for those of a right angle or sharper.
fn rounded(path: &[Vec2]) -> Vec<Vec2> {
    let corners = path.windows(3).flat_map(|three| {
        let (before, after) = (three[0] - three[1], three[2] - three[1]);
        let gentle = before.dot(after) < -0.01;
        let cut = |edge: Vec2| three[1] + (edge * 0.3).clamp_length_max(0.7);
        if gentle { vec![cut(before), cut(after)] } else { vec![three[1]] }
    });
    [path[0]].into_iter().chain(corners).chain([path[path.len() - 1]]).collect()
}

impl Model {
    /// A line along a path in the XY plane, which `lay` then puts in place.
    pub fn stroke(
        &mut self,
        path: &[Vec2],
        half_width: impl Fn(usize) -> f32,
        colour: Colour,
        lay: impl Fn(Vec2) -> Vec3,
    ) {
        let facing = (lay(path[0] + Vec2::X * 0.01) - lay(path[0]))
            .cross(lay(path[0] + Vec2::Y * 0.01) - lay(path[0]));
        let edge = |index: usize| {
            let before = (path[index] - path[index.saturating_sub(1)]).normalize_or_zero();
            let after = (path[(index + 1).min(path.len() - 1)] - path[index]).normalize_or_zero();
            let along = (before + after).normalize_or_zero();
            let mitre = along.perp() * half_width(index) / along.dot(before).max(along.dot(after)).max(0.6);
            [lay(path[index] - mitre), lay(path[index] + mitre)]
        };
        for index in 1..path.len() {
            let ([a, b], [d, c]) = (edge(index - 1), edge(index));
            self.polygon(&[a, b, c, d], facing.normalize_or(Vec3::Z), colour);
        }
    }

    /// Text centred on the origin of the XY plane and no larger than `size`, which `lay` then puts in place.
    pub fn write_on(&mut self, text: &str, size: Vec2, colour: Colour, lay: impl Fn(Vec2) -> Vec3) {
        let extent = Vec2::new(text.chars().count() as f32 * ADVANCE - 2.4, 8.0);
        let scale = (size / (extent + 1.5)).min(Vec2::splat(size.y / 9.5));
        for (index, letter) in text.chars().enumerate() {
            for stroke in strokes(letter).split_whitespace() {
                let point = |digits: &[u8]| Vec2::new((digits[0] - b'0').into(), (digits[1] - b'0').into());
                let mut path: Vec<Vec2> = stroke.as_bytes().chunks(2).map(point).collect();
                // Square ends, so that strokes which meet leave no notch.
                for (end, inner) in [(0, 1), (path.len() - 1, path.len() - 2)] {
                    let outwards = (path[end] - path[inner]).normalize();
                    path[end] += outwards * if outwards.abs().min_element() == 0.0 { 0.75 } else { 0.3 };
                }
                if self.detail >= Detail::Fine {
                    path = rounded(&path);
                }
                let origin = Vec2::X * index as f32 * ADVANCE - extent / 2.0;
                self.stroke(&path, |_| 0.75, colour, |point| lay((point + origin) * scale));
            }
        }
    }

    /// Text that faces +Z.
    pub fn write(&mut self, text: &str, centre: Vec3, size: Vec2, colour: Colour) {
        self.write_on(text, size, colour, |point| centre + point.extend(0.0));
    }
}
