//! Tables and lists, painted: rows that are cut into cells, either in a table's proportions or by width.

use egui::{Align2, Color32, FontId, Painter, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::palette::*;
use super::{font, page, paint};

/// A place for one thing in a row.
#[derive(Clone)]
pub struct Cell {
    pub painter: Painter,
    pub rect: Rect,
    anchor: Align2,
}

impl Cell {
    /// Flush left.
    pub fn new(painter: &Painter, rect: Rect) -> Self {
        Self { painter: painter.clone(), rect, anchor: Align2::LEFT_CENTER }
    }

    /// Flush left, from a point and this wide.
    pub fn at(painter: &Painter, left: egui::Pos2, width: f32) -> Self {
        Self::new(painter, Rect::from_min_size(left, vec2(width, 0.0)))
    }

    /// Moved this many points down.
    pub fn lowered(&self, down: f32) -> Self {
        Self { rect: self.rect.translate(vec2(0.0, down)), ..self.clone() }
    }

    pub fn flush_right(self) -> Self {
        Self { anchor: Align2::RIGHT_CENTER, ..self }
    }

    pub fn centred(self) -> Self {
        Self { anchor: Align2::CENTER_CENTER, ..self }
    }

    /// What is left after this many points from its left edge.
    pub fn after(&self, width: f32) -> Self {
        Self { rect: self.rect.with_min_x(self.rect.left() + width), ..self.clone() }
    }

    /// A stretch of it, which starts this many points from its left edge.
    pub fn part(&self, from: f32, width: f32) -> Self {
        let rest = self.after(from);
        Self { rect: rest.rect.with_max_x(rest.rect.left() + width), ..rest }
    }

    /// The square in its middle that is as wide as it is.
    pub fn square(&self) -> Rect {
        Rect::from_center_size(self.rect.center(), egui::Vec2::splat(self.rect.width()))
    }

    /// A team's number, on its colour.
    pub fn team(&self, team: u8) -> Rect {
        self.pill(&format!("Team {team}"), of_team(team))
    }

    /// A runner's team, if she has one, in short at its right. Gives the rest.
    pub fn before_team(&self, team: Option<u8>) -> Self {
        let pill = |team| self.clone().flush_right().pill(&format!("T{team}"), of_team(team)).left() - 4.0;
        let right = team.filter(|&team| team != 0).map_or(self.rect.right(), pill);
        Self { rect: self.rect.with_max_x(right), ..self.clone() }
    }

    /// Text that is flush left is cut short to fit, but never a figure. Returns where it was drawn.
    pub fn write(&self, text: impl Into<String>, font: FontId, ink: Color32) -> Rect {
        let room = if self.anchor == Align2::LEFT_CENTER { self.rect.width() } else { f32::INFINITY };
        paint::fitted(&self.painter, self.anchor.pos_in_rect(&self.rect), self.anchor, text, font, ink, room)
    }

    pub fn head(&self, title: &str) -> Rect {
        self.write(title.to_uppercase(), font::bold(10.0), TEXT_FAINT)
    }

    pub fn name(&self, text: impl Into<String>, ink: Color32) -> Rect {
        self.write(text, font::bold(13.0), ink)
    }

    pub fn figure(&self, text: impl Into<String>, ink: Color32) -> Rect {
        self.write(text, font::text(12.0), ink)
    }

    /// A name over a quieter line.
    pub fn name_over(&self, name: &str, detail: &str) {
        self.lowered(if detail.is_empty() { 0.0 } else { -8.0 }).name(name, TEXT);
        self.lowered(8.5).write(detail, font::text(11.0), TEXT_DIM);
    }

    pub fn pill(&self, word: &str, colour: Color32) -> Rect {
        paint::pill(&self.painter, self.anchor.pos_in_rect(&self.rect), self.anchor, word, colour)
    }

    /// A gate number at its left. Gives the rest.
    pub fn chip(&self, gate: u8, field_size: usize) -> Self {
        let size = vec2(20.0, (self.rect.height() - 2.0).min(18.0));
        let place = Align2::LEFT_CENTER.align_size_within_rect(size, self.rect);
        paint::chip(&self.painter, place, gate, field_size);
        self.after(28.0)
    }

    /// A bar across it, filled to `share`.
    pub fn bar(&self, share: f32, colour: Color32) {
        let size = vec2(self.rect.width().max(0.0), 6.0);
        paint::bar(&self.painter, Rect::from_center_size(self.rect.center(), size), share, colour);
    }
}

/// Whether a row is the chosen one.
#[derive(Clone, Copy, PartialEq)]
pub enum Highlight {
    Off,
    On,
}

impl Highlight {
    pub fn when(is_chosen: bool) -> Self {
        if is_chosen { Self::On } else { Self::Off }
    }
}

/// A line as wide as there is room for, whose cells are cut from either end.
pub struct Row {
    pub painter: Painter,
    pub rest: Rect,
    pub response: Response,
}

impl Row {
    /// A bare line of a dense panel. `says` is what a screen reader is told.
    pub fn new(ui: &mut Ui, height: f32, sense: Sense, says: impl Fn() -> String) -> Self {
        let mut row = Self::allocate(ui, height, sense, 4.0);
        row.response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, says()));
        if sense.senses_click() && row.response.hovered() {
            row.fill(CARD);
            row.response = row.response.on_hover_cursor(egui::CursorIcon::PointingHand);
        }
        row
    }

    /// A line for titles.
    pub fn heads(ui: &mut Ui) -> Self {
        Self::allocate(ui, 15.0, Sense::hover(), 4.0)
    }

    /// A rounded card that is only read.
    pub fn card(ui: &mut Ui, height: f32) -> Self {
        let row = Self::allocate(ui, height, Sense::hover(), 8.0);
        row.painter.rect_filled(row.response.rect, 7.0, CARD);
        row
    }

    /// A rounded card that can be clicked. `name` labels it.
    pub fn button(ui: &mut Ui, height: f32, name: &str, highlight: Highlight) -> Self {
        let row = Self::allocate(ui, height, Sense::click(), 8.0);
        let is_chosen = highlight == Highlight::On;
        let idle = if row.response.hovered() { RAISED } else { CARD };
        row.painter.rect_filled(row.response.rect, 7.0, if is_chosen { SELECTED } else { idle });
        row.response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_chosen, name));
        Self { response: row.response.on_hover_cursor(egui::CursorIcon::PointingHand), ..row }
    }

    fn allocate(ui: &mut Ui, height: f32, sense: Sense, margin: f32) -> Self {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
        Self { painter: ui.painter().clone(), rest: rect.shrink2(vec2(margin, 0.0)), response }
    }

    pub fn fill(&self, colour: Color32) {
        self.painter.rect_filled(self.response.rect, 4.0, colour);
    }

    pub fn left(&mut self, width: f32) -> Cell {
        let cell = Cell::new(&self.painter, self.rest.with_max_x(self.rest.left() + width));
        self.rest.min.x += width + 6.0;
        cell
    }

    /// Its contents are flush right.
    pub fn right(&mut self, width: f32) -> Cell {
        let cell = Cell::new(&self.painter, self.rest.with_min_x(self.rest.right() - width));
        self.rest.max.x -= width + 6.0;
        cell.flush_right()
    }

    /// Whatever has not been cut.
    pub fn rest(&self) -> Cell {
        Cell::new(&self.painter, self.rest)
    }

    pub fn clicked(&self) -> bool {
        self.response.clicked()
    }
}

