//! A value without quotes, which is a literal in a `.env` and an expression in a program.

use super::label::Label;
use crate::Finding;
use crate::judge::{Tie, is_identifier, is_passphrase, is_plain_password};
use crate::randomness::{is_hex, is_scrambled};
use crate::rules::{DECLARATIONS, PROGRAMS, Strength};
use crate::sets::Marks;
use crate::text::*;
use crate::value::{SAMPLE, Value};

/// The line that an assignment stands in.
struct Line<'a> {
    /// From the value to the end of the line or its comment.
    rest: &'a str,
    /// Whether only indentation, a bullet or `export` precedes the label.
    is_opened: bool,
    /// Whether the sign is `=` with no space around it.
    is_tight: bool,
    /// Whether the label is in capitals, as in the environment.
    is_variable: bool,
}

pub fn judge<'a>(label: &Label<'a>, mut value: Value<'a>, is_tight: bool) -> Option<Finding> {
    let rest = line_ahead(label.text, offset(label.text, value.text), SAMPLE);
    let lead = label.before.trim_start_matches([' ', '\t', '-', '#', '*', '>', '\u{feff}']);
    let line = Line {
        rest: without_comment(rest).trim_end(),
        is_opened: matches!(lead, "" | "export " | "set " | "ENV " | "ARG "),
        is_tight,
        is_variable: !has_lowercase(label.name()) && label.name().is_ascii(),
    };
    if line.is_passphrase(label) {
        return Some(Finding::credential(label.kind, span(label.text, line.rest)));
    }
    if line.is_one_value() {
        value.text = line.rest.trim_end_matches([',', ';']);
    }
    // No sentence or statement ends here, so these signs are the password's.
    let signs =
        leading(ahead(value.tail(label.text), 0, 48), |byte| matches!(byte, b'.' | b',' | b';'));
    let is_last = value.text.len() + signs.len() == line.rest.len();
    if line.is_opened
        && !signs.is_empty()
        && (is_last || (is_tight && signs != ";"))
        && is_scrambled(value.text)
    {
        value.text = &label.text[offset(label.text, value.text)..span(label.text, signs).end];
    }
    label.judge(value, line.tie(label, value)?)
}

fn without_comment(line: &str) -> &str {
    let comment = memchr::memchr_iter(b'#', line.as_bytes()).find(|at| line[..*at].ends_with(' '));
    &line[..comment.unwrap_or(line.len())]
}

impl Line<'_> {
    /// In an env file no sign ends a value.
    fn is_one_value(&self) -> bool {
        self.is_opened
            && self.is_variable
            && self.is_tight
            && self.rest.len() + 8 < SAMPLE
            && !self.rest.contains(|c: char| c.is_whitespace() || is_wide(c))
            && !self.rest.as_bytes().windows(2).any(|pair| pair == b"\\n")
    }

    fn is_passphrase(&self, label: &Label) -> bool {
        let least = if self.is_tight || ends_folded(label.name(), "phrase") { 2 } else { 4 };
        self.is_opened
            && matches!(label.strength, Strength::Password | Strength::Secret)
            && self.rest.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ')
            && count(self.rest, b' ') + 1 >= least
            && !parts(self.rest, b' ').nth(1).is_some_and(|word| PROGRAMS.has(word))
            && is_passphrase(self.rest)
    }

    /// `None` where the value is surely no secret.
    fn tie(&self, label: &Label, value: Value) -> Option<Tie> {
        let (name, word, after) = (label.name(), value.text, value.tail(label.text));
        let is_type = after.starts_with(" = ");
        let is_assigned = label.after.starts_with(" = ")
            && (DECLARATIONS.has(word_before(label.before))
                || (label.before.starts_with("  ") && word.starts_with(char::is_lowercase)));
        let is_operand = (is_assigned || after.starts_with([',', ';', ')'])) && is_identifier(word);
        // A bare `key` before a digest is a cache's or a map's.
        let is_digest =
            label.strength == Strength::Key && [40, 64].contains(&word.len()) && is_hex(word);
        if is_type || (!self.is_tight && (is_operand || is_digest)) {
            return None;
        }

        static IN_CALL: Marks = Marks::new(&[",", ")", " +", " if "]);
        let is_in_call = IN_CALL.open(after);
        let ends_line = word.len() == self.rest.len();
        let has_colon = label.after.starts_with([':', '：']);
        let (is_literal, is_setting) = if self.is_tight {
            let is_query = label.before.ends_with(['?', '&', ';']) || name.starts_with('-');
            let is_property = label.before.is_empty() && !word.contains('_');
            let is_literal = is_query || (!is_in_call && (self.is_variable || is_property));
            (is_literal, !is_in_call && !after.starts_with(';'))
        } else {
            let is_yaml = self.is_opened && ends_line && has_colon;
            let is_literal = is_yaml && self.is_variable && !has_uppercase(word);
            // An indented `name = word` is a statement, not a line of an INI file.
            (is_literal, ends_line && (label.before.is_empty() || has_colon))
        };

        if is_literal {
            return Some(Tie::Literal);
        }

        // A short word under `secret` is the name of one that is kept elsewhere.
        let is_long_secret = label.kind == "secret" && word.len() >= 12 && !word.contains('-');
        let is_member = name.starts_with("self.") || name.starts_with("this.");
        let is_plain = (label.strength == Strength::Password || is_long_secret)
            && is_setting
            && !is_member
            && is_plain_password(word);
        Some(if is_plain { Tie::Literal } else { Tie::Loose })
    }
}
