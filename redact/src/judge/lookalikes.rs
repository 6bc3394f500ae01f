//! What stands where a secret would, and is none.

use super::forms::{is_boast, is_strong};
use crate::MASK;
use crate::randomness::{is_hex, is_key_like, is_scrambled, oddness};
use crate::rules::{FILE_TYPES, NAMESPACES, PLACEHOLDERS, POINTERS, SECRET_NOUNS};
use crate::text::*;

const TEMPLATES: [(&str, &str); 8] = [
    ("${", "}"),
    ("$(", ")"),
    ("{{", "}}"),
    ("#{", "}"),
    ("%{", "}"),
    ("%(", ")s"),
    ("<%", "%>"),
    ("<?", "?>"),
];

/// Whether all of `value` has a form that no generator gives but by a rare chance.
pub fn is_plainly_no_secret(value: &str) -> bool {
    is_blanked(value)
        || is_variable(value)
        || is_location(value)
        || is_pattern(value)
        || is_public_key(value)
        || ["ENC[", "ENC("].iter().any(|cipher| value.starts_with(cipher))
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
    ["xxxxx", "XXXXX", "****", "…", "•••", MASK].iter().any(|blank| value.contains(blank))
        // A key that is cut short after most of it still gives itself away.
        || value.find("...").is_some_and(|shown| shown < 20 && value.len() < 32)
        || value.bytes().all(|byte| b"xX0".contains(&byte) || !byte.is_ascii_alphanumeric())
}

pub fn is_named_placeholder(value: &str) -> bool {
    let is_wrapped =
        [("<", ">"), ("[", "]"), ("{", "}"), ("(", ")"), ("__", "__"), ("&lt;", "&gt;")]
            .iter()
            .any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    // `ChangeMe123!` is somebody's password, and `your-s3-key` is not.
    let is_invented = has_digit(value)
        && (is_strong(value) || strip_folded(value, "your").is_none())
        && !value.contains(' ');
    // The first word of `<set in CI>`.
    let is_opened = value
        .strip_prefix(['<', '['])
        .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    is_opened
        || value.contains("***")
        || (is_wrapped && !is_strong(value))
        || (!is_invented && oddness(value) < 35 && words(value).any(|word| PLACEHOLDERS.has(word)))
}

/// `${NAME}`, `$NAME`, `%NAME%` or `%s`, and nothing more.
fn is_variable(value: &str) -> bool {
    let is_name_path = |name: &str| {
        let path = |byte| is_name(byte) || b".:[]'\">/".contains(&byte);
        let is_one_case = !has_lowercase(name) || !has_uppercase(name);
        let is_joined = name.contains(['_', '.']);
        if !name.bytes().all(path) {
            false
        } else if is_scrambled(name) {
            is_one_case && is_joined
        } else {
            !has_lowercase(name) || !has_digit(name) || is_joined
        }
    };
    TEMPLATES.iter().any(|(open, close)| value.starts_with(open) && value.ends_with(close))
        || value.strip_prefix(['$', '@', ':']).is_some_and(is_name_path)
        || value
            .strip_prefix('%')
            .is_some_and(|name| name.len() <= 3 || name.strip_suffix('%').is_some_and(is_name_path))
}

/// Whether a part of `value` is filled in later.
pub fn holds_template(value: &str) -> bool {
    let field = value.split_once('{').and_then(|(_, rest)| rest.split_once('}'));
    TEMPLATES.iter().any(|(open, _)| value.contains(open))
        || (value.starts_with('%') && value.ends_with("%s"))
        || field.is_some_and(|(name, _)| {
            name.bytes().all(|byte| is_name(byte) || b".:?[]'()!".contains(&byte))
        })
}

/// Even where a literal is expected, this fetches the value: `process.env.KEY`, `getenv("KEY")`.
pub fn is_lookup(value: &str) -> bool {
    let has_namespace = value.split_once('.').is_some_and(|(first, _)| NAMESPACES.has(first));
    (has_namespace || value.contains(['(', '[', '|'])) && is_expression(value)
}

/// A regular expression or a validation rule.
pub fn is_pattern(value: &str) -> bool {
    (value.starts_with('^') && value.ends_with('$'))
        || ["[a-z", "[A-Z", "[0-9", "(?=", "\\s*", "\\w+", "required|"]
            .iter()
            .any(|sign| value.contains(sign))
}

/// An SSH public key, which opens with the length of its algorithm's name.
pub fn is_public_key(value: &str) -> bool {
    ["AAAAB3Nza", "AAAAC3Nza", "AAAAE2VjZHNh"].iter().any(|start| value.starts_with(start))
}

/// A path, a URL or another pointer to where the secret is kept.
pub fn is_location(value: &str) -> bool {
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
    let mut runs = between_signs(value);
    if runs.any(|run| run.len() >= 32 && is_hex(run)) && !value.contains('(') {
        return false;
    }
    if has_operator || value.starts_with("this.") || value.starts_with("self.") {
        return true;
    }
    if value.contains(['(', ')', '[', ']', '{', '}', '<', '>']) {
        // `Summer(2024)!x` is somebody's password.
        let is_open_ended = value.ends_with(char::is_alphanumeric) && !value.contains(['.', '_']);
        return !(is_strong(value) && is_open_ended);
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
        || (is_worded
            && !is_boast(path)
            && (is_member || names_secret || !(has_digit(path) || path.contains('$'))))
}

/// Several words joined as in a name, such as `utf8_string` or `Capabilities2026Schema`.
pub fn is_identifier(value: &str) -> bool {
    let is_joined = words(value).filter(|word| word.len() > 2 && !is_digits(word)).count() >= 2
        || value.contains('_');
    is_joined
        && oddness(value) < 30
        && value.bytes().all(|byte| is_name(byte) || b".$".contains(&byte))
}
