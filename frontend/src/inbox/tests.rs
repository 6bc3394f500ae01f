//! The page's rules, one at a time. The host's `inbox/races.rs` runs them against the host.

use askback_wire::{Delivery, DraftFile, Ending, Row, ToPage, Verdict};

use super::*;
use crate::stray::APPEARING_MS;

struct Bench {
    inbox: Inbox,
    now: f64,
    rows: Vec<Row>,
    effects: Vec<Effect>,
}

impl Bench {
    /// The first of these questions has just appeared. An id's first letter is its project.
    fn new(ids: &[&str]) -> Bench {
        let mut bench = Bench {
            inbox: Inbox::new("page".into()),
            now: 0.0,
            rows: Vec::new(),
            effects: Vec::new(),
        };
        bench.inbox.start(Some(Listing::default()), None, Moment { now: 0.0, has_focus: true });
        bench.apply(Event::Connected);
        ids.iter().for_each(|id| bench.arrive(id));
        bench
    }

    fn apply(&mut self, event: Event) {
        for effect in self.inbox.apply(event, Moment { now: self.now, has_focus: true }) {
            match effect {
                Effect::Fetch(id) => {
                    self.apply(Event::Fetched(Sheet { id, ..Sheet::default() }.into()))
                }
                effect => self.effects.push(effect),
            }
        }
    }

    fn list(&mut self) {
        self.apply(Event::Heard(ToPage::Listing(Listing { now: 0.0, rows: self.rows.clone() })));
    }

    fn arrive(&mut self, id: &str) {
        self.rows.push(Row { id: id.into(), project: id[..1].into(), ..Row::default() });
        self.list();
    }

    fn end(&mut self, index: usize, ending: Ending) {
        self.rows[index].ending = Some(ending);
        self.list();
    }

    fn wait(&mut self, ms: f64) {
        self.now += ms;
        self.apply(Event::Alarm);
    }

    fn type_keys(&mut self, text: &str) {
        for (at, _) in text.char_indices() {
            self.wait(150.0);
            self.apply(Event::Key { is_typing: true });
            self.apply(Event::Typed(text[..=at].into()));
        }
    }

    fn send(&mut self) {
        self.apply(Event::Send(SecretPolicy::Check));
    }

    fn posts(&self) -> usize {
        self.effects.iter().filter(|effect| matches!(effect, Effect::Post { .. })).count()
    }

    fn shown(&self) -> &str {
        self.inbox.current().unwrap().id()
    }
}

fn answered(delivery: Delivery) -> Ending {
    Ending::Answered { submission: "page-1".into(), delivery }
}

#[test]
fn typing_that_was_under_way_asks_first_however_long_it_goes_on() {
    let mut bench = Bench::new(&["a"]);
    bench.type_keys("and then yes, go ahead");
    bench.wait(5000.0);
    bench.send();
    assert_eq!((bench.posts(), &bench.inbox.overlay), (0, &Some(Overlay::ConfirmSend)));
    bench.apply(Event::SendAnyway);
    assert_eq!(bench.posts(), 1);
}

#[test]
fn a_paste_and_typing_after_a_look_are_sent_at_once() {
    let (mut pasted, mut typed) = (Bench::new(&["a"]), Bench::new(&["a"]));
    pasted.apply(Event::Typed("yes".into()));
    typed.wait(APPEARING_MS);
    typed.type_keys("yes");
    for mut bench in [pasted, typed] {
        bench.send();
        assert_eq!(bench.posts(), 1);
    }
}

#[test]
fn the_click_that_brings_the_window_forward_ends_nothing() {
    let mut bench = Bench::new(&["a"]);
    bench.apply(Event::Typed("yes".into()));
    bench.wait(5000.0);
    bench.apply(Event::Focused);
    for posts in [0, 1] {
        bench.apply(Event::PointerDown);
        bench.wait(600.0);
        bench.send();
        assert_eq!(bench.posts(), posts);
    }
}

