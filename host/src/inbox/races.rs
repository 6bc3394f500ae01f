//! The inbox against the page's own state machine and many askers. Connections keep their order but
//! lag and break, requests overtake them or get lost, and the inbox and the askers are killed.

use std::collections::{HashMap, VecDeque};

use askback_frontend::dialog::{Link, Outcome};
use askback_frontend::inbox::{self as page, Failure, Moment};
use askback_wire::{FromPage, Sheet, Submission, ToPage, Verdict};

use super::tests::{TIMEOUT, opener, subject};
use super::*;
use crate::question::{Answer, Ending as Told};

#[derive(Default)]
struct Agent {
    key: String,
    connection: Option<Connection>,
    up: VecDeque<Event>,
    down: VecDeque<ToAsker>,
    open: Vec<QuestionId>,
    /// Answers that no call has taken yet.
    held: Vec<(QuestionId, String)>,
}

struct Tab {
    state: page::Inbox,
    token: String,
    resume: String,
    connection: Option<Connection>,
    up: VecDeque<FromPage>,
    down: VecDeque<ToPage>,
}

enum Request {
    Message(QuestionId),
    Send(QuestionId, Submission),
    Response(page::Event),
}

struct World {
    inbox: Inbox,
    agents: Vec<Agent>,
    tab: Option<Tab>,
    links: Vec<String>,
    /// With the name of the page that made each.
    requests: Vec<(String, Request)>,
    /// What the store has, and what was typed last, for each question.
    drafts: HashMap<QuestionId, String>,
    typed: HashMap<QuestionId, String>,
    /// What each agent heard, and what its model was given.
    endings: HashMap<QuestionId, Told>,
    results: HashMap<QuestionId, String>,
    /// The questions that the person did something to end.
    cancelled: Vec<QuestionId>,
    outcomes: Vec<Outcome>,
    started: Instant,
    names: u64,
    random: fastrand::Rng,
}

