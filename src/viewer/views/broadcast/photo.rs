//! The line as a slit-scan camera saw it: each column of the picture is one moment.

use egui::{Align2, Color32, Painter, Rangef, Rect, Stroke, TextureHandle, pos2, vec2};
use furlong_analysis::margins::is_photo_finish;
use furlong_engine::Rules;

use crate::viewer::stage::Shown;
use crate::viewer::views::scene::slit_scan;
use crate::viewer::widgets::chart::{multiples, round_step};
use crate::viewer::widgets::{font, paint, palette};

const CAPTION_HEIGHT: f32 = 20.0;
const SCALE_HEIGHT: f32 = 15.0;
/// The film is stretched beyond this many pixels across, so that it is quick to make.
const WIDEST_FILM_PX: f32 = 2048.0;
const HAIRLINE: Color32 = palette::rgb(0xE0353B);

/// The last film made, and what it is of: the stage's generation, its size and its times.
type Developed = ((u64, [usize; 2], Rangef), TextureHandle);

/// The times that fill a film of this shape with figures of their true proportions, once they have passed.
fn exposure(shown: &Shown, aspect: f32) -> Option<Rangef> {
    let stage = &shown.stage;
    let winner = shown.facts.finishers.first()?;
    let won_s = winner.time as f32;
    let (length_m, film_height_m) =
        if stage.timeline().rules == Rules::Uma { (1.3, 3.4) } else { (3.0, 4.4) };
    let speed_mps = stage.pose(winner.runner, won_s).speed_mps.max(1.0);
    let true_s = aspect * film_height_m / speed_mps;
    // It is squeezed, up to a point, to get the second in.
    let second_s = shown.facts.finishers.get(1).map_or(0.0, |second| (second.time - winner.time) as f32);
    let span_s = ((second_s + length_m / speed_mps) * 1.2).clamp(true_s, 2.0 * true_s);
    let ahead_s = span_s * 0.1 + (span_s * 0.8 - second_s - length_m / speed_mps).clamp(0.0, 1.0 / speed_mps);
    Some(Rangef::new(won_s - ahead_s, won_s - ahead_s + span_s))
        .filter(|times_s| times_s.max <= stage.duration())
}

/// Draws the film under the verdict and over its time scale. Returns the times that it covers.
pub fn paint_photo(painter: &Painter, rect: Rect, shown: &Shown) -> Option<Rangef> {
    let film = Rect::from_min_max(rect.min + vec2(0.0, CAPTION_HEIGHT), rect.max - vec2(0.0, SCALE_HEIGHT));
    let times_s = exposure(shown, film.aspect_ratio()).filter(|_| film.size().min_elem() >= 8.0)?;
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    painter.image(develop(painter.ctx(), shown, film, times_s).id(), film, whole, Color32::WHITE);
    let x = |time_s: f32| egui::remap(time_s, times_s.flip(), film.x_range());

    let timeline = shown.stage.timeline();
    let finishers = &shown.facts.finishers;
    let mut chips: Vec<Rect> = Vec::new();
    for finisher in finishers.iter().take_while(|finisher| times_s.contains(finisher.time as f32)) {
        let x = x(finisher.time as f32);
        painter.vline(x, film.y_range(), Stroke::new(1.0, HAIRLINE));
        let mut places = (0..4)
            .map(|row| Rect::from_min_size(pos2(x, film.top() + 2.0 + row as f32 * 17.0), vec2(18.0, 16.0)));
        if let Some(chip) = places
            .find(|chip| film.contains_rect(*chip) && chips.iter().all(|other| !other.intersects(*chip)))
        {
            painter.rect_filled(chip.expand(1.0), 4.0, palette::BACKDROP);
            paint::chip(painter, chip, timeline.starters[finisher.runner].gate, timeline.starters.len());
            chips.push(chip);
        }
    }
    // The scale counts from the winner, so that the board's is the only time of the race on show.
    let won_s = finishers[0].time as f32;
    for behind_s in multiples(
        Rangef::new(times_s.min - won_s, times_s.max - won_s),
        round_step(times_s.span() * 60.0 / film.width()).max(0.01),
    ) {
        let time_s = won_s + behind_s;
        painter.vline(x(time_s), film.bottom() - 5.0..=film.bottom(), Stroke::new(1.0, palette::BACKDROP));
        if film.x_range().shrink(20.0).contains(x(time_s)) {
            painter.text(
                pos2(x(time_s), film.bottom() + 2.0),
                Align2::CENTER_TOP,
                format!("{behind_s:+.2} s"),
                font::text(10.0),
                palette::TEXT_DIM,
            );
        }
    }

    let name = |place: usize| &timeline.starters[finishers[place].runner].name;
    let verdict = match finishers.get(1).and_then(|second| Some((second, second.margin?))) {
        Some((second, margin)) if is_photo_finish(finishers) => {
            format!("{} by {} ({:.1} cm) from {}", name(0), margin.spoken(), second.gap_m * 100.0, name(1))
        }
        Some((second, margin)) => {
            format!("{} by {} ({:.2} m) from {}", name(0), margin.spoken(), second.gap_m, name(1))
        }
        None => name(0).clone(),
    };
    paint::fitted(
        painter,
        rect.min + vec2(2.0, 8.0),
        Align2::LEFT_CENTER,
        verdict,
        font::bold(12.0),
        palette::TEXT,
        rect.width() - 4.0,
    );
    Some(times_s)
}

/// The film, made again only when its subject or size changes.
fn develop(context: &egui::Context, shown: &Shown, film: Rect, times_s: Rangef) -> TextureHandle {
    let pixels = film.size() * context.pixels_per_point().min(WIDEST_FILM_PX / film.width());
    let subject = (shown.stage.generation(), [pixels.x, pixels.y].map(|side| side.ceil() as usize), times_s);
    // The panel and the broadcast may both be showing one.
    let id = egui::Id::new("films");
    let mut films: Vec<Developed> = context.data(|data| data.get_temp(id)).unwrap_or_default();
    if let Some((_, texture)) = films.iter().find(|film| film.0 == subject) {
        return texture.clone();
    }
    let image = slit_scan(&shown.stage, &shown.looks.0, times_s.min, times_s.max, subject.1);
    let texture = context.load_texture("photo finish", image, egui::TextureOptions::LINEAR);
    films.insert(0, (subject, texture.clone()));
    films.truncate(2);
    context.data_mut(|data| data.insert_temp(id, films));
    texture
}
