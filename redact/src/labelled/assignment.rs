//! A name, a sign such as `=` or `:`, and a value.

use super::label::Label;
use super::{bare, placed};
use crate::judge::{Tie, is_secret};
use crate::rules::{SCHEMES, Strength, USERS, WRAPPERS};
use crate::sets::{Alphabet, Marks};
use crate::text::*;
use crate::value::{self, Value, opening};
use crate::{Finding, MASK};

/// Only a string after one of these is a literal.
static OF_EXPRESSIONS: Marks =
    Marks::new(&["||=", "??=", "===", "!==", ".=", "==", "!=", "||", "??", "<-"]);
/// Longer ones first. `:-` is the default of a shell variable.
static OF_SETTINGS: Marks = Marks::new(&[
    ":::=", "::=", "=>", ":=", "?=", ":-", "=", ":", "：", "＝", "%3D", "%3d", "%3A", "%3a",
]);

/// Finds the value that syntax gives to `label`. False if the text is not syntax, and may be prose.
pub fn read(label: &Label, found: &mut Vec<Finding>) -> bool {
    let after = label.after;
    let closers = closers(after);
    let rest = skip_blanks(&after[closers.len()..]);
    let count = found.len();
    // A generated password may start with what would make a longer operator.
    if let Some(value) = after.strip_prefix('=')
        && value::drawn(label.text, value).is_some()
    {
        assigned(label, value, "=", true, found);
        return true;
    }
    let is_path = rest.starts_with("::") && !rest.trim_start_matches(':').starts_with("= ");
    if is_path || rest.starts_with("://") || is_located(label) {
        return true;
    }
    let Some(operator) = OF_EXPRESSIONS.opening(rest).or_else(|| OF_SETTINGS.opening(rest)) else {
        found.extend(placed::find(label, closers, rest));
        return found.len() > count;
    };
    assigned(label, &rest[operator.len()..], operator, rest.len() == after.len(), found);
    let is_sentence = matches!(operator, ":" | "：") && !closers.contains(['"', '\'']);
    found.len() > count || !is_sentence
}

/// Whether the label is a file's name in grep's output, or the user in a URL.
fn is_located(label: &Label) -> bool {
    let Some(folder) = label.before.strip_suffix('/') else { return false };
    label.after.starts_with(':')
        && folder.ends_with(|c: char| c.is_ascii_graphic())
        && folder != "/"
        && !follows_field(folder)
}

/// Whether the text ends as in `ID:admin`, which is no folder.
fn follows_field(before: &str) -> bool {
    let user = trailing(before, |byte| is_name(byte) || b"@.".contains(&byte));
    let name = before[..before.len() - user.len()].trim_end().strip_suffix([':', '：', '=']);
    name.is_some_and(|name| !name.is_ascii() || USERS.has(word_before(name)))
}

/// What closes the label's own quotes, brackets or emphasis.
fn closers(after: &str) -> &str {
    static SPELLED_QUOTES: Marks = Marks::new(&["&quot;", "%22", "”"]);
    static CLOSERS: Alphabet = Alphabet::of("\\\"'`])*");
    let start = match after.strip_prefix('[') {
        Some(size) => 1 + leading(size, is_alphanumeric).len(),
        None => SPELLED_QUOTES.opening(after).map_or(0, str::len),
    };
    &after[..start + CLOSERS.leading(ahead(after, start, 8)).len()]
}

fn assigned(label: &Label, rest: &str, operator: &str, is_tight: bool, found: &mut Vec<Finding>) {
    let is_tight = is_tight && skip_blanks(rest).len() == rest.len();
    let rest = past_anchor(skip_blanks(rest.strip_prefix("** ").unwrap_or(rest)));
    let rest = past_type(rest).or_else(|| past_wrapper(rest)).unwrap_or(rest);
    if let Some(items) =
        rest.strip_prefix('[').filter(|items| opening(items.trim_start()).is_some())
    {
        return list(label, items, found);
    }
    if rest.starts_with('{')
        && let Some(finding) = placed::sibling(label, rest)
    {
        return found.push(finding);
    }
    if let Some(finding) = default(label, rest) {
        return found.push(finding);
    }
    if let Some(below) = next_line(rest) {
        return found.extend(value_below(label, below, !rest.starts_with(['\r', '\n'])));
    }
    if rest.starts_with(MASK) {
        return;
    }
    // `TOKEN= make` leaves the variable empty.
    let is_emptied = operator == "=" && !is_tight && label.after.starts_with("= ");
    let Some(value) = value::read(label.text, rest) else { return };
    let finding = match past_scheme(label, value) {
        Some(credentials) => is_secret(credentials.sample(), Strength::Secret, Tie::Loose)
            .then(|| Finding::credential("authorization", credentials.range(label.text))),
        // JSON in a string has labels of its own.
        None if value.text.starts_with("{\\\"") => None,
        None if value.is_quoted => label.judge(value, Tie::Literal),
        None if is_emptied => label.judge(value, Tie::Beside),
        None if OF_EXPRESSIONS.open(operator) => None,
        None => bare::judge(label, value, is_tight && operator != ":" && operator != "："),
    };
    found.extend(finding);
}

