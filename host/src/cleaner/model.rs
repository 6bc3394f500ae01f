//! The HTTP exchange with an OpenAI-compatible endpoint: one request, its timeout and its retries.

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::{Duration, SystemTime};

use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use reqwest::{Client, redirect};
use serde_json::json;
use tokio::sync::OnceCell;

use super::completion::Sent;
use super::{CleanError, completion, instructions};
use crate::settings::{ChosenBy, Endpoint, ModelSettings, ReplyFormat};
use crate::system::off_thread;

const MAX_REPLY_BYTES: usize = 8 << 20;
/// Windows takes two seconds to report that nothing listens on a local port.
const DEFAULT_ADDRESS_PATIENCE: Duration = Duration::from_millis(500);

pub struct Model {
    settings: ModelSettings,
    client: OnceCell<Client>,
}

/// One request. It sets no token cap, since any cap would cut some prompt.
pub struct Chat<'a> {
    pub system: String,
    pub user: String,
    pub temperature: f64,
    pub key: Option<&'a str>,
    id: &'a str,
    refused: Vec<Feature>,
}

/// A part of the request that some models refuse, and that the cleaner can do without.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Feature {
    /// OpenAI's reasoning models take only their own.
    Temperature,
    /// LM Studio has no `json_object`, and DeepSeek no `json_schema`.
    ResponseFormat,
    /// Some chat templates have no system role.
    System,
}

impl Model {
    pub fn new(settings: ModelSettings) -> Model {
        Model { settings, client: OnceCell::new() }
    }

    pub fn settings(&self) -> &ModelSettings {
        &self.settings
    }

    /// The text of the model's reply.
    pub async fn complete(&self, chat: &mut Chat<'_>, retries: u32) -> Result<String, CleanError> {
        let endpoint = self.settings.endpoint.as_ref().map_err(|error| *error)?;
        let mut failures = 0;
        loop {
            let attempt = tokio::time::timeout(self.settings.timeout, self.send(endpoint, chat));
            let error = match attempt.await {
                Ok(Ok(content)) => return Ok(content),
                Ok(Err(error)) => error,
                Err(_) => CleanError::Timeout(self.settings.timeout),
            };
            if let Some(feature) = chat.refused_in(&error, &self.settings) {
                tracing::debug!(request_id = chat.id, ?feature, "asking again without a feature");
                chat.refused.push(feature);
            } else if error.is_transient() && failures < retries {
                failures += 1;
                let delay = delay(&self.settings, failures, &error, fastrand::f64());
                let delay_ms = delay.as_millis() as u64;
                tracing::info!(request_id = chat.id, cause = error.code(), delay_ms, "retrying");
                tokio::time::sleep(delay).await;
            } else {
                let mut known = self.settings.known_secrets();
                known.extend(chat.key);
                return Err(error.masked(&known));
            }
        }
    }

    async fn send(&self, endpoint: &Endpoint, chat: &Chat<'_>) -> Result<String, CleanError> {
        let failed = |error: reqwest::Error| match endpoint.chosen_by {
            ChosenBy::Default if error.is_connect() => CleanError::NoModel,
            _ => CleanError::Network(root_cause(&error.without_url())),
        };
        let build = || {
            let endpoint = endpoint.clone();
            off_thread(move || client(&endpoint))
        };
        let client = self.client.get_or_try_init(build).await.map_err(failed)?;
        let body = chat.body(&self.settings);
        tracing::debug!(request_id = chat.id, bytes = body.len(), "asking the model");
        let mut request = client
            .post(endpoint.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "application/json")
            .header("x-request-id", chat.id)
            .body(body)
            .build()
            .map_err(failed)?;
        if let Some(key) = endpoint.key(chat.key) {
            let mut value =
                HeaderValue::try_from(format!("Bearer {key}")).map_err(|_| CleanError::Key)?;
            value.set_sensitive(true);
            request.headers_mut().insert(AUTHORIZATION, value);
        }
        let mut response = client.execute(request).await.map_err(failed)?;

        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(CleanError::TooLarge);
            }
            body.extend_from_slice(&chunk);
        }
        let status = response.status().as_u16();
        tracing::debug!(request_id = chat.id, status, bytes = body.len(), "the model answered");
        if response.status().is_success() {
            let (system, user) = (chat.system.clone(), chat.user.clone());
            return off_thread(move || completion::content(&body, Sent::of(&system, &user))).await;
        }
        let retry_after = response.headers().get(RETRY_AFTER).and_then(retry_after);
        let detail = off_thread(move || completion::error_text(&body)).await;
        Err(CleanError::Status { status, detail, retry_after })
    }
}

