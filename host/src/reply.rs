//! Guards, checks and finishes a reply, whichever way it was given.

use std::sync::Arc;

use askback_wire::limits::{COMMENTS, REPLY_CHARS};
use askback_wire::{ChoiceQuestion, Comment, Draft, Secret, SecretPolicy};

use crate::attachments::{Picture, Upload};
use crate::guard;
use crate::question::{Answer, Question, checked_selection, label};
use crate::system::off_thread;

#[derive(Default)]
pub struct Reply {
    pub text: String,
    /// For each question, the positions of its chosen options.
    pub selected: Vec<Vec<usize>>,
    /// For each question, what was typed for it.
    pub notes: Vec<String>,
    pub comments: Vec<Comment>,
    pub files: Vec<Upload>,
    pub pictures: Vec<Picture>,
    pub secrets: SecretPolicy,
}

impl Reply {
    /// A draft's words, choices and comments, without its files.
    pub fn of(draft: &Draft, secrets: SecretPolicy) -> Reply {
        let Draft { text, selected, notes, .. } = draft.clone();
        let comments = draft.said().take(COMMENTS).cloned().collect();
        Reply { text, selected, notes, comments, secrets, ..Reply::default() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Unfinished {
    /// `found` lists the first few of `total`.
    #[error("the reply holds a credential")]
    Secrets { found: Vec<Secret>, total: usize },
    #[error("the reply's choices don't fit the question")]
    BadChoice,
}

/// Runs off the async thread, since the guard may have 200 MB to read.
pub async fn finish(question: Arc<Question>, reply: Reply) -> Result<Answer, Unfinished> {
    off_thread(move || finish_now(&question, reply)).await
}

fn finish_now(question: &Question, reply: Reply) -> Result<Answer, Unfinished> {
    let Reply { mut text, selected, mut notes, mut comments, mut files, pictures, secrets } = reply;
    let questions = &question.request.questions;
    if selected.len() > questions.len() || notes.len() > questions.len() {
        return Err(Unfinished::BadChoice);
    }
    let mut positions = selected.into_iter();
    let selected = questions.iter().map(|it| labels(it, positions.next().unwrap_or_default()));
    let selected = selected.collect::<Result<_, _>>()?;
    match secrets {
        SecretPolicy::Check => {
            let (found, total) = inspect(question, &text, &notes, &comments, &files);
            if total > 0 {
                return Err(Unfinished::Secrets { found, total });
            }
        }
        SecretPolicy::Mask => {
            for text in notes.iter_mut().chain([&mut text]) {
                *text = guard::masked(text, &question.keys);
            }
            for comment in &mut comments {
                guard::mask_comment(comment, &question.keys);
            }
            for file in &mut files {
                guard::mask_file(file, &question.keys);
            }
        }
        SecretPolicy::Keep => {}
    }
    let (text, notes) = (within_limit(text), notes.into_iter().map(within_limit).collect());
    Ok(Answer { text, selected, notes, comments, pictures, files, attachments: Vec::new() })
}

/// The first few credentials in each part of a reply, and how many there are in all.
fn inspect(
    question: &Question,
    text: &str,
    notes: &[String],
    comments: &[Comment],
    files: &[Upload],
) -> (Vec<Secret>, usize) {
    let (mut found, mut total) = guard::inspect(text, files, &question.keys);
    let notes = question.request.questions.iter().zip(notes);
    let notes = notes.map(|(asked, note)| (label(&asked.question), note.clone()));
    let comments = comments.iter().map(|Comment { passage, text, .. }| {
        let place = format!("“{}”", label(&guard::masked(&passage.quote, &question.keys)));
        (place, [text.as_str(), &passage.quote, &passage.heading].join("\n"))
    });
    for (place, text) in notes.chain(comments) {
        let (in_text, count) = guard::inspect(&text, &[], &question.keys);
        found.extend(
            in_text.into_iter().map(|secret| Secret { file: Some(place.clone()), ..secret }),
        );
        total += count;
    }
    (found, total)
}

fn labels(question: &ChoiceQuestion, positions: Vec<usize>) -> Result<Vec<String>, Unfinished> {
    let positions = checked_selection(question, positions).ok_or(Unfinished::BadChoice)?;
    Ok(positions.into_iter().map(|position| question.options[position].label.clone()).collect())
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

    fn answer(text: String, selected: Vec<Vec<usize>>) -> Result<Answer, Unfinished> {
        let choice = |label: &str| Choice { label: label.into(), description: String::new() };
        let options = vec![choice("a"), choice("b")];
        let mut question = Question::default();
        question.request.questions =
            vec![ChoiceQuestion { question: "".into(), options, multiple: false }];
        finish_now(&question, Reply { text, selected, ..Reply::default() })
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
