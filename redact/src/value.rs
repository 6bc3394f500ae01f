//! Where a value starts and ends, quoted or bare.

use crate::judge::{is_password_like, is_token};
use crate::randomness::{evidence, oddness};
use crate::text::*;

/// How much of a value is read before it is judged. One that is accepted is then read to its end.
pub const SAMPLE: usize = 160;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// Without its quotes. A slice of the text that it was read from.
    pub text: &'a str,
    pub is_quoted: bool,
}

/// The value that opens `rest`, a slice of `text`. It may go on past the end of `rest`.
pub fn read<'a>(text: &'a str, rest: &str) -> Option<Value<'a>> {
    let at = offset(text, rest);
    // Most are plain words, which need none of the care below.
    let word = leading(ahead(text, at, 32), is_name);
    if !word.is_empty() && text[at + word.len()..].starts_with([' ', '\n']) {
        return Some(Value { text: word, is_quoted: false });
    }
    match opening(&text[at..]) {
        Some((inside, closer)) => quoted(text, at, inside, closer),
        None => {
            let bare = bare(ahead(text, at, SAMPLE));
            let bare = drawn(text, rest).filter(|drawn| drawn.len() > bare.len()).unwrap_or(bare);
            (!bare.is_empty()).then_some(Value { text: bare, is_quoted: false })
        }
    }
}

/// Like [`read`], for a value in quotes only.
pub fn string<'a>(text: &'a str, rest: &str) -> Option<Value<'a>> {
    opening(rest)?;
    read(text, rest).filter(|value| value.is_quoted)
}

impl<'a> Value<'a> {
    pub fn sample(&self) -> &'a str {
        ahead(self.text, 0, SAMPLE)
    }

    /// Where the whole value lies in `text`.
    pub fn range(&self, text: &str) -> std::ops::Range<usize> {
        let is_cut = !self.is_quoted && self.text.len() + 8 > SAMPLE;
        span(text, if is_cut { bare(&text[offset(text, self.text)..]) } else { self.text })
    }

    /// What follows the value on its line, from a little way.
    pub fn after(&self, text: &'a str) -> &'a str {
        line_ahead(text, span(text, self.text).end, 48)
    }
}

/// Past blank lines and the line that opens a code block.
pub fn past_fence(rest: &str) -> &str {
    let rest = rest.trim_start();
    let language = |fence| str::trim_start_matches(fence, char::is_alphabetic).trim_start();
    rest.strip_prefix("```").map_or(rest, language)
}

/// If `rest` opens a string: what follows the quote, and the quote that will close it.
pub fn opening(rest: &str) -> Option<(&str, &str)> {
    const PAIRS: [(&str, &str); 7] = [
        ("“", "”"),
        ("‘", "’"),
        ("「", "」"),
        ("【", "】"),
        ("&quot;", "&quot;"),
        ("%22", "%22"),
        ("<![CDATA[", "]]>"),
    ];
    // `b"…"`, `r#"…"#`, `@"…"` and the like.
    let prefix = leading(ahead(rest, 0, 2), |byte| b"bruLNf@#".contains(&byte));
    let escapes = leading(ahead(rest, prefix.len(), 7), |byte| byte == b'\\');
    let quote = &rest[prefix.len() + escapes.len()..];
    if !quote.starts_with(['"', '\'', '`']) {
        return PAIRS.iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, *close)));
    }
    let length = if quote.starts_with("\"\"\"") || quote.starts_with("'''") { 3 } else { 1 };
    Some((&quote[length..], &rest[prefix.len()..prefix.len() + escapes.len() + length]))
}

fn quoted<'a>(text: &'a str, at: usize, inside: &'a str, closer: &str) -> Option<Value<'a>> {
    // In `"password: " + name` the quote closes a string.
    let is_open = || line_behind(text, at, SAMPLE).matches(closer).count() % 2 == 1;
    if inside.starts_with(|c: char| !c.is_alphanumeric()) && closer.len() <= 2 && is_open() {
        return None;
    }
    // A quote that opens and closes alike is found by the next label at the latest.
    let reach = if closer.ends_with(['"', '\'', '`']) { inside } else { ahead(inside, 0, SAMPLE) };
    let first = closer.as_bytes()[0];
    let stops = memchr::memchr3_iter(first, b'\n', b'\r', reach.as_bytes());
    for (_, stop) in (0..SAMPLE).zip(stops) {
        if reach.as_bytes()[stop] != first {
            break;
        }
        let (value, tail) = inside.split_at(stop);
        let is_escaped = trailing(behind(value, stop, 8), |byte| byte == b'\\').len() % 2 == 1;
        if let Some(after) = tail.strip_prefix(closer).filter(|_| !is_escaped) {
            // SQL doubles a quote to keep it.
            let is_doubled = !value.is_empty()
                && closer == "'"
                && (after.starts_with(closer)
                    || value.ends_with(closer) && !value.ends_with("\\'"));
            if !is_doubled || after.len() == closer.len() {
                // A string that is itself quoted, for a build script to paste into code.
                let inner = value.strip_prefix("\\\"").and_then(|inner| inner.strip_suffix("\\\""));
                return (!value.is_empty())
                    .then_some(Value { text: inner.unwrap_or(value), is_quoted: true });
            }
        }
    }
    let unclosed = bare(ahead(inside, 0, SAMPLE));
    (!unclosed.is_empty()).then_some(Value { text: unclosed, is_quoted: false })
}

