//! The ground, the race and its faults, seen from above.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use furlong_engine::{Course, Phase, Surface};
use furlong_track::{Finding, Placement, Ribbon, Severity, Track};

use super::canvas::Canvas;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{course, font};

/// A track is drawn at least this many points wide.
const LEAST_WIDTH: f32 = 11.0;
/// How far the race's line drifts outwards each lap, in points, so that every lap shows.
const LAP_DRIFT: f32 = 7.0;
const SECTIONS: usize = 24;

pub struct Drawing<'a> {
    painter: &'a Painter,
    canvas: Canvas,
    track: &'a Track,
    /// What has been drawn that a label must not cover.
    taken: Vec<Rect>,
    /// Points along the edges of the ground, which a label avoids if it can.
    rails: Vec<Pos2>,
}

pub fn outward(place: &Placement) -> Vec2 {
    vec2(place.outward.x, place.outward.z)
}

/// The colour of the phase that a section, counted from 0, is in.
pub fn section_colour(course: &Course, section: usize) -> Color32 {
    let start_m: f32 = course.section_start(section).to_num();
    course::phases(course).find(|phase| start_m < phase.to_m).map_or(TEXT, |phase| phase.colour)
}

pub fn severity_colour(severity: Severity) -> Color32 {
    if severity == Severity::Error { BAD } else { WARNING }
}

impl<'a> Drawing<'a> {
    pub fn new(painter: &'a Painter, canvas: Canvas, track: &'a Track) -> Self {
        Self { painter, canvas, track, taken: Vec::new(), rails: Vec::new() }
    }

    fn width(&self, width_m: f32) -> f32 {
        (width_m * self.canvas.scale).max(LEAST_WIDTH.min(self.canvas.rect.width() / 55.0))
    }

    /// So many points outside the race's line.
    pub fn beside_race(&self, distance_m: f32, points: f32) -> Pos2 {
        let place = self.track.place(distance_m, 0.0);
        let lap_m = self.track.finishing_way().lap().map_or(f32::MAX, |lap| lap as f32);
        let drift = if self.track.distance_m() > lap_m { LAP_DRIFT * distance_m / lap_m } else { 0.0 };
        self.canvas.screen(place.position)
            + outward(&place) * (self.width(self.track.width_m()) + 5.0 + drift + points)
    }

