//! What the buttons do that leave the questions as they are: copy, show the source, and remember.

use std::sync::atomic::{AtomicI32, Ordering};

use askback_frontend::inbox::Event;
use askback_frontend::words;
use askback_wire::Preferences;
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen_futures::JsFuture;

use super::app::Shared;
use super::{dom, host, typed, unseen};

pub fn copy(app: Shared, text: &str) {
    let written = JsFuture::from(window().navigator().clipboard().write_text(text));
    let copied = if typed::has_marks(text) { words::COPIED_WITH_MARKS } else { words::COPIED };
    spawn_local(async move {
        app.flash(if written.await.is_ok() { copied } else { words::NOT_COPIED });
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

/// The message gets its place back when the source is closed.
pub fn toggle_source(app: Shared) {
    static PLACE: AtomicI32 = AtomicI32::new(0);
    let Some(id) = app.current_id() else { return };
    let (main, was_shown) = (dom::select("main"), app.source.write().take().is_some());
    spawn_local(async move {
        if was_shown {
            tick().await;
            main.set_scroll_top(PLACE.load(Ordering::Relaxed));
        } else if let Ok(html) = host::get(&host::of_question(&id, "source")).await {
            PLACE.store(main.scroll_top(), Ordering::Relaxed);
            app.source.set(Some(html).filter(|_| app.current_id() == Some(id)));
        } else {
            app.flash(words::UNREACHABLE);
        }
        unseen::measure_soon(app);
    });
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