#[test]
fn only_an_ended_question_makes_way_and_never_under_a_hand() {
    let mut bench = Bench::new(&["a1", "b1"]);
    bench.wait(1000.0);
    bench.type_keys("words");
    bench.end(0, Ending::TimedOut);
    bench.wait(9000.0);
    assert_eq!(bench.shown(), "a1");
    bench.type_keys("more words");
    bench.arrive("a2");
    assert_eq!(bench.shown(), "a1");
    bench.wait(9000.0);
    assert_eq!(bench.shown(), "a2");
    bench.end(2, Ending::Withdrawn);
    assert_eq!(bench.shown(), "b1");
}

#[test]
fn a_send_without_a_response_is_unsure_until_the_host_speaks() {
    let mut bench = Bench::new(&["a"]);
    bench.apply(Event::Typed("yes".into()));
    bench.send();
    bench.send();
    bench.apply(Event::Posted("a".into(), Err(Failure::Silence)));
    assert_eq!((bench.posts(), bench.inbox.phase()), (1, Some(Phase::Unsure)));
    bench.list();
    assert_eq!(bench.inbox.phase(), Some(Phase::NotSent));
    bench.apply(Event::Typed("no".into()));
    bench.end(0, answered(Delivery::Done));
    assert_eq!(
        (bench.inbox.outcome(), bench.inbox.has_draft()),
        (Some(Outcome::SentBeforeEdit), true)
    );
}

#[test]
fn a_reply_is_sent_only_once_delivered() {
    let mut bench = Bench::new(&["a"]);
    bench.apply(Event::Typed("yes".into()));
    bench.send();
    bench.apply(Event::Posted("a".into(), Ok(Verdict::Ended)));
    for (delivery, outcome) in [
        (Delivery::Writing, None),
        (Delivery::Held, Some(Outcome::Held)),
        (Delivery::Done, Some(Outcome::Sent)),
    ] {
        bench.end(0, answered(delivery));
        assert_eq!(bench.inbox.outcome(), outcome);
        assert_eq!(bench.inbox.has_draft(), delivery != Delivery::Done);
    }
}

#[test]
fn a_send_waits_for_files_and_stops_if_one_is_refused() {
    let file = DraftFile { id: "f".into(), name: "a".into(), mime_type: String::new(), bytes: 1 };
    for (file, posts) in
        [(Ok(file), 1), (Err(Complaint(crate::words::FILE_TOO_LARGE, "a".into())), 0)]
    {
        let mut bench = Bench::new(&["a"]);
        bench.apply(Event::Attaching(1));
        bench.send();
        assert_eq!(bench.posts(), 0);
        bench.apply(Event::Attached { to: "a".into(), file });
        assert_eq!((bench.posts(), bench.inbox.can_act()), (posts, posts == 0));
    }
}

fn tidied(text: &str) -> Event {
    Event::Tidied(Ok(askback_wire::Tidied { text: text.into(), html: String::new(), changes: 1 }))
}

#[test]
fn tidies_are_undone_in_turn_but_never_over_newer_typing() {
    let mut bench = Bench::new(&["a"]);
    bench.apply(Event::Typed("one".into()));
    let mut after = |events: &[Event]| {
        events.iter().for_each(|event| bench.apply(event.clone()));
        bench.inbox.current().unwrap().draft.text.clone()
    };
    assert_eq!(after(&[Event::Tidy, tidied("two"), Event::AcceptTidy]), "two");
    assert_eq!(after(&[Event::Tidy, tidied("three"), Event::AcceptTidy]), "three");
    assert_eq!(after(&[Event::Typed("three!".into()), Event::UndoTidy]), "three!");
    assert_eq!(after(&[Event::Typed("three".into()), Event::UndoTidy]), "two");
    assert_eq!(after(&[Event::UndoTidy, Event::UndoTidy]), "one");
    assert_eq!(after(&[Event::RedoTidy]), "two");
}

#[test]
fn a_tidy_that_is_dismissed_is_stopped_and_its_result_ignored() {
    let mut bench = Bench::new(&["a"]);
    for event in [Event::Typed("one".into()), Event::Tidy, Event::Overlay(None), tidied("two")] {
        bench.apply(event);
    }
    assert!(bench.effects.contains(&Effect::StopTidying));
    assert_eq!(bench.inbox.overlay, None);
}
