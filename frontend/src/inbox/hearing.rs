//! What the host tells the page, and what follows from losing and finding it.

use askback_wire::{Draft, FromPage, Kept, Listing, ToPage};

use super::{Complaint, Effect, History, Inbox};
use crate::dialog::{Action, Connection, Dialog, Outcome, Saving, Sending, Unstored};
use crate::words;

/// An asker whose inbox or tunnel has come back asks again within this.
const RETURN_MS: f64 = 2000.0;

impl Inbox {
    pub(super) fn connected(&mut self) {
        self.set_connection(Connection::Up);
        (self.told_stays, self.told_showing) = (None, None);
    }

    pub(super) fn disconnected(&mut self) {
        if !matches!(self.connection, Connection::Fresh | Connection::Up) {
            return;
        }
        self.set_connection(Connection::Down);
        for dialog in &mut self.dialogs {
            // The last edit may have gone down with the connection.
            if dialog.saving.unconfirmed.take().is_some() {
                dialog.saving.is_due = true;
            }
            dialog.sending.action = match dialog.sending.action {
                Action::Cancelling => Action::None,
                Action::Taken => Action::Unsure,
                action => action,
            };
        }
    }

    pub(super) fn set_connection(&mut self, connection: Connection) {
        if !matches!(self.connection, Connection::Closed | Connection::Gone) {
            self.connection = connection;
        }
    }

    pub(super) fn heard(&mut self, message: ToPage) {
        match message {
            ToPage::Listing(listing) => {
                self.listed(listing, None);
                self.tell(FromPage::Heard);
            }
            ToPage::Kept { id, kept } => {
                let Kept { draft, offer } = *kept;
                let Some(dialog) = self.dialog_mut(&id).filter(|dialog| dialog.is_open()) else {
                    return;
                };
                dialog.offer = offer;
                // After a reload, the old page's last keys may have arrived after this one's draft.
                if !dialog.is_touched()
                    && dialog.sending.action == Action::None
                    && dialog.draft != draft
                {
                    dialog.draft = draft;
                    dialog.draft.comments.retain(|comment| !comment.is_empty());
                    self.effects.push(Effect::Fill);
                }
            }
            ToPage::Refused { id, reason } => {
                if let Some(dialog) = self.dialog_mut(&id).filter(|it| !it.sending.sends.is_empty())
                {
                    dialog.sending = Sending::default();
                    self.complaints = vec![Complaint(words::REFUSED, reason)];
                }
            }
            ToPage::Stored(number) => {
                for dialog in &mut self.dialogs {
                    dialog.saving.unconfirmed.take_if(|edit| *edit <= number);
                }
            }
            ToPage::NotStored => {
                self.complaints = vec![Complaint(words::NOT_STORED, String::new())]
            }
            ToPage::Visited
                if self.waiting().next().is_none() && self.history == History::Hidden =>
            {
                self.history = if self.has_draft() { History::Chosen } else { History::Idle };
            }
            ToPage::Visited => {}
            ToPage::Close(listing) => {
                self.listed(listing, None);
                self.set_connection(Connection::Closed);
                // The person may have written more since the host last heard.
                if !self.has_draft() {
                    self.effects.push(Effect::Close);
                }
            }
        }
    }

    /// An ended question is taken in only if it is the `first`, which came with the page.
    pub(super) fn listed(&mut self, Listing { now, rows }: Listing, first: Option<&str>) {
        let (before, connection) = (self.outcome(), self.connection);
        self.fetching.retain(|(_, has_failed)| !has_failed);
        for dialog in &mut self.dialogs {
            dialog.is_missing = !rows.iter().any(|row| row.id == dialog.id());
        }
        let mut arrived = None;
        for row in rows {
            if self.dialog(&row.id).is_none() && (row.ending.is_none() || first == Some(&row.id)) {
                if row.ending.is_none() {
                    arrived = Some(row.id.clone());
                }
                let is_followed = |it: &&Dialog| {
                    !it.is_open() && it.row.client == row.client && it.row.project == row.project
                };
                let follows = self.current().filter(is_followed).map(|it| it.row.id.clone());
                self.dialogs.push(Dialog { row: row.clone(), follows, ..Dialog::default() });
            }
            let deadline = row.deadline.map(|at| at - now + self.moment.now);
            let is_current = self.current.as_ref() == Some(&row.id);
            if let Some(dialog) = self.dialog_mut(&row.id) {
                let was_drafted = dialog.is_open() && dialog.has_draft();
                dialog.deadline = deadline;
                dialog.told(row, connection);
                if was_drafted
                    && !is_current
                    && !dialog.is_open()
                    && dialog.sending.sends.is_empty()
                {
                    self.effects.push(Effect::Flash(words::ENDED_OFF_SCREEN));
                }
            }
        }
        self.effects.extend(arrived.map(Effect::Call));

        if let Some(outcome) = self.outcome().filter(|outcome| Some(*outcome) != before) {
            // The ending must be seen and announced, and the buttons that had the focus are going.
            self.overlay = None;
            if matches!(outcome, Outcome::Missing | Outcome::CutOff) {
                self.awaited_until = self.moment.now + RETURN_MS;
            }
            if outcome.is_chosen() {
                self.effects.push(Effect::Fill);
            }
            if self.history == History::Hidden {
                self.effects.push(Effect::FocusReply);
            }
        }
    }
}

impl Dialog {
    fn told(&mut self, row: askback_wire::Row, connection: Connection) {
        let had_ended = std::mem::replace(&mut self.row, row).ending.is_some();
        match self.outcome(connection) {
            Some(outcome) if outcome.is_chosen() => {
                (self.draft, self.saving) = (Draft::default(), Saving::default());
            }
            // Whoever ended it may have taken the stored draft along.
            Some(
                Outcome::AnsweredElsewhere | Outcome::CancelledElsewhere | Outcome::SentBeforeEdit,
            ) if !had_ended && self.is_touched() => {
                self.saving.is_due = true;
                self.saving.unstored = self.draft.files.iter().map(Unstored::new).collect();
            }
            // It was asked again, by an asker that never got the answer or the ending.
            None if self.is_open() && had_ended => {
                let was_sent = !self.sending.sends.is_empty();
                self.sending = Sending::default();
                self.sending.action = if was_sent { Action::NotSent } else { Action::None };
            }
            None if self.is_open() && self.sending.action == Action::Unsure => {
                self.sending.action = Action::NotSent;
            }
            _ => {}
        }
    }
}
