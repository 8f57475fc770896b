//! The shot list over the play bar, on the same time axis, with the controls of the shot under the play head.

use bevy::prelude::{InMut, MessageWriter, ResMut};
use egui::{
    Align2, Button, Color32, CursorIcon, Key, Modifiers, Rangef, Rect, Sense, Stroke, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use furlong_formats::replay;
use furlong_formats::shots::{self, Camera, Shot, ShotList};
use strum::VariantArray;

use super::{ShotEditor, directors_cuts, highlights, moment_s, race_s};
use crate::viewer::export::AskExport;
use crate::viewer::export::dialog::runner_menu;
use crate::viewer::export::reel::Framing;
use crate::viewer::stage::{SaveAs, Services, Shown, Stage};
use crate::viewer::widgets::chart::Chart;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, controls, font, icon, is_pressed, page, paint, palette};

const LANE_HEIGHT: f32 = 30.0;
const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// By [`Camera`].
const COLOURS: [Color32; 6] =
    [palette::INFO, palette::GOOD, palette::WARNING, palette::SPECIAL, palette::BAD, palette::TEXT_DIM];

/// Takes the foot of what is left of the workspace, while the editor is open.
pub fn shot_lane(
    InMut(ui): InMut<Ui>,
    mut editor: ResMut<ShotEditor>,
    mut shown: Shown,
    mut services: Services,
    mut exports: MessageWriter<AskExport>,
) {
    if is_pressed(ui, Modifiers::NONE, Key::E) {
        editor.is_open ^= true;
    }
    let ShotEditor { is_open, session, view_before, .. } = &mut *editor;
    if *is_open != view_before.is_some() {
        return ui.ctx().request_repaint();
    }
    let Some(session) = session.as_mut().filter(|_| *is_open) else { return };
    session.take_view(&shown.stage, &shown.view, &mut shown.head);
    if !shown.view.panels_hidden {
        let margin = egui::Margin { left: 12, right: 12, top: 4, bottom: 0 };
        let panel = egui::Panel::bottom("shots")
            .exact_size(LANE_HEIGHT + 38.0)
            .resizable(false)
            .show_separator_line(false);
        panel.frame(egui::Frame::new().fill(palette::BACKDROP).inner_margin(margin)).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            let [mut left, mut right] = page::line(ui, 28.0);
            *is_open &= !widgets::icon_button(&mut right, icon::CLOSE, "Close the shot list (E)").clicked();
            if right.add(widgets::primary_button("Export…")).clicked() {
                exports.write(AskExport::Dialog);
            }
            if widgets::icon_button(&mut right, icon::SAVE, "Save the replay, with the shot list beside it")
                .clicked()
            {
                save_with_replay(&session.list, &shown.stage, &mut services.save_as);
            }
            if let Some(shots) = session.history.buttons(&mut right, &session.list.shots) {
                session.list.shots = shots;
            }
            right.colored_label(
                palette::TEXT_DIM,
                format!("{:.1} s", session.list.frames(10).len() as f32 / 10.0),
            );
            list_controls(&mut left, &mut session.list, &shown);
            lane(ui, &mut session.list, &mut shown);
        });
    }
    // A drag is one change, once it is over.
    if !ui.input(|input| input.pointer.any_down() || input.is_scrolling()) {
        session.keep(&mut services.notices);
    }
    session.play(&shown.stage, &mut shown.view, &mut shown.head);
}

fn save_with_replay(list: &ShotList, stage: &Stage, save_as: &mut SaveAs) {
    let (Some(race), list) = (stage.race().cloned(), list.clone()) else { return };
    save_as.ask(&format!("{}.{}", race.timeline.course.name, replay::EXTENSION), move |path| {
        replay::save(&race, path)?;
        Ok(list.save(&shots::beside(path))?)
    });
}

fn list_controls(ui: &mut Ui, list: &mut ShotList, shown: &Shown) {
    let stage = &*shown.stage;
    let time_s = moment_s(&shown.head);
    ui.menu_button("Start from", |ui| {
        if ui.button("The director's cuts").clicked() {
            list.shots = directors_cuts(stage).shots;
        }
        if ui.button("The highlights").clicked()
            && let Ok(highlights) = highlights(stage, 1.0)
        {
            list.shots = highlights.shots;
        }
        let marked = shown.head.loop_range.as_ref();
        if ui.add_enabled(marked.is_some(), Button::new("The loop range")).clicked()
            && let Some(range) = marked
        {
            list.shots = vec![Shot::new(range.start.into(), f64::from(range.end).min(race_s(stage).end))];
        }
    });
    let cut = if list.shot_at(time_s).is_some() { "Cut here" } else { "Add a shot here" };
    if ui.button(cut).on_hover_text("S").clicked() || is_pressed(ui, Modifiers::NONE, Key::S) {
        list.cut_at(time_s, race_s(stage).end);
    }
    let Some(index) = list.shot_at(time_s) else { return };
    shot_controls(ui, &mut list.shots[index], time_s, stage);
    if list.shots.len() > 1 {
        let is_clicked = widgets::icon_button(ui, icon::BIN, "Leave this shot out (Delete)").clicked();
        if is_clicked || is_pressed(ui, Modifiers::NONE, Key::Delete) {
            list.shots.remove(index);
        }
    }
}

