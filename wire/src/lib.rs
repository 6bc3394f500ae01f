//! What the host and the page say to each other, and the limits that both enforce.

mod comment;
mod history;
pub mod limits;
mod listing;
mod messages;
mod preferences;
mod question;
mod reply;

pub use comment::{Comment, CommentKind, InDiff, Passage};
pub use history::{HistoryEntry, Past};
pub use listing::{Delivery, Ending, Listing, Row};
pub use messages::{FromPage, Resumed, ToPage};
pub use preferences::{Geometry, Language, Preferences, Theme};
pub use question::{Boot, Choice, ChoiceQuestion, Fallback, Message, Revision, Session, Sheet};
pub use reply::{
    Draft, DraftFile, Kept, Offer, ReleasedDraft, Secret, SecretPolicy, Submission, Tidied, Verdict,
};

/// Names a question in the inbox and in the store.
pub type QuestionId = String;
