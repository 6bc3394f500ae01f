//! The ways in which a question ends, and the answer among them.

use std::sync::Arc;

use askback_wire::limits::REPLY_CHARS;
use askback_wire::{ChoiceQuestion, Draft};

use crate::attachments::{Attachment, Picture};

#[derive(Clone, Debug)]
pub enum Ending {
    Answered(Arc<Answer>),
    /// By the person, in the named browser window or, with no name, elsewhere.
    Cancelled {
        window: String,
    },
    WindowClosed,
    TimedOut,
    /// The client cancelled its call.
    Withdrawn,
    /// The question could not be shown. The text gives the cause and what to do.
    Failed(String),
    /// The server is exiting.
    Stopped,
}

impl Ending {
    pub fn cancelled() -> Ending {
        Ending::Cancelled { window: String::new() }
    }

    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Ending::Answered(answer) => Some(answer),
            _ => None,
        }
    }

    pub fn for_page(&self) -> askback_wire::Ending {
        use askback_wire::Ending as Page;
        match self {
            Ending::Answered(answer) => Page::Answered { submission: answer.submission.clone() },
            Ending::Cancelled { window } => Page::Cancelled { window: window.clone() },
            Ending::WindowClosed => Page::WindowClosed,
            Ending::TimedOut => Page::TimedOut,
            Ending::Withdrawn => Page::Withdrawn,
            Ending::Failed(_) => Page::Failed,
            Ending::Stopped => Page::Stopped,
        }
    }
}

#[derive(Debug, Default)]
pub struct Answer {
    /// The page's name for the send that became this answer.
    pub submission: String,
    pub text: String,
    /// For each question, the labels that were chosen.
    pub selected: Vec<Vec<String>>,
    pub attachments: Vec<Attachment>,
    pub pictures: Vec<Picture>,
}

#[derive(Debug, thiserror::Error)]
#[error("the reply's choices don't fit the question")]
pub struct BadChoice;

impl Answer {
    pub fn new(draft: Draft, questions: &[ChoiceQuestion]) -> Result<Answer, BadChoice> {
        if draft.selected.len() > questions.len() {
            return Err(BadChoice);
        }
        let picks = draft.selected.into_iter().chain(std::iter::repeat(Vec::new()));
        let selected = questions.iter().zip(picks).map(labels).collect::<Result<_, _>>()?;
        Ok(Answer { text: within_limit(draft.text), selected, ..Answer::default() })
    }
}

fn labels((question, mut picks): (&ChoiceQuestion, Vec<usize>)) -> Result<Vec<String>, BadChoice> {
    picks.sort_unstable();
    picks.dedup();
    if picks.len() > 1 && !question.multiple {
        return Err(BadChoice);
    }
    let label = |pick| question.options.get(pick).map(|c: &askback_wire::Choice| c.label.clone());
    picks.into_iter().map(|pick| label(pick).ok_or(BadChoice)).collect()
}

fn within_limit(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(REPLY_CHARS) {
        text.truncate(end);
        text.push_str("\n\n[truncated: the reply was longer than 1,000,000 characters]");
    }
    text
}

#[cfg(test)]
mod tests {
    use askback_wire::Choice;

    use super::*;

    fn answer(text: String, selected: Vec<Vec<usize>>) -> Result<Answer, BadChoice> {
        let choice = |label: &str| Choice { label: label.into(), description: String::new() };
        let options = vec![choice("a"), choice("b")];
        let questions = [ChoiceQuestion { question: String::new(), options, multiple: false }];
        Answer::new(Draft { text, selected }, &questions)
    }

    #[test]
    fn the_limit_counts_characters_and_a_cut_is_marked() {
        let full = "字".repeat(REPLY_CHARS);
        assert_eq!(answer(full.clone(), vec![]).unwrap().text, full);
        let cut = answer(format!("{full}字"), vec![]).unwrap().text;
        assert!(cut.strip_prefix(&full).unwrap().starts_with("\n\n[truncated"));
    }

    #[test]
    fn only_offered_choices_are_accepted() {
        assert_eq!(answer(String::new(), vec![vec![1]]).unwrap().selected, [["b"]]);
        assert_eq!(answer(String::new(), vec![]).unwrap().selected, [[""; 0]]);
        for selected in [vec![vec![2]], vec![vec![0, 1]], vec![vec![], vec![]]] {
            assert!(answer(String::new(), selected).is_err());
        }
    }
}
