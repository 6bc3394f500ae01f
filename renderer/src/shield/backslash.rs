//! Decides which backslashes are escapes. A lost one changes a command and an extra one is only
//! untidy, so each is shown unless it is plainly there for Markdown.

use super::delimiter::Emphasis;
use super::{LineSoFar, Place, command};

/// How far the other half of a pair, or a closing quote, is looked for.
const REACH: usize = 300;

pub(super) enum Backslash {
    Escape,
    /// Shown, and what follows it is read as usual.
    Alone,
    /// Shown, and so is the punctuation after it.
    WithNext,
}

/// What the backslashes on one line have seen so far.
#[derive(Default)]
pub(super) struct Context {
    /// The marks that would complete an escaped pair, as `*` does after `\*not`.
    awaited: Vec<char>,
    /// How far the line has been read for quotes, which may be to the end of an open string.
    read: usize,
}

pub(super) fn read(place: &Place, line: &mut LineSoFar, emphasis: &Emphasis) -> Backslash {
    let Place { before, rest, word } = place;
    let next = rest[1..].chars().next().unwrap_or(' ');
    // A path can have spaces in it, as in `C:\Program Files\_cache`.
    if next != '|' && (word.is_path || line.has_path && before.ends_with(char::is_alphanumeric)) {
        return Backslash::Alone;
    }
    let is_escape = match next {
        // After a space it continues a shell command.
        '\n' => !before.ends_with(' '),
        // A table takes the backslash off its own pipes later.
        '\\' | '|' => false,
        _ if !next.is_ascii_punctuation() => false,
        _ if line.has_link || line.escapes.completes_pair(next, place) => true,
        _ if line.escapes.is_quoted(place) || command::is_in(before) => false,
        _ => {
            emphasis.is_open(next)
                || starts_block(next, place)
                || is_in_word(next, place)
                || line.escapes.starts_pair(next, place)
        }
    };
    if is_escape {
        // The path is over, so the other half of a pair such as `\[a\]` is an escape too.
        line.has_path = false;
        Backslash::Escape
    } else if "\\`*_~[]<>|&".contains(next) {
        Backslash::WithNext
    } else {
        Backslash::Alone
    }
}

/// `\# one`, `\- two` and `3\. three`.
fn starts_block(next: char, Place { before, rest, .. }: &Place) -> bool {
    let follows_only = |allowed: fn(char) -> bool| {
        before.chars().rev().all(|c| allowed(c) || " \t>-*#".contains(c))
    };
    match next {
        '.' | ')' => {
            before.ends_with(|c: char| c.is_ascii_digit()) && follows_only(|c| c.is_ascii_digit())
        }
        '*' => rest[2..].starts_with(' ') && follows_only(|_| false),
        '#' | '>' | '-' | '+' | '=' => follows_only(|_| false),
        _ => false,
    }
}

/// `snake\_case`, `note\*`, `\$5` and `\#12`, and the parts of an entity, an image or a link that make it one.
fn is_in_word(next: char, Place { before, rest, word }: &Place) -> bool {
    let after = &rest[2..];
    match next {
        '_' | '*' if word.text.contains('/') => false,
        '_' => true,
        '*' => {
            before.ends_with(char::is_alphanumeric)
                && !after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphanumeric))
        }
        '$' | '#' => after.starts_with(|c: char| c.is_ascii_digit()),
        '&' => {
            after.bytes().take(10).find(|b| !b.is_ascii_alphanumeric() && *b != b'#') == Some(b';')
        }
        '!' => after.starts_with('['),
        '(' => before.ends_with(']'),
        _ => false,
    }
}

impl Context {
    /// `\*not emphasis\*`, `\[x\]` and `Vec\<T\>`, where `\*.log \*.tmp` are two patterns.
    fn starts_pair(&mut self, next: char, Place { rest, .. }: &Place) -> bool {
        let closing = match next {
            '[' => ']',
            '<' => '>',
            '*' | '_' | '~' | '`' => next,
            _ => return false,
        };
        let inside = rest[2..rest.floor_char_boundary(REACH)].trim_start_matches(['\\', next]);
        if inside.starts_with('^') {
            return false;
        }
        let Some(end) = inside.find(closing) else { return false };
        let words = inside[..end].trim_end_matches('\\');
        let is_pair = closing != next
            || words.starts_with(|c: char| !c.is_whitespace() && !"./".contains(c))
                && words.ends_with(|c: char| !c.is_whitespace() && c != '/');
        if is_pair && inside[..end].ends_with('\\') {
            self.awaited.push(closing);
        }
        is_pair
    }

    fn completes_pair(&mut self, next: char, Place { before, .. }: &Place) -> bool {
        let near = &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..];
        let follows_word = near.trim_end_matches(['\\', next]).ends_with(|c| c != ' ');
        let completes = (next == ']' || follows_word) && self.awaited.last() == Some(&next);
        if completes {
            self.awaited.pop();
        }
        completes
    }

    /// Whether it stands in a string, as in `grep 'a\|b'`. An apostrophe opens none.
    fn is_quoted(&mut self, Place { before, rest, .. }: &Place) -> bool {
        let at = before.len();
        while let Some(offset) = before.get(self.read..).and_then(|it| it.find(['\'', '"'])) {
            let start = self.read + offset;
            let quote = char::from(before.as_bytes()[start]);
            self.read = start + 1;
            if before[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\') {
                continue;
            }
            if let Some(length) = before[self.read..].find(quote) {
                self.read += length + 1;
            } else if let Some(length) = rest[..rest.floor_char_boundary(REACH)].find(quote) {
                self.read = at + length + 1;
            }
        }
        self.read = self.read.max(at);
        self.read > at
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
    let mut escapes = false;
    for (index, _) in word.match_indices('\\') {
        let (before, after) = (&word[..index], &word[index + 1..]);
        let is_escaped = escapes && before.ends_with('\\');
        escapes = !is_escaped;
        if escapes && (after.starts_with(char::is_alphanumeric) || ends_with_root(before)) {
            return true;
        }
    }
    false
}

/// `C:` or `%APPDATA%`.
fn ends_with_root(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let before_drive = text.strip_suffix(':').and_then(|text| text.strip_suffix(is_letter));
    before_drive.is_some_and(|text| !text.ends_with(is_letter))
        || text.strip_suffix('%').is_some_and(|text| text.ends_with(is_letter))
}
