//! Why she lost: three sentences, a waterfall that leads to each moment, and what was luck.

mod luck;
mod waterfall;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::{Label, RichText, Sense, Ui};
use furlong_analysis::causes::{Explanation, Moment, Reason, Unfired, can_explain, unfired, usual_rival};
use furlong_analysis::odds::Odds;
use furlong_analysis::words::ordinal;
use furlong_engine::Timeline;
use furlong_formats::{Origin, Setup};

use super::Pane;
use crate::study::{WhatIf, fresh_odds, usual_subjects};
use crate::viewer::export::{Poster, share_buttons};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{BatchJob, Draft, Job, Jobs, OpenPanel, Rebuilding, Shown, Stage, Workspace};
use crate::viewer::widgets::table::Row;
use crate::viewer::widgets::{self, font, icon, page, palette};

/// How long before a cause's moment a viewing of it begins.
const LEAD_IN_S: f32 = 1.5;
/// From this width the waterfall stands beside the words.
const WIDE: f32 = 640.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inquest>().add_ui(Slot::Status, button);
}

fn button(
    InMut(ui): InMut<Ui>,
    stage: Res<Stage>,
    workspace: Res<State<Workspace>>,
    mut asks: MessageWriter<OpenPanel>,
) {
    if stage.is_real() && *workspace == Workspace::Watch {
        ui.spacing_mut().interact_size.y = 24.0;
        let button = widgets::primary_button("Why did she lose?").min_size(egui::vec2(0.0, 24.0));
        if ui.add(button).on_hover_text("Her gap to the winner, cause by cause").clicked() {
            asks.write(OpenPanel(Pane::Why.into()));
            ui.ctx().request_repaint();
        }
    }
}

/// What is being asked of the race on show.
#[derive(Resource, Default)]
pub(super) struct Inquest {
    generation: Option<u64>,
    /// Whom the view followed when last seen. A change of it changes whom the panel is about.
    followed: Option<usize>,
    /// Her index and her rival's.
    pair: [usize; 2],
    finding: Option<Finding>,
    /// The same field with fresh luck.
    odds: Option<BatchJob<Option<Odds>>>,
    detail: waterfall::Detail,
}

struct Finding {
    explanation: Explanation,
    unfired: Vec<Unfired>,
    sentences: [String; 3],
    pricing: Job<Vec<Unfired>>,
}

impl Finding {
    fn of(stage: &Stage, [runner, rival]: [usize; 2], jobs: &Jobs) -> Option<Self> {
        let explanation = Explanation::of(stage.timeline(), runner, rival)?;
        let unfired = unfired(stage.timeline(), runner);
        let race = stage.race()?.clone();
        let mut priced = unfired.clone();
        // A race that cannot be run again leaves its wit checks without a price.
        let pricing = jobs.stream(move |reporter| {
            if priced.iter().any(|skill| skill.reason == Reason::Wit)
                && WhatIf::of(&race).and_then(|what_if| what_if.price_wit_checks(runner, &mut priced)).is_ok()
            {
                reporter.send(priced);
            }
        });
        Some(Self {
            sentences: explanation.sentences(stage.timeline(), &unfired),
            explanation,
            unfired,
            pricing,
        })
    }
}

/// The field that ran. That of a changed real race is not kept.
fn field_of(stage: &Stage) -> Option<&Arc<Setup>> {
    match stage.origin()? {
        Origin::Simulation { setup, .. } => Some(setup),
        Origin::Capture(capture) => {
            let is_whole =
                capture.runners.iter().all(Option::is_some) && stage.timeline().agreement.is_some();
            capture.rebuilding.as_ref().filter(|_| is_whole).map(|rebuilding| &rebuilding.setup)
        }
    }
}

fn against_usual_rival(race: &Timeline, runner: usize) -> [usize; 2] {
    [runner, usual_rival(race, runner).unwrap_or(runner)]
}

