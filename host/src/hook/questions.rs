//! Claude Code's `AskUserQuestion` as a question, and its answer as that tool's input.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::wait::Wait;
use super::{Hook, HookError};
use crate::question::Answer;

/// Tells a session's calls apart.
pub fn subject(tool_input: &Value) -> String {
    Value::from_iter(list(&tool_input["questions"]).map(|it| it["question"].clone())).to_string()
}

/// `allow` is given the tool's input with the answers in it.
pub async fn ask(
    hook: &Hook,
    stop: impl Future<Output = ()>,
    allow: impl FnOnce(Value) -> Value,
) -> Result<(), HookError> {
    let tool_input = &hook.input["tool_input"];
    let questions = &tool_input["questions"];
    let request = super::request(
        json!({"message": message(questions), "questions": Value::from_iter(list(questions).cloned())}),
    )?;
    let wordings = Vec::from_iter(request.questions.iter().map(|it| it.question.clone()));
    if wordings.is_empty() {
        return Err(HookError::NotUnderstood("it has no `questions`.".into()));
    }
    // An answer is keyed by its question, so a twin's would be lost.
    if wordings.iter().enumerate().any(|(at, wording)| wordings[..at].contains(wording)) {
        return Err(HookError::NotUnderstood("it has the same question twice.".into()));
    }
    let decide = |answer: &Answer| {
        answered(tool_input.clone(), &wordings, answer, &hook.general_words(answer)).map(allow)
    };
    hook.ask(request, Wait::begin(hook, &subject(tool_input)), stop, decide).await
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The tool has no message, so this is the questions' headers, and any option's preview.
fn message(questions: &Value) -> String {
    let names = list(questions).filter_map(|question| {
        let header = question["header"].as_str().filter(|header| !header.trim().is_empty());
        header.or(question["question"].as_str())
    });
    let mut message = format!("### {}", Vec::from_iter(names).join(" · "));
    for option in list(questions).flat_map(|question| list(&question["options"])) {
        if let (Some(label), Some(preview)) = (option["label"].as_str(), option["preview"].as_str())
        {
            let longest_run = preview.split(|c| c != '`').map(str::len).max().unwrap_or_default();
            let fence = "`".repeat(longest_run.max(2) + 1);
            _ = write!(message, "\n\n{label}\n\n{fence}\n{preview}\n{fence}");
        }
    }
    message
}

/// `None` if nothing was answered. The tool has no field for `general` words, so they join the last
/// question's notes, unless they are all that a lone question got.
fn answered(
    mut tool_input: Value,
    wordings: &[String],
    answer: &Answer,
    general: &str,
) -> Option<Value> {
    let (mut answers, mut annotations) = (Map::new(), Map::new());
    for (at, (wording, labels)) in wordings.iter().zip(&answer.selected).enumerate() {
        let general = match wordings.len() {
            1 => general.to_owned(),
            count if at + 1 == count && !general.is_empty() => {
                format!("About all of these questions: {general}")
            }
            _ => String::new(),
        };
        let mut parts = vec![labels.join(", "), answer.note(at).to_owned()];
        parts.retain(|part| !part.is_empty());
        let is_answered = !parts.is_empty() || wordings.len() == 1;
        if !general.is_empty() {
            parts.push(general);
        }
        if is_answered && !parts.is_empty() {
            answers.insert(wording.clone(), parts.remove(0).into());
        }
        if !parts.is_empty() {
            annotations.insert(wording.clone(), json!({"notes": parts.join("\n\n")}));
        }
    }
    if answers.is_empty() && annotations.is_empty() {
        return None;
    }
    // The model may have filled these in itself, and only the person's count.
    tool_input["answers"] = answers.into();
    tool_input["annotations"] = annotations.into();
    Some(tool_input)
}
