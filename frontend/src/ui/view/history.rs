//! This process's earlier questions, to read again and to take a reply from.

use askback_frontend::words;
use askback_wire::HistoryEntry;
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};

use super::modal::{frame, written};
use super::parts::{button, div, live, plain, say, span};
use crate::ui::app::Shared;
use crate::ui::{actions, article, draft, host};

pub fn history(app: Shared) -> AnyView {
    let json = fetched("history".to_owned());
    let list = live(move || {
        Some(match host::parse::<Vec<HistoryEntry>>(&json.get()?) {
            None => say(app, words::UNREACHABLE),
            Some(entries) if entries.is_empty() => say(app, words::NO_HISTORY),
            Some(entries) => div("past", entries.into_iter().map(|e| entry(app, e)).collect()),
        })
    });
    frame(
        app,
        words::HISTORY,
        vec![list],
        vec![button(app, "", words::CLOSE, move || app.dismiss())],
    )
}

/// The host's response when it comes, or an empty one.
fn fetched(path: String) -> RwSignal<Option<String>> {
    let response = RwSignal::new(None);
    spawn_local(
        async move { _ = response.try_set(Some(host::get(&path).await.unwrap_or_default())) },
    );
    response
}

fn entry(app: Shared, entry: HistoryEntry) -> AnyView {
    let HistoryEntry { number, excerpt, ending, reply } = entry;
    let was_opened = RwSignal::new(false);
    let message = live(move || {
        let html = was_opened.get().then(|| fetched(format!("history/{number}")))?;
        Some(live(move || {
            spawn_local(async move {
                tick().await;
                article::decorate(app);
            });
            Some(view! { <div class="message" inner_html=html.get()?></div> }.into_any())
        }))
    });
    let summary =
        vec![span("excerpt", plain(excerpt)), span("chip", say(app, words::past(&ending)))];
    let details = view! {
        <details on:toggle=move |_| if !was_opened.get() { was_opened.set(true) }>
            <summary>{summary}</summary>
            {message}
        </details>
    };
    let mut parts = vec![details.into_any()];
    if !reply.is_empty() {
        let (copied, reused) = (reply.clone(), reply.clone());
        let reuse = move || {
            app.dismiss();
            draft::append_paragraph(app, &reused);
        };
        let mut buttons =
            Vec::from_iter(app.can_act().then(|| button(app, "", words::REUSE, reuse)));
        buttons.push(button(app, "quiet", words::COPY, move || actions::copy(app, &copied)));
        parts.extend([written(reply), div("buttons", buttons)]);
    }
    div("entry", parts)
}
