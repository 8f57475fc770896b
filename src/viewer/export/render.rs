//! Steps the app through an export's frames. While the GPU draws one, the next is prepared here and the one
//! before is encoded on another thread.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{anyhow, bail};
use furlong_sound::Volumes;
use image::RgbaImage;

use super::composition::launch;
use super::output::{Format, Output, Saved};
use super::{Composition, Reel};
use crate::viewer::shell::Offscreen;
use crate::viewer::stage::{Floors, Jobs, Library, Stage};

/// With these, memory holds a few frames however long the export is.
const FRAMES_ON_THE_GPU: usize = 2;
const FRAMES_AWAITING_ENCODER: usize = 2;

/// Everything that decides an export.
#[derive(Clone)]
pub struct Export {
    pub stage: Stage,
    pub library: Library,
    pub composition: Composition,
    pub reel: Reel,
    /// The mix of its sound track, if it has one.
    pub sound: Option<Volumes>,
    pub output: Output,
}

#[derive(Debug, thiserror::Error)]
#[error("the export was cancelled, and nothing was written")]
pub struct Cancelled;

impl Export {
    /// Tells `progress` how many frames are done, and stops if it says so.
    pub fn run(
        self,
        floors: Floors,
        mut progress: impl FnMut(u32) -> ControlFlow<()>,
    ) -> anyhow::Result<Saved> {
        let frames = self.reel.count();
        let sound = self.sound_track();
        let mut encoder = self.output.begin(frames, sound.as_ref())?;
        if self.output.check(frames)? != Format::Wav {
            let mut app = self.start_app(floors)?;
            let (sender, pictures) = mpsc::sync_channel(FRAMES_AWAITING_ENCODER);
            let (rendered, encoded) = std::thread::scope(|scope| {
                let encoding =
                    scope.spawn(|| pictures.into_iter().try_for_each(|picture| encoder.add(&picture)));
                (self.render(&mut app, sender, &mut progress), encoding.join())
            });
            let encoded = encoded.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            // Ctrl-C reaches ffmpeg too, and then its death is not the news.
            match rendered {
                Err(error) if error.is::<Cancelled>() => return Err(error),
                _ => encoded.and(rendered)?,
            }
        }
        let files =
            encoder.finish(&mut || if progress(frames).is_break() { Err(Cancelled) } else { Ok(()) })?;
        self.output.commit(files)
    }

    pub(super) fn start_app(&self, floors: Floors) -> anyhow::Result<Offscreen> {
        let screen = self.composition.screen(self.output.frame_size());
        self.composition.start_app(launch(floors, &self.stage, &self.library), screen)
    }

    fn render(
        &self,
        app: &mut Offscreen,
        encoder: mpsc::SyncSender<RgbaImage>,
        mut progress: impl FnMut(u32) -> ControlFlow<()>,
    ) -> anyhow::Result<()> {
        let mut done = 0;
        let mut shot = None;
        let mut pass_on = |app: &mut Offscreen| {
            let is_taken = encoder.send(app.take_picture()?).is_ok();
            done += 1;
            if progress(done).is_break() {
                bail!(Cancelled);
            }
            is_taken.then_some(()).ok_or_else(|| anyhow!("the encoder stopped"))
        };
        for frame in &self.reel.frames {
            frame.pose(app);
            let runs_on = shot.replace(frame.shot) == Some(frame.shot);
            if runs_on {
                app.step(Duration::ZERO);
            }
            if !runs_on || app.world().resource::<Jobs>().are_running() {
                app.settle();
                app.step(Duration::ZERO);
            }
            app.request_picture()?;
            if app.pictures_requested() == FRAMES_ON_THE_GPU {
                pass_on(app)?;
            }
        }
        while app.pictures_requested() > 0 {
            pass_on(app)?;
        }
        Ok(())
    }
}
