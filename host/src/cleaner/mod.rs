//! The prompt cleaner: mask the prompt, have a model edit it, check the edit, and mask that too.

mod blocks;
mod check;
mod completion;
mod edit;
mod error;
mod folded;
mod instructions;
mod model;
mod stand_ins;

use std::sync::Arc;
use std::time::{Duration, Instant};

use askback_redact::MASK;
use serde::Serialize;

use self::check::Damage;
pub use self::check::is_unspaced;
use self::edit::Edit;
pub use self::error::CleanError;
use self::folded::Folded;
pub use self::instructions::Mode;
use self::model::{Chat, Model};
pub use self::stand_ins::StandIns;
use crate::settings::ModelSettings;
use crate::system::off_thread;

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
    /// False when no model saw the prompt, or none of its edits passed the checks.
    pub rewritten: bool,
}

impl Request {
    pub fn new(prompt: String) -> Request {
        Request { prompt, mode: Mode::default(), temperature: 0.0, key: None }
    }

    fn validate(&self) -> Result<(), CleanError> {
        if !(1..=MAX_PROMPT_CHARACTERS).contains(&self.prompt.chars().count()) {
            return Err(CleanError::Prompt);
        }
        if !(0.0..=MAX_TEMPERATURE).contains(&self.temperature) {
            return Err(CleanError::Temperature);
        }
        Ok(())
    }
}

impl Cleaner {
    /// Does no I/O: the HTTP client is built by the first call.
    pub fn new(settings: ModelSettings) -> Cleaner {
        Cleaner { model: Model::new(settings) }
    }

    /// Dropping the future aborts the request.
    pub async fn clean(&self, request: Request) -> Result<Cleaned, CleanError> {
        let trace = Trace::start();
        let result = self.mask_and_edit(request, &trace.id).await;
        match &result {
            Ok(Cleaned { redactions, rewritten, .. }) => {
                trace.succeeded(redactions.len(), *rewritten)
            }
            Err(error) => trace.failed(error),
        }
        result
    }

    async fn mask_and_edit(&self, request: Request, id: &str) -> Result<Cleaned, CleanError> {
        request.validate()?;
        let Request { prompt, mode, temperature, key } = request;
        let mut masker = Masker { known: self.known_secrets(), kinds: Vec::new() };
        masker.known.extend(key.clone());
        let (prompt, mut masker) = off_thread(move || (masker.mask(&prompt), masker)).await;
        let masked = Request { prompt, mode, temperature, key };
        let note = match self.edit(&masked, id).await {
            Ok(edit) => return Ok(off_thread(move || masker.mask_edit(edit)).await),
            Err(CleanError::NoModel) => NO_MODEL_NOTE.to_owned(),
            Err(CleanError::Damaged(what)) => masker.mask(&format!(
                "Secrets were masked, but the prompt was not rewritten: the model's edit {what}."
            )),
            Err(error) => return Err(error),
        };
        let edit = Edit { retouched: masked.prompt, notes: Some(vec![note]), ..Edit::default() };
        Ok(masker.finish(edit, false))
    }

    /// Edits a person's reply. Nothing in it is masked: what the model may not see comes back as
    /// it was, also a key that only this process knows.
    pub async fn tidy(&self, text: String) -> Result<String, CleanError> {
        let known = self.known_secrets();
        let (hidden, stand_ins) = off_thread(move || {
            StandIns::for_private(&text, &Vec::from_iter(known.iter().map(String::as_str)))
        })
        .await;
        let request = Request::new(hidden);
        request.validate()?;
        let trace = Trace::start();
        let edit = self.edit(&request, &trace.id).await.inspect_err(|error| trace.failed(error))?;
        trace.succeeded(stand_ins.pairs.len(), true);
        off_thread(move || stand_ins.take_out_of(&edit.retouched))
            .await
            .ok_or_else(CleanError::lost_private_value)
    }

    /// Asks the model for one word, without retries, and gives the time that it took.
    pub async fn probe(&self) -> Result<Duration, CleanError> {
        let Trace { id, started } = Trace::start();
        let mut chat = Chat::new(&id, instructions::PROBE.into(), "Go.".into());
        self.model.complete(&mut chat, 0).await.map(|_| started.elapsed())
    }

    fn known_secrets(&self) -> Vec<String> {
        self.model.settings().known_secrets().into_iter().map(str::to_owned).collect()
    }

