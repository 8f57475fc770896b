//! Resources that last from one run to the next.
//!
//! Each has a file of its own, written whole and only when this copy of the app has changed it. So
//! damage loses one setting at most, and two copies do not undo each other's choices.

use std::path::PathBuf;

use anyhow::Context;
use bevy::prelude::*;
use furlong_formats::{read_text, write_atomic};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Egui, Library, Notices};

const FORMAT_VERSION: u32 = 1;
/// How often a busy app looks for changes. An idle one has looked in its last frame.
const CHECK_EVERY_S: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(Last, Save.run_if(is_time_to_save));
}

#[derive(Resource, Clone, Copy, PartialEq, Eq)]
pub enum Settings {
    Saved,
    /// An export reads the user's settings and leaves them as they are.
    ReadOnly,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Save;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    value: T,
}

pub trait Remember {
    /// Inserts the resource as it was last left, or its default, and saves it when it changes.
    fn remember<T: Resource + Default + Serialize + DeserializeOwned>(&mut self, key: &str) -> &mut Self;
}

impl Remember for App {
    fn remember<T: Resource + Default + Serialize + DeserializeOwned>(&mut self, key: &str) -> &mut Self {
        let folder = self.world().resource::<Library>().home.join("settings");
        let file = SettingFile(folder.join(key).with_extension("ron"));
        let read_only = *self.world().resource::<Settings>() == Settings::ReadOnly;
        let value: T = file.read().unwrap_or_else(|error| {
            if !read_only {
                self.world_mut().resource_mut::<Notices>().error(file.set_aside(&error));
            }
            T::default()
        });
        let mut saved = encode(&value).ok();
        let save = move |value: Res<T>, mut notices: ResMut<Notices>, egui: Res<Egui>| {
            // Not a run condition, which would use up the change in frames when nothing is saved.
            if !value.is_changed() {
                return;
            }
            let Some(text) = notices.report(encode(&*value)) else { return };
            if saved.as_ref() != Some(&text) {
                if notices.report(file.write(&text)).is_none() {
                    egui.request_repaint();
                }
                saved = Some(text);
            }
        };
        self.insert_resource(value).add_systems(Last, save.in_set(Save))
    }
}

fn encode(value: &impl Serialize) -> ron::Result<String> {
    ron::ser::to_string_pretty(&Stored { version: FORMAT_VERSION, value }, default())
}

fn is_time_to_save(
    settings: Res<Settings>,
    egui: Res<Egui>,
    exits: MessageReader<AppExit>,
    time: Res<Time<Real>>,
    mut checked_at_s: Local<f64>,
) -> bool {
    let now_s = time.elapsed_secs_f64();
    let is_due = !exits.is_empty() || !egui.has_requested_repaint() || now_s - *checked_at_s > CHECK_EVERY_S;
    if is_due {
        *checked_at_s = now_s;
    }
    is_due && *settings == Settings::Saved
}

struct SettingFile(PathBuf);

impl SettingFile {
    fn read<T: DeserializeOwned + Default>(&self) -> anyhow::Result<T> {
        if !self.0.exists() {
            return Ok(T::default());
        }
        let stored: Stored<T> = ron::from_str(&read_text(&self.0)?)?;
        anyhow::ensure!(stored.version <= FORMAT_VERSION, "a newer Furlong wrote it");
        Ok(stored.value)
    }

    /// Keeps an unreadable file from being overwritten, and says what happened.
    fn set_aside(&self, error: &anyhow::Error) -> String {
        let kept = self.0.with_extension("ron.unread");
        let fate = match std::fs::rename(&self.0, &kept) {
            Ok(()) => format!(" It is kept as {}.", kept.display()),
            Err(_) => String::new(),
        };
        format!("Could not read {} ({error}), so its defaults are in use.{fate}", self.0.display())
    }

    fn write(&self, text: &str) -> anyhow::Result<()> {
        write_atomic(&self.0, text).context("A setting will not be remembered")
    }
}
