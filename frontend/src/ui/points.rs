//! Places in the message that outlast its nodes, which colours and comments replace and cut: a
//! block, and an offset into that block's own text.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Range, Text};

use super::dom;

/// What the page has added to the message.
pub const ADDED: &str = "button, .reveals, .comment, .diagram";
const BLOCK: &str = "[data-lines]";
const SHOW_TEXT: u32 = 4;

#[derive(Clone)]
pub struct Point {
    pub block: Element,
    pub offset: u32,
}

pub fn blocks() -> Vec<Element> {
    dom::all(&dom::select("article"), BLOCK).collect()
}

/// A block's first and last line in the message's source.
pub fn lines(block: &Element) -> [u32; 2] {
    let lines = block.get_attribute("data-lines").unwrap_or_default();
    let (first, last) = lines.split_once('-').unwrap_or((&lines, &lines));
    [first, last].map(|line| line.parse().unwrap_or(1))
}

/// The message's own text nodes under `root`.
pub fn texts(root: &Node) -> impl Iterator<Item = Text> + use<> {
    let walker = document().create_tree_walker_with_what_to_show(root, SHOW_TEXT).ok();
    let is_own = |text: &Text| text.parent_element().is_none_or(|it| it.closest(ADDED) == Ok(None));
    std::iter::from_fn(move || walker.as_ref()?.next_node().ok()?)
        .map(JsCast::unchecked_into)
        .filter(is_own)
}

impl Point {
    pub fn at(node: &Node, offset: u32) -> Option<Point> {
        let block = dom::element_of(node)?.closest(BLOCK).ok()??;
        let before = document().create_range().ok()?;
        before.set_start(&block, 0).and_then(|()| before.set_end(node, offset)).ok()?;
        let mut total = 0;
        for text in texts(&block) {
            if text.is_same_node(Some(node)) {
                return Some(Point { block, offset: total + offset });
            }
            if before.compare_point(&text, 0) == Ok(1) {
                break;
            }
            total += text.length();
        }
        Some(Point { block, offset: total })
    }

    /// Between two nodes, a start lies in the second and an end in the first.
    pub fn node(&self, is_start: bool) -> (Node, u32) {
        let mut offset = self.offset;
        for text in texts(&self.block) {
            if offset < text.length() || offset == text.length() && !is_start {
                return (text.into(), offset);
            }
            offset -= text.length();
        }
        (self.block.clone().into(), self.block.child_nodes().length())
    }

    /// The start and the end of the line of code that it is on.
    pub fn line(&self) -> [Point; 2] {
        let code = String::from_iter(texts(&self.block).map(|text| text.data()));
        let units = Vec::from_iter(code.encode_utf16());
        let (before, after) = units.split_at(units.len().min(self.offset as usize));
        let is_break = |unit: &u16| *unit == u16::from(b'\n');
        let start = before.iter().rposition(is_break).map_or(0, |at| at + 1);
        let end = before.len() + after.iter().position(is_break).unwrap_or(after.len());
        [start, end].map(|offset| Point { block: self.block.clone(), offset: offset as u32 })
    }
}

pub fn range([start, end]: &[Point; 2]) -> Option<Range> {
    let ((from, from_offset), (to, to_offset)) = (start.node(true), end.node(false));
    let range = document().create_range().ok()?;
    range.set_start(&from, from_offset).and_then(|()| range.set_end(&to, to_offset)).ok()?;
    Some(range)
}
