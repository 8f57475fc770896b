//! The chosen way's heights, to drag or type, over a strip of what the rules read along the race.

use bevy::prelude::*;
use egui::{
    Align2, Color32, CursorIcon, Id, Key, Mesh, Painter, Pos2, Rangef, Rect, Sense, Stroke, Ui, WidgetInfo,
    WidgetType, pos2,
};
use furlong_engine::{Phase, Span};
use furlong_track::{Decimal, Edit, Form, Height, Track};

use super::inspector::field;
use super::plan::section_colour;
use super::{Panes, Session, pane};
use crate::viewer::widgets::chart::Chart;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, chart, font, icon, page};

const STRIP_HEIGHT: f32 = 30.0;
const STRIP_TITLE_WIDTH: f32 = 38.0;

#[derive(Default)]
pub(super) struct ProfileView {
    /// The way, and the metres to go of its chosen height.
    chosen: Option<(usize, i32)>,
    /// The heights that the chart spanned when a drag began, which it keeps until the drag ends.
    held: Option<Rangef>,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    panes: Res<Panes>,
    mut session: ResMut<Session>,
    mut view: Local<ProfileView>,
) {
    let ui = &mut pane(ui, panes.profile);
    let [mut left, mut right] = page::line(ui, 22.0);
    widgets::section(&mut left, &format!("Heights of {}", session.way().1.name));
    view.typed_height(&mut right, &mut session);
    let room = ui.available_rect_before_wrap();
    let room = room.with_min_x(room.left() + STRIP_TITLE_WIDTH);
    let (chart, strip) = room.split_top_bottom_at_y((room.bottom() - STRIP_HEIGHT).max(room.top() + 30.0));
    view.chart(ui, chart.with_max_y(chart.bottom() - 25.0), &mut session);
    ui.painter().hline(panes.profile.x_range(), strip.top() - 6.0, Stroke::new(2.0, BACKDROP));
    race_strip(ui.painter(), strip, session.track());
}

fn slope_colour(percent: f32) -> Option<Color32> {
    (percent.abs() >= 0.995).then_some(if percent > 0.0 { UPHILL } else { DOWNHILL })
}

impl ProfileView {
    fn chosen_index(&self, session: &Session) -> Option<usize> {
        let (way, ground) = session.way();
        ground.heights.iter().position(|point| self.chosen == Some((way, point.0)))
    }

