//! Stops a prompt that holds a credential. No client lets a hook rewrite one.

use askback_wire::Language;
use serde_json::Value;

use super::{Hook, HookError};
use crate::fingerprints::Fingerprints;
use crate::{attachments, guard};

/// It counts at the end of any line, since a client may add files' contents after the prompt, but
/// only for what comes before it.
const SEND_ANYWAY: &str = "[send anyway]";

/// A longer copy would flood the terminal, so it goes into a file.
const SHOWN_BYTES: usize = 8_000;

/// `block` is given what to tell the person.
pub fn check(hook: &Hook, block: impl FnOnce(String) -> Value) -> Result<(), HookError> {
    let prompt = hook.input["prompt"].as_str();
    let prompt = prompt.ok_or_else(|| HookError::NotUnderstood("it has no `prompt`.".into()))?;
    let keys = Fingerprints::of(&hook.settings.model.own_secrets());
    let (found, _) = guard::inspect(not_waved_through(prompt), &[], &keys);
    if found.is_empty() {
        return Ok(());
    }
    let mut kinds = Vec::from_iter(found.iter().map(|secret| secret.kind.as_str()));
    kinds.sort_unstable();
    kinds.dedup();
    super::print(&block(warning(&kinds.join(", "), guard::masked(prompt, &keys), hook.language())))
}

fn not_waved_through(prompt: &str) -> &str {
    let mut rests =
        prompt.rmatch_indices(SEND_ANYWAY).map(|(at, _)| &prompt[at + SEND_ANYWAY.len()..]);
    rests
        .find(|rest| rest.lines().next().is_none_or(|line| line.trim().is_empty()))
        .unwrap_or(prompt)
}

fn warning(kinds: &str, masked: String, language: Language) -> String {
    let saved = (masked.len() > SHOWN_BYTES).then(|| attachments::save_text("prompt.txt", &masked));
    let copy = match (saved.flatten(), language) {
        (Some(path), Language::En) => format!("Or send the masked copy in {path}"),
        (Some(path), Language::Zh) => format!("也可以发送遮盖后的副本：{path}"),
        (None, Language::En) => format!("Or send this masked copy:\n\n{masked}"),
        (None, Language::Zh) => format!("也可以发送这份遮盖后的副本：\n\n{masked}"),
    };
    match language {
        Language::En => format!(
            "askback stopped this prompt, as it seems to hold a secret ({kinds}).\n\
             To send it anyway, add {SEND_ANYWAY} at its end. {copy}"
        ),
        Language::Zh => format!(
            "askback 拦下了这条提示词，其中似乎含有密钥（{kinds}）。\n\
             如需原样发送，请在末尾加上 {SEND_ANYWAY}。{copy}"
        ),
    }
}
