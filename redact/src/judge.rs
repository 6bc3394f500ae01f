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
            is_mixed(value)
                || (value.len() >= 8 && oddness(value) >= 35 && !is_technical(value))
                || is_number(value, 4)
        }
        (Strength::Password, Tie::Beside) => {
            is_invented(value)
                || is_generated(value, 12)
                || (value.len() >= 8 && is_key_like(value))
                || is_number(value, 6)
        }
        (Strength::Secret, Tie::Literal) => value.len() >= 6 && is_chosen(value),
        (Strength::Secret | Strength::Token, Tie::Beside) => {
            is_generated(value, 16) || is_strong(value)
        }
        (Strength::Secret, _) => {
            is_invented(value) || is_generated(value, 12) || is_number(value, 8)
        }
        (Strength::Token, _) => {
            is_short_token(value) || (is_token(value) && is_generated(value, 16))
        }
        (Strength::Key, _) => {
            is_token(value) && is_generated(value, 16) && !is_uuid(value) && has_long_run(value)
        }
    };
    fits && !is_placeholder(value)
        && !is_reference(value)
        && !is_location(value)
        && !is_pattern(value)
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
    // `ChangeMe123!` is somebody's password, and `your-s3-key` is not.
    let is_invented =
        has_digit(value) && strip_folded(value, "your").is_none() && !value.contains(' ');
    let is_told = || !is_invented && words(value).any(|word| PLACEHOLDERS.has(word));
    is_blanked
        || is_filler
        || (is_wrapped && !is_strong(value) && !(has_digit(value) && is_key_like(value)))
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

/// A regular expression or a validation rule.
fn is_pattern(value: &str) -> bool {
    (value.starts_with('^') && value.ends_with('$'))
        || ["[a-z", "[A-Z", "[0-9", "(?=", "\\s*", "\\w+", "required|"]
            .iter()
            .any(|sign| value.contains(sign))
}

