//! One pass over a text: calls each rule's reader where its trigger stands.

use std::ops::Range;

use crate::known::Known;
use crate::labelled::{self, Labels};
use crate::triggers::{self, Place, Trigger};
use crate::{Finding, MASK, addresses, alone, commands, numbers, private_keys, tokens, unseen};

/// After this many triggers with no secret and no room for one between them, the text is a list of
/// such words. Each of them would read its neighbours again, so only the last few are read.
const LIST: usize = 16;

/// The findings of every rule, sorted and disjoint.
pub fn scan(text: &str, known: &Known) -> Vec<Finding> {
    let mut found = unseen::find(text, |bare| as_written(bare, known));
    found.extend(as_written(text, known));
    crate::disjoint(found)
}

/// The most exact rules go first, to name the kind.
fn as_written(text: &str, known: &Known) -> Vec<Finding> {
    let mut found = Vec::new();
    tokens::find(text, &mut found);
    known.find(text, &mut found);
    let accounts = read_triggers(text, &mut found);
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
    found
}

/// Gives the parts of URLs that name an account, whose `@` is no e-mail address's.
fn read_triggers(text: &str, found: &mut Vec<Finding>) -> Vec<Range<usize>> {
    let mut labels = Labels::default();
    // Where the last finding, manifest and web key ended: nothing inside them is read twice.
    let (mut covered, mut manifest_end, mut web_key_end) = (0..0, 0, 0);
    let mut accounts: Vec<Range<usize>> = Vec::new();
    let mut listed = 0;
    for Place { word, trigger, is_listed } in triggers::find(text) {
        listed = if is_listed { listed + 1 } else { 0 };
        if listed > LIST || covered.contains(&word.start) {
            continue;
        }
        let count = found.len();
        match trigger {
            Trigger::Label => labels.at_stem(text, word, found),
            Trigger::Phrase(kind, strength) => labels.at_label(text, word, (kind, strength), found),
            Trigger::Command(command) => found.extend(commands::flag(text, word, command)),
            Trigger::Call(call) => found.extend(commands::argument(text, word, call)),
            Trigger::Pipe => found.extend(commands::piped(text, word.start)),
            Trigger::PrivateKey => found.extend(private_keys::block(text, word)),
            Trigger::Url => accounts.extend(addresses::url(text, word, found)),
            Trigger::EscapedAtSign => {
                if !accounts.last().is_some_and(|last| last.contains(&word.start)) {
                    found.extend(addresses::at_sign(text, word));
                }
            }
            Trigger::Bundler => found.extend(labelled::bundler_login(text, word)),
            Trigger::TerraformResult => found.extend(labelled::terraform_result(text, word)),
            Trigger::WebKey if word.start < web_key_end => {}
            Trigger::WebKey => web_key_end = private_keys::web_key(text, web_key_end, word, found),
            Trigger::Manifest if word.start < manifest_end => {}
            Trigger::Manifest => manifest_end = labelled::manifest(text, manifest_end, word, found),
        }
        if let Some(first) = found.get(count) {
            (covered, listed) = (first.range.clone(), 0);
        }
    }
    accounts
}

fn is_in_mask(text: &str, Finding { range, .. }: &Finding) -> bool {
    (range.end.saturating_sub(MASK.len())..=range.start)
        .any(|start| text.as_bytes()[start..].starts_with(MASK.as_bytes()))
}
