//! What the buttons do that leave the questions as they are: copy, show the source, and remember.

use askback_frontend::inbox::Event;
use askback_frontend::words;
use askback_wire::Preferences;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::app::Shared;
use super::host;

pub fn copy(app: Shared, text: &str) {
    let written = JsFuture::from(window().navigator().clipboard().write_text(text));
    spawn_local(async move {
        app.flash(if written.await.is_ok() { words::COPIED } else { words::NOT_COPIED });
    });
}

/// Copies a text that the host has.
pub fn copy_from(app: Shared, path: String) {
    spawn_local(async move {
        match host::get(&path).await {
            Ok(text) => copy(app, &text),
            Err(_) => app.flash(words::NOT_COPIED),
        }
    });
}

pub fn toggle_source(app: Shared) {
    if let (None, Some(id)) = (app.source.write().take(), app.current_id()) {
        spawn_local(async move {
            match host::get(&host::of_question(&id, "source")).await {
                Ok(html) => app.source.set(Some(html).filter(|_| app.current_id() == Some(id))),
                Err(_) => app.flash(words::UNREACHABLE),
            }
        });
    }
}

pub fn prefer(app: Shared, change: Preferences) {
    app.chosen.set(change.or(app.chosen.get()));
    if let Some(keeps_open) = change.keep_open {
        app.dispatch(Event::KeepsOpen(keeps_open));
    }
    spawn_local(async move {
        if host::send("POST", "preferences", &host::json(&change), 0).await.is_err() {
            app.flash(words::NOT_REMEMBERED);
        }
    });
}
