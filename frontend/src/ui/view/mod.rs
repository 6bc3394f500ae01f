//! The components. They draw the state and call the actions, and decide nothing.

mod choices;
mod comments;
mod composer;
mod header;
mod history;
mod icons;
mod list;
mod modal;
mod notices;
mod parts;

use askback_frontend::inbox::History;
use askback_frontend::words;
use leptos::mount::mount_to;
use leptos::prelude::*;

use super::app::Shared;
use super::{article, attention, dom};

/// Mounts the controls around the message, which the host has already put into the page.
pub fn mount(app: Shared) {
    let main = dom::select("main");
    mount_to(dom::select("#top"), move || header::header(app)).forget();
    mount_to(dom::select("#side"), move || list::list(app)).forget();
    let shows_history = move || app.inbox().history != History::Hidden;
    mount_to(dom::select("#over"), move || {
        parts::when(shows_history, move || history::history(app))
    })
    .forget();
    mount_to(main, move || around_message(app)).forget();
    mount_to(dom::select("#bottom"), move || {
        reflect(app);
        view! { {composer::composer(app)} {modal::modal(app)} }
    })
    .forget();
}

fn around_message(app: Shared) -> AnyView {
    let other_view = move || {
        let (_, html) = app.other_view.get()?;
        Some(view! { <div class="message other-view" inner_html=html></div> }.into_any())
    };
    comments::keep_cards(app);
    vec![parts::live(other_view), comments::tools(app), choices::after_message(app)].into_any()
}

/// Keeps the parts of the document that Leptos doesn't own in step with the state.
fn reflect(app: Shared) {
    parts::effect(move || {
        let root = dom::select("html");
        // Setting it restyles the whole message, even to the same value.
        if root.lang() != app.language().tag() {
            root.set_lang(app.language().tag());
        }
        _ = root.set_attribute("data-theme", app.preferences().theme.unwrap_or_default().name());
        _ = dom::select("main").set_attribute("aria-label", app.say(words::MESSAGE));
    });
    // A message gets its buttons when it is drawn, and they change only with the language.
    let language = Memo::new(move |_| app.language());
    Effect::watch(move || language.get(), move |_, _, _| article::decorate(app), false);
    let title = Memo::new(move |_| attention::title(app));
    parts::effect(move || document().set_title(&title.get()));
}
