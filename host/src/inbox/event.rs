//! All that can happen to the inbox, and all that it can ask for.

use std::time::Duration;

use askback_wire::{FromPage, Preferences, QuestionId, Submission, ToPage};

use crate::link::{Ticket, ToAsker};
use crate::question::Answer;
use crate::store::{Change, Subject};
use crate::token::Token;

/// Numbers an asker's or a page's connection.
pub type ConnectionId = u64;

#[derive(Clone)]
pub struct AskerId {
    pub connection: ConnectionId,
    /// The same on each of its connections.
    pub key: String,
    /// It came through the socket for others, and gets no link.
    pub is_guest: bool,
}

pub enum Event {
    Asked {
        asker: AskerId,
        ticket: Ticket,
        subject: Subject,
    },
    Resumed {
        id: QuestionId,
        time_left: Duration,
    },
    Titled {
        id: QuestionId,
        title: String,
    },
    Withdrawn(QuestionId),
    Delivered(QuestionId),
    Refused {
        id: QuestionId,
        reason: String,
    },
    Visited {
        connection: ConnectionId,
        defaults: Preferences,
    },
    AskerLeft(ConnectionId),

    /// If the link is good, `token` names a window from now on.
    LinkFollowed {
        link: String,
        token: Token,
    },
    LaunchFailed {
        link: Token,
        cause: String,
    },
    /// `is_window` unless something other than a browser's tab asked for the page.
    PageRequested {
        token: String,
        is_window: bool,
    },
    PageConnected {
        token: String,
        connection: ConnectionId,
        name: String,
    },
    PageSaid(ConnectionId, FromPage),
    /// A connection that merely breaks says nothing of its window: the machine may be asleep.
    PageLeft {
        connection: ConnectionId,
        said_goodbye: bool,
    },

    /// A question doesn't time out between these two.
    SendBegan(QuestionId),
    SendOver(QuestionId),
    Answered {
        id: QuestionId,
        submission: Box<Submission>,
        answer: Answer,
    },

    /// The time of `Inbox::alarm` has come.
    Alarm,
}

pub enum Effect {
    Tell(ConnectionId, ToAsker),
    Push(ConnectionId, ToPage),
    /// Pushes what the store has for this question.
    PushKept(ConnectionId, QuestionId),
    /// Pushes that the edits up to this number are stored, once they are.
    PushStored(ConnectionId, u32),
    /// The connection's window is no longer admitted.
    Drop(ConnectionId),
    Store(Change),
    FindTitle(Subject),
    Launch {
        token: Token,
        link: String,
    },
    Notify(QuestionId),
}
