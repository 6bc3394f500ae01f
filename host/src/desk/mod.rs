//! Runs the inbox against the clock, and carries out its effects.

mod askers;
mod rendering;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use askback_wire::{Kept, ToPage};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

pub use self::rendering::Renderings;
use crate::browser::{LaunchError, Launcher};
use crate::inbox::{ConnectionId, Effect, Entry, Event, Inbox, Opener};
use crate::link::ToAsker;
use crate::settings::BrowserChoice;
use crate::store::{Store, Subject};
use crate::system::{Session, notification};
use crate::token::Token;
use crate::words::Vocabulary;
use crate::{browser, preferences, sandbox};

pub struct Desk {
    inbox: Mutex<Inbox>,
    changes: watch::Sender<()>,
    pub store: Store,
    pub renderings: Renderings,
    /// askback picked the browser, which therefore runs as this user.
    pub has_own_browser: bool,
    launcher: Result<Option<Launcher>, LaunchError>,
    session: Session,
    /// What was wrong at the start, for each asker's log.
    warning: Option<String>,
    askers: Mailboxes<ToAsker>,
    pub pages: Mailboxes<ToPage>,
    tidying: askers::TidyJobs,
}

pub struct Setup {
    pub browser: BrowserChoice,
    pub session: Session,
    pub port: u16,
    pub store: Store,
    pub resume: Option<Token>,
    pub warning: Option<String>,
}

impl Desk {
    pub fn open(Setup { browser, session, port, store, resume, warning }: Setup) -> Arc<Desk> {
        let launcher = browser::find(&browser, session.clone());
        let opener = Opener {
            address: format!("http://127.0.0.1:{port}"),
            browser: match &launcher {
                Ok(launcher) => launcher.as_ref().map(Launcher::to_string),
                // The cause is told when a window is needed.
                Err(_) => Some(String::new()),
            },
            is_chosen: browser != BrowserChoice::Found,
        };
        let desk = Arc::new(Desk {
            has_own_browser: !opener.is_chosen,
            inbox: Mutex::new(Inbox::new(opener, resume, Instant::now())),
            changes: watch::Sender::new(()),
            renderings: Renderings::default(),
            askers: Mailboxes::default(),
            pages: Mailboxes::default(),
            tidying: Default::default(),
            store,
            launcher,
            session,
            warning,
        });
        tokio::spawn(desk.clone().ring_alarms());
        desk
    }

    pub fn read<T>(&self, read: impl FnOnce(&Inbox) -> T) -> T {
        read(&locked(&self.inbox))
    }

