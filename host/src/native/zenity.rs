//! Dialogs on Linux. No zenity window has both text to scroll and a box to type in, so a question
//! is a few windows in turn: the message, a list or a box for each question, and the reply.

use std::process::Output;
use std::time::Duration;

use askback_wire::{ChoiceQuestion, Language, SecretPolicy};
use tokio::time::{Instant, timeout_at};

use super::layout;
use super::{Button, Draft, Invocation, Native, NativeError, Prompt, escape, failed};
use crate::question::checked_selection;
use crate::words::Vocabulary;

// zenity exits with 1 both for Cancel and for a lost display, unless it is given other codes.
const ACCEPTED: i32 = 40;
const DECLINED: i32 = 41;
const TIMED_OUT: i32 = 42;

/// A message longer than this stays on screen while the person answers.
const SHORT_MESSAGE: usize = 200;
/// zenity can't stack its windows, so the one that belongs behind gets this long to appear.
const HEAD_START: Duration = Duration::from_millis(300);
const LONGEST_LIST_QUESTION: usize = 48;
const NO_CHOICE: &str = "-";
/// The row that leads to a question's own box.
const OTHER: &str = "+";

pub async fn ask(
    native: &Native,
    prompt: &Prompt<'_>,
    draft: &mut Draft,
) -> Result<Button, NativeError> {
    let words = Vocabulary::of(prompt.language);
    let reading = layout::reading(prompt.text, prompt.questions);
    if !prompt.is_going_back {
        let (button, _) = show(native, prompt, message(prompt, &reading, words.cancel)).await?;
        if button != Button::Send {
            return Ok(button);
        }
    }
    // Closing this window must not take the reply with it, so nothing waits for its ending.
    let mut _behind = None;
    // A box can't show its question, since its title is on the command line.
    let has_box = prompt.questions.iter().any(|question| question.options.is_empty());
    if reading.chars().nth(SHORT_MESSAGE).is_some() || prompt.questions.len() > 1 || has_box {
        let started = Instant::now();
        _behind = Some(native.start(message(prompt, &reading, words.hide)).await?);
        // What is slow to load, being long or on a busy machine, is slow to draw too.
        tokio::time::sleep(HEAD_START + started.elapsed()).await;
    }
    answer(native, prompt, draft).await
}

/// Each question, then the reply.
async fn answer(
    native: &Native,
    prompt: &Prompt<'_>,
    draft: &mut Draft,
) -> Result<Button, NativeError> {
    let words = Vocabulary::of(prompt.language);
    for (index, question) in prompt.questions.iter().enumerate() {
        // Words from an earlier draft are never sent unseen.
        let mut has_box = !draft.notes[index].is_empty();
        if question.options.is_empty() {
            has_box |= !prompt.is_going_back;
        } else if !prompt.is_going_back {
            let window = list(prompt, index, &draft.selected[index]);
            let (button, printed) = show(native, prompt, window).await?;
            if button != Button::Send {
                return Ok(button);
            }
            draft.selected[index] = selection(question, &printed).ok_or_else(|| {
                NativeError::Failed("zenity gave a choice that was not offered".into())
            })?;
            has_box |= printed.contains(OTHER);
        }
        if has_box {
            let title = format!("{} {}", words.answer_to, index + 1);
            let accept = [words.next, words.next_with_mnemonic];
            let button = write(native, prompt, &title, accept, &mut draft.notes[index]).await?;
            if button != Button::Send {
                return Ok(button);
            }
        }
        (prompt.keep)(draft);
    }
    let title = if prompt.questions.is_empty() { words.your_reply } else { words.anything_to_add };
    write(native, prompt, title, [words.send, words.send_with_mnemonic], &mut draft.text).await
}

/// For a window that nothing is typed in, which can simply be closed at the deadline.
async fn show(
    native: &Native,
    prompt: &Prompt<'_>,
    window: Invocation,
) -> Result<(Button, String), NativeError> {
    match timeout_at(prompt.deadline, native.run(window)).await {
        Ok(output) => pressed(output?),
        Err(_) => Ok((Button::TimedOut, String::new())),
    }
}

