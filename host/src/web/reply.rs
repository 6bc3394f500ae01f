//! The two requests that end a question: send and cancel.

use askback_wire::limits::{FILE_BYTES, FILES, PICTURES_BYTES};
use askback_wire::{SecretPolicy, Sender, Submission, Verdict};
use axum::Json;
use axum::extract::Multipart;
use tempfile::TempDir;
use tokio::time::Instant;

use super::JSON_BYTES;
use super::rejection::Rejection;
use super::security::Holder;
use crate::attachments::{self, Picture, Upload};
use crate::guard;
use crate::question::{Answer, Ending};

pub const BODY_BYTES: usize = JSON_BYTES + FILES * FILE_BYTES + PICTURES_BYTES + (64 << 10);

pub async fn cancel(
    holder: Holder,
    Json(sender): Json<Sender>,
) -> Result<Json<Verdict>, Rejection> {
    let window = sender.window.clone();
    let ending = Ending::Cancelled { window: window.clone() };
    holder.desk.change(|queue| queue.end_from(&holder.question, sender, ending));
    verdict(&holder, &window).await
}

pub async fn send(holder: Holder, body: Multipart) -> Result<Json<Verdict>, Rejection> {
    let reply = read(body).await?;
    let sender = reply.submission.sender.clone();
    let window = sender.window.clone();
    let Holder { desk, question } = &holder;
    if desk.read(|queue| queue.life(question).is_some_and(|life| life.is_open())) {
        let worker = Holder { desk: desk.clone(), question: question.clone() };
        let prepared = tokio::task::spawn_blocking(move || prepare(reply, &worker)).await;
        let (answer, folder) = match prepared.map_err(std::io::Error::other)?? {
            Prepared::Stopped(verdict) => return Ok(Json(verdict)),
            Prepared::Ready(answer, folder) => (answer, folder),
        };
        if desk.change(|queue| queue.end_from(question, sender, Ending::Answered(answer.into()))) {
            _ = folder.map(TempDir::keep);
        }
    }
    verdict(&holder, &window).await
}

async fn verdict(holder: &Holder, window: &str) -> Result<Json<Verdict>, Rejection> {
    let Holder { desk, question } = holder;
    desk.until_life(question, |life| life.settled_ending().is_some()).await;
    let status = desk.read(|queue| queue.status(question, window, Instant::now()));
    Ok(Json(Verdict::Ended(status.ok_or(Rejection::Unknown)?)))
}

struct Reply {
    submission: Submission,
    files: Vec<Upload>,
    pictures: Vec<Picture>,
}

async fn read(mut body: Multipart) -> Result<Reply, Rejection> {
    let json = part(&mut body, JSON_BYTES).await?.ok_or(Rejection::Malformed)?;
    let mut submission: Submission =
        serde_json::from_slice(&json).map_err(|_| Rejection::Malformed)?;
    if submission.files.len() > FILES {
        return Err(Rejection::TooLarge);
    }
    let mut files = Vec::new();
    for label in submission.files.drain(..) {
        let bytes = part(&mut body, FILE_BYTES).await?.ok_or(Rejection::Malformed)?;
        files.push(Upload { name: label.name, mime_type: label.mime_type, bytes });
    }
    let (mut pictures, mut room) = (Vec::new(), PICTURES_BYTES);
    while let Some(bytes) = part(&mut body, room).await? {
        room -= bytes.len();
        let picture = Picture::new(&bytes).filter(|_| pictures.len() < files.len());
        pictures.push(picture.ok_or(Rejection::Malformed)?);
    }
    Ok(Reply { submission, files, pictures })
}

async fn part(body: &mut Multipart, limit: usize) -> Result<Option<Vec<u8>>, Rejection> {
    let Some(mut field) = body.next_field().await? else { return Ok(None) };
    let mut bytes = Vec::new();
    while let Some(chunk) = field.chunk().await? {
        if bytes.len() + chunk.len() > limit {
            return Err(Rejection::TooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(Some(bytes))
}

enum Prepared {
    Ready(Answer, Option<TempDir>),
    Stopped(Verdict),
}

/// Runs the secret guard, and only then lets anything reach the disk.
fn prepare(reply: Reply, holder: &Holder) -> Result<Prepared, Rejection> {
    let Reply { submission: Submission { id, mut draft, secrets, .. }, mut files, pictures } =
        reply;
    let known = holder.desk.settings.model.known_secrets();
    match secrets {
        SecretPolicy::Check => {
            if let (found, total @ 1..) = guard::inspect(&draft.text, &files, &known) {
                return Ok(Prepared::Stopped(Verdict::Secrets { found, total }));
            }
        }
        SecretPolicy::Mask => {
            draft.text = guard::masked(&draft.text, &known);
            files.iter_mut().for_each(|file| guard::mask_file(file, &known));
        }
        SecretPolicy::Keep => {}
    }
    let questions = &holder.question.request.questions;
    let answer = Answer::new(draft, questions).map_err(|_| Rejection::Malformed)?;
    let (folder, attachments) = attachments::save(files)?;
    Ok(Prepared::Ready(Answer { submission: id, attachments, pictures, ..answer }, folder))
}
