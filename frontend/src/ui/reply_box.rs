//! Writing into the reply box.

use askback_frontend::inbox::Event;

use super::app::Shared;
use super::dom;

pub fn typed(app: Shared) {
    app.dispatch(Event::Typed(dom::reply_box().value()));
}

pub fn fill(app: Shared) {
    let text = app.current(|dialog| dialog.draft.text.clone()).unwrap_or_default();
    if dom::reply_box().value() != text {
        dom::reply_box().set_value(&text);
    }
}
