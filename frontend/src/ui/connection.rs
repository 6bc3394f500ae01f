//! The window's one connection to the host, and getting it back.

use std::cell::RefCell;

use askback_frontend::dialog::Connection;
use askback_frontend::inbox::{Event, Failure};
use askback_wire::limits::HEARTBEAT_SECONDS;
use askback_wire::{FromPage, Resumed};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::{MessageEvent, WebSocket};

use super::app::Shared;
use super::dom;
use super::host;

/// A tunnel can die without closing, and then only the missing heartbeats tell.
const SILENCE_MS: u32 = 3 * 1000 * HEARTBEAT_SECONDS as u32;

/// A new inbox waits a little longer than the slowest of these before it opens another window.
const RETRY_MS: std::ops::RangeInclusive<u32> = 100..=1000;

#[derive(Default)]
struct Socket {
    socket: Option<WebSocket>,
    /// What the person did before the socket was open.
    unsent: Vec<String>,
    resume: String,
    retry_ms: u32,
    /// Counts the tries, so that the late news of one doesn't disturb the next.
    attempt: u32,
}

thread_local! {
    static SOCKET: RefCell<Socket> = RefCell::default();
}

pub fn open(app: Shared, resume: String) {
    SOCKET.with_borrow_mut(|connection| connection.resume = resume);
    connect(app);
}

pub fn tell(message: &FromPage) {
    let json = host::stringify(message);
    SOCKET.with_borrow_mut(|connection| match &connection.socket {
        Some(socket) if socket.ready_state() == WebSocket::CONNECTING => {
            connection.unsent.push(json)
        }
        Some(socket) => _ = socket.send_with_str(&json),
        None => {}
    });
}

pub fn hang_up(app: Shared) {
    app.timers.connection.clear();
    SOCKET.with_borrow_mut(|connection| {
        connection.attempt += 1;
        connection.unsent.clear();
        if let Some(socket) = connection.socket.take() {
            _ = socket.close();
        }
    });
}

pub fn reconnect(app: Shared) {
    hang_up(app);
    if matches!(app.inbox().connection, Connection::Closed | Connection::Gone) {
        return;
    }
    app.dispatch(Event::Disconnected);
    let wait = SOCKET.with_borrow_mut(|connection| {
        let next = (connection.retry_ms * 2).clamp(*RETRY_MS.start(), *RETRY_MS.end());
        std::mem::replace(&mut connection.retry_ms, next)
    });
    app.timers.connection.set(wait, move || spawn_local(look_for_host(app)));
}

fn attempt() -> u32 {
    SOCKET.with_borrow(|connection| connection.attempt)
}

/// A socket doesn't say why it failed, and browsers slow down one that keeps failing. So this asks first.
async fn look_for_host(app: Shared) {
    let this = attempt();
    let mut found = host::get("alive").await.map(drop);
    if found == Err(Failure::Unknown) && this == attempt() {
        found = resume().await;
    }
    match found {
        _ if this != attempt() => {}
        Ok(()) => connect(app),
        Err(Failure::Unknown) => app.dispatch(Event::Refused),
        Err(_) => reconnect(app),
    }
}

/// The host is a new one, which may have been told of this window by the old.
async fn resume() -> Result<(), Failure> {
    let secret = SOCKET.with_borrow(|connection| connection.resume.clone());
    let json = host::post_outside(&["/open/", &secret].concat()).await?;
    let Resumed { token, resume } = host::parse(&json).ok_or(Failure::Silence)?;
    SOCKET.with_borrow_mut(|connection| connection.resume = resume);
    if let Ok(history) = window().history() {
        // A window with one entry in its history may close itself.
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&["/w/", &token].concat()));
    }
    Ok(())
}

fn connect(app: Shared) {
    let host = window().location().host().unwrap_or_default();
    let address =
        ["ws://", &host, "/connection/", &host::token(), "/", app.inbox().name()].concat();
    let Ok(socket) = WebSocket::new(&address) else { return };
    let this = attempt();
    let on = |name, handle: fn(Shared, JsValue)| {
        dom::listen(&socket, name, move |event| {
            if this == attempt() {
                handle(app, event);
            }
        });
    };
    on("open", |app, _| {
        let unsent = SOCKET.with_borrow_mut(|connection| std::mem::take(&mut connection.unsent));
        app.dispatch(Event::Connected);
        SOCKET.with_borrow(|connection| {
            let Some(socket) = &connection.socket else { return };
            for json in &unsent {
                _ = socket.send_with_str(json);
            }
        });
    });
    on("message", |app, event| {
        SOCKET.with_borrow_mut(|connection| connection.retry_ms = 0);
        app.timers.connection.set(SILENCE_MS, move || reconnect(app));
        let json = MessageEvent::from(event).data().as_string();
        if let Some(message) = json.and_then(|json| host::parse(&json)) {
            app.dispatch(Event::Heard(message));
        }
    });
    on("close", |app, _| reconnect(app));
    app.timers.connection.set(SILENCE_MS, move || reconnect(app));
    SOCKET.with_borrow_mut(|connection| connection.socket = Some(socket));
}
