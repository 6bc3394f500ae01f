//! Reads the few HTML tags that are rendered. Anything else is text, and so is one of these with an
//! attribute that would be thrown away.

use askback_renderer_common::scan;
use memchr::memmem;

use crate::shield;

const INLINE: [&str; 15] = [
    "a", "b", "br", "code", "del", "em", "i", "img", "ins", "kbd", "mark", "s", "strong", "sub",
    "sup",
];
const BLOCK: [&str; 10] =
    ["caption", "details", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr"];

pub struct Tag<'a> {
    pub name: &'static str,
    pub closes: bool,
    pub attributes: Vec<(&'static str, &'a str)>,
}

impl<'a> Tag<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    pub fn is_block(&self) -> bool {
        BLOCK.contains(&self.name)
    }
}

/// The tag that `text` starts with, and its length.
pub fn read(text: &str) -> Option<(Tag<'_>, usize)> {
    let rest = text.strip_prefix('<')?;
    let closes = rest.starts_with('/');
    let (typed_name, mut rest) = split_name(&rest[usize::from(closes)..]);
    let name = *INLINE.iter().chain(&BLOCK).find(|name| name.eq_ignore_ascii_case(typed_name))?;
    // Nothing closes these two, so only their case tells them from a type, as in `Vec<Br>`.
    if matches!(name, "br" | "img") && typed_name != name {
        return None;
    }
    let mut tag = Tag { name, closes, attributes: Vec::new() };
    loop {
        let trimmed = rest.trim_ascii_start();
        if let Some(after) = trimmed.strip_prefix('>').or_else(|| trimmed.strip_prefix("/>")) {
            return Some((tag, text.len() - after.len()));
        }
        let (key, after_key) = split_name(trimmed);
        let value;
        (value, rest) = split_value(after_key)?;
        let key = allowed(name, &key.to_ascii_lowercase(), value)?;
        if closes || tag.attribute(key).is_some() {
            return None;
        }
        tag.attributes.push((key, value));
    }
}

/// The block tags that `message` closes somewhere.
pub fn closed_blocks(message: &str) -> Vec<&'static str> {
    let mut closed = Vec::new();
    for at in memmem::find_iter(message.as_bytes(), "</") {
        let (name, rest) = split_name(&message[at + 2..]);
        if let Some(&block) = BLOCK.iter().find(|block| **block == name)
            && rest.starts_with('>')
            && !closed.contains(&block)
        {
            closed.push(block);
        }
    }
    closed
}

/// Where the next block tag outside code starts, the tag, and its length.
pub fn next_block(text: &str) -> Option<(usize, Tag<'_>, usize)> {
    let mut index = 0;
    loop {
        index += scan::find(&text[index..], b"<`")?;
        let rest = &text[index..];
        if let Some((tag, length)) = read(rest).filter(|(tag, _)| tag.is_block()) {
            return Some((index, tag, length));
        }
        let span = if rest.starts_with('`') { shield::code_span_length(rest) } else { 1 };
        // The backticks of a fence close nothing on their own line.
        index += rest[..span].find('\n').unwrap_or(span);
    }
}

/// The elements that `name` must be directly inside, if it can't stand anywhere.
pub fn parents(name: &str) -> Option<&'static [&'static str]> {
    match name {
        "summary" => Some(&["details"]),
        "caption" | "thead" | "tbody" | "tfoot" => Some(&["table"]),
        "tr" => Some(&["table", "thead", "tbody", "tfoot"]),
        "td" | "th" => Some(&["tr"]),
        _ => None,
    }
}

/// Whether a browser would move text that is directly inside `name` out of it.
pub fn holds_only_table_parts(name: &str) -> bool {
    matches!(name, "table" | "thead" | "tbody" | "tfoot" | "tr")
}

/// An attribute is allowed if its value is shown, or can hold no words.
fn allowed(tag: &str, key: &str, value: &str) -> Option<&'static str> {
    let is_number =
        (1..5).contains(&value.len()) && value.bytes().all(|b| b.is_ascii_digit() || b == b'%');
    let (keys, value_fits): (&[&'static str], _) = match (tag, key) {
        ("a", "target") => (&["target"], shield::restore(value) == "_blank"),
        ("a", _) => (&["href", "title"], true),
        ("img", "width" | "height") => (&["width", "height"], is_number),
        ("img", _) => (&["src", "alt", "title"], true),
        ("details", _) => (&["open"], matches!(value, "" | "open" | "true")),
        ("table", _) => (&["border", "width"], is_number),
        ("td" | "th", "align") => (&["align"], matches!(value, "left" | "center" | "right")),
        ("td" | "th", _) => (&["colspan", "rowspan"], is_number),
        _ => return None,
    };
    keys.iter().copied().find(|allowed| *allowed == key && value_fits)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()))
}

/// Reads `="value"`, `='value'`, `=value` or nothing. A `<` ends the search for a closing quote,
/// which keeps a message of unclosed tags linear.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let Some(text) = text.trim_ascii_start().strip_prefix('=') else { return Some(("", text)) };
    let text = text.trim_ascii_start();
    match text.chars().next()? {
        quote @ ('"' | '\'') => {
            let (value, rest) = text[1..].split_at(text[1..].find([quote, '<'])?);
            Some((value, rest.strip_prefix(quote)?))
        }
        _ => Some(text.split_at(text.find([' ', '\t', '\n', '<', '>'])?)),
    }
}
