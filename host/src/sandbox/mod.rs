//! Turns a message into HTML, plain text and colours, inside wasmtime. No other module knows wasmtime.
//!
//! Every instance sees one message. Dropping any of these futures stops its guest.

mod colours;
mod engine;
mod guest;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use askback_renderer_common::invisible::mark as mark_invisible;
use askback_renderer_common::verbatim;
pub use askback_wire::Fallback;

pub use self::colours::{Colours, colours};
use self::guest::{LIMITS, Limits};

static RENDERER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/askback-renderer.cwasm"));

#[derive(Debug)]
pub struct Rendered {
    /// A fragment for the page's `<article>`. After a fallback it is the whole source, escaped.
    pub html: String,
    pub fallback: Option<Fallback>,
}

/// The message as safe HTML, without colours.
pub async fn html(message: Arc<str>) -> Rendered {
    html_within(message, LIMITS).await
}

/// The message as plain text, or its whole source if that is past the budget.
pub async fn plain(message: Arc<str>) -> String {
    match render("plain", message.clone(), LIMITS).await {
        Ok(text) => text,
        Err(_) => off_thread(move || mark_invisible(&message)).await,
    }
}

/// The message's first line as plain text. It is left long, so that a key in it can still be masked.
pub async fn title(message: &str) -> String {
    let start = message.trim_start();
    let text = plain(start[..start.floor_char_boundary(2000)].into()).await;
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

async fn html_within(message: Arc<str>, limits: Limits) -> Rendered {
    match render("html", message.clone(), limits).await {
        Ok(html) => Rendered { html, fallback: None },
        Err(fallback) => Rendered { html: source(message).await, fallback: Some(fallback) },
    }
}

async fn render(
    export: &'static str,
    message: Arc<str>,
    limits: Limits,
) -> Result<String, Fallback> {
    guest::run(RENDERER, limits, move |guest| {
        let output = guest.instantiate()?.call(export, &message, limits.fuel)?;
        String::from_utf8(output).map_err(|_| Fallback::Crash)
    })
    .await
    .inspect_err(|cause| tracing::warn!(%cause, "showing the message's source"))
}

async fn off_thread(work: impl FnOnce() -> String + Send + 'static) -> String {
    tokio::task::spawn_blocking(work).await.expect("escaping text does not panic")
}
