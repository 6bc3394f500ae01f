//! Markdown to safe HTML or plain text, without dropping or changing a word.
//!
//! A message passes through `shield`, which keeps the parser off what only looks like markup, then
//! `parse`, which builds a `tree`. `html` and `plain` write the tree out. docs/rendering.md lists
//! where the result departs from CommonMark.

mod autolink;
mod html;
mod link;
mod parse;
mod plain;
mod sanitize;
mod shield;
mod tag;
mod tree;

use askback_renderer_common::invisible;

/// A sanitised fragment, without colours.
pub fn html(message: &str) -> String {
    html::write(read(message))
}

pub fn plain(message: &str) -> String {
    plain::write(&read(message))
}

fn read(message: &str) -> Vec<tree::Node> {
    let message = message.strip_prefix('\u{FEFF}').unwrap_or(message);
    let visible = match memchr::memchr(b'\r', message.as_bytes()) {
        Some(_) => invisible::mark(&message.replace("\r\n", "\n").replace('\r', "\n")),
        None => invisible::mark(message),
    };
    autolink::apply(parse::tree(&shield::apply(&visible)))
}
