//! One caller's wait for a question's ending.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::link::Ticket;
use crate::question::{Ending, Question};

/// A question that has been asked.
pub struct Asking {
    pub ticket: Ticket,
    pub question: Arc<Question>,
    pub progress: watch::Sender<Progress>,
    pub withdrawn: CancellationToken,
    /// Tells whoever took the answer that it was delivered. Dropping it says that it never will be.
    pub receipt: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    pub is_collected: AtomicBool,
}

#[derive(Clone)]
pub enum Progress {
    Queued,
    Waiting,
    /// The person has to open this link.
    At(String),
    Ended(Ending),
}

impl Asking {
    pub fn ending(&self) -> Option<Ending> {
        match &*self.progress.borrow() {
            Progress::Ended(ending) => Some(ending.clone()),
            _ => None,
        }
    }

    pub fn is_collected(&self) -> bool {
        self.is_collected.load(Ordering::Relaxed)
    }

    pub fn on_delivery(&self, receipt: impl FnOnce() + Send + 'static) {
        *self.receipt.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(receipt));
    }
}

/// Dropping it leaves the question open.
pub struct Call(pub(super) Arc<Asking>);

impl Call {
    /// Names the question to the agent. It gives no access to the inbox.
    pub fn ticket(&self) -> &str {
        &self.0.ticket
    }

    pub fn question(&self) -> Arc<Question> {
        self.0.question.clone()
    }

    pub async fn ending(&self) -> Ending {
        let mut progress = self.0.progress.subscribe();
        _ = progress.wait_for(|progress| matches!(progress, Progress::Ended(_))).await;
        self.0.ending().expect("a question keeps its ending")
    }

    /// Gives `None` if the question is still open after `limit`.
    pub async fn ending_within(&self, limit: Option<Duration>) -> Option<Ending> {
        match limit {
            Some(limit) => timeout(limit, self.ending()).await.ok(),
            None => Some(self.ending().await),
        }
    }

    /// The ending has been written and flushed to whoever asked.
    pub fn delivered(self) {
        self.0.is_collected.store(true, Ordering::Relaxed);
        if let Some(receipt) = self.0.receipt.lock().unwrap_or_else(PoisonError::into_inner).take()
        {
            receipt();
        }
    }

    /// The caller no longer wants an answer. One that was already given stays held.
    pub fn withdraw(&self) {
        if self.0.ending().is_none() {
            self.0.is_collected.store(true, Ordering::Relaxed);
            self.0.withdrawn.cancel();
        }
    }

    /// A line on what the caller is waiting for. Resolves early when there is news in it.
    pub async fn progress(&self, last: &str, at_most: Duration) -> String {
        let line = |progress: &Progress| match progress {
            Progress::At(link) => format!("Open {link} to answer"),
            Progress::Waiting | Progress::Ended(_) => "Waiting for the user's reply".to_owned(),
            Progress::Queued => "Queued behind another question".to_owned(),
        };
        let mut progress = self.0.progress.subscribe();
        // Every question is queued until the inbox has heard of it, which is no news.
        let is_news = |it: &Progress| !matches!(it, Progress::Queued) && line(it) != last;
        _ = timeout(at_most, progress.wait_for(is_news)).await;
        line(&self.0.progress.borrow())
    }
}
