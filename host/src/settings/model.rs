//! The variables of the cleaner's model, and which key may go to which endpoint.

use std::net::IpAddr;
use std::time::Duration;

use askback_clients::LONGEST_WAIT;
use reqwest::Url;

use super::sources::SetBy::UserOrProject;
use super::sources::Sources;
use super::values::{BOOLEAN, boolean, number};

const BASE: &str = "LLM_API_BASE";
const KEY: &str = "LLM_API_KEY";
const DEFAULT_BASE: &str = "http://localhost:1234/v1";

/// Has no `Debug`, because it holds keys.
#[derive(Clone)]
pub struct ModelSettings {
    /// An error here fails cleaner calls and nothing else.
    pub endpoint: Result<Endpoint, EndpointError>,
    pub name: String,
    /// For one attempt, body included.
    pub timeout: Duration,
    pub max_retries: u32,
    pub content_retries: u32,
    pub backoff: Duration,
    pub jitter: f64,
    pub format: ReplyFormat,
    /// Every configured key, also one that is not sent.
    secrets: Vec<(ChosenBy, String)>,
}

#[derive(Clone)]
pub struct Endpoint {
    /// The address of `chat/completions`.
    pub url: Url,
    pub chosen_by: ChosenBy,
    pub is_loopback: bool,
    key: Option<String>,
}

/// The `response_format` that is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyFormat {
    Schema,
    Object,
    /// None is sent.
    Text,
}

/// Who chose the endpoint, or a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChosenBy {
    Default,
    User,
    /// The `.env` in the working directory.
    Project,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EndpointError {
    #[error("LLM_API_BASE must be a URL that starts with http:// or https://.")]
    NotAUrl,
    #[error(
        "LLM_API_BASE is not a loopback address, which ENFORCE_LOCAL_API requires. \
         Point it at a local model, or set ENFORCE_LOCAL_API to false."
    )]
    NotLocal,
    #[error(
        "LLM_API_BASE in the working directory's .env is not a loopback address, and that file \
         is not trusted with a remote one. If it is yours, pass it with --env-file."
    )]
    RemoteInProject,
}

impl ModelSettings {
    /// The values to mask wherever they appear, whatever their shape.
    pub fn known_secrets(&self) -> Vec<&str> {
        self.secrets.iter().map(|(_, key)| key.as_str()).collect()
    }

    /// Those that the person set. A repository has no say in what is masked in a reply.
    pub fn own_secrets(&self) -> Vec<&str> {
        let own = self.secrets.iter().filter(|(chosen_by, _)| *chosen_by == ChosenBy::User);
        own.map(|(_, key)| key.as_str()).collect()
    }

    /// Whether somebody set `LLM_API_BASE` to an endpoint that may be used.
    pub fn is_configured(&self) -> bool {
        self.endpoint.as_ref().is_ok_and(|endpoint| endpoint.chosen_by != ChosenBy::Default)
    }

    pub(super) fn resolve(sources: &mut Sources) -> ModelSettings {
        let endpoint = Endpoint::resolve(sources);
        let mut secrets = Vec::new();
        for (chosen_by, file) in [
            (ChosenBy::User, &sources.environment),
            (ChosenBy::User, &sources.chosen),
            (ChosenBy::Project, &sources.project),
        ] {
            secrets.extend(file.get(KEY).map(|key| (chosen_by, key.trim().to_owned())));
        }
        if let Ok(Endpoint { url, chosen_by, .. }) = &endpoint {
            secrets.extend(url.password().map(|password| (*chosen_by, password.to_owned())));
        }
        ModelSettings {
            secrets,
            endpoint,
            name: sources.get(("LLM_MODEL", UserOrProject), "openai/gpt-oss-20b", "a name", |t| {
                Some(t.to_owned())
            }),
            timeout: milliseconds(sources, "LLM_TIMEOUT_MS", "60000", 1.0),
            max_retries: retries(sources, "LLM_MAX_RETRIES"),
            content_retries: retries(sources, "RETOUCH_CONTENT_MAX_RETRIES"),
            backoff: milliseconds(sources, "LLM_BACKOFF_MS", "250", 0.0),
            jitter: sources.get(
                ("LLM_BACKOFF_JITTER", UserOrProject),
                "0.2",
                "a number from 0 to 1",
                number(0.0..=1.0),
            ),
            format: sources.get(
                ("LLM_FORCE_JSON", UserOrProject),
                "schema",
                "schema, true or false",
                reply_format,
            ),
        }
    }
}

