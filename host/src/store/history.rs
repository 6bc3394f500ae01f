//! Ended questions and their replies, with credentials masked before they are written.

use std::collections::HashMap;
use std::io;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use askback_wire::{Comment, Draft, HistoryEntry, Offer, Past, QuestionId};
use serde::{Deserialize, Serialize};

use super::shelf::Section::{History, Messages};
use super::{About, Note, Shelf, Subject, drafts};
use crate::fingerprints::Fingerprints;
use crate::guard;
use crate::question::{Origin, Pick, label};
use crate::sandbox::{mark_invisible, short_title};

const HISTORY_KEPT_FOR: Duration = Duration::from_secs(7 * 86_400);
pub(super) const MOST_ENTRIES: usize = 1000;
pub(super) const MOST_BYTES: u64 = 32 << 20;

/// What one listing holds. A search reaches the rest.
const LISTED: usize = 100;
const EXCERPT_CHARS: usize = 600;

/// How far back a message's earlier version is looked for: among all projects, and within its own.
const RECENT: usize = 200;
const RECENT_IN_PROJECT: usize = 8;

#[derive(Serialize, Deserialize)]
struct Record {
    about: About,
    ended: SystemTime,
    ending: Past,
    text: String,
    picks: Vec<Pick>,
    #[serde(default)]
    notes: Vec<Note>,
    #[serde(default)]
    comments: Vec<Comment>,
    files: Vec<String>,
}

/// A message that a later one may be a revision of, and what the person said of it.
pub struct Earlier {
    pub message: String,
    pub was_answered: bool,
    pub reply: String,
    pub comments: Vec<Comment>,
}

impl Record {
    fn new(
        about: About,
        ending: Past,
        draft: &Draft,
        picks: Vec<Pick>,
        notes: Vec<Note>,
        keys: &Fingerprints,
    ) -> Record {
        let masked = |text: &str| guard::masked(text, keys);
        let pick =
            |pick: Pick| Pick { question: masked(&pick.question), label: masked(&pick.label) };
        let note = |note: Note| Note { question: masked(&note.question), text: masked(&note.text) };
        let mut comments = Vec::from_iter(draft.said().cloned());
        for comment in &mut comments {
            guard::mask_comment(comment, keys);
        }
        Record {
            comments,
            about: About { title: masked(&about.title), ..about },
            ended: SystemTime::now(),
            ending,
            text: masked(&draft.text),
            picks: picks.into_iter().map(pick).collect(),
            notes: notes.into_iter().map(note).collect(),
            files: draft.files.iter().map(|file| masked(&file.name)).collect(),
        }
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        let About { client, path, title, .. } = &self.about;
        let labels = self.picks.iter().map(|pick| &pick.label);
        let notes = self.notes.iter().flat_map(|note| [&note.question, &note.text]);
        let typed = notes.chain(self.comments.iter().map(|comment| &comment.text));
        [client, path, title, &self.text].into_iter().chain(labels).chain(typed).chain(&self.files)
    }

    fn into_reply(self) -> (Vec<Note>, Vec<Pick>, Draft) {
        (
            self.notes,
            self.picks,
            Draft { text: self.text, comments: self.comments, ..Draft::default() },
        )
    }

    fn entry(self, id: QuestionId, has_draft: bool) -> HistoryEntry {
        let mut lines = Vec::from_iter(self.notes.iter().map(|note| mark_invisible(&note.line())));
        lines.extend(self.comments.iter().map(Comment::quoted));
        if !self.text.is_empty() {
            lines.push(self.text);
        }
        let words = lines.join("\n");
        HistoryEntry {
            id,
            at: self.ended.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as f64,
            client: label(&self.about.client),
            title: short_title(&self.about.title),
            project: Origin { path: self.about.path, ..Origin::default() }.project(),
            ending: self.ending,
            picks: self.picks.iter().map(|pick| mark_invisible(&pick.label)).collect(),
            excerpt: match words.char_indices().nth(EXCERPT_CHARS) {
                Some((end, _)) => format!("{}…", &words[..end]),
                None => words,
            },
            files: self.files,
            has_draft,
        }
    }
}

impl Shelf {
    pub(super) fn put_past(
        &mut self,
        subject: &Subject,
        ending: Past,
        draft: &Draft,
    ) -> io::Result<()> {
        let keys = &subject.question.keys;
        let message = guard::masked(&subject.question.request.message, keys);
        self.write(Messages, &subject.id, message.into_bytes())?;
        let (picks, notes) = (subject.picks(draft), Note::all(&subject.wordings(), draft));
        let record = Record::new(subject.about(), ending, draft, picks, notes, keys);
        self.put(History, &subject.id, &record)
    }

    pub(super) fn mark_delivered(&mut self, id: &str) -> io::Result<()> {
        match self.record::<Record>(History, id) {
            Some(record) => self.put(History, id, &Record { ending: Past::Answered, ..record }),
            None => Ok(()),
        }
    }

