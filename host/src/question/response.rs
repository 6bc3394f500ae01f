//! An answer in words, as the agent reads it.

use std::fmt::Write;

use askback_wire::ChoiceQuestion;

use super::{Answer, comments};

/// Each question with its picks and text, each comment with its place and quote, then the general
/// reply. With nothing but a general reply, it is that reply as typed.
pub fn response(answer: &Answer, questions: &[ChoiceQuestion]) -> String {
    let mut parts = Vec::new();
    if answer.selected.iter().any(|it| !it.is_empty())
        || answer.notes.iter().any(|it| !it.is_empty())
    {
        parts.push(answers_in_words(answer, questions));
    }
    parts.extend(answer.comments.iter().map(comments::words));
    let last_note = answer.note(questions.len().saturating_sub(1));
    match (answer.text.as_str(), answer.comments.is_empty() && last_note.is_empty()) {
        ("", _) => {}
        (text, true) => parts.push(text.to_owned()),
        // It would pass for more of the last comment or answer.
        (text, false) => parts.push(format!("On the whole:\n{text}")),
    }
    parts.join("\n\n")
}

fn answers_in_words(answer: &Answer, questions: &[ChoiceQuestion]) -> String {
    let mut words = String::new();
    for (index, (question, selected)) in questions.iter().zip(&answer.selected).enumerate() {
        if !question.question.is_empty() {
            _ = writeln!(words, "{}", question.question);
        }
        for label in selected {
            _ = writeln!(words, "Selected: {label}");
        }
        match (selected.is_empty(), answer.note(index)) {
            (true, "") if question.options.is_empty() => words.push_str("(no answer)\n"),
            (true, "") => words.push_str("(nothing selected)\n"),
            (true, text) => _ = writeln!(words, "Answer: {text}"),
            (false, "") => {}
            (false, text) => _ = writeln!(words, "Note: {text}"),
        }
        words.push('\n');
    }
    words.truncate(words.len().saturating_sub("\n\n".len()));
    words
}