    fn typed_height(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(index) = self.chosen_index(session) else {
            widgets::hint(ui, "Click the chart to add a height");
            return;
        };
        let way = session.way().0;
        let (to_go, height) = session.way().1.heights[index];
        let delete = !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(Key::Delete));
        if widgets::icon_button(ui, icon::BIN, "Remove this height").clicked() || delete {
            return session.edit(Edit::RemoveHeight { way, index });
        }
        let typed_height = field(ui, "Height", height.get(), 2, " m high");
        let typed_to_go = field(ui, "Metres to go", to_go.into(), 0, " m to go");
        if typed_height.or(typed_to_go).is_some() {
            let to_go = typed_to_go.map_or(to_go, |metres| metres as i32);
            let height = typed_height.map_or(height, Decimal::nearest);
            self.move_height(session, "typed height", index, to_go, height);
        }
    }

    /// Keeps the height between its neighbours, so that its index holds.
    fn move_height(
        &mut self,
        session: &mut Session,
        control: &str,
        index: usize,
        to_go: i32,
        height: Height,
    ) {
        let (way, ground) = session.way();
        let most =
            index.checked_sub(1).map_or(ground.extent().end() - 1, |before| ground.heights[before].0 - 1);
        let end = ground.extent().start() + i32::from(matches!(ground.form, Form::Chute { .. }));
        let to_go = to_go.min(most).max(ground.heights.get(index + 1).map_or(end, |after| after.0 + 1));
        session.adjust((control, index), Edit::SetHeight { way, replacing: Some(index), to_go, height });
        self.chosen = Some((way, session.way().1.heights[index].0));
    }

    fn chart(&mut self, ui: &Ui, rect: Rect, session: &mut Session) {
        let way = session.way().0;
        let track = session.track().clone();
        let ground = &track.venue().ways[way];
        let (end, beginning) = (*ground.extent().start() as f32, *ground.extent().end() as f32);
        let columns = (rect.width() / 3.0).max(2.0) as usize;
        let line: Vec<Station> = (0..=columns)
            .map(|column| {
                let to_go = beginning.lerp(end, column as f32 / columns as f32);
                let place = track.plan().place(way, to_go);
                let percent = 100.0 * place.forward.y / place.forward.with_y(0.0).length();
                Station { at: pos2(to_go, place.position.y), percent }
            })
            .collect();
        let heights = line
            .iter()
            .map(|station| station.at.y)
            .chain(ground.heights.iter().map(|point| point.1.get() as f32));
        let heights = chart::widened(Rangef::point(0.0), heights);
        let up = self.held.unwrap_or(heights.expand((3.0 - heights.span() / 2.0).max(0.0)));
        let chart = Chart { rect, across: Rangef::new(beginning, end), up };

        for bend in &ground.bends {
            let stretch = chart.span(bend.start as f32, bend.end() as f32, rect.y_range());
            ui.painter().rect_filled(stretch, 0.0, tint(CORNER, 0.09));
        }
        chart.grid(ui);
        chart.figures_across(ui, "m");
        chart.title(ui, "Metres high, by metres to go");
        paint_ground(ui, &chart, &line);

        let response =
            ui.interact(rect, Id::new("profile"), Sense::click()).on_hover_cursor(CursorIcon::Crosshair);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Profile"));
        if let Some((to_go, height)) =
            response.interact_pointer_pos().filter(|_| response.clicked()).map(|at| pointed(&chart, at))
        {
            let to_go = to_go.min(beginning as i32 - 1).max(end as i32 + 1);
            session.edit(Edit::SetHeight { way, replacing: None, to_go, height });
            self.chosen = Some((way, to_go));
        }
        self.held = self.held.filter(|_| ui.input(|input| input.pointer.any_down()));
        self.handles(ui, session, &chart);
    }

    /// One for each of the chosen way's heights.
    fn handles(&mut self, ui: &Ui, session: &mut Session, chart: &Chart) {
        let way = session.way().0;
        let ground = session.way().1.clone();

        let mut last_x = f32::MIN;
        for (index, &(to_go, height)) in ground.heights.iter().enumerate() {
            let at = chart.rect.clamp(chart.at(pos2(to_go as f32, height.get() as f32)));
            let is_chosen = self.chosen == Some((way, to_go));
            // A surveyed line has more heights than there is room for.
            if ground.heights.len() > 40 && at.x - last_x < 12.0 && !is_chosen {
                continue;
            }
            last_x = at.x;
            let handle = ui.interact(
                Rect::from_center_size(at, egui::Vec2::splat(16.0)),
                Id::new(("height", index)),
                Sense::click_and_drag(),
            );
            handle.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Other, true, format!("Height {}", index + 1))
            });
            let fill = if is_chosen || handle.hovered() { ACCENT } else { TEXT };
            ui.painter().circle(at, 5.0, fill, Stroke::new(1.5, BACKDROP));
            if handle.clicked() {
                self.chosen = Some((way, to_go));
            } else if handle.secondary_clicked() {
                session.edit(Edit::RemoveHeight { way, index });
            } else if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                self.held = Some(chart.up);
                let (to_go, height) = pointed(chart, pointer);
                self.move_height(session, "dragged height", index, to_go, height);
            }
            handle.on_hover_cursor(CursorIcon::Grab);
        }
    }
}

