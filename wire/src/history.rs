//! Earlier questions, with credentials masked.

use serde::{Deserialize, Serialize};

use crate::QuestionId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryEntry {
    pub id: QuestionId,
    /// Milliseconds since 1970.
    pub at: f64,
    pub client: String,
    pub project: String,
    pub title: String,
    pub ending: Past,
    /// The picks and the start of the reply, or of the draft that was not sent.
    pub picks: Vec<String>,
    pub excerpt: String,
    pub files: Vec<String>,
    pub has_draft: bool,
}

/// How an earlier question ended. The store holds these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Past {
    Answered,
    /// Answered, and the asker may still collect it.
    Held,
    NeverDelivered,
    Cancelled,
    TimedOut,
    Withdrawn,
    Failed,
    /// Only its draft is known.
    Unsent,
}
