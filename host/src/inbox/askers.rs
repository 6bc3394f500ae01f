//! What askers do to the inbox.

use std::time::Duration;

use askback_clients::LONGEST_WAIT;
use askback_wire::{Delivery, Preferences, QuestionId, RowEnding, ToPage};

use super::entry::{Entry, Reach, State};
use super::{AskerId, ConnectionId, Effect, Inbox, Visit};
use crate::link::{CLOCK_SLACK, Ticket, ToAsker};
use crate::question;
use crate::store::{Change, Subject};

/// For all askers together, each of which allows itself 101 open questions.
pub const MOST_QUESTIONS: usize = 1000;
const MOST_BYTES: usize = 512 << 20;

impl Inbox {
    pub(super) fn asked(&mut self, asker: AskerId, ticket: Ticket, subject: Subject) {
        self.defaults = subject.question.defaults;
        if let Some(entry) = self.entry_mut(&subject.id) {
            // An asker asks again only if it has heard no ending, so one that was lost doesn't count.
            let is_back = entry.asker.connection != asker.connection;
            entry.asker = asker;
            entry.told_deadline = None;
            if is_back && !entry.is_open() {
                entry.state = State::Queued;
            }
            return;
        }
        let live = || self.entries.iter().filter(|entry| entry.is_live());
        let bytes: usize = live().map(|entry| entry.subject.question.request.bytes()).sum();
        if live().count() >= MOST_QUESTIONS || bytes > MOST_BYTES {
            let ending = question::Ending::Failed("the user's inbox is full.".to_owned());
            self.effects.push(Effect::Tell(asker.connection, ToAsker::Ended { ticket, ending }));
            return;
        }
        let twin = self.twin_number(&asker, &subject);
        self.effects.push(Effect::FindTitle(subject.clone()));
        self.entries.push(Entry {
            subject,
            asker,
            ticket,
            twin,
            state: State::Queued,
            sends: 0,
            told_deadline: None,
        });
    }

    /// Its asker remembers this much on the clock from before a break.
    pub(super) fn resumed(&mut self, id: &str, time_left: Duration) {
        self.start(id);
        let until = self.now + time_left.min(LONGEST_WAIT);
        self.with(id, |entry| entry.keep_until(until));
    }

    /// Each asker has its own copy of the clock, which outlasts this inbox and its connection.
    pub(super) fn tell_clocks(&mut self) {
        for entry in &mut self.entries {
            let Some(deadline) = entry.askers_deadline(self.now) else { continue };
            if entry.told_deadline.is_none_or(|told| deadline > told + CLOCK_SLACK) {
                entry.told_deadline = Some(deadline);
                let (ticket, time_left) = (entry.ticket.clone(), deadline - self.now);
                self.effects.push(Effect::Tell(
                    entry.asker.connection,
                    ToAsker::Running { ticket, time_left },
                ));
            }
        }
    }

    /// An asker keeps its number for as long as the inbox remembers one of its questions.
    fn twin_number(&self, asker: &AskerId, subject: &Subject) -> usize {
        let origin = &subject.question.origin;
        let alike = || self.entries.iter().filter(|entry| entry.subject.question.origin == *origin);
        let is_free = |number: &usize| {
            !alike().any(|it| it.twin == *number && it.asker.key != asker.key && it.is_live())
        };
        let own = alike().rfind(|entry| entry.asker.key == asker.key).map(|entry| entry.twin);
        own.into_iter().chain(1..).find(is_free).expect("the numbers don't run out")
    }

    /// The asker will deliver nothing for this question.
    pub(super) fn give_up(&mut self, id: &str, ending: RowEnding) {
        match self.entry_mut(id) {
            Some(Entry { state: State::Answered(answered), .. }) => {
                if matches!(answered.delivery, Delivery::Writing | Delivery::Held) {
                    let is_cut_off = ending == RowEnding::CutOff;
                    answered.delivery =
                        if is_cut_off { Delivery::Unknown } else { Delivery::Never };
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

    pub(super) fn visited(&mut self, connection: ConnectionId, defaults: Preferences) {
        self.defaults = defaults;
        self.visits.push(Visit { connection, reach: Reach::Unsought });
        self.push_to_all(&ToPage::Visited);
    }

    pub(super) fn asker_left(&mut self, connection: ConnectionId) {
        self.visits.retain(|visit| visit.connection != connection);
        for id in self.ids(|entry| entry.asker.connection == connection) {
            // On this machine a connection breaks only with its process.
            let is_guest = self.entry(&id).is_some_and(|entry| entry.asker.is_guest);
            self.give_up(&id, if is_guest { RowEnding::CutOff } else { RowEnding::Stopped });
        }
    }

    fn push_to_all(&mut self, message: &ToPage) {
        let pushes =
            self.windows.pages().map(|page| Effect::Push(page.connection, message.clone()));
        self.effects.extend(pushes);
    }
}
