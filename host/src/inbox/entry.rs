//! One question in the inbox: its asker, its clock and its single ending.

use std::time::Duration;

use askback_clients::LONGEST_WAIT;
use askback_wire::limits::EXTRA_MINUTES;
use askback_wire::{Delivery, RowEnding};
use tokio::time::Instant;

use super::event::AskerId;
use crate::link::Ticket;
use crate::store::Subject;

/// How long a send and its files may take to reach the asker.
const SEND_LIMIT: Duration = Duration::from_secs(300);

pub struct Entry {
    pub subject: Subject,
    pub(super) asker: AskerId,
    pub(super) ticket: Ticket,
    /// Counts from 1 among the askers with one client and one folder.
    pub(super) twin: usize,
    pub(super) state: State,
    /// How many sends are being read or guarded.
    pub(super) sends: usize,
    pub(super) told_deadline: Option<Instant>,
}

pub(super) enum State {
    /// Behind another question of its asker, and not yet opened.
    Queued,
    Running {
        deadline: Instant,
        reach: Reach,
    },
    Answered(Answered),
    /// In any other way.
    Ended(RowEnding),
}

/// How far a running question has got towards the person.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Unsought,
    /// A window has been launched for it, or its link given out.
    Sought,
    Shown,
}

pub(super) struct Answered {
    pub submission: String,
    /// The page that sent it, and how many edits that page had reported by then.
    pub page: String,
    pub edits: u32,
    pub delivery: Delivery,
    /// When `Writing` becomes `Held`.
    pub written_by: Instant,
}

impl Entry {
    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Queued | State::Running { .. })
    }

    /// Answered, and its asker may still deliver that.
    pub fn is_undelivered(&self) -> bool {
        matches!(&self.state, State::Answered(it) if matches!(it.delivery, Delivery::Writing | Delivery::Held))
    }

    /// Its asker still has a use for it.
    pub fn is_live(&self) -> bool {
        self.is_open() || self.is_undelivered()
    }

    pub(super) fn ending(&self) -> Option<RowEnding> {
        match &self.state {
            State::Queued | State::Running { .. } => None,
            State::Answered(Answered { submission, delivery, .. }) => {
                Some(RowEnding::Answered { submission: submission.clone(), delivery: *delivery })
            }
            State::Ended(ending) => Some(ending.clone()),
        }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        match self.state {
            State::Running { deadline, .. } => Some(deadline),
            _ => None,
        }
    }

    pub(super) fn reach(&self) -> Option<Reach> {
        match self.state {
            State::Running { reach, .. } => Some(reach),
            _ => None,
        }
    }

    pub(super) fn set_reach(&mut self, to: Reach) {
        if let State::Running { reach, .. } = &mut self.state {
            *reach = to;
        }
    }

    /// The person is at work on it.
    pub(super) fn keep_time(&mut self, now: Instant) {
        self.keep_until(now + self.subject.question.time_after_an_edit());
    }

    pub(super) fn keep_until(&mut self, at_least: Instant) {
        if let State::Running { deadline, .. } = &mut self.state {
            *deadline = at_least.max(*deadline);
        }
    }

    /// When its asker should give up on an inbox that has fallen silent.
    pub(super) fn askers_deadline(&self, now: Instant) -> Option<Instant> {
        let deadline = self.deadline()?;
        Some(if self.sends > 0 { deadline.max(now + SEND_LIMIT) } else { deadline })
    }

    pub(super) fn add_time(&mut self, now: Instant) {
        if let State::Running { deadline, .. } = &mut self.state {
            let extra = Duration::from_secs(EXTRA_MINUTES * 60);
            *deadline = (*deadline + extra).min(now + LONGEST_WAIT);
        }
    }

    /// When its state changes if nothing else happens.
    pub(super) fn alarm(&self) -> Option<Instant> {
        match &self.state {
            State::Running { deadline, .. } if self.sends == 0 => Some(*deadline),
            State::Answered(it) if it.delivery == Delivery::Writing => Some(it.written_by),
            _ => None,
        }
    }
}