impl Inquest {
    fn refresh(&mut self, shown: &Shown, jobs: &Jobs) {
        let stage = &*shown.stage;
        let race = shown.stage.timeline();
        let followed = shown.view.followed;
        if self.generation != Some(stage.generation()) {
            let runner = followed.or(usual_subjects(race).first().copied()).unwrap_or(0);
            let run =
                |field| jobs.batch(move |report| fresh_odds(&field, |odds| report(&Some(odds.clone()))));
            let odds = field_of(stage).map(|setup| run(setup.locked.clone()));
            let pair = against_usual_rival(race, runner);
            *self = Self { generation: Some(stage.generation()), followed, pair, odds, ..default() };
        }
        if let Some(runner) = followed.filter(|&runner| self.followed != followed && runner != self.pair[0]) {
            self.pair = against_usual_rival(race, runner);
        }
        self.followed = followed;
        self.finding.take_if(|finding| [finding.explanation.runner, finding.explanation.rival] != self.pair);
        self.finding = self.finding.take().or_else(|| Finding::of(stage, self.pair, jobs));
        if let Some(finding) = &mut self.finding
            && let Some(priced) = finding.pricing.poll()
        {
            finding.sentences = finding.explanation.sentences(race, &priced);
            finding.unfired = priced;
        }
        self.odds.iter_mut().for_each(BatchJob::refresh);
    }
}

/// Where the panel leads.
#[derive(SystemParam)]
pub(super) struct Onward<'w> {
    workspace: ResMut<'w, NextState<Workspace>>,
    draft: ResMut<'w, Draft>,
    asks: MessageWriter<'w, OpenPanel>,
}

pub(super) fn panel(
    InMut(ui): InMut<Ui>,
    mut shown: Shown,
    mut inquest: ResMut<Inquest>,
    mut onward: Onward,
    rebuilding: Res<Rebuilding>,
    jobs: Res<Jobs>,
) {
    if !has_an_answer(ui, &mut shown, &rebuilding) {
        return;
    }
    inquest.refresh(&shown, &jobs);
    choose_pair(ui, &mut shown, &mut inquest.pair);
    let Inquest { finding: Some(finding), odds, detail, followed, pair, .. } = &mut *inquest else { return };
    let race = shown.stage.timeline();
    let odds = odds.as_ref().and_then(|job| job.totals.as_ref()?.as_ref());
    let mut moment = None;
    let mut causes = |ui: &mut Ui| moment = waterfall::show(ui, race, &finding.explanation, detail);
    let mut followed_on = false;
    let mut rest = |ui: &mut Ui| {
        followed_on = ways_on(ui, &shown.stage, &finding.explanation, &mut onward);
        luck::show(ui, race, &finding.explanation, &finding.unfired, odds);
    };
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        if ui.available_width() < WIDE {
            sentences(ui, &finding.sentences[..1], 12.0);
            causes(ui);
            sentences(ui, &finding.sentences[1..], 12.0);
            return rest(ui);
        }
        let [words, chart] = page::split(ui.available_rect_before_wrap(), [1.0, 1.7], 28.0);
        let (mut words, mut chart) = (page::within(ui, words), page::within(ui, chart));
        sentences(&mut words, &finding.sentences, 14.0);
        rest(&mut words);
        causes(&mut chart);
        ui.advance_cursor_after_rect(words.min_rect().union(chart.min_rect()));
    });
    if followed_on {
        shown.view.followed = Some(pair[0]);
    }
    if let Some(Moment { runner, time, .. }) = moment {
        (shown.view.followed, *followed) = (Some(runner), Some(runner));
        shown.head.seek(time as f32 - LEAD_IN_S);
        onward.asks.write(OpenPanel(Pane::Why.into()));
        ui.ctx().request_repaint();
    }
}

/// Or else says why not.
fn has_an_answer(ui: &mut Ui, shown: &mut Shown, rebuilding: &Rebuilding) -> bool {
    let race = shown.stage.timeline();
    match rebuilding {
        _ if race.outcome.is_none() => {
            widgets::empty(ui, "No result yet", "The causes of each gap are shown once everyone is home.");
            if shown.stage.can_run_ahead()
                && ui.vertical_centered(|ui| ui.button("Skip to the finish")).inner.clicked()
            {
                shown.head.seek(f32::INFINITY);
            }
        }
        _ if race.starters.len() < 2 => widgets::empty(ui, "Nobody to lose to", "She ran alone."),
        _ if can_explain(race) => return true,
        Rebuilding::Running(_) => {
            widgets::empty(ui, "Rebuilding the race", "Its hidden numbers are on their way.")
        }
        Rebuilding::Failed(reason) => widgets::empty(ui, "This race cannot be rebuilt", reason),
        Rebuilding::Idle => super::panels::not_recorded(ui, "Target speed"),
    }
    false
}

