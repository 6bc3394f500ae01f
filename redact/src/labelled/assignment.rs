//! The ways that code, configuration and command lines give a name its value.

use std::ops::Range;

use super::label::Label;
use crate::Finding;
use crate::judge::{Tie, is_identifier, is_passphrase, is_plain_password, is_secret};
use crate::randomness::{is_hex, is_key_like};
use crate::rules::{SCHEMES, STORES, Strength, WRAPPERS};
use crate::text::*;
use crate::tokens::is_base64;
use crate::value::{self, Value, opening};

/// Longer ones first. `:-` is the default of a shell variable.
const OPERATORS: [&str; 17] = [
    "===", "!==", "==", "!=", "=>", ":=", "?=", "||", "??", "<-", ":-", "=", ":", "：", "＝",
    "%3D", "%3A",
];

/// Finds the value that syntax gives to `label`. False if the text is not syntax, and may be prose.
pub fn read(label: &Label, found: &mut Vec<Finding>) -> bool {
    let after = label.after();
    let closers = closers(after);
    let rest = skip_blanks(&after[closers.len()..]);
    let count = found.len();
    if rest.starts_with("::") || rest.starts_with("://") {
        return true;
    } else if let Some(operator) = OPERATORS.iter().find(|operator| rest.starts_with(**operator)) {
        let is_tight = rest.len() == after.len();
        assigned(label, &rest[operator.len()..], (operator, is_tight), found);
        let is_sentence = [":", "："].contains(operator) && !closers.contains(['"', '\'']);
        return found.len() > count || !is_sentence;
    }
    let finding = (element(label, after))
        .or_else(|| sibling(label, &after[closers.len()..]))
        .or_else(|| argument(label, closers, rest))
        .or_else(|| typed_in(label, closers))
        .or_else(|| spaced(label, closers, rest));
    found.extend(finding);
    found.len() > count
}

/// What closes the label's own quotes, brackets or emphasis.
fn closers(after: &str) -> &str {
    let sized = after.strip_prefix('[').map(|size| leading(size, is_alphanumeric).len() + 1);
    let escaped = ["&quot;", "%22", "”"].iter().find(|quote| after.starts_with(**quote));
    let start = sized.or(escaped.map(|quote| quote.len())).unwrap_or(0);
    &after[..start + leading(ahead(after, start, 8), |byte| b"\\\"'`])*".contains(&byte)).len()]
}

fn value_at<'a>(label: &Label<'a>, rest: &str) -> Option<Value<'a>> {
    value::read(label.text, offset(label.text, rest))
}

fn string_at<'a>(label: &Label<'a>, rest: &str) -> Option<Value<'a>> {
    opening(rest).and_then(|_| value_at(label, rest)).filter(|value| value.is_quoted)
}

fn assigned(
    label: &Label,
    rest: &str,
    (operator, is_tight): (&str, bool),
    found: &mut Vec<Finding>,
) {
    let is_tight = is_tight && skip_blanks(rest).len() == rest.len();
    let rest = skip_blanks(rest.strip_prefix("** ").unwrap_or(rest));
    // A YAML anchor or tag.
    let mark =
        leading(ahead(rest, 0, 24), |byte| byte.is_ascii_lowercase() || b"&!_".contains(&byte));
    let rest = rest[mark.len()..]
        .strip_prefix(' ')
        .filter(|_| mark.starts_with(['&', '!']))
        .unwrap_or(rest);
    let rest = past_type(rest).or_else(|| past_wrapper(rest)).unwrap_or(rest);
    if let Some(items) =
        rest.strip_prefix('[').filter(|items| opening(items.trim_start()).is_some())
    {
        return list(label, items, found);
    }
    if let Some(below) = next_line(rest) {
        return found.extend(value_below(label, below, !rest.starts_with(['\r', '\n'])));
    }
    // `TOKEN= make` leaves the variable empty.
    let is_emptied = operator == "=" && !is_tight && label.after().starts_with("= ");
    let Some(value) = value_at(label, rest) else { return };
    let finding = match past_scheme(label, value) {
        Some(credentials) => is_secret(credentials.sample(), Strength::Secret, Tie::Loose)
            .then(|| Finding::credential("authorization", credentials.range(label.text))),
        None if value.is_quoted => label.judge(value, Tie::Literal),
        None if is_emptied => label.judge(value, Tie::Beside),
        None if operator.len() > 1
            && !["=>", ":=", "?=", ":-", "：", "＝", "%3D", "%3A"].contains(&operator) =>
        {
            None
        }
        None => bare(label, value, is_tight && operator != ":" && operator != "："),
    };
    found.extend(finding);
}

