//! Marks in the message itself: the passages that have comments, the places for their cards, and
//! the blocks that changed.

use askback_wire::{Comment, CommentKind};
use js_sys::{Array, Function, Map, Reflect};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement};

use super::dom;
use super::points::{self, Point};

/// Marks each passage, and gives an empty holder below it for its card.
pub fn comments(comments: &[Comment]) -> Vec<HtmlElement> {
    dom::all(&dom::select("article"), ".comment").for_each(|card| card.remove());
    let blocks = if comments.is_empty() { Vec::new() } else { points::blocks() };
    let ends = |comment: &Comment| {
        let point = |[block, offset]: [u32; 2]| {
            Some(Point { block: blocks.get(block as usize)?.clone(), offset })
        };
        Some([point(comment.passage.ends[0])?, point(comment.passage.ends[1])?])
    };
    // Each goes directly below its passage, so going backwards leaves those of one line in order.
    let place =
        |comment| ends(comment).and_then(|[_, end]| holder(&end)).unwrap_or_else(holder_at_end);
    let mut holders = Vec::from_iter(comments.iter().rev().map(place));
    holders.reverse();

    for (name, is_struck) in [("commented", false), ("struck", true)] {
        let own = comments.iter().filter(|it| (it.kind != CommentKind::Remark) == is_struck);
        highlight(name, &own.filter_map(|it| points::range(&ends(it)?)).collect());
    }
    holders
}

/// A highlight changes no node, so nothing moves. A browser without them shows only the cards.
fn highlight(name: &str, ranges: &Array) -> Option<()> {
    let get = |owner: &JsValue, key: &str| {
        Reflect::get(owner, &key.into()).ok().filter(JsValue::is_truthy)
    };
    let registry: Map = get(&get(&window(), "CSS")?, "highlights")?.unchecked_into();
    let class: Function = get(&window(), "Highlight")?.unchecked_into();
    registry.set(&name.into(), &Reflect::construct(&class, ranges).ok()?);
    Some(())
}

fn holder(end: &Point) -> Option<HtmlElement> {
    let (block, holder) = (&end.block, dom::create("span", "comment"));
    let around = dom::element_of(&end.node(false).0)?;
    if let Some(line) = around.closest(".line").ok()? {
        line.after_with_node_1(&holder).ok()?;
    } else if dom::is(block, "pre:not(.drawing)") {
        let [_, line_end] = end.line();
        let next_line = Point { offset: line_end.offset + 1, ..line_end };
        points::range(&[next_line.clone(), next_line])?.insert_node(&holder).ok()?;
    } else if dom::is(block, "tr") {
        let (row, cell) = (dom::create("tr", "comment"), dom::create("td", ""));
        cell.set_attribute("colspan", &block.child_element_count().to_string()).ok()?;
        cell.append_child(&holder).and_then(|_| row.append_child(&cell)).ok()?;
        block.after_with_node_1(&row).ok()?;
    } else if dom::is(block, "li") {
        let inner_list = block.query_selector(":scope > :is(ul, ol, .comment)").ok()?;
        block.insert_before(&holder, inner_list.as_deref()).ok()?;
    } else {
        block.after_with_node_1(&holder).ok()?;
    }
    Some(holder.unchecked_into())
}

/// For a comment that was made while the message was shown another way, such as by its source.
fn holder_at_end() -> HtmlElement {
    let holder = dom::create("span", "comment");
    _ = dom::select("article").append_child(&holder);
    holder.unchecked_into()
}

/// Marks the innermost blocks that have any of the `changed` lines, which are in order. Where lines
/// were only removed, it is the block that follows.
pub fn changes(changed: &[[u32; 2]]) {
    let blocks = points::blocks();
    let lines = Vec::from_iter(blocks.iter().map(points::lines));
    let overlaps = |[first, last]: [u32; 2]| {
        let later = &changed[changed.partition_point(|[_, to]| *to < first)..];
        later.iter().take_while(|[from, _]| *from <= last).any(|[from, to]| from <= to)
    };
    let mark = |block: &Element, how| _ = block.set_attribute("data-changed", how);
    for (position, block) in blocks.iter().enumerate() {
        let [first, last] = lines[position];
        let inner = blocks.get(position + 1).filter(|next| block.contains(Some(next)));
        // Only an item or a quotation's first lines can be its own, and a fence's are outside it.
        let own = match inner {
            Some(_) => [first, lines[position + 1][0].saturating_sub(1)],
            None if dom::is(block, "pre:not(.hunk)") => [first.saturating_sub(1), last],
            None => [first, last],
        };
        if own[0] <= own[1] && overlaps(own) {
            mark(block, "words");
        }
    }
    for [from, _] in changed.iter().filter(|[from, to]| from > to) {
        let follows = lines.iter().position(|[first, _]| first >= from);
        let holds = lines.iter().rposition(|[first, last]| first < from && from <= last);
        let (block, how) = match (holds, follows) {
            (Some(at), _) if dom::is(&blocks[at], "p, pre") => (blocks.get(at), "words"),
            (_, Some(at)) => (blocks.get(at), "above"),
            (_, None) => (blocks.last(), "below"),
        };
        if let Some(block) = block.filter(|block| !block.has_attribute("data-changed")) {
            mark(block, how);
        }
    }
}
