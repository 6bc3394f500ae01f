//! Some clients' forms cut a message off. Nobody should accept one without knowing that.

use std::path::Path;

use askback_clients::FormView;
use askback_wire::{Choice, ChoiceQuestion};

use crate::words::Vocabulary;
use crate::{attachments, native};

pub fn cut_off(view: &FormView, message: &str, questions: &[ChoiceQuestion]) -> bool {
    // Wrapping at spaces leaves the end of a row empty.
    let rows = |line| match width(line) {
        fitting if fitting <= view.columns => 1,
        longer => longer.div_ceil(view.columns * 3 / 4),
    };
    let is_long = |label: &str| label.contains('\n') || width(label) > view.label_columns;
    let is_long_choice = |choice: &Choice| is_long(&choice.label) || !choice.description.is_empty();
    message.lines().map(rows).sum::<usize>() > view.rows
        || questions.iter().any(|it| is_long(&it.question) || it.options.iter().any(is_long_choice))
}

/// At most so many columns of a terminal.
fn width(text: &str) -> usize {
    let columns = |character| match character {
        '\t' => 8,
        '\0'..'\u{1100}' => 1,
        _ => 2,
    };
    text.chars().map(columns).sum()
}

/// Two lines to lead the form with: that it is cut off, and a file that holds all of it.
pub fn warning(
    view: &FormView,
    text: &str,
    questions: &[ChoiceQuestion],
    words: &Vocabulary,
) -> String {
    let saved = attachments::save_text("ask.txt", &native::reading(text, questions));
    match saved {
        Some(path) => {
            format!("{}\n{}\n\n", words.form_cut_read_file, shortened(path, view.columns))
        }
        None => format!("{}\n\n", words.form_cut_decline),
    }
}

/// A long line is cut too, and with it the path.
fn shortened(path: String, columns: usize) -> String {
    let home = std::env::home_dir().filter(|_| width(&path) > columns);
    match home.and_then(|home| Path::new(&path).strip_prefix(home).ok()) {
        Some(rest) => Path::new("~").join(rest).display().to_string(),
        None => path,
    }
}
