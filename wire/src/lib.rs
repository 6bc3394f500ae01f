//! What the host and the page say to each other, and the limits and words that both use.

mod comment;
mod history;
pub mod limits;
mod listing;
mod messages;
mod preferences;
mod question;
mod reply;
pub mod words;

pub use comment::{Comment, CommentKind, InDiff, Passage};
pub use history::{HistoryEntry, Past};
pub use listing::{Delivery, Listing, Row, RowEnding};
pub use messages::{FromPage, Resumed, ToPage};
pub use preferences::{Geometry, Language, Preferences, Theme};
pub use question::{Boot, Choice, ChoiceQuestion, Fallback, Message, Revision, Sheet, WindowState};
pub use reply::{
    Draft, DraftFile, Kept, Offer, ReleasedDraft, Secret, SecretPolicy, Submission, Tidied, Verdict,
};

/// Names a question in the inbox and in the store.
pub type QuestionId = String;
