//! An asker's one line to the inbox, as its questions and visits hold it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use askback_wire::Preferences;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::connect::Connector;
use super::listeners::{News, Opening};
use super::worker::{self, Order};
use crate::cleaner::Cleaner;
use crate::link::Ticket;
use crate::question::{Ending, Question};

/// How long the inbox gets to take an asker's last words.
const FAREWELL: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct Line {
    orders: UnboundedSender<Order>,
    is_stopping: Arc<AtomicBool>,
}

impl Line {
    /// It connects when there is something to say.
    pub fn open(connector: Connector, cleaner: Arc<Cleaner>) -> Line {
        let (orders, received) = unbounded_channel();
        tokio::spawn(worker::run(connector, cleaner, received));
        Line { orders, is_stopping: Arc::default() }
    }

    pub fn ask(&self, ticket: Ticket, question: Arc<Question>) -> Listener {
        self.listen(Opening::Question(ticket, question))
    }

    pub fn visit(&self, defaults: Preferences) -> Listener {
        self.listen(Opening::Visit(defaults))
    }

    fn listen(&self, opening: Opening) -> Listener {
        let ticket = opening.ticket().cloned();
        let (sender, news) = unbounded_channel();
        self.order(Order::Listen(opening, sender));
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
        if let Some(ticket) = &self.ticket {
            self.line.order(Order::Delivered(ticket.clone()));
        }
    }

    pub fn refuse(&self, reason: String) {
        if let Some(ticket) = &self.ticket {
            self.line.order(Order::Refuse(ticket.clone(), reason));
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if !self.line.is_stopping.load(Ordering::Relaxed) {
            self.line.order(Order::Withdraw(self.ticket.clone()));
        }
    }
}
