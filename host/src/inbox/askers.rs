//! What askers do to the inbox.

use askback_wire::{Delivery, Ending, Preferences, QuestionId, ToPage};

use super::entry::{Entry, Reach, State};
use super::{Asker, Connection, Effect, Inbox, Visit};
use crate::link::{Ticket, ToAsker};
use crate::question;
use crate::store::{Change, Subject};

/// For all askers together, each of which allows itself 101 open questions.
pub const MOST_QUESTIONS: usize = 1000;
const MOST_BYTES: usize = 512 << 20;

impl Inbox {
    pub(super) fn asked(&mut self, asker: Asker, ticket: Ticket, subject: Subject) {
        self.defaults = subject.question.defaults;
        if let Some(entry) = self.entry_mut(&subject.id) {
            // An asker asks again only if it has heard no ending, so one that was lost doesn't count.
            let is_back = entry.asker.connection != asker.connection;
            entry.asker = asker;
            if is_back && !entry.is_open() {
                entry.state = State::Queued;
            }
            return;
        }
        let live = || self.entries.iter().filter(|entry| entry.is_live());
        let bytes: usize = live().map(|entry| entry.subject.question.request.bytes()).sum();
        if live().count() >= MOST_QUESTIONS || bytes > MOST_BYTES {
            let ending = question::Ending::Failed("the user's inbox is full.".to_owned());
            return self
                .effects
                .push(Effect::Tell(asker.connection, ToAsker::Ended { ticket, ending }));
        }
        let twin = self.twin_number(&asker, &subject);
        self.effects.push(Effect::FindTitle(subject.clone()));
        self.entries.push(Entry { subject, asker, ticket, twin, state: State::Queued, sends: 0 });
    }

    /// An asker keeps its number for as long as the inbox remembers one of its questions.
    fn twin_number(&self, asker: &Asker, subject: &Subject) -> usize {
        let origin = &subject.question.origin;
        let alike = || self.entries.iter().filter(|entry| entry.subject.question.origin == *origin);
        let is_free = |number: &usize| {
            !alike().any(|it| it.twin == *number && it.asker.key != asker.key && it.is_live())
        };
        let own = alike().rfind(|entry| entry.asker.key == asker.key).map(|entry| entry.twin);
        own.into_iter().chain(1..).find(is_free).expect("the numbers don't run out")
    }

    /// The asker will deliver nothing for this question.
    pub(super) fn give_up(&mut self, id: &str, ending: Ending) {
        match self.entry_mut(id) {
            Some(Entry { state: State::Answered(answered), .. }) => {
                if answered.delivery != Delivery::Done {
                    answered.delivery = Delivery::Never;
                }
            }
            _ => self.end(id, ending, ""),
        }
    }

    /// It may be for an answer that an earlier inbox passed on.
    pub(super) fn delivered(&mut self, id: QuestionId) {
        self.effects.push(Effect::Store(Change::Delivered(id.clone())));
        if let Some(Entry { state: State::Answered(answered), .. }) = self.entry_mut(&id) {
            answered.delivery = Delivery::Done;
            let page = answered.page.clone();
            self.close_if_finished(&page);
        }
    }

    pub(super) fn refused(&mut self, id: QuestionId, reason: String) {
        let Some(entry) = self.entry_mut(&id).filter(|entry| entry.is_undelivered()) else {
            return;
        };
        entry.state = State::Queued;
        self.start(&id);
        let refusal = ToPage::Refused { id, reason: reason.chars().take(300).collect() };
        self.push_to_all(&refusal);
    }

    pub(super) fn visited(&mut self, connection: Connection, defaults: Preferences) {
        self.defaults = defaults;
        self.visits.push(Visit { connection, reach: Reach::Unsought });
        self.push_to_all(&ToPage::Visited);
    }

    pub(super) fn asker_left(&mut self, connection: Connection) {
        self.visits.retain(|visit| visit.connection != connection);
        for id in self.ids(|entry| entry.asker.connection == connection) {
            self.give_up(&id, Ending::Stopped);
        }
    }

    fn push_to_all(&mut self, message: &ToPage) {
        let pushes =
            self.windows.pages().map(|page| Effect::Push(page.connection, message.clone()));
        self.effects.extend(pushes);
    }
}
