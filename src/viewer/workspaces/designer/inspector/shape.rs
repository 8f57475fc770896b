//! The straights and bends of one way, as figures.

use egui::{Button, RichText, Ui};
use furlong_analysis::words::capitalised;
use furlong_track::{Edit, Form, LoopPlace, Role, Way, Wish};

use super::{field, metres_row, row};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, controls, icon, page};
use crate::viewer::workspaces::designer::Session;

pub fn show(ui: &mut Ui, session: &mut Session) {
    ways(ui, session);
    let way = session.way().0;
    let ground = session.way().1.clone();
    let name = if ground.lap().is_some() { "Lap" } else { "Length" };
    if let Some(metres) = metres_row(ui, name, "Length of the way", ground.length()) {
        session.adjust("length", Edit::Reshape { way, wish: Wish::Length(metres) });
    }
    if session.built.findings.iter().any(|finding| finding.title == "Loop is open")
        && ui.add(widgets::primary_button("Close the loop")).clicked()
    {
        session.edit(Edit::Close { way });
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.x) = (3.0, 56.0);
    for (mut cell, head) in cells(ui).into_iter().zip(["", "Length", "Radius", "Angle"]) {
        widgets::section(&mut cell, head);
    }
    let (end, mut from) = ground.extent().into_inner();
    for before in 0..=ground.bends.len() {
        let metres = from - ground.bends.get(before).map_or(end, |bend| bend.start);
        if metres > 0 || before == 0 || before == ground.bends.len() {
            straight(ui, session, &ground, before, metres);
        }
        if let Some(next) = ground.bends.get(before) {
            bend(ui, session, &ground, before);
            from = next.end();
        }
    }
    ui.add_space(6.0);
    match session.bend.filter(|&bend| bend < ground.bends.len()) {
        Some(bend) => chosen_bend(ui, session, &ground, bend),
        None => drop(widgets::hint(ui, "Choose a bend to split it, remove it or add a chute after it.")),
    }
}

fn ways(ui: &mut Ui, session: &mut Session) {
    let chosen = session.way().0;
    let names = Vec::from_iter(session.venue().ways.iter().map(|way| capitalised(&way.name)));
    row(ui, "Ground", |ui| {
        if names.len() > 1 && widgets::icon_button(ui, icon::BIN, "Remove this ground").clicked() {
            session.edit(Edit::RemoveWay { way: chosen });
        }
        let add = widgets::icon_button(ui, icon::ADD, "Add a second loop");
        egui::Popup::menu(&add).show(|ui| {
            for (place, name) in [
                (LoopPlace::Inside, "Inside, on the other surface"),
                (LoopPlace::Outer, "A longer outer course"),
            ] {
                if ui.button(name).clicked() {
                    session.edit(Edit::AddLoop { way: chosen, place });
                    if session.refusal.is_none() {
                        session.choose_race(session.venue().races.len() - 1);
                    }
                }
            }
        });
        if let Some(way) = controls::menu(ui, "way", 116.0, chosen, 0..names.len(), |way| names[way].clone())
        {
            session.choose_way(way);
        }
    });
}

fn cells(ui: &mut Ui) -> [Ui; 4] {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), 24.0));
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    page::split(rect, [1.15, 1.0, 1.0, 1.0], 3.0)
        .map(|cell| ui.new_child(egui::UiBuilder::new().max_rect(cell).layout(layout)))
}

fn straight(ui: &mut Ui, session: &mut Session, ground: &Way, before: usize, metres: i32) {
    let way = session.way().0;
    let name = match (before == ground.bends.len(), &ground.form) {
        (true, Form::Loop { .. } | Form::Open { .. }) => "Home",
        (false, Form::Loop { .. }) if before == 0 => "Past post",
        _ => "Straight",
    };
    let [mut title, mut length, _, mut action] = cells(ui);
    title.label(RichText::new(name).color(TEXT_DIM));
    if let Some(typed) =
        field(&mut length, &format!("Length of straight {}", before + 1), metres.into(), 0, " m")
    {
        session.adjust(
            ("straight", before),
            Edit::Reshape { way, wish: Wish::Straight { before, metres: typed as i32 } },
        );
    }
    if metres >= 120
        && action
            .add(Button::new(RichText::new(format!("{} Bend", icon::ADD)).size(11.0)).frame(false))
            .clicked()
    {
        session.edit(Edit::AddBend { way, before });
        session.bend = session.refusal.is_none().then_some(before);
    }
}

fn bend(ui: &mut Ui, session: &mut Session, ground: &Way, bend: usize) {
    let way = session.way().0;
    let figures = ground.bends[bend];
    let number = bend + 1;
    let [mut title, mut length, mut radius, mut angle] = cells(ui);
    if !ui.is_rect_visible(title.max_rect()) {
        return;
    }
    if title
        .selectable_label(session.bend == Some(bend), RichText::new(format!("Bend {number}")).color(CORNER))
        .clicked()
    {
        session.bend = Some(bend);
    }
    let length = field(&mut length, &format!("Length of bend {number}"), figures.length.into(), 0, " m");
    let radius =
        field(&mut radius, &format!("Radius of bend {number}"), figures.radius_m().min(9999.0), 0, " m");
    let angle =
        field(&mut angle, &format!("Angle of bend {number}"), f64::from(figures.angle) / 1000.0, 1, "°");
    let wishes = [
        length.map(|metres| Wish::BendLength { bend, metres: metres as i32 }),
        radius.map(|metres| Wish::Radius { bend, metres }),
        angle.map(|degrees| Wish::Angle { bend, degrees }),
    ];
    for (column, wish) in wishes.into_iter().enumerate() {
        if let Some(wish) = wish {
            session.bend = Some(bend);
            session.adjust(("bend", bend, column), Edit::Reshape { way, wish });
        }
    }
}

fn chosen_bend(ui: &mut Ui, session: &mut Session, ground: &Way, bend: usize) {
    let way = session.way().0;
    let mut role = ground.bends[bend].role;
    ui.reset_style();
    widgets::section(ui, &format!("Bend {} counts as", bend + 1));
    let roles = [(Role::Corner, "A new corner"), (Role::Continues, "The same"), (Role::Unmarked, "Neither")];
    if ui.horizontal(|ui| widgets::segmented(ui, &mut role, roles)).inner {
        session.change(("role", bend), |venue| venue.ways[way].bends[bend].role = role);
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Split").clicked() {
            session.edit(Edit::SplitBend { way, bend });
        }
        if ui.button("Remove").clicked() {
            session.edit(Edit::RemoveBend { way, bend });
        }
        if ground.lap().is_some()
            && ui.button("Add a chute").on_hover_text("Runs the straight after this bend backwards").clicked()
        {
            // A chute leads onto a straight, so it goes after the last of the bends that touch.
            let touches_next = |&bend: &usize| {
                ground.bends.get(bend + 1).is_some_and(|next| next.start == ground.bends[bend].end())
            };
            session.edit(Edit::AddChute {
                way,
                bend: (bend..).find(|bend| !touches_next(bend)).unwrap_or(bend),
            });
            session.choose_way(session.venue().ways.len() - 1);
        }
    });
}
