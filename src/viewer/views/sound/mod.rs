//! The race's sound. Like the picture, it is a function of the stage, the view and the play head.

mod speaker;

use bevy::prelude::*;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Key, Modifiers, PopupCloseBehavior, Slider, Ui};
use furlong_sound::{Ear, Listener, Soundscape, Volumes};
use serde::{Deserialize, Serialize};

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{PlayHead, Remember, Stage, Step, View, ViewMode, Viewport};
use crate::viewer::staging::cameras::Lens;
use crate::viewer::widgets::{self, icon, palette};
use speaker::Speaker;

pub(super) fn plugin(app: &mut App) {
    app.remember::<Sound>("sound")
        .init_resource::<Heard>()
        .add_systems(Update, (listen, play).chain().after(Step::Ui))
        .add_ui(Slot::Floating, mute_key)
        .add_ui(Slot::Status, volume_menu);
}

/// The user's choice of how loud the app is. Exports do not heed it.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sound {
    pub volumes: Volumes,
    pub muted: bool,
}

impl Default for Sound {
    fn default() -> Self {
        Self { volumes: Volumes { master: 0.7, ..default() }, muted: false }
    }
}

/// What this frame gives the sound device to play, if anything.
#[derive(Resource, Default)]
pub struct Heard(pub Option<Soundscape>);

/// `rect` is the shape of the picture. A slow replay is heard as the applause that goes on behind it.
pub fn soundscape(
    stage: &Stage,
    view: &View,
    programme_s: f32,
    rate: f32,
    rect: egui::Rect,
    volumes: Volumes,
) -> Soundscape {
    let ear = match view.mode {
        ViewMode::TwoD => Ear::Trackside,
        ViewMode::ThreeD => {
            let Lens { eye, target, .. } = Lens::of(stage, view, programme_s, rect);
            Ear::Camera { eye, target }
        }
    };
    let opens_at_s = stage.programme().start_s;
    let listener = Listener { time_s: programme_s, rate, opens_at_s, followed: view.followed, ear, volumes };
    Soundscape::of(stage.timeline(), stage.track(), &listener)
}

fn listen(
    mut heard: ResMut<Heard>,
    sound: Res<Sound>,
    stage: Res<Stage>,
    view: Res<View>,
    head: Res<PlayHead>,
    viewport: Res<Viewport>,
) {
    let is_audible = head.playing && viewport.is_watched() && !stage.is_preview() && !sound.muted;
    let rect = viewport.rect().unwrap_or(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(16.0, 9.0)));
    heard.0 =
        is_audible.then(|| soundscape(&stage, &view, head.programme_time(), head.rate, rect, sound.volumes));
}

/// Only an app in a window opens the sound device, and only once there is something to hear.
fn play(heard: Res<Heard>, mut speaker: Local<Option<Speaker>>, _window: Single<&Window>) {
    if heard.0.is_some() || speaker.is_some() {
        speaker.get_or_insert_with(Speaker::open).play(heard.0.clone());
    }
}

fn mute_key(InMut(ui): InMut<Ui>, mut sound: ResMut<Sound>) {
    if widgets::is_pressed(ui, Modifiers::NONE, Key::M) {
        sound.muted ^= true;
    }
}

fn volume_menu(InMut(ui): InMut<Ui>, mut sound: ResMut<Sound>) {
    let mut chosen = *sound;
    let (glyph, ink) =
        if chosen.muted { (icon::MUTED, palette::TEXT_FAINT) } else { (icon::SOUND, palette::TEXT) };
    let button =
        egui::Button::new(egui::RichText::new(glyph).size(15.0).color(ink)).frame_when_inactive(false);
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::from_button(button).config(stays_open).ui(ui, |ui| {
        ui.checkbox(&mut chosen.muted, "Mute (M)");
        let Volumes { master, music, effects, crowd } = &mut chosen.volumes;
        for (volume, name) in [(master, "Volume"), (music, "Music"), (effects, "Effects"), (crowd, "Crowd")] {
            ui.add_enabled(!chosen.muted, Slider::new(volume, 0.0..=1.0).show_value(false).text(name));
        }
    });
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Sound"));
    button.on_hover_text("Sound (M mutes it)");
    sound.set_if_neq(chosen);
}
