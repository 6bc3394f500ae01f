//! Every question of every asker, and the windows that show them. No I/O: an event and the time go
//! in, and effects come out.

mod askers;
mod entry;
mod event;
mod listing;
mod pages;
#[cfg(test)]
mod races;
mod seeking;
#[cfg(test)]
mod tests;
mod windows;

use std::collections::HashSet;
use std::time::Duration;

use askback_wire::{Delivery, Past, Preferences, QuestionId, RowEnding};
use tokio::time::Instant;

pub use self::entry::Entry;
use self::entry::{Reach, State};
pub use self::event::{AskerId, ConnectionId, Effect, Event};
pub use self::seeking::Opener;
use self::windows::Windows;
use crate::link::ToAsker;
use crate::question;
use crate::store::Change;
use crate::token::Token;

/// How long the inbox stays with no question and no window.
pub const IDLE_LIMIT: Duration = Duration::from_secs(8);

/// Ended questions are remembered for windows that have yet to hear of them.
const ENDED_ENTRIES: usize = 20;
const ENDED_BYTES: usize = 8 << 20;

pub struct Inbox {
    /// In order of arrival.
    entries: Vec<Entry>,
    /// Runs of `askback inbox`.
    visits: Vec<Visit>,
    pub windows: Windows,
    /// The language and theme of the latest asker, for a window with no question.
    pub defaults: Preferences,
    opener: Opener,
    started: Instant,
    now: Instant,
    idle_since: Option<Instant>,
    effects: Vec<Effect>,
}

struct Visit {
    connection: ConnectionId,
    reach: Reach,
}

impl Inbox {
    /// `resume` is the secret of a window that an earlier inbox left open.
    pub fn new(opener: Opener, resume: Option<Token>, now: Instant) -> Inbox {
        Inbox {
            entries: Vec::new(),
            visits: Vec::new(),
            windows: Windows::new(resume),
            defaults: Preferences::default(),
            opener,
            started: now,
            now,
            idle_since: Some(now),
            effects: Vec::new(),
        }
    }

    pub fn apply(&mut self, event: Event, now: Instant) -> Vec<Effect> {
        self.now = now;
        match event {
            Event::Asked { asker, ticket, subject } => self.asked(asker, ticket, subject),
            Event::Resumed { id, time_left } => self.resumed(&id, time_left),
            Event::Titled { id, title } => self.with(&id, |entry| entry.subject.title = title),
            Event::Withdrawn(id) => self.give_up(&id, RowEnding::Withdrawn),
            Event::Delivered(id) => self.delivered(id),
            Event::Refused { id, reason } => self.refused(id, reason),
            Event::Visited { connection, defaults } => self.visited(connection, defaults),
            Event::AskerLeft(connection) => self.asker_left(connection),

            Event::LinkFollowed { link, token } => self.link_followed(&link, token),
            Event::LaunchFailed { link, cause } => self.launch_failed(&link, &cause),
            Event::PageRequested { token, is_window } => self.page_requested(&token, is_window),
            Event::PageConnected { token, connection, name } => {
                self.page_connected(&token, connection, name)
            }
            Event::PageSaid(connection, message) => self.page_said(connection, message),
            Event::PageLeft { connection, said_goodbye } => {
                self.page_left(connection, said_goodbye)
            }

            Event::SendBegan(id) => self.with(&id, |entry| entry.sends += 1),
            Event::SendOver(id) => self.with(&id, |entry| {
                entry.sends = entry.sends.saturating_sub(1);
                entry.keep_time(now);
            }),
            Event::Answered { id, submission, answer } => self.answered(&id, *submission, answer),
            Event::Alarm => {}
        }
        self.settle();
        std::mem::take(&mut self.effects)
    }

    /// When `Event::Alarm` is next due.
    pub fn alarm(&self) -> Option<Instant> {
        let entries = self.entries.iter().filter_map(Entry::alarm);
        entries.chain(self.windows.alarms(self.now)).min()
    }

