//! What one scan has read already, so that labels close together don't each read it again.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::label::REACH;
use super::sentence::Word;
use super::tables::CsvReaders;
use crate::text::offset;
use crate::value::{SAMPLE, Value};

/// So that no two words of a sentence share a slot.
const WORD_SLOTS: usize = REACH.next_power_of_two();
/// How many items are read of a list inside two others, whose rest it could otherwise repeat.
const DEEP_ITEMS: usize = 16;

#[derive(Default)]
pub struct Memory {
    /// The last value without quotes that was read to its end.
    long_value: Cell<(usize, usize)>,
    pub words: RefCell<ReadWords>,
    pub cookies: Cell<Cookies>,
    pub list: Items,
    pub rows: Items,
    pub csv: RefCell<CsvReaders>,
}

/// The latest words of sentences, by their starts.
#[derive(Default)]
pub struct ReadWords {
    /// Empty until the first sentence.
    slots: Vec<Option<Word>>,
}

/// Where the last header's cookies end, and where the last secret among them does.
#[derive(Clone, Copy, Default)]
pub struct Cookies {
    pub end: usize,
    pub secret_end: usize,
}

/// The lists of one syntax. An item can hold a label, and so the start of another list.
#[derive(Default)]
pub struct Items {
    /// Where the items of the last list lie, and those of the last list inside another.
    levels: [Cell<(usize, usize)>; 2],
}

impl Memory {
    /// Like [`Value::range`]. A value that starts inside a long one ends with it.
    pub fn range(&self, text: &str, value: Value) -> Range<usize> {
        if !value.is_cut() {
            return value.range(text);
        }
        let start = offset(text, value.text);
        let (long_start, long_end) = self.long_value.get();
        if long_start <= start && start + SAMPLE < long_end {
            return start..long_end;
        }
        let range = value.range(text);
        self.long_value.set((range.start, range.end));
        range
    }
}

impl ReadWords {
    /// Like [`Word::read`], for a sentence that several labels may walk.
    #[inline]
    pub fn get(&mut self, text: &str, start: usize) -> Option<&Word> {
        if self.slots.is_empty() {
            self.slots.resize(WORD_SLOTS, None);
        }
        let slot = &mut self.slots[start % WORD_SLOTS];
        if slot.as_ref().is_none_or(|word| word.start != start) {
            *slot = Word::read(text, start);
        }
        slot.as_ref()
    }
}

impl Items {
    /// Calls `read` from `start`, and again from each place that it gives, until it gives none.
    /// `label` is where the list's label starts.
    pub fn read_each(
        &self,
        label: usize,
        start: usize,
        mut read: impl FnMut(usize) -> Option<usize>,
    ) {
        let level = self.levels.iter().find(|level| {
            let (level_start, level_end) = level.get();
            !(level_start..level_end).contains(&label)
        });
        let most = if level.is_some() { usize::MAX } else { DEEP_ITEMS };
        let mut at = start;
        for _ in 0..most {
            let Some(next) = read(at) else { break };
            at = next;
        }
        let Some(level) = level else { return };
        let (level_start, level_end) = level.get();
        if label >= level_end {
            level.set((start, at));
        } else {
            // Another label of the same list, such as a second column.
            level.set((level_start, level_end.max(at)));
        }
    }
}
