//! Fixed sets of words, marks and bytes, laid out at compile time so that a test is cheap.

use std::sync::OnceLock;

use crate::runs::places;
use crate::text::{leading, opens};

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
    /// For the low seven bits of a byte, a bit for each mark that may start with it.
    firsts: [u32; 128],
    /// The same for the second byte.
    seconds: [u32; 128],
}

impl Marks {
    pub const fn new(list: &'static [&'static str]) -> Marks {
        let (mut firsts, mut seconds, mut index) = ([0; 128], [0; 128], 0);
        while index < list.len() {
            let mark = list[index].as_bytes();
            firsts[mark[0] as usize % 128] |= 1 << index;
            let mut second = 0;
            while second < 128 {
                if mark.len() == 1 || mark[1] as usize % 128 == second {
                    seconds[second] |= 1 << index;
                }
                second += 1;
            }
            index += 1;
        }
        Marks { list, firsts, seconds }
    }

    /// The first in the list that `text` starts with.
    #[inline]
    pub fn opening(&self, text: &str) -> Option<&'static str> {
        let first = usize::from(text.bytes().next()? % 128);
        self.first_of(self.firsts[first], text.as_bytes())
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
            let at = (0..text.len()).rfind(|at| opens(&text.as_bytes()[*at..], mark))?;
            Some((&text[..at], &text[at + mark.len()..]))
        })
    }

    pub fn are_in(&self, text: &str) -> bool {
        let (bytes, mut started) = (text.as_bytes(), 0);
        for (at, byte) in bytes.iter().enumerate() {
            let candidates = started & self.seconds[usize::from(byte % 128)];
            if candidates != 0 && self.first_of(candidates, &bytes[at - 1..]).is_some() {
                return true;
            }
            started = self.firsts[usize::from(byte % 128)];
        }
        started != 0 && self.first_of(started, &bytes[bytes.len() - 1..]).is_some()
    }

    /// The first of the marks with a bit in `candidates` that `bytes` start with.
    #[inline]
    fn first_of(&self, candidates: u32, bytes: &[u8]) -> Option<&'static str> {
        places(candidates.into()).map(|index| self.list[index]).find(|mark| opens(bytes, mark))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_found_where_a_plain_search_finds_them() {
        const LIST: [&str; 5] = ["::=", "::", "=", "是", "e/"];
        let marks = Marks::new(&LIST);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let length = random.usize(..6);
            let text = String::from_iter(
                (0..length).map(|_| random.choice([':', '=', '是', '明', 'e', 'f', '/']).unwrap()),
            );
            assert_eq!(marks.opening(&text), LIST.into_iter().find(|mark| text.starts_with(mark)));
            assert_eq!(marks.close(&text), LIST.iter().any(|mark| text.ends_with(mark)));
            assert_eq!(marks.are_in(&text), LIST.iter().any(|mark| text.contains(mark)));
            assert_eq!(marks.cut_last(&text), LIST.iter().find_map(|mark| text.rsplit_once(mark)));
        }
    }
}
