//! Turns a message into HTML, plain text, formulas, colours and diagrams, inside wasmtime.
//! No other module knows wasmtime.
//!
//! Every instance sees one message, or two to compare. Dropping any of these futures stops its guest.

mod colours;
mod diagrams;
mod engine;
mod guest;
mod images;
mod maths;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use askback_renderer_common::document::{Document, Patch, Reader};
pub use askback_renderer_common::invisible::mark as mark_invisible;
use askback_renderer_common::revision::{self, Change};
use askback_renderer_common::{blank, verbatim};
pub use askback_wire::Fallback;
use tokio::time::Instant;

pub use self::colours::colours;
pub use self::diagrams::diagrams;
use self::guest::{LIMITS, Lane, Limits};
use self::images::RENDERER;
use crate::system::off_thread;

#[derive(Debug)]
pub struct Rendered {
    /// A fragment for the page's `<article>`. After a fallback it is the whole source, escaped.
    pub document: Document,
    pub fallback: Option<Fallback>,
}

/// The message as safe HTML, with its formulas, which move text, but without colours, which don't.
pub async fn html(message: Arc<str>, reader: Reader) -> Rendered {
    html_within(message, reader, LIMITS).await
}

/// The message as plain text, or its whole source if that is past the budget.
pub async fn plain(message: Arc<str>) -> String {
    text("plain", message).await
}

/// The same for a window, with unseen marks that keep code in order among right-to-left words.
pub async fn plain_to_show(message: Arc<str>) -> String {
    text("plain_to_show", message).await
}

async fn text(export: &'static str, message: Arc<str>) -> String {
    match render(export, message.clone(), LIMITS, |text| String::from_utf8(text).ok()).await {
        Ok(text) => text,
        Err(_) => off_thread(move || blank::mark(&mark_invisible(&message))).await,
    }
}

/// `None` if `new` is no revision of `old`, or comparing them is past the budget.
pub async fn changes(old: &str, new: &str) -> Option<Vec<Change>> {
    let input = revision::join(old, new);
    let job = move |guest: &guest::Guest| guest.instantiate()?.call("changes", &input, LIMITS.fuel);
    revision::from_bytes(&guest::run(&RENDERER, Lane::Later, LIMITS, job).await.ok()?)
}

/// The message's first line as plain text. It is left long, so that a key in it can still be masked.
pub async fn title(message: &str) -> String {
    let start = message.trim_start();
    let text = plain_to_show(start[..start.floor_char_boundary(2000)].into()).await;
    let has_words = |line: &&str| line.chars().any(char::is_alphanumeric);
    text.lines().find(has_words).unwrap_or(text.trim()).trim().to_owned()
}

/// As much of a title as a list has room for.
pub fn short_title(title: &str) -> String {
    title.chars().take(160).collect()
}

/// The whole source as HTML: escaped, with what is invisible marked.
pub async fn source(message: Arc<str>) -> String {
    off_thread(move || verbatim::source(&message)).await
}

async fn html_within(message: Arc<str>, reader: Reader, limits: Limits) -> Rendered {
    let started = Instant::now();
    let export = if reader == Reader::Page { "for_page" } else { "for_script" };
    match render(export, message.clone(), limits, |bytes| Document::from_bytes(&bytes)).await {
        Ok(mut document) => {
            let time = limits.time.saturating_sub(started.elapsed());
            let formulas = maths::typeset(&document, Limits { time, ..limits }).await;
            document.patch(&formulas);
            Rendered { document, fallback: None }
        }
        Err(fallback) => {
            let document = Document { html: source(message).await, blocks: Vec::new() };
            Rendered { document, fallback: Some(fallback) }
        }
    }
}

async fn render<T: Send + 'static>(
    export: &'static str,
    message: Arc<str>,
    limits: Limits,
    read: fn(Vec<u8>) -> Option<T>,
) -> Result<T, Fallback> {
    guest::run(&RENDERER, Lane::for_input(message.len()), limits, move |guest| {
        read(guest.instantiate()?.call(export, &message, limits.fuel)?).ok_or(Fallback::Crash)
    })
    .await
    .inspect_err(|cause| tracing::warn!(%cause, "showing the message's source"))
}
