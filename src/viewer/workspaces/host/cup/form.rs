//! The terms of a new cup. The rules, the first course and a trial's field are those under Set up.

use egui::{DragValue, Ui, vec2};
use furlong_engine::{MAX_RUNNERS, Rules};
use furlong_formats::cup::{
    Cap, Fixture, Format, Limits, MAX_ENTRANTS, MAX_ROUNDS, MAX_TEAM, NAME_CHARACTERS, Scoring, Terms,
    USUAL_POINTS,
};
use furlong_formats::{Card, Courses, Error, SkillBook, SkillRef};
use strum::VariantArray;

use crate::viewer::stage::{LockedDraft, Notices};
use crate::viewer::widgets::controls::{amount, named, word_menu};
use crate::viewer::widgets::dialog;
use crate::viewer::widgets::editor::{Scope, SkillPicker};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Highlight, Row};
use crate::viewer::widgets::{self, CoursePicker, course_map, icon, page, words};
use crate::viewer::workspaces::host::parts::{self, main_button, side_button};

pub struct Form {
    name: String,
    format: Format,
    field_size: u32,
    /// Only for the preview.
    turnout: u32,
    limits: Limits,
    /// As typed.
    points: String,
    purse: Option<u64>,
    /// Until the host changes them, the course and the day follow Set up.
    fixtures: Option<Vec<Fixture>>,
    course_picker: Option<CoursePicker>,
    skill_picker: Option<SkillPicker>,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            name: String::new(),
            format: Format::Heats,
            field_size: 9,
            turnout: 24,
            limits: Limits::default(),
            points: USUAL_POINTS.map(|points| points.to_string()).join(", "),
            purse: None,
            fixtures: None,
            course_picker: None,
            skill_picker: None,
        }
    }
}

impl Form {
    /// Gives the terms once the host opens the cup.
    pub fn show(&mut self, ui: &mut Ui, locked: &LockedDraft, notices: &mut Notices) -> Option<Terms> {
        let card = &locked.card;
        let [mut left, mut middle, mut right] = page::panes(ui, [1.1, 1.1, 1.0]);
        let own = locked.track.clone().map(|track| Fixture { track, conditions: card.conditions() });
        let mut fixtures = self.fixtures.clone().unwrap_or_else(|| own.into_iter().collect());
        if page::scroll(&mut middle, "courses", |ui| self.courses(ui, &mut fixtures, locked, notices)) {
            self.fixtures = Some(fixtures.clone());
        }
        page::scroll(&mut left, "kind", |ui| {
            self.kind(ui, card);
            if let Some(terms) =
                self.terms(card, fixtures.clone(), &locked.book).ok().filter(|_| !fixtures.is_empty())
            {
                self.preview(ui, &terms);
            }
        });
        let room = right.available_rect_before_wrap();
        let (above, below) = room.split_top_bottom_at_y(room.bottom() - 64.0);
        page::scroll(&mut page::within(&mut right, above), "limits", |ui| {
            self.limits(ui, locked, fixtures.first(), notices);
        });
        let ui = &mut page::within(&mut right, below);
        let lack =
            [(self.name.trim().is_empty(), "Give the cup a name."), (fixtures.is_empty(), "Add a course.")];
        let lack = lack.into_iter().find_map(|(is_lacking, words)| is_lacking.then_some(words));
        widgets::hint(ui, lack.unwrap_or("The terms cannot change once it is open."));
        let is_opened =
            ui.add_enabled_ui(lack.is_none(), |ui| main_button(ui, icon::FLAG, "Open the cup")).inner;
        is_opened.then(|| notices.report(self.terms(card, fixtures, &locked.book))).flatten()
    }

