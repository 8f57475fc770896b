//! Panels show what the race's record holds, in its own rules' words, and no more.

use egui::Key;
use furlong::viewer::stage::{Egui, ShowRace};
use furlong::viewer::widgets::font;
use furlong::viewer::workspaces::watch::{Dock, Pane};
use furlong_engine::Channels;
use furlong_formats::{Card, Race, SkillBook};
use strum::VariantArray;

use super::{across, handicap, placed_lines, timeline};
use crate::harness::{Harness, demo_race};

#[test]
fn classic_panels_use_the_rules_own_terms() {
    let mut app = Harness::showing(handicap(1));
    app.seek(40.0);
    for term in ["Energy", "Tactic", "Form on the day", "Racing in a pack", "Stalker", "10-0", "9-11"] {
        assert!(app.sees(term), "{term}");
    }
    assert!(!app.sees("HP") && !app.sees("Position keep"));
}

#[test]
fn kana_and_signs_are_bundled_in_every_weight() {
    let app = Harness::new();
    for face in [font::text, font::bold, font::display] {
        for sign in "あんサクラヴー・◎○×☆♪★♡！ｽ".chars() {
            // A missing glyph is drawn as the same box whatever it is.
            let drawn = |sign: char| {
                let galley = app
                    .get::<Egui>()
                    .fonts_mut(|fonts| fonts.layout_no_wrap(sign.into(), face(13.0), egui::Color32::WHITE));
                galley.rows[0].glyphs[0].uv_rect
            };
            assert_ne!(drawn(sign), drawn('\u{10FFFD}'), "{sign}");
        }
    }
}

#[test]
fn a_missing_channel_is_shown_as_not_recorded() {
    let mut race = demo_race(1);
    race.timeline.channels = Channels::SKILLS;
    race.timeline.starters.iter_mut().for_each(|starter| starter.sums.clear());
    let mut app = Harness::showing(race);
    app.seek(40.0);
    assert!(
        app.sees("Target speed is not part of") && app.sees("target not recorded") && !app.sees("Base speed")
    );
    for (tab, notice) in [
        ("Stats", "How the stats were adjusted is not part of"),
        ("Skills", "Not recorded: what each skill did"),
        ("States", "Not recorded: position keep"),
        ("Sectionals", "running wide is not recorded"),
        ("Overlays", "Vision cone (not recorded)"),
    ] {
        app.click(tab);
        assert!(app.sees(notice), "{tab}");
    }
}

#[test]
fn a_sealed_broadcast_gives_nothing_away() {
    let whole = demo_race(1).timeline;
    let mut app = Harness::new();
    app.send(ShowRace::sealed(demo_race(1)));
    app.wait(3.0);
    app.press(Key::Space);
    app.press(Key::End);
    app.click_at(across(app.find("Play head"), 0.9));
    app.click_at(across(app.find("Speed chart"), 0.9));
    assert!((2.5..3.5).contains(&app.time()) && timeline(&app).outcome.is_none(), "{} s", app.time());
    assert!(app.sees("LIVE") && !app.sees("Finishes"));

    let later = whole.activations.iter().filter(|fired| fired.tick > timeline(&app).last_tick());
    let is_unseen = |skill: &u32| timeline(&app).activations.iter().all(|fired| fired.skill != *skill);
    let unfired: Vec<_> = later
        .map(|fired| fired.skill)
        .filter(is_unseen)
        .map(|skill| &whole.skill_labels[&skill].name)
        .collect();
    for tab in ["Commentary", "Skills", "HP", "Gap", "Lane", "States", "Sectionals", "Photo finish", "Result"]
    {
        app.click(tab);
        assert!(
            unfired.iter().all(|skill| !app.sees(skill)) && !app.sees("never fired") && !app.sees("wins"),
            "{tab}"
        );
    }
    assert!(!unfired.is_empty() && app.sees("No result yet") && app.sees("No photograph yet"));
    assert_eq!(placed_lines(&app), [""; 0]);
}

#[test]
fn every_panel_draws_a_lone_runner_in_a_small_window() {
    let mut card = Card::demo();
    card.runners.truncate(1);
    card.runners[0].gate = None;
    let mut app = Harness::showing(Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap());
    app.press(Key::V);
    for (zoom, time_s) in [(1.0, 0.0), (1.0, 60.0), (3.0, 60.0), (1.0, f32::INFINITY)] {
        app.get::<Egui>().set_zoom_factor(zoom);
        for &pane in &Pane::VARIANTS[1..] {
            app.get_mut::<Dock>().open(pane);
            app.seek(time_s);
            assert!(app.sees(&format!("Close {}", pane.title(card.rules))), "{pane:?}");
        }
    }
    assert!(app.sees("RESULT"));
}
