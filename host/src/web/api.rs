//! What a page may read and ask for, short of ending its question.

use askback_wire::{Draft, HistoryEntry, Preferences, Sender, Tidied};
use axum::Json;
use axum::extract::Path;
use tokio::time::Instant;

use super::rejection::Rejection;
use super::security::Holder;
use crate::{cleaner, guard, preferences, sandbox};

pub async fn colours(Holder { desk, question }: Holder) -> Json<Vec<(usize, String)>> {
    Json(desk.renderings.of(&question).colours().await.0.clone())
}

pub async fn markdown(holder: Holder) -> String {
    holder.question.request.message.to_string()
}

pub async fn plain(holder: Holder) -> String {
    sandbox::plain(holder.question.request.message.clone()).await
}

/// The source as HTML, with what is invisible marked.
pub async fn source(holder: Holder) -> String {
    sandbox::source(holder.question.request.message.clone()).await
}

pub async fn history(holder: Holder) -> Json<Vec<HistoryEntry>> {
    Json(holder.desk.read(|queue| queue.history()))
}

pub async fn earlier_message(
    Holder { desk, .. }: Holder,
    Path((_, number)): Path<(String, u32)>,
) -> Result<String, Rejection> {
    let earlier = desk.read(|queue| {
        queue.past().find(|entry| entry.number == number).map(|entry| entry.question.clone())
    });
    let rendering = desk.renderings.of(&*earlier.ok_or(Rejection::Unknown)?);
    Ok(rendering.colours().await.apply(&rendering.text().await.html))
}

pub async fn add_time(Holder { desk, question }: Holder) {
    desk.change_life(&question, |life| life.add_time(Instant::now()));
}

pub async fn park(Holder { desk, question }: Holder, Json(sender): Json<Sender>) {
    desk.change(|queue| queue.park(&question, sender));
}

pub async fn keep_unsent(Holder { desk, question }: Holder, Json(draft): Json<Draft>) {
    desk.change(|queue| queue.keep_unsent(&question, draft));
}

pub async fn remember(_: Holder, Json(mut change): Json<Preferences>) -> Result<(), Rejection> {
    change.window = change.window.filter(|window| window.is_usable());
    Ok(preferences::remember(change)?)
}

pub async fn tidy(holder: Holder, Json(draft): Json<Draft>) -> Result<Json<Tidied>, Rejection> {
    if !holder.desk.settings.model.is_configured() {
        return Err(Rejection::Cleaner("No model is configured: set LLM_API_BASE.".to_owned()));
    }
    let (text, stand_ins) =
        guard::StandIns::put_into(&draft.text, &holder.desk.settings.model.known_secrets());
    match holder.desk.cleaner.clean(cleaner::Request::new(text)).await {
        Ok(cleaned) => Ok(Json(Tidied { text: stand_ins.take_out_of(&cleaned.retouched) })),
        Err(error) => Err(Rejection::Cleaner(error.to_string())),
    }
}
