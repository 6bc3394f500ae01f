//! How a message differs from an earlier one.

use serde::{Deserialize, Serialize};

/// One run of changed lines.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The first and last line in each message, from 1. Where there is none, the last is the line before.
    pub old: [u32; 2],
    pub new: [u32; 2],
    /// The nearest one above, as text.
    pub heading: String,
    /// Both forms of those lines in one, escaped, with `<del>` and `<ins>`.
    pub html: String,
}

/// `None` stands for two messages that have too little in common to compare.
pub fn to_bytes(changes: Option<Vec<Change>>) -> Vec<u8> {
    postcard::to_stdvec(&changes).expect("changes are plain data")
}

pub fn from_bytes(bytes: &[u8]) -> Option<Vec<Change>> {
    postcard::from_bytes(bytes).ok()?
}

/// The guest's one input.
pub fn join(old: &str, new: &str) -> String {
    format!("{}\n{old}{new}", old.len())
}

pub fn split(input: &str) -> Option<(&str, &str)> {
    let (length, both) = input.split_once('\n')?;
    both.split_at_checked(length.parse().ok()?)
}
