//! The request that answers a question.

use std::collections::HashMap;
use std::sync::Arc;

use askback_wire::limits::{FILE_BYTES, FILES, JSON_BYTES, PICTURES, PICTURES_BYTES};
use askback_wire::{QuestionId, Submission, Verdict};
use axum::Json;
use axum::extract::Multipart;

use super::rejection::Rejection;
use super::security::Admitted;
use crate::attachments::{Picture, Upload};
use crate::desk::Desk;
use crate::inbox::{Entry, Event};
use crate::reply::{self, Reply, Unfinished};

pub const BODY_BYTES: usize = JSON_BYTES + FILES * FILE_BYTES + PICTURES_BYTES + (64 << 10);

pub async fn send(admitted: Admitted, body: Multipart) -> Result<Json<Verdict>, Rejection> {
    let (desk, subject) = (&admitted.desk, admitted.subject()?);
    let _under_way = UnderWay::begin(desk, &subject.id);
    let Parts { submission, mut files, pictures } = read(body).await?;
    if !desk.read(|inbox| inbox.entry(&subject.id).is_some_and(Entry::is_open)) {
        return Ok(Json(Verdict::Ended));
    }

    let mut uploads = Vec::new();
    for file in submission.draft.files.iter().cloned() {
        let bytes = match files.remove(&file.id) {
            Some(bytes) => bytes,
            None => desk
                .store
                .run(move |shelf| shelf.file(&file.id))
                .await
                .ok_or(Rejection::FileMissing)?,
        };
        uploads.push(Upload { name: file.name, mime_type: file.mime_type, bytes });
    }
    let reply =
        Reply { files: uploads, pictures, ..Reply::of(&submission.draft, submission.secrets) };
    let answer = match reply::finish(subject.question, reply).await {
        Ok(answer) => answer,
        Err(Unfinished::Secrets { found, total }) => {
            return Ok(Json(Verdict::Secrets { found, total }));
        }
        Err(Unfinished::BadChoice) => return Err(Rejection::Malformed),
    };
    // A thief may have begun this request before its window was revoked.
    if !admitted.is_still_admitted() {
        return Err(Rejection::Unknown);
    }
    desk.apply(Event::Answered { id: subject.id, submission: submission.into(), answer });
    Ok(Json(Verdict::Ended))
}

/// Keeps a question from timing out, so that a send that began in time counts.
struct UnderWay(Arc<Desk>, QuestionId);

impl UnderWay {
    fn begin(desk: &Arc<Desk>, id: &QuestionId) -> UnderWay {
        desk.apply(Event::SendBegan(id.clone()));
        UnderWay(desk.clone(), id.clone())
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.0.apply(Event::SendOver(self.1.clone()));
    }
}

struct Parts {
    submission: Submission,
    /// By their ids.
    files: HashMap<String, Vec<u8>>,
    pictures: Vec<Picture>,
}

async fn read(mut body: Multipart) -> Result<Parts, Rejection> {
    let (_, json) = part(&mut body, JSON_BYTES).await?.ok_or(Rejection::Malformed)?;
    let submission: Submission = serde_json::from_slice(&json).map_err(|_| Rejection::Malformed)?;
    let listed = &submission.draft.files;
    if listed.len() > FILES {
        return Err(Rejection::TooLarge);
    }
    let (mut files, mut pictures, mut room) = (HashMap::new(), Vec::new(), PICTURES_BYTES);
    while let Some((name, bytes)) = part(&mut body, FILE_BYTES).await? {
        if listed.iter().any(|file| file.id == name) {
            files.insert(name, bytes);
        } else {
            room = room.checked_sub(bytes.len()).ok_or(Rejection::TooLarge)?;
            let has_place = !listed.is_empty() && pictures.len() < PICTURES;
            let picture = Picture::new(&bytes).filter(|_| has_place);
            pictures.push(picture.ok_or(Rejection::Malformed)?);
        }
    }
    Ok(Parts { submission, files, pictures })
}

async fn part(body: &mut Multipart, limit: usize) -> Result<Option<(String, Vec<u8>)>, Rejection> {
    let Some(mut field) = body.next_field().await? else { return Ok(None) };
    let mut bytes = Vec::new();
    while let Some(chunk) = field.chunk().await? {
        if bytes.len() + chunk.len() > limit {
            return Err(Rejection::TooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(Some((field.name().unwrap_or_default().to_owned(), bytes)))
}