/// A path, a URL or another pointer to where the secret is kept.
fn is_location(value: &str) -> bool {
    let scheme = leading(value, |byte| byte.is_ascii_lowercase() || byte == b'+');
    let pointer = value[scheme.len()..].strip_prefix(':');
    let is_path_like = value.bytes().all(|byte| is_name(byte) || b"./\\~: ".contains(&byte));
    let is_rooted = ["/", "./", "../", "~/", ".\\"].iter().any(|root| value.starts_with(root))
        || value.get(1..3) == Some(":\\");
    let is_system =
        ["/tmp/", "/var/", "/etc/", "/run/", "/home/"].iter().any(|root| value.starts_with(root));
    let is_file =
        is_system || value.rsplit_once('.').is_some_and(|(_, ending)| FILE_TYPES.has(ending));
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

/// Code that computes a value: a call, an index, an operation, or a variable that names a secret.
pub fn is_expression(value: &str) -> bool {
    let has_operator = ["::", "->", "=>", "&&", "||", "?.", "()", "[]", "!["]
        .iter()
        .any(|sign| value.contains(sign));
    if has_operator || value.starts_with("this.") || value.starts_with("self.") {
        return !(is_strong(value) && is_key_like(value));
    }
    if value.contains(['(', ')', '[', ']', '{', '}', '<', '>']) {
        // Generated passwords have brackets too, but no name before them.
        let callee = leading(value, |byte| is_name(byte) || b".$".contains(&byte));
        let is_applied = callee.len() >= 5 && (oddness(callee) < 50 || callee.contains('.'));
        return is_applied || !(is_strong(value) || (value.len() >= 10 && is_key_like(value)));
    }
    let path = value
        .trim_start_matches(['&', '*', '!', '#', '-', '+', '.', '_', '\\'])
        .trim_end_matches(['?', '*']);
    let is_path = path.bytes().all(|byte| is_alphanumeric(byte) || b"_.$".contains(&byte));
    if !is_path || path.starts_with(char::is_numeric) {
        let is_typed = ["i32", "u32", "i64", "u64"]
            .iter()
            .any(|end| value.strip_suffix(end).is_some_and(is_digits));
        return is_typed || (value.starts_with("0x") && value.len() <= 18);
    }
    let is_worded =
        oddness(path) < 35 || (path.len() < 12 && !has_uppercase(path)) || path.len() < 8;
    let is_name =
        |name: &str| name.starts_with(char::is_alphabetic) && !name.ends_with(char::is_numeric);
    let is_member = path.split('.').skip(1).any(|name| is_name(name) || name == "0");
    let is_constant = path.contains('_')
        && !has_lowercase(path)
        && !path.ends_with(char::is_numeric)
        && words(path).any(|word| word.len() > 3 && oddness(word) < 25);
    let parts: Vec<&str> = words(path).collect();
    let names_secret = match parts[..] {
        // `password2` is the second field, and `password123` is a password.
        [.., noun, number] if is_digits(number) => number.len() == 1 && SECRET_NOUNS.has(noun),
        _ if path.matches('_').count() >= 3 => parts.iter().any(|word| SECRET_NOUNS.has(word)),
        [.., noun] => SECRET_NOUNS.has(noun) && !path.contains('$'),
        [] => true,
    };
    is_constant
        || (is_worded && (is_member || names_secret || !(has_digit(path) || path.contains('$'))))
}

/// Several words joined as in a name, such as `utf8_string` or `Capabilities2026Schema`.
pub fn is_identifier(value: &str) -> bool {
    let is_joined = words(value).filter(|word| word.len() > 2 && !is_digits(word)).count() >= 2
        || value.contains('_');
    is_joined
        && oddness(value) < 30
        && value.bytes().all(|byte| is_name(byte) || b".$".contains(&byte))
}

/// Whether a literal under a strong label could have been chosen as the secret.
fn is_chosen(value: &str) -> bool {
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
    let is_worded = !has_digit(value) && oddness(value) < 42;
    let is_constant = value.contains('_') && !has_lowercase(value) && oddness(value) < 35;
    let names_secret = words(value).last().is_some_and(|word| SECRET_NOUNS.has(word))
        && !words(value).any(|word| BOASTS.has(word))
        && !value.contains(['!', '@', '#', '$']);
    let is_code = value.contains(['.', '(', '[', '|']) && is_expression(value);
    !(NOT_VALUES.has(value.trim_end_matches([':', '?', '.']))
        || is_constant
        || is_code
        || is_technical(value)
        || (is_worded && names_secret))
}

/// Several words that are a secret, and not a message about one.
pub fn is_passphrase(value: &str) -> bool {
    let parts: Vec<&str> = value.split(' ').collect();
    let is_message = words(value).any(|word| MESSAGE_WORDS.has(word));
    let is_plain = |part: &&str| {
        part.len() >= 3
            && part.bytes().all(|byte| byte.is_ascii_lowercase())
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
    value.len() >= 5
        && value.starts_with(|c: char| c.is_ascii_alphabetic())
        && value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || byte == b'-')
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
    value.len() >= least && is_digits(value.trim_end_matches('!'))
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

/// Invented, and neither a name such as `Float64` nor a scrap of grammar such as `1*tchar`.
fn is_short_token(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_irregular = digits >= 3 || oddness(value) >= 42;
    is_strong(value)
        || (is_invented(value) && is_token(value) && is_irregular && !is_identifier(value))
}

/// A name such as `AES-256-GCM`, a version, a date or an amount.
fn is_technical(value: &str) -> bool {
    let is_term = |word| if is_digits(word) { word.len() <= 5 } else { TECHNICAL_TERMS.has(word) };
    let whole = value.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    value.len() <= 28
        && !is_digits(value)
        && value.bytes().all(|byte| is_name(byte) || b"./:+#".contains(&byte))
        && words(value).filter(|word| is_digits(word)).all(is_term)
        && whole.clone().all(is_term)
        && (whole.clone().any(|word| word.len() > 1) || whole.count() <= 2)
}
