//! One pass over a text: finds the words that rules start from, and calls their readers.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::labelled::{self, Labels};
use crate::rules::{self, Call, Command, Strength};
use crate::{Finding, MASK, addresses, commands, known, numbers, private_keys, tokens};

#[derive(Clone, Copy)]
enum Trigger {
    Label,
    Phrase(&'static str, Strength),
    Command(&'static Command),
    Call(&'static Call),
    Pipe,
    PrivateKey,
    Url,
    AtSign,
    Manifest,
}

static TRIGGERS: LazyLock<(AhoCorasick, Vec<Trigger>)> = LazyLock::new(|| {
    let mut all = vec![("://", Trigger::Url), (":\\/\\/", Trigger::Url), ("@", Trigger::AtSign)];
    let mut add = |words: &'static str, trigger| {
        all.extend(words.split('|').map(|word| (word, trigger)));
    };
    add("kind: secret", Trigger::Manifest);
    add(rules::LABEL_STEMS, Trigger::Label);
    add(rules::PRIVATE_KEY_MARKS, Trigger::PrivateKey);
    add(rules::PASSWORD_READERS, Trigger::Pipe);
    rules::PHRASES.iter().for_each(|row| add(row.0, Trigger::Phrase(row.1, row.2)));
    rules::COMMANDS.iter().for_each(|row| add(row.programs, Trigger::Command(row)));
    rules::CALLS.iter().for_each(|row| add(row.names, Trigger::Call(row)));
    let (words, triggers): (Vec<_>, _) = all.into_iter().unzip();
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .prefilter(false)
        .build(words)
        .expect("a few hundred short words fit any automaton");
    (searcher, triggers)
});

/// The findings of every rule, sorted and disjoint. The most exact rules go first, to name the kind.
pub fn scan(text: &str, known: &[&str]) -> Vec<Finding> {
    let mut found = Vec::new();
    tokens::find(text, &mut found);
    known::find(text, known, &mut found);

    let (searcher, triggers) = &*TRIGGERS;
    let mut labels = Labels::default();
    // Where the last finding, address and manifest ended: nothing inside them is read twice.
    let (mut covered, mut authority_end, mut manifest_end) = (0..0, 0, 0);
    for hit in searcher.find_overlapping_iter(text) {
        let (word, count) = (hit.range(), found.len());
        if covered.contains(&word.start) {
            continue;
        }
        match triggers[hit.pattern()] {
            Trigger::Label => labels.at_stem(text, word, &mut found),
            Trigger::Phrase(kind, strength) => {
                labels.at_phrase(text, word, (kind, strength), &mut found);
            }
            Trigger::Command(command) => found.extend(commands::flag(text, word, command)),
            Trigger::Call(call) => found.extend(commands::argument(text, word, call)),
            Trigger::Pipe => found.extend(commands::piped(text, word.start)),
            Trigger::PrivateKey => found.extend(private_keys::block(text, word)),
            Trigger::Url => authority_end = addresses::url(text, word, &mut found),
            Trigger::AtSign if word.start >= authority_end => {
                found.extend(addresses::at_sign(text, word.start));
            }
            Trigger::Manifest if word.start >= manifest_end => {
                manifest_end = labelled::manifest(text, manifest_end, word, &mut found);
            }
            Trigger::AtSign | Trigger::Manifest => {}
        }
        if let Some(first) = found.get(count) {
            covered = first.range.clone();
        }
    }
    numbers::find(text, &mut found);
    found.retain(|finding| !is_in_mask(text, finding));
    crate::disjoint(found)
}

fn is_in_mask(text: &str, Finding { range, .. }: &Finding) -> bool {
    (range.end.saturating_sub(MASK.len())..=range.start)
        .any(|start| text.as_bytes()[start..].starts_with(MASK.as_bytes()))
}
