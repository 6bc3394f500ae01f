//! What a window knows about one question, and therefore what it may tell the person.
//!
//! Only a listing from the host ends a question. No click, timer or failed request does.

use askback_wire::{
    ChoiceQuestion, Comment, Delivery, Draft, DraftFile, Offer, QuestionId, Row, RowEnding,
    SecretPolicy, Sheet,
};

#[derive(Clone, Debug, Default)]
pub struct Dialog {
    pub row: Row,
    /// On this page's clock.
    pub deadline: Option<f64>,
    /// The host's latest listing lacks it.
    pub(crate) is_missing: bool,
    /// Absent until the message has been fetched.
    pub sheet: Option<Sheet>,
    pub draft: Draft,
    /// The position of the comment that is being written.
    pub open_comment: Option<usize>,
    /// The last one that was deleted, which can be brought back.
    pub deleted_comment: Option<Comment>,
    pub offer: Option<Offer>,
    pub(crate) saving: Saving,
    pub(crate) sending: Sending,
    /// It appeared under a busy hand, so its draft may be meant for something else.
    pub(crate) is_in_doubt: bool,
    /// The ended question of the same client and project that was on screen when it arrived.
    pub(crate) follows: Option<QuestionId>,
    /// The latest is last in both.
    pub(crate) accepted_tidies: Vec<Replacement>,
    pub(crate) undone_tidies: Vec<Replacement>,
}

/// The whole text, before and after a tidy.
#[derive(Clone, Debug)]
pub(crate) struct Replacement {
    pub before: String,
    pub after: String,
}

/// How much of the draft the host has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saving {
    /// It has been edited in this page.
    pub is_touched: bool,
    pub is_due: bool,
    /// The number of its last edit, until the host says that it has stored that.
    pub unconfirmed: Option<u32>,
    /// Files that are still being read from the person's disk.
    pub reading: usize,
    pub unstored: Vec<Unstored>,
}

/// A file of the draft that the host lacks.
#[derive(Clone, Debug)]
pub(crate) struct Unstored {
    pub file: String,
    pub is_on_its_way: bool,
    pub has_failed: bool,
}

impl Saving {
    pub fn is_done(&self) -> bool {
        !self.is_due && self.unconfirmed.is_none() && self.reading == 0 && self.unstored.is_empty()
    }
}

