//! The keys of the Watch workspace, and the sheet that lists them.

use bevy::prelude::{InMut, ResMut, Resource};
use egui::{Key, Modifiers, RichText, Ui};

use super::play_bar::{self, Way};
use crate::viewer::stage::{MapFraming, Shown, ViewMode};
use crate::viewer::widgets::{self, font, palette};

/// Whether the sheet is open.
#[derive(Resource, Default)]
pub struct KeySheet(pub bool);

/// Keys that do one thing. The action is told which of them was pressed, and what was held.
struct Binding {
    keys: &'static [Key],
    shown: &'static str,
    does: &'static str,
    action: fn(&mut Shown, usize, Modifiers),
}

const fn bind(
    keys: &'static [Key],
    shown: &'static str,
    does: &'static str,
    action: fn(&mut Shown, usize, Modifiers),
) -> Binding {
    Binding { keys, shown, does, action }
}

/// Back for the first of each pair of keys, and on for the second.
fn way(key: usize) -> Way {
    [Way::Back, Way::On][key % 2]
}

const PLAYING: &[Binding] = &[
    bind(&[Key::Space, Key::K], "Space  K", "Play or pause", |shown, _, _| shown.head.toggle(&shown.stage)),
    bind(
        &[Key::ArrowLeft, Key::ArrowRight],
        "←  →",
        "Back or on 1 s; with Shift, 10 s",
        |shown, key, held| {
            let time_s = shown.head.time() + way(key) as i32 as f32 * if held.shift { 10.0 } else { 1.0 };
            shown.head.seek(time_s);
        },
    ),
    bind(&[Key::Comma, Key::Period], ",  .", "Back or on one tick", |shown, key, _| {
        shown.head.step_ticks(&shown.stage, way(key) as i32);
    }),
    bind(&[Key::PageUp, Key::PageDown], "PgUp  PgDn", "Previous or next event", |shown, key, _| {
        play_bar::go_to_moment(shown, way(key));
    }),
    bind(&[Key::Home, Key::End], "Home  End", "To the gate or the end", |shown, key, _| {
        shown.head.seek([0.0, f32::INFINITY][key]);
    }),
    bind(&[Key::J, Key::L], "J  L", "Play backwards or forwards; again for faster", |shown, key, _| {
        let head = &mut *shown.head;
        let way = way(key) as i32 as f32;
        head.rate =
            if head.playing && head.rate * way > 0.0 { play_bar::next_rate(head.rate, Way::On) } else { way };
        head.playing = true;
    }),
    bind(
        &[Key::OpenBracket, Key::CloseBracket, Key::Minus, Key::Plus],
        "[  ]  −  +",
        "Slower or faster",
        |shown, key, _| {
            shown.head.rate = play_bar::next_rate(shown.head.rate, way(key));
        },
    ),
    bind(&[Key::R], "R", "Reverse", |shown, _, _| shown.head.rate *= -1.0),
    bind(&[Key::I, Key::O], "I  O", "Start or end the loop here", |shown, key, _| {
        let time_s = shown.head.time();
        let end_s = shown.facts.axis_s;
        let old = shown.head.loop_range.clone().unwrap_or(0.0..end_s);
        let range = match key {
            0 => time_s..if old.end > time_s { old.end } else { end_s },
            _ => (if old.start < time_s { old.start } else { 0.0 })..time_s,
        };
        shown.head.loop_range = Some(range).filter(|range| !range.is_empty());
    }),
    bind(&[Key::X], "X", "Clear the loop", |shown, _, _| shown.head.loop_range = None),
];

