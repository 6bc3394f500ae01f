//! Fixed sets of words, marks and bytes, laid out at compile time so that a test is cheap.

use std::sync::OnceLock;

use crate::runs::places;
use crate::text::leading;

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

/// Up to 32 short strings that are looked for together, with their case. On a few bytes of
/// text this is much faster than one search for each.
pub struct Marks {
    list: &'static [&'static str],
    /// For each byte, a bit for each mark that starts with it.
    firsts: [u32; 256],
}

impl Marks {
    pub const fn new(list: &'static [&'static str]) -> Marks {
        let (mut firsts, mut index) = ([0; 256], 0);
        while index < list.len() {
            firsts[list[index].as_bytes()[0] as usize] |= 1 << index;
            index += 1;
        }
        Marks { list, firsts }
    }

    /// The first in the list that `text` starts with.
    #[inline]
    pub fn opening(&self, text: &str) -> Option<&'static str> {
        self.at_start(text.as_bytes())
    }

    #[inline]
    pub fn open(&self, text: &str) -> bool {
        self.opening(text).is_some()
    }

    /// `text` after its [`opening`](Self::opening).
    #[inline]
    pub fn strip<'a>(&self, text: &'a str) -> Option<&'a str> {
        Some(&text[self.opening(text)?.len()..])
    }

    #[inline]
    pub fn close(&self, text: &str) -> bool {
        let ends = |mark: &&str| {
            text.len() >= mark.len()
                && mark.bytes().rev().zip(text.bytes().rev()).all(|(a, b)| a == b)
        };
        self.list.iter().any(ends)
    }

    /// What stands before and after the last place of the first mark in the list that `text` has.
    pub fn cut_last<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        if !self.are_in(text) {
            return None;
        }
        self.list.iter().find_map(|mark| {
            let at = (0..text.len()).rfind(|at| starts(&text.as_bytes()[*at..], mark))?;
            Some((&text[..at], &text[at + mark.len()..]))
        })
    }

    pub fn are_in(&self, text: &str) -> bool {
        (0..text.len()).any(|at| self.at_start(&text.as_bytes()[at..]).is_some())
    }

    #[inline]
    fn at_start(&self, bytes: &[u8]) -> Option<&'static str> {
        for index in places(self.firsts[usize::from(*bytes.first()?)].into()) {
            let mark = self.list[index];
            if starts(bytes, mark) {
                return Some(mark);
            }
        }
        None
    }
}

#[inline]
fn starts(bytes: &[u8], mark: &str) -> bool {
    bytes.len() >= mark.len() && mark.bytes().zip(bytes).all(|(one, other)| one == *other)
}

/// A set of ASCII bytes, for tests that would otherwise branch on each.
pub struct Alphabet([bool; 256]);

impl Alphabet {
    pub const fn of(bytes: &str) -> Alphabet {
        Alphabet([false; 256]).and(bytes)
    }

    /// Letters, digits and `signs`.
    pub const fn alphanumeric(signs: &str) -> Alphabet {
        Alphabet::of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz").and(signs)
    }

    const fn and(mut self, bytes: &str) -> Alphabet {
        let mut rest = bytes.as_bytes();
        while let [byte, tail @ ..] = rest {
            self.0[*byte as usize] = true;
            rest = tail;
        }
        self
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// Whether `text` has nothing else.
    #[inline]
    pub fn spells(&self, text: &str) -> bool {
        text.bytes().all(|byte| self.has(byte))
    }

    /// Whether `text` has any of them.
    #[inline]
    pub fn is_in(&self, text: &str) -> bool {
        text.bytes().any(|byte| self.has(byte))
    }

    /// The start of `text` that has nothing else.
    #[inline]
    pub fn leading<'a>(&self, text: &'a str) -> &'a str {
        leading(text, |byte| self.has(byte))
    }
}
