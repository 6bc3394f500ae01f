//! Lays out right-to-left blocks from the right, and keeps paths and commands in them in order.

use std::mem;

use askback_renderer_common::invisible::is_right_to_left;

use crate::tree::{Element, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    LeftToRight,
    RightToLeft,
}

impl Direction {
    fn name(self) -> &'static str {
        match self {
            Direction::LeftToRight => "ltr",
            Direction::RightToLeft => "rtl",
        }
    }
}

pub fn apply(nodes: &mut [Node], around: Direction, is_in_item: bool) {
    for block in nodes.iter_mut().filter_map(Node::element_mut) {
        if !block.is_block() || block.is_verbatim() || block.has_class("title") {
            continue;
        }
        let own = direction(block).unwrap_or(around);
        // An item's marker and a row's cells stay on the side that the list or table has them.
        let is_in_item = block.name == "li" || is_in_item && block.name == "p";
        let is_fixed = is_in_item || matches!(block.name, "thead" | "tbody" | "tfoot" | "tr");
        if own != around && !is_fixed {
            block.set("dir", own.name());
        }
        apply(&mut block.children, if is_fixed { around } else { own }, is_in_item);
        if own == Direction::RightToLeft {
            isolate_code(block);
        }
        if own != around && is_in_item {
            turn_text(block, own);
        }
    }
}

/// Keeps code in order with Unicode's isolates, for text that will have no markup. Comes after
/// [`apply`].
pub fn spell_out(nodes: &mut [Node], is_from_right: bool) {
    for element in nodes.iter_mut().filter_map(Node::element_mut) {
        let own = element.attribute("dir").map(|name| name == Direction::RightToLeft.name());
        if is_from_right && !element.is_block() && (element.is_verbatim() || own == Some(false)) {
            element.children.insert(0, Node::Text("\u{2066}".into()));
            element.push_text("\u{2069}");
        } else {
            spell_out(&mut element.children, own.unwrap_or(is_from_right));
        }
    }
}

/// By the first letter outside code, unless far more letters run the other way.
fn direction(block: &Element) -> Option<Direction> {
    let mut letters = Letters::default();
    letters.count(&block.children);
    let Letters { first, from_left, from_right } = letters;
    // The first word of a list or a table says little of the rest.
    let margin = if block.children.iter().any(Node::is_block) { 1 } else { 2 };
    let is_from_right = match first? {
        Direction::RightToLeft => from_left <= 4 * from_right,
        Direction::LeftToRight => from_right > margin * from_left,
    };
    Some(if is_from_right { Direction::RightToLeft } else { Direction::LeftToRight })
}

#[derive(Default)]
struct Letters {
    first: Option<Direction>,
    from_left: usize,
    from_right: usize,
}

impl Letters {
    fn count(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Text(text) => text.chars().for_each(|character| self.add(character)),
                Node::Element(element)
                    if element.is_verbatim()
                        || element.has_class("title")
                        || element.has_class("target") => {}
                Node::Element(element) => self.count(&element.children),
            }
        }
    }

    fn add(&mut self, character: char) {
        if is_right_to_left(character) {
            self.first.get_or_insert(Direction::RightToLeft);
            self.from_right += 1;
        } else if character.is_alphabetic() {
            self.first.get_or_insert(Direction::LeftToRight);
            self.from_left += 1;
        }
    }
}

fn span(direction: Direction) -> Element {
    Element::new("span").with("dir", direction.name())
}

/// Gives the text of an item a direction of its own, and leaves its marker and checkbox in place.
fn turn_text(item: &mut Element, direction: Direction) {
    let is_text =
        |node: &Node| !node.is_block() && node.element().is_none_or(|it| it.name != "input");
    let mut children = mem::take(&mut item.children).into_iter().peekable();
    while children.peek().is_some() {
        let text: Vec<_> = std::iter::from_fn(|| children.next_if(is_text)).collect();
        if !text.is_empty() {
            item.push(span(direction).with_children(text).into());
        }
        item.children.extend(children.next());
    }
}

/// Punctuation at the edge of Latin text would move to its other end: `.env` would read `env.`.
fn isolate_code(element: &mut Element) {
    for mut child in mem::take(&mut element.children) {
        match &mut child {
            Node::Text(text) => {
                text.split_inclusive('\n').for_each(|line| add_line(line, element));
                continue;
            }
            Node::Element(inner) if !inner.is_block() && !inner.is_verbatim() => {
                isolate_code(inner)
            }
            Node::Element(_) => {}
        }
        element.push(child);
    }
}

fn add_line(mut line: &str, parent: &mut Element) {
    while !line.is_empty() {
        let latin_end = line.find(is_right_to_left).unwrap_or(line.len());
        let end =
            line[latin_end..].find(|c: char| c.is_ascii()).map_or(line.len(), |it| latin_end + it);
        let (latin, rest) = (&line[..latin_end], &line[latin_end..end]);
        match code_in(latin) {
            Some((start, code)) => {
                parent.push_text(&latin[..start]);
                parent.push(span(Direction::LeftToRight).with_text(code).into());
                parent.push_text(&latin[start + code.len()..]);
            }
            None => parent.push_text(latin),
        }
        parent.push_text(rest);
        line = &line[end..];
    }
}

/// Where the words of `latin` start, and those words, if they start or end with punctuation of their own.
fn code_in(latin: &str) -> Option<(usize, &str)> {
    let is_name = |c: char| c.is_ascii_alphanumeric();
    let start =
        latin[..latin.find(is_name)?].trim_end_matches(|c| "./\\~-$*@#%_:+".contains(c)).len();
    let last = latin.rfind(is_name)? + 1;
    let tail = latin[last..].strip_prefix("()").unwrap_or(&latin[last..]);
    // The folder in `git add .` and `cd ..`.
    let folder = [" ..", " ."].iter().find_map(|it| tail.strip_prefix(it));
    let tail =
        folder.filter(|rest| rest.is_empty() || rest.starts_with([' ', '/', '\n'])).unwrap_or(tail);
    let end = latin.len() - tail.trim_start_matches(|c| "/\\*+#_$=".contains(c)).len();
    let code = &latin[start..end];
    let is_paired =
        |[open, close]: [char; 2]| code.matches(open).count() == code.matches(close).count();
    let has_edges = !code.starts_with(is_name) || !code.ends_with(is_name);
    (has_edges && [['(', ')'], ['[', ']']].into_iter().all(is_paired)).then_some((start, code))
}
