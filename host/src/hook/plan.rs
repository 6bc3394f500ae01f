//! A plan as a question, and what its answer means.

use askback_clients::Protocol;
use serde_json::{Value, json};

use super::wait::{self, Wait};
use super::{Hook, HookError};
use crate::question::Answer;

pub enum Review {
    /// "Approve" was picked. `comments` may be empty.
    Approved { comments: String },
    /// What to tell the model.
    NotApproved(String),
}

impl Review {
    /// For a client that takes approval only in its own prompt: what must reach the model first.
    pub fn feedback(self) -> Option<String> {
        match self {
            Review::Approved { comments } if comments.is_empty() => None,
            Review::Approved { comments } => Some(format!(
                "The user read the plan, and wants their comments in it before they give their \
                 approval. Revise the plan and present it again. The user wrote:\n\n{comments}"
            )),
            Review::NotApproved(feedback) => Some(feedback),
        }
    }
}

pub async fn review(
    hook: &Hook,
    plan: &str,
    stop: impl Future<Output = ()>,
    decide: impl FnOnce(Review) -> Option<Value>,
) -> Result<(), HookError> {
    let request = super::request(json!({"message": plan, "options": options(hook)}))?;
    let approve = request.questions[0].options[0].label.clone();
    let decide = |answer: &Answer| {
        let (picked, comments) = (answer.selected.first()?.first(), hook.general_words(answer));
        decide(match picked {
            Some(label) if *label == approve => Review::Approved { comments },
            None if comments.is_empty() => return None,
            _ => Review::NotApproved(not_approved(&comments)),
        })
    };
    hook.ask(request, Wait::begin(hook, wait::PLAN), stop, decide).await
}

fn not_approved(comments: &str) -> String {
    let opening = "The user read the plan and has not approved it. Keep planning";
    match comments {
        "" => format!("{opening}, and ask them what should change."),
        _ => format!(
            "{opening}: deal with their reply, and present the plan again. The user wrote:\n\n{comments}"
        ),
    }
}

fn options(hook: &Hook) -> Value {
    let words = hook.words();
    let caveat = match hook.hooks.protocol {
        Protocol::ClaudeCode => String::new(),
        Protocol::Codex | Protocol::GeminiCli => (words.confirm_in_client)(hook.client.name),
    };
    json!([{"label": words.approve, "description": caveat}, words.keep_planning])
}
