//! Passwords that are known by their place in a command line or a call.

use std::ops::Range;

use crate::Finding;
use crate::judge::{Tie, is_secret};
use crate::rules::{Call, Command, Flag, Strength};
use crate::text::*;
use crate::value::{self, opening};

/// How much of a command or a call is read.
const REACH: usize = 400;

/// The password of the `command` whose program is named at `name`.
pub fn flag(text: &str, name: Range<usize>, command: &Command) -> Option<Finding> {
    if !starts_word(text, name.start) || !text[name.end..].starts_with(' ') {
        return None;
    }
    // In `docker run --name mysql -p3306:3306` the flag is Docker's.
    let is_ports = |value: &str| value.contains(':') && value.split([':', '.']).all(is_digits);
    let mut arguments = arguments(ahead(text, name.end, REACH)).take(24);
    let value = loop {
        let argument = arguments.next()?;
        let flag = command.flags.iter().find_map(|flag| {
            let glued = argument.strip_prefix(flag)?;
            let is_short = flag.len() <= 2 || flag.ends_with(':');
            glued.strip_prefix('=').or((is_short || glued.is_empty()).then_some(glued))
        });
        match (flag, command.form) {
            (None, _) | (Some(""), Flag::Glued) => {}
            (Some(_), Flag::First) if argument.starts_with('-') => {}
            (Some(_), Flag::First) => break argument,
            (Some(_), Flag::Last) => {
                break arguments.filter(|word| !word.starts_with(['/', '-'])).last()?;
            }
            (Some(""), _) => break arguments.next().filter(|next| !next.starts_with('-'))?,
            (Some(glued), _) => break glued,
        }
    };
    let quoted = value::string(text, value);
    let mut value = quoted.map_or(value, |quoted| quoted.text);
    if let Flag::Pair(separator) = command.form {
        value = match value.split_once(separator)? {
            (key, "") => return password(text, key, Strength::Key),
            (_, password) => unquoted(password),
        };
    }
    password(text, value, Strength::Password).filter(|_| !is_ports(value))
}

/// What `echo` hands to the program at `reader`.
pub fn piped(text: &str, reader: usize) -> Option<Finding> {
    let (source, _) = line_behind(text, reader, REACH / 2).rsplit_once('|')?;
    let (_, echoed) = source.rsplit_once("echo ").or(source.rsplit_once("printf "))?;
    let value = unquoted(arguments(echoed).last()?);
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
    arguments.peek().filter(|first| !(first.ends_with(')') && first.contains(',')))?;
    let argument = arguments.nth(call.place - 1)?;
    let literal = value::string(text, argument)?;
    password(text, literal.text, call.strength)
}

fn password(text: &str, value: &str, strength: Strength) -> Option<Finding> {
    is_secret(value, strength, Tie::Literal)
        .then(|| Finding::credential("password", span(text, value)))
}

/// The words of one shell command, quotes included. A backslash carries it to the next line.
fn arguments(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        while let Some(tail) =
            [" ", "\t", "\\\n", "\\\r\n"].iter().find_map(|gap| rest.strip_prefix(gap))
        {
            rest = tail;
        }
        let mut quote = None;
        let end = rest.char_indices().find(|&(at, c)| {
            match quote {
                Some(open) if c == open => quote = None,
                Some(_) => {}
                None if "\"'".contains(c) && line_ahead(rest, at + 1, REACH).contains(c) => {
                    quote = Some(c)
                }
                None => return c.is_whitespace() || is_wide(c) || "`\"'".contains(c),
            }
            false
        });
        let word;
        (word, rest) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        if word.ends_with(';') {
            rest = "";
        }
        Some(word.trim_end_matches(';'))
            .filter(|word| !["", "|", "&&", "||", ">", "<"].contains(word))
    })
}

fn unquoted(word: &str) -> &str {
    opening(word).and_then(|(inside, closer)| inside.strip_suffix(closer)).unwrap_or(word)
}
