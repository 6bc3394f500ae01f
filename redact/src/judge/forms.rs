//! The forms that secrets have, from a chosen word to a generated key.

use super::{Tie, is_identifier, is_secret};
use crate::randomness::{is_hex, is_key_like, is_random, is_scrambled, is_uuid, oddness};
use crate::rules::*;
use crate::sets::{Alphabet, Marks};
use crate::text::*;

/// Whether a literal under a strong label could have been chosen as the secret.
pub fn is_chosen(value: &str) -> bool {
    if value.contains(' ') {
        return is_passphrase(value);
    }
    if !value.is_ascii() && value.chars().any(is_wide) {
        return value.len() <= 24
            && has_digit(value)
            && value.bytes().filter(u8::is_ascii_alphanumeric).count() >= 4;
    }
    if is_digits(value) {
        return value.len() >= 4;
    }
    let is_constant = value.contains('_') && !has_lowercase(value) && oddness(value) < 35;
    let word = value.trim_end_matches([':', '?', '.']);
    !(NOT_VALUES.has(word) || SECRET_NOUNS.has(word) || is_constant || is_technical(value))
}

/// Words that somebody could have chosen, `secret` among them, and no message or prompt.
pub fn is_any_words(value: &str) -> bool {
    value == "secret"
        || (value.len() <= 80
            && value.trim_start().contains(' ')
            && value.is_ascii()
            && !value.ends_with([':', '.', '?', ' '])
            && !is_message(value))
}

fn is_message(value: &str) -> bool {
    words(value).any(|word| MESSAGE_WORDS.has(word))
}

/// What a password generator gives, and an id, a digest or a regular expression is not.
pub fn is_password_like(value: &str) -> bool {
    !is_token(value) && is_scrambled(value) && !value.contains('\\') && !value.contains('"')
}

/// `SuperSecretPassword`, which no variable is called.
pub fn is_boast(value: &str) -> bool {
    value.len() > "secret".len()
        && value.bytes().all(is_name)
        && words(value)
            .zip(words(value).skip(1))
            .any(|(first, next)| BOASTS.has(first) && next.eq_ignore_ascii_case("secret"))
        && !words(value).any(|word| PLACEHOLDERS.has(word))
}

/// Several words that are a secret, and not a message about one.
pub fn is_passphrase(value: &str) -> bool {
    static SYNTAX: Alphabet = Alphabet::of("()[]{}<>|,:");
    let length = count(value, b' ') + 1;
    if !(2..=8).contains(&length)
        || value.starts_with(' ')
        || SYNTAX.is_in(value)
        || value.contains(is_wide)
        || is_message(value)
    {
        return false;
    }
    // Two words with capitals are more often a caption.
    let capitals = usize::from(length > 2);
    let is_plain = |part: &str| {
        part.len() >= 3
            && part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.bytes().skip(capitals).all(|byte| byte.is_ascii_lowercase())
            && !SENTENCE_WORDS.has(part)
    };
    let is_odd = |part: &str| is_digits(part) || (has_digit(part) && is_mixed(part));
    let is_phrase =
        parts(value, b' ').all(is_plain) && !parts(value, b' ').all(|part| NOT_VALUES.has(part));
    is_phrase || parts(value, b' ').any(is_odd)
}

/// One ordinary word that no sentence or program would have in a password's place.
pub fn is_plain_password(value: &str) -> bool {
    static ENDINGS: Marks = Marks::new(&[
        "ed", "ing", "ly", "ble", "ive", "al", "ent", "ous", "ful", "less", "tion", "ory",
    ]);
    if value.len() < 5 || !value.as_bytes()[0].is_ascii_alphabetic() {
        return false;
    }
    let is_run_together = || {
        value.starts_with(char::is_uppercase)
            && value.bytes().all(is_alphanumeric)
            && words(value).count() >= 3
            && !words(value).any(|word| NOT_VALUES.has(word) || SECRET_NOUNS.has(word))
    };
    // Fewer dots, or a last word such as `password`, make it a member of an object.
    let is_dotted = count(value, b'.') >= 2 && !SECRET_NOUNS.has(last_word(value));
    let joint = if is_dotted { b'.' } else { b'-' };
    (value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || byte == joint)
        || is_run_together())
        && (value.len() > 14 || !ENDINGS.close(value))
        && (count(value, b'-') >= 2 || !parts(value, b'-').any(|word| NOT_VALUES.has(word)))
        && is_secret(value, Strength::Password, Tie::Literal)
}

