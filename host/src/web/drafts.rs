//! The parts of a draft that don't go over a page's connection.

use askback_wire::ReleasedDraft;
use axum::Json;
use axum::body::Bytes;

use super::rejection::Rejection;
use super::security::Admitted;

pub async fn file(admitted: Admitted) -> Result<Vec<u8>, Rejection> {
    let id = admitted.part("file");
    admitted.desk.store.run(move |shelf| shelf.file(&id)).await.ok_or(Rejection::FileMissing)
}

pub async fn put_file(admitted: Admitted, bytes: Bytes) -> Result<(), Rejection> {
    let id = admitted.part("file");
    Ok(admitted.desk.store.run(move |shelf| shelf.put_file(&id, bytes.into())).await?)
}

pub async fn take_over(
    admitted: Admitted,
    Json(draft): Json<ReleasedDraft>,
) -> Result<(), Rejection> {
    Ok(admitted.desk.store.run(|shelf| shelf.take_over(draft)).await?)
}
