//! What a name says about its value.

use std::ops::Range;

use crate::Finding;
use crate::judge::{Tie, is_secret};
use crate::rules::*;
use crate::text::*;
use crate::value::Value;

const LONGEST_NAME: usize = 64;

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
}

/// The name that holds `at`. Dots count on the right only in a property's name: not `token.len()`.
pub fn name_around(text: &str, at: usize) -> Range<usize> {
    let left = trailing(behind(text, at, LONGEST_NAME), |byte| is_name(byte) || byte == b'.');
    let right = leading(ahead(text, at, LONGEST_NAME), is_name);
    let dotted = leading(ahead(text, at, LONGEST_NAME), |byte| is_name(byte) || byte == b'.');
    let is_property =
        text[at + dotted.len()..].starts_with(['"', '\'', '=']) && !dotted.ends_with('.');
    let right = if is_property { dotted } else { right };
    let start = at - left.len();
    let escape = match text.as_bytes()[..start] {
        [.., b'\\'] if left.starts_with(['n', 'r', 't']) => 1,
        [.., b'%'] if left.len() >= 2 && left.starts_with(['2', '3']) => 2,
        _ => 0,
    };
    start + escape..at + right.len()
}

impl<'a> Label<'a> {
    pub fn new(
        text: &'a str,
        range: Range<usize>,
        kind: &'static str,
        strength: Strength,
    ) -> Label<'a> {
        let (before, after) = (line_behind(text, range.start, 64), ahead(text, range.end, 200));
        Label { text, range, kind, strength, before, after }
    }

    pub fn of_name(text: &'a str, range: Range<usize>) -> Option<Label<'a>> {
        let name = &text[range.clone()];
        // The last word that is a label, the word before it, and whether any other follows it.
        let (mut head, mut is_followed, mut previous) = (None, false, "");
        for word in words(name) {
            if let Some((glued, kind, strength)) = head_word(word) {
                let qualifier = if glued.is_empty() { previous } else { glued };
                (head, is_followed) =
                    (Some((qualifier, &word[glued.len()..], kind, strength)), false);
            } else if let Some((qualifier, _, kind, _)) = head {
                let is_secret_id = word.eq_ignore_ascii_case("id")
                    && (kind == "session"
                        || kind == "secret"
                        || qualifier.eq_ignore_ascii_case("access"));
                if DESCRIPTIVE_SUFFIXES.has(word) && !is_secret_id {
                    head = None;
                }
                is_followed |= !is_digits(word) && !NEUTRAL_SUFFIXES.has(word);
            }
            previous = word;
        }
        let (mut qualifier, word, kind, strength) = head?;
        if qualifier.is_empty() && text[..range.start].ends_with(' ') {
            qualifier = trailing(behind(text, range.start - 1, 16), is_alphanumeric);
        }
        let is_variable = name.contains('_') && !has_lowercase(name);
        let is_qualifiable =
            ["key", "token", "pass", "pw"].iter().any(|w| word.eq_ignore_ascii_case(w));
        let follows_user = || words(behind(text, range.start, 32)).any(|word| USERS.has(word));
        let strength = match strength {
            Strength::Number | Strength::Mnemonic | Strength::Login | Strength::Code
                if is_followed =>
            {
                return None;
            }
            Strength::Password | Strength::Secret if is_followed => Strength::Token,
            Strength::Password if SCREEN_QUALIFIERS.has(qualifier) && name.len() > word.len() => {
                Strength::Token
            }
            Strength::Password => strength,
            _ if HARMLESS_QUALIFIERS.has(qualifier) && kind != "phone" => return None,
            _ if is_followed && is_qualifiable && STRONG_QUALIFIERS.has(qualifier) => {
                Strength::Token
            }
            _ if is_followed => Strength::Key,
            Strength::Key
                if is_variable
                    && kind == "key"
                    && !(is_qualifiable && STRONG_QUALIFIERS.has(qualifier)) =>
            {
                Strength::Token
            }
            _ if !is_qualifiable => strength,
            _ if kind == "password"
                && (is_variable
                    || STRONG_QUALIFIERS.has(qualifier)
                    || ACCOUNTS.has(qualifier)
                    || follows_user()) =>
            {
                Strength::Password
            }
            _ if STRONG_QUALIFIERS.has(qualifier) => Strength::Secret,
            _ => strength,
        };
        let kind =
            if kind == "key" && qualifier.eq_ignore_ascii_case("api") { "api-key" } else { kind };
        Some(Label::new(text, range, kind, strength))
    }

    pub fn name(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    pub fn is_weak(&self) -> bool {
        matches!(self.strength, Strength::Key | Strength::Token)
    }

    /// The finding for `value`, if it is a secret when it is tied so to this label.
    pub fn judge(&self, value: Value, tie: Tie) -> Option<Finding> {
        let is_variable = self.name().contains('_') && !has_lowercase(self.name());
        let tie = if tie == Tie::Literal && is_variable { Tie::Setting } else { tie };
        (is_secret(value.sample(), self.strength, tie) && !self.is_echoed_by(value.sample()))
            .then(|| Finding::credential(self.kind, value.range(self.text)))
    }

    /// `ACCESS_TOKEN = "access_token"` names a field.
    fn is_echoed_by(&self, value: &str) -> bool {
        let is_in_name = |word: &str| words(self.name()).any(|own| own.eq_ignore_ascii_case(word));
        value.bytes().all(|byte| is_name(byte) || byte == b'.')
            && words(value).last().is_some_and(|word| SECRET_NOUNS.has(word))
            && words(value).all(is_in_name)
    }
}

/// If `word` is a label: what is glued before it, as in `PGPASSWORD`, its kind and its strength.
fn head_word(word: &str) -> Option<(&str, &'static str, Strength)> {
    let lookup = |word| HEADS.iter().find(|(heads, ..)| heads.has(word));
    if let Some((_, kind, strength)) = lookup(word) {
        return Some(("", kind, *strength));
    }
    let ending = ["password", "passwd", "pwd", "secret", "token", "key", "pass"]
        .into_iter()
        .find(|ending| ends_folded(word, ending))?;
    let glued = &word[..word.len() - ending.len()];
    // Not `monkey` or `bypass`.
    let is_label =
        !["key", "pass"].contains(&ending) || STRONG_QUALIFIERS.has(glued) || ACCOUNTS.has(glued);
    lookup(ending).filter(|_| is_label).map(|(_, kind, strength)| (glued, *kind, *strength))
}
