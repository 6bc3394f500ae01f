//! An asker's one line to the inbox. If it breaks, it is made again and the questions are asked again.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use askback_wire::Preferences;
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, sleep, timeout};

use super::connect::{Connection, Connector};
use crate::cleaner::Cleaner;
use crate::link::{FromAsker, Ticket, ToAsker};
use crate::question::{Ending, Question};

const RETRY_EVERY: Duration = Duration::from_millis(500);

/// So many connections in a row that each last under a second mean an inbox that keeps crashing.
const MOST_CRASHES: u32 = 10;

/// How long the inbox gets to take an asker's last words.
const FAREWELL: Duration = Duration::from_millis(300);

pub enum News {
    Started,
    Address(String),
    Reached,
    /// For a visit, `Cancelled` means that the window was closed.
    Ended(Ending),
}

enum Order {
    Listen(Listening),
    Delivered(Option<Ticket>),
    Refuse(Option<Ticket>, String),
    Withdraw(Option<Ticket>),
    GuestSocket(oneshot::Sender<Option<PathBuf>>),
    Close(oneshot::Sender<()>),
}

/// A question or, with no ticket, a visit.
struct Listening {
    ticket: Option<Ticket>,
    opening: Opening,
    news: UnboundedSender<News>,
    is_answered: bool,
}

enum Opening {
    Question(Ticket, Arc<Question>),
    Visit(Preferences),
}

#[derive(Clone)]
pub struct Line {
    orders: UnboundedSender<Order>,
    is_stopping: Arc<AtomicBool>,
}

impl Line {
    /// It connects when there is something to say. `patience` is how long it tries after a break.
    pub fn open(connector: Connector, cleaner: Arc<Cleaner>, patience: Duration) -> Line {
        let (orders, inbox) = unbounded_channel();
        let worker = Worker {
            connector,
            cleaner,
            patience,
            orders: inbox,
            listening: Vec::new(),
            outbox: VecDeque::new(),
            closed: None,
            socket_wanted: None,
        };
        tokio::spawn(worker.run());
        Line { orders, is_stopping: Arc::default() }
    }

    pub fn ask(&self, ticket: Ticket, question: Arc<Question>) -> Listener {
        self.listen(Some(ticket.clone()), Opening::Question(ticket, question))
    }

    pub fn visit(&self, defaults: Preferences) -> Listener {
        self.listen(None, Opening::Visit(defaults))
    }

    fn listen(&self, ticket: Option<Ticket>, opening: Opening) -> Listener {
        let (sender, news) = unbounded_channel();
        self.order(Order::Listen(Listening {
            ticket: ticket.clone(),
            opening,
            news: sender,
            is_answered: false,
        }));
        Listener { line: self.clone(), ticket, news }
    }

    /// From now on a question ends because its asker has gone, not because its call was cancelled.
    pub fn stop_withdrawing(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
    }

    pub async fn close(&self) {
        let (closed, done) = oneshot::channel();
        self.order(Order::Close(closed));
        _ = timeout(FAREWELL, done).await;
    }

    fn order(&self, order: Order) {
        _ = self.orders.send(order);
    }
}

/// Dropping it withdraws the question, or gives up its answer.
pub struct Listener {
    line: Line,
    ticket: Option<Ticket>,
    news: UnboundedReceiver<News>,
}

impl Listener {
    pub async fn next(&mut self) -> News {
        self.news.recv().await.unwrap_or(News::Ended(Ending::Stopped))
    }

    /// Where others can reach this inbox, once it has been found.
    pub async fn guest_socket(&self) -> Option<PathBuf> {
        let (wanted, path) = oneshot::channel();
        self.line.order(Order::GuestSocket(wanted));
        path.await.ok()?
    }

    pub fn delivered(self) {
        self.line.order(Order::Delivered(self.ticket.clone()));
    }

    pub fn refuse(&self, reason: String) {
        self.line.order(Order::Refuse(self.ticket.clone(), reason));
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if !self.line.is_stopping.load(Ordering::Relaxed) {
            self.line.order(Order::Withdraw(self.ticket.clone()));
        }
    }
}

struct Worker {
    connector: Connector,
    cleaner: Arc<Cleaner>,
    patience: Duration,
    orders: UnboundedReceiver<Order>,
    /// In order of arrival, until they are settled.
    listening: Vec<Listening>,
    outbox: VecDeque<FromAsker>,
    closed: Option<oneshot::Sender<()>>,
    socket_wanted: Option<oneshot::Sender<Option<PathBuf>>>,
}

