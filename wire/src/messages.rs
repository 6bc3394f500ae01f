//! What passes over a window's one connection, in order.

use serde::{Deserialize, Serialize};

use crate::{Draft, Kept, Listing, QuestionId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FromPage {
    /// The latest listing has arrived.
    Heard,
    /// This question is on screen.
    Showing(Option<QuestionId>),
    /// `number` counts this page's edits, so that one that was overtaken by a send can be told.
    Edited {
        id: QuestionId,
        number: u32,
        draft: Draft,
    },
    /// Drops the draft of an earlier question.
    Discard(QuestionId),
    AddTime(QuestionId),
    Cancel(QuestionId),
    /// Whether the window has a reason to stay open once nothing waits.
    Stays(bool),
    /// The page may not show a notification of this question, so the host should.
    Notify(QuestionId),
    /// The page is closing or reloading.
    Leaving,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToPage {
    Listing(Listing),
    /// What the store has for the question that was just shown.
    Kept {
        id: QuestionId,
        kept: Box<Kept>,
    },
    /// The asker could not take a reply, and its question is open again.
    Refused {
        id: QuestionId,
        reason: String,
    },
    /// The page's edits up to this number are in the store.
    Stored(u32),
    NotStored,
    /// `askback inbox` was run.
    Visited,
    /// The last word: nothing waits, and the window's token is void.
    Close(Listing),
}

/// What a window gets for its secret from an inbox that has been started again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resumed {
    pub token: String,
    pub resume: String,
}
