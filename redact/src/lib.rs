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
mod stream;
mod text;
mod tokens;
mod triggers;
mod value;

pub use bytes::{Patch, find_in_bytes, is_mostly_text, mask_bytes};
pub use known::spellings;
pub use stream::Stream;

use std::ops::Range;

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
    match markup::Plain::of(text) {
        Some(plain) => plain.in_original(find_in_plain(&plain.text, known)),
        None => find_in_plain(text, known),
    }
}

fn find_in_plain(text: &str, known: &[&str]) -> Vec<Finding> {
    let findings = scan::scan(text, known);
    // Masks seldom uncover anything, and only the lines around them need be read to know that.
    let mut rest = &findings[..];
    while !rest.is_empty() {
        let (region, count) = neighbourhood(text, rest);
        let near: Vec<_> =
            rest[..count].iter().map(|one| one.moved(|at| at - region.start)).collect();
        if !scan::scan(&mask(&text[region], &near), known).is_empty() {
            return settle(text, findings, known);
        }
        rest = &rest[count..];
    }
    findings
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

/// The whole lines around the first of `findings` and those close to it, and how many those are.
fn neighbourhood(text: &str, findings: &[Finding]) -> (Range<usize>, usize) {
    const REACH: usize = 256;
    let bytes = text.as_bytes();
    let before = &bytes[..findings[0].range.start.saturating_sub(REACH)];
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    let (mut end, mut count) = (0, 0);
    while let Some(next) = findings.get(count).filter(|f| count == 0 || f.range.start < end + REACH)
    {
        let least = (next.range.end + REACH).min(bytes.len());
        if least > end {
            end = memchr::memchr(b'\n', &bytes[least..]).map_or(bytes.len(), |at| least + at);
        }
        count += 1;
    }
    (start..end, count)
}

/// Adds what a second masking would find, so that a second masking finds nothing. A mask can
/// uncover a secret, for instance by ending the word that the secret was glued to.
fn settle(text: &str, mut findings: Vec<Finding>, known: &[&str]) -> Vec<Finding> {
    const ROUNDS: usize = 16;
    for round in 0..=ROUNDS {
        let uncovered = scan::scan(&mask(text, &findings), known);
        if uncovered.is_empty() {
            break;
        }
        let uncovered = unmask(&findings, &uncovered);
        let chain = uncovered[0].range.start;
        findings.extend(uncovered);
        if round == ROUNDS {
            // Only a text built for it gets here, and following it further would be quadratic.
            findings.push(Finding::credential("secret", chain..text.len()));
        }
        findings = disjoint(findings);
    }
    findings
}

/// The places of `later`, which were found after `masked` was applied, in the original text.
fn unmask(masked: &[Finding], later: &[Finding]) -> Vec<Finding> {
    let mut shift = 0;
    let mask_starts: Vec<usize> = (masked.iter())
        .map(|found| {
            let start = found.range.start.wrapping_add_signed(shift);
            shift += MASK.len() as isize - found.range.len() as isize;
            start
        })
        .collect();
    let original = |at: usize| match mask_starts.partition_point(|start| *start < at) {
        0 => at,
        next => masked[next - 1].range.end + at.saturating_sub(mask_starts[next - 1] + MASK.len()),
    };
    later.iter().map(|found| found.moved(original)).collect()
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
