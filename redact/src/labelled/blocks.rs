//! Values whose label is far from them: cookie headers, SQL rows, Bundler and Terraform state.

use std::ops::Range;

use super::label::Label;
use super::memory::Cookies;
use crate::Finding;
use crate::judge::{Tie, is_placeholder, is_reference, is_secret};
use crate::randomness::is_random;
use crate::rules::{LONG_DOMAINS, Strength};
use crate::sets::Words;
use crate::text::*;
use crate::value;

const LONGEST_ROW: usize = 400;

/// The generated values of a `Cookie` header, whatever their names. False if it isn't one.
pub fn cookies(label: &Label, found: &mut Vec<Finding>) -> bool {
    if !ends_folded(label.name(), "cookie") {
        return false;
    }
    let gap = leading(label.after, |byte| b"\"':= \\".contains(&byte));
    let (count, earlier) = (found.len(), label.memory.cookies.get());
    let mut at = label.range.end + gap.len();
    while let Some(next) = cookie(label.text, at, found) {
        // This label was inside a cookie of another header, and the rest was read as that one's.
        if next <= earlier.end {
            return found.len() > count || next < earlier.secret_end;
        }
        at = next;
    }
    if at > earlier.end {
        let secret_end = found[count..].last().map_or(0, |secret| secret.range.end);
        label.memory.cookies.set(Cookies { end: at, secret_end });
    }
    found.len() > count
}

/// Reads the `name=value` at `at`, and gives the start of the next.
fn cookie(text: &str, at: usize, found: &mut Vec<Finding>) -> Option<usize> {
    static ATTRIBUTES: Words = Words::new("domain path expires");
    let name = leading(ahead(text, at, 64), is_dotted_name);
    let rest = text[at + name.len()..].strip_prefix('=')?;
    let is_value = |byte: u8| is_unquoted(byte) & (byte != b';') & (byte != b'\\');
    let mut value = long_leading(ahead(rest, 0, value::SAMPLE), is_value);
    if value.len() >= 12
        && !ATTRIBUTES.has(name)
        && !name.starts_with("_g")
        && is_random(value)
        && is_secret(value, Strength::Secret, Tie::Literal)
    {
        value = long_leading(rest, is_value);
        found.push(Finding::credential("cookie", span(text, value)));
    }
    let next = rest[value.len()..].strip_prefix(';')?;
    Some(offset(text, next.strip_prefix(' ').unwrap_or(next)))
}

/// If `label` is a column of an SQL `INSERT`: its values.
pub fn inserted(label: &Label, found: &mut Vec<Finding>) {
    let Some((column, first_row)) = insert_column(label) else { return };
    let text = label.text;
    label.memory.rows.read_each(label.range.start, first_row, |at| {
        let row = text[at..].trim_start().strip_prefix('(')?;
        let mut cells = value::arguments(ahead(row, 0, LONGEST_ROW));
        let cell = cells.nth(column)?;
        if let Some(value) = value::string(text, cell) {
            found.extend(label.judge(value, Tie::Literal));
        }
        let end = span(text, cells.last().unwrap_or(cell)).end;
        Some(offset(text, text[end..].trim_start().strip_prefix("),")?))
    });
}

/// Which column `label` is, counted from zero, and where the rows start.
fn insert_column(label: &Label) -> Option<(usize, usize)> {
    let after = label.after.trim_start_matches(['`', '"']);
    if !after.starts_with([',', ')']) {
        return None;
    }
    let (_, rows) = after.split_once(')')?;
    let rows = strip_folded(rows.trim_start(), "values")?;
    let (_, earlier) = behind(label.text, label.range.start, LONGEST_ROW).rsplit_once('(')?;
    Some((count(earlier, b','), offset(label.text, rows)))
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
