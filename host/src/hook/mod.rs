//! A client's hooks: its plans and questions go to the person, and a prompt passes the guard.
//!
//! A hook that prints nothing leaves the decision to its client, and so does every failure here.

mod claude_code;
mod codex;
mod gemini_cli;
mod plan;
mod prompt;
mod questions;
mod transcript;
mod wait;

use std::io::{self, Write};

use askback_clients::{Client, Habits, Hooks, Protocol};
use serde_json::Value;

use self::wait::Wait;
use crate::asker::Asker;
use crate::question::report::{Recipient, Report};
use crate::question::{Answer, Ending, Question, Request};
use crate::settings::Settings;
use crate::words::Vocabulary;
use crate::{attachments, input, preferences};

/// One run of a hook.
pub struct Hook {
    client: &'static Client,
    hooks: &'static Hooks,
    settings: Settings,
    input: Value,
}

#[derive(Debug, thiserror::Error)]
pub enum HookError {
    #[error("the hook's input is not JSON")]
    NotJson,
    /// It names what was expected, and never repeats the input.
    #[error("the hook's input was not understood: {0}")]
    NotUnderstood(String),
    #[error("the question could not be shown: {0}")]
    NotShown(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// `stop` resolves when the client ends the hook.
pub async fn run(
    client: &'static Client,
    hooks: &'static Hooks,
    settings: Settings,
    input: &[u8],
    stop: impl Future<Output = ()>,
) -> Result<(), HookError> {
    // A stray byte must not let a prompt pass unread.
    let mut json = encoding_rs::UTF_8.decode(input).0.into_owned().into_bytes();
    input::mend_surrogates(&mut json);
    let input = serde_json::from_slice(&json).map_err(|_| HookError::NotJson)?;
    let hook = Hook { client, hooks, settings, input };
    match hooks.protocol {
        Protocol::ClaudeCode => claude_code::run(&hook, stop).await,
        Protocol::Codex => codex::run(&hook, stop).await,
        Protocol::GeminiCli => gemini_cli::run(&hook, stop).await,
    }
}

impl Hook {
    /// A text in the input, by its JSON pointer. It is empty if there is none.
    fn text(&self, pointer: &str) -> &str {
        self.input.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }

    fn words(&self) -> &'static Vocabulary {
        Vocabulary::of(preferences::language(self.settings.dialog.defaults()))
    }

    /// Asks, and prints what `decide` makes of an answer.
    async fn ask(
        &self,
        mut request: Request,
        wait: Wait,
        stop: impl Future<Output = ()>,
        decide: impl FnOnce(&Answer) -> Option<Value>,
    ) -> Result<(), HookError> {
        // `cwd` follows the agent into subfolders, so a client's own name for the project wins.
        if std::env::var_os("CLAUDE_PROJECT_DIR").is_none() {
            request.project = Some(self.text("/cwd").to_owned()).filter(|path| !path.is_empty());
        }
        let asker = Asker::new(self.settings.clone());
        let question =
            Question { takes_pictures: false, ..asker.question(request, self.client.name) };
        let call = asker.ask(question.into(), None).expect("the first question has a place");
        let ending = tokio::select! {
            // An answer must not count as delivered to a client that has stopped listening.
            biased;
            () = stop => Ending::Withdrawn,
            () = wait.until_needless() => Ending::Withdrawn,
            ending = call.ending() => ending,
        };
        let result = match ending {
            Ending::Answered(answer) if !wait.is_needless() => {
                let printed = match decide(&answer) {
                    Some(decision) => print(&decision),
                    None => Ok(()),
                };
                if printed.is_ok() {
                    call.delivered();
                }
                printed
            }
            Ending::Failed(cause) => Err(HookError::NotShown(cause)),
            _ => {
                call.withdraw();
                call.ending().await;
                Ok(())
            }
        };
        asker.close().await;
        result
    }

    /// An answer without its questions' picks and notes: what the person wrote about the whole, and
    /// the files that they attached. It is fitted to what the client passes on.
    fn general_words(&self, answer: &Answer) -> String {
        let general = Answer { selected: Vec::new(), notes: Vec::new(), ..answer.clone() };
        let result_bytes = self.hooks.feedback_bytes;
        let habits = Habits { result_bytes, takes_pictures: false, ..Habits::USUAL };
        let recipient = Recipient { habits, is_script: false };
        let report = Report::ended(
            &Ending::Answered(general.into()),
            &[],
            recipient,
            attachments::save_reply,
        );
        let response = report.object["response"].as_str().unwrap_or_default();
        let files = report.texts[1..].iter().map(|text| text.trim_start());
        let parts = [response].into_iter().chain(files).filter(|part| !part.trim().is_empty());
        Vec::from_iter(parts).join("\n\n")
    }
}

fn print(decision: &Value) -> Result<(), HookError> {
    let mut stdout = io::stdout();
    writeln!(stdout, "{decision}")?;
    Ok(stdout.flush()?)
}

fn request(arguments: Value) -> Result<Request, HookError> {
    let arguments = serde_json::from_value(arguments).expect("the arguments are an object");
    Request::from_arguments(arguments).map_err(|bad| HookError::NotUnderstood(bad.to_string()))
}
