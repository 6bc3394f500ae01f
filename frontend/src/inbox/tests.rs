//! The page's rules, one at a time. The host's `inbox/races.rs` runs them against the host.

use askback_wire::{
    ChoiceQuestion, Comment, Delivery, DraftFile, Passage, Row, RowEnding, ToPage, Verdict,
};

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
                    let questions = vec![ChoiceQuestion::default()];
                    self.apply(Event::Fetched(Sheet { id, questions, ..Sheet::default() }.into()))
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

    fn end(&mut self, index: usize, ending: RowEnding) {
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

fn answered(delivery: Delivery) -> RowEnding {
    RowEnding::Answered { submission: "page-1".into(), delivery }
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
    bench.end(0, RowEnding::TimedOut);
    bench.wait(9000.0);
    assert_eq!(bench.shown(), "a1");
    bench.type_keys("more words");
    bench.arrive("a2");
    assert_eq!(bench.shown(), "a1");
    bench.wait(9000.0);
    assert_eq!(bench.shown(), "a2");
    bench.end(2, RowEnding::Withdrawn);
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

#[test]
fn a_doubled_send_leaves_the_next_question_s_draft_alone() {
    let mut bench = Bench::new(&["a", "b"]);
    for (id, text) in [("b", "yes, but only after"), ("a", "ok")] {
        bench.apply(Event::Choose(id.into()));
        bench.apply(Event::Typed(text.into()));
    }
    bench.send();
    bench.end(0, answered(Delivery::Done));
    for (pause, posts) in [(200.0, 1), (APPEARING_MS, 2)] {
        bench.wait(pause);
        bench.send();
        assert_eq!((bench.shown(), bench.posts()), ("b", posts));
    }
}

#[test]
fn a_pick_just_after_a_question_has_ended_by_itself_asks_first() {
    let mut bench = Bench::new(&["a", "b"]);
    bench.wait(5000.0);
    bench.end(0, RowEnding::Withdrawn);
    bench.wait(100.0);
    bench.apply(Event::Pick { question: 0, option: Some(0) });
    bench.wait(5000.0);
    bench.send();
    assert_eq!((bench.posts(), &bench.inbox.overlay), (0, &Some(Overlay::ConfirmSend)));
}

#[test]
fn a_twin_never_gets_the_end_of_a_sentence_unasked() {
    let mut bench = Bench::new(&["a1", "a2"]);
    bench.wait(1000.0);
    bench.type_keys("I checked, so");
    bench.end(0, RowEnding::Withdrawn);
    bench.wait(3000.0);
    assert_eq!(bench.shown(), "a1");
    bench.arrive("a3");
    bench.wait(3000.0);
    bench.type_keys("go ahead");
    bench.send();
    assert_eq!((bench.shown(), &bench.inbox.overlay), ("a3", &Some(Overlay::ConfirmSend)));
}

#[test]
fn a_question_whose_asker_is_cut_off_keeps_the_screen_while_it_may_return() {
    let mut bench = Bench::new(&["a", "b"]);
    bench.end(0, RowEnding::CutOff);
    bench.wait(1000.0);
    assert_eq!(bench.shown(), "a");
    bench.wait(1000.0);
    assert_eq!(bench.shown(), "b");
}

#[test]
fn a_draft_too_large_to_store_is_not_told_and_says_so() {
    let mut bench = Bench::new(&["a"]);
    bench.apply(Event::Typed("\n".repeat(5_000_000)));
    assert!(!bench.effects.iter().any(|it| matches!(it, Effect::Tell(FromPage::Edited { .. }))));
    assert_eq!(bench.inbox.complaints.len(), 1);
}

#[test]
fn the_history_takes_the_question_off_the_screen() {
    let mut bench = Bench::new(&["a"]);
    for showing in [None, Some("a".to_owned())] {
        bench.apply(Event::ToggleHistory);
        assert!(
            matches!(bench.effects.last(), Some(Effect::Tell(FromPage::Showing(it))) if *it == showing)
        );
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

#[test]
fn a_send_without_a_response_gives_the_host_a_moment_before_reconnecting() {
    let mut bench = Bench::new(&["a"]);
    bench.apply(Event::Typed("yes".into()));
    bench.send();
    bench.apply(Event::Posted("a".into(), Err(Failure::Silence)));
    assert!(!bench.effects.contains(&Effect::Reconnect));
    bench.wait(1000.0);
    assert!(bench.effects.contains(&Effect::Reconnect));
}

#[test]
fn no_comment_is_lost_but_by_delete_and_they_stay_in_order() {
    for seed in 0..300 {
        let (mut bench, mut random) = (Bench::new(&["a1"]), fastrand::Rng::with_seed(seed));
        let comments = |bench: &Bench| bench.inbox.current().unwrap().draft.comments.clone();
        let (mut written, mut deleted) = (Vec::<String>::new(), None);
        for step in 0..40 {
            let (before, open) = (comments(&bench), bench.inbox.current().unwrap().open_comment);
            let position = random.usize(..before.len().max(1));
            match (random.u8(..6), open) {
                (0 | 1, _) => {
                    let passage = Passage { ends: [[random.u32(..4), 0]; 2], ..Passage::default() };
                    bench.apply(Event::Comment(Comment { passage, ..Comment::default() }));
                }
                (2, Some(open)) => {
                    written.retain(|text| *text != before[open].text);
                    written.push(format!("text {step}"));
                    bench.apply(Event::CommentTyped(format!("text {step}")));
                }
                (3, _) if !before.is_empty() => {
                    bench.apply(Event::OpenComment(position));
                    let now_open = bench.inbox.current().unwrap().open_comment;
                    let opened = now_open.map(|open| comments(&bench)[open].clone());
                    assert_eq!(opened.as_ref(), before.get(position), "seed {seed}");
                }
                (4, _) if !before.is_empty() => {
                    deleted = written.extract_if(.., |it| *it == before[position].text).next();
                    bench.apply(Event::DeleteComment(position));
                }
                _ if random.bool() => bench.apply(Event::CloseComment),
                _ => {
                    written.extend(deleted.take());
                    bench.apply(Event::UndoDelete);
                }
            }
            let draft = &bench.inbox.current().unwrap().draft;
            assert!(draft.comments.is_sorted_by_key(|comment| comment.passage.ends), "seed {seed}");
            let mut said = Vec::from_iter(draft.said().map(|comment| comment.text.clone()));
            said.sort();
            written.sort();
            assert_eq!(said, written, "seed {seed}");
        }
    }
}
