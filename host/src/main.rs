//! The `askback` binary. It alone prints a fatal error.

use std::process::ExitCode;
use std::time::Duration;

use askback::cli::{self, Cli};
use clap::Parser;

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("askback: {error:#}");
        ExitCode::from(2)
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    // One thread polls tasks in the order they were spawned, which keeps calls in order of arrival.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(cli::run(cli));
    // Dropping the tasks ends native dialogs and guests. Nothing that blocks is worth waiting for.
    runtime.shutdown_timeout(Duration::from_millis(100));
    result
}