/// Past a YAML anchor or tag, if there is one.
fn past_anchor(rest: &str) -> &str {
    if !rest.starts_with(['&', '!']) {
        return rest;
    }
    let mark =
        leading(ahead(rest, 0, 24), |byte| byte.is_ascii_lowercase() || b"&!_".contains(&byte));
    match rest[mark.len()..].strip_prefix(' ') {
        Some(value) if !value.starts_with('=') => value,
        _ => rest,
    }
}

/// `Field(default="…")`.
fn default(label: &Label, rest: &str) -> Option<Finding> {
    let (_, arguments) = cut_line(rest, 48, b'(')?;
    label.judge(value::string(label.text, arguments.strip_prefix("default=")?)?, Tie::Literal)
}

/// Past the type in `password: &'static str = "…"`.
pub fn past_type(rest: &str) -> Option<&str> {
    static TYPE: Alphabet = Alphabet::alphanumeric(" &'_<>[];?|.");
    let annotation = TYPE.leading(ahead(rest, 0, 32));
    let value = rest[annotation.len()..].strip_prefix("= ")?;
    let value = past_wrapper(value).unwrap_or(value);
    (annotation.ends_with(' ') && count(annotation, b' ') <= 3 && opening(value).is_some())
        .then_some(value)
}

/// Past the call in `String::from("…")` or `[]byte("…")`.
fn past_wrapper(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix("new ").unwrap_or(rest);
    static CALLEE: Alphabet = Alphabet::alphanumeric("_.:[]");
    let callee = CALLEE.leading(ahead(rest, 0, 40));
    let inside = rest[callee.len()..].strip_prefix('(')?;
    let is_getter = words(callee).any(|word| ["get", "read", "env"].contains(&word))
        && !callee.ends_with("Bytes");
    (WRAPPERS.has(last_word(callee)) && !is_getter && opening(inside).is_some()).then_some(inside)
}

/// The credentials in `Bearer …`.
pub fn past_scheme<'a>(label: &Label<'a>, value: Value<'a>) -> Option<Value<'a>> {
    let start = offset(label.text, value.text);
    let scheme = leading(ahead(label.text, start, 48), is_name);
    if !SCHEMES.has(scheme) {
        return None;
    }
    let rest = skip_blanks(line_ahead(label.text, start, 48)[scheme.len()..].strip_prefix(' ')?);
    match strip_folded(rest, "token=") {
        Some(token) if scheme != "Bearer" => value::read(label.text, token),
        _ => value::read(label.text, rest),
    }
}

/// If the value is on the next line, as in a YAML block or after a line break: that line.
fn next_line(rest: &str) -> Option<&str> {
    let rest = rest
        .strip_prefix(['|', '>', '\\', '('])
        .map_or(rest, |rest| rest.trim_start_matches(['-', '+']));
    skip_blanks(rest).strip_prefix(['\r', '\n']).map(value::past_fence)
}

fn value_below(label: &Label, below: &str, is_block: bool) -> Option<Finding> {
    static KEYS: Marks = Marks::new(&["value: ", "default: ", "- "]);
    let value = value::read(label.text, KEYS.strip(below).unwrap_or(below))?;
    let after = value.after(label.text).trim_matches(['"', '\'', ',', ';', ' ']);
    let is_field = value.text.trim_end_matches('=').contains(['=', ':']) && !value.is_quoted;
    if !after.is_empty() || is_field {
        return None;
    }
    label.judge(value, if is_block { Tie::Loose } else { Tie::Beside })
}

/// The strings of `["…", "…"]`.
fn list(label: &Label, items: &str, found: &mut Vec<Finding>) {
    let text = label.text;
    label.memory.list.read_each(label.range.start, offset(text, items), |at| {
        let item = value::string(text, ahead(text, at, value::SAMPLE).trim_start())?;
        found.extend(label.judge(item, Tie::Beside));
        let tail = ahead(item.tail(text), 0, 64).trim_start_matches(['\\', '"', '\'']);
        Some(offset(text, tail.strip_prefix(',')?))
    });
}