impl Endpoint {
    /// The key to send, given the one that came with the call.
    pub fn key<'a>(&'a self, of_call: Option<&'a str>) -> Option<&'a str> {
        of_call.filter(|_| self.chosen_by != ChosenBy::Project).or(self.key.as_deref())
    }

    fn resolve(sources: &mut Sources) -> Result<Endpoint, EndpointError> {
        let (chosen_by, base) = match (sources.user(BASE), sources.project(BASE)) {
            (Some(base), _) => (ChosenBy::User, base),
            (None, Some(base)) => (ChosenBy::Project, base),
            (None, None) => (ChosenBy::Default, DEFAULT_BASE.to_owned()),
        };
        let base = Url::parse(&base).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let is_loopback = base.as_ref().is_some_and(is_loopback);
        let shown = base.as_ref().map(|url| url.origin().ascii_serialization() + url.path());
        sources.show(BASE, shown.as_deref().unwrap_or("not a URL"));

        let key = match chosen_by {
            ChosenBy::Project => sources.project(KEY),
            _ => sources.user(KEY).or_else(|| sources.project(KEY).filter(|_| is_loopback)),
        };
        let withheld = key.is_none() && sources.text((KEY, UserOrProject)).is_some();
        if withheld && base.is_some() {
            sources.warn(format!(
                "{KEY} is not sent, because only one of it and {BASE} comes from .env. \
                 Set both in one place, or pass the file with --env-file."
            ));
        }
        sources.show(KEY, if key.is_some() { "set" } else { "none" });

        let local_only = local_only(sources);
        let endpoint = match base {
            None => Err(EndpointError::NotAUrl),
            Some(_) if !is_loopback && chosen_by == ChosenBy::Project => {
                Err(EndpointError::RemoteInProject)
            }
            Some(_) if !is_loopback && local_only => Err(EndpointError::NotLocal),
            Some(base) => Ok(Endpoint { url: completions_url(base), chosen_by, is_loopback, key }),
        };
        endpoint.inspect_err(|error| sources.warn(format!("{error} Cleaner calls will fail.")))
    }
}

/// A value that can't be read counts as true: somebody meant to restrict something.
fn local_only(sources: &mut Sources) -> bool {
    const NAME: &str = "ENFORCE_LOCAL_API";
    let given = sources.text((NAME, UserOrProject)).map_or(Some(false), |text| boolean(&text));
    if given.is_none() {
        sources.warn(format!("{NAME} must be {BOOLEAN}; taking it as true."));
    }
    sources.show(NAME, given.unwrap_or(true));
    given.unwrap_or(true)
}

fn reply_format(text: &str) -> Option<ReplyFormat> {
    match boolean(text) {
        Some(true) => Some(ReplyFormat::Object),
        Some(false) => Some(ReplyFormat::Text),
        None => text.eq_ignore_ascii_case("schema").then_some(ReplyFormat::Schema),
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn completions_url(mut base: Url) -> Url {
    const PATH: &str = "/chat/completions";
    let folder = base.path().trim_end_matches('/').trim_end_matches(PATH);
    base.set_path(&format!("{folder}{PATH}"));
    base
}

fn milliseconds(sources: &mut Sources, name: &'static str, default: &str, least: f64) -> Duration {
    let expected = format!("milliseconds, {least} or more");
    let value = sources.get((name, UserOrProject), default, &expected, number(least..=f64::MAX));
    Duration::from_secs_f64((value / 1000.0).min(LONGEST_WAIT.as_secs_f64()))
}

fn retries(sources: &mut Sources, name: &'static str) -> u32 {
    let parse = |text: &str| text.parse().ok().filter(|count| *count <= 100);
    sources.get((name, UserOrProject), "1", "a whole number from 0 to 100", parse)
}
