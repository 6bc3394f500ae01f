//! All that can happen to the page, and all that it can ask for.

use askback_wire::{
    Comment, DraftFile, FromPage, Offer, QuestionId, Secret, SecretPolicy, Sheet, Submission,
    Tidied, ToPage, Verdict,
};

use crate::words::Words;

#[derive(Clone, Debug)]
pub enum Event {
    Connected,
    Disconnected,
    /// A host answers, and has no token for this window.
    Refused,
    Heard(ToPage),
    Fetched(Box<Sheet>),
    FetchFailed(QuestionId),
    Uploaded {
        file: String,
        is_stored: bool,
    },
    Posted(QuestionId, Result<Verdict, Failure>),

    Focused,
    PointerDown,
    /// Any key. `is_typing` if it writes or deletes.
    Key {
        is_typing: bool,
    },
    /// A key has closed a comment or dropped a selection.
    BackedOut,
    /// The window is closing or reloading.
    Leaving,
    KeepsOpen(bool),

    Choose(QuestionId),
    /// To the next question in the list, or the one before.
    Step {
        forwards: bool,
    },
    ToggleHistory,
    UsedHistory,
    Overlay(Option<Overlay>),

    Typed(String),
    /// In a question's own box.
    Noted {
        question: usize,
        text: String,
    },
    Pick {
        question: usize,
        option: Option<usize>,
    },
    Comment(Comment),
    /// These name a comment by its position. At most one is open.
    OpenComment(usize),
    CommentTyped(String),
    CloseComment,
    DeleteComment(usize),
    UndoDelete,
    Attaching(usize),
    Attached {
        to: QuestionId,
        file: Result<DraftFile, Complaint>,
    },
    Detach(String),
    Restore,
    /// Something from the history.
    Reuse(Offer),
    Discard(QuestionId),
    /// The notice of earlier replies that were not delivered.
    Dismiss,

    Tidy,
    Tidied(Result<Tidied, Failure>),
    AcceptTidy,
    UndoTidy,
    RedoTidy,

    AddTime,
    Send(SecretPolicy),
    /// After the page has asked whether the text is meant for this question.
    SendAnyway,
    /// It asks first if there is a draft.
    Cancel,
    CancelAnyway,

    /// The time of `Inbox::alarm` has come.
    Alarm,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Tell(FromPage),
    /// Replaces a connection that may be dead, and so gets a fresh listing.
    Reconnect,
    Fetch(QuestionId),
    /// Puts this question's message on screen, and its text into the reply box.
    Draw(QuestionId),
    /// Puts the text of the draft into the reply box.
    Fill,
    FocusReply,
    Upload(String),
    /// `unstored` names the files that have to go with it.
    Post {
        question: QuestionId,
        submission: Submission,
        unstored: Vec<String>,
    },
    /// Has the model tidy `text`. It is answered by `Event::Tidied`, unless it is stopped first.
    Tidy {
        question: QuestionId,
        text: String,
    },
    StopTidying,
    /// A question has arrived.
    Call(QuestionId),
    Flash(Words),
    Close,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// No response came, so the request may or may not have been carried out.
    Silence,
    /// The host doesn't know the window.
    Unknown,
    Refused(String),
}

/// What stands above the page. There is at most one.
#[derive(Clone, Debug, PartialEq)]
pub enum Overlay {
    CopyMenu,
    SettingsMenu,
    ConfirmSend,
    ConfirmCancel,
    Secrets { found: Vec<Secret>, total: usize },
    Tidy(Tidying),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tidying {
    Asking,
    Ready(Tidied),
    Failed(Failure),
}

/// A problem with the last action, and the value that its words leave room for.
#[derive(Clone, Debug, PartialEq)]
pub struct Complaint(pub Words, pub String);
