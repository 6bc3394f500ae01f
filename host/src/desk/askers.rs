//! The inbox's end of an asker's connection. An asker can name no question but its own.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::{Desk, locked};
use crate::inbox::{AskerId, ConnectionId, Event};
use crate::link::{self, FromAsker, Pipe, ToAsker};
use crate::question::Ending;
use crate::store::Subject;
use crate::token::digest;

const GREETING_LIMIT: Duration = Duration::from_secs(10);
const NAME_BYTES: usize = 64;

/// The drafts that askers' models are tidying.
#[derive(Default)]
pub struct TidyJobs {
    next: AtomicU64,
    jobs: Mutex<HashMap<(ConnectionId, u64), oneshot::Sender<TidyResult>>>,
}

/// The tidied text, or why there is none.
type TidyResult = Result<String, String>;

impl Desk {
    pub async fn serve_asker(self: Arc<Desk>, pipe: Box<dyn Pipe>, is_guest: bool) {
        let (mut outgoing, mut incoming) = link::open(pipe, link::QUESTION_BYTES);
        let Ok(Some(FromAsker::Hello { version, key })) =
            timeout(GREETING_LIMIT, incoming.next()).await
        else {
            return;
        };
        let welcomed = outgoing.send(ToAsker::Welcome { version: link::VERSION }).await;
        if welcomed.is_err() || version != link::VERSION || key.len() > NAME_BYTES {
            return;
        }
        let (connection, mut mailbox) = self.askers.open();
        let asker = AskerId { connection, key, is_guest };
        if !is_guest && let Some(warning) = self.warning.clone() {
            self.askers.post(connection, ToAsker::Warning(warning));
        }
        let write = async {
            while let Some(message) = mailbox.recv().await
                && outgoing.send(message).await.is_ok()
            {}
            // What the asker said before it went is still to be read.
            std::future::pending().await
        };
        let read = async {
            while let Some(message) = incoming.next().await {
                self.hear(&asker, message);
            }
        };
        tokio::select! {
            () = read => {}
            () = write => {}
        }
        self.askers.close(connection);
        locked(&self.tidying.jobs).retain(|(of, _), _| *of != connection);
        self.apply(Event::AskerLeft(connection));
    }

    fn hear(self: &Arc<Desk>, asker: &AskerId, message: FromAsker) {
        let id = |ticket: &str| digest([&asker.key, ticket]);
        let connection = asker.connection;
        match message {
            FromAsker::Ask { ticket, mut question } => {
                if !question.is_within_limits() || ticket.len() > NAME_BYTES {
                    let ending =
                        Ending::Failed("the question is past the inbox's limits.".to_owned());
                    self.askers.post(connection, ToAsker::Ended { ticket, ending });
                    return;
                }
                // An asker says how its question should look, and has no say in anything else.
                let askback_wire::Preferences { language, theme, .. } = question.defaults;
                question.defaults =
                    askback_wire::Preferences { language, theme, ..Default::default() };
                let subject = Subject::new(id(&ticket), question.into());
                self.apply(Event::Asked { asker: asker.clone(), ticket, subject });
            }
            FromAsker::Resume { ticket, time_left } => {
                self.apply(Event::Resumed { id: id(&ticket), time_left })
            }
            FromAsker::Withdraw(ticket) => self.apply(Event::Withdrawn(id(&ticket))),
            FromAsker::Delivered(ticket) => self.apply(Event::Delivered(id(&ticket))),
            FromAsker::Refuse { ticket, reason } => {
                self.apply(Event::Refused { id: id(&ticket), reason })
            }
            FromAsker::Visit { defaults } if !asker.is_guest => {
                self.apply(Event::Visited { connection, defaults })
            }
            FromAsker::Tidied { job, result } => {
                if let Some(waiting) = locked(&self.tidying.jobs).remove(&(connection, job)) {
                    _ = waiting.send(result);
                }
            }
            FromAsker::Hello { .. } | FromAsker::Visit { .. } => {}
        }
    }

    /// Has a question's asker tidy `text`. Dropping the future stops its request to the model.
    pub async fn tidy(&self, id: &str, text: String) -> TidyResult {
        let gone = || "The agent that asked has gone, and with it the model.".to_owned();
        let connection = self.read(|inbox| inbox.connection_of(id)).ok_or_else(gone)?;
        let job = TidyJob {
            desk: self,
            connection,
            job: self.tidying.next.fetch_add(1, Ordering::Relaxed),
        };
        let (waiting, result) = oneshot::channel();
        locked(&self.tidying.jobs).insert((connection, job.job), waiting);
        self.askers.post(connection, ToAsker::Tidy { job: job.job, text });
        result.await.map_err(|_| gone())?
    }
}

struct TidyJob<'a> {
    desk: &'a Desk,
    connection: ConnectionId,
    job: u64,
}

impl Drop for TidyJob<'_> {
    fn drop(&mut self) {
        let TidyJob { desk, connection, job } = *self;
        if locked(&desk.tidying.jobs).remove(&(connection, job)).is_some() {
            desk.askers.post(connection, ToAsker::StopTidying { job });
        }
    }
}
