//! The dialog's controls for when, what and how large.

use egui::{DragValue, TextEdit, Ui};
use furlong_formats::shots::SPEEDS;
use strum::VariantArray;

use super::choices::{CHAT_LIMIT, Choices, Kind, PRESETS, Request};
use crate::viewer::export::{Composition, Compression, Contents, FRAME_RATES, Format, Size};
use crate::viewer::shell::Slots;
use crate::viewer::stage::{CameraKind, Stage, View, ViewMode};
use crate::viewer::widgets::controls::menu;
use crate::viewer::widgets::{self, palette, words};

pub(super) const FIELD_WIDTH: f32 = 250.0;
const SIZES: [(&str, Size); 7] = [
    ("Small", Size::new(640, 360)),
    ("720p", Size::HD),
    ("1080p", Size::new(1920, 1080)),
    ("4K", Size::new(3840, 2160)),
    ("8K", Size::new(7680, 4320)),
    ("Upright", Size::new(1080, 1920)),
    ("Square", Size::new(1080, 1080)),
];
const CLIP_FORMATS: [(Format, &str); 4] =
    [(Format::Mp4, "MP4"), (Format::Webm, "WebM"), (Format::Gif, "GIF"), (Format::Png, "PNG sequence")];

pub(super) fn row(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    ui.colored_label(palette::TEXT_DIM, name);
    ui.horizontal(controls);
    ui.end_row();
}

/// Whom to follow.
pub fn runner_menu(ui: &mut Ui, width: f32, followed: &mut Option<usize>, stage: &Stage) {
    let starters = &stage.timeline().starters;
    let all = std::iter::once(None).chain((0..starters.len()).map(Some));
    let name = |runner: Option<usize>| match runner.and_then(|runner| starters.get(runner)) {
        Some(starter) => format!("{} {}", starter.gate, starter.name),
        None => "The race".to_owned(),
    };
    *followed = menu(ui, "follow", width, *followed, all, name).unwrap_or(*followed);
}

pub(super) fn timing(ui: &mut Ui, request: &mut Request, stage: &Stage) {
    let programme = stage.programme();
    let (start_s, end_s) = (f64::from(programme.start_s), f64::from(programme.end_s));
    let seconds = |ui: &mut Ui, value: &mut f64| {
        ui.add(DragValue::new(value).range(start_s..=end_s).speed(0.1).max_decimals(2).suffix(" s"));
    };
    let speed = |ui: &mut Ui, value: &mut f64| {
        ui.add(DragValue::new(value).range(SPEEDS).speed(0.02).max_decimals(2).suffix("×"))
            .on_hover_text("Speed");
    };
    match request.choices.kind {
        Kind::Still => row(ui, "Moment", |ui| seconds(ui, &mut request.at_s)),
        Kind::Clip => {
            row(ui, "Range", |ui| {
                seconds(ui, &mut request.from_s);
                ui.label("to");
                seconds(ui, &mut request.to_s);
                speed(ui, &mut request.speed);
            });
            row(ui, "", |ui| {
                if ui.button("Whole race").clicked() {
                    (request.from_s, request.to_s) = (0.0, stage.duration().into());
                }
                if start_s < 0.0 && ui.button("Line-up").on_hover_text("Start from the line-up").clicked() {
                    request.from_s = start_s;
                }
            });
        }
        Kind::Highlights => row(ui, "Range", |ui| {
            ui.label("The start, key moves and a slow finish, at");
            speed(ui, &mut request.speed);
        }),
        Kind::Shots => {}
    }
}

