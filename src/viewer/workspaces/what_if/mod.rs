//! "What if?": the race on show, run again with one runner changed and everyone's luck as it was.

mod report;

use bevy::prelude::*;
use egui::{Button, Sense, Ui, WidgetInfo, WidgetType, vec2};
use furlong_analysis::what_if::Difference;
use furlong_analysis::words::{capitalised, ordinal};
use furlong_engine::Timeline;
use furlong_formats::{Entry, Race, SkillBook, random_seed};

use crate::study::WhatIf;
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::Runnable;
use crate::viewer::stage::{Library, Notices, SaveAs, ShowRace, Stage, View, Workspace};
use crate::viewer::widgets::editor::RunnerEditor;
use crate::viewer::widgets::editor::Scope;
use crate::viewer::widgets::portrait;
use crate::viewer::widgets::{self, icon, page, paint, palette};

/// How long before the races part a viewing of that moment begins.
const LEAD_IN_S: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Current>().add_ui(Slot::Workspace(Workspace::WhatIf), show);
}

/// The stage's generation, and the question about that race, or why none can be asked.
#[derive(Resource, Default)]
struct Current(Option<(u64, anyhow::Result<Question>)>);

struct Question {
    what_if: WhatIf,
    /// The library, with the skills of the race.
    book: SkillBook,
    /// Her index in gate order.
    runner: usize,
    entry: Entry,
    editor: RunnerEditor,
    answer: anyhow::Result<Answer>,
}

struct Answer {
    ready: Runnable,
    race: Race,
    difference: Difference,
}

impl Question {
    fn new(what_if: WhatIf, runner: usize, book: SkillBook) -> Self {
        let entry = what_if.setup.card.runners[what_if.original.starters[runner].entry].clone();
        let answer = answer(&what_if, runner, &entry, &book);
        Self { what_if, book, runner, entry, editor: default(), answer }
    }

    fn row(&self) -> usize {
        self.what_if.original.starters[self.runner].entry
    }

    fn as_run(&self) -> &Entry {
        &self.what_if.setup.card.runners[self.row()]
    }
}

fn answer(what_if: &WhatIf, runner: usize, entry: &Entry, book: &SkillBook) -> anyhow::Result<Answer> {
    let changed = what_if.setup.with_entry(what_if.original.starters[runner].entry, entry.clone(), book)?;
    let (race, difference) = what_if.run(runner, changed.clone())?;
    Ok(Answer { ready: Runnable::new(changed)?, race, difference })
}

/// Without a followed runner, the question is about whoever came second.
fn ask(race: &Race, followed: Option<usize>, library: &SkillBook) -> anyhow::Result<Question> {
    let what_if = WhatIf::of(race)?;
    let second =
        what_if.original.outcome.as_ref().and_then(|outcome| outcome.finishing_order().get(1).copied());
    let book = library.with_locked(what_if.setup.skills());
    Ok(Question::new(what_if, followed.or(second).unwrap_or(0), book))
}

fn show(
    InMut(ui): InMut<Ui>,
    mut current: ResMut<Current>,
    stage: Res<Stage>,
    view: Res<View>,
    library: Res<Library>,
    mut save_as: ResMut<SaveAs>,
    mut notices: ResMut<Notices>,
    mut races: MessageWriter<ShowRace>,
) {
    let [mut left, mut right] = page::header(ui, "What if?");
    let Some(race) = stage.race() else {
        return widgets::empty(
            ui,
            "A sealed race is on",
            "You can ask \"what if?\" once the broadcast has shown the finish.",
        );
    };
    // Watching an answer puts it on the stage, and that is still the same question.
    let is_own = |question: &Question| {
        stage.ghost().is_some_and(|ghost| std::ptr::eq(ghost, &*question.what_if.original))
    };
    current.0.take_if(|(generation, asked)| {
        *generation != stage.generation() && !asked.as_ref().is_ok_and(is_own)
    });
    let (_, asked) =
        current.0.get_or_insert_with(|| (stage.generation(), ask(race, view.followed, &library.skills)));
    let question = match asked {
        Ok(question) => question,
        Err(reason) => {
            widgets::empty(ui, "This race cannot be run again", &capitalised(&format!("{reason:#}.")));
            let offer = widgets::primary_button("Run its field with our own luck");
            if ui.vertical_centered(|ui| ui.add(offer).clicked()).inner {
                let setup = race.card(&library.skills).and_then(|opened| opened.card.lock(&library.skills));
                races.write_batch(notices.report(setup).map(|setup| ShowRace::run(setup, random_seed())));
            }
            return;
        }
    };
    if library.is_changed() {
        question.book = library.skills.with_locked(question.what_if.setup.skills());
    }
    widgets::hint(
        &mut left,
        "The same gates and the same luck for everyone. Only your change can move the result.",
    );

    let [mut change, mut result] = page::panes(ui, [1.0, 1.75]);
    change_pane(&mut change, question);
    let answer = match &question.answer {
        Ok(answer) => answer,
        Err(error) => return page::problem(&mut result, format!("{error:#}")),
    };
    let is_changed = question.entry != *question.as_run();
    page::scroll(&mut result, "report", |ui| {
        report::show(ui, &answer.difference, &answer.race.timeline, is_changed)
    });

    if !is_changed {
        right.disable();
    }
    let watch = || {
        ShowRace::recorded(answer.race.clone())
            .with_ghost(question.what_if.original.clone())
            .following(question.runner)
    };
    if right.add(widgets::primary_button(format!("{} Watch with the ghost", icon::PLAY))).clicked() {
        races.write(watch());
    }
    if let Some(parting) = answer.difference.parting
        && right.button("From where they part").clicked()
    {
        races.write(watch().from_time(parting.time as f32 - LEAD_IN_S));
    }
    if right.button(format!("{} Save replay…", icon::SAVE)).clicked() {
        save_as.replay(&answer.race);
    }
}

fn change_pane(ui: &mut Ui, question: &mut Question) {
    if let Some(runner) = choose_runner(ui, &question.what_if.original, question.runner) {
        *question = Question::new(question.what_if.clone(), runner, question.book.clone());
    }
    let (row, mut entry) = (question.row(), question.entry.clone());
    let [mut left, mut right] = page::line(ui, 40.0);
    if right.add_enabled(entry != *question.as_run(), Button::new(format!("{} Reset", icon::UNDO))).clicked()
    {
        entry.clone_from(question.as_run());
    }
    let (_, face) = left.allocate_space(vec2(40.0, 40.0));
    portrait(ui.painter(), face, &question.what_if.setup.appearance(row), question.what_if.setup.card.rules);
    let (at, width) = (face.right_center() + vec2(10.0, 0.0), right.min_rect().left() - face.right() - 20.0);
    paint::fitted(
        ui.painter(),
        at,
        egui::Align2::LEFT_CENTER,
        &entry.name,
        widgets::font::display(20.0),
        palette::TEXT,
        width,
    );

    let Question { what_if, book, editor, answer: last, .. } = question;
    let card = &what_if.setup.card;
    let race = last.as_ref().ok().map(|answer| (&answer.ready.prepared, row));
    let scope = Scope { book, rules: card.rules, era: card.era, course: &what_if.original.course, race };
    page::scroll(ui, "change", |ui| editor.show(ui, &mut entry, scope));
    if entry != question.entry {
        question.answer = answer(&question.what_if, question.runner, &entry, &question.book);
        question.entry = entry;
    }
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
        let name = format!("{}: {}", ordinal(index as u8 + 1), starter.name);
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
