//! What one window knows about its question, and therefore what it may tell the person.
//!
//! Only a `Status` from the host ends the question. No click, timer or failed request does.

use askback_wire::{Ending, Status};

#[derive(Clone, Debug, PartialEq)]
pub struct Dialog {
    window: String,
    status: Status,
    link: Link,
    action: Action,
    /// The sends of the draft as it stands.
    sends: Vec<String>,
    /// The sends of what the draft was before an edit.
    older_sends: Vec<String>,
    /// The person gave up the draft as it stands.
    discarded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Link {
    Up,
    Down,
    /// A host answers, and doesn't know the question.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    None,
    Sending,
    Cancelling,
    /// A send got no response, so it may or may not have arrived.
    Unsure,
    NotSent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Open,
    Sending,
    Cancelling,
    Offline,
    Unsure,
    NotSent,
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The draft as it stands is the agent's result.
    Sent,
    /// It is the answer, and waits in the host for the agent.
    Held,
    /// It was held when the host went away.
    Undelivered,
    /// The answer is this window's draft as it was before an edit.
    SentBeforeEdit,
    AnsweredElsewhere,
    Cancelled,
    CancelledElsewhere,
    WindowClosed,
    TimedOut,
    Withdrawn,
    Failed,
    Stopped,
    Gone,
    /// A send got no response, and the host that could say more is gone.
    Unknown,
}

impl Outcome {
    /// The person ended the question here, and the draft has served its purpose.
    pub fn is_chosen(self) -> bool {
        matches!(self, Outcome::Sent | Outcome::Cancelled)
    }
}

impl Dialog {
    /// `sends` are those that this draft went through before a reload.
    pub fn new(window: String, status: Option<Status>, sends: Vec<String>) -> Dialog {
        Dialog {
            window,
            link: if status.is_some() { Link::Up } else { Link::Gone },
            status: status.unwrap_or_default(),
            action: Action::None,
            sends,
            older_sends: Vec::new(),
            discarded: false,
        }
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn sends(&self) -> &[String] {
        &self.sends
    }

    pub fn phase(&self) -> Phase {
        match (&self.status.ending, self.action, self.link) {
            (Some(ending), ..) => Phase::Ended(self.outcome(ending)),
            (None, _, Link::Gone) if self.sends.is_empty() => Phase::Ended(Outcome::Gone),
            (None, _, Link::Gone) => Phase::Ended(Outcome::Unknown),
            (None, Action::Sending, _) => Phase::Sending,
            (None, Action::Cancelling, _) => Phase::Cancelling,
            (None, Action::Unsure, _) => Phase::Unsure,
            (None, _, Link::Down) => Phase::Offline,
            (None, Action::NotSent, _) => Phase::NotSent,
            (None, Action::None, _) => Phase::Open,
        }
    }

    fn outcome(&self, ending: &Ending) -> Outcome {
        match ending {
            Ending::Answered { submission } if self.sends.contains(submission) => {
                match (self.status.held, self.status.stopping, self.link) {
                    (false, ..) => Outcome::Sent,
                    (true, true, _) => Outcome::Undelivered,
                    (true, _, Link::Down | Link::Gone) => Outcome::Unknown,
                    (true, _, Link::Up) => Outcome::Held,
                }
            }
            Ending::Answered { submission } if self.older_sends.contains(submission) => {
                Outcome::SentBeforeEdit
            }
            Ending::Answered { .. } => Outcome::AnsweredElsewhere,
            Ending::Cancelled { window } if *window == self.window && self.discarded => {
                Outcome::Cancelled
            }
            Ending::Cancelled { .. } => Outcome::CancelledElsewhere,
            Ending::WindowClosed => Outcome::WindowClosed,
            Ending::TimedOut => Outcome::TimedOut,
            Ending::Withdrawn => Outcome::Withdrawn,
            Ending::Failed => Outcome::Failed,
            Ending::Stopped => Outcome::Stopped,
        }
    }

    pub fn can_act(&self) -> bool {
        matches!(self.phase(), Phase::Open | Phase::Offline | Phase::Unsure | Phase::NotSent)
    }

    /// The host will bring the next question to this window.
    pub fn stays(&self) -> bool {
        self.status.stay && self.link == Link::Up
    }

    /// The host may still have something to tell this window.
    pub fn listens(&self) -> bool {
        self.link != Link::Gone && !self.status.is_final()
    }

    /// Whether `edited` would change anything.
    pub fn minds_edits(&self) -> bool {
        self.discarded || !self.sends.is_empty()
    }

    pub fn edited(&mut self) {
        self.older_sends.append(&mut self.sends);
        self.discarded = false;
    }

    /// Says whether the send may go ahead.
    pub fn begin_send(&mut self, id: String) -> bool {
        let allowed = self.can_act();
        if allowed {
            self.action = Action::Sending;
            self.sends.push(id);
        }
        allowed
    }

    /// Says whether the cancel may go ahead.
    pub fn begin_cancel(&mut self) -> bool {
        let allowed = self.can_act();
        if allowed {
            self.action = Action::Cancelling;
            self.discarded = true;
        }
        allowed
    }

    /// The host took the request and did nothing with it.
    pub fn refused(&mut self) {
        if self.action == Action::Sending {
            self.sends.pop();
        }
        self.action = Action::None;
    }

    /// The request got no response. The caller reconnects, and the next status settles it.
    pub fn unanswered(&mut self) {
        self.action = if self.action == Action::Sending { Action::Unsure } else { Action::None };
        self.lost();
    }

    pub fn told(&mut self, status: Status) {
        if status.revision >= self.status.revision {
            self.status = status;
        }
        self.link = Link::Up;
        if self.action == Action::Unsure {
            self.action = Action::NotSent;
        }
    }

    /// Says whether the link was up until now.
    pub fn lost(&mut self) -> bool {
        let was_up = self.link == Link::Up;
        if was_up {
            self.link = Link::Down;
        }
        was_up
    }

    pub fn gone(&mut self) {
        self.link = Link::Gone;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open() -> Dialog {
        Dialog::new("w".into(), Some(Status::default()), vec![])
    }

    fn answered(revision: u32, submission: &str, held: bool) -> Status {
        let ending = Some(Ending::Answered { submission: submission.into() });
        Status { revision, ending, held, ..Status::default() }
    }

    #[test]
    fn a_send_without_a_response_is_unsure_until_the_host_speaks() {
        let mut dialog = open();
        assert!(dialog.begin_send("a".into()));
        assert!(!dialog.begin_send("b".into()));
        dialog.unanswered();
        assert_eq!(dialog.phase(), Phase::Unsure);
        dialog.told(Status::default());
        assert_eq!(dialog.phase(), Phase::NotSent);
        dialog.told(answered(1, "a", false));
        assert_eq!(dialog.phase(), Phase::Ended(Outcome::Sent));
    }

    #[test]
    fn words_typed_after_a_send_are_not_called_sent() {
        let mut dialog = open();
        dialog.begin_send("a".into());
        dialog.unanswered();
        dialog.edited();
        dialog.told(answered(1, "a", false));
        assert_eq!(dialog.phase(), Phase::Ended(Outcome::SentBeforeEdit));
    }

    #[test]
    fn a_held_reply_is_sent_only_once_collected_and_a_late_status_changes_nothing() {
        let mut dialog = open();
        dialog.begin_send("a".into());
        dialog.told(answered(1, "a", true));
        assert_eq!(dialog.phase(), Phase::Ended(Outcome::Held));
        dialog.told(answered(2, "a", false));
        dialog.told(answered(1, "a", true));
        assert_eq!(dialog.phase(), Phase::Ended(Outcome::Sent));
    }
}
