//! Gemini CLI's events and decisions.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::transcript::{self, Transcript};
use super::wait::LOOK_EVERY;
use super::{Hook, HookError, plan, prompt};
use crate::input;

pub async fn run(hook: &Hook, stop: impl Future<Output = ()>) -> Result<(), HookError> {
    match (hook.text("/hook_event_name"), hook.text("/tool_name")) {
        ("BeforeAgent", _) => prompt::check(hook, deny),
        ("BeforeTool", "exit_plan_mode") => {
            let plan = plan_file(hook).and_then(|file| input::read(Some(&file)).ok());
            let missing = "`plan_filename` names no text file in GEMINI_PLANS_DIR.";
            let plan = plan.ok_or_else(|| HookError::NotUnderstood(missing.into()))?;
            let interrupted = interruption(hook);
            let stop = async {
                tokio::select! {
                    () = stop => {}
                    () = interrupted => {}
                }
            };
            plan::review(hook, &plan, stop, |review| review.feedback().map(deny)).await
        }
        _ => Ok(()),
    }
}

fn deny(reason: String) -> Value {
    json!({"decision": "deny", "reason": reason})
}

/// After Esc, Gemini CLI holds the next prompt until the hook ends, and then drops its decision.
/// Only its transcript tells.
fn interruption(hook: &Hook) -> impl Future<Output = ()> {
    let transcript = Transcript::of(hook);
    let start = transcript.bytes();
    let is_cancel =
        |entry: Value| entry["type"] == "info" && entry["content"] == "Request cancelled.";
    async move {
        while !transcript::entries(&transcript.since(start)).any(is_cancel) {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

/// The model names the file, from the project or from the plans' folder, and it must be in the latter.
fn plan_file(hook: &Hook) -> Option<PathBuf> {
    let plans = Path::new(&std::env::var_os("GEMINI_PLANS_DIR")?).canonicalize().ok()?;
    let name = hook.text("/tool_input/plan_filename").trim();
    let places = [Path::new(hook.text("/cwd")), &plans].map(|it| it.join(name).canonicalize());
    places.into_iter().filter_map(io::Result::ok).find(|it| it.starts_with(&plans) && it.is_file())
}
