//! Decides whether a value that stands where a secret would is one.

use crate::MASK;
use crate::randomness::{is_hex, is_key_like, is_random, is_uuid, oddness};
use crate::rules::*;
use crate::text::*;

/// How surely the syntax makes the value a literal that belongs to the label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// Somewhere later in the sentence.
    Near,
    /// The next word or argument: `password hunter2`.
    Beside,
    /// Assigned, but it could be an expression: `password = hunter2`.
    Loose,
    /// A string, or a place where there are no expressions: `PASSWORD=hunter`.
    Literal,
}

pub fn is_secret(value: &str, strength: Strength, tie: Tie) -> bool {
    let fits = match (strength, tie) {
        _ if value.len() < 3 => false,
        (Strength::Code, _) => {
            tie > Tie::Near && is_digits(value) && (3..=8).contains(&value.len())
        }
        (Strength::Login | Strength::Mnemonic | Strength::Number, _) => false,
        (Strength::Password, Tie::Near) if is_strong(value) => true,
        (_, Tie::Near) => value.len() >= 20 && is_token(value) && is_key_like(value),
        (Strength::Password, Tie::Literal) => is_chosen(value),
        (Strength::Password, Tie::Loose) => {
            is_mixed(value) || is_generated(value, 8) || is_number(value, 4)
        }
        (Strength::Password, Tie::Beside) => {
            is_invented(value) || is_generated(value, 12) || is_number(value, 6)
        }
        (Strength::Secret, Tie::Literal) => value.len() >= 6 && is_chosen(value),
        (Strength::Secret | Strength::Token, Tie::Beside) => {
            is_generated(value, 16) || is_strong(value)
        }
        (Strength::Secret, _) => {
            is_invented(value) || is_generated(value, 12) || is_number(value, 8)
        }
        (Strength::Token, _) => {
            (is_invented(value) && !is_name_like(value)) || is_generated(value, 16)
        }
        (Strength::Key, _) => {
            is_token(value) && is_generated(value, 16) && !is_uuid(value) && has_long_run(value)
        }
    };
    fits && !is_placeholder(value)
        && !is_reference(value)
        && !is_location(value)
        && (tie == Tie::Literal || !is_expression(value))
}

/// A stand-in, such as `<token>`, `your-key-here`, `sk-xxxx` or `****`.
pub fn is_placeholder(value: &str) -> bool {
    let is_wrapped =
        [("<", ">"), ("[", "]"), ("{", "}"), ("(", ")"), ("__", "__"), ("&lt;", "&gt;")]
            .iter()
            .any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    let is_blanked = ["xxxxx", "XXXXX", "***", "...", "…", "•••", MASK]
        .iter()
        .any(|blank| value.contains(blank));
    let is_filler =
        value.bytes().all(|byte| b"xX0".contains(&byte) || !byte.is_ascii_alphanumeric());
    let is_worded = || oddness(value) < 35;
    // `ChangeMe123!` is somebody's password.
    let is_told = || {
        words(value).any(|word| PLACEHOLDERS.has(word))
            && !(is_mixed(value) && has_digit(value) && !value.contains(['_', '-', ' ']))
    };
    is_blanked
        || is_filler
        || (is_wrapped && !is_strong(&value[1..value.len() - 1]))
        || (is_worded() && is_told())
}

/// A variable or a format field, which is filled in later.
pub fn is_reference(value: &str) -> bool {
    let is_variable = |name: &str| {
        let path = |byte| is_name(byte) || b".:[]'\">/".contains(&byte);
        let is_worded = !has_lowercase(name) || !has_digit(name) || name.contains(['_', '.']);
        name.bytes().all(path)
            && is_worded
            && (oddness(name) < 50 || name.len() < 8 || name.contains('_'))
    };
    let is_field = || {
        value.split_once('{').and_then(|(_, rest)| rest.split_once('}')).is_some_and(|(name, _)| {
            name.bytes().all(|byte| is_name(byte) || b".:?[]'()!".contains(&byte))
                && oddness(name) < 40
        })
    };
    let is_format = value.len() <= 4 || value.starts_with("%(") || value.ends_with("%s");
    ["${", "$(", "{{", "#{", "<%", "<?", "%{"].iter().any(|open| {
        value.split_once(open).is_some_and(|(head, _)| {
            head.is_empty() || !is_strong(value) || value.ends_with(['}', ')'])
        })
    }) || value.strip_prefix(['$', '@', ':']).is_some_and(is_variable)
        || value
            .strip_prefix('%')
            .is_some_and(|name| is_format || name.strip_suffix('%').is_some_and(is_variable))
        || is_field()
}