    /// An edit that has passed the checks. The request's prompt holds no secret any more.
    async fn edit(&self, request: &Request, id: &str) -> Result<Edit, CleanError> {
        let settings = self.model.settings();
        let prompt = request.prompt.clone();
        let folded = Arc::new(off_thread(move || Folded::new(&prompt)).await);
        let system = instructions::system(request.mode);
        let mut chat = Chat::new(id, system, instructions::user(&folded, None));
        chat.temperature = request.temperature;
        chat.key = request.key.as_deref();
        let mut damaged = None;
        for attempt in 0..=settings.content_retries {
            if attempt == 1 {
                chat.temperature = 0.0;
                chat.system.push_str(instructions::STRICTER);
            }
            let content = match self.model.complete(&mut chat, settings.max_retries).await {
                Ok(content) => content,
                Err(error) => return Err(damaged.map_or(error, CleanError::Damaged)),
            };
            let draft = folded.clone();
            match off_thread(move || Some(checked(Edit::find(&content)?, &draft))).await {
                Some(Ok(edit)) => return Ok(edit),
                Some(Err(what)) => {
                    tracing::debug!(request_id = id, attempt, "the edit failed the checks");
                    chat.user = instructions::user(&folded, Some(&what));
                    damaged = Some(what);
                }
                None => tracing::debug!(request_id = id, attempt, "the reply was not the object"),
            }
        }
        let attempts = settings.content_retries + 1;
        Err(damaged.map_or(CleanError::NotTheObject { attempts }, CleanError::Damaged))
    }
}

/// `edit` with its blocks back, or what it did wrong.
fn checked(edit: Edit, draft: &Folded) -> Result<Edit, String> {
    let damage = check::damage(&draft.text, &edit.retouched);
    if !damage.is_empty() {
        return Err(check::describe(&damage));
    }
    let retouched = draft.unfold(&edit.retouched).ok_or(Damage::MisplacedBlock.to_string())?;
    Ok(Edit { retouched, ..edit })
}

/// Masks the texts of one call, and keeps the kind of each value that it masked.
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

    fn mask_edit(mut self, mut edit: Edit) -> Cleaned {
        let lists = [&mut edit.notes, &mut edit.open_questions, &mut edit.risks];
        let lines = lists.into_iter().flatten().flatten();
        for text in std::iter::once(&mut edit.retouched).chain(lines) {
            *text = self.mask(text);
        }
        self.finish(edit, true)
    }

    fn finish(self, edit: Edit, rewritten: bool) -> Cleaned {
        let Edit { retouched, notes, open_questions, risks } = edit;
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

/// One use of the cleaner, as the log has it.
struct Trace {
    /// Ties askback's log lines to the endpoint's.
    id: String,
    started: Instant,
}

impl Trace {
    fn start() -> Trace {
        Trace { id: uuid::Uuid::new_v4().to_string(), started: Instant::now() }
    }

    fn succeeded(&self, masked: usize, rewritten: bool) {
        let elapsed_ms = self.started.elapsed().as_millis() as u64;
        tracing::info!(request_id = self.id, elapsed_ms, masked, rewritten, "prompt cleaned");
    }

    fn failed(&self, error: &CleanError) {
        let elapsed_ms = self.started.elapsed().as_millis() as u64;
        tracing::warn!(request_id = self.id, elapsed_ms, cause = error.code(), "cleaning failed");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{ChosenBy, Settings};

    /// Stands a port of this test's own, where nothing listens, in for the default one.
    async fn clean_unanswered(chosen_by: ChosenBy) -> Result<Cleaned, CleanError> {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let mut settings = Settings::default().model;
        let endpoint = settings.endpoint.as_mut().unwrap();
        endpoint.url = format!("http://{}", socket.local_addr().unwrap()).parse().unwrap();
        endpoint.chosen_by = chosen_by;
        // A retry would outlast the test.
        settings.backoff = Duration::from_secs(3600);
        settings.max_retries = u32::from(chosen_by == ChosenBy::Default);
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
        assert_eq!(serde_json::json!(clean_unanswered(ChosenBy::Default).await.unwrap()), expected);
    }

    #[tokio::test]
    async fn a_model_that_was_set_up_has_to_answer() {
        let error = clean_unanswered(ChosenBy::User).await.unwrap_err();
        assert!(matches!(error, CleanError::Network(_)), "{error}");
    }
}
