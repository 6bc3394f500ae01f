//! What the host and the page say to each other, and the limits that both enforce.

pub mod limits;
mod preferences;
mod question;
mod reply;
mod status;

pub use preferences::{Geometry, Language, Preferences, Theme};
pub use question::{Boot, Choice, ChoiceQuestion, Fallback, HistoryEntry, Message, Sheet};
pub use reply::{Draft, FileLabel, Secret, SecretPolicy, Sender, Submission, Tidied, Verdict};
pub use status::{Ending, Status};
