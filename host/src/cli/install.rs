//! `askback install` and `askback uninstall`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use askback_clients::{
    CLIENTS, Client, ConfigFile, FileEdit, Hooks, Installation, Os, Places, Setup,
};
use clap::builder::{PossibleValue, TypedValueParser};

use crate::settings::{CallLimit, Settings};

#[derive(clap::Args)]
pub struct Target {
    /// The MCP client
    #[arg(value_parser = ClientParser)]
    client: &'static Client,
    /// FileEdit this file, such as a project's, instead of the client's own
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Args {
    /// The MCP client; without one, those on this machine are listed
    #[arg(value_parser = ClientParser)]
    client: Option<&'static Client>,
    /// FileEdit this file, such as a project's, instead of the client's own
    #[arg(long, value_name = "PATH", requires = "client")]
    config: Option<PathBuf>,
    /// Only show the snippet, and change nothing
    #[arg(long, requires = "client")]
    print: bool,
    /// Also review its plans in the inbox, and stop prompts that hold a secret
    #[arg(long, requires = "client")]
    hooks: bool,
}

pub fn install(
    args: Args,
    settings: &Settings,
    env_file: Option<&Path>,
) -> anyhow::Result<ExitCode> {
    let places = Places::current();
    let Some(client) = args.client else { return list(&places) };
    let hooks = if args.hooks { Some(hooks_of(client)?) } else { None };
    let path = std::path::absolute(args.config.or_else(|| client.file(&places)).context(NO_HOME)?)?;
    let program = absolute(&program()?)?;
    let env_file = env_file.map(absolute).transpose()?;
    let setup = Setup {
        program: &program,
        env_file: env_file.as_deref(),
        dialog_seconds: settings.dialog.timeout.as_secs(),
        call_limit: match settings.dialog.call_limit {
            CallLimit::After(limit) => Some(limit.as_secs()),
            CallLimit::Auto | CallLimit::Off => None,
        },
        hooks: args.hooks,
        desktop: (places.os == Os::Linux).then_some(|name| std::env::var(name).ok()),
    };
    if program.contains("_npx") {
        eprintln!(
            "This copy is in npx's cache, which npm may clear. `npm install -g` gives a lasting one."
        );
    }
    let installation = Installation { client, path: &path, places: &places };
    if args.print {
        for FileEdit { path: file, config } in installation.snippets(&setup)? {
            eprintln!("For {}:", file.display());
            // Standard output is one file's worth, so that it can be redirected.
            let snippet = config.to_string();
            if file == path {
                writeln!(stdout(), "{}", snippet.trim())?;
            } else {
                eprintln!("{}", snippet.trim());
            }
        }
        return Ok(ExitCode::SUCCESS);
    }
    let edits = installation.install(&setup).map_err(|error| {
        let flag = if args.hooks { " --hooks" } else { "" };
        anyhow!("{error} (`askback install {}{flag} --print` shows what to add)", client.id)
    })?;
    if edits.is_empty() {
        writeln!(stdout(), "askback is already set up in {}.", path.display())?;
    } else {
        writeln!(stdout(), "Set askback up in {}. Restart it to use askback.", client.name)?;
        describe(&edits)?;
    }
    if let Some(advice) = hooks.and_then(|hooks| hooks.advice) {
        writeln!(stdout(), "\n{advice}")?;
    } else if client.hooks.is_some() && installation.hooks().is_ok_and(|it| it.is_empty()) {
        writeln!(
            stdout(),
            "\nWith --hooks, it also reviews plans and keeps secrets out of prompts."
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn hooks_of(client: &'static Client) -> anyhow::Result<&'static Hooks> {
    client.hooks.as_ref().with_context(|| {
        let ids = Vec::from_iter(CLIENTS.iter().filter(|it| it.hooks.is_some()).map(|it| it.id));
        format!("there are no hooks for {}, only for {}", client.name, ids.join(", "))
    })
}

pub fn uninstall(Target { client, config }: Target) -> anyhow::Result<ExitCode> {
    let places = Places::current();
    let paths = config.map_or_else(|| client.files(&places), |path| vec![path]);
    anyhow::ensure!(!paths.is_empty(), NO_HOME);
    let mut edits = Vec::new();
    for path in paths {
        let path = std::path::absolute(path)?;
        edits.extend(Installation { client, path: &path, places: &places }.uninstall()?);
    }
    if edits.is_empty() {
        writeln!(stdout(), "askback is not set up in {}.", client.name)?;
    } else {
        writeln!(stdout(), "Removed askback from {}.", client.name)?;
        describe(&edits)?;
    }
    Ok(ExitCode::SUCCESS)
}

const NO_HOME: &str = "there is no home folder to look in; name the client's file with --config";

fn describe(edits: &[FileEdit]) -> std::io::Result<()> {
    for FileEdit { path, config } in edits {
        writeln!(stdout(), "\n{}", path.display())?;
        for change in &config.changes {
            writeln!(stdout(), "  {change}")?;
        }
    }
    Ok(())
}

/// The clients on this machine, and whether each has askback.
fn list(places: &Places) -> anyhow::Result<ExitCode> {
    let mut out = stdout();
    let found = Vec::from_iter(CLIENTS.iter().filter(|client| client.is_present(places)));
    if found.is_empty() {
        writeln!(out, "No client was found. Name one of these anyway: {}.", client_ids())?;
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(out, "Found on this machine:")?;
    for client in found {
        let has_entry = |path: &PathBuf| {
            let entries = ConfigFile::open(client, path).and_then(|file| file.config.entries(0));
            entries.is_ok_and(|entries| !entries.is_empty())
        };
        match client.files(places).iter().any(has_entry) {
            true => writeln!(out, "  {:<16}has askback", client.name)?,
            false => writeln!(out, "  {:<16}askback install {}", client.name, client.id)?,
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn client_ids() -> String {
    Vec::from_iter(CLIENTS.iter().map(|client| client.id)).join(", ")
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
pub struct ClientParser;

impl TypedValueParser for ClientParser {
    type Value = &'static Client;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        value.to_str().and_then(Client::named).ok_or_else(|| {
            let message = format!("unknown client {value:?}; choose one of {}", client_ids());
            command.clone().error(clap::error::ErrorKind::InvalidValue, message)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(CLIENTS.iter().map(|client| PossibleValue::new(client.id))))
    }
}
