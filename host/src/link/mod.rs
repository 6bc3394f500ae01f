//! What an asker and the inbox say to each other, over a socket or within one process.

pub mod address;
pub mod socket;

use std::io;
use std::pin::Pin;
use std::time::Duration;

use askback_wire::Preferences;
use futures_util::{Sink, SinkExt, Stream, StreamExt, future};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::bytes::Bytes;
use tokio_util::codec::LengthDelimitedCodec;

use crate::question::{Ending, Question};

/// Changes whenever a message does, except `Hello` and `Welcome`, which come first and never do.
pub const VERSION: u32 = 3;

/// The largest question, with every option at its limit.
pub const QUESTION_BYTES: usize = 32 << 20;
/// The largest reply, with all its files.
pub const REPLY_BYTES: usize = 256 << 20;

/// How far an asker's copy of a question's clock may be behind.
pub const CLOCK_SLACK: Duration = Duration::from_secs(1);

/// An asker's own name for a question. It means nothing without that asker's key.
pub type Ticket = String;

#[derive(Debug, Serialize, Deserialize)]
pub enum FromAsker {
    /// `key` is random, and lasts as long as the asker.
    Hello {
        version: u32,
        key: String,
    },
    /// Asking again after a break changes nothing.
    Ask {
        ticket: Ticket,
        question: Box<Question>,
    },
    /// Follows such a repeat if the question's clock was running.
    Resume {
        ticket: Ticket,
        time_left: Duration,
    },
    /// The asker wants neither an answer nor one that it has been given.
    Withdraw(Ticket),
    /// The answer has been written and flushed to the client.
    Delivered(Ticket),
    /// The answer could not be taken, for a reason that the person should hear.
    Refuse {
        ticket: Ticket,
        reason: String,
    },
    /// `askback inbox`: open the window, and keep it open.
    Visit {
        defaults: Preferences,
    },
    Tidied {
        job: u64,
        result: Result<String, String>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToAsker {
    Welcome {
        version: u32,
    },
    /// The question's clock has started, or has gained more than `CLOCK_SLACK`.
    Running {
        ticket: Ticket,
        time_left: Duration,
    },
    /// A link for the person, on a question or, with no ticket, for a visit.
    Address {
        ticket: Option<Ticket>,
        link: String,
    },
    /// A window is showing the inbox.
    Reached(Option<Ticket>),
    Ended {
        ticket: Ticket,
        ending: Ending,
    },
    /// The asker has the model and its key. The text has placeholders for what is private.
    Tidy {
        job: u64,
        text: String,
    },
    StopTidying {
        job: u64,
    },
    Warning(String),
    /// Ends a visit.
    WindowClosed,
}

pub trait Pipe: AsyncRead + AsyncWrite + Send + Unpin + 'static {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin + 'static> Pipe for T {}

pub type Outgoing<T> = Pin<Box<dyn Sink<T, Error = io::Error> + Send>>;
pub type Incoming<T> = Pin<Box<dyn Stream<Item = T> + Send>>;

/// The stream ends at the first message that is malformed or longer than `limit`.
pub fn open<Out, In>(pipe: Box<dyn Pipe>, limit: usize) -> (Outgoing<Out>, Incoming<In>)
where
    Out: Serialize + Send + 'static,
    In: DeserializeOwned + Send + 'static,
{
    let (reader, writer) = tokio::io::split(pipe);
    let frames = |limit| *LengthDelimitedCodec::builder().max_frame_length(limit);
    let outgoing = frames(REPLY_BYTES).new_write(writer).with(|message: Out| {
        future::ready(postcard::to_stdvec(&message).map(Bytes::from).map_err(io::Error::other))
    });
    let incoming = frames(limit).new_read(reader).scan((), |(), frame| {
        future::ready(frame.ok().and_then(|frame| postcard::from_bytes(&frame).ok()))
    });
    (Box::pin(outgoing), Box::pin(incoming))
}
