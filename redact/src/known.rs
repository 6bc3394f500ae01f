//! Values that are secret because the caller says so, whatever their shape.

use memchr::memmem::Finder;

use crate::Finding;
use crate::judge::is_placeholder;
use crate::randomness::oddness;
use crate::rules::DUMMIES;
use crate::text::{has_digit, is_alphanumeric, is_digits, starts_word, words};

/// A shorter value is masked only as a word of its own, or the key `a1b2` would shred every hash.
const DISTINCT_LENGTH: usize = 6;

/// Each spelling of each value, ready to be searched for.
pub struct Known(Vec<Spelling>);

struct Spelling {
    finder: Finder<'static>,
    is_distinct: bool,
}

impl Known {
    pub fn new(values: &[&str]) -> Known {
        let mut all = Vec::new();
        for value in values {
            for spelling in spellings(value) {
                let finder = Finder::new(&spelling).into_owned();
                all.push(Spelling { finder, is_distinct: value.len() >= DISTINCT_LENGTH });
            }
        }
        Known(all)
    }

    pub fn find(&self, text: &str, found: &mut Vec<Finding>) {
        for Spelling { finder, is_distinct } in &self.0 {
            for start in finder.find_iter(text.as_bytes()) {
                let end = start + finder.needle().len();
                let goes_on = text.as_bytes().get(end).copied().is_some_and(is_alphanumeric);
                if *is_distinct || (starts_word(text, start) && !goes_on) {
                    found.push(Finding::credential("configured-key", start..end));
                }
            }
        }
    }
}

/// The value as it is, inside a JSON string, and inside a URL. A dummy has none.
pub fn spellings(value: &str) -> Vec<String> {
    if is_dummy(value) {
        return Vec::new();
    }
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

/// What people set for a server that checks no key: `ollama`, `lm-studio`, `not-needed`, `1234`.
fn is_dummy(value: &str) -> bool {
    let length = value.chars().count();
    let is_word = value.chars().all(char::is_alphabetic)
        && (length < 10 || (length < 20 && oddness(value) < 42));
    let says_so = !has_digit(value) && length < 24 && words(value).any(|word| DUMMIES.has(word));
    length < 4 || (length < 8 && is_digits(value)) || is_word || says_so || is_placeholder(value)
}