impl Unstored {
    pub fn new(file: &DraftFile) -> Unstored {
        Unstored { file: file.id.clone(), is_on_its_way: false, has_failed: false }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sending {
    pub action: Action,
    /// The sends of the draft as it stands.
    pub sends: Vec<String>,
    /// The sends of what the draft was before an edit.
    pub older_sends: Vec<String>,
    /// The page in which the person gave up the draft as it stands.
    pub discarded_in: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Action {
    #[default]
    None,
    /// Send was pressed, and waits for files that are being read.
    AboutToSend(SecretPolicy),
    Sending,
    /// The host has ended the question, and its next listing will say how.
    Taken,
    Cancelling,
    /// A send got no response, so it may or may not have arrived.
    Unsure,
    NotSent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connection {
    /// The page has just come from the host, and has yet to connect.
    #[default]
    Fresh,
    Up,
    Down,
    /// The host has let the window go.
    Closed,
    /// A host answers, and doesn't know the window.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Open,
    Sending,
    Cancelling,
    Offline,
    Unsure,
    NotSent,
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The draft as it stands is the agent's result.
    Sent,
    /// It is the answer, and waits for the agent.
    Held,
    /// It was the answer, and the agent went without it.
    Undelivered,
    /// The answer is this window's draft as it was before an edit.
    SentBeforeEdit,
    AnsweredElsewhere,
    Cancelled,
    CancelledElsewhere,
    WindowClosed,
    TimedOut,
    Withdrawn,
    Failed,
    Stopped,
    CutOff,
    /// The host doesn't know the question. Its asker may yet bring it back.
    Missing,
    /// The host doesn't know this window.
    Gone,
    /// A send may have arrived, and the host that could say more is gone.
    Unknown,
}

impl Outcome {
    /// The person ended the question here, and the draft has served its purpose.
    pub fn is_chosen(self) -> bool {
        matches!(self, Outcome::Sent | Outcome::Cancelled)
    }
}

impl Dialog {
    pub fn id(&self) -> &str {
        &self.row.id
    }

    pub fn is_open(&self) -> bool {
        self.row.ending.is_none() && !self.is_missing
    }

    /// There are none until the message has been fetched.
    pub fn questions(&self) -> &[ChoiceQuestion] {
        self.sheet.as_ref().map_or(&[], |sheet| &sheet.questions)
    }

    pub fn takes_pictures(&self) -> bool {
        self.sheet.as_ref().is_some_and(|sheet| sheet.takes_pictures)
    }

    pub fn is_touched(&self) -> bool {
        self.saving.is_touched
    }

    pub fn phase(&self, connection: Connection) -> Phase {
        let is_unknown = self.is_missing || connection == Connection::Gone;
        match (&self.row.ending, self.sending.action) {
            (Some(ending), _) => self.ended(ending, is_unknown || connection == Connection::Down),
            (None, _) if is_unknown && !self.sending.sends.is_empty() => {
                Phase::Ended(Outcome::Unknown)
            }
            (None, _) if connection == Connection::Gone => Phase::Ended(Outcome::Gone),
            (None, _) if is_unknown => Phase::Ended(Outcome::Missing),
            (None, Action::AboutToSend(_) | Action::Sending | Action::Taken) => Phase::Sending,
            (None, Action::Cancelling) => Phase::Cancelling,
            (None, Action::Unsure) => Phase::Unsure,
            (None, _) if connection == Connection::Down => Phase::Offline,
            (None, Action::NotSent) => Phase::NotSent,
            (None, Action::None) => Phase::Open,
        }
    }

    fn ended(&self, ending: &RowEnding, is_stale: bool) -> Phase {
        let Sending { sends, older_sends, discarded_in, .. } = &self.sending;
        Phase::Ended(match ending {
            RowEnding::Answered { submission, .. } if older_sends.contains(submission) => {
                Outcome::SentBeforeEdit
            }
            RowEnding::Answered { submission, delivery } => {
                let is_own = sends.contains(submission);
                match delivery {
                    Delivery::Done if is_own => Outcome::Sent,
                    Delivery::Done => Outcome::AnsweredElsewhere,
                    // An untouched draft is the host's, as after a reload.
                    _ if !is_own && self.is_touched() => Outcome::AnsweredElsewhere,
                    Delivery::Never => Outcome::Undelivered,
                    Delivery::Unknown => Outcome::Unknown,
                    _ if is_stale => Outcome::Unknown,
                    Delivery::Writing => return Phase::Sending,
                    Delivery::Held => Outcome::Held,
                }
            }
            RowEnding::Cancelled { page } if discarded_in.as_ref() == Some(page) => {
                Outcome::Cancelled
            }
            RowEnding::Cancelled { .. } => Outcome::CancelledElsewhere,
            RowEnding::WindowClosed => Outcome::WindowClosed,
            RowEnding::TimedOut => Outcome::TimedOut,
            RowEnding::Withdrawn => Outcome::Withdrawn,
            RowEnding::Failed => Outcome::Failed,
            RowEnding::Stopped => Outcome::Stopped,
            RowEnding::CutOff => Outcome::CutOff,
        })
    }

    pub fn outcome(&self, connection: Connection) -> Option<Outcome> {
        match self.phase(connection) {
            Phase::Ended(outcome) => Some(outcome),
            _ => None,
        }
    }

    pub fn can_act(&self, connection: Connection) -> bool {
        matches!(
            self.phase(connection),
            Phase::Open | Phase::Offline | Phase::Unsure | Phase::NotSent
        )
    }

    /// A draft stays editable after an ending, so that no word is dropped in mid-sentence.
    pub fn can_edit(&self, connection: Connection) -> bool {
        match self.phase(connection) {
            Phase::Sending | Phase::Cancelling => false,
            Phase::Ended(outcome) => !outcome.is_chosen() && outcome != Outcome::Held,
            _ => true,
        }
    }

    pub fn has_draft(&self) -> bool {
        !self.draft.is_empty() || self.saving.reading > 0
    }

    /// The labels that `selected` stands for.
    pub fn labels(&self, selected: &[Vec<usize>]) -> Vec<String> {
        let picks = self.questions().iter().zip(selected);
        let options =
            picks.flat_map(|(it, picks)| picks.iter().filter_map(|pick| it.options.get(*pick)));
        options.map(|option| option.label.clone()).collect()
    }

    /// The chosen labels and each question's note, one a line, then the comments and the text.
    pub fn draft_in_words(&self) -> String {
        let mut lines = self.labels(&self.draft.selected);
        for (asked, note) in self.questions().iter().zip(&self.draft.notes) {
            if !note.is_empty() {
                lines.push([&asked.question, " ", note].concat());
            }
        }
        lines.extend(self.draft.said().map(Comment::quoted));
        if !self.draft.text.is_empty() {
            lines.push(self.draft.text.clone());
        }
        lines.join("\n")
    }

    pub(crate) fn edited(&mut self) {
        let Sending { sends, older_sends, discarded_in, .. } = &mut self.sending;
        older_sends.append(sends);
        *discarded_in = None;
        self.saving.is_touched = true;
        self.saving.is_due = true;
    }

    /// Picks an option, or clears it if it is picked. `None` clears the whole question.
    pub(crate) fn pick(&mut self, question: usize, option: Option<usize>) {
        let Some(sheet) = &self.sheet else { return };
        self.draft.selected.resize(sheet.questions.len(), Vec::new());
        let picks = &mut self.draft.selected[question];
        match option {
            Some(option) if picks.contains(&option) => picks.retain(|pick| *pick != option),
            Some(option) if sheet.questions[question].multiple => picks.push(option),
            option => *picks = Vec::from_iter(option),
        }
    }
}
