//! Checks that the renderer is still Markdown, against the examples of the CommonMark spec.
//!
//! `cargo run --release -p askback-renderer --example commonmark -- spec.json`

use std::process::ExitCode;

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::Value;

const REQUIRED_SHARE: f64 = 0.96;
const DOCS: &str = include_str!("../../docs/rendering.md");

fn main() -> ExitCode {
    let path = std::env::args().nth(1).expect("the spec's examples are given as a JSON file");
    let examples: Vec<Value> =
        serde_json::from_slice(&std::fs::read(path).expect("the file can be read"))
            .expect("it is JSON");
    let listed = listed_departures();
    let (mut checked, mut departures, mut agrees_with_docs) = (0, 0, true);
    for example in &examples {
        let field = |name| example[name].as_str().expect("an example has markdown and html");
        let (markdown, number) = (field("markdown"), example["example"].to_string());
        if !is_in_scope(markdown) {
            continue;
        }
        let html = askback_renderer::document(markdown, askback_renderer::Reader::Script).html;
        let departs = structure(&html) != structure(field("html"));
        checked += 1;
        departures += u32::from(departs);
        if departs != listed.contains(&number.as_str()) {
            agrees_with_docs = false;
            let problem = if departs {
                "departs, but is not listed"
            } else {
                "is listed, but does not depart"
            };
            eprintln!("example {number} {problem}: {markdown:?} gives {html:?}");
        }
    }
    let share = 1.0 - f64::from(departures) / f64::from(checked);
    eprintln!(
        "{} of {checked} examples keep their structure ({:.1}%)",
        checked - departures,
        100.0 * share
    );
    if agrees_with_docs && share >= REQUIRED_SHARE { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The numbers in the last column of the docs' table of departures.
fn listed_departures() -> Vec<&'static str> {
    let section = DOCS.split("\n## ").find(|section| section.starts_with("Departures"));
    let cells =
        section.expect("the docs list departures").lines().filter_map(|row| row.rsplit('|').nth(1));
    cells.flat_map(|cell| cell.split(',')).map(str::trim).collect()
}

/// No raw HTML, image or link definition.
fn is_in_scope(markdown: &str) -> bool {
    let mut parser = Parser::new(markdown);
    let has_definition = parser.reference_definitions().iter().next().is_some();
    !has_definition
        && !parser.any(|event| {
            matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }))
        })
}

/// The tags in order. Every newline is a `br` here, and a `span` only labels a link or a fence.
fn structure(html: &str) -> Vec<&str> {
    let tags = html.split('<').skip(1).filter_map(|tag| tag.split([' ', '>']).next());
    tags.filter(|tag| !matches!(*tag, "br" | "span" | "/span")).collect()
}
