//! Dialogs on macOS and Windows. A fixed script reads a form as JSON on stdin, draws it, and writes
//! the outcome as JSON on stdout. Both are UTF-8 whatever the code page is.

use std::process::Output;

use askback_clients::LONGEST_WAIT;
use askback_wire::SecretPolicy;
use base64::Engine;
use serde::{Deserialize, Serialize};

use super::layout;
use super::{Button, Draft, Invocation, Native, NativeError, Prompt, failed};
use crate::question::checked_selection;
use crate::system::System;
use crate::words::Vocabulary;

const APPKIT: &str = include_str!("dialog.js");
const WINFORMS: &str = include_str!("dialog.ps1");

#[derive(Serialize)]
struct Form<'a> {
    title: String,
    text: String,
    questions: Vec<Question<'a>>,
    /// Without one, the form is a warning.
    reply: Option<Reply<'a>>,
    /// Ctrl+Enter presses the first, and Esc the last.
    buttons: Vec<&'a str>,
    /// The form closes itself after this long, even if askback has been killed.
    seconds: u64,
}

#[derive(Serialize)]
struct Question<'a> {
    label: String,
    options: Vec<String>,
    multiple: bool,
    selected: Vec<usize>,
    /// The entry that clears a single choice.
    none: &'static str,
    /// Its own box. The label is empty where the question's own says enough.
    note: Option<Reply<'a>>,
}

#[derive(Serialize)]
struct Reply<'a> {
    label: &'a str,
    text: &'a str,
}

#[derive(Debug, Deserialize)]
struct Outcome {
    /// The position of the button that was pressed, or none if time ran out.
    #[serde(deserialize_with = "Option::deserialize")]
    button: Option<usize>,
    text: String,
    selected: Vec<Vec<usize>>,
    notes: Vec<String>,
}

pub async fn ask(
    native: &Native,
    prompt: &Prompt<'_>,
    draft: &mut Draft,
) -> Result<Button, NativeError> {
    let form = form(prompt, draft, super::seconds_until(prompt.deadline));
    let outcome = outcome(&native.run(invocation(native.session.system, &form)).await?)?;
    let (button, edited) = answer(prompt, outcome).ok_or_else(unreadable)?;
    *draft = edited;
    Ok(button)
}

pub async fn confirm_secrets(
    native: &Native,
    warning: &str,
    words: &Vocabulary,
) -> Result<SecretPolicy, NativeError> {
    let form = Form {
        title: words.secrets_title.into(),
        text: warning.into(),
        questions: Vec::new(),
        reply: None,
        buttons: vec![words.mask, words.keep, words.back],
        seconds: LONGEST_WAIT.as_secs(),
    };
    Ok(match outcome(&native.run(invocation(native.session.system, &form)).await?)?.button {
        Some(0) => SecretPolicy::Mask,
        Some(1) => SecretPolicy::Keep,
        _ => SecretPolicy::Check,
    })
}

fn form<'a>(prompt: &Prompt<'_>, draft: &'a Draft, seconds: u64) -> Form<'a> {
    let words = Vocabulary::of(prompt.language);
    let questions = prompt.questions.iter().zip(&draft.selected).enumerate();
    let questions = questions.map(|(index, (it, selected))| Question {
        label: layout::one_line(&it.question),
        options: it.options.iter().map(layout::option).collect(),
        multiple: it.multiple,
        selected: selected.clone(),
        none: words.no_choice,
        note: it.takes_note().then(|| Reply {
            label: if it.options.is_empty() { "" } else { words.other },
            text: draft.note(index),
        }),
    });
    Form {
        title: layout::one_line(prompt.title),
        text: layout::reading(prompt.text, prompt.questions),
        questions: questions.collect(),
        reply: Some(Reply { label: words.your_reply, text: &draft.text }),
        buttons: vec![words.send, words.cancel],
        seconds,
    }
}

