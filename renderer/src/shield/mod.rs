//! Keeps the parser off punctuation that only looks like markup.
//!
//! Once the parser has paired two asterisks wrongly or dropped a cell, its events no longer say what
//! was meant. So such characters are swapped for stand-ins first, which the parser takes for letters,
//! and `restore` swaps them back in whatever it returns. A rule that fires inside code therefore
//! changes nothing.

mod backslash;
mod delimiter;

use std::borrow::Cow;

use self::delimiter::{Emphasis, Reading};
use crate::tag;

/// A letter that is restored to nothing. It and the stand-ins are noncharacters, which
/// `invisible::mark` has already taken out of the message.
pub const GAP: char = '\u{FDD0}';
const STAND_INS: [(char, char); 6] = [
    ('*', '\u{FDD1}'),
    ('_', '\u{FDD2}'),
    ('~', '\u{FDD3}'),
    ('\\', '\u{FDD4}'),
    ('|', '\u{FDD5}'),
    ('>', '\u{FDD6}'),
];

/// How far a closing backtick is looked for. Without a bound, a line of unclosed ones is quadratic.
const MAX_CODE_SPAN: usize = 4096;

pub fn apply(message: &str) -> String {
    let mut shield = Shield {
        output: String::with_capacity(message.len()),
        emphasis: Emphasis::default(),
        closed_blocks: tag::closed_blocks(message),
    };
    message.split_inclusive('\n').for_each(|line| shield.line(line));
    shield.output
}

pub fn restore(text: &str) -> Cow<'_, str> {
    // The first byte of every stand-in.
    if !text.as_bytes().contains(&0xEF) {
        return text.into();
    }
    let original = |c| STAND_INS.iter().find(|pair| pair.1 == c).map_or(c, |pair| pair.0);
    text.chars().filter(|&c| c != GAP).map(original).collect()
}

/// The length of the code span that `text` starts with, or of its backticks if nothing closes them.
pub fn code_span_length(text: &str) -> usize {
    let ticks = run_length(text, '`');
    let text = &text[..text.floor_char_boundary(ticks + MAX_CODE_SPAN)];
    let mut end = ticks;
    while let Some(offset) = text[end..].find('`') {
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
    is_formula: bool,
    is_path: bool,
}

impl<'a> Word<'a> {
    fn around(line: &'a str, index: usize) -> Self {
        let in_word = |c: char| !c.is_whitespace() && !"，。；：、（）".contains(c);
        let start = line[..index].trim_end_matches(in_word).len();
        let end = line.len() - line[index..].trim_start_matches(in_word).len();
        let text = &line[start..end];
        let (is_formula, is_path) = (delimiter::is_formula(text), backslash::is_path(text));
        Word { text, end, is_formula, is_path }
    }
}

/// What has been seen on this line.
#[derive(Default)]
struct LineSoFar {
    has_path: bool,
    has_link: bool,
    /// Where the last emphasis ended.
    emphasis_end: Option<usize>,
    /// Where the last word with a literal delimiter in it ends.
    pattern_end: usize,
}

struct Shield {
    output: String,
    emphasis: Emphasis,
    closed_blocks: Vec<&'static str>,
}

/// Each method for a character writes what starts with it, and returns how many bytes that took.
impl Shield {
    fn line(&mut self, line: &str) {
        let content =
            line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-+*.)".contains(c));
        if content.trim().is_empty() {
            self.emphasis = Emphasis::default();
        }
        let mut word = Word::default();
        let mut seen = LineSoFar::default();
        let mut index = 0;
        let is_special =
            |byte| matches!(byte, b'*' | b'_' | b'~' | b'\\' | b'`' | b'<' | b'>' | b']');
        while let Some(offset) = line[index..].bytes().position(is_special) {
            self.output.push_str(&line[index..index + offset]);
            index += offset;
            if index >= word.end {
                word = Word::around(line, index);
                seen.has_path |= word.is_path;
            }
            let place = Place { before: &line[..index], rest: &line[index..], word: &word };
            index += match line.as_bytes()[index] {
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
    }

    /// A pipe in code does not end a table cell.
    fn code_span(&mut self, rest: &str) -> usize {
        let span = &rest[..code_span_length(rest)];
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
        if starts_line && !tag::read(rest).is_some_and(is_rendered) {
            self.output.push(GAP);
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
        if backslash::is_escape(place, seen) {
            // The path is over, so the other half of a pair such as `\[a\]` is an escape too.
            seen.has_path = false;
            return self.copy(&place.rest[..2]);
        }
        let length = if place.rest.starts_with("\\|") { 2 } else { 1 };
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

fn stand_in(character: char) -> char {
    STAND_INS.iter().find(|pair| pair.0 == character).map_or(character, |pair| pair.1)
}

fn run_length(text: &str, mark: char) -> usize {
    text.len() - text.trim_start_matches(mark).len()
}
