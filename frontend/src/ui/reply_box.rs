//! Writing into the reply box.

use askback_frontend::inbox::Event;
use askback_frontend::text;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use super::app::Shared;
use super::dom;

/// Past this an insertion that can be undone makes Chromium stall.
const UNDOABLE_BYTES: usize = 20_000;

pub fn typed(app: Shared) {
    app.dispatch(Event::Typed(dom::reply_box().value()));
}

pub fn fill(app: Shared) {
    let text = app.current(|dialog| dialog.draft.text.clone()).unwrap_or_default();
    if dom::reply_box().value() != text {
        dom::reply_box().set_value(&text);
    }
}

/// Adds it as if it had been typed.
pub fn append_quotation(app: Shared, passage: &str) {
    if !app.inbox().can_edit() {
        return;
    }
    let reply_box = dom::reply_box();
    let text = &text::quotation(&reply_box.value(), passage);
    let end = reply_box.text_length();
    _ = reply_box.focus();
    _ = reply_box.set_selection_range(end, end);
    let page: HtmlDocument = document().unchecked_into();
    let is_focused = page.active_element().is_some_and(|active| active == **reply_box);
    let is_typed = is_focused
        && text.len() < UNDOABLE_BYTES
        && page.exec_command_with_show_ui_and_value("insertText", false, text) == Ok(true);
    if !is_typed {
        _ = reply_box.set_range_text_with_start_and_end_and_mode(text, end, end, "end");
        typed(app);
    }
    reply_box.set_scroll_top(reply_box.scroll_height());
}
