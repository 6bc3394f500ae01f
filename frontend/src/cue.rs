//! What the page says, beside Send, of the parts of a question that are out of sight.

use crate::words::{self, Words};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unseen {
    pub below: bool,
    /// How many of the agent's questions are not yet whole on screen.
    pub questions: usize,
    /// Something scrolls sideways, and has not been scrolled to its end.
    pub aside: bool,
}

impl Unseen {
    pub fn words(self) -> Option<Words> {
        match self {
            Unseen { questions: 2.., .. } => Some(words::QUESTIONS_BELOW),
            Unseen { questions: 1, .. } => Some(words::QUESTION_BELOW),
            Unseen { below: true, aside: true, .. } => Some(words::MORE_BOTH_WAYS),
            Unseen { below: true, .. } => Some(words::MORE_BELOW),
            Unseen { aside: true, .. } => Some(words::MORE_ASIDE),
            _ => None,
        }
    }
}
