//! The `FEEDBACK_*` variables. A repository's `.env` may set none of them.

use std::path::PathBuf;
use std::time::Duration;

use askback_clients::{LONGEST_WAIT, SHORTEST_WAIT};
use askback_wire::{Language, Preferences, Theme};

use super::sources::SetBy::User;
use super::sources::Sources;
use super::values::{keyword, number};

const SHORTEST_SECONDS: f64 = SHORTEST_WAIT.as_secs_f64();
const LONGEST_SECONDS: f64 = LONGEST_WAIT.as_secs_f64();

#[derive(Clone, Debug)]
pub struct DialogSettings {
    /// Counted from when the question is first among its asker's, or is opened.
    pub timeout: Duration,
    /// `None` follows the browser or the locale.
    pub language: Option<Language>,
    pub theme: Theme,
    pub ui: Ui,
    /// 0 takes a free port.
    pub port: u16,
    pub browser: BrowserChoice,
    pub call_limit: CallLimit,
    pub inbox: InboxChoice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InboxChoice {
    Shared,
    /// This process keeps its own, and stores nothing.
    Off,
    /// The socket that `askback inbox` printed, here or on another machine.
    At(PathBuf),
}

/// How long a call waits before it returns `pending`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallLimit {
    /// Just below the default timeout of a known client, and off for any other.
    Auto,
    Off,
    After(Duration),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ui {
    #[default]
    Browser,
    Native,
    /// MCP elicitation.
    Client,
    /// Native if there is one, else the browser.
    Auto,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum BrowserChoice {
    #[default]
    Found,
    /// Open nothing, and report the link.
    None,
    /// A command line that gets the link as its last argument.
    Command(String),
}

impl BrowserChoice {
    pub fn from_setting(text: &str) -> BrowserChoice {
        keyword(&[("found", BrowserChoice::Found), ("none", BrowserChoice::None)])(text)
            .unwrap_or_else(|| BrowserChoice::Command(text.to_owned()))
    }

    pub fn as_setting(&self) -> &str {
        match self {
            BrowserChoice::Found => "found",
            BrowserChoice::None => "none",
            BrowserChoice::Command(command) => command,
        }
    }
}

impl DialogSettings {
    pub(super) fn resolve(sources: &mut Sources) -> DialogSettings {
        let settings = DialogSettings {
            timeout: timeout(sources),
            language: sources.get(
                ("FEEDBACK_LANGUAGE", User),
                "auto",
                "auto, en or zh",
                keyword(&[("auto", None), ("en", Some(Language::En)), ("zh", Some(Language::Zh))]),
            ),
            theme: sources.get(
                ("FEEDBACK_THEME", User),
                "auto",
                "auto, light or dark",
                keyword(&[("auto", Theme::System), ("light", Theme::Light), ("dark", Theme::Dark)]),
            ),
            ui: sources.get(
                ("FEEDBACK_UI", User),
                "browser",
                "browser, native, client or auto",
                keyword(&[
                    ("browser", Ui::Browser),
                    ("native", Ui::Native),
                    ("client", Ui::Client),
                    ("auto", Ui::Auto),
                ]),
            ),
            port: sources
                .get(("FEEDBACK_PORT", User), "0", "a port number", |text| text.parse().ok()),
            browser: sources.get(("FEEDBACK_BROWSER", User), "found", "a command", |text| {
                Some(BrowserChoice::from_setting(text))
            }),
            call_limit: sources.get(
                ("FEEDBACK_CALL_LIMIT", User),
                "auto",
                "auto, off, or five seconds or more",
                call_limit,
            ),
            inbox: sources.get(
                ("FEEDBACK_INBOX", User),
                "shared",
                "shared, off or a socket's path",
                inbox,
            ),
        };
        if sources.user("FEEDBACK_MAX_TOKENS").is_some() {
            sources.warn("FEEDBACK_MAX_TOKENS has no effect; remove it.".to_owned());
        }
        settings
    }

    /// What holds where the person has chosen nothing in a page.
    pub fn defaults(&self) -> Preferences {
        Preferences { language: self.language, theme: Some(self.theme), ..Preferences::default() }
    }
}

impl Default for DialogSettings {
    fn default() -> DialogSettings {
        DialogSettings::resolve(&mut Sources::default())
    }
}

fn timeout(sources: &mut Sources) -> Duration {
    const NAME: &str = "FEEDBACK_TIMEOUT";
    let given = sources.get((NAME, User), "300", "in seconds", number(f64::MIN..=f64::MAX));
    let seconds = given.clamp(SHORTEST_SECONDS, LONGEST_SECONDS);
    // Whole hours, such as 18000, are meant as seconds.
    let round_thousands = given >= 5000.0 && given % 1000.0 == 0.0 && given % 3600.0 != 0.0;
    if given > LONGEST_SECONDS {
        sources.warn(format!("{NAME} is in seconds, not milliseconds; using the most, one day."));
    } else if round_thousands {
        sources.warn(format!("{NAME} looks like milliseconds, but is read as seconds."));
    } else if given < SHORTEST_SECONDS {
        sources.warn(format!("{NAME} is too short; using the least, five seconds."));
    }
    sources.show(NAME, seconds);
    Duration::from_secs_f64(seconds)
}

fn inbox(text: &str) -> Option<InboxChoice> {
    if text.contains(['/', '\\', '.']) {
        let in_home =
            text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        return Some(InboxChoice::At(in_home.unwrap_or_else(|| text.into())));
    }
    keyword(&[("shared", InboxChoice::Shared), ("off", InboxChoice::Off)])(text)
}

fn call_limit(text: &str) -> Option<CallLimit> {
    if let Some(limit) = keyword(&[("auto", CallLimit::Auto), ("off", CallLimit::Off)])(text) {
        return Some(limit);
    }
    let seconds = number(SHORTEST_SECONDS..=f64::MAX)(text)?;
    // No question stays open for a year, and a longer time could overflow a deadline.
    Some(CallLimit::After(Duration::from_secs_f64(seconds.min(365.0 * LONGEST_SECONDS))))
}
