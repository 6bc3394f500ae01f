use std::fs;
use std::time::{Duration, SystemTime};

use askback_wire::{Choice, ChoiceQuestion, DraftFile};

use super::history::{MOST_BYTES, MOST_ENTRIES};
use super::shelf::Section;
use super::*;
use crate::question::{Origin, Request};

fn subject(id: &str, path: &str, message: &str, labels: &[&str]) -> Subject {
    let option = |label: &&str| Choice { label: label.to_string(), description: String::new() };
    let questions = vec![ChoiceQuestion {
        question: String::new(),
        options: labels.iter().map(option).collect(),
        multiple: false,
    }];
    let request = Request { message: message.into(), questions, project: None };
    let origin = Origin { path: path.into(), ..Origin::default() };
    Subject::new(id.into(), Question { request, origin, ..Question::default() }.into())
}

fn draft(text: &str) -> Draft {
    Draft { text: text.into(), selected: vec![vec![0]], ..Draft::default() }
}

fn edit(shelf: &mut Shelf, subject: &Subject, draft: Draft) {
    shelf
        .change(Change::Edited { id: subject.id.clone(), subject: Some(subject.clone()), draft })
        .unwrap();
}

/// Runs a test on disk and in memory.
fn on_each_shelf(test: impl Fn(&mut Shelf)) {
    let folder = tempfile::tempdir().unwrap();
    test(&mut Shelf::new(Some(folder.path().into())));
    test(&mut Shelf::new(None));
}

fn after_hours(hours: u64) -> SystemTime {
    SystemTime::now() + Duration::from_secs(hours * 3600)
}

#[test]
fn a_draft_is_offered_in_its_own_project_until_that_has_moved_on() {
    on_each_shelf(|shelf| {
        edit(shelf, &subject("1", "/shop", "Go?", &["Yes"]), draft("words"));
        let mut offer = |path, message, labels: &[&str], live: &[QuestionId]| {
            shelf.kept(&subject("2", path, message, labels), live).offer.map(|offer| offer.draft)
        };
        assert_eq!(offer("/shop", "Go?", &["Yes"], &[]), Some(draft("words")));
        assert_eq!(offer("/shop", "Go?", &["Yes"], &["1".into()]), None);
        assert_eq!(offer("/other", "Go?", &["Yes"], &[]), None);
        assert_eq!(offer("/shop", "Go now?", &["No", "Yes"], &[]).unwrap().selected, [[1]]);
        assert_eq!(offer("/shop", "Go now?", &["No"], &[]).unwrap().text, "Yes\nwords");

        let answered = subject("2", "/shop", "Lunch?", &["Soup"]);
        shelf
            .change(Change::Answered { subject: answered, draft: draft(""), live: vec![] })
            .unwrap();
        shelf.change(Change::Delivered("2".into())).unwrap();
        assert!(shelf.kept(&subject("3", "/shop", "Tea?", &[]), &[]).offer.is_none());
        assert!(shelf.kept(&subject("3", "/shop", "Go?", &["Yes"]), &[]).offer.is_some());

        let same = subject("3", "/shop", "Go?", &["Yes"]);
        shelf.change(Change::Answered { subject: same, draft: draft(""), live: vec![] }).unwrap();
        shelf.change(Change::Delivered("3".into())).unwrap();
        assert!(shelf.kept(&subject("4", "/shop", "Go?", &["Yes"]), &[]).offer.is_none());
        assert_eq!(shelf.past_reply("1").unwrap(), "Yes\nwords");
    });
}

#[test]
fn a_note_follows_its_question_and_is_never_dropped() {
    let asking = |id: &str, wordings: &[&str]| {
        let question =
            |it: &&str| ChoiceQuestion { question: it.to_string(), ..Default::default() };
        let questions = wordings.iter().map(question).collect();
        let request = Request { message: "Go?".into(), questions, project: None };
        Subject::new(id.into(), Question { request, ..Question::default() }.into())
    };
    on_each_shelf(|shelf| {
        let written = Draft { notes: vec!["Ann".into(), "Friday".into()], ..Draft::default() };
        edit(shelf, &asking("1", &["Who?", "When?"]), written.clone());
        let next = asking("2", &["When?", "Where?"]);
        let offered = shelf.kept(&next, &[]).offer.unwrap().draft;
        assert_eq!((offered.note(0), offered.note(1), &*offered.text), ("Friday", "", "Who? Ann"));

        let subject = asking("1", &["Who?", "When?"]);
        shelf.change(Change::Answered { subject, draft: written, live: vec![] }).unwrap();
        shelf.change(Change::Delivered("1".into())).unwrap();
        assert_eq!(shelf.history("friday", &[])[0].excerpt, "Who? Ann\nWhen? Friday");
        assert_eq!(shelf.reuse("1".into(), &next).unwrap().draft, offered);
    });
}

