//! One label over many values: cookie headers, table columns and Kubernetes secrets.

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
    let gap = leading(label.after(), |byte| b"\"':= \\".contains(&byte));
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

/// If `label` heads a column of CSV or of a drawn table: the secrets under each such heading.
/// Gives the end of what was read.
pub fn columns(label: &Label, found: &mut Vec<Finding>) -> usize {
    let text = label.text;
    let cell_edge =
        |side: &str| side.chars().find(|c| !" \"*`".contains(*c)).filter(|c| ",|\t;".contains(*c));
    let left = text[..label.range.start]
        .chars()
        .rev()
        .take(24)
        .find(|c| !c.is_alphanumeric() && !" \"*`".contains(*c));
    let right = line_ahead(text, label.range.end, 24);
    let Some(separator) = cell_edge(right)
        .or(left.filter(|c| ",\t;".contains(*c) && right.trim_matches('"').is_empty()))
    else {
        return 0;
    };
    let start = label.range.start - line_behind(text, label.range.start, LONGEST_ROW).len();
    let header = line_ahead(text, start, LONGEST_ROW);
    let is_heading = |cell: &str| {
        let is_padded = separator != '|' && cell.starts_with(' ');
        !is_padded
            && cell.trim().len() <= 32
            && cell.chars().all(|c| c.is_alphanumeric() || " _-\"*`\u{feff}".contains(c))
    };
    let mut end = start + header.len();
    if !header.split(separator).all(is_heading) || (separator != '|' && header.ends_with(separator))
    {
        return end;
    }
    let labels: Vec<Option<(&str, Strength)>> = (header.split(separator))
        .map(|cell| {
            let range = span(text, cell.trim_matches([' ', '"', '*', '`']));
            let named =
                Label::of_name(text, range.clone()).map(|named| (named.kind, named.strength));
            named.or(range.contains(&label.range.start).then_some((label.kind, label.strength)))
        })
        .collect();
    while let Some(next) = ["\r\n", "\n", "\r"].iter().find_map(|gap| text[end..].strip_prefix(gap))
    {
        let row = line_ahead(next, 0, LONGEST_ROW);
        let is_rule = row.starts_with(['+', '-']) && row.bytes().all(|byte| b"+-=".contains(&byte));
        if !is_rule && row.split(separator).count() != labels.len() {
            break;
        }
        for (cell, (kind, strength)) in
            row.split(separator).zip(&labels).filter_map(|(cell, label)| Some((cell, (*label)?)))
        {
            let value = cell.trim_matches([' ', '"', '`']);
            let is_number = strength == Strength::Number
                && value.bytes().filter(u8::is_ascii_digit).count() >= 7
                && !value.contains(char::is_alphabetic);
            if is_number {
                found.push(Finding::personal(kind, span(text, value)));
            } else if is_secret(value, strength, Tie::Beside) {
                found.push(Finding::credential(kind, span(text, value)));
            }
        }
        end = span(text, row).end;
    }
    end
}

/// If `label` is a column of an SQL `INSERT`: its values.
pub fn inserted(label: &Label, found: &mut Vec<Finding>) -> Option<()> {
    let after = label.after().trim_start_matches(['`', '"']);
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
