//! `askback inbox`: the window for its own sake, and a socket for askers elsewhere.

use std::io::Write;
use std::process::ExitCode;

use crate::asker::{Asker, News};
use crate::question::Ending;
use crate::settings::{InboxChoice, Settings};

pub async fn run(settings: Settings) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(
        !matches!(settings.dialog.inbox, InboxChoice::At(_)),
        "FEEDBACK_INBOX names an inbox elsewhere, whose window only its own machine can open. \
         Run `askback inbox` there, or unset the variable"
    );
    let interrupt = super::interrupt()?;
    let asker = Asker::new(settings);
    let visit = async {
        let mut visit = asker.visit();
        match visit.guest_socket().await {
            Some(path) => writeln!(std::io::stdout(), "{}", path.display())?,
            None => eprintln!("This inbox is not shared, so it has no socket for others."),
        }
        loop {
            match visit.next().await {
                News::Address(link) => eprintln!("If no window opens, open {link}"),
                News::Reached => {
                    eprintln!("The inbox is open. Close its window or press Ctrl+C to stop.")
                }
                News::Ended(Ending::Failed(cause)) => anyhow::bail!(cause),
                News::Ended(_) => return Ok(()),
                News::Started => {}
            }
        }
    };
    let result = tokio::select! {
        result = visit => result,
        () = interrupt => Ok(()),
    };
    asker.close().await;
    result.map(|()| ExitCode::SUCCESS)
}
