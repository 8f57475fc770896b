//! The horizontal axis of every chart: its scale and figures, the course behind it, seeking and zoom.

use egui::{Rangef, Rect, Response, Sense, Ui, WidgetInfo, WidgetType};

use furlong_engine::Frame;
use furlong_engine::units::Tick;

use super::Charted;
use crate::viewer::widgets::chart::Chart;
use crate::viewer::widgets::{paint, palette};

const CLOSEST_ZOOM: f32 = 0.02;

#[derive(bevy::prelude::Deref)]
pub struct Axis {
    /// Across it are the metres or seconds on show.
    #[deref]
    pub chart: Chart,
    over_time: bool,
    tick_s: f32,
}

impl Axis {
    pub fn new(rect: Rect, charted: &Charted) -> Self {
        let over_time = charted.choices.over_time;
        let whole =
            if over_time { charted.facts.axis_s } else { charted.stage.timeline().course.distance_m as f32 };
        let zoom = charted.choices.zoom.unwrap_or(Rangef::new(0.0, 1.0));
        let across = Rangef::new(zoom.min * whole, zoom.max * whole);
        Self { chart: Chart::along(rect, across), over_time, tick_s: charted.stage.time_of(1) }
    }

    pub fn x_of(&self, tick: Tick, frame: &Frame) -> f32 {
        self.x(if self.over_time { tick as f32 * self.tick_s } else { frame.distance.to_num() })
    }

    /// When a runner was at this point of the axis, or else the last moment known.
    pub fn time_at(&self, charted: &Charted, runner: usize, x: f32) -> f32 {
        let value = self.value_across(x);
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

    /// Clicks and drags seek, and a double click zooms out.
    pub fn interact(&self, ui: &Ui, charted: &mut Charted, name: &str) -> Response {
        let response = ui.interact(self.rect, ui.id().with("axis"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
        if let Some(pointer) = response.interact_pointer_pos() {
            let beyond_s = self.value_across(pointer.x);
            let time_s =
                if self.over_time { beyond_s } else { self.time_at(charted, charted.subject(), pointer.x) };
            charted.head.seek(time_s);
        }
        if response.double_clicked() {
            charted.choices.zoom = None;
        }
        response
    }

    pub fn zoom_by_wheel(&self, response: &Response, charted: &mut Charted) {
        let wheel = response.ctx.input(|input| input.smooth_scroll_delta.y);
        if let Some(pointer) = response.hover_pos().filter(|_| wheel != 0.0) {
            let old = charted.choices.zoom.unwrap_or(Rangef::new(0.0, 1.0));
            let across = (pointer.x - self.rect.left()) / self.rect.width();
            let span = (old.span() * (-wheel / 250.0).exp()).clamp(CLOSEST_ZOOM, 1.0);
            let start = (old.min + across * (old.span() - span)).clamp(0.0, 1.0 - span);
            charted.choices.zoom = Some(Rangef::new(start, start + span));
        }
    }

    /// Hatches, within `area`, where the engine could not follow a runner.
    pub fn hatch_unsure(&self, ui: &Ui, charted: &Charted, runner: usize, area: Rect) {
        let timeline = charted.stage.timeline();
        for ticks in furlong_analysis::agreement::unsure_ticks(timeline, runner) {
            let [left, right] =
                [ticks.start, ticks.end].map(|tick| self.x_of(tick, &timeline.at(tick)[runner]));
            let rect = Rect::from_x_y_ranges(left..=right, area.y_range());
            paint::hatch(&ui.painter_at(self.rect), rect, palette::tint(palette::WARNING, 0.55));
        }
    }

    /// The course behind the chart, and the figures under it.
    pub fn paint(&self, ui: &Ui, charted: &Charted) {
        let value_at =
            |mark_m| if self.over_time { charted.facts.lead_time(&charted.stage, mark_m) } else { mark_m };
        self.course(ui, &charted.stage.timeline().course, value_at);
        self.figures_across(ui, if self.over_time { "s" } else { "m" });
    }
}
