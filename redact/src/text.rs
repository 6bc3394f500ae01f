//! Bounded looks at the text around a position, and the words of a name.

use std::sync::OnceLock;

/// Up to `limit` bytes from `at`.
pub fn ahead(text: &str, at: usize, limit: usize) -> &str {
    &text[at..text.floor_char_boundary(at + limit)]
}

/// Up to `limit` bytes before `at`.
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
pub fn leading(text: &str, keep: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().position(|byte| !keep(byte)).unwrap_or(text.len())]
}

/// Like [`leading`], and faster on a long start if `keep` has no branches.
#[inline]
pub fn long_leading(text: &str, keep: impl Fn(u8) -> bool) -> &str {
    let is_kept = |block: &&[u8; 16]| block.iter().fold(true, |all, byte| all & keep(*byte));
    let skipped = 16 * text.as_bytes().as_chunks().0.iter().take_while(is_kept).count();
    &text[..skipped + leading(&text[skipped..], &keep).len()]
}

/// The end of `text` for as long as `keep` holds, which it must for ASCII bytes only.
pub fn trailing(text: &str, keep: impl Fn(u8) -> bool) -> &str {
    &text[text.bytes().rposition(|byte| !keep(byte)).map_or(0, |at| at + 1)..]
}

/// Where `part`, a slice of `text`, starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Where `part`, a slice of `text`, lies in it.
pub fn span(text: &str, part: &str) -> std::ops::Range<usize> {
    offset(text, part)..offset(text, part) + part.len()
}

pub fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\u{a0}', '\u{3000}'])
}

/// `text` after `prefix`, in either case.
pub fn strip_folded<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(prefix))
        .map(|s| s.1)
}

pub fn ends_folded(text: &str, suffix: &str) -> bool {
    let start = text.len().checked_sub(suffix.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

pub fn is_alphanumeric(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

/// A character of a name such as `x-api_key2`.
pub fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// A character of a path such as `spring.datasource.password`, or of a host.
pub fn is_dotted_name(byte: u8) -> bool {
    is_name(byte) || byte == b'.'
}

pub fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// The stretches of letters and digits between the signs of `text`.
pub fn between_signs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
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
pub fn last_word(text: &str) -> &str {
    let text = behind(text, text.len(), 40);
    let signs = trailing(text, |byte| b" \t:=#\"'`*._-".contains(&byte));
    words(trailing(&text[..text.len() - signs.len()], is_alphanumeric)).last().unwrap_or("")
}

/// The runs of letters and of digits in `name`, split where `camelCase` and `HTTPServer` turn.
pub fn words(name: &str) -> impl Iterator<Item = &str> + Clone {
    let bytes = name.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphanumeric)?;
        let run = |from: usize, is: fn(&u8) -> bool| {
            from + bytes[from..].iter().take_while(|byte| is(byte)).count()
        };
        let capitals = run(start, u8::is_ascii_uppercase);
        at = match capitals - start {
            0 if bytes[start].is_ascii_digit() => run(start, u8::is_ascii_digit),
            0 | 1 => run(capitals, u8::is_ascii_lowercase),
            _ if bytes.get(capitals).is_some_and(u8::is_ascii_lowercase) => capitals - 1,
            _ => capitals,
        };
        Some(&name[start..at])
    })
}

/// A set of words, written with spaces between them, that ignores letter case.
pub struct Words {
    list: &'static str,
    /// For each first letter, a bit for each length, which rules most other words out at once.
    lengths: [u32; 32],
    hashes: OnceLock<Vec<u64>>,
}

impl Words {
    pub const fn new(list: &'static str) -> Words {
        let bytes = list.as_bytes();
        let (mut lengths, mut start, mut at) = ([0; 32], 0, 0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at].is_ascii_whitespace() {
                if at > start {
                    lengths[bytes[start] as usize % 32] |= 1 << (at - start);
                }
                start = at + 1;
            }
            at += 1;
        }
        Words { list, lengths, hashes: OnceLock::new() }
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        let Some(first) = word.bytes().next() else { return false };
        word.len() < 32
            && self.lengths[usize::from(first % 32)] >> word.len() & 1 == 1
            && self.lists(word)
    }

    fn lists(&self, word: &str) -> bool {
        let hashes = self.hashes.get_or_init(|| {
            let mut hashes: Vec<u64> = self.list.split_whitespace().map(hash).collect();
            hashes.sort_unstable();
            hashes
        });
        hashes.binary_search(&hash(word)).is_ok()
    }
}

/// FNV-1a.
fn hash(word: &str) -> u64 {
    word.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01b3)
    })
}
