//! "What if?": the race on show, run again with one runner changed and everyone's luck as it was.

mod chances;
mod question;
mod report;

use bevy::prelude::*;
use egui::{Button, Sense, Ui, WidgetInfo, WidgetType, vec2};
use furlong_analysis::words::{capitalised, ordinal};
use furlong_engine::Timeline;
use furlong_formats::{Race, random_seed};

use self::question::{Answer, Question};
use crate::study::{WhatIf, usual_subjects};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Job, Rebuilding, Services, ShowRace, Stage, View, Workspace};
use crate::viewer::widgets::editor::Scope;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, icon, page, paint, palette};

/// How long before the races part a viewing of that moment begins.
const LEAD_IN_S: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Current>().add_ui(Slot::Workspace(Workspace::WhatIf), show);
}

#[derive(Resource, Default)]
struct Current {
    /// The stage's, when the question was put.
    generation: u64,
    /// Whom the view followed when last seen. A change of it changes whom the question is about.
    followed: Option<usize>,
    asking: Option<Asking>,
}

enum Asking {
    Preparing(Job<anyhow::Result<WhatIf>>),
    Refused(String),
    Open(Box<Question>),
}

impl Current {
    fn refresh(&mut self, stage: &Stage, race: &Race, view: &View, services: &Services) {
        let Services { library, jobs, .. } = services;
        // Watching an answer puts it on the stage, and that is still the same question.
        let is_own = |asking: &Asking| match (asking, stage.ghost()) {
            (Asking::Open(question), Some(ghost)) => std::ptr::eq(ghost, &*question.what_if.original),
            _ => false,
        };
        self.asking.take_if(|asking| self.generation != stage.generation() && !is_own(asking));
        self.generation = stage.generation();
        let asking = self.asking.get_or_insert_with(|| {
            let race = race.clone();
            Asking::Preparing(jobs.spawn(move || WhatIf::of(&race)))
        });
        let open =
            |what_if, runner| Asking::Open(Question::new(what_if, runner, &library.skills, jobs).into());
        let newly_followed = view.followed.filter(|_| self.followed != view.followed);
        self.followed = view.followed;
        match asking {
            Asking::Preparing(job) => match job.poll() {
                Some(Ok(what_if)) => {
                    let runner = view.followed.or(usual_subjects(&what_if.original).first().copied());
                    *asking = open(what_if, runner.unwrap_or(0));
                }
                Some(Err(reason)) => *asking = Asking::Refused(capitalised(&format!("{reason:#}."))),
                None => {}
            },
            Asking::Open(question) => match newly_followed.filter(|&runner| runner != question.runner) {
                Some(runner) => *asking = open(question.what_if.clone(), runner),
                None if library.is_changed() => {
                    question.book = library.skills.with_locked(question.what_if.setup.skills()).into()
                }
                None => {}
            },
            Asking::Refused(_) => {}
        }
    }
}

fn show(
    InMut(ui): InMut<Ui>,
    mut current: ResMut<Current>,
    (stage, view, rebuilding): (Res<Stage>, Res<View>, Res<Rebuilding>),
    mut services: Services,
) {
    let [left, mut right] = page::header(ui, "What if?");
    let Some(race) = stage.race() else {
        let when = "You can ask \"what if?\" once the broadcast has shown the finish.";
        return widgets::empty(ui, "A sealed race is on", when);
    };
    if let Rebuilding::Running(_) = *rebuilding {
        return widgets::empty(ui, "Rebuilding the race", "Its luck is being read from the recording.");
    }
    current.refresh(&stage, race, &view, &services);
    let question = match &mut current.asking {
        Some(Asking::Open(question)) => question,
        Some(Asking::Refused(reason)) => return refuse(ui, reason, race, &mut services),
        _ => return,
    };
    let terms = match question.what_if.is_real() {
        true => {
            "The real race until someone moves differently. Then its known luck stays, and the rest is drawn."
        }
        false => "The same gates and the same luck for everyone. Only your change can move the result.",
    };
    let [mut change, mut result] = page::panes(ui, [1.0, 1.75]);
    if let Some(runner) = choose_runner(&mut change, &question.what_if.original, question.runner) {
        **question =
            Question::new(question.what_if.clone(), runner, &services.library.skills, &services.jobs);
    }
    change_pane(&mut change, question);
    question.refresh(&services.jobs);
    let suggested = page::scroll(&mut result, "report", |ui| result_pane(ui, question));
    if let Some(changes) = suggested {
        services.notices.report(question.try_changes(&changes));
        ui.ctx().request_repaint();
    }
    if let Some(Ok(answer)) = &question.answer {
        actions(&mut right, question, answer, &mut services);
    }
    let room = left.available_rect_before_wrap().with_max_x(right.min_rect().left() - 12.0);
    Cell::new(left.painter(), room).figure(terms, palette::TEXT_DIM);
}

