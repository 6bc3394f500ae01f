//! A reply on its way to the host, and what the host says to it.

use serde::{Deserialize, Serialize};

use crate::{Comment, QuestionId};

/// A reply that has not been sent. The store holds this shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub text: String,
    /// For each question, the positions of its chosen options.
    pub selected: Vec<Vec<usize>>,
    /// For each question, what was typed in its own box.
    #[serde(default)]
    pub notes: Vec<String>,
    /// In the message's order.
    #[serde(default)]
    pub comments: Vec<Comment>,
    pub files: Vec<DraftFile>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.texts().all(str::is_empty)
            && self.selected.iter().all(Vec::is_empty)
            && self.files.is_empty()
    }

    /// All that was typed, with the general reply last.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let comments = self.said().flat_map(|comment| [&comment.passage.quote, &comment.text]);
        self.notes.iter().chain(comments).chain([&self.text]).map(String::as_str)
    }

    /// Gives the position at which it stands.
    pub fn add_comment(&mut self, comment: Comment) -> usize {
        let position = self.comments.partition_point(|it| it.passage.ends <= comment.passage.ends);
        self.comments.insert(position, comment);
        position
    }

    /// The comments that say something.
    pub fn said(&self) -> impl Iterator<Item = &Comment> {
        self.comments.iter().filter(|comment| !comment.is_empty())
    }

    /// Turns the comments into quotations at the start of the text, for where they have no place.
    pub fn spell_out_comments(&mut self) {
        let mut parts = Vec::from_iter(self.said().map(Comment::quoted));
        parts.extend(Some(std::mem::take(&mut self.text)).filter(|text| !text.is_empty()));
        (self.text, self.comments) = (parts.join("\n\n"), Vec::new());
    }

    pub fn note(&self, question: usize) -> &str {
        self.notes.get(question).map_or("", String::as_str)
    }

    pub fn note_mut(&mut self, question: usize) -> &mut String {
        if self.notes.len() <= question {
            self.notes.resize(question + 1, String::new());
        }
        &mut self.notes[question]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DraftFile {
    /// Random. The file's bytes are stored under it.
    pub id: String,
    pub name: String,
    pub mime_type: String,
    pub bytes: usize,
}

/// What the store has for one question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub draft: Draft,
    pub offer: Option<Offer>,
}

/// What was written for an earlier question, with its picks moved to this one's options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub from: QuestionId,
    pub draft: Draft,
    /// The earlier question's first line, unless it was the very same question.
    pub other_title: Option<String>,
}

/// A draft that version 0.1.0 left in the browser's storage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReleasedDraft {
    pub id: QuestionId,
    pub digest: String,
    pub draft: Draft,
}

/// The first part of a send. A part follows for each file that the store lacks, named by its id,
/// and one named `picture` for each scaled picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    /// Random, and new at each press of Send. The host repeats it if this reply is the answer.
    pub id: String,
    /// The page that sends, and how many edits it had reported by then.
    pub page: String,
    pub edits: u32,
    pub draft: Draft,
    pub secrets: SecretPolicy,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// The question is over. Its ending says whether this submission is the answer.
    Ended,
    /// Nothing was sent. `found` lists the first few of `total` credentials.
    Secrets { found: Vec<Secret>, total: usize },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    pub kind: String,
    /// Enough of the value to recognise it by.
    pub hint: String,
    /// The attachment or the question that holds it, if the general reply doesn't.
    pub file: Option<String>,
    pub line: usize,
}

/// The cleaner's version of a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tidied {
    pub text: String,
    /// Both versions in one, with `<del>` and `<ins>`. The host has escaped their text.
    pub html: String,
    pub changes: usize,
}
