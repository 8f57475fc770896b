//! The export dialog.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use egui::{TextEdit, Ui, vec2};
use furlong_formats::Replace;

use super::choices::{Kind, Request};
use super::preview::Preview;
use super::rows::{self, FIELD_WIDTH, row};
use crate::viewer::export::{Format, Output, Reel};
use crate::viewer::shell::Slots;
use crate::viewer::stage::{Job, JobSlot, Jobs, Launch, Notices, Stage, choose_in_dialog};
use crate::viewer::widgets::dialog::{self, Reply};
use crate::viewer::widgets::{self, page, palette, words};

const SIZE: egui::Vec2 = vec2(1040.0, 560.0);
const ROWS_WIDTH: f32 = 440.0;
const FOOTER_HEIGHT: f32 = 40.0;

pub(super) struct Form {
    pub request: Request,
    preview: Preview,
    tool_check: Job<(Format, String)>,
    /// Formats that this machine cannot write, and why.
    unavailable: Vec<(Format, String)>,
    folder_picker: JobSlot<anyhow::Result<Option<PathBuf>>>,
}

impl Form {
    pub fn new(request: Request, launch: Launch, jobs: &Jobs) -> Self {
        let tool_check = jobs.stream(|reporter| {
            for format in Format::PICTURES {
                if let Err(error) = format.check_tools() {
                    reporter.send((format, error.to_string()));
                }
            }
        });
        Self {
            request,
            preview: Preview::new(launch),
            tool_check,
            unavailable: Vec::new(),
            folder_picker: JobSlot::default(),
        }
    }

    /// The answer is given when the user asks to save.
    pub fn show(
        &mut self,
        ui: &Ui,
        stage: &Stage,
        slots: &Slots,
        jobs: &Jobs,
        notices: &mut Notices,
    ) -> Reply<()> {
        self.unavailable.extend(std::iter::from_fn(|| self.tool_check.poll()));
        if let Some(folder) = self.folder_picker.finished().and_then(|answer| notices.report(answer)?) {
            self.request.choices.folder = folder.display().to_string();
        }
        dialog::show(ui, "Export", SIZE, |ui| {
            let (_, body) = ui.allocate_space(ui.available_size() - vec2(0.0, FOOTER_HEIGHT));
            let (left, right) = body.split_left_right_at_x(body.left() + ROWS_WIDTH);
            self.rows(&mut page::within(ui, left), stage, slots, jobs);
            let reel = self.request.reel(stage);
            let output = self.request.output(reel.as_ref().map_or(1, Reel::count));
            if let Ok(reel) = &reel {
                let pane = &mut page::within(ui, right.with_min_x(right.left() + 8.0));
                self.preview.show(pane, &self.request.composition, reel, &output, jobs);
            }
            let frames = reel.and_then(|reel| self.check(&output, reel.count()));
            self.footer(ui, &output, frames)
        })
    }

    fn rows(&mut self, ui: &mut Ui, stage: &Stage, slots: &Slots, jobs: &Jobs) {
        let has_changed = ui.horizontal(|ui| widgets::tabs(ui, &mut self.request.choices.kind)).inner;
        if has_changed && self.request.choices.kind == Kind::Shots {
            self.request.choose_shots();
        }
        ui.add_space(4.0);
        page::scroll(ui, "export", |ui| {
            egui::Grid::new("choices").spacing([12.0, 6.0]).min_row_height(26.0).show(ui, |ui| {
                rows::preset(ui, &mut self.request.choices);
                rows::timing(ui, &mut self.request, stage);
                rows::picture(ui, &mut self.request, stage, slots);
                rows::encoding(ui, &mut self.request.choices);
                self.file_rows(ui, jobs);
            });
        });
    }

    fn file_rows(&mut self, ui: &mut Ui, jobs: &Jobs) {
        let request = &mut self.request;
        row(ui, "Folder", |ui| {
            let folder = request.choices.folder(&request.home);
            let hint = folder.display().to_string();
            ui.add(
                TextEdit::singleline(&mut request.choices.folder).hint_text(hint).desired_width(FIELD_WIDTH),
            );
            if ui.add_enabled(!self.folder_picker.is_busy(), egui::Button::new("Browse…")).clicked() {
                let choose = || choose_in_dialog(|dialog| dialog.set_directory(folder).pick_folder());
                self.folder_picker.start(jobs, choose);
            }
        });
        row(ui, "Name", |ui| {
            if ui.add(TextEdit::singleline(&mut request.name).desired_width(FIELD_WIDTH)).changed() {
                request.replace = Replace::OwnKind;
            }
            ui.label(format!(".{}", request.choices.format()));
        });
    }

    fn check(&self, output: &Output, frames: u32) -> anyhow::Result<u32> {
        ensure!(!self.request.name.trim().is_empty(), "give the file a name");
        let format = output.check(frames)?;
        let missing = self.unavailable.iter().find(|(unavailable, _)| *unavailable == format);
        missing.map_or(Ok(frames), |(_, why)| Err(anyhow!("{why}")))
    }

    /// Says what will be made or what is in the way.
    fn footer(&mut self, ui: &mut Ui, output: &Output, frames: anyhow::Result<u32>) -> Option<()> {
        let [mut left, mut right] = dialog::footer(ui);
        left.set_max_width(left.available_width() - 150.0);
        let mut is_ready = frames.is_ok();
        match frames {
            Err(problem) => {
                _ = widgets::note(&mut left, words::capitalised(&problem.to_string()), palette::WARNING)
            }
            Ok(frames) => {
                let size = output.frame_size();
                let estimate = output.estimate(frames);
                left.label(match frames {
                    1 => format!("One picture, {size}, {estimate}"),
                    _ => format!(
                        "{:.1} s, {frames} frames of {size}, {estimate}",
                        frames as f32 / output.fps as f32
                    ),
                });
                if let Some(existing) = output.existing_file(frames) {
                    let name = existing.file_name().unwrap_or_default().display();
                    is_ready = self.request.replace == Replace::Anything;
                    left.checkbox(&mut is_ready, format!("Replace {name}, which already exists"));
                    self.request.replace = if is_ready { Replace::Anything } else { Replace::OwnKind };
                }
            }
        }
        let is_chosen = right.add_enabled(is_ready, widgets::primary_button("Save")).clicked();
        if right.button("Cancel").clicked() {
            ui.close();
        }
        is_chosen.then_some(())
    }
}
