//! Keeps the parser off punctuation that only looks like markup.
//!
//! Once the parser has paired two asterisks wrongly or dropped a cell, its events no longer say what
//! was meant. So such characters are swapped for stand-ins first, which the parser takes for letters,
//! and `restore` swaps them back in whatever it returns. A rule that fires inside code therefore
//! changes nothing.

mod backslash;
mod command;
mod delimiter;
mod stand_ins;

use askback_renderer_common::scan;

use self::backslash::Backslash;
use self::delimiter::{Emphasis, Reading};
use self::stand_ins::{FORMULA_END, FORMULA_START, stand_in};
pub use self::stand_ins::{GAP, in_cell, restore, restore_code, restore_tree};
use crate::fence::{Fence, Fences};
use crate::{formula, tag};

/// How far a closing backtick is looked for. Without a bound, a line of unclosed ones is quadratic.
const MAX_CODE_SPAN: usize = 4096;

/// The result has the same lines.
pub fn apply(message: &str) -> String {
    let mut shield = Shield {
        message,
        // With room for some stand-ins, which take three bytes each.
        output: String::with_capacity(message.len() + message.len() / 16),
        emphasis: Emphasis::default(),
        closed_blocks: tag::closed_blocks(message),
        fences: Fences::of(message),
        fence: None,
        is_in_code: false,
        is_in_html: false,
    };
    let mut done = 0;
    while done < message.len() {
        done += shield.line(done);
    }
    shield.output
}

/// The length of the code span that `text` starts with, or of its backticks if nothing closes them.
pub fn code_span_length(text: &str) -> usize {
    let ticks = run_length(text, '`');
    let text = &text[..text.floor_char_boundary(ticks + MAX_CODE_SPAN)];
    let mut end = ticks;
    while let Some(offset) = scan::find(&text[end..], b"`") {
        let closing = run_length(&text[end + offset..], '`');
        end += offset + closing;
        if closing == ticks {
            return end;
        }
    }
    ticks
}

/// A place in a line, with what is known of the word around it.
struct Place<'a> {
    before: &'a str,
    rest: &'a str,
    word: &'a Word<'a>,
}

/// Worked out once, because a word can be a million characters long.
#[derive(Default)]
struct Word<'a> {
    text: &'a str,
    end: usize,
    is_product: bool,
    is_path: bool,
    /// Where the `://` in it is, if it is a web address.
    address_start: Option<usize>,
}

impl<'a> Word<'a> {
    fn around(line: &'a str, index: usize) -> Self {
        let in_word = |c: char| {
            !c.is_whitespace() && !matches!(c, '，' | '。' | '；' | '：' | '、' | '（' | '）')
        };
        let start = line[..index].trim_end_matches(in_word).len();
        let end = line.len() - line[index..].trim_start_matches(in_word).len();
        let text = &line[start..end];
        let is_separator = |at: usize| text[at..].starts_with("://");
        Word {
            text,
            end,
            is_product: scan::contains(text, b"*") && delimiter::is_product(text),
            is_path: scan::contains(text, b"\\") && backslash::is_path(text),
            address_start: scan::find_where(text, scan::each(b":"), is_separator)
                .map(|at| start + at),
        }
    }
}

/// What has been seen on this line.
#[derive(Default)]
struct LineSoFar {
    has_path: bool,
    has_link: bool,
    escapes: backslash::Context,
    /// Where the last emphasis ended.
    emphasis_end: Option<usize>,
    /// Where the last word with a literal delimiter in it ends.
    pattern_end: usize,
}

struct Shield<'a> {
    message: &'a str,
    output: String,
    emphasis: Emphasis,
    closed_blocks: Vec<&'static str>,
    fences: Fences<'a>,
    fence: Option<Fence<'a>>,
    /// Past the first line of that fence.
    is_in_code: bool,
    /// From a line that starts with a block tag to the next blank line.
    is_in_html: bool,
}

