//! Speed against target, HP, gap to the leader and lane, as lines.

use egui::{Color32, Painter, Pos2, Rangef, Rect, Shape, Stroke, Ui, pos2, vec2};
use furlong_engine::units::{COURSE_WIDTH, Tick};
use furlong_engine::{Channels, Frame, States, Timeline};

use super::Charted;
use super::axis::Axis;
use crate::viewer::widgets::chart::{FIGURES_HEIGHT, FIGURES_WIDTH, thinned};
use crate::viewer::widgets::{self, Colours, chart, font, paint, palette, words};

/// The dash from the gate would flatten the rest of a speed chart, so it may run off the bottom.
const START_DASH_S: f32 = 8.0;
const LABEL_HEIGHT: f32 = 17.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Speed,
    Hp,
    Gap,
    Lane,
}

impl Measure {
    fn title(self, timeline: &Timeline) -> &'static str {
        match self {
            Self::Speed if timeline.channels.contains(Channels::TARGET_SPEED) => {
                "Speed in m/s; target dashed"
            }
            Self::Speed => "Speed in m/s; target not recorded",
            Self::Hp => words::hp(timeline.rules),
            Self::Gap => "Metres behind the leader",
            Self::Lane => "Metres from the rail",
        }
    }

    fn read(self, charted: &Charted, tick: Tick, frame: &Frame) -> f32 {
        match self {
            Self::Speed => frame.speed.to_num(),
            Self::Hp => frame.hp.to_num::<f32>().max(0.0),
            Self::Gap => charted.facts.lead_m[tick as usize] - frame.distance.to_num::<f32>(),
            Self::Lane => frame.lane.to_num::<f32>() * COURSE_WIDTH.to_num::<f32>(),
        }
    }

    fn written(self, value: f32) -> String {
        match self {
            Self::Speed => format!("{value:.2}"),
            Self::Hp => format!("{value:.0}"),
            Self::Gap | Self::Lane => format!("{value:.1} m"),
        }
    }
}

/// One line, with x on the screen and y in the measure's unit.
struct Series {
    runner: usize,
    points: Vec<Pos2>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Field,
    Target,
    Ghost,
    Chosen,
}

pub fn lines(ui: &mut Ui, charted: &mut Charted, measure: Measure) {
    let whole = ui.available_rect_before_wrap();
    let rect =
        Rect::from_min_max(whole.min + vec2(FIGURES_WIDTH, 0.0), whole.max - vec2(2.0, FIGURES_HEIGHT - 2.0));
    if rect.width() < 20.0 || rect.height() < 20.0 {
        return;
    }
    let response = Axis::new(rect, charted).interact(ui, charted, &format!("{measure:?} chart"));
    Axis::new(rect, charted).zoom_by_wheel(&response, charted);
    let mut axis = Axis::new(rect, charted);
    let (mut series, range) = gather(charted, &axis, measure, charted.subject());
    // The leader and the rail are at the top, as they are in the picture.
    axis.chart.up = if matches!(measure, Measure::Gap | Measure::Lane) { range.flip() } else { range };
    series.iter_mut().flat_map(|series| &mut series.points).for_each(|point| point.y = axis.y(point.y));
    let hovered = response.hover_pos().and_then(|pointer| Some((pointer, nearest_runner(&series, pointer)?)));

    axis.paint(ui, charted);
    axis.grid(ui);
    for runner in (0..charted.stage.runner_count()).filter(|&runner| is_chosen(charted, runner)) {
        axis.hatch_unsure(ui, charted, runner, rect.with_min_y(rect.top() + 14.0));
    }
    let timeline = charted.stage.timeline();
    let plot = ui.painter_at(rect.with_min_y(rect.top() + 14.0));
    series.into_iter().for_each(|series| series.paint(&plot, timeline));
    let has_ghost = charted.stage.ghost().is_some() && measure != Measure::Gap;
    axis.title(
        ui,
        &format!("{}{}", measure.title(timeline), if has_ghost { "; the original run pale" } else { "" }),
    );
    axis.marker(&plot, axis.head_x(charted, charted.subject()), palette::TEXT);
    label_chosen(&ui.painter_at(rect), charted, &axis, measure);

    if let Some((pointer, runner)) = hovered {
        let tick = charted.stage.tick_at(axis.time_at(charted, runner, pointer.x));
        let frame = &timeline.at(tick)[runner];
        let starter = &timeline.starters[runner];
        response.on_hover_ui_at_pointer(|ui| {
            widgets::runner_label(ui, starter.gate, timeline.starters.len(), &starter.name);
            let value = measure.written(measure.read(charted, tick, frame));
            ui.label(format!("{value} at {:.0} m, {:.1} s", frame.distance, charted.stage.time_of(tick)));
            if furlong_analysis::agreement::is_unsure(timeline, runner, tick) {
                ui.colored_label(palette::WARNING, "Unsure: the engine could not follow her here");
            }
        });
    }
}

impl Series {
    fn paint(self, painter: &Painter, timeline: &Timeline) {
        let points = thinned(self.points, if self.kind == Kind::Field { 1.0 } else { 0.3 });
        let colour = Colours::of(timeline, self.runner).line;
        let stroke = match self.kind {
            Kind::Field => Stroke::new(1.0, palette::HOVERED),
            Kind::Ghost => Stroke::new(1.5, palette::GHOST.gamma_multiply(0.6)),
            Kind::Chosen => Stroke::new(2.0, colour),
            Kind::Target => {
                let pale = Stroke::new(1.0, colour.lerp_to_gamma(Color32::WHITE, 0.5));
                return painter.extend(Shape::dashed_line(&points, pale, 4.0, 4.0));
            }
        };
        painter.line(points, stroke);
    }
}

