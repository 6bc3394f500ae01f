//! Every setting, read once at start from the environment, `--env-file` and `.env`.

mod dialog;
mod env_file;
mod model;
mod sources;
mod spelling;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;

use tracing::Level;

pub use self::dialog::{BrowserChoice, CallLimit, DialogSettings, InboxChoice, Ui};
pub use self::model::{ChosenBy, Endpoint, EndpointError, ModelSettings, ReplyFormat};
use self::sources::{SetBy, Sources};
use self::spelling::File;
use self::values::keyword;

#[derive(Clone)]
pub struct Settings {
    pub dialog: DialogSettings,
    pub model: ModelSettings,
    pub tools: Tools,
    pub log_level: Level,
    effective: Vec<(&'static str, String)>,
    warnings: Vec<String>,
}

/// Which half of the tools the server lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tools {
    #[default]
    All,
    Feedback,
    Cleaner,
}

impl Settings {
    /// Fails only when `env_file` can't be read. A bad value gives its default and a warning.
    pub fn load(env_file: Option<&Path>) -> anyhow::Result<Settings> {
        Sources::read(env_file).map(Settings::resolve)
    }

    /// Each variable with the value in force, secrets masked.
    pub fn effective(&self) -> Vec<(&'static str, String)> {
        let known = self.model.known_secrets();
        let masked = |value| askback_redact::redact(value, &known);
        self.effective.iter().map(|(name, value)| (*name, masked(value))).collect()
    }

    /// What was wrong with the settings. A warning names a variable and never its value.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn resolve(mut sources: Sources) -> Settings {
        let dialog = DialogSettings::resolve(&mut sources);
        let tools = sources.get(
            ("ASKBACK_TOOLS", SetBy::User),
            "all",
            "all, feedback or cleaner",
            keyword(&[
                ("all", Tools::All),
                ("feedback", Tools::Feedback),
                ("cleaner", Tools::Cleaner),
            ]),
        );
        let model = ModelSettings::resolve(&mut sources);
        let log_level = sources.get(
            ("LOG_LEVEL", SetBy::UserOrProject),
            "info",
            "error, warn, info or debug",
            keyword(&[
                ("error", Level::ERROR),
                ("warn", Level::WARN),
                ("info", Level::INFO),
                ("debug", Level::DEBUG),
            ]),
        );
        let Sources { chosen, project, effective, mut warnings, .. } = sources;
        let known = Vec::from_iter(effective.iter().map(|(name, _)| *name));
        warnings.extend(spelling::warnings(&chosen, File::Chosen, &known));
        warnings.extend(spelling::warnings(&project, File::Project, &known));
        Settings { dialog, model, tools, log_level, effective, warnings }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings::resolve(Sources::default())
    }
}
