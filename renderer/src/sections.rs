//! Takes the diffs that stand outside any fence out of a message, before Markdown can misread them.

use askback_renderer_common::scan;
use memchr::memmem;

use crate::diff;
use crate::fence::Fences;

pub enum Section<'a> {
    Markdown(&'a str),
    Diff(&'a str),
}

pub fn may_hold_diff(message: &str) -> bool {
    ["@@ -", "diff --git "]
        .iter()
        .any(|sign| memmem::find(message.as_bytes(), sign.as_bytes()).is_some())
}

/// Each with the line that it starts on.
pub fn of(message: &str) -> Vec<(u32, Section<'_>)> {
    if !may_hold_diff(message) {
        return vec![(1, Section::Markdown(message))];
    }
    let fences = Fences::of(message);
    let mut sections = Vec::new();
    let (mut start, mut line, mut at) = (0, 1, 0);
    let mut add = |section, text: &str| {
        sections.push((line, section));
        line += scan::count_newlines(text) as u32;
    };
    while at < message.len() {
        let rest = &message[at..];
        if let Some(fence) = fences.at(at) {
            at = fence.end;
        } else if let Some(length) = diff::length(rest) {
            add(Section::Markdown(&message[start..at]), &message[start..at]);
            add(Section::Diff(&rest[..length]), &rest[..length]);
            at += length;
            start = at;
        } else {
            at += scan::first_line(rest).len();
        }
    }
    add(Section::Markdown(&message[start..]), "");
    sections
}
