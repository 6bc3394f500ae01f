//! Lays the agent's text out for dialogs that show only plain text.

use askback_wire::{Choice, ChoiceQuestion};

/// All that the agent wrote: the message, then each question with its options. A list or a button
/// may clip a long line, so this is where the person can read every word.
pub fn reading(message: &str, questions: &[ChoiceQuestion]) -> String {
    let mut text = message.trim_end().to_owned();
    for (number, question) in (1..).zip(questions) {
        text.push('\n');
        if !question.question.is_empty() {
            text.push_str(&format!("\n{number}. {}", question.question));
        }
        for choice in &question.options {
            text.push_str(&format!("\n    • {}", option(choice)));
        }
    }
    folded(&showable(&text))
}

/// Breaks very long lines, after a space where there is one. Text boxes lay out a line at a time,
/// and GTK takes more than ten seconds over a million characters of mixed scripts.
fn folded(text: &str) -> String {
    const LONGEST_LINE: usize = 2000;
    let mut folded = String::with_capacity(text.len());
    let mut length = 0;
    for character in text.chars() {
        let between_words = length >= LONGEST_LINE - 100 && folded.ends_with(' ');
        if character != '\n' && (between_words || length >= LONGEST_LINE) {
            folded.push('\n');
            length = 0;
        }
        folded.push(character);
        length = if character == '\n' { 0 } else { length + 1 };
    }
    folded
}

pub fn option(choice: &Choice) -> String {
    match choice.description.as_str() {
        "" => one_line(&choice.label),
        description => one_line(&format!("{} — {description}", choice.label)),
    }
}

pub fn one_line(text: &str) -> String {
    showable(text).replace(['\n', '\t', '\u{2028}', '\u{2029}'], " ")
}

/// Gives every line ending as `\n`, and other control characters as their pictures. GTK and
/// WinForms would both drop everything after a NUL.
fn showable(text: &str) -> String {
    let visible = |character| match character {
        '\n' | '\r' => '\n',
        '\t' => '\t',
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(character),
        _ => character,
    };
    text.replace("\r\n", "\n").chars().map(visible).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::native::fixtures::question;

    #[test]
    fn the_reading_holds_every_word() {
        let mut questions = [question("Where?", &["a\nb"], false), question("Why?", &[], false)];
        questions[0].options[0].description = "x < 3".into();
        assert_eq!(
            reading("one\r\ntwo\rthree\0 then drop it\n", &questions),
            "one\ntwo\nthree␀ then drop it\n\n1. Where?\n    • a b — x < 3\n\n2. Why?"
        );
    }

    #[test]
    fn a_very_long_line_is_broken_and_loses_nothing() {
        for line in ["字a".repeat(5000), "seven. ".repeat(2000)] {
            let folded = folded(&line);
            assert_eq!(folded.replace('\n', ""), line);
            assert!(folded.lines().all(|line| line.chars().count() <= 2000));
            assert!(folded.lines().all(|line| line.starts_with(['字', 's'])));
        }
    }
}
