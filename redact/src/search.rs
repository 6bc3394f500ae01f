//! Finds a few hundred short words in one pass, whatever their letter case.
//!
//! Only every second position is tested, for four bytes. Each word gives its rarest four at an
//! even offset and at an odd one. The tests don't wait for each other, as an automaton's steps do.
//! Outside ASCII few words are sought, so there a sieve spares most positions the test.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::randomness::surprise;
use crate::runs::{BLOCK, places};

/// A block, with the byte before it and the two after it.
type Window = [u8; BLOCK + 3];

const SLOTS: usize = 1 << 12;
const EVEN: u64 = 0x5555_5555_5555_5555;

pub struct Search<T> {
    words: Vec<(&'static str, T)>,
    /// What the probes of each [`slot`] allow together.
    slots: Box<[Neighbours; SLOTS]>,
    /// Sorted by slot.
    probes: Vec<Probe>,
    /// Where each slot's probes start.
    first_probes: Box<[u16; SLOTS]>,
    /// The probes that start outside ASCII are dealt into eight groups. For each of three bytes, by
    /// its low six bits, this has a bit for each group that allows it.
    sieve: [[u8; 64]; 3],
}

/// A pair of bytes in a word.
struct Probe {
    slot: usize,
    /// An index into the words.
    word: usize,
    /// Where in the word the pair is.
    offset: usize,
    neighbours: Neighbours,
}

/// A [`bit`] for each byte that may stand before a pair, and after it.
#[derive(Clone, Copy, Default)]
struct Neighbours {
    before: u32,
    after: u32,
}

impl<T: Copy> Search<T> {
    /// Each word has three bytes or more.
    pub fn new(words: Vec<(&'static str, T)>) -> Search<T> {
        let (mut probes, mut sieve) = (Vec::new(), [[0; 64]; 3]);
        for (word, (spelling, _)) in words.iter().enumerate() {
            let spelling = spelling.as_bytes();
            for first in [0, 1] {
                let offsets = (first..spelling.len() - 1).step_by(2);
                let offset = offsets.max_by_key(|at| rarity(spelling, *at)).unwrap_or(first);
                let (before, rest) = spelling.split_at(offset);
                let neighbours = Neighbours {
                    before: before.last().map_or(u32::MAX, |byte| bit(*byte)),
                    after: rest.get(2).map_or(u32::MAX, |byte| bit(*byte)),
                };
                if !rest[0].is_ascii() {
                    add_to_sieve(&mut sieve, rest, 1 << (probes.len() % 8));
                }
                probes.push(Probe { slot: slot(rest[0], rest[1]), word, offset, neighbours });
            }
        }
        probes.sort_by_key(|probe| probe.slot);
        let mut slots = Box::new([Neighbours::default(); SLOTS]);
        let mut first_probes = Box::new([0; SLOTS]);
        for (index, probe) in probes.iter().enumerate().rev() {
            slots[probe.slot].before |= probe.neighbours.before;
            slots[probe.slot].after |= probe.neighbours.after;
            first_probes[probe.slot] = index as u16;
        }
        Search { words, slots, probes, first_probes, sieve }
    }

    /// Every place of every word, in the order of their starts and then of the words.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, T)> {
        let (bytes, mut found) = (text.as_bytes(), Vec::new());
        dispatch!(Level::new(), simd => {
            for block in (0..bytes.len()).step_by(BLOCK) {
                let edge;
                let window = match bytes.get(block.wrapping_sub(1)..).and_then(<[u8]>::first_chunk) {
                    Some(window) => window,
                    None => {
                        edge = padded_window(bytes, block);
                        &edge
                    }
                };
                for at in places(self.hits(window, self.sift(simd, window))) {
                    self.verify(bytes, block + at, &window[at..], &mut found);
                }
            }
        });
        found.sort();
        found.into_iter().map(|(start, word)| {
            let (spelling, meaning) = self.words[word];
            (start..start + spelling.len(), meaning)
        })
    }

    /// A bit for each even position that is ASCII or passes the sieve. This and the next are
    /// inlined, so that they are compiled with the instructions that `dispatch!` chose.
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, window: &Window) -> u64 {
        let ascii = u8x64::from_slice(simd, &window[1..][..BLOCK]).simd_lt(0x80).to_bitmask();
        if ascii == u64::MAX {
            return EVEN;
        }
        let mut groups = u8x64::splat(simd, u8::MAX);
        for (place, allowed) in self.sieve.iter().enumerate() {
            let bytes = u8x64::from_slice(simd, &window[1 + place..][..BLOCK]);
            groups &= u8x64::from_slice(simd, allowed).swizzle_dyn(bytes & 63);
        }
        (ascii | !groups.simd_eq(0).to_bitmask()) & EVEN
    }

