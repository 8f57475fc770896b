//! The export dialog.

use std::path::PathBuf;

use egui::{ComboBox, DragValue, TextEdit, Ui};
use strum::VariantArray;

use super::choices::{Kind, Request};
use crate::viewer::export::{Contents, Export, FRAME_RATES, Format, SPEEDS, Size};
use crate::viewer::shell::Slots;
use crate::viewer::stage::{
    CameraKind, Job, Jobs, Library, Notices, Quality, Stage, ViewMode, choose_in_dialog,
};
use crate::viewer::widgets::dialog::{self, Reply};
use crate::viewer::widgets::{self, palette};

const WIDTH: f32 = 500.0;
const SIZES: [(&str, Size); 7] = [
    ("Small", Size::new(640, 360)),
    ("720p", Size::HD),
    ("1080p", Size::new(1920, 1080)),
    ("4K", Size::new(3840, 2160)),
    ("8K", Size::new(7680, 4320)),
    ("Portrait", Size::new(1080, 1920)),
    ("Square", Size::new(1080, 1080)),
];
const CLIP_FORMATS: [(Format, &str); 4] =
    [(Format::Mp4, "MP4"), (Format::Webm, "WebM"), (Format::Gif, "GIF"), (Format::Png, "PNG sequence")];

pub(super) struct Form {
    pub request: Request,
    tool_check: Job<(Format, String)>,
    /// Formats that this machine cannot write, and why.
    unavailable: Vec<(Format, String)>,
    folder_picker: Option<Job<anyhow::Result<Option<PathBuf>>>>,
}

pub(super) enum Verdict {
    Undecided,
    Dismissed,
    Export(Box<Export>),
}

impl Form {
    pub fn new(request: Request, jobs: &Jobs) -> Self {
        let tool_check = jobs.stream(|reporter| {
            for &format in Format::VARIANTS {
                if let Err(error) = format.check_tools() {
                    reporter.send((format, error.to_string()));
                }
            }
        });
        Self { request, tool_check, unavailable: Vec::new(), folder_picker: None }
    }

    pub fn show(
        &mut self,
        egui: &egui::Context,
        stage: &Stage,
        library: &Library,
        slots: &Slots,
        jobs: &Jobs,
        notices: &mut Notices,
    ) -> Verdict {
        self.unavailable.extend(std::iter::from_fn(|| self.tool_check.poll()));
        let answer = self.folder_picker.as_ref().and_then(Job::poll);
        if let Some(folder) = answer.and_then(|answer| notices.report(answer)?) {
            self.request.choices.folder = folder.display().to_string();
        }
        let reply = dialog::bare(egui, "export", |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| {
                widgets::heading(ui, "Export");
                ui.add_space(12.0);
                choose(ui, &mut self.request.choices.kind, Kind::VARIANTS);
            });
            ui.add_space(6.0);
            let rows_height = egui.content_rect().height() - 170.0;
            egui::ScrollArea::vertical().max_height(rows_height).min_scrolled_height(rows_height).show(
                ui,
                |ui| {
                    egui::Grid::new("choices").spacing([16.0, 7.0]).min_row_height(26.0).show(ui, |ui| {
                        timing_rows(ui, &mut self.request, stage);
                        picture_rows(ui, &mut self.request, stage, slots);
                        self.file_rows(ui, jobs);
                    });
                },
            );
            ui.separator();
            self.footer(ui, stage).then(|| self.request.export(stage, library))
        });
        match reply {
            Reply::Given(Ok(export)) => Verdict::Export(Box::new(export)),
            Reply::Dismissed => Verdict::Dismissed,
            _ => Verdict::Undecided,
        }
    }

    fn file_rows(&mut self, ui: &mut Ui, jobs: &Jobs) {
        let request = &mut self.request;
        row(ui, "Size", |ui| {
            let size = request.size_mut();
            let preset = SIZES.iter().find(|preset| preset.1 == *size).map_or("Custom", |preset| preset.0);
            ComboBox::from_id_salt("size").selected_text(preset).show_ui(ui, |ui| {
                for (name, preset) in SIZES {
                    ui.selectable_value(size, preset, name);
                }
            });
            ui.add(DragValue::new(&mut size.width).range(Size::SIDES));
            ui.label("×");
            ui.add(DragValue::new(&mut size.height).range(Size::SIDES));
        });
        if request.choices.kind != Kind::Still {
            row(ui, "Format", |ui| {
                widgets::segmented(ui, &mut request.choices.clip_format, CLIP_FORMATS);
                ui.add(DragValue::new(&mut request.choices.fps).range(FRAME_RATES).speed(0.2).suffix(" fps"));
            });
        }
        row(ui, "Folder", |ui| {
            let folder = request.folder().to_owned();
            let hint = folder.display().to_string();
            ui.add(TextEdit::singleline(&mut request.choices.folder).hint_text(hint).desired_width(310.0));
            let is_picking = self.folder_picker.as_ref().is_some_and(Job::is_running);
            if ui.add_enabled(!is_picking, egui::Button::new("Browse…")).clicked() {
                self.folder_picker = Some(
                    jobs.spawn(|| choose_in_dialog(|dialog| dialog.set_directory(folder).pick_folder())),
                );
            }
        });
        row(ui, "Name", |ui| {
            if ui.add(TextEdit::singleline(&mut request.name).desired_width(310.0)).changed() {
                request.replace = false;
            }
            ui.label(format!(".{}", request.format()));
        });
    }

    /// Says what will be made or what is in the way. Returns whether the user has asked to go ahead.
    fn footer(&mut self, ui: &mut Ui, stage: &Stage) -> bool {
        let request = &mut self.request;
        let plan = match self.unavailable.iter().find(|(format, _)| *format == request.format()) {
            Some((_, why)) => Err(anyhow::anyhow!("{why}")),
            None => request.cuts(stage).and_then(|cuts| Ok((cuts, request.output()?))),
        };
        let mut is_ready = plan.is_ok();
        let mut summary = String::new();
        match plan {
            Err(problem) => {
                ui.colored_label(
                    palette::WARNING,
                    furlong_analysis::words::capitalised(&problem.to_string()),
                );
            }
            Ok((cuts, output)) => {
                let frames: u32 = cuts.iter().map(|cut| cut.frames).sum();
                if let Some(existing) = output.existing_file(frames) {
                    let name = existing.file_name().unwrap_or_default().display();
                    ui.checkbox(&mut request.replace, format!("Replace {name}, which already exists"));
                    is_ready = request.replace;
                }
                summary = match frames {
                    1 => format!("One picture, {}", output.frame_size()),
                    _ => format!(
                        "{:.1} s, {frames} frames of {}",
                        frames as f32 / output.fps as f32,
                        output.frame_size()
                    ),
                };
            }
        }
        let buttons = |ui: &mut Ui| {
            let is_chosen = ui.add_enabled(is_ready, widgets::primary_button("Save")).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            is_chosen
        };
        egui::Sides::new().height(28.0).show(ui, |ui| widgets::hint(ui, summary), buttons).1
    }
}

