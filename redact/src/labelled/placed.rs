//! Values that belong to a label by their place, with no sign between: elements, fields,
//! arguments, flags and directives.

use std::ops::Range;

use super::assignment::{past_scheme, past_type};
use super::label::Label;
use crate::Finding;
use crate::judge::{Tie, is_plain_password};
use crate::randomness::is_key_like;
use crate::rules::{STORES, Strength};
use crate::sets::{Alphabet, Marks, Words};
use crate::text::*;
use crate::value::{self, Value};

/// `closers` close the label's own quotes, and `rest` is what follows them and any blanks.
pub fn find(label: &Label, closers: &str, rest: &str) -> Option<Finding> {
    let after = label.after;
    (element(label, after))
        .or_else(|| sibling(label, &after[closers.len()..]))
        .or_else(|| argument(label, closers, rest))
        .or_else(|| later_argument(label, after))
        .or_else(|| typed_in(label, closers))
        .or_else(|| spaced(label, closers, rest))
}

/// `<password>…</password>`, or `<string name="password">…</string>`.
fn element(label: &Label, after: &str) -> Option<Finding> {
    let (attributes, content) = cut_line(after, 64, b'>')?;
    let tag = label.before.rsplit_once('<').filter(|(_, tag)| !tag.contains(['>', '/']))?.1;
    let is_tag_name = (tag.is_empty() || tag.ends_with(':'))
        && (attributes.is_empty() || attributes.starts_with(' '));
    let is_last_attribute = tag.ends_with(['"', '\''])
        && attributes.len() == 1
        && !tag.contains("type=")
        && !tag.contains("for=");
    if !is_tag_name && !is_last_attribute {
        return None;
    }
    let content = ahead(label.text, offset(label.text, content), 2 * value::SAMPLE);
    if content.starts_with("<![CDATA[") {
        return label.judge(value::read(label.text, content)?, Tie::Literal);
    }
    let content = &content[..content.find("</").unwrap_or(0)];
    let value = Value { text: content.trim(), is_quoted: true };
    if content.contains("><") || value.text.starts_with('<') {
        return None;
    }
    label.judge(value, Tie::Literal)
}

/// The label is itself a value, and the secret is in the next field: `name: TOKEN`, `value: …`.
pub fn sibling(label: &Label, rest: &str) -> Option<Finding> {
    static SIGNS: Alphabet = Alphabet::of(" \t\n\r\x0c,\"'\\{<>/");
    static END_TAGS: Marks = Marks::new(&["</key>", "</name>"]);
    static NAMES: Words = Words::new("value default string ParameterValue --value --body");
    let rest = END_TAGS.strip(rest).unwrap_or(rest);
    let mut field = &rest[SIGNS.leading(rest).len()..];
    if label.before.ends_with("variable \"") {
        field = &field[field.split('}').next()?.find("default")?..];
    }
    let field = field.strip_prefix("android:").unwrap_or(field);
    let name = leading(field, |byte| is_alphanumeric(byte) || byte == b'-');
    if !NAMES.has(name) {
        return None;
    }
    let tail = &field[name.len()..];
    let gap = leading(tail, |byte| b"\\\"'".contains(&byte));
    let tail = match skip_blanks(&tail[gap.len()..]).strip_prefix([':', '=', '>']) {
        Some(tail) => tail,
        None => tail.strip_prefix(' ').filter(|_| name.starts_with('-'))?,
    };
    let value = value::read(label.text, skip_blanks(tail))?;
    let is_variable = !has_lowercase(label.name()) && !label.after.starts_with('`');
    let is_field = is_variable || value.is_quoted || name == "string";
    label.judge(value, if is_field { Tie::Literal } else { Tie::Loose })
}

