//! Masks an endless input in bounded memory.

use crate::bytes::{Patch, as_utf8, find_in_bytes, mask_bytes};
use crate::{find_with, labelled};

/// How much is gathered before it is read.
const BLOCK: usize = 1 << 20;
/// How far a label, or a key file's armour, may be from its value on either side.
const REACH: usize = 16 << 10;

pub struct Stream<'a> {
    known: &'a [&'a str],
    /// The end of what was given out, which is read again for its labels, and then all that wasn't.
    buffer: Vec<u8>,
    given: usize,
}

impl<'a> Stream<'a> {
    pub fn new(known: &'a [&'a str]) -> Stream<'a> {
        Stream { known, buffer: Vec::new(), given: 0 }
    }

    /// Gives what is now settled, which is nothing until a block is full.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() - self.given < BLOCK {
            return Vec::new();
        }
        let settled = self.buffer.len() - REACH;
        let line_end = self.line_end(settled).filter(|end| end + REACH > settled);
        self.give(line_end.unwrap_or(settled), false)
    }

    /// The input has paused: gives its whole lines, whatever the next might say of them.
    pub fn pause(&mut self) -> Vec<u8> {
        match self.line_end(self.buffer.len()) {
            Some(end) => self.give(end, true),
            None => Vec::new(),
        }
    }

    pub fn finish(&mut self) -> Vec<u8> {
        self.give(self.buffer.len(), true)
    }

    fn line_end(&self, before: usize) -> Option<usize> {
        let at = memchr::memrchr2(b'\n', b'\r', &self.buffer[self.given..before])?;
        Some(self.given + at + 1)
    }

    /// Unless `is_due`, a secret that goes on past `end` waits for the next block.
    fn give(&mut self, mut end: usize, is_due: bool) -> Vec<u8> {
        // Half a character would have the whole block copied, as any foreign byte does.
        let whole = &self.buffer[..self.buffer.len() - cut_character(&self.buffer[end..])];
        let mut patches = find_in_bytes(whole, |text| find_with(text, self.known));
        patches.retain(|patch| patch.range.end > self.given && patch.range.start < end);
        match patches.pop_if(|last| last.range.end > end && !is_due) {
            Some(Patch { range, .. }) => {
                end = range.start.max(self.given);
                // Its middle would only be masked, so an endless one needn't be kept.
                let middle = range.len().saturating_sub(4 * REACH) / 4 * 4;
                self.buffer.drain(end + REACH..end + REACH + middle);
            }
            None => end = end.max(patches.last().map_or(0, |last| last.range.end)),
        }
        for Patch { range, .. } in &mut patches {
            *range = range.start.saturating_sub(self.given)..range.end - self.given;
        }
        let masked = mask_bytes(&self.buffer[self.given..end], &patches);
        self.forget_before(end);
        masked
    }

    /// Keeps the last lines, and above them the heading of a table that is still going on.
    fn forget_before(&mut self, end: usize) {
        let start = end.saturating_sub(REACH);
        let start = match memchr::memchr(b'\n', &self.buffer[start..end]) {
            Some(at) if start > 0 => start + at + 1,
            _ => start,
        };
        // No table reaches this far unless the kept lines are all rows.
        let mut heading = None;
        if labelled::is_all_rows(&as_utf8(&self.buffer[start..end])) {
            heading = labelled::last_heading(&as_utf8(&self.buffer[..end]));
        }
        let heading = heading.filter(|heading| heading.end < start);
        let heading = heading.map_or(Vec::new(), |range| [&self.buffer[range], b"\n"].concat());
        self.given = heading.len() + end - start;
        self.buffer.splice(..start, heading);
    }
}

/// How many bytes at the end open a UTF-8 character that they don't finish.
fn cut_character(bytes: &[u8]) -> usize {
    match bytes {
        [.., 0xc0..=0xff] => 1,
        [.., 0xe0..=0xff, 0x80..0xc0] => 2,
        [.., 0xf0..=0xff, 0x80..0xc0, 0x80..0xc0] => 3,
        _ => 0,
    }
}