/// From the gate to the post: the marks above, and the phases and sections below.
fn race_strip(painter: &Painter, rect: Rect, track: &Track) {
    let course = &track.course;
    let x = |distance_m: f32| egui::remap_clamp(distance_m, 0.0..=track.distance_m(), rect.x_range());
    let (marks, sections) = rect.split_top_bottom_at_y(rect.top() + 19.0);
    let title = rect.left_center() - egui::vec2(STRIP_TITLE_WIDTH, 0.0);
    painter.text(title, Align2::LEFT_CENTER, "Gate\nto post", font::text(10.0), TEXT_FAINT);
    let block = |span: Span, rows: Rangef, fill: Color32, names: [&str; 2]| {
        let block =
            Rect::from_x_y_ranges(x(span.start as f32 / 100.0)..=x(span.end as f32 / 100.0) - 1.0, rows);
        painter.rect_filled(block, 2.0, fill);
        if let Some(name) = names.into_iter().find(|name| name.len() as f32 * 5.6 + 2.0 < block.width()) {
            painter.text(block.center(), Align2::CENTER_CENTER, name, font::text(10.0), TEXT);
        }
    };
    let rows = Rangef::new(marks.top(), marks.bottom() - 5.0);
    course.straights.iter().for_each(|straight| block(straight.span, rows, RAISED, ["Straight", ""]));
    for (index, &corner) in course.corners.iter().enumerate() {
        let number = course.corner_number(index);
        block(corner, rows, tint(CORNER, 0.45), [&format!("Corner {number}"), &format!("C{number}")]);
    }
    for slope in &course.slopes {
        let colour = if slope.gradient > 0 { UPHILL } else { DOWNHILL };
        block(slope.span, Rangef::new(rows.max + 1.0, marks.bottom() - 1.0), colour, ["", ""]);
    }
    for section in 0..24 {
        let [from, to] = [section, section + 1].map(|section| x(course.section_start(section).to_num()));
        let cell = Rect::from_x_y_ranges(from..=to - 1.0, sections.y_range());
        painter.rect_filled(cell, 1.0, tint(section_colour(course, section), 0.6));
        if cell.width() > 13.0 {
            painter.text(cell.center(), Align2::CENTER_CENTER, section + 1, font::text(9.0), TEXT);
        }
    }
    painter.vline(
        x(course.phase_start(Phase::Late).to_num()),
        sections.y_range().expand(3.0),
        Stroke::new(2.0, ACCENT),
    );
}

/// A place along a way: its metres to go and its height, and the gradient there.
struct Station {
    at: Pos2,
    percent: f32,
}

fn paint_ground(ui: &Ui, chart: &Chart, line: &[Station]) {
    let rect = chart.rect;
    let mut mesh = Mesh::default();
    for pair in line.windows(2) {
        let [from, to] = [&pair[0], &pair[1]].map(|station| rect.clamp(chart.at(station.at)));
        let first = mesh.vertices.len() as u32;
        let fill = slope_colour(pair[0].percent).unwrap_or(TEXT_FAINT);
        for corner in [from, to, pos2(from.x, rect.bottom()), pos2(to.x, rect.bottom())] {
            mesh.colored_vertex(corner, fill.gamma_multiply(0.3));
        }
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }
    ui.painter().add(mesh);
    let points = line.iter().map(|station| rect.clamp(chart.at(station.at)));
    ui.painter().line(points.collect(), Stroke::new(2.0, TEXT));

    let mut free_from_x = f32::MIN;
    for slope in line.chunk_by(|a, b| (a.percent - b.percent).abs() < 0.02).filter(|slope| slope.len() >= 2) {
        let Station { at, percent } = slope[slope.len() / 2];
        let at = pos2(chart.x(at.x), rect.bottom() - 2.0);
        if let Some(colour) = slope_colour(percent).filter(|_| at.x > free_from_x) {
            ui.painter().text(at, Align2::CENTER_BOTTOM, format!("{percent:+.1}%"), font::bold(10.0), colour);
            free_from_x = at.x + 36.0;
        }
    }
}

/// The metres to go and the height under the pointer, in round steps.
fn pointed(chart: &Chart, at: Pos2) -> (i32, Height) {
    let to_go = (chart.value_across(at.x) / 5.0).round() as i32 * 5;
    (to_go, Decimal::nearest((f64::from(chart.value_up(at.y)) * 20.0).round() / 20.0))
}