/// Each method writes what starts at its place, and returns how many bytes that took.
impl Shield<'_> {
    /// It takes more than the line if a formula starts there and goes on.
    fn line(&mut self, start: usize) -> usize {
        let onwards = &self.message[start..];
        let line = scan::first_line(onwards);
        if self.fence.as_ref().is_none_or(|fence| start >= fence.end) {
            self.fence = self.fences.at(start);
        }
        self.is_in_code = self.fence.as_ref().is_some_and(|fence| start >= fence.body);
        let content = without_markers(line);
        if content.trim_start().is_empty() {
            self.emphasis = Emphasis::default();
        }
        let mut index = self.in_fence(start, line);
        let mut word = Word::default();
        let mut seen = LineSoFar::default();
        let has_backslash = scan::contains(line, b"\\");
        while let Some(offset) = scan::find(&line[index..], b"*_~\\`<>]$") {
            self.output.push_str(&line[index..index + offset]);
            index += offset;
            // Brackets and code are read without their word, unless that could be a path.
            let needs_word = has_backslash || line[index..].starts_with(['*', '_', '~', '$']);
            if needs_word && index >= word.end {
                word = Word::around(line, index);
                seen.has_path |= word.is_path;
            }
            let place = Place { before: &line[..index], rest: &line[index..], word: &word };
            let markers = &line[..index.min(line.len() - content.len())];
            if self.fence.is_none()
                && word.address_start.is_none_or(|start| index < start)
                && let Some(length) = formula::length(place.before, markers, &onwards[index..])
            {
                self.formula(&onwards[index..index + length], markers);
                index += length;
                if index > line.len() {
                    return index;
                }
                // Its backslashes were no path's.
                seen.has_path = false;
                continue;
            }
            index += match line.as_bytes()[index] {
                b'$' => self.copy("$"),
                b'`' => self.code_span(place.rest),
                b'<' => self.angle_bracket(place.rest, place.rest.len() == content.len()),
                b'>' => self.greater_than(place.rest, place.rest.len() > content.len()),
                b'\\' => self.backslash(&place, &mut seen),
                b']' => {
                    seen.has_link |= place.rest.starts_with("](") || place.rest.starts_with("]:");
                    self.copy("]")
                }
                _ => self.delimiters(&place, &mut seen),
            };
        }
        self.output.push_str(&line[index..]);
        line.len()
    }

    /// Keeps a line from ending its fence early: by being a fence itself, or by being blank where
    /// the parser reads HTML.
    fn in_fence(&mut self, start: usize, line: &str) -> usize {
        let is_blank = line.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'>'));
        let Some(fence) = &self.fence else {
            self.is_in_html &= !is_blank;
            return 0;
        };
        if fence.inner.binary_search(&start).is_ok() {
            let indent = line.find(['`', '~']).unwrap_or_default();
            self.output.push_str(&line[..indent]);
            self.output.push(GAP);
            return indent;
        }
        if is_blank && self.is_in_html {
            let own = line.trim_end_matches('\n');
            let missing = fence.indent.get(own.len()..).unwrap_or_default();
            self.output.push_str(own);
            self.output.extend(missing.chars().map(|_| ' ').chain([GAP]));
            return own.len();
        }
        0
    }

    /// `markers` are those of the quotations and lists that it stands in.
    fn formula(&mut self, typed: &str, markers: &str) {
        self.output.push(FORMULA_START);
        for (number, mut line) in typed.split_inclusive('\n').enumerate() {
            if number > 0 {
                let is_marker = |c| c == ' ' || c == '\t' || c == '>' && markers.contains('>');
                let length = line.len() - line.trim_start_matches(is_marker).len();
                let own_markers;
                (own_markers, line) = line.split_at(length.min(markers.len()));
                self.output.extend(own_markers.chars().chain([GAP]));
            }
            self.output.extend(line.chars().map(stand_in));
        }
        self.output.push(FORMULA_END);
    }

    /// A pipe in code does not end a table cell.
    fn code_span(&mut self, rest: &str) -> usize {
        let span = &rest[..code_span_length(rest)];
        if !scan::contains(span, b"|") {
            return self.copy(span);
        }
        let mut previous = '`';
        for character in span.chars() {
            let is_bare_pipe = character == '|' && previous != '\\';
            self.output.push(if is_bare_pipe { stand_in('|') } else { character });
            previous = character;
        }
        span.len()
    }

    /// An HTML block would switch Markdown off for the lines after it, so only the block tags that
    /// are rendered may start one.
    fn angle_bracket(&mut self, rest: &str, starts_line: bool) -> usize {
        let is_rendered = |(tag, _): (tag::Tag, _)| self.closed_blocks.contains(&tag.name);
        if self.is_in_code && self.is_in_html {
            self.output.push(stand_in('<'));
            return 1;
        }
        if starts_line && !tag::read(rest).is_some_and(is_rendered) {
            self.output.push(GAP);
        } else if starts_line && !self.is_in_code {
            self.is_in_html = true;
        }
        self.copy("<")
    }

    /// A line that starts with `>5` or `>=` is a comparison, not a quotation.
    fn greater_than(&mut self, rest: &str, starts_line: bool) -> usize {
        let after_number = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '=');
        let compares = after_number.len() < rest.len() - 1 && !after_number.starts_with(". ");
        self.output.push(if starts_line && compares { stand_in('>') } else { '>' });
        1
    }

    fn backslash(&mut self, place: &Place, seen: &mut LineSoFar) -> usize {
        let length = match backslash::read(place, seen, &self.emphasis) {
            Backslash::Escape => return self.copy(&place.rest[..2]),
            Backslash::Alone => 1,
            Backslash::WithNext => 2,
        };
        self.output.extend(place.rest[..length].chars().map(stand_in));
        length
    }

    fn copy(&mut self, text: &str) -> usize {
        self.output.push_str(text);
        text.len()
    }

    fn delimiters(&mut self, place: &Place, seen: &mut LineSoFar) -> usize {
        let (length, reading) = self.emphasis.read(place, seen);
        let run = &place.rest[..length];
        match reading {
            Reading::Literal => self.output.extend(run.chars().map(stand_in)),
            Reading::Markup => self.output.push_str(run),
            Reading::MustOpen => self.output.extend(run.chars().chain([GAP])),
            Reading::MustClose => self.output.extend([GAP].into_iter().chain(run.chars())),
        }
        length
    }
}

/// What follows the markers of the quotations and lists that start `line`.
pub fn without_markers(line: &str) -> &str {
    line.trim_start_matches(|c| {
        matches!(c, '0'..='9' | ' ' | '\t' | '>' | '-' | '+' | '*' | '.' | ')')
    })
}

fn run_length(text: &str, mark: char) -> usize {
    text.len() - text.trim_start_matches(mark).len()
}
