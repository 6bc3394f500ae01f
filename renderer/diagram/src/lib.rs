//! Turns Mermaid into an SVG in which every label can be read, or refuses.
//!
//! `source` takes out the comments. The kinds that are boxes and lines go through `parse` into a
//! `graph`; the others have a module each. All of them draw on a `canvas`, which alone writes SVG.
//! A statement is drawn, or is listed in `Omitted`, or makes the whole diagram a refusal.

mod canvas;
mod gantt;
mod geometry;
mod graph;
mod heads;
mod label;
mod paint;
mod parse;
mod pie;
mod sequence;
mod source;
mod text;
mod timeline;

use askback_renderer_common::diagram::{Outcome, Refusal};

use crate::canvas::Canvas;
use crate::source::Source;

/// Mermaid's own limit is the same number of characters.
const MOST_BYTES: usize = 50_000;

pub fn draw(mermaid: &str) -> Outcome {
    if mermaid.len() > MOST_BYTES {
        return Err(Refusal::TooLarge);
    }
    let Source { kind, lines, mut omitted } = source::read(mermaid)?;
    let mut canvas = Canvas::default();
    let (on, out) = (&mut canvas, &mut omitted);
    match kind.to_ascii_lowercase().trim_end_matches("-v2") {
        "flowchart" | "flowchart-elk" | "graph" => parse::flowchart(&lines, out)?.draw(on, out)?,
        "statediagram" => parse::states(&lines, out)?.draw(on, out)?,
        "classdiagram" => parse::classes(&lines, out)?.draw(on, out)?,
        "erdiagram" => parse::entities(&lines, out)?.draw(on, out)?,
        "mindmap" => parse::mindmap(&lines, out)?.draw(on, out)?,
        "sequencediagram" => sequence::draw(&sequence::parse(&lines, out)?, on),
        "gantt" => gantt::draw(&lines, out, on)?,
        "pie" => pie::draw(&lines, out, on)?,
        "timeline" => timeline::draw(&lines, out, on),
        _ => return Err(Refusal::UnknownKind),
    }
    canvas.finish(omitted.title.take(), omitted.into_list())
}
