//! Reads the body of a chat completion, or of an error.

use serde_json::Value;

use super::{CleanError, is_unspaced};

/// The reply's text, or why there is no whole one.
pub fn content(body: &[u8], sent: Sent) -> Result<String, CleanError> {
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
    // Ollama drops what does not fit the context, and says so only through this count.
    let read = body["usage"]["prompt_tokens"].as_u64();
    if let Some(read) = read.filter(|read| sent.is_cut_at(*read)) {
        return Err(CleanError::PromptCut(read));
    }
    match &reply["content"] {
        Value::String(text) => Ok(text.clone()),
        Value::Array(parts) => Ok(parts.iter().filter_map(text_of).collect()),
        _ => Err(CleanError::NoContent),
    }
}

/// The size of a prompt, to hold against the endpoint's count of it.
#[derive(Clone, Copy)]
pub struct Sent {
    /// A floor under any tokenizer's count. It leaves out the system prompt, which may be cached.
    least_tokens: u64,
    likely_tokens: u64,
}

impl Sent {
    pub fn of(system: &str, user: &str) -> Sent {
        // No token spans two words or numbers, or a word and the punctuation after it.
        let runs = |is_part: fn(char) -> bool| {
            user.split(|c| !is_part(c)).filter(|run| !run.is_empty()).count()
        };
        let words = runs(|c| c.is_alphabetic() && !is_unspaced(c)) + runs(|c| c.is_ascii_digit());
        let ends = user
            .split_whitespace()
            .filter(|word| word.ends_with(|c: char| c.is_ascii_punctuation()));
        let ideographs = user.chars().filter(|c| is_unspaced(*c)).count();
        Sent {
            least_tokens: (words + ends.count() + ideographs / 3) as u64,
            likely_tokens: (system.len() + user.len()) as u64 / 4,
        }
    }

    fn is_cut_at(self, read: u64) -> bool {
        // No context is smaller, so a lower count is one that the endpoint doesn't keep.
        const SMALLEST: u64 = 1024;
        // Ollama keeps half of its context and two tokens more.
        read >= SMALLEST
            && (read < self.least_tokens
                || ((read - 2).is_power_of_two() && read < self.likely_tokens))
    }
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
        content(body.to_string().as_bytes(), Sent::of("", &"word ".repeat(5000)))
            .map_err(|error| error.code())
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
    fn a_cut_is_seen_in_code_and_in_chinese_but_not_in_a_whole_prompt() {
        let code = Sent::of("", &"self.items[index].update(other.value,12);\n".repeat(480));
        assert!(code.is_cut_at(2050) && code.is_cut_at(3000) && !code.is_cut_at(5000));
        assert!(Sent::of("", &"请修改登录页面".repeat(600)).is_cut_at(2050));
        let prose = Sent::of("", &"This is a short sentence. ".repeat(300));
        assert!(![0, 12, 1800, 2050].into_iter().any(|read| prose.is_cut_at(read)));
    }

    #[test]
    fn each_server_s_error_gives_its_message() {
        for body in [r#"{"error":{"message":"a\/b"}}"#, r#"{"error":"a/b"}"#, "a/b"] {
            assert_eq!(error_text(body.as_bytes()), "a/b");
        }
    }
}