    fn terms(&self, card: &Card, fixtures: Vec<Fixture>, book: &SkillBook) -> Result<Terms, Error> {
        let points = self.points.split([',', ' ']).filter(|word| !word.is_empty()).map(str::parse);
        let scoring = match self.purse {
            Some(purse) => Scoring::Purse(purse),
            None => Scoring::Points(points.collect::<Result<_, _>>().map_err(|_| {
                Error::invalid("Write the points as whole numbers, the winner's first, such as 10, 6, 4.")
            })?),
        };
        let mut limits = self.limits.clone();
        limits.caps.retain(|cap, _| cap.applies(card.rules));
        limits.barred.retain(|_, _| card.rules == Rules::Uma);
        let field_size = (self.field_size as usize).max(2 * limits.team_size);
        Ok(Terms {
            fixtures,
            field_size,
            limits,
            scoring,
            ..Terms::new(&self.name, self.format, card, book)?
        })
    }

    fn kind(&mut self, ui: &mut Ui, card: &Card) {
        parts::title(ui, "The cup");
        parts::text_line(ui, &mut self.name, "Its name, such as Spring Cup", NAME_CHARACTERS);
        let field = format!("Each runs against the {} under Set up, with the same luck", card.runners.len());
        for (format, title, detail) in [
            (Format::Heats, "Heats into a final", "The best of each heat go on, until one race holds them"),
            (Format::League, "League", "Everybody races on every course, and scores add up"),
            (Format::Trial, "Time trial", &field),
        ] {
            let row = Row::button(ui, 48.0, title, Highlight::when(self.format == format));
            row.rest().after(4.0).name_over(title, detail);
            self.format = if row.clicked() { format } else { self.format };
        }
        ui.add_space(4.0);
        let teams = (1..=MAX_TEAM)
            .map(|size| (size, if size == 1 { "One runner".to_owned() } else { format!("Team of {size}") }));
        named(ui, "Entries", |ui| widgets::segmented(ui, &mut self.limits.team_size, teams));
        if self.format != Format::Trial {
            let least = 2 * self.limits.team_size as u32;
            self.field_size = self.field_size.max(least);
            named(ui, "Field", |ui| {
                self.field_size =
                    amount(ui, self.field_size, least..=MAX_RUNNERS as u32, 0.05).unwrap_or(self.field_size);
                widgets::hint(ui, "runners a race at most");
            });
        }
        let purse = self.purse.or(card.purse).unwrap_or(100_000);
        named(ui, "Stakes", |ui| {
            widgets::segmented(ui, &mut self.purse, [(None, "Points"), (Some(purse), "A purse")]);
            match &mut self.purse {
                Some(purse) => ui.add(DragValue::new(purse).speed(100)),
                None => ui.add(egui::TextEdit::singleline(&mut self.points).desired_width(f32::INFINITY)),
            }
        });
        let server = if card.rules == Rules::Uma {
            format!(", {} server", words::label(card.era))
        } else {
            String::new()
        };
        named(ui, "Rules", |ui| {
            widgets::hint(ui, format!("{}{server}, as under Set up", words::label(card.rules)))
        });
    }

