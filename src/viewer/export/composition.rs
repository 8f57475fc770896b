//! What is in an export's picture, and the copy of the app that draws it.

use std::time::Duration;

use anyhow::{Context, ensure};
use bevy::prelude::*;
use egui::{Color32, Ui, UiBuilder};
use furlong_formats::shots::Picture;

use super::Size;
use super::reel::Frame;
use crate::viewer::shell::{AddUi, Layout, Offscreen, Screen, Slot, Slots, fill};
use crate::viewer::stage::{Egui, Floors, Launch, Library, PlayHead, Settings, Stage, View};
use crate::viewer::staging::graphics::{self, Canvas, MARGIN};
use crate::viewer::widgets::{font, paint, palette};

/// In points.
const INSET_SIZE: egui::Vec2 = egui::vec2(390.0, 230.0);

pub(super) fn plugin(app: &mut App) {
    app.add_ui(Slot::Picture, show_inset).add_ui(Slot::Picture, show_title);
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Contents {
    #[default]
    Picture,
    Panels,
    /// One panel or chart, by name.
    Sheet(String),
}

/// All that decides an export's picture, but the race and the frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Composition {
    pub view: View,
    pub contents: Contents,
    /// A panel to lay over the picture, by name.
    pub inset: Option<String>,
    pub title: String,
    /// The size of text and graphics, as a multiple of what suits the frame.
    pub text_scale: f32,
}

/// What only an export draws over the picture.
#[derive(Resource)]
struct Extras {
    inset: Option<&'static str>,
    title: String,
    title_opacity: f32,
}

/// A copy of the app that changes none of the user's files.
pub(super) fn launch(floors: Floors, stage: &Stage, library: &Library) -> Launch {
    Launch {
        floors,
        stage: stage.clone(),
        library: library.clone(),
        settings: Settings::ReadOnly,
        opening: default(),
    }
}

impl Composition {
    /// The picture alone, without the selection ring.
    pub fn of(view: View) -> Self {
        let view = View { ring: false, ..view };
        Self { view, contents: Contents::Picture, inset: None, title: String::new(), text_scale: 1.0 }
    }

    pub fn with_picture(mut self, picture: &Picture) -> Self {
        (self.view.graphics, self.view.tags, self.view.ring) = (picture.graphics, picture.tags, picture.ring);
        Self { inset: picture.inset.clone(), title: picture.title.clone(), ..self }
    }

    /// As a shot list keeps it.
    pub(super) fn picture(&self, size: Size, fps: u32) -> Picture {
        let View { graphics, tags, ring, .. } = self.view;
        let size = Some((size.width, size.height));
        let fps = Some(fps);
        Picture { size, fps, graphics, tags, ring, inset: self.inset.clone(), title: self.title.clone() }
    }

    /// Keeps the look of a 1280x720 screen, or of a phone's, at any size, short of text too small to read.
    pub(super) fn screen(&self, size: Size) -> Screen {
        let (width, height) = (size.width as f32, size.height as f32);
        let scale = match self.contents {
            Contents::Picture if size.is_upright() => width / 432.0,
            Contents::Picture => (width.min(height) / 720.0).max((width.min(height) / 480.0).min(0.75)),
            Contents::Panels => (width / 1280.0).min(height / 720.0),
            Contents::Sheet(_) => width.min(height) / 540.0,
        };
        Screen { size_px: uvec2(size.width, size.height), scale: scale * self.text_scale }
    }

    /// The app, ready to be given a frame.
    pub(super) fn start_app(&self, launch: Launch, screen: Screen) -> anyhow::Result<Offscreen> {
        let mut app = Offscreen::new(launch, screen)?;
        app.world_mut().insert_resource(Layout::Picture);
        app.step_undrawn(Duration::ZERO);
        self.apply(&mut app)?;
        Ok(app)
    }

