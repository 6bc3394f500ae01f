//! The queue's rules, one at a time.

use askback_wire::Draft;

use super::life::{LOAD_LIMIT, RELOAD_GRACE};
use super::*;
use crate::question::{Answer, Asker, Request};

pub const TIMEOUT: Duration = Duration::from_secs(10);

/// A queue, and a clock that moves only when told to.
pub struct Bench {
    pub queue: Queue,
    pub now: Instant,
}

impl Bench {
    pub fn new() -> Bench {
        Bench { queue: Queue::new(TIMEOUT), now: Instant::now() }
    }

    pub fn change<T>(&mut self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let result = change(&mut self.queue);
        self.queue.settle(self.now);
        result
    }

    pub fn life<T>(&mut self, of: &Question, change: impl FnOnce(&mut Life, Instant) -> T) -> T {
        let now = self.now;
        self.change(|queue| change(queue.life_mut(of).unwrap(), now))
    }

    pub fn ask(&mut self, message: &str) -> Arc<Question> {
        let question = question(message);
        self.change(|queue| queue.push(question.clone())).unwrap();
        question
    }

    pub fn wait(&mut self, time: Duration) {
        self.now += time;
        self.change(|_| ());
    }

    pub fn status(&self, question: &Question, window: &str) -> Status {
        self.queue.status(question, window, self.now).unwrap()
    }

    fn ending(&self, question: &Question) -> Option<askback_wire::Ending> {
        self.status(question, "").ending
    }

    fn finish(&mut self, question: &Question, ending: Ending) {
        self.life(question, |life, _| (life.end(ending), life.collect()));
    }
}

fn question(message: &str) -> Arc<Question> {
    let request = Request { message: message.into(), questions: vec![], project: None };
    Question::new(request, Asker::default())
}

fn answered() -> Ending {
    Ending::Answered(Answer::default().into())
}

#[test]
fn each_question_gets_its_whole_timeout_in_turn() {
    let mut bench = Bench::new();
    let (first, second) = (bench.ask("1"), bench.ask("2"));
    bench.wait(TIMEOUT);
    assert_eq!(bench.ending(&first), Some(askback_wire::Ending::TimedOut));
    assert_eq!(bench.status(&second, "").remaining_ms, 10_000);
    bench.life(&second, Life::add_time);
    bench.wait(TIMEOUT);
    assert_eq!(bench.status(&second, "").remaining_ms, 300_000);
}

#[test]
fn a_hundred_may_wait_and_no_more() {
    let mut bench = Bench::new();
    let shown = bench.ask("shown");
    (0..100).for_each(|_| _ = bench.ask("waiting"));
    assert_eq!(bench.status(&shown, "").waiting, 100);
    assert!(bench.queue.push(question("too many")).is_err());
}

#[test]
fn only_the_last_window_leaving_for_good_is_a_close() {
    let mut bench = Bench::new();
    let question = bench.ask("?");
    let mut after = |steps: &[&str]| {
        for step in steps {
            bench.life(&question, |life, now| match step.split_at(1) {
                ("+", window) => life.connect(window),
                ("~", window) => life.disconnect(window),
                (_, window) => life.leave(window, now),
            });
        }
        bench.wait(RELOAD_GRACE);
        bench.ending(&question)
    };
    assert_eq!(after(&["+a", "-a", "+b", "~b"]), None, "a reload, then a dropped connection");
    assert_eq!(after(&["+b", "+c", "-b"]), None, "one of two windows");
    assert_eq!(
        after(&["~c", "-c", "+c"]),
        Some(askback_wire::Ending::WindowClosed),
        "its stream arrives late"
    );
}

#[test]
fn a_slow_reload_is_no_close_and_a_page_that_never_starts_is_a_failure() {
    let mut bench = Bench::new();
    let (reloaded, stuck) = (bench.ask("1"), bench.ask("2"));
    bench.life(&reloaded, |life, now| {
        life.add_time(now);
        life.connect("old");
        life.page_loading(now);
        life.disconnect("old");
        life.leave("old", now);
    });
    bench.wait(LOAD_LIMIT / 2);
    assert_eq!(bench.ending(&reloaded), None);
    bench.wait(LOAD_LIMIT / 2);
    assert_eq!(bench.ending(&reloaded), Some(askback_wire::Ending::WindowClosed));

    bench.life(&stuck, |life, now| (life.add_time(now), life.page_loading(now)));
    bench.wait(LOAD_LIMIT);
    assert_eq!(bench.ending(&stuck), Some(askback_wire::Ending::Failed));
}

#[test]
fn a_window_waits_only_for_a_queued_question_unless_it_is_kept_open() {
    for (keep_open, is_queued) in [(false, false), (false, true), (true, false)] {
        let mut bench = Bench::new();
        let first = bench.ask("1");
        bench.life(&first, |life, _| life.connect("w"));
        let queued = is_queued.then(|| bench.ask("2"));
        let sender = Sender { window: "w".into(), keep_open };
        bench.change(|queue| queue.end_from(&first, sender, answered()));
        let second = queued.unwrap_or_else(|| bench.ask("2"));
        assert_eq!(bench.change(|queue| queue.offer(&second)), keep_open || is_queued);
        assert_eq!(bench.status(&first, "w").next.is_some(), keep_open || is_queued);
        assert_eq!(bench.status(&first, "another").next, None);
    }
}

#[test]
fn history_is_bounded_but_a_held_answer_is_never_forgotten() {
    let mut bench = Bench::new();
    let held = bench.ask("held");
    bench.life(&held, |life, _| life.end(answered()));
    let ask_many = |bench: &mut Bench, count, message: &str| {
        for _ in 0..count {
            let question = bench.ask(message);
            bench.finish(&question, Ending::TimedOut);
        }
    };
    ask_many(&mut bench, 200, "small");
    assert_eq!((bench.queue.history().len(), bench.queue.entries.len()), (20, 21));
    ask_many(&mut bench, 6, &"😀".repeat(1_000_000));
    assert_eq!(bench.queue.entries.len(), 5);
    assert!(bench.status(&held, "").held);
}

#[test]
fn an_unsent_draft_is_offered_to_the_same_message_until_that_is_answered() {
    let mut bench = Bench::new();
    let draft = Draft { text: "wait".into(), selected: vec![] };
    let first = bench.ask("same");
    bench.finish(&first, Ending::TimedOut);
    bench.life(&first, |life, _| life.unsent = Some(draft.clone()));
    assert_eq!(bench.queue.unsent(&question("other")), None);
    let second = bench.ask("same");
    assert_eq!(bench.queue.unsent(&second), Some(draft));
    bench.finish(&second, answered());
    assert_eq!(bench.queue.unsent(&question("same")), None);
}
