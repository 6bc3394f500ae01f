//! The prompt cleaner: mask the prompt, have a model edit it, and mask what comes back.

mod completion;
mod draft;
mod error;
mod instructions;
mod model;

use std::time::{Duration, Instant};

use askback_redact::MASK;
use serde::Serialize;

use self::draft::Draft;
pub use self::error::CleanError;
pub use self::instructions::Mode;
use self::model::{Chat, Model};
use crate::settings::ModelSettings;

pub const MAX_PROMPT_CHARACTERS: usize = 1_000_000;
pub const MAX_TEMPERATURE: f64 = 2.0;

const NO_MODEL_NOTE: &str = "Secrets were masked, but the prompt was not rewritten: LLM_API_BASE \
                             is not set, and no model answers at the default address.";

pub struct Cleaner {
    model: Model,
}

/// Has no `Debug`, because it holds the prompt and a key.
pub struct Request {
    pub prompt: String,
    pub mode: Mode,
    pub temperature: f64,
    /// Replaces `LLM_API_KEY` for this call.
    pub key: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cleaned {
    pub retouched: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_questions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risks: Option<Vec<String>>,
    /// One mask for each value that was masked, in the prompt or in the reply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub redactions: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub redacted_kinds: Vec<&'static str>,
    /// False when no model saw the prompt.
    pub rewritten: bool,
}

impl Request {
    pub fn new(prompt: String) -> Request {
        Request { prompt, mode: Mode::default(), temperature: 0.0, key: None }
    }
}

impl Cleaner {
    /// Does no I/O: the HTTP client is built by the first call.
    pub fn new(settings: ModelSettings) -> Cleaner {
        Cleaner { model: Model::new(settings) }
    }

    /// Dropping the future aborts the request.
    pub async fn clean(&self, request: Request) -> Result<Cleaned, CleanError> {
        let id = request_id();
        let started = Instant::now();
        let result = self.run(request, &id).await;
        let elapsed_ms = started.elapsed().as_millis() as u64;
        match &result {
            Ok(Cleaned { redactions, rewritten, .. }) => {
                let masked = redactions.len();
                tracing::info!(request_id = id, elapsed_ms, masked, rewritten, "prompt cleaned");
            }
            Err(error) => {
                tracing::warn!(
                    request_id = id,
                    elapsed_ms,
                    cause = error.code(),
                    "cleaning failed"
                );
            }
        }
        result
    }

    /// Asks the model for one word, without retries, and gives the time that it took.
    pub async fn probe(&self) -> Result<Duration, CleanError> {
        let started = Instant::now();
        let id = request_id();
        let mut chat = Chat::new(&id, "Reply with the JSON object {}.".into(), "Go.".into());
        self.model.complete(&mut chat, 0).await.map(|_| started.elapsed())
    }

    async fn run(&self, request: Request, id: &str) -> Result<Cleaned, CleanError> {
        let Request { prompt, mode, temperature, key } = request;
        if !(1..=MAX_PROMPT_CHARACTERS).contains(&prompt.chars().count()) {
            return Err(CleanError::Prompt);
        }
        if !(0.0..=MAX_TEMPERATURE).contains(&temperature) {
            return Err(CleanError::Temperature);
        }
        let settings = self.model.settings();
        let known = settings.known_secrets().into_iter().chain(key.as_deref());
        let mut masker = Masker { known: known.map(str::to_owned).collect(), kinds: Vec::new() };
        let (prompt, masker) = off_thread(move || (masker.mask(&prompt), masker)).await;

        let mut chat = Chat::new(id, instructions::system(mode), instructions::user(&prompt));
        (chat.temperature, chat.key) = (temperature, key.as_deref());
        for attempt in 0..=settings.content_retries {
            if attempt == 1 {
                chat.temperature = 0.0;
                chat.system.push_str(instructions::STRICTER);
            }
            let content = match self.model.complete(&mut chat, settings.max_retries).await {
                Err(CleanError::NoModel) => {
                    let notes = Some(vec![NO_MODEL_NOTE.to_owned()]);
                    let draft = Draft { retouched: prompt, notes, ..Draft::default() };
                    return Ok(masker.finish(draft, false));
                }
                content => content?,
            };
            let masker = masker.clone();
            let read = move || Draft::find(&content).map(|draft| masker.mask_draft(draft));
            if let Some(cleaned) = off_thread(read).await {
                return Ok(cleaned);
            }
            tracing::debug!(request_id = id, attempt, "the reply was not the object");
        }
        Err(CleanError::NotTheObject { attempts: settings.content_retries + 1 })
    }
}

/// Masks the texts of one call, and keeps the kind of each value that it masked.
#[derive(Clone)]
struct Masker {
    known: Vec<String>,
    kinds: Vec<&'static str>,
}

impl Masker {
    fn mask(&mut self, text: &str) -> String {
        let known: Vec<&str> = self.known.iter().map(String::as_str).collect();
        let findings = askback_redact::find_with(text, &known);
        self.kinds.extend(findings.iter().map(|finding| finding.kind));
        askback_redact::mask(text, &findings)
    }

    fn mask_draft(mut self, mut draft: Draft) -> Cleaned {
        let lists = [&mut draft.notes, &mut draft.open_questions, &mut draft.risks];
        let lines = lists.into_iter().flatten().flatten();
        for text in std::iter::once(&mut draft.retouched).chain(lines) {
            *text = self.mask(text);
        }
        self.finish(draft, true)
    }

    fn finish(self, draft: Draft, rewritten: bool) -> Cleaned {
        let Draft { retouched, notes, open_questions, risks } = draft;
        let redactions = vec![MASK; self.kinds.len()];
        let mut redacted_kinds = Vec::new();
        for kind in self.kinds {
            if !redacted_kinds.contains(&kind) {
                redacted_kinds.push(kind);
            }
        }
        Cleaned { retouched, notes, open_questions, risks, redactions, redacted_kinds, rewritten }
    }
}

/// Megabytes of text take long enough to delay a dialog on the runtime's one thread.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(|error| error.try_into_panic()) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this future.
        Err(Err(_)) => std::future::pending().await,
    }
}

/// A random UUID, which ties askback's log lines to the endpoint's.
fn request_id() -> String {
    let hex = format!("{:032x}", fastrand::u128(..));
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Origin, Settings};

    /// Stands a port of this test's own, where nothing listens, in for the default one.
    async fn clean_unanswered(origin: Origin) -> Result<Cleaned, CleanError> {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let mut settings = Settings::default().model;
        let endpoint = settings.endpoint.as_mut().unwrap();
        endpoint.url = format!("http://{}", socket.local_addr().unwrap()).parse().unwrap();
        endpoint.origin = origin;
        // A retry would outlast the test.
        settings.backoff = Duration::from_secs(3600);
        settings.max_retries = u32::from(origin == Origin::Default);
        Cleaner::new(settings).clean(Request::new("use password=hunter2".to_owned())).await
    }

    #[tokio::test]
    async fn with_no_model_set_up_the_prompt_is_only_masked() {
        let expected = serde_json::json!({
            "retouched": "use password=[REDACTED]",
            "notes": [NO_MODEL_NOTE],
            "redactions": [MASK],
            "redactedKinds": ["password"],
            "rewritten": false,
        });
        assert_eq!(serde_json::json!(clean_unanswered(Origin::Default).await.unwrap()), expected);
    }

    #[tokio::test]
    async fn a_model_that_was_set_up_has_to_answer() {
        let error = clean_unanswered(Origin::User).await.unwrap_err();
        assert!(matches!(error, CleanError::Network(_)), "{error}");
    }
}
