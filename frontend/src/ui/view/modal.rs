//! The questions that the page itself asks: before a cancel, about secrets, and after a tidy.

use askback_frontend::inbox::{Event, Failure, Overlay, Tidying};
use askback_frontend::words::{self, Words};
use askback_wire::{Secret, SecretPolicy, Tidied};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::notices;
use super::parts::{Button, button, div, live, plain, say, span, written};
use crate::ui::app::Shared;
use crate::ui::dom;

pub fn modal(app: Shared) -> AnyView {
    let overlay = Memo::new(move |_| app.inbox().overlay.clone());
    let content = live(move || {
        let overlay = overlay.get();
        let content = untrack(|| match overlay? {
            Overlay::CopyMenu | Overlay::SettingsMenu => None,
            Overlay::ConfirmSend => confirm_send(app),
            Overlay::ConfirmCancel => Some(confirm_cancel(app)),
            Overlay::Secrets { found, total } => Some(secrets(app, &found, total)),
            Overlay::Tidy(tidying) => Some(tidy(app, tidying)),
        });
        // Its content must be in the page first.
        spawn_local(async move {
            if !app.is_modal() {
                return dom::modal().close();
            }
            _ = dom::modal().show_modal();
            dom::focus("dialog .buttons button");
        });
        content
    });
    view! {
        <dialog aria-labelledby="modal-title" on:cancel=move |_: web_sys::Event| app.dismiss()>
            {content}
        </dialog>
    }
    .into_any()
}

fn frame(app: Shared, title: Words, body: Vec<AnyView>, buttons: Vec<AnyView>) -> AnyView {
    let title = view! { <h2 id="modal-title">{say(app, title)}</h2> }.into_any();
    // The page's own status region is inert while this is open.
    let toast = view! { <div role="status">{notices::toast(app)}</div> }.into_any();
    div("sheet", vec![title, div("body", body), div("buttons", buttons), toast])
}

fn closing(app: Shared, class: &'static str, words: Words) -> AnyView {
    button(app, class, words, move || app.dismiss())
}

/// The first button is the harmless one, since the hand that caused this may still be typing.
fn confirm_send(app: Shared) -> Option<AnyView> {
    let (asker, title, reply) = app.current(|it| {
        (app.asker(&it.row.client, &it.row.project), it.row.title.clone(), it.draft_in_words())
    })?;
    let body = vec![
        plain(app.say_with(words::CONFIRM_SEND_WHY, &asker)),
        div("asked", vec![plain(title)]),
        written(reply),
    ];
    let buttons = vec![
        closing(app, "primary", words::GO_BACK),
        button(app, "", words::SEND_ANYWAY, move || app.dispatch(Event::SendAnyway)),
    ];
    Some(frame(app, words::CONFIRM_SEND, body, buttons))
}

fn confirm_cancel(app: Shared) -> AnyView {
    let buttons = vec![
        closing(app, "primary", words::KEEP_WRITING),
        button(app, "danger", words::DISCARD_AND_CANCEL, move || app.dispatch(Event::CancelAnyway)),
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
        button(app, "primary", words::MASK_AND_SEND, move || {
            app.dispatch(Event::Send(SecretPolicy::Mask))
        }),
        button(app, "danger", words::SEND_AS_IS, move || {
            app.dispatch(Event::Send(SecretPolicy::Keep))
        }),
        closing(app, "quiet", words::GO_BACK),
    ];
    frame(app, words::SECRETS, vec![say(app, words::SECRETS_WHY), div("secrets", rows)], buttons)
}

fn tidy(app: Shared, tidying: Tidying) -> AnyView {
    let accept =
        Button::new(app, "primary", words::ACCEPT, move || app.dispatch(Event::AcceptTidy));
    // Leptos reuses the first button from one state to the next, so each has to set this.
    let is_asking = matches!(tidying, Tidying::Asking);
    let first = |button: Button| button.state("aria-disabled", move || is_asking).view();
    let leave = |words| closing(app, "quiet", words);
    match tidying {
        Tidying::Asking => {
            let buttons = vec![first(accept), leave(words::DISCARD)];
            frame(
                app,
                words::TIDY_TITLE,
                vec![announced("status", say(app, words::TIDYING))],
                buttons,
            )
        }
        Tidying::Ready(Tidied { text, html, changes }) => {
            let summary = match changes {
                0 => say(app, words::NO_CHANGES),
                1 => say(app, words::ONE_CHANGE),
                _ => plain(app.say_with(words::CHANGES, &changes.to_string())),
            };
            let shows_result = RwSignal::new(changes == 0);
            let shown = live(move || {
                Some(if shows_result.get() { written(text.clone()) } else { marked(&html) })
            });
            let label = move || {
                let words =
                    if shows_result.get() { words::SHOW_CHANGES } else { words::SHOW_RESULT };
                app.say(words).to_owned()
            };
            let flip = move || shows_result.set(!shows_result.get());
            let mut buttons = vec![first(accept), leave(words::DISCARD)];
            if changes > 0 {
                buttons.push(Button::labelled("quiet aside", label, flip).view());
            }
            let body = div("tidied", vec![announced("status", summary), shown]);
            frame(app, words::TIDY_TITLE, vec![body], buttons)
        }
        Tidying::Failed(failure) => {
            let reason = match failure {
                Failure::Refused(reason) => plain(reason),
                Failure::Silence | Failure::Unknown => say(app, words::UNREACHABLE),
            };
            let reason = div("notice warning", vec![span("", reason)]);
            let body = div(
                "tidied",
                vec![
                    announced("status", say(app, words::TIDY_FAILED_WHY)),
                    announced("alert", reason),
                ],
            );
            let retry =
                Button::new(app, "primary", words::RETRY, move || app.dispatch(Event::Tidy));
            frame(app, words::TIDY_FAILED, vec![body], vec![first(retry), leave(words::GO_BACK)])
        }
    }
}

fn announced(role: &'static str, child: AnyView) -> AnyView {
    view! { <div role=role>{child}</div> }.into_any()
}

fn marked(html: &str) -> AnyView {
    view! { <div class="written" dir="auto" tabindex="0" inner_html=html.to_owned()></div> }
        .into_any()
}
