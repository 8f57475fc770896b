//! One picture to share: a few widgets on a titled card, saved or copied to the clipboard.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use egui::{ColorImage, Id, RichText, Ui, UiBuilder};
use furlong_formats::write_atomic;
use image::{DynamicImage, ImageFormat, RgbaImage};

use super::composition::launch;
use super::dialog::{Choices, file_stems};
use crate::viewer::shell::{AddUi, Layout, Offscreen, Screen, Slot};
use crate::viewer::stage::{Floors, Job, Launch, Services, Stage};
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{font, icon, paint, palette};

const SLOT: Slot = Slot::Panel("poster");
/// In points.
const CONTENT_WIDTH: f32 = 600.0;
const BORDER: f32 = 20.0;
const TALLEST: f32 = 2000.0;
const PIXELS_A_POINT: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_ui(SLOT, show).add_ui(Slot::Floating, share);
}

#[derive(Clone)]
pub struct Poster {
    title: String,
    subtitle: String,
    contents: Arc<dyn Fn(&mut Ui) + Send + Sync>,
}

impl Poster {
    /// `contents` is laid out from the top down, 600 points wide, and the picture is as tall as it turns out.
    pub fn new(
        title: impl Into<String>,
        subtitle: impl Into<String>,
        contents: impl Fn(&mut Ui) + Send + Sync + 'static,
    ) -> Self {
        Self { title: title.into(), subtitle: subtitle.into(), contents: Arc::new(contents) }
    }

    fn render(self, launch: Launch) -> anyhow::Result<RgbaImage> {
        let size_px = (vec2(CONTENT_WIDTH + 2.0 * BORDER, TALLEST) * PIXELS_A_POINT).as_uvec2();
        let mut app = Offscreen::new(launch, Screen { size_px, scale: PIXELS_A_POINT })?;
        app.world_mut().insert_resource(Layout::Bare(SLOT));
        app.world_mut().insert_resource(Drawn { poster: self, height: TALLEST });
        app.settle();
        app.step(Duration::ZERO);
        let height_px = (app.world().resource::<Drawn>().height * PIXELS_A_POINT) as u32;
        Ok(image::imageops::crop_imm(&app.picture()?, 0, 0, size_px.x, height_px).to_image())
    }
}

/// A button that offers to copy or save the picture. `poster` is called only when one is asked for.
pub fn share_buttons(ui: &mut Ui, poster: impl FnOnce() -> Poster) {
    let choices = [
        (Destination::Clipboard, icon::COPY, "Copy picture"),
        (Destination::File, icon::SAVE, "Save picture"),
    ];
    let menu = ui.menu_button(format!("{} Share", icon::CAMERA), |ui| {
        let pressed =
            choices.map(|(to, icon, name)| ui.button(format!("{icon} {name}")).clicked().then_some(to));
        pressed.into_iter().flatten().next()
    });
    if let Some(destination) = menu.inner.flatten() {
        let asked = (poster(), destination);
        ui.data_mut(|data| data.insert_temp(Id::NULL, Some(asked)));
        ui.ctx().request_repaint();
    }
}

#[derive(Clone, Copy)]
enum Destination {
    Clipboard,
    File,
}

enum Shared {
    Copied(RgbaImage),
    Saved(PathBuf),
}

fn share(
    InMut(ui): InMut<Ui>,
    mut sharing: Local<Vec<Job<anyhow::Result<Shared>>>>,
    (floors, stage, choices): (Res<Floors>, Res<Stage>, Res<Choices>),
    mut services: Services,
) {
    let asked = ui.data_mut(|data| data.remove_temp::<Option<(Poster, Destination)>>(Id::NULL));
    if let Some((poster, destination)) = asked.flatten() {
        let launch = launch(*floors, &stage, &services.library);
        let folder = choices.folder(&services.library.home);
        sharing.push(services.jobs.spawn(move || {
            let mut names = file_stems(&poster.title).map(|stem| folder.join(format!("{stem}.png")));
            let picture = poster.render(launch)?;
            if matches!(destination, Destination::Clipboard) {
                return Ok(Shared::Copied(picture));
            }
            let mut png = Cursor::new(Vec::new());
            DynamicImage::from(picture).into_rgb8().write_to(&mut png, ImageFormat::Png)?;
            let path = names.find(|path| !path.exists()).unwrap_or_default();
            write_atomic(&path, png.into_inner())?;
            Ok(Shared::Saved(path))
        }));
    }
    for shared in Job::poll_all(&mut sharing) {
        match shared {
            Ok(Shared::Saved(path)) => services.notices.info(format!("Saved {}", path.display())),
            Ok(Shared::Copied(picture)) => {
                ui.ctx().copy_image(for_egui(&picture));
                services.notices.info("The picture is on the clipboard");
            }
            Err(error) => services.notices.error(error),
        }
    }
}

pub(super) fn for_egui(picture: &RgbaImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], picture)
}

#[derive(Resource)]
struct Drawn {
    poster: Poster,
    /// In points, once it has been laid out.
    height: f32,
}

fn show(InMut(ui): InMut<Ui>, mut drawn: ResMut<Drawn>) {
    let Poster { title, subtitle, contents } = &drawn.poster;
    let page = ui.max_rect();
    ui.painter().rect_filled(page, 0.0, palette::PANEL);
    ui.painter().rect_filled(page.with_max_y(5.0), 0.0, palette::ACCENT);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(page.shrink(BORDER)));
    ui.add(egui::Label::new(RichText::new(title).font(font::display(28.0)).color(palette::TEXT)).wrap());
    ui.add(egui::Label::new(RichText::new(subtitle).size(14.0).color(palette::TEXT_DIM)).wrap());
    ui.add_space(10.0);
    ui.vertical(|ui| contents(ui));
    ui.add_space(8.0);
    let (_, foot) = ui.allocate_space(egui::vec2(CONTENT_WIDTH, 18.0));
    let mark = foot.with_min_x(foot.right() - 72.0);
    paint::slant(ui.painter(), mark, palette::ACCENT);
    Cell::new(ui.painter(), mark).centred().write("FURLONG", font::display(12.0), palette::ON_ACCENT);
    drawn.height = (foot.bottom() + BORDER * 0.7).ceil().min(TALLEST);
}
