//! Codex's events and decisions. It has no event for a plan, so each turn's end is looked at.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::{Value, json};

use super::{Hook, HookError, plan, prompt};

/// The end of a transcript that is searched. It has room for the longest plan, which is there twice.
const TAIL_BYTES: u64 = 16 << 20;

pub async fn run(hook: &Hook, stop: impl Future<Output = ()>) -> Result<(), HookError> {
    match hook.text("/hook_event_name") {
        "UserPromptSubmit" => prompt::check(hook, block),
        "Stop" => {
            // A session may keep no transcript.
            let transcript = tail(Path::new(hook.text("/transcript_path"))).unwrap_or_default();
            let Some(plan) = new_plan(&transcript, hook.text("/turn_id")) else { return Ok(()) };
            plan::review(hook, &plan, stop, |review| review.feedback().map(block)).await
        }
        _ => Ok(()),
    }
}

fn block(reason: String) -> Value {
    json!({"decision": "block", "reason": reason})
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Opening a named pipe would block.
    if path.is_file() {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// This turn's last plan, unless the person has spoken since. Their feedback doesn't end a turn.
fn new_plan(transcript: &[u8], turn: &str) -> Option<String> {
    for line in transcript.rsplit(|byte| *byte == b'\n') {
        let Ok(entry) = serde_json::from_slice::<Value>(line) else { continue };
        let payload = &entry["payload"];
        if payload["role"] == "user" || payload["turn_id"].as_str().is_some_and(|id| id != turn) {
            return None;
        }
        if payload["type"] == "item_completed" && payload["item"]["type"] == "Plan" {
            return payload["item"]["text"].as_str().map(str::to_owned);
        }
    }
    None
}
