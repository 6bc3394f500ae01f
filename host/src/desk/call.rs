//! One caller's wait for a question's ending.

use std::sync::Arc;
use std::time::Duration;

use super::Desk;
use crate::question::{Ending, Question};
use crate::queue::Life;

/// While one exists, an answer counts as about to be delivered. Dropping it leaves the question open.
pub struct Call {
    desk: Arc<Desk>,
    pub question: Arc<Question>,
}

impl Call {
    pub(super) fn attach(desk: Arc<Desk>, question: Arc<Question>) -> Call {
        desk.change_life(&question, Life::attach_caller);
        Call { desk, question }
    }

    pub async fn ending(&self) -> Ending {
        self.desk.until_life(&self.question, |life| !life.is_open()).await;
        let ending = self.desk.read(|queue| queue.life(&self.question)?.ending().cloned());
        ending.expect("a question with a caller is not forgotten")
    }

    /// Gives `None` if the question is still open after `limit`.
    pub async fn ending_within(&self, limit: Option<Duration>) -> Option<Ending> {
        match limit {
            Some(limit) => tokio::time::timeout(limit, self.ending()).await.ok(),
            None => Some(self.ending().await),
        }
    }

    /// The ending has been written to whoever asked.
    pub fn delivered(self) {
        self.desk.change_life(&self.question, Life::collect);
    }

    /// The asker no longer wants an answer. One that was already given stays held.
    pub fn withdraw(&self) {
        self.desk.change_life(&self.question, |life| {
            if life.end(Ending::Withdrawn) {
                life.collect();
            }
        });
    }

    /// A line on what the caller is waiting for. Resolves early when there is news in it.
    pub async fn progress(&self, last: &str, at_most: Duration) -> String {
        let line = |life: &Life| match (&life.address, life.deadline()) {
            (Some(address), _) => format!("Open {address} to answer"),
            (None, Some(_)) => "Waiting for the user's reply".to_owned(),
            (None, None) => "Queued behind another question".to_owned(),
        };
        let news = self.desk.until_life(&self.question, |life| line(life) != last);
        _ = tokio::time::timeout(at_most, news).await;
        self.desk.read(|queue| queue.life(&self.question).map(line)).unwrap_or_default()
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.desk.change_life(&self.question, Life::detach_caller);
    }
}