/// A title, and a share of the table's width.
#[derive(Clone, Copy)]
pub enum Column<'a> {
    Left(&'a str, f32),
    Right(&'a str, f32),
}

/// The column by which a table is in order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sort {
    pub column: usize,
    pub is_descending: bool,
}

#[derive(Clone, Copy)]
pub struct Table<'a, const N: usize>(pub [Column<'a>; N]);

impl<const N: usize> Table<'_, N> {
    pub fn cells(&self, row: &Row) -> [Cell; N] {
        let weights = self.0.map(|(Column::Left(_, weight) | Column::Right(_, weight))| weight);
        let rects = page::split(row.rest, weights, 12.0);
        std::array::from_fn(|index| match self.0[index] {
            Column::Left(..) => Cell::new(&row.painter, rects[index]),
            Column::Right(..) => Cell::new(&row.painter, rects[index]).flush_right(),
        })
    }

    /// Writes the titles, over rows that are cards. Gives where each was drawn.
    pub fn heads(&self, ui: &mut Ui) -> [Rect; N] {
        let cells = self.cells(&Row::allocate(ui, 16.0, Sense::hover(), 8.0));
        std::array::from_fn(|index| {
            let Cell { painter, rect, anchor } = &cells[index];
            let title = self.title(index).to_uppercase();
            let at = anchor.pos_in_rect(rect);
            paint::fitted(painter, at, *anchor, title, font::bold(10.0), TEXT_FAINT, rect.width() + 8.0)
        })
    }

    /// Titles that choose the order when clicked. Figures start with the largest. Returns whether it changed.
    pub fn sortable_heads(&self, ui: &mut Ui, sort: &mut Sort) -> bool {
        let before = *sort;
        for (column, head) in self.heads(ui).into_iter().enumerate() {
            let response = ui.interact(head.expand(4.0), ui.id().with(("sort", column)), Sense::CLICK);
            let name = format!("Sort by {}", self.title(column));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                let is_figure = matches!(self.0[column], Column::Right(..));
                *sort = Sort {
                    column,
                    is_descending: if column == sort.column { !sort.is_descending } else { is_figure },
                };
            }
            if column == sort.column {
                let arrow = if sort.is_descending { "▼" } else { "▲" };
                Cell::at(ui.painter(), head.right_center(), 20.0).after(2.0).write(
                    arrow,
                    font::text(7.0),
                    ACCENT,
                );
            }
        }
        *sort != before
    }

    fn title(&self, column: usize) -> &str {
        let (Column::Left(title, _) | Column::Right(title, _)) = self.0[column];
        title
    }
}
