//! Finds the inbox: the shared one, which it starts if need be, a named one, or this process's own.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::sync::OnceCell;
use tokio::time::{sleep, timeout};

use crate::daemon::{self, OwnInbox};
use crate::link::address::Address;
use crate::link::{self, FromAsker, Incoming, Outgoing, Pipe, ToAsker, socket};
use crate::settings::{DialogSettings, InboxChoice};
use crate::store::Store;
use crate::system::Session;
use crate::token::Token;

/// An inbox that takes longer to start or to greet is stuck.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Connection {
    pub outgoing: Outgoing<FromAsker>,
    pub incoming: Incoming<ToAsker>,
    /// Where others can reach the same inbox.
    pub guest_socket: Option<PathBuf>,
}

pub struct Connector {
    settings: DialogSettings,
    session: Arc<OnceCell<Session>>,
    key: Token,
    own: Option<OwnInbox>,
}

impl Connector {
    pub fn new(settings: DialogSettings, session: Arc<OnceCell<Session>>) -> Connector {
        Connector { settings, session, key: Token::random(), own: None }
    }

    /// The error says what happened and what to do. `may_share` is false once sharing has proved useless.
    pub async fn connect(&mut self, may_share: bool) -> Result<Connection, String> {
        if let InboxChoice::At(path) = &self.settings.inbox {
            return self.greet_at(path).await.map_err(|error| {
                format!(
                    "the inbox that FEEDBACK_INBOX names can't be reached ({error}). Run `askback \
                     inbox` where the user sits, and forward the socket that it prints."
                )
            });
        }
        let session = self.session.get_or_init(Session::current).await.clone();
        let is_shared = self.settings.inbox == InboxChoice::Shared;
        if is_shared && may_share && self.own.is_none() {
            let shared = timeout(PATIENCE, self.shared(&session)).await;
            match shared.unwrap_or_else(|late| Err(late.into())) {
                Ok(connection) => return Ok(connection),
                Err(error) => {
                    tracing::warn!(%error, "the inbox can't be shared, so this process keeps its own")
                }
            }
        }
        let own = match &self.own {
            Some(own) => own,
            None => {
                let store = if is_shared { Store::shared() } else { Store::in_memory() };
                let own = OwnInbox::start(&self.settings, session, store).await;
                self.own.insert(
                    own.map_err(|error| format!("no port on 127.0.0.1 could be opened: {error}"))?,
                )
            }
        };
        let pipe = own.connect();
        self.greet(pipe).await.map_err(|error| error.to_string())
    }

    pub async fn finish(&self) {
        if let Some(own) = &self.own {
            own.finish().await;
        }
    }

    async fn shared(&self, session: &Session) -> io::Result<Connection> {
        let address = Address::of(&self.settings, session)?;
        let mut pause = Duration::ZERO;
        loop {
            if let Ok(connection) = self.greet_at(&address.socket()).await {
                return Ok(Connection { guest_socket: Some(address.guest_socket()), ..connection });
            }
            // Another inbox may hold the lock while it starts or exits.
            if !pause.is_zero() {
                sleep(pause).await;
            }
            pause = (pause * 2).clamp(Duration::from_millis(5), Duration::from_millis(500));
            daemon::spawn(&address, &self.settings, session).await?;
        }
    }

    async fn greet_at(&self, path: &Path) -> io::Result<Connection> {
        timeout(PATIENCE, async { self.greet(socket::connect(path).await?).await }).await?
    }

    async fn greet(&self, pipe: Box<dyn Pipe>) -> io::Result<Connection> {
        let (mut outgoing, mut incoming) = link::open(pipe, link::REPLY_BYTES);
        outgoing
            .send(FromAsker::Hello { version: link::VERSION, key: self.key.to_string() })
            .await?;
        match incoming.next().await {
            Some(ToAsker::Welcome { version: link::VERSION }) => {
                Ok(Connection { outgoing, incoming, guest_socket: None })
            }
            Some(_) => {
                Err(io::Error::other("it is another version of askback; use one on both sides"))
            }
            None => Err(io::Error::other("no inbox answers there")),
        }
    }
}
