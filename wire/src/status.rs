//! Where a question stands, as the host tells one window.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Grows with every change, so that a late copy can be told from a new one.
    pub revision: u32,
    pub remaining_ms: u32,
    /// How many other questions are queued.
    pub waiting: usize,
    pub ending: Option<Ending>,
    /// The question is answered, but the agent has not collected the reply.
    pub held: bool,
    /// How many replies to other questions are held.
    pub others_held: usize,
    /// This window should wait for a next question.
    pub stay: bool,
    /// The token of the question that this window should now show.
    pub next: Option<String>,
    /// The host is exiting.
    pub stopping: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Answered {
        submission: String,
    },
    Cancelled {
        window: String,
    },
    WindowClosed,
    TimedOut,
    /// The client cancelled its call.
    Withdrawn,
    Failed,
    Stopped,
}

impl Status {
    /// Nothing more will happen that concerns this window.
    pub fn is_final(&self) -> bool {
        self.ending.is_some() && (self.stopping || !(self.held || self.stay))
    }
}
