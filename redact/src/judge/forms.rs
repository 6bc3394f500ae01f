//! The forms that secrets have, from a chosen word to a generated key.

use super::{Tie, is_identifier, is_secret};
use crate::randomness::{is_hex, is_key_like, is_random, is_scrambled, is_uuid, oddness};
use crate::rules::*;
use crate::text::*;

/// Whether a literal under a strong label could have been chosen as the secret.
pub fn is_chosen(value: &str) -> bool {
    if value.contains(' ') {
        return is_passphrase(value);
    }
    if value.chars().any(is_wide) {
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
    let is_message =
        value.ends_with([':', '.', '?', ' ']) || words(value).any(|word| MESSAGE_WORDS.has(word));
    value == "secret"
        || (value.trim_start().contains(' ')
            && value.len() <= 80
            && value.is_ascii()
            && !is_message)
}

/// What a password generator gives, and an id, a digest or a regular expression is not.
pub fn is_password_like(value: &str) -> bool {
    !is_token(value) && is_scrambled(value) && !value.contains(['\\', '"'])
}

/// `SuperSecretPassword`, which no variable is called.
pub fn is_boast(value: &str) -> bool {
    value.bytes().all(is_name)
        && words(value)
            .zip(words(value).skip(1))
            .any(|(first, next)| BOASTS.has(first) && next.eq_ignore_ascii_case("secret"))
        && !words(value).any(|word| PLACEHOLDERS.has(word))
}

/// Several words that are a secret, and not a message about one.
pub fn is_passphrase(value: &str) -> bool {
    let parts: Vec<&str> = value.split(' ').collect();
    let is_message = words(value).any(|word| MESSAGE_WORDS.has(word));
    let is_plain = |part: &&str| {
        // Two words with capitals are more often a caption.
        let capitals = usize::from(parts.len() > 2);
        part.len() >= 3
            && part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.bytes().skip(capitals).all(|byte| byte.is_ascii_lowercase())
            && !SENTENCE_WORDS.has(part)
    };
    let is_odd = |part: &&str| is_digits(part) || (has_digit(part) && is_mixed(part));
    let is_phrase = parts.iter().all(is_plain) && !parts.iter().all(|part| NOT_VALUES.has(part));
    (2..=8).contains(&parts.len())
        && !is_message
        && !parts[0].is_empty()
        && !value.contains(|c| is_wide(c) || "()[]{}<>|,:".contains(c))
        && (is_phrase || parts.iter().any(is_odd))
}

/// One ordinary word that no sentence or program would have in a password's place.
pub fn is_plain_password(value: &str) -> bool {
    const ENDINGS: [&str; 12] =
        ["ed", "ing", "ly", "ble", "ive", "al", "ent", "ous", "ful", "less", "tion", "ory"];
    let is_run_together = || {
        value.starts_with(char::is_uppercase)
            && value.bytes().all(is_alphanumeric)
            && words(value).count() >= 3
            && !words(value).any(|word| NOT_VALUES.has(word) || SECRET_NOUNS.has(word))
    };
    // Fewer dots, or a last word such as `password`, make it a member of an object.
    let is_dotted = value.matches('.').count() >= 2
        && !words(value).last().is_some_and(|word| SECRET_NOUNS.has(word));
    let joint = if is_dotted { b'.' } else { b'-' };
    value.len() >= 5
        && value.starts_with(|c: char| c.is_ascii_alphabetic())
        && (value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || byte == joint)
            || is_run_together())
        && (value.len() > 14 || !ENDINGS.iter().any(|ending| value.ends_with(ending)))
        && !value.split('-').any(|word| NOT_VALUES.has(word) && value.matches('-').count() < 2)
        && is_secret(value, Strength::Password, Tie::Literal)
}

/// Letters with digits or signs, other than the signs that join words.
pub fn is_mixed(value: &str) -> bool {
    let inner = value.trim_end_matches(['?', ':', '.']);
    let has_sign = inner.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+', '=', '~', '?']);
    value.len() >= 4
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && (has_digit(value) || has_sign)
        && !value.contains(' ')
        && !is_technical(value)
}

/// Mixed, and too long or too irregular to be a word with a mark after it.
pub fn is_invented(value: &str) -> bool {
    let letters = value.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    value.len() >= 6
        && is_mixed(value)
        && (has_digit(value) || letters.contains(['@', '$', '#', '!']))
}

/// What a password policy asks for: both cases, a digit and a sign.
pub fn is_strong(value: &str) -> bool {
    value.len() >= 8
        && has_lowercase(value)
        && has_uppercase(value)
        && has_digit(value)
        && value.contains(['!', '@', '#', '$', '%', '^', '&', '*'])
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
    value.bytes().all(|byte| is_name(byte) || b"+/=.%~".contains(&byte))
}

/// A UUID or a long generated run, after at most a short prefix or an id, as in `12/34:ab-<hex>`.
pub fn is_long_key(value: &str) -> bool {
    let is_key = |part: &str| is_generated(part, 16) && has_long_run(part);
    let last = value.rsplit(':').next().unwrap_or(value);
    let is_body = |run: &str| run.len() >= 20 && run.len() + 12 >= last.len() && is_key(run);
    value.split(':').all(is_token)
        && (is_uuid(last) || is_key(value) || between_signs(last).any(is_body))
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
    let value = value
        .split_once(':')
        .filter(|(user, _)| user.bytes().all(is_name))
        .map_or(value, |pair| pair.1);
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_irregular = digits >= 3 || oddness(value) >= 42;
    let is_named = is_identifier(value)
        && !(digits >= 3 && value.ends_with(char::is_numeric) && !value.contains('-'));
    is_strong(value) || (is_invented(value) && is_token(value) && is_irregular && !is_named)
}

/// A name such as `AES-256-GCM`, a version, a date or an amount.
pub fn is_technical(value: &str) -> bool {
    let is_term = |word| if is_digits(word) { word.len() <= 5 } else { TECHNICAL_TERMS.has(word) };
    let whole = value.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    value.len() <= 28
        && !is_digits(value)
        && value.bytes().all(|byte| is_name(byte) || b"./:+#".contains(&byte))
        && words(value).filter(|word| is_digits(word)).all(is_term)
        && whole.clone().all(is_term)
        && (whole.clone().any(|word| word.len() > 1) || whole.count() <= 2)
}
