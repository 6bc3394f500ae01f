//! Stops a prompt that holds a credential. No client lets a hook rewrite one.

use serde_json::Value;

use super::{Hook, HookError};
use crate::fingerprints::Fingerprints;
use crate::words::Vocabulary;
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
    let masked = guard::masked(prompt, &keys);
    super::print(&block(warning(&guard::kinds(&found).join(", "), &masked, hook.words())))
}

fn not_waved_through(prompt: &str) -> &str {
    let mut rests =
        prompt.rmatch_indices(SEND_ANYWAY).map(|(at, _)| &prompt[at + SEND_ANYWAY.len()..]);
    rests
        .find(|rest| rest.lines().next().is_none_or(|line| line.trim().is_empty()))
        .unwrap_or(prompt)
}

fn warning(kinds: &str, masked: &str, words: &Vocabulary) -> String {
    let file = if masked.len() > SHOWN_BYTES {
        attachments::save_text("prompt.txt", masked)
    } else {
        None
    };
    let alternative = match file {
        Some(path) => (words.send_masked_file)(&path),
        None => format!("{}\n\n{masked}", words.send_masked_copy),
    };
    (words.prompt_stopped)(kinds, SEND_ANYWAY, &alternative)
}
