//! Starts an inbox: as a process of its own that askers share, or inside one asker.

use std::fs::{self, TryLockError};
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::net::TcpListener;
use tokio::time::{Instant, sleep, sleep_until};

use crate::desk::{Desk, Setup};
use crate::inbox::Inbox;
use crate::link::Pipe;
use crate::link::address::Address;
use crate::link::socket::Listener;
use crate::settings::{BrowserChoice, DialogSettings};
use crate::store::Store;
use crate::system::{self, Session, process};
use crate::token::Token;
use crate::web;

/// The hidden command that is the inbox's process.
pub const COMMAND: &str = "serve-inbox";

/// The one byte that it prints: it listens, or another has the lock. None means that it failed.
const LISTENING: u8 = b'1';
const TAKEN: u8 = b'2';

/// All that the inbox's process is told. It reads no settings, so it never holds a model's key.
#[derive(clap::Args)]
pub struct Args {
    folder: PathBuf,
    port: u16,
    browser: String,
}

/// Resolves when some inbox listens at `address`, or soon will.
pub async fn spawn(
    address: &Address,
    settings: &DialogSettings,
    session: &Session,
) -> io::Result<()> {
    let mut command = process::orphaned(std::env::current_exe()?);
    command.args([COMMAND, "--"]).arg(&address.0).arg(settings.port.to_string());
    command.arg(settings.browser.as_setting());
    // An endpoint's address can hold a password.
    command.env_remove("LLM_API_BASE");
    session.admit(&mut command);
    // It outlives this project, and shouldn't keep its folder busy. A command may be relative to it.
    if !matches!(settings.browser, BrowserChoice::Command(_)) {
        command.current_dir(&address.0);
    }
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut stdout = child.stdout.take().expect("it is piped");
    tokio::spawn(async move { child.wait().await });
    stdout.read_u8().await.map(drop)
}

/// Serves until the inbox has been idle for a while, or `interrupt` resolves.
pub async fn serve(
    Args { folder, port, browser }: Args,
    interrupt: impl Future<Output = ()>,
) -> io::Result<()> {
    let say = |byte| io::stdout().write_all(&[byte]).and_then(|()| io::stdout().flush());
    let address = Address(folder);
    let mut lock = system::private_file().truncate(false).open(address.lock())?;
    match lock.try_lock() {
        Ok(()) => lock.set_len(0).and_then(|()| write!(lock, "{}", std::process::id()))?,
        Err(TryLockError::WouldBlock) => return say(TAKEN),
        Err(TryLockError::Error(error)) => return Err(error),
    }

    let last_port = fs::read_to_string(address.port()).ok().and_then(|text| text.parse().ok());
    let (listener, warning) = bind(port, last_port).await?;
    let port = listener.local_addr()?.port();
    write(address.port(), &port.to_string())?;
    // An open page looks for its inbox only on its own port, and understands only its own build.
    let resume = fs::read_to_string(address.resume()).ok().filter(|_| last_port == Some(port));
    let resume = resume.and_then(|text| Token::parse(text.strip_prefix(web::BUILD)?));
    let (browser, session) = (BrowserChoice::from_setting(&browser), Session::inherited());
    let desk =
        Desk::open(Setup { browser, session, port, store: Store::shared(), resume, warning });
    web::serve(listener, desk.clone());

    system::make_private(&address.guest_socket().with_file_name(""))?;
    let sockets = [(address.socket(), false), (address.guest_socket(), true)];
    let mut accepting = tokio::task::JoinSet::new();
    for (path, is_guest) in &sockets {
        accepting.spawn(accept(Listener::bind(path)?, desk.clone(), *is_guest));
    }
    // The asker that started this may have gone already.
    _ = say(LISTENING);

    tokio::select! {
        () = keep_resume_secret_until_idle(&desk, &address) => {}
        () = interrupt => {}
    }
    // Whoever asks from now on finds no inbox, and starts the next.
    accepting.abort_all();
    for (path, _) in &sockets {
        _ = fs::remove_file(path);
    }
    desk.store.run(|_| ()).await;
    Ok(())
}

fn write(path: PathBuf, text: &str) -> io::Result<()> {
    system::private_file().truncate(true).open(path)?.write_all(text.as_bytes())
}

async fn accept(mut listener: Listener, desk: Arc<Desk>, is_guest: bool) {
    // Aborting this task ends every connection.
    let mut connections = tokio::task::JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok(pipe) => _ = connections.spawn(desk.clone().serve_asker(pipe, is_guest)),
                // Out of descriptors.
                Err(_) => sleep(Duration::from_millis(100)).await,
            },
            Some(_) = connections.join_next() => {}
        }
    }
}

async fn keep_resume_secret_until_idle(desk: &Desk, address: &Address) {
    let (mut changes, mut kept) = (desk.changes(), None);
    loop {
        let secret = desk.read(|inbox| inbox.windows.resume_secret().map(Token::to_string));
        if kept.as_ref() != Some(&secret) {
            // Without the file, a window that outlives this process is merely replaced.
            _ = match &secret {
                Some(secret) => write(address.resume(), &format!("{}{secret}", web::BUILD)),
                None => fs::remove_file(address.resume()),
            };
            kept = Some(secret);
        }
        let exit = desk.read(Inbox::exit_time);
        tokio::select! {
            biased;
            _ = changes.changed() => {}
            () = sleep_until(exit.unwrap_or_else(Instant::now)), if exit.is_some() => return,
        }
    }
}

/// The same inbox, for one asker that can't or won't share.
pub struct OwnInbox {
    desk: Arc<Desk>,
}

impl OwnInbox {
    pub async fn start(
        settings: &DialogSettings,
        session: Session,
        store: Store,
    ) -> io::Result<OwnInbox> {
        let (listener, warning) = bind(settings.port, None).await?;
        let (browser, port) = (settings.browser.clone(), listener.local_addr()?.port());
        let desk = Desk::open(Setup { browser, session, port, store, resume: None, warning });
        web::serve(listener, desk.clone());
        Ok(OwnInbox { desk })
    }

    pub fn connect(&self) -> Box<dyn Pipe> {
        let (near, far) = tokio::io::duplex(1 << 20);
        tokio::spawn(self.desk.clone().serve_asker(Box::new(far), false));
        Box::new(near)
    }

    /// Gives an open page the moment that it needs to hear how its question ended.
    pub async fn finish(&self) {
        sleep(Duration::from_millis(50)).await;
        self.desk.store.run(|_| ()).await;
    }
}

/// The `chosen` port unless that is 0, else the `last` one, else a free one.
async fn bind(chosen: u16, last: Option<u16>) -> io::Result<(TcpListener, Option<String>)> {
    let wanted = if chosen == 0 { last.unwrap_or(0) } else { chosen };
    if let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)).await {
        return Ok((listener, None));
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let port = listener.local_addr()?.port();
    let warning =
        (chosen != 0).then(|| format!("FEEDBACK_PORT is in use, so port {port} was taken"));
    Ok((listener, warning))
}
