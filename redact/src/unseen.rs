//! Marks with no width come along with copied text, and can stand between a label and its value.
//! They also part words, so the lines around them are read both with and without them.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

use crate::Finding;
use crate::markup::Plain;
use crate::text::{line_ahead, line_behind};

/// The lines within this many bytes of a mark are read with it.
const AROUND: usize = 400;

/// What `scan` finds near such marks once they are gone.
pub fn find(text: &str, scan: impl Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let (marks, mut found) = (marks(text), Vec::new());
    for Range { start, end } in lines_around(text, &marks) {
        let [first, last] = [start, end].map(|at| marks.partition_point(|mark| mark.start < at));
        let codes = marks[first..last].iter().map(|mark| mark.start - start..mark.end - start);
        if let Some(plain) = Plain::without(&text[start..end], codes) {
            let findings = plain.in_original(scan(&plain.text));
            found.extend(findings.iter().map(|finding| finding.moved(|at| start + at)));
        }
    }
    found
}

/// Sorted and disjoint.
fn lines_around(text: &str, marks: &[Range<usize>]) -> Vec<Range<usize>> {
    let line_start = |at| at - line_behind(text, at, text.len()).len();
    let line_end = |at| at + line_ahead(text, at, text.len()).len();
    let mut all: Vec<Range<usize>> = Vec::new();
    for mark in marks {
        let from = text.floor_char_boundary(mark.start.saturating_sub(AROUND));
        let to = text.ceil_char_boundary(mark.end + AROUND);
        match all.last_mut() {
            Some(last) if to <= last.end => {}
            Some(last) if from <= last.end => last.end = line_end(to),
            _ => all.push(line_start(from)..line_end(to)),
        }
    }
    all
}

/// In order.
fn marks(text: &str) -> Vec<Range<usize>> {
    // In UTF-8 each has three bytes, and all but U+FEFF start with this one.
    let mut starts = Vec::from_iter(memchr_iter(0xe2, text.as_bytes()));
    starts.retain(|at| text[*at..].starts_with(is_mark));
    starts.extend(memmem::find_iter(text.as_bytes(), "\u{feff}"));
    starts.sort();
    starts.into_iter().map(|start| start..start + 3).collect()
}

/// Spaces, joiners and marks of direction.
fn is_mark(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}
