//! Keeps an asker's line up. If it breaks, it is made again and the questions are asked again.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, sleep, sleep_until};

use super::connect::{Connection, Connector};
use super::listeners::{Listeners, News, Opening};
use crate::cleaner::Cleaner;
use crate::link::{FromAsker, Ticket, ToAsker};
use crate::question::Ending;

const RETRY_EVERY: Duration = Duration::from_millis(500);

/// So many connections in a row that each last under a second mean an inbox that keeps crashing.
const MOST_CRASHES: u32 = 10;

pub enum Order {
    Listen(Opening, UnboundedSender<News>),
    Delivered(Ticket),
    Refuse(Ticket, String),
    /// With no ticket, it ends a visit.
    Withdraw(Option<Ticket>),
    GuestSocket(oneshot::Sender<Option<PathBuf>>),
    Close(oneshot::Sender<()>),
}

struct Worker {
    connector: Connector,
    cleaner: Arc<Cleaner>,
    orders: UnboundedReceiver<Order>,
    listeners: Listeners,
    outbox: VecDeque<FromAsker>,
    closed: Option<oneshot::Sender<()>>,
    socket_wanted: Option<oneshot::Sender<Option<PathBuf>>>,
}

pub async fn run(connector: Connector, cleaner: Arc<Cleaner>, orders: UnboundedReceiver<Order>) {
    let worker = Worker {
        connector,
        cleaner,
        orders,
        listeners: Listeners::default(),
        outbox: VecDeque::new(),
        closed: None,
        socket_wanted: None,
    };
    worker.run().await;
}

impl Worker {
    async fn run(mut self) {
        let (mut has_broken, mut crashes) = (false, 0);
        loop {
            while let Ok(order) = self.orders.try_recv() {
                self.take(order);
            }
            // Of what was never sent, only a delivery means anything to a new connection.
            self.outbox.retain(|message| matches!(message, FromAsker::Delivered(_)));
            if self.outbox.is_empty() && self.closed.is_some() {
                break;
            }
            if self.outbox.is_empty() && !self.listeners.has_open() {
                (has_broken, crashes) = (false, 0);
                let Some(order) = self.orders.recv().await else { break };
                self.take(order);
                continue;
            }
            match self.connector.connect(crashes < MOST_CRASHES).await {
                Ok(connection) => {
                    let connected_at = Instant::now();
                    self.converse(connection).await;
                    has_broken = true;
                    let has_crashed = connected_at.elapsed() < Duration::from_secs(1);
                    crashes = if has_crashed { crashes + 1 } else { 0 };
                    if crashes > MOST_CRASHES {
                        sleep(RETRY_EVERY).await;
                    }
                }
                // A tunnel that drops may come back, and meanwhile nobody has ended anything.
                Err(cause) if has_broken && self.listeners.overdue_at().is_some() => {
                    self.listeners.end_overdue(Some(&cause));
                    sleep(RETRY_EVERY).await;
                }
                Err(cause) => {
                    self.outbox.clear();
                    self.socket_wanted = None;
                    self.listeners.fail_open(&cause);
                }
            }
        }
        self.connector.finish().await;
    }

    /// Resolves when the connection breaks, or has been closed with nothing left to say.
    async fn converse(
        &mut self,
        Connection { mut outgoing, mut incoming, guest_socket }: Connection,
    ) {
        self.outbox.extend(self.listeners.openings());
        let (mut tidying, mut jobs) = (JoinSet::new(), HashMap::<u64, AbortHandle>::new());
        loop {
            if let Some(wanted) = self.socket_wanted.take() {
                _ = wanted.send(guest_socket.clone());
            }
            while let Some(message) = self.outbox.pop_front() {
                let delivery = match &message {
                    FromAsker::Delivered(ticket) => Some(FromAsker::Delivered(ticket.clone())),
                    _ => None,
                };
                let overdue = at(self.listeners.overdue_at());
                let is_sent = tokio::select! {
                    biased;
                    sent = outgoing.send(message) => sent.is_ok(),
                    () = overdue => false,
                };
                if !is_sent {
                    self.withdraw_overdue();
                    if let Some(delivery) = delivery {
                        self.outbox.push_back(delivery);
                    }
                    return;
                }
            }
            if self.closed.is_some() {
                return;
            }
            let overdue = at(self.listeners.overdue_at());
            tokio::select! {
                biased;
                order = self.orders.recv() => match order {
                    Some(order) => self.take(order),
                    None => return,
                },
                message = incoming.next() => match message {
                    Some(ToAsker::Tidy { job, text }) => {
                        jobs.insert(job, tidying.spawn(tidy(self.cleaner.clone(), job, text)));
                    }
                    Some(ToAsker::StopTidying { job }) => {
                        if let Some(job) = jobs.remove(&job) {
                            job.abort();
                        }
                    }
                    Some(message) => self.hear(message),
                    None => return,
                },
                Some(done) = tidying.join_next() => {
                    if let Ok((job, result)) = done {
                        jobs.remove(&job);
                        self.outbox.push_back(FromAsker::Tidied { job, result });
                    }
                }
                () = overdue => self.withdraw_overdue(),
            }
        }
    }

    fn withdraw_overdue(&mut self) {
        let tickets = self.listeners.end_overdue(None);
        self.outbox.extend(tickets.into_iter().map(FromAsker::Withdraw));
    }

    fn take(&mut self, order: Order) {
        match order {
            Order::Listen(opening, news) => {
                self.outbox.push_back(opening.message());
                self.listeners.add(opening, news);
            }
            Order::Delivered(ticket) => {
                if self.listeners.remove(Some(&ticket)) {
                    self.outbox.push_back(FromAsker::Delivered(ticket));
                }
            }
            Order::Withdraw(ticket) => {
                if self.listeners.remove(ticket.as_ref())
                    && let Some(ticket) = ticket
                {
                    self.outbox.push_back(FromAsker::Withdraw(ticket));
                }
            }
            Order::Refuse(ticket, reason) => {
                self.listeners.reopen(&ticket);
                self.outbox.push_back(FromAsker::Refuse { ticket, reason });
            }
            Order::GuestSocket(wanted) => self.socket_wanted = Some(wanted),
            Order::Close(closed) => self.closed = Some(closed),
        }
    }

    fn hear(&mut self, message: ToAsker) {
        let listeners = &mut self.listeners;
        match message {
            ToAsker::Running { ticket, time_left } => listeners.set_clock(&ticket, time_left),
            ToAsker::Address { ticket, link } => {
                listeners.tell(ticket.as_ref(), News::Address(link))
            }
            ToAsker::Reached(ticket) => listeners.tell(ticket.as_ref(), News::Reached),
            ToAsker::Ended { ticket, ending } => listeners.tell(Some(&ticket), News::Ended(ending)),
            ToAsker::WindowClosed => listeners.tell(None, News::Ended(Ending::Cancelled)),
            ToAsker::Warning(warning) => tracing::warn!("{warning}"),
            ToAsker::Welcome { .. } | ToAsker::Tidy { .. } | ToAsker::StopTidying { .. } => {}
        }
    }
}

/// Never resolves for `None`.
async fn at(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}

async fn tidy(cleaner: Arc<Cleaner>, job: u64, text: String) -> (u64, Result<String, String>) {
    (job, cleaner.tidy(text).await.map_err(|error| error.to_string()))
}
