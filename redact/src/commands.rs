//! Passwords that are known by their place in a command line or a call.

use std::ops::Range;

use crate::Finding;
use crate::judge::{Tie, is_secret};
use crate::rules::{Call, Command, Flag, Strength};
use crate::sets::Marks;
use crate::text::*;
use crate::value::{self, opening};

/// How much of a command or a call is read.
const REACH: usize = 400;
const MOST_WORDS: usize = 24;

/// The password of the `command` whose program is named at `name`.
pub fn flag(text: &str, name: Range<usize>, command: &Command) -> Option<Finding> {
    if !starts_word(text, name.start) || !text[name.end..].starts_with(' ') {
        return None;
    }
    let value = flag_value(ahead(text, name.end, REACH), command)?;
    let quoted = value::string(text, value);
    let mut value = quoted.map_or(value, |quoted| quoted.text);
    if let Flag::Pair(separator) = command.form {
        value = match value.split_once(separator)? {
            (key, "") => return password(text, key, Strength::Key),
            (_, password) => unquoted(password),
        };
    }
    // In `docker run --name mysql -p3306:3306` the flag is Docker's.
    if value.contains(':') && value.split([':', '.']).all(is_digits) {
        return None;
    }
    password(text, value, Strength::Password)
}

/// The word of `line`, or the end of one, that stands where `command` takes its password.
fn flag_value<'a>(line: &'a str, command: &Command) -> Option<&'a str> {
    let mut words = shell_words(line).take(MOST_WORDS);
    loop {
        let word = words.next()?;
        let Some(glued) = command.flags.iter().find_map(|flag| past_flag(word, flag)) else {
            continue;
        };
        match command.form {
            Flag::Glued if glued.is_empty() => {}
            Flag::First if word.starts_with('-') => {}
            Flag::First => return Some(word),
            Flag::Last => return words.filter(|word| !word.starts_with(['/', '-'])).last(),
            _ if glued.is_empty() => return words.next().filter(|next| !next.starts_with('-')),
            _ => return Some(glued),
        }
    }
}

/// If `word` is `flag`: the value that is glued to it, or nothing.
fn past_flag<'a>(word: &'a str, flag: &str) -> Option<&'a str> {
    if !opens(word, flag) {
        return None;
    }
    let glued = &word[flag.len()..];
    let is_short = flag.len() <= 2 || flag.ends_with(':');
    match glued.strip_prefix('=') {
        Some(value) => Some(value),
        None if is_short || glued.is_empty() => Some(glued),
        None => None,
    }
}

/// What `echo` hands to the program at `reader`.
pub fn piped(text: &str, reader: usize) -> Option<Finding> {
    let (source, _) = line_behind(text, reader, REACH / 2).rsplit_once('|')?;
    static PRINTERS: Marks = Marks::new(&["echo ", "printf "]);
    let (_, echoed) = PRINTERS.cut_last(source)?;
    let value = unquoted(shell_words(echoed).last()?);
    let pair = value.split_once(':').filter(|_| text[reader..].starts_with("chpasswd"));
    password(text, pair.map_or(value, |(_, password)| password), Strength::Password)
}

/// The password among the arguments of the `call` that opens at the end of `name`.
pub fn argument(text: &str, name: Range<usize>, call: &Call) -> Option<Finding> {
    if ends_folded(&text[..name.start], "get_") {
        return None;
    }
    let mut arguments = value::arguments(ahead(text, name.end, REACH)).peekable();
    // After a whole object of credentials comes something else.
    let first = arguments.peek()?;
    if first.ends_with(')') && first.contains(',') {
        return None;
    }
    let argument = arguments.nth(call.place - 1)?;
    let literal = value::string(text, argument)?;
    password(text, literal.text, call.strength)
}

fn password(text: &str, value: &str, strength: Strength) -> Option<Finding> {
    is_secret(value, strength, Tie::Literal)
        .then(|| Finding::credential("password", span(text, value)))
}

/// The words of one shell command, quotes included. A backslash carries it to the next line.
fn shell_words(mut rest: &str) -> impl Iterator<Item = &str> {
    static GAPS: Marks = Marks::new(&[" ", "\t", "\\\n", "\\\r\n"]);
    std::iter::from_fn(move || {
        while let Some(tail) = GAPS.strip(rest) {
            rest = tail;
        }
        let (word, tail) = rest.split_at(shell_word_length(rest));
        rest = if word.ends_with(';') { "" } else { tail };
        match word.trim_end_matches([';']) {
            "" | "|" | "&&" | "||" | ">" | "<" => None,
            word => Some(word),
        }
    })
}

fn shell_word_length(rest: &str) -> usize {
    let mut at = 0;
    loop {
        at += leading(&rest[at..], is_unquoted).len();
        let Some(next) = rest[at..].chars().next() else { return at };
        at += match next {
            '"' | '\'' => match cut_line(&rest[at + 1..], REACH, next as u8) {
                Some((inside, _)) => inside.len() + 2,
                None => return at,
            },
            _ if next == '`' || is_wide(next) || next.is_whitespace() => return at,
            _ => next.len_utf8(),
        };
    }
}

fn unquoted(word: &str) -> &str {
    opening(word).and_then(|(inside, closer)| inside.strip_suffix(closer)).unwrap_or(word)
}
