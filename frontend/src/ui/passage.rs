//! Says where a selection lies in the message: its lines, its heading and, in a diff, its file.

use askback_frontend::text;
use askback_wire::{InDiff, Passage};
use leptos::prelude::document;
use web_sys::{Element, Node, Range, Text};

use super::points::{self, Point};
use super::{dom, typed};

/// `None` if `selected` holds none of the message's words.
/// With the passage comes whether it starts its line.
pub fn of(selected: &Range) -> Option<(Passage, bool)> {
    let ends = ends(selected)?;
    let range = points::range(&ends)?;
    let quote = typed::of_range(&range)?.trim_end().trim_start_matches('\n').to_owned();
    if quote.is_empty() {
        return None;
    }
    let [start, end] = &ends;
    let ([before, _], [through, after]) = (split(start, true)?, split(end, false)?);
    let first = line(&start.block, &before)[0];
    let blocks = points::blocks();
    let position = |point: &Point| blocks.iter().position(|block| *block == point.block);
    let file = start.block.closest("[data-file]").ok()?;
    let heading = match &file {
        Some(file) => file.get_attribute("data-file"),
        None => blocks[..=position(start)?]
            .iter()
            .rfind(|it| dom::is(it, "h1, h2, h3, h4, h5, h6"))
            .map(typed::of_block),
    };
    let passage = Passage {
        lines: [first, line(&end.block, through.trim_end())[1].max(first)],
        occurrence: text::occurrence(&before, &quote, &after),
        quote: text::clipped(&quote, text::QUOTE_CHARS),
        heading: text::clipped(heading.unwrap_or_default().trim(), text::HEADING_CHARS),
        in_diff: file.and_then(|file| in_diff(&file, &range)),
        ends: [[position(start)? as u32, start.offset], [position(end)? as u32, end.offset]],
    };
    Some((passage, before.is_empty() || before.ends_with('\n')))
}

/// The part of the selection that is in the message, without the blank space at its ends. A drag over
/// several lines of code takes them whole.
fn ends(selected: &Range) -> Option<[Point; 2]> {
    let article: Node = dom::select("article").into();
    let around = selected.common_ancestor_container().ok()?;
    let root =
        if article.contains(Some(&around)) { dom::element_of(&around)?.into() } else { article };
    let touched =
        Vec::from_iter(points::texts(&root).filter(|it| selected.intersects_node(it) == Ok(true)));
    let ink = |text: &Text| {
        let is = |container: Result<Node, _>| text.is_same_node(container.ok().as_ref());
        let from = if is(selected.start_container()) { selected.start_offset().ok()? } else { 0 };
        let to =
            if is(selected.end_container()) { selected.end_offset().ok()? } else { text.length() };
        let part = text.substring_data(from, to - from).ok().filter(|it| !it.trim().is_empty())?;
        let units = |text: &str| text.encode_utf16().count() as u32;
        Some([to - units(part.trim_start()), from + units(part.trim_end())])
    };
    let start = touched.iter().find_map(|text| Point::at(text, ink(text)?[0]))?;
    let end = touched.iter().rev().find_map(|text| Point::at(text, ink(text)?[1]))?;
    if !dom::is(&start.block, "pre") || !dom::is(&end.block, "pre") {
        return Some([start, end]);
    }
    let ([line_start, _], [last_start, line_end]) = (start.line(), end.line());
    let is_one_line = start.block == end.block && line_start.offset == last_start.offset;
    Some(if is_one_line { [start, end] } else { [line_start, line_end] })
}

/// The text of `point`'s block before it and after it, as it was written.
fn split(point: &Point, is_start: bool) -> Option<[String; 2]> {
    let (node, offset) = point.node(is_start);
    let before = document().create_range().ok()?;
    before.select_node_contents(&point.block).ok()?;
    let after = before.clone_range();
    // A formula is all inside the passage or all outside it.
    match dom::element_of(&node)?.closest(".maths").ok()? {
        Some(formula) if is_start => before.set_end_before(&formula).ok()?,
        Some(formula) => before.set_end_after(&formula).ok()?,
        None => before.set_end(&node, offset).ok()?,
    }
    after.set_start(&before.end_container().ok()?, before.end_offset().ok()?).ok()?;
    Some([typed::of_range(&before)?, typed::of_range(&after)?])
}

/// The least and the greatest that the source line can be at the end of `text`, with which `block` starts.
fn line(block: &Element, text: &str) -> [u32; 2] {
    let [first, last] = points::lines(block);
    let breaks = |text: &str| text.matches('\n').count() as u32;
    if dom::is(block, "pre") {
        return [first + breaks(text); 2];
    }
    // A typed `<br>` shows a break that the source lacks, and code across two lines hides one.
    let is_leaf = block.query_selector("[data-lines]") == Ok(None);
    if is_leaf && first + breaks(typed::of_block(block).trim()) != last {
        return [first, last];
    }
    [last.min(first + breaks(text)); 2]
}

/// It is on the old side if it has removed lines and no added ones.
fn in_diff(file: &Element, range: &Range) -> Option<InDiff> {
    let lines =
        Vec::from_iter(dom::all(file, ".line").filter(|it| range.intersects_node(it) == Ok(true)));
    let has = |class| lines.iter().any(|line| dom::is(line, class));
    let is_old = has(".del") && !has(".add");
    let side = if is_old { "data-old" } else { "data-new" };
    let numbers =
        Vec::from_iter(lines.iter().filter_map(|line| line.get_attribute(side)?.parse().ok()));
    let lines = numbers.first().zip(numbers.last()).map(|(first, last)| [*first, *last]);
    Some(InDiff { file: file.get_attribute("data-file")?, is_old, lines })
}
