//! Walks the sentence that a label opens, in English or Chinese, and says where each word stands.

use super::label::{Label, REACH};
use crate::judge::{Tie, is_password_like, is_secret};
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

/// What a sentence has at one place, whichever label it is read for.
#[derive(Clone, Copy)]
pub struct Word {
    /// With its quote or its emphasis.
    pub start: usize,
    /// Where it starts and ends without them.
    inside: (usize, usize),
    is_quoted: bool,
    /// Where the sentence goes on.
    next: usize,
    ending: Ending,
    /// Whether a value follows it, as one follows `is`.
    is_link: bool,
    /// Whether the sentence is no longer on its way to a label's value.
    turns_away: bool,
    /// Whether it is a secret anywhere near a password's label, which is the least that any asks.
    pub stands_out: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    None,
    Sentence,
    /// What the sentence announced may stand on the next line.
    SentenceAndLine,
}

/// Calls `visit` with each of the words after `label`.
pub fn walk(label: &Label, mut visit: impl FnMut(&Word, Place)) {
    let (text, name) = (label.text, label.name());
    let mut rest = label.after;
    if !rest.starts_with("'s ") {
        rest = rest.trim_start_matches(['*', '`', '"', '\'']);
    }
    let is_apart = rest
        .starts_with(|c: char| c.is_whitespace() || is_wide(c) || matches!(c, ':' | ',' | '\''));
    if !is_apart && name.is_ascii() && !name.ends_with('=') {
        return;
    }
    let end = span(text, label.after).end;
    let mut read_words = label.memory.words.borrow_mut();
    let (mut place, mut is_repeated) = (Place::Next, false);
    for _ in 0..WORDS {
        rest = skip_blanks(rest);
        if rest.starts_with(['\r', '\n', '`']) && (place != Place::Next || is_heading(label)) {
            let below = past_fence(rest);
            if is_alone(below) {
                rest = below;
            }
        }
        if rest.is_empty() {
            break;
        }
        let Some(word) = read_words.get(text, offset(text, rest)) else { break };
        // The rest is read from the label that is said again, but for `password for the password app`.
        if word.value(text).text == name {
            if is_repeated || matches!(place, Place::Linked | Place::Later) {
                break;
            }
            is_repeated = true;
        }
        visit(word, place);
        rest = &text[word.next.min(end)..end];
        place = match word.ending {
            Ending::None => place_after(label, place, word),
            Ending::Sentence => break,
            Ending::SentenceAndLine => Place::Later,
        };
    }
}

impl Word {
    pub fn read(text: &str, start: usize) -> Option<Word> {
        let (value, tail) = next_word(text, ahead(text, start, REACH + 2))?;
        let (word, inside) = (value.text, span(text, value.text));
        let (ending, tail) = match tail.strip_prefix('.') {
            Some(below) if below.starts_with(['\r', '\n']) => (Ending::SentenceAndLine, below),
            _ if ends_sentence(word, tail) => (Ending::Sentence, tail),
            _ => (Ending::None, tail),
        };
        Some(Word {
            start,
            inside: (inside.start, inside.end),
            is_quoted: value.is_quoted,
            next: offset(text, tail),
            ending,
            is_link: LINKS.has(word)
                || matches!(word, ":" | "=" | "->" | "→")
                || word.ends_with(is_chinese_link),
            turns_away: turns_away(word),
            stands_out: word.len() >= 8 && is_secret(value.sample(), Strength::Password, Tie::Near),
        })
    }

    #[inline]
    pub fn value<'a>(&self, text: &'a str) -> Value<'a> {
        Value { text: &text[self.inside.0..self.inside.1], is_quoted: self.is_quoted }
    }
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

fn place_after(label: &Label, place: Place, read: &Word) -> Place {
    if matches!(place, Place::Linked | Place::Later) {
        return if read.is_link { Place::Linked } else { Place::Later };
    }
    let word = read.value(label.text).text;
    let is_link = read.is_link
        || (place == Place::Next && word.chars().all(|c| matches!(c, '-' | '–' | '—')));
    match place {
        Place::Next if word == "|" || (word == "," && label.strength == Strength::Secret) => place,
        Place::Next if word == "to" && !is_changed(label) => Place::Topic,
        Place::Given if is_link || FILLERS.has(word) => Place::Given,
        Place::Next | Place::Topic if is_link && !read.turns_away => Place::Given,
        Place::Topic if !read.turns_away => Place::Topic,
        Place::Next if !read.turns_away && opens_topic(word) => Place::Topic,
        _ if is_link => Place::Linked,
        _ => Place::Later,
    }
}

fn opens_topic(word: &str) -> bool {
    !word.is_ascii() || word == "(" || CONTINUATIONS.has(word)
}

fn is_chinese_link(c: char) -> bool {
    matches!(c, '】' | '是' | '为' | '為' | '成' | '：' | '了' | '用' | 'は' | '＝')
}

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

/// Whether the line that opens `below` holds one word, and not a field or a sentence.
fn is_alone(below: &str) -> bool {
    let word = leading(ahead(below, 0, value::SAMPLE), |byte| byte.is_ascii_graphic());
    if below[word.len()..].starts_with(['\r', '\n']) {
        return !word.ends_with(':');
    }
    let line = line_ahead(below, 0, value::SAMPLE).trim_end();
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
    let length = span(text, word.text).end - offset(text, rest);
    let tail = &rest[length.min(rest.len())..];
    Some((word, tail.trim_start_matches(['"', '\'', '`', '*', '”', '’', '」', '】'])))
}

/// `change the password to …`, and not `send the password to …`.
fn is_changed(label: &Label) -> bool {
    static VERBS: [&str; 6] = ["set", "chang", "reset", "updat", "rotat", "switch"];
    words(label.before).any(|word| VERBS.iter().any(|verb| strip_folded(word, verb).is_some()))
}
