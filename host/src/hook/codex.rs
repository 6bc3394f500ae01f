//! Codex's events and decisions. It has no event for a plan, so each turn's end is looked at.

use serde_json::{Value, json};

use super::transcript::{self, Transcript};
use super::{Hook, HookError, plan, prompt};

/// The end of a transcript that is searched. It has room for the longest plan, which is there twice.
const TAIL_BYTES: u64 = 16 << 20;

pub async fn run(hook: &Hook, stop: impl Future<Output = ()>) -> Result<(), HookError> {
    match hook.text("/hook_event_name") {
        "UserPromptSubmit" => prompt::check(hook, block),
        "Stop" => {
            let transcript = Transcript::of(hook);
            let tail = transcript.since(transcript.bytes().saturating_sub(TAIL_BYTES));
            let Some(plan) = new_plan(&tail, hook.text("/turn_id")) else { return Ok(()) };
            plan::review(hook, &plan, stop, |review| review.feedback().map(block)).await
        }
        _ => Ok(()),
    }
}

fn block(reason: String) -> Value {
    json!({"decision": "block", "reason": reason})
}

/// This turn's last plan, unless the person has spoken since. Their feedback doesn't end a turn.
fn new_plan(tail: &[u8], turn: &str) -> Option<String> {
    for entry in transcript::entries(tail) {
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
