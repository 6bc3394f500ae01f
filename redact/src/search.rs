//! Finds a few hundred short words in one pass, whatever their letter case.
//!
//! Each position is tested on its own, by a hash of three bytes. An automaton has to wait for the
//! state that the byte before gave it, and takes three times as long.

use std::ops::Range;

const HASH_BITS: u32 = 15;
const BLOCK: usize = 64;

pub struct Search<T> {
    /// For each hash, an index into `buckets`. The first bucket is empty.
    slots: Box<[u8; 1 << HASH_BITS]>,
    buckets: Vec<Vec<(&'static str, T)>>,
}

impl<T: Copy> Search<T> {
    /// Each word has three bytes or more.
    pub fn new(words: impl IntoIterator<Item = (&'static str, T)>) -> Search<T> {
        let mut search = Search { slots: Box::new([0; _]), buckets: vec![Vec::new()] };
        for (word, meaning) in words {
            let &[first, second, third, ..] = word.as_bytes() else {
                panic!("{word} is too short")
            };
            let slot = &mut search.slots[hash(&[first, second, third, 0])];
            if *slot == 0 {
                *slot = search.buckets.len().try_into().expect("at most 255 different beginnings");
                search.buckets.push(Vec::new());
            }
            search.buckets[usize::from(*slot)].push((word, meaning));
        }
        search
    }

    /// Calls `visit` for every place of every word, in the order of their starts.
    pub fn each(&self, text: &str, mut visit: impl FnMut(Range<usize>, T)) {
        let bytes = text.as_bytes();
        for start in (0..bytes.len()).step_by(BLOCK) {
            let rest = &bytes[start..];
            let mut padded;
            let block: &[u8; BLOCK + 3] = match rest.first_chunk() {
                Some(block) => block,
                None => {
                    padded = [0; _];
                    padded[..rest.len()].copy_from_slice(rest);
                    &padded
                }
            };
            let slot =
                |at: usize| block[at..].first_chunk().map_or(0, |four| self.slots[hash(four)]);
            let mut pending =
                (0..BLOCK).rev().fold(0u64, |bits, at| bits * 2 + u64::from(slot(at) > 0));
            while pending != 0 {
                let at = pending.trailing_zeros() as usize;
                pending &= pending - 1;
                for (word, meaning) in &self.buckets[usize::from(slot(at))] {
                    let range = start + at..start + at + word.len();
                    if bytes
                        .get(range.clone())
                        .is_some_and(|b| b.eq_ignore_ascii_case(word.as_bytes()))
                    {
                        visit(range, *meaning);
                    }
                }
            }
        }
    }
}

/// Of the first three bytes, with the bit that tells the cases apart set.
fn hash(bytes: &[u8; 4]) -> usize {
    let folded = u32::from_le_bytes(*bytes) | 0x0020_2020;
    (folded.wrapping_mul(0x9e37_7900) >> (32 - HASH_BITS)) as usize
}

/// The next run at `from` or later of `least` bytes or more that pass `is_inside`. That should have
/// no branches, so that the compiler tests many bytes at once.
#[inline]
pub fn next_run(
    bytes: &[u8],
    mut from: usize,
    least: usize,
    is_inside: impl Fn(u8) -> bool,
) -> Option<Range<usize>> {
    while let Some(block) = bytes[from..].first_chunk::<BLOCK>() {
        let flags = block.map(|byte| u8::from(is_inside(byte)));
        // The multiplication gathers the low bits of eight bytes into the highest byte.
        let eight =
            |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let inside = flags.as_chunks().0.iter().rfold(0, |bits, flags| bits << 8 | eight(flags));
        let starts = (1..least).fold(inside, |starts, shift| starts & inside >> shift);
        if starts != 0 {
            from += starts.trailing_zeros() as usize;
            break;
        }
        from += BLOCK + 1 - least;
    }
    let mut runs = bytes[from..].split(|byte| !is_inside(*byte));
    let run = runs.find(|run| run.len() >= least)?;
    let start = run.as_ptr().addr() - bytes.as_ptr().addr();
    Some(start..start + run.len())
}
