//! The last days' questions: to search, to read again and to take a reply from.

use askback_frontend::inbox::{Event, History};
use askback_frontend::words;
use askback_wire::{HistoryEntry, Past};
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen::JsValue;

use super::parts::{button, div, effect, keyed, live, plain, say, span, when, written};
use crate::ui::app::Shared;
use crate::ui::{actions, article, dom, host};

pub fn history(app: Shared) -> AnyView {
    let search = RwSignal::new(String::new());
    let json = RwSignal::new(None::<String>);
    let waiting = Memo::new(move |_| app.inbox().waiting().count());
    let request = RwSignal::new(0);
    let reload = move || {
        let path = ["history?search=", &String::from(js_sys::encode_uri_component(&search.get()))]
            .concat();
        let this = request.get_untracked() + 1;
        request.set(this);
        spawn_local(async move {
            let response = host::get(&path).await.unwrap_or_default();
            if request.try_get() == Some(this) {
                json.set(Some(response));
            }
        });
    };
    // Each question that ends joins the history.
    effect(move || {
        waiting.track();
        reload();
    });
    let list = keyed(
        move || json.get(),
        move |json| {
            Some(match host::parse::<Vec<HistoryEntry>>(&json) {
                None => span("empty", say(app, words::UNREACHABLE)),
                Some(entries) if !entries.is_empty() => {
                    div("past", entries.into_iter().map(|it| entry(app, it, reload)).collect())
                }
                Some(_) if search.read().is_empty() => span("empty", say(app, words::NO_HISTORY)),
                Some(_) => span("empty", say(app, words::NO_MATCH)),
            })
        },
    );
    let clear = button(app, "quiet", words::CLEAR_HISTORY, move || {
        spawn_local(async move {
            if host::send("DELETE", "history", &JsValue::NULL, 0).await.is_err() {
                app.flash(words::UNREACHABLE);
            }
            if !search.is_disposed() {
                reload();
            }
        });
    });
    if app.inbox().history == History::Chosen {
        spawn_local(async { dom::focus("[type=search]") });
    }
    let on_input = move |event: web_sys::Event| {
        app.dispatch(Event::UsedHistory);
        search.set(event_target_value(&event));
    };
    view! {
        <section class="history" role="main" aria-label=move || app.say(words::HISTORY) on:pointerdown=move |_| app.dispatch(Event::UsedHistory)>
            <div class="search">
                <input
                    type="search"
                    spellcheck="false"
                    aria-label=move || app.say(words::SEARCH)
                    placeholder=move || app.say(words::SEARCH)
                    on:input=on_input
                />
                {clear}
            </div>
            {list}
        </section>
    }
    .into_any()
}

fn entry(app: Shared, entry: HistoryEntry, reload: impl Fn() + Copy + 'static) -> AnyView {
    let HistoryEntry { id, at, client, project, title, ending, picks, excerpt, files, has_draft } =
        entry;
    let title = if title.is_empty() { say(app, words::UNTITLED) } else { plain(title) };
    let class = match ending {
        Past::Answered => "chip",
        Past::Held | Past::NeverDelivered | Past::Unsent => "chip warning",
        _ => "chip plain",
    };
    let summary = vec![span("excerpt", title), span(class, say(app, words::past(ending)))];
    let (was_opened, own) = (RwSignal::new(false), id.clone());
    let details = view! {
        <details on:toggle=move |_| was_opened.set(true)>
            <summary>{summary}</summary>
            {when(move || was_opened.get(), move || message(app, &own))}
        </details>
    };
    let origin =
        [app.asker(&client, &project), dom::date_and_time(at, app.language().tag())].join(" · ");
    let mut parts = vec![details.into_any(), div("origin", vec![plain(origin)])];

    let has_words = !excerpt.is_empty() || !picks.is_empty();
    let tags = picks.into_iter().map(|pick| span("pick", plain(pick)));
    let tags =
        Vec::from_iter(tags.chain(files.into_iter().map(|name| span("attached", plain(name)))));
    if !tags.is_empty() {
        parts.push(div("tags", tags));
    }
    if !excerpt.is_empty() {
        parts.push(written(excerpt));
    }

    let mut buttons = Vec::new();
    if has_words || has_draft {
        let (from, other) = (id.clone(), id.clone());
        let can_reuse = move || app.current_is(|it| it.is_open() && it.id() != other);
        buttons.push(when(can_reuse, move || {
            let from = from.clone();
            button(app, "quiet reuse", words::REUSE, move || spawn_local(reuse(app, from.clone())))
        }));
    }
    if has_words {
        let path = ["history/", &id, "/reply"].concat();
        buttons
            .push(button(app, "quiet", words::COPY, move || actions::copy_from(app, path.clone())));
    }
    if has_draft && ending != Past::Held {
        buttons.push(button(app, "quiet", words::DISCARD_DRAFT, move || {
            app.dispatch(Event::Discard(id.clone()));
            // The discard takes another way to the host than the listing does.
            dom::after(100, move || {
                if !was_opened.is_disposed() {
                    reload();
                }
            });
        }));
    }
    if !buttons.is_empty() {
        parts.push(div("buttons", buttons));
    }
    div("entry", parts)
}

fn message(app: Shared, id: &str) -> AnyView {
    let (html, path) = (RwSignal::new(None), ["history/", id, "/message"].concat());
    spawn_local(async move {
        html.try_set(Some(host::get(&path).await.ok()));
        tick().await;
        article::decorate(app);
    });
    live(move || {
        Some(match html.get()? {
            Some(html) => view! { <div class="message" inner_html=html></div> }.into_any(),
            None => span("empty", say(app, words::NO_MESSAGE)),
        })
    })
}

async fn reuse(app: Shared, from: String) {
    let Some(id) = app.current_id() else { return };
    let json = host::get(&host::of_question(&id, &["reuse/", &from].concat())).await;
    match json.ok().and_then(|json| host::parse(&json)) {
        Some(offer) if app.current_id() == Some(id) => app.dispatch(Event::Reuse(offer)),
        Some(_) => {}
        None => app.flash(words::UNREACHABLE),
    }
}