    pub fn keep_clear(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Writes beside a point, on the side that `away` points to, unless something is there already.
    fn label(&mut self, at: Pos2, away: Vec2, text: String, font: egui::FontId, colour: Color32) -> bool {
        let galley = self.painter.layout_no_wrap(text, font, colour);
        let rect =
            Rect::from_center_size(at + away * (galley.size() * away.abs()).length() / 2.0, galley.size());
        let is_free =
            self.canvas.rect.contains_rect(rect) && !self.taken.iter().any(|taken| taken.intersects(rect));
        if is_free {
            self.painter.galley(rect.min, galley, colour);
            self.taken.push(rect.expand(1.0));
        }
        is_free
    }

    pub fn ground(&mut self, ribbons: &[Ribbon], chosen: usize) {
        let others = ribbons.iter().rev().filter(|ribbon| ribbon.way != chosen);
        for ribbon in others.chain(ribbons.iter().filter(|ribbon| ribbon.way == chosen)) {
            let colour = if ribbon.surface == Surface::Dirt { DIRT } else { TURF };
            let (fill, rail) = if ribbon.way == chosen { (0.62, TEXT) } else { (0.3, TEXT_FAINT) };
            let mut mesh = Mesh::default();
            let mut inner = Vec::new();
            let mut outer = Vec::new();
            let stride = (5.0 / (4.0 * self.canvas.scale)).ceil() as usize;
            let (last, rest) = ribbon.points.split_last().expect("a ribbon has two points or more");
            for point in rest.iter().step_by(stride).chain([last]) {
                let at = self.canvas.screen(point.position);
                let out = at + vec2(point.outward.x, point.outward.z) * self.width(ribbon.width_m);
                let first = mesh.vertices.len() as u32;
                if first > 0 {
                    mesh.indices.extend([first - 2, first - 1, first, first, first - 1, first + 1]);
                }
                [at, out].into_iter().for_each(|corner| mesh.colored_vertex(corner, tint(colour, fill)));
                inner.push(at);
                outer.push(out);
            }
            self.rails.extend(inner.iter().chain(&outer));
            self.painter.add(mesh);
            self.painter.line(outer, Stroke::new(1.0, tint(colour, fill + 0.15)));
            self.painter.line(inner, Stroke::new(1.2, rail));
        }
    }

    /// Lights one bend of a way.
    pub fn bend(&self, way: usize, bend: usize) {
        let ground = &self.track.venue().ways[way];
        let bend = ground.bends[bend];
        let width = self.width(ground.width_m());
        let points = (0..=24).map(|step| {
            let place = self.track.plan().place(way, bend.start as f32 - (bend.length * step) as f32 / 24.0);
            self.canvas.screen(place.position) + outward(&place) * width / 2.0
        });
        self.painter.line(points.collect(), Stroke::new(width - 2.0, ACCENT.gamma_multiply(0.55)));
    }

    /// The race's line in its phases' colours, ticked at each section.
    pub fn race(&self) {
        let course = &self.track.course;
        let section_m = |section: f32| self.track.distance_m() * section / SECTIONS as f32;
        let colour_at = |section: usize| section_colour(course, section);
        for section in 0..SECTIONS {
            let along =
                (0..=12).map(|step| self.beside_race(section_m(section as f32 + step as f32 / 12.0), 0.0));
            self.painter.line(along.collect(), Stroke::new(3.5, colour_at(section)));
            let tick = [-2.0, 5.0].map(|points| self.beside_race(section_m(section as f32), points));
            self.painter.line_segment(tick, Stroke::new(1.5, colour_at(section)));
        }
        self.painter.line_segment(self.spurt_flag().1, Stroke::new(2.0, ACCENT));
    }

    /// Where the last spurt begins, and the line that marks it.
    fn spurt_flag(&self) -> (f32, [Pos2; 2]) {
        let spurt_m = self.track.course.phase_start(Phase::Late).to_num::<f32>();
        (spurt_m, [-4.0, 17.0].map(|points| self.beside_race(spurt_m, points)))
    }

    pub fn race_labels(&mut self) {
        let (spurt_m, flag) = self.spurt_flag();
        let away = |distance_m: f32| outward(&self.track.place(distance_m, 0.0));
        let spurt = format!("Last spurt\n{:.0} m to go", self.track.distance_m() - spurt_m);
        if !self.label(flag[1] + away(spurt_m) * 3.0, away(spurt_m), spurt.clone(), font::bold(11.0), ACCENT)
        {
            let inside = self.canvas.screen(self.track.place(spurt_m, 0.0).position) - away(spurt_m) * 10.0;
            self.label(inside, -away(spurt_m), spurt, font::bold(11.0), ACCENT);
        }
        // Where laps overlap, the last one is numbered.
        for section in (0..SECTIONS).rev() {
            let middle_m = self.track.distance_m() * (section as f32 + 0.5) / SECTIONS as f32;
            if middle_m + self.track.finishing_way().length() as f32 > self.track.distance_m() {
                let at = self.beside_race(middle_m, 5.0);
                let colour = section_colour(&self.track.course, section);
                self.label(at, away(middle_m), (section + 1).to_string(), font::text(10.0), colour);
            }
        }
    }

    /// Each bend's radius and each straight's length, on the inside.
    pub fn dimensions(&mut self, way: usize) {
        let ground = &self.track.venue().ways[way];
        let mut pieces = Vec::new();
        let (end, mut from) = ground.extent().into_inner();
        // A surveyed line has too many bends to name.
        for (bend, number) in ground.bends.iter().zip(1..).filter(|_| ground.bends.len() <= 24) {
            pieces.push((bend.start, bend.end(), format!("{number} · R {:.0}", bend.radius_m()), CORNER));
            pieces.push((from, bend.start, format!("{} m", from - bend.start), TEXT_DIM));
            from = bend.end();
        }
        pieces.push((ground.home_straight() + end, end, format!("{} m", ground.home_straight()), TEXT_DIM));
        for (start, end, text, colour) in pieces {
            let place = self.track.plan().place(way, (start + end) as f32 / 2.0);
            if (start - end) as f32 * self.canvas.scale > 22.0 {
                let at = self.canvas.screen(place.position) - outward(&place) * 11.0;
                self.label(at, -outward(&place), text, font::text(11.0), colour);
            }
        }
    }

    /// Rings each fault and names it.
    pub fn findings(&mut self, findings: &[Finding]) {
        for finding in findings {
            let at = self.canvas.screen(finding.position);
            let colour = severity_colour(finding.severity);
            self.painter.circle_stroke(at, 13.0, Stroke::new(2.0, colour));
            let size = vec2(finding.title.len() as f32 * 5.6 + 12.0, 18.0);
            let around = (0..12).map(|hour| Vec2::angled(hour as f32 * TAU / 12.0));
            let spots = around.map(|towards| at + towards * (size / 2.0 + Vec2::splat(17.0)));
            let cost = |spot: &Pos2| {
                let rect = Rect::from_center_size(*spot, size);
                let covers = self.taken.iter().any(|taken| taken.intersects(rect))
                    || !self.canvas.rect.contains_rect(rect);
                let on_rail = self.rails.iter().filter(|&&point| rect.expand(4.0).contains(point)).count();
                (covers, on_rail, spot.distance(self.canvas.rect.center()) as u32)
            };
            if let Some(spot) = spots.min_by_key(cost).filter(|spot| !cost(spot).0) {
                let pill = Cell::at(self.painter, spot, 0.0).centred().pill(finding.title, colour);
                self.taken.push(pill);
            }
        }
    }
}
