//! What stands where a secret would, and is none.

use super::forms::{is_boast, is_strong};
use crate::MASK;
use crate::randomness::{is_hex, is_key_like, is_scrambled, oddness};
use crate::rules::{FILE_TYPES, NAMESPACES, PLACEHOLDERS, POINTERS, SECRET_NOUNS};
use crate::sets::{Alphabet, Marks};
use crate::text::*;

static TEMPLATES: Marks = Marks::new(&["${", "$(", "{{", "#{", "%{", "%(", "<%", "<?"]);

/// Whether all of `value` has a form that no generator gives but by a rare chance.
pub fn is_plainly_no_secret(value: &str) -> bool {
    is_blanked(value)
        || is_variable(value)
        || is_pointer(value)
        || is_path(value)
        || is_pattern(value)
        || is_public_key(value)
        || value.starts_with("ENC[")
        || value.starts_with("ENC(")
        // A key file's armour is its own label.
        || value.starts_with("-----BEGIN")
}

/// A stand-in, such as `<token>`, `your-key-here`, `sk-xxxx` or `****`.
pub fn is_placeholder(value: &str) -> bool {
    is_blanked(value) || (is_named_placeholder(value) && !is_scrambled(value))
}

/// A variable or a format field, which is filled in later.
pub fn is_reference(value: &str) -> bool {
    is_variable(value) || (holds_template(value) && !is_scrambled(value))
}

fn is_blanked(value: &str) -> bool {
    static BLANKS: Marks = Marks::new(&["xxxxx", "XXXXX", "****", "…", "•••", MASK]);
    // A key that is cut short after most of it still gives itself away.
    let is_cut_early =
        value.len() < 32 && value.as_bytes().windows(3).take(20).any(|three| three == b"...");
    is_cut_early
        || BLANKS.are_in(value)
        || value.bytes().all(|byte| matches!(byte, b'x' | b'X' | b'0') || !is_alphanumeric(byte))
}

pub fn is_named_placeholder(value: &str) -> bool {
    static STARS: Marks = Marks::new(&["***"]);
    // `ChangeMe123!` is somebody's password, and `your-s3-key` is not.
    let is_invented = has_digit(value)
        && (is_strong(value) || strip_folded(value, "your").is_none())
        && !value.contains(' ');
    // The first word of `<set in CI>`.
    let is_opened = value
        .strip_prefix(['<', '['])
        .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    is_opened
        || STARS.are_in(value)
        || (is_wrapped(value) && !is_strong(value))
        || (!is_invented && words(value).any(|word| PLACEHOLDERS.has(word)) && oddness(value) < 35)
}

fn is_wrapped(value: &str) -> bool {
    matches!(
        value.as_bytes(),
        [b'<', .., b'>'] | [b'[', .., b']'] | [b'{', .., b'}'] | [b'(', .., b')']
    ) || (value.starts_with("__") && value.ends_with("__"))
        || (value.starts_with("&lt;") && value.ends_with("&gt;"))
}

/// `${NAME}`, `$NAME`, `%NAME%` or `%s`, and nothing more.
fn is_variable(value: &str) -> bool {
    if let Some(opener) = TEMPLATES.opening(value) {
        let closer = match opener {
            "$(" => ")",
            "{{" => "}}",
            "%(" => ")s",
            "<%" => "%>",
            "<?" => "?>",
            _ => "}",
        };
        if value.ends_with(closer) {
            return true;
        }
    }
    match value.split_at_checked(1) {
        Some(("$" | "@" | ":", name)) => is_name_path(name),
        Some(("%", name)) => name.len() <= 3 || name.strip_suffix('%').is_some_and(is_name_path),
        _ => false,
    }
}

fn is_name_path(name: &str) -> bool {
    static PATH: Alphabet = Alphabet::alphanumeric("_-.:[]'\">/");
    if !PATH.spells(name) {
        return false;
    }
    let is_joined = name.contains(['_', '.']);
    if is_scrambled(name) {
        is_joined && (!has_lowercase(name) || !has_uppercase(name))
    } else {
        is_joined || !has_lowercase(name) || !has_digit(name)
    }
}

/// Whether a part of `value` is filled in later.
pub fn holds_template(value: &str) -> bool {
    static FIELD: Alphabet = Alphabet::alphanumeric("_-.:?[]'()!");
    let field = cut(value, b'{').and_then(|(_, rest)| cut(rest, b'}'));
    TEMPLATES.are_in(value)
        || (value.starts_with('%') && value.ends_with("%s"))
        || field.is_some_and(|(name, _)| FIELD.spells(name))
}

/// Even where a literal is expected, this fetches the value: `process.env.KEY`, `getenv("KEY")`.
pub fn is_lookup(value: &str) -> bool {
    let has_namespace = cut(value, b'.').is_some_and(|(first, _)| NAMESPACES.has(first));
    (has_namespace || value.contains(['(', '[', '|'])) && is_expression(value)
}

/// A regular expression or a validation rule.
fn is_pattern(value: &str) -> bool {
    static SIGNS: Marks = Marks::new(&["[a-z", "[A-Z", "[0-9", "(?=", "\\s*", "\\w+", "required|"]);
    (value.starts_with('^') && value.ends_with('$')) || SIGNS.are_in(value)
}

