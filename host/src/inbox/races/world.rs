//! An inbox, a page and some askers, joined by connections that keep their order but lag and break.
//! Requests overtake them or get lost.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use askback_frontend::dialog::Outcome;
use askback_frontend::inbox::{self as page, Failure, Moment};
use askback_wire::{FromPage, QuestionId, Sheet, Submission, ToPage, Verdict};
use tokio::time::Instant;

use crate::inbox::tests::{TIMEOUT, opener};
use crate::inbox::{AskerId, ConnectionId, Effect, Event, Inbox};
use crate::link::ToAsker;
use crate::question::{Answer, Ending, Question};
use crate::store::{Change, Subject};
use crate::token::Token;

/// How the key of a guest starts, and so the ids of its questions.
pub const GUEST: &str = "guest-";

#[derive(Default)]
pub struct Agent {
    pub key: String,
    pub is_guest: bool,
    connection: Option<ConnectionId>,
    pub up: VecDeque<Event>,
    down: VecDeque<ToAsker>,
    pub open: Vec<QuestionId>,
    /// Its copy of each clock that it has heard of.
    deadlines: HashMap<QuestionId, Instant>,
    /// Answers that no call has taken yet.
    pub held: Vec<(QuestionId, String)>,
}

pub struct Tab {
    pub state: page::Inbox,
    pub token: String,
    resume: String,
    connection: Option<ConnectionId>,
    pub up: VecDeque<FromPage>,
    down: VecDeque<ToPage>,
}

enum Request {
    Message(QuestionId),
    Send(QuestionId, Submission),
    Response(page::Event),
}

pub struct World {
    pub inbox: Inbox,
    pub agents: Vec<Agent>,
    pub tab: Option<Tab>,
    pub links: Vec<String>,
    /// With the name of the page that made each.
    requests: Vec<(String, Request)>,
    /// What the store has, and what was typed last, for each question.
    pub drafts: HashMap<QuestionId, String>,
    pub typed: HashMap<QuestionId, String>,
    /// What each agent heard, and what its model was given.
    pub endings: HashMap<QuestionId, Ending>,
    pub results: HashMap<QuestionId, String>,
    /// The questions that the person did something to end.
    pub cancelled: Vec<QuestionId>,
    /// Guests' connections whose break the inbox has yet to notice.
    pub dead_tunnels: Vec<ConnectionId>,
    /// The deadline that a question was resumed with, on its asker's connection.
    resumed: HashMap<(ConnectionId, QuestionId), Instant>,
    /// What the page has said of each question so far.
    pub outcomes: Vec<(QuestionId, Outcome)>,
    pub started: Instant,
    names: u64,
    pub random: fastrand::Rng,
}

impl Agent {
    pub fn new(name: &str, is_guest: bool) -> Agent {
        let key = if is_guest { format!("{GUEST}{name}") } else { name.to_owned() };
        Agent { key, is_guest, ..Agent::default() }
    }
}

