//! The race from gate to line as one strip: events above, phases, and corners and slopes below.

use egui::{
    Align2, Color32, CursorIcon, Rangef, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use furlong_analysis::margins::clock;

use super::moments::moments;
use crate::viewer::stage::Shown;
use crate::viewer::widgets::chart::Chart;
use crate::viewer::widgets::course::{self, Stretch};
use crate::viewer::widgets::{self, font, palette};

pub const HEIGHT: f32 = 44.0;
const MARK_SIZE: f32 = 13.0;

/// A row of the strip between two times, by its distances from the top.
fn row(scale: Chart, from_s: f32, to_s: f32, top: f32, bottom: f32) -> Rect {
    scale.span(from_s, to_s, scale.rect.top() + top..=scale.rect.top() + bottom)
}

pub fn show(ui: &mut Ui, rect: Rect, shown: &mut Shown) {
    let scale = Chart::along(rect, Rangef::new(0.0, shown.facts.axis_s));
    scrub(ui, scale, shown);
    paint_course(ui, scale, shown);
    unsure(ui, scale, shown);
    loop_range(ui, scale, shown);
    marks(ui, scale, shown);
    let x = scale.x(shown.head.time());
    let head = Rect::from_center_size(pos2(x, rect.top() + 24.0), vec2(5.0, 22.0));
    ui.painter().rect(
        head,
        2.5,
        Color32::WHITE,
        Stroke::new(1.5, palette::BACKDROP),
        egui::StrokeKind::Outside,
    );
}

fn scrub(ui: &Ui, scale: Chart, shown: &mut Shown) {
    let response = ui.interact(scale.rect, "strip".into(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, shown.head.time().into(), "Play head"));
    if let Some(pointer) = response.interact_pointer_pos() {
        let time_s = scale.value_across(pointer.x);
        match ui.input(|input| (input.modifiers.shift, input.pointer.press_origin())) {
            (true, Some(origin)) => {
                let ends = [scale.value_across(origin.x), time_s];
                shown.head.loop_range =
                    Some(ends[0].min(ends[1])..ends[0].max(ends[1])).filter(|range| !range.is_empty());
            }
            (true, None) => {}
            (false, _) => shown.head.seek(time_s),
        }
    } else if let Some(time_s) = response.hover_pos().map(|pointer| scale.value_across(pointer.x))
        && time_s <= shown.stage.duration()
    {
        let lead_m = shown.facts.lead_m[shown.stage.tick_at(time_s) as usize];
        let to_go_m = (shown.stage.timeline().course.distance_m as f32 - lead_m).max(0.0);
        response.on_hover_text_at_pointer(format!("{}  ·  {to_go_m:.0} m to go", clock(time_s, 1)));
    }
}

/// The course is laid out by when the leader reached each part of it.
fn paint_course(ui: &Ui, scale: Chart, shown: &Shown) {
    let painter = ui.painter();
    let course = &shown.stage.timeline().course;
    let stretch_row = |stretch: &Stretch, top, bottom| {
        let [from_s, to_s] =
            [stretch.from_m, stretch.to_m].map(|mark_m| shown.facts.lead_time(&shown.stage, mark_m));
        row(scale, from_s, to_s, top, bottom)
    };
    let head_x = scale.x(shown.head.time());
    painter.rect_filled(row(scale, 0.0, scale.across.max, 16.0, 32.0), 3.0, palette::CARD);
    for phase in course::phases(course) {
        let rect = stretch_row(&phase, 16.0, 32.0).shrink2(vec2(0.5, 0.0));
        painter.rect_filled(rect, 3.0, palette::tint(phase.colour, 0.3));
        if head_x > rect.left() {
            painter.rect_filled(
                rect.with_max_x(head_x.min(rect.right())),
                3.0,
                palette::tint(phase.colour, 0.8),
            );
        }
        phase.label(painter, rect, Align2::LEFT_CENTER, palette::TEXT);
    }
    let corners: Vec<_> =
        course::corners(course).map(|corner| (stretch_row(&corner, 33.0, 45.0), corner)).collect();
    for (rect, corner) in &corners {
        painter.rect_filled(rect.shrink2(vec2(0.5, 0.0)), 2.0, palette::tint(corner.colour, 0.16));
    }
    for slope in course::slopes(course) {
        slope.wedge(painter, stretch_row(&slope, 33.0, 45.0));
    }
    for (rect, corner) in &corners {
        corner.label(painter, *rect, Align2::CENTER_CENTER, corner.colour.lerp_to_gamma(palette::TEXT, 0.5));
    }
}

/// Hatches where the engine could not follow the followed runner. With none, it underlines everyone's.
fn unsure(ui: &Ui, scale: Chart, shown: &Shown) {
    let stage = &shown.stage;
    let followed = shown.view.followed;
    for runner in
        (0..stage.runner_count()).filter(|&runner| followed.is_none_or(|followed| followed == runner))
    {
        for ticks in furlong_analysis::agreement::unsure_ticks(stage.timeline(), runner) {
            let [from_s, to_s] = [ticks.start, ticks.end].map(|tick| stage.time_of(tick));
            let rect = row(scale, from_s, to_s, 16.0, 32.0);
            ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 2.0), 0.0, palette::WARNING);
            if followed.is_some() {
                widgets::paint::hatch(ui.painter(), rect, palette::WARNING);
                let mark = ui.interact(rect, ui.id().with(("unsure", ticks.start)), Sense::hover());
                mark.widget_info(|| {
                    WidgetInfo::labeled(WidgetType::Label, true, format!("Unsure from {from_s:.1} s"))
                });
            }
        }
    }
}

