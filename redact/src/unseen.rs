//! Marks with no width come along with copied text, and can stand between a label and its value.
//! They also part words, so the lines around them are read both with and without them.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

use crate::Finding;
use crate::markup::Plain;

/// The lines within this many bytes of a mark are read with it.
const AROUND: usize = 400;

/// What `scan` finds near such marks once they are gone.
pub fn find(text: &str, scan: impl Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let mut found = Vec::new();
    for lines in lines_around_marks(text) {
        let part = &text[lines.clone()];
        if let Some(plain) = Plain::without(part, marks(part).into_iter()) {
            let findings = plain.in_original(scan(&plain.text));
            found.extend(findings.iter().map(|finding| finding.moved(|at| lines.start + at)));
        }
    }
    found
}

/// Sorted and disjoint.
fn lines_around_marks(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let line_start = |at| memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1);
    let line_end = |at| memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
    let mut all: Vec<Range<usize>> = Vec::new();
    for mark in marks(text) {
        let (from, to) = (mark.start.saturating_sub(AROUND), bytes.len().min(mark.end + AROUND));
        match all.last_mut() {
            Some(last) if to <= last.end => {}
            Some(last) if from <= last.end => last.end = line_end(to),
            _ => all.push(line_start(from)..line_end(to)),
        }
    }
    all
}

/// Spaces, joiners and marks of direction, in order.
fn marks(text: &str) -> Vec<Range<usize>> {
    let is_mark = |character| matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}');
    // In UTF-8 each has three bytes, and all but U+FEFF start with this one.
    let mut starts = Vec::from_iter(memchr::memchr_iter(0xe2, text.as_bytes()));
    starts.retain(|at| text[*at..].starts_with(is_mark));
    starts.extend(memmem::find_iter(text.as_bytes(), "\u{feff}"));
    starts.sort();
    starts.into_iter().map(|start| start..start + 3).collect()
}
