//! The questions and visits that wait for news from the inbox, each with a clock of its own for
//! when the inbox falls silent.

use std::sync::Arc;
use std::time::Duration;

use askback_clients::LONGEST_WAIT;
use askback_wire::Preferences;
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::Instant;

use crate::link::{CLOCK_SLACK, FromAsker, Ticket};
use crate::question::{Ending, Question};

/// An inbox that is so late with an ending is asleep, stuck or behind a dead tunnel.
const LATENESS: Duration = CLOCK_SLACK.saturating_mul(4);

/// In order of arrival, until they are settled. A visit has no ticket.
#[derive(Default)]
pub struct Listeners(Vec<Listening>);

pub enum Opening {
    Question(Ticket, Arc<Question>),
    Visit(Preferences),
}

pub enum News {
    Started,
    Address(String),
    Reached,
    /// For a visit, `Cancelled` means that the window was closed.
    Ended(Ending),
}

struct Listening {
    opening: Opening,
    news: UnboundedSender<News>,
    /// It stays until the answer has been delivered or refused.
    is_answered: bool,
    clock: Clock,
}

#[derive(Clone, Copy)]
enum Clock {
    Queued,
    /// A first question's own deadline, until the inbox tells of one.
    Presumed(Instant),
    /// The inbox's deadline as last heard.
    Running(Instant),
}

impl Listeners {
    pub fn add(&mut self, opening: Opening, news: UnboundedSender<News>) {
        self.0.push(Listening { opening, news, is_answered: false, clock: Clock::Queued });
    }

    /// Says whether it was there.
    pub fn remove(&mut self, ticket: Option<&Ticket>) -> bool {
        let Some(position) = self.0.iter().position(|it| it.opening.ticket() == ticket) else {
            return false;
        };
        self.0.remove(position);
        true
    }

    pub fn has_open(&self) -> bool {
        self.open().next().is_some()
    }

    /// What a new connection has to be told.
    pub fn openings(&self) -> Vec<FromAsker> {
        let mut messages = Vec::new();
        for Listening { opening, clock, .. } in self.open() {
            messages.push(opening.message());
            if let (Some(ticket), Clock::Running(deadline)) = (opening.ticket(), clock) {
                let time_left = *deadline - Instant::now();
                messages.push(FromAsker::Resume { ticket: ticket.clone(), time_left });
            }
        }
        messages
    }

    pub fn tell(&mut self, ticket: Option<&Ticket>, news: News) {
        let Some(listening) = self.find(ticket).filter(|it| !it.is_answered) else { return };
        listening.is_answered = matches!(news, News::Ended(Ending::Answered(_)));
        let is_settled = matches!(news, News::Ended(_)) && !listening.is_answered;
        _ = listening.news.send(news);
        if is_settled {
            self.remove(ticket);
        }
    }

    /// The answer was refused, so the question waits for another.
    pub fn reopen(&mut self, ticket: &Ticket) {
        if let Some(listening) = self.find(Some(ticket)) {
            listening.is_answered = false;
        }
    }

    pub fn set_clock(&mut self, ticket: &Ticket, time_left: Duration) {
        let Some(listening) = self.find(Some(ticket)) else { return };
        let was_running = matches!(listening.clock, Clock::Running(_));
        listening.clock = Clock::Running(Instant::now() + time_left.min(LONGEST_WAIT));
        if !was_running {
            self.tell(Some(ticket), News::Started);
        }
    }

    /// When to give up on a question whose ending the inbox should have told by then. The first
    /// question's clock starts here if the inbox hasn't started it.
    pub fn overdue_at(&mut self) -> Option<Instant> {
        let first =
            self.0.iter_mut().find(|it| !it.is_answered && it.opening.ticket().is_some())?;
        if let (Opening::Question(_, question), Clock::Queued) = (&first.opening, first.clock) {
            first.clock = Clock::Presumed(Instant::now() + question.timeout);
        }
        self.0.iter().filter_map(Listening::overdue_at).min()
    }

