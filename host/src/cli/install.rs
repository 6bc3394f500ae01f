//! `askback install` and `askback uninstall`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use askback_clients::{CLIENTS, Client, Config, ConfigError, ConfigFile, Os, Places, Setup};
use clap::builder::{PossibleValue, TypedValueParser};

use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Target {
    /// The MCP client
    #[arg(value_parser = ClientParser)]
    client: &'static Client,
    /// Edit this file, such as a project's, instead of the client's own
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Only show the snippet, and change nothing
    #[arg(long)]
    print: bool,
}

pub fn install(
    args: Args,
    settings: &Settings,
    env_file: Option<&Path>,
) -> anyhow::Result<ExitCode> {
    let Target { client, config } = args.target;
    let places = Places::current();
    let path = config.or_else(|| client.file(&places)).context(NO_HOME)?;
    let program = absolute(&program()?)?;
    let env_file = env_file.map(absolute).transpose()?;
    let setup = Setup {
        program: &program,
        env_file: env_file.as_deref(),
        dialog_seconds: settings.dialog.timeout.as_secs(),
        desktop: (places.os == Os::Linux).then_some(|name| std::env::var(name).ok()),
    };
    if program.contains("_npx") {
        eprintln!(
            "This copy is in npx's cache, which npm may clear. `npm install -g` gives a lasting one."
        );
    }
    let (name, shown) = (client.name, path.display());
    if args.print {
        let mut snippet = Config::parse(client, "")?;
        snippet.install(&setup)?;
        eprintln!("For {shown}:");
        writeln!(stdout(), "{}", snippet.to_string().trim())?;
    } else if edit(client, &path, |config| config.install(&setup)).with_context(|| {
        format!(
            "{shown} was left as it is (`askback install {} --print` shows what to add)",
            client.id
        )
    })? {
        writeln!(stdout(), "Set askback up in {shown}. Restart {name} to use it.")?;
    } else {
        writeln!(stdout(), "askback is already set up in {shown}.")?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn uninstall(Target { client, config }: Target) -> anyhow::Result<ExitCode> {
    let paths = config.map_or_else(|| client.files(&Places::current()), |path| vec![path]);
    anyhow::ensure!(!paths.is_empty(), NO_HOME);
    let mut removed = false;
    for path in paths {
        let shown = path.display();
        if edit(client, &path, Config::uninstall)
            .with_context(|| format!("{shown} was left as it is"))?
        {
            writeln!(stdout(), "Removed askback from {shown}.")?;
            removed = true;
        }
    }
    if !removed {
        writeln!(stdout(), "askback is not set up in {}.", client.name)?;
    }
    Ok(ExitCode::SUCCESS)
}

const NO_HOME: &str = "there is no home folder to look in; name the client's file with --config";

/// Returns whether the file changed.
fn edit(
    client: &'static Client,
    path: &Path,
    change: impl FnOnce(&mut Config) -> Result<(), ConfigError>,
) -> Result<bool, ConfigError> {
    let mut file = ConfigFile::open(client, path)?;
    change(&mut file.config)?;
    file.save()
}

/// This binary. Package managers link it onto PATH from a folder that each upgrade replaces, so
/// such a link is the path that lasts.
fn program() -> std::io::Result<PathBuf> {
    let running = std::env::current_exe()?;
    let is_running = |link: &PathBuf| link.canonicalize().ok() == running.canonicalize().ok();
    Ok(which::which("askback").ok().filter(is_running).unwrap_or(running))
}

fn absolute(path: &Path) -> anyhow::Result<String> {
    let path = std::path::absolute(path)?;
    let text = path
        .to_str()
        .with_context(|| format!("{} is not UTF-8, as a config must be", path.display()))?;
    Ok(text.to_owned())
}

/// Takes any spelling of a client's name, and gives help and completions the usual ones.
#[derive(Clone)]
struct ClientParser;

impl TypedValueParser for ClientParser {
    type Value = &'static Client;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        value.to_str().and_then(Client::named).ok_or_else(|| {
            let ids: Vec<_> = CLIENTS.iter().map(|client| client.id).collect();
            let message = format!("unknown client {value:?}; choose one of {}", ids.join(", "));
            command.clone().error(clap::error::ErrorKind::InvalidValue, message)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(CLIENTS.iter().map(|client| PossibleValue::new(client.id))))
    }
}
