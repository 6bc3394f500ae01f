//! Where a variable's value comes from, and how far each place is trusted.

use std::path::Path;

use anyhow::Context;

use super::env_file::EnvFile;
use crate::input;

/// A `.env` larger than this is not a settings file, and reading it would delay start-up.
const MAX_PROJECT_FILE_BYTES: u64 = 1 << 20;

/// The places that hold settings, most trusted first, and the record of what was read from them.
#[derive(Default)]
pub struct Sources {
    pub environment: EnvFile,
    /// The file named by `--env-file`.
    pub chosen: EnvFile,
    /// The `.env` of whatever repository the agent has open.
    pub project: EnvFile,
    pub warnings: Vec<String>,
    pub effective: Vec<(&'static str, String)>,
}

/// Who may set a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum SetBy {
    User,
    UserOrProject,
}

impl Sources {
    pub fn read(env_file: Option<&Path>) -> anyhow::Result<Sources> {
        let mut sources = Sources::default();
        for (name, value) in std::env::vars_os() {
            let name = name.to_string_lossy();
            let name = if cfg!(windows) { name.to_ascii_uppercase() } else { name.into_owned() };
            sources.environment.entries.push((name, value.to_string_lossy().into_owned()));
        }
        if let Some(path) = env_file {
            sources.chosen = EnvFile::parse(&input::read(Some(path)).context("--env-file")?);
            if let Some(line) = sources.chosen.bad_lines.first() {
                sources.warn(format!("Line {line} of the --env-file is not NAME=value; skipped."));
            }
        }
        // Opening a named pipe would block, and a folder of that name is a Python environment.
        if let Some(metadata) = std::fs::metadata(".env").ok().filter(|found| found.is_file()) {
            if metadata.len() > MAX_PROJECT_FILE_BYTES {
                sources.warn("Skipped .env: it is larger than 1 MiB.".to_owned());
            } else {
                match input::read(Some(Path::new(".env"))) {
                    Ok(text) => sources.project = EnvFile::parse(&text),
                    Err(error) => sources.warn(format!("Skipped .env: {error:#}.")),
                }
            }
        }
        Ok(sources)
    }

    /// The value that the user gave to `name`. A blank value counts as none.
    pub fn user(&self, name: &str) -> Option<String> {
        filled(&self.environment, name).or_else(|| filled(&self.chosen, name))
    }

    pub fn project(&self, name: &str) -> Option<String> {
        filled(&self.project, name)
    }

    /// The variable as `parse` reads it, or `default` and a warning that says what was `expected`.
    pub fn get<T>(
        &mut self,
        (name, set_by): (&'static str, SetBy),
        default: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> T {
        let given = self.text((name, set_by));
        let parsed = given.as_deref().and_then(|text| Some((text, parse(text)?)));
        if given.is_some() && parsed.is_none() {
            self.warn(format!("{name} must be {expected}; using the default."));
        }
        let (text, value) = parsed.unwrap_or_else(|| {
            (default, parse(default).expect("every default is read by the test of no settings"))
        });
        self.show(name, text);
        value
    }

    /// The variable as written, from the most trusted place that may set it.
    pub fn text(&mut self, (name, set_by): (&'static str, SetBy)) -> Option<String> {
        self.user(name).or_else(|| {
            let value = self.project(name)?;
            if set_by == SetBy::User {
                self.warn(format!("{name} in .env is ignored; pass the file with --env-file."));
                return None;
            }
            Some(value)
        })
    }

    /// Records what `doctor` shows for `name`, in place of any earlier record.
    pub fn show(&mut self, name: &'static str, value: impl ToString) {
        self.effective.retain(|(shown, _)| *shown != name);
        self.effective.push((name, value.to_string()));
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }
}

fn filled(file: &EnvFile, name: &str) -> Option<String> {
    file.get(name).map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned)
}
