//! Keeps a draft until it is sent or discarded, and offers it when its question returns.

use std::cell::Cell;

use askback_frontend::dialog::Outcome;
use askback_frontend::words;
use askback_wire::Draft;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::Shared;
use super::dom::Timer;
use super::shelf::{self, Saved};
use super::{draft, files, host};

const SAVE_AFTER_MS: i32 = 400;

thread_local! {
    static SAVE: Timer = const { Timer::new() };
    static IS_UNSAVED: Cell<bool> = const { Cell::new(false) };
}

/// A draft that was left on an earlier asking of the same question.
#[derive(Clone)]
pub struct Offer {
    pub draft: Draft,
    /// Where the browser keeps it, if the browser and not only the host does.
    slot: Option<String>,
    pub file_names: Vec<String>,
}

pub fn save_soon(app: Shared) {
    IS_UNSAVED.set(true);
    SAVE.with(|timer| timer.set(SAVE_AFTER_MS, move || save(app)));
}

pub fn save(app: Shared) {
    SAVE.with(Timer::clear);
    IS_UNSAVED.set(false);
    let Some(dialog) = app.dialog.get() else { return };
    shelf::put_sends(dialog.sends());
    if !app.has_unsent() {
        return shelf::remove(&shelf::own_slot());
    }
    let file_names = app.files.read().iter().map(|file| file.name()).collect();
    let saved = Saved { draft: draft::current(app), file_names };
    if app.outcome().is_some() {
        tell_host(&saved.draft);
    }
    let digest = app.sheet.get().map(|sheet| sheet.digest.clone()).unwrap_or_default();
    if shelf::put(&shelf::own_slot(), &digest, &saved).is_none() {
        app.complaint.set(Some(app.say(words::NOT_STORED).to_owned()));
    }
}

/// The next asking may open in a browser profile that shares no storage with this one.
/// An empty draft takes back what the host has for this message.
fn tell_host(draft: &Draft) {
    let body = host::json(draft);
    spawn_local(async move { _ = host::post("unsent", &body).await });
}

/// For a page that is going away. What is saved already may since have been sent from elsewhere.
pub fn flush(app: Shared) {
    if IS_UNSAVED.get() {
        save(app);
    }
    if app.outcome().is_none() && app.has_draft() {
        host::beacon("unsent", Some(&host::json(&draft::current(app))));
    }
}

/// Fills the controls for the question now in the page.
pub async fn restore(app: Shared) {
    let own_slot = shelf::own_slot();
    let (slot, own) = shelf::get(&own_slot).unwrap_or_default();
    draft::fill(app, &own.draft);
    let files = if own.file_names.is_empty() { Vec::new() } else { shelf::files(&slot).await };
    if !files.is_empty() && slot != own_slot {
        _ = shelf::put_files(&own_slot, &files).await;
    }
    app.files.set(files);

    let sheet = app.sheet.get().filter(|sheet| sheet.status.ending.is_none());
    app.offer.set(sheet.and_then(|sheet| match shelf::latest(&sheet.digest, &own_slot) {
        Some((slot, Saved { draft, file_names })) => {
            Some(Offer { draft, slot: Some(slot), file_names })
        }
        None => Some(Offer { draft: sheet.unsent.clone()?, slot: None, file_names: Vec::new() }),
    }));
}

/// Follows an ending: a draft that has served its purpose goes, and any other is kept.
pub fn conclude(app: Shared, outcome: Outcome) {
    if outcome.is_chosen() {
        draft::fill(app, &Draft::default());
        app.files.set(Vec::new());
    }
    if matches!(outcome, Outcome::Sent | Outcome::Held) {
        decline_offer(app);
    }
    save(app);
}

fn take_offer(app: Shared) -> Option<Offer> {
    app.offer.write().take().inspect(|_| tell_host(&Draft::default()))
}

/// Adds to whatever has been written since.
pub fn accept_offer(app: Shared) {
    let Some(offer) = app.can_edit().then(|| take_offer(app)).flatten() else { return };
    if app.selected.read().iter().all(Vec::is_empty) {
        app.selected.set(offer.draft.selected);
    }
    draft::append_paragraph(app, &offer.draft.text);
    save(app);
    if let Some(slot) = offer.slot {
        files::attach_when_read(app, async move {
            let files = shelf::files(&slot).await;
            shelf::remove(&slot);
            files
        });
    }
}

pub fn decline_offer(app: Shared) {
    if let Some(slot) = take_offer(app).and_then(|offer| offer.slot) {
        shelf::remove(&slot);
    }
}