fn timing_rows(ui: &mut Ui, request: &mut Request, stage: &Stage) {
    let end_s = f64::from(stage.duration());
    let seconds = |ui: &mut Ui, value: &mut f64| {
        ui.add(DragValue::new(value).range(0.0..=end_s).speed(0.1).max_decimals(2).suffix(" s"));
    };
    match request.choices.kind {
        Kind::Still => return row(ui, "Moment", |ui| seconds(ui, &mut request.at_s)),
        Kind::Clip => row(ui, "Range", |ui| {
            seconds(ui, &mut request.from_s);
            ui.label("to");
            seconds(ui, &mut request.to_s);
            if ui.button("Whole race").clicked() {
                (request.from_s, request.to_s) = (0.0, end_s);
            }
        }),
        Kind::Highlights => row(ui, "Range", |ui| {
            ui.label("The start, the decisive moves, and the finish in slow motion");
        }),
    }
    row(ui, "Speed", |ui| {
        ui.add(DragValue::new(&mut request.speed).range(SPEEDS).speed(0.02).max_decimals(2).suffix("×"));
    });
}

fn picture_rows(ui: &mut Ui, request: &mut Request, stage: &Stage, slots: &Slots) {
    let Request { view, contents, .. } = request;
    if !stage.is_preview() {
        row(ui, "Show", |ui| {
            let sheets = slots.sheets().map(|name| Contents::Sheet(name.to_owned()));
            let all = [Contents::Picture, Contents::Panels].into_iter().chain(sheets);
            pick(ui, "contents", contents, all, |contents| match contents {
                Contents::Picture => "The picture".to_owned(),
                Contents::Panels => "Picture and panels".to_owned(),
                Contents::Sheet(name) => furlong_analysis::words::capitalised(&name.replace('-', " ")),
            });
            if !matches!(contents, Contents::Sheet(_)) {
                ui.checkbox(&mut view.graphics, "Broadcast graphics");
            }
        });
        row(ui, "Follow", |ui| {
            let starters = &stage.timeline().starters;
            let all = std::iter::once(None).chain((0..starters.len()).map(Some));
            pick(ui, "follow", &mut view.followed, all, |runner| {
                match runner.and_then(|n| starters.get(n)) {
                    Some(starter) => format!("{} {}", starter.gate, starter.name),
                    None => "The race".to_owned(),
                }
            });
        });
        if matches!(contents, Contents::Sheet(_)) {
            return;
        }
        row(ui, "View", |ui| {
            choose(ui, &mut view.mode, ViewMode::VARIANTS);
            if view.mode == ViewMode::ThreeD {
                let cameras =
                    CameraKind::VARIANTS.iter().copied().filter(|&kind| kind != CameraKind::FlyThrough);
                pick(ui, "camera", &mut view.camera, cameras, ToString::to_string);
            }
        });
    }
    if view.mode == ViewMode::ThreeD || stage.is_preview() {
        let in_force = view.quality();
        row(ui, "Quality", |ui| choose(ui, view.chosen_quality.insert(in_force), Quality::VARIANTS));
    }
}

fn row(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    ui.colored_label(palette::TEXT_DIM, name);
    ui.horizontal(controls);
    ui.end_row();
}

fn choose<T: Copy + PartialEq + ToString>(ui: &mut Ui, value: &mut T, all: &[T]) {
    widgets::segmented(ui, value, all.iter().map(|choice| (*choice, choice.to_string())));
}

fn pick<T: PartialEq>(
    ui: &mut Ui,
    id: &str,
    value: &mut T,
    all: impl Iterator<Item = T>,
    name: impl Fn(&T) -> String,
) {
    ComboBox::from_id_salt(id).width(190.0).truncate().selected_text(name(value)).show_ui(ui, |ui| {
        for choice in all {
            let name = name(&choice);
            ui.selectable_value(value, choice, name);
        }
    });
}
