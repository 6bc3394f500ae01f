//! Which ended questions are remembered, and what can be read of them.

use askback_wire::{Draft, HistoryEntry};

use super::{Entry, MOST_WAITING, Queue};
use crate::question::{Question, report};
use crate::sandbox::mark_invisible;

const ENTRIES: usize = 20;
const BYTES: usize = 16 << 20;
const EXCERPT_CHARS: usize = 160;

impl Queue {
    /// Drops what is past the history's bounds, unless somebody may still come for it.
    pub(super) fn forget(&mut self) {
        let (mut shown, mut bytes, mut uncollected) = (0, 0, 0);
        for index in (0..self.entries.len()).rev() {
            let entry = &self.entries[index];
            let life = &entry.life;
            if life.is_open() {
                continue;
            }
            let mut keep = life.has_caller() || life.is_held();
            keep |= self.parked.as_ref().is_some_and(|parked| entry.is(&parked.question));
            if life.deadline().is_some() {
                shown += 1;
                bytes += entry.bytes();
                keep |= shown == 1 || (shown <= ENTRIES && bytes <= BYTES);
            }
            if !life.is_collected() {
                uncollected += 1;
                keep |= uncollected <= MOST_WAITING;
            }
            if !keep {
                self.entries.remove(index);
            }
        }
    }

    /// The ended questions that were shown, newest first.
    pub fn past(&self) -> impl Iterator<Item = &Entry> {
        let was_shown = |entry: &&Entry| !entry.life.is_open() && entry.life.deadline().is_some();
        self.entries.iter().rev().filter(was_shown).take(ENTRIES)
    }

    pub fn history(&self) -> Vec<HistoryEntry> {
        self.past().filter_map(Entry::for_history).collect()
    }

    /// An empty draft takes back every one that was left on the same message.
    pub fn keep_unsent(&mut self, question: &Question, draft: Draft) {
        for entry in &mut self.entries {
            if draft.is_empty() && entry.question.digest == question.digest {
                entry.life.unsent = None;
            } else if entry.is(question) {
                entry.life.unsent = Some(draft.clone());
            }
        }
    }

    /// What was left unsent the last time that this question was asked.
    pub fn unsent(&self, question: &Question) -> Option<Draft> {
        let same = |entry: &&Entry| !entry.is(question) && entry.question.digest == question.digest;
        let since_an_answer = |entry: &&Entry| entry.answer().is_none();
        self.past().filter(same).take_while(since_an_answer).find_map(|e| e.life.unsent.clone())
    }
}

impl Entry {
    fn answer(&self) -> Option<&crate::question::Answer> {
        self.life.ending()?.answer()
    }

    fn bytes(&self) -> usize {
        let request = &self.question.request;
        let options = request.questions.iter().flat_map(|question| &question.options);
        let answer = self.answer().map_or(0, |answer| {
            answer.text.len() + answer.pictures.iter().map(|p| p.base64.len()).sum::<usize>()
        });
        request.message.len()
            + options.map(|option| option.label.len() + option.description.len()).sum::<usize>()
            + answer
            + self.life.unsent.as_ref().map_or(0, |draft| draft.text.len())
    }

    fn for_history(&self) -> Option<HistoryEntry> {
        let request = &self.question.request;
        let excerpt: String = request
            .message
            .trim_start_matches(['#', ' ', '\n'])
            .chars()
            .take_while(|c| *c != '\n')
            .take(EXCERPT_CHARS)
            .collect();
        let reply = match self.answer() {
            Some(answer) => report::response(answer, &request.questions),
            None => self.life.unsent.as_ref().map(|draft| draft.text.clone()).unwrap_or_default(),
        };
        let ending = self.life.ending()?.for_page();
        Some(HistoryEntry { number: self.number, excerpt: mark_invisible(&excerpt), ending, reply })
    }
}
