//! A question as the page receives it.

use serde::{Deserialize, Serialize};

use crate::{Kept, Listing, Preferences, QuestionId};

/// Everything that the page needs in order to start, sent inside its first response.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Boot {
    /// What the person chose, and what the settings say where they chose nothing.
    pub preferences: Preferences,
    pub defaults: Preferences,
    /// Absent when the address leads to no window that the host knows.
    pub window: Option<WindowState>,
    /// The question whose message is in the page.
    pub sheet: Option<Sheet>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WindowState {
    pub listing: Listing,
    /// Gets this window a new token from the next inbox, should this one die.
    pub resume: String,
    /// Whether drafts outlast the host.
    pub is_on_disk: bool,
}

/// All about one question but its message and its row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub id: QuestionId,
    pub questions: Vec<ChoiceQuestion>,
    pub fallback: Option<Fallback>,
    /// The message came without its colours, which the page should fetch.
    pub colours_follow: bool,
    pub can_tidy: bool,
    /// If not, the agent gets only the path of a picture.
    pub takes_pictures: bool,
    /// The asker's language and theme.
    pub defaults: Preferences,
    pub kept: Kept,
}

/// A question for a window that is already open.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Message {
    pub sheet: Sheet,
    pub html: String,
}

/// How a message differs from an earlier one of its project.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Revision {
    /// The changes, with the person's earlier comments. The host has escaped their text.
    pub html: String,
    /// The first and last line of each. Where lines were only removed, the last is the line before.
    pub changed: Vec<[u32; 2]>,
}

/// Why the message is shown as its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Fallback {
    /// Out of time or of fuel.
    #[error("rendering took too long")]
    Time,
    #[error("rendering needed too much memory")]
    Memory,
    #[error("the rendered message was too large")]
    Output,
    #[error("the renderer failed")]
    Crash,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChoiceQuestion {
    /// Empty for options that answer the message itself.
    pub question: String,
    /// Empty for a question that is answered in words.
    pub options: Vec<Choice>,
    pub multiple: bool,
}

impl ChoiceQuestion {
    /// Whether it has a text box of its own. The message's own options have the reply box.
    pub fn takes_note(&self) -> bool {
        !self.question.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub description: String,
}
