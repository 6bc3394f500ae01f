//! The reply box. It comes with the page, so it may have been typed in before this code runs.

use askback_frontend::inbox::Event;
use js_sys::{Array, Reflect};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::KeyboardEvent;

use super::app::Shared;
use super::{dom, keyboard};

/// What the box holds by then, and the keys that `early.js` has noted.
pub struct Early {
    text: String,
    keys: Array,
}

/// Moves the box in among the controls.
pub fn take_over(app: Shared) -> Early {
    let text_box = dom::reply_box();
    _ = dom::select("#bottom footer:not(.early) .box").prepend_with_node_1(&text_box);
    dom::select("#bottom .early").remove();
    text_box.set_hidden(false);
    dom::listen(&text_box, "input", move |_: JsValue| typed(app));
    window().set_onkeydown(None);
    let keys = Reflect::get(&window(), &"earlyKeys".into()).ok().and_then(|it| it.dyn_into().ok());
    Early { text: text_box.value(), keys: keys.unwrap_or_default() }
}

/// Treats them as if they had just come, so that a reply is checked and sent as any other.
pub fn catch_up(app: Shared, Early { text, keys }: Early) {
    let keys = keys.iter().map(JsCast::unchecked_into::<KeyboardEvent>);
    let (sends, others): (Vec<_>, Vec<_>) =
        keys.partition(|it| it.key() == "Enter" && (it.ctrl_key() || it.meta_key()));
    others.iter().for_each(|key| keyboard::on_key(app, key));
    if !text.is_empty() {
        app.dispatch(Event::Typed(text));
        fill(app);
        sends.iter().for_each(|key| keyboard::on_key(app, key));
    }
}

fn typed(app: Shared) {
    app.dispatch(Event::Typed(dom::reply_box().value()));
}

pub fn fill(app: Shared) {
    let text = app.current(|dialog| dialog.draft.text.clone()).unwrap_or_default();
    if dom::reply_box().value() != text {
        dom::reply_box().set_value(&text);
    }
}