    pub(super) fn apply(&self, app: &mut Offscreen) -> anyhow::Result<()> {
        let world = app.world_mut();
        let slots = world.resource::<Slots>();
        let layout = match &self.contents {
            Contents::Picture => Layout::Picture,
            Contents::Panels => {
                ensure!(!world.resource::<Stage>().is_preview(), "a fly-through has no panels");
                Layout::Panels
            }
            Contents::Sheet(name) => Layout::Sheet(find_panel(name, slots)?),
        };
        let inset = self.inset.as_ref().map(|name| find_panel(name, slots)).transpose()?;
        font::prepare(world.resource::<Egui>(), &self.title);
        world.insert_resource(layout);
        world.insert_resource(Extras { inset, title: self.title.trim().to_owned(), title_opacity: 1.0 });
        let chosen_quality = Some(self.view.quality());
        world.insert_resource(View { panels_hidden: false, chosen_quality, ..self.view.clone() });
        Ok(())
    }
}

impl Frame {
    /// Sets the app to it, to be drawn by the next step.
    pub(super) fn pose(&self, app: &mut Offscreen) {
        let world = app.world_mut();
        self.framing.apply(&mut world.resource_mut::<View>());
        world.resource_mut::<PlayHead>().seek_programme(self.time_s);
        world.resource_mut::<Extras>().title_opacity = self.title_opacity;
    }
}

fn find_panel(name: &str, slots: &Slots) -> anyhow::Result<&'static str> {
    let wanted = name.trim().replace([' ', '_'], "-");
    slots.sheets().find(|sheet| sheet.eq_ignore_ascii_case(&wanted)).with_context(|| {
        let known = slots.sheets().collect::<Vec<_>>().join(", ");
        format!("there is no panel called \"{name}\": choose from {known}")
    })
}

/// Under the clock; in an upright picture, at the foot of the safe area.
fn show_inset(InMut(ui): InMut<Ui>, world: &mut World) {
    let Some(name) = world.get_resource::<Extras>().and_then(|extras| extras.inset) else { return };
    let picture = ui.clip_rect();
    let canvas = Canvas::over(ui.painter());
    let plate = if canvas.is_upright() {
        let safe = graphics::safe_area(picture);
        safe.with_min_y(safe.bottom() - 0.2 * picture.height())
    } else {
        let corner = canvas.at(canvas.size.x - MARGIN, MARGIN + 48.0);
        egui::Align2::RIGHT_TOP.anchor_size(corner, INSET_SIZE.min(picture.size() * 0.48))
    };
    ui.painter().rect_filled(plate, 6.0, palette::PANEL);
    let mut inset = ui.new_child(UiBuilder::new().id_salt("inset").max_rect(plate.shrink(8.0)));
    inset.shrink_clip_rect(plate.shrink(4.0));
    fill(Slot::Panel(name), &mut inset, world);
}

fn show_title(InMut(ui): InMut<Ui>, extras: If<Res<Extras>>) {
    if extras.title.is_empty() || extras.title_opacity == 0.0 {
        return;
    }
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(extras.title_opacity);
    let canvas = Canvas::over(&painter);
    let safe = graphics::safe_area(ui.clip_rect());
    let (size, top, room) = if canvas.is_upright() { (25.0, 0.27, 0.9) } else { (30.0, 0.13, 0.52) };
    let face = canvas.font(font::display, size);
    let mut job =
        egui::text::LayoutJob::simple(extras.title.clone(), face, palette::ON_ACCENT, safe.width() * room);
    job.halign = egui::Align::Center;
    job.wrap.max_rows = 3;
    let text = painter.layout_job(job);
    let at = egui::pos2(safe.center().x, canvas.at(0.0, canvas.size.y * top).y + 6.0 * canvas.unit);
    let plate = text.rect.translate(at.to_vec2()).expand2(egui::vec2(12.0, 5.0) * canvas.unit);
    paint::slant(
        &painter,
        plate.translate(egui::Vec2::splat(3.0 * canvas.unit)),
        Color32::from_black_alpha(110),
    );
    paint::slant(&painter, plate, palette::ACCENT);
    painter.galley(at, text, palette::ON_ACCENT);
}