fn invocation(system: System, form: &Form<'_>) -> Invocation {
    let arguments = if system == System::Windows {
        // An encoded command needs neither a file nor a change to the execution policy.
        let utf16: Vec<u8> = WINFORMS.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let encoded = base64::engine::general_purpose::STANDARD.encode(utf16);
        let flags = ["-NoProfile", "-NonInteractive", "-STA", "-InputFormat", "None"];
        flags.into_iter().chain(["-EncodedCommand", &encoded]).map(String::from).collect()
    } else {
        ["-l", "JavaScript", "-e", APPKIT].map(String::from).into()
    };
    Invocation { arguments, variables: Vec::new(), input: serde_json::json!(form).to_string() }
}

fn outcome(output: &Output) -> Result<Outcome, NativeError> {
    if !output.status.success() {
        return Err(failed(output));
    }
    // serde's own message could quote the reply.
    serde_json::from_slice(&output.stdout).map_err(|_| unreadable())
}

fn answer(prompt: &Prompt<'_>, outcome: Outcome) -> Option<(Button, Draft)> {
    let button = match outcome.button {
        Some(0) => Button::Send,
        Some(1) => Button::Cancel,
        Some(_) => return None,
        None => Button::TimedOut,
    };
    if [outcome.selected.len(), outcome.notes.len()] != [prompt.questions.len(); 2] {
        return None;
    }
    let picked = prompt.questions.iter().zip(outcome.selected);
    let selected =
        picked.map(|(it, picked)| checked_selection(it, picked)).collect::<Option<_>>()?;
    Some((button, Draft { text: outcome.text, selected, notes: outcome.notes, ..Draft::default() }))
}

fn unreadable() -> NativeError {
    NativeError::Failed("its answer could not be read".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::native::fixtures::{output, prompt, question};

    #[test]
    fn the_command_is_the_same_whatever_is_asked() {
        let questions = [question("$(rm x)", &["\"; do shell script"], true)];
        let draft = Draft {
            text: "草稿".into(),
            selected: vec![vec![]],
            notes: vec!["备注".into()],
            ..Draft::default()
        };
        for system in [System::MacOs, System::Windows] {
            let plain = invocation(system, &form(&prompt("Go?", &[]), &Draft::default(), 5));
            let odd = invocation(system, &form(&prompt("'`\0中", &questions), &draft, 5));
            assert_eq!(plain.arguments, odd.arguments);
            assert!(odd.arguments.concat().len() < 32_000, "Windows limits a command line");
            let sent: serde_json::Value = serde_json::from_str(&odd.input).unwrap();
            assert!(sent["text"].as_str().unwrap().starts_with("'`␀中\n\n1. $(rm x)"));
            assert_eq!(sent["questions"][0]["options"][0], "\"; do shell script");
            assert_eq!(sent["questions"][0]["note"]["text"], "备注");
            assert_eq!(sent["reply"]["text"], "草稿");
        }
    }

    #[test]
    fn the_endings_stay_distinct() {
        let questions = [question("", &["a", "b"], false)];
        let read = |code, stdout: &str| {
            answer(&prompt("", &questions), outcome(&output(code, stdout, "")).ok()?)
        };
        let pressed = |button| {
            format!(r#"{{"button":{button},"text":" 是\r\n","selected":[[1]],"notes":["n"]}}"#)
        };
        let draft = Draft {
            text: " 是\r\n".into(),
            selected: vec![vec![1]],
            notes: vec!["n".into()],
            ..Draft::default()
        };
        assert_eq!(read(0, &pressed("0")), Some((Button::Send, draft.clone())));
        assert_eq!(read(0, &pressed("1")).unwrap().0, Button::Cancel);
        assert_eq!(read(0, &pressed("null")), Some((Button::TimedOut, draft)));
        assert_eq!(read(1, &pressed("0")), None);
        for broken in [
            "",
            &pressed("2"),
            &pressed("0").replace("[[1]]", "[[2]]"),
            &pressed("0").replace("[[1]]", "[]"),
            &pressed("0").replace(r#"["n"]"#, "[]"),
            r#"{"text":"","selected":[[]],"notes":[""]}"#,
        ] {
            assert_eq!(read(0, broken), None, "{broken}");
        }
    }
}
