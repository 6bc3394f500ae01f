//! Values whose label is far from them: cookie headers, SQL rows, Kubernetes and Terraform.

use std::ops::Range;

use super::label::Label;
use crate::Finding;
use crate::judge::{Tie, is_secret};
use crate::randomness::is_random;
use crate::rules::Strength;
use crate::text::*;
use crate::value;

const LONGEST_ROW: usize = 400;
/// Of one list. Items can hold labels, each of which would otherwise read the rest again.
pub const MOST_ITEMS: usize = 200;

/// The generated values of a `Cookie` header, whatever their names. False if it isn't one.
pub fn cookies(label: &Label, found: &mut Vec<Finding>) -> bool {
    let count = found.len();
    if !ends_folded(label.name(), "cookie") {
        return false;
    }
    let gap = leading(label.after, |byte| b"\"':= \\".contains(&byte));
    let mut at = label.range.end + gap.len();
    for _ in 0..MOST_ITEMS {
        let name = leading(ahead(label.text, at, 64), |byte| is_name(byte) || byte == b'.');
        let Some(rest) = label.text[at + name.len()..].strip_prefix('=') else { break };
        let is_value = |byte: u8| byte.is_ascii_graphic() && !b";\"'\\`".contains(&byte);
        let sample = leading(ahead(rest, 0, value::SAMPLE), is_value);
        let mut value = sample;
        let is_attribute =
            ["domain", "path", "expires"].iter().any(|word| name.eq_ignore_ascii_case(word));
        if value.len() >= 12
            && !is_attribute
            && !name.starts_with("_g")
            && is_random(sample)
            && is_secret(sample, Strength::Secret, Tie::Literal)
        {
            value = leading(rest, is_value);
            found.push(Finding::credential("cookie", span(label.text, value)));
        }
        let Some(next) = rest[value.len()..].strip_prefix(';') else { break };
        at = offset(label.text, next.strip_prefix(' ').unwrap_or(next));
    }
    found.len() > count
}

/// If `label` is a column of an SQL `INSERT`: its values.
pub fn inserted(label: &Label, found: &mut Vec<Finding>) -> Option<()> {
    let after = label.after.trim_start_matches(['`', '"']);
    let (_, rows) = after.starts_with([',', ')']).then(|| after.split_once(')'))??;
    let rows = strip_folded(rows.trim_start(), "values")?;
    let column =
        behind(label.text, label.range.start, LONGEST_ROW).rsplit_once('(')?.1.matches(',').count();
    let mut rows = &label.text[offset(label.text, rows)..];
    for _ in 0..MOST_ITEMS {
        let mut cells =
            value::arguments(ahead(rows.trim_start().strip_prefix('(')?, 0, LONGEST_ROW));
        let cell = cells.nth(column)?;
        let value =
            value::read(label.text, offset(label.text, cell)).filter(|value| value.is_quoted);
        found.extend(value.and_then(|value| label.judge(value, Tie::Literal)));
        let end = span(label.text, cells.last().unwrap_or(cell)).end;
        rows = label.text[end..].trim_start().strip_prefix("),")?;
    }
    None
}

/// Every value under `data` or `stringData` in the YAML document that says `kind: Secret` at
/// `mark`. It starts at `from` or later. Gives its end.
pub fn manifest(text: &str, from: usize, mark: Range<usize>, found: &mut Vec<Finding>) -> usize {
    if !text[mark.end..].starts_with(['\r', '\n']) {
        return from;
    }
    let start = text[from..mark.start].rfind("\n---").map_or(from, |at| from + at);
    let end = text[mark.end..].find("\n---").map_or(text.len(), |at| mark.end + at);
    let depth = line_behind(text, mark.start, LONGEST_ROW).len();
    let mut is_inside = false;
    for line in text[start..end].lines().filter(|line| !line.trim().is_empty()) {
        let entry = line.trim();
        if offset(line, entry) <= depth {
            is_inside = offset(line, entry) == depth && ["data:", "stringData:"].contains(&entry);
        } else if let Some((_, rest)) =
            entry.split_once(": ").filter(|_| is_inside && !entry.starts_with('#'))
        {
            let value = value::read(text, offset(text, skip_blanks(rest)));
            let secret =
                value.filter(|value| is_secret(value.sample(), Strength::Password, Tie::Loose));
            found.extend(secret.map(|value| Finding::credential("secret", value.range(text))));
        }
    }
    end
}

/// What `random_password` made, in a state file. Its sorted neighbours tell it from other results.
pub fn terraform_result(text: &str, name: Range<usize>) -> Option<Finding> {
    let value = value::read(text, offset(text, skip_blanks(&text[name.end..])))?;
    let range = value.range(text);
    let before = behind(text, name.start, LONGEST_ROW);
    let is_made = ahead(text, range.end, 40).contains("\"special\"")
        || ["\"override_special\"", "\"random_password\""].iter().any(|it| before.contains(it));
    (is_made && value.is_quoted && is_secret(value.sample(), Strength::Password, Tie::Loose))
        .then(|| Finding::credential("password", range))
}
