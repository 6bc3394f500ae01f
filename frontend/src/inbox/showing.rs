//! Which question is on screen. Only the person takes an open one off it.

use askback_wire::{QuestionId, Sheet};

use super::{Effect, History, Inbox};
use crate::dialog::{Connection, Outcome};
use crate::words;

/// How long a hand must have rested before an ended question makes way.
const PAUSE_MS: f64 = 2000.0;
/// For how long after that the next words may still be the rest of a sentence.
const THOUGHT_MS: f64 = 15_000.0;

#[derive(Clone, Debug)]
pub(super) enum Wanted {
    /// It came with the page.
    First(QuestionId),
    Chosen(QuestionId),
}

impl Inbox {
    pub(super) fn fetched(&mut self, mut sheet: Sheet) {
        self.fetching.retain(|(id, _)| *id != sheet.id);
        if let Some(dialog) = self.dialog_mut(&sheet.id).filter(|dialog| dialog.sheet.is_none()) {
            let kept = std::mem::take(&mut sheet.kept);
            (dialog.draft, dialog.offer, dialog.sheet) = (kept.draft, kept.offer, Some(sheet));
        }
    }

    pub(super) fn fetch_failed(&mut self, id: &str) {
        if self.wanted.take_if(|wanted| matches!(wanted, Wanted::Chosen(it) if it == id)).is_some()
        {
            self.effects.push(Effect::Flash(words::UNREACHABLE));
        }
        for (_, has_failed) in self.fetching.iter_mut().filter(|(it, _)| it == id) {
            *has_failed = true;
        }
    }

    pub(super) fn choose(&mut self, id: Option<QuestionId>) {
        self.fetching.retain(|(_, has_failed)| !has_failed);
        self.wanted = id.map(Wanted::Chosen);
    }

    pub(super) fn step(&mut self, forwards: bool) {
        let from = match &self.wanted {
            Some(Wanted::Chosen(id)) => Some(id),
            _ => self.current.as_ref(),
        };
        self.choose(self.neighbour(from, forwards));
    }

    /// The list wraps round.
    fn neighbour(&self, of: Option<&QuestionId>, forwards: bool) -> Option<QuestionId> {
        let mut ids = Vec::from_iter(self.listed_dialogs().map(|dialog| &dialog.row.id));
        if !forwards {
            ids.reverse();
        }
        let next = ids.iter().position(|id| Some(*id) == of).map_or(0, |position| position + 1);
        ids.get(next).or(ids.first()).map(|id| (*id).clone())
    }

    pub(super) fn toggle_history(&mut self) {
        self.history = match (self.history, &self.current) {
            (History::Hidden, _) => History::Chosen,
            (_, None) => History::Idle,
            (_, Some(_)) => {
                self.effects.push(Effect::FocusReply);
                History::Hidden
            }
        };
    }

    pub(super) fn pause_time(&self) -> f64 {
        self.awaited_until.max(self.edited_at + PAUSE_MS)
    }

    pub(super) fn show_what_is_due(&mut self) {
        let (id, is_chosen) = match self.wanted.take() {
            Some(Wanted::First(id)) => (Some(id), false),
            Some(Wanted::Chosen(id)) => (Some(id), true),
            None => (self.successor(), false),
        };
        if let Some(id) = id
            && let Some(dialog) = self.dialog(&id)
        {
            if dialog.sheet.is_some() {
                self.show(id, is_chosen);
            } else {
                self.fetch(id.clone());
                self.wanted = is_chosen.then_some(Wanted::Chosen(id));
            }
        }
        if self.connection == Connection::Up {
            self.fetch_ahead();
        }
    }

    /// Fetches where the keys and the next send lead, so that going there takes a frame.
    fn fetch_ahead(&mut self) {
        let below = self.neighbour(self.current.as_ref(), true);
        let above = self.neighbour(self.current.as_ref(), false);
        let next = self.waiting().find(|it| !self.is_current(it)).map(|it| it.row.id.clone());
        for id in [below, above, next].into_iter().flatten() {
            self.fetch(id);
        }
    }

    fn fetch(&mut self, id: QuestionId) {
        let is_needed = self.dialog(&id).is_some_and(|dialog| dialog.sheet.is_none());
        if is_needed && !self.fetching.iter().any(|(it, _)| *it == id) {
            self.fetching.push((id.clone(), false));
            self.effects.push(Effect::Fetch(id));
        }
    }

    /// The question that should come on screen by itself, if the one there has no more use.
    fn successor(&self) -> Option<QuestionId> {
        let mut waiting = self.waiting();
        let next = match self.current() {
            _ if self.history == History::Chosen => None,
            None => waiting.next(),
            Some(current) => match current.outcome(self.connection)? {
                Outcome::Sent | Outcome::Cancelled | Outcome::Held => waiting.next(),
                _ if self.moment.now < self.pause_time() || current.saving.is_due => None,
                _ if !current.has_draft() => waiting.next(),
                // Its agent asks again, and the draft will be on offer there.
                _ => waiting.find(|it| it.follows == self.current),
            },
        };
        next.map(|dialog| dialog.row.id.clone())
    }

    fn show(&mut self, id: QuestionId, is_chosen: bool) {
        self.history = History::Hidden;
        if self.current.as_ref() == Some(&id) {
            return self.effects.push(Effect::FocusReply);
        }
        if is_chosen {
            self.stray.meant();
        } else {
            self.stray.appeared(self.moment.now, self.moment.has_focus);
            if let Some(outcome) = self.outcome() {
                self.replace(outcome, &id);
            }
        }
        self.save();
        (self.current, self.overlay) = (Some(id.clone()), None);
        self.complaints.clear();
        (self.edited_at, self.awaited_until) = (f64::MIN, 0.0);
        self.effects.push(Effect::Draw(id));
    }

    /// The question on screen has this `outcome`, and `next` is about to take its place unasked.
    fn replace(&mut self, outcome: Outcome, next: &str) {
        let (news, has_ended_it) = match outcome {
            Outcome::Sent => (words::SENT_AND_NEXT, true),
            Outcome::Cancelled | Outcome::Held => (words::NEXT, true),
            _ => (words::ENDED_AND_NEXT, false),
        };
        self.effects.push(Effect::Flash(news));
        self.stray.replaced(self.moment.now, has_ended_it);
        let was_writing = self.has_draft() && self.moment.now < self.edited_at + THOUGHT_MS;
        if let Some(next) = self.dialog_mut(next).filter(|_| was_writing && !has_ended_it) {
            let is_same_message = next.offer.as_ref().is_some_and(|it| it.other_title.is_none());
            next.is_in_doubt |= !is_same_message;
        }
    }
}
