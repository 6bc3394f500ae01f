//! Follows one question from its appearing to its ending, and on to the next in this window.

use std::cell::Cell;
use std::sync::Arc;

use askback_frontend::dialog::{Dialog, Outcome};
use askback_frontend::keys::{REPLACED_SETTLE_MS, SETTLE_MS};
use askback_frontend::words;
use askback_wire::limits::HEARTBEAT_SECONDS;
use askback_wire::{Boot, Ending, Message, Sender, Status};
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen::JsValue;

use super::app::Shared;
use super::dom::{self, Timer};
use super::{article, attention, colours, host, keeping, shelf};

/// From here on the countdown warns.
pub const SHORT_SECONDS: u32 = 30;

/// A tunnel can die without closing, and then only the missing heartbeats tell.
const SILENCE_MS: i32 = 3 * 1000 * HEARTBEAT_SECONDS as i32;

thread_local! {
    static CLOCK: Timer = const { Timer::new() };
    static RETRY: Timer = const { Timer::new() };
    static RETRY_MS: Cell<i32> = const { Cell::new(0) };
    static MOVING_ON: Cell<bool> = const { Cell::new(false) };
}

/// Takes over a message that is already in the article.
pub async fn open(app: Shared, Boot { preferences, sheet }: Boot) {
    let status = sheet.as_ref().map(|sheet| sheet.status.clone());
    app.preferences.set(preferences);
    if sheet.as_ref().is_some_and(|sheet| sheet.colours_follow) {
        spawn_local(colours::fetch());
    }
    app.sheet.set(sheet.map(Arc::new));
    keeping::restore(app).await;
    app.is_touched.set(false);
    app.dialog.set(Some(Dialog::new(app.window.clone(), status.clone(), shelf::sends())));
    // The reply box is enabled by an effect.
    tick().await;
    if !app.has_draft() {
        app.ignore_keys(SETTLE_MS);
    }

    if app.can_act() {
        _ = dom::reply_box().focus();
        attention::call(app);
    }
    article::decorate(app);
    let Some(status) = status else { return };
    let was_chosen =
        matches!(status.ending, Some(Ending::Answered { .. } | Ending::Cancelled { .. }));
    hear(app, status);
    if was_chosen && app.keeps_open() { park(app).await } else { listen(app) }
}

pub fn sender(app: Shared) -> Sender {
    Sender { window: app.window.clone(), keep_open: app.keeps_open() }
}

/// Offers this window for the next question, unless it holds words that went nowhere.
pub async fn park(app: Shared) {
    if can_move_on(app) {
        _ = host::post("park", &host::json(&sender(app))).await;
        connect(app);
    }
}

fn can_move_on(app: Shared) -> bool {
    app.outcome().is_some() && !app.has_unsent()
}

/// Opens the event stream afresh, if the host may still have something to tell.
pub fn listen(app: Shared) {
    if app.dialog.read().as_ref().is_some_and(Dialog::listens) {
        connect(app);
    }
}

fn connect(app: Shared) {
    RETRY.with(Timer::clear);
    host::listen(&app.window, move |event| on_event(app, event));
    if app.outcome().is_none() {
        // The wait lets a page that really is going go first.
        host::arrange_goodbye(&app.window, move || {
            RETRY.with(|retry| {
                retry.set(500, move || {
                    if app.outcome().is_none() {
                        listen(app);
                    }
                })
            })
        });
    }
}

fn on_event(app: Shared, event: Option<String>) {
    if let Some(status) = event.and_then(|json| host::parse::<Status>(&json)) {
        RETRY_MS.set(0);
        if status.is_final() {
            RETRY.with(Timer::clear);
            host::hang_up();
        } else {
            RETRY.with(|retry| retry.set(SILENCE_MS, move || on_event(app, None)));
        }
        return hear(app, status);
    }
    if app.change(Dialog::lost) == Some(true) {
        // A held reply is safe no longer.
        keeping::save(app);
    }
    let wait = RETRY_MS.replace((RETRY_MS.get() * 2).clamp(200, 2000));
    spawn_local(async move {
        let token = host::token();
        match host::is_forgotten().await {
            _ if token != host::token() => {}
            true => _ = app.change(Dialog::gone),
            false => RETRY.with(|retry| retry.set(wait, move || listen(app))),
        }
    });
}

/// The one way in which a question ends for the page.
pub fn hear(app: Shared, status: Status) {
    let deadline = dom::now() + f64::from(status.remaining_ms);
    let before = app.outcome();
    let Some(status) = app.change(|dialog| {
        dialog.told(status);
        dialog.status().clone()
    }) else {
        return;
    };
    if status.others_held == 0 && !app.held_replies.read().is_empty() {
        app.held_replies.set(Vec::new());
    }
    let Some(outcome) = app.outcome() else { return count_down(app, deadline) };

    CLOCK.with(Timer::clear);
    if before != Some(outcome) {
        // The ending must be seen and announced, and the buttons that had the focus are going.
        app.dismiss();
        app.toast.set(None);
        _ = dom::reply_box().focus();
    }
    if before != Some(outcome) || outcome.is_chosen() {
        keeping::conclude(app, outcome);
    }
    match status.next {
        Some(next) if can_move_on(app) && !MOVING_ON.replace(true) => {
            spawn_local(move_on(app, next))
        }
        None if outcome.is_chosen() && !has_more_to_do(app, &status) => super::window::close(),
        _ => {}
    }
}

/// The host lets a window go once it has fetched the next question, and doesn't yet know a kept
/// one that was reloaded. Neither is finished.
fn has_more_to_do(app: Shared, status: &Status) -> bool {
    status.stay || MOVING_ON.get() || (app.keeps_open() && !status.stopping)
}

fn count_down(app: Shared, deadline: f64) {
    let left = (deadline - dom::now()).max(0.0) as u32;
    let seconds = left.div_ceil(1000);
    if seconds <= SHORT_SECONDS && app.seconds_left.get() > SHORT_SECONDS {
        app.flash(words::TIME_IS_SHORT);
    }
    app.seconds_left.set(seconds);
    if left > 0 {
        CLOCK.with(|clock| clock.set((left % 1000) as i32 + 1, move || count_down(app, deadline)));
    }
}

async fn move_on(app: Shared, token: String) {
    let message = host::get_next(&token).await.ok().and_then(|json| host::parse(&json));
    MOVING_ON.set(false);
    // The person may have started to write in the meantime.
    let Some(Message { boot, html }) = message.filter(|_| can_move_on(app)) else { return };
    host::hang_up();
    if app.outcome() == Some(Outcome::Held) {
        app.held_replies.write().push(dom::reply_box().value());
    }
    let sent = app.outcome() == Some(Outcome::Sent);
    app.dialog.set(None);
    app.dismiss();
    app.source.set(None);
    app.complaint.set(None);
    app.just_replaced.set(true);
    app.ignore_keys(REPLACED_SETTLE_MS);
    dom::after(REPLACED_SETTLE_MS as i32, move || app.just_replaced.set(false));
    if let Ok(history) = window().history() {
        // A window with one entry in its history may close itself.
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&["/q/", &token].concat()));
    }
    article::replace(&html);
    app.flash(if sent { words::SENT_AND_NEXT } else { words::NEXT });
    open(app, boot).await;
}
