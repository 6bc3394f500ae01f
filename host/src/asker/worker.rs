//! Keeps an asker's line up. If it breaks, it is made again and the questions are asked again.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use askback_wire::Preferences;
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, sleep, sleep_until};

use super::connect::{Connection, Connector};
use crate::cleaner::Cleaner;
use crate::link::{CLOCK_SLACK, FromAsker, Ticket, ToAsker};
use crate::question::{Ending, LONGEST_WAIT, Question};

const RETRY_EVERY: Duration = Duration::from_millis(500);

/// So many connections in a row that each last under a second mean an inbox that keeps crashing.
const MOST_CRASHES: u32 = 10;

/// An inbox that is so late with an ending is asleep, stuck or behind a dead tunnel.
const LATENESS: Duration = CLOCK_SLACK.saturating_mul(4);

pub enum News {
    Started,
    Address(String),
    Reached,
    /// For a visit, `Cancelled` means that the window was closed.
    Ended(Ending),
}

pub enum Order {
    Listen(Listening),
    Delivered(Option<Ticket>),
    Refuse(Option<Ticket>, String),
    Withdraw(Option<Ticket>),
    GuestSocket(oneshot::Sender<Option<PathBuf>>),
    Close(oneshot::Sender<()>),
}

/// A question or, with no ticket, a visit.
pub struct Listening {
    ticket: Option<Ticket>,
    opening: Opening,
    news: UnboundedSender<News>,
    is_answered: bool,
    /// The inbox's deadline as last heard, or one of its own for a first question that has none.
    deadline: Option<Instant>,
    is_running: bool,
}

pub enum Opening {
    Question(Ticket, Arc<Question>),
    Visit(Preferences),
}

struct Worker {
    connector: Connector,
    cleaner: Arc<Cleaner>,
    orders: UnboundedReceiver<Order>,
    /// In order of arrival, until they are settled.
    listening: Vec<Listening>,
    outbox: VecDeque<FromAsker>,
    closed: Option<oneshot::Sender<()>>,
    socket_wanted: Option<oneshot::Sender<Option<PathBuf>>>,
}

pub async fn run(connector: Connector, cleaner: Arc<Cleaner>, orders: UnboundedReceiver<Order>) {
    let (listening, outbox) = Default::default();
    Worker { connector, cleaner, orders, listening, outbox, closed: None, socket_wanted: None }
        .run()
        .await;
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
            if self.outbox.is_empty() && (self.closed.is_some() || self.open().next().is_none()) {
                if self.closed.is_some() {
                    break;
                }
                (has_broken, crashes) = (false, 0);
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
                    has_broken = true;
                    if crashes > MOST_CRASHES {
                        sleep(RETRY_EVERY).await;
                    }
                }
                // A tunnel that drops may come back, and meanwhile nobody has ended anything.
                Err(cause) if has_broken && self.overdue_at().is_some() => {
                    self.end_overdue(|_| Ending::Failed(cause.clone()));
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
        let openings = self.open().flat_map(|it| [Some(it.opening()), it.resumption()]);
        let openings = Vec::from_iter(openings.flatten());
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
                let overdue = at(self.overdue_at());
                let is_sent = tokio::select! {
                    biased;
                    sent = outgoing.send(message) => sent.is_ok(),
                    () = overdue => false,
                };
                if !is_sent {
                    self.end_overdue(Listening::silent_ending);
                    return self.outbox.extend(delivery);
                }
            }
            if self.closed.is_some() {
                return;
            }
            let overdue = at(self.overdue_at());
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
                () = overdue => self.end_overdue(Listening::silent_ending),
            }
        }
    }

    /// When to give up on a question whose ending the inbox should have told by then.
    fn overdue_at(&mut self) -> Option<Instant> {
        let first = self.listening.iter_mut().find(|it| !it.is_answered && it.ticket.is_some())?;
        if let Opening::Question(_, question) = &first.opening {
            first.deadline.get_or_insert(Instant::now() + question.timeout);
        }
        self.open().filter_map(|it| Some(it.deadline? + LATENESS)).min()
    }

    fn end_overdue(&mut self, ending: impl Fn(&Listening) -> Ending) {
        let is_overdue = |it: &mut Listening| {
            !it.is_answered && it.deadline.is_some_and(|at| at + LATENESS <= Instant::now())
        };
        for listening in self.listening.extract_if(.., is_overdue) {
            _ = listening.news.send(News::Ended(ending(&listening)));
            self.outbox.extend(listening.ticket.map(FromAsker::Withdraw));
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
            ToAsker::Running { ticket, time_left } => {
                let Some(listening) = self.find(&Some(ticket.clone())) else { return };
                listening.deadline = Some(Instant::now() + time_left.min(LONGEST_WAIT));
                if std::mem::replace(&mut listening.is_running, true) {
                    return;
                }
                (Some(ticket), News::Started)
            }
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
    pub fn new(ticket: Option<Ticket>, opening: Opening, news: UnboundedSender<News>) -> Listening {
        Listening { ticket, opening, news, is_answered: false, deadline: None, is_running: false }
    }

    fn opening(&self) -> FromAsker {
        match &self.opening {
            Opening::Question(ticket, question) => FromAsker::Ask {
                ticket: ticket.clone(),
                question: Box::new(Question::clone(question)),
            },
            Opening::Visit(defaults) => FromAsker::Visit { defaults: *defaults },
        }
    }

    fn resumption(&self) -> Option<FromAsker> {
        let time_left = self.deadline.filter(|_| self.is_running)? - Instant::now();
        Some(FromAsker::Resume { ticket: self.ticket.clone()?, time_left })
    }

    fn silent_ending(&self) -> Ending {
        match self.is_running {
            true => Ending::TimedOut,
            false => Ending::Failed("the inbox has stopped answering.".to_owned()),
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
