//! The bottom of the page: the files and buttons around the reply box, which came with the page.

use askback_frontend::dialog::Phase;
use askback_frontend::inbox::{Event, History};
use askback_frontend::text::file_size;
use askback_frontend::words;
use askback_wire::DraftFile;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, Url};

use super::icons::Icon;
use super::parts::{Button, button, div, effect, keyed, live, plain, span, text, when};
use super::{choices, notices};
use crate::ui::app::Shared;
use crate::ui::{dom, files, pictures, unseen};

pub fn composer(app: Shared) -> AnyView {
    let is_spent = move || {
        let inbox = app.inbox();
        let Some(dialog) = inbox.current().filter(|_| inbox.history == History::Hidden) else {
            return true;
        };
        // Once edited, the box stays even if it is emptied.
        inbox
            .outcome()
            .is_some_and(|it| it.is_chosen() || !(dialog.is_touched() || dialog.has_draft()))
    };
    effect(move || {
        let text_box = dom::reply_box();
        _ = text_box.set_attribute("aria-label", app.say(words::REPLY));
        text_box.set_placeholder(app.say(words::REPLY_HINT));
    });
    let can_edit = Memo::new(move |_| app.inbox().can_edit());
    effect(move || dom::reply_box().set_read_only(!can_edit.get()));
    view! {
        <footer>
            {notices::notices(app)}
            <div class="compose" hidden=is_spent>
                {choices::beside_reply(app)}
                <div class="box" data-open=move || app.inbox().can_act()>
                    {attached(app)}
                    {picture_caveat(app)}
                    {when(move || app.inbox().outcome().is_none(), move || bar(app))}
                </div>
            </div>
        </footer>
    }
    .into_any()
}

fn bar(app: Shared) -> AnyView {
    let is_blocked = move || !app.inbox().can_act() || app.inbox().is_deaf();
    let can_tidy =
        move || app.current_is(|it| it.sheet.as_ref().is_some_and(|sheet| sheet.can_tidy));
    let tidy = move || {
        Button::new(app, "quiet", words::TIDY, move || app.dispatch(Event::Tidy))
            .state("aria-disabled", move || !app.inbox().can_tidy())
            .view()
    };
    let undo = move || button(app, "quiet", words::UNDO, move || app.dispatch(Event::UndoTidy));
    let undo_delete =
        move || button(app, "quiet", words::UNDO_DELETE, move || app.dispatch(Event::UndoDelete));
    let cue = move || {
        let label = move || {
            let unseen = app.unseen.get();
            let words = unseen.words().unwrap_or(words::MORE_BELOW);
            app.say_with(words, &unseen.questions.to_string())
        };
        Button::labelled("cue", label, move || unseen::reveal(app)).view()
    };
    let on_pick = move |event: web_sys::Event| {
        let picker: HtmlInputElement = event_target(&event);
        files::attach(app, picker.files());
        picker.set_value("");
        _ = dom::reply_box().focus();
    };
    let browse = || dom::select("input[type=file]").unchecked_into::<HtmlInputElement>().click();
    let cancel = Button::new(app, "quiet", words::CANCEL, move || app.dispatch(Event::Cancel));
    let send = Button::new(app, "primary", words::SEND, move || {
        app.dispatch(Event::Send(Default::default()))
    });
    div(
        "bar",
        vec![
            view! { <input type="file" multiple hidden on:change=on_pick /> }.into_any(),
            Button::new(app, "", words::ATTACH, browse).icon(Icon::Attach).view(),
            when(can_tidy, tidy),
            when(move || app.inbox().can_undo_tidy(), undo),
            when(move || app.current_is(|it| it.deleted_comment.is_some()), undo_delete),
            key_hints(app),
            when(move || app.unseen.get().words().is_some(), cue),
            keyed(move || comment_count(app), |count| Some(span("comment-count", plain(count)))),
            cancel.state("aria-disabled", is_blocked).view(),
            send.state("aria-disabled", is_blocked).view(),
        ],
    )
}

/// The second gives way where there is no room for both.
fn key_hints(app: Shared) -> AnyView {
    let (send_key, other_key) = if dom::on_mac() { ("⌘", "Ctrl") } else { ("Ctrl", "Alt") };
    let send = move || match app.inbox().phase() {
        Some(Phase::Sending) => app.say(words::SENDING).to_owned(),
        _ => app.say_with(words::SEND_KEYS, send_key),
    };
    let other = move || {
        let has_options =
            app.current_is(|it| it.questions().iter().any(|question| !question.options.is_empty()));
        app.say_with(if has_options { words::PICK_KEYS } else { words::COMMENT_KEYS }, other_key)
    };
    div("keys", vec![span("", text(send)), span("", text(other))])
}

fn comment_count(app: Shared) -> Option<String> {
    match app.current(|dialog| dialog.draft.said().count())? {
        0 => None,
        1 => Some(app.say(words::ONE_COMMENT).to_owned()),
        count => Some(app.say_with(words::COMMENTS, &count.to_string())),
    }
}

fn attached(app: Shared) -> AnyView {
    let ids =
        move || app.current(|it| String::from_iter(it.draft.files.iter().map(|file| &*file.id)));
    keyed(ids, move |_| {
        let files =
            app.current(|dialog| dialog.draft.files.clone()).filter(|files| !files.is_empty())?;
        Some(div("files", files.into_iter().map(|file| attachment(app, file)).collect()))
    })
}

fn picture_caveat(app: Shared) -> AnyView {
    let client = move || {
        let inbox = app.inbox();
        let dialog = inbox.current().filter(|it| !it.takes_pictures())?;
        dialog.draft.files.iter().any(pictures::is_picture).then(|| dialog.row.client.clone())
    };
    keyed(client, move |client| {
        Some(div("caveat", vec![text(move || app.say_with(words::PICTURES_AS_FILES, &client))]))
    })
}

fn attachment(app: Shared, file: DraftFile) -> AnyView {
    let mut parts = Vec::from_iter(pictures::is_picture(&file).then(|| preview(file.clone())));
    let DraftFile { id, name, bytes, .. } = file;
    parts.push(span("name", plain(&name)));
    parts.push(span("size", plain(file_size(bytes))));
    let label = move || app.say_with(words::REMOVE, &name);
    let remove = move || app.dispatch(Event::Detach(id.clone()));
    parts.push(Button::labelled("", label, remove).icon(Icon::Remove).single_click().view());
    div("file", parts)
}

fn preview(file: DraftFile) -> AnyView {
    let address = RwSignal::new(None::<String>);
    on_cleanup(move || {
        if let Some(spent) = address.try_get().flatten() {
            _ = Url::revoke_object_url(&spent);
        }
    });
    spawn_local(async move {
        if let Some(blob) = files::blob(&file).await.filter(|_| !address.is_disposed()) {
            address.set(Url::create_object_url_with_blob(&blob).ok());
        }
    });
    live(move || Some(view! { <img src=address.get()? alt="" /> }.into_any()))
}
