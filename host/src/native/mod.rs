//! Asks in the system's own dialogs: zenity, AppKit through osascript, or WinForms through
//! PowerShell. The agent's and the person's words travel only through pipes.

mod escape;
mod layout;
mod script;
mod zenity;

use std::fmt;
use std::path::PathBuf;
use std::process::{Output, Stdio};
use std::time::Duration;

use askback_wire::{ChoiceQuestion, Draft, Language, Secret, SecretPolicy};
use tokio::io::AsyncWriteExt;
use tokio::process::Child;
use tokio::time::Instant;

pub use self::layout::reading;
use crate::guard;
use crate::system::{Session, System, process};
use crate::words::Vocabulary;

/// How long past the deadline a dialog has to hand over its text. Its own timer starts once it has
/// loaded, and zenity's may then wait for a whole second.
const HANDOVER: Duration = Duration::from_secs(4);

pub struct Prompt<'a> {
    pub title: &'a str,
    /// The message as plain text.
    pub text: &'a str,
    pub questions: &'a [ChoiceQuestion],
    /// The person has come back from the secret warning, which concerns only what was typed.
    pub is_going_back: bool,
    pub language: Language,
    pub deadline: Instant,
    /// Stores the draft, where a question takes several windows.
    pub keep: &'a (dyn Fn(&Draft) + Sync),
}

/// What ended a dialog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    /// Or whichever button leads on to it.
    Send,
    Cancel,
    TimedOut,
}

#[derive(Debug, thiserror::Error)]
pub enum NativeError {
    #[error(
        "there is no display for a native dialog. On a desktop, pass DISPLAY or WAYLAND_DISPLAY to \
         askback (`askback install` does). On a remote machine, set FEEDBACK_UI=client, or \
         FEEDBACK_UI=browser with FEEDBACK_BROWSER=none and FEEDBACK_PORT=7878, and forward that \
         port with `ssh -L 7878:127.0.0.1:7878 HOST`"
    )]
    NoDisplay,
    #[error("{0} was not found. Install it, or set FEEDBACK_UI=browser")]
    NotInstalled(&'static str),
    #[error("the native dialog could not be started ({0}). Set FEEDBACK_UI=browser")]
    NotStarted(#[from] std::io::Error),
    #[error("the native dialog failed ({0}). Check the display, or set FEEDBACK_UI=browser")]
    Failed(String),
}

pub fn find(session: Session) -> Result<Native, NativeError> {
    if !session.has_display() {
        return Err(NativeError::NoDisplay);
    }
    let (name, usual_place) = match session.system {
        System::Linux | System::Wsl => ("zenity", None),
        System::MacOs => ("osascript", Some("/usr/bin/osascript")),
        System::Windows => {
            ("powershell", Some(r"C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe"))
        }
    };
    let program = [name].into_iter().chain(usual_place).find_map(|it| which::which(it).ok());
    Ok(Native { program: program.ok_or(NativeError::NotInstalled(name))?, session })
}

/// A way to show dialogs. Dropping one of its futures closes that dialog.
#[derive(Clone, Debug)]
pub struct Native {
    program: PathBuf,
    session: Session,
}

impl Native {
    /// `draft` is what the dialog starts with and, however it ends, what it was left with.
    pub async fn ask(&self, prompt: &Prompt<'_>, draft: &mut Draft) -> Result<Button, NativeError> {
        draft.selected.resize(prompt.questions.len(), Vec::new());
        draft.notes.resize(prompt.questions.len(), String::new());
        let dialog = async {
            match self.session.system {
                System::Linux | System::Wsl => zenity::ask(self, prompt, draft).await,
                System::MacOs | System::Windows => script::ask(self, prompt, draft).await,
            }
        };
        // This is also the watchdog: a dialog that is stuck is killed by being dropped.
        let button = tokio::time::timeout_at(prompt.deadline + HANDOVER, dialog)
            .await
            .unwrap_or(Ok(Button::TimedOut))?;
        if button == Button::TimedOut {
            tokio::time::sleep_until(prompt.deadline).await;
        }
        Ok(button)
    }

    /// Warns that the reply holds these secrets. `SecretPolicy::Check` means "go back".
    pub async fn confirm_secrets(
        &self,
        found: &[Secret],
        language: Language,
    ) -> Result<SecretPolicy, NativeError> {
        let words = Vocabulary::of(language);
        let warning = format!("{}\n\n{}", words.secrets_found, guard::kinds(found).join("\n"));
        match self.session.system {
            System::Linux | System::Wsl => zenity::confirm_secrets(self, &warning, language).await,
            System::MacOs | System::Windows => script::confirm_secrets(self, &warning, words).await,
        }
    }

    async fn run(&self, invocation: Invocation) -> Result<Output, NativeError> {
        Ok(self.start(invocation).await?.wait_with_output().await?)
    }

    /// Returns once the dialog has taken its input. Dropping the child closes it.
    async fn start(&self, invocation: Invocation) -> Result<Child, NativeError> {
        let mut command = process::owned(&self.program);
        self.session.admit(&mut command);
        command.args(invocation.arguments).envs(invocation.variables);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // A dialog that dies early breaks the pipe, and its status says more than that does.
            let _ = stdin.write_all(invocation.input.as_bytes()).await;
        }
        Ok(child)
    }
}

impl fmt::Display for Native {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.program.display().fmt(f)
    }
}

/// One run of the dialog program.
#[derive(Default)]
struct Invocation {
    arguments: Vec<String>,
    variables: Vec<(&'static str, String)>,
    input: String,
}

fn failed(output: &Output) -> NativeError {
    NativeError::Failed(process::failure(output.status, &String::from_utf8_lossy(&output.stderr)))
}

/// When a dialog should time itself out, which makes it hand over its text.
fn seconds_until(deadline: Instant) -> u64 {
    deadline.saturating_duration_since(Instant::now()).as_secs().max(1)
}

#[cfg(test)]
mod fixtures {
    use askback_wire::Choice;

    use super::*;

    pub fn question(question: &str, labels: &[&str], multiple: bool) -> ChoiceQuestion {
        let choice = |label: &&str| Choice { label: label.to_string(), description: String::new() };
        let options = labels.iter().map(choice).collect();
        ChoiceQuestion { question: question.into(), options, multiple }
    }

    pub fn prompt<'a>(text: &'a str, questions: &'a [ChoiceQuestion]) -> Prompt<'a> {
        let deadline = Instant::now() + Duration::from_secs(60);
        Prompt {
            title: "askback",
            text,
            questions,
            is_going_back: false,
            language: Language::En,
            deadline,
            keep: &|_| {},
        }
    }

    pub fn output(code: u8, stdout: &str, stderr: &str) -> Output {
        #[cfg(unix)]
        let status = std::os::unix::process::ExitStatusExt::from_raw(i32::from(code) << 8);
        #[cfg(windows)]
        let status = std::os::windows::process::ExitStatusExt::from_raw(code.into());
        Output { status, stdout: stdout.into(), stderr: stderr.into() }
    }
}