/// Lets the person edit `text`.
async fn write(
    native: &Native,
    prompt: &Prompt<'_>,
    title: &str,
    [accept, accept_with_mnemonic]: [&str; 2],
    text: &mut String,
) -> Result<Button, NativeError> {
    // zenity 3 sends on Ctrl+Enter, and would print a mnemonic's underscore. zenity 4 has no key but
    // a mnemonic.
    let version = version(native).await?;
    let accept = if version.starts_with("3.") { accept } else { accept_with_mnemonic };
    let seconds = super::seconds_until(prompt.deadline);
    let mut window = text_box(prompt, title, text, accept, seconds);
    let arrangement = escape::arrange(&version, Vocabulary::of(prompt.language).cancel).ok();
    window.variables.extend(arrangement.iter().map(|it| it.variable.clone()));

    // zenity's timer keeps only whole seconds.
    let earliest_timeout = Instant::now() + Duration::from_secs(seconds - 1);
    let output = native.run(window).await?;
    let was_escape = String::from_utf8_lossy(&output.stderr).contains(escape::SIGNAL);
    let (button, printed) = pressed(output)?;
    if button != Button::Cancel {
        *text = printed;
    }
    Ok(match button {
        Button::Send if was_escape => Button::Cancel,
        Button::TimedOut if Instant::now() < earliest_timeout => Button::Cancel,
        button => button,
    })
}

pub async fn confirm_secrets(
    native: &Native,
    warning: &str,
    language: Language,
) -> Result<SecretPolicy, NativeError> {
    let words = Vocabulary::of(language);
    let arguments = [
        "--question".into(),
        "--no-markup".into(),
        "--default-cancel".into(),
        "--width=420".into(),
        format!("--text={warning}"),
        format!("--extra-button={}", words.keep),
    ];
    let window = window(words.secrets_title, [words.mask, words.back], language, arguments, "");
    Ok(match pressed(native.run(window).await?)? {
        (Button::Send, _) => SecretPolicy::Mask,
        // An extra button exits as Cancel does, and prints its label.
        (_, printed) if printed.trim_end() == words.keep => SecretPolicy::Keep,
        _ => SecretPolicy::Check,
    })
}

fn message(prompt: &Prompt<'_>, reading: &str, decline: &str) -> Invocation {
    let lines: usize = reading.lines().map(|line| 1 + line.len() / 90).sum();
    let size = (800, (180 + 20 * lines).clamp(260, 680));
    // Code and tables are laid out with spaces.
    let arguments = text_view(size).chain(["--font=Monospace".into()]);
    let buttons = [Vocabulary::of(prompt.language).reply, decline];
    window(prompt.title, buttons, prompt.language, arguments, reading)
}

fn text_box(
    prompt: &Prompt<'_>,
    title: &str,
    text: &str,
    accept: &str,
    seconds: u64,
) -> Invocation {
    let arguments =
        text_view((620, 340)).chain(["--editable".into(), format!("--timeout={seconds}")]);
    window(
        title,
        [accept, Vocabulary::of(prompt.language).cancel],
        prompt.language,
        arguments,
        text,
    )
}

fn text_view((width, height): (usize, usize)) -> impl Iterator<Item = String> {
    // Left to read stdin by itself, zenity takes a kilobyte at a time while the window is in use.
    let source = "--filename=/dev/stdin".into();
    ["--text-info".into(), source, format!("--width={width}"), format!("--height={height}")]
        .into_iter()
}

/// zenity reads a list's heading as markup from its command line, so the question is a column.
fn list(prompt: &Prompt<'_>, index: usize, selected: &[usize]) -> Invocation {
    let words = Vocabulary::of(prompt.language);
    let question = &prompt.questions[index];
    let mut asked = layout::one_line(&question.question);
    if let Some((end, _)) = asked.char_indices().nth(LONGEST_LIST_QUESTION) {
        asked.replace_range(end.., "…");
    }
    let row = |key: &str, label: &str| format!("{key}\n{asked} \n{label} \n");
    // With radio buttons, a click on an option's words highlights it and chooses nothing. So a single
    // choice is a plain list, and the row that zenity highlights at first stands for no choice.
    let mut rows = if question.multiple { String::new() } else { row(NO_CHOICE, words.no_choice) };
    for (position, choice) in question.options.iter().enumerate() {
        if question.multiple {
            rows += if selected.contains(&position) { "TRUE\n" } else { "FALSE\n" };
        }
        rows += &row(&position.to_string(), &layout::option(choice));
    }
    if question.takes_note() {
        rows += if question.multiple { "FALSE\n" } else { "" };
        rows += &row(OTHER, words.other);
    }
    let (hint, key) = if question.multiple { (words.pick_any, 2) } else { (words.pick_one, 1) };
    let progress = match prompt.questions.len() {
        1 => String::new(),
        count => format!("{}/{count}  ", index + 1),
    };
    let hidden = if asked.is_empty() { format!("{key},{}", key + 1) } else { key.to_string() };
    let fixed = ["--list", "--hide-header", "--width=620"].into_iter();
    let columns = std::iter::repeat_n("--column= ", key + 2);
    let ticks = question.multiple.then_some("--checklist");
    let arguments = fixed.chain(columns).chain(ticks).map(String::from).chain([
        format!("--print-column={key}"),
        format!("--hide-column={hidden}"),
        format!("--height={}", (350 + 30 * question.options.len()).min(640)),
        format!("--text={progress}{hint}"),
    ]);
    window(prompt.title, [words.next, words.cancel], prompt.language, arguments, &rows)
}

