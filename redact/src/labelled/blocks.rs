//! Values whose label is far from them: cookie headers, SQL rows, Bundler and Terraform state.

use std::ops::Range;

use super::label::Label;
use crate::Finding;
use crate::judge::{Tie, is_placeholder, is_reference, is_secret};
use crate::randomness::is_random;
use crate::rules::{LONG_DOMAINS, Strength};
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
        let name = leading(ahead(label.text, at, 64), is_dotted_name);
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
    if !after.starts_with([',', ')']) {
        return None;
    }
    let (_, rows) = after.split_once(')')?;
    let rows = strip_folded(rows.trim_start(), "values")?;
    let column =
        behind(label.text, label.range.start, LONGEST_ROW).rsplit_once('(')?.1.matches(',').count();
    let mut rows = &label.text[offset(label.text, rows)..];
    for _ in 0..MOST_ITEMS {
        let mut cells =
            value::arguments(ahead(rows.trim_start().strip_prefix('(')?, 0, LONGEST_ROW));
        let cell = cells.nth(column)?;
        let value = value::string(label.text, cell);
        found.extend(value.and_then(|value| label.judge(value, Tie::Literal)));
        let end = span(label.text, cells.last().unwrap_or(cell)).end;
        rows = label.text[end..].trim_start().strip_prefix("),")?;
    }
    None
}

/// Bundler keeps the login for a gem server under its host: `BUNDLE_GEMS__SHOP__COM=user:password`.
pub fn bundler_login(text: &str, prefix: Range<usize>) -> Option<Finding> {
    let host = leading(ahead(text, prefix.end, 64), is_name);
    let (_, domain) = host.rsplit_once("__")?;
    if !LONG_DOMAINS.has(domain) && domain.len() != 2 {
        return None;
    }
    let rest = skip_blanks(&text[prefix.end + host.len()..]).strip_prefix(['=', ':'])?;
    let value = value::read(text, skip_blanks(rest))?;
    let password = value.sample().split_once(':').map_or(value.sample(), |(_, password)| password);
    (password.len() >= 6 && !is_placeholder(password) && !is_reference(password))
        .then(|| Finding::credential("password", value.range(text)))
}

/// What `random_password` made, in a state file. Its sorted neighbours tell it from other results.
pub fn terraform_result(text: &str, name: Range<usize>) -> Option<Finding> {
    let value = value::read(text, skip_blanks(&text[name.end..]))?;
    let range = value.range(text);
    let before = behind(text, name.start, LONGEST_ROW);
    let is_made = ahead(text, range.end, 40).contains("\"special\"")
        || ["\"override_special\"", "\"random_password\""].iter().any(|it| before.contains(it));
    (is_made && value.is_quoted && is_secret(value.sample(), Strength::Password, Tie::Loose))
        .then(|| Finding::credential("password", range))
}
