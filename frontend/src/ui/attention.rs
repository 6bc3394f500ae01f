//! Tells a person who is looking elsewhere that a question waits, or that its time runs out.

use askback_frontend::dialog::Dialog;
use askback_frontend::text::clock;
use askback_frontend::words;
use askback_wire::{FromPage, QuestionId};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{AudioContext, Notification, NotificationOptions, NotificationPermission};

use super::app::Shared;
use super::{connection, dom};

/// From here on a countdown warns.
pub const SHORT_SECONDS: u32 = 30;

/// A window that has just been opened gets the keyboard within this, if it is going to.
const FOCUS_MS: u32 = 300;

pub fn seconds_left(app: Shared, dialog: &Dialog) -> u32 {
    // Reading the signal has this drawn again each second.
    let left = dialog.deadline.map_or(dialog.row.timeout, |at| at - app.now.get().max(dom::now()));
    (left.max(0.0) as u32).div_ceil(1000)
}

/// Moves the countdowns on, in step with the one on screen.
pub fn keep_time(app: Shared) {
    let (before, now) = (app.now.get(), dom::now());
    let deadline = app.current(|dialog| dialog.deadline).flatten();
    if deadline.is_some_and(|at| (before..now).contains(&(at - f64::from(SHORT_SECONDS * 1000)))) {
        app.flash(words::TIME_IS_SHORT);
    }
    app.now.set(now);
    let wait = deadline.map_or(1000.0, |at| (at - now).rem_euclid(1000.0));
    dom::after(wait as u32 + 1, move || keep_time(app));
}

pub fn title(app: Shared) -> String {
    let inbox = app.inbox();
    let Some(first) = inbox.waiting().next() else { return "askback".to_owned() };
    let shown = inbox.current().filter(|it| it.is_open()).unwrap_or(first);
    let mut title = match inbox.waiting().count() {
        1 => String::new(),
        count => format!("({count}) "),
    };
    let running = inbox.waiting().filter(|dialog| dialog.deadline.is_some());
    match running.map(|dialog| seconds_left(app, dialog)).min() {
        Some(seconds @ 1..=SHORT_SECONDS) => title.push_str(&clock(seconds)),
        _ => title.push('●'),
    }
    let asker = app.asker(&shown.row.client, &shown.row.project);
    [&title, " ", app.say(words::QUESTION_WAITS), " — ", &asker].concat()
}

pub fn call(app: Shared, id: QuestionId) {
    if app.preferences().sound == Some(true) {
        _ = chime();
    }
    let is_new_window = !dom::is(&dom::select("body"), ".ready");
    dom::after(if is_new_window { FOCUS_MS } else { 0 }, move || {
        if app.preferences().notify != Some(false) && document().has_focus() != Ok(true) {
            notify(app, id);
        }
    });
}

fn notify(app: Shared, id: QuestionId) {
    if permission() != Some(NotificationPermission::Granted) {
        return connection::tell(&FromPage::Notify(id));
    }
    let Some(asker) = app.inbox().dialog(&id).map(|it| app.asker(&it.row.client, &it.row.project))
    else {
        return;
    };
    // The message stays out of it: notifications are logged, and shown on lock screens.
    let options = NotificationOptions::new();
    options.set_body(&asker);
    options.set_tag(&id);
    if let Ok(notification) =
        Notification::new_with_options(app.say(words::QUESTION_WAITS), &options)
    {
        dom::listen(&notification, "click", |_: JsValue| _ = window().focus());
    }
}

fn permission() -> Option<NotificationPermission> {
    let is_supported = js_sys::Reflect::has(&window(), &"Notification".into()) == Ok(true);
    is_supported.then(Notification::permission)
}

/// With it, notifications work through a tunnel too, and a click on one brings the window forward.
pub fn ask_permission() {
    if permission() == Some(NotificationPermission::Default) {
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
