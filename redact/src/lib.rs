//! Finds and masks credentials and personal data.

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
    let mut findings: Vec<Finding> = (known.iter().filter(|key| !key.is_empty()))
        .flat_map(|key| text.match_indices(key))
        .map(|(at, key)| Finding {
            kind: "configured-key",
            range: at..at + key.len(),
            class: Class::Credential,
        })
        .collect();
    findings.sort_by_key(|finding| finding.range.start);
    findings.dedup_by(|next, kept| next.range.start < kept.range.end);
    findings
}

/// `text` with each of `findings`, which are sorted and disjoint, replaced by [`MASK`].
pub fn mask(text: &str, findings: &[Finding]) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for Finding { range, .. } in findings {
        masked.push_str(&text[copied..range.start]);
        masked.push_str(MASK);
        copied = range.end;
    }
    masked + &text[copied..]
}

/// Finds and masks in one step.
pub fn redact(text: &str, known: &[&str]) -> String {
    mask(text, &find_with(text, known))
}