/// Whose line passes closest to the pointer. Of two that are level, it is the one on top.
fn nearest_runner(series: &[Series], pointer: Pos2) -> Option<usize> {
    let runners = series.iter().rev().filter(|series| matches!(series.kind, Kind::Field | Kind::Chosen));
    let reaches = runners.filter_map(|Series { runner, points, .. }| {
        let point = points.get(points.partition_point(|point| point.x < pointer.x))?;
        Some(((point.y - pointer.y).abs(), *runner))
    });
    reaches.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, runner)| runner)
}

fn is_chosen(charted: &Charted, runner: usize) -> bool {
    runner == charted.subject() || charted.view.compared & 1 << runner != 0
}

/// The lines in the order of drawing, and the range of values that they need.
fn gather(charted: &Charted, axis: &Axis, measure: Measure, subject: usize) -> (Vec<Series>, Rangef) {
    let timeline = charted.stage.timeline();
    let settled = if measure == Measure::Speed {
        charted.stage.tick_at(START_DASH_S).min(timeline.last_tick() / 2)
    } else {
        0
    };
    let shown_share = charted.choices.zoom.map_or(1.0, Rangef::span);
    let ticks_per_point = timeline.tick_count() as f32 * shown_share / axis.rect.width();
    let mut range = Rangef::NOTHING;
    let mut trace = |timeline: &Timeline, runner: usize, kind: Kind| {
        let stride = (ticks_per_point * if kind == Kind::Field { 7.0 } else { 2.0 }).max(1.0) as usize;
        let mut points: Vec<Pos2> = Vec::new();
        for (tick, frame) in timeline.frames_of(runner).enumerate().step_by(stride) {
            let tick = tick as Tick;
            let is_target = kind == Kind::Target;
            let value =
                if is_target { frame.target.total().to_num() } else { measure.read(charted, tick, frame) };
            let x = axis.x_of(tick, frame);
            if x < axis.rect.left() {
                points.clear();
            } else if tick >= settled {
                range = chart::widened(range, [value]);
            }
            points.push(pos2(x, value));
            if x > axis.rect.right() || frame.states.contains(States::FINISHED) {
                break;
            }
        }
        Series { runner, points, kind }
    };
    let (chosen, rest): (Vec<usize>, Vec<usize>) =
        (0..timeline.starters.len()).partition(|&runner| is_chosen(charted, runner));
    let mut series: Vec<Series> = rest
        .into_iter()
        .filter(|_| charted.choices.field)
        .map(|runner| trace(timeline, runner, Kind::Field))
        .collect();
    if let Some(ghost) =
        charted.stage.ghost().filter(|ghost| measure != Measure::Gap && subject < ghost.starters.len())
    {
        series.push(trace(ghost, subject, Kind::Ghost));
    }
    for runner in chosen {
        if measure == Measure::Speed && timeline.channels.contains(Channels::TARGET_SPEED) {
            series.push(trace(timeline, runner, Kind::Target));
        }
        series.push(trace(timeline, runner, Kind::Chosen));
    }
    let least = if measure == Measure::Speed && range.min.is_finite() { range.min - 0.2 } else { 0.0 };
    (series, Rangef::new(least, range.max.max(least + 1.0)))
}

/// Names each chosen line, with its value, where the runner is now.
fn label_chosen(painter: &Painter, charted: &Charted, axis: &Axis, measure: Measure) {
    let timeline = charted.stage.timeline();
    let rect = axis.rect;
    let mut labels: Vec<(usize, f32)> = (charted.facts.standings(&charted.stage, charted.head.time()).iter())
        .filter(|standing| is_chosen(charted, standing.runner))
        .map(|standing| match measure {
            Measure::Gap => (standing.runner, standing.gap_m),
            _ => (standing.runner, measure.read(charted, 0, standing.frame)),
        })
        .collect();
    labels.sort_by(|a, b| axis.y(a.1).total_cmp(&axis.y(b.1)));
    let head_x = axis.head_x(charted, charted.subject());
    let mut least_y = rect.top() + 21.0;
    for (index, &(runner, value)) in
        labels.iter().enumerate().filter(|_| rect.x_range().expand(1.0).contains(head_x))
    {
        let starter = &timeline.starters[runner];
        let colour = Colours::of(timeline, runner).line;
        painter.circle(
            pos2(axis.head_x(charted, runner), axis.y(value)),
            3.5,
            colour,
            Stroke::new(1.5, palette::PANEL),
        );
        let most_y = rect.bottom() - LABEL_HEIGHT * (labels.len() - index) as f32;
        // Over its line if there is room, or else under it.
        let side = if axis.y(value) - LABEL_HEIGHT >= least_y { -1.0 } else { 1.0 };
        let label_y = (axis.y(value) + side * LABEL_HEIGHT).min(most_y).max(least_y);
        least_y = label_y + LABEL_HEIGHT;
        let text = painter.layout_no_wrap(
            format!("{}  {}", starter.name, measure.written(value)),
            font::bold(11.0),
            colour,
        );
        let size = vec2(text.size().x + 26.0, LABEL_HEIGHT - 1.0);
        let left = if head_x + size.x + 8.0 < rect.right() { head_x + 8.0 } else { head_x - 8.0 - size.x };
        let plate = Rect::from_min_size(pos2(left, label_y - size.y / 2.0), size);
        painter.rect_filled(plate, 4.0, palette::BACKDROP);
        paint::chip(painter, plate.with_max_x(left + 17.0), starter.gate, timeline.starters.len());
        painter.galley(pos2(left + 21.0, label_y - text.size().y / 2.0), text, colour);
    }
}
