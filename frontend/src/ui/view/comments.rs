//! The buttons that a selection gets, and a card in the message for each comment.

use std::any::Any;
use std::cell::RefCell;

use askback_frontend::inbox::Event;
use askback_frontend::words;
use askback_wire::{Comment, CommentKind};
use leptos::mount::mount_to;
use leptos::prelude::*;

use super::parts::{Button, button, div, effect, plain, say, span, when};
use crate::ui::app::Shared;
use crate::ui::{dom, marks, selecting, unseen};

pub fn tools(app: Shared) -> AnyView {
    when(
        move || app.tools_at.read().is_some(),
        move || {
            let tool = |class, words, kind| {
                button(app, class, words, move || selecting::comment(app, kind))
            };
            let tools = vec![
                tool("first", words::COMMENT, CommentKind::Remark),
                tool("quiet", words::SUGGEST, CommentKind::Replace),
                tool("quiet", words::REMOVE_THIS, CommentKind::Remove),
            ];
            let place = move || app.tools_at.get().map(|(x, y)| format!("{x}px {y}px"));
            view! {
                <div class="passage-tools" style:translate=place on:mousedown=|event| event.prevent_default()>
                    {tools}
                </div>
            }
            .into_any()
        },
    )
}

/// Keeps the cards in step with the draft. Typing in one redraws none.
pub fn keep_cards(app: Shared) {
    let shown = Memo::new(move |_| {
        let can_edit = app.inbox().can_edit();
        app.current(|dialog| {
            let (mut comments, open) = (dialog.draft.comments.clone(), dialog.open_comment);
            if let Some(comment) = open.and_then(|open| comments.get_mut(open)) {
                comment.text.clear();
            }
            (dialog.row.id.clone(), comments, open, can_edit)
        })
    });
    let mounted = RefCell::new(Vec::<Box<dyn Any>>::new());
    effect(move || {
        app.redrawn.track();
        let (_, comments, open, can_edit) = shown.get().unwrap_or_default();
        mounted.take();
        let holders = marks::comments(&comments);
        for (position, (comment, holder)) in comments.into_iter().zip(holders).enumerate() {
            let is_open = can_edit && open == Some(position);
            let draw = move || untrack(|| card(app, comment, position, is_open, can_edit));
            mounted.borrow_mut().push(Box::new(mount_to(holder, draw)));
        }
        unseen::measure_soon(app);
    });
}

fn card(app: Shared, comment: Comment, position: usize, is_open: bool, can_edit: bool) -> AnyView {
    let (label, hint) = match comment.kind {
        CommentKind::Remark => (words::YOUR_COMMENT, words::COMMENT_HINT),
        CommentKind::Remove => (words::REMOVE_THIS, words::REASON_HINT),
        CommentKind::Replace => (words::REPLACE_WITH, words::COMMENT_HINT),
    };
    let class = if comment.kind == CommentKind::Replace { "card code" } else { "card" };
    let delete = move || app.dispatch(Event::DeleteComment(position));
    let delete = Button::new(app, "quiet delete", words::DELETE, delete).single_click().view();
    let mut parts = vec![span("kind", say(app, label))];
    if is_open {
        let add = button(app, "primary", words::ADD, move || app.dispatch(Event::CloseComment));
        parts.extend([editor(app, position, label, hint), div("actions", vec![delete, add])]);
    } else {
        parts.push(view! { <span class="said" dir="auto">{plain(comment.text)}</span> }.into_any());
        let edit =
            button(app, "quiet", words::EDIT, move || app.dispatch(Event::OpenComment(position)));
        if can_edit {
            parts.push(div("actions", vec![delete, edit]));
        }
    }
    div(class, parts)
}

fn editor(app: Shared, position: usize, label: words::Words, hint: words::Words) -> AnyView {
    let node = NodeRef::<leptos::html::Textarea>::new();
    let text = app.current(|it| Some(it.draft.comments.get(position)?.text.clone())).flatten();
    effect(move || {
        let Some(text_box) = node.get() else { return };
        text_box.set_value(text.as_deref().unwrap_or_default());
        _ = text_box.focus();
        if let Some(card) = text_box.parent_element() {
            dom::reveal(&card);
        }
    });
    view! {
        <textarea
            dir="auto"
            rows="2"
            autocomplete="off"
            spellcheck="false"
            node_ref=node
            aria-label=move || app.say(label)
            placeholder=move || app.say(hint)
            on:input=move |event| app.dispatch(Event::CommentTyped(event_target_value(&event)))
        ></textarea>
    }
    .into_any()
}
