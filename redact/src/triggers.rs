//! The words that rules start from.

use std::ops::Range;
use std::sync::LazyLock;

use crate::rules::{self, Call, Command, Strength};
use crate::search::Search;
use crate::text::{ahead, leading, trailing};

#[derive(Clone, Copy)]
pub enum Trigger {
    Label,
    Phrase(&'static str, Strength),
    Command(&'static Command),
    Call(&'static Call),
    Pipe,
    PrivateKey,
    Url,
    EscapedAtSign,
    Manifest,
    Bundler,
    TerraformResult,
    WebKey,
}

static TRIGGERS: LazyLock<Search<Trigger>> = LazyLock::new(|| {
    let mut all = vec![("://", Trigger::Url), (":\\/\\/", Trigger::Url)];
    let mut add = |words: &'static str, trigger| {
        all.extend(words.split('|').map(|word| (word, trigger)));
    };
    add("%40", Trigger::EscapedAtSign);
    add("kind: secret|kind: \"secret|kind: 'secret", Trigger::Manifest);
    add("bundle_", Trigger::Bundler);
    add("\"result\":", Trigger::TerraformResult);
    add("\"kty\"", Trigger::WebKey);
    add(rules::LABEL_STEMS, Trigger::Label);
    add(rules::PRIVATE_KEY_MARKS, Trigger::PrivateKey);
    add(rules::PASSWORD_READERS, Trigger::Pipe);
    rules::PHRASES.iter().for_each(|row| add(row.0, Trigger::Phrase(row.1, row.2)));
    rules::COMMANDS.iter().for_each(|row| add(row.programs, Trigger::Command(row)));
    rules::CALLS.iter().for_each(|row| add(row.names, Trigger::Call(row)));
    Search::new(all)
});

/// In the order of their starts.
pub fn find(text: &str) -> impl Iterator<Item = (Range<usize>, Trigger)> {
    TRIGGERS.find(text)
}

/// Whether more than the rest of their names, a few signs and a very short word part the two.
pub fn has_room(text: &str, word: &Range<usize>, next: &Range<usize>) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic();
    let Some(mut gap) = text.get(word.end..next.start) else { return false };
    if gap.len() > 16 {
        return true;
    }
    if is_letter(text.as_bytes()[word.end - 1]) {
        gap = &gap[leading(ahead(gap, 0, 5), is_letter).len()..];
        if gap.starts_with(|c: char| c.is_ascii_digit()) {
            return true;
        }
    }
    if let Some(rest) = gap.strip_suffix('_') {
        gap = &rest[..rest.len() - trailing(rest, is_letter).len()];
    }
    gap.trim_matches([' ', '\n', '\r', '\t', ',', '=', ':', '"', '(', '|']).len() > 2
}
