//! The list of waiting questions, which is there only when there is a choice to make.

use askback_frontend::dialog::Dialog;
use askback_frontend::inbox::{Event, History};
use askback_frontend::text::clock;
use askback_frontend::words;
use askback_wire::QuestionId;
use leptos::prelude::*;

use super::parts::{div, effect, span, text, when};
use crate::ui::app::Shared;
use crate::ui::attention::{SHORT_SECONDS, seconds_left};
use crate::ui::dom;

pub fn list(app: Shared) -> AnyView {
    dom::listen(&window(), "resize", |_: web_sys::Event| {
        if let Some(current) = dom::find("nav [aria-current]") {
            dom::reveal(&current);
        }
    });
    let is_needed = move || {
        let least = if app.inbox().history == History::Hidden { 2 } else { 1 };
        app.inbox().listed_dialogs().count() >= least
    };
    when(is_needed, move || {
        let ids = Memo::new(move |_| {
            Vec::from_iter(app.inbox().listed_dialogs().map(|it| it.row.id.clone()))
        });
        let count =
            text(move || app.say_with(words::WAITING, &app.inbox().waiting().count().to_string()));
        let keys =
            text(move || app.say_with(words::STEP_KEYS, if dom::on_mac() { "⌥" } else { "Alt" }));
        view! {
            <nav aria-label=move || app.say(words::QUESTIONS)>
                {div("count", vec![span("", count), span("hint", keys)])}
                <div class="rows">
                    <For each=move || ids.get() key=QuestionId::clone children=move |id| row(app, id) />
                </div>
            </nav>
        }
        .into_any()
    })
}

/// All that a row shows, so that a key in the reply box redraws none of them.
#[derive(Clone, Default, PartialEq)]
struct Look {
    project: String,
    detail: String,
    title: String,
    time: String,
    time_class: &'static str,
    has_draft: bool,
    is_current: bool,
}

fn look(app: Shared, dialog: &Dialog) -> Look {
    let seconds = seconds_left(app, dialog);
    let (time, time_class) = match dialog.deadline {
        _ if !dialog.is_open() => (app.say(words::ENDED).to_owned(), "time"),
        None => (clock(seconds), "time paused"),
        Some(_) if seconds <= SHORT_SECONDS => (clock(seconds), "time short"),
        Some(_) => (clock(seconds), "time"),
    };
    let inbox = app.inbox();
    Look {
        project: dialog.row.project.clone(),
        detail: app.asker(&dialog.row.client, &dialog.row.detail),
        title: dialog.row.title.clone(),
        time,
        time_class,
        has_draft: dialog.has_draft(),
        is_current: inbox.history == History::Hidden && inbox.is_current(dialog),
    }
}

fn row(app: Shared, id: QuestionId) -> AnyView {
    let own = id.clone();
    let look =
        Memo::new(move |_| app.inbox().dialog(&own).map(|it| look(app, it)).unwrap_or_default());
    let part = move |class, read: fn(&Look) -> &String| {
        span(class, text(move || read(&look.read()).clone()))
    };
    let node = NodeRef::<leptos::html::Button>::new();
    let is_current = Memo::new(move |_| look.read().is_current);
    effect(move || {
        if let Some(button) = node.get().filter(|_| is_current.get()) {
            dom::reveal(&button);
        }
    });
    let is_paused = move || look.read().time_class.ends_with("paused");
    view! {
        <button
            type="button"
            node_ref=node
            aria-current=move || is_current.get().then_some("true")
            on:click=move |_| app.dispatch(Event::Choose(id.clone()))
        >
            {part("project", |look| &look.project)}
            <span class=move || look.read().time_class title=move || is_paused().then(|| app.say(words::NOT_STARTED))>
                {text(move || look.read().time.clone())}
            </span>
            {part("title", |look| &look.title)}
            {part("detail", |look| &look.detail)}
            {when(move || look.read().has_draft, move || span("has-draft", text(move || app.say(words::HAS_DRAFT).to_owned())))}
        </button>
    }
    .into_any()
}
