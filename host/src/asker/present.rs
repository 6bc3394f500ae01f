//! Brings a question to the person: through the inbox, in a native dialog or in the client's form.

use std::sync::Arc;

use tokio::time::timeout;

use super::call::{Asking, Progress};
use super::listeners::News;
use super::{Asker, Form};
use crate::question::{Answer, Ending};
use crate::settings::Ui;
use crate::system::Session;
use crate::{attachments, log, native};

const NO_FORMS: &str = "FEEDBACK_UI is `client`, which needs a client that shows forms (MCP \
    elicitation). Set FEEDBACK_UI to `browser` or `native`.";

impl Asker {
    /// Dropping the future takes the question back.
    pub(super) async fn present(self: &Arc<Asker>, asking: &Asking, form: Option<Form>) -> Ending {
        let native =
            async || native::find(self.session.get_or_init(Session::current).await.clone());
        let ending = match self.settings.dialog.ui {
            Ui::Browser => self.through_inbox(asking).await,
            Ui::Native => match native().await {
                Ok(native) => self.natively(asking, native).await,
                Err(error) => Ending::Failed(error.to_string()),
            },
            Ui::Auto => match native().await {
                Ok(native) => self.natively(asking, native).await,
                Err(_) => self.through_inbox(asking).await,
            },
            Ui::Client => Ending::Failed(NO_FORMS.to_owned()),
        };
        let (Ending::Failed(cause), Some(form)) = (&ending, form) else { return ending };
        let _turn = self.turn.lock().await;
        asking.progress.send_replace(Progress::Waiting);
        let filled = form(asking.question.clone(), cause.clone());
        timeout(asking.question.timeout, filled).await.unwrap_or(Ending::TimedOut)
    }

    async fn through_inbox(&self, asking: &Asking) -> Ending {
        let mut listener = self.line.ask(asking.ticket.clone(), asking.question.clone());
        let (has_terminal, mut has_printed) = (asking.question.has_terminal, false);
        loop {
            let progress = match listener.next().await {
                News::Started => Progress::Waiting,
                News::Reached if has_terminal && !has_printed => {
                    eprintln!("To answer, go to askback's window.");
                    Progress::Waiting
                }
                News::Reached => Progress::Waiting,
                News::Address(link) if has_terminal => {
                    eprintln!("To answer, open {link}");
                    has_printed = true;
                    Progress::Waiting
                }
                News::Address(link) => {
                    log::link(&link);
                    Progress::At(link)
                }
                News::Ended(Ending::Answered(answer)) => match with_saved_files(answer).await {
                    Ok(answer) => {
                        asking.on_delivery(move || listener.delivered());
                        return Ending::Answered(answer);
                    }
                    Err(error) => {
                        listener.refuse(format!("The files could not be saved: {error}"));
                        continue;
                    }
                },
                News::Ended(ending) => return ending,
            };
            asking.progress.send_replace(progress);
        }
    }
}

/// The agent reads them here, which may not be where the inbox is.
async fn with_saved_files(answer: Arc<Answer>) -> std::io::Result<Arc<Answer>> {
    if answer.files.is_empty() {
        return Ok(answer);
    }
    let mut answer = Arc::unwrap_or_clone(answer);
    let files = std::mem::take(&mut answer.files);
    answer.attachments = tokio::task::spawn_blocking(|| attachments::save(files)).await??;
    Ok(answer.into())
}
