//! What a page may read of a question, and ask for short of answering it.

use std::time::Duration;

use askback_wire::{Message, Revision, Sheet, Tidied};
use axum::Json;
use tokio::time::timeout;

use super::rejection::Rejection;
use super::security::Admitted;
use crate::cleaner::{CleanError, StandIns};
use crate::desk::Desk;
use crate::sandbox::{self, Patch};
use crate::store::Subject;
use crate::system::off_thread;
use crate::{revision, word_diff};

/// A frame, and enough for ordinary diagrams. One that is later has to fit the height of its source.
const DIAGRAMS_HEAD_START: Duration = Duration::from_millis(15);

pub async fn message(admitted: Admitted) -> Result<Json<Message>, Rejection> {
    Ok(Json(compose(&admitted.desk, admitted.subject()?, Duration::ZERO).await))
}

/// Colours that aren't ready `head_start` from now are left for the page to fetch.
pub async fn compose(desk: &Desk, subject: Subject, head_start: Duration) -> Message {
    let kept = desk.kept(subject.clone());
    let Subject { id, question, .. } = subject;
    let rendering = desk.renderings.of(&question.request.message);
    let coloured = async {
        if !head_start.is_zero() {
            _ = timeout(head_start, rendering.colours()).await;
        }
    };
    let drawn = async {
        let text = rendering.text().await;
        _ = timeout(DIAGRAMS_HEAD_START, rendering.diagrams()).await;
        text
    };
    let ((), text) = tokio::join!(coloured, drawn);
    let colours = rendering.colours_if_ready();
    let html = rendering.html(colours.unwrap_or_default()).await;
    let sheet = Sheet {
        id,
        questions: question.request.visible_questions(),
        fallback: text.fallback,
        colours_follow: colours.is_none() && text.document.has_code(),
        can_tidy: question.can_tidy,
        takes_pictures: question.takes_pictures,
        defaults: question.defaults,
        kept: kept.await,
    };
    Message { sheet, html }
}

pub async fn colours(admitted: Admitted) -> Result<Json<Vec<Patch>>, Rejection> {
    let rendering = admitted.desk.renderings.of(&admitted.subject()?.question.request.message);
    Ok(Json(rendering.colours().await.to_vec()))
}

pub async fn diagrams(admitted: Admitted) -> Result<Json<Vec<Patch>>, Rejection> {
    let rendering = admitted.desk.renderings.of(&admitted.subject()?.question.request.message);
    Ok(Json(rendering.diagrams().await.to_vec()))
}

pub async fn revision(admitted: Admitted) -> Result<Json<Option<Revision>>, Rejection> {
    let subject = admitted.subject()?;
    let message = subject.question.request.message.clone();
    let earlier = admitted.desk.store.run(move |shelf| shelf.earlier(&subject)).await;
    Ok(Json(revision::of(&message, earlier).await))
}

pub async fn markdown(admitted: Admitted) -> Result<String, Rejection> {
    Ok(admitted.subject()?.question.request.message.to_string())
}

pub async fn plain(admitted: Admitted) -> Result<String, Rejection> {
    Ok(sandbox::plain(admitted.subject()?.question.request.message.clone()).await)
}

/// The source as HTML, with what is invisible marked.
pub async fn source(admitted: Admitted) -> Result<String, Rejection> {
    Ok(sandbox::source(admitted.subject()?.question.request.message.clone()).await)
}

/// What is private is swapped out here, since the asker may be on another machine.
pub async fn tidy(admitted: Admitted, text: String) -> Result<Json<Tidied>, Rejection> {
    let Subject { id, question, .. } = admitted.subject()?;
    if !question.can_tidy {
        return Err(Rejection::Cleaner("No model is configured: set LLM_API_BASE.".to_owned()));
    }
    let draft = text.clone();
    let hide = move || StandIns::for_private(&text, &question.keys.found_in(&text));
    let (hidden, stand_ins) = off_thread(hide).await;
    let edit = admitted.desk.tidy(&id, hidden).await.map_err(Rejection::Cleaner)?;
    let compare = move || {
        // A text box turns every line break into this one.
        let text = stand_ins.take_out_of(&edit.replace("\r\n", "\n").replace('\r', "\n"))?;
        let word_diff::WordDiff { html, count } = word_diff::between(&draft, &text);
        Some(Tidied { text, html, changes: count })
    };
    let lost = || Rejection::Cleaner(CleanError::lost_private_value().to_string());
    off_thread(compare).await.map(Json).ok_or_else(lost)
}