/// `setPassword("…")`, or `put("password", "…")`.
fn argument(label: &Label, closers: &str, rest: &str) -> Option<Finding> {
    let name = label.name();
    let (inside, tie) = match rest.strip_prefix('(') {
        Some(inside) if closers.is_empty() => {
            static LOOKUPS: Words = Words::new("get find load read fetch");
            let method = name.rsplit('.').next()?;
            let is_setter = words(method).count() == 1
                || ["set", "with"].iter().any(|verb| strip_folded(method, verb).is_some());
            let is_lookup = words(method).any(|word| LOOKUPS.has(word));
            // Of several arguments, the first says whose password it is.
            let is_first_of_many = method.contains('_') && value::arguments(inside).count() > 1;
            let is_literal = is_setter && label.strength == Strength::Password;
            let tie = if is_literal { Tie::Literal } else { Tie::Beside };
            (inside, if is_lookup || is_first_of_many { Tie::Near } else { tie })
        }
        _ if closers.ends_with(['"', '\'']) => {
            let is_first = label.before.trim_end_matches(['"', '\'', '\\', ' ']).ends_with('(');
            let callee = if is_first { last_word(label.before) } else { "" };
            let tie = if STORES.has(callee) {
                Tie::Literal
            } else if !callee.is_empty() {
                Tie::Loose
            } else if label.strength == Strength::Password && !name.contains(['-', '_']) {
                // In a list of names, the next one is no value.
                Tie::Near
            } else {
                Tie::Beside
            };
            (rest.strip_prefix(',')?, tie)
        }
        _ => return None,
    };
    let value = value::string(label.text, inside.trim_start())?;
    let value = past_scheme(label, value).unwrap_or(value);
    let is_field_name = value.after(label.text).trim_start_matches(['"', '\'']).starts_with(':');
    if is_field_name { None } else { label.judge(value, tie) }
}

/// A key among the arguments of a function that is named for keys: `OAuthHandler(id, "…")`.
fn later_argument(label: &Label, after: &str) -> Option<Finding> {
    let mut arguments = value::arguments(after.strip_prefix('(')?);
    arguments.find_map(|argument| label.judge(value::string(label.text, argument)?, Tie::Near))
}

/// A browser test that finds a field by the label, and fills it.
fn typed_in(label: &Label, closers: &str) -> Option<Finding> {
    if label.strength != Strength::Password || !closers.contains(['"', '\'']) {
        return None;
    }
    let line = line_ahead(label.text, label.range.end, 32);
    static CALLS: Marks = Marks::new(&[").fill(", ").type(", ").send_keys(", ").sendKeys("]);
    let rest =
        memchr::memchr_iter(b')', line.as_bytes()).find_map(|at| CALLS.strip(&line[at..]))?;
    label.judge(value::string(label.text, rest)?, Tie::Literal)
}

/// Only a space between the two: a flag, a directive, a declaration or SQL.
fn spaced(label: &Label, closers: &str, rest: &str) -> Option<Finding> {
    let name = label.name();
    let typed =
        past_type(rest).or_else(|| rest.strip_prefix("or ").filter(|_| closers.ends_with(')')));
    if let Some(value) = typed.and_then(|rest| value::string(label.text, rest)) {
        return label.judge(value, Tie::Literal);
    }
    if !label.after.starts_with([' ', '\t']) {
        return None;
    }
    let before = label.before.trim_start();
    let is_declared = matches!(before, "ENV " | "#define " | "setx ") || is_netrc(before);
    let is_flag = name.starts_with('-') && name.len() > 2 && !before.is_empty();
    if !(before.is_empty() || is_declared || is_flag || rest.starts_with('\'')) {
        return None;
    }
    let value = value::read(label.text, rest).filter(|value| !value.text.starts_with('-'))?;
    let is_keyword = (name.ends_with("pass") || name == "masterauth") && name.len() > 4;
    let is_directive = before.is_empty()
        && (is_keyword || (value.is_quoted && value.after(label.text).len() == 1));
    static STATEMENTS: Marks = Marks::new(&["user ", "grant "]);
    let is_sql = value.is_quoted
        && rest.starts_with('\'')
        && (!has_lowercase(name) || STATEMENTS.are_in(before) || ends_folded(before, "with "));
    if !(is_directive || is_declared || is_flag || is_sql) {
        return None;
    }
    // Help texts name the argument in capitals, and sentences go on after a flag.
    let next_word = value.after(label.text).split_whitespace().next();
    let goes_on = is_flag && next_word.is_some_and(|next| !next.starts_with('-'));
    let is_literal = value.is_quoted || (is_plain_password(value.text) && !goes_on);
    label.judge(value, if is_literal { Tie::Literal } else { Tie::Loose })
}

fn is_netrc(before: &str) -> bool {
    before.contains("machine ") && before.contains(" login ")
}

/// `Basic` before base64, with no header's name to introduce it.
pub fn basic_credentials(text: &str, name: Range<usize>) -> Option<Finding> {
    let rest = text[name.start..].strip_prefix("Basic ")?;
    let encoded = leading(ahead(rest, 0, 2 * value::SAMPLE), is_base64);
    (encoded.len() >= 12 && encoded.len().is_multiple_of(4) && is_key_like(encoded))
        .then(|| Finding::credential("authorization", span(text, encoded)))
}
