//! Reads TeX into a tree of bounded size, whose characters are all ones that can be seen.

use askback_renderer_common::blank::is_blank;
use askback_renderer_common::invisible::is_invisible;
use unicode_general_category::{GeneralCategory, get_general_category};

/// In bytes. A page-long derivation takes about half of this.
const MAX_LENGTH: usize = 4096;
/// Of braces and environments.
const MAX_DEPTH: usize = 16;
/// On one letter. Vietnamese and Thai need two, and more would climb into the line above.
pub const MAX_MARKS: usize = 2;

#[derive(Debug, PartialEq)]
pub enum Node<'a> {
    /// Every kind of white space is `' '`.
    Character(char),
    /// Without its backslash.
    Command(&'a str),
    Group(Vec<Node<'a>>),
    Environment(&'a str, Vec<Node<'a>>),
}

/// What closes a list of nodes.
#[derive(PartialEq)]
enum End<'a> {
    Input,
    Brace,
    Environment(&'a str),
}

pub fn parse(mut tex: &str) -> Option<Vec<Node<'_>>> {
    if tex.len() > MAX_LENGTH || tex.contains(is_unseen) || has_stray_marks(tex) {
        return None;
    }
    list(&mut tex, End::Input, 0)
}

fn list<'a>(rest: &mut &'a str, end: End, depth: usize) -> Option<Vec<Node<'a>>> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut nodes = Vec::new();
    let found = loop {
        let Some(character) = rest.chars().next() else { break End::Input };
        *rest = &rest[character.len_utf8()..];
        nodes.push(match character {
            '{' => Node::Group(list(rest, End::Brace, depth + 1)?),
            '}' => break End::Brace,
            '\\' => match command(rest)? {
                "begin" => {
                    let name = environment_name(rest)?;
                    Node::Environment(name, list(rest, End::Environment(name), depth + 1)?)
                }
                "end" => break End::Environment(environment_name(rest)?),
                name => Node::Command(name),
            },
            _ if character.is_whitespace() => Node::Character(' '),
            _ => Node::Character(character),
        });
    };
    (found == end).then_some(nodes)
}

fn command<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, after) = rest.split_at_checked(letters.max(1))?;
    *rest = if letters > 0 { after.trim_start() } else { after };
    Some(if name.trim().is_empty() { " " } else { name })
}

fn environment_name<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (name, after) = rest.strip_prefix('{')?.split_once('}')?;
    *rest = after;
    Some(name)
}

/// Refusing private-use characters also keeps the input from forging an insert's stand-in.
fn is_unseen(character: char) -> bool {
    is_invisible(character)
        || is_blank(character) && !character.is_whitespace()
        || get_general_category(character) == GeneralCategory::PrivateUse
}

fn has_stray_marks(tex: &str) -> bool {
    let mut room = 0;
    for character in tex.chars() {
        if !is_mark(character) {
            room = if character.is_alphanumeric() { MAX_MARKS } else { 0 };
        } else if room == 0 {
            return true;
        } else {
            room -= 1;
        }
    }
    false
}

/// Whether it is drawn on the character before it.
pub fn is_mark(character: char) -> bool {
    use GeneralCategory::{EnclosingMark, NonspacingMark};
    matches!(get_general_category(character), NonspacingMark | EnclosingMark)
}

pub fn trim<'n, 'a>(mut nodes: &'n [Node<'a>]) -> &'n [Node<'a>] {
    while let [Node::Character(' '), rest @ ..] | [rest @ .., Node::Character(' ')] = nodes {
        nodes = rest;
    }
    nodes
}

/// Takes a command's argument off the front: a group's contents, or else one node.
pub fn argument<'n, 'a>(rest: &mut &'n [Node<'a>]) -> Option<&'n [Node<'a>]> {
    while take(rest, ' ') {}
    match rest.split_off_first()? {
        Node::Group(nodes) => Some(nodes),
        node => Some(std::slice::from_ref(node)),
    }
}

/// Takes this character off the front, if it is there.
pub fn take(rest: &mut &[Node], character: char) -> bool {
    let is_there = rest.first() == Some(&Node::Character(character));
    if is_there {
        *rest = &rest[1..];
    }
    is_there
}

/// Reads a length such as `4pt`, in ems.
pub fn length(nodes: &[Node]) -> Option<f32> {
    const UNITS: [(&str, f32); 7] = [
        ("em", 1.0),
        ("ex", 0.43),
        ("pt", 0.1),
        ("px", 0.1),
        ("mm", 0.28),
        ("cm", 2.8),
        ("in", 7.2),
    ];
    let mut text = String::new();
    for node in nodes {
        let Node::Character(character) = node else { return None };
        text.push(*character);
    }
    let (number, ems) =
        UNITS.iter().find_map(|(unit, ems)| Some((text.trim().strip_suffix(unit)?.trim(), ems)))?;
    // Rust would also read `inf`, and a long number could carry a message.
    if number.len() > 6 || number.contains(char::is_alphabetic) {
        return None;
    }
    Some(number.parse::<f32>().ok()? * ems)
}
