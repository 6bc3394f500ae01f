//! Finds runs of one class of bytes, sixty-four bytes at a time.

use std::ops::Range;

pub const BLOCK: usize = 64;

/// Each run of `least` bytes or more that pass `is_inside`.
#[inline]
pub fn find(bytes: &[u8], least: usize, is_inside: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    // Where the run that reaches the next block starts.
    let mut open = 0;
    for (index, inside) in bits(bytes, is_inside).into_iter().enumerate() {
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

/// For each block, a bit for each byte that passes `is_inside`, and then a block or more of zeros.
/// The test should have no branches, so that the compiler runs it on many bytes at once.
pub fn bits(bytes: &[u8], is_inside: impl Fn(u8) -> bool) -> Vec<u64> {
    let mut blocks = Vec::with_capacity(bytes.len() / BLOCK + 2);
    let mut flags = [0; 16 * BLOCK];
    for chunk in bytes.chunks(flags.len()) {
        for (flag, byte) in flags.iter_mut().zip(chunk) {
            *flag = u8::from(is_inside(*byte));
        }
        let used = &mut flags[..chunk.len().next_multiple_of(BLOCK)];
        used[chunk.len()..].fill(0);
        blocks.extend(used.as_chunks().0.iter().map(gather));
    }
    blocks.push(0);
    blocks
}

#[inline]
fn gather(flags: &[u8; BLOCK]) -> u64 {
    // The multiplication moves the low bits of eight bytes into the highest byte.
    let eight = |flags| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(|at| eight(flags.as_chunks().0[at])))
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
            let found = find(&bytes, 12, |byte| byte != 0).into_iter().map(|run| &bytes[run]);
            assert!(found.eq(expected), "{bytes:?}");
        }
    }
}
