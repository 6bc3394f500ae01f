//! One client's side of asking: its questions, from the call until the ending has been passed on.

mod call;
mod connect;
mod line;
mod listeners;
mod natively;
mod present;
mod worker;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::{OnceCell, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use self::call::Call;
use self::call::{Asking, Progress};
use self::connect::Connector;
use self::line::Line;
pub use self::listeners::News;
use crate::attachments;
use crate::cleaner::Cleaner;
use crate::fingerprints::Fingerprints;
use crate::question::{Ending, Origin, Question, Request};
use crate::settings::Settings;
use crate::store::{self, Store};
use crate::system::Session;
use crate::token::Token;

/// How many questions may wait behind the first.
const MOST_WAITING: usize = 100;

/// Endings that were passed on can be asked for again, and others wait for `await_feedback`.
const COLLECTED_ENDINGS: usize = 20;
const ENDED_BYTES: usize = 64 << 20;

const SWEEP_EVERY: Duration = Duration::from_secs(3600);

/// Asks through the client's own interface, given why no window opened. Dropping it takes the form back.
pub type Form = Box<dyn FnOnce(Arc<Question>, String) -> BoxFuture<'static, Ending> + Send>;

pub struct Asker {
    pub settings: Settings,
    pub cleaner: Arc<Cleaner>,
    /// In order of arrival.
    askings: Mutex<Vec<Arc<Asking>>>,
    line: Line,
    session: Arc<OnceCell<Session>>,
    /// Native dialogs and forms are shown one at a time.
    turn: tokio::sync::Mutex<()>,
    /// For native dialogs, which have no inbox.
    store: std::sync::OnceLock<Store>,
    stopping: CancellationToken,
    tasks: TaskTracker,
}

#[derive(Debug, thiserror::Error)]
#[error("{MOST_WAITING} questions are already waiting for the user, which is the limit.")]
pub struct Full;

impl Asker {
    /// Starts no inbox and opens nothing.
    pub fn new(settings: Settings) -> Arc<Asker> {
        tokio::spawn(sweep_regularly());
        let cleaner = Arc::new(Cleaner::new(settings.model.clone()));
        let session = Arc::<OnceCell<Session>>::default();
        let connector = Connector::new(settings.dialog.clone(), session.clone());
        Arc::new(Asker {
            line: Line::open(connector, cleaner.clone()),
            askings: Mutex::default(),
            turn: Default::default(),
            store: Default::default(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            session,
            cleaner,
            settings,
        })
    }

    /// `request` with this asker's settings.
    pub fn question(&self, request: Request, client: &str) -> Question {
        Question {
            origin: Origin::here(client, request.project.as_deref()),
            request,
            timeout: self.settings.dialog.timeout,
            defaults: self.settings.dialog.defaults(),
            can_tidy: self.settings.model.is_configured(),
            takes_pictures: true,
            has_terminal: false,
            keys: Fingerprints::of(&self.settings.model.own_secrets()),
        }
    }

    /// Takes its place before returning, so that calls keep their order of arrival.
    pub fn ask(
        self: &Arc<Asker>,
        question: Arc<Question>,
        form: Option<Form>,
    ) -> Result<Call, Full> {
        let mut askings = self.askings();
        if askings.iter().filter(|asking| asking.ending().is_none()).count() > MOST_WAITING {
            return Err(Full);
        }
        let asking = Arc::new(Asking {
            ticket: Token::random().to_string(),
            question,
            progress: watch::Sender::new(Progress::Queued),
            withdrawn: CancellationToken::new(),
            receipt: Mutex::default(),
            is_collected: Default::default(),
        });
        askings.push(asking.clone());
        self.tasks.spawn(self.clone().see_through(asking.clone(), form));
        Ok(Call(asking))
    }

    /// Waits again for a question that an earlier call left open.
    pub fn resume(&self, ticket: &str) -> Option<Call> {
        self.askings().iter().find(|asking| asking.ticket == ticket).cloned().map(Call)
    }

    /// Opens the window for its own sake, and tells what becomes of it.
    pub fn visit(&self) -> line::Listener {
        self.line.visit(self.settings.dialog.defaults())
    }

    /// Ends every question. Answers can still be delivered.
    pub fn stop(&self) {
        self.line.stop_withdrawing();
        self.stopping.cancel();
    }

    /// Resolves when the inbox and the store have everything that they are to get.
    pub async fn close(&self) {
        self.stop();
        self.tasks.close();
        self.tasks.wait().await;
        self.line.close().await;
        if let Some(store) = self.store.get() {
            store.run(|_| ()).await;
        }
    }

    fn askings(&self) -> MutexGuard<'_, Vec<Arc<Asking>>> {
        self.askings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn see_through(self: Arc<Asker>, asking: Arc<Asking>, form: Option<Form>) {
        let ending = tokio::select! {
            biased;
            () = self.stopping.cancelled() => Ending::Stopped,
            () = asking.withdrawn.cancelled() => Ending::Withdrawn,
            ending = self.present(&asking, form) => ending,
        };
        tracing::debug!("a question has ended");
        asking.progress.send_replace(Progress::Ended(ending));
        self.forget();
    }

    /// The oldest endings go first. The inbox keeps an answer that goes, as never delivered.
    fn forget(&self) {
        let mut askings = self.askings();
        let (mut collected, mut uncollected, mut bytes) = (0, 0, 0);
        for index in (0..askings.len()).rev() {
            let asking = &askings[index];
            let Some(ending) = asking.ending() else { continue };
            let size = asking.question.request.bytes() + ending.answer().map_or(0, |it| it.bytes());
            let is_kept = if asking.is_collected() {
                collected += 1;
                collected <= COLLECTED_ENDINGS && bytes + size <= ENDED_BYTES / 8
            } else {
                uncollected += 1;
                uncollected <= MOST_WAITING && bytes + size <= ENDED_BYTES
            };
            if is_kept {
                bytes += size;
            } else {
                askings.remove(index);
            }
        }
    }
}

/// Clears the old files of every askback process, now and for as long as this one runs.
async fn sweep_regularly() {
    loop {
        let sweep = || {
            attachments::sweep_now();
            store::sweep();
        };
        _ = tokio::task::spawn_blocking(sweep).await;
        tokio::time::sleep(SWEEP_EVERY).await;
    }
}