fn refuse(ui: &mut Ui, reason: &str, race: &Race, services: &mut Services) {
    widgets::empty(ui, "This race cannot be run again", reason);
    let offer = widgets::primary_button("Run its field with our own luck");
    if ui.vertical_centered(|ui| ui.add(offer).clicked()).inner {
        let book = &services.library.skills;
        let setup = race.card(book).and_then(|opened| opened.card.lock(book));
        services.try_show(setup.map(|setup| ShowRace::run(setup, random_seed())));
    }
}

/// Returns the changes of a suggestion that was clicked.
fn result_pane(ui: &mut Ui, question: &Question) -> Option<Vec<furlong_formats::Change>> {
    let suggested = chances::suggestions(ui, question);
    let is_one_of_many = question.what_if.is_real() && question.is_changed();
    match &question.answer {
        Some(Ok(answer)) => {
            if is_one_of_many {
                chances::show(ui, question.chances.as_ref().and_then(|job| job.totals.as_ref()));
            }
            let title = match (question.is_changed(), is_one_of_many) {
                (false, _) => None,
                (true, false) => Some("With your change"),
                (true, true) => Some("A typical re-run with your change"),
            };
            report::show(ui, &answer.difference, &answer.race.timeline, title);
        }
        Some(Err(error)) => page::problem(ui, format!("{error:#}")),
        None => {}
    }
    suggested
}

fn actions(ui: &mut Ui, question: &Question, answer: &Answer, services: &mut Services) {
    if !question.is_changed() {
        ui.disable();
    }
    let watch = || {
        ShowRace::recorded(answer.race.clone())
            .with_ghost(question.what_if.original.clone())
            .following(question.runner)
    };
    if ui.add(widgets::primary_button(format!("{} Watch with the ghost", icon::PLAY))).clicked() {
        services.show(watch());
    }
    if let Some(parting) = answer.difference.parting
        && ui.button("From where they part").clicked()
    {
        services.show(watch().from_time(parting.time as f32 - LEAD_IN_S));
    }
    if ui.button(format!("{} Save replay…", icon::SAVE)).clicked() {
        services.save_as.replay(&answer.race);
    }
}

fn change_pane(ui: &mut Ui, question: &mut Question) {
    let row = question.row();
    let mut entry = question.entry.clone();
    let [mut left, mut right] = page::line(ui, 40.0);
    if right.add_enabled(entry != *question.as_run(), Button::new(format!("{} Reset", icon::UNDO))).clicked()
    {
        entry.clone_from(question.as_run());
    }
    let setup = &question.what_if.setup;
    let face = widgets::add_portrait(&mut left, 40.0, &setup.appearance(row), setup.card.rules);
    let title = Cell::new(ui.painter(), face.with_max_x(right.min_rect().left() - 10.0)).after(50.0);
    title.write(&entry.name, widgets::font::display(20.0), palette::TEXT);

    let Question { what_if, book, editor, answer: last, .. } = question;

    let race = last.as_ref().and_then(|last| last.as_ref().ok()).map(|answer| (&answer.ready.prepared, row));
    let scope = Scope { race, ..Scope::on(&what_if.setup.card, &what_if.original.course, book) };
    page::scroll(ui, "change", |ui| editor.show(ui, &mut entry, scope));
    question.entry = entry;
}

/// The field in finishing order, as chips. Returns the index of one that is newly chosen.
fn choose_runner(ui: &mut Ui, race: &Timeline, chosen: usize) -> Option<usize> {
    widgets::section(ui, "Who changes, in finishing order");
    let order = race.outcome.as_ref()?.finishing_order();
    let step = (ui.available_width() / order.len() as f32).min(38.0);
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), 30.0));
    let mut clicked = None;
    for (index, &runner) in order.iter().enumerate() {
        let starter = &race.starters[runner];
        let slot = egui::Rect::from_min_size(line.min + vec2(step * index as f32, 0.0), vec2(step, 30.0));
        let name = format!("{}: {}", ordinal(index as u8 + 1), widgets::words::marked_name(starter));
        let response = ui.interact(slot, ui.id().with(runner), Sense::click()).on_hover_text(&name);
        response.widget_info(|| WidgetInfo::selected(WidgetType::RadioButton, true, runner == chosen, &name));
        let chip = egui::Rect::from_center_size(
            slot.center() - vec2(0.0, 3.0),
            egui::Vec2::splat((step - 4.0).clamp(8.0, 24.0)),
        );
        paint::chip(ui.painter(), chip, starter.gate, order.len());
        if runner == chosen || response.hovered() {
            let colour = if runner == chosen { palette::ACCENT } else { palette::TEXT_FAINT };
            ui.painter().hline(chip.x_range(), slot.bottom() - 1.5, egui::Stroke::new(3.0, colour));
        }
        clicked = clicked.or((response.clicked() && runner != chosen).then_some(runner));
    }
    clicked
}