impl Worker {
    async fn run(mut self) {
        let (mut broke_at, mut crashes) = (None, 0);
        loop {
            while let Ok(order) = self.orders.try_recv() {
                self.take(order);
            }
            // Of what was never sent, only a delivery means anything to a new connection.
            self.outbox.retain(|message| matches!(message, FromAsker::Delivered(_)));
            if self.outbox.is_empty() && (self.closed.is_some() || self.open().next().is_none()) {
                if self.closed.is_some() {
                    break;
                }
                (broke_at, crashes) = (None, 0);
                let Some(order) = self.orders.recv().await else { break };
                self.take(order);
                continue;
            }
            match self.connector.connect(crashes < MOST_CRASHES).await {
                Ok(connection) => {
                    let connected_at = Instant::now();
                    self.converse(connection).await;
                    crashes = if connected_at.elapsed() < Duration::from_secs(1) {
                        crashes + 1
                    } else {
                        0
                    };
                    broke_at = Some(Instant::now());
                    if crashes > MOST_CRASHES {
                        sleep(RETRY_EVERY).await;
                    }
                }
                // A tunnel that drops may come back, and meanwhile nobody has ended anything.
                Err(_) if broke_at.is_some_and(|at| at.elapsed() < self.patience) => {
                    sleep(RETRY_EVERY).await
                }
                Err(cause) => {
                    self.outbox.clear();
                    self.socket_wanted = None;
                    for listening in self.listening.extract_if(.., |it| !it.is_answered) {
                        _ = listening.news.send(News::Ended(Ending::Failed(cause.clone())));
                    }
                }
            }
        }
        self.connector.finish().await;
    }

    fn open(&self) -> impl Iterator<Item = &Listening> {
        self.listening.iter().filter(|listening| !listening.is_answered)
    }

    /// Resolves when the connection breaks, or has been closed with nothing left to say.
    async fn converse(
        &mut self,
        Connection { mut outgoing, mut incoming, guest_socket }: Connection,
    ) {
        let openings = Vec::from_iter(self.open().map(Listening::opening));
        self.outbox.extend(openings);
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
                if outgoing.send(message).await.is_err() {
                    return self.outbox.extend(delivery);
                }
            }
            if self.closed.is_some() {
                return;
            }
            tokio::select! {
                order = self.orders.recv() => match order {
                    Some(order) => self.take(order),
                    None => return,
                },
                message = incoming.next() => match message {
                    Some(ToAsker::Tidy { job, text }) => {
                        jobs.insert(job, tidying.spawn(tidy(self.cleaner.clone(), job, text)));
                    }
                    Some(ToAsker::StopTidying { job }) => jobs.remove(&job).iter().for_each(AbortHandle::abort),
                    Some(message) => self.hear(message),
                    None => return,
                },
                Some(done) = tidying.join_next() => {
                    if let Ok((job, result)) = done {
                        jobs.remove(&job);
                        self.outbox.push_back(FromAsker::Tidied { job, result });
                    }
                }
            }
        }
    }

    fn take(&mut self, order: Order) {
        let message = match order {
            Order::Listen(listening) => {
                let opening = listening.opening();
                self.listening.push(listening);
                Some(opening)
            }
            Order::Delivered(ticket) => self.settle(&ticket).map(FromAsker::Delivered),
            Order::Withdraw(ticket) => self.settle(&ticket).map(FromAsker::Withdraw),
            Order::Refuse(ticket, reason) => {
                if let Some(listening) = self.find(&ticket) {
                    listening.is_answered = false;
                }
                ticket.map(|ticket| FromAsker::Refuse { ticket, reason })
            }
            Order::GuestSocket(wanted) => return self.socket_wanted = Some(wanted),
            Order::Close(closed) => return self.closed = Some(closed),
        };
        self.outbox.extend(message);
    }

    fn hear(&mut self, message: ToAsker) {
        let (ticket, news) = match message {
            ToAsker::Started(ticket) => (Some(ticket), News::Started),
            ToAsker::Address { ticket, link } => (ticket, News::Address(link)),
            ToAsker::Reached(ticket) => (ticket, News::Reached),
            ToAsker::Ended { ticket, ending } => (Some(ticket), News::Ended(ending)),
            ToAsker::WindowClosed => (None, News::Ended(Ending::Cancelled)),
            ToAsker::Warning(warning) => return tracing::warn!("{warning}"),
            ToAsker::Welcome { .. } | ToAsker::Tidy { .. } | ToAsker::StopTidying { .. } => return,
        };
        let Some(listening) = self.find(&ticket).filter(|it| !it.is_answered) else { return };
        listening.is_answered = matches!(news, News::Ended(Ending::Answered(_)));
        let is_settled = matches!(news, News::Ended(_)) && !listening.is_answered;
        _ = listening.news.send(news);
        if is_settled {
            self.settle(&ticket);
        }
    }

    fn find(&mut self, ticket: &Option<Ticket>) -> Option<&mut Listening> {
        self.listening.iter_mut().find(|listening| listening.ticket == *ticket)
    }

    /// Stops listening. Gives the ticket if this is the first time.
    fn settle(&mut self, ticket: &Option<Ticket>) -> Option<Ticket> {
        let position = self.listening.iter().position(|listening| listening.ticket == *ticket)?;
        self.listening.remove(position).ticket
    }
}

impl Listening {
    fn opening(&self) -> FromAsker {
        match &self.opening {
            Opening::Question(ticket, question) => FromAsker::Ask {
                ticket: ticket.clone(),
                question: Box::new(Question::clone(question)),
            },
            Opening::Visit(defaults) => FromAsker::Visit { defaults: *defaults },
        }
    }
}

async fn tidy(cleaner: Arc<Cleaner>, job: u64, text: String) -> (u64, Result<String, String>) {
    (job, cleaner.tidy(text).await.map_err(|error| error.to_string()))
}
