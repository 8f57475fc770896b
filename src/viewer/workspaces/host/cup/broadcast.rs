//! A cup's race on air: whose runners they are before it, and the standings after.

use std::sync::Arc;

use bevy::prelude::*;
use egui::Ui;
use furlong_formats::cup::{Cup, Format};
use furlong_formats::{Origin, Setup};

use super::{Cups, Hosting};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Part, Services, ShowRace, Shown, Stage, Step, Workspace};
use crate::viewer::staging::graphics::{Canvas, MARGIN, STRIP_HEIGHT};
use crate::viewer::widgets::{self, font, icon, paint, palette};

const WIDTH: f32 = 270.0;
const TOP: f32 = MARGIN + 50.0;
const ROW_HEIGHT: f32 = 22.0;
/// The line-up is there while the field loads, and this long after the off.
const LINE_UP_S: f32 = 5.0;
/// The standings go up this long before the picture ends.
const STANDINGS_S: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, note_the_finish.after(Step::Clock).before(Step::Ui))
        .add_ui(Slot::Picture, graphics)
        .add_ui(Slot::Status, next_button);
}

/// The race that was last put on the stage.
pub struct OnAir {
    /// The stage holds this very one for as long as the race is on it.
    setup: Arc<Setup>,
    round: usize,
    race: usize,
}

impl Hosting {
    /// A race of the running round goes out sealed. One that is revealed, or has been seen, opens whole.
    pub(super) fn put_on_air(&mut self, round: usize, race: usize) -> anyhow::Result<ShowRace> {
        let cup = self.hosted.cup();
        let kept = cup.rounds.get(round).or(self.hosted.running());
        let run = cup.race(round, kept.ok_or_else(|| anyhow::anyhow!("that round is not off"))?, race)?;
        if let Origin::Simulation { setup, .. } = &run.origin {
            self.on_air = Some(OnAir { setup: setup.clone(), round, race });
        }
        let hers = run.timeline.starters.iter().position(|starter| starter.entry == 0);
        let is_known = round < cup.rounds.len() || self.seen.contains(&race);
        let show = if is_known { ShowRace::recorded(run) } else { ShowRace::sealed(run) };
        Ok(match hers.filter(|_| cup.terms.format == Format::Trial) {
            Some(runner) => show.following(runner),
            None => show,
        })
    }

    pub(super) fn on_air(&self, stage: &Stage) -> Option<&OnAir> {
        self.on_air
            .as_ref()
            .filter(|on_air| stage.setup().is_some_and(|setup| Arc::ptr_eq(setup, &on_air.setup)))
    }

    /// The first race of the running round that has not been shown.
    pub(super) fn next_unseen(&self) -> Option<usize> {
        (0..self.hosted.running()?.races.len()).find(|race| !self.seen.contains(race))
    }
}

fn note_the_finish(mut cups: ResMut<Cups>, stage: Res<Stage>) {
    if let Some(open) = &mut cups.open
        && let Some(&OnAir { round, race, .. }) = open.on_air(&stage)
        && round == open.hosted.cup().rounds.len()
        && !stage.is_sealed()
    {
        open.seen.insert(race);
    }
}

/// Lets the host go on from the picture, with no tab to find on stream.
fn next_button(
    InMut(ui): InMut<Ui>,
    mut cups: ResMut<Cups>,
    stage: Res<Stage>,
    now: Res<State<Workspace>>,
    mut services: Services,
) {
    let is_after = |open: &&mut Hosting| open.on_air(&stage).is_some() && !stage.is_sealed();
    let Some(open) = cups.open.as_mut().filter(is_after).filter(|_| *now == Workspace::Watch) else { return };
    let round = open.hosted.cup().rounds.len();
    let next = open.next_unseen();
    let name = next.map(|race| format!("{} Next: {}", icon::VIDEO, open.hosted.cup().race_name(round, race)));
    if ui.add(widgets::primary_button(name.unwrap_or_else(|| "Back to the cup".to_owned()))).clicked() {
        match next {
            Some(race) => services.try_show(open.put_on_air(round, race)),
            None => services.go_to(Workspace::Host),
        }
    }
}

/// A line of a plate: a gate or a rank, an entrant, and what is said of her.
struct Line {
    lead: Lead,
    entrant: String,
    words: String,
}

enum Lead {
    Gate(u8),
    Rank(usize),
}