/// Letters with digits or signs, other than the signs that join words.
pub fn is_mixed(value: &str) -> bool {
    static SIGNS: Alphabet = Alphabet::of("!@#$%^&*+=~?");
    value.len() >= 4
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && (has_digit(value) || SIGNS.is_in(value.trim_end_matches(['?', ':', '.'])))
        && !value.contains(' ')
        && !is_technical(value)
}

/// Mixed, and too long or too irregular to be a word with a mark after it.
pub fn is_invented(value: &str) -> bool {
    let letters = || value.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    value.len() >= 6
        && is_mixed(value)
        && (has_digit(value) || letters().contains(['@', '$', '#', '!']))
}

/// What a password policy asks for: both cases, a digit and a sign.
pub fn is_strong(value: &str) -> bool {
    static SIGNS: Alphabet = Alphabet::of("!@#$%^&*");
    value.len() >= 8
        && SIGNS.is_in(value)
        && has_lowercase(value)
        && has_uppercase(value)
        && has_digit(value)
        && !value.contains(' ')
}

pub fn is_generated(value: &str, least: usize) -> bool {
    value.len() >= least && !value.contains(' ') && is_random(value) && !is_technical(value)
}

pub fn is_number(value: &str, least: usize) -> bool {
    value.len() >= least && is_digits(value.trim_end_matches('!'))
}

/// Only the characters of hex, base64 and their URL forms.
pub fn is_token(value: &str) -> bool {
    static TOKEN: Alphabet = Alphabet::alphanumeric("_-+/=.%~");
    TOKEN.spells(value)
}

/// A UUID or a long generated run, after at most a short prefix or an id, as in `12/34:ab-<hex>`.
pub fn is_long_key(value: &str) -> bool {
    if value.len() < 16 || !parts(value, b':').all(is_token) {
        return false;
    }
    let is_key = |part: &str| has_long_run(part) && is_generated(part, 16);
    let last = trailing(value, |byte| byte != b':');
    let is_body = |run: &str| run.len() >= 20 && run.len() + 12 >= last.len() && is_key(run);
    is_uuid(last) || is_key(value) || between_signs(last).any(is_body)
}

/// A key is generated throughout, unlike `npm-linux-<hash>`.
pub fn has_long_run(value: &str) -> bool {
    is_key_like(value)
        || (value.bytes().all(is_alphanumeric)
            && !is_digits(value)
            && (is_hex(value) || oddness(value) >= 45))
}

/// Invented, and neither a name such as `Float64` nor a scrap of grammar such as `1*tchar`.
pub fn is_short_token(value: &str) -> bool {
    // Of `user:password`, the password has to show it.
    let value = match cut(value, b':') {
        Some((user, password)) if user.bytes().all(is_name) => password,
        _ => value,
    };
    if is_strong(value) {
        return true;
    }
    if !is_token(value) || !is_invented(value) {
        return false;
    }
    let has_number = count_digits(value) >= 3;
    let is_numbered = has_number && value.ends_with(char::is_numeric) && !value.contains('-');
    (has_number || oddness(value) >= 42) && (is_numbered || !is_identifier(value))
}

/// A name such as `AES-256-GCM`, a version, a date or an amount.
pub fn is_technical(value: &str) -> bool {
    static NAME: Alphabet = Alphabet::alphanumeric("_-./:+#");
    if value.len() > 28 || !NAME.spells(value) || is_digits(value) {
        return false;
    }
    let (mut terms, mut has_long_term) = (0, false);
    let mut rest = value;
    while let Some(first) = rest.bytes().next() {
        let run = match first {
            b'0'..=b'9' => leading(rest, |byte| byte.is_ascii_digit()),
            b'a'..=b'z' | b'A'..=b'Z' => leading(rest, |byte| byte.is_ascii_alphabetic()),
            _ => &rest[..1],
        };
        if first.is_ascii_alphabetic() {
            if !TECHNICAL_TERMS.has(run) {
                return false;
            }
            terms += 1;
            has_long_term |= run.len() > 1;
        } else if run.len() > 5 {
            return false;
        }
        rest = &rest[run.len()..];
    }
    has_long_term || terms <= 2
}
