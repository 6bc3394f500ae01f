//! The host's queue against the page's own state machine, over a network that delays, reorders
//! and drops, in random orders of send, cancel, timeout, close and reconnect.

use askback_frontend::dialog::{Dialog, Outcome, Phase};

use super::tests::Bench;
use super::*;
use crate::question::Answer;

struct Window {
    name: String,
    dialog: Dialog,
    text: String,
    connected: bool,
}

enum Packet {
    /// A send, with the text that it carries, or a cancel.
    Request(Sender, Option<(String, String)>),
    Leave(String),
    Status(String, Status),
}

struct World {
    bench: Bench,
    question: Arc<Question>,
    windows: Vec<Window>,
    network: Vec<Packet>,
    has_caller: bool,
    /// What the agent was told.
    result: Option<Ending>,
    accepted_endings: usize,
    random: fastrand::Rng,
}

impl World {
    fn new(seed: u64) -> World {
        let mut bench = Bench::new();
        let question = bench.ask("?");
        bench.life(&question, |life, _| life.attach_caller());
        let mut world = World {
            bench,
            question,
            windows: vec![],
            network: vec![],
            has_caller: true,
            result: None,
            accepted_endings: 0,
            random: fastrand::Rng::with_seed(seed),
        };
        world.windows = vec![world.new_window(), world.new_window()];
        world
    }

    fn name(&mut self) -> String {
        self.random.u64(..).to_string()
    }

    fn new_window(&mut self) -> Window {
        let name = self.name();
        let status = self.bench.status(&self.question, &name);
        let dialog = Dialog::new(name.clone(), Some(status), vec![]);
        Window { text: self.name(), name, dialog, connected: false }
    }

    fn step(&mut self) {
        let (question, fresh) = (self.question.clone(), self.name());
        let index = self.random.usize(..self.windows.len());
        let window = &mut self.windows[index];
        let name = window.name.clone();
        let sender = Sender { window: name.clone(), keep_open: false };
        match self.random.u32(..24) {
            0..3 if window.dialog.begin_send(fresh.clone()) => {
                self.network.push(Packet::Request(sender, Some((fresh, window.text.clone()))));
            }
            3 if window.dialog.begin_cancel() => self.network.push(Packet::Request(sender, None)),
            4 | 5 if window.dialog.can_act() => {
                window.text = fresh;
                window.dialog.edited();
            }
            6 | 7 if matches!(window.dialog.phase(), Phase::Sending | Phase::Cancelling) => {
                window.dialog.unanswered();
            }
            8 if std::mem::take(&mut window.connected) => {
                window.dialog.lost();
                self.bench.life(&question, |life, _| life.disconnect(&name));
            }
            9..13 => {
                if !std::mem::replace(&mut window.connected, true) {
                    self.bench.life(&question, |life, _| life.connect(&name));
                }
                self.network
                    .push(Packet::Status(name.clone(), self.bench.status(&question, &name)));
            }
            13 => {
                self.network.push(Packet::Leave(name));
                self.windows[index] = self.new_window();
            }
            14 => self.bench.wait(Duration::from_millis(self.random.u64(..6000))),
            15 => self.call(),
            16 if self.has_caller && self.random.u32(..4) == 0 => {
                let first = self.bench.life(&question, |life, _| life.end(Ending::Withdrawn));
                self.accepted_endings += usize::from(first);
                self.detach();
            }
            17 if !self.network.is_empty() => drop(self.take_packet()),
            18.. if !self.network.is_empty() => {
                let packet = self.take_packet();
                self.deliver(packet);
            }
            _ => {}
        }
    }

    /// The call takes its result, or returns `pending`; or a later call comes for it.
    fn call(&mut self) {
        if self.has_caller {
            self.result = self.bench.life(&self.question, |life, _| life.collect());
            self.detach();
        } else if self.result.is_none() {
            self.bench.life(&self.question, |life, _| life.attach_caller());
            self.has_caller = true;
        }
    }

    fn detach(&mut self) {
        self.bench.life(&self.question, |life, _| life.detach_caller());
        self.has_caller = false;
    }

    fn take_packet(&mut self) -> Packet {
        self.network.swap_remove(self.random.usize(..self.network.len()))
    }

    fn deliver(&mut self, packet: Packet) {
        match packet {
            Packet::Request(sender, reply) => {
                let window = sender.window.clone();
                let ending = match reply {
                    Some((submission, text)) => {
                        Ending::Answered(Answer { submission, text, ..Answer::default() }.into())
                    }
                    None => Ending::Cancelled { window: window.clone() },
                };
                let first = self.bench.change(|q| q.end_from(&self.question, sender, ending));
                self.accepted_endings += usize::from(first);
                let status = self.bench.status(&self.question, &window);
                self.network.push(Packet::Status(window, status));
            }
            Packet::Leave(name) => {
                self.bench.life(&self.question, |life, now| life.leave(&name, now))
            }
            Packet::Status(name, status) => {
                if let Some(window) = self.windows.iter_mut().find(|window| window.name == name) {
                    window.dialog.told(status);
                }
            }
        }
    }

    fn ending(&self) -> Option<askback_wire::Ending> {
        self.bench.queue.life(&self.question).unwrap().ending().map(Ending::for_page)
    }
}

#[test]
fn a_question_ends_once_and_the_page_says_sent_only_of_the_result() {
    let mut seen = Vec::new();
    for seed in 0..4000 {
        let mut world = World::new(seed);
        let mut first_ending = None;
        for _ in 0..120 {
            world.step();
            first_ending = first_ending.or(world.ending());
            assert_eq!(world.ending(), first_ending, "seed {seed}");
            assert!(world.accepted_endings <= 1, "seed {seed}");
            for window in &world.windows {
                let Phase::Ended(outcome) = window.dialog.phase() else { continue };
                assert_eq!(window.dialog.status().ending, first_ending, "seed {seed}");
                if outcome == Outcome::Sent {
                    let result = world.result.as_ref().and_then(Ending::answer);
                    assert_eq!(
                        result.map(|answer| &answer.text),
                        Some(&window.text),
                        "seed {seed}"
                    );
                }
                if !seen.contains(&outcome) {
                    seen.push(outcome);
                }
            }
        }
        world.bench.wait(super::tests::TIMEOUT);
        assert!(world.ending().is_some(), "seed {seed}");
    }
    use Outcome::*;
    let reachable = [Sent, Held, SentBeforeEdit, AnsweredElsewhere, Cancelled, CancelledElsewhere];
    for outcome in reachable.into_iter().chain([WindowClosed, TimedOut, Withdrawn]) {
        assert!(seen.contains(&outcome), "no order led to {outcome:?}");
    }
}
