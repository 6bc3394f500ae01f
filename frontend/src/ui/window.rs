//! The browser window itself: its place on the screen, its closing and its waking.

use std::cell::Cell;

use askback_frontend::dialog::Connection;
use askback_frontend::inbox::Event;
use askback_wire::{FromPage, Geometry, Preferences};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::BeforeUnloadEvent;

use super::app::Shared;
use super::dom;
use super::{connection, host};

thread_local! {
    /// Where the window was when the person had not yet moved it, or when that was last noted.
    static NOTED: Cell<Option<Geometry>> = const { Cell::new(None) };
}

pub fn watch(app: Shared) {
    place(app.preferences().window);
    dom::listen(&window(), "resize", move |_: JsValue| {
        app.is_small.set(dom::is_small_window());
        app.timers.resize.set(300, remember_geometry);
    });
    // No event tells of a move, and the key or click that follows it may be the window's last.
    for name in ["keydown", "pointerdown"] {
        dom::listen(&window(), name, |_: JsValue| remember_geometry());
    }
    dom::listen(&window(), "focus", move |event| {
        app.dispatch_at(dom::time_of(&event), Event::Focused)
    });
    dom::listen(&window(), "beforeunload", move |event: BeforeUnloadEvent| {
        app.dispatch(Event::Leaving);
        if app.inbox().minds_closing() {
            event.prevent_default();
        }
    });
    dom::listen(&window(), "pagehide", move |_: JsValue| {
        app.dispatch(Event::Leaving);
        remember_geometry();
        connection::tell(&FromPage::Leaving);
    });
    // The host has been told that this page left, so one that returns from the history starts anew.
    dom::listen(&window(), "pageshow", |event: JsValue| {
        if js_sys::Reflect::get(&event, &"persisted".into()).is_ok_and(|cached| cached.is_truthy())
        {
            _ = window().location().reload();
        }
    });
    // A hidden page's timers are slowed down, and with them its tries to find the host.
    for name in ["online", "visibilitychange"] {
        dom::listen(&window(), name, move |_: JsValue| {
            if !document().hidden() && app.inbox().connection == Connection::Down {
                connection::reconnect(app);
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
        host::beacon("preferences", &host::json(&Preferences { window, ..Default::default() }));
    }
}
