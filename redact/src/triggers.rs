//! The words that rules start from.

use std::ops::Range;
use std::sync::LazyLock;

use crate::rules::{self, Call, Command, Strength};
use crate::search::Search;
use crate::text::{leading, trailing};
use crate::value;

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

pub struct Place {
    pub word: Range<usize>,
    pub trigger: Trigger,
    /// Whether the next few follow it with no room for a value between any two.
    pub is_listed: bool,
}

/// In the order of their starts.
pub fn find(text: &str) -> Vec<Place> {
    // More than one, since a value can hold a trigger itself: `password=secret_key1`.
    const FEW: usize = 3;
    let place = |(word, trigger)| Place { word, trigger, is_listed: false };
    let mut places = Vec::from_iter(TRIGGERS.find(text).map(place));
    let mut followers = 0;
    for next in (1..places.len()).rev() {
        let is_close = !has_room(text, &places[next - 1].word, &places[next].word);
        followers = if is_close { followers + 1 } else { 0 };
        places[next - 1].is_listed = followers >= FEW;
    }
    places
}

/// Whether a value could both start and end between the two.
fn has_room(text: &str, word: &Range<usize>, next: &Range<usize>) -> bool {
    let Some(gap) = text.get(word.end..next.start) else { return false };
    if gap.len() > 16 {
        return true;
    }
    let is_letter = |byte: u8| byte.is_ascii_alphabetic();
    // What is left without the rest of the two names, which is `, ` of `password, api_key`.
    let mut inside = gap;
    if is_letter(text.as_bytes()[word.end - 1]) {
        inside = &inside[leading(inside, is_letter).len()..];
    }
    if let Some(rest) = inside.strip_suffix('_') {
        inside = &rest[..rest.len() - trailing(rest, is_letter).len()];
    }
    let inside = inside.trim_matches([' ', '\n', '\r', '\t', ',', '=', ':', '"', '(', '|']);
    (inside.len() > 2 || gap.starts_with(char::is_numeric))
        && value::end(&text[word.end..], gap.len()).is_some()
}
