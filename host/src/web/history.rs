//! Earlier questions, for a page to search, read, reuse and clear.

use askback_wire::{HistoryEntry, Offer, Past};
use axum::Json;
use axum::extract::Query;
use serde::Deserialize;

use super::rejection::Rejection;
use super::security::Admitted;
use crate::inbox::Entry;

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    search: String,
}

pub async fn list(
    Admitted { desk, .. }: Admitted,
    Query(Search { search }): Query<Search>,
) -> Json<Vec<HistoryEntry>> {
    let (open, held) =
        desk.read(|inbox| (inbox.ids(Entry::is_open), inbox.ids(Entry::is_undelivered)));
    let mut entries = desk.store.run(move |shelf| shelf.history(&search, &open)).await;
    for entry in entries.iter_mut().filter(|entry| held.contains(&entry.id)) {
        entry.ending = Past::Held;
    }
    Json(entries)
}

pub async fn clear(admitted: Admitted) -> Result<(), Rejection> {
    Ok(admitted.desk.store.run(|shelf| shelf.clear_history()).await?)
}

pub async fn message(admitted: Admitted) -> Result<String, Rejection> {
    let id = admitted.part("from");
    let message = admitted.desk.store.run(move |shelf| shelf.past_message(&id)).await;
    let rendering = admitted.desk.renderings.of(&message.ok_or(Rejection::Forgotten)?.into());
    let (colours, _) = tokio::join!(rendering.colours(), rendering.diagrams());
    Ok(rendering.html(colours).await)
}

pub async fn reply(admitted: Admitted) -> Result<String, Rejection> {
    let id = admitted.part("from");
    admitted.desk.store.run(move |shelf| shelf.past_reply(&id)).await.ok_or(Rejection::Forgotten)
}

pub async fn reuse(admitted: Admitted) -> Result<Json<Offer>, Rejection> {
    let (from, subject) = (admitted.part("from"), admitted.subject()?);
    let offer = admitted.desk.store.run(move |shelf| shelf.reuse(from, &subject)).await;
    offer.map(Json).ok_or(Rejection::Forgotten)
}
