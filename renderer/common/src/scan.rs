//! Searches of text that pass over sixteen bytes at a time.
//!
//! `str`'s own searches for a set of characters decode each one, and those for a single character or
//! a string are slow to start. In the sandbox that adds up to more than parsing does.

use std::ops::RangeInclusive;

const BLOCK: usize = 16;

/// The bytes at which a search stops to look. It is inlined, so that they become constants.
pub type Starts<const N: usize> = [RangeInclusive<u8>; N];

#[inline(always)]
pub fn each<const N: usize>(bytes: &[u8; N]) -> Starts<N> {
    bytes.map(|byte| byte..=byte)
}

/// Where the first of these ASCII characters is.
#[inline(always)]
pub fn find<const N: usize>(text: &str, wanted: &[u8; N]) -> Option<usize> {
    find_where(text, each(wanted), |_| true)
}

#[inline(always)]
pub fn contains<const N: usize>(text: &str, wanted: &[u8; N]) -> bool {
    find(text, wanted).is_some()
}

/// The first of these characters, and where it is.
#[inline(always)]
pub fn find_char<const N: usize>(text: &str, wanted: [char; N]) -> Option<(usize, char)> {
    let first_bytes = wanted.map(|character| character.encode_utf8(&mut [0; 4]).as_bytes()[0]);
    find_char_where(text, each(&first_bytes), |found| wanted.contains(&found))
}

/// The first character that has one of these `starts` and `is_wanted`, and where it is.
#[inline(always)]
pub fn find_char_where<const N: usize>(
    text: &str,
    starts: Starts<N>,
    is_wanted: impl Fn(char) -> bool,
) -> Option<(usize, char)> {
    let character = |at: usize| text.get(at..)?.chars().next();
    let at = find_where(text, starts, |at| character(at).is_some_and(&is_wanted))?;
    Some((at, character(at)?))
}

/// The first place that has one of these `starts`, and where what is wanted `is_there`.
#[inline(always)]
pub fn find_where<const N: usize>(
    text: &str,
    starts: Starts<N>,
    is_there: impl Fn(usize) -> bool,
) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut start = 0;
    while start < bytes.len() {
        let end = bytes.len().min(start + BLOCK);
        let mut marks = match bytes[..end].last_chunk::<BLOCK>() {
            // The last block overlaps the one before it, so as to be whole.
            Some(block) => mark_block(block, &starts) >> (BLOCK - (end - start)),
            None => mark_bytes(bytes, &starts),
        };
        while marks != 0 {
            let at = start + marks.trailing_zeros() as usize;
            if is_there(at) {
                return Some(at);
            }
            marks &= marks - 1;
        }
        start = end;
    }
    None
}

/// A bit for each byte, which is set if that is one of `starts`.
#[inline(always)]
fn mark_bytes<const N: usize>(bytes: &[u8], starts: &Starts<N>) -> u16 {
    let mut marks = 0;
    for byte in bytes.iter().rev() {
        marks = marks << 1 | u16::from(starts.iter().any(|range| range.contains(byte)));
    }
    marks
}

#[cfg(not(target_feature = "simd128"))]
use mark_bytes as mark_block;

/// Left to itself the compiler would use shuffles, and for plain x86-64 each is a call out of the sandbox.
#[cfg(target_feature = "simd128")]
#[inline(always)]
fn mark_block<const N: usize>(block: &[u8; BLOCK], starts: &Starts<N>) -> u16 {
    use std::arch::wasm32::{u8x16_bitmask, u8x16_le, u8x16_splat, u8x16_sub, u64x2, v128_or};

    let whole = u128::from_le_bytes(*block);
    let block = u64x2(whole as u64, (whole >> 64) as u64);
    let mut marks = u8x16_splat(0);
    for range in starts {
        let offsets = u8x16_sub(block, u8x16_splat(*range.start()));
        marks = v128_or(marks, u8x16_le(offsets, u8x16_splat(range.end() - range.start())));
    }
    u8x16_bitmask(marks)
}

/// With its newline, if it has one.
pub fn first_line(text: &str) -> &str {
    find(text, b"\n").map_or(text, |end| &text[..=end])
}

/// Each with its newline, if it has one.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(first_line(text).len());
        Some(line).filter(|line| !line.is_empty())
    })
}

pub fn count_newlines(text: &str) -> usize {
    let (blocks, rest) = text.as_bytes().as_chunks::<BLOCK>();
    let mut count = mark_bytes(rest, &each(b"\n")).count_ones();
    for block in blocks {
        count += mark_block(block, &each(b"\n")).count_ones();
    }
    count as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_str_finds_at_any_place_in_a_block() {
        for before in 0..40 {
            for after in 0..20 {
                let text = format!("⟦{}⟧<{}\n.", "a".repeat(before), "é".repeat(after));
                assert_eq!(find(&text, b"\n<"), text.find('<'));
                assert_eq!(find(&text, b"."), text.find('.'));
                assert_eq!(find(&text, b">"), None);
                assert_eq!(find_char(&text, ['⟧', '<']), Some((3 + before, '⟧')));
                assert_eq!(count_newlines(&text.repeat(3)), 3);
                assert!(lines(&text).eq(text.split_inclusive('\n')));
            }
        }
    }
}
