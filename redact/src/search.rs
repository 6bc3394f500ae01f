//! Finds a few hundred short words in one pass, whatever their letter case.
//!
//! Only every second position is tested, for three bytes. Each word gives its rarest three at an
//! even offset and at an odd one. The tests don't wait for each other, as an automaton's steps do.

use std::ops::Range;

use crate::randomness::surprise;
use crate::runs::places;

const BLOCK: usize = 128;
/// Clears the bit that tells the cases apart, and the highest, which keeps the table small.
const FOLD: u16 = 0x5f5f;

pub struct Search<T> {
    words: Vec<(&'static str, T)>,
    /// For each pair of bytes, a bit for each byte that may come third.
    thirds: Box<[u32; FOLD as usize + 1]>,
    /// By a hash of that pair.
    probes: [Vec<Probe>; 256],
}

struct Probe {
    /// An index into the words.
    word: usize,
    /// Where in the word the pair is.
    offset: usize,
    thirds: u32,
}

impl<T: Copy> Search<T> {
    /// Each word has three bytes or more.
    pub fn new(words: Vec<(&'static str, T)>) -> Search<T> {
        let mut table = vec![0; usize::from(FOLD) + 1];
        let mut probes = [const { Vec::new() }; _];
        for (word, (spelling, _)) in words.iter().enumerate() {
            let spelling = spelling.as_bytes();
            for first in [0, 1] {
                let offsets = (first..spelling.len() - 1).step_by(2);
                let offset = offsets.max_by_key(|at| rarity(&spelling[*at..])).unwrap_or(first);
                let bytes = &spelling[offset..];
                let thirds = bytes.get(2).map_or(u32::MAX, |third| bit(*third));
                table[pair(bytes)] |= thirds;
                probes[hash(bytes)].push(Probe { word, offset, thirds });
            }
        }
        Search { words, thirds: table.try_into().expect("the length is the type's"), probes }
    }

    /// Every place of every word, in the order of their starts and then of the words.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, T)> {
        let (bytes, mut found) = (text.as_bytes(), Vec::new());
        let mut last = [0; _];
        for start in (0..bytes.len()).step_by(BLOCK) {
            let block = bytes[start..].first_chunk().unwrap_or_else(|| {
                last[..bytes.len() - start].copy_from_slice(&bytes[start..]);
                &last
            });
            for at in places(self.hits(block)).map(|index| 2 * index) {
                for probe in &self.probes[hash(&block[at..])] {
                    if probe.thirds & bit(block[at + 2]) != 0
                        && let Some(start) = (start + at).checked_sub(probe.offset)
                        && opens(&bytes[start.min(bytes.len())..], self.words[probe.word].0)
                    {
                        found.push((start, probe.word));
                    }
                }
            }
        }
        found.sort();
        found.into_iter().map(|(start, word)| {
            let (spelling, meaning) = self.words[word];
            (start..start + spelling.len(), meaning)
        })
    }

    /// A bit for each even position where a word may be.
    fn hits(&self, block: &[u8; BLOCK + 1]) -> u64 {
        let mut hits = 0;
        for at in (0..BLOCK / 2).rev().map(|index| 2 * index) {
            let is_hit = self.thirds[pair(&block[at..])] & bit(block[at + 2]) != 0;
            hits = hits * 2 + u64::from(is_hit);
        }
        hits
    }
}

fn opens(bytes: &[u8], word: &str) -> bool {
    bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

/// Of the first three bytes.
fn rarity(bytes: &[u8]) -> u8 {
    bytes.windows(2).take(2).map(|pair| surprise(pair[0], pair[1])).sum()
}

fn pair(bytes: &[u8]) -> usize {
    usize::from(u16::from_le_bytes([bytes[0], bytes[1]]) & FOLD)
}

fn hash(bytes: &[u8]) -> usize {
    ((pair(bytes) * 0x9e37) >> 8) % 256
}

/// The same for both cases of a letter.
fn bit(byte: u8) -> u32 {
    1 << (byte % 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_at_any_offset_and_in_either_case() {
        let search = Search::new(vec![("key", 1), ("keyring", 2), ("密码", 3)]);
        for at in 0..3 * BLOCK {
            let text = format!("{}KeyRing密码key", " ".repeat(at));
            let found = search.find(&text).map(|(range, meaning)| (range.start - at, meaning));
            assert_eq!(Vec::from_iter(found), [(0, 1), (0, 2), (7, 3), (13, 1)]);
        }
    }
}
