//! `askback hook`: what a client runs for a plan, a question or a prompt.

use std::io::{Read, stdin};
use std::path::Path;
use std::process::ExitCode;

use askback_clients::Client;

use super::install::{ClientParser, hooks_of};
use crate::settings::Settings;
use crate::{hook, log};

#[derive(clap::Args)]
pub struct Args {
    /// The client that runs the hook
    #[arg(value_parser = ClientParser)]
    client: &'static Client,
}

/// A client takes exit code 2 for a refusal, so only a wrong call may end in an error.
pub async fn run(Args { client }: Args, env_file: Option<&Path>) -> anyhow::Result<ExitCode> {
    let hooks = hooks_of(client)?;
    // Prompts are still guarded when the settings file has gone.
    let settings = Settings::load(env_file).or_else(|error| {
        eprintln!("askback: {error:#}");
        Settings::load(None)
    })?;
    log::init(&settings);
    let run = async {
        let mut input = Vec::new();
        stdin().read_to_end(&mut input)?;
        hook::run(client, hooks, settings, &input, super::interrupt()?).await
    };
    if let Err(error) = run.await {
        eprintln!("askback: {error}");
    }
    Ok(ExitCode::SUCCESS)
}
