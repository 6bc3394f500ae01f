//! Asks in the system's own dialogs: zenity, AppKit through osascript, or WinForms through
//! PowerShell. The agent's and the person's words travel only through pipes.

mod script;
mod words;
mod zenity;

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::{Output, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use askback_wire::{ChoiceQuestion, Draft, Language, SecretPolicy};
use tokio::io::AsyncWriteExt;
use tokio::process::Child;
use tokio::time::Instant;

use self::words::Words;
pub use self::words::reading;
use crate::system::{Session, System, process};

pub struct Prompt<'a> {
    pub title: &'a str,
    /// The message as plain text.
    pub text: &'a str,
    pub questions: &'a [ChoiceQuestion],
    /// The reply that the person came back to from the secret warning, or nothing.
    pub draft: &'a str,
    pub language: Language,
    pub timeout: Duration,
}

#[derive(Debug, PartialEq)]
pub enum Response {
    /// `selected` holds, for each question, the positions of its chosen options.
    Answered {
        text: String,
        selected: Vec<Vec<usize>>,
    },
    Cancelled,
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

pub async fn find() -> Result<Native, NativeError> {
    let session = Session::current().await;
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

/// The last question's draft. Closing a native dialog loses what it held, so it is kept here, in
/// memory, for when that question is shown again.
static KEPT: Mutex<Option<Kept>> = Mutex::new(None);

struct Kept {
    question: u64,
    draft: Draft,
    unsent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    Sent,
    Cancelled,
    TimedOut,
}

impl Native {
    pub async fn ask(&self, prompt: Prompt<'_>) -> Result<Response, NativeError> {
        let deadline = Instant::now() + prompt.timeout;
        let question = fingerprint(&prompt);
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let going_back = !prompt.draft.is_empty();
        let applies = |kept: &&Kept| kept.question == question && (kept.unsent || going_back);
        let mut draft =
            kept().as_ref().filter(applies).map(|it| it.draft.clone()).unwrap_or_default();
        draft.selected.resize(prompt.questions.len(), Vec::new());
        if going_back {
            draft.text = prompt.draft.into();
        }

        let dialog = async {
            match self.session.system {
                System::Linux | System::Wsl => {
                    zenity::ask(self, &prompt, deadline, &mut draft).await
                }
                System::MacOs | System::Windows => {
                    script::ask(self, &prompt, deadline, &mut draft).await
                }
            }
        };
        // This is also the watchdog: a dialog that is stuck is killed by being dropped.
        let ending =
            tokio::time::timeout_at(deadline, dialog).await.unwrap_or(Ok(Ending::TimedOut));
        let unsent = !matches!(ending, Ok(Ending::Sent | Ending::Cancelled));
        *kept() = Some(Kept { question, draft: draft.clone(), unsent });
        Ok(match ending? {
            Ending::Sent => Response::Answered { text: draft.text, selected: draft.selected },
            Ending::Cancelled => Response::Cancelled,
            Ending::TimedOut => {
                tokio::time::sleep_until(deadline).await;
                Response::TimedOut
            }
        })
    }

    /// Warns that the reply holds secrets of these kinds. `SecretPolicy::Check` means "go back".
    pub async fn confirm_secrets(
        &self,
        kinds: &[&str],
        language: Language,
    ) -> Result<SecretPolicy, NativeError> {
        let words = Words::of(language);
        let warning = format!("{}\n\n{}", words.secrets_found, kinds.join("\n"));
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

/// When a dialog should time itself out: just before the deadline, so that it hands over its draft.
fn seconds_until(deadline: Instant) -> u64 {
    const MARGIN: Duration = Duration::from_millis(700);
    deadline.saturating_duration_since(Instant::now() + MARGIN).as_secs().max(1)
}

fn fingerprint(prompt: &Prompt<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (prompt.text, prompt.questions).hash(&mut hasher);
    hasher.finish()
}

/// Keeps the positions that exist, once each and in order. `None` if a dialog made one up.
fn checked_selection(question: &ChoiceQuestion, mut picked: Vec<usize>) -> Option<Vec<usize>> {
    picked.sort_unstable();
    picked.dedup();
    let exist = picked.iter().all(|&position| position < question.options.len());
    (exist && (question.multiple || picked.len() <= 1)).then_some(picked)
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
        let timeout = Duration::from_secs(60);
        Prompt { title: "askback", text, questions, draft: "", language: Language::En, timeout }
    }

    pub fn output(code: u8, stdout: &str, stderr: &str) -> Output {
        #[cfg(unix)]
        let status = std::os::unix::process::ExitStatusExt::from_raw(i32::from(code) << 8);
        #[cfg(windows)]
        let status = std::os::windows::process::ExitStatusExt::from_raw(code.into());
        Output { status, stdout: stdout.into(), stderr: stderr.into() }
    }
}
