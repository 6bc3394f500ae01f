//! `askback ask`: one question from a script or a terminal.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Map, json};

use crate::asker::Asker;
use crate::attachments;
use crate::question::report::{Recipient, Report};
use crate::question::{Ending, Question, Request};
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The Markdown message [default: standard input]
    file: Option<PathBuf>,
    /// Offer a choice; repeat it for each one
    #[arg(long = "option", value_name = "LABEL", allow_hyphen_values = true)]
    options: Vec<String>,
}

pub async fn run(args: Args, settings: Settings) -> anyhow::Result<ExitCode> {
    let message = crate::input::read(args.file.as_deref())?;
    let arguments = [("message", json!(message)), ("options", json!(args.options))];
    let request = Request::from_arguments(Map::from_iter(arguments.map(|(k, v)| (k.into(), v))))?;

    let interrupt = super::interrupt()?;
    let asker = Asker::new(settings);
    let question = Question { has_terminal: true, ..asker.question(request, "") };
    let call = asker.ask(question.into(), None)?;
    let ending = tokio::select! {
        biased;
        ending = call.ending() => ending,
        () = interrupt => Ending::Stopped,
    };
    let questions = &call.question().request.questions;
    let report = Report::ended(&ending, questions, Recipient::USUAL, attachments::save_reply);
    let printed = writeln!(std::io::stdout(), "{}", report.object);
    if printed.is_ok() && !matches!(ending, Ending::Stopped) {
        call.delivered();
    }
    asker.close().await;
    printed?;
    Ok(ExitCode::from(match ending {
        Ending::Answered(_) => 0,
        Ending::Cancelled => 1,
        Ending::Failed(_) | Ending::Withdrawn | Ending::Stopped => 2,
        Ending::TimedOut => 3,
    }))
}
