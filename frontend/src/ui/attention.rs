//! Tells a person who is looking elsewhere that a question waits.

use askback_frontend::dialog::Phase;
use askback_frontend::text::clock;
use askback_frontend::words;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{AudioContext, Notification, NotificationOptions, NotificationPermission};

use super::app::Shared;
use super::dom;
use super::question::SHORT_SECONDS;

pub fn asker(app: Shared) -> String {
    let Some(sheet) = app.sheet.get() else { return "askback".to_owned() };
    let client = if sheet.client.is_empty() { app.say(words::AN_AGENT) } else { &sheet.client };
    if sheet.project.is_empty() {
        client.to_owned()
    } else {
        [client, " · ", &sheet.project].concat()
    }
}

pub fn title(app: Shared) -> String {
    if !matches!(app.phase(), Some(Phase::Open | Phase::NotSent)) {
        return "askback".to_owned();
    }
    let seconds = app.seconds_left.get();
    let mark = if (1..=SHORT_SECONDS).contains(&seconds) { &clock(seconds) } else { "●" };
    [mark, " ", app.say(words::QUESTION_WAITS), " — ", &asker(app)].concat()
}

pub fn call(app: Shared) {
    let preferences = app.preferences.get();
    if preferences.sound == Some(true) {
        _ = chime();
    }
    if preferences.notify == Some(true) && document().has_focus() != Ok(true) {
        // The message stays out of it: notifications are logged, and shown on lock screens.
        let options = NotificationOptions::new();
        options.set_body(&asker(app));
        options.set_tag("askback");
        if let Ok(notification) =
            Notification::new_with_options(app.say(words::QUESTION_WAITS), &options)
        {
            dom::listen(&notification, "click", |_: JsValue| _ = window().focus());
        }
    }
}

/// Browsers give the permission to one port, and ask for it only on a click or a key.
pub fn prepare(app: Shared) {
    if app.keeps_open() && app.preferences.get().notify == Some(true) {
        ask_permission();
    }
}

pub fn ask_permission() {
    let is_supported = js_sys::Reflect::has(&window(), &"Notification".into()) == Ok(true);
    if is_supported && Notification::permission() == NotificationPermission::Default {
        _ = Notification::request_permission();
    }
}

pub fn chime() -> Result<(), JsValue> {
    let audio = AudioContext::new()?;
    let (tone, volume) = (audio.create_oscillator()?, audio.create_gain()?);
    tone.frequency().set_value_at_time(660.0, 0.0)?.set_value_at_time(880.0, 0.12)?;
    volume.gain().set_value_at_time(0.12, 0.0)?.exponential_ramp_to_value_at_time(0.001, 0.6)?;
    tone.connect_with_audio_node(&volume)?.connect_with_audio_node(&audio.destination())?;
    tone.start()?;
    dom::after(800, move || _ = audio.close());
    Ok(())
}