pub(super) fn picture(ui: &mut Ui, request: &mut Request, stage: &Stage, slots: &Slots) {
    let Composition { view, contents, inset, title, .. } = &mut request.composition;
    let panel_name = |name: &str| words::label(name.replace('-', " "));
    if !stage.is_preview() {
        row(ui, "Show", |ui| {
            let sheets = slots.sheets().map(|name| Contents::Sheet(name.to_owned()));
            let all: Vec<_> = [Contents::Picture, Contents::Panels].into_iter().chain(sheets).collect();
            let chosen = menu(ui, "contents", 150.0, &*contents, &all, |contents| match contents {
                Contents::Picture => "The picture".to_owned(),
                Contents::Panels => "Picture and panels".to_owned(),
                Contents::Sheet(name) => panel_name(name),
            });
            *contents = chosen.unwrap_or(contents).clone();
            if request.choices.kind != Kind::Shots {
                runner_menu(ui, 150.0, &mut view.followed, stage);
            }
        });
        if matches!(contents, Contents::Sheet(_)) {
            return;
        }
        if request.choices.kind != Kind::Shots {
            row(ui, "View", |ui| camera(ui, view));
        }
        row(ui, "Draw", |ui| {
            ui.checkbox(&mut view.graphics, "Graphics");
            ui.checkbox(&mut view.tags, "Tags");
            ui.checkbox(&mut view.ring, "Ring").on_hover_text("The ring under the followed runner");
            let current = slots.sheets().find(|name| inset.as_deref() == Some(name));
            let all = std::iter::once(None).chain(slots.sheets().map(Some));
            let chosen =
                menu(ui, "inset", 116.0, current, all, |name| name.map_or("No inset".into(), panel_name));
            *inset = chosen.unwrap_or(current).map(str::to_owned);
        });
        row(ui, "Title", |ui| {
            ui.add(TextEdit::singleline(title).char_limit(120).hint_text("None").desired_width(FIELD_WIDTH));
        });
    }
    if view.mode == ViewMode::ThreeD || stage.is_preview() {
        let in_force = view.quality();
        row(ui, "Detail", |ui| _ = widgets::tabs(ui, view.chosen_quality.insert(in_force)));
    }
}

fn camera(ui: &mut Ui, view: &mut View) {
    widgets::tabs(ui, &mut view.mode);
    if view.mode == ViewMode::ThreeD {
        let cameras = CameraKind::VARIANTS.iter().copied().filter(|&kind| kind != CameraKind::FlyThrough);
        view.camera =
            menu(ui, "camera", 150.0, view.camera, cameras, |kind| kind.to_string()).unwrap_or(view.camera);
    }
}

pub(super) fn preset(ui: &mut Ui, choices: &mut Choices) {
    let mut preset = choices.preset();
    if choices.kind != Kind::Still {
        row(ui, "Preset", |ui| {
            if widgets::segmented(ui, &mut preset, PRESETS) {
                choices.take_preset(preset);
            }
        });
    }
}

pub(super) fn encoding(ui: &mut Ui, choices: &mut Choices) {
    row(ui, "Size", |ui| {
        let size = choices.size_mut();
        let name =
            |size| SIZES.iter().find(|named| named.1 == size).map_or("Custom", |named| named.0).to_owned();
        *size = menu(ui, "size", 100.0, *size, SIZES.map(|named| named.1), name).unwrap_or(*size);
        ui.add(DragValue::new(&mut size.width).range(Size::SIDES));
        ui.label("×");
        ui.add(DragValue::new(&mut size.height).range(Size::SIDES));
    });
    if choices.kind == Kind::Still {
        return;
    }
    row(ui, "Format", |ui| {
        widgets::segmented(ui, &mut choices.clip_format, CLIP_FORMATS);
        ui.add(DragValue::new(&mut choices.fps).range(FRAME_RATES).speed(0.2).suffix(" fps"));
    });
    if choices.clip_format != Format::Png {
        row(ui, "File", |ui| compression(ui, &mut choices.compression));
    }
    if choices.clip_format.is_video() {
        row(ui, "Sound", |ui| {
            ui.checkbox(&mut choices.sound, "Sound track");
            ui.add_enabled(choices.sound, egui::Checkbox::new(&mut choices.music, "Music"));
        });
    }
}

fn compression(ui: &mut Ui, compression: &mut Compression) {
    let limited = if matches!(compression, Compression::ToFit(_)) { *compression } else { CHAT_LIMIT };
    let choices = [(Compression::Standard, "Compact"), (Compression::Light, "Large"), (limited, "At most")];
    widgets::segmented(ui, compression, choices);
    if let Compression::ToFit(bytes) = compression {
        let mut megabytes = *bytes as f64 / 1e6;
        if ui
            .add(DragValue::new(&mut megabytes).range(0.1..=4000.0).speed(0.1).max_decimals(1).suffix(" MB"))
            .changed()
        {
            *bytes = (megabytes * 1e6).round() as u64;
        }
    }
}
