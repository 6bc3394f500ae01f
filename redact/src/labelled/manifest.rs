//! The values of a Kubernetes secret, whatever their names.

use std::ops::Range;

use crate::Finding;
use crate::judge::{Tie, is_secret};
use crate::rules::Strength;
use crate::text::*;
use crate::value;

/// Every value under `data` or `stringData` in the YAML document that says `kind: Secret` at
/// `mark`. It starts at `from` or later. Gives its end.
pub fn manifest(text: &str, from: usize, mark: Range<usize>, found: &mut Vec<Finding>) -> usize {
    if !line_ahead(text, mark.end, 8).trim_matches(['"', '\'', ' ']).is_empty() {
        return from;
    }
    let start = text[from..mark.start].rfind("\n---").map_or(from, |at| from + at);
    let end = text[mark.end..].find("\n---").map_or(text.len(), |at| mark.end + at);
    let depth = line_behind(text, mark.start, 400).len();
    let (mut is_inside, mut is_encoded) = (false, false);
    for line in text[start..end].lines().filter(|line| !line.trim().is_empty()) {
        let entry = line.trim();
        if offset(line, entry) <= depth {
            is_encoded = entry == "data:";
            is_inside = offset(line, entry) == depth && (is_encoded || entry == "stringData:");
        } else if is_inside && !entry.starts_with('#') {
            match entry.split_once(": ") {
                Some((_, rest)) => found.extend(secret(text, skip_blanks(rest))),
                // A line of a block, which under `stringData` is a file with labels of its own.
                None if is_encoded && !entry.ends_with(':') => found.extend(secret(text, entry)),
                None => {}
            }
        }
    }
    end
}

fn secret(text: &str, rest: &str) -> Option<Finding> {
    let value = value::read(text, rest)?;
    is_secret(value.sample(), Strength::Password, Tie::Loose)
        .then(|| Finding::credential("secret", value.range(text)))
}