/// A path, a URL or another pointer to where the secret is kept.
fn is_location(value: &str) -> bool {
    let scheme = leading(value, |byte| byte.is_ascii_lowercase() || byte == b'+');
    let pointer = value[scheme.len()..].strip_prefix(':');
    let is_path_like = value.bytes().all(|byte| is_name(byte) || b"./\\~: ".contains(&byte));
    let is_rooted = ["/", "./", "../", "~/", ".\\"].iter().any(|root| value.starts_with(root))
        || value.get(1..3) == Some(":\\");
    let is_file = value.rsplit_once('.').is_some_and(|(_, ending)| FILE_TYPES.has(ending));
    let has_folders = value.matches('/').count() >= 2
        && value
            .split('/')
            .filter(|part| part.len() > 2 && oddness(part) < 25 && !has_uppercase(part))
            .count()
            >= 2;
    pointer.is_some_and(|rest| rest.starts_with("//") || POINTERS.has(scheme))
        || ["sha1", "sha256", "sha384", "sha512"].iter().any(|digest| {
            strip_folded(value, digest).is_some_and(|rest| rest.starts_with([':', '-']))
        })
        || (is_path_like && (is_file || ((is_rooted || has_folders) && !is_key_like(value))))
}

/// Code that computes a value: a call, an index, a path of names, or a name with a sigil.
pub fn is_expression(value: &str) -> bool {
    let body = value
        .trim_start_matches(['&', '*', '!', '(', '[', '{', '<', '-', '+', '|', '.', '_', '\\']);
    let path = leading(body, |byte| byte.is_ascii_alphanumeric() || b"_.:$?".contains(&byte));
    let rest = &body[path.len()..];
    let is_tame = |text: &str| !text.contains(['@', '#', '%', '^', '~']);
    let is_worded =
        oddness(path) < 40 || (path.len() < 8 && !has_uppercase(path)) || path.contains("::");
    let is_applied = ["(", "[", "<", "{", "->", "!("].iter().any(|open| rest.starts_with(open));
    let is_whole = rest.bytes().all(|byte| b"!?)]}>,;|*".contains(&byte));
    let is_member = path
        .split(['.', ':'])
        .skip(1)
        .any(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))
        || path.ends_with(".0");
    let is_bare_name = !has_digit(path) || body.len() < value.len() && path.len() < 8;
    let names_secret = || {
        words(path).filter(|word| !is_digits(word)).count() > 1
            && words(path).any(|word| SECRET_NOUNS.has(word))
            && (path.contains('_') && !path.ends_with(char::is_numeric)
                || words(path).last().is_some_and(|word| word.len() == 1 || SECRET_NOUNS.has(word)))
    };
    let is_numbered = || matches!(words(path).collect::<Vec<_>>()[..], [noun, number] if number.len() == 1 && SECRET_NOUNS.has(noun));
    !path.is_empty()
        && !path.starts_with(char::is_numeric)
        && is_worded
        && ((is_applied
            && is_tame(rest)
            && (!is_strong(value) || is_member || value.ends_with([')', ']', '>', '(', '?'])))
            || (is_whole
                && (is_member
                    || is_bare_name && !rest.starts_with('!')
                    || names_secret()
                    || is_numbered())))
}

