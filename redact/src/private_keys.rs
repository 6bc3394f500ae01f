//! Private key blocks: PEM, OpenSSH, PGP, PuTTY and JWK, also when quoted, escaped or cut short.

use std::ops::Range;

use crate::Finding;
use crate::randomness::is_random;
use crate::sets::Marks;
use crate::text::{ahead, behind, is_base64, is_name, leading, offset, span};

/// The shortest run that is taken for a line of a key.
const LINE: usize = 16;

/// The block whose header holds `mark`. A header with no key after it is only code or prose.
pub fn block(text: &str, mark: Range<usize>) -> Option<Finding> {
    let body = mark.end + leading(ahead(text, mark.end, 8), |byte| byte == b'-').len();
    let (start, end) = if text[..mark.end].ends_with(':') {
        let count = leading(ahead(text, body, 8), |byte| byte == b' ' || byte.is_ascii_digit());
        let lines = body + count.len();
        let first = ahead(text, lines, 4).trim_start();
        (offset(text, first), end_of_lines(text, lines)?)
    } else {
        if !text[mark.start..].starts_with("PRIVATE KEY") {
            return None;
        }
        let header = behind(text, mark.start, 32);
        let dashes = header[..header.rfind("BEGIN")?].trim_end_matches(' ');
        let start = offset(text, dashes) + dashes.trim_end_matches('-').len();
        (start, end_of_footer(text, body).or_else(|| end_of_lines(text, body))?)
    };
    Some(Finding::credential("private-key", start..end))
}

fn end_of_footer(text: &str, body: usize) -> Option<usize> {
    // The next header ends the search as a footer does, so no byte is searched twice.
    let length = memchr::memmem::find(&text.as_bytes()[body..], b"PRIVATE KEY")?;
    let inside = &text[body..body + length];
    let footer = behind(inside, length, 32);
    let inside = &inside[..offset(inside, footer) + footer.rfind("END ")?];
    let lines = inside.split(|c: char| !u8::try_from(c).is_ok_and(is_base64));
    let key: usize = lines.filter(|run| run.len() >= LINE && is_random(run)).map(str::len).sum();
    let tail = text[body + length..].strip_prefix("PRIVATE KEY")?;
    let tail = tail.strip_prefix(" BLOCK").unwrap_or(tail);
    let tail = tail.strip_prefix(" -").unwrap_or(tail);
    let end = offset(text, tail) + leading(ahead(tail, 0, 5), |byte| byte == b'-').len();
    (key > 0 && (key * 4 >= inside.len() || inside.len() < 256)).then_some(end)
}

/// The end of the encoded lines that follow `at`, with only signs and escapes between them.
fn end_of_lines(text: &str, mut at: usize) -> Option<usize> {
    static GAPS: Marks =
        Marks::new(&["\\n", "\\r", "+ ", " ", "\t", "\r", "\n", "\"", "'", ",", ">", "#", "\\"]);
    let mut end = None;
    loop {
        let mut gap = ahead(text, at, 48);
        while let Some(rest) = GAPS.strip(gap) {
            gap = rest;
        }
        let start = offset(text, gap);
        let line = leading(&text[start..], is_base64);
        at = start + line.len();
        if line.len() < LINE || (end.is_none() && !is_random(line)) {
            let is_last = line.ends_with('=') || (is_random(line) && text[..start].ends_with('\n'));
            return end.map(|end| if is_last { at } else { end });
        }
        end = Some(at);
    }
}

/// The private members of the JSON Web Key that has its type at `mark`. It starts at `from` or
/// later. Gives its end.
pub fn web_key(text: &str, from: usize, mark: Range<usize>, found: &mut Vec<Finding>) -> usize {
    const REACH: usize = 4096;
    let before = behind(text, mark.start, REACH.min(mark.start - from));
    let start = mark.start - before.rsplit('{').next().unwrap_or(before).len();
    let after = ahead(text, mark.end, REACH);
    let end = mark.end + after.find('}').unwrap_or(after.len());
    for member in text[start..end].split(',') {
        let Some((name, value)) = member.split_once(':') else { continue };
        let is_private =
            ["d", "p", "q", "dp", "dq", "qi", "k"].contains(&name.trim().trim_matches('"'));
        let value = value.trim().trim_matches('"');
        if is_private && value.len() >= LINE && value.bytes().all(is_name) && is_random(value) {
            found.push(Finding::credential("private-key", span(text, value)));
        }
    }
    end
}
