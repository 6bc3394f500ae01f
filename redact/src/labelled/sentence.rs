//! Walks the sentence that a label opens, in English or Chinese, and says where each word stands.

use super::label::Label;
use crate::judge::is_password_like;
use crate::rules::{CHINESE_TOPICS, CONTINUATIONS, FILLERS, LINKS, Strength};
use crate::text::*;
use crate::value::{self, Value, past_fence};

/// How many words beside a label are looked at.
pub const WORDS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// `password ▮`
    Next,
    /// `the password for ▮`
    Topic,
    /// `the password for staging is ▮`
    Given,
    /// `the password expired, and the new one is ▮`
    Linked,
    Later,
}

pub fn words_after<'a>(label: &Label<'a>) -> Vec<(Value<'a>, Place)> {
    let mut rest = label.after;
    if !rest.starts_with("'s ") {
        rest = rest.trim_start_matches(['*', '`', '"', '\'']);
    }
    let is_apart = rest
        .starts_with(|c: char| c.is_whitespace() || is_wide(c) || matches!(c, ':' | ',' | '\''));
    let (mut words, mut place) = (Vec::with_capacity(WORDS), Place::Next);
    if !is_apart && label.name().is_ascii() && !label.name().ends_with('=') {
        return words;
    }
    let is_heading = is_heading(label);
    let mut is_repeated = false;
    while words.len() < WORDS {
        rest = skip_blanks(rest);
        if (place != Place::Next || is_heading) && is_alone_below(rest) {
            rest = past_fence(rest);
        }
        let Some((word, tail)) = next_word(label.text, rest) else { break };
        // The rest is read from the label that is said again, but for `password for the password app`.
        if word.text == label.name() {
            if is_repeated || matches!(place, Place::Linked | Place::Later) {
                break;
            }
            is_repeated = true;
        }
        words.push((word, place));
        (rest, place) = match tail.strip_prefix('.') {
            // What the sentence announced may stand on the next line.
            Some(below) if below.starts_with(['\r', '\n']) => (below, Place::Later),
            _ if ends_sentence(word.text, tail) => break,
            _ => (tail, place_after(label, place, word.text)),
        };
    }
    words
}

/// `## Password` or `API key`, with the value on the line below.
fn is_heading(label: &Label) -> bool {
    let lead = label.before.trim_matches(['#', '*', ' ']);
    match label.strength {
        Strength::Password => lead.is_empty(),
        Strength::Secret => lead.bytes().all(is_alphanumeric),
        _ => false,
    }
}

fn place_after(label: &Label, place: Place, word: &str) -> Place {
    let is_link = LINKS.has(word)
        || matches!(word, ":" | "=" | "->" | "→")
        || (place == Place::Next && word.chars().all(|c| matches!(c, '-' | '–' | '—')))
        || word.ends_with(is_chinese_link);
    match place {
        Place::Next if word == "|" || (word == "," && label.strength == Strength::Secret) => place,
        Place::Next if word == "to" && !is_changed(label) => Place::Topic,
        Place::Given if is_link || FILLERS.has(word) => Place::Given,
        Place::Next | Place::Topic if !turns_away(word) => {
            let goes_on = !word.is_ascii() || word == "(" || CONTINUATIONS.has(word);
            if is_link {
                Place::Given
            } else if place == Place::Topic || goes_on {
                Place::Topic
            } else {
                Place::Later
            }
        }
        _ if is_link => Place::Linked,
        _ => Place::Later,
    }
}

fn is_chinese_link(c: char) -> bool {
    matches!(c, '】' | '是' | '为' | '為' | '成' | '：' | '了' | '用' | 'は' | '＝')
}

/// Whether the sentence is no longer on its way to the label's value.
fn turns_away(word: &str) -> bool {
    if word.is_ascii() {
        return word == ",";
    }
    word.chars().count() > 8 || word.contains(['，', '、', '。']) || CHINESE_TOPICS.are_in(word)
}

fn ends_sentence(word: &str, tail: &str) -> bool {
    // Right after Chinese, such a sign is the start of a value.
    let is_stop = tail.starts_with(['.', ';']) && !word.ends_with(is_wide);
    is_stop || (!word.is_ascii() && word.trim_end_matches('。').contains(['。', '；']))
}

/// Whether the next line that is not blank holds one word, and not a field or a sentence.
fn is_alone_below(rest: &str) -> bool {
    if !rest.starts_with(['\r', '\n', '`']) {
        return false;
    }
    let line = line_ahead(past_fence(rest), 0, value::SAMPLE).trim_end();
    !line.contains(' ') && !line.ends_with(':')
}

/// The word, sign, quotation or run of Chinese that opens `rest`, and what follows it.
fn next_word<'a>(text: &'a str, rest: &'a str) -> Option<(Value<'a>, &'a str)> {
    let is_in_run = |c| is_wide(c) && !matches!(c, '“' | '‘' | '「' | '【');
    let length = match rest.chars().next()? {
        first if is_in_run(first) => rest.len() - rest.trim_start_matches(is_in_run).len(),
        ':' | ',' | '=' | '|' | '(' | ')' if value::drawn(text, rest).is_none() => 1,
        _ if rest.starts_with("'s ") => 2,
        _ => return ordinary_word(text, rest),
    };
    let (word, tail) = rest.split_at(length);
    Some((Value { text: word, is_quoted: false }, tail))
}

/// A word or a quotation without its emphasis and its colon, and what follows it.
fn ordinary_word<'a>(text: &'a str, rest: &'a str) -> Option<(Value<'a>, &'a str)> {
    // Stars that nothing closes are a password's own.
    let emphasised = rest
        .strip_prefix("**")
        .filter(|it| line_ahead(text, offset(text, it), value::SAMPLE).contains("**"));
    let mut word = value::read(text, emphasised.unwrap_or(rest))?;
    if !word.is_quoted && emphasised.is_some() {
        word.text = word.text.trim_end_matches(['*', ':']);
    } else if !word.is_quoted && word.text.ends_with(':') && !is_password_like(word.text) {
        word.text = word.text.trim_end_matches(':');
    }
    let tail = rest.get(span(text, word.text).end - offset(text, rest)..).unwrap_or("");
    Some((word, tail.trim_start_matches(['"', '\'', '`', '*', '”', '’', '」', '】'])))
}

/// `change the password to …`, and not `send the password to …`.
fn is_changed(label: &Label) -> bool {
    let verbs = ["set", "chang", "reset", "updat", "rotat", "switch"];
    words(label.before).any(|word| verbs.iter().any(|verb| strip_folded(word, verb).is_some()))
}