/// Whether a literal under a strong label could have been chosen as the secret.
fn is_chosen(value: &str) -> bool {
    if value.contains(' ') {
        return is_passphrase(value);
    }
    if value.chars().any(is_wide) {
        return has_digit(value) && value.bytes().filter(u8::is_ascii_alphanumeric).count() >= 4;
    }
    if is_digits(value) {
        return value.len() >= 4;
    }
    let is_worded = !has_digit(value) && oddness(value) < 42;
    let is_constant = value.contains('_') && !has_lowercase(value) && oddness(value) < 35;
    let names_secret = words(value).last().is_some_and(|word| SECRET_NOUNS.has(word))
        && !words(value).any(|word| BOASTS.has(word))
        && !value.contains(['!', '@', '#', '$']);
    let is_code = value.contains(['.', '(', '[', '|']) && is_expression(value);
    let is_pattern = value.starts_with('^') && value.ends_with('$')
        || ["]+", ".*", "required|"].iter().any(|sign| value.contains(sign));
    !(NOT_VALUES.has(value.trim_end_matches([':', '?', '.']))
        || is_constant
        || is_code
        || is_pattern
        || is_technical(value)
        || (is_worded && names_secret))
}

/// Several words that are a secret, and not a message about one.
pub fn is_passphrase(value: &str) -> bool {
    let parts = || value.split(' ');
    let is_sentence =
        parts().any(|part| SENTENCE_WORDS.has(part.trim_matches(['.', ',', ':', '!', '?'])));
    let is_plain =
        parts().count() >= 3 && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    let has_odd_part = parts().any(|part| {
        part.len() >= 4
            && is_mixed(part)
            && has_digit(part)
            && !is_technical(part)
            && !is_expression(part)
    });
    let ends_oddly = value.ends_with(|c: char| c.is_ascii_digit())
        || value.trim_end_matches('!').ends_with(char::is_numeric);
    !value.starts_with(' ')
        && !value.chars().any(is_wide)
        && parts().count() <= 8
        && if is_sentence {
            has_odd_part && parts().count() <= 4
        } else {
            is_plain || has_odd_part || ends_oddly
        }
}

/// One ordinary word that no sentence or program would have in a password's place.
pub fn is_plain_password(value: &str) -> bool {
    const ENDINGS: [&str; 12] =
        ["ed", "ing", "ly", "ble", "ive", "al", "ent", "ous", "ful", "less", "tion", "ory"];
    value.len() >= 5
        && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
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
fn is_invented(value: &str) -> bool {
    let letters = value.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    value.len() >= 6
        && is_mixed(value)
        && (has_digit(value) || letters.contains(['@', '$', '#', '!']))
}

/// What a password policy asks for: both cases, a digit and a sign.
fn is_strong(value: &str) -> bool {
    value.len() >= 8
        && has_lowercase(value)
        && has_uppercase(value)
        && has_digit(value)
        && value.contains(['!', '@', '#', '$', '%', '^', '&', '*'])
        && !value.contains(' ')
}

fn is_generated(value: &str, least: usize) -> bool {
    value.len() >= least && !value.contains(' ') && is_random(value) && !is_technical(value)
}

fn is_number(value: &str, least: usize) -> bool {
    value.len() >= least && is_digits(value)
}

/// Only the characters of hex, base64 and their URL forms.
fn is_token(value: &str) -> bool {
    value.bytes().all(|byte| is_name(byte) || b"+/=.%~".contains(&byte))
}

/// A key is generated throughout, unlike `npm-linux-<hash>`.
fn has_long_run(value: &str) -> bool {
    is_key_like(value)
        || (value.bytes().all(is_alphanumeric)
            && !is_digits(value)
            && (is_hex(value) || oddness(value) >= 55))
}

/// Words joined as in an identifier, such as `utf8_string` or `Float64`.
fn is_name_like(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    digits < 3 && oddness(value) < 42 && value.bytes().all(|byte| is_name(byte) || byte == b'.')
}

/// A name such as `AES-256-GCM`, a version, a date or an amount.
fn is_technical(value: &str) -> bool {
    let is_term = |word| if is_digits(word) { word.len() <= 5 } else { TECHNICAL_TERMS.has(word) };
    let whole = value.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    value.len() <= 28
        && !is_digits(value)
        && value.bytes().all(|byte| is_name(byte) || b"./:+".contains(&byte))
        && words(value).filter(|word| is_digits(word)).all(is_term)
        && whole.clone().all(is_term)
        && (whole.clone().any(|word| word.len() > 1) || whole.count() <= 2)
}
