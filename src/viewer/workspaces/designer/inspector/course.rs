//! The venue as a whole, and the races on it.

use egui::{TextEdit, Ui};
use furlong_analysis::words::capitalised;
use furlong_engine::units::COURSE_WIDTH;
use furlong_engine::{Stat, Surface};
use furlong_track::{Decimal, Edit, Form, Hand, VenueRace};
use strum::VariantArray;

use super::{field, metres_row, row};
use crate::viewer::widgets::{self, controls, icon, words};
use crate::viewer::workspaces::designer::Session;

pub fn show(ui: &mut Ui, session: &mut Session) {
    venue(ui, session);
    ui.separator();
    races(ui, session);
    race(ui, session);
}

fn venue(ui: &mut Ui, session: &mut Session) {
    let mut name = session.venue().name.clone();
    widgets::font::prepare(ui.ctx(), &name);
    if row(ui, "Name", |ui| ui.add(TextEdit::singleline(&mut name).char_limit(40).desired_width(170.0)))
        .changed()
    {
        session.change("name", |venue| venue.name = name);
    }
    let mut hand = session.venue().hand;
    if row(ui, "Hand", |ui| widgets::segmented(ui, &mut hand, [(Hand::Left, "Left"), (Hand::Right, "Right")]))
    {
        session.change("hand", |venue| venue.hand = hand);
    }
    let track = session.track().clone();
    let way = track.locate(track.distance_m()).0;
    let ground = track.finishing_way();
    let mut surface = ground.surface;
    let surfaces = Surface::VARIANTS.iter().map(|&surface| (surface, words::label(surface)));
    if row(ui, "Surface", |ui| widgets::segmented(ui, &mut surface, surfaces)) {
        session.edit(Edit::SetGround { way, surface, width: ground.width });
    }
    if let Some(metres) =
        row(ui, "Width", |ui| field(ui, "Width in metres", ground.width_m().into(), 1, " m"))
    {
        let width = Decimal::nearest((metres / COURSE_WIDTH.to_num::<f64>()).clamp(0.5, 4.0));
        session.adjust("width", Edit::SetGround { way, surface, width });
    }
    if let Some(metres) =
        metres_row(ui, "Finish, from the last bend", "Post from the last bend", ground.home_straight())
    {
        let metres = metres - session.base("post").ways[way].home_straight();
        session.adjust("post", Edit::MovePost { metres });
    }
    let mut tight = ground.tight;
    if row(ui, "Tight track, for skills", |ui| {
        widgets::segmented(ui, &mut tight, [(false, "No"), (true, "Yes")])
    }) {
        session.change("tight", |venue| venue.ways[way].tight = tight);
    }
}

fn races(ui: &mut Ui, session: &mut Session) {
    let chosen = session.race().0;
    let venue = session.venue().clone();
    let name = |race: usize| format!("{} m {}", venue.races[race].distance, venue.races[race].on);
    row(ui, "Race", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if widgets::icon_button(ui, icon::ADD, "Add a race").clicked() {
            let model = &venue.races[chosen];
            let is_free = |metres: &i32| venue.races.iter().all(|race| race.distance != *metres);
            let longest =
                venue.way_index(&model.on).map(|way| &venue.ways[way]).filter(|way| way.lap().is_none());
            let distances =
                (4..=longest.map_or(6000, |way| way.length()) / 100).map(|hundreds| hundreds * 100);
            let distance =
                distances.filter(is_free).min_by_key(|metres| (metres - model.distance + 200).abs());
            let added =
                VenueRace { distance: distance.unwrap_or(400), on: model.on.clone(), ..VenueRace::default() };
            session.change("add race", |venue| venue.races.push(added));
            session.choose_race(venue.races.len());
        }
        if venue.races.len() > 1 && widgets::icon_button(ui, icon::BIN, "Remove this race").clicked() {
            session.change("remove race", |venue| drop(venue.races.remove(chosen)));
        }
        if let Some(race) = controls::menu(ui, "race", 130.0, chosen, 0..venue.races.len(), name) {
            session.choose_race(race);
        }
    });
}

fn race(ui: &mut Ui, session: &mut Session) {
    let index = session.race().0;
    let race = session.race().1.clone();
    let venue = session.venue().clone();
    if let Some(metres) = metres_row(ui, "Distance", "Distance in metres", race.distance) {
        session.adjust("distance", Edit::SetDistance { race: index, metres });
    }
    let current = race.from.as_deref().and_then(|from| venue.way_index(from));
    let is_start = |way: &usize| match &venue.ways[*way].form {
        Form::Chute { joins, .. } => {
            venue.way_index(joins) == venue.way_index(&race.on) || current == Some(*way)
        }
        // The loop of every lap but the last.
        Form::Loop { inset, .. } => {
            let finish = session.track().finishing_way();
            let shares_post =
                matches!(finish.form, Form::Loop { inset: own, lap } if own == *inset && lap < race.distance);
            current == Some(*way) || (shares_post && venue.way_index(&race.on) != Some(*way))
        }
        Form::Open { .. } => current == Some(*way),
    };
    let starts = [None].into_iter().chain((0..venue.ways.len()).filter(is_start).map(Some));
    let name = |from: Option<usize>| capitalised(from.map_or(&race.on, |way| &venue.ways[way].name));
    if let Some(from) = row(ui, "Starts on", |ui| controls::menu(ui, "start", 150.0, current, starts, name)) {
        session.edit(Edit::SetStart { race: index, from });
    }
    if (venue.race_surface(&race) == Surface::Dirt || race.turf_start.is_some())
        && let Some(metres) =
            metres_row(ui, "Starts on turf for", "Turf at the start", race.turf_start.unwrap_or(0))
    {
        let metres = Some(metres.min(race.distance)).filter(|&metres| metres > 0);
        session.change("turf start", |venue| venue.races[index].turf_start = metres);
    }
    ui.add_space(4.0);
    widgets::section(ui, "Threshold stats");
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 5.0);
        for &stat in Stat::VARIANTS {
            let is_on = race.stats.contains(&stat);
            if ui.add(egui::Button::new(words::label(stat)).selected(is_on)).clicked() {
                let stays = |other: &Stat| race.stats.contains(other) != (*other == stat);
                let stats = Stat::VARIANTS.iter().copied().filter(stays).collect();
                session.change(stat, |venue| venue.races[index].stats = stats);
            }
        }
    });
    ui.add_space(4.0);
    if let Some(file) = &session.file {
        let pick = if index == 0 { String::new() } else { format!("#{}", venue.race_id(&race)) };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        widgets::hint(ui, format!("A race card beside its file calls it \"{name}{pick}\"."));
    }
}
