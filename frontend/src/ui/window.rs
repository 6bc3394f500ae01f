//! The browser window itself: its place on the screen, its closing and its waking.

use std::cell::Cell;

use askback_frontend::keys::SETTLE_MS;
use askback_wire::{Geometry, Preferences};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::BeforeUnloadEvent;

use super::app::Shared;
use super::dom::{self, Timer};
use super::{host, keeping, question, shelf};

thread_local! {
    /// Where the window was when the person had not yet moved it, or when that was last noted.
    static NOTED: Cell<Option<Geometry>> = const { Cell::new(None) };
    static RESIZE: Timer = const { Timer::new() };
}

pub fn watch(app: Shared) {
    place(app.preferences.get().window);
    dom::listen(&window(), "resize", |_: JsValue| RESIZE.with(|t| t.set(300, remember_geometry)));
    // When one dialog closes, another may be right behind it.
    dom::listen(&window(), "focus", move |_: JsValue| {
        if !app.has_draft() {
            app.ignore_keys(SETTLE_MS);
        }
    });
    dom::listen(&window(), "beforeunload", move |event: BeforeUnloadEvent| {
        if app.has_unsent() {
            event.prevent_default();
        }
    });
    dom::listen(&window(), "pagehide", move |_: JsValue| {
        keeping::flush(app);
        remember_geometry();
        host::beacon(&["leave/", &app.window].concat(), None);
    });
    // The host has been told that this page left, so one that returns from the history starts anew.
    dom::listen(&window(), "pageshow", |event: JsValue| {
        if js_sys::Reflect::get(&event, &"persisted".into()).is_ok_and(|cached| cached.is_truthy())
        {
            _ = window().location().reload();
        }
    });
    // After a sleep the stream may be dead without knowing it, and the countdown stale.
    for name in ["online", "visibilitychange"] {
        dom::listen(&window(), name, move |_: JsValue| {
            if !document().hidden() {
                question::listen(app);
            }
        });
    }
}

/// A browser that is already running ignores the size on its command line.
fn place(remembered: Option<Geometry>) {
    let is_app = window().match_media("(display-mode: standalone)").ok().flatten();
    if is_app.is_some_and(|query| query.matches()) {
        let (width, height) = remembered.map_or(Geometry::DEFAULT_SIZE, |g| (g.width, g.height));
        _ = window().resize_to(width as i32, height as i32);
        if let Some(Geometry { x, y, .. }) = remembered {
            _ = window().move_to(x, y);
        }
    }
    NOTED.set(geometry());
}

fn geometry() -> Option<Geometry> {
    let window = window();
    let number = |value: Result<JsValue, JsValue>| value.ok()?.as_f64();
    Some(Geometry {
        x: number(window.screen_x())? as i32,
        y: number(window.screen_y())? as i32,
        width: number(window.outer_width())? as u32,
        height: number(window.outer_height())? as u32,
    })
}

pub fn remember_geometry() {
    let window = geometry();
    if NOTED.replace(window) != window {
        host::beacon(
            "preferences",
            Some(&host::json(&Preferences { window, ..Default::default() })),
        );
    }
}

/// A browser may refuse, and then the page says that it can be closed.
pub fn close() {
    if shelf::is_busy() {
        dom::after(10, close);
    } else {
        _ = window().close();
    }
}
