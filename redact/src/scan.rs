//! One pass over a text: finds the words that rules start from, and calls their readers.

use std::ops::Range;
use std::sync::LazyLock;

use crate::labelled::{self, Labels};
use crate::rules::{self, Call, Command, Strength};
use crate::search::Search;
use crate::{Finding, MASK, addresses, alone, commands, known, numbers, private_keys, tokens};

#[derive(Clone, Copy)]
enum Trigger {
    Label,
    Phrase(&'static str, Strength),
    Command(&'static Command),
    Call(&'static Call),
    Pipe,
    PrivateKey,
    Url,
    EscapedAtSign,
    Manifest,
    TerraformResult,
    WebKey,
}

static TRIGGERS: LazyLock<Search<Trigger>> = LazyLock::new(|| {
    let mut all = vec![("://", Trigger::Url), (":\\/\\/", Trigger::Url)];
    let mut add = |words: &'static str, trigger| {
        all.extend(words.split('|').map(|word| (word, trigger)));
    };
    add("%40", Trigger::EscapedAtSign);
    add("kind: secret", Trigger::Manifest);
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

/// The findings of every rule, sorted and disjoint. The most exact rules go first, to name the kind.
pub fn scan(text: &str, known: &[&str]) -> Vec<Finding> {
    let mut found = Vec::new();
    tokens::find(text, &mut found);
    known::find(text, known, &mut found);

    let mut labels = Labels::default();
    // Where the last finding, manifest and web key ended: nothing inside them is read twice.
    let (mut covered, mut manifest_end, mut web_key_end) = (0..0, 0, 0);
    let mut accounts = Vec::new();
    TRIGGERS.each(text, |word, trigger| {
        let count = found.len();
        match trigger {
            _ if covered.contains(&word.start) => {}
            Trigger::Label => labels.at_stem(text, word, &mut found),
            Trigger::Phrase(kind, strength) => {
                labels.at_phrase(text, word, (kind, strength), &mut found);
            }
            Trigger::Command(command) => found.extend(commands::flag(text, word, command)),
            Trigger::Call(call) => found.extend(commands::argument(text, word, call)),
            Trigger::Pipe => found.extend(commands::piped(text, word.start)),
            Trigger::PrivateKey => found.extend(private_keys::block(text, word)),
            Trigger::Url => accounts.extend(addresses::url(text, word, &mut found)),
            Trigger::EscapedAtSign
                if accounts
                    .last()
                    .is_some_and(|last: &Range<usize>| last.contains(&word.start)) => {}
            Trigger::EscapedAtSign => found.extend(addresses::at_sign(text, word)),
            Trigger::TerraformResult => found.extend(labelled::terraform_result(text, word)),
            Trigger::WebKey if word.start < web_key_end => {}
            Trigger::WebKey => {
                web_key_end = private_keys::web_key(text, web_key_end, word, &mut found)
            }
            Trigger::Manifest if word.start < manifest_end => {}
            Trigger::Manifest => {
                manifest_end = labelled::manifest(text, manifest_end, word, &mut found);
            }
        }
        if let Some(first) = found.get(count) {
            covered = first.range.clone();
        }
    });
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        let next = accounts.partition_point(|account| account.end <= at);
        if !accounts.get(next).is_some_and(|account| account.contains(&at)) {
            found.extend(addresses::at_sign(text, at..at + 1));
        }
    }
    numbers::find(text, &mut found);
    found.retain(|finding| !is_in_mask(text, finding));
    let mut found = crate::disjoint(found);
    found.extend(alone::find(text, &found));
    crate::disjoint(found)
}

fn is_in_mask(text: &str, Finding { range, .. }: &Finding) -> bool {
    (range.end.saturating_sub(MASK.len())..=range.start)
        .any(|start| text.as_bytes()[start..].starts_with(MASK.as_bytes()))
}