fn graphics(InMut(ui): InMut<Ui>, cups: Res<Cups>, shown: Shown) {
    let canvas = Canvas::over(ui.painter());
    let stage = &shown.stage;
    let Some((open, on_air)) = cups.open.as_ref().and_then(|open| Some((open, open.on_air(stage)?))) else {
        return;
    };
    if !shown.view.graphics || stage.is_preview() || canvas.size.x < 480.0 {
        return;
    }
    let cup = open.hosted.cup();
    let time_s = shown.head.time();
    let part = shown.head.part().0;
    if part == Part::Loading || part == Part::Race && time_s < LINE_UP_S {
        let title = format!("{}: {}", cup.terms.name, cup.race_name(on_air.round, on_air.race));
        plate(&canvas, &title, &line_up(open, on_air), stage.runner_count());
    } else if part == Part::Race && !stage.is_live() && time_s >= stage.duration() - STANDINGS_S {
        plate(&canvas, &format!("{}: standings", cup.terms.name), &standings(open), 0);
    }
}

fn line_up(open: &Hosting, on_air: &OnAir) -> Vec<Line> {
    let cup = open.hosted.cup();
    let round = cup.rounds.get(on_air.round).or(open.hosted.running());
    let results =
        round.and_then(|round| round.races.get(on_air.race)).into_iter().flat_map(|race| &race.results);
    let mut drawn = Vec::new();
    for result in results {
        let entry = &cup.entries[result.entrant];
        drawn.extend(
            result.runners.iter().zip(&entry.runners).map(|(finish, runner)| (finish.gate, entry, runner)),
        );
    }
    drawn.sort_by_key(|&(gate, ..)| gate);
    let lines = drawn.into_iter().map(|(gate, entry, runner)| Line {
        lead: Lead::Gate(gate),
        entrant: entry.entrant.clone(),
        words: runner.name.clone(),
    });
    lines.collect()
}

fn standings(open: &Hosting) -> Vec<Line> {
    let cup: &Cup = open.hosted.cup();
    let table = match open.hosted.running().filter(|_| !open.seen.is_empty()) {
        Some(round) => cup.table_so_far(round, &open.seen),
        None => cup.standings().iter().take(18).map(|row| (row.entrant, cup.standing_words(row))).collect(),
    };
    let lines = table.into_iter().zip(1..).map(|((entrant, words), rank)| Line {
        lead: Lead::Rank(rank),
        entrant: cup.entries[entrant].entrant.clone(),
        words,
    });
    lines.take(12).collect()
}

fn plate(canvas: &Canvas, title: &str, lines: &[Line], field_size: usize) {
    let left = canvas.size.x - MARGIN - WIDTH - 2.0;
    paint::slant(canvas.painter, canvas.rect(left, TOP, WIDTH, 20.0), palette::TEXT);
    let face = canvas.font(font::display, 13.0);
    canvas.write(left + 10.0, TOP + 10.0, title.to_uppercase(), face, palette::ON_ACCENT, WIDTH - 20.0);
    let room = canvas.size.y - TOP - 22.0 - MARGIN - STRIP_HEIGHT - 6.0;
    let step = (room / lines.len() as f32).clamp(13.0, ROW_HEIGHT);
    for (index, line) in lines.iter().take((room / step + 0.01) as usize).enumerate() {
        let top = TOP + 22.0 + step * index as f32;
        let middle = top + step / 2.0 - 1.0;
        let size = (step * 0.6).clamp(9.0, 13.0);
        let (fill, ink, dim) = match line.lead {
            Lead::Rank(1) => (palette::ACCENT, palette::ON_ACCENT, palette::ON_ACCENT),
            _ => (palette::GLASS, palette::TEXT, palette::TEXT_DIM),
        };
        paint::slant(canvas.painter, canvas.rect(left, top, WIDTH, step - 2.0), fill);
        match line.lead {
            Lead::Gate(gate) => paint::chip(
                canvas.painter,
                canvas.rect(left + 7.0, top + 2.0, 19.0, step - 6.0),
                gate,
                field_size,
            ),
            Lead::Rank(rank) => {
                canvas.write_to(left + 23.0, middle, rank, canvas.font(font::display, size + 2.0), ink)
            }
        }
        canvas.write(left + 33.0, middle, &line.entrant, canvas.font(font::bold, size), ink, 104.0);
        canvas.write(
            left + 143.0,
            middle,
            &line.words,
            canvas.font(font::text, size - 2.0),
            dim,
            WIDTH - 150.0,
        );
    }
}