const LOOKING: &[Binding] = &[
    bind(&[Key::V], "V", "3D or 2D", |shown, _, _| {
        shown.view.mode = if shown.view.mode == ViewMode::TwoD { ViewMode::ThreeD } else { ViewMode::TwoD };
    }),
    bind(
        &[Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5],
        "1  2  3  4  5",
        "Director, chase, first person, overhead, orbit",
        |shown, key, _| (shown.view.mode, shown.view.camera) = (ViewMode::ThreeD, play_bar::CAMERAS[key]),
    ),
    bind(&[Key::C], "C", "Next camera; in 2D, the pack or the course", |shown, _, _| match shown.view.mode {
        ViewMode::TwoD if shown.view.map == MapFraming::default() => {
            shown.view.map = MapFraming::WHOLE_COURSE
        }
        ViewMode::TwoD => shown.view.map = MapFraming::default(),
        ViewMode::ThreeD => {
            let mut after = play_bar::CAMERAS.into_iter().skip_while(|&camera| camera != shown.view.camera);
            shown.view.camera = after.nth(1).unwrap_or_default();
        }
    }),
    bind(
        &[Key::ArrowUp, Key::ArrowDown],
        "↑  ↓",
        "Follow the runner ahead or behind",
        |shown, key, _| {
            let standings = shown.facts.standings(&shown.stage, shown.head.time());
            let now = standings.iter().position(|standing| Some(standing.runner) == shown.view.followed);
            let next =
                now.map_or(0, |now| now.saturating_add_signed(way(key) as isize).min(standings.len() - 1));
            shown.view.followed = Some(standings[next].runner);
        },
    ),
    bind(&[Key::W], "W", "Whole races, or live ones", |shown, _, _| shown.view.whole_race ^= true),
    bind(&[Key::G], "G", "Broadcast graphics, tags and ring", |shown, _, _| {
        let view = &mut *shown.view;
        [view.graphics, view.tags, view.ring] = [!view.graphics; 3];
    }),
    bind(&[Key::H], "H", "Hide or show the panels", |shown, _, _| shown.view.panels_hidden ^= true),
    bind(&[Key::Escape], "Esc", "Show the panels, or stop following", |shown, _, _| {
        if !std::mem::take(&mut shown.view.panels_hidden) {
            shown.view.followed = None;
        }
    }),
];

/// The sound and the shot list take these keys themselves.
const SOUND_AND_CLIPS: [(&str, &str); 3] =
    [("M", "Mute"), ("E", "Open or close the shot list"), ("S  Del", "Cut a shot here, or leave it out")];

const POINTING: [(&str, &str); 5] = [
    ("Click", "Follow a runner; seek in a chart"),
    ("Ctrl  Click", "Add a runner to the charts"),
    ("Shift  Drag", "Mark a loop on the play bar"),
    ("Wheel", "Zoom the picture or a chart"),
    ("Drag", "Pan the map, or turn the orbit camera"),
];

/// Acts on this frame's keys, unless they are meant for a text field, a menu or a dialog.
pub(super) fn act(ui: &mut Ui, shown: &mut Shown, sheet: &mut KeySheet) {
    let is_in_dialog = ui.memory(|memory| memory.top_modal_layer().is_some());
    if is_in_dialog || ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    for binding in PLAYING.iter().chain(LOOKING) {
        for (index, &key) in binding.keys.iter().enumerate() {
            // Shift goes first, because a plain key also matches it with Shift held.
            for modifiers in [Modifiers::SHIFT, Modifiers::NONE] {
                for _ in 0..ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) {
                    (binding.action)(shown, index, modifiers);
                }
            }
        }
    }
    sheet.0 |= asks_for_sheet(ui);
}

fn asks_for_sheet(ui: &Ui) -> bool {
    ui.input_mut(|input| {
        [Key::Questionmark, Key::F1].into_iter().any(|key| input.consume_key(Modifiers::NONE, key))
    })
}

pub(super) fn menu(InMut(ui): InMut<Ui>, mut sheet: ResMut<KeySheet>) {
    sheet.0 |= ui.add(egui::Button::new("Keys").shortcut_text("?")).clicked();
}

pub(super) fn show_sheet(InMut(ui): InMut<Ui>, mut sheet: ResMut<KeySheet>) {
    if !sheet.0 {
        return;
    }
    let listed = |bindings: &'static [Binding]| bindings.iter().map(|binding| (binding.shown, binding.does));
    let reply = widgets::dialog::bare(ui.ctx(), "keys", |ui| {
        widgets::heading(ui, "Keys");
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                list(ui, "Playing", listed(PLAYING));
                list(ui, "Sound and clips", SOUND_AND_CLIPS.into_iter());
            });
            ui.add_space(20.0);
            ui.vertical(|ui| {
                list(ui, "Looking", listed(LOOKING));
                list(ui, "With the mouse", POINTING.into_iter());
            });
        });
        ui.add_space(6.0);
        ui.add(widgets::primary_button("Close")).clicked().then_some(())
    });
    sheet.0 = reply.is_waiting() && !asks_for_sheet(ui);
}

fn list<'a>(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) {
    ui.add_space(6.0);
    widgets::section(ui, title);
    egui::Grid::new(title).min_col_width(118.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (keys, does) in rows {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                for key in keys.split_whitespace() {
                    let cap = RichText::new(key).font(font::bold(11.0)).color(palette::ACCENT);
                    let button = egui::Button::new(cap).small().sense(egui::Sense::hover()).corner_radius(4);
                    ui.spacing_mut().button_padding.x = 7.0;
                    ui.add(button.min_size(egui::vec2(20.0, 20.0)));
                }
            });
            ui.label(does);
            ui.end_row();
        }
    });
}
