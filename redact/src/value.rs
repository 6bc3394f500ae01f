//! Where a value starts and ends, quoted or bare.

use crate::judge::{is_password_like, is_token};
use crate::randomness::{evidence, oddness};
use crate::sets::{Alphabet, Marks, Words};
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
    if !word.is_empty() && matches!(text.as_bytes().get(at + word.len()), Some(b' ' | b'\n')) {
        return Value::bare(word);
    }
    match opening(&text[at..]) {
        Some((inside, closer)) => quoted(text, at, inside, closer),
        None => {
            let bare = bare(ahead(text, at, SAMPLE));
            let goes_on = text.as_bytes().get(at + bare.len()).is_some_and(u8::is_ascii_graphic);
            if goes_on
                && let Some(drawn) = drawn(text, rest)
                && drawn.len() > bare.len()
            {
                return Value::bare(drawn);
            }
            Value::bare(bare)
        }
    }
}

/// Like [`read`], for a value in quotes only.
pub fn string<'a>(text: &'a str, rest: &str) -> Option<Value<'a>> {
    opening(rest)?;
    read(text, rest).filter(|value| value.is_quoted)
}

impl<'a> Value<'a> {
    fn bare(text: &'a str) -> Option<Value<'a>> {
        (!text.is_empty()).then_some(Value { text, is_quoted: false })
    }

    pub fn sample(&self) -> &'a str {
        ahead(self.text, 0, SAMPLE)
    }

    /// Whether it may go on past what was read.
    pub fn is_cut(&self) -> bool {
        !self.is_quoted && self.text.len() + 8 > SAMPLE
    }

    /// Where the whole value lies in `text`.
    pub fn range(&self, text: &str) -> std::ops::Range<usize> {
        span(text, if self.is_cut() { bare(&text[offset(text, self.text)..]) } else { self.text })
    }

    /// All of `text` that follows the value.
    pub fn tail(&self, text: &'a str) -> &'a str {
        &text[span(text, self.text).end..]
    }

    /// What follows the value on its line, from a little way.
    pub fn after(&self, text: &'a str) -> &'a str {
        line_ahead(text, span(text, self.text).end, 48)
    }
}

/// Past blank lines and the line that opens a code block.
pub fn past_fence(rest: &str) -> &str {
    let rest = rest.trim_start();
    match rest.strip_prefix("```") {
        Some(language) => language.trim_start_matches(char::is_alphabetic).trim_start(),
        None => rest,
    }
}

/// If `rest` opens a string: what follows the quote, and the quote that will close it.
pub fn opening(rest: &str) -> Option<(&str, &str)> {
    static OPENERS: Marks = Marks::new(&["“", "‘", "「", "【", "&quot;", "%22", "<![CDATA["]);
    if let Some(opener) = OPENERS.opening(rest) {
        let closer = match opener {
            "“" => "”",
            "‘" => "’",
            "「" => "」",
            "【" => "】",
            "<![CDATA[" => "]]>",
            _ => opener,
        };
        return Some((&rest[opener.len()..], closer));
    }
    // `b"…"`, `r#"…"#`, `@"…"` and the like.
    static PREFIXES: Alphabet = Alphabet::of("bruLNf@#");
    let prefix = PREFIXES.leading(ahead(rest, 0, 2));
    let escapes = leading(ahead(rest, prefix.len(), 7), |byte| byte == b'\\');
    let quote = &rest[prefix.len() + escapes.len()..];
    if !quote.starts_with(['"', '\'', '`']) {
        return None;
    }
    let length = if quote.starts_with("\"\"\"") || quote.starts_with("'''") { 3 } else { 1 };
    Some((&quote[length..], &rest[prefix.len()..prefix.len() + escapes.len() + length]))
}

fn quoted<'a>(text: &'a str, at: usize, inside: &'a str, closer: &str) -> Option<Value<'a>> {
    // In `"password: " + name` the quote closes a string.
    let is_open = || {
        let before = line_behind(text, at, SAMPLE).as_bytes();
        let quotes = memchr::memchr_iter(closer.as_bytes()[closer.len() - 1], before);
        let count = match closer.len() {
            1 => quotes.count(),
            _ => quotes.filter(|at| before[..*at].ends_with(b"\\")).count(),
        };
        count % 2 == 1
    };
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
    Value::bare(bare(ahead(inside, 0, SAMPLE)))
}

/// The generated password that opens `rest`, whose signs are its own and no syntax.
pub fn drawn<'a>(text: &'a str, rest: &str) -> Option<&'a str> {
    let at = offset(text, rest);
    let is_inside = |byte: u8| is_unquoted(byte) & (byte != b'\\');
    let word = long_leading(ahead(text, at, SAMPLE), is_inside);
    if !(12..SAMPLE - 8).contains(&word.len()) || is_token(word) || evidence(word) < 0 {
        return None;
    }
    let mut word = word[..next_field(word).unwrap_or(word.len())].trim_end_matches(['.', ',', ';']);
    let before = line_behind(text, at, 80);
    for (open, close) in [(b'{', b'}'), (b'[', b']'), (b'(', b')')] {
        if word.as_bytes().last() == Some(&close) && count(before, open) > count(before, close) {
            word = word.trim_end_matches(char::from(close));
        }
    }
    // What follows `&foo=` in a query is no more drawn for standing beside a token.
    let is_query = before.ends_with('=') && before.contains('?');
    (!is_query && is_password_like(word)).then_some(word)
}

