//! What the page tells the person, in regions that a screen reader announces.

use askback_frontend::dialog::{Outcome, Phase};
use askback_frontend::words;
use leptos::prelude::*;

use super::parts::{button, div, live, plain, say, span, text, when};
use crate::ui::app::Shared;
use crate::ui::{actions, dom, draft};

const EXCERPT_CHARS: usize = 120;

pub fn notices(app: Shared) -> AnyView {
    let has_news = move || app.phase().and_then(words::phase).is_some();
    let complaint = live(move || Some(div("notice warning", vec![plain(app.complaint.get()?)])));
    let toast = live(move || Some(div("toast", vec![plain(app.toast.get()?)])));
    view! {
        <div role="status">{when(has_news, move || standing(app))} {offer(app)} {toast}</div>
        <div role="alert">{complaint}</div>
    }
    .into_any()
}

/// Where the question stands, and what the person can do about it.
fn standing(app: Shared) -> AnyView {
    let class = move || match app.outcome() {
        Some(Outcome::Sent | Outcome::Held) => "notice good",
        Some(_) if !app.has_draft() => "notice",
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
    let stays = app.dialog.read().as_ref()?.status().stay;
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
            draft::decline_offer(app);
            _ = dom::reply_box().focus();
        };
        let parts = vec![
            div("offer", vec![say(app, words::OFFER), excerpt]),
            button(app, "", words::RESTORE, move || draft::accept_offer(app)),
            button(app, "quiet", words::DISCARD, decline),
        ];
        div("notice", parts)
    };
    when(
        move || app.offer.read().is_some() && app.outcome().is_none() && app.phase().is_some(),
        draw,
    )
}
