//! Markdown to safe HTML or plain text, without dropping or changing a word.
//!
//! A message passes through `shield`, which keeps the parser off what only looks like markup, then
//! `parse`, which builds a `tree`, and `layout`, which keeps its words in sight. `html` and `plain`
//! write the tree out. docs/rendering.md says where the result departs from CommonMark.

mod autolink;
mod diff;
mod fence;
mod formula;
mod html;
mod layout;
mod link;
mod parse;
mod plain;
mod revision;
mod sections;
mod shield;
mod tag;
mod terminal;
mod tree;
mod words;

use askback_renderer_common::document::Document;
pub use askback_renderer_common::document::Reader;
use askback_renderer_common::revision::Change;
use askback_renderer_common::{invisible, scan};
use memchr::memmem;

use self::layout::direction::{self, Direction};

/// A sanitised fragment, with code uncoloured and formulas as typed.
pub fn document(message: &str, reader: Reader) -> Document {
    html::write(laid_out(message), reader)
}

pub fn plain(message: &str) -> String {
    plain::write(&read(message))
}

/// `None` if `new` is no revision of `old`.
pub fn changes(old: &str, new: &str) -> Option<Vec<Change>> {
    let [old, new] = [old, new].map(|message| visible(message).replace(terminal::is_colour, ""));
    revision::changes(&old, &new)
}

fn laid_out(message: &str) -> Vec<tree::Node> {
    let mut nodes = read(message);
    if invisible::find_right_to_left(message).is_some() {
        direction::apply(&mut nodes, Direction::LeftToRight, false);
    }
    layout::tables::apply(&mut nodes);
    nodes
}

fn read(message: &str) -> Vec<tree::Node> {
    let mut nodes = parse::tree(sections::of(&visible(message)));
    shield::restore_tree(&mut nodes, true);
    autolink::apply(&mut nodes);
    layout::folds::apply(&mut nodes, "div");
    nodes
}

/// The message with one kind of line end, and with nothing in it that can't be seen.
fn visible(message: &str) -> String {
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
