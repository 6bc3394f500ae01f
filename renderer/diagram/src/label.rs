//! Turns a label as it was typed into the words to draw. Markup that isn't known stays as text.

use askback_renderer_common::invisible;

use crate::source::unquoted;

/// Tags that only change how their words look. `s` and `del` change what they mean.
const PLAIN_TAGS: [&str; 8] = ["b", "i", "u", "em", "strong", "code", "small", "center"];
const BREAKS: [&str; 6] = ["<br>", "<br/>", "<br />", "</br>", "<BR>", "<BR/>"];
#[rustfmt::skip]
const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'), ("apos", '\''), ("bull", '•'), ("deg", '°'), ("emsp", ' '), ("ensp", ' '),
    ("ge", '≥'), ("gt", '>'), ("harr", '↔'), ("hellip", '…'), ("larr", '←'), ("lbrack", '['),
    ("le", '≤'), ("lpar", '('), ("lt", '<'), ("mdash", '—'), ("middot", '·'), ("nbsp", ' '),
    ("ndash", '–'), ("ne", '≠'), ("quot", '"'), ("rarr", '→'), ("rbrack", ']'), ("rpar", ')'),
    ("times", '×'),
];

/// Lines are separated by `\n`, and what is invisible is marked.
pub fn read(typed: &str) -> String {
    let inner = unquoted(typed);
    // In `"a" or "b"` the outer quotes are no pair.
    let is_pair = inner.split('"').count() == 1 || !inner.split('"').nth(1).is_some_and(is_padded);
    let text = if is_pair { inner } else { typed };
    let markdown = text.strip_prefix('`').and_then(|text| text.strip_suffix('`'));
    let mut text = match markdown.filter(|inner| !inner.contains('`')) {
        Some(inner) if inner.matches("**").count() % 2 == 0 => inner.replace("**", ""),
        _ => text.to_owned(),
    };
    text = text.replace("\\\"", "\"");
    if has_escaped_breaks(&text) {
        text = text.replace("\\n", "\n");
    }
    if text.contains('<') {
        for tag in BREAKS {
            text = text.replace(tag, "\n");
        }
        for tag in ["span", "font"] {
            text = without_colour(text, tag);
        }
        if text.contains("</sup>") {
            text = text.replace("<sup>", "^").replace("</sup>", "");
        }
        for tag in PLAIN_TAGS {
            let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
            if text.contains(&open) && text.contains(&close) && !text.contains(&format!("{open} "))
            {
                text = text.replace(&open, "").replace(&close, "");
            }
        }
    }
    invisible::mark(decode(&text).trim())
}

/// Takes out each `tag` that says nothing but a colour, since the theme sets those.
fn without_colour(mut text: String, tag: &str) -> String {
    let close = format!("</{tag}>");
    while let Some((before, rest)) = text.split_once(&format!("<{tag} "))
        && let Some((attribute, rest)) = rest.split_once('>')
        && let Some((words, after)) = rest.split_once(&close)
        && let Some(colour) = attribute
            .replace(['\'', '"', ' ', ';'], "")
            .trim_start_matches("style=")
            .strip_prefix("color")
        && colour.len() <= 10
        && colour.starts_with([':', '='])
    {
        text = [before, words, after].concat();
    }
    text
}

fn is_padded(text: &str) -> bool {
    text.starts_with(' ') && text.ends_with(' ')
}

/// Whether `\n` stands for a break, rather than being part of a path or talked about.
fn has_escaped_breaks(text: &str) -> bool {
    let starts_path = |word: &str| match word.as_bytes() {
        [drive, b':', b'\\', ..] => !drive.is_ascii_digit(),
        _ => word.starts_with(".\\"),
    };
    text.matches('\\').count() == text.matches("\\n").count()
        && !text.split_whitespace().any(starts_path)
        && !["'\\n", "\"\\n", "\\n\"", " \\n "].iter().any(|it| text.contains(it))
        && !text.starts_with("\\n")
        && !text.ends_with("\\n")
}

/// HTML's entities, and Mermaid's own, which start with `#`.
fn decode(mut text: &str) -> String {
    let mut decoded = String::new();
    while let Some(start) = text.find(['&', '#']) {
        decoded += &text[..start];
        let (sign, rest) = text[start..].split_at(1);
        text = rest;
        if let Some(end) = rest.bytes().take(10).position(|byte| byte == b';') {
            let (name, after) = (&rest[..end], &rest[end + 1..]);
            let stands_alone = decoded.ends_with(' ') && after.starts_with(' ');
            let is_ticket = sign == "#" && stands_alone && name.parse::<u32>().is_ok();
            if !is_ticket && let Some(character) = entity(name) {
                decoded.push(character);
                text = after;
                continue;
            }
        }
        decoded += sign;
    }
    decoded + text
}

fn entity(name: &str) -> Option<char> {
    let (is_html, name) = (name.starts_with('#'), name.trim_start_matches('#'));
    let code = match name.strip_prefix('x') {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => name.parse().ok(),
    };
    let named = || ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, it)| *it);
    // Any other number is likelier that of a ticket, as in "fixes #412; closes #7".
    let is_symbol =
        |it: &char| is_html && *it != '\r' || it.is_ascii_punctuation() || ('←'..='⯿').contains(it);
    code.and_then(char::from_u32).filter(is_symbol).or_else(named)
}
