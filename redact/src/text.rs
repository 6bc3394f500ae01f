//! Bounded looks at the text around a position, and the words of a name.

use crate::sets::Alphabet;

/// Up to `limit` bytes from `at`.
#[inline]
pub fn ahead(text: &str, at: usize, limit: usize) -> &str {
    &text[at..text.floor_char_boundary(at + limit)]
}

/// Up to `limit` bytes before `at`.
#[inline]
pub fn behind(text: &str, at: usize, limit: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(limit))..at]
}

/// The line from `at`, up to `limit` bytes of it.
pub fn line_ahead(text: &str, at: usize, limit: usize) -> &str {
    let window = ahead(text, at, limit);
    &window[..memchr::memchr2(b'\n', b'\r', window.as_bytes()).unwrap_or(window.len())]
}

/// The line before `at`, up to `limit` bytes of it.
pub fn line_behind(text: &str, at: usize, limit: usize) -> &str {
    let window = behind(text, at, limit);
    &window[memchr::memrchr2(b'\n', b'\r', window.as_bytes()).map_or(0, |at| at + 1)..]
}

/// The start of `text` for as long as `keep` holds, which it must for ASCII bytes only.
#[inline]
pub fn leading(text: &str, keep: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().position(|byte| !keep(byte)).unwrap_or(text.len())]
}

/// Like [`leading`], and faster on a long start if `keep` has no branches.
#[inline]
pub fn long_leading(text: &str, keep: impl Fn(u8) -> bool) -> &str {
    let blocks = text.as_bytes().as_chunks().0.iter();
    let skipped = 16 * blocks.take_while(|block| is_kept(block, &keep)).count();
    &text[..skipped + leading(&text[skipped..], &keep).len()]
}

/// The end of `text` for as long as `keep` holds, which it must for ASCII bytes only.
#[inline]
pub fn trailing(text: &str, keep: impl Fn(u8) -> bool) -> &str {
    &text[text.bytes().rposition(|byte| !keep(byte)).map_or(0, |at| at + 1)..]
}

/// Like [`trailing`], and faster on a long end if `keep` has no branches.
#[inline]
pub fn long_trailing(text: &str, keep: impl Fn(u8) -> bool) -> &str {
    let blocks = text.as_bytes().as_rchunks().1.iter().rev();
    let rest = &text[..text.len() - 16 * blocks.take_while(|block| is_kept(block, &keep)).count()];
    &text[rest.len() - trailing(rest, keep).len()..]
}

#[inline]
fn is_kept(block: &[u8; 16], keep: impl Fn(u8) -> bool) -> bool {
    // Gathered as numbers, since the compiler turns a chain of `bool`s into branches.
    let mut refused = [0; 16];
    for (flag, byte) in refused.iter_mut().zip(block) {
        *flag = if keep(*byte) { 0 } else { u8::MAX };
    }
    u128::from_ne_bytes(refused) == 0
}

/// Where `part`, a slice of `text`, starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Where `part`, a slice of `text`, lies in it.
pub fn span(text: &str, part: &str) -> std::ops::Range<usize> {
    let start = offset(text, part);
    start..start + part.len()
}

#[inline]
pub fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\u{a0}', '\u{3000}'])
}

/// Like `starts_with`, which calls `memcmp` unless the prefix is a constant.
#[inline]
pub fn opens(text: impl AsRef<[u8]>, prefix: &str) -> bool {
    let bytes = text.as_ref();
    bytes.len() >= prefix.len() && prefix.bytes().zip(bytes).all(|(one, other)| one == *other)
}

/// `text` after `prefix`, in either case.
#[inline]
pub fn strip_folded<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

#[inline]
pub fn ends_folded(text: &str, suffix: &str) -> bool {
    let start = text.len().checked_sub(suffix.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

#[inline]
pub fn is_alphanumeric(byte: u8) -> bool {
    const { &Alphabet::alphanumeric("") }.has(byte)
}

/// A character of a name such as `x-api_key2`.
#[inline]
pub fn is_name(byte: u8) -> bool {
    const { &Alphabet::alphanumeric("_-") }.has(byte)
}

/// A character of a path such as `spring.datasource.password`, or of a host.
#[inline]
pub fn is_dotted_name(byte: u8) -> bool {
    const { &Alphabet::alphanumeric("_-.") }.has(byte)
}

#[inline]
pub fn is_base64(byte: u8) -> bool {
    const { &Alphabet::alphanumeric("+/=") }.has(byte)
}

/// A printable character that is no space or quote. Without branches, for [`long_leading`].
#[inline]
pub fn is_unquoted(byte: u8) -> bool {
    byte.is_ascii_graphic() & (byte != b'"') & (byte != b'\'') & (byte != b'`')
}

/// Like `split` at an ASCII `sign`, which takes longer to start than a short text takes to read.
#[inline]
pub fn parts(text: &str, sign: u8) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || match cut(rest?, sign) {
        Some((part, tail)) => {
            rest = Some(tail);
            Some(part)
        }
        None => rest.take(),
    })
}

