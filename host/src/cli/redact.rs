//! `askback redact`: a text with its secrets masked.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::input;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The text; standard input if there is none
    file: Option<PathBuf>,
}

pub fn run(args: Args, settings: &Settings) -> anyhow::Result<ExitCode> {
    let (bom, text) = input::read_with_bom(args.file.as_deref())?;
    // Such a file is valid UTF-8 too, and would be printed with every secret in it.
    anyhow::ensure!(
        !text.bytes().take(2).any(|byte| byte == 0),
        "the input is binary, or UTF-16 without a byte order mark; save it as UTF-8"
    );
    let masked = askback_redact::redact(&text, &settings.model.known_secrets());
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(bom.as_bytes())?;
    stdout.write_all(masked.as_bytes())?;
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}