    /// Marks a change after each event.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn apply(self: &Arc<Desk>, event: Event) {
        let effects = locked(&self.inbox).apply(event, Instant::now());
        for effect in effects {
            self.perform(effect);
        }
        self.changes.send_replace(());
    }

    pub fn subject(&self, id: &str) -> Option<Subject> {
        self.read(|inbox| Some(inbox.entry(id)?.subject.clone()))
    }

    /// A question's draft, and an earlier one to offer, as of every change so far.
    pub fn kept(&self, subject: Subject) -> impl Future<Output = Kept> + use<> {
        let live = self.read(|inbox| inbox.ids(Entry::is_live));
        self.store.run(move |shelf| shelf.kept(&subject, &live))
    }

    fn perform(self: &Arc<Desk>, effect: Effect) {
        let desk = self.clone();
        match effect {
            Effect::Tell(connection, message) => self.askers.post(connection, message),
            Effect::Push(connection, message) => self.pages.post(connection, message),
            Effect::Drop(connection) => self.pages.close(connection),
            Effect::PushKept(connection, id) => {
                let Some(kept) = self.subject(&id).map(|subject| self.kept(subject)) else {
                    return;
                };
                tokio::spawn(async move {
                    desk.pages.post(connection, ToPage::Kept { id, kept: kept.await.into() })
                });
            }
            Effect::PushStored(connection, number) => {
                drop(self.store.run(move |_| desk.pages.post(connection, ToPage::Stored(number))));
            }
            Effect::Store(change) => {
                let stored = self.store.change(change);
                tokio::spawn(async move {
                    if stored.await.is_err() {
                        desk.pages.post_to_all(&ToPage::NotStored);
                    }
                });
            }
            Effect::FindTitle(subject) => {
                tokio::spawn(async move {
                    let title = sandbox::title(&subject.question.request.message).await;
                    desk.apply(Event::Titled { id: subject.id, title });
                });
            }
            Effect::Launch { token, link } => _ = tokio::spawn(desk.launch(token, link)),
            Effect::Notify(id) => _ = tokio::spawn(async move { desk.notify(&id).await }),
        }
    }

    async fn launch(self: Arc<Desk>, token: Token, link: String) {
        // The first message is rendered while the browser starts, and held until it has been shown.
        let first = self.read(|inbox| inbox.ids(Entry::is_open)).into_iter().next();
        if let Some(subject) = first.and_then(|id| self.subject(&id)) {
            tokio::spawn(self.clone().render_ahead(subject));
        }
        let cause = match &self.launcher {
            Ok(Some(launcher)) => match launcher.launch(&link, preferences::load().window).await {
                Ok(()) => return,
                Err(error) => error.to_string(),
            },
            Ok(None) => return,
            Err(error) => error.to_string(),
        };
        self.apply(Event::LaunchFailed { link: token, cause });
    }

    async fn render_ahead(self: Arc<Desk>, subject: Subject) {
        let rendering = self.renderings.of(&subject.question.request.message);
        let mut changes = self.changes();
        let has_ended = async {
            while self.read(|inbox| inbox.entry(&subject.id).is_some_and(Entry::is_open)) {
                _ = changes.changed().await;
            }
        };
        let hold = async {
            tokio::join!(rendering.colours(), rendering.diagrams());
            std::future::pending().await
        };
        tokio::select! {
            () = has_ended => {}
            () = hold => {}
        }
    }

    /// The message stays out of it: notifications are logged, and shown on lock screens.
    async fn notify(&self, id: &str) {
        let Some(Subject { question, .. }) = self.subject(id) else { return };
        let words = Vocabulary::of(preferences::language(question.defaults));
        notification::show(&self.session, words.waiting, &question.origin.names().join(" · "))
            .await;
    }

    async fn ring_alarms(self: Arc<Desk>) {
        let mut changes = self.changes();
        loop {
            let alarm = self.read(Inbox::alarm);
            tokio::select! {
                _ = changes.changed() => {}
                () = sleep_until(alarm.unwrap_or_else(Instant::now)), if alarm.is_some() => {
                    self.apply(Event::Alarm);
                }
            }
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What waits to be written to each connection.
pub struct Mailboxes<T>(Mutex<HashMap<ConnectionId, UnboundedSender<T>>>);

impl<T> Default for Mailboxes<T> {
    fn default() -> Self {
        Mailboxes(Mutex::default())
    }
}

impl<T> Mailboxes<T> {
    pub fn open(&self) -> (ConnectionId, UnboundedReceiver<T>) {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let connection = NEXT.fetch_add(1, Ordering::Relaxed);
        let (sender, receiver) = unbounded_channel();
        locked(&self.0).insert(connection, sender);
        (connection, receiver)
    }

    pub fn close(&self, connection: ConnectionId) {
        locked(&self.0).remove(&connection);
    }

    fn post(&self, connection: ConnectionId, message: T) {
        if let Some(mailbox) = locked(&self.0).get(&connection) {
            _ = mailbox.send(message);
        }
    }

    fn post_to_all(&self, message: &T)
    where
        T: Clone,
    {
        for mailbox in locked(&self.0).values() {
            _ = mailbox.send(message.clone());
        }
    }
}
