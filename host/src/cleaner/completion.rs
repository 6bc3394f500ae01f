//! Reads the body of a chat completion, or of an error.

use serde_json::Value;

use super::CleanError;

/// The reply's text, or why there is no whole one. The prompt had `least_tokens` or more.
pub fn content(body: &[u8], least_tokens: u64) -> Result<String, CleanError> {
    let body = parse(body).ok_or(CleanError::NotACompletion)?;
    let choice = &body["choices"][0];
    // A gateway has sent its 200 by the time that the provider behind it fails.
    if let Some(holder) = [&body, choice].into_iter().find(|holder| is_set(&holder["error"])) {
        return Err(CleanError::Reported(message(holder)));
    }
    let reply = &choice["message"];
    let parts = reply["content"].as_array().map_or(&[][..], Vec::as_slice);
    let mut refusals = parts.iter().chain([reply]).filter_map(|part| part["refusal"].as_str());
    if let Some(refusal) = refusals.find(|refusal| !refusal.is_empty()) {
        return Err(CleanError::Refused(refusal.to_owned()));
    }
    match choice["finish_reason"].as_str() {
        Some("length" | "max_tokens" | "model_length") => return Err(CleanError::CutOff),
        Some(reason @ "content_filter") => return Err(CleanError::Refused(reason.to_owned())),
        Some(reason @ ("error" | "abort")) => return Err(CleanError::Reported(reason.to_owned())),
        _ if !reply.is_object() => return Err(CleanError::NotACompletion),
        _ => {}
    }
    // Ollama drops what does not fit the context, and says so only through this count. No context
    // is smaller than 1,024 tokens, so a lower count is one that the endpoint doesn't keep.
    let read = body["usage"]["prompt_tokens"].as_u64();
    if let Some(read) = read.filter(|read| (1024..least_tokens).contains(read)) {
        return Err(CleanError::PromptCut(read));
    }
    match &reply["content"] {
        Value::String(text) => Ok(text.clone()),
        Value::Array(parts) => Ok(parts.iter().filter_map(text_of).collect()),
        _ => Err(CleanError::NoContent),
    }
}

/// A floor under any tokenizer's count: one token a word, and one for three CJK characters.
pub fn least_tokens(text: &str) -> u64 {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    let ideographs = text.chars().filter(|c| ('\u{4e00}'..='\u{9fff}').contains(c));
    words.count().max(ideographs.count() / 3) as u64
}

/// What an error's body says, decoded, so that no escape hides a key from the mask.
pub fn error_text(body: &[u8]) -> String {
    parse(body).map_or_else(|| String::from_utf8_lossy(body).into_owned(), |body| message(&body))
}

fn parse(body: &[u8]) -> Option<Value> {
    serde_json::from_str(&crate::input::decode(body)?).ok()
}

fn is_set(error: &Value) -> bool {
    !(error.is_null() || *error == false || *error == "")
}

/// OpenAI, Ollama and llama.cpp nest the message; LM Studio gives a bare string.
fn message(body: &Value) -> String {
    ["/error/message", "/error", "/message", "/detail", "/0/error/message"]
        .into_iter()
        .find_map(|pointer| body.pointer(pointer)?.as_str())
        .map_or_else(|| body.get("error").unwrap_or(body).to_string(), str::to_owned)
}

fn text_of(part: &Value) -> Option<&str> {
    match part["type"].as_str() {
        Some("text" | "output_text") | None => part.as_str().or(part["text"].as_str()),
        Some(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(body: Value) -> Result<String, String> {
        content(body.to_string().as_bytes(), 5000).map_err(|error| error.code())
    }

    fn choice(message: Value, reason: &str) -> Value {
        json!({ "error": null, "choices": [{ "message": message, "finish_reason": reason }] })
    }

    #[test]
    fn text_parts_are_joined_and_reasoning_is_left_out() {
        let parts = json!([
            { "type": "reasoning", "text": "hm" },
            { "type": "text", "text": "a" },
            { "type": "text", "text": "b" },
        ]);
        assert_eq!(check(choice(json!({ "content": parts }), "stop")).as_deref(), Ok("ab"));
    }

    #[test]
    fn a_reply_that_is_not_whole_names_its_cause() {
        let text = || json!({ "content": "{}" });
        let mut cut = choice(text(), "stop");
        cut["usage"] = json!({ "prompt_tokens": 4096 });
        for (body, cause) in [
            (choice(json!({ "content": null, "reasoning_content": "x" }), "stop"), "no-content"),
            (choice(json!({ "content": null, "refusal": "no" }), "stop"), "refused"),
            (choice(json!({ "content": [{ "refusal": "no" }] }), "stop"), "refused"),
            (choice(text(), "content_filter"), "refused"),
            (choice(text(), "length"), "cut-off"),
            (cut, "cut-off"),
            (json!({ "error": "Unexpected endpoint or method." }), "reported-error"),
            (
                json!({ "choices": [{ "message": text(), "error": { "code": 1 } }] }),
                "reported-error",
            ),
            (json!({ "choices": [] }), "not-a-completion"),
            (json!("ok"), "not-a-completion"),
        ] {
            assert_eq!(check(body.clone()), Err(cause.to_owned()), "{body}");
        }
    }

    #[test]
    fn each_server_s_error_gives_its_message() {
        for body in [r#"{"error":{"message":"a\/b"}}"#, r#"{"error":"a/b"}"#, "a/b"] {
            assert_eq!(error_text(body.as_bytes()), "a/b");
        }
    }
}
