//! Notices that a client no longer waits for a hook, though it has left it running.
//!
//! A waiting hook keeps a file. A later hook of its session, which knows that the person has answered
//! in the terminal, removes or replaces that.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use askback_clients::LONGEST_WAIT;

use super::Hook;
use crate::system;
use crate::token::{Token, digest};

pub const LOOK_EVERY: Duration = Duration::from_millis(200);

/// A session has one plan at a time, while its questions are told apart by their wording.
pub const PLAN: &str = "plan";

pub struct Wait {
    /// Absent if it could not be written.
    file: Option<PathBuf>,
    token: String,
    parent: u32,
}

impl Wait {
    pub fn begin(hook: &Hook, subject: &str) -> Wait {
        let token = Token::random().to_string();
        let write = |file: &PathBuf| {
            file.parent().is_some_and(|folder| prepare(folder).is_ok())
                && fs::write(file, &token).is_ok()
        };
        Wait { file: file(hook, subject).filter(write), token, parent: parent() }
    }

    /// Ends the wait of an earlier hook of this session.
    pub fn end(hook: &Hook, subject: &str) {
        if let Some(file) = file(hook, subject) {
            _ = fs::remove_file(file);
        }
    }

    pub fn is_needless(&self) -> bool {
        parent() != self.parent || self.is_replaced()
    }

    pub async fn until_needless(&self) {
        while !self.is_needless() {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    fn is_replaced(&self) -> bool {
        let is_own = |file| fs::read_to_string(file).is_ok_and(|token| token == self.token);
        self.file.as_ref().is_some_and(|file| !is_own(file))
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        if let Some(file) = &self.file
            && !self.is_replaced()
        {
            _ = fs::remove_file(file);
        }
    }
}

/// Makes the folder, and clears the files of hooks that were killed.
fn prepare(folder: &Path) -> io::Result<()> {
    system::make_private(folder)?;
    for file in fs::read_dir(folder)?.flatten() {
        let written = file.metadata().and_then(|metadata| metadata.modified());
        if written.is_ok_and(|written| written + LONGEST_WAIT < SystemTime::now()) {
            _ = fs::remove_file(file.path());
        }
    }
    Ok(())
}

fn file(hook: &Hook, subject: &str) -> Option<PathBuf> {
    let session = hook.text("/session_id");
    if session.is_empty() {
        return None;
    }
    let name = digest([hook.client.id, session, subject]);
    Some(system::state_folder()?.join("hooks").join(name))
}

/// It changes when the client is killed. Windows doesn't tell.
fn parent() -> u32 {
    #[cfg(unix)]
    return std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    0
}
