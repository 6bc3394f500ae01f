//! Cuts a huge message into chunks, which the browser lays out only near the screen.

use std::{iter, mem};

use askback_renderer_common::verbatim::{self, CHUNK_WEIGHT};

use super::Writer;
use crate::tree::{self, Element, Node};

/// The chunks of a table line up by having equal columns, which are too narrow past this many.
const MAX_EVEN_COLUMNS: usize = 10;
/// The chunks in a bundle.
const BUNDLE: usize = 32;

impl Writer {
    pub(super) fn is_heavy(&self, nodes: &[Node]) -> bool {
        self.is_huge && tree::is_heavier(nodes, 4 * CHUNK_WEIGHT)
    }

    /// A chunk can't stand between a list and its items, or a table and its rows, so each chunk gets
    /// a list or a table of its own.
    pub(super) fn in_parts(&mut self, mut whole: Element) {
        let mut parts = Vec::new();
        for child in mem::take(&mut whole.children) {
            match child {
                Node::Element(body) if body.name == "tbody" => parts.extend(body.children),
                child => parts.push(child),
            }
        }
        // A span can't reach into the next chunk, where it would be missed and let cells overlap.
        let rows = parts.iter_mut().filter_map(Node::element_mut);
        for cell in rows.flat_map(|row| &mut row.children).filter_map(Node::element_mut) {
            cell.remove("rowspan");
        }
        let rows = parts.iter().filter_map(Node::element).filter(|part| part.name == "tr");
        let columns = rows.map(|row| row.children.len()).max();
        if columns.is_some_and(|columns| columns <= MAX_EVEN_COLUMNS) {
            whole.set("class", "even");
        }
        self.chunks(parts, |children| {
            let (attributes, typed) = (whole.attributes.clone(), whole.typed.clone());
            vec![Element { attributes, typed, children, ..Element::new(whole.name) }.into()]
        });
    }

    /// Heavy elements are cut in their turn. The nodes between them go into chunks, and those into
    /// bundles, because the browser checks every chunk that is not inside a skipped one on each frame.
    pub(super) fn chunks(&mut self, nodes: Vec<Node>, wrap: impl Fn(Vec<Node>) -> Vec<Node>) {
        let mut nodes = nodes.into_iter().flat_map(cut_text).peekable();
        while nodes.peek().is_some() {
            let is_light = |node: &Node| {
                node.element().is_none_or(|element| {
                    element.has_class("hunk") || !self.is_heavy(&element.children)
                })
            };
            let groups = iter::from_fn(|| next_group(iter::from_fn(|| nodes.next_if(is_light))));
            let bundle: Vec<_> =
                groups.take(BUNDLE).map(|group| chunk("chunk", wrap(group))).collect();
            if !bundle.is_empty() {
                self.bundle(bundle);
                continue;
            }
            for node in wrap(nodes.next().into_iter().collect()) {
                match node {
                    Node::Element(list) if list.children.len() == 1 => self.element(list),
                    node => self.node(node),
                }
            }
        }
    }

    fn bundle(&mut self, chunks: Vec<Node>) {
        self.is_huge = false;
        if chunks.len() == BUNDLE {
            self.node(chunk("bundle", chunks));
        } else {
            self.nodes(chunks);
        }
        self.is_huge = true;
    }
}

fn chunk(class: &'static str, children: Vec<Node>) -> Node {
    let name = if children.iter().any(Node::is_block) { "div" } else { "span" };
    Element::new(name).with("class", class).with_children(children).into()
}

/// The nodes of one chunk. Its end is a line break, so it waits for a place where that does least harm.
fn next_group(nodes: impl Iterator<Item = Node>) -> Option<Vec<Node>> {
    let (mut group, mut weight) = (Vec::new(), 0);
    for node in nodes {
        weight += node.weight();
        let enough = match &node {
            Node::Text(text) if text.ends_with('\n') => CHUNK_WEIGHT / 2,
            Node::Text(text) if text.ends_with([' ', '。']) => CHUNK_WEIGHT,
            node if node.is_block() => CHUNK_WEIGHT,
            _ => 2 * CHUNK_WEIGHT,
        };
        group.push(node);
        if weight >= enough {
            break;
        }
    }
    (!group.is_empty()).then_some(group)
}

/// Text becomes pieces that a chunk can end after.
fn cut_text(node: Node) -> Vec<Node> {
    let Node::Text(text) = node else { return vec![node] };
    let (lines, rest) = text.split_at(text.rfind('\n').map_or(0, |index| index + 1));
    verbatim::pieces(lines)
        .chain(verbatim::pieces(rest))
        .map(|piece| Node::Text(piece.to_owned()))
        .collect()
}
