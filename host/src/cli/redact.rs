//! `askback redact`: a text with its secrets masked.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::input::Input;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The text; standard input if there is none
    file: Option<PathBuf>,
}

pub fn run(args: Args, settings: &Settings) -> anyhow::Result<ExitCode> {
    let input = Input::read(args.file.as_deref())?;
    let text = input.text()?;
    // Such a file is valid UTF-8 too, and would be printed with every secret in it.
    anyhow::ensure!(
        !text.bytes().take(2).any(|byte| byte == 0),
        "the input is binary, or UTF-16 without a byte order mark; save it as UTF-8"
    );
    let findings = askback_redact::find_with(&text, &settings.model.known_secrets());
    let bom = Some("\u{feff}").filter(|bom| input.bytes.starts_with(bom.as_bytes()));
    let mut stdout = BufWriter::new(std::io::stdout().lock());
    for piece in bom.into_iter().chain(askback_redact::masked_pieces(&text, &findings)) {
        stdout.write_all(piece.as_bytes())?;
    }
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}