impl World {
    fn new(seed: u64) -> World {
        World {
            inbox: Inbox::new(opener(), None, Instant::now()),
            agents: Vec::from_iter(
                ["a", "b", "c"].map(|key| Agent { key: key.into(), ..Agent::default() }),
            ),
            tab: None,
            links: Vec::new(),
            requests: Vec::new(),
            drafts: HashMap::new(),
            typed: HashMap::new(),
            endings: HashMap::new(),
            results: HashMap::new(),
            cancelled: Vec::new(),
            outcomes: Vec::new(),
            started: Instant::now(),
            names: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    fn name(&mut self) -> u64 {
        self.names += 1;
        self.names
    }

    fn moment(&self) -> Moment {
        Moment { now: self.started.elapsed().as_millis() as f64, has_focus: true }
    }

    fn apply(&mut self, event: Event) {
        for effect in self.inbox.apply(event, Instant::now()) {
            match (effect, &mut self.tab) {
                (Effect::Tell(to, message), _) => {
                    let agent = self.agents.iter_mut().find(|agent| agent.connection == Some(to));
                    agent
                        .into_iter()
                        .zip([message])
                        .for_each(|(agent, it)| agent.down.push_back(it));
                }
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

    fn in_page(&mut self, event: page::Event) {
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
                    self.check();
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

    fn load(&mut self, token: String) {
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
    fn leave(&mut self) {
        self.in_page(page::Event::Leaving);
        let Some(tab) = self.tab.take() else { return };
        self.typed.clear();
        if let Some(connection) = tab.connection {
            tab.up.into_iter().for_each(|message| self.apply(Event::PageSaid(connection, message)));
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

    fn cut_tab(&mut self) {
        let Some(tab) = &mut self.tab else { return };
        (tab.up, tab.down) = Default::default();
        if let Some(connection) = tab.connection.take() {
            self.apply(Event::PageLeft { connection, said_goodbye: false });
        }
        self.in_page(page::Event::Disconnected);
    }

    fn cut_agent(&mut self, index: usize) {
        let agent = &mut self.agents[index];
        (agent.up, agent.down) = Default::default();
        if let Some(connection) = agent.connection.take() {
            self.apply(Event::AskerLeft(connection));
        }
    }

    fn ask(&mut self, index: usize, ids: Vec<QuestionId>) {
        let agent = &mut self.agents[index];
        let Some(connection) = agent.connection else { return };
        for id in ids {
            let asker = Asker { connection, key: agent.key.clone(), is_guest: false };
            agent.up.push_back(Event::Asked { asker, subject: subject(&id), ticket: id });
        }
    }

    /// Moves one message on each connection that `is_chosen`.
    fn pump(&mut self, mut is_chosen: impl FnMut(&mut fastrand::Rng) -> bool) {
        for index in 0..self.agents.len() {
            if self.agents[index].connection.is_none() && is_chosen(&mut self.random) {
                self.agents[index].connection = Some(self.name());
                self.ask(index, self.agents[index].open.clone());
            }
            if let Some(event) = self.agents[index].up.pop_front_if(|_| is_chosen(&mut self.random))
            {
                self.apply(event);
            }
            let agent = &mut self.agents[index];
            if let Some(ToAsker::Ended { ticket, ending }) =
                agent.down.pop_front_if(|_| is_chosen(&mut self.random))
            {
                assert!(ticket.starts_with(&agent.key), "an ending reached another asker");
                assert!(
                    self.endings.insert(ticket.clone(), ending.clone()).is_none(),
                    "two endings"
                );
                if agent.open.extract_if(.., |id| *id == ticket).count() > 0 {
                    agent.held.extend(ending.answer().map(|answer| (ticket, answer.text.clone())));
                }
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
                    self.apply(Event::Answered { id: id.clone(), submission, answer });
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

    async fn wait(&mut self, time: Duration) {
        tokio::time::advance(time).await;
        if self.inbox.alarm().is_some_and(|at| at <= Instant::now()) {
            self.apply(Event::Alarm);
        }
        self.in_page(page::Event::Alarm);
    }

    async fn step(&mut self) {
        let (index, name) = (self.random.usize(..self.agents.len()), self.name());
        let current = self.tab.as_ref().and_then(|tab| Some(tab.state.current()?.row.id.clone()));
        let could_edit = self.tab.as_ref().is_some_and(|tab| tab.state.can_edit());
        let was_open =
            self.tab.as_ref().and_then(|tab| tab.state.current()).is_some_and(|it| it.is_open());
        let agent = &mut self.agents[index];
        match (self.random.u32(..200), current.clone()) {
            (0..8, _) => {
                let id = format!("{}-{name}", agent.key);
                agent.open.push(id.clone());
                self.ask(index, vec![id]);
            }
            (8..24, _) => {
                if let Some((id, text)) = agent.held.pop() {
                    self.results.insert(id.clone(), text);
                    agent.up.push_back(Event::Delivered(id));
                }
            }
            (24, _) => agent.up.extend(agent.open.pop().map(Event::Withdrawn)),
            (25, _) => self.cut_agent(index),
            (26, _) => {
                self.cut_agent(index);
                self.agents[index] = Agent { key: format!("agent{name}"), ..Agent::default() };
            }
            (27, _) => {
                self.inbox = Inbox::new(
                    opener(),
                    self.inbox.windows.resume_secret().cloned(),
                    Instant::now(),
                );
                (0..self.agents.len()).for_each(|index| self.cut_agent(index));
                self.cut_tab();
            }
            (28 | 29, _) => self.cut_tab(),
            (30, _) => self.leave(),
            (31, _) => {
                if let Some(token) = self.tab.as_ref().map(|tab| tab.token.clone()) {
                    self.load(token);
                }
            }
            (32..50, _) if self.tab.as_ref().is_none_or(|tab| tab.state.link == Link::Gone) => {
                if let Some(link) = self.links.pop() {
                    let token = Token::random();
                    self.apply(Event::LinkFollowed { link, token: token.clone() });
                    self.load(token.to_string());
                }
            }
            (50..65, Some(id)) if could_edit => {
                self.typed.insert(id.clone(), format!("{id}:{name}"));
                self.in_page(page::Event::Typed(format!("{id}:{name}")));
            }
            (65..77, _) => self.in_page(page::Event::Send(Default::default())),
            (77 | 78, Some(id)) => {
                self.cancelled.push(id);
                self.in_page(page::Event::CancelAnyway);
            }
            (79..83, _) => self.in_page(page::Event::Step { forwards: true }),
            (83, _) => self.wait(TIMEOUT / 3).await,
            (84..100, _) => {
                let time = Duration::from_millis(self.random.u64(..1200));
                self.wait(time).await;
                self.assert_still_on_screen(current.filter(|_| was_open));
            }
            _ => self.pump(|random| random.bool()),
        }
    }

    fn assert_still_on_screen(&self, id: Option<QuestionId>) {
        if let (Some(id), Some(tab)) = (id, &self.tab) {
            assert_eq!(tab.state.current().map(|dialog| dialog.id()), Some(&*id));
        }
    }

    fn check(&mut self) {
        for (id, ending) in &self.endings {
            match ending {
                Told::Answered(answer) => {
                    assert!(answer.text.is_empty() || answer.text.starts_with(&format!("{id}:")))
                }
                Told::Cancelled => assert!(self.cancelled.contains(id), "nobody cancelled {id}"),
                _ => {}
            }
        }
        let Some(state) = self.tab.as_ref().map(|tab| &tab.state) else { return };
        let (Some(dialog), Some(outcome)) = (state.current(), state.outcome()) else { return };
        if outcome == Outcome::Sent {
            let result = self.results.get(dialog.id()).expect("\"sent\" with no result");
            assert_eq!(result, self.typed.get(dialog.id()).unwrap_or(result));
        }
        if !self.outcomes.contains(&outcome) {
            self.outcomes.push(outcome);
        }
    }

    /// Once all is quiet, the last words on each question are its result or in the store.
    async fn assert_nothing_is_lost(&mut self) {
        for _ in 0..60 {
            self.pump(|_| true);
            self.wait(Duration::from_millis(20)).await;
        }
        if self.tab.as_ref().is_some_and(|tab| tab.state.link == Link::Up) {
            for (id, text) in self.typed.iter().filter(|(id, _)| !self.cancelled.contains(id)) {
                assert!(
                    [&self.results, &self.drafts].iter().any(|it| it.get(id) == Some(text)),
                    "{text} is lost"
                );
            }
        }
    }
}

#[test]
fn each_question_ends_once_for_its_own_asker_and_sent_is_never_false() {
    let mut seen = Vec::new();
    for seed in 0..1500 {
        let run = async {
            let mut world = World::new(seed);
            for _ in 0..600 {
                world.step().await;
                world.check();
            }
            world.assert_nothing_is_lost().await;
            while world.agents.iter().any(|agent| !agent.open.is_empty()) {
                assert!(world.started.elapsed() < 200 * TIMEOUT, "a question never ends");
                world.wait(TIMEOUT).await;
                (0..5).for_each(|_| world.pump(|_| true));
            }
            world.check();
            world.outcomes
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .build()
            .unwrap();
        let outcomes =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| runtime.block_on(run)));
        seen.extend(outcomes.unwrap_or_else(|_| panic!("seed {seed}")));
    }
    use Outcome::*;
    let answered = [Sent, Held, Undelivered, SentBeforeEdit, AnsweredElsewhere, Unknown];
    for outcome in
        answered.into_iter().chain([Cancelled, TimedOut, Withdrawn, Stopped, Missing, Gone])
    {
        assert!(seen.contains(&outcome), "no order led to {outcome:?}");
    }
}
