//! The ways in which a question ends for its asker, and the answer among them.

use std::sync::Arc;

use askback_wire::Comment;
use serde::{Deserialize, Serialize};

use crate::attachments::{Attachment, Picture, Upload};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ending {
    Answered(Arc<Answer>),
    Cancelled,
    TimedOut,
    /// The client cancelled its call.
    Withdrawn,
    /// The question could not be shown. The text gives the cause and what to do.
    Failed(String),
    /// The asker is exiting.
    Stopped,
}

impl Ending {
    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Ending::Answered(answer) => Some(answer),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    /// For each question, the labels that were chosen.
    pub selected: Vec<Vec<String>>,
    /// For each question, what was typed for it.
    pub notes: Vec<String>,
    pub comments: Vec<Comment>,
    pub pictures: Vec<Picture>,
    /// Files travel to the asker, which saves them as `attachments`.
    pub files: Vec<Upload>,
    #[serde(skip)]
    pub attachments: Vec<Attachment>,
}

impl Answer {
    pub fn bytes(&self) -> usize {
        let pictures = self.pictures.iter().map(|picture| &picture.base64);
        let comments = self.comments.iter().flat_map(|it| [&it.passage.quote, &it.text]);
        pictures.chain(comments).chain(&self.notes).chain([&self.text]).map(String::len).sum()
    }

    pub fn note(&self, question: usize) -> &str {
        self.notes.get(question).map_or("", String::as_str)
    }
}