/// A value without quotes, which is a literal in a `.env` and an expression in a program.
fn bare<'a>(label: &Label<'a>, mut value: Value<'a>, is_tight: bool) -> Option<Finding> {
    let (text, name) = (label.text, label.name());
    let lead = label.before().trim_start_matches([' ', '\t', '-', '#', '*', '>', '\u{feff}']);
    let opens_line = ["", "export ", "set ", "ENV ", "ARG "].contains(&lead);
    let is_variable = !has_lowercase(name) && name.is_ascii();
    let start = offset(text, value.text);
    let line = line_ahead(text, start, value::SAMPLE);
    let line = line.split(" #").next().unwrap_or(line).trim_end();
    let is_member = name.starts_with("self.") || name.starts_with("this.");

    // A line of a settings file holds one value, with any signs or spaces in it.
    let is_word = !line.contains(|c: char| c.is_whitespace() || is_wide(c));
    if opens_line
        && is_variable
        && is_tight
        && is_word
        && line.len() + 8 < value::SAMPLE
        && !line.contains("\\n")
    {
        value.text = line.trim_end_matches([',', ';']);
    }
    let is_strong = matches!(label.strength, Strength::Password | Strength::Secret);
    if opens_line
        && is_strong
        && !is_word
        && line.bytes().all(|b| b.is_ascii_lowercase() || b == b' ')
    {
        if is_passphrase(line)
            && line.split(' ').count() >= 4 - usize::from(is_tight || ends_folded(name, "phrase"))
        {
            return Some(Finding::credential(label.kind, span(text, line)));
        }
    }

    let after = value.after(text);
    let is_in_call =
        after.starts_with([',', ')']) || after.starts_with(" +") || after.starts_with(" if ");
    let is_type = after.starts_with(" = ");
    if is_type || (!is_tight && after.starts_with([',', ';', ')']) && is_identifier(value.text)) {
        return None;
    }
    let ends_line = value.text.len() == line.len();
    let is_query = label.before().ends_with(['?', '&', ';']) || name.starts_with('-');
    let is_literal = match is_tight {
        true => {
            is_query
                || (!is_in_call
                    && (is_variable || (label.before().is_empty() && !value.text.contains('_'))))
        }
        false => {
            is_variable
                && opens_line
                && ends_line
                && label.after().starts_with(':')
                && !has_uppercase(value.text)
        }
    };
    // A bare `key` before a digest is a cache's or a map's.
    if label.strength == Strength::Key
        && !is_tight
        && is_hex(value.text)
        && [40, 64].contains(&value.text.len())
    {
        return None;
    }
    let is_setting = if is_tight {
        !is_in_call && !after.starts_with(';')
    } else {
        ends_line && (opens_line || label.after().starts_with([':', '：']))
    };
    let is_long_secret =
        label.kind == "secret" && value.text.len() >= 12 && !value.text.contains('-');
    let is_plain = (label.strength == Strength::Password || is_long_secret)
        && is_setting
        && !is_member
        && is_plain_password(value.text);
    label.judge(value, if is_literal || is_plain { Tie::Literal } else { Tie::Loose })
}

/// Past the type in `password: &'static str = "…"`.
fn past_type(rest: &str) -> Option<&str> {
    let annotation = leading(ahead(rest, 0, 32), |byte| {
        is_alphanumeric(byte) || b" &'_<>[];?|.".contains(&byte)
    });
    let value = rest[annotation.len()..].strip_prefix("= ")?;
    let value = past_wrapper(value).unwrap_or(value);
    (annotation.ends_with(' ') && annotation.matches(' ').count() <= 3 && opening(value).is_some())
        .then_some(value)
}

/// Past the call in `String::from("…")` or `[]byte("…")`.
fn past_wrapper(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix("new ").unwrap_or(rest);
    if let Some(secure) = strip_folded(rest.trim_start_matches('('), "ConvertTo-SecureString ") {
        return Some(secure.strip_prefix("-String ").unwrap_or(secure));
    }
    let callee =
        leading(ahead(rest, 0, 40), |byte| is_alphanumeric(byte) || b"_.:[]".contains(&byte));
    let inside = rest[callee.len()..].strip_prefix('(')?;
    let is_getter = words(callee).any(|word| ["get", "read", "env"].contains(&word))
        && !callee.ends_with("Bytes");
    (WRAPPERS.has(words(callee).last()?) && !is_getter && opening(inside).is_some())
        .then_some(inside)
}

