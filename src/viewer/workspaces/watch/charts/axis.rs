//! The horizontal axis of every chart: its scale and figures, the course behind it, seeking and zoom.

use egui::{Align2, Painter, Rangef, Rect, Response, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2};

use furlong_engine::Frame;
use furlong_engine::units::Tick;

use super::Charted;
use crate::viewer::widgets::chart::{multiples, round_step};
use crate::viewer::widgets::{course, font, palette};

/// The room that the figures need under a chart.
pub const FIGURES_HEIGHT: f32 = 14.0;
const CLOSEST_ZOOM: f32 = 0.02;

pub struct Axis {
    pub rect: Rect,
    pub over_time: bool,
    /// The metres or seconds on show.
    pub shown: Rangef,
    tick_s: f32,
}

impl Axis {
    pub fn new(rect: Rect, charted: &Charted) -> Self {
        let over_time = charted.choices.over_time;
        let whole =
            if over_time { charted.facts.axis_s } else { charted.stage.timeline().course.distance_m as f32 };
        let zoom = charted.choices.zoom.unwrap_or(Rangef::new(0.0, 1.0));
        Self {
            rect,
            over_time,
            shown: Rangef::new(zoom.min * whole, zoom.max * whole),
            tick_s: charted.stage.time_of(1),
        }
    }

    pub fn x(&self, value: f32) -> f32 {
        egui::remap(value, self.shown, self.rect.x_range())
    }

    pub fn x_of(&self, tick: Tick, frame: &Frame) -> f32 {
        self.x(if self.over_time { tick as f32 * self.tick_s } else { frame.distance.to_num() })
    }

    /// When a runner was at this point of the axis, or else the last moment known.
    pub fn time_at(&self, charted: &Charted, runner: usize, x: f32) -> f32 {
        let value = egui::remap_clamp(x, self.rect.x_range(), self.shown);
        let time_s =
            if self.over_time { Some(value) } else { charted.stage.time_at_distance(Some(runner), value) };
        time_s.unwrap_or(f32::INFINITY).min(charted.stage.duration())
    }

    /// Where a runner is on the axis now. Past the line she stays on it.
    pub fn head_x(&self, charted: &Charted, runner: usize) -> f32 {
        let distance_m = charted.stage.pose(runner, charted.head.time()).distance_m;
        self.x(if self.over_time {
            charted.head.time()
        } else {
            distance_m.min(charted.stage.timeline().course.distance_m as f32)
        })
    }

    /// Clicks and drags seek, the wheel zooms where the chart does not scroll, and a double click zooms out.
    pub fn interact(&self, ui: &Ui, charted: &mut Charted, name: &str, wheel_zooms: bool) -> Response {
        let response = ui.interact(self.rect, ui.id().with("axis"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
        if let Some(pointer) = response.interact_pointer_pos() {
            let time_s = self.time_at(charted, charted.subject(), pointer.x);
            charted.head.seek(time_s);
        }
        if response.double_clicked() {
            charted.choices.zoom = None;
        }
        let wheel = ui.input(|input| if wheel_zooms { input.smooth_scroll_delta.y } else { 0.0 });
        if let Some(pointer) = response.hover_pos().filter(|_| wheel != 0.0) {
            let old = charted.choices.zoom.unwrap_or(Rangef::new(0.0, 1.0));
            let across = (pointer.x - self.rect.left()) / self.rect.width();
            let span = (old.span() * (-wheel / 250.0).exp()).clamp(CLOSEST_ZOOM, 1.0);
            let start = (old.min + across * (old.span() - span)).clamp(0.0, 1.0 - span);
            charted.choices.zoom = Some(Rangef::new(start, start + span));
        }
        response
    }

    /// Corners, slopes and phases behind the chart, and the figures under it.
    pub fn paint(&self, ui: &Ui, charted: &Charted) {
        let painter = ui.painter_at(self.rect);
        let course = &charted.stage.timeline().course;
        let bottom = self.rect.bottom();
        let row = |stretch: &course::Stretch, top: f32, bottom: f32| {
            let [left, right] = [stretch.from_m, stretch.to_m].map(|mark_m| {
                self.x(if self.over_time { charted.facts.lead_time(&charted.stage, mark_m) } else { mark_m })
            });
            Rect::from_x_y_ranges(left..=right, top..=bottom)
        };
        for corner in course::corners(course) {
            let rect = row(&corner, self.rect.top(), bottom).shrink2(egui::vec2(0.5, 0.0));
            painter.rect_filled(rect, 0.0, palette::tint(corner.colour, 0.07));
            corner.label(
                &painter,
                rect.with_min_y(bottom - 16.0).with_max_y(bottom - 3.0),
                Align2::CENTER_CENTER,
                palette::TEXT_FAINT,
            );
        }
        for slope in course::slopes(course) {
            slope.wedge(&painter, row(&slope, bottom - 11.0, bottom - 3.0));
        }
        for phase in course::phases(course) {
            painter.rect_filled(row(&phase, bottom - 3.0, bottom), 0.0, palette::tint(phase.colour, 0.8));
        }
        for value in multiples(self.shown, round_step(self.shown.span() * 70.0 / self.rect.width())) {
            let text = match self.over_time {
                true => format!("{value:.*} s", usize::from(value.fract() != 0.0)),
                false => format!("{value:.0} m"),
            };
            let x = self.x(value).max(self.rect.left() + 8.0).min(self.rect.right() - 16.0);
            ui.painter().text(
                pos2(x, bottom + 2.0),
                Align2::CENTER_TOP,
                text,
                font::text(10.0),
                palette::TEXT_FAINT,
            );
        }
    }

    pub fn paint_head(&self, painter: &Painter, x: f32) {
        painter.vline(x, self.rect.y_range(), Stroke::new(1.0, palette::TEXT));
    }
}
