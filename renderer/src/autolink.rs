//! Links bare addresses.

use std::mem;
use std::ops::Range;

use askback_renderer_common::scan;

use crate::link::{self, Target};
use crate::tree::Node;

/// How a web address starts, in two parts, and the scheme that it then lacks.
const WEB_STARTS: [(&str, &str, &str); 3] =
    [("https", "://", ""), ("http", "://", ""), ("www", ".", "https://")];

pub fn apply(nodes: &mut Vec<Node>) {
    let mut has_address = false;
    for node in nodes.iter_mut() {
        match node {
            Node::Text(text) => has_address |= find_sign(text, 0).is_some(),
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

/// Where the next `://`, `@`, or dot after `www` is.
fn find_sign(text: &str, from: usize) -> Option<usize> {
    let is_sign = |offset: usize| {
        let (before, rest) = text.as_bytes().split_at(from + offset);
        rest[0] == b'@' || rest.starts_with(b"://") || rest[0] == b'.' && before.ends_with(b"www")
    };
    Some(from + scan::find_where(&text[from..], scan::each(b":.@"), is_sign)?)
}

fn link_addresses(text: &str, nodes: &mut Vec<Node>) {
    let (mut written, mut searched) = (0, 0);
    while let Some(index) = find_sign(text, searched) {
        searched = index + 1;
        let Some((range, scheme)) = address_at(&text[written..], index - written) else { continue };
        let range = written + range.start..written + range.end;
        searched = searched.max(range.end);
        let address = &text[range.clone()];
        let target = Target::new(&[scheme, address].concat(), "");
        if target.can_be_opened() {
            nodes.push(Node::Text(text[written..range.start].to_owned()));
            nodes.extend(link::link(target, vec![Node::Text(address.to_owned())]));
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
        let is_mail = before[start..].starts_with(char::is_alphanumeric)
            && !before[..start].ends_with([':', '/']);
        return is_mail.then_some((start..end, "mailto:"));
    }
    let (opening, separator, scheme) = WEB_STARTS
        .into_iter()
        .find(|(opening, separator, _)| before.ends_with(opening) && rest.starts_with(separator))?;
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
        let starts_name = slashes > 1 && previous == '/' || matches!(previous, '=' | '#');
        let belongs = match character {
            '<' | '>' | '"' | '`' | '|' | '\\' => false,
            ')' | ']' => brackets > 0,
            '!'..='~' => true,
            '\u{2E80}'.. => character.is_alphanumeric() && (starts_name || !previous.is_ascii()),
            _ => character.is_alphanumeric(),
        };
        match character {
            '(' | '[' => brackets += 1,
            ')' | ']' => brackets -= 1,
            '/' => slashes += 1,
            _ => {}
        }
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
    let is_name = ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_name && !is_remote).then_some(domain.len())
}
