//! Drafts: kept until they are delivered or discarded, and offered to their project's next question.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::time::SystemTime;

use askback_wire::limits::KEPT_FOR;
use askback_wire::{ChoiceQuestion, Draft, Kept, Language, Offer, QuestionId, ReleasedDraft};
use serde::{Deserialize, Serialize};

use super::shelf::Section::{Drafts, Files};
use super::{About, Note, Shelf, Subject};
use crate::question::Pick;
use crate::sandbox::short_title;
use crate::words::Vocabulary;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub about: About,
    digest: String,
    pub draft: Draft,
    pub picks: Vec<Pick>,
    /// The wording of the questions that the draft's notes belong to.
    #[serde(default)]
    questions: Vec<String>,
    pub edited: SystemTime,
    offered_to: OfferedTo,
    /// It was sent as it stands.
    pub is_answer: bool,
}

/// This narrows as the person answers other questions of the project without the draft.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
enum OfferedTo {
    /// Only the history has it.
    Nothing,
    SameMessage,
    /// The next question, which may be a rewording.
    Project,
}

impl Record {
    fn new(about: About, digest: String, picks: Vec<Pick>, draft: Draft) -> Record {
        Record {
            about,
            digest,
            picks,
            questions: Vec::new(),
            draft,
            edited: SystemTime::now(),
            offered_to: OfferedTo::Project,
            is_answer: false,
        }
    }

    pub fn notes(&self) -> Vec<Note> {
        Note::all(&self.questions, &self.draft)
    }

    fn is_on(&self, subject: &Subject) -> bool {
        match self.digest.strip_prefix(RELEASED) {
            Some(digest) => digest == released_digest(subject),
            None => self.digest == subject.digest && self.is_near(subject),
        }
    }

    fn is_near(&self, subject: &Subject) -> bool {
        self.about.is_near(subject)
    }

    pub fn offer(self, from: QuestionId, subject: &Subject) -> Offer {
        if self.is_on(subject) {
            return Offer { from, draft: self.draft, other_title: None };
        }
        let notes = self.notes();
        let draft = moved(
            self.draft,
            &without_approvals(self.picks),
            &notes,
            &subject.question.request.questions,
        );
        Offer { from, draft, other_title: Some(short_title(&self.about.title)) }
    }
}

/// Marks the digest of a draft that version 0.1.0 left in a browser, which knew no project.
const RELEASED: &str = "0.1.0:";

