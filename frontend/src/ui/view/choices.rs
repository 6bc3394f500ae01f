//! An agent's questions: their options, and a box for each one's own words.

use askback_frontend::inbox::Event;
use askback_frontend::words;
use askback_wire::{Choice, ChoiceQuestion};
use leptos::prelude::*;

use super::parts::{button, div, effect, keyed, plain, say, span, when};
use crate::ui::app::Shared;
use crate::ui::dom;

/// The digit row has this many keys.
const SHORTCUTS: usize = 9;

/// More than this would crowd the message out, so they scroll with it.
const ROWS_BESIDE_REPLY: usize = 6;

pub fn beside_reply(app: Shared) -> AnyView {
    choices(app, true)
}

pub fn after_message(app: Shared) -> AnyView {
    choices(app, false)
}

fn are_few(questions: &[ChoiceQuestion]) -> bool {
    // A title takes a row, and so does a described option. Plain ones share rows with the note.
    let rows = |question: &ChoiceQuestion| {
        let width = |choice: &Choice| {
            if choice.description.is_empty() { (choice.label.len() + 10).min(80) } else { 80 }
        };
        let note = if question.takes_note() { 25 } else { 0 };
        1 + (question.options.iter().map(width).sum::<usize>() + note).div_ceil(80)
    };
    questions.iter().map(rows).sum::<usize>() <= ROWS_BESIDE_REPLY
}

fn choices(app: Shared, beside: bool) -> AnyView {
    keyed(
        move || Some(app.current_id()? + if app.is_small.get() { " small" } else { "" }),
        move |_| {
            let questions = app.current(|dialog| dialog.questions().to_vec())?;
            let are_beside = are_few(&questions) && !app.is_small.get();
            if questions.is_empty() || are_beside != beside {
                return None;
            }
            let (mut groups, mut place) = (Vec::new(), 0);
            for (index, question) in questions.iter().enumerate() {
                groups.push(group(app, index, question, place));
                place += question.options.len();
            }
            Some(div("choices", groups))
        },
    )
}

fn picks(app: Shared, question: usize) -> Vec<usize> {
    app.current(|dialog| dialog.draft.selected.get(question).cloned()).flatten().unwrap_or_default()
}

fn group(app: Shared, index: usize, question: &ChoiceQuestion, first_place: usize) -> AnyView {
    let mut legend = vec![match question.question.as_str() {
        "" => span("unseen", say(app, words::CHOICES)),
        question => plain(question),
    }];
    if question.multiple && !question.options.is_empty() {
        legend.push(span("note", say(app, words::ANY_NUMBER)));
    }
    let mut options: Vec<AnyView> = (question.options.iter().enumerate())
        .map(|(at, choice)| option(app, index, at, choice, question.multiple, first_place + at))
        .collect();
    if question.takes_note() {
        options.push(note_box(app, index, question));
    }
    let has_pick = move || !picks(app, index).is_empty();
    let clear = move || {
        app.dispatch(Event::Pick { question: index, option: None });
        _ = dom::reply_box().focus();
    };
    options.push(div(
        "clear",
        vec![when(has_pick, move || button(app, "quiet", words::CLEAR, clear))],
    ));
    let is_described = question.options.iter().any(|choice| !choice.description.is_empty());
    let options = div(if is_described { "options described" } else { "options" }, options);
    view! { <fieldset><legend dir="auto">{legend}</legend>{options}</fieldset> }.into_any()
}

fn note_box(app: Shared, index: usize, question: &ChoiceQuestion) -> AnyView {
    let hint = if question.options.is_empty() { words::ANSWER_HINT } else { words::NOTE_HINT };
    let node = NodeRef::<leptos::html::Textarea>::new();
    effect(move || {
        let text = app.current(|dialog| dialog.draft.note(index).to_owned()).unwrap_or_default();
        let Some(text_box) = node.get() else { return };
        // Setting it would end a composition, and clear what can be undone.
        if text_box.value() != text {
            text_box.set_value(&text);
        }
        // For browsers that don't fit a box to its text.
        text_box.set_rows(text.split('\n').count() as u32);
    });
    let on_input = move |event: web_sys::Event| {
        app.dispatch(Event::Noted { question: index, text: event_target_value(&event) })
    };
    view! {
        <textarea
            dir="auto"
            rows="1"
            autocomplete="off"
            spellcheck="false"
            node_ref=node
            aria-label=question.question.clone()
            placeholder=move || app.say(hint)
            readonly=move || !app.inbox().can_edit()
            on:input=on_input
        ></textarea>
    }
    .into_any()
}

/// The second half of a double click would take the pick back, and select the option's words.
fn ignore_repeat(event: web_sys::MouseEvent) {
    if event.detail() > 1 {
        event.prevent_default();
    }
}

fn option(
    app: Shared,
    question: usize,
    at: usize,
    choice: &Choice,
    multiple: bool,
    place: usize,
) -> AnyView {
    let is_picked = move || picks(app, question).contains(&at);
    let key = (place < SHORTCUTS).then(|| (place + 1).to_string());
    let description = Some(choice.description.clone()).filter(|text| !text.is_empty());
    // A click on a picked radio button fires no change, and it is how a choice is cleared.
    let on_click = move |event: web_sys::MouseEvent| {
        if !app.inbox().can_edit() || event.detail() > 1 {
            return event.prevent_default();
        }
        app.dispatch(Event::Pick { question, option: Some(at) });
    };
    let mut words = vec![span("label", plain(&choice.label))];
    words.extend(description.clone().map(|description| span("description", plain(description))));
    view! {
        <label data-key=key on:mousedown=ignore_repeat on:click=ignore_repeat>
            <input
                type=if multiple { "checkbox" } else { "radio" }
                name=format!("question-{question}")
                aria-label=choice.label.clone()
                aria-description=description
                prop:checked=is_picked
                on:click=on_click
            />
            <span dir="auto">{words}</span>
        </label>
    }
    .into_any()
}
