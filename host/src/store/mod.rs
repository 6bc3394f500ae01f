//! Drafts and history. Every askback of one person shares the files, and replaces each in one step.

mod drafts;
mod history;
mod shelf;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::{io, thread};

use askback_wire::{Draft, Past, QuestionId};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

pub use self::history::Earlier;
pub use self::shelf::Shelf;
use crate::question::{Pick, Question};
use crate::system;

/// Names the store's folder. A new format gets a new folder and a migration, so that no askback
/// misreads or sweeps away what another version wrote.
const VERSION: &str = "store-1";

type Job = Box<dyn FnOnce(&mut Shelf) + Send>;

/// Does its jobs in order, on a thread of its own that starts with the first.
pub struct Store {
    is_on_disk: bool,
    jobs: OnceLock<mpsc::Sender<Job>>,
    /// How many endings are in line.
    endings: Arc<AtomicUsize>,
}

/// A question, as the store needs to know it.
#[derive(Clone)]
pub struct Subject {
    pub id: QuestionId,
    pub question: Arc<Question>,
    pub digest: String,
    pub title: String,
}

/// What is stored of a question beside a draft or a reply.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct About {
    client: String,
    machine: String,
    /// The project's folder.
    path: String,
    title: String,
}

/// What was typed for one question, with its wording, which keeps its meaning beside other questions.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Note {
    question: String,
    text: String,
}

pub enum Change {
    /// An empty draft is removed. A question that the inbox no longer knows has only its id.
    Edited {
        id: QuestionId,
        subject: Option<Subject>,
        draft: Draft,
    },
    Discarded(QuestionId),
    /// With no answer. Its draft stays.
    Ended {
        subject: Subject,
        ending: Past,
    },
    /// The draft stays until the answer is delivered. `live` questions' drafts are left alone.
    Answered {
        subject: Subject,
        draft: Draft,
        live: Vec<QuestionId>,
    },
    /// Its draft goes, unless it has been edited since it was the answer.
    Delivered(QuestionId),
}

impl Store {
    /// The person's own store, or one in memory if there is no place for it.
    pub fn shared() -> Store {
        let is_on_disk = folder().is_some_and(|folder| system::make_private(&folder).is_ok());
        Store { is_on_disk, ..Store::in_memory() }
    }

    pub fn in_memory() -> Store {
        Store { is_on_disk: false, jobs: OnceLock::new(), endings: Arc::default() }
    }

    pub fn is_on_disk(&self) -> bool {
        self.is_on_disk
    }

    /// Bounding the history means listing it, so only the last ending of a burst does that.
    pub fn change(&self, change: Change) -> impl Future<Output = io::Result<()>> + use<> {
        let is_ending = matches!(change, Change::Ended { .. } | Change::Answered { .. });
        let endings = self.endings.clone();
        if is_ending {
            endings.fetch_add(1, Ordering::Relaxed);
        }
        self.run(move |shelf| {
            let result = shelf.change(change).inspect_err(|error| {
                tracing::warn!(%error, "a draft or the history could not be stored");
            });
            if is_ending && endings.fetch_sub(1, Ordering::Relaxed) == 1 {
                shelf.sweep_history(std::time::SystemTime::now());
            }
            result
        })
    }

    /// The job takes its place in line at once, and is done even if the future is dropped.
    pub fn run<T: Send + 'static, F: FnOnce(&mut Shelf) -> T + Send + 'static>(
        &self,
        job: F,
    ) -> impl Future<Output = T> + use<T, F> {
        let jobs = self.jobs.get_or_init(|| {
            let mut shelf = Shelf::new(folder().filter(|_| self.is_on_disk));
            let (jobs, line) = mpsc::channel::<Job>();
            thread::spawn(move || {
                for job in line {
                    job(&mut shelf);
                }
            });
            jobs
        });
        let (done, result) = oneshot::channel();
        _ = jobs.send(Box::new(move |shelf| _ = done.send(job(shelf))));
        async { result.await.expect("no job of the store panics") }
    }
}

fn folder() -> Option<std::path::PathBuf> {
    Some(system::state_folder()?.join(VERSION))
}

/// Clears what has expired, if there is a store. It makes none.
pub fn sweep() {
    if let Some(folder) = folder().filter(|folder| Path::exists(folder)) {
        Shelf::new(Some(folder)).sweep(std::time::SystemTime::now());
    }
}

impl Shelf {
    fn change(&mut self, change: Change) -> io::Result<()> {
        match change {
            Change::Edited { id, subject, draft } => self.put_draft(&id, subject.as_ref(), draft),
            Change::Discarded(id) => self.remove_draft(&id),
            Change::Ended { subject, ending } => self.put_past(&subject, ending, &Draft::default()),
            Change::Answered { subject, draft, live } => {
                self.put_answer(&subject, draft.clone())?;
                self.pass_over_drafts(&subject, &live)?;
                self.put_past(&subject, Past::NeverDelivered, &draft)
            }
            Change::Delivered(id) => self.remove_answer(&id).and(self.mark_delivered(&id)),
        }
    }

    pub fn sweep(&mut self, now: std::time::SystemTime) {
        self.sweep_drafts(now);
        self.sweep_history(now);
    }
}

impl Subject {
    pub fn new(id: QuestionId, question: Arc<Question>) -> Subject {
        Subject { id, digest: question.request.digest(), title: String::new(), question }
    }

    fn about(&self) -> About {
        let origin = &self.question.origin;
        About {
            client: origin.client.clone(),
            machine: origin.machine.clone(),
            path: origin.path.clone(),
            title: self.title.clone(),
        }
    }

    fn picks(&self, draft: &Draft) -> Vec<Pick> {
        Pick::all(&self.question.request.questions, &draft.selected)
    }

    fn wordings(&self) -> Vec<String> {
        self.question.request.questions.iter().map(|it| it.question.clone()).collect()
    }
}

impl About {
    /// Whether it is of the same project.
    fn is_near(&self, subject: &Subject) -> bool {
        let origin = &subject.question.origin;
        (&self.machine, &self.path) == (&origin.machine, &origin.path)
    }
}

impl Note {
    fn all(questions: &[String], draft: &Draft) -> Vec<Note> {
        let written = draft.notes.iter().enumerate().filter(|(_, text)| !text.is_empty());
        let note = |(at, text): (usize, &String)| Note {
            question: questions.get(at).cloned().unwrap_or_default(),
            text: text.clone(),
        };
        written.map(note).collect()
    }

    fn line(&self) -> String {
        match self.question.as_str() {
            "" => self.text.clone(),
            question => format!("{question} {}", self.text),
        }
    }
}
