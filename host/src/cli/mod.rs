//! The command line. Each command is a thin caller of what the MCP tools call too.

mod ask;
mod clean;
mod doctor;
mod hook;
mod inbox;
mod install;
mod redact;
mod render;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::asker::Asker;
use crate::settings::Settings;
use crate::{daemon, log, mcp};

/// Shows a coding agent's questions safely, cleans prompts and masks secrets.
///
/// With no command, askback is an MCP server on standard input and output.
#[derive(Parser)]
#[command(name = "askback", version, after_long_help = include_str!("settings-help.txt"))]
pub struct Cli {
    /// Read settings from this file too; real environment variables win
    #[arg(long, global = true, value_name = "PATH")]
    env_file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Ask once and print the result as JSON
    ///
    /// Exits with 0 if answered, 1 if cancelled, 2 on an error and 3 if timed out.
    Ask(ask::Args),
    /// Open the window with its history, and print a socket that remote agents can ask through
    ///
    /// It runs until the window is closed. Forward the socket, and name it there in FEEDBACK_INBOX.
    Inbox,
    #[command(name = daemon::COMMAND, hide = true)]
    ServeInbox(daemon::Args),
    /// Print a text with its secrets masked, and nothing else changed
    Redact(redact::Args),
    /// Mask a prompt's secrets, have a model edit it, and print the result as JSON
    Clean(clean::Args),
    /// Print a message as the sandbox renders it
    Render(render::Args),
    /// Add askback to a client's config, with its timeouts and the permission to ask
    ///
    /// Comments and other settings are kept, and running it again changes nothing. With
    /// --env-file, the client starts askback with that file.
    Install(install::Args),
    /// Take back what `install` added
    Uninstall(install::Target),
    /// Answer a client's hook: read its input, and print its decision or nothing
    ///
    /// `askback install CLIENT --hooks` has the client run this.
    #[command(name = askback_clients::HOOK_COMMAND)]
    Hook(hook::Args),
    /// Check the settings, dialog, sandbox, clients and model, and say how to mend what fails
    ///
    /// Exits with 0 if there is no problem, and 1 if there is.
    Doctor,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub async fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Some(Command::ServeInbox(args)) => {
            daemon::serve(args, interrupt()?).await?;
            return Ok(ExitCode::SUCCESS);
        }
        Some(Command::Hook(args)) => return hook::run(args, cli.env_file.as_deref()).await,
        _ => {}
    }
    let settings = Settings::load(cli.env_file.as_deref())?;
    log::init(&settings);
    let Some(command) = cli.command else {
        log::start(&settings);
        mcp::serve(Asker::new(settings), interrupt()?).await;
        return Ok(ExitCode::SUCCESS);
    };
    log::warnings(&settings);
    match command {
        Command::Ask(args) => ask::run(args, settings).await,
        Command::Inbox => inbox::run(settings).await,
        Command::ServeInbox(_) | Command::Hook(_) => {
            unreachable!("they run before any setting is read")
        }
        Command::Redact(args) => redact::run(args, &settings),
        Command::Clean(args) => clean::run(args, settings).await,
        Command::Render(args) => render::run(args).await,
        Command::Install(args) => install::install(args, &settings, cli.env_file.as_deref()),
        Command::Uninstall(target) => install::uninstall(target),
        Command::Doctor => doctor::run(settings).await,
        Command::Completions { shell } => {
            // Given a closed pipe, the generator would panic.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "askback", &mut script);
            std::io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Resolves when the process is told to stop.
#[cfg(unix)]
fn interrupt() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hang_up.recv() => {}
        }
    })
}

#[cfg(windows)]
fn interrupt() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
