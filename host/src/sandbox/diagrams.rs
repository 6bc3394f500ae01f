//! Draws a document's diagrams. One that fails, or is past the budget, keeps its source and says why.
//!
//! The guest answers with data, and the HTML is written here. Its SVG becomes the address of an
//! `<img>`, where a browser runs no script, follows no link and makes no request.

use askback_renderer_common::diagram::{self, Picture, Refusal};
use askback_renderer_common::document::{Document, Kind, Patch};
use askback_renderer_common::verbatim;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::Fallback;
use super::guest::{self, Guest, LIMITS, Lane};
use super::images::DIAGRAM;

/// The pictures on a page, and their bytes. A browser keeps a document for each.
const PICTURE_LIMIT: usize = 100;
const PAGE_LIMIT: usize = 4 << 20;
/// A small part of the message's time, so that one diagram can't use up that of the others.
const DIAGRAM_FUEL: u64 = 2_000_000_000;

/// The page has these in its other languages.
const LEFT_OUT: &str = "Not in the picture";
const NOT_BUILT: &str = "Not drawn: this build has no diagrams";
const UNKNOWN_KIND: &str = "Not drawn: askback doesn't know this kind";
const UNREADABLE: &str = "Not drawn: can't read";
const TOO_LARGE: &str = "Not drawn: too large";
const FAILED: &str = "Not drawn: it could not be laid out";
const EMPTY: &str = "Not drawn: it is empty";

/// A patch for every diagram, in order.
pub async fn diagrams(document: &Document) -> Vec<Patch> {
    let blocks = document.blocks.iter().enumerate().filter(|(_, it)| it.kind == Kind::Diagram);
    let (positions, sources): (Vec<usize>, Vec<String>) =
        blocks.map(|(position, block)| (position, block.source.clone())).unzip();
    let figures = match &DIAGRAM {
        _ if sources.is_empty() => return Vec::new(),
        Some(image) => {
            let job = move |guest: &Guest| Ok(draw_all(guest, &sources));
            let drawn = guest::run(image, Lane::Later, LIMITS, job).await;
            drawn.unwrap_or_else(|_| vec![reason(FAILED, ""); positions.len()])
        }
        None => vec![reason(NOT_BUILT, ""); positions.len()],
    };
    positions.into_iter().zip(figures).collect()
}

/// The shortest goes first, so that it is the large ones that a limit stops.
fn draw_all(guest: &Guest, sources: &[String]) -> Vec<String> {
    let mut order = Vec::from_iter(0..sources.len());
    order.sort_by_key(|at| sources[*at].len());
    let mut figures = vec![reason(TOO_LARGE, ""); sources.len()];
    let mut room = PAGE_LIMIT;
    for at in order.into_iter().take(PICTURE_LIMIT) {
        let output =
            guest.instantiate().and_then(|mut it| it.call("draw", &sources[at], DIAGRAM_FUEL));
        let html = match output.and_then(|it| diagram::from_bytes(&it).ok_or(Fallback::Crash)) {
            Ok(Ok(picture)) => figure(&picture),
            Ok(Err(Refusal::UnknownKind)) => reason(UNKNOWN_KIND, ""),
            Ok(Err(Refusal::Unreadable(statement))) => reason(UNREADABLE, &statement),
            Ok(Err(Refusal::Empty)) => reason(EMPTY, ""),
            Ok(Err(Refusal::Tangled)) | Err(Fallback::Crash) => reason(FAILED, ""),
            Ok(Err(Refusal::TooLarge)) | Err(_) => continue,
        };
        if let Some(left) = room.checked_sub(html.len()) {
            (figures[at], room) = (html, left);
        }
    }
    figures
}

fn figure(Picture { svg, size: [width, height], description, left_out }: &Picture) -> String {
    let mut alt = String::new();
    verbatim::escape(description, &mut alt);
    let (alt, svg) = (alt.replace('"', "&quot;"), BASE64_STANDARD.encode(svg));
    let mut html = format!(
        "<span class=\"image\" tabindex=\"0\"><img width=\"{width}\" height=\"{height}\" \
         alt=\"{alt}\" src=\"data:image/svg+xml;base64,{svg}\"></span>"
    );
    if !left_out.is_empty() {
        html.extend(["<span class=\"left-out\">", &word(LEFT_OUT), "<samp>"]);
        verbatim::code(&left_out.join("\n"), &mut html);
        html += "</samp></span>";
    }
    html
}

fn reason(words: &str, statement: &str) -> String {
    let mut html = format!("<span class=\"why\">{} <samp>", word(words));
    verbatim::in_order(statement, &mut html);
    html + "</samp></span>"
}

fn word(english: &str) -> String {
    format!("<span data-word=\"{english}\">{english}</span>")
}
