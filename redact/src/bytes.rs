//! Secrets in bytes of any encoding, or of several. Nothing is guessed: the bytes are read in each
//! way that could spell a secret, and a mask is written as the value that it replaces was.

use std::borrow::Cow;
use std::ops::Range;

use crate::{Finding, MASK};

/// A finding among bytes.
pub struct Patch {
    pub kind: &'static str,
    pub range: Range<usize>,
    /// Counted from one.
    pub line: usize,
    pub value: String,
    unit: Unit,
}

/// One byte for UTF-8 and the legacy encodings, two for UTF-16 and four for UTF-32.
#[derive(Clone, Copy)]
struct Unit {
    width: usize,
    is_big_endian: bool,
}

/// What `find` reports in each reading of `bytes`, sorted and disjoint.
pub fn find_in_bytes(bytes: &[u8], find: impl Fn(&str) -> Vec<Finding>) -> Vec<Patch> {
    let narrow = Unit { width: 1, is_big_endian: false };
    let mut patches = patches(&as_utf8(bytes), narrow, 0, &find);
    if memchr::memchr(0, bytes).is_none() {
        return patches;
    }
    for (width, is_big_endian) in [(2, false), (2, true), (4, false), (4, true)] {
        let unit = Unit { width, is_big_endian };
        for start in 0..width.min(bytes.len()) {
            if unit.spells_ascii(&bytes[start..]) {
                patches.extend(self::patches(&unit.text(&bytes[start..]), unit, start, &find));
            }
        }
    }
    // Read from its second byte with the other order, a text is the same but for its ends.
    patches.sort_by_key(|patch| patch.range.start);
    patches.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps && next.value.chars().count() > kept.value.chars().count() {
            std::mem::swap(next, kept);
        }
        overlaps
    });
    patches
}

/// `bytes` with each of `patches`, which are sorted and disjoint, replaced by [`MASK`].
pub fn mask_bytes(bytes: &[u8], patches: &[Patch]) -> Vec<u8> {
    let (mut masked, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for Patch { range, unit, .. } in patches {
        masked.extend_from_slice(&bytes[copied..range.start]);
        let start = masked.len();
        masked.resize(start + MASK.len() * unit.width, 0);
        let place = if unit.is_big_endian { unit.width - 1 } else { 0 };
        for (index, letter) in MASK.bytes().enumerate() {
            masked[start + index * unit.width + place] = letter;
        }
        copied = range.end;
    }
    masked.extend_from_slice(&bytes[copied..]);
    masked
}

/// False for pictures, archives and programs, which a mask would break. One byte in ten of
/// compressed data is a control character; in UTF-16 every other byte can be.
pub fn is_mostly_text(bytes: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(**byte, 1..=8 | 14..=26 | 28..=31 | 127);
    let controls = |start| bytes.iter().skip(start).step_by(2).filter(is_control).count();
    let has_mark = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    has_mark || controls(0).min(controls(1)) <= bytes.len() / 50 + 2
}

/// Each foreign byte becomes one question mark, so that places stay as they are.
pub(crate) fn as_utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text.into()
}

fn patches(
    text: &str,
    unit: Unit,
    start: usize,
    find: impl Fn(&str) -> Vec<Finding>,
) -> Vec<Patch> {
    let length = |text: &str| match unit.width {
        1 => text.len(),
        width => text.chars().count() * width,
    };
    let (mut patches, mut read, mut at, mut line) = (Vec::new(), 0, start, 1);
    for Finding { kind, range, .. } in find(text) {
        let skipped = &text[read..range.start];
        line += memchr::memchr_iter(b'\n', skipped.as_bytes()).count();
        (read, at) = (range.start, at + length(skipped));
        let value = text[range].to_owned();
        patches.push(Patch { kind, range: at..at + length(&value), line, value, unit });
    }
    patches
}

impl Unit {
    fn numbers(self, bytes: &[u8]) -> impl Iterator<Item = u32> {
        let join = |number: u32, byte: &u8| number << 8 | u32::from(*byte);
        bytes.chunks_exact(self.width).map(move |unit| {
            if self.is_big_endian { unit.iter().fold(0, join) } else { unit.iter().rfold(0, join) }
        })
    }

    /// No secret has fewer than three such characters in a row.
    fn spells_ascii(self, bytes: &[u8]) -> bool {
        let mut run = 0;
        self.numbers(bytes).any(|number| {
            run = if (0x21..0x7f).contains(&number) { run + 1 } else { 0 };
            run == 3
        })
    }

    /// One character for each unit, so half of a surrogate pair is a character too.
    fn text(self, bytes: &[u8]) -> String {
        self.numbers(bytes).map(|number| char::from_u32(number).unwrap_or('\u{fffd}')).collect()
    }
}