/// The credentials in `Bearer …`.
fn past_scheme<'a>(label: &Label<'a>, value: Value<'a>) -> Option<Value<'a>> {
    let line = line_ahead(label.text, offset(label.text, value.text), 48);
    let (scheme, rest) = line.split_once(' ').filter(|(scheme, _)| SCHEMES.has(scheme))?;
    let rest = skip_blanks(rest);
    value_at(label, strip_folded(rest, "token=").filter(|_| scheme != "Bearer").unwrap_or(rest))
}

/// If the value is on the next line, as in a YAML block or after a line break: that line.
fn next_line(rest: &str) -> Option<&str> {
    let rest = rest
        .strip_prefix(['|', '>', '\\', '('])
        .map_or(rest, |rest| rest.trim_start_matches(['-', '+']));
    skip_blanks(rest).strip_prefix(['\r', '\n']).map(value::past_fence)
}

fn value_below(label: &Label, below: &str, is_block: bool) -> Option<Finding> {
    let below = ["value: ", "default: ", "- "]
        .iter()
        .find_map(|key| below.strip_prefix(key))
        .unwrap_or(below);
    let value = value_at(label, below)?;
    let after = value.after(label.text).trim_matches(['"', '\'', ',', ';', ' ']);
    let is_field = value.text.trim_end_matches('=').contains(['=', ':']) && !value.is_quoted;
    let tie = if is_block { Tie::Loose } else { Tie::Beside };
    (after.is_empty() && !is_field).then(|| label.judge(value, tie))?
}

/// The strings of `["…", "…"]`.
fn list<'a>(label: &Label<'a>, mut items: &'a str, found: &mut Vec<Finding>) {
    while let Some(item) = string_at(label, items.trim_start()) {
        found.extend(label.judge(item, Tie::Beside));
        let tail = ahead(label.text, span(label.text, item.text).end, 64);
        let Some(next) = tail.trim_start_matches(['\\', '"', '\'']).strip_prefix(',') else {
            return;
        };
        items = next;
    }
}

/// `<password>…</password>`, or `<string name="password">…</string>`.
fn element(label: &Label, after: &str) -> Option<Finding> {
    let (attributes, content) = line_ahead(after, 0, 64).split_once('>')?;
    let tag = label.before().rsplit_once('<').filter(|(_, tag)| !tag.contains(['>', '/']))?.1;
    let is_named = (tag.is_empty() || tag.ends_with(':'))
        && !attributes.starts_with(is_not_tag_end)
        || (tag.ends_with(['"', '\''])
            && attributes.len() == 1
            && !tag.contains("type=")
            && !tag.contains("for="));
    let start = offset(label.text, content);
    let content = is_named.then(|| ahead(label.text, start, 2 * value::SAMPLE))?;
    if content.starts_with("<![CDATA[") {
        return label.judge(value_at(label, content)?, Tie::Literal);
    }
    let content = &content[..content.find("</").unwrap_or(0)];
    let value = Value { text: content.trim(), is_quoted: true };
    label
        .judge(value, Tie::Literal)
        .filter(|_| !content.contains("><") && !value.text.starts_with('<'))
}

fn is_not_tag_end(c: char) -> bool {
    c != ' '
}

/// The label is itself a value, and the secret is in the next field: `name: TOKEN`, `value: …`.
fn sibling(label: &Label, rest: &str) -> Option<Finding> {
    let signs = |byte: u8| byte.is_ascii_whitespace() || b",\"'\\{<>/".contains(&byte);
    let rest = ["</key>", "</name>"].iter().find_map(|tag| rest.strip_prefix(tag)).unwrap_or(rest);
    let mut field = &rest[leading(rest, signs).len()..];
    if label.before().ends_with("variable \"") {
        field = &field[field.split('}').next()?.find("default")?..];
    }
    let field = field.strip_prefix("android:").unwrap_or(field);
    let name = leading(field, |byte| is_alphanumeric(byte) || byte == b'-');
    let is_value = ["value", "default", "string", "ParameterValue", "--value", "--body"]
        .iter()
        .any(|key| name.eq_ignore_ascii_case(key));
    let tail = is_value.then(|| &field[name.len()..])?;
    let gap = leading(tail, |byte| b"\\\"'".contains(&byte));
    let tail = match skip_blanks(&tail[gap.len()..]).strip_prefix([':', '=', '>']) {
        Some(tail) => tail,
        None => tail.strip_prefix(' ').filter(|_| name.starts_with('-'))?,
    };
    let value = value_at(label, skip_blanks(tail))?;
    let is_field = !has_lowercase(label.name()) || value.is_quoted || name == "string";
    label.judge(value, if is_field { Tie::Literal } else { Tie::Loose })
}

