//! The characters that stand in for punctuation while the parser reads, and their way back.
//! All are noncharacters, which `invisible::mark` has already taken out of the message.

use std::borrow::Cow;
use std::mem;

use askback_renderer_common::scan;

use crate::tree::{Element, Node};
use crate::{formula, terminal};

/// A letter that is restored to nothing.
pub const GAP: char = '\u{FDD0}';
pub const FORMULA_START: char = '\u{FDD1}';
pub const FORMULA_END: char = '\u{FDD2}';

const STAND_INS: [(char, char); 11] = [
    ('*', '\u{FDD3}'),
    ('_', '\u{FDD4}'),
    ('~', '\u{FDD5}'),
    ('\\', '\u{FDD6}'),
    ('|', '\u{FDD7}'),
    ('>', '\u{FDD8}'),
    ('<', '\u{FDD9}'),
    ('[', '\u{FDDA}'),
    (']', '\u{FDDB}'),
    ('&', '\u{FDDC}'),
    ('`', '\u{FDDD}'),
];

pub fn stand_in(character: char) -> char {
    STAND_INS.iter().find(|pair| pair.0 == character).map_or(character, |pair| pair.1)
}

/// The text as it was typed, without terminal colours.
pub fn restore(text: &str) -> Cow<'_, str> {
    restore_without(text, terminal::is_colour)
}

/// The same with them.
pub fn restore_code(text: &str) -> Cow<'_, str> {
    restore_without(text, |_| false)
}

fn restore_without(mut text: &str, is_dropped: fn(char) -> bool) -> Cow<'_, str> {
    if find_noncharacter(text).is_none() {
        return text.into();
    }
    let mut restored = String::with_capacity(text.len());
    while let Some((at, found)) = find_noncharacter(text) {
        restored.push_str(&text[..at]);
        match STAND_INS.iter().find(|(_, stand_in)| *stand_in == found) {
            Some(&(original, _)) => restored.push(original),
            None if (GAP..=FORMULA_END).contains(&found) || is_dropped(found) => {}
            None => restored.push(found),
        }
        text = &text[at + found.len_utf8()..];
    }
    (restored + text).into()
}

fn find_noncharacter(text: &str) -> Option<(usize, char)> {
    scan::find_char_where(text, scan::each(&[0xEF]), |found| matches!(found, GAP..='\u{FDEF}'))
}

/// In a table a backslash before a pipe is the table's own, except in a formula, where it is TeX's.
pub fn in_cell(text: &str) -> Cow<'_, str> {
    if scan::find_char(text, [stand_in('|')]).is_none() {
        return text.into();
    }
    let escaped = String::from_iter(['\\', '|'].map(stand_in));
    let unescape = |part: &str| {
        let (prose, formula) = part.split_at(part.find(FORMULA_START).unwrap_or(part.len()));
        prose.replace(&escaped, &stand_in('|').to_string()) + formula
    };
    text.split_inclusive(FORMULA_END).map(unescape).collect()
}

/// Restores all text outside code blocks, and gives each formula an element.
pub fn restore_tree(nodes: &mut Vec<Node>, may_typeset: bool) {
    let mut has_formula = false;
    for node in nodes.iter_mut() {
        match node {
            Node::Text(text) if find_noncharacter(text).is_none() => {}
            Node::Text(text) if may_typeset && text.contains(FORMULA_START) => has_formula = true,
            Node::Text(text) => *text = restore(text).into_owned(),
            Node::Element(element) if element.name == "pre" => {}
            Node::Element(element) => {
                let may_typeset = may_typeset && !element.is_verbatim();
                restore_tree(&mut element.children, may_typeset);
            }
        }
    }
    if has_formula {
        let mut parent = Element::new("p");
        for node in mem::take(nodes) {
            match node {
                Node::Text(text) => split_formulas(&text, &mut parent),
                element => parent.push(element),
            }
        }
        *nodes = parent.children;
    }
}

fn split_formulas(mut text: &str, parent: &mut Element) {
    while let Some((before, rest)) = text.split_once(FORMULA_START)
        && let Some((typed, after)) = rest.split_once(FORMULA_END)
    {
        let element = formula::element(restore(typed).into_owned(), false);
        // A display formula is a line of its own already.
        let line_break = if element.has_class("maths") { "" } else { "\n" };
        parent.push_text(&restore(before.strip_suffix(line_break).unwrap_or(before)));
        parent.push(element.into());
        text = after.strip_prefix(line_break).unwrap_or(after);
    }
    parent.push_text(&restore(text));
}
