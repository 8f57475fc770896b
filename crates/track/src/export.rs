//! A course for other programs: its keyframes as CSV and its plan as SVG.

use furlong_engine::Surface;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Keyframe, Ribbon, Track};

const MARGIN_M: f32 = 70.0;
const INK: &str = "#1d2430";
const RACE_LINE: &str = "#d6336c";

impl Track {
    /// A header and 1001 rows: metres from the gate, the position, and the rotation as a quaternion.
    pub fn keyframes_csv(&self) -> String {
        let row = |Keyframe { distance_m, position: at, rotation: turn }: Keyframe| {
            let position = at.to_array().map(|metres| format!("{:.4}", metres + 0.0)).join(",");
            let rotation = turn.to_array().map(|part| format!("{:.6}", part + 0.0)).join(",");
            format!("{distance_m},{position},{rotation}\n")
        };
        let rows: String = self.keyframes().into_iter().map(row).collect();
        format!("distance,x,y,z,qx,qy,qz,qw\n{rows}")
    }

    /// The venue from above with the race drawn on it. One unit is a metre.
    pub fn plan_svg(&self) -> String {
        let ribbons = self.ribbons();
        let corners = || ribbons.iter().flat_map(outline).map(Vec3::xz);
        let low = corners().fold(Vec2::MAX, Vec2::min) - MARGIN_M;
        let size = corners().fold(Vec2::MIN, Vec2::max) + MARGIN_M - low;
        let name = self.course.name.replace('&', "&amp;").replace('<', "&lt;");
        let text = |at: Vec2, size: u32, anchor: &str, words: &str| {
            let Vec2 { x, y } = at;
            format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" text-anchor="{anchor}">{words}</text>"#)
        };
        let stroke = |points: &[Vec3], colour: &str, width: f32| {
            format!(
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#,
                listed(points)
            )
        };
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{:.0} {:.0} {:.0} {:.0}" font-family="sans-serif" fill="{INK}">"#,
                low.x, low.y, size.x, size.y
            ),
            format!("<title>{name}</title>"),
            format!(r#"<rect x="{:.0}" y="{:.0}" width="100%" height="100%" fill="white"/>"#, low.x, low.y),
        ];
        for ribbon in ribbons.iter().rev() {
            let fill = if ribbon.surface == Surface::Turf { "#8fcf8a" } else { "#d2b08a" };
            parts.push(format!(r#"<polygon points="{}" fill="{fill}"/>"#, listed(&outline(ribbon))));
        }
        let (distance, width) = (self.distance_m(), self.width_m());
        // A second lap is drawn further out than the first, so that both show.
        let line = self.keyframes().into_iter().map(|keyframe| keyframe.distance_m);
        let line: Vec<_> =
            line.map(|at| self.place(at, width * (0.25 + 0.5 * at / distance)).position).collect();
        parts.push(stroke(&line, RACE_LINE, 2.0));
        let across = |at: f32, from: f32, to: f32| [from, to].map(|lane| self.place(at, lane).position);
        let last_lap = self.finishing_way().length().min(distance as i32);
        for to_go in (200..last_lap - 100).step_by(200) {
            let at = distance - to_go as f32;
            parts.push(stroke(&across(at, width, width + 6.0), INK, 1.0));
            parts.push(text(
                self.place(at, width + 24.0).position.xz() + Vec2::Y * 4.0,
                11,
                "middle",
                &to_go.to_string(),
            ));
        }
        for (at, lane, label) in [(0.0, -32.0, "Start"), (distance, width + 22.0, "Finish")] {
            parts.push(stroke(&across(at, -5.0, width + 5.0), INK, 3.0));
            parts.push(text(self.place(at, lane).position.xz() + Vec2::Y * 5.0, 15, "middle", label));
        }
        parts.push(text(low + Vec2::new(16.0, 28.0), 20, "start", &name));
        let bar = Vec3::new(low.x + 16.0, 0.0, low.y + size.y - 14.0);
        parts.push(stroke(&[bar, bar + Vec3::X * 100.0], INK, 2.0));
        parts.push(text(bar.xz() + Vec2::new(106.0, 4.0), 11, "start", "100 m"));
        parts.join("\n") + "\n</svg>\n"
    }
}

/// Along the inner rail and back along the outer.
fn outline(ribbon: &Ribbon) -> Vec<Vec3> {
    let outer = ribbon.points.iter().rev().map(|point| point.position + point.outward * ribbon.width_m);
    ribbon.points.iter().map(|point| point.position).chain(outer).collect()
}

fn listed(points: &[Vec3]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.z)).collect::<Vec<_>>().join(" ")
}