    /// Those of `positions` where a word may be.
    #[inline(always)]
    fn hits(&self, window: &Window, positions: u64) -> u64 {
        let is_hit = |at: usize| {
            let neighbours = self.slots[slot(window[at + 1], window[at + 2])];
            u64::from(neighbours.allow(window[at], window[at + 3]))
        };
        let mut hits = 0;
        if positions == EVEN {
            for index in 0..BLOCK / 2 {
                hits |= is_hit(2 * index) << (2 * index);
            }
        } else {
            for at in places(positions) {
                hits |= is_hit(at) << at;
            }
        }
        hits
    }

    /// Adds the start and the index of each word that has its probe at `at`. `around` starts one
    /// byte before it.
    fn verify(&self, bytes: &[u8], at: usize, around: &[u8], found: &mut Vec<(usize, usize)>) {
        let slot = slot(around[1], around[2]);
        let probes = &self.probes[usize::from(self.first_probes[slot])..];
        for probe in probes.iter().take_while(|probe| probe.slot == slot) {
            let word = self.words[probe.word].0.as_bytes();
            if probe.neighbours.allow(around[0], around[3])
                && let Some(start) = at.checked_sub(probe.offset)
                && let Some(candidate) = bytes.get(start..start + word.len())
                && candidate.eq_ignore_ascii_case(word)
            {
                found.push((start, probe.word));
            }
        }
    }
}

impl Neighbours {
    #[inline(always)]
    fn allow(self, before: u8, after: u8) -> bool {
        (self.before >> (before % 32)) & (self.after >> (after % 32)) & 1 == 1
    }
}

/// Lets the first three bytes of `rest` through in either case, and any byte where it has ended.
fn add_to_sieve(sieve: &mut [[u8; 64]; 3], rest: &[u8], group: u8) {
    for (place, allowed) in sieve.iter_mut().enumerate() {
        match rest.get(place) {
            Some(byte) => {
                allowed[usize::from(byte.to_ascii_lowercase() % 64)] |= group;
                allowed[usize::from(byte.to_ascii_uppercase() % 64)] |= group;
            }
            None => allowed.iter_mut().for_each(|groups| *groups |= group),
        }
    }
}

/// The window of the block at `block`, with zeros outside the text.
fn padded_window(bytes: &[u8], block: usize) -> Window {
    let mut window = [0; _];
    let inside = &bytes[block.saturating_sub(1)..bytes.len().min(block + BLOCK + 2)];
    window[usize::from(block == 0)..][..inside.len()].copy_from_slice(inside);
    window
}

/// Of the pair at `at` with its neighbours.
fn rarity(word: &[u8], at: usize) -> u8 {
    let tested = &word[at.saturating_sub(1)..word.len().min(at + 3)];
    tested.windows(2).map(|pair| surprise(pair[0], pair[1])).sum()
}

/// A hash that is the same for both cases of a letter.
#[inline(always)]
fn slot(first: u8, second: u8) -> usize {
    let pair = u32::from(u16::from_le_bytes([first, second]) & 0xdfdf);
    (pair.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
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

    #[test]
    fn the_places_are_those_of_a_plain_search() {
        let words = ["key", "tél", "sk是", "密码", "密钥", "пароль", "pin码", "://"];
        let search = Search::new(Vec::from_iter(words.map(|word| (word, word))));
        let scraps =
            ["KEY", "Té", "L", "sK", "是", "密", "码", "钥", "пар", "оль", "pin", ":/", "/"];
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..400 {
            let text = String::from_iter((0..length).map(|_| random.choice(scraps).unwrap()));
            let small = text.to_ascii_lowercase();
            let mut expected = Vec::new();
            for (at, _) in small.char_indices() {
                let here = words.into_iter().filter(|word| small[at..].starts_with(word));
                expected.extend(here.map(|word| (at..at + word.len(), word)));
            }
            assert_eq!(Vec::from_iter(search.find(&text)), expected, "{text}");
        }
    }
}
