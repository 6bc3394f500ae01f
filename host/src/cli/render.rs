//! `askback render`: prints what a dialog would show.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::{input, sandbox};

#[derive(clap::Args)]
pub struct Args {
    /// Print plain text, as native dialogs show it, instead of HTML
    #[arg(long)]
    plain: bool,
    /// A Markdown file; without one, standard input
    file: Option<PathBuf>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let message = input::read(args.file.as_deref())?.into();
    let output = if args.plain {
        sandbox::plain(message).await
    } else {
        let mut document = sandbox::html(message, sandbox::Reader::Script).await.document;
        document.patch(&sandbox::diagrams(&document).await);
        document.html_with(&sandbox::colours(&document).await)
    };
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(output.as_bytes())?;
    if !output.ends_with('\n') {
        stdout.write_all(b"\n")?;
    }
    Ok(ExitCode::SUCCESS)
}
