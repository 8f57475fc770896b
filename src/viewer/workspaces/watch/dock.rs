//! How the picture and the panels share the window.

use bevy::prelude::{InMut, Res, ResMut, Resource, World};
use egui::{Color32, Id, Response, Sense, Stroke, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tabs, Tile, TileId,
    Tiles, Tree, UiResponse,
};
use furlong_engine::Rules;
use serde::{Deserialize, Serialize};

use super::pane::{Group, Pane};
use crate::viewer::shell::{Slot, fill};
use crate::viewer::stage::{Stage, View, Viewport};
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, font, icon, palette};

#[derive(Resource, Serialize, Deserialize)]
pub struct Dock {
    tree: Tree<Pane>,
    /// A panel that has the whole dock for now.
    #[serde(skip)]
    enlarged: Option<Tree<Pane>>,
}

impl Default for Dock {
    fn default() -> Self {
        let mut tiles = Tiles::default();
        let [field, runner, charts] = [Group::Field, Group::Runner, Group::Charts].map(|group| {
            let panes = Pane::panels().filter(|pane| pane.group() == Some(group));
            let tabs = panes.map(|pane| tiles.insert_pane(pane)).collect();
            tiles.insert_tab_tile(tabs)
        });
        let picture = tiles.insert_pane(Pane::Picture);
        let left = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [picture, charts], 0.745));
        let right = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [field, runner], 0.54));
        let root = tiles.insert_container(Linear::new_binary(LinearDir::Horizontal, [left, right], 0.73));
        Self { tree: Tree::new("dock", root, tiles), enlarged: None }
    }
}

impl Dock {
    pub fn holds(&self, pane: Pane) -> bool {
        self.tree.tiles.find_pane(&pane).is_some()
    }

    /// Brings a panel to the front, beside its usual neighbours if it had been closed.
    pub fn open(&mut self, pane: Pane) {
        self.enlarged = None;
        if !self.holds(pane) {
            let tiles = &mut self.tree.tiles;
            let mut neighbours = Pane::panels().filter(|other| other.group() == pane.group());
            let group = neighbours.find_map(|neighbour| tiles.parent_of(tiles.find_pane(&neighbour)?));
            let tile = tiles.insert_pane(pane);
            match group.and_then(|group| tiles.get_mut(group)) {
                Some(Tile::Container(group)) => group.add_child(tile),
                _ => {
                    let beside = |root| Linear::new_binary(LinearDir::Horizontal, [root, tile], 0.73);
                    self.tree.root =
                        Some(self.tree.root.map_or(tile, |root| tiles.insert_container(beside(root))));
                }
            }
        }
        self.tree.make_active(|_, tile| *tile == Tile::Pane(pane));
    }

    fn close(&mut self, pane: Pane) {
        self.enlarged = None;
        if let Some(tile) = self.tree.tiles.find_pane(&pane) {
            self.tree.remove_recursively(tile);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, world: &mut World) {
        if !self.holds(Pane::Picture) {
            *self = Self::default();
        }
        self.give_panels_tabs();
        let rules = world.resource::<Stage>().timeline().rules;
        let mut tiler = Tiler { world, rules, is_enlarged: self.enlarged.is_some(), request: None };
        self.enlarged.as_mut().unwrap_or(&mut self.tree).ui(&mut tiler, ui);
        match tiler.request {
            Some(Request::Close(pane)) => self.close(pane),
            Some(Request::Resize(_)) if self.enlarged.is_some() => self.enlarged = None,
            Some(Request::Resize(pane)) => self.enlarged = Some(Tree::new_tabs("enlarged", vec![pane])),
            None => {}
        }
    }

    /// Every panel needs a tab to be dragged by, and the picture is better without one.
    fn give_panels_tabs(&mut self) {
        let tiles = &mut self.tree.tiles;
        for id in tiles.tile_ids().collect::<Vec<_>>() {
            let Some(&pane) = tiles.get_pane(&id) else { continue };
            let tabs = tiles.parent_of(id).and_then(|parent| match tiles.get_container(parent) {
                Some(Container::Tabs(tabs)) => Some((parent, tabs.children.len())),
                _ => None,
            });
            match (pane, tabs) {
                (Pane::Picture, Some((parent, 1))) => {
                    tiles.remove(id);
                    tiles.insert(parent, Tile::Pane(pane));
                }
                (Pane::Picture, _) | (_, Some(_)) => {}
                (_, None) => {
                    let child = tiles.insert_pane(pane);
                    tiles.insert(id, Tile::Container(Container::new_tabs(vec![child])));
                }
            }
        }
    }
}

/// The View menu's items.
pub(super) fn menu(InMut(ui): InMut<Ui>, mut dock: ResMut<Dock>, mut view: ResMut<View>, stage: Res<Stage>) {
    ui.menu_button("Panels", |ui| {
        for pane in Pane::panels() {
            let mut is_open = dock.holds(pane);
            match ui.checkbox(&mut is_open, pane.title(stage.timeline().rules)).changed() {
                true if is_open => dock.open(pane),
                true => dock.close(pane),
                false => {}
            }
        }
    });
    if ui.button("Reset the layout").clicked() {
        *dock = Dock::default();
    }
    if ui.add(egui::Button::new("Hide the panels").shortcut_text("H")).clicked() {
        view.panels_hidden = true;
    }
}

enum Request {
    Close(Pane),
    Resize(Pane),
}

struct Tiler<'a> {
    world: &'a mut World,
    rules: Rules,
    is_enlarged: bool,
    request: Option<Request>,
}