/// Where a closing tag, or a field with a name that a person would give, starts in `word`.
fn next_field(word: &str) -> Option<usize> {
    static SHORT_NAMES: Words = Words::new("id db uid pw pwd key sig ssl tls");
    let is_field = |next: &str| {
        let name = leading(next, |byte| is_name(byte) && !byte.is_ascii_digit());
        next[name.len()..].starts_with(['=', ':'])
            && (SHORT_NAMES.has(name)
                || words(name).any(|word| word.len() >= 4 && oddness(word) < 25))
    };
    (0..word.len()).find(|at| match word.as_bytes()[*at] {
        b'<' => word[at + 1..].starts_with('/') && word[at + 1..].contains('>'),
        b'&' | b';' | b',' => word[at + 1..].starts_with("amp;") || is_field(&word[at + 1..]),
        _ => false,
    })
}

/// Where syntax ends the value that opens `rest`, if it does within `limit` bytes. A sign ends it
/// only where syntax goes on, since passwords have signs.
pub fn end(rest: &str, limit: usize) -> Option<usize> {
    static INSIDE: Alphabet = Alphabet::alphanumeric("!#$(*+-./:=>?@[]^_{|}~");
    let window = ahead(rest, 0, limit);
    let mut at = 0;
    loop {
        at += INSIDE.leading(&window[at..]).len();
        let sign = window[at..].chars().next()?;
        let next = &rest[at + sign.len_utf8()..];
        let is_end = match sign {
            '&' | ';' | ',' => opens_field(next),
            '"' | '\'' | '`' => !next.bytes().next().is_some_and(is_alphanumeric),
            '\\' => next.starts_with(['"', '\'', 'n', 'r', '\\']) || next.starts_with("u00"),
            ')' => next.starts_with("]("),
            '%' => next.strip_prefix("26").is_some_and(|field| ahead(field, 0, 24).contains("%3D")),
            '<' => next.starts_with('/') || next.starts_with("br"),
            _ => is_wide(sign) || sign.is_whitespace() || sign.is_control(),
        };
        if is_end {
            return Some(at);
        }
        at += sign.len_utf8();
    }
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
        if !is_stray {
            break;
        }
        value = &value[..value.len() - 1];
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
    static NAME: Alphabet = Alphabet::alphanumeric("_- .[]");
    let name = NAME.leading(rest);
    let is_field =
        name.starts_with(char::is_alphabetic) && rest[name.len()..].starts_with(['=', ':']);
    is_field
        || rest.starts_with(['"', '\''])
        || rest.starts_with("amp;")
        || rest.starts_with("quot;")
}
