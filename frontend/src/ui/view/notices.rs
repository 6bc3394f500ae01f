//! What the page tells the person, in regions that a screen reader announces.

use askback_frontend::dialog::{Connection, Outcome, Phase};
use askback_frontend::inbox::{Complaint, Event, History};
use askback_frontend::words;
use leptos::prelude::*;

use super::parts::{button, div, keyed, live, plain, say, span, text, when};
use crate::ui::app::Shared;
use crate::ui::{actions, dom};

const EXCERPT_CHARS: usize = 120;
const COMPLAINTS: usize = 3;

pub fn notices(app: Shared) -> AnyView {
    let is_sending = move || app.inbox().phase() == Some(Phase::Sending);
    let news = vec![
        earlier_replies(app),
        when(move || sentence(app).is_some(), move || standing(app)),
        offer(app),
        when(is_sending, move || span("unseen", say(app, words::SENDING))),
        when(move || !app.is_modal(), move || toast(app)),
    ];
    let complaints = move || {
        let inbox = app.inbox();
        let said =
            inbox.complaints.iter().map(|Complaint(words, value)| app.say_with(*words, value));
        Some(Vec::from_iter(said.take(COMPLAINTS)).join(" ")).filter(|said| !said.is_empty())
    };
    view! {
        <div role="status">{news}</div>
        <div role="alert">{keyed(complaints, |said| Some(div("notice warning", vec![plain(said)])))}</div>
    }
    .into_any()
}

pub fn toast(app: Shared) -> AnyView {
    live(move || Some(div("toast", vec![plain(app.toast.get()?)])))
}

/// Replies that no agent has yet, to questions that this window has moved on from.
fn earlier_replies(app: Shared) -> AnyView {
    let worst = move || {
        let outcomes = Vec::from_iter(app.inbox().earlier_replies().map(|(_, outcome)| outcome));
        let undelivered = outcomes.iter().find(|outcome| **outcome != Outcome::Held);
        let words = match undelivered.or(outcomes.first())? {
            Outcome::Held => words::EARLIER_HELD,
            Outcome::Unknown => words::EARLIER_UNKNOWN,
            _ => words::EARLIER_UNDELIVERED,
        };
        Some(app.say(words).to_owned())
    };
    keyed(worst, move |sentence| {
        let class =
            if sentence == app.say(words::EARLIER_HELD) { "notice" } else { "notice warning" };
        let copy = button(app, "", words::COPY, move || {
            let replies =
                Vec::from_iter(app.inbox().earlier_replies().map(|(it, _)| it.draft_in_words()));
            actions::copy(app, &replies.join("\n\n"));
        });
        let dismiss = button(app, "quiet", words::DISMISS, move || app.dispatch(Event::Dismiss));
        Some(div(class, vec![span("", plain(sentence)), copy, dismiss]))
    })
}

/// Where the question stands, and what the person can do about it.
fn standing(app: Shared) -> AnyView {
    let class = move || match app.inbox().outcome() {
        Some(Outcome::Sent) => "notice good",
        Some(outcome) if outcome == Outcome::Held || !app.inbox().has_draft() => "notice",
        _ => "notice warning",
    };
    let copy = move || {
        let words = move || app.current(|dialog| dialog.draft_in_words()).unwrap_or_default();
        button(app, "", words::COPY_DRAFT, move || actions::copy(app, &words()))
    };
    let can_copy = move || {
        app.current_is(|it| {
            it.draft.texts().any(|text| !text.is_empty())
                || !it.labels(&it.draft.selected).is_empty()
        })
    };
    let sentence = span("", text(move || sentence(app).unwrap_or_default()));
    view! { <div class=class>{sentence} {when(can_copy, copy)}</div> }.into_any()
}

fn sentence(app: Shared) -> Option<String> {
    let inbox = app.inbox();
    let phase = match (inbox.phase().filter(|_| inbox.history == History::Hidden), inbox.connection)
    {
        (Some(phase), _) => phase,
        (None, Connection::Gone) => Phase::Ended(Outcome::Gone),
        (None, Connection::Down) => Phase::Offline,
        (None, _) => return None,
    };
    let is_there = matches!(inbox.connection, Connection::Fresh | Connection::Up);
    let advice = match phase {
        Phase::Ended(Outcome::Held) => "",
        _ if inbox.has_draft() => app.say(words::DRAFT_IS_KEPT),
        Phase::Ended(_) if inbox.waiting().next().is_some() => "",
        Phase::Ended(it) if is_there && (it.is_chosen() || inbox.keeps_open()) => {
            app.say(words::NEXT_COMES_HERE)
        }
        Phase::Ended(_) => app.say(words::CAN_CLOSE),
        _ => "",
    };
    Some([app.say(words::phase(phase)?), advice].join(app.say(words::BETWEEN_SENTENCES)))
}

fn offer(app: Shared) -> AnyView {
    let from = move || {
        app.current(|it| Some(it.offer.as_ref()?.from.clone()))
            .flatten()
            .filter(|_| app.inbox().can_act())
    };
    keyed(from, move |from| {
        let inbox = app.inbox();
        let dialog = inbox.current()?;
        let offer = dialog.offer.as_ref()?;
        let mut pieces = dialog.labels(&offer.draft.selected);
        pieces.extend(offer.draft.texts().map(|text| text.chars().take(EXCERPT_CHARS).collect()));
        pieces.extend(offer.draft.files.iter().map(|file| file.name.clone()));
        pieces.retain(|piece| !piece.is_empty());
        let other_title = offer.other_title.clone();
        let opening = text(move || match &other_title {
            Some(title) => app.say_with(words::OTHER_OFFER, title),
            None => app.say(words::OFFER).to_owned(),
        });
        let decline = move || {
            app.dispatch(Event::Discard(from.clone()));
            _ = dom::reply_box().focus();
        };
        let parts = vec![
            div(
                "offer",
                vec![span("opening", opening), span("excerpt", plain(pieces.join(" · ")))],
            ),
            button(app, "", words::RESTORE, move || app.dispatch(Event::Restore)),
            button(app, "quiet", words::DISCARD, decline),
        ];
        Some(div("notice", parts))
    })
}
