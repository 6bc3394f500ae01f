//! A reply on its way to the host, and what the host says to it.

use serde::{Deserialize, Serialize};

use crate::Status;

/// The text and the choices of a reply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub text: String,
    /// For each question, the positions of its chosen options.
    pub selected: Vec<Vec<usize>>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.selected.iter().all(Vec::is_empty)
    }
}

/// The window that acts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sender {
    /// Random, and new at each page load.
    pub window: String,
    /// The window will wait for a next question even if none is queued.
    pub keep_open: bool,
}

/// The first part of a send. A `file` part follows for each of `files`, then any `picture` parts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submission {
    /// Random, and new at each press of Send. The host repeats it if this reply is the answer.
    pub id: String,
    pub sender: Sender,
    pub draft: Draft,
    pub files: Vec<FileLabel>,
    pub secrets: SecretPolicy,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileLabel {
    pub name: String,
    pub mime_type: String,
}

/// What to do if the reply holds a credential.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SecretPolicy {
    /// Send nothing, and report it.
    #[default]
    Check,
    Mask,
    Keep,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Verdict {
    /// The question is over. Its ending says whether this submission is the answer.
    Ended(Status),
    /// Nothing was sent. `found` lists the first few of `total` credentials.
    Secrets { found: Vec<Secret>, total: usize },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    pub kind: String,
    /// Enough of the value to recognise it by.
    pub hint: String,
    /// The attachment that holds it, if the reply's text doesn't.
    pub file: Option<String>,
    pub line: usize,
}

/// The cleaner's version of a draft.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tidied {
    pub text: String,
}