async fn version(native: &Native) -> Result<String, NativeError> {
    let arguments = vec!["--version".into()];
    let version = native.run(Invocation { arguments, ..Invocation::default() }).await?.stdout;
    Ok(String::from_utf8_lossy(&version).into_owned())
}

fn window(
    title: &str,
    [accept, decline]: [&str; 2],
    language: Language,
    arguments: impl IntoIterator<Item = String>,
    input: &str,
) -> Invocation {
    let labels = [
        format!("--title={}", layout::one_line(title)),
        format!("--ok-label={accept}"),
        format!("--cancel-label={decline}"),
    ];
    let mut variables = vec![
        ("ZENITY_OK", ACCEPTED.to_string()),
        ("ZENITY_CANCEL", DECLINED.to_string()),
        ("ZENITY_ESC", DECLINED.to_string()),
        ("ZENITY_EXTRA", DECLINED.to_string()),
        ("ZENITY_TIMEOUT", TIMED_OUT.to_string()),
        // GLib would otherwise convert to the locale's encoding, which is ASCII once LANG is stripped.
        ("CHARSET", "UTF-8".into()),
    ];
    if language == Language::Zh {
        // Han characters have Chinese and Japanese forms, and the font is chosen by language.
        variables.push(("PANGO_LANGUAGE", "zh-cn".into()));
    }
    Invocation {
        arguments: arguments.into_iter().chain(labels).collect(),
        variables,
        input: input.into(),
    }
}

/// How a window ended, and what it printed.
fn pressed(output: Output) -> Result<(Button, String), NativeError> {
    let button = match output.status.code() {
        Some(ACCEPTED) => Button::Send,
        Some(DECLINED) => Button::Cancel,
        Some(TIMED_OUT) => Button::TimedOut,
        _ => return Err(failed(&output)),
    };
    Ok((button, String::from_utf8_lossy(&output.stdout).into_owned()))
}

fn selection(question: &ChoiceQuestion, printed: &str) -> Option<Vec<usize>> {
    let keys =
        printed.split('|').map(str::trim).filter(|key| !["", NO_CHOICE, OTHER].contains(key));
    checked_selection(question, keys.map(|key| key.parse().ok()).collect::<Option<_>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::native::fixtures::{output, prompt, question};

    #[test]
    fn nobodys_words_are_on_a_command_line() {
        let questions = [question("<b>private</b>", &["--private", "TRUE\nprivate"], false)];
        let prompt = prompt("private", &questions);
        let reading = layout::reading(prompt.text, prompt.questions);
        for window in [
            message(&prompt, &reading, "Cancel"),
            list(&prompt, 0, &[]),
            text_box(&prompt, "Your reply", "private", "Send", 9),
        ] {
            assert!(window.input.contains("private"));
            assert!(!window.arguments.concat().contains("private"));
        }
    }

    #[test]
    fn a_list_has_a_line_a_cell_and_starts_on_no_choice() {
        let questions = [question("Q", &["a\r\nTRUE", "b"], false), question("", &["c"], true)];
        let prompt = prompt("", &questions);
        assert_eq!(
            list(&prompt, 0, &[]).input,
            "-\nQ \n(no choice) \n0\nQ \na TRUE \n1\nQ \nb \n+\nQ \nOther, or a note… \n"
        );
        assert_eq!(list(&prompt, 1, &[0]).input, "TRUE\n0\n \nc \n");
    }

    #[test]
    fn only_zenitys_own_codes_are_endings() {
        let ending = |code| pressed(output(code, " 是\r\n\n", "cannot open display\n"));
        assert_eq!(ending(40).unwrap(), (Button::Send, " 是\r\n\n".into()));
        assert_eq!(ending(41).unwrap().0, Button::Cancel);
        assert_eq!(ending(42).unwrap().0, Button::TimedOut);
        for code in [0, 1, 5, 255] {
            assert!(ending(code).unwrap_err().to_string().contains("cannot open display"));
        }
    }

    #[test]
    fn a_selection_holds_only_what_was_offered() {
        let (one, any) = (question("", &["a", "b"], false), question("", &["a", "b"], true));
        assert_eq!(selection(&any, "1|0|1|+\n"), Some(vec![0, 1]));
        assert_eq!(selection(&one, "-\n"), Some(vec![]));
        assert_eq!(selection(&one, ""), Some(vec![]));
        for printed in ["0|1", "2", "a"] {
            assert_eq!(selection(&one, printed), None);
        }
    }
}
