//! Finds runs of blank space that would push what follows them out of sight.

use std::fmt::Write;
use std::ops::Range;

use crate::scan;

/// More than this is folded: blank lines in a row, and blank characters.
pub const MOST_LINES: usize = 3;
pub const MOST_WIDTH: usize = 160;

pub struct Fold {
    pub range: Range<usize>,
    pub size: Size,
}

#[derive(Clone, Copy)]
pub enum Size {
    Lines(usize),
    Spaces(usize),
}

impl Size {
    /// The attribute from which the page's style sheet draws the mark.
    pub fn attribute(self) -> (&'static str, usize) {
        match self {
            Size::Lines(count) => ("data-blank-lines", count),
            Size::Spaces(count) => ("data-spaces", count),
        }
    }

    /// The mark in plain text.
    pub fn mark(self) -> String {
        match self {
            Size::Lines(count) => format!("⟦↵ ×{count}⟧"),
            Size::Spaces(count) => format!("⟦␣ ×{count}⟧"),
        }
    }
}

/// Draws nothing: white space, Braille's empty cell, a null notehead, and the marks of direction
/// and joiners that `invisible` leaves in other scripts.
#[inline]
pub fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{2800}' | '\u{1D159}' | '\u{61C}' | '\u{200B}'..='\u{200F}')
}

/// What to fold, in order. A fold of lines takes whole lines.
pub fn folds(text: &str) -> Vec<Fold> {
    let mut folds = Vec::new();
    let mut at = 0;
    while at < text.len() {
        if !text[at..].starts_with(is_blank) {
            // A run that is long enough has a newline, or doesn't fit into this step.
            let step = &text[at..text.ceil_char_boundary(at + MOST_WIDTH)];
            at += scan::find(step, b"\n").unwrap_or(step.len());
            continue;
        }
        let start = text[..at].trim_end_matches(is_blank).len();
        at = text.len() - text[at..].trim_start_matches(is_blank).len();
        if at - start > MOST_WIDTH || scan::count_newlines(&text[start..at]) > MOST_LINES {
            fold_run(text, start..at, &mut folds);
        }
    }
    folds
}

/// A run is the end of one line, some whole lines, and the start of another.
fn fold_run(text: &str, run: Range<usize>, folds: &mut Vec<Fold>) {
    let blank = &text[run.clone()];
    let first_break = blank.find('\n').map_or(run.end, |index| run.start + index);
    let lines_start = (first_break + 1).min(run.end);
    let lines_end = blank.rfind('\n').map_or(run.end, |index| run.start + index + 1);
    for range in [run.start..first_break, lines_start..lines_end, lines_end..run.end] {
        let part = &text[range.clone()];
        let (lines, width) = (part.matches('\n').count(), part.chars().count());
        if lines > MOST_LINES || width > MOST_WIDTH {
            let size = if lines > 0 { Size::Lines(lines) } else { Size::Spaces(width) };
            folds.push(Fold { range, size });
        }
    }
}

/// `text` with a mark in place of each fold.
pub fn mark(text: &str) -> String {
    let (mut marked, mut written) = (String::new(), 0);
    for Fold { range, size } in folds(text) {
        let line_end = if matches!(size, Size::Lines(_)) { "\n" } else { "" };
        _ = write!(marked, "{}{}{line_end}", &text[written..range.start], size.mark());
        written = range.end;
    }
    marked + &text[written..]
}

#[cfg(test)]
mod tests {
    use super::mark;

    #[test]
    fn long_runs_are_folded_wherever_they_start() {
        for before in ["a", "ab", "abc", "字", "字a字", "abcd"] {
            assert_eq!(mark(&format!("{before}\n\n\n\n\n  b")), format!("{before}\n⟦↵ ×4⟧\n  b"));
            let kept = format!("{before}\n\n\n\n{}b", " ".repeat(160));
            assert_eq!(mark(&kept), kept);
        }
        assert_eq!(mark(&format!("a\n{}b", "\u{2800}\u{A0}\n".repeat(9))), "a\n⟦↵ ×9⟧\nb");
        for length in 1..400 {
            let before = "a".repeat(length);
            assert_eq!(
                mark(&format!("{before}{}b", " ".repeat(161))),
                format!("{before}⟦␣ ×161⟧b")
            );
        }
        assert_eq!(mark(&format!("a{}b", "\u{3000}".repeat(161))), "a⟦␣ ×161⟧b");
    }
}
