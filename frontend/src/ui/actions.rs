//! What the buttons do that leave the questions as they are: copy, show the source or the changes, and remember.

use std::sync::atomic::{AtomicI32, Ordering};

use askback_frontend::inbox::Event;
use askback_frontend::words;
use askback_wire::Preferences;
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen_futures::JsFuture;

use super::app::{OtherView, Shared};
use super::{article, dom, host, typed, unseen};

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

/// How far the message was scrolled when another view took its place.
static PLACE: AtomicI32 = AtomicI32::new(0);

pub fn toggle(app: Shared, view: OtherView) {
    let Some(id) = app.current_id() else { return };
    if app.shows(view) {
        return show_message(app);
    }
    spawn_local(async move {
        let html = match view {
            OtherView::Source => host::get(&host::of_question(&id, "source")).await.ok(),
            OtherView::Changes => app.changes(),
        };
        let Some(html) = html else { return app.flash(words::UNREACHABLE) };
        if app.current_id() != Some(id) {
            return;
        }
        let main = dom::select("main");
        if app.other_view.read().is_none() {
            PLACE.store(main.scroll_top(), Ordering::Relaxed);
        }
        app.other_view.set(Some((view, html)));
        tick().await;
        if view == OtherView::Changes {
            main.set_scroll_top(0);
            article::decorate(app);
        }
        unseen::measure_soon(app);
    });
}

pub fn show_message(app: Shared) {
    app.other_view.set(None);
    spawn_local(async move {
        tick().await;
        dom::select("main").set_scroll_top(PLACE.load(Ordering::Relaxed));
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
