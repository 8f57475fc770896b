//! The export's own frames in the dialog, drawn by the code that will save them.

use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::Duration;

use egui::{Align2, Color32, Rect, Sense, Stroke, TextureHandle, TextureOptions, Ui, pos2};
use image::RgbaImage;

use crate::viewer::export::poster::for_egui;
use crate::viewer::export::reel::Frame;
use crate::viewer::export::{Composition, Contents, Output, Reel, Size};
use crate::viewer::shell::{Offscreen, Screen};
use crate::viewer::stage::{JobSlot, Jobs, Launch};
use crate::viewer::staging::graphics::safe_area;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, font, icon, page, palette};

/// A larger export is previewed at this many pixels on its longer side, with the same layout.
const LONGEST_SIDE_PX: f32 = 1920.0;

#[derive(Clone, PartialEq)]
struct Wanted {
    composition: Composition,
    size: Size,
    frame: Frame,
    /// The picture comes back no larger than this, in pixels.
    room_px: egui::Vec2,
}

type Picture = anyhow::Result<RgbaImage>;

pub(super) struct Preview {
    /// To the thread that holds the copy of the app.
    requests: Option<mpsc::Sender<(Wanted, mpsc::Sender<Picture>)>>,
    worker: Option<JoinHandle<()>>,
    asked: Option<Wanted>,
    drawing: JobSlot<Option<Picture>>,
    shown: Result<Option<TextureHandle>, String>,
    /// Seconds into the clip.
    at_s: f32,
    is_playing: bool,
}

impl Preview {
    pub fn new(launch: Launch) -> Self {
        let (requests, inbox) = mpsc::channel::<(Wanted, mpsc::Sender<Picture>)>();
        let worker = std::thread::spawn(move || {
            let mut app = None;
            // Nobody is waiting only once the dialog has closed.
            inbox.into_iter().for_each(|(wanted, reply)| _ = reply.send(wanted.draw(&mut app, &launch)));
        });
        Self {
            requests: Some(requests),
            worker: Some(worker),
            asked: None,
            drawing: JobSlot::default(),
            shown: Ok(None),
            at_s: 0.0,
            is_playing: false,
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        composition: &Composition,
        reel: &Reel,
        output: &Output,
        jobs: &Jobs,
    ) {
        let size = output.frame_size();
        let (well, _) = ui.allocate_exact_size(ui.available_size() - egui::vec2(0.0, 34.0), Sense::hover());
        let [mut controls, _] = page::line(ui, 26.0);
        if reel.count() > 1 {
            self.transport(&mut controls, reel.count() as f32 / output.fps as f32);
        }
        let rect = fitted(egui::vec2(size.width as f32, size.height as f32), well);
        if let Some(&frame) = reel.frames.get((self.at_s * output.fps as f32) as usize).or(reel.frames.last())
        {
            let room_px = rect.size() * ui.pixels_per_point();
            self.keep_up(ui, Wanted { composition: composition.clone(), size, frame, room_px }, jobs);
        }
        let painter = ui.painter();
        painter.rect_filled(well, 6.0, palette::BACKDROP);
        match &self.shown {
            Ok(Some(texture)) => egui::Image::new(texture).paint_at(ui, fitted(texture.size_vec2(), rect)),
            Ok(None) => {
                _ = Cell::new(painter, well).centred().write(
                    "Drawing the preview…",
                    font::text(13.0),
                    palette::TEXT_DIM,
                )
            }
            Err(problem) => page::problem(&mut page::within(ui, well.shrink(12.0)), problem),
        }
        if composition.contents == Contents::Picture && self.shown.as_ref().is_ok_and(Option::is_some) {
            paint_safe_area(ui, rect, size);
        }
    }

    fn transport(&mut self, ui: &mut Ui, length_s: f32) {
        let (glyph, name) = if self.is_playing {
            (icon::PAUSE, "Pause the preview")
        } else {
            (icon::PLAY, "Play the preview")
        };
        self.is_playing ^= widgets::icon_button(ui, glyph, name).clicked();
        if self.is_playing {
            self.at_s = (self.at_s + ui.input(|input| input.stable_dt).min(0.5)) % length_s;
            ui.ctx().request_repaint();
        }
        ui.spacing_mut().slider_width = ui.available_width() - 64.0;
        ui.add(egui::Slider::new(&mut self.at_s, 0.0..=length_s).fixed_decimals(2).suffix(" s"));
    }

    /// One frame is drawn at a time, and those that were wanted meanwhile are skipped.
    fn keep_up(&mut self, ui: &Ui, wanted: Wanted, jobs: &Jobs) {
        if let Some(picture) = self.drawing.finished().flatten() {
            let texture = |picture| {
                Some(ui.ctx().load_texture("export preview", for_egui(&picture), TextureOptions::LINEAR))
            };
            self.shown = picture.map(texture).map_err(|error| error.to_string());
        }
        if !self.drawing.is_busy() && self.asked.as_ref() != Some(&wanted) {
            let (reply, picture) = mpsc::channel();
            self.requests.iter().for_each(|requests| _ = requests.send((wanted.clone(), reply.clone())));
            self.asked = Some(wanted);
            self.drawing.start(jobs, move || picture.recv().ok());
        }
    }
}

impl Drop for Preview {
    /// A graphics driver must not be at work when the process ends.
    fn drop(&mut self) {
        self.requests = None;
        self.worker.take().map(JoinHandle::join);
    }
}

impl Wanted {
    fn draw(&self, app: &mut Option<(Screen, Offscreen)>, launch: &Launch) -> Picture {
        let full = self.composition.screen(self.size);
        let share = (LONGEST_SIDE_PX / full.size_px.max_element() as f32).min(1.0);
        let screen =
            Screen { size_px: (full.size_px.as_vec2() * share).ceil().as_uvec2(), scale: full.scale * share };
        let (_, app) = match app.take().filter(|(made_for, _)| *made_for == screen) {
            Some(kept) => app.insert(kept),
            None => app.insert((screen, self.composition.start_app(launch.clone(), screen)?)),
        };
        self.composition.apply(app)?;
        self.frame.pose(app);
        app.settle();
        app.step(Duration::ZERO);
        let size = self.room_px.min(egui::vec2(screen.size_px.x as f32, screen.size_px.y as f32)).round();
        Ok(image::imageops::thumbnail(&app.picture()?, (size.x as u32).max(1), (size.y as u32).max(1)))
    }
}

/// The largest rectangle of this shape in the middle of `room`.
fn fitted(shape: egui::Vec2, room: Rect) -> Rect {
    Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem())
}

/// Outside it, a phone draws its own buttons and captions over an upright video.
fn paint_safe_area(ui: &Ui, picture: Rect, size: Size) {
    let painter = ui.painter();
    let safe = safe_area(picture);
    let corners =
        [safe.left_top(), safe.right_top(), safe.right_bottom(), safe.left_bottom(), safe.left_top()];
    painter.extend(egui::Shape::dashed_line(
        &corners,
        Stroke::new(1.0, Color32::from_white_alpha(150)),
        4.0,
        4.0,
    ));
    if size.is_upright() {
        let at = pos2(picture.center().x, safe.bottom().midpoint(picture.bottom()));
        let words =
            painter.layout_no_wrap("The phone's captions go here".into(), font::text(10.0), palette::TEXT);
        let plate = Align2::CENTER_CENTER.anchor_size(at, words.size());
        painter.rect_filled(plate.expand(4.0), 4.0, Color32::from_black_alpha(150));
        painter.galley(plate.min, words, palette::TEXT);
    }
}
