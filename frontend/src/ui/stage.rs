//! The one `<article>`, and the messages that wait beside it with their scroll positions.

use std::cell::RefCell;

use askback_frontend::inbox::Event;
use askback_wire::limits::MESSAGE_CHARS;
use askback_wire::{Message, QuestionId, Revision};
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen::JsValue;
use web_sys::DocumentFragment;

use super::app::Shared;
use super::{article, colours, diagrams, dom, host, marks, unseen};

#[derive(Default)]
struct Stage {
    shown: Option<QuestionId>,
    waiting: Vec<(QuestionId, Content)>,
}

enum Content {
    /// From the host's sandbox.
    Html(String),
    /// As it was left, with what was loaded or unfolded in it.
    Nodes { nodes: DocumentFragment, scrolled: i32 },
}

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
}

pub async fn fetch(app: Shared, id: QuestionId) {
    let json =
        host::send("GET", &host::of_question(&id, "message"), &JsValue::NULL, MESSAGE_CHARS).await;
    match json.ok().and_then(|json| host::parse(&json)) {
        Some(Message { sheet, html }) => {
            STAGE.with_borrow_mut(|stage| stage.waiting.push((id, Content::Html(html))));
            app.dispatch(Event::Fetched(sheet.into()));
        }
        None => app.dispatch(Event::FetchFailed(id)),
    }
}

pub fn draw(app: Shared, id: QuestionId) {
    let (main, article) = (dom::select("main"), dom::select("article"));
    let content = STAGE.with_borrow_mut(|stage| {
        if let Some(earlier) = stage.shown.replace(id.clone()) {
            let (nodes, scrolled) = (document().create_document_fragment(), main.scroll_top());
            while let Some(node) = article.first_child() {
                _ = nodes.append_child(&node);
            }
            stage.waiting.push((earlier, Content::Nodes { nodes, scrolled }));
        }
        stage.waiting.retain(|(id, _)| app.inbox().dialog(id).is_some());
        let position = stage.waiting.iter().position(|(waiting, _)| *waiting == id)?;
        Some(stage.waiting.swap_remove(position).1)
    });
    // The first message came with the page, and may have been scrolled already.
    let scrolled = content.map(|content| match content {
        Content::Html(html) => {
            article.set_inner_html(&html);
            0
        }
        Content::Nodes { nodes, scrolled } => {
            _ = article.append_child(&nodes);
            scrolled
        }
    });
    app.other_view.set(None);
    app.redrawn.notify();
    let sheet =
        app.current(|dialog| dialog.sheet.as_ref().map(|it| (it.defaults, it.colours_follow)));
    let (defaults, colours_follow) = sheet.flatten().unwrap_or_default();
    if app.defaults.get() != defaults {
        app.defaults.set(defaults);
    }
    spawn_local(async move {
        // Choices and the reply box change how far the message can scroll.
        tick().await;
        if let Some(scrolled) = scrolled {
            main.set_scroll_top(scrolled);
        }
        article::decorate(app);
        unseen::measure_soon(app);
        spawn_local(diagrams::fetch(app, id.clone()));
        if colours_follow && dom::find("article [data-block]").is_some() {
            colours::fetch(app, id.clone()).await;
        }
        if !app.revisions.read().iter().any(|(of, _)| *of == id) {
            fetch_revision(app, id).await;
        }
    });
}

async fn fetch_revision(app: Shared, id: QuestionId) {
    let Ok(json) = host::get(&host::of_question(&id, "revision")).await else { return };
    if app.current_id().as_ref() != Some(&id) {
        return;
    }
    let revision: Option<Revision> = host::parse(&json).flatten();
    if let Some(revision) = &revision {
        marks::changes(&revision.changed);
    }
    let mut revisions = app.revisions.write();
    revisions.retain(|(id, _)| app.inbox().dialog(id).is_some());
    revisions.push((id, revision.map(|revision| revision.html)));
}
