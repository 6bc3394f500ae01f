//! The inbox's rules, one at a time.

use askback_wire::{Draft, FromPage, Submission, ToPage};

use super::pages::RELOAD_GRACE;
use super::windows::{LAUNCH_LIMIT, LOAD_LIMIT, RETURN_LIMIT};
use super::*;
use crate::question::{Answer, Question};
use crate::store::Subject;

pub const TIMEOUT: Duration = Duration::from_secs(100);
const PAGE: ConnectionId = 900;

pub fn opener() -> Opener {
    Opener { address: String::new(), browser: Some("browser".to_owned()), is_chosen: false }
}

fn subject(id: &str) -> Subject {
    Subject::new(id.to_owned(), Question { timeout: TIMEOUT, ..Question::default() }.into())
}

/// An inbox, a clock that moves only when told to, and what has come of it so far.
struct Bench {
    inbox: Inbox,
    now: Instant,
    effects: Vec<Effect>,
}

impl Bench {
    fn new() -> Bench {
        let now = Instant::now();
        Bench { inbox: Inbox::new(opener(), None, now), now, effects: Vec::new() }
    }

    /// With question "a1" of asker "a" on screen. Also gives the window's token.
    fn showing() -> (Bench, String) {
        let mut bench = Bench::new();
        bench.ask("a1");
        let token = bench.open_window();
        (bench, token)
    }

    fn apply(&mut self, event: Event) {
        self.effects.extend(self.inbox.apply(event, self.now));
    }

    /// The first letter of `id` names the asker.
    fn ask(&mut self, id: &str) {
        let asker = AskerId {
            connection: id.as_bytes()[0].into(),
            key: id[..1].to_owned(),
            is_guest: false,
        };
        self.apply(Event::Asked { asker, ticket: id.to_owned(), subject: subject(id) });
    }

    fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while let Some(at) = self.inbox.alarm().filter(|at| *at <= end) {
            self.now = at;
            self.apply(Event::Alarm);
        }
        self.now = end;
    }

    fn launches(&self) -> Vec<String> {
        let link = |effect: &Effect| match effect {
            Effect::Launch { token, .. } => Some(token.to_string()),
            _ => None,
        };
        self.effects.iter().filter_map(link).collect()
    }

    fn follow(&mut self, link: String) -> String {
        let token = Token::random();
        self.apply(Event::LinkFollowed { link, token: token.clone() });
        token.to_string()
    }

    fn open_window(&mut self) -> String {
        let token = self.follow(self.launches().pop().unwrap());
        self.apply(Event::PageRequested { token: token.clone(), is_window: true });
        self.apply(Event::PageConnected {
            token: token.clone(),
            connection: PAGE,
            name: "page".to_owned(),
        });
        self.say(FromPage::Stays(false));
        token
    }

    fn say(&mut self, message: FromPage) {
        self.apply(Event::PageSaid(PAGE, message));
    }

    fn answer(&mut self, id: &str, edits: u32) {
        let submission = Submission { page: "page".to_owned(), edits, ..Submission::default() };
        self.apply(Event::Answered {
            id: id.to_owned(),
            submission: submission.into(),
            answer: Answer::default(),
        });
    }

    fn ending(&self, id: &str) -> Option<RowEnding> {
        self.inbox.entry(id).unwrap().ending()
    }

    fn count(&self, test: impl Fn(&Effect) -> bool) -> usize {
        self.effects.iter().filter(|effect| test(effect)).count()
    }
}

fn edit(id: &str, number: u32) -> FromPage {
    FromPage::Edited { id: id.to_owned(), number, draft: Draft::default() }
}

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_clock_starts_when_its_question_is_first_among_its_askers_or_is_opened() {
    let (mut bench, _) = Bench::showing();
    ["a2", "a3", "b1"].into_iter().for_each(|id| bench.ask(id));
    bench.wait(10 * SECOND);
    bench.say(FromPage::Showing(Some("a3".into())));
    bench.wait(TIMEOUT - 10 * SECOND);
    assert_eq!(bench.inbox.ids(Entry::is_open), ["a2", "a3"]);
    bench.wait(10 * SECOND);
    assert_eq!(bench.inbox.ids(Entry::is_open), ["a2"]);
    bench.wait(TIMEOUT - 10 * SECOND);
    assert_eq!(bench.ending("a2"), Some(RowEnding::TimedOut));
    assert_eq!(bench.launches().len(), 1);
}

#[test]
fn an_edit_keeps_a_minute_and_a_send_stops_the_clock() {
    let (mut bench, _) = Bench::showing();
    bench.wait(TIMEOUT - SECOND);
    bench.say(edit("a1", 1));
    bench.wait(59 * SECOND);
    bench.apply(Event::SendBegan("a1".into()));
    bench.wait(TIMEOUT);
    assert_eq!(bench.ending("a1"), None);
    bench.apply(Event::SendOver("a1".into()));
    bench.wait(60 * SECOND);
    assert_eq!(bench.ending("a1"), Some(RowEnding::TimedOut));
}

