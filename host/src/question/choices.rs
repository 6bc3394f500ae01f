//! Which of a question's options the person chose.

use askback_wire::ChoiceQuestion;
use serde::{Deserialize, Serialize};

/// The positions once each and in order, or `None` if the question doesn't allow them.
pub fn checked_selection(
    question: &ChoiceQuestion,
    mut positions: Vec<usize>,
) -> Option<Vec<usize>> {
    positions.sort_unstable();
    positions.dedup();
    let are_offered = positions.iter().all(|&position| position < question.options.len());
    let are_too_many = positions.len() > 1 && !question.multiple;
    if are_offered && !are_too_many { Some(positions) } else { None }
}

/// A chosen option in words, which keep their meaning beside another question's options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    pub question: String,
    pub label: String,
}

impl Pick {
    pub fn all(questions: &[ChoiceQuestion], selected: &[Vec<usize>]) -> Vec<Pick> {
        let mut picks = Vec::new();
        for (question, positions) in questions.iter().zip(selected) {
            for option in positions.iter().filter_map(|position| question.options.get(*position)) {
                picks.push(Pick {
                    question: question.question.clone(),
                    label: option.label.clone(),
                });
            }
        }
        picks
    }
}
