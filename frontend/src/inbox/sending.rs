//! Sending and cancelling. Whatever comes of a request, the page never repeats it by itself.

use askback_wire::limits::REPLY_CHARS;
use askback_wire::{FromPage, SecretPolicy, Submission, Verdict};

use super::{Complaint, Effect, Failure, Inbox, Overlay};
use crate::dialog::{Action, Connection};
use crate::words;

/// How long the host's word on a send may take. Reconnecting sooner could lose its last one.
const WORD_MS: f64 = 500.0;

impl Inbox {
    /// Whether the key or click at hand may end the question on screen.
    fn may_end(&self) -> bool {
        // Between a click on the list and the next message, it is unclear which question is meant.
        self.can_act() && !self.is_deaf() && !self.stray.is_click_spent() && self.wanted.is_none()
    }

    pub(super) fn send(&mut self, secrets: SecretPolicy) {
        if self.may_end() && self.current().is_some_and(|dialog| dialog.is_in_doubt) {
            self.overlay = Some(Overlay::ConfirmSend);
        } else {
            self.send_anyway(secrets);
        }
    }

    pub(super) fn send_anyway(&mut self, secrets: SecretPolicy) {
        if !self.may_end() {
            return;
        }
        self.overlay = None;
        self.complaints.clear();
        let Some(dialog) = self.current_mut() else { return };
        dialog.is_in_doubt = false;
        if dialog.draft.texts().flat_map(str::chars).count() > REPLY_CHARS {
            return self.complaints.push(Complaint(words::TOO_LONG, String::new()));
        }
        dialog.sending.action = Action::AboutToSend(secrets);
        // As an edit, this keeps time on the clock while the pictures are being scaled.
        dialog.saving.is_due = true;
        self.save();
    }

    pub(super) fn post_what_is_ready(&mut self) {
        for dialog in self.dialogs.iter_mut().filter(|dialog| dialog.saving.reading == 0) {
            let Action::AboutToSend(secrets) = dialog.sending.action else { continue };
            // A file that was refused meanwhile is something that the person must see first.
            if !self.complaints.is_empty() {
                dialog.sending.action = Action::None;
                continue;
            }
            self.sends += 1;
            let id = format!("{}-{}", self.name, self.sends);
            dialog.sending.action = Action::Sending;
            dialog.sending.sends.push(id.clone());
            let (page, draft) = (self.name.clone(), dialog.draft.clone());
            self.effects.push(Effect::Post {
                question: dialog.row.id.clone(),
                submission: Submission { id, page, edits: self.edits, draft, secrets },
                unstored: dialog.saving.unstored.iter().map(|it| it.file.clone()).collect(),
            });
        }
    }

    pub(super) fn posted(&mut self, id: &str, response: Result<Verdict, Failure>) {
        let (is_current, connection) = (self.current.as_deref() == Some(id), self.connection);
        let Some(dialog) = self.dialog_mut(id).filter(|it| it.sending.action == Action::Sending)
        else {
            return;
        };
        let is_open = dialog.is_open();
        dialog.sending.action = match &response {
            Ok(Verdict::Ended) if connection != Connection::Down => Action::Taken,
            Ok(Verdict::Ended) | Err(Failure::Silence) => Action::Unsure,
            Ok(Verdict::Secrets { .. }) | Err(Failure::Unknown | Failure::Refused(_)) => {
                dialog.sending.sends.pop();
                Action::None
            }
        };
        match response {
            Ok(Verdict::Secrets { found, total }) if is_open && is_current => {
                self.overlay = Some(Overlay::Secrets { found, total });
            }
            Ok(Verdict::Secrets { .. }) if is_open => {
                self.complaints = vec![Complaint(words::EARLIER_STOPPED, String::new())];
            }
            Err(Failure::Refused(reason)) => {
                self.complaints = vec![Complaint(words::REFUSED, reason)]
            }
            Err(Failure::Unknown) if is_open => self.effects.push(Effect::Reconnect),
            Err(Failure::Silence) if is_open => {
                self.reconnects_at = Some(self.moment.now + WORD_MS)
            }
            _ => {}
        }
    }

    /// A new connection brings a new listing, which says what became of a send.
    pub(super) fn reconnect_if_still_unsure(&mut self) {
        let is_due = self.reconnects_at.take_if(|at| *at <= self.moment.now).is_some();
        if is_due && self.waiting().any(|dialog| dialog.sending.action == Action::Unsure) {
            self.effects.push(Effect::Reconnect);
        }
    }

    pub(super) fn dismiss(&mut self) {
        let ids = Vec::from_iter(self.earlier_replies().map(|(dialog, _)| dialog.row.id.clone()));
        self.dialogs.retain(|dialog| !ids.contains(&dialog.row.id));
    }

    pub(super) fn cancel(&mut self) {
        if self.may_end() && self.has_draft() {
            self.overlay = Some(Overlay::ConfirmCancel);
        } else {
            self.cancel_anyway();
        }
    }

    pub(super) fn cancel_anyway(&mut self) {
        if !self.may_end() {
            return;
        }
        self.overlay = None;
        if self.connection == Connection::Down {
            return self.effects.push(Effect::Flash(words::UNREACHABLE));
        }
        let name = self.name.clone();
        let Some(dialog) = self.current_mut() else { return };
        (dialog.sending.action, dialog.sending.discarded_in) = (Action::Cancelling, Some(name));
        let id = dialog.row.id.clone();
        // No edit may follow the cancel, or it would bring the draft back.
        self.save();
        self.tell(FromPage::Cancel(id));
    }

    pub(super) fn add_time(&mut self) {
        match self.current.clone() {
            Some(id) if self.connection != Connection::Down => self.tell(FromPage::AddTime(id)),
            _ => self.effects.push(Effect::Flash(words::UNREACHABLE)),
        }
    }
}
