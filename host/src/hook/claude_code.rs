//! Claude Code's events and decisions.

use serde_json::{Value, json};

use super::plan::{self, Review};
use super::wait::{self, Wait};
use super::{Hook, HookError, prompt, questions};

const PLAN_TOOL: &str = "ExitPlanMode";
const QUESTION_TOOL: &str = "AskUserQuestion";

pub async fn run(hook: &Hook, stop: impl Future<Output = ()>) -> Result<(), HookError> {
    let event = hook.text("/hook_event_name");
    match (event, hook.text("/tool_name")) {
        ("UserPromptSubmit", _) => return prompt::check(hook, block),
        // `install` uses the first, during which the terminal's own prompt works too.
        ("PermissionRequest" | "PreToolUse", PLAN_TOOL) => {
            let decide = |review| match review {
                Review::Approved { comments } => Some(allow(event, commented(hook, &comments))),
                Review::NotApproved(feedback) => Some(deny(event, feedback)),
            };
            plan::review(hook, hook.text("/tool_input/plan"), stop, decide).await?;
        }
        ("PermissionRequest" | "PreToolUse", QUESTION_TOOL) => {
            questions::ask(hook, stop, |answered| allow(event, answered)).await?;
        }
        // An answer in the terminal leaves the waiting hook running. A refusal there shows only in
        // the batch, which waits for the model's other calls.
        ("PostToolUse", _) => end_wait(hook, &hook.input),
        ("PostToolBatch", _) => {
            for call in hook.input["tool_calls"].as_array().into_iter().flatten() {
                end_wait(hook, call);
            }
        }
        _ => {}
    }
    Ok(())
}

fn end_wait(hook: &Hook, call: &Value) {
    match call["tool_name"].as_str() {
        Some(PLAN_TOOL) => Wait::end(hook, wait::PLAN),
        Some(QUESTION_TOOL) => Wait::end(hook, &questions::subject(&call["tool_input"])),
        _ => {}
    }
}

/// An approval has no field for comments, but the model is given the plan as it was approved.
fn commented(hook: &Hook, comments: &str) -> Value {
    let mut tool_input = hook.input["tool_input"].clone();
    if !comments.is_empty() {
        let plan = hook.text("/tool_input/plan").trim_end();
        tool_input["plan"] = json!(format!(
            "{plan}\n\n## The user's comments\n\n\
             The user approved the plan with these, and they win where it differs.\n\n{comments}\n"
        ));
    }
    tool_input
}

fn allow(event: &str, input: Value) -> Value {
    decision(
        event,
        match event {
            "PreToolUse" => json!({"permissionDecision": "allow", "updatedInput": input}),
            _ => json!({"decision": {"behavior": "allow", "updatedInput": input}}),
        },
    )
}

fn deny(event: &str, feedback: String) -> Value {
    decision(
        event,
        match event {
            "PreToolUse" => {
                json!({"permissionDecision": "deny", "permissionDecisionReason": feedback})
            }
            _ => json!({"decision": {"behavior": "deny", "message": feedback}}),
        },
    )
}

fn decision(event: &str, mut fields: Value) -> Value {
    fields["hookEventName"] = event.into();
    json!({"hookSpecificOutput": fields})
}

fn block(reason: String) -> Value {
    let fields = json!({"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": true});
    json!({"decision": "block", "reason": reason, "hookSpecificOutput": fields})
}
