//! Which words differ between two forms of a text.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

pub struct Edit {
    /// Each stretch of the old text, and what stands in its place in the new one. Either may be empty.
    pub changes: Vec<(Range<usize>, Range<usize>)>,
    /// The bytes of both texts that stayed, and all of them, not counting white space.
    kept: usize,
    total: usize,
}

impl Edit {
    /// Whether enough stayed for the changes to say more than the two texts do.
    pub fn is_revision(&self) -> bool {
        5 * self.kept >= 2 * self.total
    }
}

pub fn compare(old: &str, new: &str) -> Edit {
    let ((old_words, old_starts), (new_words, new_starts)) = (split(old), split(new));
    let ink = |text: &str| text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
    let mut edit = Edit { changes: Vec::new(), kept: 0, total: ink(old) + ink(new) };
    for step in similar::capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        let (tag, in_old, in_new) = step.as_tag_tuple();
        let in_old = old_starts[in_old.start]..old_starts[in_old.end];
        let in_new = new_starts[in_new.start]..new_starts[in_new.end];
        if tag == DiffTag::Equal {
            edit.kept += 2 * ink(&old[in_old]);
        } else if let Some((last_old, last_new)) = edit.changes.last_mut()
            && matches!(old.get(last_old.end..in_old.start), Some("" | " "))
        {
            // Two changes with only a space between them read as one.
            (last_old.end, last_new.end) = (in_old.end, in_new.end);
        } else {
            edit.changes.push((in_old, in_new));
        }
    }
    edit
}

/// Names, numbers and runs of spaces are words, and so is each other character, since Chinese puts
/// no space between its own. With them comes where each starts, and then the text's end.
pub fn split(text: &str) -> (Vec<&str>, Vec<usize>) {
    let is_name = |c: char| c == '_' || c < '\u{2E80}' && c.is_alphanumeric();
    let (mut starts, mut previous) = (Vec::new(), '\n');
    for (at, character) in text.char_indices() {
        if !(is_name(character) && is_name(previous) || character == ' ' && previous == ' ') {
            starts.push(at);
        }
        previous = character;
    }
    starts.push(text.len());
    (starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect(), starts)
}
