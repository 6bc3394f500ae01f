//! Finds runs of one class of bytes, sixty-four bytes at a time.

use std::ops::{Range, RangeInclusive};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

pub const BLOCK: usize = 64;

/// Each run of `least` bytes or more that are in `class`.
#[inline]
pub fn find<const N: usize>(
    bytes: &[u8],
    least: usize,
    class: &[RangeInclusive<u8>; N],
) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    // Where the run that reaches the next block starts.
    let mut open = 0;
    for (index, inside) in bits(bytes, class).into_iter().enumerate() {
        if inside == u64::MAX {
            continue;
        }
        let block = index * BLOCK;
        let first_end = block + inside.trailing_ones() as usize;
        if first_end - open >= least {
            runs.push(open..first_end);
        }
        open = block + BLOCK - inside.leading_ones() as usize;

        let after_first = inside & (inside + 1);
        for at in places(long_starts(after_first, least) & !(after_first << 1)) {
            if block + at < open {
                runs.push(block + at..block + at + (inside >> at).trailing_ones() as usize);
            }
        }
    }
    runs
}

/// The bits that start `least` ones in a row.
#[inline]
fn long_starts(mut ones: u64, least: usize) -> u64 {
    let mut length = 1;
    while length < least {
        let step = length.min(least - length);
        ones &= ones >> step;
        length += step;
    }
    ones
}

/// For each block, a bit for each byte that is in `class`, and then a block of zeros.
pub fn bits<const N: usize>(bytes: &[u8], class: &[RangeInclusive<u8>; N]) -> Vec<u64> {
    let (whole, rest) = bytes.as_chunks();
    let mut last = [0; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    let mut blocks = vec![0; whole.len() + 2];
    dispatch!(Level::new(), simd => {
        for (bits, block) in blocks.iter_mut().zip(whole) {
            *bits = block_bits(simd, block, class);
        }
        blocks[whole.len()] = block_bits(simd, &last, class) & ((1 << rest.len()) - 1);
    });
    blocks
}

/// Inlined, so that it is compiled with the instructions that `dispatch!` chose.
#[inline(always)]
fn block_bits<S: Simd>(simd: S, block: &[u8; BLOCK], class: &[RangeInclusive<u8>]) -> u64 {
    let bytes = u8x64::from_slice(simd, block);
    let mut bits = 0;
    for range in class {
        bits |= (bytes - *range.start()).simd_le(range.end() - range.start()).to_bitmask();
    }
    bits
}

/// Where the ones are, from the lowest.
pub fn places(mut ones: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if ones == 0 {
            return None;
        }
        let place = ones.trailing_zeros() as usize;
        ones &= ones - 1;
        Some(place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_found_across_blocks_and_at_both_ends() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..1200 {
            let rarity = random.u8(2..100);
            let bytes = Vec::from_iter((0..length).map(|_| random.u8(..rarity)));
            let expected = bytes.split(|byte| *byte == 0).filter(|run| run.len() >= 12);
            let found = find(&bytes, 12, &[1..=40, 41..=255]).into_iter().map(|run| &bytes[run]);
            assert!(found.eq(expected), "{bytes:?}");
        }
    }
}