fn sentences(ui: &mut Ui, sentences: &[String], size: f32) {
    for sentence in sentences {
        ui.add(Label::new(RichText::new(sentence).size(size).color(palette::TEXT)).wrap());
        ui.add_space(size - 11.0);
    }
}

/// Her and her rival, each a menu of the field in finishing order.
fn choose_pair(ui: &mut Ui, shown: &mut Shown, pair: &mut [usize; 2]) {
    let race = shown.stage.timeline();
    let (_, line) = ui.allocate_space(egui::vec2(ui.available_width().min(560.0), 24.0));
    let [hers, between, rivals] = page::split(line, [1.0, 0.16, 1.0], 0.0);
    let at = between.center();
    ui.painter().text(at, egui::Align2::CENTER_CENTER, "v", font::text(12.0), palette::TEXT_FAINT);
    if let Some(runner) = choose_runner(&mut page::within(ui, hers), race, "Explain", pair[0], None) {
        shown.view.followed = Some(runner);
        *pair = against_usual_rival(race, runner);
    }
    if let Some(rival) = choose_runner(&mut page::within(ui, rivals), race, "Against", pair[1], Some(pair[0]))
    {
        pair[1] = rival;
    }
}

fn choose_runner(
    ui: &mut Ui,
    race: &Timeline,
    role: &str,
    chosen: usize,
    barred: Option<usize>,
) -> Option<usize> {
    let starter = &race.starters[chosen];
    let field_size = race.starters.len();
    let mut row = Row::new(ui, 24.0, Sense::CLICK, || format!("{role} {}", starter.name));
    row.right(10.0).write("▼", font::text(8.0), palette::TEXT_FAINT);
    row.rest().chip(starter.gate, field_size).name(&starter.name, palette::TEXT);
    let order = race.outcome.as_ref()?.finishing_order();
    let mut picked = None;
    egui::Popup::menu(&row.response).id(egui::Id::new(role)).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (place, runner) in (1..).zip(order).filter(|&(_, runner)| Some(runner) != barred) {
            ui.horizontal(|ui| {
                widgets::chip(ui, race.starters[runner].gate, field_size);
                let name =
                    format!("{}, {}", widgets::words::marked_name(&race.starters[runner]), ordinal(place));
                if ui.selectable_label(runner == chosen, name).clicked() {
                    picked = Some(runner);
                }
            });
        }
    });
    picked
}

/// Returns whether the user went on to ask "what if?" about her.
fn ways_on(ui: &mut Ui, stage: &Stage, explanation: &Explanation, onward: &mut Onward) -> bool {
    let has_won =
        stage.timeline().outcome.as_ref().is_some_and(|all| all.runners[explanation.runner].place == 1);
    let [mut left, _] = page::line(ui, 34.0);
    let question = if has_won { "What if?" } else { "What would have won?" };
    let asks = left.add(widgets::primary_button(format!("{} {question}", icon::SEARCH))).clicked();
    if asks {
        onward.workspace.set(Workspace::WhatIf);
    }
    if let Some(setup) = field_of(stage).filter(|_| stage.is_real())
        && left.button("Edit this field").on_hover_text("Make it the field of Set up and Compare").clicked()
    {
        onward.draft.0 = setup.draft();
        onward.workspace.set(Workspace::Setup);
    }
    asks
}

/// The sentences and the waterfall as one picture.
pub(super) fn share(InMut(ui): InMut<Ui>, inquest: Res<Inquest>, stage: Res<Stage>) {
    let Some(finding) = inquest.finding.as_ref().filter(|_| inquest.generation == Some(stage.generation()))
    else {
        return;
    };
    // In a narrow panel the button would push the panel's own tab out of sight.
    if ui.available_width() < WIDE {
        return;
    }
    share_buttons(ui, || {
        let race = stage.timeline().clone();
        let explanation = finding.explanation.clone();
        let title = race.starters[explanation.runner].name.clone();
        let words = finding.sentences.clone();
        Poster::new(&title, race.course.name.clone(), move |ui| {
            sentences(ui, &words, 14.0);
            waterfall::show(ui, &race, &explanation, &mut waterfall::Detail::Largest);
        })
    });
}
