//! What the user is asked when a file does not settle everything.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{Ui, vec2};
use furlong_analysis::margins::clock;
use furlong_engine::{Rules, Seed};
use furlong_formats::import::Imported;
use furlong_formats::{Capture, Card, MissingSkills, Roster, SkillBook};
use furlong_track::Entry;

use super::Opener;
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Browse, Services, Workspace};
use crate::viewer::widgets::dialog::{self, Reply, footer};
use crate::viewer::widgets::list::{ROW_HEIGHT, choice, choices, lines};
use crate::viewer::widgets::{self, icon, page, words};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Asking>().add_ui(Slot::Floating, ask);
}

#[derive(Resource, Default)]
pub(super) struct Asking(pub Option<Question>);

pub(super) enum Question {
    WhichRace(Vec<Arc<Capture>>),
    /// `fitting` are the courses of the capture's length.
    WhichCourse {
        capture: Arc<Capture>,
        reason: String,
        fitting: Vec<Entry>,
    },
    WithoutSkills {
        card: Box<Card>,
        missing: MissingSkills,
        seed: Option<Seed>,
    },
    /// The card would not give the race that it stands for.
    NotTheSame {
        card: Box<Card>,
        seed: Option<Seed>,
        cautions: Vec<String>,
    },
    RaceOrKeep(Roster),
    /// An import has more to say than a toast can hold.
    Read(Imported),
}

fn ask(InMut(ui): InMut<Ui>, mut opener: Opener) {
    let Some(question) = opener.asking.0.take() else { return };
    let is_waiting = match &question {
        Question::WhichRace(captures) => which_race(ui, captures, &opener.services.library.skills)
            .then(|capture| opener.capture(capture.clone(), None)),
        Question::WhichCourse { capture, reason, fitting } => {
            which_course(ui, reason, fitting, &mut opener.services.browse).then(|course| {
                if let Some(track) = opener.services.notices.report(course.track()) {
                    opener.capture(capture.clone(), Some(track.into()));
                }
            })
        }
        Question::WithoutSkills { card, missing, seed } => without_skills(ui, missing, &mut opener.services)
            .then(|()| {
                let mut card = Card::clone(card);
                card.drop_skills(missing);
                opener.card(card, *seed);
            }),
        Question::NotTheSame { card, seed, cautions } => {
            not_the_same(ui, cautions, &mut opener.services.browse).then(|()| {
                if let Some(setup) =
                    opener.services.notices.report(card.lock(&opener.services.library.skills))
                {
                    opener.go_on(setup, *seed);
                }
            })
        }
        Question::RaceOrKeep(roster) => race_or_keep(ui, roster).then(|choice| match choice {
            UseOfRunners::Race => opener.race(roster.clone()),
            UseOfRunners::Keep => {
                opener.keep(roster.clone());
                // Horses have no place in a plan.
                if roster.runners.iter().any(|runner| runner.rules() == Rules::Uma) {
                    opener.services.go_to(Workspace::Plan);
                }
            }
        }),
        Question::Read(imported) => notes(ui, imported).is_waiting(),
    };
    if is_waiting {
        opener.asking.0 = Some(question);
    }
}

/// The height of a dialog that lists this many rows under `above` points of other things.
fn height_for(rows: usize, above: f32) -> f32 {
    above + rows.clamp(1, 9) as f32 * (ROW_HEIGHT + 4.0)
}

fn which_race<'a>(ui: &Ui, captures: &'a [Arc<Capture>], book: &SkillBook) -> Reply<&'a Arc<Capture>> {
    dialog::show(ui, "Which race?", vec2(520.0, height_for(captures.len(), 36.0)), |ui| {
        let picked = choices(ui, captures.len(), |ui, index| {
            let capture = &captures[index];
            let courses = furlong_track::Catalogue::builtin().entries();
            let id = capture.course(book).map(|id| id.to_string());
            let course = courses.iter().find(|course| Some(&course.id) == id.as_ref());
            let course =
                course.map_or_else(|| format!("{} m", capture.distance_m()), |course| course.name.clone());
            let winner = capture.winner();
            let ground = words::label(capture.conditions.ground);
            let detail = format!(
                "{ground} ground · {} runners · won by {}",
                capture.runners.len(),
                capture.name(winner, book)
            );
            choice(
                ui,
                &format!("Race {}: {course}", index + 1),
                &detail,
                &clock(capture.recording.results[winner].shown_time_s, 1),
            )
        });
        picked.map(|index| &captures[index])
    })
}