impl<'a> Chat<'a> {
    pub fn new(id: &'a str, system: String, user: String) -> Chat<'a> {
        Chat { id, system, user, temperature: 0.0, key: None, refused: Vec::new() }
    }

    fn uses(&self, feature: Feature, settings: &ModelSettings) -> bool {
        !self.refused.contains(&feature)
            && (feature != Feature::ResponseFormat || settings.format != ReplyFormat::Text)
    }

    fn body(&self, settings: &ModelSettings) -> String {
        let Chat { system, user, .. } = self;
        let messages = if self.uses(Feature::System, settings) {
            json!([{ "role": "system", "content": system }, { "role": "user", "content": user }])
        } else {
            // The draft still starts after the first blank line.
            let system = system.replace("\n\n", "\n");
            json!([{ "role": "user", "content": format!("{system}\n{user}") }])
        };
        let mut body = json!({ "model": settings.name, "messages": messages, "stream": false });
        if self.uses(Feature::Temperature, settings) {
            body["temperature"] = self.temperature.into();
        }
        if self.uses(Feature::ResponseFormat, settings) {
            body["response_format"] = match settings.format {
                ReplyFormat::Object => json!({ "type": "json_object" }),
                _ => json!({
                    "type": "json_schema",
                    "json_schema": { "name": "edit", "strict": true, "schema": instructions::schema() },
                }),
            };
        }
        body.to_string()
    }

    /// The feature of this request that `error` complains of.
    fn refused_in(&self, error: &CleanError, settings: &ModelSettings) -> Option<Feature> {
        // A chat template that raises an error makes a 500 in llama.cpp, and a gateway makes a 200.
        let (CleanError::Status { status: 400 | 404 | 422 | 500 | 501, detail, .. }
        | CleanError::Reported(detail)) = error
        else {
            return None;
        };
        let detail = detail.to_ascii_lowercase();
        let is_named = |feature: &Feature| feature.names().iter().any(|name| detail.contains(name));
        let features = [Feature::Temperature, Feature::ResponseFormat, Feature::System];
        features.into_iter().filter(|feature| self.uses(*feature, settings)).find(is_named)
    }
}

impl Feature {
    /// What endpoints call it when they refuse it.
    fn names(self) -> &'static [&'static str] {
        match self {
            Feature::Temperature => &["temperature"],
            Feature::ResponseFormat => &[
                "response_format",
                "response format",
                "schema",
                "json_object",
                "json mode",
                "structured output",
                "grammar",
            ],
            Feature::System => &[
                "system role",
                "system message",
                "support 'system'",
                "only user and assistant roles",
                "roles must alternate",
            ],
        }
    }
}

fn client(endpoint: &Endpoint) -> reqwest::Result<Client> {
    #[expect(deprecated, reason = "ring has no post-quantum exchange, but builds without CMake")]
    let provider = rustls::crypto::ring::default_provider();
    // It fails only when a provider is installed already.
    let _ = provider.install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("askback/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none());
    if endpoint.url.scheme() == "http" {
        // Loading the system's roots takes longer than all the rest of a call.
        builder = builder.tls_certs_only([]);
    }
    if endpoint.is_loopback {
        // Neither a proxy nor a resolver gets to send a local request elsewhere.
        let loopback = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
        builder = builder.no_proxy().resolve_to_addrs("localhost", &loopback);
    }
    if endpoint.chosen_by == ChosenBy::Default {
        builder = builder.connect_timeout(DEFAULT_ADDRESS_PATIENCE);
    }
    builder.build()
}

/// The wait after the `failures`th failure; `chance` is uniform in 0..1.
fn delay(settings: &ModelSettings, failures: u32, error: &CleanError, chance: f64) -> Duration {
    match error {
        CleanError::Status { retry_after: Some(wait), .. } if *wait <= settings.timeout => *wait,
        _ => {
            let doubled = settings.backoff.saturating_mul(2u32.saturating_pow(failures - 1));
            doubled.mul_f64(1.0 + settings.jitter * (2.0 * chance - 1.0))
        }
    }
}

fn retry_after(header: &HeaderValue) -> Option<Duration> {
    let text = header.to_str().ok()?;
    if let Ok(seconds) = text.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(text).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

/// The outer errors say only that a request failed.
fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    #[test]
    fn the_delay_doubles_within_its_jitter_unless_the_endpoint_names_one() {
        let settings = Settings::default().model;
        let check = |failures, seconds: Option<u64>, chance| {
            let retry_after = seconds.map(Duration::from_secs);
            let error = CleanError::Status { status: 429, detail: String::new(), retry_after };
            (delay(&settings, failures, &error, chance).as_secs_f64() * 1000.0).round()
        };
        assert_eq!([1, 2, 3].map(|n| check(n, None, 0.5)), [250.0, 500.0, 1000.0]);
        assert_eq!([0.0, 1.0].map(|chance| check(1, None, chance)), [200.0, 300.0]);
        assert_eq!([60, 61].map(|wait| check(1, Some(wait), 0.5)), [60_000.0, 250.0]);
        assert!(check(100, None, 1.0) > 1e9);
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let read = |text| retry_after(&HeaderValue::from_static(text));
        assert_eq!(read("2"), Some(Duration::from_secs(2)));
        assert_eq!(read("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert_eq!([read("-1"), read("soon"), read("1e99")], [None; 3]);
    }
}