fn released_digest(subject: &Subject) -> String {
    let request = &subject.question.request;
    let mut hasher = DefaultHasher::new();
    (&request.message, &request.questions).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// An approval is of one message, and is never carried over to another.
pub(super) fn without_approvals(mut picks: Vec<Pick>) -> Vec<Pick> {
    let approvals =
        [Language::En, Language::Zh].map(|it| Vocabulary::of(it).approve.to_lowercase());
    picks.retain(|pick| !approvals.iter().any(|word| pick.label.to_lowercase().starts_with(word)));
    picks
}

/// Picks go to the option of that name, in the question of that name if there are several, and
/// notes to the question of that name. What has no such place, as no comment does, becomes lines of
/// the text.
pub(super) fn moved(
    mut draft: Draft,
    picks: &[Pick],
    notes: &[Note],
    questions: &[ChoiceQuestion],
) -> Draft {
    draft.spell_out_comments();
    draft.notes.clear();
    draft.selected = vec![Vec::new(); questions.len()];
    let mut lines = Vec::new();
    for pick in picks {
        let position =
            |index: usize| questions[index].options.iter().position(|it| it.label == pick.label);
        let mut places =
            Vec::from_iter((0..questions.len()).filter_map(|at| Some((at, position(at)?))));
        if places.len() > 1 {
            places.retain(|(at, _)| questions[*at].question == pick.question);
        }
        match places[..] {
            [(at, position)] if questions[at].multiple || draft.selected[at].is_empty() => {
                draft.selected[at].push(position);
            }
            _ => lines.push(format!("{} {}", pick.question, pick.label).trim_start().to_owned()),
        }
    }
    for note in notes {
        let is_its_place = |at: &usize| {
            let asked = &questions[*at];
            asked.takes_note() && asked.question == note.question && draft.note(*at).is_empty()
        };
        match (0..questions.len()).find(is_its_place) {
            Some(at) => draft.note_mut(at).clone_from(&note.text),
            None => lines.push(note.line()),
        }
    }
    if !lines.is_empty() {
        if !draft.text.is_empty() {
            lines.push(draft.text);
        }
        draft.text = lines.join("\n");
    }
    draft
}

impl Shelf {
    /// Newest first.
    pub(super) fn drafts(&self) -> Vec<(QuestionId, Record)> {
        let items = self.list(Drafts).into_iter();
        let mut drafts = Vec::from_iter(
            items.filter_map(|item| Some((item.name.clone(), self.draft(&item.name)?))),
        );
        drafts.sort_by_key(|(_, record)| std::cmp::Reverse(record.edited));
        drafts
    }

    pub(super) fn draft(&self, id: &str) -> Option<Record> {
        self.record(Drafts, id)
    }

    /// A question's own draft, and one to offer. Those of `live` questions are in use.
    pub fn kept(&mut self, subject: &Subject, live: &[QuestionId]) -> Kept {
        self.sweep_drafts(SystemTime::now());
        let mut drafts = self.drafts();
        drafts.retain(|(id, _)| *id != subject.id && !live.contains(id));
        drafts.retain(|(_, record)| record.offered_to > OfferedTo::Nothing);
        let same = drafts.iter().position(|(_, record)| record.is_on(subject));
        let is_reworded = |it: &Record| it.is_near(subject) && it.offered_to == OfferedTo::Project;
        let reworded = || drafts.iter().position(|(_, record)| is_reworded(record));
        let offered = same.or_else(reworded).map(|position| drafts.swap_remove(position));
        Kept {
            draft: self.draft(&subject.id).map(|record| record.draft).unwrap_or_default(),
            offer: offered.map(|(from, record)| record.offer(from, subject)),
        }
    }

    pub(super) fn put_draft(
        &mut self,
        id: &str,
        subject: Option<&Subject>,
        draft: Draft,
    ) -> io::Result<()> {
        if draft.is_empty() {
            return self.remove_draft(id);
        }
        let earlier = self.draft(id);
        if earlier.as_ref().is_some_and(|earlier| earlier.draft == draft) {
            return Ok(());
        }
        let record = match (subject, &earlier) {
            (Some(subject), _) => Record {
                questions: subject.wordings(),
                ..Record::new(subject.about(), subject.digest.clone(), subject.picks(&draft), draft)
            },
            (None, Some(it)) => Record {
                questions: it.questions.clone(),
                ..Record::new(it.about.clone(), it.digest.clone(), it.picks.clone(), draft)
            },
            (None, None) => Record::new(About::default(), String::new(), Vec::new(), draft),
        };
        self.put(Drafts, id, &record)?;
        self.release_files(earlier.filter(|earlier| earlier.draft.files != record.draft.files))
    }

    pub(super) fn put_answer(&mut self, subject: &Subject, draft: Draft) -> io::Result<()> {
        self.put_draft(&subject.id, Some(subject), draft)?;
        match self.draft(&subject.id) {
            Some(record) => self.put(Drafts, &subject.id, &Record { is_answer: true, ..record }),
            None => Ok(()),
        }
    }

    pub(super) fn remove_answer(&mut self, id: &str) -> io::Result<()> {
        if self.draft(id).is_some_and(|record| record.is_answer) {
            self.remove_draft(id)
        } else {
            Ok(())
        }
    }

    pub fn take_over(
        &mut self,
        ReleasedDraft { id, digest, draft }: ReleasedDraft,
    ) -> io::Result<()> {
        let record =
            Record::new(About::default(), format!("{RELEASED}{digest}"), Vec::new(), draft);
        self.put(Drafts, &id, &record)
    }

    pub(super) fn remove_draft(&mut self, id: &str) -> io::Result<()> {
        let record = self.draft(id);
        self.remove(Drafts, id)?;
        self.release_files(record)
    }

    /// The person has answered without the drafts that were offered. They stay in the history.
    pub(super) fn pass_over_drafts(
        &mut self,
        subject: &Subject,
        live: &[QuestionId],
    ) -> io::Result<()> {
        for (id, record) in self.drafts() {
            if id == subject.id || live.contains(&id) {
                continue;
            }
            let offered_to = if record.is_on(subject) {
                OfferedTo::Nothing
            } else if record.is_near(subject) {
                OfferedTo::SameMessage
            } else {
                continue;
            };
            if offered_to < record.offered_to {
                self.put(Drafts, &id, &Record { offered_to, ..record })?;
            }
        }
        Ok(())
    }

    pub fn file(&self, id: &str) -> Option<Vec<u8>> {
        self.read(Files, id)
    }

    /// Takes only a file that a draft lists, so that none is left over from a draft that has gone.
    pub fn put_file(&mut self, id: &str, bytes: Vec<u8>) -> io::Result<()> {
        if !self.listed_files().iter().any(|listed| listed == id) {
            return Err(io::ErrorKind::NotFound.into());
        }
        self.write(Files, id, bytes)
    }

    fn listed_files(&self) -> Vec<String> {
        self.drafts().into_iter().flat_map(|(_, it)| it.draft.files).map(|file| file.id).collect()
    }

    /// A restored draft shares its files with the one that it came from.
    fn release_files(&mut self, record: Option<Record>) -> io::Result<()> {
        let files = record.map(|record| record.draft.files).unwrap_or_default();
        if files.is_empty() {
            return Ok(());
        }
        let listed = self.listed_files();
        for file in files.iter().filter(|file| !listed.contains(&file.id)) {
            self.remove(Files, &file.id)?;
        }
        Ok(())
    }

    pub(super) fn sweep_drafts(&mut self, now: SystemTime) {
        let has_expired = |time: SystemTime| time + KEPT_FOR < now;
        for item in self.list(Drafts) {
            if has_expired(item.written)
                || self.draft(&item.name).is_some_and(|it| has_expired(it.edited))
            {
                _ = self.remove_draft(&item.name);
            }
        }
        for item in self.list(Files) {
            if has_expired(item.written) && !self.listed_files().contains(&item.name) {
                _ = self.remove(Files, &item.name);
            }
        }
    }
}