/// An SSH public key, which opens with the length of its algorithm's name.
fn is_public_key(value: &str) -> bool {
    static ALGORITHMS: Marks = Marks::new(&["AAAAB3Nza", "AAAAC3Nza", "AAAAE2VjZHNh"]);
    ALGORITHMS.open(value)
}

/// A URL, a digest or another pointer to where the secret is kept.
fn is_pointer(value: &str) -> bool {
    static DIGEST_SIZES: Marks = Marks::new(&["1", "256", "384", "512"]);
    let digest = strip_folded(value, "sha").and_then(|size| DIGEST_SIZES.strip(size));
    if digest.is_some_and(|digest| digest.starts_with([':', '-'])) {
        return true;
    }
    let scheme = leading(value, |byte| byte.is_ascii_lowercase() || byte == b'+');
    let rest = value[scheme.len()..].strip_prefix(':');
    rest.is_some_and(|rest| rest.starts_with("//") || POINTERS.has(scheme))
}

fn is_path(value: &str) -> bool {
    static PATH: Alphabet = Alphabet::alphanumeric("_-./\\~: ");
    static ROOTS: Marks = Marks::new(&["/", "./", "../", "~/", ".\\"]);
    static SYSTEM_FOLDERS: Marks = Marks::new(&["/tmp/", "/var/", "/etc/", "/run/", "/home/"]);
    if !PATH.spells(value) {
        return false;
    }
    let ending = trailing(value, is_alphanumeric);
    let is_file = value[..value.len() - ending.len()].ends_with('.') && FILE_TYPES.has(ending);
    if is_file || SYSTEM_FOLDERS.open(value) {
        return true;
    }
    let is_rooted = ROOTS.open(value) || value.get(1..3) == Some(":\\");
    let is_folder = |part: &&str| part.len() > 2 && !has_uppercase(part) && oddness(part) < 25;
    let has_folders = count(value, b'/') >= 2 && parts(value, b'/').filter(is_folder).count() >= 2;
    (is_rooted || has_folders) && !is_key_like(value)
}

/// Code that computes a value: a call, an index, an operation, or a variable that names a secret.
pub fn is_expression(value: &str) -> bool {
    static OPERATORS: Marks = Marks::new(&["::", "->", "=>", "&&", "||", "?.", "()", "[]", "!["]);
    static BRACKETS: Alphabet = Alphabet::of("()[]{}<>");
    static SIGILS: Alphabet = Alphabet::of("&*!#-+._\\");
    static PATH: Alphabet = Alphabet::alphanumeric("_.$");
    static INTEGER_TYPES: Marks = Marks::new(&["i32", "u32", "i64", "u64"]);
    let is_digest = |run: &str| run.len() >= 32 && is_hex(run);
    if value.len() >= 32 && between_signs(value).any(is_digest) && !value.contains('(') {
        return false;
    }
    if OPERATORS.are_in(value) || value.starts_with("this.") || value.starts_with("self.") {
        return true;
    }
    if BRACKETS.is_in(value) {
        // `Summer(2024)!x` is somebody's password.
        let is_open_ended = value.ends_with(char::is_alphanumeric) && !value.contains(['.', '_']);
        return !(is_strong(value) && is_open_ended);
    }
    let path = value[SIGILS.leading(value).len()..].trim_end_matches(['?', '*']);
    if PATH.spells(path) && !path.starts_with(char::is_numeric) {
        return is_code_name(path);
    }
    let is_typed = INTEGER_TYPES.close(value) && is_digits(&value[..value.len() - 3]);
    is_typed || (value.starts_with("0x") && value.len() <= 18)
}

/// Whether `path`, which is spelled as a name is, reads as a variable, a member or a constant.
fn is_code_name(path: &str) -> bool {
    let is_constant = path.contains('_')
        && !has_lowercase(path)
        && !path.ends_with(char::is_numeric)
        && words(path).any(|word| word.len() > 3 && oddness(word) < 25);
    if is_constant {
        return true;
    }
    let is_worded =
        path.len() < 8 || (path.len() < 12 && !has_uppercase(path)) || oddness(path) < 35;
    if !is_worded || is_boast(path) {
        return false;
    }
    let is_member = |name: &str| {
        name == "0" || (name.starts_with(char::is_alphabetic) && !name.ends_with(char::is_numeric))
    };
    !(has_digit(path) || path.contains('$'))
        || parts(path, b'.').skip(1).any(is_member)
        || names_secret(path)
}

fn names_secret(path: &str) -> bool {
    let last = last_word(path);
    let previous = if last.is_empty() { "" } else { last_word(&path[..offset(path, last)]) };
    if is_digits(last) && !previous.is_empty() {
        // `password2` is the second field, and `password123` is a password.
        last.len() == 1 && SECRET_NOUNS.has(previous)
    } else if count(path, b'_') >= 3 {
        words(path).any(|word| SECRET_NOUNS.has(word))
    } else {
        last.is_empty() || (SECRET_NOUNS.has(last) && !path.contains('$'))
    }
}

/// Several words joined as in a name, such as `utf8_string` or `Capabilities2026Schema`.
pub fn is_identifier(value: &str) -> bool {
    static NAME: Alphabet = Alphabet::alphanumeric("_-.$");
    if !NAME.spells(value) || oddness(value) >= 30 {
        return false;
    }
    value.contains('_')
        || words(value).filter(|word| word.len() > 2 && !is_digits(word)).count() >= 2
}