/// The generated password that opens `rest`, whose signs are its own and no syntax.
pub fn drawn<'a>(text: &'a str, rest: &str) -> Option<&'a str> {
    let at = offset(text, rest);
    let is_inside = |byte: u8| {
        byte.is_ascii_graphic()
            & (byte != b'"')
            & (byte != b'\'')
            & (byte != b'`')
            & (byte != b'\\')
    };
    let word = long_leading(ahead(text, at, SAMPLE), is_inside);
    if !(12..SAMPLE - 8).contains(&word.len()) || is_token(word) || evidence(word) < 0 {
        return None;
    }
    let is_end = |&(at, sign): &(usize, &str)| {
        let next = &word[at + 1..];
        let name = leading(next, |byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
        let is_worded = || {
            words(name).any(|word| word.len() >= 4 && oddness(word) < 25)
                || ["id", "db", "uid", "pw", "pwd", "key", "sig", "ssl", "tls"]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(name))
        };
        match sign {
            "<" => next.starts_with('/') && next.contains('>'),
            _ => {
                next.starts_with("amp;")
                    || (next[name.len()..].starts_with(['=', ':']) && is_worded())
            }
        }
    };
    let end = word.match_indices(['&', ';', ',', '<']).find(is_end);
    let mut word = word[..end.map_or(word.len(), |(at, _)| at)].trim_end_matches(['.', ',', ';']);
    let before = line_behind(text, at, 80);
    for (open, close) in [('{', '}'), ('[', ']'), ('(', ')')] {
        if before.matches(open).count() > before.matches(close).count() {
            word = word.trim_end_matches(close);
        }
    }
    // What follows `&foo=` in a query is no more drawn for standing beside a token.
    let is_query = before.contains('?') && before.ends_with('=');
    (!is_query && is_password_like(word)).then_some(word)
}

/// Where syntax ends the value that opens `rest`, if it does within `limit` bytes. A sign ends it
/// only where syntax goes on, since passwords have signs.
pub fn end(rest: &str, limit: usize) -> Option<usize> {
    let is_end = |&(at, c): &(usize, char)| {
        let next = &rest[at + c.len_utf8()..];
        match c {
            '&' | ';' | ',' => opens_field(next),
            '"' | '\'' | '`' => !next.starts_with(|c: char| c.is_ascii_alphanumeric()),
            '\\' => next.starts_with(['"', '\'', 'n', 'r', '\\']) || next.starts_with("u00"),
            ')' => next.starts_with("]("),
            '%' => next.strip_prefix("26").is_some_and(|field| ahead(field, 0, 24).contains("%3D")),
            '<' => next.starts_with('/') || next.starts_with("br"),
            _ => c.is_whitespace() || c.is_control() || is_wide(c),
        }
    };
    let mut signs =
        ahead(rest, 0, limit).char_indices().filter(|(_, c)| !c.is_ascii_alphanumeric());
    signs.find(is_end).map(|(at, _)| at)
}

/// The value that opens `rest`, without the signs of the sentence or the brackets around it.
fn bare(rest: &str) -> &str {
    let mut value = &rest[..end(rest, rest.len()).unwrap_or(rest.len())];
    for _ in 0..6 {
        let is_stray = match value.as_bytes().last() {
            Some(b',' | b';') => true,
            Some(b'.') => !value.ends_with(".."),
            Some(b')') => !value.contains('('),
            Some(b']') => !value.contains('['),
            Some(b'}') => !value.contains('{'),
            _ => false,
        };
        value = &value[..value.len() - usize::from(is_stray)];
    }
    value
}

/// The arguments that open `rest`, up to the bracket that closes them.
pub fn arguments(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (mut quote, mut depth) = (None, 0);
        let end = rest.bytes().position(|byte| {
            match (quote, byte) {
                (Some(open), _) => quote = quote.filter(|_| byte != open),
                (_, b'"' | b'\'' | b'`') => quote = Some(byte),
                (_, b'(' | b'[' | b'{') => depth += 1,
                (_, b')' | b']' | b'}' | b',') if depth == 0 => return true,
                (_, b')' | b']' | b'}') => depth -= 1,
                _ => {}
            }
            false
        })?;
        let argument = rest[..end].trim();
        rest = rest[end..].strip_prefix(',').unwrap_or("");
        Some(argument)
    })
}

/// Whether `rest` opens the next `name=` of a query, a connection string or a list.
fn opens_field(rest: &str) -> bool {
    let rest = ahead(rest, 0, 40);
    let name = leading(rest, |byte| is_name(byte) || b" .[]".contains(&byte));
    let is_field =
        name.starts_with(char::is_alphabetic) && rest[name.len()..].starts_with(['=', ':']);
    is_field
        || rest.starts_with(['"', '\''])
        || rest.starts_with("amp;")
        || rest.starts_with("quot;")
}
