//! The bottom of the page: the reply box, its files and its buttons.

use askback_frontend::dialog::Phase;
use askback_frontend::text::file_size;
use askback_frontend::words;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{File, HtmlInputElement, Url};

use super::icons::Icon;
use super::parts::{Button, div, live, plain, span, text, when};
use super::{choices, notices};
use crate::ui::app::{Overlay, Shared};
use crate::ui::{actions, dom, draft, files, pictures};

pub fn composer(app: Shared) -> AnyView {
    let is_over = move || app.outcome().is_some();
    // Once edited, the box stays even if it is emptied.
    let is_spent = move || {
        let untouched = !app.is_touched.get();
        app.outcome().is_some_and(|outcome| outcome.is_chosen() || (untouched && !app.has_draft()))
    };
    view! {
        <footer>
            {notices::notices(app)}
            <div class="compose" hidden=is_spent>
                {choices::beside_reply(app)}
                <div class="box">
                    <textarea
                        rows="3"
                        dir="auto"
                        autocomplete="off"
                        // Some browsers check spelling on their maker's servers.
                        spellcheck="false"
                        aria-label=move || app.say(words::REPLY)
                        placeholder=move || app.say(words::REPLY_HINT)
                        readonly=move || !app.can_edit()
                        on:input=move |_| draft::edited(app)
                    ></textarea>
                    {attached(app)}
                    {picture_caveat(app)}
                    {when(move || !is_over(), move || bar(app))}
                </div>
            </div>
        </footer>
    }
    .into_any()
}

fn bar(app: Shared) -> AnyView {
    let is_blocked = move || !app.can_act() || app.just_replaced.get();
    let can_tidy = move || app.sheet.get().is_some_and(|sheet| sheet.can_tidy);
    let tidy = move || {
        Button::new(app, "quiet", words::TIDY, move || app.overlay.set(Some(Overlay::Tidy)))
            .state("aria-disabled", move || !app.has_text.get() || !app.can_act())
            .view()
    };
    let on_pick = move |event: web_sys::Event| {
        let picker: HtmlInputElement = event_target(&event);
        files::attach(app, picker.files());
        picker.set_value("");
        _ = dom::reply_box().focus();
    };
    let browse = || dom::select("input[type=file]").unchecked_into::<HtmlInputElement>().click();
    let cancel = Button::new(app, "quiet", words::CANCEL, move || actions::ask_to_cancel(app));
    let send =
        Button::new(app, "primary", words::SEND, move || actions::send(app, Default::default()));
    div(
        "bar",
        vec![
            view! { <input type="file" multiple hidden on:change=on_pick /> }.into_any(),
            Button::new(app, "", words::ATTACH, browse).icon(Icon::Attach).view(),
            when(can_tidy, tidy),
            span("keys", text(move || key_hints(app))),
            cancel.state("aria-disabled", is_blocked).view(),
            send.state("aria-disabled", is_blocked).view(),
        ],
    )
}

fn key_hints(app: Shared) -> String {
    if app.phase() == Some(Phase::Sending) {
        return app.say(words::SENDING).to_owned();
    }
    let (send, pick) = if dom::on_mac() { ("⌘", "Ctrl") } else { ("Ctrl", "Alt") };
    let send = app.say_with(words::SEND_KEYS, send);
    match app.sheet.get().is_some_and(|s| s.questions.iter().any(|q| !q.options.is_empty())) {
        true => [&app.say_with(words::PICK_KEYS, pick), " · ", &send].concat(),
        false => send,
    }
}

fn attached(app: Shared) -> AnyView {
    live(move || {
        let files = Some(app.files.get()).filter(|files| !files.is_empty())?;
        Some(div("files", files.into_iter().map(|file| attachment(app, file)).collect()))
    })
}

fn picture_caveat(app: Shared) -> AnyView {
    live(move || {
        let sheet = app.sheet.get().filter(|sheet| !sheet.takes_pictures)?;
        let has_picture = app.files.read().iter().any(pictures::is_picture);
        let words = app.say_with(words::PICTURES_AS_FILES, &sheet.client);
        has_picture.then(|| div("caveat", vec![plain(words)]))
    })
}

fn attachment(app: Shared, file: File) -> AnyView {
    let address = pictures::is_picture(&file).then(|| Url::create_object_url_with_blob(&file).ok());
    let preview = address.flatten().map(|address| {
        let spent = address.clone();
        on_cleanup(move || _ = Url::revoke_object_url(&spent));
        view! { <img src=address alt="" /> }.into_any()
    });
    let name = file.name();
    let mut parts = Vec::from_iter(preview);
    parts.push(span("name", plain(&name)));
    parts.push(span("size", plain(file_size(file.size() as usize))));
    let label = move || app.say_with(words::REMOVE, &name);
    parts.push(
        Button::labelled("", label, move || files::remove(app, &file)).icon(Icon::Remove).view(),
    );
    div("file", parts)
}
