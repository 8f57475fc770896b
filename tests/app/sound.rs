//! What the app gives the sound device. No test opens one.

use egui::Key;
use furlong::viewer::views::sound::{Heard, Sound};

use crate::harness::Harness;

#[test]
fn the_race_is_heard_while_it_plays_until_it_is_muted() {
    let mut app = Harness::new();
    let heard = |app: &Harness| app.get::<Heard>().0.clone();
    app.seek(30.0);
    assert!(heard(&app).is_none());
    app.press(Key::Space);
    app.wait(0.5);
    let played = heard(&app);
    let time_s = app.time();
    app.press(Key::Num4);
    assert!(played.is_some() && heard(&app) != played, "another camera hears it otherwise");
    app.press(Key::Num1);
    app.seek(90.0);
    app.seek(time_s);
    assert!(heard(&app) == played);

    app.press(Key::M);
    assert!(heard(&app).is_none());
    app.wait(2.5);
    assert!(app.another_copy().get::<Sound>().muted);
    app.click("Sound");
    app.click("Mute (M)");
    assert!(heard(&app).is_some());
}

#[test]
fn version_1_of_the_setting_opens_whole() {
    let first = Harness::new();
    std::fs::create_dir_all(first.home().join("settings")).unwrap();
    std::fs::write(first.home().join("settings/sound.ron"), include_str!("samples/sound-v1.ron")).unwrap();
    let Sound { volumes, muted } = *first.another_copy().get::<Sound>();
    assert_eq!([volumes.master, volumes.music, volumes.effects, volumes.crowd], [0.5, 0.25, 1.0, 0.75]);
    assert!(muted);
}
