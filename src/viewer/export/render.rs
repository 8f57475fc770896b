//! Steps the app through an export's frames. While the GPU draws one, the next is prepared here and the one
//! before is encoded on another thread.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use bevy::prelude::*;
use image::RgbaImage;

use super::output::Output;
use super::{Cut, Size};
use crate::viewer::shell::{Layout, Offscreen, Screen, Slots};
use crate::viewer::stage::{Floors, Jobs, Launch, Library, PlayHead, Settings, Stage, View};

/// With these, memory holds a few frames however long the export is.
const FRAMES_ON_THE_GPU: usize = 2;
const FRAMES_AWAITING_ENCODER: usize = 2;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Contents {
    #[default]
    Picture,
    Panels,
    /// One panel or chart, by name.
    Sheet(String),
}

/// Everything that decides an export.
#[derive(Clone)]
pub struct Export {
    pub stage: Stage,
    pub library: Library,
    pub view: View,
    pub contents: Contents,
    pub cuts: Vec<Cut>,
    /// The size of text and graphics, as a multiple of what suits the frame.
    pub text_scale: f32,
    pub output: Output,
}

#[derive(Debug, thiserror::Error)]
#[error("the export was cancelled, and nothing was written")]
pub struct Cancelled;

impl Export {
    pub fn frames(&self) -> u32 {
        self.cuts.iter().map(|cut| cut.frames).sum()
    }

    /// Tells `progress` how many frames are done, and stops if it says so. Returns the files written.
    pub fn run(
        self,
        floors: Floors,
        progress: impl FnMut(u32) -> ControlFlow<()>,
    ) -> anyhow::Result<Vec<PathBuf>> {
        let mut encoder = self.output.begin(self.frames())?;
        let mut app = self.start_app(floors)?;
        let (sender, pictures) = mpsc::sync_channel(FRAMES_AWAITING_ENCODER);
        let (rendered, encoded) = std::thread::scope(|scope| {
            let encoding = scope.spawn(|| pictures.into_iter().try_for_each(|picture| encoder.add(&picture)));
            (self.render(&mut app, sender, progress), encoding.join())
        });
        let encoded = encoded.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        // Ctrl-C reaches ffmpeg too, and then its death is not the news.
        match rendered {
            Err(error) if error.is::<Cancelled>() => Err(error),
            _ => encoded.and(rendered).and_then(|()| encoder.finish()),
        }
    }

    /// The app, ready to draw the first frame.
    pub(super) fn start_app(&self, floors: Floors) -> anyhow::Result<Offscreen> {
        let launch = Launch {
            floors,
            stage: self.stage.clone(),
            library: self.library.clone(),
            settings: Settings::ReadOnly,
            opening: Default::default(),
        };
        let size = self.output.frame_size();
        let screen = Screen { size_px: uvec2(size.width, size.height), scale: self.scale(size) };
        let mut app = Offscreen::new(launch, screen)?;
        let layout = self.layout(app.world().resource())?;
        app.world_mut().insert_resource(layout);
        app.step_undrawn(Duration::ZERO);
        let view =
            View { panels_hidden: false, chosen_quality: Some(self.view.quality()), ..self.view.clone() };
        app.world_mut().insert_resource(view);

        Ok(app)
    }

    /// Keeps the look of a 1280x720 screen at any size, short of text too small to read.
    fn scale(&self, size: Size) -> f32 {
        let (width, height) = (size.width as f32, size.height as f32);
        self.text_scale
            * match self.contents {
                Contents::Picture => (width.min(height) / 720.0).max((width.min(height) / 480.0).min(0.75)),
                Contents::Panels => (width / 1280.0).min(height / 720.0),
                Contents::Sheet(_) => width.min(height) / 540.0,
            }
    }

    fn layout(&self, slots: &Slots) -> anyhow::Result<Layout> {
        Ok(match &self.contents {
            Contents::Picture => Layout::Picture,
            Contents::Panels => {
                ensure!(!self.stage.is_preview(), "a fly-through has no panels");
                Layout::Panels
            }
            Contents::Sheet(name) => {
                let wanted = name.trim().replace([' ', '_'], "-");
                let sheet = slots.sheets().find(|sheet| sheet.eq_ignore_ascii_case(&wanted));
                Layout::Sheet(sheet.with_context(|| {
                    let known = slots.sheets().collect::<Vec<_>>().join(", ");
                    format!("there is no sheet called \"{name}\": choose from {known}")
                })?)
            }
        })
    }

    fn render(
        &self,
        app: &mut Offscreen,
        encoder: mpsc::SyncSender<RgbaImage>,
        mut progress: impl FnMut(u32) -> ControlFlow<()>,
    ) -> anyhow::Result<()> {
        let mut done = 0;
        let mut pass_on = |app: &mut Offscreen| {
            let is_taken = encoder.send(app.take_picture()?).is_ok();
            done += 1;
            if progress(done).is_break() {
                bail!(Cancelled);
            }
            is_taken.then_some(()).ok_or_else(|| anyhow!("the encoder stopped"))
        };
        for cut in &self.cuts {
            app.world_mut().resource_mut::<View>().followed = self.view.followed.or(cut.subject);
            for (frame, time_s) in cut.times_s().enumerate() {
                app.world_mut().resource_mut::<PlayHead>().seek(time_s);
                if frame > 0 {
                    app.step(Duration::ZERO);
                }
                if frame == 0 || app.world().resource::<Jobs>().are_running() {
                    app.settle();
                    app.step(Duration::ZERO);
                }
                app.request_picture()?;
                if app.pictures_requested() == FRAMES_ON_THE_GPU {
                    pass_on(app)?;
                }
            }
        }
        while app.pictures_requested() > 0 {
            pass_on(app)?;
        }
        Ok(())
    }
}