fn shot_controls(ui: &mut Ui, shot: &mut Shot, time_s: f64, stage: &Stage) {
    let framing = Framing::of_shot(shot, time_s, stage.timeline());
    let cameras = Camera::VARIANTS.iter().copied();
    let camera = controls::menu(ui, "shot camera", 104.0, shot.camera, cameras, |camera| camera.to_string());
    shot.camera = camera.unwrap_or(shot.camera);
    let mut followed = framing.followed;
    runner_menu(ui, 140.0, &mut followed, stage);
    shot.follow = followed.map(|runner| stage.timeline().starters[runner].gate);
    let speed =
        controls::menu(ui, "shot speed", 104.0, shot.speed, SPEEDS, |speed| format!("{speed}× speed"));
    shot.speed = speed.unwrap_or(shot.speed);
    if shot.camera != Camera::Orbit {
        return;
    }
    let has_key = shot.has_key(time_s);
    let key = ui.button(if has_key { "Remove key" } else { "Add key" });
    if key.on_hover_text("Dragging the picture keys the camera too. It eases from key to key.").clicked() {
        if has_key { shot.remove_key(time_s) } else { shot.set_key(framing.key(time_s)) }
    }
}

fn lane(ui: &mut Ui, list: &mut ShotList, shown: &mut Shown) {
    let (lane, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), LANE_HEIGHT), Sense::CLICK | Sense::DRAG);
    let race_s = race_s(&shown.stage);
    let axis = Chart::along(lane, Rangef::new(0.0, shown.facts.axis_s));
    let x = |time_s: f64| axis.x(time_s as f32);
    let time_at = |x: f32| (f64::from(egui::remap(x, lane.x_range(), axis.across)) * 100.0).round() / 100.0;
    if let Some(pointer) = response.interact_pointer_pos() {
        shown.head.seek(time_at(pointer.x) as f32);
    }
    for index in 0..list.shots.len() {
        let Shot { from_s, to_s, .. } = list.shots[index];
        let reach = ((x(to_s) - x(from_s)) / 4.0).clamp(1.5, 5.0);
        let edges: [(_, _, fn(&mut ShotList, usize, f64, _)); 2] =
            [("start", from_s, ShotList::move_start), ("end", to_s, ShotList::move_end)];
        for (name, at_s, move_to) in edges {
            let grip = Rect::from_center_size(pos2(x(at_s), lane.center().y), vec2(2.0 * reach, LANE_HEIGHT));
            let grip = ui.interact(grip, ui.id().with((index, name)), Sense::DRAG);
            grip.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Slider, true, format!("Shot {} {name}", index + 1))
            });
            if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.drag_delta().x != 0.0) {
                move_to(list, index, time_at(pointer.x), race_s.clone());
                // The picture shows the frame that is being trimmed to.
                let shot = &list.shots[index];
                shown.head.seek(time_at(pointer.x).min(shot.to_s - 0.01).max(shot.from_s + 0.002) as f32);
            }
            grip.on_hover_cursor(CursorIcon::ResizeHorizontal);
        }
    }
    let painter = ui.painter();
    painter.rect_filled(lane, 3.0, palette::PANEL);
    let current = list.shot_at(moment_s(&shown.head));
    for (index, shot) in list.shots.iter().enumerate() {
        let rect = Rect::from_x_y_ranges(x(shot.from_s) + 0.5..=x(shot.to_s) - 0.5, lane.y_range());
        let (strength, edge) =
            if current == Some(index) { (0.6, palette::ACCENT) } else { (0.35, Color32::TRANSPARENT) };
        let fill = palette::tint(COLOURS[shot.camera as usize], strength);
        painter.rect(rect, 3.0, fill, Stroke::new(1.5, edge), egui::StrokeKind::Inside);
        label_shot(&painter.with_clip_rect(rect), rect, shot, &shown.stage);
        for key in shot
            .keys
            .iter()
            .filter(|key| shot.camera == Camera::Orbit && (shot.from_s..=shot.to_s).contains(&key.at_s))
        {
            painter.circle(
                pos2(x(key.at_s), lane.bottom() - 4.0),
                3.0,
                palette::TEXT,
                Stroke::new(1.0, palette::BACKDROP),
            );
        }
    }
    painter.vline(x(moment_s(&shown.head)), lane.y_range(), Stroke::new(1.5, Color32::WHITE));
}

/// Its camera over its runner and its speed, as far as they fit.
fn label_shot(painter: &egui::Painter, rect: Rect, shot: &Shot, stage: &Stage) {
    let mut below = rect.left_bottom() + vec2(3.0, -9.0);
    if rect.width() > 22.0 {
        let title = Cell::at(painter, rect.left_top() + vec2(3.0, 8.0), rect.width() - 4.0);
        title.write(shot.camera.to_string(), font::text(10.0), palette::TEXT);
    }
    if let Some(gate) = shot.follow {
        let chip = Align2::LEFT_CENTER.anchor_size(below, vec2(15.0, 13.0));
        paint::chip(painter, chip, gate, stage.runner_count());
        below.x += 18.0;
    }
    if shot.speed != 1.0 {
        let sign = if rect.right() - below.x > 30.0 {
            format!("{}×", shot.speed)
        } else if shot.speed < 1.0 {
            "‹".into()
        } else {
            "›".into()
        };
        painter.text(below, Align2::LEFT_CENTER, sign, font::bold(10.0), palette::ACCENT);
    }
}
