//! Where every question stands, as the host tells each window.

use serde::{Deserialize, Serialize};

use crate::QuestionId;

/// Times are milliseconds on the host's own clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub now: f64,
    /// In order of arrival: the open questions, and those that ended lately.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: QuestionId,
    pub client: String,
    /// The end of the project's path: as much as tells it from the others.
    pub project: String,
    /// The git branch, the machine of a remote asker, and a number if that still leaves twins.
    pub detail: String,
    /// The first line of the message, as plain text.
    pub title: String,
    pub timeout: f64,
    /// Absent until the clock has started.
    pub deadline: Option<f64>,
    pub ending: Option<RowEnding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowEnding {
    Answered {
        submission: String,
        delivery: Delivery,
    },
    /// By the person, in the page of this name.
    Cancelled {
        page: String,
    },
    WindowClosed,
    TimedOut,
    /// The client cancelled its call.
    Withdrawn,
    Failed,
    /// The asker has gone.
    Stopped,
    /// A remote asker's connection has broken, and may come back.
    CutOff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivery {
    /// On its way to a call, which takes a moment.
    Writing,
    /// No call has taken it yet.
    Held,
    /// Written and flushed to the client.
    Done,
    Never,
    /// Its remote asker was cut off, and may deliver it all the same.
    Unknown,
}