    /// The rounds that a turnout would take.
    fn preview(&mut self, ui: &mut Ui, terms: &Terms) {
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            widgets::section(ui, "How it would run with");
            self.turnout = amount(ui, self.turnout, 2..=MAX_ENTRANTS as u32, 0.2).unwrap_or(self.turnout);
            widgets::section(ui, "entrants");
        });
        for round in terms.schedule(self.turnout as usize) {
            let title = format!("{}: {}", round.name, round.fixture.track.course.name);
            Row::card(ui, 42.0).rest().after(4.0).name_over(&title, &round.words());
        }
    }

    /// Returns whether the host changed them.
    fn courses(
        &mut self,
        ui: &mut Ui,
        fixtures: &mut Vec<Fixture>,
        LockedDraft { card, book, .. }: &LockedDraft,
        notices: &mut Notices,
    ) -> bool {
        parts::title(ui, "Courses");
        widgets::hint(
            ui,
            match self.format {
                Format::Heats => "The final is on the last, and the heats on those before it.",
                Format::League | Format::Trial => "Each is one round.",
            },
        );
        let state =
            |fixtures: &[Fixture]| fixtures.iter().map(|fixture| fixture.conditions).collect::<Vec<_>>();
        let before = state(fixtures);
        let mut index = 0;
        fixtures.retain_mut(|fixture| {
            index += 1;
            ui.push_id(index, |ui| fixture_card(ui, fixture)).inner
        });
        if fixtures.len() < MAX_ROUNDS && side_button(ui, icon::ADD, "Add a course") {
            self.course_picker =
                Some(CoursePicker::new(Courses::load(book.home(), card.era).catalogue, None));
        }
        if let Some(course) = dialog::until_reply(&mut self.course_picker, |picker| picker.show(ui, "")) {
            fixtures.extend(notices.report(Fixture::of(&Card { course, ..card.clone() }, book)));
        }
        state(fixtures) != before
    }

    fn limits(&mut self, ui: &mut Ui, locked: &LockedDraft, first: Option<&Fixture>, notices: &mut Notices) {
        let card = &locked.card;
        parts::title(ui, "Limits");
        widgets::hint(ui, "An entry that breaks one is refused, with the reason.");
        for &cap in Cap::VARIANTS.iter().filter(|cap| cap.applies(card.rules)) {
            let usual = match (cap, card.rules) {
                (Cap::Skills, _) => 12,
                (Cap::Total, Rules::Uma) => 4500,
                (Cap::Total, Rules::Classic) => 300,
                (_, Rules::Uma) => 1200,
                (_, Rules::Classic) => 100,
            };
            let name = match cap {
                Cap::Stat => "every stat".to_owned(),
                Cap::Total => "the total of her stats".to_owned(),
                Cap::Skills => "the number of her skills".to_owned(),
                _ => cap.to_string(),
            };
            let mut most = self.limits.caps.remove(&cap);
            let [mut left, mut right] = page::line(ui, 22.0);
            let mut is_capped = most.is_some();
            left.checkbox(&mut is_capped, format!("Cap {name}"));
            most = is_capped.then(|| most.unwrap_or(usual));
            self.limits
                .caps
                .extend(most.map(|most| (cap, amount(&mut right, most, 0..=15_000, 1.0).unwrap_or(most))));
        }
        if let (Rules::Uma, Some(fixture)) = (card.rules, first) {
            self.barred(ui, Scope::on(card, &fixture.track.course, &locked.book), notices);
        }
    }

    fn barred(&mut self, ui: &mut Ui, scope: Scope, notices: &mut Notices) {
        ui.add_space(6.0);
        widgets::section(ui, "Barred skills");
        ui.horizontal_wrapped(|ui| {
            self.limits.barred.retain(|_, name| !ui.button(format!("{name}  {}", icon::CLOSE)).clicked())
        });
        if side_button(ui, icon::ADD, "Bar a skill") {
            self.skill_picker = Some(SkillPicker::default());
        }
        let is_barred = |id| self.limits.barred.contains_key(&id);
        if let Some(id) = SkillPicker::toggled(&mut self.skill_picker, ui, "Skills to bar", scope, is_barred)
            && self.limits.barred.remove(&id).is_none()
        {
            notices.report(self.limits.bar(&SkillRef::Id(id), scope.book));
        }
    }
}

/// Returns whether it is kept.
fn fixture_card(ui: &mut Ui, fixture: &mut Fixture) -> bool {
    let mut row = Row::card(ui, 76.0);
    course_map(&row.painter.clone(), row.left(96.0).rect.shrink2(vec2(0.0, 6.0)), &fixture.track);
    let corner = &mut page::within(ui, row.right(22.0).rect.shrink2(vec2(0.0, 6.0)));
    let is_removed = widgets::quiet_button(corner, icon::CLOSE, "Remove this course").clicked();
    let ui = &mut page::within(ui, row.rest.shrink2(vec2(0.0, 10.0)));
    ui.add(egui::Label::new(widgets::bold(&fixture.track.course.name).color(TEXT)).truncate());
    ui.horizontal(|ui| {
        word_menu(ui, "ground", 80.0, &mut fixture.conditions.ground);
        word_menu(ui, "weather", 80.0, &mut fixture.conditions.weather);
    });
    !is_removed
}
