//! The draft: its text, choices and files, kept in the browser until they are sent or discarded.

use askback_frontend::dialog::Dialog;
use askback_frontend::{text, words};
use askback_wire::Draft;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use super::app::Shared;
use super::dom::{self, Timer};
use super::shelf::{self, Saved};
use super::{files, host};

/// Past this an insertion that can be undone makes Chromium stall.
const UNDOABLE_BYTES: usize = 20_000;

thread_local! {
    static SAVE: Timer = const { Timer::new() };
}

/// A draft that was left on an earlier asking of the same question.
#[derive(Clone)]
pub struct Offer {
    pub draft: Draft,
    /// Where the browser keeps it, if the browser and not the host does.
    slot: Option<String>,
    pub file_names: Vec<String>,
}

pub fn current(app: Shared) -> Draft {
    Draft { text: dom::reply_box().value(), selected: app.selected.get() }
}

/// Follows every change that the person makes. It reads no text, so typing stays instant.
pub fn edited(app: Shared) {
    let has_text = dom::reply_box().text_length() > 0;
    if app.has_text.get() != has_text {
        app.has_text.set(has_text);
    }
    app.change(Dialog::edited);
    app.appeared_at.set(None);
    app.just_replaced.set(false);
    SAVE.with(|timer| timer.set(400, move || save(app)));
}

pub fn save(app: Shared) {
    SAVE.with(Timer::clear);
    let Some(dialog) = app.dialog.get() else { return };
    if !app.has_draft() {
        return shelf::remove(&shelf::own_slot());
    }
    let draft = current(app);
    if app.outcome().is_some() && dialog.sends().is_empty() {
        // The next asking may open in a browser profile that shares no storage with this one.
        let body = host::json(&draft);
        spawn_local(async move { _ = host::post("unsent", &body).await });
    }
    let saved = Saved {
        draft,
        file_names: app.files.read().iter().map(|file| file.name()).collect(),
        sends: dialog.sends().to_vec(),
    };
    let digest = app.sheet.get().map(|sheet| sheet.digest.clone()).unwrap_or_default();
    if shelf::put(&shelf::own_slot(), &digest, &saved).is_none() {
        app.complaint.set(Some(app.say(words::NOT_STORED).to_owned()));
    }
}

/// Fills the controls for the question now in the page. Gives the sends that its draft went through.
pub async fn restore(app: Shared) -> Vec<String> {
    let own_slot = shelf::own_slot();
    let (slot, own) = shelf::get(&own_slot).unwrap_or_default();
    fill(app, &own.draft);
    let files = if own.file_names.is_empty() { Vec::new() } else { shelf::files(&slot).await };
    if !files.is_empty() && slot != own_slot {
        _ = shelf::put_files(&own_slot, &files).await;
    }
    app.files.set(files);

    let sheet = app.sheet.get().filter(|sheet| sheet.status.ending.is_none());
    app.offer.set(sheet.and_then(|sheet| match shelf::latest(&sheet.digest, &own_slot) {
        Some((slot, Saved { draft, file_names, .. })) => {
            Some(Offer { draft, slot: Some(slot), file_names })
        }
        None if app.has_draft() => None,
        None => Some(Offer { draft: sheet.unsent.clone()?, slot: None, file_names: Vec::new() }),
    }));
    own.sends
}

fn fill(app: Shared, draft: &Draft) {
    dom::reply_box().set_value(&draft.text);
    app.has_text.set(!draft.text.is_empty());
    app.selected.set(draft.selected.clone());
}

/// Leaves nothing of the draft, in the page or in the browser.
pub fn discard(app: Shared) {
    SAVE.with(Timer::clear);
    fill(app, &Draft::default());
    app.files.set(Vec::new());
    shelf::remove(&shelf::own_slot());
    decline_offer(app);
}

/// Adds to whatever has been written since.
pub fn accept_offer(app: Shared) {
    let Some(offer) = app.offer.get().filter(|_| app.can_edit()) else { return };
    if app.selected.read().iter().all(Vec::is_empty) {
        app.selected.set(offer.draft.selected);
    }
    append_paragraph(app, &offer.draft.text);
    app.offer.set(None);
    let Some(slot) = offer.slot else { return };
    files::attach_when_read(app, async move {
        let files = shelf::files(&slot).await;
        shelf::remove(&slot);
        files
    });
    save(app);
}

pub fn decline_offer(app: Shared) {
    if let Some(slot) = app.offer.write().take().and_then(|offer| offer.slot) {
        shelf::remove(&slot);
    }
}

pub fn append_paragraph(app: Shared, paragraph: &str) {
    let gap = if app.has_text.get() && !paragraph.is_empty() { "\n\n" } else { "" };
    write(app, dom::reply_box().text_length(), &[gap, paragraph].concat());
}

pub fn append_quotation(app: Shared, passage: &str) {
    let reply_box = dom::reply_box();
    write(app, reply_box.text_length(), &text::quotation(&reply_box.value(), passage));
}

/// Replaces the text from `start` on, as if it had been typed.
pub fn write(app: Shared, start: u32, text: &str) {
    if !app.can_edit() {
        return;
    }
    let reply_box = dom::reply_box();
    let end = reply_box.text_length();
    _ = reply_box.focus();
    _ = reply_box.set_selection_range(start, end);
    let page: HtmlDocument = document().unchecked_into();
    let is_focused = page.active_element().is_some_and(|active| active == **reply_box);
    let typed = is_focused
        && text.len() < UNDOABLE_BYTES
        && page.exec_command_with_show_ui_and_value("insertText", false, text) == Ok(true);
    if !typed {
        _ = reply_box.set_range_text_with_start_and_end_and_mode(text, start, end, "end");
    }
    reply_box.set_scroll_top(reply_box.scroll_height());
    edited(app);
}

/// Picks an option, or clears it if it is picked. `None` clears the whole question.
pub fn pick(app: Shared, question: usize, option: Option<usize>) {
    let Some(sheet) = app.sheet.get().filter(|_| app.can_edit()) else { return };
    app.selected.update(|selected| {
        selected.resize(sheet.questions.len(), Vec::new());
        let picks = &mut selected[question];
        let added = option.filter(|option| !picks.contains(option));
        picks.retain(|pick| {
            sheet.questions[question].multiple && option.is_some_and(|o| o != *pick)
        });
        picks.extend(added);
    });
    edited(app);
}

pub fn pick_by_place(app: Shared, place: usize) {
    let Some(sheet) = app.sheet.get() else { return };
    let counts = sheet.questions.iter().map(|question| question.options.len()).enumerate();
    let mut places = counts.flat_map(|(question, count)| (0..count).map(move |o| (question, o)));
    if let Some((question, option)) = places.nth(place) {
        pick(app, question, Some(option));
        // Focusing the option scrolls it into view. Then the focus goes back.
        let was_focused = document().active_element();
        for target in
            dom::all(&dom::select(".choices"), "input").nth(place).into_iter().chain(was_focused)
        {
            _ = target.unchecked_into::<web_sys::HtmlElement>().focus();
        }
    }
}