#[test]
fn delivery_removes_the_answer_and_not_a_later_edit() {
    on_each_shelf(|shelf| {
        for (id, later) in [("1", "sent"), ("2", "sent, and more")] {
            let subject = subject(id, id, "Go?", &["Yes"]);
            shelf
                .change(Change::Answered {
                    subject: subject.clone(),
                    draft: draft("sent"),
                    live: vec![],
                })
                .unwrap();
            edit(shelf, &subject, draft(later));
            shelf.change(Change::Delivered(id.into())).unwrap();
            assert_eq!(shelf.draft(id).is_some(), later != "sent");
        }
    });
}

#[test]
fn a_file_lasts_as_long_as_a_draft_lists_it() {
    on_each_shelf(|shelf| {
        let file =
            DraftFile { id: "f".into(), name: "a".into(), mime_type: String::new(), bytes: 1 };
        assert!(shelf.put_file("f", vec![1]).is_err());
        for id in ["1", "2"] {
            edit(
                shelf,
                &subject(id, "", "", &["Yes"]),
                Draft { files: vec![file.clone()], ..draft("") },
            );
        }
        shelf.put_file("f", vec![1]).unwrap();
        shelf.change(Change::Discarded("1".into())).unwrap();
        shelf.sweep(after_hours(23));
        assert_eq!(shelf.file("f"), Some(vec![1]));
        shelf.sweep(after_hours(25));
        assert!(shelf.file("f").is_none() && shelf.drafts().is_empty());
    });
}

#[test]
fn a_name_from_a_page_stays_inside_the_store() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("outside"), "x").unwrap();
    let mut shelf = Shelf::new(Some(folder.path().join("store")));
    edit(&mut shelf, &subject("1", "", "", &["Yes"]), draft(""));
    for name in ["../../outside", "", ".", "a/b"] {
        assert!(shelf.read(Section::Drafts, name).is_none());
        assert!(shelf.change(Change::Discarded(name.into())).is_err());
        assert!(
            shelf
                .change(Change::Edited { id: name.into(), subject: None, draft: draft("") })
                .is_err()
        );
    }
}

#[test]
fn the_history_is_bounded_in_age_number_and_size() {
    let mut shelf = Shelf::new(None);
    let end = |shelf: &mut Shelf, id: usize, message: &str| {
        let subject = subject(&id.to_string(), "", message, &[]);
        shelf.change(Change::Ended { subject, ending: Past::TimedOut }).unwrap();
    };
    (0..MOST_ENTRIES + 5).for_each(|id| end(&mut shelf, id, &format!("number-{id}.")));
    shelf.sweep(SystemTime::now());
    assert_eq!(
        [Section::History, Section::Messages].map(|it| shelf.list(it).len()),
        [MOST_ENTRIES; 2]
    );
    assert_eq!(["number-4.", "NUMBER-5."].map(|search| shelf.history(search, &[]).len()), [0, 1]);
    (2000..2040).for_each(|id| end(&mut shelf, id, &"word ".repeat(200_000)));
    shelf.sweep(SystemTime::now());
    let bytes: u64 = shelf.list(Section::Messages).iter().map(|item| item.bytes).sum();
    assert!((MOST_BYTES - (1 << 20)..=MOST_BYTES).contains(&bytes));
    shelf.sweep(after_hours(7 * 24 - 1));
    assert!(!shelf.list(Section::History).is_empty());
    shelf.sweep(after_hours(7 * 24 + 1));
    assert!(shelf.list(Section::History).is_empty() && shelf.list(Section::Messages).is_empty());
}

/// What this version writes must open in every later one.
#[test]
fn version_1_opens() {
    let folder = tempfile::tempdir().unwrap();
    let about = r#""about":{"client":"Codex","machine":"","path":"/shop","title":"Go?"}"#;
    let picks = r#""picks":[{"question":"","label":"Yes"}]"#;
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs();
    let time = format!(r#"{{"secs_since_epoch":{now},"nanos_since_epoch":0}}"#);
    let files = r#"[{"id":"f","name":"a.txt","mime_type":"text/plain","bytes":1}]"#;
    let digest = "4d0884803612bee4d864b6767f149d06";
    for (file, content) in [
        (
            "drafts/1",
            format!(
                r#"{{{about},"digest":"{digest}","draft":{{"text":"words","selected":[[0]],"files":{files}}},{picks},"edited":{time},"offered_to":"SameMessage","is_answer":false}}"#
            ),
        ),
        ("drafts/damaged", "{\"about".to_owned()),
        ("files/f", "a".to_owned()),
        (
            "history/2",
            format!(
                r#"{{{about},"ended":{time},"ending":"NeverDelivered","text":"reply",{picks},"files":["b.txt"]}}"#
            ),
        ),
        ("messages/2", "Go?".to_owned()),
    ] {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let mut shelf = Shelf::new(Some(folder.path().into()));
    let offer = shelf.kept(&subject("3", "/shop", "Go?", &["Yes"]), &[]).offer.unwrap();
    assert_eq!(
        (&*offer.draft.text, shelf.file(&offer.draft.files[0].id)),
        ("words", Some(b"a".into()))
    );
    let [entry] = &shelf.history("reply go", &[])[..] else { panic!("one entry") };
    assert_eq!(
        (entry.ending, &*entry.picks[0], &*entry.files[0]),
        (Past::NeverDelivered, "Yes", "b.txt")
    );
}