fn which_course<'a>(ui: &Ui, reason: &str, fitting: &'a [Entry], browse: &mut Browse) -> Reply<&'a Entry> {
    dialog::show(ui, "Which course?", vec2(560.0, height_for(fitting.len(), 116.0)), |ui| {
        widgets::hint(ui, format!("{}.", words::capitalised(reason)));
        let [mut left, mut right] = page::line(ui, 30.0);
        widgets::section(&mut left, "Courses of that length");
        if right.button(format!("{} Choose game data…", icon::OPEN)).clicked() {
            browse.game_data();
        }
        if fitting.is_empty() {
            widgets::empty(
                ui,
                "There is none",
                "Drop a newer course_data.json on the window to add the game's courses.",
            );
        }
        let picked = choices(ui, fitting.len(), |ui, index| {
            let course = &fitting[index];
            choice(ui, &course.name, &format!("Course {}", course.id), &words::label(course.surface))
        });
        picked.map(|index| &fitting[index])
    })
}

/// The one answer is to run without them.
fn without_skills(ui: &Ui, missing: &MissingSkills, services: &mut Services) -> Reply<()> {
    let count = missing.skills.len();
    let title = if count == 1 {
        "This race needs a skill that Furlong lacks".to_owned()
    } else {
        format!("This race needs {count} skills that Furlong lacks")
    };
    dialog::show(ui, &title, vec2(600.0, 300.0), |ui| {
        lines(ui, missing.lines().iter().map(|line| words::capitalised(line)), 104.0);
        widgets::hint(ui, missing.remedy().unwrap_or_default());
        let [mut left, mut right] = footer(ui);
        if right.add(widgets::primary_button(format!("{} Choose game data…", icon::OPEN))).clicked() {
            services.browse.game_data();
        }
        if right.button("Where do I get it?").clicked() {
            services.ask_for_game_data();
        }
        let warning = "The result will not be what this field would really do";
        left.button("Run without these skills").on_hover_text(warning).clicked().then_some(())
    })
}

/// The one answer is to run it all the same.
fn not_the_same(ui: &Ui, cautions: &[String], browse: &mut Browse) -> Reply<()> {
    dialog::show(ui, "This race will differ from its source", vec2(600.0, 220.0), |ui| {
        lines(ui, cautions.iter().cloned(), 44.0);
        let [mut left, mut right] = footer(ui);
        if left.button(format!("{} Choose game data…", icon::OPEN)).clicked() {
            browse.game_data();
        }
        right.add(widgets::primary_button(format!("{} Run it anyway", icon::PLAY))).clicked().then_some(())
    })
}

#[derive(Clone, Copy)]
enum UseOfRunners {
    Race,
    Keep,
}

fn race_or_keep(ui: &Ui, roster: &Roster) -> Reply<UseOfRunners> {
    let question = "They can race now on the course of your current field, or wait in your stable.";
    let answers = [(UseOfRunners::Keep, "Add to the stable"), (UseOfRunners::Race, "Race them")];
    dialog::ask(ui, &format!("{} runners", roster.runners.len()), question, &answers)
}

fn notes(ui: &Ui, imported: &Imported) -> Reply<()> {
    dialog::show(ui, "Imported", vec2(600.0, 340.0), |ui| {
        ui.label(&imported.summary);
        lines(ui, imported.notes.iter().cloned(), 44.0);
        footer(ui)[1].add(widgets::primary_button("Done")).clicked().then_some(())
    })
}
