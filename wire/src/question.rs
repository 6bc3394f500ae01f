//! A question as the page receives it.

use serde::{Deserialize, Serialize};

use crate::{Draft, Ending, Preferences, Status};

/// Everything that the page needs in order to start, sent inside its first response.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Boot {
    pub preferences: Preferences,
    /// Absent when the address leads to no question that the host knows.
    pub sheet: Option<Sheet>,
}

/// All about one question but its message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sheet {
    /// Equal for equal messages with equal choices, so that an unsent draft can be offered again.
    pub digest: String,
    pub client: String,
    pub project: String,
    pub questions: Vec<ChoiceQuestion>,
    pub fallback: Option<Fallback>,
    /// The message came without its colours, which the page should fetch.
    pub colours_follow: bool,
    /// What was left unsent when the same message was last asked.
    pub unsent: Option<Draft>,
    pub can_tidy: bool,
    /// If not, the agent gets only the path of a picture.
    pub takes_pictures: bool,
    pub status: Status,
}

/// A question for a window that is already open.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Message {
    pub boot: Boot,
    pub html: String,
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

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChoiceQuestion {
    /// Empty for options that answer the message itself.
    pub question: String,
    /// Empty for a question that is answered in the reply box.
    pub options: Vec<Choice>,
    pub multiple: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub description: String,
}

/// An earlier question of this process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HistoryEntry {
    pub number: u32,
    /// The start of the message's first line.
    pub excerpt: String,
    pub ending: Ending,
    /// The reply that was sent, or else the draft that was not.
    pub reply: String,
}
