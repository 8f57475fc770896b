//! What the user asks of an export in the app.

use std::path::{Path, PathBuf};

use anyhow::Context;
use bevy::prelude::*;
use furlong_formats::shots::ShotList;
use furlong_formats::{Home, Replace};
use furlong_sound::Volumes;
use serde::{Deserialize, Serialize};

use crate::viewer::export::queue::Exports;
use crate::viewer::export::{Composition, Compression, Export, Format, Output, Reel, Size, highlights};
use crate::viewer::stage::{CameraKind, Library, PlayHead, Stage, View};

const DEFAULT_CLIP_S: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub(super) enum Kind {
    Still,
    Clip,
    Highlights,
    #[strum(to_string = "Shot list")]
    Shots,
}

/// The part that is remembered from one export to the next.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub(super) kind: Kind,
    pub(super) clip_format: Format,
    pub(super) still_size: Size,
    pub(super) clip_size: Size,
    pub(super) fps: u32,
    pub(super) compression: Compression,
    pub(super) sound: bool,
    pub(super) music: bool,
    /// Empty for the `exports` folder inside the user's.
    pub(super) folder: String,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            kind: Kind::Clip,
            clip_format: Format::Mp4,
            still_size: Size::new(1920, 1080),
            clip_size: Size::HD,
            fps: 30,
            compression: Compression::Standard,
            sound: true,
            music: true,
            folder: String::new(),
        }
    }
}

/// A size, frame rate and compression that suit one use.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Preset(Size, u32, Compression);

pub(super) const CHAT_LIMIT: Compression = Compression::ToFit(10_000_000);
pub(super) const PRESETS: [(Preset, &str); 4] = [
    (Preset(Size::HD, 30, Compression::Standard), "Standard"),
    (Preset(Size::HD, 30, CHAT_LIMIT), "10 MB chat"),
    (Preset(Size::new(1080, 1920), 30, Compression::Standard), "Upright short"),
    (Preset(Size::new(1920, 1080), 60, Compression::Light), "Full quality"),
];

impl Choices {
    pub fn folder(&self, home: &Home) -> PathBuf {
        // Windows puts quotes around a copied path.
        match self.folder.trim().trim_matches('"') {
            "" => home.join("exports"),
            folder => folder.into(),
        }
    }

    pub(super) fn preset(&self) -> Preset {
        Preset(self.clip_size, self.fps, self.compression)
    }

    pub(super) fn take_preset(&mut self, preset: Preset) {
        Preset(self.clip_size, self.fps, self.compression) = preset;
        if !self.clip_format.is_video() {
            self.clip_format = Format::Mp4;
        }
    }

    pub(super) fn format(&self) -> Format {
        if self.kind == Kind::Still { Format::Png } else { self.clip_format }
    }

    pub(super) fn size_mut(&mut self) -> &mut Size {
        if self.kind == Kind::Still { &mut self.still_size } else { &mut self.clip_size }
    }
}

/// `tokyo-turf-2400-001`, `tokyo-turf-2400-002` and so on.
pub fn file_stems(title: &str) -> impl Iterator<Item = String> + use<> {
    let words = title.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.take(8).collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
    (1..).map(move |number: u32| format!("{stem}-{number:03}"))
}

pub(super) struct Request {
    pub choices: Choices,
    pub composition: Composition,
    pub shots: Option<ShotList>,
    pub at_s: f64,
    pub from_s: f64,
    pub to_s: f64,
    pub speed: f64,
    /// Without its extension.
    pub name: String,
    pub replace: Replace,
    pub home: Home,
}

impl Request {
    /// Starts from what is on screen. A clip takes the loop range, or else some seconds from the play head.
    pub fn new(mut choices: Choices, stage: &Stage, head: &PlayHead, view: &View, library: &Library) -> Self {
        let at_s = f64::from(head.programme_time());
        let end_s = f64::from(stage.duration());
        let mut view = view.clone();
        if choices.kind == Kind::Shots {
            choices.kind = Kind::Clip;
        }
        let (from_s, to_s) = if let Some(range) = &head.loop_range {
            choices.kind = Kind::Clip;
            (range.start.into(), f64::from(range.end).min(end_s))
        } else if stage.is_preview() {
            (0.0, end_s)
        } else {
            let from_s = at_s.min(end_s - DEFAULT_CLIP_S).max(at_s.min(0.0));
            (from_s, (from_s + DEFAULT_CLIP_S).min(end_s))
        };
        if stage.is_preview() && view.camera != CameraKind::Orbit {
            view.camera = CameraKind::FlyThrough;
        }
        Self {
            choices,
            composition: Composition::of(view),
            shots: None,
            at_s,
            from_s,
            to_s,
            speed: 1.0,
            name: String::new(),
            replace: Replace::OwnKind,
            home: library.home.clone(),
        }
    }

    /// Turns to the shot list, with the picture that it was last exported with.
    pub fn choose_shots(&mut self) {
        let Some(ShotList { picture, .. }) = self.shots.as_ref() else { return };
        self.choices.kind = Kind::Shots;
        if let Some(((width, height), fps)) = picture.size.zip(picture.fps) {
            self.choices.clip_size = Size::new(width, height);
            self.choices.fps = fps;
            self.composition = self.composition.clone().with_picture(picture);
        }
    }

    fn path(&self) -> PathBuf {
        let name = self.name.trim();
        let format = self.choices.format();
        let has_extension = Format::of(Path::new(name)).is_ok_and(|typed| typed == format);
        self.choices.folder(&self.home).join(if has_extension {
            name.to_owned()
        } else {
            format!("{name}.{format}")
        })
    }

    /// The course's name and the first number that is free.
    pub fn choose_unused_name(&mut self, stage: &Stage, exports: &Exports) {
        for name in file_stems(&stage.track().course.name) {
            self.name = name;
            let path = self.path();
            if !path.exists() && !exports.will_write(&path) {
                break;
            }
        }
    }

    pub fn reel(&self, stage: &Stage) -> anyhow::Result<Reel> {
        let view = &self.composition.view;
        let fps = self.choices.fps;
        match self.choices.kind {
            Kind::Still => Ok(Reel::stills([self.at_s], view)),
            Kind::Clip => Reel::clip(self.from_s..self.to_s, self.speed, fps, stage, view),
            Kind::Highlights => {
                Ok(Reel::of_shots(&highlights(stage, self.speed)?, fps, stage)?.seen_in(view))
            }
            Kind::Shots => {
                let shots = self
                    .shots
                    .as_ref()
                    .context("this race has no shot list: press E in Watch to make one")?;
                Reel::of_shots(shots, fps, stage)
            }
        }
    }

    pub fn output(&self, frames: u32) -> Output {
        let Choices { kind, still_size, clip_size, fps, compression, .. } = self.choices;
        let size = if kind == Kind::Still { still_size } else { clip_size };
        let compression =
            if self.choices.format() == Format::Png { Compression::Standard } else { compression };
        Output { path: self.path(), size, fps, compression, replace: self.replace }.sized_to_fit(frames)
    }

    pub fn export(&self, stage: &Stage, library: &Library) -> anyhow::Result<Export> {
        let reel = self.reel(stage)?;
        let music = if self.choices.music { 1.0 } else { 0.0 };
        Ok(Export {
            stage: stage.clone(),
            library: library.clone(),
            composition: self.composition.clone(),
            sound: self.choices.sound.then_some(Volumes { music, ..default() }),
            output: self.output(reel.count()),
            reel,
        })
    }
}
