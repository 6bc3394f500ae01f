//! Decides which backslashes are escapes. The others are shown.

use super::{LineSoFar, Place};

/// Whether the backslash that `place` is at is Markdown's.
pub(super) fn is_escape(place: &Place, line: &LineSoFar) -> bool {
    let Place { before, rest, word } = place;
    // A path can have spaces in it, as in `C:\Program Files\_cache`.
    if word.is_path || line.has_path && before.ends_with(char::is_alphanumeric) {
        return false;
    }
    // If what follows could not be markup, as in `-exec rm {} \;`, the backslash is for another reader.
    let follows_only = |allowed: fn(char) -> bool| {
        before.chars().rev().all(|c| allowed(c) || " \t>-*".contains(c))
    };
    match rest[1..].chars().next().unwrap_or(' ') {
        '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '#' | '|' | '&' | '!' => true,
        // After a space it continues a shell command.
        '\n' => !before.ends_with(' '),
        next if line.has_link => next.is_ascii_punctuation(),
        '(' => before.ends_with(']'),
        '.' | ')' => {
            before.ends_with(|c: char| c.is_ascii_digit()) && follows_only(|c| c.is_ascii_digit())
        }
        '-' | '+' | '=' => follows_only(|_| false),
        _ => false,
    }
}

/// A Windows path, or any word whose author is plainly not escaping, such as `\d+\_`.
pub(super) fn is_path(word: &str) -> bool {
    let bare = word.trim_start_matches(['"', '\'', '(', '*']);
    if [".\\", "..\\", "~\\"].iter().any(|start| bare.starts_with(start)) {
        return true;
    }
    if bare.strip_prefix("\\\\").is_some_and(|host| host.starts_with(char::is_alphanumeric)) {
        return true;
    }
    let mut escaped = false;
    word.match_indices('\\').any(|(index, _)| {
        let (before, after) = (&word[..index], &word[index + 1..]);
        escaped = !(escaped && before.ends_with('\\'));
        escaped && (after.starts_with(char::is_alphanumeric) || ends_with_root(before))
    })
}

/// `C:` or `%APPDATA%`.
fn ends_with_root(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let before_drive = text.strip_suffix(':').and_then(|text| text.strip_suffix(is_letter));
    before_drive.is_some_and(|text| !text.ends_with(is_letter))
        || text.strip_suffix('%').is_some_and(|text| text.ends_with(is_letter))
}
