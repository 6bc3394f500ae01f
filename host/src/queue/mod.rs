//! Every question of this process, first in and first out. No I/O: time is passed in.

mod history;
mod life;
#[cfg(test)]
mod races;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use askback_wire::{Sender, Status};
use tokio::time::Instant;

pub use life::Life;

use crate::question::{Ending, Question};

/// How many questions may wait behind the one that is shown.
const MOST_WAITING: usize = 100;

pub struct Queue {
    /// In order of arrival. The first open one is shown; ended ones stay as history.
    entries: Vec<Entry>,
    parked: Option<Parked>,
    timeout: Duration,
    stopping: bool,
    arrivals: u32,
    revision: u32,
}

pub struct Entry {
    pub number: u32,
    pub question: Arc<Question>,
    pub life: Life,
}

/// A window that has ended its question and waits for another.
struct Parked {
    question: Arc<Question>,
    sender: Sender,
    offer: Option<Arc<Question>>,
}

#[derive(Debug, thiserror::Error)]
#[error("{MOST_WAITING} questions are already waiting for the user, which is the limit.")]
pub struct Full;

impl Queue {
    pub fn new(timeout: Duration) -> Queue {
        Queue { entries: vec![], parked: None, timeout, stopping: false, arrivals: 0, revision: 0 }
    }

    pub fn push(&mut self, question: Arc<Question>) -> Result<(), Full> {
        if self.open().count() > MOST_WAITING {
            return Err(Full);
        }
        self.arrivals += 1;
        self.entries.push(Entry { number: self.arrivals, question, life: Life::default() });
        Ok(())
    }

    /// Draws the consequences of the time and of any change. Follows every change.
    pub fn settle(&mut self, now: Instant) {
        self.revision = self.revision.wrapping_add(1);
        for life in self.entries.iter_mut().map(|entry| &mut entry.life) {
            if self.stopping {
                life.end(Ending::Stopped);
            } else if let Some((_, ending)) = life.alarm().filter(|(at, _)| *at <= now) {
                life.end(ending);
            } else if life.is_open() {
                life.start(now + self.timeout);
                break;
            }
        }
        self.parked = self.parked.take().and_then(|parked| self.still_parked(parked));
        self.forget();
    }

    pub fn stop(&mut self) {
        self.stopping = true;
    }

    pub fn shown(&self) -> Option<&Entry> {
        self.open().next()
    }

    fn open(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.life.is_open())
    }

    pub fn life(&self, question: &Question) -> Option<&Life> {
        self.find(|entry| entry.is(question)).map(|entry| &entry.life)
    }

    pub fn life_mut(&mut self, question: &Question) -> Option<&mut Life> {
        self.entries.iter_mut().find(|entry| entry.is(question)).map(|entry| &mut entry.life)
    }

    fn find(&self, test: impl Fn(&Entry) -> bool) -> Option<&Entry> {
        self.entries.iter().find(|entry| test(entry))
    }

    pub fn by_id(&self, id: &str) -> Option<Arc<Question>> {
        self.find(|entry| entry.question.id.is(id)).map(|entry| entry.question.clone())
    }

    pub fn by_token(&self, token: &str) -> Option<Arc<Question>> {
        self.find(|entry| entry.question.token.is(token)).map(|entry| entry.question.clone())
    }

    pub fn by_link(&self, link: &str) -> Option<Arc<Question>> {
        self.find(|entry| entry.life.has_link(link)).map(|entry| entry.question.clone())
    }

    /// Ends a question by a window's own send or cancel. Says whether this was its ending.
    pub fn end_from(&mut self, question: &Arc<Question>, sender: Sender, ending: Ending) -> bool {
        let Some(life) = self.life_mut(question).filter(|life| life.is_open()) else {
            return false;
        };
        life.end(ending);
        life.unsent = None;
        self.park(question, sender);
        true
    }

    /// Lets a window wait for the next question: any that is queued, or any at all if it is kept open.
    pub fn park(&mut self, question: &Arc<Question>, sender: Sender) {
        if self.life(question).is_some_and(|life| !life.is_open()) {
            self.parked = Some(Parked { question: question.clone(), sender, offer: None });
        }
    }

    pub fn unpark(&mut self) {
        self.parked = None;
    }

    /// Offers a question to the parked window. Says whether one was listening.
    pub fn offer(&mut self, question: &Arc<Question>) -> bool {
        self.parked = self.parked.take().filter(|parked| {
            self.life(&parked.question).is_some_and(|life| life.has_window(&parked.sender.window))
        });
        self.parked.as_mut().map(|parked| parked.offer = Some(question.clone())).is_some()
    }

    fn still_parked(&self, mut parked: Parked) -> Option<Parked> {
        match parked.offer.as_ref().and_then(|offer| self.life(offer)) {
            Some(life) if life.is_seen() => return None,
            Some(life) if life.is_open() => {}
            _ => parked.offer = None,
        }
        let wanted = parked.sender.keep_open || self.shown().is_some();
        (wanted && !self.stopping).then_some(parked)
    }

    pub fn status(&self, question: &Question, window: &str, now: Instant) -> Option<Status> {
        let life = self.life(question)?;
        let others = || self.entries.iter().filter(|entry| !entry.is(question));
        let parked = self.parked.as_ref().filter(|parked| parked.sender.window == window);
        let remaining =
            life.deadline().map_or(self.timeout, |at| at.saturating_duration_since(now));
        Some(Status {
            revision: self.revision,
            remaining_ms: remaining.as_millis() as u32,
            waiting: others().filter(|entry| entry.life.is_open()).count(),
            ending: life.settled_ending().map(Ending::for_page),
            held: life.is_held(),
            others_held: others().filter(|entry| entry.life.is_held()).count(),
            stay: parked.is_some(),
            next: parked.and_then(|parked| Some(parked.offer.as_ref()?.token.to_string())),
            stopping: self.stopping,
        })
    }
}

impl Entry {
    fn is(&self, question: &Question) -> bool {
        std::ptr::eq(&*self.question, question)
    }
}
