//! Links bare addresses.

use std::mem;
use std::ops::Range;

use crate::link::{self, Target};
use crate::tree::Node;

pub fn apply(nodes: &mut Vec<Node>) {
    let mut has_address = false;
    for node in nodes.iter_mut() {
        match node {
            Node::Text(text) => has_address |= may_hold_address(text.as_bytes()),
            Node::Element(element)
                if element.is_verbatim() || matches!(element.name, "a" | "span") => {}
            Node::Element(element) => apply(&mut element.children),
        }
    }
    if has_address {
        for node in mem::take(nodes) {
            match node {
                Node::Text(text) => link_addresses(&text, nodes),
                element => nodes.push(element),
            }
        }
    }
}

fn may_hold_address(text: &[u8]) -> bool {
    memchr::memchr3_iter(b'/', b'.', b'@', text).any(|index| {
        let head = &text[..=index];
        head.ends_with(b"://") || head.ends_with(b"www.") || head.ends_with(b"@")
    })
}

fn link_addresses(text: &str, nodes: &mut Vec<Node>) {
    let (mut written, mut searched) = (0, 0);
    while let Some(offset) = text[searched..].find([':', '.', '@']) {
        let index = searched + offset;
        searched = index + 1;
        let Some((range, scheme)) = address_at(&text[written..], index - written) else { continue };
        let range = written + range.start..written + range.end;
        searched = searched.max(range.end);
        let address = &text[range.clone()];
        let target = Target::new(&format!("{scheme}{address}"), "");
        if target.url().is_some() {
            nodes.push(Node::Text(text[written..range.start].to_owned()));
            nodes.extend(link::link(&target, vec![Node::Text(address.to_owned())]));
            written = range.end;
        }
    }
    nodes.push(Node::Text(text[written..].to_owned()));
}

/// The address that the `:`, `.` or `@` at `index` is part of, and the scheme that it lacks.
fn address_at(text: &str, index: usize) -> Option<(Range<usize>, &'static str)> {
    let (before, rest) = text.split_at(index);
    if let Some(domain) = rest.strip_prefix('@') {
        let start = before
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._+-".contains(c))
            .len();
        let end = index + 1 + mail_domain_length(domain)?;
        // `postgres://user:password@host.example` holds no mail address.
        return (before[start..].starts_with(char::is_alphanumeric)
            && !before[..start].ends_with([':', '/']))
        .then_some((start..end, "mailto:"));
    }
    let (opening, separator, scheme) =
        [("https", "://", ""), ("http", "://", ""), ("www", ".", "https://")].into_iter().find(
            |(opening, separator, _)| before.ends_with(opening) && rest.starts_with(separator),
        )?;
    let start = index - opening.len();
    if text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || "/.+".contains(c)) {
        return None;
    }
    let length = web_length(&rest[separator.len()..]);
    (length > 0).then_some((start..index + separator.len() + length, scheme))
}

/// How much of `text`, which follows `https://`, belongs to the address.
fn web_length(text: &str) -> usize {
    let (mut brackets, mut slashes, mut previous) = (0, 0, '/');
    let end = text.find(|character: char| {
        // Chinese puts no space after an address, so its letters count only where a name starts.
        let starts_name = slashes > 1 && previous == '/' || "=#".contains(previous);
        let belongs = match character {
            '<' | '>' | '"' | '`' | '|' | '\\' => false,
            ')' | ']' => brackets > 0,
            '!'..='~' => true,
            '\u{2E80}'.. => character.is_alphanumeric() && (starts_name || !previous.is_ascii()),
            _ => character.is_alphanumeric(),
        };
        brackets += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        slashes += usize::from(character == '/');
        previous = character;
        !belongs
    });
    text[..end.unwrap_or(text.len())]
        .trim_end_matches(['.', ',', ':', ';', '!', '?', '\'', '*', '(', '['])
        .len()
}

fn mail_domain_length(text: &str) -> Option<usize> {
    let end =
        text.find(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c)).unwrap_or(text.len());
    let domain = text[..end].trim_end_matches('.');
    let (_, ending) = domain.rsplit_once('.')?;
    // `git@host.example:path` is a remote, and `package@1.2.3` a version.
    let is_remote = text[end..]
        .strip_prefix(':')
        .is_some_and(|path| path.starts_with(|c: char| c.is_ascii_graphic()));
    (ending.len() > 1 && ending.bytes().all(|b| b.is_ascii_alphabetic()) && !is_remote)
        .then_some(domain.len())
}
