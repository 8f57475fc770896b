//! Mends two things that `bevy_egui` gets wrong about the keyboard.

use bevy::ecs::message::MessageCursor;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use egui::Event;

use crate::viewer::stage::Egui;

/// It gives all of a frame's keys the modifiers that are down at the frame's end, so at a low frame rate a
/// quick Ctrl+Z would type "z". This holds back a change of modifiers that follows a key until the next frame.
pub(super) fn keep_modifiers_in_order(
    mut messages: ResMut<Messages<KeyboardInput>>,
    mut held_back: Local<Vec<KeyboardInput>>,
    mut fresh: Local<MessageCursor<KeyboardInput>>,
    egui: Res<Egui>,
) {
    held_back.extend(fresh.read(&messages).cloned());
    let is_modifier = |input: &KeyboardInput| {
        matches!(input.logical_key, Key::Shift | Key::Control | Key::Alt | Key::Super | Key::Meta)
    };
    let mut after_a_key = held_back.iter().enumerate().skip_while(|(_, input)| is_modifier(input));
    let due = after_a_key.find(|(_, input)| is_modifier(input)).map_or(held_back.len(), |(index, _)| index);
    messages.clear();
    messages.write_batch(held_back.drain(..due));
    fresh.clear(&messages);
    if !held_back.is_empty() {
        egui.request_repaint();
    }
}

/// It reports the clipboard as typed text, straight after the Ctrl+V.
pub(super) fn mark_pastes(events: &mut [Event]) {
    for index in 1..events.len() {
        if let [Event::Key { key: egui::Key::V, pressed: true, modifiers, .. }, next] =
            &mut events[index - 1..=index]
            && let (true, Event::Text(text)) = (modifiers.command, &mut *next)
        {
            *next = Event::Paste(std::mem::take(text));
        }
    }
}
