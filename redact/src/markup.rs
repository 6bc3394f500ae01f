//! Sees through a terminal's colour codes, which can stand between a label and its value, and
//! through the backslash that Markdown puts before a token's underscore.

use std::ops::Range;

use crate::Finding;
use crate::text::{ahead, leading};

/// The escape character, as it is and as JSON spells it.
const ESCAPES: [&str; 2] = ["\u{1b}", "\\u001b"];

pub struct Plain {
    pub text: String,
    /// For each code, its place in `text`, and how many bytes had gone once it had.
    cuts: Vec<(usize, usize)>,
}

impl Plain {
    /// `None` if there is no code.
    pub fn of(text: &str) -> Option<Plain> {
        let starts = memchr::memchr2_iter(0x1b, b'\\', text.as_bytes());
        Plain::without(text, starts.filter_map(|at| Some(at..at + markup_length(&text[at..])?)))
    }

    /// `None` if there are no `codes`, which are sorted and disjoint.
    pub fn without(text: &str, codes: impl Iterator<Item = Range<usize>>) -> Option<Plain> {
        let mut plain = Plain { text: String::new(), cuts: Vec::new() };
        let mut copied = 0;
        for code in codes {
            plain.text.push_str(&text[copied..code.start]);
            copied = code.end;
            plain.cuts.push((plain.text.len(), copied - plain.text.len()));
        }
        if plain.cuts.is_empty() {
            return None;
        }
        plain.text.push_str(&text[copied..]);
        Some(plain)
    }

    /// The codes around a finding stay outside it, and those within it are masked with it.
    pub fn in_original(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let original = |at: usize| match self.cuts.partition_point(|(place, _)| *place <= at) {
            0 => at,
            count => at + self.cuts[count - 1].1,
        };
        for Finding { range, .. } in &mut findings {
            *range = original(range.start)..original(range.end - 1) + 1;
        }
        findings
    }
}

fn markup_length(rest: &str) -> Option<usize> {
    if rest.starts_with("\\_") {
        return Some(1);
    }
    let escape = ESCAPES.iter().find(|escape| rest.starts_with(**escape))?;
    Some(escape.len() + code_length(&rest[escape.len()..])?)
}

/// Of the colour, the erasure or the reset of the character set that follows an escape.
fn code_length(rest: &str) -> Option<usize> {
    if rest.starts_with("(B") {
        return Some(2);
    }
    let numbers =
        leading(ahead(rest.strip_prefix('[')?, 0, 64), |byte| (b'0'..=b';').contains(&byte));
    rest[1 + numbers.len()..].starts_with(['m', 'K']).then_some(numbers.len() + 2)
}
