//! What the user asks of an export in the app.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::viewer::export::queue::Exports;
use crate::viewer::export::{Contents, Cut, Export, Format, Output, Size, highlights};
use crate::viewer::stage::{CameraKind, Library, PlayHead, Stage, View};

const DEFAULT_CLIP_S: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub(super) enum Kind {
    Still,
    Clip,
    Highlights,
}

/// The part that is remembered from one export to the next.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Choices {
    pub kind: Kind,
    pub clip_format: Format,
    pub still_size: Size,
    pub clip_size: Size,
    pub fps: u32,
    /// Empty for the `exports` folder inside the user's.
    pub folder: String,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            kind: Kind::Clip,
            clip_format: Format::Mp4,
            still_size: Size::new(1920, 1080),
            clip_size: Size::HD,
            fps: 30,
            folder: String::new(),
        }
    }
}

pub(super) struct Request {
    pub choices: Choices,
    pub view: View,
    pub contents: Contents,
    pub at_s: f64,
    pub from_s: f64,
    pub to_s: f64,
    pub speed: f64,
    /// Without its extension.
    pub name: String,
    pub replace: bool,
    default_folder: PathBuf,
}

impl Request {
    /// Starts from what is on screen. A clip takes the loop range, or else some seconds from the play head.
    pub fn new(mut choices: Choices, stage: &Stage, head: &PlayHead, view: &View, library: &Library) -> Self {
        let (at_s, end_s) = (f64::from(head.time()), f64::from(stage.duration()));
        let mut view = view.clone();
        let (from_s, to_s) = if let Some(range) = &head.loop_range {
            choices.kind = Kind::Clip;
            (range.start.into(), range.end.into())
        } else if stage.is_preview() {
            (0.0, end_s)
        } else {
            let from_s = at_s.min(end_s - DEFAULT_CLIP_S).max(0.0);
            (from_s, (from_s + DEFAULT_CLIP_S).min(end_s))
        };
        if stage.is_preview() && view.camera != CameraKind::Orbit {
            view.camera = CameraKind::FlyThrough;
        }
        Self {
            choices,
            view,
            contents: Contents::Picture,
            at_s,
            from_s,
            to_s,
            speed: 1.0,
            name: String::new(),
            replace: false,
            default_folder: library.home.join("exports"),
        }
    }

    pub fn format(&self) -> Format {
        if self.choices.kind == Kind::Still { Format::Png } else { self.choices.clip_format }
    }

    pub fn size_mut(&mut self) -> &mut Size {
        match self.choices.kind {
            Kind::Still => &mut self.choices.still_size,
            Kind::Clip | Kind::Highlights => &mut self.choices.clip_size,
        }
    }

    pub fn folder(&self) -> &Path {
        // Windows puts quotes around a copied path.
        match self.choices.folder.trim().trim_matches('"') {
            "" => &self.default_folder,
            folder => Path::new(folder),
        }
    }

    fn path(&self) -> PathBuf {
        let (name, format) = (self.name.trim(), self.format());
        let has_extension = Format::of(Path::new(name)).is_ok_and(|typed| typed == format);
        self.folder().join(if has_extension { name.to_owned() } else { format!("{name}.{format}") })
    }

    /// The course's name and the first number that is free.
    pub fn choose_unused_name(&mut self, stage: &Stage, exports: &Exports) {
        let words = stage.track().course.name.split(|sign: char| !sign.is_alphanumeric());
        let course =
            words.filter(|word| !word.is_empty()).take(8).collect::<Vec<_>>().join("-").to_lowercase();
        for number in 1.. {
            self.name = format!("{course}-{number:03}");
            let path = self.path();
            if !path.exists() && !exports.will_write(&path) {
                break;
            }
        }
    }

    pub fn output(&mut self) -> anyhow::Result<Output> {
        anyhow::ensure!(!self.name.trim().is_empty(), "give the file a name");
        let size = *self.size_mut();
        let output = Output { path: self.path(), size, fps: self.choices.fps, replace: self.replace };
        output.check().map(|_| output)
    }

    pub fn export(&mut self, stage: &Stage, library: &Library) -> anyhow::Result<Export> {
        Ok(Export {
            cuts: self.cuts(stage)?,
            stage: stage.clone(),
            library: library.clone(),
            view: self.view.clone(),
            contents: self.contents.clone(),
            text_scale: 1.0,
            output: self.output()?,
        })
    }

    pub fn cuts(&self, stage: &Stage) -> anyhow::Result<Vec<Cut>> {
        Ok(match self.choices.kind {
            Kind::Still => vec![Cut::still(self.at_s)],
            Kind::Clip => vec![Cut::clip(self.from_s..self.to_s, self.speed, self.choices.fps)?],
            Kind::Highlights => highlights(stage, self.speed, self.choices.fps)?,
        })
    }
}
