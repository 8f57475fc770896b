//! Every course, by venue, with a plan of the one under the pointer.

use egui::{Button, RichText, Ui, vec2};
use furlong_engine::{Course, Surface, Turn};
use furlong_track::{Catalogue, Entry, Track};

use super::course_map::course_map;
use super::dialog::{self, Reply};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, page, words};

pub struct CoursePicker {
    catalogue: Catalogue,
    query: String,
    preview: Option<Track>,
}

impl CoursePicker {
    pub fn new(catalogue: Catalogue, current: Option<&Track>) -> Self {
        Self { catalogue, query: String::new(), preview: current.cloned() }
    }

    /// The answer is a course's id.
    pub fn show(&mut self, ui: &Ui, current: &str) -> Reply<String> {
        dialog::show(ui, "Choose a course", vec2(1040.0, 640.0), |ui| {
            let search = page::search(ui, &mut self.query, "Venue, surface, distance or id", 280.0);
            let [list, side] = page::split(ui.available_rect_before_wrap(), [2.3, 1.0], 16.0);
            let picked = page::scroll(&mut page::within(ui, list), "courses", |ui| self.venues(ui, current));
            if let Some(track) = &self.preview {
                widgets::card(&mut page::within(ui, side), |ui| {
                    course_summary(ui, track, 220.0);
                    figures(ui, track);
                });
            }
            let matches = self.matches();
            let only = matches.first().filter(|_| matches.len() == 1 && page::is_entered(&search));
            picked.or(only.map(|entry| entry.id.clone()))
        })
    }

    fn matches(&self) -> Vec<&Entry> {
        let is_wanted = |entry: &&Entry| {
            let text = format!("{} {} {}", entry.name, entry.id, entry.japanese_name().unwrap_or_default());
            page::matches(&text, &self.query)
        };
        let mut entries: Vec<&Entry> = self.catalogue.entries().iter().filter(is_wanted).collect();
        entries.sort_by_key(|entry| (&entry.venue.name, entry.surface, entry.distance_m));
        entries
    }

    fn venues(&mut self, ui: &mut Ui, current: &str) -> Option<String> {
        let entries = self.matches();
        if entries.is_empty() {
            widgets::empty(ui, "No course matches", "Try a venue's name, or a distance such as 2400.");
        }
        let mut picked = None;
        let mut hovered = None;
        for races in entries.chunk_by(|a, b| a.venue.name == b.venue.name) {
            ui.label(widgets::bold(&races[0].venue.name));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
                for entry in races {
                    let ground = if entry.surface == Surface::Dirt { DIRT } else { TURF };
                    let name =
                        entry.name.strip_prefix(entry.venue.name.as_str()).unwrap_or(&entry.name).trim();
                    let (fill, ink) =
                        if entry.id == current { (ACCENT, ON_ACCENT) } else { (tint(ground, 0.28), TEXT) };
                    let button = ui.add(Button::new(RichText::new(name).size(12.0).color(ink)).fill(fill));
                    if button.hovered()
                        && self.preview.as_ref().is_none_or(|track| track.course.id != entry.id)
                    {
                        hovered = entry.track().ok();
                    }
                    if button.clicked() {
                        picked = Some(entry.id.clone());
                    }
                }
            });
            ui.add_space(4.0);
        }
        self.preview = hovered.or(self.preview.take());
        picked
    }
}

/// The chosen course, with the way to change it.
#[derive(Default)]
pub struct CourseCard(Option<CoursePicker>);

impl CourseCard {
    /// `course` is as a card names it, and `track` is what that name leads to.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        course: &mut String,
        track: Option<&Track>,
        map_height: f32,
        catalogue: impl FnOnce() -> Catalogue,
    ) {
        widgets::card(ui, |ui| {
            match track {
                Some(track) => course_summary(ui, track, map_height),
                None => _ = ui.label(widgets::bold(&*course)),
            }
            if page::wide(ui, Button::new("Change course")).clicked() {
                self.0 = Some(CoursePicker::new(catalogue(), track));
            }
        });
        let current = track.map_or("", |track| &track.course.id);
        if let Some(id) = dialog::until_reply(&mut self.0, |picker| picker.show(ui, current)) {
            *course = id;
        }
    }
}

fn figures(ui: &mut Ui, track: &Track) {
    let figures = track.figures();

    ui.add_space(8.0);
    egui::Grid::new("figures").min_col_width(ui.available_width() / 2.0 - 8.0).spacing(vec2(8.0, 14.0)).show(
        ui,
        |ui| {
            widgets::figure(ui, "Lap", words::metres(figures.lap_m), TEXT);
            widgets::figure(ui, "Home straight", words::metres(Some(figures.home_straight_m)), TEXT);
            ui.end_row();
            widgets::figure(ui, "Tightest bend", words::metres(figures.tightest_radius_m), TEXT);
            widgets::figure(ui, "Rise and fall", format!("{:.1} m", figures.height_range_m), TEXT);
        },
    );
}

/// A course's name, plan and character.
fn course_summary(ui: &mut Ui, track: &Track, map_height: f32) {
    let Course { name, surface, turn, threshold_stats, .. } = &track.course;
    ui.add(egui::Label::new(RichText::new(name).font(widgets::font::display(18.0))).truncate());
    let (_, plan) = ui.allocate_space(vec2(ui.available_width(), map_height));
    course_map(ui.painter(), plan, track);
    let hand = match turn {
        Turn::Left => "Left-handed",
        Turn::Right => "Right-handed",
        Turn::StraightLeft | Turn::StraightRight => "Straight",
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        widgets::pill(ui, &words::label(surface), if *surface == Surface::Dirt { DIRT } else { TURF });
        widgets::pill(ui, &words::label(track.course.distance_type()), INFO);
        widgets::pill(ui, hand, TEXT_DIM);
        for stat in threshold_stats {
            widgets::pill(ui, &format!("Rewards {stat}"), ACCENT);
        }
    });
}
