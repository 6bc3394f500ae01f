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
use crate::graph::Graph;
use crate::source::{Line, Omitted, Source};

/// Mermaid's own limit is the same number of characters.
const MOST_BYTES: usize = 50_000;

pub fn draw(mermaid: &str) -> Outcome {
    if mermaid.len() > MOST_BYTES {
        return Err(Refusal::TooLarge);
    }
    let Source { kind, lines, mut omitted } = source::read(mermaid)?;
    let mut canvas = Canvas::default();
    let mut draw_graph = |parse: fn(&[Line], &mut Omitted) -> Result<Graph, Refusal>| {
        parse(&lines, &mut omitted)?.draw(&mut canvas, &mut omitted)
    };
    match kind.to_ascii_lowercase().trim_end_matches("-v2") {
        "flowchart" | "flowchart-elk" | "graph" => draw_graph(parse::flowchart)?,
        "statediagram" => draw_graph(parse::states)?,
        "classdiagram" => draw_graph(parse::classes)?,
        "erdiagram" => draw_graph(parse::entities)?,
        "mindmap" => draw_graph(parse::mindmap)?,
        "sequencediagram" => sequence::draw(&sequence::parse(&lines, &mut omitted)?, &mut canvas),
        "gantt" => gantt::draw(&lines, &mut omitted, &mut canvas)?,
        "pie" => pie::draw(&lines, &mut omitted, &mut canvas)?,
        "timeline" => timeline::draw(&lines, &mut omitted, &mut canvas),
        _ => return Err(Refusal::UnknownKind),
    }
    canvas.finish(omitted.title.take(), omitted.into_list())
}
