//! Finds and masks credentials and personal data.
//!
//! What counts as a secret is written in [`rules`]; the other modules each read one kind of syntax.
//! Every look around a match is bounded, so time is linear in the text.

mod addresses;
mod alone;
mod bytes;
mod commands;
mod judge;
mod known;
mod labelled;
mod markup;
mod numbers;
mod private_keys;
mod randomness;
mod rules;
mod runs;
mod scan;
mod search;
mod sets;
mod settle;
mod stream;
mod text;
mod tokens;
mod triggers;
mod unseen;
mod value;

pub use bytes::{Patch, find_in_bytes, is_mostly_text, mask_bytes};
pub use known::spellings;
pub use stream::Stream;

use std::ops::Range;

use known::Known;

/// What stands in the place of a masked value.
pub const MASK: &str = "[REDACTED]";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// A short name that can be shown to a person, such as `github-token`.
    pub kind: &'static str,
    /// In bytes, on character boundaries.
    pub range: Range<usize>,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Credential,
    Personal,
}

/// The secrets in `text`, sorted and disjoint.
pub fn find(text: &str) -> Vec<Finding> {
    find_with(text, &[])
}

/// Like [`find`], and also each of the `known` values, whatever its shape.
pub fn find_with(text: &str, known: &[&str]) -> Vec<Finding> {
    let known = Known::new(known);
    match markup::Plain::of(text) {
        Some(plain) => plain.in_original(settle::find(&plain.text, &known)),
        None => settle::find(text, &known),
    }
}

/// `text` with each of `findings`, which are sorted and disjoint, replaced by [`MASK`].
pub fn mask(text: &str, findings: &[Finding]) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for Finding { range, .. } in findings {
        masked.extend([&text[copied..range.start], MASK]);
        copied = range.end;
    }
    masked + &text[copied..]
}

/// Finds and masks in one step.
pub fn redact(text: &str, known: &[&str]) -> String {
    mask(text, &find_with(text, known))
}

impl Finding {
    fn credential(kind: &'static str, range: Range<usize>) -> Finding {
        Finding { kind, range, class: Class::Credential }
    }

    fn personal(kind: &'static str, range: Range<usize>) -> Finding {
        Finding { kind, range, class: Class::Personal }
    }

    fn moved(&self, to: impl Fn(usize) -> usize) -> Finding {
        Finding { range: to(self.range.start)..to(self.range.end), ..*self }
    }
}

/// Sorts, and joins those that overlap. Of two that start together, the earlier names the kind.
fn disjoint(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|found| found.range.start);
    findings.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if (kept.class, next.class) == (Class::Personal, Class::Credential) {
                (kept.kind, kept.class) = (next.kind, next.class);
            }
        }
        overlaps
    });
    findings
}
