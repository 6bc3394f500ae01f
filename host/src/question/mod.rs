//! What an agent asks, and how the asking ends.

mod arguments;
mod choices;
mod comments;
mod ending;
mod origin;
pub mod report;
mod response;

use std::sync::Arc;
use std::time::Duration;

use askback_clients::LONGEST_WAIT;
use askback_wire::{Choice, ChoiceQuestion, Preferences};
use serde::{Deserialize, Serialize};

pub use choices::{Pick, checked_selection};
pub use ending::{Answer, Ending};
pub use origin::{Origin, label};

use crate::fingerprints::Fingerprints;
use crate::sandbox::mark_invisible;
use crate::token::digest;

/// The least that each edit leaves on a question's clock, unless its whole timeout is less.
const TIME_AFTER_AN_EDIT: Duration = Duration::from_secs(60);

/// A request, with those of its asker's settings that travel with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Question {
    pub request: Request,
    pub origin: Origin,
    pub timeout: Duration,
    /// The language and the theme.
    pub defaults: Preferences,
    pub can_tidy: bool,
    pub takes_pictures: bool,
    /// The person started this from a terminal, and can be given an address there.
    pub has_terminal: bool,
    pub keys: Fingerprints,
}

impl Question {
    /// A question from another machine is held to what one from here could be.
    pub fn is_within_limits(&self) -> bool {
        let Origin { client, path, branch, machine } = &self.origin;
        self.request.is_within_limits()
            && self.timeout <= LONGEST_WAIT
            && [client, path, branch, machine].iter().all(|text| text.len() <= 16_384)
            && self.keys.is_within_limits()
    }

    pub fn time_after_an_edit(&self) -> Duration {
        self.timeout.min(TIME_AFTER_AN_EDIT)
    }
}

/// A call's arguments, checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub message: Arc<str>,
    pub questions: Vec<ChoiceQuestion>,
    pub project: Option<String>,
}

impl Request {
    /// The choices as a person should see them: with nothing hidden or reordered.
    pub fn visible_questions(&self) -> Vec<ChoiceQuestion> {
        let choice = |choice: &Choice| Choice {
            label: mark_invisible(&choice.label),
            description: mark_invisible(&choice.description),
        };
        let question = |question: &ChoiceQuestion| ChoiceQuestion {
            question: mark_invisible(&question.question),
            options: question.options.iter().map(choice).collect(),
            multiple: question.multiple,
        };
        self.questions.iter().map(question).collect()
    }

    /// Equal for requests that ask the same thing.
    pub fn digest(&self) -> String {
        digest(self.texts())
    }

    pub fn bytes(&self) -> usize {
        self.texts().map(str::len).sum()
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        let questions = self.questions.iter().flat_map(|question| {
            let options = question.options.iter().flat_map(|it| [&*it.label, &*it.description]);
            let kind = if question.multiple { "any" } else { "one" };
            [&*question.question, kind].into_iter().chain(options)
        });
        std::iter::once(&*self.message).chain(questions)
    }
}
