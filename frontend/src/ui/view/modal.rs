//! The questions that the page itself asks: before a cancel, about secrets, and after a tidy.

use askback_frontend::words::{self, Words};
use askback_wire::{Secret, SecretPolicy, Tidied};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::AbortController;

use super::history::history;
use super::notices;
use super::parts::{Button, button, div, live, plain, say, span};
use crate::ui::app::{Overlay, Shared};
use crate::ui::host::{self, Failure};
use crate::ui::{actions, dom, draft};

pub fn modal(app: Shared) -> AnyView {
    let content = live(move || {
        let overlay = app.overlay.get()?;
        let content = untrack(|| match overlay {
            Overlay::CopyMenu | Overlay::SettingsMenu => None,
            Overlay::ConfirmCancel => Some(confirm_cancel(app)),
            Overlay::Secrets { found, total } => Some(secrets(app, &found, total)),
            Overlay::Tidy => Some(tidy(app)),
            Overlay::History => Some(history(app)),
        })?;
        // Opening moves the focus to the first button, which must be in the page by then.
        spawn_local(async { _ = dom::modal().show_modal() });
        Some(content)
    });
    view! {
        <dialog aria-labelledby="modal-title" on:cancel=move |_: web_sys::Event| app.dismiss()>
            {content}
        </dialog>
    }
    .into_any()
}

pub fn frame(app: Shared, title: Words, body: Vec<AnyView>, buttons: Vec<AnyView>) -> AnyView {
    let title = view! { <h2 id="modal-title">{say(app, title)}</h2> }.into_any();
    // The page's own status region is inert while this is open.
    let toast = view! { <div role="status">{notices::toast(app)}</div> }.into_any();
    div("sheet", vec![title, div("body", body), div("buttons", buttons), toast])
}

/// A button that closes the overlay and then acts.
fn closing(app: Shared, class: &'static str, words: Words, then: impl Fn() + 'static) -> AnyView {
    button(app, class, words, move || {
        app.dismiss();
        then();
    })
}

fn confirm_cancel(app: Shared) -> AnyView {
    let buttons = vec![
        closing(app, "primary", words::KEEP_WRITING, || ()),
        closing(app, "danger", words::DISCARD_AND_CANCEL, move || actions::cancel(app)),
    ];
    frame(app, words::CONFIRM_CANCEL, vec![say(app, words::CONFIRM_CANCEL_WHY)], buttons)
}

fn secrets(app: Shared, found: &[Secret], total: usize) -> AnyView {
    let describe = |secret: &Secret| {
        let line = app.say_with(words::LINE, &secret.line.to_string());
        let place =
            [secret.file.as_deref().unwrap_or(app.say(words::REPLY)), " · ", &line].concat();
        let cells =
            [("kind", &secret.kind.replace('-', " ")), ("hint", &secret.hint), ("place", &place)];
        div("secret", cells.map(|(class, text)| span(class, plain(text))).into())
    };
    let mut rows: Vec<AnyView> = found.iter().map(describe).collect();
    if total > found.len() {
        let more = app.say_with(words::MORE, &(total - found.len()).to_string());
        rows.push(div("secret", vec![plain(more)]));
    }
    let buttons = vec![
        closing(app, "primary", words::MASK_AND_SEND, move || {
            actions::send(app, SecretPolicy::Mask)
        }),
        closing(app, "danger", words::SEND_AS_IS, move || actions::send(app, SecretPolicy::Keep)),
        closing(app, "quiet", words::GO_BACK, || _ = dom::reply_box().focus()),
    ];
    frame(app, words::SECRETS, vec![say(app, words::SECRETS_WHY), div("secrets", rows)], buttons)
}

fn tidy(app: Shared) -> AnyView {
    let result = RwSignal::new(None::<String>);
    let failure = RwSignal::new(None::<String>);
    let request = StoredValue::new_local(AbortController::new().expect("every browser has it"));
    let abort = request.read_value().signal();
    on_cleanup(move || _ = request.try_with_value(AbortController::abort));
    spawn_local(async move {
        let response = host::post_until("tidy", &host::json(&draft::current(app)), &abort).await;
        _ = match response.and_then(|json| host::parse(&json).ok_or(Failure::Silence)) {
            Ok(Tidied { text }) => result.try_set(Some(text)),
            Err(Failure::Refused(reason)) => failure.try_set(Some(reason)),
            Err(_) => failure.try_set(Some(app.say(words::UNREACHABLE).to_owned())),
        };
    });
    let body = live(move || {
        Some(match (result.get(), failure.get()) {
            (Some(text), _) => written(text),
            (_, Some(reason)) => div("notice warning", vec![plain(reason)]),
            _ => say(app, words::TIDYING),
        })
    });
    let accept = Button::new(app, "primary", words::ACCEPT, move || {
        let text = result.get().unwrap_or_default();
        app.dismiss();
        draft::write(app, 0, &text);
    });
    let accept = accept.state("aria-disabled", move || result.read().is_none()).view();
    let body = view! { <div role="status">{body}</div> }.into_any();
    frame(
        app,
        words::TIDY_TITLE,
        vec![body],
        vec![accept, closing(app, "quiet", words::DISCARD, || ())],
    )
}

/// Text that a person wrote, in a box that the keyboard can scroll.
pub fn written(text: String) -> AnyView {
    view! { <div class="written" dir="auto" tabindex="0">{text}</div> }.into_any()
}
