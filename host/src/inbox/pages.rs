//! What the person does to the inbox, through a page.

use std::time::Duration;

use askback_wire::limits::APPEARING;
use askback_wire::{Delivery, Draft, FromPage, QuestionId, RowEnding, Submission, ToPage};

use super::entry::{Answered, Entry, State};
use super::windows::{LOAD_LIMIT, Page};
use super::{ConnectionId, Effect, Inbox};
use crate::link::ToAsker;
use crate::question::{self, Answer};
use crate::store::Change;

/// How long a window may be gone before it counts as closed and not as reloading.
pub const RELOAD_GRACE: Duration = Duration::from_secs(3);
/// The same where a mistake would cancel nothing, and a question may be waiting for a new window.
const IDLE_RELOAD_GRACE: Duration = Duration::from_millis(400);

/// A call that is waiting takes its answer well within this.
pub const WRITE_LIMIT: Duration = Duration::from_secs(1);

impl Inbox {
    pub(super) fn page_requested(&mut self, token: &str, is_window: bool) {
        let Some(window) = self.windows.get(token) else { return };
        let known = window.showing.clone().filter(|id| self.entry(id).is_some());
        let first = known.or_else(|| self.ids(Entry::is_open).into_iter().next());
        let Some(window) = self.windows.get_mut(token) else { return };
        window.showing = first;
        // In a reload this comes before the old page says that it leaves.
        if is_window {
            window.loads_by = Some(self.now + LOAD_LIMIT);
            window.closes_at = None;
        } else if !window.was_ready {
            window.loads_by = None;
        }
        self.reached();
    }

    pub(super) fn page_connected(&mut self, token: &str, connection: ConnectionId, name: String) {
        if !self.windows.connect(token, Page { connection, name, stays: true }) {
            self.effects.push(Effect::Drop(connection));
        }
    }

    pub(super) fn page_left(&mut self, connection: ConnectionId, said_goodbye: bool) {
        let open = self.ids(Entry::is_open);
        let Some(window) = self.windows.of_page(connection) else { return };
        window.pages.retain(|page| page.connection != connection);
        if said_goodbye && window.pages.is_empty() && window.loads_by.is_none() {
            // The hand was on its way to close the window on the question before.
            if window.replaced_at.is_some_and(|at| self.now < at + APPEARING) {
                window.showing = None;
            }
            let grace = if window.shows_any(&open) { RELOAD_GRACE } else { IDLE_RELOAD_GRACE };
            window.closes_at = Some(self.now + grace);
        }
    }

    pub(super) fn page_said(&mut self, connection: ConnectionId, message: FromPage) {
        let now = self.now;
        let Some(page) = self.windows.page(connection) else { return };
        let name = page.name.clone();
        match message {
            FromPage::Heard => self.reached(),
            FromPage::Showing(id) => self.showing(connection, id),
            FromPage::Edited { id, number, draft } => {
                self.edited(&name, id, number, draft);
                self.effects.push(Effect::PushStored(connection, number));
            }
            FromPage::Discard(id) => {
                if !self.entry(&id).is_some_and(Entry::is_open) {
                    self.effects.push(Effect::Store(Change::Discarded(id)));
                }
            }
            FromPage::AddTime(id) => self.with(&id, |entry| entry.add_time(now)),
            FromPage::Cancel(id) => {
                if self.entry(&id).is_some_and(Entry::is_open) {
                    self.end(&id, RowEnding::Cancelled { page: name.clone() }, "");
                    self.effects.push(Effect::Store(Change::Discarded(id)));
                    self.close_if_finished(&name);
                }
            }
            FromPage::Stays(stays) => page.stays = stays,
            FromPage::Notify(id) => self.effects.push(Effect::Notify(id)),
            FromPage::Leaving => self.page_left(connection, true),
        }
    }

    fn showing(&mut self, connection: ConnectionId, id: Option<QuestionId>) {
        let open = self.ids(Entry::is_open);
        if let Some(window) = self.windows.of_page(connection).filter(|it| it.showing != id) {
            let has_replaced = window.showing.is_some() && !window.shows_any(&open);
            window.showing = id.clone();
            window.replaced_at = has_replaced.then_some(self.now);
        }
        if let Some(id) = id {
            self.start(&id);
            self.reached();
            self.effects.push(Effect::PushKept(connection, id));
        }
    }

    fn edited(&mut self, page: &str, id: QuestionId, number: u32, draft: Draft) {
        let now = self.now;
        let mut subject = None;
        if let Some(entry) = self.entry_mut(&id) {
            // A send takes another way than an edit, and may overtake it.
            if matches!(&entry.state, State::Answered(it) if it.page == page && number <= it.edits)
            {
                return;
            }
            entry.keep_time(now);
            subject = Some(entry.subject.clone());
        }
        self.effects.push(Effect::Store(Change::Edited { id, subject, draft }));
    }

    pub(super) fn answered(&mut self, id: &str, submission: Submission, answer: Answer) {
        let (written_by, live) = (self.now + WRITE_LIMIT, self.ids(Entry::is_live));
        let Some(entry) = self.entry_mut(id).filter(|entry| entry.is_open()) else { return };
        let Submission { id: submission, page, edits, draft, .. } = submission;
        let delivery = Delivery::Writing;
        entry.state = State::Answered(Answered { submission, page, edits, delivery, written_by });
        let ending = question::Ending::Answered(answer.into());
        let effects = [
            Effect::Store(Change::Answered { subject: entry.subject.clone(), draft, live }),
            Effect::Tell(
                entry.asker.connection,
                ToAsker::Ended { ticket: entry.ticket.clone(), ending },
            ),
        ];
        self.effects.extend(effects);
    }

    /// Lets go of the window in which the person has just dealt with the last question. Deciding
    /// this here means that no question can arrive in a window that is closing.
    pub(super) fn close_if_finished(&mut self, page: &str) {
        if self.entries.iter().any(Entry::is_live) || !self.visits.is_empty() {
            return;
        }
        let is_finished =
            |pages: &[Page]| matches!(pages, [only] if only.name == page && !only.stays);
        if let Some(position) =
            self.windows.all.iter().position(|window| is_finished(&window.pages))
        {
            let window = self.windows.all.remove(position);
            let last_word = ToPage::Close(self.listing(self.now));
            self.effects.push(Effect::Push(window.pages[0].connection, last_word));
        }
    }
}
