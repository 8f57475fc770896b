//! Verifying the race on show, against whatever its host published.

use egui::{Label, RichText, TextEdit, Ui, vec2};
use furlong_analysis::words::capitalised;
use furlong_engine::Digest;
use furlong_formats::replay::{Check, Part, Published, Verdict, Verification, verify};

use crate::viewer::stage::Stage;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, font, page, words};

const FIELDS: [&str; 4] =
    ["Published fingerprint", "Published lock", "Public value", "Published result hash"];

/// In the order of a verification's checks.
const PARTS: [(Part, &str); 6] = [
    (Part::Fingerprint, "The revealed seed is the one that the host committed to"),
    (Part::Lock, "The field, the course and the purse are those that were frozen"),
    (Part::Seed, "All luck comes from the seed, the lock and the public value"),
    (Part::Gates, "Every runner is where the draw put her"),
    (Part::Frames, "A re-run gives every frame, event and skill"),
    (Part::Result, "A re-run gives the places, the times and the result hash"),
];

#[derive(Default)]
pub struct Verifier {
    typed: [String; FIELDS.len()],
    /// With the stage's generation that it is about.
    verdict: Option<(u64, Verification)>,
}

impl Verifier {
    fn published(&self) -> Result<Published, String> {
        let given = |index: usize| Some(self.typed[index].trim()).filter(|text| !text.is_empty());
        let hash = |index: usize| {
            let problem = |_| {
                format!("The {} is not a hash: one has 64 hexadecimal digits.", FIELDS[index].to_lowercase())
            };
            given(index).map(str::parse::<Digest>).transpose().map_err(problem)
        };
        Ok(Published {
            fingerprint: hash(0)?,
            lock: hash(1)?,
            public: given(2).map(str::to_owned),
            result: hash(3)?,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, stage: &Stage) {
        self.verdict.take_if(|(generation, _)| *generation != stage.generation());
        let [mut left, mut right] = page::line(ui, 30.0);
        widgets::heading(&mut left, "Verify");
        let published = self.published();
        let button = right.add_enabled(
            stage.race().is_some() && published.is_ok(),
            widgets::primary_button("Verify the race on show"),
        );
        if let (true, Some(race), Ok(published)) = (button.clicked(), stage.race(), &published) {
            self.verdict = Some((stage.generation(), verify(race, published)));
        }
        let (message, colour) = match (&published, &self.verdict) {
            (Err(problem), _) => (problem.clone(), BAD),
            (_, Some((_, found))) if found.verified => (format!("Verified: {}.", found.summary()), GOOD),
            (_, Some((_, found))) => (format!("Not verified: {}.", found.summary()), BAD),
            _ if stage.is_sealed() => ("A sealed race can be verified once it has been shown.".to_owned(), TEXT_DIM),
            _ => ("Open any replay, paste in what its host published beforehand, if anything, and run it again.".to_owned(), TEXT_DIM),
        };
        let (from, to) = (left.min_rect().right_center() + egui::vec2(14.0, 1.0), button.rect.left() - 12.0);
        widgets::paint::fitted(
            ui.painter(),
            from,
            egui::Align2::LEFT_CENTER,
            message,
            font::text(13.0),
            colour,
            to - from.x,
        );

        let (_, line) = ui.allocate_space(vec2(ui.available_width(), 30.0));
        for ((cell, text), name) in
            page::split(line, [1.0; 4], 8.0).into_iter().zip(&mut self.typed).zip(FIELDS)
        {
            let field = TextEdit::singleline(text)
                .hint_text(name)
                .id_salt(name)
                .margin(7)
                .desired_width(f32::INFINITY);
            if page::within(ui, cell).add(field).changed() {
                self.verdict = None;
            }
        }
        let cells = page::split(ui.available_rect_before_wrap(), [1.0; PARTS.len()], 8.0);
        for (index, (cell, (part, claim))) in cells.into_iter().zip(PARTS).enumerate() {
            tile(ui, cell, part, claim, self.verdict.as_ref().map(|(_, found)| &found.checks[index]));
        }
    }
}

/// Until it has been checked, a part says what it claims.
fn tile(ui: &mut Ui, rect: egui::Rect, part: Part, claim: &str, check: Option<&Check>) {
    let verdict = check.map(|check| match check.verdict {
        Verdict::Passed => ("Matches", GOOD),
        Verdict::Failed => ("Failed", BAD),
        Verdict::Unchecked => ("Not checked", WARNING),
        Verdict::NotSealed => ("Not sealed", TEXT_FAINT),
    });
    ui.painter().rect_filled(rect, 8.0, verdict.map_or(CARD, |(_, colour)| tint(colour, 0.12)));
    let ui = &mut page::within(ui, rect.shrink(9.0));
    ui.shrink_clip_rect(rect.shrink(3.0));
    let [mut left, mut right] = page::line(ui, 18.0);
    left.label(RichText::new(words::label(part)).font(font::bold(14.0)));
    if let Some((word, colour)) = verdict {
        widgets::pill(&mut right, word, colour);
    }
    let detail = check.map_or(claim, |check| &check.detail);
    let is_hash = detail.get(..64).is_some_and(|start| start.parse::<Digest>().is_ok());
    let detail = if is_hash { detail.to_owned() } else { capitalised(detail) };
    ui.add(Label::new(RichText::new(&detail).size(11.0).color(TEXT_DIM)).wrap()).on_hover_text(detail);
}
