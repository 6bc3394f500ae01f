//! Why a prompt could not be cleaned, and what to do about it.

use std::time::Duration;

use crate::settings::EndpointError;

/// Text that an endpoint wrote is masked and shortened before it is put in here.
#[derive(Debug, thiserror::Error)]
pub enum CleanError {
    #[error("`prompt` must be a string of 1 to 1,000,000 characters.")]
    Prompt,
    #[error("`mode` must be \"code\" or \"general\".")]
    Mode,
    #[error("`temperature` must be a number from 0 to 2.")]
    Temperature,
    #[error("The key in LLM_API_KEY or _meta[\"askback/apiKey\"] must be one line of text.")]
    Key,
    #[error(transparent)]
    Endpoint(#[from] EndpointError),
    #[error("LLM_API_BASE is not set, and no model answers at the default address.")]
    NoModel,
    #[error("The connection to the model failed: {0}. Check LLM_API_BASE and that it is running.")]
    Network(String),
    #[error(
        "Timeout: the model did not finish within {} ms. Raise LLM_TIMEOUT_MS, or check LLM_API_BASE.",
        .0.as_millis()
    )]
    Timeout(Duration),
    #[error("The model's endpoint answered HTTP {status}{}. {}", quoted(.detail), advice(*.status))]
    Status { status: u16, detail: String, retry_after: Option<Duration> },
    #[error(
        "The model's reply is larger than the limit of 8 MiB. Check LLM_API_BASE and LLM_MODEL."
    )]
    TooLarge,
    #[error("The endpoint reported an error{}. Check LLM_API_BASE and LLM_MODEL.", quoted(.0))]
    Reported(String),
    #[error(
        "The endpoint's answer is not a chat completion in JSON. LLM_API_BASE must be an \
         OpenAI-compatible address, which usually ends in /v1."
    )]
    NotACompletion,
    #[error("The model refused the prompt{}. Reword it, or change LLM_MODEL.", quoted(.0))]
    Refused(String),
    #[error(
        "The model's reply was cut off at its token limit (finish_reason \"length\"). Shorten the \
         prompt, or give LLM_MODEL a larger context."
    )]
    CutOff,
    #[error(
        "The endpoint read only {0} tokens, which is less than the prompt. Shorten the prompt, or \
         give LLM_MODEL a larger context."
    )]
    PromptCut(u64),
    #[error("The model's reply has no content: it is null or empty. Check LLM_MODEL.")]
    NoContent,
    #[error(
        "The model did not reply with a JSON object that holds `retouched` (attempts: {attempts}). \
         Raise RETOUCH_CONTENT_MAX_RETRIES or use a stronger LLM_MODEL."
    )]
    NotTheObject { attempts: u32 },
    #[error("The model's edit {0}.")]
    Damaged(String),
}

impl CleanError {
    pub fn lost_private_value() -> CleanError {
        CleanError::Damaged("lost or repeated the placeholder of a private value".to_owned())
    }

    /// Whether the same request could succeed a moment later.
    pub(super) fn is_transient(&self) -> bool {
        use CleanError::*;
        matches!(self, Network(_) | Timeout(_) | Status { status: 408 | 429 | 500..=599, .. })
    }

    /// The cause for the log, which must not hold an endpoint's words: they may quote the prompt.
    pub(super) fn code(&self) -> String {
        use CleanError::*;
        match self {
            Status { status, .. } => return format!("http-{status}"),
            Prompt | Mode | Temperature | Key => "bad-argument",
            Endpoint(_) => "bad-endpoint",
            NoModel | Network(_) => "network",
            Timeout(_) => "timeout",
            TooLarge => "too-large",
            Reported(_) => "reported-error",
            NotACompletion => "not-a-completion",
            Refused(_) => "refused",
            CutOff | PromptCut(_) => "cut-off",
            NoContent => "no-content",
            NotTheObject { .. } => "not-the-object",
            Damaged(_) => "damaged",
        }
        .to_owned()
    }

    /// Makes the endpoint's words fit to show. Masking comes first, since a cut could split a key.
    pub(super) fn masked(mut self, known: &[&str]) -> CleanError {
        const MAX_CHARACTERS: usize = 400;
        use CleanError::*;
        if let Network(detail) | Status { detail, .. } | Reported(detail) | Refused(detail) =
            &mut self
        {
            let masked = askback_redact::redact(detail, known);
            let mut rest = masked.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
            *detail = rest.by_ref().take(MAX_CHARACTERS).collect();
            if rest.next().is_some() {
                detail.push('…');
            }
        }
        self
    }
}

fn quoted(detail: &str) -> String {
    if detail.is_empty() { String::new() } else { format!(": \"{detail}\"") }
}

fn advice(status: u16) -> &'static str {
    match status {
        300..=399 => "Redirects are not followed; set LLM_API_BASE to the final address.",
        401 | 403 => "Check LLM_API_KEY, and that it belongs to LLM_API_BASE.",
        402 | 429 => "Check the quota of LLM_API_KEY at LLM_API_BASE, or raise LLM_MAX_RETRIES.",
        404 | 405 => "Check LLM_MODEL, and LLM_API_BASE, which usually ends in /v1.",
        408 | 500..=599 => "Check the server at LLM_API_BASE, or raise LLM_MAX_RETRIES.",
        _ => "Check that LLM_API_BASE serves LLM_MODEL, and that the prompt fits its context.",
    }
}
