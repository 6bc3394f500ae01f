//! Turns a label as it was typed into the words to draw. Markup that isn't known stays as text.

use askback_renderer_common::invisible;

use crate::source::unquoted;

/// Tags that only change how their words look. `s` and `del` change what they mean.
const PLAIN_TAGS: [&str; 8] = ["b", "i", "u", "em", "strong", "code", "small", "center"];
const BREAKS: [&str; 6] = ["<br>", "<br/>", "<br />", "</br>", "<BR>", "<BR/>"];
const ENTITIES: [(&str, char); 12] = [
    ("amp", '&'),
    ("apos", '\''),
    ("gt", '>'),
    ("larr", '←'),
    ("lbrack", '['),
    ("lpar", '('),
    ("lt", '<'),
    ("nbsp", ' '),
    ("quot", '"'),
    ("rarr", '→'),
    ("rbrack", ']'),
    ("rpar", ')'),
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
        text = BREAKS.iter().fold(text, |text, tag| text.replace(tag, "\n"));
        for tag in PLAIN_TAGS {
            let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
            if text.contains(&open) && text.contains(&close) {
                text = text.replace(&open, "").replace(&close, "");
            }
        }
    }
    invisible::mark(decode(&text).trim())
}

fn is_padded(text: &str) -> bool {
    text.starts_with(' ') && text.ends_with(' ')
}

/// Whether `\n` stands for a break, rather than being part of a path or talked about.
fn has_escaped_breaks(text: &str) -> bool {
    text.matches('\\').count() == text.matches("\\n").count()
        && ![":\\", ".\\", "'\\n", "\"\\n", "\\n\"", " \\n "].iter().any(|it| text.contains(it))
        && !text.starts_with("\\n")
        && !text.ends_with("\\n")
}

/// HTML's entities, and Mermaid's own, which start with `#`.
fn decode(mut text: &str) -> String {
    let mut decoded = String::new();
    while let Some(start) = text.find(['&', '#']) {
        decoded += &text[..start];
        let rest = &text[start + 1..];
        let end = rest.bytes().take(10).position(|byte| byte == b';');
        match end.and_then(|end| Some((entity(&rest[..end])?, end))) {
            Some((character, end)) => {
                decoded.push(character);
                text = &rest[end + 1..];
            }
            None => {
                decoded += &text[start..=start];
                text = rest;
            }
        }
    }
    decoded + text
}

fn entity(name: &str) -> Option<char> {
    let name = name.strip_prefix('#').unwrap_or(name);
    let code = match name.strip_prefix('x') {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => name.parse().ok(),
    };
    let named = || ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, it)| *it);
    // Any other number is likelier that of a ticket, as in "fixes #412; closes #7".
    let is_symbol = |it: &char| it.is_ascii_punctuation() || ('←'..='⯿').contains(it);
    code.and_then(char::from_u32).filter(is_symbol).or_else(named)
}
