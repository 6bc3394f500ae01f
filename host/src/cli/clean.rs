//! `askback clean`: the cleaner's object for one prompt.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::cleaner::{Cleaner, Mode, Request};
use crate::input;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The prompt; standard input if there is none
    file: Option<PathBuf>,
    /// Who the prompt is for
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// From 0 to 2
    #[arg(long, default_value_t = 0.0)]
    temperature: f64,
}

pub async fn run(args: Args, settings: Settings) -> anyhow::Result<ExitCode> {
    let Args { file, mode, temperature } = args;
    let request = Request { mode, temperature, ..Request::new(input::read(file.as_deref())?) };
    let cleaned = Cleaner::new(settings.model).clean(request).await?;
    writeln!(std::io::stdout(), "{}", serde_json::to_string(&cleaned)?)?;
    Ok(ExitCode::SUCCESS)
}