impl World {
    pub fn new(seed: u64) -> World {
        World {
            inbox: Inbox::new(opener(), None, Instant::now()),
            agents: vec![Agent::new("a", false), Agent::new("b", false), Agent::new("c", true)],
            tab: None,
            links: Vec::new(),
            requests: Vec::new(),
            drafts: HashMap::new(),
            typed: HashMap::new(),
            endings: HashMap::new(),
            results: HashMap::new(),
            cancelled: Vec::new(),
            dead_tunnels: Vec::new(),
            resumed: HashMap::new(),
            outcomes: Vec::new(),
            started: Instant::now(),
            names: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    pub fn name(&mut self) -> u64 {
        self.names += 1;
        self.names
    }

    fn moment(&self) -> Moment {
        Moment { now: self.started.elapsed().as_millis() as f64, has_focus: true }
    }

    pub fn apply(&mut self, event: Event) {
        for effect in self.inbox.apply(event, Instant::now()) {
            match (effect, &mut self.tab) {
                (Effect::Tell(to, message), _) => self.tell_agent(to, message),
                (Effect::Push(to, message), Some(tab)) if tab.connection == Some(to) => {
                    tab.down.push_back(message)
                }
                (Effect::Launch { token, .. }, _) => self.links.push(token.to_string()),
                (Effect::Store(Change::Edited { id, draft, .. }), _) => {
                    _ = self.drafts.insert(id, draft.text)
                }
                (Effect::Store(Change::Answered { subject, draft, .. }), _) => {
                    _ = self.drafts.insert(subject.id, draft.text)
                }
                (Effect::Store(Change::Delivered(id)), _)
                    if self.drafts.get(&id) == self.results.get(&id) =>
                {
                    self.drafts.remove(&id);
                }
                (Effect::PushStored(to, number), Some(tab)) if tab.connection == Some(to) => {
                    tab.down.push_back(ToPage::Stored(number));
                }
                (Effect::Store(Change::Discarded(id)), _) => _ = self.drafts.remove(&id),
                _ => {}
            }
        }
        let listing = self.inbox.listing(Instant::now());
        if let Some(tab) = self.tab.as_mut().filter(|tab| tab.connection.is_some()) {
            // The host sends only the latest.
            tab.down.pop_back_if(|last| matches!(last, ToPage::Listing(_)));
            if !matches!(tab.down.back(), Some(ToPage::Close(_))) {
                tab.down.push_back(ToPage::Listing(listing));
            }
        }
    }

    fn tell_agent(&mut self, to: ConnectionId, message: ToAsker) {
        if let ToAsker::Ended { ticket, ending: Ending::TimedOut } = &message
            && let Some(deadline) = self.resumed.get(&(to, ticket.clone()))
        {
            assert!(*deadline <= Instant::now(), "{ticket} lost time in a break");
        }
        if let Some(agent) = self.agents.iter_mut().find(|agent| agent.connection == Some(to)) {
            agent.down.push_back(message);
        }
    }

    fn agent_hears(&mut self, index: usize, message: ToAsker) {
        let agent = &mut self.agents[index];
        match message {
            ToAsker::Running { ticket, time_left } => {
                agent.deadlines.insert(ticket, Instant::now() + time_left);
            }
            ToAsker::Address { .. } => assert!(!agent.is_guest, "a guest got a link"),
            ToAsker::Ended { ticket, ending } => {
                assert!(ticket.starts_with(&agent.key), "an ending reached another asker");
                assert!(
                    self.endings.insert(ticket.clone(), ending.clone()).is_none(),
                    "two endings"
                );
                if let Some(answer) = ending.answer()
                    && agent.open.contains(&ticket)
                {
                    agent.held.push((ticket.clone(), answer.text.clone()));
                }
                agent.open.retain(|id| *id != ticket);
            }
            _ => {}
        }
    }

    pub fn in_page(&mut self, event: page::Event) {
        let moment = self.moment();
        if let Some(effects) = self.tab.as_mut().map(|tab| tab.state.apply(event, moment)) {
            self.perform(effects);
        }
    }

    fn perform(&mut self, effects: Vec<page::Effect>) {
        for effect in effects {
            let Some(tab) = &mut self.tab else { return };
            let name = tab.state.name().to_owned();
            match effect {
                page::Effect::Tell(message) if tab.connection.is_some() => {
                    tab.up.push_back(message)
                }
                page::Effect::Fetch(id) => self.requests.push((name, Request::Message(id))),
                page::Effect::Post { question, submission, .. } => {
                    self.requests.push((name, Request::Send(question, submission)))
                }
                page::Effect::Reconnect => self.cut_tab(),
                page::Effect::Close => {
                    assert!(!tab.state.has_draft());
                    self.note_outcome();
                    self.tab = None;
                }
                _ => {}
            }
        }
    }

    fn sheet(&self, id: QuestionId) -> Sheet {
        let mut sheet = Sheet::default();
        sheet.kept.draft.text = self.drafts.get(&id).cloned().unwrap_or_default();
        Sheet { id, ..sheet }
    }

    pub fn load(&mut self, token: String) {
        self.apply(Event::PageRequested { token: token.clone(), is_window: true });
        self.leave();
        let Some(window) = self.inbox.windows.get(&token) else { return };
        let (resume, sheet) =
            (window.resume.to_string(), window.showing.clone().map(|id| self.sheet(id)));
        let mut state = page::Inbox::new(format!("page{}", self.name()));
        let effects = state.start(Some(self.inbox.listing(Instant::now())), sheet, self.moment());
        self.tab = Some(Tab {
            state,
            token,
            resume,
            connection: None,
            up: VecDeque::new(),
            down: VecDeque::new(),
        });
        self.perform(effects);
        self.connect_tab();
    }

    /// The page closes or reloads. What it could not save by then is the browser's to warn of.
    pub fn leave(&mut self) {
        self.in_page(page::Event::Leaving);
        let Some(tab) = self.tab.take() else { return };
        self.typed.clear();
        if let Some(connection) = tab.connection {
            for message in tab.up {
                self.apply(Event::PageSaid(connection, message));
            }
            self.cancelled
                .extend(self.inbox.windows.get(&tab.token).and_then(|it| it.showing.clone()));
            self.apply(Event::PageLeft { connection, said_goodbye: true });
        }
    }

    fn connect_tab(&mut self) {
        let (connection, fresh) = (self.name(), Token::random());
        let Some(tab) = self.tab.as_ref().filter(|tab| tab.connection.is_none()) else { return };
        let (mut token, name) = (tab.token.clone(), tab.state.name().to_owned());
        if self.inbox.windows.get(&token).is_none() {
            token = fresh.to_string();
            self.apply(Event::LinkFollowed { link: tab.resume.clone(), token: fresh });
        }
        let Some(window) = self.inbox.windows.get(&token) else {
            return self.in_page(page::Event::Refused);
        };
        let tab = self.tab.as_mut().unwrap();
        (tab.token, tab.resume, tab.connection) =
            (token.clone(), window.resume.to_string(), Some(connection));
        self.apply(Event::PageConnected { token, connection, name });
        self.in_page(page::Event::Connected);
    }

    pub fn cut_tab(&mut self) {
        let Some(tab) = &mut self.tab else { return };
        (tab.up, tab.down) = Default::default();
        if let Some(connection) = tab.connection.take() {
            self.apply(Event::PageLeft { connection, said_goodbye: false });
        }
        self.in_page(page::Event::Disconnected);
    }

    pub fn cut_agent(&mut self, index: usize) {
        let agent = &mut self.agents[index];
        (agent.up, agent.down) = Default::default();
        match agent.connection.take() {
            Some(connection) if agent.is_guest && self.random.bool() => {
                self.dead_tunnels.push(connection)
            }
            Some(connection) => self.apply(Event::AskerLeft(connection)),
            None => {}
        }
    }

    /// A page says "sent" only once the agent has its very words.
    pub fn note_outcome(&mut self) {
        let Some(state) = self.tab.as_ref().map(|tab| &tab.state) else { return };
        let (Some(dialog), Some(outcome)) = (state.current(), state.outcome()) else { return };
        if outcome == Outcome::Sent {
            let result = self.results.get(dialog.id()).expect("\"sent\" with no result");
            assert_eq!(result, self.typed.get(dialog.id()).unwrap_or(result));
        }
        let said = (dialog.id().to_owned(), outcome);
        if !self.outcomes.contains(&said) {
            self.outcomes.push(said);
        }
    }

    pub fn ask(&mut self, index: usize, ids: Vec<QuestionId>) {
        let agent = &mut self.agents[index];
        let Some(connection) = agent.connection else { return };
        for id in ids {
            let asker = AskerId { connection, key: agent.key.clone(), is_guest: agent.is_guest };
            // A terminal is what would earn an asker a link.
            let question =
                Question { timeout: TIMEOUT, has_terminal: agent.is_guest, ..Question::default() };
            let subject = Subject::new(id.clone(), question.into());
            agent.up.push_back(Event::Asked { asker, subject, ticket: id.clone() });
            if let Some(deadline) = agent.deadlines.get(&id) {
                agent.up.push_back(Event::Resumed { id, time_left: *deadline - Instant::now() });
            }
        }
    }

    /// Moves one message on each connection that `is_chosen`.
    pub fn pump(&mut self, mut is_chosen: impl FnMut(&mut fastrand::Rng) -> bool) {
        for index in 0..self.agents.len() {
            if self.agents[index].connection.is_none() && is_chosen(&mut self.random) {
                self.agents[index].connection = Some(self.name());
                self.ask(index, self.agents[index].open.clone());
            }
            let agent = &mut self.agents[index];
            if let Some(event) = agent.up.pop_front_if(|_| is_chosen(&mut self.random)) {
                if let (Event::Resumed { id, time_left }, Some(connection)) =
                    (&event, agent.connection)
                {
                    self.resumed.insert((connection, id.clone()), Instant::now() + *time_left);
                }
                self.apply(event);
            }
            if let Some(message) =
                self.agents[index].down.pop_front_if(|_| is_chosen(&mut self.random))
            {
                self.agent_hears(index, message);
            }
        }
        if is_chosen(&mut self.random) {
            self.connect_tab();
        }
        if let Some(Tab { connection: Some(connection), up, .. }) = &mut self.tab
            && let (connection, Some(message)) =
                (*connection, up.pop_front_if(|_| is_chosen(&mut self.random)))
        {
            self.apply(Event::PageSaid(connection, message));
        }
        if let Some(message) =
            self.tab.as_mut().and_then(|tab| tab.down.pop_front_if(|_| is_chosen(&mut self.random)))
        {
            self.in_page(page::Event::Heard(message));
        }
        if !self.requests.is_empty() && is_chosen(&mut self.random) {
            self.serve();
        }
    }

    fn serve(&mut self) {
        let (name, request) = self.requests.swap_remove(self.random.usize(..self.requests.len()));
        let [is_lost, is_unanswered] = [0; 2].map(|_| self.random.u8(..8) == 0);
        let response = match request {
            Request::Message(id) if self.inbox.entry(&id).is_none() => page::Event::FetchFailed(id),
            Request::Message(id) => page::Event::Fetched(self.sheet(id).into()),
            Request::Send(id, submission) => {
                if !is_lost {
                    let answer =
                        Answer { text: submission.draft.text.clone(), ..Answer::default() };
                    self.apply(Event::Answered {
                        id: id.clone(),
                        submission: submission.into(),
                        answer,
                    });
                }
                page::Event::Posted(
                    id,
                    if is_lost || is_unanswered {
                        Err(Failure::Silence)
                    } else {
                        Ok(Verdict::Ended)
                    },
                )
            }
            Request::Response(event)
                if self.tab.as_ref().is_some_and(|tab| tab.state.name() == name) =>
            {
                return self.in_page(event);
            }
            Request::Response(_) => return,
        };
        self.requests.push((name, Request::Response(response)));
    }

    pub async fn wait(&mut self, time: Duration) {
        tokio::time::advance(time).await;
        if self.inbox.alarm().is_some_and(|at| at <= Instant::now()) {
            self.apply(Event::Alarm);
        }
        self.in_page(page::Event::Alarm);
    }
}