/// Like `split_once`, and for the same reason as [`parts`].
#[inline]
pub fn cut(text: &str, sign: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == sign)?;
    Some((&text[..at], &text[at + 1..]))
}

/// What stands before and after the first `sign` on the first line of `text`, if that is within
/// `limit` bytes.
pub fn cut_line(text: &str, limit: usize, sign: u8) -> Option<(&str, &str)> {
    let window = ahead(text, 0, limit);
    let at = memchr::memchr3(sign, b'\n', b'\r', window.as_bytes())?;
    (window.as_bytes()[at] == sign).then(|| (&window[..at], &window[at + 1..]))
}

#[inline]
pub fn count(text: &str, sign: u8) -> usize {
    text.bytes().filter(|byte| *byte == sign).count()
}

pub fn count_digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// The stretches of letters and digits between the signs of `text`.
pub fn between_signs(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(is_alphanumeric)?..];
        let run = leading(rest, is_alphanumeric);
        rest = &rest[run.len()..];
        Some(run)
    })
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn has_lowercase(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub fn has_uppercase(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_uppercase())
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Chinese, Japanese or Korean script, or its punctuation: text that needs no space beside a value.
pub fn is_wide(c: char) -> bool {
    c >= '\u{2000}'
}

/// Whether no word goes on at `at`. An escape such as `\n`, `%20` or `\e[0m` ends one.
#[inline]
pub fn starts_word(text: &str, at: usize) -> bool {
    match &text.as_bytes()[..at] {
        [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', b'0' | b'2' | b'3', low] => low.is_ascii_hexdigit(),
        [.., b'\\', b'u', b'0', b'0', _, _] => true,
        [.., b'[' | b';', b'0'..=b'9', b'm'] | [.., b'[' | b';', _, b'0'..=b'9', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

/// The word that ends `text`, or that only a few signs and spaces follow.
pub fn word_before(text: &str) -> &str {
    static SIGNS: Alphabet = Alphabet::of(" \t:=#\"'`*._-");
    let text = behind(text, text.len(), 40);
    let text = &text[..text.len() - trailing(text, |byte| SIGNS.has(byte)).len()];
    if text.bytes().last().is_some_and(is_alphanumeric) { last_word(text) } else { "" }
}

/// The runs of letters and of digits in `name`, split where `camelCase` and `HTTPServer` turn.
pub fn words(name: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(is_alphanumeric)?..];
        let word;
        (word, rest) = rest.split_at(word_length(rest.as_bytes()));
        Some(word)
    })
}

/// Of the word that `bytes` open, with a letter or a digit.
#[inline]
fn word_length(bytes: &[u8]) -> usize {
    if bytes[0].is_ascii_digit() {
        return bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    }
    let capitals = bytes.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    if capitals < 2 {
        capitals + bytes[capitals..].iter().take_while(|byte| byte.is_ascii_lowercase()).count()
    } else if bytes.get(capitals).is_some_and(u8::is_ascii_lowercase) {
        capitals - 1
    } else {
        capitals
    }
}

/// The last of the [`words`], or nothing.
pub fn last_word(name: &str) -> &str {
    let bytes = name.as_bytes();
    let Some(last) = name.bytes().rposition(is_alphanumeric) else { return "" };
    let end = last + 1;
    let name = &name[..end];
    match bytes[last] {
        b'0'..=b'9' => trailing(name, |byte| byte.is_ascii_digit()),
        b'A'..=b'Z' => trailing(name, |byte| byte.is_ascii_uppercase()),
        _ => {
            let small = trailing(name, |byte| byte.is_ascii_lowercase());
            let start = end - small.len();
            let has_capital = bytes[..start].last().is_some_and(u8::is_ascii_uppercase);
            &name[start - usize::from(has_capital)..]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_into_words_from_either_end() {
        for (name, expected) in [
            ("x-api_key2", "x api key 2"),
            ("parseHTTPServer", "parse HTTP Server"),
            ("userID__", "user ID"),
            ("密码", ""),
        ] {
            assert_eq!(Vec::from_iter(words(name)).join(" "), expected);
            assert_eq!(Some(last_word(name)), expected.split(' ').next_back());
        }
    }
}