    /// When a process that holds nothing but this inbox should exit.
    pub fn exit_time(&self) -> Option<Instant> {
        self.idle_since.map(|since| since + IDLE_LIMIT)
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.subject.id == id)
    }

    pub fn ids(&self, test: impl Fn(&Entry) -> bool) -> Vec<QuestionId> {
        self.entries.iter().filter(|entry| test(entry)).map(|it| it.subject.id.clone()).collect()
    }

    /// The connection over which an open question's asker can be reached.
    pub fn connection_of(&self, id: &str) -> Option<ConnectionId> {
        self.entry(id).filter(|entry| entry.is_open()).map(|entry| entry.asker.connection)
    }

    fn entry_mut(&mut self, id: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.subject.id == id)
    }

    fn with(&mut self, id: &str, change: impl FnOnce(&mut Entry)) {
        if let Some(entry) = self.entry_mut(id) {
            change(entry);
        }
    }

    /// Ends an open question with no answer. `cause` is for `RowEnding::Failed`.
    fn end(&mut self, id: &str, ending: RowEnding, cause: &str) {
        let Some(entry) = self.entry_mut(id).filter(|entry| entry.is_open()) else { return };
        let (past, told) = match ending {
            RowEnding::Cancelled { .. } | RowEnding::WindowClosed => {
                (Past::Cancelled, Some(question::Ending::Cancelled))
            }
            RowEnding::TimedOut => (Past::TimedOut, Some(question::Ending::TimedOut)),
            RowEnding::Failed => (Past::Failed, Some(question::Ending::Failed(cause.to_owned()))),
            RowEnding::Withdrawn
            | RowEnding::Stopped
            | RowEnding::CutOff
            | RowEnding::Answered { .. } => (Past::Withdrawn, None),
        };
        entry.state = State::Ended(ending);
        let (connection, ticket) = (entry.asker.connection, entry.ticket.clone());
        let ended = Change::Ended { subject: entry.subject.clone(), ending: past };
        if let Some(ending) = told {
            self.effects.push(Effect::Tell(connection, ToAsker::Ended { ticket, ending }));
        }
        self.effects.push(Effect::Store(ended));
    }

    /// Draws the consequences of the time and of any change.
    fn settle(&mut self) {
        self.settle_windows();
        let now = self.now;
        for id in self.ids(|entry| entry.alarm().is_some_and(|at| at <= now)) {
            match self.entry_mut(&id).map(|entry| &mut entry.state) {
                Some(State::Answered(answered)) => answered.delivery = Delivery::Held,
                _ => self.time_out(&id),
            }
        }
        self.start_first_of_each_asker();
        self.tell_clocks();
        self.seek_window();
        self.forget();

        let is_busy = self.entries.iter().any(Entry::is_open)
            || !self.visits.is_empty()
            || self.windows.pages().next().is_some();
        self.idle_since = if is_busy { None } else { self.idle_since.or(Some(now)) };
    }

    fn start_first_of_each_asker(&mut self) {
        let mut askers = HashSet::new();
        let firsts = self.entries.iter().filter(|it| it.is_open() && askers.insert(&it.asker.key));
        let queued = firsts.filter(|entry| matches!(entry.state, State::Queued));
        for id in Vec::from_iter(queued.map(|entry| entry.subject.id.clone())) {
            self.start(&id);
        }
    }

    fn start(&mut self, id: &str) {
        let now = self.now;
        let Some(entry) = self.entry_mut(id).filter(|it| matches!(it.state, State::Queued)) else {
            return;
        };
        let deadline = now + entry.subject.question.timeout;
        entry.state = State::Running { deadline, reach: Reach::Unsought };
        entry.told_deadline = None;
    }

    fn forget(&mut self) {
        let (mut count, mut bytes) = (0, 0);
        for index in (0..self.entries.len()).rev() {
            let entry = &self.entries[index];
            if entry.is_live() || entry.sends > 0 || self.windows.is_showing(&entry.subject.id) {
                continue;
            }
            count += 1;
            bytes += entry.subject.question.request.bytes();
            if count > ENDED_ENTRIES || bytes > ENDED_BYTES {
                self.entries.remove(index);
            }
        }
    }
}
