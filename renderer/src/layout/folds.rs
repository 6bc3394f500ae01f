//! Puts a mark in place of each long run of nothing: breaks, spaces, rules, and empty blocks.

use std::mem;

use askback_renderer_common::blank::{self, Fold, MOST_LINES, MOST_WIDTH, Size, is_blank};

use crate::tree::{Element, Node};

/// The room that something blank takes up.
#[derive(Clone, Copy, Default)]
struct Room {
    lines: usize,
    width: usize,
}

impl Room {
    fn plus(self, other: Room) -> Room {
        Room { lines: self.lines + other.lines, width: self.width + other.width }
    }
}

/// `parent` is the name of the element that holds `nodes`.
pub fn apply(nodes: &mut Vec<Node>, parent: &'static str) {
    // Taking a cell out would move the others to the wrong column.
    if parent != "tr" && nodes.iter().any(may_be_folded) {
        let mut folder =
            Folder { parent: Element::new(parent), run: Vec::new(), room: Room::default() };
        mem::take(nodes).into_iter().for_each(|node| folder.node(node));
        folder.end_run();
        *nodes = folder.parent.children;
    }
    for element in nodes.iter_mut().filter_map(Node::element_mut) {
        // Blocks of code are folded as they are written, so that copying still gives all of them.
        if element.name != "pre" && !element.is("diff") {
            apply(&mut element.children, element.name);
        }
    }
}

/// The size of the run that `element` stands for, if it is a mark.
pub fn size(element: &Element) -> Option<Size> {
    [Size::Lines, Size::Spaces]
        .into_iter()
        .find_map(|size| element.attribute(size(0).attribute().0)?.parse().ok().map(size))
}

fn may_be_folded(node: &Node) -> bool {
    match node {
        Node::Text(text) => !blank::folds(text).is_empty(),
        element => room(element).is_some(),
    }
}

/// `None` if it shows anything.
fn room(node: &Node) -> Option<Room> {
    match node {
        Node::Text(text) if text.chars().all(is_blank) => {
            Some(Room { lines: text.matches('\n').count(), width: text.chars().count() })
        }
        Node::Text(_) => None,
        Node::Element(element) => {
            let has_label = ["value", "data-lang"].iter().any(|it| element.attribute(it).is_some());
            if has_label || matches!(element.name, "img" | "input") || size(element).is_some() {
                return None;
            }
            let mut inside = element.children.iter().map(room);
            let Room { lines, width } =
                inside.try_fold(Room::default(), |sum, it| Some(sum.plus(it?)))?;
            let is_line = element.is_block() && !matches!(element.name, "td" | "th");
            Some(Room { lines: lines.max(is_line.into()), width })
        }
    }
}

struct Folder {
    parent: Element,
    /// The blank nodes since the last that showed anything.
    run: Vec<Node>,
    room: Room,
}

impl Folder {
    fn node(&mut self, node: Node) {
        match (room(&node), node) {
            (Some(room), node) => {
                self.room = self.room.plus(room);
                self.run.push(node);
            }
            (None, Node::Text(text)) => self.text(&text),
            (None, element) => {
                self.end_run();
                self.parent.push(element);
            }
        }
    }

    /// Its blank ends join the runs around it.
    fn text(&mut self, text: &str) {
        let (leading, rest) = text.split_at(text.len() - text.trim_start_matches(is_blank).len());
        let (inside, trailing) = rest.split_at(rest.trim_end_matches(is_blank).len());
        self.node(Node::Text(leading.to_owned()));
        self.end_run();
        let mut written = 0;
        for Fold { range, size } in blank::folds(inside) {
            let before = &inside[written..range.start];
            self.parent.push_text(before.strip_suffix('\n').unwrap_or(before));
            self.mark(size);
            written = range.end;
        }
        self.parent.push_text(&inside[written..]);
        self.node(Node::Text(trailing.to_owned()));
    }

    fn end_run(&mut self) {
        let (run, Room { lines, width }) = (mem::take(&mut self.run), mem::take(&mut self.room));
        // The first break only ends a line.
        if lines > MOST_LINES + 1 {
            self.mark(Size::Lines(lines));
        } else if width > MOST_WIDTH {
            self.mark(Size::Spaces(width));
        } else {
            run.into_iter().for_each(|node| self.parent.push(node));
        }
    }

    fn mark(&mut self, size: Size) {
        let (name, count) = size.attribute();
        let holders: &[_] = match self.parent.name {
            "ul" | "ol" => &["li"],
            "table" | "thead" | "tbody" | "tfoot" => &["td", "tr"],
            _ => &[],
        };
        let mark = Element::new("span").with(name, count.to_string());
        let held =
            holders.iter().fold(mark, |held, name| Element::new(name).holding(vec![held.into()]));
        self.parent.push(held.into());
    }
}
