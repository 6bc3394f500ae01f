//! Markdown to safe HTML or plain text.

use askback_renderer_common::{invisible, verbatim};

pub fn html(message: &str) -> String {
    verbatim::source(message)
}

pub fn plain(message: &str) -> String {
    invisible::mark(message)
}
