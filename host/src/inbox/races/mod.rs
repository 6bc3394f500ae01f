//! The inbox against the page's own state machine and many askers, here and remote, in random
//! orders of events. The inbox and the askers are killed too.

mod world;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use askback_frontend::dialog::{Connection, Outcome};
use askback_frontend::inbox as page;
use askback_wire::{FromPage, QuestionId};
use tokio::time::Instant;

use self::world::{Agent, GUEST, World};
use super::tests::{TIMEOUT, opener};
use super::{Event, Inbox};
use crate::question::Ending;
use crate::token::Token;

#[test]
fn each_question_ends_once_for_its_own_asker_and_sent_is_never_false() {
    let mut seen = Vec::new();
    for seed in 0..1500 {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .build()
            .unwrap();
        let outcomes = catch_unwind(AssertUnwindSafe(|| runtime.block_on(run(seed))));
        seen.extend(outcomes.unwrap_or_else(|_| panic!("seed {seed}")));
    }
    use Outcome::*;
    let answered = [Sent, Held, Undelivered, SentBeforeEdit, AnsweredElsewhere, Unknown];
    let unanswered = [Cancelled, TimedOut, Withdrawn, Stopped, CutOff, Missing, Gone];
    for outcome in answered.into_iter().chain(unanswered) {
        assert!(seen.contains(&outcome), "no order led to {outcome:?}");
    }
}

async fn run(seed: u64) -> Vec<Outcome> {
    let mut world = World::new(seed);
    for _ in 0..600 {
        world.step().await;
        world.check();
    }
    world.assert_nothing_is_lost().await;
    while world.agents.iter().any(|agent| !agent.open.is_empty()) {
        assert!(world.started.elapsed() < 200 * TIMEOUT, "a question never ends");
        world.wait(TIMEOUT).await;
        for _ in 0..5 {
            world.pump(|_| true);
        }
    }
    world.check();
    world.outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

impl World {
    /// One thing that an agent, the person or the network does.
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
                let successor = Agent::new(&format!("agent{name}"), agent.is_guest);
                self.cut_agent(index);
                self.agents[index] = successor;
            }
            (27, _) => {
                self.inbox = Inbox::new(
                    opener(),
                    self.inbox.windows.resume_secret().cloned(),
                    Instant::now(),
                );
                for index in 0..self.agents.len() {
                    self.cut_agent(index);
                }
                self.cut_tab();
            }
            (28 | 29, _) => self.cut_tab(),
            (30, _) => self.leave(),
            (31, _) => {
                if let Some(token) = self.tab.as_ref().map(|tab| tab.token.clone()) {
                    self.load(token);
                }
            }
            (32..50, _)
                if self.tab.as_ref().is_none_or(|tab| tab.state.connection == Connection::Gone) =>
            {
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
            (100, Some(id)) => {
                if let Some(tab) = &mut self.tab {
                    tab.up.push_back(FromPage::AddTime(id));
                }
            }
            (101 | 102, _) => {
                if let Some(connection) = self.dead_tunnels.pop() {
                    self.apply(Event::AskerLeft(connection));
                }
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
                Ending::Answered(answer) => {
                    assert!(answer.text.is_empty() || answer.text.starts_with(&format!("{id}:")))
                }
                Ending::Cancelled => assert!(self.cancelled.contains(id), "nobody cancelled {id}"),
                _ => {}
            }
        }
        self.note_outcome();
        // A guest that was only cut off may still deliver, so the page must not say that it won't.
        for (id, outcome) in self.outcomes.iter().filter(|(id, _)| id.starts_with(GUEST)) {
            assert_ne!(*outcome, Outcome::Stopped, "{id}");
            assert!(*outcome != Outcome::Undelivered || !self.results.contains_key(id), "{id}");
        }
    }

    /// Once all is quiet, the last words on each question are its result or in the store.
    async fn assert_nothing_is_lost(&mut self) {
        for _ in 0..60 {
            self.pump(|_| true);
            self.wait(Duration::from_millis(20)).await;
        }
        if self.tab.as_ref().is_some_and(|tab| tab.state.connection == Connection::Up) {
            for (id, text) in self.typed.iter().filter(|(id, _)| !self.cancelled.contains(id)) {
                assert!(
                    [&self.results, &self.drafts].iter().any(|it| it.get(id) == Some(text)),
                    "{text} is lost"
                );
            }
        }
    }
}