fn loop_range(ui: &Ui, scale: Chart, shown: &mut Shown) {
    let end_s = scale.across.max;
    let tick_s = shown.stage.time_of(1);
    let Some(range) = &mut shown.head.loop_range else { return };
    for (is_end, name) in [(false, "Loop start"), (true, "Loop end")] {
        let at_s = if is_end { range.end } else { range.start };
        let grip = row(scale, at_s, at_s, 14.0, 34.0).expand2(vec2(2.5, 0.0));
        let response = ui
            .interact(grip.expand(2.0), name.into(), Sense::DRAG)
            .on_hover_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo::slider(true, at_s.into(), name));
        match response.interact_pointer_pos().map(|pointer| scale.value_across(pointer.x)) {
            Some(time_s) if is_end => range.end = time_s.max(range.start + tick_s).min(end_s),
            Some(time_s) => range.start = time_s.min(range.end - tick_s).max(0.0),
            None => {}
        }
        ui.painter().rect_filled(grip, 2.0, palette::ACCENT);
    }
    let outline = row(scale, range.start, range.end, 14.0, 34.0);
    ui.painter().rect_stroke(outline, 0.0, Stroke::new(2.0, palette::ACCENT), egui::StrokeKind::Inside);
}

fn marks(ui: &Ui, scale: Chart, shown: &mut Shown) {
    let timeline = shown.stage.timeline();
    let moments = moments(timeline, shown.view.followed);
    let x_of = |tick| scale.x(shown.stage.time_of(tick));
    let mut taken: Vec<f32> = Vec::new();
    for moment in &moments {
        let x = x_of(moment.tick);
        if taken.iter().any(|other| (x - other).abs() < MARK_SIZE - 2.0) {
            continue;
        }
        taken.push(x);
        let rect =
            Rect::from_center_size(pos2(x, scale.rect.top() + 7.0), vec2(MARK_SIZE - 2.0, MARK_SIZE + 2.0));
        let response = ui.interact(rect, ui.id().with((moment.tick, "mark")), Sense::CLICK);
        let name = &timeline.starters[moment.runner].name;
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, true, format!("{name}: {}", moment.what))
        });
        let size = if moment.glyph.starts_with(['▲', '▼']) { 9.0 } else { MARK_SIZE };
        let colour = if response.hovered() { Color32::WHITE } else { moment.colour };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, moment.glyph, font::bold(size), colour);
        if response.clicked() {
            shown.head.seek(shown.stage.time_of(moment.tick));
        }
        // The tooltip also names the events that this mark has crowded out.
        response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
            for near in moments.iter().filter(|near| (x_of(near.tick) - x).abs() < MARK_SIZE - 2.0).take(8) {
                let starter = &timeline.starters[near.runner];
                ui.horizontal(|ui| {
                    ui.colored_label(palette::TEXT_DIM, clock(shown.stage.time_of(near.tick), 1));
                    widgets::runner_label(ui, starter.gate, timeline.starters.len(), &starter.name);
                    ui.colored_label(near.colour, near.what);
                });
            }
        });
    }
}