    /// Gives the tickets of those that it ended. `unreachable` is why there is no connection.
    pub fn end_overdue(&mut self, unreachable: Option<&str>) -> Vec<Ticket> {
        let is_overdue =
            |it: &mut Listening| it.overdue_at().is_some_and(|at| at <= Instant::now());
        let mut tickets = Vec::new();
        for Listening { opening, news, clock, .. } in self.0.extract_if(.., is_overdue) {
            let ending = match (unreachable, clock) {
                (Some(cause), _) => Ending::Failed(cause.to_owned()),
                (None, Clock::Running(_)) => Ending::TimedOut,
                (None, _) => Ending::Failed("the inbox has stopped answering.".to_owned()),
            };
            _ = news.send(News::Ended(ending));
            tickets.extend(opening.ticket().cloned());
        }
        tickets
    }

    pub fn fail_open(&mut self, cause: &str) {
        for listening in self.0.extract_if(.., |it| !it.is_answered) {
            _ = listening.news.send(News::Ended(Ending::Failed(cause.to_owned())));
        }
    }

    fn open(&self) -> impl Iterator<Item = &Listening> {
        self.0.iter().filter(|listening| !listening.is_answered)
    }

    fn find(&mut self, ticket: Option<&Ticket>) -> Option<&mut Listening> {
        self.0.iter_mut().find(|listening| listening.opening.ticket() == ticket)
    }
}

impl Opening {
    pub fn ticket(&self) -> Option<&Ticket> {
        match self {
            Opening::Question(ticket, _) => Some(ticket),
            Opening::Visit(_) => None,
        }
    }

    pub fn message(&self) -> FromAsker {
        match self {
            Opening::Question(ticket, question) => FromAsker::Ask {
                ticket: ticket.clone(),
                question: Box::new(Question::clone(question)),
            },
            Opening::Visit(defaults) => FromAsker::Visit { defaults: *defaults },
        }
    }
}

impl Listening {
    fn overdue_at(&self) -> Option<Instant> {
        match self.clock {
            Clock::Presumed(deadline) | Clock::Running(deadline) if !self.is_answered => {
                Some(deadline + LATENESS)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
    use tokio::time::advance;

    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(100);

    fn ask(listeners: &mut Listeners, ticket: &str) -> UnboundedReceiver<News> {
        let (sender, news) = unbounded_channel();
        let question = Question { timeout: TIMEOUT, ..Question::default() };
        listeners.add(Opening::Question(ticket.to_owned(), question.into()), sender);
        news
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_inbox_times_out_what_it_started_and_fails_the_rest_in_turn() {
        let mut listeners = Listeners::default();
        let (mut first, mut second) = (ask(&mut listeners, "a"), ask(&mut listeners, "b"));
        listeners.set_clock(&"a".to_owned(), TIMEOUT);
        assert!(matches!(first.try_recv(), Ok(News::Started)));
        for ticket in ["a", "b"] {
            assert_eq!(listeners.overdue_at(), Some(Instant::now() + TIMEOUT + LATENESS));
            advance(TIMEOUT + LATENESS).await;
            assert_eq!(listeners.end_overdue(None), [ticket]);
        }
        assert!(matches!(first.try_recv(), Ok(News::Ended(Ending::TimedOut))));
        assert!(matches!(second.try_recv(), Ok(News::Ended(Ending::Failed(_)))));
    }

    #[tokio::test(start_paused = true)]
    async fn a_new_connection_hears_of_the_open_questions_and_their_running_clocks() {
        let mut listeners = Listeners::default();
        let _news = ["a", "b", "c"].map(|ticket| ask(&mut listeners, ticket));
        listeners.tell(Some(&"a".to_owned()), News::Ended(Ending::Answered(Arc::default())));
        listeners.set_clock(&"b".to_owned(), 3 * TIMEOUT);
        advance(TIMEOUT).await;
        let openings = listeners.openings();
        let [FromAsker::Ask { .. }, FromAsker::Resume { ticket, time_left }, FromAsker::Ask { .. }] =
            &openings[..]
        else {
            panic!("{openings:?}")
        };
        assert_eq!((ticket.as_str(), *time_left), ("b", 2 * TIMEOUT));
    }
}
