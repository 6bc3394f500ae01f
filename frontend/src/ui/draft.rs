//! Editing the draft: its text and its choices.

use askback_frontend::dialog::Dialog;
use askback_frontend::text;
use askback_wire::Draft;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlElement};

use super::app::Shared;
use super::{dom, keeping};

/// Past this an insertion that can be undone makes Chromium stall.
const UNDOABLE_BYTES: usize = 20_000;

pub fn current(app: Shared) -> Draft {
    Draft { text: dom::reply_box().value(), selected: app.selected.get() }
}

/// Follows every change that the person makes. It copies no text, so typing stays instant.
pub fn edited(app: Shared) {
    let reply_box = dom::reply_box();
    let length = reply_box.text_length();
    let set = |flag: RwSignal<bool>, value| {
        if flag.get() != value {
            flag.set(value);
        }
    };
    set(app.has_text, length > 0);
    set(app.is_touched, true);
    // A stray Enter or space is no sign that the person has seen the question.
    if !(1..4).contains(&length) || !reply_box.value().trim().is_empty() {
        app.deaf_until.set(0.0);
        set(app.just_replaced, false);
    }
    if app.dialog.read().as_ref().is_some_and(Dialog::minds_edits) {
        app.change(Dialog::edited);
    }
    keeping::save_soon(app);
}

pub fn fill(app: Shared, draft: &Draft) {
    dom::reply_box().set_value(&draft.text);
    app.has_text.set(!draft.text.is_empty());
    app.selected.set(draft.selected.clone());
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
        let option = dom::all(&dom::select(".choices"), "input").nth(place);
        for target in option.into_iter().chain(was_focused) {
            _ = target.unchecked_into::<HtmlElement>().focus();
        }
    }
}