/// `setPassword("…")`, or `put("password", "…")`.
fn argument(label: &Label, closers: &str, rest: &str) -> Option<Finding> {
    let name = label.name();
    let (inside, tie) = match rest.strip_prefix('(') {
        Some(inside) if closers.is_empty() => {
            let method = name.rsplit('.').next()?;
            let is_setter = words(method).count() == 1
                || ["set", "with"].iter().any(|verb| strip_folded(method, verb).is_some());
            let is_lookup = words(method).any(|word| {
                ["get", "find", "load", "read", "fetch"]
                    .iter()
                    .any(|verb| word.eq_ignore_ascii_case(verb))
            });
            let is_literal = is_setter && label.strength == Strength::Password;
            (
                inside,
                if is_lookup {
                    Tie::Near
                } else if is_literal {
                    Tie::Literal
                } else {
                    Tie::Beside
                },
            )
        }
        _ if closers.ends_with(['"', '\'']) => {
            let is_first = label.before().trim_end_matches(['"', '\'', '\\']).ends_with('(');
            let callee = words(label.before()).last().filter(|_| is_first);
            let tie = match callee.map(|callee| STORES.has(callee)) {
                Some(true) => Tie::Literal,
                Some(false) => Tie::Loose,
                None => Tie::Beside,
            };
            (rest.strip_prefix(',')?, tie)
        }
        _ => return None,
    };
    let value = string_at(label, inside.trim_start())?;
    let value = past_scheme(label, value).unwrap_or(value);
    label
        .judge(value, tie)
        .filter(|_| !value.after(label.text).trim_start_matches(['"', '\'']).starts_with(':'))
}

/// A browser test that finds a field by the label, and fills it.
fn typed_in(label: &Label, closers: &str) -> Option<Finding> {
    let is_field = label.strength == Strength::Password && closers.contains(['"', '\'']);
    let line = is_field.then(|| line_ahead(label.text, label.range.end, 32))?;
    let (_, rest) = [").fill(", ").type(", ").send_keys(", ").sendKeys("]
        .iter()
        .find_map(|call| line.split_once(call))?;
    label.judge(string_at(label, rest)?, Tie::Literal)
}

/// Only a space between the two: a flag, a directive, a declaration or SQL.
fn spaced(label: &Label, closers: &str, rest: &str) -> Option<Finding> {
    let name = label.name();
    let typed =
        past_type(rest).or_else(|| rest.strip_prefix("or ").filter(|_| closers.ends_with(')')));
    if let Some(value) = typed.and_then(|rest| string_at(label, rest)) {
        return label.judge(value, Tie::Literal);
    }
    if !label.after().starts_with([' ', '\t']) {
        return None;
    }
    let value = value_at(label, rest).filter(|value| !value.text.starts_with('-'))?;
    let before = label.before().trim_start();
    let is_keyword = (name.ends_with("pass") || name == "masterauth") && name.len() > 4;
    let is_whole_line = value.is_quoted && value.after(label.text).len() == 1;
    let is_directive = before.is_empty() && (is_keyword || is_whole_line);
    let is_declared = ["ENV ", "#define ", "setx "].contains(&before)
        || before.contains("machine ") && before.contains(" login ");
    let is_flag = name.starts_with('-') && name.len() > 2 && !before.is_empty();
    let is_sql = value.is_quoted
        && rest.starts_with('\'')
        && (!has_lowercase(name)
            || before.contains("user ")
            || before.contains("grant ")
            || ends_folded(before, "with "));
    // Help texts name the argument in capitals, and sentences go on after a flag.
    let is_literal = value.is_quoted
        || (is_plain_password(value.text)
            && value
                .after(label.text)
                .split_whitespace()
                .next()
                .is_none_or(|next| next.starts_with('-') || !is_flag));
    match is_directive || is_declared || is_flag || is_sql {
        true => label.judge(value, if is_literal { Tie::Literal } else { Tie::Loose }),
        false => None,
    }
}

/// `Basic` before base64, with no header's name to introduce it.
pub fn basic_credentials(text: &str, name: Range<usize>) -> Option<Finding> {
    let rest = text[name.start..].strip_prefix("Basic ")?;
    let encoded = leading(ahead(rest, 0, 2 * value::SAMPLE), is_base64);
    (encoded.len() >= 12 && encoded.len() % 4 == 0 && is_key_like(encoded))
        .then(|| Finding::credential("authorization", span(text, encoded)))
}