#[test]
fn only_a_goodbye_with_no_reload_cancels_and_only_the_question_on_screen() {
    let (mut bench, token) = Bench::showing();
    bench.ask("b1");
    let reconnect =
        || Event::PageConnected { token: token.clone(), connection: PAGE, name: "page".into() };
    bench.say(FromPage::Heard);
    bench.apply(Event::PageLeft { connection: PAGE, said_goodbye: false });
    bench.wait(2 * RELOAD_GRACE);
    bench.apply(reconnect());

    bench.apply(Event::PageRequested { token: token.clone(), is_window: true });
    bench.say(FromPage::Leaving);
    bench.wait(LOAD_LIMIT + RELOAD_GRACE);
    assert_eq!((bench.ending("a1"), bench.launches().len()), (None, 1));

    bench.apply(reconnect());
    bench.say(FromPage::Leaving);
    bench.wait(RELOAD_GRACE);
    assert_eq!([bench.ending("a1"), bench.ending("b1")], [Some(RowEnding::WindowClosed), None]);
    assert_eq!(bench.launches().len(), 2);
    assert!(bench.inbox.windows.get(&token).is_none());
}

#[test]
fn a_window_that_never_opens_or_never_starts_is_a_failure() {
    let mut bench = Bench::new();
    bench.ask("a1");
    bench.wait(LAUNCH_LIMIT);
    assert_eq!(bench.ending("a1"), Some(RowEnding::Failed));
    let late = bench.follow(bench.launches().remove(0));
    assert!(bench.inbox.windows.get(&late).is_none());

    bench.ask("a2");
    let token = bench.follow(bench.launches().remove(1));
    bench.apply(Event::PageRequested { token, is_window: true });
    bench.wait(LOAD_LIMIT);
    assert_eq!(bench.ending("a2"), Some(RowEnding::Failed));
}

#[test]
fn no_second_window_opens_at_any_moment_of_the_first_ones_opening() {
    let mut bench = Bench::new();
    bench.ask("a1");
    bench.ask("b1");
    let token = bench.follow(bench.launches().remove(0));
    bench.ask("c1");
    bench.apply(Event::PageRequested { token: token.clone(), is_window: true });
    bench.ask("d1");
    bench.wait(10 * SECOND);
    assert!(bench.launches().len() == 1 && bench.inbox.windows.get(&token).is_some());
}

#[test]
fn a_lost_window_gets_a_moment_to_come_back_before_another_opens() {
    let (mut bench, _) = Bench::showing();
    bench.apply(Event::PageLeft { connection: PAGE, said_goodbye: false });
    bench.ask("b1");
    assert_eq!(bench.launches().len(), 1);
    bench.wait(RETURN_LIMIT);
    assert_eq!(bench.launches().len(), 2);
}

#[test]
fn a_window_is_let_go_only_when_its_last_answer_is_delivered() {
    let (mut bench, _) = Bench::showing();
    let is_close = |effect: &Effect| matches!(effect, Effect::Push(_, ToPage::Close(_)));
    bench.ask("b1");
    bench.answer("a1", 0);
    bench.apply(Event::Delivered("a1".into()));
    bench.answer("b1", 0);
    bench.wait(10 * SECOND);
    assert_eq!(bench.count(is_close), 0);
    bench.apply(Event::Delivered("b1".into()));
    assert_eq!(bench.count(is_close), 1);
    assert_eq!(bench.inbox.exit_time(), Some(bench.now + IDLE_LIMIT));
    bench.ask("a2");
    assert_eq!((bench.launches().len(), bench.inbox.exit_time()), (2, None));
}

#[test]
fn an_overtaken_edit_is_dropped_and_a_later_one_is_not() {
    let (mut bench, _) = Bench::showing();
    bench.answer("a1", 2);
    bench.say(edit("a1", 2));
    bench.say(edit("a1", 3));
    assert_eq!(bench.count(|effect| matches!(effect, Effect::Store(Change::Edited { .. }))), 1);
}

#[test]
fn a_guest_gets_no_link_even_from_a_terminal() {
    let now = Instant::now();
    for browser in [None, Some("browser".to_owned())] {
        let mut inbox = Inbox::new(Opener { browser, ..opener() }, None, now);
        let question = Question { has_terminal: true, timeout: TIMEOUT, ..Question::default() };
        let asker = AskerId { connection: 1, key: "guest".into(), is_guest: true };
        let subject = Subject::new("g".into(), question.into());
        let effects = inbox.apply(Event::Asked { asker, ticket: "g".into(), subject }, now);
        assert!(!effects.iter().any(|it| matches!(it, Effect::Tell(_, ToAsker::Address { .. }))));
        let is_launched = effects.iter().any(|it| matches!(it, Effect::Launch { .. }));
        assert_eq!(inbox.entry("g").unwrap().is_open(), is_launched);
    }
}

#[test]
fn what_is_remembered_is_bounded() {
    let (mut bench, _) = Bench::showing();
    (0..1100).for_each(|n| bench.ask(&format!("b{n}")));
    assert_eq!(bench.inbox.entries.len(), askers::MOST_QUESTIONS);
    bench.apply(Event::AskerLeft(b'b'.into()));
    assert_eq!(bench.inbox.entries.len(), 1 + ENDED_ENTRIES);
}

#[test]
fn closing_the_window_just_after_a_send_cancels_nothing() {
    for (pause, ending) in [(300, None), (1000, Some(RowEnding::WindowClosed))] {
        let (mut bench, _) = Bench::showing();
        bench.ask("b1");
        bench.answer("a1", 0);
        bench.say(FromPage::Showing(Some("b1".to_owned())));
        bench.wait(Duration::from_millis(pause));
        bench.say(FromPage::Leaving);
        bench.wait(RELOAD_GRACE);
        assert_eq!(bench.ending("b1"), ending);
    }
}