impl Behavior<Pane> for Tiler<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        if *pane == Pane::Picture {
            self.world.resource_mut::<Viewport>().show(ui);
        } else {
            let rect = ui.max_rect();
            ui.painter().rect_filled(rect, 0.0, palette::PANEL);
            let inside = rect.shrink2(vec2(8.0, 6.0));
            if inside.is_positive() {
                let ui = &mut ui.new_child(UiBuilder::new().max_rect(inside));
                fill(Slot::Panel((*pane).into()), ui, self.world);
            }
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        pane.title(self.rules).into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let title = self.tab_title_for_tile(tiles, tile).text().to_owned();
        let width = ui.painter().layout_no_wrap(title.clone(), font::bold(12.0), palette::TEXT).size().x;
        let (_, rect) = ui.allocate_space(vec2(width + 20.0, ui.available_height()));
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, state.active, &title));
        if !state.is_being_dragged {
            if state.active {
                ui.painter().rect_filled(rect, 0.0, palette::PANEL);
                ui.painter().rect_filled(rect.with_max_y(rect.top() + 2.0), 0.0, palette::ACCENT);
            }
            let ink = if state.active || response.hovered() { palette::TEXT } else { palette::TEXT_FAINT };
            Cell::new(ui.painter(), rect).centred().lowered(1.0).write(&title, font::bold(12.0), ink);
        }
        response
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Pane>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        let active = tabs.active.and_then(|tile| tiles.get_pane(&tile));
        let Some(&pane) = active.filter(|&&pane| pane != Pane::Picture) else { return };
        let title = pane.title(self.rules);
        ui.spacing_mut().item_spacing.x = 0.0;
        if !self.is_enlarged && widgets::quiet_button(ui, icon::CLOSE, &format!("Close {title}")).clicked() {
            self.request = Some(Request::Close(pane));
        }
        let resize =
            if self.is_enlarged { "Back to the race".to_owned() } else { format!("Enlarge {title}") };
        let button = match self.is_enlarged {
            true => ui.button(format!("{} {resize}", icon::FIT)),
            false => widgets::quiet_button(ui, icon::FIT, &resize),
        };
        if button.clicked() {
            self.request = Some(Request::Resize(pane));
        }
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.add_space(6.0);
        fill(Slot::PanelControls(pane.into()), ui, self.world);
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        28.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        4.0
    }

    fn min_size(&self) -> f32 {
        90.0
    }

    fn resize_stroke(&self, style: &egui::Style, state: ResizeState) -> Stroke {
        let colour = if state == ResizeState::Idle { palette::BACKDROP } else { palette::ACCENT };
        // A little wider than the gap, so that its soft edges leave no seam.
        Stroke::new(self.gap_width(style) + 1.0, colour)
    }

    fn drag_preview_color(&self, _: &egui::Visuals) -> Color32 {
        palette::ACCENT.gamma_multiply(0.2)
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { prune_single_child_tabs: false, ..Default::default() }
    }
}
