//! What the page tells the person, in regions that a screen reader announces.

use askback_frontend::dialog::{Outcome, Phase};
use askback_frontend::words;
use leptos::prelude::*;

use super::parts::{button, div, live, plain, say, span, text, when};
use crate::ui::app::Shared;
use crate::ui::{actions, dom, keeping};

const EXCERPT_CHARS: usize = 120;

pub fn notices(app: Shared) -> AnyView {
    let has_news = move || app.phase().and_then(words::phase).is_some();
    let complaint = live(move || Some(div("notice warning", vec![plain(app.complaint.get()?)])));
    let is_sending = move || app.phase() == Some(Phase::Sending);
    let news = vec![
        earlier_held(app),
        when(has_news, move || standing(app)),
        offer(app),
        when(is_sending, move || span("unseen", say(app, words::SENDING))),
        when(move || !app.is_modal(), move || toast(app)),
    ];
    view! {
        <div role="status">{news}</div>
        <div role="alert">{complaint}</div>
    }
    .into_any()
}

pub fn toast(app: Shared) -> AnyView {
    live(move || Some(div("toast", vec![plain(app.toast.get()?)])))
}

/// A reply that was held when this window moved on to the next question.
fn earlier_held(app: Shared) -> AnyView {
    live(move || {
        let replies = Some(app.held_replies.get()).filter(|replies| !replies.is_empty())?;
        let is_lost = app.dialog.read().as_ref()?.status().stopping;
        let words = if is_lost { words::EARLIER_UNDELIVERED } else { words::EARLIER_HELD };
        let copy = button(app, "", words::COPY, move || actions::copy(app, &replies.join("\n\n")));
        Some(div(
            if is_lost { "notice warning" } else { "notice" },
            vec![span("", say(app, words)), copy],
        ))
    })
}

/// Where the question stands, and what the person can do about it.
fn standing(app: Shared) -> AnyView {
    let class = move || match app.outcome() {
        Some(Outcome::Sent) => "notice good",
        Some(_) if !app.has_unsent() => "notice",
        _ => "notice warning",
    };
    let sentence = Memo::new(move |_| sentence(app).unwrap_or_default());
    let copy =
        move || button(app, "", words::COPY_DRAFT, move || actions::copy(app, &draft_text(app)));
    let can_copy = move || app.has_draft() && !draft_is_only_files(app);
    view! { <div class=class>{span("", text(move || sentence.get()))} {when(can_copy, copy)}</div> }
        .into_any()
}

fn sentence(app: Shared) -> Option<String> {
    let phase = app.phase()?;
    let stays = app.dialog.read().as_ref()?.stays();
    let advice = match phase {
        Phase::Ended(Outcome::Held) => "",
        _ if app.has_draft() => app.say(words::DRAFT_IS_KEPT),
        Phase::Ended(_) if stays => app.say(words::NEXT_COMES_HERE),
        Phase::Ended(_) => app.say(words::CAN_CLOSE),
        _ => "",
    };
    Some([app.say(words::phase(phase)?), advice].join(app.say(words::BETWEEN_SENTENCES)))
}

fn draft_is_only_files(app: Shared) -> bool {
    !app.has_text.get() && app.selected.read().iter().all(Vec::is_empty)
}

/// The chosen labels, one a line, then the text.
fn draft_text(app: Shared) -> String {
    let mut lines = labels(app, &app.selected.read());
    lines.push(dom::reply_box().value());
    lines.join("\n")
}

fn labels(app: Shared, selected: &[Vec<usize>]) -> Vec<String> {
    let Some(sheet) = app.sheet.get() else { return Vec::new() };
    let picks = sheet.questions.iter().zip(selected);
    let options = picks.flat_map(|(q, picks)| picks.iter().filter_map(|pick| q.options.get(*pick)));
    options.map(|option| option.label.clone()).collect()
}

fn offer(app: Shared) -> AnyView {
    let draw = move || {
        let Some(offer) = app.offer.get() else { return ().into_any() };
        let mut pieces = labels(app, &offer.draft.selected);
        pieces.push(offer.draft.text.chars().take(EXCERPT_CHARS).collect());
        pieces.extend(offer.file_names);
        pieces.retain(|piece| !piece.is_empty());
        let excerpt = span("excerpt", plain(pieces.join(" · ")));
        let decline = move || {
            keeping::decline_offer(app);
            _ = dom::reply_box().focus();
        };
        let parts = vec![
            div("offer", vec![say(app, words::OFFER), excerpt]),
            button(app, "", words::RESTORE, move || keeping::accept_offer(app)),
            button(app, "quiet", words::DISCARD, decline),
        ];
        div("notice", parts)
    };
    when(
        move || app.offer.read().is_some() && app.outcome().is_none() && app.phase().is_some(),
        draw,
    )
}
