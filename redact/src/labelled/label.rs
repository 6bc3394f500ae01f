//! A label in its text, which judges the values that readers find for it.

use std::ops::Range;

use super::head::{Head, is_variable};
use super::memory::Memory;
use crate::Finding;
use crate::judge::{Tie, is_secret};
use crate::rules::{SECRET_NOUNS, Strength};
use crate::text::*;
use crate::value::Value;

const LONGEST_NAME: usize = 64;
/// How far after a label its value may start.
pub const REACH: usize = 200;

pub struct Label<'a> {
    /// The whole text that the label stands in.
    pub text: &'a str,
    pub range: Range<usize>,
    pub kind: &'static str,
    pub strength: Strength,
    /// The line before the label, from a little way.
    pub before: &'a str,
    /// The text after the label, from a little way.
    pub after: &'a str,
    pub memory: &'a Memory,
}

/// The name that holds `at`. Dots count on the right only in a property's name: not `token.len()`.
pub fn name_around(text: &str, at: usize) -> Range<usize> {
    let left = trailing(behind(text, at, LONGEST_NAME), is_dotted_name);
    let dotted = leading(ahead(text, at, LONGEST_NAME), is_dotted_name);
    let is_property =
        text[at + dotted.len()..].starts_with(['"', '\'', '=']) && !dotted.ends_with('.');
    let right = if is_property { dotted } else { leading(dotted, is_name) };
    let start = at - left.len();
    let escape = match text.as_bytes()[..start] {
        [.., b'\\'] if left.starts_with(['n', 'r', 't']) => 1,
        [.., b'%'] if left.len() >= 2 && left.starts_with(['2', '3']) => 2,
        _ => 0,
    };
    start + escape..at + right.len()
}

/// The kind and the strength that the name at `range` gives its value, if it is a label.
pub fn meaning(text: &str, range: Range<usize>) -> Option<(&'static str, Strength)> {
    let mut head = Head::of(&text[range.clone()])?;
    if head.qualifier.is_empty() && text[..range.start].ends_with(' ') {
        head.qualifier = trailing(behind(text, range.start - 1, 16), is_alphanumeric);
    }
    let strength = head.strength_in(&text[range.clone()], behind(text, range.start, 32))?;
    let is_api_key = head.kind == "key" && head.qualifier.eq_ignore_ascii_case("api");
    Some((if is_api_key { "api-key" } else { head.kind }, strength))
}

impl<'a> Label<'a> {
    pub fn new(
        text: &'a str,
        range: Range<usize>,
        (kind, strength): (&'static str, Strength),
        memory: &'a Memory,
    ) -> Label<'a> {
        let (before, after) = (line_behind(text, range.start, 64), ahead(text, range.end, REACH));
        Label { text, range, kind, strength, before, after, memory }
    }

    pub fn name(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    pub fn is_weak(&self) -> bool {
        matches!(self.strength, Strength::Key | Strength::NamedKey | Strength::Token)
    }

    /// The finding for `value`, if it is a secret when it is tied so to this label.
    pub fn judge(&self, value: Value, tie: Tie) -> Option<Finding> {
        let tie = if tie == Tie::Literal && is_variable(self.name()) { Tie::Setting } else { tie };
        if !is_secret(value.sample(), self.strength, tie) {
            return None;
        }
        self.finding(value)
    }

    /// The finding for a `value` that was judged a secret, unless it only repeats the label.
    pub fn finding(&self, value: Value) -> Option<Finding> {
        if self.is_echoed_by(value.sample()) {
            return None;
        }
        Some(Finding::credential(self.kind, self.memory.range(self.text, value)))
    }

    /// `ACCESS_TOKEN = "access_token"` names a field.
    fn is_echoed_by(&self, value: &str) -> bool {
        let is_in_name = |word: &str| words(self.name()).any(|own| own.eq_ignore_ascii_case(word));
        SECRET_NOUNS.has(last_word(value))
            && value.bytes().all(is_dotted_name)
            && words(value).all(is_in_name)
    }
}
