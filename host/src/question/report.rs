//! What the asker is told: one object and the same in words, since clients pass on only one of them.

use std::fmt::Write;

use askback_wire::ChoiceQuestion;
use serde_json::{Value, json};

use super::{Answer, Ending};
use crate::token::Token;

pub struct Report {
    pub object: Value,
    pub texts: Vec<String>,
    pub is_error: bool,
}

impl Report {
    pub fn ended(ending: &Ending, questions: &[ChoiceQuestion]) -> Report {
        match ending {
            Ending::Answered(answer) => Report::answered(answer, questions),
            Ending::Cancelled { .. } | Ending::WindowClosed => Report::unanswered("User cancelled"),
            Ending::TimedOut => {
                Report::unanswered("User did not respond (timeout)").with("timedOut", true)
            }
            Ending::Withdrawn => Report::failed("the call that asked this question was cancelled."),
            Ending::Failed(cause) => Report::failed(cause),
            Ending::Stopped => Report::failed("askback was stopped before the user answered."),
        }
    }

    pub fn pending(id: &Token) -> Report {
        let text = format!(
            "This is no answer and no approval: the question is still open. \
             Call await_feedback with id \"{id}\" to get the user's reply."
        );
        Report::unanswered(&text).with("pending", id.to_string())
    }

    pub fn failed(cause: &str) -> Report {
        Report::error(&format!("Dialog error: {cause}"), cause)
    }

    /// For a call that was wrong in itself.
    pub fn refused(reason: &str) -> Report {
        Report::error(&format!("Invalid arguments: {reason}"), reason)
    }

    fn error(text: &str, cause: &str) -> Report {
        Report { is_error: true, ..Report::unanswered(text).with("error", cause) }
    }

    fn unanswered(text: &str) -> Report {
        let object = json!({"submitted": false, "response": "", "timedOut": false});
        Report { object, texts: vec![text.to_owned()], is_error: false }
    }

    fn answered(answer: &Answer, questions: &[ChoiceQuestion]) -> Report {
        let response = response(answer, questions);
        let mut report = Report::unanswered(&format!("User response: {response}"))
            .with("submitted", true)
            .with("response", response);
        if !questions.is_empty() {
            let answers = questions.iter().zip(&answer.selected).map(
                |(question, selected)| json!({"question": question.question, "selected": selected}),
            );
            report = report.with("answers", Value::from_iter(answers));
        }
        if !answer.attachments.is_empty() {
            let paths = answer.attachments.iter().map(|file| format!("\n- {}", file.path));
            report.texts.push(format!("Attached files:{}", String::from_iter(paths)));
            report = report.with("attachments", json!(answer.attachments));
        }
        report
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Report {
        self.object[key] = value.into();
        self
    }
}

/// The choices in words, then the typed text. With nothing chosen it is the typed text alone.
pub fn response(answer: &Answer, questions: &[ChoiceQuestion]) -> String {
    if answer.selected.iter().all(Vec::is_empty) {
        return answer.text.clone();
    }
    let mut words = String::new();
    for (question, selected) in questions.iter().zip(&answer.selected) {
        if question.options.is_empty() {
            continue;
        }
        if !question.question.is_empty() {
            _ = writeln!(words, "{}", question.question);
        }
        if selected.is_empty() {
            words.push_str("(nothing selected)\n");
        }
        for label in selected {
            _ = writeln!(words, "Selected: {label}");
        }
        words.push('\n');
    }
    if answer.text.is_empty() {
        words.truncate(words.len() - "\n\n".len());
    }
    words + &answer.text
}
