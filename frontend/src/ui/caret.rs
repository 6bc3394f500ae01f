//! Keeps the keyboard in a text box, so that typing never goes nowhere.

use askback_frontend::inbox::History;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Event;

use super::app::Shared;
use super::dom;

pub fn watch(app: Shared) {
    dom::listen(&document(), "focusin", move |event: Event| {
        if let Some(text_box) = dom::closest(&event, "textarea") {
            app.last_box.set_value(Some(text_box.unchecked_into()));
        }
    });
    // Whoever came to a control by keys keeps their place.
    dom::listen(&document(), "click", move |event: Event| {
        if !app.inbox().is_pointing() || app.inbox().overlay.is_some() || !is_for_reply(app) {
            return;
        }
        if dom::closest(&event, ".options input").is_some() {
            _ = dom::reply_box().focus();
        } else if dom::closest(&event, "button:not(.passage-tools *, .comment *)").is_some() {
            app.resume_typing();
        }
    });
}

/// For a key that writes, while no box has the keyboard. The browser then types it into the box.
pub fn catch(app: Shared) {
    if app.is_modal() || !is_for_reply(app) {
        return;
    }
    // After a pick by keys, a box above may still be the last one that was used.
    let is_on_option =
        document().active_element().is_some_and(|it| it.matches(".options input") == Ok(true));
    if is_on_option {
        app.last_box.set_value(None);
    }
    if app.inbox().overlay.is_some() {
        app.dismiss();
    }
    app.resume_typing();
}

fn is_for_reply(app: Shared) -> bool {
    app.inbox().history == History::Hidden && app.inbox().can_edit()
}
