//! The cleaner's MCP tools: their schemas, their arguments and their results.

use std::sync::Arc;

use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use crate::cleaner::{CleanError, Cleaner, MAX_PROMPT_CHARACTERS, MAX_TEMPERATURE, Mode, Request};

const CLEANER: &str = "cleaner";
/// Agents pick a tool by its words. These take the same arguments, but don't pay to list them.
const ALIASES: [(&str, &str); 2] = [
    ("sanitize-text", "Redact secrets and PII, then tidy: same as `cleaner`."),
    ("normalize-prompt", "Normalize or format a prompt: same as `cleaner`."),
];
const PING: &str = "health-ping";
const KEY: &str = "askback/apiKey";

pub fn tools() -> Vec<Tool> {
    let input = object(
        json!({
            "prompt": { "type": "string", "minLength": 1, "maxLength": MAX_PROMPT_CHARACTERS },
            "mode": { "type": "string", "enum": Mode::ALL.map(Mode::name) },
            "temperature": { "type": "number", "minimum": 0, "maximum": MAX_TEMPERATURE },
        }),
        &["prompt"],
    );
    let strings = json!({ "type": "array", "items": { "type": "string" } });
    let output = object(
        json!({
            "retouched": { "type": "string" },
            "notes": strings,
            "openQuestions": strings,
            "risks": strings,
            "redactions": strings,
            "redactedKinds": strings,
            "rewritten": { "type": "boolean", "description": "False if only masked; notes say why" },
        }),
        &["retouched", "rewritten"],
    );

    let read_only = || ToolAnnotations::new().read_only(true);
    let about = "Rewrite a raw prompt for clarity, with secrets and personal data masked first. \
        Use `retouched` in its place.";
    let cleaner = Tool::new(CLEANER, about, input).with_raw_output_schema(output);
    let prompt = object(json!({ "prompt": { "type": "string" } }), &["prompt"]);
    let aliases = ALIASES.map(|(name, about)| Tool::new(name, about, prompt.clone()));
    let ping = Tool::new(PING, "Check that the server is alive.", object(json!({}), &[]))
        .with_annotations(read_only().open_world(false));
    let cleaners = [cleaner].into_iter().chain(aliases);
    cleaners.map(|tool| tool.with_annotations(read_only())).chain([ping]).collect()
}

/// `None` when `name` is another tool's.
pub async fn call(
    cleaner: &Cleaner,
    name: &str,
    arguments: JsonObject,
    meta: &JsonObject,
) -> Option<CallToolResult> {
    if name == PING {
        return Some(CallToolResult::structured(json!({ "ok": true })));
    }
    if name != CLEANER && !ALIASES.iter().any(|(alias, _)| *alias == name) {
        return None;
    }
    let cleaned = async { cleaner.clean(request(arguments, meta)?).await };
    Some(match cleaned.await {
        Ok(cleaned) => CallToolResult::structured(json!(cleaned)),
        // It has no structured content, which a client would check against the output schema.
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    })
}

fn request(mut arguments: JsonObject, meta: &JsonObject) -> Result<Request, CleanError> {
    // Some models send null for an argument that they mean to leave out.
    let mut take = |name| arguments.remove(name).filter(|value| !value.is_null());
    let Some(Value::String(prompt)) = take("prompt") else { return Err(CleanError::Prompt) };
    let mut request = Request::new(prompt);
    if let Some(name) = take("mode") {
        let mode = Mode::ALL.into_iter().find(|mode| name == mode.name());
        request.mode = mode.ok_or(CleanError::Mode)?;
    }
    if let Some(temperature) = take("temperature") {
        request.temperature = temperature.as_f64().ok_or(CleanError::Temperature)?;
    }
    if let Some(key) = meta.get(KEY).filter(|key| !key.is_null()) {
        let key = key.as_str().ok_or(CleanError::Key)?.trim();
        request.key = (!key.is_empty()).then(|| key.to_owned());
    }
    Ok(request)
}

fn object(properties: Value, required: &[&str]) -> Arc<JsonObject> {
    let mut schema = JsonObject::new();
    schema.insert("type".to_owned(), "object".into());
    schema.insert("properties".to_owned(), properties);
    if !required.is_empty() {
        schema.insert("required".to_owned(), required.into());
    }
    Arc::new(schema)
}
