//! Values that are secret because the caller says so, whatever their shape.

use crate::Finding;
use crate::text::{is_alphanumeric, starts_word};

/// A shorter value is masked only as a word of its own, or the key `x` would shred every text.
const DISTINCT_LENGTH: usize = 6;

pub fn find(text: &str, known: &[&str], found: &mut Vec<Finding>) {
    for value in known.iter().filter(|value| !value.is_empty()) {
        for spelling in spellings(value) {
            for start in memchr::memmem::find_iter(text.as_bytes(), spelling.as_bytes()) {
                let end = start + spelling.len();
                let goes_on = text.as_bytes().get(end).copied().is_some_and(is_alphanumeric);
                if value.len() >= DISTINCT_LENGTH || (starts_word(text, start) && !goes_on) {
                    found.push(Finding::credential("configured-key", start..end));
                }
            }
        }
    }
}

/// The value as it is, inside a JSON string, and inside a URL.
pub fn spellings(value: &str) -> Vec<String> {
    let json = value.replace('\\', "\\\\").replace('"', "\\\"");
    let url = value.bytes().map(|byte| match byte {
        b'-' | b'_' | b'.' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    let mut all = vec![value.to_owned(), json.replace('/', "\\/"), json, url.collect()];
    all.sort();
    all.dedup();
    all
}