    /// An earlier question with its reply or, if it still has one, its draft.
    fn past(&self, id: &str) -> Option<Record> {
        let record = self.record::<Record>(History, id);
        let Some(kept) = self.draft(id) else { return record };
        let notes = kept.notes();
        let unsent = Record::new(
            kept.about,
            if kept.is_answer { Past::NeverDelivered } else { Past::Unsent },
            &kept.draft,
            kept.picks,
            notes,
            &Fingerprints::default(),
        );
        Some(match record {
            // The reply was masked with its asker's keys, which are not stored.
            Some(record) if record.ending == Past::NeverDelivered => record,
            Some(record) => {
                Record { about: record.about, ended: record.ended, ending: record.ending, ..unsent }
            }
            None => Record { ended: kept.edited, ..unsent },
        })
    }

    /// The newest entries that hold every word of `search`, but for the `open` questions.
    pub fn history(&mut self, search: &str, open: &[QuestionId]) -> Vec<HistoryEntry> {
        self.sweep(SystemTime::now());
        let drafts = Vec::from_iter(self.drafts().into_iter().map(|(id, _)| id));
        let ended = self.list(History).into_iter().map(|item| item.name);
        let ids = drafts.iter().cloned().chain(ended.filter(|id| !drafts.contains(id)));
        let words = Vec::from_iter(search.split_whitespace().map(str::to_lowercase));
        let found = ids.filter(|id| !open.contains(id)).filter_map(|id| {
            let record = self.past(&id).filter(|record| self.holds(&id, record, &words))?;
            let has_draft = drafts.contains(&id);
            Some(record.entry(id, has_draft))
        });
        let mut entries = Vec::from_iter(found.take(LISTED));
        entries.sort_by(|a, b| b.at.total_cmp(&a.at));
        entries
    }

    fn holds(&self, id: &str, record: &Record, words: &[String]) -> bool {
        if words.is_empty() {
            return true;
        }
        let message = self.past_message(id).unwrap_or_default();
        let texts =
            Vec::from_iter(record.texts().chain([&message]).map(|text| text.to_lowercase()));
        words.iter().all(|word| texts.iter().any(|text| text.contains(word)))
    }

    /// The project's last messages, newest first.
    pub fn earlier(&self, subject: &Subject) -> Vec<Earlier> {
        let ids = self.list(History).into_iter().take(RECENT).map(|item| item.name);
        let of_project = ids.filter(|id| *id != subject.id).filter_map(|id| {
            let record =
                self.record::<Record>(History, &id).filter(|it| it.about.is_near(subject))?;
            Some(Earlier {
                message: self.past_message(&id)?,
                was_answered: matches!(record.ending, Past::Answered | Past::NeverDelivered),
                reply: record.text,
                comments: record.comments,
            })
        });
        of_project.take(RECENT_IN_PROJECT).collect()
    }

    pub fn past_message(&self, id: &str) -> Option<String> {
        String::from_utf8(self.read(Messages, id)?).ok()
    }

    /// The picks and notes, one a line, then the comments and the text. A draft comes as it was typed.
    pub fn past_reply(&self, id: &str) -> Option<String> {
        let (notes, picks, draft) = match self.draft(id) {
            Some(kept) => (kept.notes(), kept.picks, kept.draft),
            None => self.record::<Record>(History, id)?.into_reply(),
        };
        Some(drafts::moved(draft, &picks, &notes, &[]).text)
    }

    /// An earlier reply or draft, made to fit `subject`.
    pub fn reuse(&self, from: QuestionId, subject: &Subject) -> Option<Offer> {
        if let Some(kept) = self.draft(&from) {
            return Some(kept.offer(from, subject));
        }
        let (notes, picks, draft) = self.record::<Record>(History, &from)?.into_reply();
        let picks = drafts::without_approvals(picks);
        let draft = drafts::moved(draft, &picks, &notes, &subject.question.request.questions);
        Some(Offer { from, draft, other_title: None })
    }

    /// Drafts stay: each has a button of its own.
    pub fn clear_history(&mut self) -> io::Result<()> {
        for section in [History, Messages] {
            for item in self.list(section) {
                self.remove(section, &item.name)?;
            }
        }
        Ok(())
    }

    pub(super) fn sweep_history(&mut self, now: SystemTime) {
        let messages = self.list(Messages).into_iter();
        let mut messages =
            HashMap::<_, _>::from_iter(messages.map(|item| (item.name.clone(), item)));
        let mut bytes = 0;
        for (count, item) in self.list(History).into_iter().enumerate() {
            bytes += item.bytes + messages.remove(&item.name).map_or(0, |message| message.bytes);
            if count >= MOST_ENTRIES || bytes > MOST_BYTES || item.written + HISTORY_KEPT_FOR < now
            {
                _ = self.remove(History, &item.name);
                _ = self.remove(Messages, &item.name);
            }
        }
        for orphan in messages.into_values().filter(|item| item.written + HISTORY_KEPT_FOR < now) {
            _ = self.remove(Messages, &orphan.name);
        }
    }
}
