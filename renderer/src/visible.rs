//! The first pass over a message: its line ends, terminal codes and hidden characters.

use askback_renderer_common::scan;
use memchr::memmem;

use crate::{diff, sections, terminal};

/// The message with one kind of line end, and with nothing in it that can't be seen.
pub fn visible(message: &str) -> String {
    let message = message.strip_prefix('\u{FEFF}').unwrap_or(message);
    let visible = terminal::mark(message);
    if !scan::contains(message, b"\x1B\r") {
        return visible;
    }
    let has_diff =
        sections::may_hold_diff(&visible) || memmem::find(visible.as_bytes(), b"```diff").is_some();
    if has_diff && message.contains('\n') {
        // `git diff --color` puts a code before each sign, and a diff has colours of its own.
        return diff::with_plain_line_ends(&visible.replace(terminal::is_colour, ""));
    }
    with_newlines(&visible)
}

fn with_newlines(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some(at) = scan::find(text, b"\r") {
        plain.push_str(&text[..at]);
        text = &text[at + 1..];
        if !text.starts_with('\n') {
            plain.push('\n');
        }
    }
    plain + text
}
